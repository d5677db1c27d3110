"""Finding the smallest input on which a student's answer is wrong, and the likely reason.

An "answer" is the student's function, and a "case" is one set of arguments for it. An "outcome" is
what a function did with a case: its result in built-in types, or the error that it raised.
`lab.exercises.check` calls this module, and fails the cell if there is any feedback.
"""

import dis
import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from inspect import isfunction, signature
from itertools import pairwise
from textwrap import indent
from traceback import FrameSummary, extract_tb

from lab.classroom.values import TOLERANCE, Unordered, as_typed, is_rounded, same_value, to_builtin
from lab.language import say
from lab.papers.common.exercise import Arguments, Exercise

_Function = Callable[..., object]

_ROUNDING_TOLERANCE = 0.006  # as near as an answer that was rounded to two places
_MAX_SHOWN_CHARS = 400  # of what an answer gives or prints


@dataclass(frozen=True)
class _Raised:
    """The outcome of a call that raised an error. Two are equal if their errors are of one type."""

    kind: type[Exception]
    message: str = field(compare=False)
    line: FrameSummary | None = field(default=None, compare=False)  # the last of the answer's own


def feedback_on(exercise: Exercise, answer: _Function) -> str:
    """Return what to tell the student about an answer, or "" if it is right."""
    expected = [to_builtin(exercise.reference(*case), None) for case in exercise.cases]
    outcomes = _run_all_cases(answer, exercise, expected)
    failing = _differing_cases(outcomes, expected, exercise.ordered)
    if not failing:
        if exercise.must_not_mutate and _changes_its_input(exercise, answer):
            return say(
                "Not yet. The result is right, but the function changes its input. Make a copy."
            )
        return ""

    smallest = failing[0]  # the cases are in order of size
    if outcomes[smallest] == _Raised(NotImplementedError, ""):
        return say("Not tried yet. Replace the raise line above, then run both cells again.")
    heading = say(
        "Not yet. It fails on {wrong} of {count} inputs.", wrong=len(failing), count=len(outcomes)
    )
    example = _describe_failure(
        exercise, answer, exercise.cases[smallest], outcomes[smallest], expected[smallest]
    )
    hint = _choose_hint(exercise, answer, outcomes, expected, outcomes[smallest]).replace("`", "")
    return "\n".join([heading, *example, say("Hint: {hint}", hint=hint)])


def _run_case(function: _Function, case: Arguments, like: object, output: io.StringIO) -> object:
    """Return a function's outcome on a copy of a case, converted as `to_builtin` does with `like`.

    All that it prints goes to `output`: nbgrader awards the points, and gives none for a cell that
    writes to standard error, even if that is only a warning.
    """
    with redirect_stdout(output), redirect_stderr(output):
        try:
            return to_builtin(function(*deepcopy(case)), like)
        except Exception as error:
            return _Raised(type(error), str(error), _last_own_line(error))


def _last_own_line(error: Exception) -> FrameSummary | None:
    """Return the line of the student's code that led to an error, and not a library's line."""
    frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename != __file__]
    own_frames = [frame for frame in frames if frame.filename == frames[0].filename]
    return own_frames[-1] if own_frames else None


def _run_all_cases(function: _Function, exercise: Exercise, expected: list[object]) -> list[object]:
    return [
        _run_case(function, case, like, io.StringIO())
        for case, like in zip(exercise.cases, expected, strict=True)
    ]


def _differing_cases(
    outcomes: list[object], others: list[object], ordered: bool, tolerance: float = TOLERANCE
) -> list[int]:
    """Return the indexes of the cases on which two functions' outcomes differ."""
    return [
        index
        for index, (outcome, other) in enumerate(zip(outcomes, others, strict=True))
        if not same_value(outcome, other, ordered, tolerance)
    ]


def _changes_its_input(exercise: Exercise, answer: _Function) -> bool:
    def arguments_after_call(*arguments: object) -> Arguments:
        answer(*arguments)
        return arguments

    for case in exercise.cases:
        after_call = _run_case(arguments_after_call, case, None, io.StringIO())
        if not same_value(after_call, to_builtin(case, None)):
            return True
    return False


def _choose_hint(
    exercise: Exercise,
    answer: _Function,
    outcomes: list[object],
    expected: list[object],
    shown: object,
) -> str:
    """Return the hint for the first known mistake that explains the outcomes, or a general one.

    `shown` is the outcome that the student is shown.
    """
    if all(outcome is None for outcome in outcomes) and not _returns_a_value(answer):
        return say("The function gives nothing back. Does it have a `return`?")
    if exercise.ordered and any(isinstance(outcome, Unordered) for outcome in outcomes):
        return say("The order matters here, and a set has none. Give a list.")
    for hint, mistake in exercise.mistakes.items():
        mistaken_outcomes = _run_all_cases(mistake, exercise, expected)
        if not _differing_cases(outcomes, mistaken_outcomes, exercise.ordered):
            return say(hint)
    if isinstance(shown, _Raised):
        return _hint_for_error(exercise, shown)
    if all(outcome is None for outcome in outcomes):
        return say("It gives None for every input. Print what it is about to return.")
    if is_rounded(outcomes):
        far_off = _differing_cases(outcomes, expected, exercise.ordered, _ROUNDING_TOLERANCE)
        if not far_off:
            return say("It is very near. Do not round the result.")
    return say(exercise.hint)


def _returns_a_value(function: _Function) -> bool:
    """Whether a function's code has a `return` of anything but None itself."""
    if not isfunction(function):
        return True
    for before, step in pairwise(dis.get_instructions(function)):
        if step.opname == "RETURN_CONST" and step.argval is not None:
            return True
        gives_none = before.opname == "LOAD_CONST" and before.argval is None
        if step.opname == "RETURN_VALUE" and (step.is_jump_target or not gives_none):
            return True
    return False


def _hint_for_error(exercise: Exercise, error: _Raised) -> str:
    if error.line is None and error.kind is TypeError:  # it could not even be called
        return say(
            "The function must take just these parameters: {names}.",
            names=", ".join(signature(exercise.reference).parameters),
        )
    if error.kind is NameError:
        return say(
            "A name is not defined. Check its spelling. If it comes from a cell above, choose "
            "Run → Run All Cells."
        )
    return say("Mend the error first. Call the function on the input above, in a new cell.")


def _describe_failure(
    exercise: Exercise, answer: _Function, case: Arguments, outcome: object, expected: object
) -> list[str]:
    """Return lines that show a call, what it gave, what it should give, and what it printed."""
    output = io.StringIO()
    _run_case(answer, case, expected, output)  # once more, to see what it prints
    printed = output.getvalue().strip()

    if isinstance(outcome, _Raised):
        yours = say("Yours raises:   {error}", error=f"{outcome.kind.__name__}: {outcome.message}")
    else:
        yours = say("Yours gives:    {value}", value=as_typed(outcome))
    lines = [
        say("The smallest:   {call}", call=_format_call(exercise.reference, case)),
        yours[:_MAX_SHOWN_CHARS],
        say("It should give: {value}", value=as_typed(expected)),
    ]
    if isinstance(outcome, _Raised) and (frame := outcome.line):
        lines.insert(2, say("At line {number}:      {code}", number=frame.lineno, code=frame.line))
    if printed:
        lines.append(say("Yours printed:"))
        lines.append(indent(printed[:_MAX_SHOWN_CHARS], "    "))
    return lines


def _format_call(function: _Function, case: Arguments) -> str:
    names = signature(function).parameters
    arguments = [f"{name}={as_typed(value)}" for name, value in zip(names, case, strict=True)]
    return f"{function.__name__}({', '.join(arguments)})"
