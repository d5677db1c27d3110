"""Zhu, Zhou, Yin, Chen and Liu: match feature words, then take the name nearest to them.

The paper's formulas are lost in our copy, so "nearest" is reconstructed from its prose. Nor does it
print its feature words. `FEATURES` follow its examples, and share the failures that it reports. Its
authors collected their words from the pages that they worked on, so `FITTED_FEATURES` add those
that we found wanting on the development halves of ours.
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
from lab.methods.profiles.name_tagger import tag_names
from lab.pages.page import Page, remove_nodes, visible_text
from lab.text.normalise import unspaced
from lab.text.reuse import reusable

_DATE = r"(\d{4})\s*年\s*(?:(\d{1,2})\s*月)?"
# For each field, a pattern for its feature words. The groups hold the value.
FEATURES = {
    "gender": re.compile(r"(?<!\w)([男女])(?!\w)"),
    "title": re.compile(f"({RANKS})"),
    "supervisor_role": re.compile(f"({ROLES})"),
    # 1962年3月生, or 生于1962年3月
    "birth": re.compile(rf"{_DATE}\w{{0,3}}?生|(?:生于|出生年月)\W{{0,2}}{_DATE}"),
    # 籍贯：江苏扬州, or 江苏扬州人
    "birthplace": re.compile(
        rf"(?:生于|籍贯)\W{{0,2}}([^\W\d]{{2,12}})|((?:{PROVINCES})[^，。；、\n]{{0,8}}?)人"
    ),
}
_FULL_DATE = rf"{_DATE}(?:\d{{1,2}}\s*日)?"
# For each field, patterns to try in turn. The first that matches anywhere gives the value.
FITTED_FEATURES = {
    "gender": [FEATURES["gender"], re.compile("性别([男女])")],
    "title": [
        re.compile(rf"(?:职称\W?|晋升为?|聘为)({RANKS})(?!、)"),  # 职称：教授, 1994年晋升为教授
        re.compile(rf"({RANKS})(?!、(?:{RANKS}))"),  # the last of 助教、讲师、教授
    ],
    "supervisor_role": [FEATURES["supervisor_role"]],
    "birth": [
        re.compile(r"(?<=\w)[（(](\d{4})\.(\d{1,2})[.,]\d{1,2}\s*[-—－]"),  # 某某（1937.12.11- ）
        re.compile(rf"{_FULL_DATE}\w{{0,3}}?生|(?:生于|出生年月)\W{{0,2}}{_DATE}"),
    ],
    "birthplace": [FEATURES["birthplace"], re.compile(r"[祖原]籍([^\W\d]{2,12})")],
}
FEATURE_WORDS = {
    "fitted": FITTED_FEATURES,
    "examples": {field: [pattern] for field, pattern in FEATURES.items()},
}
STEP_7_DROPS = ("name", "any field")
# A tagger may take these for names, which is its fault and not the method's.
_NOT_NAMES = re.compile(f"{RANKS}|{ROLES}|博士|硕士|导师|院士")


def body_text(page: Page, menus: str) -> str:
    """Step 1: the page's visible text, without that of its links if `menus` is "strip".

    The paper lists what it filters out, and ends with "and so on", so it may mean either.
    """
    require_choice("treatment of menus", menus, ("keep", "strip"))
    if menus == "keep" or page.dom.body is None:
        return page.text
    dom = page.copy().dom
    remove_nodes(dom.css("a[href]"))
    return visible_text(dom.body) if dom.body else ""


def feature_fields(text: str, feature_words: str = "fitted") -> Profile:
    """Steps 2 and 3: find the first match of each field's feature words, and note its position.

    Parameters
    ----------
    text
        A page's text.
    feature_words
        "fitted", or only those of the paper's "examples".

    Returns
    -------
    dict
        A `Field` for each of `FEATURES` that matches. The name is not among them.

    Examples
    --------
    >>> from lab.methods.profiles import feature_fields
    >>> feature_fields("王志强，1962年3月生，曾任讲师，现任教授。")
    {'title': Field(value='讲师', evidence='讲师', start=15),
     'birth': Field(value='1962-03', evidence='1962年3月生', start=4)}
    """
    require_choice("set of feature words", feature_words, FEATURE_WORDS)
    fields = {}
    for field, patterns in FEATURE_WORDS[feature_words].items():
        matches = (pattern.search(text) for pattern in patterns)
        if match := next(filter(None, matches), None):
            fields[field] = Field(_value_in(field, match), match[0], match.start())
    return fields


def _value_in(field: str, match: re.Match[str]) -> str:
    """The normalised value in a match of this field's feature words."""
    groups = [group for group in match.groups() if group]
    if field == "birth":
        month = groups[1] if len(groups) > 1 else None
        return normal_date(groups[0], month)
    if field == "supervisor_role":
        return normal_role(groups[0])
    return unspaced(groups[0])


