"""Taking apart the titles of a site's pages.

A title such as "Longjing | Green tea | The Tea Shop" has parts with separators between them. The
parts that many titles share name the site or a section, and the rest name the page.
"""

import re
from collections import Counter

from lab.text.normalise import HAN

MIN_PAGES_SHARING = 3  # a text that this many pages share names none of them

_SEPARATOR_PATTERNS = [
    r"\s*(?:[|｜»]|(?<![a-z])_|_(?![a-z]))\s*",  # "Tea | Shop" and "绿茶_茶叶", but not "mod_ssl"
    r"\s+[-–—/]\s+",  # "Tea - Shop", but not "e-mail"
    r": ",  # "Shop: Tea"
    rf"(?<=[{HAN}”》）])\s*[->—]+\s*",  # after Chinese it needs no spaces: "绿茶-Shop"
    rf"\s*[->—]+\s*(?=[{HAN}])",  # nor before Chinese: "Shop>绿茶"
]
# The group makes `split` keep the separators: parts are at even positions, and they at odd ones.
_SEPARATOR = re.compile(f"({'|'.join(_SEPARATOR_PATTERNS)})")
# Up to six characters in brackets, as in "【求助】" and "[news]". The group is the text inside.
_TAG = re.compile(r"[【\[［〖]([^【\[】\]］〗]{1,6})[】\]］〗]")


def title_parts(title: str) -> list[str]:
    """Split a title at its separators.

    >>> title_parts("龙井_绿茶 - The Tea Shop")
    ['龙井', '绿茶', 'The Tea Shop']
    """
    return _SEPARATOR.split(title)[::2]


def distinctive_titles(titles: list[str]) -> list[str]:
    """Return each title without its site's and its section's names: the ends that others share.

    >>> distinctive_titles(["Tea | Longjing | Shop", "Tea | Oolong | Shop"])
    ['Longjing', 'Oolong']
    """
    distinct_titles = set(titles)
    n_titles_with = Counter(part for title in distinct_titles for part in set(title_parts(title)))
    # A part is rare if it is in fewer than MIN_PAGES_SHARING titles, and in at most half of them.
    max_rare_count = min(MIN_PAGES_SHARING - 1, len(distinct_titles) // 2)
    return [_without_shared_ends(title, n_titles_with, max_rare_count) for title in titles]


def _without_shared_ends(title: str, n_titles_with: Counter[str], max_rare_count: int) -> str:
    """Return the title from its first rare part to its last. If none is rare, the rarest count."""
    pieces = _SEPARATOR.split(title)
    part_positions = [position for position in range(0, len(pieces), 2) if pieces[position]]
    if not part_positions:
        return ""
    counts = {position: n_titles_with[pieces[position]] for position in part_positions}
    max_count = max(max_rare_count, min(counts.values()))
    rare_positions = [position for position, count in counts.items() if count <= max_count]
    return "".join(pieces[rare_positions[0] : rare_positions[-1] + 1])


def without_site_names(titles: list[str]) -> list[str]:
    """Return each title without the ending that others share.

    Unlike in `distinctive_titles`, a shared opening stays: in news it often names the event.

    >>> without_site_names(["Flood: roads shut | Daily", "Flood: rain ends | Daily"])
    ['Flood: roads shut', 'Flood: rain ends']
    """
    shortened = []
    for title, own_title in zip(titles, distinctive_titles(titles), strict=True):
        end = title.find(own_title) + len(own_title)
        shortened.append(title[:end])
    return shortened


def without_tags(titles: list[str]) -> list[str]:
    """Remove the short words in brackets that several titles share.

    Such a tag, like 【求助】 ("help wanted"), gives a post's kind and not its subject. A title that
    would be left empty stays as it is.

    >>> without_tags(["[help] No sound", "[help] Lost save", "[Tetris] A record"])
    ['No sound', 'Lost save', '[Tetris] A record']
    """
    n_titles_with = Counter(tag for title in set(titles) for tag in set(_TAG.findall(title)))

    def drop_if_shared(match: re.Match[str]) -> str:
        return "" if n_titles_with[match[1]] > 1 else match[0]

    return [_TAG.sub(drop_if_shared, title).strip() or title for title in titles]
