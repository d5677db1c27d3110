"""Every text that exists in both languages. As a script, records that each pair now agrees."""

import hashlib
import re
from pathlib import Path

import nbformat

from lab import language, paths
from lab.classroom import editions

LOCK = Path(__file__).with_suffix(".lock")
NOTEBOOKS = [
    *(paths.NOTEBOOKS / name for name in editions.GUIDES),
    *sorted(paths.NOTEBOOKS.glob("lessons/*.ipynb")),
]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def pairs():
    """By place: the English, and the Chinese."""
    found = {
        f"zh.toml {english[:40]!r} {digest(english)}": (english, chinese)
        for english, chinese in language.chinese().items()
    }
    for path in NOTEBOOKS:
        english, chinese = nbformat.read(path, 4).cells, editions.translation(path)
        found |= {
            f"{path.stem} {c.id}": (c.source, chinese["prose"].get(c.id, ""))
            for c in english
            if c.cell_type == "markdown"
        }
        found |= {
            f"{path.stem} {phrase[:40]!r}": (phrase, text)
            for phrase, text in chinese["code"].items()
        }
    readmes = [(paths.ROOT / name).read_text("utf-8") for name in ("README.md", "README.zh.md")]
    sections = zip(*(re.split(r"(?m)^(?=## )", text) for text in readmes), strict=True)
    return found | {f"README {both[0].splitlines()[0]}": both for both in sections}


def digests():
    return {place: tuple(map(digest, both)) for place, both in pairs().items()}


def recorded():
    rows = (line.split(" ", 2) for line in LOCK.read_text("utf-8").splitlines())
    return {place: (english, chinese) for english, chinese, place in rows}


def changes(now, before):
    def change(place):
        if place not in now or place not in before:
            return "is new, or is gone"
        english, chinese = (new != old for new, old in zip(now[place], before[place], strict=True))
        return (
            "changed in both"
            if english and chinese
            else f"changed in {'English' if english else 'Chinese'} alone"
        )

    return [
        f"{place} {change(place)}" for place in now | before if now.get(place) != before.get(place)
    ]


if __name__ == "__main__":
    print(*changes(digests(), recorded()), sep="\n")
    lines = (f"{english} {chinese} {place}\n" for place, (english, chinese) in digests().items())
    LOCK.write_text("".join(lines), encoding="utf-8", newline="\n")
