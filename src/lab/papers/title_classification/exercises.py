"""The exercises of the lesson on extraction and titles.

Each has a reference answer, a maker of random inputs, and the usual mistakes that earn a hint of
their own. `EXERCISES`, at the end, puts them together.
"""

from random import Random

from lab.pages.page import Page
from lab.papers.common.exercise import Arguments, Exercise

_WORDS = ["ball", "football", "goal", "team", "win", "bank", "fund", "loan"]
_NOTICE = "本站版权所有，不得转载"  # a copyright notice: few characters, but many bytes
# What a page has besides its body. A larger page gets more of these.
_CLUTTER = ["<p>Menu</p>", f"<p>{_NOTICE}</p>", f"<script>{'run();' * 9}</script>"]


def _random_words(rng: Random, size: int) -> list[str]:
    n_words = size + rng.randint(0, 2)
    return rng.choices(_WORDS[: size + 1], k=n_words)


# Exercise 1: the paper's estimate of P(w | C).


def likelihood(word: str, class_words: list[str]) -> float:
    """Return (1 + N(w, C)) / (|V| + the number of words in C), where V is the class's own words."""
    return (1 + class_words.count(word)) / (len(set(class_words)) + len(class_words))


def _likelihood_case(rng: Random, size: int) -> Arguments:
    word = rng.choice(_WORDS[: size + 1])
    class_words = _random_words(rng, size)
    return word, class_words


def _without_smoothing(word: str, class_words: list[str]) -> float:
    return class_words.count(word) / len(class_words)


def _vocabulary_with_repeats(word: str, class_words: list[str]) -> float:
    return (1 + class_words.count(word)) / (2 * len(class_words))


def _presence_for_count(word: str, class_words: list[str]) -> float:
    return (1 + int(word in class_words)) / (len(set(class_words)) + len(class_words))


# Exercise 2: those estimates need not add up to 1.


def total_likelihood(class_words: list[str], all_words: list[str]) -> float:
    """Return the sum of P(w | C) over the whole vocabulary."""
    return sum(likelihood(word, class_words) for word in all_words)


def _total_case(rng: Random, size: int) -> Arguments:
    class_words = _random_words(rng, size)
    all_words = _WORDS[: size + rng.randint(1, 2)]
    return class_words, all_words


def _always_one(class_words: list[str], all_words: list[str]) -> float:
    return 1


def _total_over_class_words(class_words: list[str], all_words: list[str]) -> float:
    return total_likelihood(class_words, class_words)


# Exercise 3: a very simple extractor.


def longest_line(html: str) -> str:
    """Return the line of the page's text that has the most characters."""
    return max(_lines(html), key=len)


def _lines(html: str) -> list[str]:
    return Page(html).text.split("\n")


def _page_case(rng: Random, size: int) -> Arguments:
    """Return the HTML of a page whose lines differ in length, so that one is the longest."""
    line_of_length = {}
    for _ in range(size):
        line = " ".join(_random_words(rng, 3))
        line_of_length[len(line)] = line
    line_of_length.pop(len(_NOTICE), None)

    # A bold tag inside a line defeats an answer that splits the HTML at its tags.
    texts = [rng.choice([line, f"<b>{line[:4]}</b>{line[4:]}"]) for line in line_of_length.values()]
    blocks = [rng.choice([f"<p>{text}</p>", f"<div>{text}</div>"]) for text in texts]
    blocks += _CLUTTER[: 1 + size // 2]
    html = "".join(rng.sample(blocks, len(blocks)))
    return (html,)


def _last_line_alphabetically(html: str) -> str:
    return max(_lines(html))


def _line_with_most_words(html: str) -> str:
    return max(_lines(html), key=lambda line: len(line.split()))


def _html_itself(html: str) -> str:
    return html


EXERCISES = [
    Exercise(
        reference=likelihood,
        make_case=_likelihood_case,
        hint=(
            "Above the line is 1 + the word's count. "
            "Below it are the distinct words + all the words."
        ),
        mistakes={
            "Add 1 above the line and |V| below it, so that no word gets 0.": _without_smoothing,
            "|V| counts each distinct word once: try `set`.": _vocabulary_with_repeats,
            "N(w, C) is how often the word occurs, not whether it occurs.": _presence_for_count,
        },
    ),
    Exercise(
        reference=total_likelihood,
        make_case=_total_case,
        hint="Add up the estimate of exercise 1 for each word in `all_words`.",
        mistakes={
            "The sum is 1 only if |V| counts the words that you add up. Here |V| is the class's "
            "own, and the sum is over `all_words`.": _always_one,
            "Add up over `all_words`, not over `class_words`.": _total_over_class_words,
        },
    ),
    Exercise(
        reference=longest_line,
        make_case=_page_case,
        hint="Split `lab.Page(html).text` into lines, and give the line with the most characters.",
        mistakes={
            "Without `key=len`, `max` gives the last line in alphabetical order.": (
                _last_line_alphabetically
            ),
            "Count characters, not words: Chinese has no spaces.": _line_with_most_words,
            "That is the HTML itself. Split the page's text.": _html_itself,
        },
    ),
]
