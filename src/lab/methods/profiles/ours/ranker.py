"""Our method: choose the page's subject, then each of that person's fields, by learnt weights."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from lab.errors import require_choice
from lab.methods.profiles.fields import FIELDS, Candidate, Field, Profile
from lab.methods.profiles.ours.details import Passage
from lab.methods.profiles.ours.reading import Reading
from lab.methods.profiles.ours.subject import UNNAMED, subjects
from lab.methods.profiles.ours.values import folded
from lab.pages.page import Page
from lab.paths import MODELS

FORMAT = 1
FACTORS = {
    "menus": "pass over lines that are only links",
    "labels": "read the value beside or below a label",
    "scope": "read from the subject's name to the footer or the next person",
    "others": "skip what is said of advisers, students, relatives and editors",
    "gate": "lists, stories and notices are about nobody",
    "traditional": "read traditional characters as simplified ones",
}
Weights = Mapping[str, Mapping[str, float]]  # for each field, what each cue is worth


def choose(field: str, candidates: list[Candidate], weights: Weights) -> Field | None:
    """The best; of equals, the first."""
    worth = weights.get(field, {})
    scores = [sum(worth.get(cue, 0) for cue in candidate.cues) for candidate in candidates]
    ranks = [(c.rung * (s > scores[0]), s) for c, s in zip(candidates, scores, strict=True)]
    return candidates[ranks.index(max(ranks))].field


def profile(
    page: Page,
    *,
    name: str = "",
    labels: Sequence[str] = (),
    without: Collection[str] = (),
    weights: Weights | None = None,
) -> Profile:
    """The fields stated of the page's subject; {} if it has none.

    Give the subject's `name` if you know it; a page that introduces only someone else gives {}.
    The value after each of `labels` is a further field, under that label. `without` names
    `FACTORS`. The shipped `weights` have seen `expert-pages` and `staff-pages`: on those, score
    `ProfileRanker()`.
    """
    off = {without} if isinstance(without, str) else set(without)
    for factor in off:
        require_choice("factor", factor, FACTORS)
    weights = weights or shipped_weights()
    reading = Reading(page, off)
    people = subjects(reading)
    likeliest = choose("name", people[1:] or people, weights) or UNNAMED
    if name:
        subject = next((f for f, _, _ in people if f and folded(f.value) == folded(name)), UNNAMED)
        introduced = any(f == likeliest and "introduced" in cues for f, cues, _ in people)
        if subject is UNNAMED and introduced and folded(likeliest.value) not in folded(name):
            return {}
    elif "gate" in off or choose("gate", people, weights):
        subject = likeliest
    else:
        return {}
    about = Passage(reading, subject, people)
    if "scope" in off:
        about.start, about.end = 0, len(reading.text)
    found: dict[str, Field | None] = {"name": about.name}
    found |= {field: choose(field, about.candidates(field), weights) for field in FIELDS[1:]}
    for label in labels:
        found[label] = reading.table.value_of(label, page, reading.written, about.start, about.end)
    return {key: reading.in_page(field) for key, field in found.items() if field and field.value}


def weights_json(weights: Weights) -> str:
    return json.dumps({"format": FORMAT, "weights": weights}, indent=1, ensure_ascii=False) + "\n"


@cache
def shipped_weights() -> Weights:
    return json.loads((MODELS / "profiles.json").read_bytes())["weights"]
