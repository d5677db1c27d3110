"""What a site prints in the same place on many pages is its template, and no page's body."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.body import Measured, Reading, read
from lab.methods.extraction.ours.choosing import body_text
from lab.methods.extraction.ours.model import shipped_model
from lab.methods.extraction.ours.summary import abstract
from lab.methods.extraction.ours.view import DocView, view_of
from lab.pages.page import Page
from lab.text.titles import distinctive_titles

Key = tuple[str, str]  # a place in a site's layout, and a text


@dataclass(frozen=True, eq=False)
class Draft:
    """A page's view, and enough to read the page again once the rest of its site is known."""

    view: DocView
    page: Measured
    url: str
    keys: dict[int, Key]  # by block, but for menus' short links and the cells of tables of data
    heading: range
    kept: list[int]

    @classmethod
    def of(cls, page: Page, url: str = "") -> "Draft":
        reading, keys = read(page, url), {}
        if texts := reading.page.texts:
            features, host = reading.page.features, url.partition("//")[2].partition("/")[0]
            styles, boxes = reading.page.layout.styles, features.boxes.around[0].tolist()
            telling = (features.link < cues.ALL_LINK) | (features.size >= cues.MIN_LINK)
            telling[[*reading.kept, *reading.heading]] = True
            # A box's style begins with its own tag and class; those of its wrappers may vary.
            blocks = np.flatnonzero(telling & ~reading.tabled).tolist()
            keys = {at: (host + styles[boxes[at]][:8], texts[at]) for at in blocks}
        lean = replace(reading.page)  # without its features
        return cls(view_of(reading, url), lean, url, keys, reading.heading, reading.kept)

    def tells_more_than(self, repeated: Collection[Key]) -> bool:
        """Whether its body has a sentence's worth of other text."""
        own = (self.page.texts[at] for at in self.kept if self.keys.get(at) not in repeated)
        return len("".join(own).encode(errors="replace")) >= cues.SENTENCE

    def without(self, template: set[Key], own_title: str, own_description: bool) -> DocView:
        repeated = {block for block, key in self.keys.items() if key in template}
        view, kept, texts = self.view, self.kept, self.page.texts
        if view.text and not kept:  # it is the description, which must be the page's own
            return view if own_description else replace(view, text="")
        misnamed = view.title not in own_title and repeated.issuperset(self.heading)
        misled = not (repeated.isdisjoint(kept) or self.tells_more_than(template))
        if misnamed or misled or (repeated and view.type == "hub"):
            return self._read_again(repeated, own_title if misnamed else None)
        # Beside a page's own text, a short line such as a heading or a signature may well recur.
        long = {at for at in repeated if len(texts[at].encode(errors="replace")) >= cues.SENTENCE}
        if long.isdisjoint(kept):
            return view
        text = body_text(self.page.layout, [at for at in kept if at not in long])
        return replace(view, text=text, abstract=abstract(self.page.head.description, text))

    def _read_again(self, repeated: set[int], own_title: str | None) -> DocView:
        """The template passed for the headline, the body or a list, and may hide the true one."""
        page, first = self.page, self.view
        head = replace(page.head, description="")
        head = head if own_title is None else replace(head, title=own_title, social="")
        keep = ~np.isin(np.arange(len(page.texts)), list(repeated))
        layout = page.layout.only(keep) if repeated else page.layout
        reading = Reading(replace(page, layout=layout, head=head), shipped_model())
        view = view_of(reading, self.url, page.head.description)
        if own_title is None or not view.title:
            view = replace(view, title=first.title)
        # The template may hold a true credit, as when one desk writes every article.
        names = ("date", "source", "author") if view.type != "hub" else ()
        return replace(
            view, **{name: getattr(view, name) or getattr(first, name) for name in names}
        )


def _repeated(drafts: Sequence[Draft], voted: Sequence[Collection[Key]]) -> set[Key]:
    """Pages of one headline count once, as they may be copies or parts of one article."""
    pages: dict[str, tuple[set[str], set[Key]]] = {}
    for draft, keys in zip(drafts, voted, strict=True):
        name = draft.view.title if draft.heading else draft.page.head.title
        places, votes = pages.setdefault(name, (set(), set()))
        places.update(place for place, _ in draft.keys.values())
        votes.update(keys)
    having = Counter(place for places, _ in pages.values() for place in places)
    counts = Counter(key for _, votes in pages.values() for key in votes)
    return {
        key
        for key, count in counts.items()
        if count >= cues.MANY_PAGES and count >= cues.MANY_SHARE * having[key[0]]
    }


def views(drafts: Sequence[Draft], fellows: Sequence[Draft]) -> Iterator[Callable[[], DocView]]:
    """What makes each draft's view, less the template of them all. Their sites may differ."""
    every = [*drafts, *fellows]
    if len(every) < cues.MANY_PAGES:
        return (partial(getattr, draft, "view") for draft in drafts)
    common = _repeated(every, [draft.keys.values() for draft in every])

    def witnessed(draft: Draft) -> list[Key]:
        """A text that is a page's whole body, as a monthly "all is well" is, shows no template."""
        body = () if draft.tells_more_than(common) else set(draft.kept)
        return [key for at, key in draft.keys.items() if key in common and at not in body]

    template = _repeated(every, list(map(witnessed, every)))
    titles = distinctive_titles([draft.page.head.title for draft in every])
    descriptions = Counter(
        text for text, _ in {(d.page.head.description, d.view.title) for d in every}
    )
    return (
        partial(
            draft.without,
            template,
            title,
            descriptions[draft.page.head.description] < cues.MANY_PAGES,
        )
        for draft, title in zip(drafts, titles, strict=False)
    )
