"""More lessons from each training page: its body cut short, tabled, commented on or unlabelled.

Few pages of a benchmark show these troubles, so a model that never met them would fail on them.
"""

from dataclasses import dataclass, replace
from html import escape
from random import Random
from typing import Self

import numpy as np

from lab.methods.extraction import cues
from lab.methods.extraction.blocks import cut
from lab.methods.extraction.body import Measured
from lab.methods.extraction.head import own_part
from lab.methods.extraction.layout import BIT, Layout, assembled
from lab.pages.page import Page

CHANCE = {"table": 0.3, "comments": 0.3, "teasers": 0.5, "short": 0.4, "empty": 0.08, "bare": 0.3}
CHANCE |= {
    "unnamed": 0.35,
    "undeclared": 0.4,
    "untitled": 0.3,
    "plug": 0.4,
    "signed": 0.15,
    "alone": 0.05,
}
TABLES = [
    ("<table>{}", "<tr><td>{word}<td>{number}<td>{word}"),
    ("<table>{}", "<tr><td>{number}<td>{line}"),
    ("<table>{}", "<tr><td><p>{number}<td><p>{word}<td><p>{date}<td><p>{same}"),
    ("<ul>{}", "<li>{line}"),
]
COMMENTS = [
    ("<div class=comments>{}", "<div><div><a href>{word}</a> {date}</div><p>{text}。</div>"),
    (
        "<ol class=replies>{}",
        "<li><div class=user>{word}</div><div class=text>{text}。</div>{date}",
    ),
    ("<div>{}", "<dl class=comment><dt><a href>{word}</a><dd><p>{text}。<dd>{date}</dl>"),
    ("<div>{}", "<div><div><a href>{word}</a></div><p>{text}。</p>{date}</div>"),
]
POSTS = [
    (
        "<div>{}",
        "<table><tr><td><a href>{word}</a><p>{same}<dl><dt>积分<dd>{number}<dt>注册<dd>{date}</dl>"
        "<td><div>发表于 {date}</div><div>{reply}。</div><div class=sign>{line}。</div>"
        "<tr><td><td><a href>{same}</a></table>",
    ),
    (
        "<div>{}",
        "<div><div><a href>{word}</a><ul><li>{same} {number}<li>金币 {number}</ul></div>"
        "<div><div>{number}楼 {date}</div><div>{reply}。</div>"
        "<div class=signature>{line}</div></div></div>",
    ),
]
TEASERS = [
    ("<ul>{}", "<li><h3><a href>{line}</a></h3><p>{text}。</p>{date}"),
    ("<div>{}", "<div class=item><h4>{line}</h4><div>{text}…</div></div>"),
    ("<div>{}", "<div><h3><a href>{line}</a></h3><p>{line}{word}。</div>"),
    ("<div>{}", "<p><a href>{line}</a> {text}。"),
    ("<div>{}", "<article><a href>{line}</a><p>{text}…</article>"),
]
PLUG_FORMS = ["<p>{0}。", "<p>{0}<a href>{1}</a>", "<blockquote><p>{0}<a href>{1}</a>"]
MARKS = sum(BIT[mark] for mark in cues.MARKS)
TAGS = MARKS + sum(BIT[hint] for hint in ("paragraph", "heading", "h1", "item", "cell", "table"))


@dataclass(frozen=True, eq=False)
class Lesson:
    """A layout, and which of its blocks are body."""

    layout: Layout
    body: np.ndarray

    def only(self, keep: np.ndarray) -> Self:
        return type(self)(self.layout.only(keep), self.body[keep])

    def adding(self, html: str, box: int, is_body: bool) -> Self:
        """With `html` as the next sibling of `box`."""
        old, new = self.layout, cut(Page(html))
        new.hints[-1] &= ~BIT["body"]  # the parser's own <body>
        (start, end, _), (new_start, new_end, _) = old.nesting(), new.nesting()
        at, count = int(end[box]), len(new.texts)
        start = np.append(start + count * (start >= at), new_start + at)
        end = np.append(end + count * (np.arange(len(end)) > box), new_end + at)
        hints, styles = old.hints + new.hints, old.styles + new.styles
        layout = assembled(
            old.texts[:at] + new.texts + old.texts[at:],
            old.linked[:at] + new.linked + old.linked[at:],
            zip(start.tolist(), end.tolist(), hints, styles, strict=True),
        )
        return type(self)(layout, np.insert(self.body, at, [is_body] * count))


def is_thread(page: Measured, body: np.ndarray) -> bool:
    return page.head.forum or bool(page.features.blocks["reply"][2] @ body)


