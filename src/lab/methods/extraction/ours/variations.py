"""More lessons from each training page: its body cut short, tabled, commented on or unlabelled.

Few pages of a benchmark show these troubles, so a model that never met them would fail on them.
"""

from dataclasses import dataclass, replace
from html import escape
from random import Random
from typing import Self

import numpy as np

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.blocks import cut
from lab.methods.extraction.ours.body import Measured
from lab.methods.extraction.ours.head import own_part
from lab.methods.extraction.ours.layout import BIT, Layout, assembled
from lab.pages.page import Page

CHANCE = {"table": 0.3, "comments": 0.3, "teasers": 0.5, "short": 0.4, "empty": 0.08, "bare": 0.3}
CHANCE |= {"unnamed": 0.35, "undeclared": 0.4, "untitled": 0.3, "plug": 0.4, "signed": 0.15}
CHANCE |= {"alone": 0.05}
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


class _Varying:
    """One page on its way to being another. All new text is taken from its own body."""

    def __init__(self, page: Measured, body: np.ndarray, chance: Random) -> None:
        self.page, self.body, self.chance = page, body, chance
        self.lesson, self.head = Lesson(page.layout, body), page.head
        self.blocks = np.flatnonzero(body)
        self.words = "".join(page.texts[block] for block in self.blocks)
        self.does = {name for name, share in CHANCE.items() if chance.random() < share}

    def text(self, least: int, most: int) -> str:
        words, width = self.words, self.page.features.size @ self.body / len(self.words)
        at = self.chance.randrange(len(words))
        length = int(self.chance.randint(least, most) / width) + 1
        return escape((words * (2 + length // len(words)))[at : at + length].strip() or "-")

    def listing(self, forms: list[tuple[str, str]]) -> str:
        chance, text = self.chance, self.text
        outer, item = chance.choice(forms)
        series = text(20, 45) * (chance.random() < 0.25)  # as in 第1期, 第2期
        items = (
            item.format(
                word=text(4, 20),
                line=f"{series}{chance.randrange(99)}" if series else text(20, 70),
                text=text(30, 330),
                same=escape(self.words[:3]),
                reply=text(4, chance.choice([20, 200])),
                number=chance.randrange(999),
                date=f"2020-03-{chance.randint(10, 28)}",
            )
            for _ in range(chance.randint(3, 20))
        )
        return outer.format("".join(items))

    def add(self, html: str, after: int, is_body: bool) -> None:
        self.lesson = self.lesson.adding(html, self.lesson.layout.leaves[after], is_body)

    def shorten_replies(self) -> None:
        texts = self.page.texts.copy()
        for block in self.blocks[1:]:
            if self.chance.random() < 0.4 and not self.page.layout.linked[block]:
                texts[block] = self.text(4, 16)
        self.lesson = Lesson(replace(self.page.layout, texts=texts), self.body)

    def append(self, box: int) -> None:
        """Comments or teasers. After a short opening, a forum's replies are the body."""
        boxes, does = self.page.features.boxes, self.does
        outer = self.chance.choice([box, boxes.parent[box], boxes.parent[boxes.parent[box]]])
        thread = does >= {"comments", "short"} and self.chance.random() < 0.4
        if does & {"comments", "teasers"}:
            forms = COMMENTS + POSTS * thread * 2 if "comments" in does else TEASERS
            self.lesson = self.lesson.adding(self.listing(forms), outer, is_body=False)
        if thread:
            self.head, layout = replace(self.head, forum=True), self.lesson.layout
            for at in boxes.end[outer] + np.arange(len(layout.texts) - len(self.body)):
                signature = layout.hints[layout.leaves[at]] & BIT["signature"]
                self.lesson.body[at] = layout.texts[at].endswith("。") and not signature

    def shorten(self, box: int) -> None:
        features, blocks, chance = self.page.features, self.blocks, self.chance
        short = features.size[blocks].cumsum() < chance.choice([1, 60, 200, 500])
        last, layout = blocks[min(short.sum(), len(blocks) - 1)], self.lesson.layout
        place, texts = np.arange(len(layout.texts)), layout.texts.copy()
        if not layout.linked[last]:
            texts[last] = texts[last][: chance.randint(6, 80)] + chance.choice(["", "。"])
        keep = (place <= last) | (place >= max(features.boxes.end[box], blocks[-1] + 1))
        self.lesson = Lesson(replace(layout, texts=texts), self.lesson.body).only(keep)

    def insert(self) -> None:
        """A table or a sign-off, which are body, and a plug at either end, which is not."""
        chance, chinese = self.chance, self.page.features.chinese > 0.5
        if "table" in self.does:
            block = chance.choice(np.flatnonzero(self.lesson.body))
            self.add(self.listing(TABLES), block, is_body=True)
        if "signed" in self.does and chinese:
            last = np.flatnonzero(self.lesson.body)[-1]
            for line in (f"2020年3月{chance.randint(1, 31)}日", self.text(8, 25)):
                self.add(f"<p>{line}", last, is_body=True)
        if "plug" in self.does and chinese:
            plugs, count = cues.PLUGS.split(), chance.randint(4, 12)
            words = [self.text(8, 40) if n % 2 else chance.choice(plugs) for n in range(count)]
            form = chance.choice(PLUG_FORMS)
            line = form.format("".join(words), chance.choice(plugs) + self.text(4, 10))
            ends = np.flatnonzero(self.lesson.body)[[0, -1]] - [1, 0]
            self.add(line, max(chance.choice(ends), 0), is_body=False)

    def strip(self) -> None:
        """To the body alone, as a database holds it; to all else; or to a small site's page."""
        if "alone" in self.does:
            self.lesson = self.lesson.only(self.lesson.body)
        elif "empty" in self.does and not self.body.all():
            self.lesson = Lesson(self.page.layout, self.body).only(~self.body)
        if "bare" in self.does:
            body = self.lesson.body
            place, inner = np.arange(len(body)), np.flatnonzero(body | ~body.any())
            added = max(len(body) - len(self.body), 0) + 30 * bool(
                self.does & {"teasers", "comments"}
            )
            near = (place > inner[0] - 6) & (place < inner[-1] + 6 + added)
            self.lesson = self.lesson.only(near | (place < 2) | (place > place[-1] - 2))

    def unname(self) -> None:
        """Old pages have no classes, and often no heading tags."""
        layout = self.lesson.layout
        tags = self.chance.choice([TAGS, TAGS & ~BIT["h1"] & ~BIT["heading"]])
        hints = [hint & tags for hint in layout.hints]
        styles = [s and str(hint & ~MARKS) for s, hint in zip(layout.styles, hints, strict=True)]
        self.lesson = Lesson(replace(layout, hints=hints, styles=styles), self.lesson.body)


def varied(
    page: Measured, body: np.ndarray, title: str, chance: Random
) -> tuple[Measured, np.ndarray]:
    """A changed page, and its blocks that are body."""
    new, features = _Varying(page, body, chance), page.features
    size = features.size @ body
    fit = 2 * features.boxes.totals(features.size * body) / (features.box_size + size)
    if thread := is_thread(page, body):
        new.shorten_replies()
    if thread or fit.max() < 0.85 or features.prose @ body < 0.6 * size:
        new.does -= {"unnamed", "empty"}
    else:  # one article in one container, changed from its end so that the old numbers stay true
        new.append(int(fit.argmax()))
        if "short" in new.does:
            new.shorten(int(fit.argmax()))
        new.insert()
    new.strip()
    if "unnamed" in new.does:
        new.unname()
    head = new.head
    if new.does & {"unnamed", "undeclared", "short"}:
        head = replace(head, description="", schema="", social="")
    if "untitled" in new.does and title:  # every page of the site has the same title
        rest = cues.TITLE_BREAK.split(head.title.replace(own_part(head.title), "", 1))
        head = replace(head, title="_".join(filter(None, rest)), social="")
    return Measured(new.lesson.layout, head), new.lesson.body
