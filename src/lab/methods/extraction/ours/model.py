"""All that our extractor learns, and the file that holds it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from lab.errors import LabError
from lab.methods.extraction.ours.network import Network
from lab.paths import MODELS

FORMAT = 4

Weights = dict[str, float]  # of a linear score, by the name of each feature

_LIST_OF_NUMBERS = re.compile(r"\[[-\d,\s]+\]")


@dataclass(frozen=True, eq=False)
class Model:
    gram_odds: np.ndarray  # see `features.wording`. Grams are hashed, so no word can be read here
    rounds: list[Network]  # each but the first also reads what the one before has guessed
    headline: Weights
    date: Weights
    hub: Weights

    def to_json(self) -> str:
        saved = {
            "format": FORMAT,
            "headline": self.headline,
            "date": self.date,
            "hub": self.hub,
            "rounds in thousandths": [network.to_dict() for network in self.rounds],
            "gram odds in tenths": self.gram_odds.tolist(),
        }
        text = json.dumps(saved, indent=1)
        return _LIST_OF_NUMBERS.sub(lambda match: "".join(match[0].split()), text) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "Model":
        saved = json.loads(text)
        if saved.get("format") != FORMAT:
            raise LabError(f"The extraction model has format {saved.get('format')}, not {FORMAT}.")
        return cls(
            gram_odds=np.array(saved["gram odds in tenths"], np.int8),
            rounds=[Network.from_dict(network) for network in saved["rounds in thousandths"]],
            headline=saved["headline"],
            date=saved["date"],
            hub=saved["hub"],
        )


@cache
def shipped_model() -> Model:
    return Model.from_json((MODELS / "extraction.json").read_text("utf-8"))


def linear_score(weights: Weights, evidence: Mapping[str, Any]) -> Any:
    """Return the weighted sum of some features, which are all numbers or all columns."""
    return sum(weights.get(name, 0) * value for name, value in evidence.items())
