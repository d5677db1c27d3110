"""Write docs/functions.md from the docstrings of what `lab` exports. Run by `make docs`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent
from typing import Any

import lab

PAGE = Path(__file__).parents[1] / "docs" / "functions.md"
CLASSES_WITH_METHODS = ("Result", "Run")
INTRODUCTION = """\
# Python functions

This page describes everything that `import lab` gives.
`make docs` writes it from the docstrings, so change those and not this.
`help()` shows the same texts, and also those of
[the other public modules](api.md#public-modules)."""

_HEADING = re.compile(r"^(\w+)\n-+\n", re.MULTILINE)  # of a section, in NumPy's style
_ENTRY = re.compile(r"^(\S.*)\n((?:(?: {4}.*)?\n)*)", re.MULTILINE)  # a name, and what it is


def public_objects() -> Iterator[tuple[str, Any]]:
    for name in sorted(dir(lab), key=str.lower):
        value = getattr(lab, name)
        yield f"lab.{name}", value
        if name in CLASSES_WITH_METHODS:
            for method_name, method in inspect.getmembers(value, inspect.isroutine):
                if not method_name.startswith("_") and inspect.getdoc(method):
                    yield f"{name}.{method_name}", method


def signature(name: str, function: Any) -> str:
    """Return how a function is called, without its types."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return f"{name}{inspect.Signature(parameters)}"


def section(heading: str, text: str) -> str:
    text = text.strip() + "\n"
    if heading == "Examples":
        return f"```pycon\n{text}```"
    entries = []
    for name, meaning in _ENTRY.findall(text):
        lines = dedent(meaning).strip().splitlines()
        indented = "\n".join(f"  {line}".rstrip() for line in lines)
        entries.append(f"- `{name}`: {indented.lstrip()}")
    return f"**{heading}**\n\n" + "\n".join(entries)


def title(name: str, value: Any) -> str:
    """Return a heading. That of a class says so, or `Run` and `run` would have one anchor."""
    return f"class `{name}`" if inspect.isclass(value) else f"`{name}`"


def link(name: str, value: Any) -> str:
    anchor = re.sub("[`.]", "", title(name, value)).lower().replace(" ", "-")
    return f"[`{name}`](#{anchor})"


def entry(name: str, value: Any) -> str:
    description, *rest = _HEADING.split(inspect.getdoc(value) or "")
    parts = [f"## {title(name, value)}"]
    if inspect.isroutine(value):
        parts.append(f"```text\n{signature(name, value)}\n```")
    parts.append(description.strip())
    parts += map(section, rest[::2], rest[1::2])
    return "\n\n".join(parts)


def page() -> str:
    objects = dict(public_objects())
    links = [link(name, value) for name, value in objects.items()]
    entries = [entry(name, value) for name, value in objects.items()]
    return "\n\n".join([INTRODUCTION, " · ".join(links), *entries]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
