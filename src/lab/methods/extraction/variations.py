"""More lessons from each training page: its body cut short, tabled, commented on or unlabelled.

Few pages of a benchmark show these troubles, so a model that never met them would fail on them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from random import Random
from typing import Self

import numpy as np

from lab.methods.extraction.blocks import BIT, Layout, cut
from lab.methods.extraction.features import Features
from lab.pages.page import Page

CHANCE = {"table": 0.5, "comments": 0.15, "teasers": 0.2, "short": 0.3, "unnamed": 0.15}
TABLES = [
    ("<table>{}", "<tr><td>{word}<td>{number}<td>{word}"),
    ("<table>{}", "<tr><td>{number}<td>{line}"),
    ("<ul>{}", "<li>{line}"),
]
COMMENTS = [
    ("<div class=comments>{}", "<div><div><a href>{word}</a> {date}</div><p>{text}.</div>"),
    ("<ol class=replies>{}", "<li><div class=user>{word}</div><div class=text>{text}.</div>{date}"),
    ("<div>{}", "<dl class=comment><dt><a href>{word}</a><dd><p>{text}.<dd>{date}</dl>"),
    ("<div>{}", "<div><div><a href>{word}</a></div><p>{text}.</p>{date}</div>"),
]
TEASERS = [
    ("<ul>{}", "<li><h3><a href>{line}</a></h3><p>{text}.</p>{date}"),
    ("<div>{}", "<div class=item><h4>{line}</h4><div>{text}…</div></div>"),
    ("<div>{}", "<article><a href>{line}</a><p>{text}…</article>"),
]
TAGS = sum(BIT[hint] for hint in ("paragraph", "heading", "h1", "item", "cell"))


@dataclass(frozen=True, eq=False)
class Lesson:
    """A layout, which of its blocks are body, and which is the headline."""

    layout: Layout
    body: np.ndarray
    headline: int

    def only(self, keep: np.ndarray) -> Self:
        old, place, kept = self.layout, np.append(0, keep.cumsum()), np.flatnonzero(keep)
        start, end, _ = old.nesting()
        boxes = zip(place[start].tolist(), place[end].tolist(), old.hints, old.styles, strict=True)
        layout = _rebuilt([old.texts[at] for at in kept], [old.linked[at] for at in kept], boxes)
        headline = int(place[self.headline]) if self.headline >= 0 else -1
        return type(self)(layout, self.body[keep], headline)

    def adding(self, html: str, box: int, is_body: bool) -> Self:
        """With `html` as the next sibling of `box`."""
        old, new = self.layout, cut(Page(html))
        new.hints[-1] &= ~BIT["body"]  # the parser's own <body>
        (start, end, _), (new_start, new_end, _) = old.nesting(), new.nesting()
        at, count = int(end[box]), len(new.texts)
        start = np.append(start + count * (start >= at), new_start + at)
        end = np.append(end + count * (np.arange(len(end)) > box), new_end + at)
        hints, styles = old.hints + new.hints, old.styles + new.styles
        layout = _rebuilt(
            old.texts[:at] + new.texts + old.texts[at:],
            old.linked[:at] + new.linked + old.linked[at:],
            zip(start.tolist(), end.tolist(), hints, styles, strict=True),
        )
        body = np.insert(self.body, at, [is_body] * count)
        return type(self)(layout, body, self.headline + count * (self.headline >= at))


def _rebuilt(
    texts: list[str], linked: list[int], boxes: Iterable[tuple[int, int, int, str]]
) -> Layout:
    """Boxes as `cut` gives them: none empty, no two of one span, the inner first."""
    spans = {(len(texts), 0): (0, "")}
    for start, end, hints, style in boxes:
        if end > start:
            known, inner = spans.get((end, -start), (0, ""))
            spans[end, -start] = known | hints, inner[:60] + style
    order = sorted(spans)
    leaves = [box for box, span in enumerate(order) if sum(span) == 1]
    marks, styles = zip(*map(spans.__getitem__, order), strict=True)
    return Layout(texts, linked, leaves, [-start for _, start in order], [*marks], [*styles])


def fits(features: Features, body: np.ndarray) -> np.ndarray:
    """For each box, the F1 of taking all of it."""
    (right,) = features.totals(features.size * body)
    return 2 * right / (features.box_size + features.size @ body)


def varied(lesson: Lesson, features: Features, chance: Random) -> Lesson:
    """`features` are those of `lesson`. All new text is taken from its own body."""
    blocks, fit = np.flatnonzero(lesson.body), fits(features, lesson.body)
    words = "".join(lesson.layout.texts[block] for block in blocks)
    width = features.size @ lesson.body / len(words)

    def text(least: int, most: int) -> str:
        at, length = chance.randrange(len(words)), int(chance.randint(least, most) / width) + 1
        return escape((words * (2 + length // len(words)))[at : at + length].strip() or "-")

    def listing(forms: list[tuple[str, str]]) -> str:
        outer, item = chance.choice(forms)
        return outer.format(
            "".join(
                item.format(
                    word=text(4, 20),
                    line=text(20, 70),
                    text=text(30, 330),
                    number=chance.randrange(999),
                    date=f"2020-03-{chance.randint(10, 28)}",
                )
                for _ in range(chance.randint(3, 20))
            )
        )

    does = {name for name, share in CHANCE.items() if chance.random() < share}
    if features.article > 0.8 and fit.max() > 0.85:  # one article in one container
        box = int(fit.argmax())
        outer = chance.choice([box, features.parent[box], features.parent[features.parent[box]]])
        # Changes go from the end of the page to its start, so that the old numbers stay true.
        for name, forms in (("teasers", TEASERS), ("comments", COMMENTS)):
            if name in does:
                lesson = lesson.adding(listing(forms), outer, is_body=False)
        if "short" in does:
            told = features.size[blocks].cumsum()
            last = blocks[min((told < chance.choice([60, 200, 500])).sum(), len(blocks) - 1)]
            place = np.arange(len(lesson.body))
            rest = (place > last) & (lesson.body | (place < features.end[box]))
            lesson = lesson.only(~rest | (place == lesson.headline))
        if "table" in does:
            block = chance.choice(np.flatnonzero(lesson.body))
            lesson = lesson.adding(listing(TABLES), lesson.layout.leaves[block], is_body=True)
    if "unnamed" in does:
        hints = [hint & TAGS for hint in lesson.layout.hints]
        lesson = replace(lesson, layout=replace(lesson.layout, hints=hints))
    return replace(lesson, headline=-1) if chance.random() < 0.15 else lesson
