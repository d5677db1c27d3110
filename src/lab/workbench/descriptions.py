"""A paper's `.toml`, read and checked so that no slip in it passes unnoticed."""

import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from lab.errors import LabError, require_choice


class Description(TypedDict):
    """What a paper's `.toml` says. docs/your-paper.md explains each key to its authors."""

    title: str
    citation: str
    order: int  # the paper's place in the report
    datasets: list[str]
    yours: NotRequired[list[str]]  # the data sets for which a user's own data can stand
    reader: NotRequired[str]  # the function that reads a user's own data
    needs: list[str]  # further columns that a cell may name in `# needs:`
    deviations: list[str]
    stand_ins: list[str]  # deviations that hold only for the workbench's own data
    data: dict[str, dict[str, Any]]  # data sets that are not in the catalogue
    parameters: dict[str, dict[str, Any]]  # the rules of each parameter
    readings: dict[str, dict[str, Any]]
    benchmarks: dict[str, str]  # the function that makes each, the main one first
    report: dict[str, Any]  # what a report says of the paper, and which results it puts first
    claims: list[dict[str, Any]]  # each is followed by its checks


# A schema is an example of a valid value, so a dict stands for a table and a list for a list.
_TEXT = ""
_TRUE_OR_FALSE = True
_WHOLE_NUMBER = 0
_ANYTHING = None
_ANY_KEY = "*"

_RULES_SCHEMA = dict.fromkeys(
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
    ],
    _ANYTHING,
)
_CLAIM_SCHEMA = {
    "text": _TEXT,
    "kind": _TEXT,
    "table": _TEXT,
    "column": _TEXT,
    "note": _TEXT,
    "measure": _TEXT,
    "source": _TEXT,
    "row": {_ANY_KEY: _ANYTHING},
    "settings": {_ANY_KEY: _ANYTHING},
    "own": {_ANY_KEY: _ANYTHING},
    "paper": _ANYTHING,
    "bar": _ANYTHING,
    "at_most": _TRUE_OR_FALSE,
    "baseline_wins": _TRUE_OR_FALSE,
    "needs": [_TEXT],
    "higher_is_better": _TRUE_OR_FALSE,
    "survey": _TRUE_OR_FALSE,
}
_CLAIM_WITH_CHECKS_SCHEMA = _CLAIM_SCHEMA | {"checks": [_CLAIM_SCHEMA]}
_READING_SCHEMA = {
    "values": [_ANYTHING],
    "means": [_TEXT],
    "why": _TEXT,
    "crossed": _TRUE_OR_FALSE,
    "imports": {_ANY_KEY: _TEXT},
}
_ORIGIN_SCHEMA = dict.fromkeys(
    ["repo", "commit", "paths", "list", "blobs", "url", "sha256", "size"], _ANYTHING
)
_DATASET_SCHEMA = {
    "summary": _TEXT,
    "credit": _TEXT,
    "licence": _TEXT,
    "loader": _TEXT,
    "sample": _TEXT,
    "digest": _TEXT,
    "file": _TEXT,
    "size": _WHOLE_NUMBER,
    "origin": _ORIGIN_SCHEMA,
    "details": {_ANY_KEY: _ANYTHING},
}
_REFERENCE_SCHEMA = {"authors": [_TEXT]} | dict.fromkeys(
    ["title", "journal", "school", "year", "volume", "issue", "pages"], _TEXT
)
_REPORT_SCHEMA = {
    "authors": _TEXT,
    "year": _TEXT,
    "proposes": _TEXT,
    "method": [_TEXT],
    "data": _TEXT,
    "published": [_TEXT],
    "produced": [_TEXT],
    "errors": [_TEXT],
    "score": _TEXT,
    "examples": {"table": _TEXT, "method": _TEXT},
    "reference": _REFERENCE_SCHEMA,
    "terms": {_ANY_KEY: _TEXT},
}
_SCHEMA = {
    "report": _REPORT_SCHEMA,
    "title": _TEXT,
    "citation": _TEXT,
    "order": _ANYTHING,
    "reader": _TEXT,
    "datasets": [_TEXT],
    "yours": [_TEXT],
    "needs": [_TEXT],
    "deviations": [_TEXT],
    "stand_ins": [_TEXT],
    "data": {_ANY_KEY: _DATASET_SCHEMA},
    "parameters": {_ANY_KEY: _RULES_SCHEMA},
    "claims": [_CLAIM_WITH_CHECKS_SCHEMA],
    "readings": {_ANY_KEY: _READING_SCHEMA},
    "benchmarks": {_ANY_KEY: _TEXT},
}
_TYPE_NAMES = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "a table",
}
_FURTHER_KEYS_OF_CLAIM = {"level": ["table", "column"], "direction": ["table"]}
# An unknown key at the top is taken for a typing slip if it is this similar to one of ours.
_SLIP_SIMILARITY = 0.8
_LAST_IN_ORDER = 99


