"""One round of the model: a small network that gives each block its probability of being body.

Features are whole hundredths, and weights whole thousandths. Their products are whole numbers,
which floats add exactly, in whatever order. So a block's score is the same in any lot.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from lab.errors import LabError
from lab.methods.extraction.ours.features.table import FEATURE_SCALE, Table

WEIGHT_SCALE = 1000
_UNIT_SCALE = FEATURE_SCALE * WEIGHT_SCALE  # of a hidden unit's value

_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True, eq=False)
class Network:
    """A layer of rectified units, and their weighted sum. All weights are in thousandths."""

    feature_names: tuple[str, ...]
    weights: np.ndarray  # of shape (units, features)
    biases: np.ndarray  # of shape (units,)
    output_weights: np.ndarray  # of shape (units,)
    output_bias: float

    @classmethod
    def rounded(
        cls,
        feature_names: tuple[str, ...],
        weights: np.ndarray,
        biases: np.ndarray,
        output_weights: np.ndarray,
        output_bias: float,
    ) -> "Network":
        """Make a network from weights as a learner gives them."""
        return cls(
            feature_names,
            weights=np.rint(weights * WEIGHT_SCALE),
            biases=np.rint(biases * WEIGHT_SCALE),
            output_weights=np.rint(output_weights * WEIGHT_SCALE),
            output_bias=round(output_bias * WEIGHT_SCALE),
        )

    @classmethod
    def linear(cls, feature_names: tuple[str, ...], weights: np.ndarray, bias: float) -> "Network":
        """Make a logistic regression, whose score s is max(s, 0) - max(-s, 0)."""
        signs = np.array([1, -1])
        return cls.rounded(feature_names, np.outer(signs, weights), signs * bias, signs, 0)

    def predict_proba(self, table: Table) -> np.ndarray:
        """Return each block's probability. The table may have further features, in any order."""
        # Further threads would only spin, and double the CPU time.
        with _thread_pools().limit(limits=1, user_api="blas"):
            units = self._weights_for(table.names) @ table.hundredths
            units += (self.biases * FEATURE_SCALE).astype(np.float32)[:, None]
            np.maximum(units, 0, out=units)
            scores = self.output_weights @ units.astype(float)
        log_odds = (scores / _UNIT_SCALE + self.output_bias) / WEIGHT_SCALE
        return 0.5 + 0.5 * np.tanh(log_odds / 2)  # the usual form can overflow

    def _weights_for(self, names: tuple[str, ...]) -> np.ndarray:
        row_of = {name: row for row, name in enumerate(names)}
        if unknown := [name for name in self.feature_names if name not in row_of]:
            raise LabError(f"The extraction model needs a feature that is gone: {unknown[0]}.")
        weights = np.zeros((len(self.biases), len(names)), np.float32)
        weights[:, [row_of[name] for name in self.feature_names]] = self.weights
        return weights

    def to_dict(self) -> dict[str, Any]:
        by_feature = zip(self.feature_names, self.weights.T.astype(int).tolist(), strict=True)
        return {
            "weights": dict(by_feature),
            "biases": self.biases.astype(int).tolist(),
            "output weights": self.output_weights.astype(int).tolist(),
            "output bias": self.output_bias,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Network":
        return cls(
            feature_names=tuple(saved["weights"]),
            weights=np.array(list(saved["weights"].values()), float).T,
            biases=np.array(saved["biases"], float),
            output_weights=np.array(saved["output weights"], float),
            output_bias=saved["output bias"],
        )
