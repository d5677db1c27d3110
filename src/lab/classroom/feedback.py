"""Finding the smallest input on which an answer is wrong, and the likely reason."""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from inspect import signature
from textwrap import indent
from typing import Any

from lab.classroom.values import Unordered, is_rounded, plain, same, shown
from lab.language import say
from lab.papers.common.exercise import Arguments, Exercise

_ROUGHLY = 0.006  # as near as an answer that was rounded to two places
_SHOWN = 400  # characters


@dataclass(frozen=True)
class _Raised:
    kind: type[Exception]
    message: str = field(compare=False)


def _outcome(answer: Callable[..., Any], case: Arguments, like: Any, output: io.StringIO) -> Any:
    """A warning that reached standard error would cost a right answer its points."""
    with redirect_stdout(output), redirect_stderr(output):
        try:
            return plain(answer(*deepcopy(case)), like)
        except Exception as error:
            return _Raised(type(error), str(error))


def fault(exercise: Exercise, answer: Callable[..., Any]) -> str:
    """What to tell the student; empty if the answer is right."""
    expected = [plain(exercise.reference(*case), None) for case in exercise.cases]

    def outcomes(function: Callable[..., Any]) -> list[Any]:
        pairs = zip(exercise.cases, expected, strict=True)
        return [_outcome(function, case, like, io.StringIO()) for case, like in pairs]

    found = outcomes(answer)

    def differing(others: list[Any], **how: float) -> list[int]:
        pairs = enumerate(zip(found, others, strict=True))
        return [at for at, (one, other) in pairs if not same(one, other, exercise.ordered, **how)]

    def hint() -> str:
        if all(outcome is None for outcome in found):
            return say("The function gives nothing back. Does it have a `return`?")
        if exercise.ordered and any(isinstance(outcome, Unordered) for outcome in found):
            return say("The order matters here, and a set has none. Give a list.")
        for text, mistake in exercise.mistakes.items():
            if not differing(outcomes(mistake)):
                return say(text)
        if is_rounded(found) and not differing(expected, tolerance=_ROUGHLY):
            return say("It is very near. Do not round the result.")
        return say(exercise.hint)

    if not (wrong := differing(expected)):
        return _changes_its_input(exercise, answer) if exercise.copies else ""
    if found[wrong[0]] == _Raised(NotImplementedError, ""):
        return say("Not tried yet. Replace the raise line above, then run both cells again.")
    heading = say(
        "Not yet. It fails on {wrong} of {count} inputs.", wrong=len(wrong), count=len(found)
    )
    example = _example(exercise, answer, wrong[0], found[wrong[0]], expected[wrong[0]])
    return "\n".join([heading, *example, say("Hint: {hint}", hint=hint().replace("`", ""))])


def _changes_its_input(exercise: Exercise, answer: Callable[..., Any]) -> str:
    def as_left(*arguments: Any) -> Arguments:
        answer(*arguments)
        return arguments

    left = (_outcome(as_left, case, None, io.StringIO()) for case in exercise.cases)
    if all(map(same, left, plain(exercise.cases, None))):
        return ""
    return say("Not yet. The result is right, but the function changes its input. Make a copy.")


def _example(
    exercise: Exercise, answer: Callable[..., Any], number: int, found: Any, expected: Any
) -> list[str]:
    case, printed = exercise.cases[number], io.StringIO()
    _outcome(answer, case, expected, printed)
    named = zip(signature(exercise.reference).parameters, map(shown, case), strict=True)
    call = f"{exercise.reference.__name__}({', '.join(map('='.join, named))})"
    if isinstance(found, _Raised):
        yours = say("Yours raises:   {error}", error=f"{found.kind.__name__}: {found.message}")
    else:
        yours = say("Yours gives:    {value}", value=shown(found))
    lines = [say("The smallest:   {call}", call=call), yours[:_SHOWN]]
    lines.append(say("It should give: {value}", value=shown(expected)))
    if text := printed.getvalue().strip():
        lines += [say("Yours printed:"), indent(text[:_SHOWN], "    ")]
    return lines
