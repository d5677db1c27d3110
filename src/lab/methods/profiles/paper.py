"""Zhu, Zhou, Yin, Chen and Liu: match feature words, then take the name nearest to them.

The paper does not print its feature words. These patterns are reconstructed from its examples
and from the failures that it reports, which they share.
"""

import re
from collections.abc import Collection

from lab.errors import require_choice
from lab.methods.profiles.fields import (
    PROVINCES,
    RANKS,
    ROLES,
    Field,
    Profile,
    normal_date,
    normal_role,
)
from lab.pages.page import Page, remove, visible_text
from lab.text.normalise import unspaced
from lab.text.reuse import reusable
from lab.text.segment import tagger

_DATE = r"(\d{4})\s*年\s*(?:(\d{1,2})\s*月)?"
FEATURES = {
    "gender": re.compile(r"(?<!\w)([男女])(?!\w)"),
    "title": re.compile(f"({RANKS})"),
    "supervisor_role": re.compile(f"({ROLES})"),
    "birth": re.compile(rf"{_DATE}\w{{0,3}}?生|(?:生于|出生年月)\W{{0,2}}{_DATE}"),
    "birthplace": re.compile(
        rf"(?:生于|籍贯)\W{{0,2}}([^\W\d]{{2,12}})|((?:{PROVINCES})[^，。；、\n]{{0,8}}?)人"
    ),
}
# jieba tags some of these as names, which is the tagger's fault and not the method's.
_NOT_NAMES = re.compile(f"{RANKS}|{ROLES}|博士|硕士|导师|院士")


def body_text(page: Page, menus: str) -> str:
    """Step 1. The paper lists what it filters out, and ends with "and so on"."""
    require_choice("treatment of menus", menus, ("keep", "strip"))
    if menus == "keep" or page.dom.body is None:
        return page.text
    dom = page.dom.clone()
    remove(dom.css("a[href]"))
    return visible_text(dom.body) if dom.body else ""


def feature_fields(text: str) -> Profile:
    """Steps 2 and 3: the first match of each field's feature words, with its position."""
    found = {}
    for field, pattern in FEATURES.items():
        if match := pattern.search(text):
            value, month, *_ = [*filter(None, match.groups()), None]
            assert value is not None
            if field == "birth":
                value = normal_date(value, month)
            elif field == "supervisor_role":
                value = normal_role(value)
            found[field] = Field(unspaced(value), match[0], match.start())
    return found


@reusable()
def name_candidates(text: str, segmenter: str = "rjieba") -> list[Field]:
    """Steps 4 and 5: the words tagged as personal names, other than feature words."""
    features = feature_fields(text).values()
    candidates, position = [], 0
    for word, tag in tagger(segmenter)(text):
        if tag.startswith("nr") and len(word) > 1 and not _NOT_NAMES.search(word):
            name = Field(word, word, position)
            if not any(name.start < other.end and other.start < name.end for other in features):
                candidates.append(name)
        position += len(word)
    return candidates


def paper_profile(
    page: Page,
    limit: int | None = 30,
    segmenter: str = "rjieba",
    without: Collection[str] = (),
    menus: str = "keep",
) -> Profile:
    """Steps 1 to 8. `limit` is the distance past which a field is dropped; None keeps all.

    `without` names features to ignore, for ablation. With `menus="strip"`, no link's text is read.
    """
    text = body_text(page, menus)
    fields = {k: field for k, field in feature_fields(text).items() if k not in without}
    names = name_candidates(text, segmenter)
    if fields and names:  # step 6; a tie goes to the earlier name
        fields["name"] = min(names, key=lambda name: min(map(name.distance, fields.values())))
    if limit is None or len(fields) < 2:
        return fields
    return {  # step 7
        key: field
        for key, field in fields.items()
        if any(field.distance(other) <= limit for other in fields.values() if other is not field)
    }
