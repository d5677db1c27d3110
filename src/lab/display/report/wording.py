"""The words of a report that are the same for every paper, and a paper's own in Chinese."""

import re
from collections.abc import Mapping

from lab.language import in_english, say

# The verdicts that are for a claim or against it. Any other leaves it undecided.
SIDES = {"holds": "for", "reached": "for", "reversed": "against", "not reached": "against"}

# Headings that mean the same in anyone's table.
_COMMON_WORDS = (
    *("method", "variant", "set", "accuracy", "precision", "recall", "difference", "wins"),
    *(
        "losses",
        "seconds",
        "missing answers",
        "item",
        "field",
        "right answer",
        "its answer",
        "error",
    ),
)
_ANY_TEXT = "{}"  # in a paper's translations, as in "Accuracy on {} pages."
_PLACE_IN_PAPER = re.compile(r"(section|Table) ([\d.]+)")
_SAMPLE_SUFFIX = " (sample data)"


def verdicts_by_outcome() -> dict[str, dict[str, str]]:
    """Return what each verdict says, under the word by which a report counts it."""
    return {
        say("Confirmed"): {
            "holds": say("the method that is said to win does so by more than chance"),
            "reached": say("the figure is met, even allowing for chance"),
        },
        say("Contradicted"): {
            "reversed": say("the other method wins by more than chance"),
            "not reached": say("the figure is missed, even allowing for chance"),
        },
        say("Undecided"): {
            "not supported": say("the gap could be chance"),
            "inconclusive": say("the data are too few to tell"),
            "untested": say("the data cannot test it"),
        },
    }


def verdict_meanings() -> dict[str, str]:
    """Return what each verdict says, as the end of a sentence that begins with the verdict."""
    groups = verdicts_by_outcome().values()
    return {verdict: meaning for group in groups for verdict, meaning in group.items()}


def meaning_of_mixed() -> str:
    return say("the default reading is outvoted, or tied, by readings that give the opposite")


def role_headings() -> dict[str, str]:
    return {
        "main": say("The paper's claims"),
        "survey": say("What the paper reports of other people's work"),
        "ours": say("Our own questions, which the paper does not ask"),
    }


def score_terms() -> dict[str, str]:
    """Return what the columns of any comparison measure, by their names."""
    return {
        "accuracy": say("Accuracy is the share of items that get the right answer."),
        "precision": say("Precision is the share of what a method gives that is right."),
        "recall": say("Recall is the share of what should be found that a method finds."),
        "f1": say("F1 is the harmonic mean of precision and recall."),
        "better": say("Lower is better."),
    }


def statistics_terms() -> dict[str, str]:
    """Return how to read the intervals and tests in a table, by their columns' names."""
    return {
        "low": say(
            "Square brackets hold the 95% interval, which shows how far chance could move a figure."
        ),
        "difference": say("A difference is from the baseline, which is the row where it is blank."),
        "p_holm": say("A p (Holm) under 0.05 means that the difference is more than chance."),
        "wins": say(
            "Wins and losses count the cases in which a method does better or worse "
            "than the baseline."
        ),
    }


class Translator:
    """Puts a paper's own texts into the chosen language, by its `NAME.zh.toml`.

    A text that has no translation stays as it is. The library's own words, in `zh.toml`, are put
    into Chinese only if `is_shipped`: in a user's paper "average" or "title" may mean anything.
    """

    def __init__(self, chinese: Mapping[str, str], is_shipped: bool = False) -> None:
        self._chinese = chinese
        self._is_shipped = is_shipped
        self._patterns = [
            (re.compile("(.*?)".join(map(re.escape, english.split(_ANY_TEXT))), re.DOTALL), text)
            for english, text in chinese.items()
            if _ANY_TEXT in english
        ]

    def __call__(self, text: str) -> str:
        if in_english():
            return text
        if text in self._chinese:
            return self._chinese[text]
        if text.endswith(_SAMPLE_SUFFIX):
            return self(text.removesuffix(_SAMPLE_SUFFIX)) + f"（{say('sample data')}）"
        if place := _PLACE_IN_PAPER.fullmatch(text):
            if place[1] == "section":
                return say("section {number}", number=place[2])
            return say("Table {number}", number=place[2])
        for pattern, translation in self._patterns:
            if match := pattern.fullmatch(text):
                for part in match.groups():
                    translation = translation.replace(_ANY_TEXT, part, 1)
                return translation
        return say(text) if self._is_shipped or text in _COMMON_WORDS else text


def joined(phrases: list[str], separator: str = "，") -> str:
    """Join phrases as a list in a sentence. The `separator` is for Chinese.

    >>> joined(["tea"]), joined(["tea", "rice", "silk"])
    ('tea', 'tea, rice and silk')
    """
    if not in_english():
        return separator.join(phrases)
    if len(phrases) < 2:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}"


def sentences(*texts: str) -> str:
    """Join sentences, with the spaces that English has between them, and Chinese has not."""
    return (" " if in_english() else "").join(filter(None, texts))
