"""The lesson's demonstration: how β shapes the keywords' weights."""

import ipywidgets
import numpy as np
import pandas as pd

from lab.display.demo import Demo, macros, slider, tick_box
from lab.display.glosses import glossed
from lab.errors import require_choice
from lab.language import say
from lab.methods.keyword_weights import KeywordCounts, KeywordWeights

SHOWN_KEYWORDS = 10


def beta(train: pd.DataFrame, test: pd.DataFrame, label: str, most: int = 2000) -> Demo:
    """Move β, and watch the accuracy of Zhang, Li and Lu's classifier and its strongest keywords.

    β is the factor by which training shrinks a wrong weight.

    Parameters
    ----------
    train, test
        Pages with a `label`, and fields of text such as `title` and `text`.
    label
        The class whose keywords are shown first.
    most
        The most pages to use of each of `train` and `test`, since every change trains anew.

    Returns
    -------
    Demo
        A notebook shows it with a slider for β, a menu of classes, and a tick box for training on
        the other classes' pages too.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import lessons
    >>> pages = pd.DataFrame({"text": ["足球比赛", "股票上涨"], "label": ["sport", "finance"]})
    >>> "Accuracy 1.000" in lessons.beta(pages, pages, "sport").picture()
    True
    """
    train = train.sample(min(most, len(train)), random_state=0)
    test = test.sample(min(most, len(test)), random_state=0)
    labels = sorted(set(train["label"]))
    require_choice("class", label, labels)

    counter = KeywordCounts()
    words = counter.get_feature_names_out()
    train_counts = counter.transform(train)
    test_counts = counter.transform(test)

    def draw(beta: float, label: str, other_classes: bool) -> str:
        model = KeywordWeights(beta, other_classes=other_classes).fit(train_counts, train["label"])
        weights = model.weights_[list(model.classes_).index(label)]  # (n_words, 2)
        positive, negative = weights.T
        strongest = np.argsort(negative - positive, kind="stable")[:SHOWN_KEYWORDS]
        bars = [
            (words[word], weights[word], f"p = {positive[word]:.2f}, n = {negative[word]:.2f}")
            for word in strongest
        ]
        title = say(
            "Accuracy {accuracy:.3f}. The strongest keywords of {label}:",
            accuracy=model.score(test_counts, test["label"]),
            label=glossed(label),
        )
        legend = [say("positive weight"), say("negative weight")]
        longest_bar = weights[strongest].sum(axis=1).max()
        return macros.bars(title, bars, legend, longest_bar)

    return Demo(
        draw,
        beta=slider(0.5, low=0.05, high=0.95, step=0.05),
        label=ipywidgets.Dropdown(options={glossed(name): name for name in labels}, value=label),
        other_classes=tick_box(True),
    )
