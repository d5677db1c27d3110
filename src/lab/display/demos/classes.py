"""Demonstrations of extraction and classification."""

import ipywidgets
import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from lab.display.demos.demo import Demo, cut_short, parts, slider, text_box, tick_box
from lab.display.glosses import glossed
from lab.errors import require_choice
from lab.language import say
from lab.methods import extraction
from lab.methods.keyword_weights import KeywordCounts, KeywordWeights
from lab.pages.page import Page
from lab.text.normalise import canonical, unspaced

LONGEST_HEADLINE = 100


def headline(model: Pipeline, text: str) -> Demo:
    """Type a headline, and see each word's part in the answer of a fitted `title_classifier`."""
    bayes, logs = model["bayes"], model["bayes"].log_likelihood_.T
    words = model[:-1].get_feature_names_out()
    known = dict(zip(words, logs - logs.mean(axis=1, keepdims=True), strict=True))

    def draw(headline: str) -> str:
        if not headline.strip():
            return parts.note(say("Type a Chinese headline in the box."))
        title = canonical(headline[:LONGEST_HEADLINE])
        pulls = {word: known.get(word) for word in model["words"].build_analyzer()(title)}
        if not (sizes := [abs(pull).max() for pull in pulls.values() if pull is not None]):
            return parts.note(
                say("No answer: none of these words is in the Chinese titles that it learnt from.")
            )
        scores = model.predict_proba([title])[0]
        best = bayes.classes_[np.isclose(scores, scores.max())]
        answer = say("Answer: {label}", label=say(" or ").join(map(glossed, best)))
        key = say("Each cell is log P(w | C), less its row's mean. Blue pulls towards the class.")
        table = parts.pulls(answer, bayes.classes_, pulls, max(sizes) or 1, scores)
        return table + parts.note(key) + cut_short(headline, LONGEST_HEADLINE)

    return Demo(draw, headline=text_box(text, rows=2))


def page_blocks(pages: dict[str, str]) -> Demo:
    """Choose a page, and see which of its blocks each method keeps."""

    def draw(page: str) -> str:
        parsed = Page(pages[page])
        blocks, papers = extraction.text_blocks(parsed), unspaced(extraction.paragraph_text(parsed))
        return parts.blocks([(b.text, unspaced(b.text) in papers, b.kept) for b in blocks])

    return Demo(draw, page=ipywidgets.Dropdown(options=list(pages)))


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
