"""`lab init`: a student's copy of the notebooks, an nbgrader course, or a new paper."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lab import paths
from lab.classroom import editions
from lab.errors import LabError
from lab.language import LANGUAGES

_TEMPLATE = "my_paper"
_COURSE = Path(__file__).parent / "starters" / "nbgrader_config.txt"
Copied = tuple[list[Path], list[Path]]


def _write_new(files: dict[Path, bytes]) -> Copied:
    """The files written, and those left alone because the user has them already."""
    written, kept = [], []
    for target, content in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
            written.append(target)
        except FileExistsError:
            kept.append(target)
    return written, kept


def _saved(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def _language_for(folder: Path, asked: str | None) -> str:
    present = editions.language_of(folder)
    if asked and present and asked != present:
        raise LabError(
            f"{folder} has the lessons in {LANGUAGES[present]}, and nothing is overwritten. "
            f"Choose another folder for {LANGUAGES[asked]}."
        )
    return asked or present or "en"


def _lessons(language: str) -> dict[str, NotebookNode]:
    found = sorted(paths.NOTEBOOKS.glob("lessons/*.ipynb"))
    return {path.stem: editions.lecturers(path, language) for path in found}


def copy_notebooks(folder: Path, language: str | None = None, solutions: bool = True) -> Copied:
    language = _language_for(folder, language)
    found = [*paths.NOTEBOOKS.glob("*.ipynb"), *paths.NOTEBOOKS.glob("*.toml")]
    files = {folder / path.name: path.read_bytes() for path in sorted(found)}
    tour = editions.lecturers(paths.NOTEBOOKS / "start.ipynb", language)
    files[folder / "start.ipynb"] = _saved(tour)
    for name, lesson in _lessons(language).items():
        files[folder / "lessons" / f"{name}.ipynb"] = _saved(editions.students(lesson))
        if solutions:
            files[folder / "solutions" / f"{name}.py"] = editions.solutions(lesson).encode()
    return _write_new(files)


def new_course(folder: Path, language: str | None = None) -> Copied:
    """Each lesson is an assignment, which has no experiment beside it to link to."""
    files = {folder / "nbgrader_config.py": _COURSE.read_bytes()}
    for name, lesson in _lessons(_language_for(folder, language)).items():
        for cell in lesson.cells:
            cell.source = re.sub(r"\[([^]]+)\]\(\.\./\w+\.ipynb\)", r"\1", cell.source)
        files[folder / "source" / name / f"{name}.ipynb"] = _saved(lesson)
    return _write_new(files)


def new_paper(folder: Path, name: str) -> Copied:
    """A small paper that runs, to be edited into the user's own."""
    if not name.isidentifier():
        raise LabError(f"{name!r} cannot name a paper: use letters, digits and underscores.")
    found = sorted(paths.NOTEBOOKS.glob(f"template/{_TEMPLATE}*"))
    old, new = _TEMPLATE.encode(), name.encode()
    return _write_new(
        {folder / p.name.replace(_TEMPLATE, name): p.read_bytes().replace(old, new) for p in found}
    )
