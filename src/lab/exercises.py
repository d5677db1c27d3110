"""The lessons' exercises. Each paper's are in `lab.papers.NAME.exercises`."""

import sys
from collections.abc import Callable
from typing import Any

from lab.classroom.feedback import fault
from lab.errors import require_choice
from lab.language import say
from lab.papers.common.exercise import CASES
from lab.papers.expert_profiles import exercises as expert_profiles
from lab.papers.forum_topics import exercises as forum_topics
from lab.papers.keyword_weights import exercises as keyword_weights
from lab.papers.link_analysis import exercises as link_analysis
from lab.papers.site_hierarchy import exercises as site_hierarchy
from lab.papers.title_classification import exercises as title_classification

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
