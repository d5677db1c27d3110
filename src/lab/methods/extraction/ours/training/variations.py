"""Changed copies of a training page: its body cut short, tabled, commented on or unlabelled.

Few pages of a benchmark show these troubles, so a model that never met them would fail on them.
Sizes here are in letters.
"""

from dataclasses import replace
from html import escape, unescape
from random import Random

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import page as page_features
from lab.methods.extraction.ours.features import posts, repeats, writing
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.parsing.hints import BIT, MARKS
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.methods.extraction.ours.parsing.titles import own_part, parts_of
from lab.methods.extraction.ours.training import forms
from lab.methods.extraction.ours.training.labelled import LabelledLayout

# Each change, and the share of the copies that get it
_SHARE_WITH = {
    "comments": 0.3,
    "teasers": 0.5,
    "plain replies": 0.15,
    "short body": 0.4,
    "table": 0.3,
    "sign-off": 0.15,
    "advert": 0.4,
    "body alone": 0.05,
    "no body": 0.08,
    "small site": 0.3,
    "no classes": 0.35,
    "no description": 0.4,
    "same title": 0.3,
    "banner": 0.25,
}
_SHARE_OF_THREADS = 0.4  # of the copies with a short body and comments
_SHARE_OF_SHORT_REPLIES = 0.4
_SHARE_OF_SERIES = 0.25  # of listings, whose lines then differ only in a number
# An article is plain if one box holds it, and it is mostly prose.
_MIN_CONTAINER_F1 = 0.85
_MIN_PROSE_SHARE = 0.6
_SHORT_BODY_SIZES = [1, 60, 200, 500]
_BLOCKS_NEAR_BODY = 5

_MARK_BITS = sum(BIT[mark] for mark in MARKS)
_PLAIN_TAG_BITS = _MARK_BITS + sum(BIT[hint] for hint in ("paragraph", "item", "cell", "table"))
_HEADING_BITS = BIT["h1"] | BIT["heading"]


class Original:
    """A real page whose body is known, and what its variations need to know of it."""

    def __init__(self, page: ParsedPage, is_body: np.ndarray, has_title: bool) -> None:
        self.page = page
        self.is_body = is_body
        self.has_title = has_title
        lot = Lot([page])
        self.boxes = boxes_of(lot)
        self.size = writing.size(lot)
        self.is_chinese = page_features.is_chinese(lot)[0] > 0.5
        self.is_thread = bool(is_thread(lot, is_body)[0])

        body_size = self.size @ is_body
        self.words = "".join(page.texts[block] for block in np.flatnonzero(is_body))
        self.letters_per_character = body_size / len(self.words)
        f1 = 2 * self.boxes.totals(self.size * is_body) / (self.boxes.totals(self.size) + body_size)
        self.container = int(f1.argmax())
        is_prose = repeats.prose(lot) @ is_body >= _MIN_PROSE_SHARE * body_size
        self.is_plain_article = f1.max() >= _MIN_CONTAINER_F1 and is_prose and not self.is_thread


def is_thread(lot: Lot, is_body: np.ndarray) -> np.ndarray:
    """Return whether each page names a forum, or has posts in its body."""
    has_posts = lot.page_sums(posts.is_a_reply(lot) & is_body) > 0
    has_many = np.bincount(boxes_of(lot).page, posts.posts(lot), len(lot.pages)) > 0
    return np.array([page.head.names_a_forum for page in lot.pages]) | (has_posts & has_many)


def variation(original: Original, rng: Random) -> tuple[ParsedPage, np.ndarray]:
    """Return a changed copy of a page, and whether each of its blocks is body."""
    copy = _Copy(original, rng)
    if original.is_thread:
        copy.shorten_replies()
    if original.is_plain_article:
        # The page is changed from its end, so that the original's numbers stay true.
        copy.add_comments_or_teasers()
        copy.shorten_body()
        copy.add_to_body()
    copy.strip()
    copy.remove_classes()
    copy.remove_declarations()
    copy.add_banner()
    return ParsedPage(copy.labelled.layout, copy.head), copy.labelled.is_body


