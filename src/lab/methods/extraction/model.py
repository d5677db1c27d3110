"""Stage 3: a softmax picks the body's container, then logistic regressions judge each block."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from lab.errors import LabError
from lab.methods.extraction.features import Features, sigmoid, stacked
from lab.paths import MODELS

FORMAT = 2


def judged(weights: np.ndarray, features: Features, context: np.ndarray) -> np.ndarray:
    """One round's beliefs. Its weights are for the fixed features, then for the context."""
    fixed = len(features.block_table)
    return sigmoid(weights[:fixed] @ features.block_table + weights[fixed:] @ context)


@dataclass(frozen=True, eq=False)
class BlockModel:
    """`names` has the features of boxes, then those of blocks. `rounds` has one row a round."""

    names: tuple[list[str], list[str]]
    container: np.ndarray
    rounds: np.ndarray

    def beliefs(self, features: Features) -> np.ndarray:
        """Each block's probability of being body. A round reads the beliefs of the one before."""
        contained = features.contained(self.container @ features.box_table)
        belief = contained * features.plain
        for weights in self.rounds:
            belief = judged(weights, features, stacked(features.context(contained, belief)))
        return belief

    def to_json(self) -> str:
        """One line a feature, so that the file can be read and compared."""
        boxes, blocks = (
            ",\n".join(
                f"  {json.dumps(name)}: {json.dumps(row)}"
                for name, row in zip(names, weights.T.round(3).tolist(), strict=True)
            )
            for names, weights in zip(self.names, (self.container, self.rounds), strict=True)
        )
        return f'{{"format": {FORMAT}, "boxes": {{\n{boxes}\n}}, "blocks": {{\n{blocks}\n}}}}\n'

    @classmethod
    def from_json(cls, text: str) -> "BlockModel":
        saved = json.loads(text)
        if saved.get("format") != FORMAT:
            raise LabError(f"The extraction model has format {saved.get('format')}, not {FORMAT}.")
        boxes, blocks = saved["boxes"], saved["blocks"]
        return cls((list(boxes), list(blocks)), stacked(boxes), stacked(blocks).T)


@cache
def shipped_model() -> BlockModel:
    return BlockModel.from_json((MODELS / "extraction.json").read_text("utf-8"))
