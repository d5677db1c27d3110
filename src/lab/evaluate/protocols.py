"""The types of the two things that a comparison brings together: a method and a task."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol, TypeAlias

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.model_selection import BaseCrossValidator

from lab.evaluate.metrics import Metric

# A function or a scikit-learn estimator. Each task says what it is given and what it must answer.
Method: TypeAlias = Callable[..., Any] | BaseEstimator
# scikit-learn's `cv`: a number of folds, a splitter, or pairs of training rows and test rows.
CrossValidation: TypeAlias = int | BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]]


class Task(Protocol):
    """Data with its right answers, and the way that a method is run and scored on it.

    Any object with `metrics` and `predict` is a task. One that is a dataclass may also have:

    - a field `seed`, which is replaced by each of a comparison's `seeds`;
    - `settings`, the names of the fields that an ablation may change;
    - `setting_limits`, a dict of the most that the data allows each of those to be.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import mean_of
    >>> class Lengths:
    ...     metrics = {"right": mean_of("right")}
    ...
    ...     def predict(self, method):
    ...         words = pd.DataFrame({"word": ["茶", "绿茶"], "length": [1, 2], "unit": [0, 1]})
    ...         return words.assign(right=words["word"].map(method) == words["length"])
    >>> lab.compare({"len": len, "one": lambda word: 1}, Lengths()).table()["right"].tolist()
    [1.0, 0.5]
    """

    @property
    def metrics(self) -> Mapping[str, Metric]:
        """The task's metrics by name. A table shows the first, unless another is asked for."""

    def predict(self, method: Method) -> pd.DataFrame:
        """Run the method, and return a row for each item, with the columns that `metrics` read.

        Every method must get the same rows. The column `unit` names what is resampled.
        """
