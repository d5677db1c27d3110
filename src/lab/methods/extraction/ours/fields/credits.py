"""A page's source and author: what the lines around its body say, or else what it declares."""

import json
import re
from collections.abc import Iterator

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.fields.labels import ANY_LABEL, AUTHOR, OTHER, REPORTER, SOURCE
from lab.methods.extraction.ours.page_in_lot import FRAME
from lab.methods.extraction.ours.parsing.head import json_ld
from lab.pages.page import Page
from lab.text.normalise import HAN, squeeze
from lab.text.surnames import COMPOUND_SURNAMES, SURNAMES

_MAX_LINE_LENGTH = 150  # of a longer block, only so much of each end is read
_MAX_VALUE_LENGTH = 40
_SENTENCE_ENDS = ("。", "？", "！")
_IN_BRACKETS = re.compile("[（(【][^）)】]*")
_NO_ONE = re.compile(r"未知|不详|暂无|无|\d+|\W+")

# A page's spans may run together, so a value ends at a space or at the start of another label.
_AFTER_LABEL = "[:：/｜|丨]"
_NEXT_LABEL = (
    rf"(?:{ANY_LABEL})\w{{0,2}} ?{_AFTER_LABEL}|(?:{OTHER})(?:[ (（]|$)|\d{{4}}[-/.年]|\d\d?:\d\d"
)
_LETTER = rf"(?!{_NEXT_LABEL})[^\s|｜丨【】\[\]:：。，；]"
_ENGLISH_SPACE = "(?<=[a-z.]) (?=[A-Z][a-z.])"
# After a blank label comes another label, or one of the page's controls.
_UNKNOWN_LABEL = rf"(?:(?!{_NEXT_LABEL})\w){{2,6}}[:：]|分享|打印|保护视力|视力保护"
_VALUE = (
    rf"https?://[!-~]+|(?![()（）]|{_UNKNOWN_LABEL})"
    rf"(?:{_LETTER}|{_ENGLISH_SPACE}){{1,{_MAX_VALUE_LENGTH}}}"
)
_SOURCE = re.compile(rf"(?:{SOURCE}) ?{_AFTER_LABEL} ?({_VALUE})")

_NAME_END = rf"(?=$|[^{HAN}]|报道|報導|{_NEXT_LABEL})"
_CHINESE_NAME = rf"(?:{COMPOUND_SURNAMES}|[{SURNAMES}])(?:[{HAN}]{{1,2}}?| [{HAN}]){_NAME_END}"
_ENGLISH_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z.'-]+){1,2}"
_ROLE = rf"(?:[{HAN}]{{0,6}}?(?:{REPORTER}))"  # such as 见习记者
_AUTHOR_FORMS = [
    re.compile(rf"(?:{AUTHOR}) ?{_AFTER_LABEL} ?{_ROLE}? ?({_VALUE})"),  # 作者：岑屿
    re.compile(rf"(?:{REPORTER}|作者)[:：]? ?(?!{_NEXT_LABEL})({_CHINESE_NAME})"),  # 本报记者 岑屿
    re.compile(rf"(?<![{HAN}])({_CHINESE_NAME}) ?[/／] ?文"),  # 岑屿/文
    re.compile(rf"(?:^|[\W\d] )(?:[Bb]y|Written by|Author:) ({_ENGLISH_NAME})"),
]
_FURTHER_AUTHOR = re.compile(
    rf"( ?[,，、;；/&] ?| and | )(?!{_NEXT_LABEL})(?:{_ROLE} ?)?"
    rf"({_CHINESE_NAME}|{_ENGLISH_NAME})(?! ?[:：])"
)
_PHOTO_CREDIT = re.compile(r" ?/? ?[摄攝](?!影报道)")
_MAX_AUTHORS = 12

_SOURCE_METAS = ["ContentSource", "source", "mediaid"]
_AUTHOR_IN_JSON_LD = re.compile(r'"author"\s*:\s*')
_ID_AND_NAME = re.compile(r'"@id"\s*:\s*"([^"]*)"[^{}]{0,200}?"name"\s*:\s*')
_NOT_A_NAME = re.compile(r"[@/]|\.\w\w")
_MAX_TAG_LENGTH = 30


def source(analysis: Analysis, page: Page) -> str:
    for line in _framing_lines(analysis):
        if match := _SOURCE.search(line):
            return _tidied(match[1])
    declared = next(filter(None, map(page.meta, _SOURCE_METAS)), "")
    return declared or _text_of_tag(page, "a.source, span.source")


def author(analysis: Analysis, page: Page) -> str:
    for line in _framing_lines(analysis):
        if (names := authors_in(line)) is not None:
            return names
    for declared in _declared_authors(page):
        # Sites often declare their own name or address as every page's author.
        if declared and declared not in analysis.head.title and not _NOT_A_NAME.search(declared):
            return declared
    return ""


