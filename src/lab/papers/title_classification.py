"""How many titles "carry class information": the paper gives a figure but no definition."""

import pandas as pd
from sklearn.pipeline import Pipeline

from lab.evaluate.statistics import means

MIN_TITLES = 3
PURITY = 0.7


def informative_shares(
    model: Pipeline, train: pd.DataFrame, test: pd.DataFrame, seed: int = 0
) -> pd.DataFrame:
    """The share of test titles under each definition. `model` is a fitted `title_classifier`."""
    seen, held = (model["words"].transform(part["title"]) > 0 for part in (train, test))
    classes = pd.get_dummies(train["label"], dtype=float)
    titles = seen.T @ classes.to_numpy()  # shape (words, classes)
    totals = titles.sum(axis=1, keepdims=True)
    points = held @ ((totals >= MIN_TITLES) & (titles >= PURITY * totals))
    own = (points & (test[["label"]].to_numpy() == classes.columns.to_numpy())).any(axis=1)
    definitions = {
        "has a feature word": held @ model["select"].get_support(),
        "has a word that points to some class": points.any(axis=1),
        "has a word that points to its own class": own,
        "has such words for its own class only": own & (points.sum(axis=1) == 1),
    }
    return means(pd.DataFrame(definitions), "definition", "share", seed)
