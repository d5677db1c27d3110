"""Stage 4, which scores the blocks, and the function that takes pages through stages 2 to 5."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from lab.methods.extraction.ours import features
from lab.methods.extraction.ours.body.adjusting import adjusted
from lab.methods.extraction.ours.body.choosing import body_blocks
from lab.methods.extraction.ours.body.filler import licensed_footer
from lab.methods.extraction.ours.body.text import body_lines, declared_body
from lab.methods.extraction.ours.features import context, standing, wording
from lab.methods.extraction.ours.features.table import Table
from lab.methods.extraction.ours.headline.choice import Choices, headline_text, lines_of_headline
from lab.methods.extraction.ours.lot import Lot, lots_of
from lab.methods.extraction.ours.model import Model
from lab.methods.extraction.ours.network import Network
from lab.methods.extraction.ours.page_in_lot import PageInLot
from lab.methods.extraction.ours.parsing.page import ParsedPage


class Analysis(PageInLot):
    """What a model makes of a page: its `headline`, and each block's `probability` of being body.

    `headline` and `body` are positions of blocks, and `title` and `text` are their texts.
    """

    def __init__(
        self, lot: Lot, number: int, model: Model, chosen_block: int, probability: np.ndarray
    ) -> None:
        super().__init__(lot, number)
        self.model = model
        self.headline = lines_of_headline(lot, number, chosen_block)
        self.title = headline_text([self.texts[block] for block in self.headline], self.head)
        self.probability = probability[self.blocks].copy()
        footer = licensed_footer(self, self.headline)
        self.probability[[*self.headline, *footer, *self.parsed.template]] = 0
        self.body = body_blocks(self, self.probability, self.headline, self.title)

    @cached_property
    def text(self) -> str:
        if not self.body:
            return declared_body(self)
        return "\n".join(body_lines(self.layout, self.body).values())


def analyse(pages: Iterable[ParsedPage], model: Model) -> Iterator[Analysis]:
    """Yield each page's analysis, in order. Only one lot of pages is read ahead."""
    for lot in lots_of(pages):
        headlines = Choices.of(lot).best(model.headline)
        table = Table.joined(
            [
                Table.of(features.OF_A_LOT, lot),
                Table.of(wording.FEATURES, wording.Wording(lot, model.gram_odds)),
                Table.of(standing.FEATURES, standing.Standing(lot, headlines)),
            ]
        )
        probability = adjusted(score_blocks(lot, table, model.rounds), lot)
        for number, headline in enumerate(headlines.tolist()):
            yield Analysis(lot, number, model, headline, probability)


def score_blocks(lot: Lot, table: Table, rounds: list[Network]) -> np.ndarray:
    """Return each block's probability of being body, after all the rounds."""
    probability = rounds[0].predict_proba(table)
    for network in rounds[1:]:
        probability = network.predict_proba(with_context(lot, table, probability))
    return probability


def with_context(lot: Lot, table: Table, probability: np.ndarray) -> Table:
    return Table.joined([table, Table.of(context.FEATURES, context.Guess(lot, probability))])
