"""The classifier that the study of few labels puts on top of an encoder."""

import numpy as np

from lab.papers.common.few_labels import _regression_on_vectors


def test_rounding_in_the_vectors_is_not_magnified():
    rng = np.random.default_rng(0)
    # An encoder's features are strongly correlated, which makes a fit slow to settle.
    vectors = rng.normal(size=(600, 20)) @ rng.normal(size=(20, 768))
    labels = np.arange(100) % 10

    def probabilities_with_rounding():
        rounded = (vectors + rng.normal(0, 1e-6, vectors.shape)).astype("float32")
        return _regression_on_vectors().fit(rounded[:100], labels).predict_proba(rounded[100:])

    assert abs(probabilities_with_rounding() - probabilities_with_rounding()).max() < 1e-5
