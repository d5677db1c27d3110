"""Demonstrations of extraction and classification."""

import ipywidgets
import numpy as np
import pandas as pd

from lab.display.demos.demo import Demo, parts, slider, text_box
from lab.methods import extraction
from lab.methods.classification.model import Model
from lab.methods.keyword_weights import KeywordCounts, KeywordWeights
from lab.pages.page import Page
from lab.text.normalise import unspaced


def headline(model: Model, text: str) -> Demo:
    """Type a headline, and see how each word pulls on each class."""

    def draw(headline: str) -> str:
        page = {"title": headline[:100]}
        pulls, scores = model.pulls(page), model.scores(page)
        most = max((np.abs(pull).max() for pull in pulls.values()), default=0) or 1
        answer = parts.note(
            f"Answer: {model.classes[scores.argmax()]}. Blue pulls towards; orange, away."
        )
        return parts.pulls(model.classes, pulls, most, scores) + answer

    return Demo(draw, headline=text_box(text))


def page_blocks(pages: dict[str, str]) -> Demo:
    """Choose a page, and see which of its blocks each method keeps."""

    def draw(page: str) -> str:
        parsed = Page(pages[page])
        blocks, papers = extraction.text_blocks(parsed), unspaced(extraction.paragraph_text(parsed))
        ours = [(block.text, block.kept) for block in blocks]
        theirs = [(block.text, unspaced(block.text) in papers) for block in blocks]
        return parts.blocks("The paper's method", theirs) + parts.blocks("Ours", ours)

    return Demo(draw, page=ipywidgets.Dropdown(options=list(pages)))


def beta(train: pd.DataFrame, test: pd.DataFrame, most: int = 2000) -> Demo:
    """Move β, and watch the accuracy and one class's strongest keywords. Uses `most` pages."""
    train, test = (part.sample(min(most, len(part)), random_state=0) for part in (train, test))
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
        title = (
            f"Accuracy {model.score(unseen, test['label']):.3f}. The strongest keywords of {label}:"
        )
        return parts.bars(
            title, bars, ["positive weight", "negative weight"], pool[top].sum(axis=1).max()
        )

    label = ipywidgets.Dropdown(options=sorted(set(train["label"])))
    return Demo(
        draw,
        beta=slider(0.5, 0.05, 0.95, 0.05),
        label=label,
        other_classes=ipywidgets.Checkbox(True),
    )
