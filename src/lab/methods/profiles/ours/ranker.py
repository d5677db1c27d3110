"""Our method: choose the page's subject, then each of that person's fields, by learnt weights.

Each choice has weights of its own. There is one for each field, and one called the gate, which
decides whether the page is about a person at all.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from lab.errors import require_choice
from lab.methods.profiles.fields import FIELDS, Field, Profile
from lab.methods.profiles.ours.candidates import Candidate
from lab.methods.profiles.ours.cleaning import CleanPage
from lab.methods.profiles.ours.details import field_candidates, find_passage
from lab.methods.profiles.ours.subject import UNNAMED, subject_candidates
from lab.methods.profiles.ours.values import folded
from lab.pages.page import Page
from lab.paths import MODELS

FORMAT = 1  # the version of the model file
# The parts of the method that an ablation can switch off.
FACTORS = {
    "menus": "pass over lines that are only links",
    "labels": "read the value beside or below a label",
    "scope": "read from the subject's name to the footer or the next person",
    "others": "skip what is said of advisers, students, relatives and editors",
    "gate": "lists, stories and notices are about nobody",
    "traditional": "read traditional characters as simplified ones",
}
DETAIL_FIELDS = [field for field in FIELDS if field != "name"]
Weights = Mapping[str, Mapping[str, float]]  # for "gate" and each field, what each cue is worth


def profile(
    page: Page,
    *,
    name: str = "",
    labels: Sequence[str] = (),
    without: Collection[str] = (),
    weights: Weights | None = None,
) -> Profile:
    """Extract the fields that a page states of the person whom it is about, by our method.

    Parameters
    ----------
    page
        The page to read.
    name
        The subject's name, if you know it. A page that introduces only someone else then gives {}.
    labels
        Further labels, such as 办公地点. The value after each is a further field, under that label.
    without
        Names of `FACTORS` to switch off, for an ablation.
    weights
        The `weights_` of a fitted `ProfileRanker`; by default, the shipped ones. Those have seen
        `expert-pages` and `staff-pages`, so on those data sets score `ProfileRanker()` instead.

    Returns
    -------
    dict
        A `Field` under the name of each field that is stated. It is empty if the page is about
        nobody, as a list or a news story is.

    Examples
    --------
    The adviser's rank, 教授, is not taken for the subject's.

    >>> from lab.methods.profiles import profile
    >>> page = lab.Page("岑屿，男，师从裴鹤汀教授，现任讲师。")
    >>> {name: field.value for name, field in profile(page).items()}
    {'name': '岑屿', 'gender': '男', 'title': '讲师'}
    >>> profile(page, name="陶蕴荷")
    {}
    """
    switched_off = {without} if isinstance(without, str) else set(without)
    for factor in switched_off:
        require_choice("factor", factor, FACTORS)
    weights = weights or shipped_weights()

    clean = CleanPage(page, switched_off)
    subjects = subject_candidates(clean)
    subject = _choose_subject(subjects, weights, name, use_gate="gate" not in switched_off)
    if subject is None:
        return {}
    passage = find_passage(clean, subject, subjects)
    if "scope" in switched_off:
        passage = replace(passage, start=0, end=len(clean.text))

    answers: dict[str, Field | None] = {"name": passage.name}
    for field in DETAIL_FIELDS:
        answers[field] = choose(field_candidates(passage, field), weights.get(field, {}))
    for label in [labels] if isinstance(labels, str) else labels:
        answers[label] = clean.labels.value_of(
            label, page, clean.original, passage.start, passage.end
        )
    return {
        key: clean.locate_in_page(answer)
        for key, answer in answers.items()
        if answer and answer.value
    }


def choose(candidates: list[Candidate], cue_weights: Mapping[str, float]) -> Field | None:
    """The field of the best candidate. A tie goes to the earlier one.

    The best has the highest priority, and then the highest score. But a priority counts only if
    its candidate scores above the first, which stands for no answer.
    """
    scores = [sum(cue_weights.get(cue, 0) for cue in candidate.cues) for candidate in candidates]
    merits = []
    for candidate, score in zip(candidates, scores, strict=True):
        priority = candidate.priority if score > scores[0] else 0
        merits.append((priority, score))
    best = merits.index(max(merits))
    return candidates[best].field


def _choose_subject(
    subjects: list[Candidate], weights: Weights, known_name: str, use_gate: bool
) -> Field | None:
    """The name of the page's subject, which may be `UNNAMED`; or None if it is about nobody."""
    people = subjects[1:]  # the first is nobody
    likeliest = choose(people, weights.get("name", {})) if people else None
    likeliest = likeliest or UNNAMED
    if known_name:
        return _find_known_subject(known_name, people, likeliest)
    if use_gate and _is_about_nobody(subjects, weights):
        return None
    return likeliest


def _is_about_nobody(subjects: list[Candidate], weights: Weights) -> bool:
    """The gate: whether "nobody" beats every person, under weights learnt for just that."""
    return choose(subjects, weights.get("gate", {})) is None


def _find_known_subject(known_name: str, people: list[Candidate], likeliest: Field) -> Field | None:
    """The first mention of the name; else None if the page is someone else's, or else `UNNAMED`."""
    known_name = folded(known_name)
    for person in people:
        if person.field and folded(person.field.value) == known_name:
            return person.field
    is_introduced = any(
        person.field == likeliest and "introduced" in person.cues for person in people
    )
    if is_introduced and folded(likeliest.value) not in known_name:
        return None
    return UNNAMED


def weights_json(weights: Weights) -> str:
    """The text of a model file that holds these weights."""
    return json.dumps({"format": FORMAT, "weights": weights}, indent=1, ensure_ascii=False) + "\n"


@cache
def shipped_weights() -> Weights:
    return json.loads((MODELS / "profiles.json").read_bytes())["weights"]