def varied(
    page: Measured, body: np.ndarray, title: str, chance: Random
) -> tuple[Measured, np.ndarray]:
    """A changed page, and its blocks that are body. All new text is taken from its own body."""
    lesson, head, features = Lesson(page.layout, body), page.head, page.features
    blocks, boxes = np.flatnonzero(body), features.boxes
    fit = 2 * boxes.totals(features.size * body) / (features.box_size + features.size @ body)
    words = "".join(lesson.layout.texts[block] for block in blocks)
    width = features.size @ lesson.body / len(words)

    def text(least: int, most: int) -> str:
        at, length = chance.randrange(len(words)), int(chance.randint(least, most) / width) + 1
        return escape((words * (2 + length // len(words)))[at : at + length].strip() or "-")

    def listing(forms: list[tuple[str, str]]) -> str:
        outer, item = chance.choice(forms)
        series = text(20, 45) * (chance.random() < 0.25)  # as in 第1期, 第2期
        return outer.format(
            "".join(
                item.format(
                    word=text(4, 20),
                    line=f"{series}{chance.randrange(99)}" if series else text(20, 70),
                    text=text(30, 330),
                    same=escape(words[:3]),
                    reply=text(4, chance.choice([20, 200])),
                    number=chance.randrange(999),
                    date=f"2020-03-{chance.randint(10, 28)}",
                )
                for _ in range(chance.randint(3, 20))
            )
        )

    does = {name for name, share in CHANCE.items() if chance.random() < share}
    told = features.prose @ body / (features.size @ body)
    if is_thread(page, body):
        does -= {"unnamed", "empty"}
        texts = page.texts.copy()
        for block in blocks[1:]:  # many replies are a word or two
            if chance.random() < 0.4 and not page.layout.linked[block]:
                texts[block] = text(4, 16)
        lesson = Lesson(replace(page.layout, texts=texts), body)
    elif fit.max() < 0.85 or told < 0.6:  # not one article in one container
        does -= {"unnamed", "empty"}
    else:
        box = int(fit.argmax())
        outer = chance.choice([box, boxes.parent[box], boxes.parent[boxes.parent[box]]])
        # Changes go from the end of the page to its start, so that the old numbers stay true.
        # After a short opening, the replies are the body if the site is a forum.
        thread = does >= {"comments", "short"} and chance.random() < 0.4
        if "comments" in does:
            lesson = lesson.adding(listing(COMMENTS + POSTS * thread * 2), outer, is_body=False)
            if thread:
                head, new = replace(head, forum=True), len(lesson.body) - len(body)
                added = slice(boxes.end[outer], boxes.end[outer] + new)
                layout = lesson.layout
                lines = zip(layout.texts[added], layout.leaves[added], strict=True)
                lesson.body[added] = [
                    line[-1] == "。" and not layout.hints[leaf] & BIT["signature"]
                    for line, leaf in lines
                ]
        elif "teasers" in does:
            lesson = lesson.adding(listing(TEASERS), outer, is_body=False)
        if "short" in does:
            so_far = features.size[blocks].cumsum()
            last = blocks[min((so_far < chance.choice([1, 60, 200, 500])).sum(), len(blocks) - 1)]
            place, texts = np.arange(len(lesson.body)), lesson.layout.texts.copy()
            if not lesson.layout.linked[last]:
                texts[last] = texts[last][: chance.randint(6, 80)] + chance.choice(["", "。"])
                lesson = Lesson(replace(lesson.layout, texts=texts), lesson.body)
            lesson = lesson.only((place <= last) | (place >= max(boxes.end[box], blocks[-1] + 1)))
        if "table" in does:
            block = chance.choice(np.flatnonzero(lesson.body))
            lesson = lesson.adding(listing(TABLES), lesson.layout.leaves[block], is_body=True)
        if "signed" in does and features.chinese > 0.5:
            last = np.flatnonzero(lesson.body)[-1]
            for line in (f"2020年3月{chance.randint(1, 31)}日", text(8, 25)):
                lesson = lesson.adding(f"<p>{line}", lesson.layout.leaves[last], is_body=True)
        if "plug" in does and features.chinese > 0.5:
            plug = [
                text(8, 40) if n % 2 else chance.choice(cues.PLUGS.split())
                for n in range(chance.randint(4, 12))
            ]
            line = chance.choice(PLUG_FORMS).format(
                "".join(plug), chance.choice(cues.PLUGS.split()) + text(4, 10)
            )
            ends = np.flatnonzero(lesson.body)[[0, -1]] - [1, 0]
            lesson = lesson.adding(
                line, lesson.layout.leaves[max(chance.choice(ends), 0)], is_body=False
            )
    if "alone" in does:  # as a database holds it
        lesson = lesson.only(lesson.body)
    elif "empty" in does and not body.all():
        lesson = Lesson(page.layout, body).only(~body)
    if "bare" in does:  # as a small site's page is
        place, new = np.arange(len(lesson.body)), len(lesson.body) - len(body)
        inner = np.flatnonzero(lesson.body | ~lesson.body.any())
        near = (place > inner[0] - 6) & (
            place < inner[-1] + 6 + max(new, 0) + 30 * bool(does & {"teasers", "comments"})
        )
        lesson = lesson.only(near | (place < 2) | (place > place[-1] - 2))
    layout = lesson.layout
    if "unnamed" in does:  # as old pages are
        tags = chance.choice([TAGS, TAGS & ~BIT["h1"] & ~BIT["heading"]])
        hints = [hint & tags for hint in layout.hints]
        styles = [
            style and str(hint & ~MARKS) for style, hint in zip(layout.styles, hints, strict=True)
        ]
        layout = replace(layout, hints=hints, styles=styles)
    if does & {"unnamed", "undeclared", "short"}:
        head = replace(head, description="", schema="", social="")
    if "untitled" in does and title:  # every page of the site has the same title
        rest = cues.TITLE_BREAK.split(head.title.replace(own_part(head.title), "", 1))
        head = replace(head, title="_".join(filter(None, rest)), social="")
    return Measured(layout, head), lesson.body
