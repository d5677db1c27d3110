"""Stage 3: rounds of logistic regression, each reading the beliefs of the one before."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from lab.errors import LabError
from lab.methods.extraction.features import Features

FORMAT = 1


def sigmoid(score: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(score / 2)  # the usual form can overflow


@dataclass(frozen=True, eq=False)
class BlockModel:
    """`weights` has one row a round, and one column for each of `names`."""

    names: list[str]
    weights: np.ndarray

    def beliefs(self, features: Features) -> np.ndarray:
        """Each block's probability of being body."""
        belief = features.first_guess
        for weights in self.weights:
            belief = sigmoid(weights @ features.table(belief))
        return belief

    def to_json(self) -> str:
        """One line a feature, so that the file can be read and compared."""
        rows = zip(self.names, self.weights.T.round(3).tolist(), strict=True)
        lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in rows)
        return f'{{"format": {FORMAT}, "weights": {{\n{lines}\n}}}}\n'

    @classmethod
    def from_json(cls, text: str) -> "BlockModel":
        saved = json.loads(text)
        if saved.get("format") != FORMAT:
            raise LabError(f"The extraction model has format {saved.get('format')}, not {FORMAT}.")
        return cls(list(saved["weights"]), np.array(list(saved["weights"].values())).T)


@cache
def shipped_model() -> BlockModel:
    return BlockModel.from_json((files("lab") / "models" / "extraction.json").read_text("utf-8"))
