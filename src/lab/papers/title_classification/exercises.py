"""References, inputs and usual mistakes for the lesson on extraction and titles."""

from collections.abc import Callable
from random import Random

from lab.pages.page import Page
from lab.papers.common.exercise import Arguments, Exercise

_WORDS = ["ball", "football", "goal", "team", "win", "bank", "fund", "loan"]
_NOTICE = "本站版权所有，不得转载"


def _class_words(random: Random, size: int) -> list[str]:
    return random.choices(_WORDS[: size + 1], k=size + random.randint(0, 2))


def likelihood(word: str, class_words: list[str]) -> float:
    return (1 + class_words.count(word)) / (len(set(class_words)) + len(class_words))


def total_likelihood(class_words: list[str], all_words: list[str]) -> float:
    return sum(likelihood(word, class_words) for word in all_words)


def _page(random: Random, size: int) -> Arguments:
    """Its lines differ in length, so there is one longest."""
    lines = {len(line): line for line in (" ".join(_class_words(random, 3)) for _ in range(size))}
    lines.pop(len(_NOTICE), None)
    texts = [random.choice([text, f"<b>{text[:4]}</b>{text[4:]}"]) for text in lines.values()]
    others = ["<p>Menu</p>", f"<p>{_NOTICE}</p>", f"<script>{'run();' * 9}</script>"][
        : 1 + size // 2
    ]
    parts = [random.choice(["<p>{}</p>", "<div>{}</div>"]).format(text) for text in texts] + others
    return ("".join(random.sample(parts, len(parts))),)


def _largest_line(html: str, size: Callable[[str], int | str]) -> str:
    return max(Page(html).text.split("\n"), key=size)


def longest_line(html: str) -> str:
    return _largest_line(html, len)


EXERCISES = [
    Exercise(
        likelihood,
        lambda random, size: (random.choice(_WORDS[: size + 1]), _class_words(random, size)),
        "Above the line is 1 + the word's count. Below it are the distinct words + all the words.",
        {
            "Add 1 above the line and |V| below it, so that no word gets 0.": (
                lambda word, words: words.count(word) / len(words)
            ),
            "|V| counts each distinct word once: try `set`.": (
                lambda word, words: (1 + words.count(word)) / (2 * len(words))
            ),
            "N(w, C) is how often the word occurs, not whether it occurs.": (
                lambda word, words: (1 + (word in words)) / (len(set(words)) + len(words))
            ),
        },
    ),
    Exercise(
        total_likelihood,
        lambda random, size: (_class_words(random, size), _WORDS[: size + random.randint(1, 2)]),
        "Add up the estimate of exercise 1 for each word in `all_words`.",
        {
            "The sum is 1 only if |V| counts the words that you add up. Here |V| is the class's "
            "own, and the sum is over `all_words`.": lambda class_words, all_words: 1,
            "Add up over `all_words`, not over `class_words`.": (
                lambda class_words, all_words: total_likelihood(class_words, class_words)
            ),
        },
    ),
    Exercise(
        longest_line,
        _page,
        "Split `lab.Page(html).text` into lines, and give the line with the most characters.",
        {
            "Without `key=len`, `max` gives the last line in alphabetical order.": (
                lambda html: _largest_line(html, str)
            ),
            "Count characters, not words: Chinese has no spaces.": (
                lambda html: _largest_line(html, lambda line: len(line.split()))
            ),
            "That is the HTML itself. Split the page's text.": lambda html: html,
        },
    ),
]
