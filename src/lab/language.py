"""The language that demonstrations, hints, tables' headings and reports are written in."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from lab.errors import require_choice

LANGUAGES = {"en": "English", "zh": "Chinese"}
_chosen = "en"


def use_language(language: str) -> None:
    """Show demonstrations, hints and tables' headings in "en" or "zh" from now on.

    Parameters
    ----------
    language
        "en" for English, or "zh" for Chinese.

    Examples
    --------
    >>> from lab.display.lessons import use_language
    >>> use_language("fr")
    Traceback (most recent call last):
    lab.errors.LabError: Unknown language 'fr'. Choose from: en, zh.
    >>> use_language("en")
    """
    global _chosen
    require_choice("language", language, LANGUAGES)
    _chosen = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use a language for the length of a block."""
    before = _chosen
    use_language(language)
    try:
        yield
    finally:
        use_language(before)


def chosen_language() -> str:
    return _chosen


def in_english() -> bool:
    return _chosen == "en"


@cache
def chinese() -> dict[str, str]:
    """Each English text, and its translation."""
    return tomllib.loads(Path(__file__).with_name("zh.toml").read_text("utf-8"))


def say(text: str, **values: object) -> str:
    """The text in the chosen language, with its `{names}` filled in."""
    chosen = text if in_english() else chinese().get(text, text)
    return chosen.format(**values) if values else chosen
