"""A notebook's parameters: read from its tagged cell, and checked before any work."""

import ast
import math
import operator
import re
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from lab.errors import LabError, require_choice
from lab.paths import from_home

_BOUNDS = {
    "min": ("at least", operator.ge),
    "max": ("at most", operator.le),
    "above": ("above", operator.gt),
    "below": ("below", operator.lt),
}
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Parameter:
    """`default` is the value in the notebook as last saved.

    The rule `usual` is the author's value, which no edit of the notebook changes. It gives the
    type, and a run with another value counts as changed. `rules` may also hold `choices`, `min`,
    `max`, `above` and `below`; for a list, `fewest`; for text, `file` if it names an input,
    `for_reader` if the reader takes it, or `parsed_by`: a function that refuses what it can't read.
    """

    name: str
    default: Any
    help: str = ""
    rules: dict[str, Any] = field(default_factory=dict)

    @property
    def usual(self) -> Any:
        return self.rules.get("usual", self.default)

    @property
    def allowed(self) -> str:
        bounds = [f"{_BOUNDS[rule][0]} {at}" for rule, at in self.rules.items() if rule in _BOUNDS]
        return ", ".join(map(str, self.rules.get("choices", []))) or " and ".join(bounds)

    def convert(self, given: Any) -> Any:
        """`given` may be typed text. papermill's guesses turn `007` into 7, and miss `false`."""
        if not isinstance(self.usual, list):
            return self._one(given, type(self.usual))
        items = given
        if not isinstance(given, list | tuple):
            parts = (part.strip(" '\"") for part in re.split("[,，]", str(given).strip("[]() ")))
            items = list(filter(None, parts))
        if len(set(items)) < (fewest := self.rules.get("fewest", 1)):
            raise LabError(f"{self.name} needs {fewest} or more values, separated by commas.")
        return [self._one(item, type(self.usual[0])) for item in items]

    def _one(self, given: Any, kind: type) -> Any:
        text = re.sub(r"^(\d+)\.0$", r"\1", str(given)) if kind is int else str(given)
        if kind is int and "usual" not in self.rules and isinstance(given, float) and given % 1:
            kind = float  # a saved 3 does not say that 2.5 is wrong
        try:
            number = Fraction(text) if kind is float and "/" in text else text
            value = _TRUTH[text.lower()] if kind is bool else kind(number)
            if kind is float and not math.isfinite(value):
                raise ValueError(text)
        except (KeyError, ValueError, ZeroDivisionError):
            raise LabError(f"{self.name} must be {_KINDS[kind]}, not {text!r}.") from None
        if "choices" in self.rules:
            require_choice(self.name, value, self.rules["choices"])
        if value and "parsed_by" in self.rules:
            resolve_name(self.rules["parsed_by"])(value)
        if value and self.rules.get("file"):
            value = from_home(text)
            if not Path(value).is_file():
                raise LabError(f"{self.name} names the file {value}, which does not exist.")
        for rule, (_, holds) in _BOUNDS.items():
            if rule in self.rules and not holds(value, self.rules[rule]):
                raise LabError(f"{self.name} must be {self.allowed}, not {text}.")
        return value


def _literal(node: ast.expr) -> Any:
    """A literal, or arithmetic on numbers, such as 1/3."""
    match node:
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return _ARITHMETIC[type(sign)](_literal(left), _literal(right))
        case ast.List(items) | ast.Tuple(items):
            return list(map(_literal, items))
    try:
        return ast.literal_eval(node)
    except ValueError:
        raise ValueError(ast.unparse(node)) from None


def read_parameters(cell: str, rules: dict[str, dict[str, Any]]) -> dict[str, Parameter]:
    """Each line of the cell is `name = literal  # help`."""
    lines, found = cell.split("\n"), {}
    for statement in ast.parse(cell).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                # A derived value would keep its default when papermill overrides its source.
                default = _literal(value)
                rest = lines[(value.end_lineno or 1) - 1].encode()[value.end_col_offset :].decode()
                found[name] = Parameter(name, default, rest.strip(" #"), rules.get(name, {}))
            case _:
                raise ValueError(ast.unparse(statement))
    return found
