"""Where a saved site came from: its home page, and the addresses that meant its root folder."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from lab.pages.addresses import INDEX_FILE, URL, Addresses, decode_address, slashed

# A pattern over a sample is enough for a vote, and spares the pages a second parse.
_HREF = re.compile(rb"""(?:href|HREF)\s*=\s*["']?([^"'\s<>#][^"'<>#\s]*)""")
_SAMPLE_PAGES, _SAMPLE_BYTES = 500, 100_000
_HOME_FILE = re.compile(r"(index-\d+|home|main|welcome|首页)(\.\w+)?", re.I)
_PAGE_LIKE = re.compile(r"(/[^./]*|\.([sx]?html?|php|aspx?|jsp))$", re.I)
WEB_ADDRESS = re.compile(r"(https?:)?//[\w\[]|/|localhost\b|[\w-]+(\.\w|:\d)", re.I)  # no bare word


def sample_hrefs(html: Mapping[str, str | bytes]) -> Counter[str]:
    """Each href, with the number of sampled pages that have it."""
    counts: Counter[bytes] = Counter()
    for page in sorted(html)[:: len(html) // _SAMPLE_PAGES + 1]:
        start = html[page][:_SAMPLE_BYTES]
        raw = start.encode(errors="replace") if isinstance(start, str) else start
        counts.update(set(_HREF.findall(raw)))
    return Counter(
        {
            slashed(decode_address(href)).replace("&amp;", "&"): count
            for href, count in sorted(counts.items())
        }
    )


def find_root(addresses: Addresses) -> str:
    """Go down through folders that only wrap the site, such as wget's host folder."""
    root, paths = "", [address.path for address in addresses.of.values()]
    hosted = all(address.host for address in addresses.of.values())
    while True:
        files = [path for path in paths if "/" not in path]
        folders = Counter(path.partition("/")[0] + "/" for path in sorted(paths) if "/" in path)
        if not folders or any(map(_home_rank, files)):
            return root
        folder, size = folders.most_common(1)[0]
        if not (hosted and not root) and size <= (0.9 if files else 0.5) * len(paths):
            return root
        root += folder
        paths = [path.removeprefix(folder) for path in paths if path.startswith(folder)]


def _home_rank(name: str) -> int:
    """How much a file's name suggests the home page."""
    if name in ("", "index.html"):
        return 3
    return 2 if INDEX_FILE.fullmatch(name) else int(bool(_HOME_FILE.fullmatch(name)))


def find_home(addresses: Addresses, root: str, hrefs: Counter[str]) -> str:
    """The root's index file, else the most linked of the pages nearest to the root."""
    if (entry := addresses.find(root)) and URL.match(entry):  # it may redirect to the home page
        return entry
    linked: Counter[str] = Counter()
    for href, count in hrefs.items():
        linked[posixpath.basename(href)] += count

    def rank(page: str) -> tuple[bool, int, int, bool, int, int, str]:
        path, query, _ = addresses.of[page]
        named = _home_rank(posixpath.basename(path))
        links = linked[posixpath.basename(page)] + (linked[""] if named > 1 else 0)
        # Copiers number clashing names, so home may be index-2.html: links tell.
        outside = not path.startswith(root)
        return outside, path.count("/"), len(query), not named, -links, -named, page

    return min(addresses.of, key=rank)


def find_prefixes(addresses: Addresses, root: str, hrefs: Counter[str]) -> list[str]:
    """The beginnings of absolute addresses whose endings are, often enough, saved pages."""
    hits: dict[str, set[str]] = defaultdict(set)
    tried: dict[str, set[str]] = defaultdict(set)
    for href in hrefs:
        path, _, query = href.partition("?")
        url = URL.match(path)
        if not (url or path.startswith("/")) or not _PAGE_LIKE.search(path):
            continue
        for cut in (i + 1 for i in range(url.end() if url else 0, len(path)) if path[i] == "/"):
            page = addresses.find(root + path[cut:], query)
            if page and page == addresses.find(root):
                break  # any site's address ends in a home page
            tried[path[:cut]].add(page or href)
            if page:
                hits[path[:cut]].add(page)
                break
    # Another site may well share one name, such as about.html.
    least = 1 if len(addresses.of) <= 3 else 2
    hosts = [
        prefix
        for prefix, pages in hits.items()
        if URL.match(prefix) and len(pages) >= max(least, min(10, len(tried[prefix]) / 4))
    ]
    hosts.sort(key=lambda prefix: -len(hits[prefix]))
    folders = [prefix for prefix in hits if not URL.match(prefix)]
    folders += [URL.sub("", prefix, count=1) for prefix in hosts[:1]]
    folder = max(folders, key=lambda prefix: len(hits.get(prefix, ())), default="/")
    return [folder, *(spelling for host in hosts for spelling in spellings(host))]


def spellings(url: str) -> list[str]:
    """A folder's address with either scheme or none, and with or without "www"."""
    bare = re.sub(r"^(https?:)?(//)?(www\.)?", "", url, flags=re.I)
    return [f"{scheme}//{www}{bare}" for scheme in ("http:", "https:", "") for www in ("", "www.")]


def folder_url(url: str) -> str:
    """The folder of a home page's address, which people write with or without its last slash."""
    url = url.partition("#")[0].partition("?")[0]
    folder, _, name = url.rpartition("/")
    return folder + "/" if not name or ("." in name and not URL.fullmatch(url)) else url + "/"
