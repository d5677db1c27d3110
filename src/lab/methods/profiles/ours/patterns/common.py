"""Pieces of regular expressions that several of the patterns share. None is compiled here."""

import re

from lab.methods.profiles.fields import RANKS, ROLES
from lab.text.normalise import HAN


def any_word_padded(words: str) -> str:
    """A pattern for any of the words, even if a table has padded it with spaces, as in 姓 名.

    >>> any_word_padded("姓名 性别")
    '姓 ?名|性 ?别'
    """
    return "|".join(" ?".join(map(re.escape, word)) for word in words.split())


def first_character_test(words: str) -> str:
    """A lookahead for the words' first characters, which spares trying each word at each position.

    >>> first_character_test("姓名 性别")
    '(?=[姓性])'
    """
    first_characters = "".join(word[0] for word in words.split())
    return f"(?=[{first_characters}])"


END_OF_HAN = rf"(?![{HAN}])"  # no Chinese character follows

# A date, with the groups `year` and `month`: 1962年3月, 1962.3.14, 一九六二年三月, 民国51年.
_NUMERAL = "[〇○零一二三四五六七八九]"
_YEAR = (
    r"(?:民国 ?)?(?<!\d)(?P<year>"
    r"(?:[1１][89８９]|[2２][0０])\d\d(?!\d{5})|"  # 1962, but not the start of a long number
    rf"[一二]{_NUMERAL}{{3}}|"  # 一九六二
    r"(?:(?<=民国)|(?<=民国 ))\d\d?(?= ?年))"  # the 51 of 民国51年
)
_MONTH = r" ?[年./．／-]? ?(?P<month>\d\d?|十[一二]?|[一二三四五六七八九元正](?= ?月))"
_DAY = r" ?[月./,．／-]? ?(?:\d\d?|[初一二三四五六七八九十廿]{1,3}(?=日)) ?[日号]?"
DATE = rf"{_YEAR}(?:{_MONTH}(?:{_DAY}| ?月)?(?!\d)|(?!\d)(?: ?年)?)"
DATE_WITHOUT_GROUPS = re.sub(r"\?P<\w+>", "?:", DATE)

# A rank, which is the value of the field `title`. These add other professions' ranks, such as
# 主任医师 (chief physician), to those that the paper's method knows.
RANK = (
    r"(?:教授|研究员)级高(?:级(?:工程|建筑|会计|经济)师|工)|正高级(?:工程师|实验师)|副?研究馆员|"
    r"副?主任(?:中?[医药]|[护技])师|主治中?医师|主管[护药技]师|"
    rf"高工|副?编审|高级(?:经济师|会计师|农艺师|建筑师)|助理(?:工程师|实验师)|{RANKS}"
)
# A supervisor's role. These add joint forms, such as 博士、硕士生导师, to the paper's.
ROLE = rf"博士?(?:研究)?生?[/和及、]?硕士(?:研究)?生?导师|[博硕]士生(?:研究生导师|指导教师)|{ROLES}"

# A label or section heading of a staff page, such as 教育背景 (education) or 电话 (telephone).
# These still divide a page into parts when its line breaks are lost.
ANY_HEADING = (
    # A first word...
    "(?:个人|教师|教育|工作|学习|研究|科研|学术|主要|联系|办公室?|通[讯信]|电子|所[属在]|代表性?|社会|"
    "招生|荣誉|获奖|教学|发表|开设|[主讲][授讲]|毕业|出生|行政|政治)"
    # ...with a second.
    "(?:简[介历]|背景|[经履]历|方[向式]|领域|"
    "兴趣|成果|项目|电话|地[址点]|邮[件箱]|主页|部门|单位|院[系校]|系所|科室|论[文著]|著作|[兼任]职|课程|[概情]况|"
    "称号|年月|日期|职务|面貌)|"
    # Or a whole label.
    "(?:个人|基本|招生)信息|姓 ?名|性 ?别|职 ?[称务]|学 ?历|籍 ?贯|"
    "电 ?话|传 ?真|邮 ?[箱编]|(?i:e-?mail)"
)
