"""Work out which saved page a link leads to.

A page's id is the path of its file, as wget writes it, or else its full URL. Links spell the same
page in many ways: relative or absolute, escaped or not, with or without "index.html". So both ids
and links are reduced to an `Address`, and `Addresses` looks the one up among the other.
"""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urljoin

# A file that a server gives for its folder: index.html, Default.aspx, index.php.html.
INDEX_FILE = re.compile(r"(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp)(?:\.html)?", re.I)
# The start of an address that names a host, which is group 1: http://tea.example, //tea.example.
URL = re.compile(r"(?:https?:)?//([^/?#]*)", re.I)
# The start of an address that is not relative to its page: a slash, or a scheme such as mailto:.
_ABSOLUTE = re.compile(r"/|[a-zA-Z][\w+.-]*:")
# A first folder that wget named after a host: tea.example, localhost+8080, 10.0.0.1:81.
_HOST_FOLDER = re.compile(r"((?:[\w-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})([:+]\d+)?(?=/)")
# What begins a query: "?", or in a file's name "%3F" or the "@" that wget writes on Windows.
_QUERY_MARK = re.compile(r"\?|(?:@|%3[fF])(?=[\w-]+=)")
_ADDED_ENDING = re.compile(r"\.html$")  # by wget's --adjust-extension
_OPTIONAL_HOST_PARTS = re.compile(r"^www\.|:(80|443)$")
_USUAL_INDEX_FILES = ("index.html", "index.htm", "index.php")
_MOST_REDIRECTS = 20  # that are followed from one address, as they may go round in a circle

QueryPairs = frozenset[tuple[str, str]]  # keys with their values, in no order


class Address(NamedTuple):
    """A page's address, with its escapes decoded. The `host`, if any, also begins the `path`."""

    path: str
    query: QueryPairs = frozenset()
    host: str = ""


def parse_address(page_id: str) -> Address:
    """Split a page's id into its path, query and host.

    >>> parse_address("http://www.tea.example/show.asp?id=7")
    Address(path='tea.example/show.asp', query=frozenset({('id', '7')}), host='tea.example')
    """
    is_url = URL.match(page_id) is not None
    if is_url:  # in a file's name, "#" begins no fragment
        page_id = page_id.partition("#")[0]
    path, query_text = _split_query(page_id)
    query = _parse_query(query_text)

    start = URL.match(path) or _HOST_FOLDER.match(path)
    if not start:
        return Address(_unescape(path).replace("\\", "/"), query)
    host = _normalise_host(start[1] if is_url else start[0])
    below_host = _unescape(path[start.end() :]) or "/"
    return Address(host + below_host, query, host)


def decode_address(raw: bytes) -> str:
    """Decode an address or a file's name as UTF-8, or else as GBK.

    It is too short for its encoding to be detected.
    """
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("gb18030", errors="replace")


def with_forward_slashes(href: str) -> str:
    """Strip an href, and turn the backslashes before its query into slashes.

    Browsers do the same, so authors on Windows get away with writing them.
    """
    path, mark, query = href.strip().partition("?")
    return path.replace("\\", "/") + mark + query


def absolute_url(base: str, href: str) -> str:
    """The absolute address of `href` on the page at `base`, or "" if either is malformed."""
    try:
        return urljoin(base, with_forward_slashes(href))
    except ValueError:
        return ""


def _unescape(text: str) -> str:
    """Decode percent escapes, which older Chinese sites write in GBK."""
    if "%" not in text:
        return text
    return decode_address(unquote_to_bytes(text.encode(errors="replace")))


def _normalise_host(name: str) -> str:
    """A host's name in lower case, without "www." or a default port. A folder has "+" for ":"."""
    return _OPTIONAL_HOST_PARTS.sub("", name.lower().replace("+", ":"))


def _split_query(address: str) -> tuple[str, str]:
    """An address's path, and its query, which is "" if it has none."""
    parts = _QUERY_MARK.split(address, maxsplit=1)
    return parts[0], parts[1] if len(parts) > 1 else ""


def _parse_query(text: str) -> QueryPairs:
    text = _ADDED_ENDING.sub("", text).replace("+", " ")
    pairs = (pair.partition("=") for pair in text.split("&") if pair)
    return frozenset((_unescape(key), _unescape(value)) for key, _, value in pairs)