@reusable(on_disk=True)
def name_candidates(text: str, segmenter: str = "surnames") -> list[Field]:
    """Steps 4 and 5: find the words that are tagged as personal names, other than feature words.

    Parameters
    ----------
    text
        A page's text.
    segmenter
        The tagger. "surnames" is jieba with a model of surnames, and "rjieba" and "jieba" are jieba
        alone. "thulac" needs the extra of that name.

    Returns
    -------
    list of Field
        The names, with their positions, in the order of the text.

    Examples
    --------
    >>> from lab.methods.profiles import name_candidates
    >>> [(name.value, name.start) for name in name_candidates("王志强，教授，师从李建国。")]
    [('王志强', 0), ('李建国', 9)]
    """
    features = feature_fields(text).values()
    candidates = []
    for start, word in tag_names(text, segmenter).items():
        name = Field(word, word, start)
        if not _NOT_NAMES.search(word) and not any(_overlap(name, other) for other in features):
            candidates.append(name)
    return candidates


def _overlap(first: Field, second: Field) -> bool:
    return first.start < second.end and second.start < first.end


def paper_profile(
    page: Page,
    limit: int | None = 30,
    segmenter: str = "surnames",
    without: Collection[str] = (),
    menus: str = "strip",
    drops: str = "name",
    feature_words: str = "fitted",
) -> Profile:
    """Extract a profile by the paper's steps 1 to 8: match features, and take the nearest name.

    The defaults are those of the experiment.

    Parameters
    ----------
    page
        The page to read.
    limit
        Step 7 drops what is more than so many characters from all the other fields. The paper gives
        20 to 30. None drops nothing.
    segmenter
        The tagger that proposes names, as in `name_candidates`.
    without
        Names of `FEATURES` to ignore, for an ablation.
    menus
        With "keep" all the page's text is read, and with "strip" no link's text is.
    drops
        What step 7 may drop: the "name", which is what its wording means in step 6, or "any field".
    feature_words
        As in `feature_fields`.

    Returns
    -------
    dict
        A `Field` under the name of each of `PAPER_FIELDS` that was found.

    Examples
    --------
    Of two names, the one nearer to a feature word is chosen.

    >>> from lab.methods.profiles import paper_profile
    >>> page = lab.Page("李建国的学生有很多。王志强，男，后来成为一名教授。")
    >>> {name: field.value for name, field in paper_profile(page).items()}
    {'gender': '男', 'title': '教授', 'name': '王志强'}

    The title is seven characters from the nearest other field, so a limit of five can drop it.

    >>> list(paper_profile(page, limit=5, drops="any field"))
    ['gender', 'name']
    """
    require_choice("thing for step 7 to drop", drops, STEP_7_DROPS)
    text = body_text(page, menus)
    matched = feature_fields(text, feature_words)
    fields = {key: field for key, field in matched.items() if key not in without}
    names = name_candidates(text, segmenter)

    # Step 6. A tie goes to the earlier name.
    if fields and names:
        fields["name"] = min(names, key=lambda name: _distance_to_nearest(name, fields))

    # Step 7.
    if limit is None or len(fields) < 2:
        return fields
    droppable = fields.keys() & {"name"} if drops == "name" else fields.keys()
    too_far = {key for key in droppable if _distance_to_nearest(fields[key], fields) > limit}
    return {key: field for key, field in fields.items() if key not in too_far}


def _distance_to_nearest(field: Field, fields: Profile) -> int:
    """The number of characters between a field and the nearest other one."""
    return min(field.distance(other) for other in fields.values() if other is not field)
