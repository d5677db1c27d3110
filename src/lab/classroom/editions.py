"""One source notebook, as a lecturer or a student gets it, in either language.

The source is in English, and holds the solutions in nbgrader's marks. `zh/NAME.toml` has the
Chinese for each cell of prose, and for the comments and labels in the code.
"""

import re
import tomllib
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lab import paths

GUIDES = ("start.ipynb", "first_study.ipynb")  # the tour and the worked study, in both languages
_SOLUTION = re.compile(
    r"^(?P<indent> *)### BEGIN SOLUTION\n(?P<code>.*?)\n *### END SOLUTION$", re.M | re.S
)
_LANGUAGE_CALL = 'use_language("{}")'  # with which a notebook chooses its messages' language
_LANGUAGE_METADATA = re.compile(
    rb'"lab":\s*\{\s*"language":\s*"(\w+)"'
)  # as `lecturer_edition` sets it


def translation(path: Path) -> dict[str, dict[str, str]]:
    """Read a notebook's Chinese: its `prose` by the cell's id, and its `code` by English phrase."""
    return tomllib.loads((paths.NOTEBOOKS / "zh" / f"{path.stem}.toml").read_text("utf-8"))


def lecturer_edition(path: Path, language: str) -> NotebookNode:
    """Return the lecturer's edition of a source notebook, which keeps the solutions."""
    notebook = nbformat.read(path, as_version=4)
    if language == "zh":
        _translate(notebook, translation(path))
    notebook.metadata["lab"] = {"language": language}
    return notebook


def _translate(notebook: NotebookNode, chinese: dict[str, dict[str, str]]) -> None:
    """Put a notebook into Chinese, in place."""
    phrases = chinese["code"] | {_LANGUAGE_CALL.format("en"): _LANGUAGE_CALL.format("zh")}
    longest_first = sorted(phrases, key=len, reverse=True)  # as one phrase may begin another
    any_phrase = re.compile("|".join(map(re.escape, longest_first)))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = chinese["prose"][cell.id]
        else:
            cell.source = any_phrase.sub(lambda match: phrases[match[0]], cell.source)


def student_edition(lecturers: NotebookNode) -> NotebookNode:
    """Return a copy of the lecturer's edition in which each solution is left to be written."""
    notebook = deepcopy(lecturers)
    for cell in notebook.cells:
        cell.source = _SOLUTION.sub(r"\g<indent>raise NotImplementedError", cell.source)
    return notebook


def solutions(lecturers: NotebookNode) -> str:
    """Return a lesson's answers as Python source, each to be pasted over its exercise's cell."""
    exercises = [cell.source for cell in lecturers.cells if _SOLUTION.search(cell.source)]
    answers = [_SOLUTION.sub(r"\g<code>", source) for source in exercises]
    return "\n\n\n".join(answers) + "\n"


def language_of(folder: Path) -> str | None:
    """Return the language of the tour or the lessons in a folder, or None if it has none."""
    for pattern in ("start.ipynb", "lessons/*.ipynb", "source/*/*.ipynb"):
        for path in sorted(folder.glob(pattern)):
            # A search and no parse, as a student's notebook may be damaged.
            if match := _LANGUAGE_METADATA.search(path.read_bytes()):
                return match[1].decode()
    return None
