"""A demonstration of profile extraction."""

from collections.abc import Iterable

from lab.display.demo import Demo, cut_short, parts, slider, text_box
from lab.display.tables import heading
from lab.language import say
from lab.methods.profiles import Field, paper, profile
from lab.pages.page import Page, as_html

LONGEST = 5000


def _pieces(text: str, marks: Iterable[tuple[Field, str, bool]]) -> list[tuple[str, str, bool]]:
    """The text as runs of (text, remark, chosen). Of two marks that overlap, the first shows."""
    pieces, done = [], 0
    for field, remark, chosen in sorted(marks, key=lambda mark: mark[0].start):
        if field.end > done:
            start = max(field.start, done)
            pieces += [(text[done:start], "", False), (text[start : field.end], remark, chosen)]
            done = field.end
    return [*pieces, (text[done:], "", False)]


def _called(field: str) -> str:
    return say("job title") if field == "title" else heading(field)


def biography(text: str) -> Demo:
    """Paste a biography, and see the candidates, their distances and the chosen fields."""

    def draw(biography: str, limit: int) -> str:
        if not biography.strip():
            return parts.note(say("Type or paste a Chinese biography in the box."))
        page = Page(as_html(biography[:LONGEST]))
        features, chosen = paper.feature_fields(page.text), paper.paper_profile(page, limit)
        marks = [
            (field, _called(name), True)
            if name in chosen
            else (field, say("{field}: too far", field=_called(name)), False)
            for name, field in features.items()
        ]
        for name in paper.name_candidates(page.text):
            distance = min(map(name.distance, features.values()), default="?")
            remark = say("name, at distance {distance}", distance=distance)
            marks.append((name, remark, name == chosen.get("name")))
        ours = [(field, _called(name), True) for name, field in profile(page).items()]
        key = say("Blue is chosen, and orange was considered and refused.")
        nothing = say(
            "Nothing was found. Both methods read only Chinese, such as 男, 教授 and 生于."
        )
        return (
            parts.marked(say("The paper's method"), _pieces(page.text, marks))
            + parts.marked(say("Ours"), _pieces(page.text, ours))
            + parts.note(key if marks or ours else nothing)
            + cut_short(biography, LONGEST)
        )

    return Demo(draw, biography=text_box(text, rows=3), limit=slider(30, 0, 100))
