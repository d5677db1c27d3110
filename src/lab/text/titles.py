"""The parts of a site's titles: "Longjing_Green tea_The Tea Shop"."""

import re
from collections import Counter

from lab.text.normalise import HAN

MANY = 3  # a text that this many pages share names none of them
_BREAK = re.compile(
    rf"(\s*(?:[|｜»]|(?<![a-z])_|_(?![a-z]))\s*|\s+[-–—/]\s+|: "
    rf"|(?<=[{HAN}”》）])\s*[->—]+\s*|\s*[->—]+\s*(?=[{HAN}]))"
)
_TAG = re.compile(r"[【\[［〖]([^【\[】\]］〗]{1,6})[】\]］〗]")


def title_parts(title: str) -> list[str]:
    return _BREAK.split(title)[::2]


def own_titles(titles: list[str]) -> list[str]:
    """Each title without its site's and its section's names: the ends that other titles share."""
    counts = Counter(part for title in set(titles) for part in set(title_parts(title)))
    few = min(MANY - 1, len(set(titles)) // 2)
    own = []
    for title in titles:
        pieces = _BREAK.split(title)
        shared = {i: counts[pieces[i]] for i in range(0, len(pieces), 2) if pieces[i]}
        kept = [i for i in shared if shared[i] <= max(few, min(shared.values()))] or [0]
        own.append("".join(pieces[kept[0] : kept[-1] + 1]))
    return own


def without_site_names(titles: list[str]) -> list[str]:
    """As `own_titles`, but a shared opening stays: in news it often names the event."""
    return [t[: t.find(own) + len(own)] for t, own in zip(titles, own_titles(titles), strict=True)]


def without_tags(titles: list[str]) -> list[str]:
    """A short word in brackets that titles share, such as 【求助】, gives a post's kind."""
    counts = Counter(tag for title in set(titles) for tag in set(_TAG.findall(title)))
    return [
        _TAG.sub(lambda tag: "" if counts[tag[1]] > 1 else tag[0], title).strip() or title
        for title in titles
    ]
