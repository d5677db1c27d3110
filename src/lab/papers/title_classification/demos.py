"""The lesson's demonstrations: a page's blocks, and the words behind a headline's class."""

import ipywidgets
import numpy as np
from sklearn.pipeline import Pipeline

from lab.display.demo import Demo, cut_short, parts, text_box
from lab.display.glosses import glossed
from lab.language import say
from lab.methods import extraction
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
