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

# Each rule that bounds a value: its words in a message, and its test.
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
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Parameter:
    """One line of a notebook's parameters cell, with its rules from the `.toml`.

    Attributes
    ----------
    default
        Its value in the notebook as last saved.
    help
        The comment on its line.
    rules
        Any of these:

        - `usual`: the author's value, which no edit of the notebook changes. It gives the type,
          and a run with another value counts as changed. Without it, `default` serves.
        - `choices`, `min`, `max`, `above`, `below`: the values that are allowed.
        - `fewest`: how many different items a list needs.
        - `file`: whether it names an input file.
        - `for_reader`: whether the reader of a user's own data is given it.
        - `parsed_by`: the name of a function that refuses a text that it cannot read.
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
        """The allowed values in words, such as "above 0 and at most 1"; empty if any will do."""
        if self.rules.get("choices"):
            return ", ".join(map(str, self.rules["choices"]))
        return " and ".join(
            f"{_BOUNDS[rule][0]} {bound}" for rule, bound in self.rules.items() if rule in _BOUNDS
        )

    def convert(self, given: object) -> Any:
        """Turn a value, or a text that was typed for it, into this parameter's type, and check it.

        papermill's own guesses turn `007` into 7, and leave `false` a text.

        >>> Parameter("sizes", [10]).convert("100, 200")
        [100, 200]
        """
        if not isinstance(self.usual, list):
            return self._convert_one(given, type(self.usual))
        items = given if isinstance(given, list | tuple) else _split_items(str(given))
        kind = type(self.usual[0]) if self.usual else str
        values = [self._convert_one(item, kind) for item in items]
        fewest = self.rules.get("fewest", min(1, len(self.usual)))
        if len(set(values)) < fewest:
            raise LabError(f"{self.name} needs {fewest} or more values, separated by commas.")
        return values

    def _convert_one(self, given: object, kind: type) -> Any:
        text = str(given)
        if kind is int:
            text = re.sub(r"^(\d+)\.0$", r"\1", text)
            is_fraction = isinstance(given, float) and not given.is_integer()
            if is_fraction and "usual" not in self.rules:
                kind = float  # a saved 3 does not say that 2.5 is wrong
        try:
            value = _parse(text, kind)
        except (KeyError, ValueError, ZeroDivisionError):
            raise LabError(f"{self.name} must be {_TYPE_NAMES[kind]}, not {text!r}.") from None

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


def _split_items(text: str) -> list[str]:
    """The items of a list as people type it: `a, b`, `a，b` or `['a', 'b']`."""
    parts = re.split("[,，]", text.strip("[]() "))
    items = (part.strip(" '\"") for part in parts)
    return [item for item in items if item]


def _parse(text: str, kind: type) -> Any:
    if kind is bool:
        return _TRUTH[text.lower()]
    if kind is not float:
        return kind(text)
    number = float(Fraction(text)) if "/" in text else float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number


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


def _comment_after(value: ast.expr, cell: str) -> str:
    line = cell.split("\n")[(value.end_lineno or 1) - 1]
    rest = line.encode()[value.end_col_offset :].decode()  # ast counts columns in UTF-8 bytes
    return rest.strip(" #")


def read_parameters(cell: str, rules: dict[str, dict[str, Any]]) -> dict[str, Parameter]:
    """Read a cell whose every line is `name = literal  # help`. Any other line is a ValueError.

    A value derived from another would keep its default when papermill overrides that other.
    """
    parameters = {}
    for statement in ast.parse(cell).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                comment = _comment_after(value, cell)
                parameters[name] = Parameter(name, _literal(value), comment, rules.get(name, {}))
            case _:
                raise ValueError(ast.unparse(statement))
    return parameters
