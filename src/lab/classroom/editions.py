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

_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)\n *### END SOLUTION$", re.M | re.S)
_CHOICE = 'use_language("{}")'


def translation(path: Path) -> dict[str, dict[str, str]]:
    return tomllib.loads((paths.NOTEBOOKS / "zh" / f"{path.stem}.toml").read_text("utf-8"))


def lecturers(path: Path, language: str) -> NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    if language == "zh":
        chinese = translation(path)
        phrases = chinese["code"] | {_CHOICE.format("en"): _CHOICE.format("zh")}
        phrase = re.compile("|".join(map(re.escape, sorted(phrases, key=len, reverse=True))))
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = chinese["prose"][cell.id]
            else:
                cell.source = phrase.sub(lambda match: phrases[match[0]], cell.source)
    notebook.metadata["lab"] = {"language": language}
    return notebook


def students(lecturers: NotebookNode) -> NotebookNode:
    notebook = deepcopy(lecturers)
    for cell in notebook.cells:
        cell.source = _SOLUTION.sub(r"\1raise NotImplementedError", cell.source)
    return notebook


def solutions(lecturers: NotebookNode) -> str:
    """The lesson's answers, each to be pasted over its exercise's cell."""
    solved = (cell.source for cell in lecturers.cells if _SOLUTION.search(cell.source))
    return "\n\n\n".join(_SOLUTION.sub(r"\2", source) for source in solved) + "\n"


def language_of(folder: Path) -> str | None:
    """That of the tour or the lessons in a folder, if it has any."""
    for pattern in ("start.ipynb", "lessons/*.ipynb", "source/*/*.ipynb"):
        for path in sorted(folder.glob(pattern)):
            # A search and no parse, as a student's notebook may be damaged.
            found = re.search(rb'"lab":\s*\{\s*"language":\s*"(\w+)"', path.read_bytes())
            if found:
                return found[1].decode()
    return None
