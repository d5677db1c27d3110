"""A method in the hands of a task that we did not write.

Such a task may call its method in any way. So it is given a stand-in, which acts as the method
does but hands it copies of its inputs.
"""

import inspect
from dataclasses import dataclass
from typing import Any

from sklearn.base import clone

from lab.copying import private_copy


@dataclass
class LastCall:
    """What the method was last asked and what it answered, to explain a failure."""

    inputs: tuple[Any, ...] = ()
    answer: Any = None
    answered: bool = False  # false before the first call, and if the method itself failed


def guarded(method: Any, last_call: LastCall) -> Any:
    """A stand-in for a function or an estimator. Anything else, such as a name, stays as it is."""
    if inspect.isclass(method):
        return method
    if callable(method):
        return _GuardedFunction(method, last_call)
    if hasattr(method, "fit") or hasattr(method, "predict"):
        return _Guarded(method, last_call)
    return method


class _Guarded:
    """Has the attributes and the class of the object that it wraps, and guards its methods."""

    __slots__ = ("_last_call", "_wrapped")

    def __init__(self, wrapped: Any, last_call: LastCall) -> None:
        object.__setattr__(self, "_wrapped", wrapped)
        object.__setattr__(self, "_last_call", last_call)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._wrapped)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._wrapped, name)
        if inspect.isroutine(value) and not name.startswith("_"):
            return _GuardedFunction(value, self._last_call)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._wrapped, name, value)

    def __getitem__(self, key: Any) -> Any:
        return self._wrapped[key]

    def __eq__(self, other: Any) -> bool:
        return bool(self._wrapped == (other._wrapped if isinstance(other, _Guarded) else other))

    def __hash__(self) -> int:
        return hash(self._wrapped)

    def __repr__(self) -> str:
        return repr(self._wrapped)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return guarded, (self._wrapped, self._last_call)

    def __sklearn_clone__(self) -> Any:
        return guarded(clone(self._wrapped), self._last_call)


class _GuardedFunction(_Guarded):
    __slots__ = ()

    @property
    def __signature__(self) -> inspect.Signature:
        return inspect.signature(self._wrapped)

    def __call__(self, *inputs: Any, **options: Any) -> Any:
        last_call = self._last_call
        last_call.answered = False
        answer = self._wrapped(*private_copy(inputs), **private_copy(options))
        last_call.inputs = inputs
        last_call.answer = answer
        last_call.answered = True
        # An estimator's `fit` gives the estimator itself, which must stay guarded.
        is_owner = inspect.ismethod(self._wrapped) and answer is self._wrapped.__self__
        return guarded(answer, last_call) if is_owner else answer
