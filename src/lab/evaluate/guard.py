"""Guarding a method that is in the hands of a task that we did not write.

Such a task may call its method in any way. So it is given a stand-in, which acts as the method
does but hands it copies of its inputs, and records its last call.
"""

import inspect
from dataclasses import dataclass
from typing import Any, SupportsIndex

from sklearn.base import clone

from lab.copying import private_copy
from lab.evaluate.protocols import Method


@dataclass
class LastCall:
    """What the method was last asked and what it answered, to explain a failure."""

    inputs: tuple[object, ...] = ()
    answer: object = None
    answered: bool = False  # false before the first call, and if the method itself failed


def guarded(method: Method, last_call: LastCall) -> Method:
    """Return a stand-in for a function or an estimator, which records its calls in `last_call`.

    Anything else, such as a class or a name, stays as it is.
    """
    if inspect.isclass(method):
        return method
    if callable(method):
        return _GuardedFunction(method, last_call)
    if hasattr(method, "fit") or hasattr(method, "predict"):
        return _Guarded(method, last_call)
    return method


class _Guarded:
    """A stand-in with the attributes and the class of what it wraps. It guards the public methods.

    It stays a stand-in when it is pickled, copied or cloned.
    """

    __slots__ = ("_last_call", "_wrapped")

    def __init__(self, wrapped: Method, last_call: LastCall) -> None:
        # Plain assignment would go through `__setattr__` below, to the wrapped object.
        object.__setattr__(self, "_wrapped", wrapped)
        object.__setattr__(self, "_last_call", last_call)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._wrapped)  # so that `isinstance` sees through the stand-in

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._wrapped, name)
        if inspect.isroutine(value) and not name.startswith("_"):
            return _GuardedFunction(value, self._last_call)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._wrapped, name, value)

    def __getitem__(self, key: object) -> Any:
        return self._wrapped[key]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _Guarded):
            other = other._wrapped
        return bool(self._wrapped == other)

    def __hash__(self) -> int:
        return hash(self._wrapped)

    def __repr__(self) -> str:
        return repr(self._wrapped)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[object, ...]:
        return guarded, (self._wrapped, self._last_call)

    def __sklearn_clone__(self) -> Method:
        return guarded(clone(self._wrapped), self._last_call)


class _GuardedFunction(_Guarded):
    """A stand-in that can be called: for a function, or for a method of an estimator."""

    __slots__ = ()

    @property
    def __signature__(self) -> inspect.Signature:
        return inspect.signature(self._wrapped)

    def __call__(self, *inputs: object, **options: object) -> Any:
        last_call = self._last_call
        last_call.answered = False
        answer = self._wrapped(*private_copy(inputs), **private_copy(options))
        last_call.inputs = inputs
        last_call.answer = answer
        last_call.answered = True
        # An estimator's `fit` gives the estimator itself, which must stay guarded.
        returned_self = inspect.ismethod(self._wrapped) and answer is self._wrapped.__self__
        return guarded(answer, last_call) if returned_self else answer
