"""Source, author and attachments: read from the lines that frame the body."""

import re

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.body import Reading
from lab.methods.extraction.ours.page_types import furniture
from lab.text.normalise import HAN

_LABELS = {
    "source": "(?:文章|信息|稿件|新闻|本文)?(?<!图片|圖片|数据|资料|资金|经费|项目)[来來] ?源"
    "|出处|供稿(?:单位)?",
    "author": "作 ?者|撰稿人?|撰文|记者|記者|(?<![^\\W\\d])文",
}
_OTHER = (
    "[发發][布佈表稿]|更新|添加|[时時][间間]|日期|[点點][击擊]|[浏瀏][览覽]|[阅閱][读讀]|访问|人气|字[号体]"
    "|(?:责任|責任)?[编編][辑輯]|责编|审核|校对|摄影|录入|通讯员|分享|打印|评论|[图圖]片?"
)
_NEXT = (
    rf"(?:{'|'.join(_LABELS.values())}|{_OTHER})\w{{0,2}} ?[:：/]|{_OTHER}(?= |$)|\d{{4}}[-/.年]"
)
_WORD = r"[^\s|｜【】\[\]:：。，；]"
_SPACES = {  # those within a value: in an English name, and between two authors
    "source": "(?<=[a-z]) (?=[A-Z])",
    "author": rf"(?<=[a-z]) (?=[A-Z])|(?<=[{HAN}]) (?!{_NEXT})(?=[{HAN}]{{2,3}}(?: |$))",
}
# A value runs to a space or the next label, as a page's spans may run together.
_STATED = {
    field: re.compile(
        rf"(?:{label}) ?[:：/｜|] ?"
        rf"(https?://[!-~]+|(?![()（）])(?:(?!{_NEXT}){_WORD}|{_SPACES[field]}){{1,40}})"
    )
    for field, label in _LABELS.items()
}
_NO_ONE = re.compile(r"未知|不详|暂无|无|\d+")


def credit(field: str, reading: Reading) -> str:
    """The "source" or "author": labelled by the headline or the body's end, or else declared."""
    texts, head, kept = reading.page.texts, reading.page.head, reading.kept or reading.heading
    if kept:
        top = reading.heading[0] if reading.heading else kept[0] - cues.FRAME
        above = range(max(top - 2, 0), min(max(kept[0], top), top + 3 * cues.FRAME) + 3)
        for block in [*above, *range(kept[-1] - 1, kept[-1] + cues.FRAME)]:
            if block in reading.heading or not 0 <= block < len(texts):
                continue
            text = texts[block][-150:]
            if text.endswith(("。", "？", "！")):  # in prose, 记者： begins a question
                text = " ".join(re.findall("[（(【][^）)】]*", text))
            elif text.endswith(("：", ":")):  # the value is in the next cell
                text += "".join(texts[block + 1 : block + 2])[:60]
            if found := _STATED[field].search(text):
                value = found[1].rstrip(" /、,")
                if _NO_ONE.fullmatch(value):
                    return ""
                return value if "（" in value or "(" in value else re.split("[)）]", value)[0]
    declared = head.credits[field]
    # Sites often declare their own name or address as every page's author.
    own = field == "author" and (declared in head.title or re.search(r"[@/]|\.\w\w", declared))
    return "" if own else declared


def attachment_blocks(reading: Reading) -> set[int]:
    """Those that link to documents, from the headline to just below the body."""
    span, outside = [*reading.heading, *reading.kept], furniture(reading.page.features)
    if outside[reading.heading].any():  # some sites wrap each article in a form
        outside[:] = False
    first, last, found = min(span, default=0), max(span, default=len(outside)), set()
    for block, href, words in reading.page.layout.links:
        near = first <= block <= last + 2 * cues.FRAME and block < len(outside)
        if near and cues.FILE.search(f"{href} {words}") and not outside[block]:
            found.add(block)
            last = max(last, block)  # a list of them may be long
    return found