def read_description(path: Path) -> Description:
    """Read and check a paper's `.toml`, and fill in what it leaves out.

    A key of the author's own, such as `doi`, may stand at the top, if it is unlike any of ours.
    """
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _check_types(content)
        content["claims"] = list(_with_checks(content.get("claims", [])))
        _check_content(content)
    except ValueError as error:
        raise LabError(f"{path}: {error}") from error
    defaults = Description(
        title=path.stem,
        citation="",
        order=_LAST_IN_ORDER,
        datasets=[],
        needs=[],
        deviations=[],
        stand_ins=[],
        data={},
        parameters={},
        readings={},
        benchmarks={},
        report={},
        claims=[],
    )
    return cast(Description, defaults | content)


def _check_types(content: Mapping[str, Any]) -> None:
    meant_as_ours = {
        key: value
        for key, value in content.items()
        if get_close_matches(key, _SCHEMA, n=1, cutoff=_SLIP_SIMILARITY)
    }
    _check_against(_SCHEMA, meant_as_ours, name="")


def _with_checks(claims: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield each claim, and after it each of its checks as a claim of its own.

    A check takes from its claim what it does not say itself, and its text ends that of the claim.
    """
    for entry in claims:
        claim = {key: value for key, value in entry.items() if key != "checks"}
        yield claim
        for check in entry.get("checks", []):
            if "text" not in check or len(check) == 1:
                raise LabError(
                    f"Each check of the claim {claim.get('text', '')!r} needs a text, and "
                    "something that differs from the claim."
                )
            not_inherited = {"note", "own"}
            if check.keys() & {"kind", "paper", "bar"}:  # it has another figure to reach, or none
                not_inherited |= {"paper", "bar"}
            inherited = {key: value for key, value in claim.items() if key not in not_inherited}
            whole_text = f"{claim.get('text', '')} ({check['text']})"
            yield inherited | check | {"text": whole_text, "check": check["text"]}


def _check_content(content: Mapping[str, Any]) -> None:
    claims = content["claims"]
    for claim in claims:
        _require_claim_keys(claim)
    for name, reading in content.get("readings", {}).items():
        if len(reading.get("values", [])) < 2 or not reading.get("why", "").strip():
            raise LabError(f"The reading {name} needs two values or more, and a why.")
        if len(reading.get("means", reading["values"])) != len(reading["values"]):
            raise LabError(f"The reading {name} needs one text in means for each of its values.")
    texts = [claim["text"] for claim in claims]
    if "readings" in content and len(set(texts)) < len(texts):
        raise LabError("Two claims have one text, so their readings could not be told apart.")


def _check_against(schema: Any, value: Any, name: str) -> None:
    """Refuse a value that has another type than the schema, or a key that the schema lacks."""
    if schema is _ANYTHING:
        return
    if not isinstance(value, type(schema)):
        raise LabError(f"{name} must be {_TYPE_NAMES[type(schema)]}.")
    if isinstance(schema, list):
        for item in value:
            _check_against(schema[0], item, f"Each of {name}")
    elif isinstance(schema, dict):
        for key, item in value.items():
            if _ANY_KEY in schema:
                _check_against(schema[_ANY_KEY], item, key)
            else:
                require_choice("key", key, schema)
                _check_against(schema[key], item, key)


def _require_claim_keys(claim: Mapping[str, Any]) -> None:
    required = ["text", "kind", *_FURTHER_KEYS_OF_CLAIM.get(claim.get("kind", ""), [])]
    for key in required:
        if key not in claim:
            raise LabError(f"The claim {claim.get('text', '')!r} needs a {key}.")
