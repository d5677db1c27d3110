"""Stage 3: judge each block three times, each round reading the beliefs of the one before."""

import json
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from lab.errors import LabError
from lab.methods.extraction.ours.features import Columns
from lab.paths import MODELS

FORMAT = 3

Network = list[np.ndarray]  # each layer's weights, with its biases as the last column
Weights = dict[str, float]


_threads = cache(ThreadpoolController)


def believed(network: Network, table: np.ndarray) -> np.ndarray:
    """Each block's probability of being body. With one layer this is logistic regression."""
    # Further threads would only spin, and double the CPU time. A tiny table is given none anyway.
    with _threads().limit(limits=1, user_api="blas") if table.size > 8000 else nullcontext():
        for layer in network:
            scores = layer[:, :-1] @ table + layer[:, -1:]
            table = np.maximum(scores, 0)
    return 0.5 + 0.5 * np.tanh(scores[0].astype(float) / 2)  # the usual form can overflow


def chosen(weights: Weights, evidence: Columns) -> int:
    """The place of the candidate that scores best."""
    return int(np.argmax(np.array(list(weights.values())) @ [evidence[name] for name in weights]))


@dataclass(frozen=True, eq=False)
class BlockModel:
    """`wording` has the log odds of each hashed gram, so no word can be read from it."""

    wording: np.ndarray
    rounds: list[Network]
    headline: Weights
    date: Weights
    hub: Weights

    def to_json(self) -> str:
        def rounded(array: np.ndarray, places: int) -> Any:
            return (array.astype(float) * 10**places).round().astype(int).tolist()

        saved = {
            "format": FORMAT,
            **{
                choice: {name: round(weight, 2) for name, weight in getattr(self, choice).items()}
                for choice in ("headline", "date", "hub")
            },
            "rounds in thousandths": [[rounded(w, 3) for w in network] for network in self.rounds],
            "wording in tenths": rounded(self.wording, 1),
        }
        lines = (
            f'"{key}":{json.dumps(part, separators=(",", ":"))}' for key, part in saved.items()
        )
        return "{\n" + ",\n".join(lines) + "\n}\n"

    @classmethod
    def from_json(cls, text: str) -> "BlockModel":
        saved = json.loads(text)
        if saved.get("format") != FORMAT:
            raise LabError(f"The extraction model has format {saved.get('format')}, not {FORMAT}.")
        rounds = saved["rounds in thousandths"]
        return cls(
            np.array(saved["wording in tenths"], np.float32) / 10,
            [[np.array(layer, np.float32) / 1000 for layer in network] for network in rounds],
            saved["headline"],
            saved["date"],
            saved["hub"],
        )


@cache
def shipped_model() -> BlockModel:
    return BlockModel.from_json((MODELS / "extraction.json").read_text("utf-8"))