class _Copy:
    """A page on its way to being another. All new text is taken from its own body."""

    def __init__(self, original: Original, rng: Random) -> None:
        self.original = original
        self.rng = rng
        self.labelled = LabelledLayout(original.page.layout, original.is_body)
        self.head = original.page.head
        self.changes = {name for name, share in _SHARE_WITH.items() if rng.random() < share}
        if not original.is_plain_article:
            self.changes -= {"no classes", "no body"}

    def piece(self, least_size: int, most_size: int) -> str:
        """Return a random piece of the body's text, as markup."""
        words = self.original.words
        start = self.rng.randrange(len(words))
        length = int(self.rng.randint(least_size, most_size) / self.original.letters_per_character)
        repeated = words * (2 + length // len(words))
        return escape(repeated[start : start + length + 1].strip() or "-")

    def listing(self, choices: list[forms.Listing], n_items: int) -> str:
        rng = self.rng
        outer, item = rng.choice(choices)
        series = self.piece(20, 45) if rng.random() < _SHARE_OF_SERIES else ""
        items = [
            item.format(
                word=self.piece(4, 20),
                line=f"{series}{rng.randrange(99)}" if series else self.piece(20, 70),
                text=self.piece(30, 330),
                reply=self.piece(4, rng.choice([20, 200])),
                same=escape(self.original.words[:3]),
                number=rng.randrange(999),
                date=f"2020-03-{rng.randint(10, 28)}",
                time=f"{rng.randint(8, 22)}:{rng.choice(['00', '30'])}",
            )
            for _ in range(n_items)
        ]
        return outer + "".join(items)

    def shorten_replies(self) -> None:
        for block in self.labelled.body[1:]:
            is_linked = self.labelled.layout.linked_lengths[block] > 0
            if self.rng.random() < _SHARE_OF_SHORT_REPLIES and not is_linked:
                self.labelled = self.labelled.with_text(block, self.piece(4, 16))

    def add_comments_or_teasers(self) -> None:
        """Neither is body. But after a short opening, a forum's replies are."""
        parents = self.original.boxes.parent
        container = self.original.container
        sibling = self.rng.choice([container, parents[container], parents[parents[container]]])
        is_short = "short body" in self.changes
        if "plain replies" in self.changes and is_short:
            self._add_replies(container, forms.PLAIN_POSTS)
        elif "comments" in self.changes and is_short and self.rng.random() < _SHARE_OF_THREADS:
            self._add_replies(sibling, forms.COMMENTS + 2 * forms.POSTS)
            self.head = replace(self.head, names_a_forum=True)
        elif self.changes & {"comments", "teasers"}:
            choices = forms.COMMENTS if "comments" in self.changes else forms.TEASERS
            html = self.listing(choices, self.rng.randint(3, 20))
            self.labelled = self.labelled.with_html_after(sibling, html, is_body=False)

    def _add_replies(self, sibling: int, choices: list[forms.Listing]) -> None:
        html = self.listing(choices, self.rng.randint(2, self.rng.choice([5, 20])))
        self.labelled = self.labelled.with_html_after(sibling, html, is_body=False)
        layout = self.labelled.layout
        first = self.original.boxes.end[sibling]
        for block in range(first, first + len(layout.texts) - len(self.original.is_body)):
            is_signature = layout.box_hints[layout.own_boxes[block]] & BIT["signature"]
            self.labelled.is_body[block] = layout.texts[block].endswith("。") and not is_signature

    def shorten_body(self) -> None:
        if "short body" not in self.changes:
            return
        body = np.flatnonzero(self.original.is_body)
        n_within = (self.original.size[body].cumsum() < self.rng.choice(_SHORT_BODY_SIZES)).sum()
        last = body[min(n_within, len(body) - 1)]
        layout = self.labelled.layout
        if not layout.linked_lengths[last]:
            text = layout.texts[last][: self.rng.randint(6, 80)] + self.rng.choice(["", "。"])
            self.labelled = self.labelled.with_text(last, text)
        keep = np.ones(len(layout.texts), bool)
        keep[last + 1 : max(self.original.boxes.end[self.original.container], body[-1] + 1)] = False
        self.labelled = self.labelled.only(keep)

    def add_to_body(self) -> None:
        """Add a table or a sign-off, which are body, and an advert at either end, which is not."""
        rng = self.rng
        if "table" in self.changes:
            html = self.listing(forms.TABLES, rng.randint(2, rng.choice([4, 20])))
            self._add_after(rng.choice(self.labelled.body), html, is_body=True)
        if not self.original.is_chinese:
            return
        if "sign-off" in self.changes:
            for line in (self.piece(8, 25), f"2020年3月{rng.randint(1, 31)}日"):
                self._add_after(self.labelled.body[-1], f"<p>{line}", is_body=True)
        if "advert" in self.changes:
            body = self.labelled.body
            self._add_after(rng.choice([max(body[0] - 1, 0), body[-1]]), self._advert(), False)

    def _advert(self) -> str:
        rng = self.rng
        parts = [
            self.piece(8, 40) if number % 2 else rng.choice(writing.ADVERT_WORDS)
            for number in range(rng.randint(4, 12))
        ]
        link = rng.choice(writing.ADVERT_WORDS) + self.piece(4, 10)
        return rng.choice(forms.ADVERTS).format(text="".join(parts), link=link)

    def _add_after(self, block: int, html: str, is_body: bool) -> None:
        self.labelled = self.labelled.with_html_after_block(block, html, is_body)

    def strip(self) -> None:
        """Cut the page to its body, as a database holds it; to all else; or to a small site's."""
        is_body = self.original.is_body
        if "body alone" in self.changes:
            self.labelled = self.labelled.only(self.labelled.is_body)
        elif "no body" in self.changes and not is_body.all():
            self.labelled = LabelledLayout(self.original.page.layout, is_body).only(~is_body)
        if "small site" in self.changes and self.labelled.body:
            body = self.labelled.body
            n_added = max(len(self.labelled.is_body) - len(is_body), 0)
            if self.changes & {"teasers", "comments"}:
                n_added += 6 * _BLOCKS_NEAR_BODY
            keep = np.zeros(len(self.labelled.is_body), bool)
            first = max(body[0] - _BLOCKS_NEAR_BODY, 0)
            keep[first : body[-1] + 1 + _BLOCKS_NEAR_BODY + n_added] = True
            keep[:2] = True
            keep[-2:] = True
            self.labelled = self.labelled.only(keep)

    def remove_classes(self) -> None:
        """Old pages have no classes, and often no heading tags."""
        if "no classes" not in self.changes:
            return
        layout = self.labelled.layout
        kept_bits = self.rng.choice([_PLAIN_TAG_BITS | _HEADING_BITS, _PLAIN_TAG_BITS])
        hints = [each & kept_bits for each in layout.box_hints]
        styles = [
            str(each & ~_MARK_BITS) if style else ""
            for style, each in zip(layout.box_styles, hints, strict=True)
        ]
        layout = replace(layout, box_hints=hints, box_styles=styles)
        self.labelled = LabelledLayout(layout, self.labelled.is_body)

    def remove_declarations(self) -> None:
        """Remove the description, or give the page the title that all its site's pages have."""
        if self.changes & {"no classes", "no description", "short body"}:
            self.head = replace(self.head, description="", types="", social_title="")
        if "same title" in self.changes and self.original.has_title:
            title = self.head.title
            shared_parts = filter(None, parts_of(title.replace(own_part(title), "", 1)))
            self.head = replace(self.head, title="_".join(shared_parts), social_title="")

    def add_banner(self) -> None:
        """Put the site's name in a heading above a menu, and make the headline a lesser heading."""
        if "banner" not in self.changes or not self.original.has_title:
            return
        layout = self.labelled.layout
        hints = [
            each & ~BIT["h1"] | BIT["heading"] if each & BIT["h1"] else each
            for each in layout.box_hints
        ]
        self.labelled = LabelledLayout(replace(layout, box_hints=hints), self.labelled.is_body)
        rng = self.rng
        name = self.piece(15, 60)
        menu = "".join(f"<li><a href>{self.piece(4, 10)}</a>" for _ in range(rng.randint(3, 8)))
        html = rng.choice(forms.BANNERS).format(line=name, text=self.piece(15, 50), menu=menu)
        self.labelled = self.labelled.with_html_after(None, html, is_body=False)
        if "same title" not in self.changes:
            self.head = replace(self.head, title=f"{self.head.headline}_{unescape(name)}")
        else:
            titles = [name, self.piece(10, 30), self.head.title]
            self.head = replace(self.head, title=unescape(rng.choice(titles)))
