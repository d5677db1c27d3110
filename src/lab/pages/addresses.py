"""Which saved page an address means. An id is a file's path, as wget writes it, or a full URL."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urljoin

INDEX_FILE = re.compile(r"(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp)(?:\.html)?", re.I)
URL = re.compile(r"(?:https?:)?//([^/?#]*)", re.I)
_ABSOLUTE = re.compile(r"/|[a-zA-Z][\w+.-]*:")
_HOST_FOLDER = re.compile(r"((?:[\w-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})([:+]\d+)?(?=/)")
_QUERY_MARK = re.compile(r"\?|(?:@|%3[fF])(?=[\w-]+=)")  # wget writes "@" on Windows
_ADDED_ENDING = re.compile(r"\.html$")  # by wget's --adjust-extension
_MOST_REDIRECTS = 20

QueryPairs = frozenset[tuple[str, str]]


class Address(NamedTuple):
    """Decoded, and with the host, if there is one, as the path's first folder."""

    path: str
    query: QueryPairs = frozenset()
    host: str = ""


def unescape(text: str | bytes) -> str:
    """Older Chinese sites escape their addresses in GBK."""
    if isinstance(text, str) and "%" not in text:
        return text
    raw = unquote_to_bytes(text.encode(errors="replace") if isinstance(text, str) else text)
    return decode_address(raw)


def decode_address(raw: bytes) -> str:
    """An address or a file name is too short to detect an encoding in: it is UTF-8, or GBK."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("gb18030", errors="replace")


def slashed(href: str) -> str:
    """Browsers read a backslash before the query as a slash, so authors on Windows write them."""
    path, mark, query = href.strip().partition("?")
    return path.replace("\\", "/") + mark + query


def joined(base: str, href: str) -> str:
    """The absolute address, or "" if either part is malformed."""
    try:
        return urljoin(base, slashed(href))
    except ValueError:
        return ""


def _host(name: str) -> str:
    return re.sub(r"^www\.|:(80|443)$", "", name.lower().replace("+", ":"))


def _query(text: str) -> QueryPairs:
    pairs = (pair.partition("=") for pair in text.replace("+", " ").split("&") if pair)
    return frozenset((unescape(key), unescape(value)) for key, _, value in pairs)


def address(page_id: str) -> Address:
    url = URL.match(page_id)
    path, *rest = _QUERY_MARK.split(page_id.partition("#")[0] if url else page_id, maxsplit=1)
    query = _query(_ADDED_ENDING.sub("", "".join(rest)))
    if found := URL.match(path) or _HOST_FOLDER.match(path):
        host = _host(found[1] if url else found[0])
        return Address(host + (unescape(path[found.end() :]) or "/"), query, host)
    return Address(unescape(path).replace("\\", "/"), query)


class Addresses:
    """Resolves links. Addresses that begin with one of `prefixes` lead below the folder `root`.

    An address among `redirects` is one more name of the page at which its redirects end.
    """

    def __init__(
        self,
        ids: Iterable[str],
        prefixes: Sequence[str] = ("/",),
        root: str = "",
        redirects: Mapping[str, str] | None = None,
    ) -> None:
        self.of = {page: address(page) for page in ids}
        self.prefixes, self.root = prefixes, root
        self._pages: dict[str, dict[QueryPairs, str]] = {}
        self._keys: dict[str, set[str]] = {}
        self._resolved: dict[tuple[str, str], str | None] = {}
        for page, (path, query, _) in self.of.items():
            self._name(path, query, page)
        # Other names come second, so that they never hide a page's own.
        for source in (redirects := redirects or {}):
            target = source
            for _ in range(_MOST_REDIRECTS):
                if target in redirects and target not in self.of:
                    target = redirects[target].partition("#")[0]
            path, query, _ = address(target)
            if found := self._pages.get(posixpath.normpath(path), {}).get(query):
                self._name(*address(source)[:2], found)
        for page in sorted(self.of, key=lambda page: (not page.endswith("index.html"), page)):
            path, query, _ = self.of[page]
            folder, name = posixpath.split(path)
            self._name(page, frozenset(), page)
            if INDEX_FILE.fullmatch(name):
                self._name(folder, query, page)
            elif not name:
                for index in ("index.html", "index.htm", "index.php"):
                    self._name(path + index, query, page)
        for page, (path, query, _) in self.of.items():
            if prefixes:  # it was served, so /about may have been saved as about.html
                self._name(_ADDED_ENDING.sub("", path), query, page)

    def _name(self, path: str, query: QueryPairs, page: str) -> None:
        path = posixpath.normpath(path)
        self._pages.setdefault(path, {}).setdefault(query, page)
        self._keys.setdefault(path, set()).update(key for key, _ in query)

    def find(self, path: str, query: str = "") -> str | None:
        """Parameters that tell no saved pages apart, such as trackers', are ignored."""
        path = posixpath.normpath(unescape(path))
        if path not in self._pages:
            return None
        pairs = _query(_ADDED_ENDING.sub("", query))
        return self._pages[path].get(frozenset(p for p in pairs if p[0] in self._keys[path]))

    def base(self, source: str, href: str = "") -> Address:
        """What the page's links are relative to, given the `href` of its <base>."""
        own = self.of.get(source) or address(source)
        href = slashed(href).partition("#")[0].partition("?")[0]
        if not href:
            return own
        href += "/" if URL.fullmatch(href) or href.endswith(".") else ""
        paths = self._paths(own, href)
        if URL.match(href) and not self._ours(href) and not paths[0].startswith(f"{own.host}/"):
            # Most likely the site's old address: keep as much of it as this page's path shares.
            names = href.split("/")[3:-1]
            ends = (self.root + "/".join([*names[i:], ""]) for i in range(len(names)))
            return own._replace(path=next(filter(own.path.startswith, ends), self.root))
        if paths and href.endswith("/"):
            return own._replace(path=posixpath.join(paths[0], ""))
        return own._replace(path=paths[0]) if paths else own

    def resolve(self, base: Address, href: str) -> str | None:
        href = href.partition("#")[0].strip()
        # Menus repeat on every page of a folder, so most links have been seen before.
        key = (base.path if href[:1] == "?" else base.path.rpartition("/")[0], href)
        if key not in self._resolved:
            path, *rest = _QUERY_MARK.split(slashed(href), maxsplit=1)
            paths = self._paths(base, path) if href else ()
            found = (self.find(place, "".join(rest)) for place in paths)
            self._resolved[key] = next(filter(None, found), None)
        return self._resolved[key]

    def _ours(self, href: str) -> list[str]:
        below = (href[len(p) :] for p in self.prefixes if (href + "/").startswith(p))
        return [self.root + path for path in below][:1]

    def _paths(self, base: Address, href: str) -> list[str]:
        """Where an address without its query may lead, likeliest first."""
        paths = self._ours(href) if href else [base.path]
        if url := URL.match(href):
            return [*paths, _host(url[1]) + href[url.end() :]]
        if href.startswith("/") and base.host:
            return [base.host + href, *paths]
        if paths or _ABSOLUTE.match(href):
            return paths
        path = posixpath.normpath(posixpath.join(posixpath.dirname(base.path), href))
        host, slash, rest = path.partition("/")  # wget links across hosts as ../host/page
        return [path, _host(host) + slash + rest]
