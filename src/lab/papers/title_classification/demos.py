"""The lesson's demonstrations: a page's blocks, and the words behind a headline's class."""

from collections import Counter
from difflib import SequenceMatcher

import ipywidgets
import numpy as np
from sklearn.pipeline import Pipeline

from lab.display.demo import Demo, macros, text_box, truncation_note
from lab.display.glosses import glossed
from lab.language import say
from lab.methods import extraction
from lab.methods.extraction.paper import marked_pieces
from lab.pages.page import Page, remove_nodes
from lab.text.normalise import canonical, unspaced

LONGEST_HEADLINE = 100  # characters that are read of what a student types


def headline(model: Pipeline, text: str) -> Demo:
    """Type a headline, and see how each of its words pulls naive Bayes towards each class.

    A word's pull towards a class C is log P(w | C), less its mean over the classes, times the
    number of times that the headline has the word.

    Parameters
    ----------
    model
        A fitted `title_classifier`.
    text
        The headline that the box starts with.

    Returns
    -------
    Demo
        A notebook shows it as a text box, above a table of words by classes.

    Examples
    --------
    >>> from lab.display import lessons
    >>> from lab.methods.title_bayes import title_classifier
    >>> model = title_classifier().fit(["足球 比赛", "股票 上涨"], ["sport", "finance"])
    >>> "Answer: sport" in lessons.headline(model, "今晚的比赛").picture()
    True
    """
    classes = model["bayes"].classes_
    log_likelihood = model["bayes"].log_likelihood_.T  # (n_feature_words, n_classes)
    centred = log_likelihood - log_likelihood.mean(axis=1, keepdims=True)
    feature_words = model[:-1].get_feature_names_out()
    pull_of_word = dict(zip(feature_words, centred, strict=True))

    def draw(headline: str) -> str:
        if not headline.strip():
            return macros.note(say("Type a Chinese headline in the box."))
        title = canonical(headline[:LONGEST_HEADLINE])
        segment = model["words"].build_analyzer()
        counts = Counter(segment(title))
        pulls = {
            word: count * pull_of_word[word] if word in pull_of_word else None
            for word, count in counts.items()
        }
        strengths = [abs(pull).max() for pull in pulls.values() if pull is not None]
        if not strengths:
            return macros.note(
                say("No answer: none of these words is in the Chinese titles that it learnt from.")
            )

        probabilities = model.predict_proba([title])[0]
        best_classes = classes[np.isclose(probabilities, probabilities.max())]
        answer = say("Answer: {label}", label=say(" or ").join(map(glossed, best_classes)))
        full_colour_at = max(strengths) or 1
        table = macros.pulls(answer, classes, pulls, counts, full_colour_at, probabilities)
        key = say("Each cell is log P(w | C), less its row's mean. Blue pulls towards the class.")
        if max(counts.values()) > 1:
            key += " " + say("A word counts each time that it occurs.")
        return table + macros.note(key) + truncation_note(headline, LONGEST_HEADLINE)

    return Demo(draw, headline=text_box(text, rows=2))


def page_blocks(pages: dict[str, str]) -> Demo:
    """Choose a page, and see which of its blocks of text the paper's method keeps, and which ours.

    Parameters
    ----------
    pages
        The HTML of each page, by the name that the menu shows for it.

    Returns
    -------
    Demo
        A notebook shows it as a menu of pages, above a row for each block.

    Examples
    --------
    >>> from lab.display import lessons
    >>> demo = lessons.page_blocks({"tea": "<div>菜单</div><p>今年的春茶已经上市。</p>"})
    >>> "dropped" in demo.picture()
    True
    """

    def draw(page: str) -> str:
        parsed = Page(pages[page])
        blocks = extraction.text_blocks(parsed)
        shares = _shares_kept_by_paper(parsed, [block.text for block in blocks])
        rows = [
            (block.text, share, block.kept) for block, share in zip(blocks, shares, strict=True)
        ]
        if any(0 < share < 1 for share in shares):
            key = say("The paper's method drops the text of links, even within a paragraph.")
            return macros.blocks(rows) + macros.note(key)
        return macros.blocks(rows)

    return Demo(draw, page=ipywidgets.Dropdown(options=list(pages)))


def _shares_kept_by_paper(page: Page, texts: list[str]) -> list[float]:
    """Return the share of each block's characters that the paper's method keeps.

    Each block is found in its own place, since a menu may repeat the words of a paragraph.
    """
    page = page.copy()
    remove_nodes(page.dom.css("button,select,textarea"))  # their text is in no block
    page_text = ""
    is_kept: list[bool] = []  # for each character of `page_text`
    for piece, is_piece_kept in marked_pieces(page):
        page_text += unspaced(piece)
        is_kept += [is_piece_kept] * len(unspaced(piece))

    shares = []
    position = 0
    for text in map(unspaced, texts):
        start = page_text.find(text, position)
        size = len(text)
        if start < 0:  # the block rewrites something, such as a formula
            matcher = SequenceMatcher(None, page_text, text, autojunk=False)
            start, _, size = matcher.find_longest_match(alo=position)
        shares.append(sum(is_kept[start : start + size]) / max(size, 1))
        position = start + size
    return shares
