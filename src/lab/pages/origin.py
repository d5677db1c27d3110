"""Work out where a saved site came from, by its file names and its links.

The root is the folder that holds the site, within folders that only wrap it. A prefix is a
beginning of absolute links that means the root, such as "/zh/" or "http://tea.example/".
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from lab.errors import LabError
from lab.pages.addresses import INDEX_FILE, URL, Addresses, decode_address, with_forward_slashes

# Links are only counted, so it is enough to search a sample of the markup, without parsing it.
SAMPLE_PAGES = 500  # at most
SAMPLE_BYTES = 100_000  # from the start of each page

# A folder is taken for the root if it holds more than this share of the pages.
ROOT_SHARE_BESIDE_FOLDERS = 0.5
ROOT_SHARE_BESIDE_FILES = 0.9

# A URL is a prefix if its links reach enough saved pages.
LEAST_PAGES_REACHED = 2  # as another site may well share one name, such as about.html
TINY_SITE = 3  # pages. On a site so small, one page reached is enough
LEAST_SHARE_REACHED = 0.25  # of the pages that its links ask for
AMPLE_PAGES_REACHED = 10  # which are enough, whatever their share

# The value of an href, which is group 1, up to any fragment.
_HREF = re.compile(rb"""(?:href|HREF)\s*=\s*["']?([^"'\s<>#][^"'<>#\s]*)""")
# What a home page may be called, other than an index file: index-2.html, home.php.
_HOME_FILE = re.compile(r"(index-\d+|home|main|welcome|首页)(\.\w+)?", re.I)
# The end of a page's path, and not of a picture's or a script's: /news/, /about, /a.html.
_PAGE_ENDING = re.compile(r"(/[^./]*|\.([sx]?html?|php|aspx?|jsp))$", re.I)
# The start of an address as people type one: http://tea, /zh/, tea.example, tea:80. No bare word.
_WEB_ADDRESS = re.compile(r"(https?:)?//[\w\[]|/|localhost\b|[\w-]+(\.\w|:\d)", re.I)
_SCHEME_AND_WWW = re.compile(r"^(https?:)?(//)?(www\.)?", re.I)


class Origin(NamedTuple):
    """The fields of a `Site` that can be found from its pages."""

    home: str
    root: str
    prefixes: tuple[str, ...]  # the longest first


def find_origin(
    html: Mapping[str, str | bytes], base_url: str | None, redirects: Mapping[str, str] | None
) -> Origin:
    """Find a site's home page, root and prefixes. What `base_url` says of them comes first."""
    addresses = Addresses(html, redirects=redirects)
    hrefs = _sample_hrefs(html)
    root = _find_root(addresses)
    home = None
    prefixes: set[str] = set()

    if base_url:
        url = _full_url(base_url)
        folder = _folder_url(url)
        prefixes = {*_spellings(folder), _without_host(folder)}
        home = addresses.resolve(addresses.base(""), url)
        if home:  # the ids name their hosts
            root = addresses.of[home].path.rpartition("/")[0] + "/"
        elif url.rstrip("/") + "/" != folder:  # it names the home page's file
            home = addresses.find(root + url.removeprefix(folder))

    prefixes.update(_find_prefixes(addresses, root, hrefs))
    longest_first = sorted(prefixes, key=lambda prefix: (-len(prefix), prefix))
    return Origin(home or _find_home(addresses, root, hrefs), root, tuple(longest_first))


def _sample_hrefs(html: Mapping[str, str | bytes]) -> Counter[str]:
    """Count, for each href, the sampled pages that have it."""
    counts: Counter[bytes] = Counter()
    step = len(html) // SAMPLE_PAGES + 1
    for page in sorted(html)[::step]:
        start = html[page][:SAMPLE_BYTES]
        raw = start.encode(errors="replace") if isinstance(start, str) else start
        counts.update(set(_HREF.findall(raw)))

    hrefs: Counter[str] = Counter()
    for raw_href, count in sorted(counts.items()):
        href = with_forward_slashes(decode_address(raw_href)).replace("&amp;", "&")
        hrefs[href] = count
    return hrefs


class _HomeName(IntEnum):
    """How much a file's name suggests the home page."""

    NOT_AT_ALL = 0
    POSSIBLE = 1  # home.php, index-2.html
    OTHER_INDEX = 2  # default.aspx
    USUAL_INDEX = 3  # index.html, or the folder itself


def _rate_home_name(name: str) -> _HomeName:
    if name in ("", "index.html"):
        return _HomeName.USUAL_INDEX
    if INDEX_FILE.fullmatch(name):
        return _HomeName.OTHER_INDEX
    if _HOME_FILE.fullmatch(name):
        return _HomeName.POSSIBLE
    return _HomeName.NOT_AT_ALL


def _find_root(addresses: Addresses) -> str:
    """Find the root by going down through folders that only wrap the site, as a host's does."""
    all_have_hosts = all(address.host for address in addresses.of.values())
    root = ""
    paths = [address.path for address in addresses.of.values()]  # those below the root, without it
    while True:
        files = [path for path in paths if "/" not in path]
        folders = Counter(path.partition("/")[0] + "/" for path in sorted(paths) if "/" in path)
        has_home_page = any(_rate_home_name(name) != _HomeName.NOT_AT_ALL for name in files)
        if has_home_page or not folders:
            return root

        largest, size = folders.most_common(1)[0]
        is_host = all_have_hosts and not root
        least_share = ROOT_SHARE_BESIDE_FILES if files else ROOT_SHARE_BESIDE_FOLDERS
        if not is_host and size <= least_share * len(paths):
            return root
        root += largest
        paths = [path.removeprefix(largest) for path in paths if path.startswith(largest)]


def _find_home(addresses: Addresses, root: str, hrefs: Counter[str]) -> str:
    """The root's index file, or else the most linked of the pages nearest to the root."""
    at_root = addresses.find(root)
    if at_root and URL.match(at_root):  # the root's URL may redirect to the home page
        return at_root

    links_to_name: Counter[str] = Counter()
    for href, count in hrefs.items():
        links_to_name[posixpath.basename(href)] += count

    def sort_key(page: str) -> tuple[bool, int, int, bool, int, int, str]:
        path, query, _ = addresses.of[page]
        rating = _rate_home_name(posixpath.basename(path))
        n_links = links_to_name[posixpath.basename(page)]
        if rating >= _HomeName.OTHER_INDEX:
            n_links += links_to_name[""]  # links to a folder
        return (
            not path.startswith(root),
            path.count("/"),
            len(query),
            rating == _HomeName.NOT_AT_ALL,
            # Copiers number clashing names, so home may be index-2.html: the links tell.
            -n_links,
            -rating,
            page,
        )

    return min(addresses.of, key=sort_key)


def _find_prefixes(addresses: Addresses, root: str, hrefs: Counter[str]) -> list[str]:
    """The beginnings of absolute links whose endings are, often enough, saved pages.

    The result has one folder, such as "/zh/", and any number of URLs.
    """
    reached, asked_for = _try_prefixes(addresses, root, hrefs)
    least_pages = 1 if len(addresses.of) <= TINY_SITE else LEAST_PAGES_REACHED

    def reaches_enough(prefix: str) -> bool:
        by_share = min(AMPLE_PAGES_REACHED, LEAST_SHARE_REACHED * len(asked_for[prefix]))
        return len(reached[prefix]) >= max(least_pages, by_share)

    urls = [prefix for prefix in reached if URL.match(prefix) and reaches_enough(prefix)]
    urls.sort(key=lambda url: -len(reached[url]))

    folders = [prefix for prefix in reached if not URL.match(prefix)]
    if urls:
        folders.append(_without_host(urls[0]))
    prefixes = [max(folders, key=lambda folder: len(reached.get(folder, ())), default="/")]
    for url in urls:
        prefixes += _spellings(url)
    return prefixes


def _try_prefixes(
    addresses: Addresses, root: str, hrefs: Counter[str]
) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """Cut each absolute link after one slash and then the next, until the rest is a saved page.

    Both results are by the part that was cut off. The first has the saved pages that were reached.
    The second has all that was asked for: those pages, and the links that reached none.
    """
    reached: dict[str, set[str]] = defaultdict(set)
    asked_for: dict[str, set[str]] = defaultdict(set)
    at_root = addresses.find(root)
    for href in hrefs:
        path, _, query = href.partition("?")
        url = URL.match(path)
        is_absolute = url or path.startswith("/")
        if not is_absolute or not _PAGE_ENDING.search(path):
            continue
        after_host = url.end() if url else 0
        cuts = [index + 1 for index in range(after_host, len(path)) if path[index] == "/"]
        for cut in cuts:
            prefix = path[:cut]
            page = addresses.find(root + path[cut:], query)
            if page and page == at_root:
                break  # which shows nothing, as any site's address ends in a home page
            asked_for[prefix].add(page or href)
            if page:
                reached[prefix].add(page)
                break
    return reached, asked_for


def _full_url(base_url: str) -> str:
    """The address that a user gave, checked, and with "http://" if that was left out."""
    if not _WEB_ADDRESS.match(base_url):
        raise LabError(f"The base URL {base_url!r} is no address like http://tea.example/.")
    return base_url if URL.match(base_url) else f"http://{base_url}"


def _folder_url(url: str) -> str:
    """The folder of a home page's address, which people write with or without its last slash.

    >>> _folder_url("http://tea.example/zh"), _folder_url("http://tea.example/zh/index.html")
    ('http://tea.example/zh/', 'http://tea.example/zh/')
    """
    url = url.partition("#")[0].partition("?")[0]
    folder, _, name = url.rpartition("/")
    is_file = "." in name and not URL.fullmatch(url)  # a bare host has dots too
    if is_file or not name:
        return folder + "/"
    return url + "/"


def _spellings(url: str) -> list[str]:
    """A folder's address with either scheme or none, and with or without "www"."""
    bare = _SCHEME_AND_WWW.sub("", url)
    return [f"{scheme}//{www}{bare}" for scheme in ("http:", "https:", "") for www in ("", "www.")]


def _without_host(url: str) -> str:
    return URL.sub("", url, count=1)