class Addresses:
    """An index of a site's saved pages by all their addresses, which resolves links.

    `of[page]` is the page's own address. A link that begins with one of the `prefixes` leads below
    the folder `root`. An address among the `redirects` is one more name of the page at which its
    redirects end.
    """

    def __init__(
        self,
        ids: Iterable[str],
        prefixes: Sequence[str] = ("/",),
        root: str = "",
        redirects: Mapping[str, str] | None = None,
    ) -> None:
        self.of = {page: parse_address(page) for page in ids}
        self.prefixes = prefixes
        self.root = root
        self._pages_at: dict[str, dict[QueryPairs, str]] = {}  # by path, then by query
        self._query_keys: dict[str, set[str]] = {}  # by path: those that its saved pages have
        self._resolved: dict[tuple[str, str], str | None] = {}  # what `resolve` has answered

        # The first page to claim an address keeps it, so no other name hides a page's own.
        for page, address in self.of.items():
            self._register(address.path, address.query, page)
        self._register_redirects(redirects or {})
        self._register_ids_and_folders()
        if prefixes:  # the site was served, so /about may have been saved as about.html
            for page, address in self.of.items():
                self._register(_ADDED_ENDING.sub("", address.path), address.query, page)

    def _register(self, path: str, query: QueryPairs, page: str) -> None:
        """Make the address a name of this page, unless it names another already."""
        path = posixpath.normpath(path)
        self._pages_at.setdefault(path, {}).setdefault(query, page)
        self._query_keys.setdefault(path, set()).update(key for key, _ in query)

    def _register_redirects(self, redirects: Mapping[str, str]) -> None:
        for source in redirects:
            end = parse_address(self._end_of_redirects(source, redirects))
            page = self._pages_at.get(posixpath.normpath(end.path), {}).get(end.query)
            if page:
                start = parse_address(source)
                self._register(start.path, start.query, page)

    def _end_of_redirects(self, url: str, redirects: Mapping[str, str]) -> str:
        """Follow redirects as far as a saved page, or an address that redirects no further."""
        for _ in range(_MOST_REDIRECTS):
            if url in self.of or url not in redirects:
                break
            url = redirects[url].partition("#")[0]
        return url

    def _register_ids_and_folders(self) -> None:
        """Name each page by its id as it is written, and let folders and index files be one."""
        # Of several index files in one folder, index.html stands for the folder.
        for page in sorted(self.of, key=lambda page: (not page.endswith("index.html"), page)):
            path, query, _ = self.of[page]
            folder, name = posixpath.split(path)
            self._register(page, frozenset(), page)
            if INDEX_FILE.fullmatch(name):
                self._register(folder, query, page)
            elif not name:
                for index_file in _USUAL_INDEX_FILES:
                    self._register(path + index_file, query, page)

    def find(self, path: str, query: str = "") -> str | None:
        """The saved page with this path and query, if there is one.

        Parameters that tell no saved pages apart, such as trackers', are ignored.
        """
        path = posixpath.normpath(_unescape(path))
        if path not in self._pages_at:
            return None
        keys = self._query_keys[path]
        pairs = frozenset((key, value) for key, value in _parse_query(query) if key in keys)
        return self._pages_at[path].get(pairs)

    def base(self, source: str, href: str = "") -> Address:
        """What the links on the page `source` are relative to, given the `href` of its <base>."""
        address = self.of.get(source) or parse_address(source)
        href = with_forward_slashes(href).partition("#")[0].partition("?")[0]
        if not href:
            return address
        if URL.fullmatch(href) or href.endswith("."):  # a bare host, "." and ".." are folders
            href += "/"

        paths = self._possible_paths(address, href)
        if not paths:
            return address
        path = paths[0]
        is_unknown_url = URL.match(href) and self._path_by_prefix(href) is None
        if is_unknown_url and not path.startswith(f"{address.host}/"):
            path = self._folder_for_old_url(href, address.path)
        elif href.endswith("/"):
            path = posixpath.join(path, "")
        return address._replace(path=path)

    def _folder_for_old_url(self, url: str, page_path: str) -> str:
        """The saved folder that a <base> on another host means.

        That is most likely the site's old address. Keep the longest end of its path with which the
        page's own path begins.
        """
        folders = url.split("/")[3:-1]  # after "http://host/", and before any file's name
        for start in range(len(folders)):
            folder = self.root + "/".join(folders[start:]) + "/"
            if page_path.startswith(folder):
                return folder
        return self.root

    def resolve(self, base: Address, href: str) -> str | None:
        """The saved page that a link leads to, if any. `base` is as the method `base` gives it."""
        href = href.partition("#")[0].strip()
        # Menus repeat on every page of a folder, so most links have been seen before.
        is_only_a_query = _QUERY_MARK.match(href)
        relative_to = base.path if is_only_a_query else base.path.rpartition("/")[0]
        key = (relative_to, href)
        if key not in self._resolved:
            self._resolved[key] = self._look_up(base, href) if href else None
        return self._resolved[key]

    def _look_up(self, base: Address, href: str) -> str | None:
        link_path, query = _split_query(with_forward_slashes(href))
        for path in self._possible_paths(base, link_path):
            if page := self.find(path, query):
                return page
        return None

    def _path_by_prefix(self, href: str) -> str | None:
        """Where below the root an address leads, or None if it has none of the site's prefixes."""
        for prefix in self.prefixes:
            if (href + "/").startswith(prefix):
                return self.root + href[len(prefix) :]
        return None

    def _possible_paths(self, base: Address, href: str) -> list[str]:
        """The paths to which an address without its query may lead, the likeliest first."""
        if not href:  # the link was only a query
            return [base.path]
        by_prefix = self._path_by_prefix(href)
        paths = [] if by_prefix is None else [by_prefix]

        if url := URL.match(href):
            return [*paths, _normalise_host(url[1]) + href[url.end() :]]
        if href.startswith("/") and base.host:
            return [base.host + href, *paths]
        if paths or _ABSOLUTE.match(href):
            return paths

        path = posixpath.normpath(posixpath.join(posixpath.dirname(base.path), href))
        host, slash, rest = path.partition("/")  # wget links across hosts as ../host/page
        return [path, _normalise_host(host) + slash + rest]
