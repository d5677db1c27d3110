"""Errors that a user can put right, each worded as one plain message."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class LabError(ValueError):
    """A fault that a user can put right. The command line and Jupyter print no traceback for it.

    Examples
    --------
    >>> try:
    ...     lab.load("site")
    ... except lab.LabError as error:
    ...     print(error)
    Unknown data set 'site'. Did you mean 'sites'?
    """

    def _render_traceback_(self) -> list[str]:
        """IPython shows this. There, a command's option is a parameter."""
        text = re.sub(r"--column (\w+)=(\w+)", r'columns={"\1": "\2"}', str(self))
        text = re.sub(r"(?<= )--([a-z][a-z-]+)(?: (?=[A-Z]{3}))?", _as_parameter, text)
        return [f"LabError: {text}"]


def _as_parameter(option: re.Match[str]) -> str:
    special = {"column": "columns=", "force": "force=True"}
    return special.get(option[1], option[1].replace("-", "_") + "=")


def unknown(kind: str, name: object, valid: Iterable[object]) -> LabError:
    """The error for a mistyped name, with the nearest valid one."""
    names = {str(choice).lower(): str(choice) for choice in valid}
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.4)
    hint = f" Did you mean {names[nearest[0]]!r}?" if nearest else ""
    choices = f" Choose from: {', '.join(names.values())}." if len(names) <= 25 else ""
    return LabError(f"Unknown {kind} {name!r}.{hint}{choices}")


def require_choice(kind: str, name: object, valid: Iterable[object]) -> None:
    choices = list(valid)
    if name not in choices:
        raise unknown(kind, name, choices)
