"""Stage 4: from each block's probability to the body."""

from dataclasses import dataclass, field

import numpy as np

from lab.methods.extraction import cues
from lab.methods.extraction.blocks import Layout, cut
from lab.methods.extraction.features import Features
from lab.methods.extraction.headline import find_headline
from lab.methods.extraction.model import BlockModel, shipped_model
from lab.pages.page import Page


@dataclass(frozen=True)
class TextBlock:
    text: str
    kept: bool
    probability: float


@dataclass(frozen=True, eq=False)
class Measured:
    """All that the model reads of a page. `features` is None if the page has no text.

    Learning keeps in `examples` what it makes of the page, for the next fold.
    """

    layout: Layout
    headline: str
    description: str
    forum: bool
    features: Features | None
    examples: dict[tuple[str, int], list[tuple[Features, np.ndarray]]] = field(default_factory=dict)

    @property
    def texts(self) -> list[str]:
        return self.layout.texts

    def judge(self, model: BlockModel) -> tuple[np.ndarray, list[int]]:
        """Each block's probability, and the numbers of those kept."""
        if self.features is None:
            return np.zeros(0), []
        belief = model.beliefs(self.features)
        for block in np.flatnonzero(belief > 0.1).tolist():
            if cues.DISCLAIMER.match(self.texts[block]):
                belief[block] /= 100
        return belief, _tidied(best_cut(belief, self.features.size), self.texts, self.features)

    def body(self, model: BlockModel) -> str:
        return "\n".join(self.texts[block] for block in self.judge(model)[1])


def measure(page: Page, layout: Layout) -> Measured:
    headline, block = find_headline(page, layout)
    description = (page.description or page.meta("og:description"))[:1000]
    site = [page.title.replace(headline, "")[-60:], *map(page.meta, cues.SITE_METAS)]
    site.append(page.meta("og:url").partition("-")[0])  # its slug repeats the headline
    forum = cues.FORUM.search(" ".join(site)) is not None
    features = Features(layout, block, description, forum) if layout.texts else None
    return Measured(layout, headline, description, forum, features)


def best_cut(belief: np.ndarray, size: np.ndarray) -> list[int]:
    """The likeliest blocks, as many as make the expected F1 greatest.

    A fixed threshold would return nothing from a page on which the model is unsure.
    """
    order = np.argsort(-belief, kind="stable")
    right = np.cumsum((belief * size)[order])
    count = np.argmax(right / (np.cumsum(size[order]) + right[-1])) + 1
    return sorted(order[:count].tolist())


def _tidied(kept: list[int], texts: list[str], features: Features) -> list[int]:
    """Drop the headline, which is a field of its own, and links and labels at either end."""
    kept = [block for block in kept if block != features.headline] or kept
    known = features.blocks
    label = (known["label"] + known["notice"] > 0) & (known["stops"] == 0) & (features.size < 100)
    if len(kept) > 2 and label[kept[1]] and known["date"][kept[1]] and not known["stops"][kept[0]]:
        kept = kept[1:]  # the line above a dateline is a headline too
    frame = label | (features.link >= cues.ALL_LINK)
    # An address is content.
    own = [at for at, block in enumerate(kept) if not frame[block] or "://" in texts[block]]
    return kept[own[0] : own[-1] + 1] if own else kept


def main_text(page: Page) -> str:
    """The body, one line a paragraph."""
    return measure(page, cut(page)).body(shipped_model())


def text_blocks(page: Page) -> list[TextBlock]:
    """Every block of text in reading order, with the verdict on it."""
    measured = measure(page, cut(page))
    belief, kept = measured.judge(shipped_model())
    chosen = set(kept)
    return [
        TextBlock(text, block in chosen, float(belief[block]))
        for block, text in enumerate(measured.texts)
    ]
