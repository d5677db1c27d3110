"""The lesson's demonstration: how β shapes the keywords' weights."""

import ipywidgets
import numpy as np
import pandas as pd

from lab.display.demo import Demo, parts, slider, tick_box
from lab.display.glosses import glossed
from lab.errors import require_choice
from lab.language import say
from lab.methods.keyword_weights import KeywordCounts, KeywordWeights


def beta(train: pd.DataFrame, test: pd.DataFrame, label: str, most: int = 2000) -> Demo:
    """Move β, and watch the accuracy and a class's strongest keywords. Uses `most` pages."""
    train, test = (part.sample(min(most, len(part)), random_state=0) for part in (train, test))
    require_choice("class", label, labels := sorted(set(train["label"])))
    counter = KeywordCounts()
    words, seen, unseen = (
        counter.get_feature_names_out(),
        counter.transform(train),
        counter.transform(test),
    )

    def draw(beta: float, label: str, other_classes: bool) -> str:
        model = KeywordWeights(beta, other_classes=other_classes).fit(seen, train["label"])
        pool = model.weights_[list(model.classes_).index(label)]
        top = np.argsort(pool[:, 1] - pool[:, 0], kind="stable")[:10]
        bars = [
            (words[word], pool[word], f"p = {pool[word, 0]:.2f}, n = {pool[word, 1]:.2f}")
            for word in top
        ]
        title = say(
            "Accuracy {accuracy:.3f}. The strongest keywords of {label}:",
            accuracy=model.score(unseen, test["label"]),
            label=glossed(label),
        )
        names = [say("positive weight"), say("negative weight")]
        return parts.bars(title, bars, names, pool[top].sum(axis=1).max())

    return Demo(
        draw,
        beta=slider(0.5, 0.05, 0.95, 0.05),
        label=ipywidgets.Dropdown(options={glossed(name): name for name in labels}, value=label),
        other_classes=tick_box(True),
    )
