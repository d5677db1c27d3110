"""A demonstration of profile extraction, which marks in a biography what each method finds."""

from collections.abc import Iterable
from typing import NamedTuple

from lab.display.demo import Demo, macros, slider, text_box, truncation_note
from lab.display.tables import heading
from lab.language import say
from lab.methods.profiles import Field, paper, profile
from lab.pages.page import Page, text_to_html

LONGEST = 5000  # characters of a pasted biography that are read


class _Mark(NamedTuple):
    """A span to highlight, with the remark that is shown beside it."""

    field: Field
    remark: str
    is_chosen: bool


def biography(text: str) -> Demo:
    """Paste a biography, and see the candidates, their distances and the chosen fields.

    Parameters
    ----------
    text
        The Chinese biography that the box starts with.

    Returns
    -------
    Demo
        A widget, which a notebook shows. Its slider sets the paper's limit on distances.

    Examples
    --------
    >>> from lab.display import lessons
    >>> demo = lessons.biography("王志强，男，1962年3月生，教授。师从李建国。")
    """
    return Demo(_draw, biography=text_box(text, rows=3), limit=slider(30, 0, 100))


def _draw(biography: str, limit: int) -> str:
    """The HTML of the biography as the paper's method marks it, and then as ours does."""
    if not biography.strip():
        return macros.note(say("Type or paste a Chinese biography in the box."))
    page = Page(text_to_html(biography[:LONGEST]))
    paper_marks = _paper_marks(page, limit)
    our_marks = [_Mark(field, _caption(name), True) for name, field in profile(page).items()]
    if paper_marks or our_marks:
        note = say("Blue is chosen, and orange was considered and refused.")
    else:
        note = say("Nothing was found. Both methods read only Chinese, such as 男, 教授 and 生于.")
    return (
        macros.marked(say("The paper's method"), _pieces(page.text, paper_marks))
        + macros.marked(say("Ours"), _pieces(page.text, our_marks))
        + macros.note(note)
        + truncation_note(biography, LONGEST)
    )


def _paper_marks(page: Page, limit: int) -> list[_Mark]:
    """Mark each feature and each name that the paper's method considers."""
    features = paper.feature_fields(page.text)
    chosen = paper.paper_profile(page, limit, menus="keep")  # so that positions are in `page.text`
    marks = []
    for key, field in features.items():
        if key in chosen:
            marks.append(_Mark(field, _caption(key), True))
        else:
            marks.append(_Mark(field, say("{field}: too far", field=_caption(key)), False))
    for name in paper.name_candidates(page.text):
        distance = min(map(name.distance, features.values()), default="?")
        remark = say("name, at distance {distance}", distance=distance)
        marks.append(_Mark(name, remark, name == chosen.get("name")))
    return marks


def _caption(field: str) -> str:
    """What to call a field. Elsewhere "title" is the title of a page."""
    return say("job title") if field == "title" else heading(field)


def _pieces(text: str, marks: Iterable[_Mark]) -> list[tuple[str, str, bool]]:
    """Cut the text into runs of (text, remark, is chosen). Where marks overlap, the first shows."""
    pieces = []
    position = 0
    for field, remark, is_chosen in sorted(marks, key=lambda mark: mark.field.start):
        if field.end > position:
            start = max(field.start, position)
            pieces.append((text[position:start], "", False))
            pieces.append((text[start : field.end], remark, is_chosen))
            position = field.end
    pieces.append((text[position:], "", False))
    return pieces
