"""Errors that a user can put right, each worded as one plain message."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

MIN_HINT_SIMILARITY = 0.4  # of a valid name to a mistyped one
MAX_LISTED_CHOICES = 25
# A command's option, such as "--force", with the space before a placeholder, as in "--data PATH".
_OPTION = re.compile(r"(?<= )--([a-z][a-z-]+)(?: (?=[A-Z]{3}))?")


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
        """What IPython shows in place of a traceback, with options reworded as parameters."""
        text = re.sub(r"--column (\w+)=(\w+)", r'columns={"\1": "\2"}', str(self))
        text = _OPTION.sub(_as_parameter, text)
        return [f"LabError: {text}"]


def _as_parameter(option: re.Match[str]) -> str:
    special = {"column": "columns=", "force": "force=True"}
    return special.get(option[1], option[1].replace("-", "_") + "=")


def unknown(kind: str, name: object, valid: Iterable[object]) -> LabError:
    """The error for a mistyped name, with the nearest valid one."""
    names = {str(choice).lower(): str(choice) for choice in valid}
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=MIN_HINT_SIMILARITY)
    hint = f" Did you mean {names[nearest[0]]!r}?" if nearest else ""
    choices = (
        f" Choose from: {', '.join(names.values())}." if len(names) <= MAX_LISTED_CHOICES else ""
    )
    return LabError(f"Unknown {kind} {name!r}.{hint}{choices}")


def require_choice(kind: str, name: object, valid: Iterable[object]) -> None:
    """Refuse a name that is not valid. `kind` says in the message what it names."""
    choices = list(valid)
    if name not in choices:
        raise unknown(kind, name, choices)
