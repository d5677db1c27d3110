"""What people call their columns."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lab.errors import LabError, require_choice
from lab.text.normalise import simplified

# If a table has two names of one column, the earlier name here wins.
NAMES = {
    "id": "id 编号 threadid tid 帖子id 主题id 帖子编号 主题编号 docid 文章id 序号",
    "url": "url 网址 链接 link",
    "html": "html 网页 源码 源代码 网页源码 页面",
    "title": "title 标题 headline 题目 新闻标题 帖子标题 文章标题 subject",
    "text": "text 正文 body content 内容 文本 帖子内容 新闻内容 回复内容 评论内容 简介 sentence",
    "description": "description 描述 摘要 abstract",
    "keywords": "keywords 关键词 关键字",
    "anchors": "anchors 链接文本 锚文本",
    "label": "label 类别 分类 标签 category class 类目 栏目 话题 topic",
    "time": "time 发布时间 发帖时间 发表时间 回复时间 评论时间 datetime timestamp published "
    "createdat 创建时间 时间 date 发布日期 日期",
    "date": "date 日期 发布日期 发帖日期 回复日期",
    "clicks": "clicks 点击 点击数 点击量 点击次数 views 浏览 浏览量 浏览数 阅读 阅读量 阅读数 查看",
    "comments": "comments 评论数 回复数 replies 回帖数 评论量 回复量 评论 回复",
    "pictures": "pictures 图片数 images",
    "thread": "thread threadid 帖子id 主题id tid 帖子编号 主题编号 主帖id 所属帖子 帖子 主题",
    "above": "above higher winner 较热",
    "below": "below lower loser 较冷",
    "page": "page id 页面 文件 文件名 file path 路径 编号 url 网址",
    "body": "body text 正文 content 内容",
    "parent": "parent 父页面 父节点 上级",
    "name": "name 姓名",
    "gender": "gender 性别",
    "rank": "title 职称",
    "supervisor_role": "supervisorrole 导师类别 导师资格",
    "birth": "birth 出生年月 出生日期",
    "birthplace": "birthplace 出生地 籍贯",
}


def _key(heading: str, exact: bool = False) -> str:
    """Without case, width, spacing, punctuation or, unless `exact`, a remark in brackets."""
    plain = simplified(unicodedata.normalize("NFKC", heading[:200])).lower()
    return re.sub(r"[\W_]", "", plain if exact else re.sub(r"(?<=\w)\s*\(.*\)\s*$", "", plain))


@dataclass(frozen=True)
class Shape:
    """The columns that a job reads. It needs one from each group of `needed`.

    `named` maps any of them to the user's own heading. With `bare_lines`, a text file may have no
    header: one text a line, perhaps with a label before or after a tab.
    """

    columns: Sequence[str]
    needed: Sequence[Sequence[str]]
    named: Mapping[str, str] = field(default_factory=dict)
    bare_lines: bool = False

    def __post_init__(self) -> None:
        for column in self.named:
            require_choice("column", column, self.columns)

    def find(self, headings: Sequence[str]) -> dict[str, list[int]]:
        """The positions at which each column's best name stands."""
        named = {column: _key(heading, exact=True) for column, heading in self.named.items()}
        exact = [_key(heading, exact=True) for heading in headings] if named else []
        usual = [
            "" if named and exact[position] in named.values() else _key(heading)
            for position, heading in enumerate(headings)
        ]
        found = {}
        for column in self.columns:
            names, keys = (
                ([named[column]], exact) if column in named else (NAMES[column].split(), usual)
            )
            if name := next((name for name in names if name in keys), None):
                found[column] = [position for position, key in enumerate(keys) if key == name]
        return found

    def missing(self, headings: Sequence[str]) -> Sequence[str]:
        found = self.find(headings)
        groups = [*([column] for column in self.named), *self.needed]
        return next((group for group in groups if not found.keys() & set(group)), [])

    def positions(self, headings: Sequence[str], place: str) -> dict[str, int]:
        if group := self.missing(headings):
            wanted = " or ".join(repr(self.named.get(column, column)) for column in group)
            seen = ", ".join(repr(heading[:20]) for heading in headings[:12])
            raise LabError(
                f"{place} has no column {wanted} among {seen}; "
                f"name yours with --column {group[0]}=HEADING."
            )
        found = self.find(headings)
        for first, *others in found.values():
            if others:
                twins = f"{headings[first]!r} and {headings[others[0]]!r}"
                raise LabError(f"{place} has two columns, {twins}; rename one, or use --column.")
        return {column: positions[0] for column, positions in found.items()}
