"""Checking a student's answers. Each paper's exercises are in `lab.papers.NAME.exercises`."""

import sys
from collections.abc import Callable

from lab.classroom.feedback import feedback_on
from lab.errors import require_choice
from lab.language import say
from lab.papers.common.exercise import N_CASES
from lab.papers.expert_profiles import exercises as expert_profiles
from lab.papers.forum_topics import exercises as forum_topics
from lab.papers.keyword_weights import exercises as keyword_weights
from lab.papers.link_analysis import exercises as link_analysis
from lab.papers.site_hierarchy import exercises as site_hierarchy
from lab.papers.title_classification import exercises as title_classification

_LESSONS = (
    site_hierarchy,
    title_classification,
    keyword_weights,
    expert_profiles,
    forum_topics,
    link_analysis,
)
# An exercise is named after its reference, the function that answers it rightly.
EXERCISES = {
    exercise.reference.__name__: exercise for lesson in _LESSONS for exercise in lesson.EXERCISES
}


def check(exercise: str, answer: Callable[..., object]) -> None:
    """Compare an answer with an exercise's reference on many seeded inputs, and print the result.

    For a wrong answer it prints the smallest input that fails, and a hint. Those go to standard
    error, and nothing is raised: Run All goes on, and nbgrader gives the cell no points.

    Parameters
    ----------
    exercise
        The exercise's name, as its lesson gives it.
    answer
        Your function, which takes the parameters that the lesson states.

    Examples
    --------
    >>> from lab.exercises import check
    >>> def positive_share(own, other, beta):
    ...     return beta**other / (beta**own + beta**other)
    >>> check("positive_share", positive_share)
    Correct on all 200 inputs.
    """
    require_choice("exercise", exercise, EXERCISES)
    feedback = feedback_on(EXERCISES[exercise], answer)
    if feedback:
        print(feedback, file=sys.stderr)
    else:
        print(say("Correct on all {count} inputs.", count=N_CASES))
