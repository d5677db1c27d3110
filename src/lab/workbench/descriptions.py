"""A paper's `.toml`, read and checked so that no slip in it passes unnoticed."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from lab.errors import LabError, require_choice

# An example of each key's value. A dict stands for a table, and "*" for any name in it.
_RULES = dict.fromkeys(
    [
        "usual",
        "choices",
        "min",
        "max",
        "above",
        "below",
        "fewest",
        "file",
        "for_reader",
        "parsed_by",
    ]
)
_CLAIM: dict[str, Any] = {
    **dict.fromkeys(["text", "kind", "table", "column", "note", "source"], ""),
    **dict.fromkeys(["row", "settings", "own"], {"*": None}),  # noqa: RUF024 (never changed)
    **{"paper": None, "bar": None, "at_most": True, "baseline_wins": True, "needs": [""]},
    "higher_is_better": True,
}
_READING = {"values": [None], "why": "", "crossed": True}
_ORIGIN = dict.fromkeys(["repo", "commit", "paths", "list", "blobs", "url", "sha256", "size"])
_DATA: dict[str, Any] = {
    **dict.fromkeys(["summary", "credit", "licence", "loader", "sample", "digest", "file"], ""),
    **{"size": 0, "origin": _ORIGIN, "details": {"*": None}},
}
_FORM: dict[str, Any] = {
    **{"title": "", "citation": "", "order": None, "reader": ""},
    **{key: [""] for key in ("datasets", "yours", "needs", "deviations", "stand_ins")},
    **{"data": {"*": _DATA}, "parameters": {"*": _RULES}, "claims": [_CLAIM]},
    "readings": {"*": _READING},
}
_KINDS = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "a table",
}


def _check(value: Any, form: Any, name: str) -> None:
    if form is not None and not isinstance(value, type(form)):
        raise LabError(f"{name} must be {_KINDS[type(form)]}.")
    if isinstance(form, list):
        for item in value:
            _check(item, form[0], f"Each of {name}")
    for key, item in value.items() if isinstance(form, dict) else ():
        if "*" not in form:
            require_choice("key", key, form)
        _check(item, form.get(key, form.get("*")), key)


def read_description(path: Path) -> dict[str, Any]:
    """A key of the author's own, such as `doi`, may stand at the top, if unlike any of ours."""
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _check({k: v for k, v in given.items() if get_close_matches(k, _FORM, 1, 0.8)}, _FORM, "")
        for claim in given.get("claims", []):
            _require_whole(claim)
        for name, reading in given.get("readings", {}).items():
            if len(reading.get("values", [])) < 2 or not reading.get("why", "").strip():
                raise LabError(f"The reading {name} needs two values or more, and a why.")
        texts = [claim["text"] for claim in given.get("claims", [])]
        if "readings" in given and len(set(texts)) < len(texts):
            raise LabError("Two claims have one text, so their readings could not be told apart.")
    except ValueError as error:
        raise LabError(f"{path}: {error}") from error
    lists: dict[str, Any] = {
        k: [] for k in ("datasets", "needs", "deviations", "stand_ins", "claims")
    }
    return (
        lists
        | {"title": path.stem, "citation": "", "order": 99, "data": {}, "parameters": {}}
        | {"readings": {}}
        | given
    )


def _require_whole(claim: Mapping[str, Any]) -> None:
    further = {"level": ["table", "column"], "direction": ["table"]}.get(claim.get("kind", ""), [])
    if lacking := [key for key in ("text", "kind", *further) if key not in claim]:
        raise LabError(f"The claim {claim.get('text', '')!r} needs a {lacking[0]}.")
