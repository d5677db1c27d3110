"""What a site prints in the same place on many pages is its template, and no page's body."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lab.methods.extraction import cues
from lab.methods.extraction.body import Measured, Reading, read
from lab.methods.extraction.model import shipped_model
from lab.methods.extraction.view import DocView, view_of
from lab.pages.page import Page
from lab.text.titles import own_titles

Key = tuple[str, str]  # a place in a site's layout, and a text


@dataclass(frozen=True, eq=False)
class Draft:
    """A page's view, and enough to read the page again once the rest of its site is known."""

    view: DocView
    page: Measured
    url: str
    keys: dict[int, Key]  # by block, but for the short links of menus
    heading: range
    kept: list[int]

    @classmethod
    def of(cls, page: Page, url: str = "") -> "Draft":
        reading, keys = read(page, url), {}
        if texts := reading.page.texts:
            features, host = reading.page.features, "".join(url.partition("//")[2].split("/")[:1])
            styles, boxes = reading.page.layout.styles, features.boxes.around[0].tolist()
            telling = (features.link < cues.ALL_LINK) | (features.size >= cues.MIN_LINK)
            blocks = {*np.flatnonzero(telling).tolist(), *reading.kept}
            # A box's style begins with its own tag and class; those of its wrappers may vary.
            keys = {
                at: (host + styles[boxes[at]][:8], texts[at])
                for at in blocks.union(reading.heading)
            }
        lean = replace(reading.page)  # without its features
        return cls(view_of(reading, url), lean, url, keys, reading.heading, reading.kept)

    def without(self, template: set[Key], own_title: str) -> DocView:
        repeated = {block for block, key in self.keys.items() if key in template}
        # Among the page's own text, a short block such as a table's heading may well recur.
        own, texts = [block for block in self.kept if block not in repeated], self.page.texts
        inner = range(own[0], own[-1]) if own else ()
        repeated -= {at for at in inner if len(texts[at].encode()) < cues.SENTENCE}
        misnamed = self.view.title not in own_title and repeated.issuperset(self.heading)
        misled = self.view.type == "hub" or not repeated.isdisjoint(self.kept)
        if not (misnamed or (repeated and misled)):
            return self.view
        keep = np.ones(len(texts), bool)
        keep[list(repeated)] = False
        head = replace(self.page.head, description="")
        head = replace(head, title=own_title, social="") if misnamed else head
        layout = self.page.layout.only(keep) if repeated else self.page.layout
        again = Reading(replace(self.page, layout=layout, head=head), shipped_model())
        view = view_of(again, self.url, self.page.head.description)
        # The template may hold a true credit, as when one desk writes every article.
        credits = {name: getattr(self.view, name) for name in ("date", "source", "author")}
        credits = {name: getattr(view, name) or value for name, value in credits.items()}
        view = replace(view, title=view.title if misnamed and view.title else self.view.title)
        return view if view.type == "hub" else replace(view, **credits)


def views(drafts: Sequence[Draft], fellows: Sequence[Draft] = ()) -> Iterator[DocView]:
    """Each draft's view, less the template of them all. Their sites need not be the same."""
    every = [*drafts, *fellows]
    # Pages of one title count once, as they may be copies or parts of one article.
    pages: dict[tuple[str, str], set[Key]] = {}
    for draft in every:
        pages.setdefault((draft.page.head.title, draft.view.title), set()).update(
            draft.keys.values()
        )
    places = Counter(place for keys in pages.values() for place in {place for place, _ in keys})
    template = {
        key
        for key, count in Counter(key for keys in pages.values() for key in keys).items()
        if count >= max(cues.MANY_PAGES, cues.MANY_SHARE * places[key[0]])
    }
    titles = [draft.page.head.title for draft in every]
    if len(pages) < cues.MANY_PAGES:
        return (draft.view for draft in drafts)
    return map(Draft.without, drafts, [template] * len(drafts), own_titles(titles))
