"""The lessons' exercises: `check`, and a module of references for each lesson."""

import sys
from collections.abc import Callable
from typing import Any

from lab.errors import require_choice
from lab.exercises import (
    expert_profiles,
    forum_topics,
    keyword_weights,
    link_analysis,
    site_hierarchy,
    title_classification,
)
from lab.exercises.exercise import CASES
from lab.exercises.feedback import fault
from lab.language import say

EXERCISES = {
    exercise.reference.__name__: exercise
    for lesson in (
        site_hierarchy,
        title_classification,
        keyword_weights,
        expert_profiles,
        forum_topics,
        link_analysis,
    )
    for exercise in lesson.EXERCISES
}


def check(exercise: str, answer: Callable[..., Any]) -> None:
    """Compare `answer` with the named exercise's reference, on many seeded inputs.

    A fault goes to standard error: Run All goes on, and nbgrader gives the cell no points.
    """
    require_choice("exercise", exercise, EXERCISES)
    if found := fault(EXERCISES[exercise], answer):
        print(found, file=sys.stderr)
    else:
        print(say("Correct on all {count} inputs.", count=CASES))