def authors_in(line: str) -> str | None:
    """Return the authors that a byline names, or None if the line is no byline.

    >>> authors_in("2024-05-13 本报记者 沈听澜 通讯员 顾一苇 来源：青岚日报")
    '沈听澜 顾一苇'
    """
    for form in _AUTHOR_FORMS:
        if match := form.search(line):
            names = _tidied(match[1])
            end = match.start(1) + len(match[1].rstrip(" /、,"))
            for _ in range(_MAX_AUTHORS):
                further = _FURTHER_AUTHOR.match(line, end)
                if further is None or _PHOTO_CREDIT.match(line, further.end()):
                    break
                names += further[1] + further[2]
                end = further.end()
            if not _PHOTO_CREDIT.match(line, end):
                return names
    return None


def _tidied(value: str) -> str:
    value = value.rstrip(" /、,")
    value = re.sub("[(（][^)）]*$", "", value)  # as of 青岚财经（ID：...
    if "（" not in value and "(" not in value:
        value = re.split("[)）]", value)[0]  # the bracket closes around the label
    return "" if _NO_ONE.fullmatch(value) else value


def _framing_lines(analysis: Analysis) -> Iterator[str]:
    """Yield what may be a credit in the blocks by the headline, and then by the body's end."""
    body = analysis.body or analysis.headline
    if not body:
        return
    top = analysis.headline[0] if analysis.headline else body[0] - FRAME
    opening = min(max(body[0], top), top + 3 * FRAME)
    above = range(top - 2, opening + 3)
    below = range(body[-1] - 1, body[-1] + FRAME)
    for block in [*above, *below]:
        if block in analysis.headline or not 0 <= block < len(analysis.texts):
            continue
        text = analysis.texts[block]
        if block > body[-1] and analysis.is_heading(block):  # of another article
            break
        if len(text) > _MAX_LINE_LENGTH or any(stop in text for stop in _SENTENCE_ENDS):
            yield from _credits_in_prose(text)
        elif _has_its_value_below(analysis, block):
            yield text + analysis.texts[block + 1]
        else:
            yield text


def _credits_in_prose(text: str) -> Iterator[str]:
    """In prose, 记者： begins a question. A credit is in brackets, or after the last sentence."""
    for end in (text[:_MAX_LINE_LENGTH], text[-_MAX_LINE_LENGTH:]):
        yield from _IN_BRACKETS.findall(end)
    yield re.split("[。？！]", text)[-1][-_MAX_LINE_LENGTH:]


def _has_its_value_below(analysis: Analysis, block: int) -> bool:
    """Whether a block is only a label, whose value is in the next cell. Else the label is blank."""
    label = analysis.texts[block]
    is_bare_label = label.endswith(("：", ":")) and not re.search("[:：].", label)
    if not is_bare_label or block + 1 not in analysis.blocks_around(block):
        return False
    is_cell = analysis.style(block + 1).startswith(("td", "dd"))
    opens_the_body = block + 1 in analysis.body and block not in analysis.body
    if block + 1 in analysis.headline or (opens_the_body and not is_cell):
        return False
    if analysis.style(block).startswith("li"):  # the next item has a label of its own
        return False
    value = analysis.texts[block + 1]
    is_short = len(value) <= _MAX_VALUE_LENGTH or value.startswith("http")
    return is_short and not re.search("[：。？！]|: ", value)


def _declared_authors(page: Page) -> Iterator[str]:
    yield page.meta("author")
    yield _text_of_tag(page, "[rel=author]")
    yield ", ".join(_authors_in_json_ld(json_ld(page)))


def _text_of_tag(page: Page, selector: str) -> str:
    element = page.dom.css_first(selector)
    text = squeeze(element.text()) if element else ""
    return text if len(text) < _MAX_TAG_LENGTH and not re.search(r"[:：\d]", text) else ""


def _authors_in_json_ld(schema: str) -> list[str]:
    """Return the names in the first "author" that has any: a text, an object, or a list of them."""
    for key in _AUTHOR_IN_JSON_LD.finditer(schema):
        value = _json_at(schema, key.end())
        people = value if isinstance(value, list) else [value]
        names = [_name_of(person, schema) for person in people]
        if found := [squeeze(name) for name in names if isinstance(name, str) and name.strip()]:
            return found
    return []


def _name_of(person: object, schema: str) -> object:
    """A person may be only an "@id", which another object of the page has together with a name."""
    if not isinstance(person, dict):
        return person
    if "name" in person or "@id" not in person:
        return person.get("name")
    for match in _ID_AND_NAME.finditer(schema):
        if match[1].replace("\\/", "/") == person["@id"]:
            return _json_at(schema, match.end())
    return None


def _json_at(schema: str, position: int) -> object:
    try:
        return json.JSONDecoder(strict=False).raw_decode(schema, position)[0]
    except (ValueError, RecursionError):
        return None
