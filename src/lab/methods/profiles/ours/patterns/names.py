"""Patterns for personal names, and for what stands before and after them."""

import re

from lab.methods.profiles.fields import PROVINCES
from lab.methods.profiles.ours.patterns.common import (
    ANY_HEADING,
    DATE_WITHOUT_GROUPS,
    END_OF_HAN,
    RANK,
    ROLE,
)
from lab.text.normalise import HAN
from lab.text.surnames import COMPOUND_SURNAMES, SURNAMES

_HAN = f"[{HAN}\U00020000-\U0003134f]"  # with the rare characters that only names have

# What a name is made of.

SURNAME_AND_GIVEN_NAME = rf"(?:[{SURNAMES}]|{COMPOUND_SURNAMES}) ?{_HAN}{{1,2}}?"
# The longest run of characters that could be a name.
NAME = re.compile(
    rf"{_HAN}{{1,7}}+(?:[·•]{_HAN}{{1,7}}){{1,2}}|"  # 阿依娜·砚木
    rf"{_HAN} {_HAN} {_HAN}{END_OF_HAN}|"  # 沈 砚 舟
    rf"{_HAN} ?{_HAN}{{1,4}}"  # 沈砚舟, 岑 屿
)
# A name in the characters that spell Tibetan, Uyghur and Mongolian names: 索朗平措.
TRANSLITERATED_NAME = re.compile(
    "[阿艾巴白贝布才仓措次达丹德登迪顿多额尔嘎噶尕格贡古哈合吉加坚金卡克库拉朗勒力丽利隆伦罗洛"
    "玛买麦曼梅姆木穆娜纳尼努帕平普其恰琼曲热仁日如萨赛桑沙斯松索塔泰特提图吐瓦旺乌吾西希夏雅亚"
    "央依伊益泽增扎珍珠卓孜宗]{3,5}"
)
# Common given names, mostly women's, that end in the word for a man.
GIVEN_NAME_LIKE_A_GENDER = re.compile("[亚胜若冠赛雅娅盛]男$")
GENDER_NEXT = re.compile(rf"[\s，,（(][男女]{END_OF_HAN}")

# An office that someone holds: 院长 (dean), 书记 (secretary), 经理 (manager).
_POST = (
    "(?:[省市州县区镇乡部厅局司处科院校所馆台会行队事书]长|书记|主任|主席|常委|[委成]员|"
    "经理|总[裁监]|[巡调][视研]员|助理)"
)
# What no name holds: a rank, a heading, a post, a form of address, or an ending such as 系 or 的.
NOT_NAME = re.compile(
    f"{RANK}|{ANY_HEADING}|{_POST}$|[现曾历][任为]|[博硕学院]士|先生|女士|同志|[导教老]师|简[介历]|"
    "^[男女]|^.学$|高级$|[特长准预]聘$|[的系与及等室所院部族]$|[专学]家|毕业|^曾[在于]|医师"
)

# A name in running text.

# What a name may start after. The group that matched says which it is.
BEFORE_NAME = re.compile(
    r"(?:(?P<line>\n)|"
    r"(?P<sentence>。 ?)|"
    r"(?:简[介历]|介绍|[人本]信息)[】\]:： ]{0,2}|"  # a heading, which has no group: 个人简介：
    rf"(?P<post>{_POST}[:： ]{{0,2}})|"  # 院长：
    r"(?P<self>我[是叫]|本人[是叫]?|名字[是叫])|"  # "I am", "my name is"
    r"(?P<space>[ >»（(]))"
    rf"(?={_HAN})"
)
# What follows a name. Each of its three parts is optional, so it always matches.
AFTER_NAME = re.compile(
    # First, the name again in Latin letters: （Yunhe Tao）.
    r"(?P<alias> ?[（(]?[A-Za-z][A-Za-z ,.-]{2,30}+[）)]?)?"
    # Second, spaces and punctuation.
    r"(?P<gap>[ ，,:：、。（()）\n|/]{0,3})"
    # Third, one of the following.
    # A gender, ethnic group, birth or native place: 男, 汉族, （1962- ）.
    rf"(?:(?P<personal>[男女]性?(?![{HAN}]|[ ，,、/]女)|[汉回满]族|"
    rf"出?生于|{DATE_WITHOUT_GROUPS} ?出?生|(?<=[（(]) ?{DATE_WITHOUT_GROUPS}\.? ?[-—–－~～]|"
    rf"(?:{PROVINCES}).{{0,6}}人[，。])|"
    # A style of address: 先生 (Mr), a degree, a rank or a role.
    r"(?P<style>先生|女士|同志|老师|院士|(?:.学)?[博硕]士|"
    rf"(?:[特长准预][聘任]|讲席)?(?:{RANK})|{ROLE})|"
    rf"(?P<heading>{ANY_HEADING}|简介)|"
    r"(?P<year>于?\d{4})|"
    r"(?P<verb>[现曾历][任为]|[是系从在]|毕业于|长期|主要|目前)|"  # 现任, "is now"
    rf"(?P<calling>[{HAN}、]{{1,30}}[专学]家)|"  # a profession: 桥梁专家, "bridge expert"
    rf"(?P<employer>[{HAN}]{{2,10}}(?:大学|学院|研究[所院]))|"  # 澄湾大学
    r")"  # or nothing
)
# The end of a line that labels something other than a name, such as 籍贯 (native place).
LABEL_LINE_END = re.compile(r"(?:[:：]|专业|籍贯|生地|院校|单位|部门|职务|学科|面貌|方向|领域)\n$")
NAME_LINE = re.compile(rf"\n{SURNAME_AND_GIVEN_NAME}\n")  # a line that is only a name


def name_as_title_part(name: str) -> str:
    """A pattern for the name as one part of a page's title, as in 岑屿的个人主页 - 澄湾大学."""
    padded_name = " ?".join(name)
    return (
        rf"(?<![^\W_]){padded_name} ?(?:教授|院士|老师|博士)?"
        r"(?:的?(?:个人|教师)?(?:主页|简[介历])|(?![^\W_]))"
    )


# A name in a cell of a user's table.

# What may stand around the name.
AROUND_NAME = re.compile(
    r"[（(【\[].*|"  # a remark in brackets
    r"[*＊]+$|"  # a footnote's mark
    r"^.{0,20}[:：]|"  # a label
    # A rank, role or form of address, and all that follows it.
    rf"(?<=..)[ ,，、/_-]*(?:(?:[特长准预]聘|讲席)?(?:{RANK})|"
    rf"{ROLE}|先生|女士|同志|老师|院士|博士).*"
)
# The name again in Latin letters: the "Yu Cen" of 岑屿 Yu Cen.
LATIN_ALIAS = re.compile(f"(?<=[{HAN}]{{2}}) ?[A-Za-z][A-Za-z ,.-]*$")
PADDING = re.compile(f"(?<=[{HAN}·]) (?=[{HAN}·])")  # the space in 岑 屿
CHINESE_NAME = re.compile(rf"{_HAN}{{2,6}}|{_HAN}{{1,8}}(?:[·•・.]{_HAN}{{1,8}}){{1,3}}")
# Up to six words in another script, as in "Ada N. Pei", but not a page's name such as "Staff List".
NON_CHINESE_NAME = re.compile(
    rf"(?!.*(?:{_HAN}|\b(?i:faculty|profile|staff|home|index|page|unknown|university|school)\b))"
    r"[^\W\d_]{1,30}(?:(?:[ '’-]|[.,] )[^\W\d_]{1,30}){0,5}\.?"
)
