"""A demonstration of profile extraction."""

from collections.abc import Iterable

from lab.display.demos.demo import Demo, parts, slider, text_box
from lab.methods.profiles import Field, paper, profile
from lab.pages.page import Page, as_html


def _pieces(text: str, marks: Iterable[tuple[Field, str, bool]]) -> list[tuple[str, str, bool]]:
    """The text as runs of (text, remark, chosen). Of two marks that overlap, the first shows."""
    pieces, done = [], 0
    for field, remark, chosen in sorted(marks, key=lambda mark: mark[0].start):
        if field.end > done:
            start = max(field.start, done)
            pieces += [(text[done:start], "", False), (text[start : field.end], remark, chosen)]
            done = field.end
    return [*pieces, (text[done:], "", False)]


def biography(text: str) -> Demo:
    """Paste a biography, and see the candidates, their distances and the chosen fields."""

    def draw(biography: str, limit: int) -> str:
        page = Page(as_html(biography[:5000]))
        features, chosen = paper.feature_fields(page.text), paper.paper_profile(page, limit)
        marks = [
            (field, name if name in chosen else f"{name}: too far", name in chosen)
            for name, field in features.items()
        ]
        for name in paper.name_candidates(page.text):
            distance = min(map(name.distance, features.values()), default="?")
            marks.append((name, f"name? distance {distance}", name == chosen.get("name")))
        ours = [(field, name, True) for name, field in profile(page).items()]
        key = parts.note("Blue is chosen, and orange was considered and refused.")
        return (
            parts.marked("The paper's method", _pieces(page.text, marks))
            + parts.marked("Ours", _pieces(page.text, ours))
            + key
        )

    return Demo(draw, biography=text_box(text, rows=3), limit=slider(30, 0, 100))
