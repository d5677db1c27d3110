"""Patterns that tell a person's page from other pages, and its parts from one another."""

import re

from lab.methods.profiles.ours.patterns.common import (
    RANK,
    ROLE,
    any_word_padded,
    first_character_test,
)
from lab.methods.profiles.ours.patterns.names import SURNAME_AND_GIVEN_NAME
from lab.text.normalise import HAN

# Signs of a person.

# A word that states some fact about a person. The group that matched is the kind of fact.
# A new word's first character must be among `_FACT_STARTS`, or the word is never tried.
_FACT_STARTS = (
    "教 研 副 助 讲 工 高 主 实 编 正 博 硕 院 毕 现 曾 历 职 性 男 女 生 出 学 专 从 @ 个 籍 先"
)
FACT = re.compile(
    first_character_test(_FACT_STARTS) + rf"(?:(?P<rank>{RANK}|职 ?称|院士)|"
    r"(?P<calling>[专学]家[，。 \n])|"
    rf"(?P<role>{ROLE})|"
    r"(?P<email>@)|"
    r"(?P<schooling>毕业于|[博硕学]士(?![后生研点])|学历|教育(?:经历|背景))|"
    r"(?P<post>[现曾历]任|工作[经简履]历|个人简[介历])|"
    r"(?P<topic>研究(?:方向|领域|兴趣)|从事)|"
    rf"(?P<personal>性 ?别|(?<![{HAN}])(?<!男.)[男女][，,。\n](?!女)|先生|女士|"
    r"出生|生于|生(?<=[年月日]生)[，,。]|籍 ?贯))"
)
RANK_OR_ROLE = re.compile(f"{RANK}|{ROLE}|院士")

# Signs, in its title, that a page is about nobody.

# An event or announcement: 通知 (notice), 讲座 (lecture), 招聘 (recruitment), 新闻 (news).
EVENT = re.compile(
    "通[知报告]|公[告示]|名单|讲座(?!教授)|[作做]客|邀请|报告|举[行办]|召开|招聘|新闻(?![与传学系])|专访|—[记访]"
)
# The punctuation of a news headline: 沈砚舟：一条河，一辈子.
HEADLINE = re.compile("[，！？“《]|：[^-_|—]{8}")
# Twelve characters or more in a row, which do not end as the name of a site does, in 院 or 网.
LONG_TITLE_PART = re.compile(
    rf"[{HAN}]{{12}}(?<![院系所室页网心学部介息站台局厅馆])(?<!系统|政府|公司|员会)(?![{HAN}])"
)
HOME_PAGE = re.compile(r"(?<![^\W_])(?:网站|官网)?首页(?![^\W_])")  # 首页, as a part of its own

# Signs, in its text, that a page is about nobody.

# A line that heads a notice, such as 关于拟聘人员的公示, but not the menu's entry 通知公告.
NOTICE_HEADING = re.compile(
    r"(?!通知公告\n)[^\n。，：:]{0,50}(?:通[知告]|公[告示]|启事|简章|名单|办法|[招诚]聘|招[募收]|答辩)"
    r"[^\n。，：:]{0,20}\n"
)
# The wording of notices and job adverts: 申请人 (applicant), 待遇 (pay), 截止 (deadline).
NOTICE_WORD = re.compile(
    r"各[^\n]{1,12}[:：]\n|申[请报]人|应聘|[招诚]聘|岗位|待遇|[年月]薪|[须应需]具[有备]|请于|"
    r"[以之]后出生|岁以下|不限|答辩|截止|报名|特此|现将|材料[发报提]|任职[要条资]|公示期"
)
# The wording of news stories: 近日 (recently), 记者 (reporter), or a line that opens with a day.
STORY_WORD = re.compile(
    r"[近昨]日|日前|记者|通讯员|[报网]讯|举[行办]|召开|出席|表示|同学们|[说道]：|"
    r"[报主演][告讲]人|嘉宾|候选人|\n\d{0,4}年?\d\d?月\d\d?日[上下晚，]"
)
# How an organisation describes itself: 成立于 (founded in), 现有 (now has), 12人 (12 people).
ORGANISATION_WORD = re.compile(
    r"成立于|始建|起源|现有|拥有(?!.{0,12}(?:经验|学位))|\d[名人]|应聘|任职要求|[我本](?:公司|实验室)"
)

# The parts of a page that are not about its subject.

# A line after which the page turns to other things: 版权所有 (copyright), 团队成员 (team members).
CLOSING_LINE = re.compile(
    r"\n(?:版权所有|Copyright|©|友情链接|[上下]一[篇条]|相关(?:新闻|文章|人物)|"
    r"(?:团队|课题组|家庭)成员[:：]?\n|其他(?:教师|专家|导师))"
)
# The date beside a link in a list: 2020-05-06, 05-06.
LINK_DATE = re.compile(r"\d{4}[-年./]\d\d?[-月./]\d\d?日?|(?<!\d)\d\d-\d\d(?!\d)")
BREADCRUMBS = re.compile(r"当前的?位置|首页 ?[>»›→]")  # "you are here", "home >"

# The words that bring in someone else, and a pattern for how much of the text after them is theirs.
_RELATIONS = {
    # An adviser's or student's labelled line, but not the subject's own role: 博士生导师：是.
    "导师 博士生导师 硕士生导师 博士导师 硕士导师 指导教师 指导老师 博士生 硕士生 博士后 研究生 "
    "学生 合作者": r"[:：](?!\s?(?:是|[博硕][士导]))(?:\n(?=.{0,40}(?:\n|$)))?[^\n。；]{0,200}",
    # An editor's or contact's labelled line.
    "编辑 撰稿 撰稿人 审核 审核人 联系人": r"[:：][^\n。；]{0,40}",
    # The link to the previous or the next page.
    "上一条 下一条 上一篇 下一篇 上一个 下一个 上一位 下一位 上一页 下一页 前一篇 后一篇": (
        r" ?[:：】\]）)]\n?[^\n]{0,200}"
    ),
    "« ‹ ←": r"[^\n]{0,200}",
    # The sentence about a relative or pupil.
    "父亲 母亲 祖父 其父 其母 其妻 其夫 其子 其女 其兄 其弟 妻子 丈夫 夫人 儿子 女儿 其学生 的学生 "
    "弟子": r"[^\n。；]{0,80}",
    # The clause after "studied under" or "trained".
    "师从 师承 受业于 跟随 导师为 导师是 导师系 培养了 培养出 培养的 指导的": r"[^\n。；，,]{0,60}",
    # A name with its rank, after "with" or "assisted": 协助裴鹤汀教授.
    "与 和 同 随 导师 协助 邀请": rf" ?{SURNAME_AND_GIVEN_NAME}(?<![院系所学部室]) ?(?:{RANK})",
}
_ANY_RELATION = "|".join(
    f"(?:{any_word_padded(words)}){rest}" for words, rest in _RELATIONS.items()
)
ABOUT_SOMEONE_ELSE = re.compile(first_character_test(" ".join(_RELATIONS)) + f"(?:{_ANY_RELATION})")
