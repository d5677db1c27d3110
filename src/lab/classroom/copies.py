"""`lab init`: a student's copy of the notebooks, an nbgrader course, or a new paper.

Nothing is ever overwritten, so the command is safe to run again in a folder with work in it.
"""

import re
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from lab import paths
from lab.classroom import editions
from lab.errors import LabError
from lab.language import LANGUAGES

_TEMPLATE_NAME = "my_paper"  # in the template's file names and text, where a new name goes
_COURSE_CONFIG = Path(__file__).parent / "starters" / "nbgrader_config.txt"
_LINK_TO_EXPERIMENT = re.compile(r"\[([^]]+)\]\(\.\./\w+\.ipynb\)")  # [text](../name.ipynb)


class Copied(NamedTuple):
    """The files that were written, and those left alone because the user has them already."""

    written: list[Path]
    kept: list[Path]


def copy_notebooks(folder: Path, language: str | None = None, solutions: bool = True) -> Copied:
    """Copy the experiments, the studies, the tour and the lessons, and perhaps the solutions."""
    language = _choose_language(folder, language)
    sources = [*paths.NOTEBOOKS.glob("*.ipynb"), *paths.NOTEBOOKS.glob("*.toml")]
    sources += [*paths.STUDIES.glob("*.ipynb"), *paths.STUDIES.glob("*.toml")]
    files = {
        folder / path.relative_to(paths.NOTEBOOKS): path.read_bytes() for path in sorted(sources)
    }
    for name in editions.GUIDES:
        files[folder / name] = _as_bytes(
            editions.lecturer_edition(paths.NOTEBOOKS / name, language)
        )
    for name, lesson in _lecturers_lessons(language).items():
        files[folder / "lessons" / f"{name}.ipynb"] = _as_bytes(editions.student_edition(lesson))
        if solutions:
            files[folder / "solutions" / f"{name}.py"] = editions.solutions(lesson).encode()
    return _write_new(files)


def new_course(folder: Path, language: str | None = None) -> Copied:
    """Make an nbgrader course, in which each lesson is an assignment."""
    language = _choose_language(folder, language)
    files = {folder / "nbgrader_config.py": _COURSE_CONFIG.read_bytes()}
    for name, lesson in _lecturers_lessons(language).items():
        # An assignment has no experiment beside it to link to, so only a link's text stays.
        for cell in lesson.cells:
            cell.source = _LINK_TO_EXPERIMENT.sub(r"\1", cell.source)
        files[folder / "source" / name / f"{name}.ipynb"] = _as_bytes(lesson)
    return _write_new(files)


def new_paper(folder: Path, name: str) -> Copied:
    """Copy a small paper that runs, under this name, to be edited into the user's own."""
    if not name.isidentifier():
        raise LabError(f"{name!r} cannot name a paper: use letters, digits and underscores.")
    files = {}
    for source in sorted(paths.NOTEBOOKS.glob(f"template/{_TEMPLATE_NAME}*")):
        target = folder / source.name.replace(_TEMPLATE_NAME, name)
        files[target] = source.read_bytes().replace(_TEMPLATE_NAME.encode(), name.encode())
    return _write_new(files)


def _choose_language(folder: Path, asked: str | None) -> str:
    """Return the language asked for, else the folder's, else English. A folder has only one."""
    present = editions.language_of(folder)
    if asked and present and asked != present:
        raise LabError(
            f"{folder} has the lessons in {LANGUAGES[present]}, and nothing is overwritten. "
            f"Choose another folder for {LANGUAGES[asked]}."
        )
    return asked or present or "en"


def _lecturers_lessons(language: str) -> dict[str, NotebookNode]:
    """Return every lesson with its solutions, by name."""
    sources = sorted(paths.NOTEBOOKS.glob("lessons/*.ipynb"))
    return {path.stem: editions.lecturer_edition(path, language) for path in sources}


def _as_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def _write_new(files: dict[Path, bytes]) -> Copied:
    """Write each file that does not exist yet."""
    copied = Copied(written=[], kept=[])
    for target, content in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
        except FileExistsError:
            copied.kept.append(target)
        else:
            copied.written.append(target)
    return copied
