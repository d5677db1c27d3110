"""Patterns for the values of a person's fields, after a label or in prose.

They are keyed by the kind of value. Each field is one kind, except `birthplace`, which has two:
"born" is where the person was born, and "native" is their family's native place (籍贯).
A pattern gives its value in the group `value`, or for a birth in `year` and `month`.
"""

import re

from lab.methods.profiles.fields import PROVINCES
from lab.methods.profiles.ours.patterns.common import (
    ANY_HEADING,
    DATE,
    DATE_WITHOUT_GROUPS,
    END_OF_HAN,
    RANK,
    ROLE,
    any_word_padded,
    first_character_test,
)
from lab.methods.profiles.ours.patterns.names import NAME
from lab.text.normalise import HAN

# Places.

_REGION = (  # a province or a large city
    f"{PROVINCES}|南京|武汉|广州|杭州|成都|西安|沈阳|哈尔滨|长春|长沙|济南|福州|合肥|南昌|郑州|太原|"
    "昆明|贵阳|兰州|苏州|无锡|常州|扬州|宁波|绍兴|温州|青岛|大连|厦门|深圳|台北|台南|高雄|北平"
)
# A place takes as few characters as it can, so it must be followed by a test for its end.
_PLACE = rf"(?P<value>(?:(?:{_REGION})[省市]? )?[{HAN}]{{2,18}}?)"
# A place ends where the characters do, or before a description such as 一个农民家庭.
_PLACE_END = (
    rf"(?=人?{END_OF_HAN}|的|一个|一[{HAN}]{{1,6}}家|(?<=[省市县])[{HAN}]{{2,5}}(?:家庭|世家))"
)
# Words that show a match to be no place, as in 生于书香门第 ("born to a family of scholars").
NOT_PLACE = re.compile(
    "家庭|世家|门第|之家|大学|学院|公司|研究|学[科术者会]|专家|教授|人才|带头|负责|创始|主持|完成|"
    "奠基|发起|召集|候选|发言|委员|代表|名师|先进|政协|籍贯|民族|出生|政治|职[称务]|不详|未知|"
    r"^[一二][九〇○零]|年|^[于在].{3}|[个工军诗艺]$"
)

# Degrees.

# 博士, 硕士, 学士 or Ph.D, unless it is honorary, still being read for, or part of a longer word
# such as 博士后 (postdoc).
_DEGREE = r"(?P<value>(?<!副|誉)(?<!攻读|在读)[博硕学]士(?!后|生?导|研究生导|点)|Ph\.? ?D)"

# Email addresses, which pages disguise: shen[at]example.cn, shen#example dot cn. An office's
# address, such as info@example.cn, does not match.

AT_SIGN = r" ?[@＠#] ?| ?[\[(（{_] ?(?i:at|@) ?[\])）}_] ?| (?i:at) "
DOT = r" ?[\[(（{] ?(?i:dot) ?[\])）}] ?| (?i:dot) |\. (?=(?:edu|ac|com|cn)\b)|\."
_EMAIL = (
    r"(?!(?:webmaster|admin|office|info|service|contact|support|news|hr)@)"  # no person's own
    rf"(?P<value>[A-Za-z\d][A-Za-z\d._-]{{0,40}}+(?:{AT_SIGN})"
    rf"(?:[A-Za-z\d-]{{1,30}}+(?:{DOT})){{1,4}}"
    # The next word may be run on to the ending.
    r"(?:com|edu|org|net|gov|cn|[a-z]{2,8}(?![A-Za-z])|[a-z]{2}(?![a-z])|COM|CN))"
)
# The text of a link that offers to send a letter: "Email me", 发送邮件, 联系我.
WRITE_TO_ME = re.compile(r"(?i:e-?mail(?: me)?)|(?:发送?|电子)?邮[件箱]|给我.{2,3}|联系我")

# Labels of any kind, which a blank field leaves where its value would be.

_ENGLISH = r"[A-Za-z][A-Za-z .&-]{1,30}+"
# A label may be given again in English: 电话（Tel）, 电话/Tel, 电话 Tel:
ENGLISH_GLOSS = rf"(?: ?[（(]{_ENGLISH}[）)]| ?/ ?{_ENGLISH}| ?{_ENGLISH}(?=[:：]))?"
_LABEL_WORDS = rf"(?:(?:[{HAN}] ?){{2,8}}{ENGLISH_GLOSS}|[A-Za-z][A-Za-z -]{{1,15}})"
ANY_LABEL = re.compile(rf"{_LABEL_WORDS}】? ?[:：]")
# A noun for an attribute, as ends 人才称号 (honours) and 导师类别 (kind of supervisor).
_ATTRIBUTE = (
    "称号|类别|类型|资格|[兼任]职|职[务称位]|单位|部门|团队|专业|学[科历位]|院校|电话|手机|地[址点]|"
    "邮[箱件编]|主页|网址|[编工]号|日期|年月|简[介历]|经历|成果|奖励|荣誉|情况|方式|办公室|民族|面貌|备注"
)
_ATTRIBUTE_LABEL = rf"[{HAN}]{{0,6}}(?:{_ATTRIBUTE}){ENGLISH_GLOSS}(?: ?[:：]|\n)"
# A topic may stand before a colon too, but then a description follows it, and not a short value.
_LABEL_OF_SHORT_VALUE = (
    rf"(?![^\n:：]{{0,6}}(?:方向|领域|方面))"
    rf"{_LABEL_WORDS} ?[:：] ?(?:[^\s、，,；;]{{0,8}}|[!-~]+)\s"
)

# Research topics.

# The mark of a list's item: 1. or (一) or ●.
_BULLET = r"(?:[(（\[]?\d{1,2} ?[)）\]、.．](?!\d)|[(（][一二三][)）]|[①-⑨•●·◆■*-])"
# What is passed over before the topic: punctuation, and words such as 主要包括 ("mainly include").
_TOPIC_LEAD = (
    r"(?:[\s:：，,。】、]|主要|包括|涉及|涵盖|集中[在于]|聚焦于?|围绕|[为是于]|有(?![机限色效源害])|长期|"
    rf"从事|致力于|[和与及]?(?:研究)?(?:方向|领域|兴趣)|{_BULLET}){{0,8}}+"
)
# A topic runs on past a comma only if a further short item follows, and not a new clause: it does
# in "数论，代数几何。", and does not in "数论，主持项目三项。".
_COMMA_IN_TOPIC = (
    r"(?<!研究|工作|方面|领域|教学)(?<!等)[，,]"
    r"(?![^，,。\n]{0,8}(?:[\d在曾获任并]|主[持讲要]|发表|提出|承担))(?=[^，,。；\n]{1,16}[，,。；\n])"
)
# A topic stops at a heading, at the list's next item, or at the end of its clause.
_TOPIC_CHARACTER = rf"(?!{ANY_HEADING}|{_BULLET}[{HAN} ])(?:[^\n。；;●，,_]|{_COMMA_IN_TOPIC})"
# Straight after a colon, a longer label may be a value that is run on to one.
_NEXT_LABEL = (
    rf"(?:(?<=\s)|(?<=[:：])(?=.{{2,4}}[:：]))(?:{_ATTRIBUTE_LABEL}|{_LABEL_OF_SHORT_VALUE})"
)
_TOPIC = rf"{_TOPIC_LEAD}(?P<value>(?!博士后|的|招|{_NEXT_LABEL})(?:{_TOPIC_CHARACTER}){{2,80}})"

# Labels, and the values that follow them or stand one row below them.

HEADING = re.compile(ANY_HEADING)
ATTRIBUTE_LABEL = re.compile(_ATTRIBUTE_LABEL)
# Where a label's value ends: with its line or sentence, or at the next label.
END_OF_VALUE = re.compile(rf"[\n。；;●]|{ANY_HEADING}|(?<=\s)[{HAN}]{{2,6}}{ENGLISH_GLOSS} ?[:：]")
_LABELS = {
    "name": "姓名 中文名",
    "gender": "性别",
    "title": "职称/职务 职称职务 职称 技术职务",
    "supervisor_role": "导师类别 导师类型 导师资格",
    "birth": "出生年月日 出生年月 出生日期 出生年份 出生时间 生日 生年",
    "born": "出生地点 出生地",
    "native": "籍贯 祖籍 原籍",
    "degree": "学历/学位 学历学位 学历 学位",
    "email": "邮箱 邮件 信箱 电邮 mail Mail MAIL",
    "research": "研究方向 研究领域 研究兴趣 研究专长 学术专长 科研方向 专业方向",
}
_ANY_LABEL = "|".join(f"(?P<{kind}>{any_word_padded(words)})" for kind, words in _LABELS.items())
# A known label, up to where its value would start. The group that matched is the kind of value.
LABEL = re.compile(
    first_character_test(" ".join(_LABELS.values()))
    + f"(?:{_ANY_LABEL})"
    + "(?<!士学位)"  # the 学位 of 博士学位 is no label
    + rf"(?:{ENGLISH_GLOSS}】? ?[:：]|{ENGLISH_GLOSS}(?<![A-Za-z])(?=\n)|】? ?)\s?"
)
_LABELLED_PLACE = re.compile(rf"[为是系，]?{_PLACE}(?:{_PLACE_END}|(?={ANY_HEADING}))")
# Each is matched where a label's value starts.
LABELLED_VALUE = {
    "name": NAME,
    "gender": re.compile(r"(?P<value>[男女])(?!/| ?女)"),  # but not a form's choice, 男/女
    "title": re.compile(rf"[^\n:：。，]{{0,10}}?(?<![副总])(?P<value>{RANK})"),
    "supervisor_role": re.compile(f"(?P<value>{ROLE})"),
    "birth": re.compile(DATE),
    "born": _LABELLED_PLACE,
    "native": _LABELLED_PLACE,
    "degree": re.compile(rf"[^\n:：。]{{0,6}}?{_DEGREE}"),
    "email": re.compile(_EMAIL),
    "research": re.compile(_TOPIC),
}

# Values in prose.

# The ways in which each kind of value is written. A way's position is in the name of its cue, such
# as "birth way 2", so add new ways at the end.
_PROSE = {
    # But not in a form's choice, 男、女.
    "gender": [rf"(?P<value>[男女])(?<!(?<![{HAN}])男..)性?(?=[\s\d，,、。；）).](?!女)|汉族)"],
    "title": [
        # Guest ranks, and posts such as 总工程师, are no titles.
        rf"(?=[教研正副主编高助讲工实])(?<!客座|兼职|访问|名誉|荣誉|顾问|特邀|特约|客席|士后|双聘|青年)"
        rf"(?<!总)(?P<value>{RANK})"
    ],
    "supervisor_role": [
        # But not as a label that denies the role, as in 博士生导师：否, nor in breadcrumbs.
        rf"(?P<value>{ROLE})(?![:：/]\s?(?:否|[博硕]导[:：])|[:：]\s?[博硕]|>|资格审)"
    ],
    "birth": [
        # 生于1962年3月
        rf"生于(?:公元)? ?{DATE}",
        # 1962年3月生
        rf"(?=[12１２一二民]){DATE}(?:[（(]农历[）)])?[ ，,.]?"
        rf"(?:出生|诞生|生(?=[于在]|人?{END_OF_HAN}))",
        # 男，汉族，1962年3月，
        rf"[男女族][，,](?:[{HAN}]{{2,10}}[，,]){{0,2}}{DATE}(?=[，,。])",
        # （1962- ）, or without the dash if it has a month: （1962.3.14）
        rf"[（(] ?(?:[男女][，,] ?)?{DATE}\.? ?(?:[-—–－~～]|(?(month)[）)]|(?!)))",
    ],
    "born": [
        # 生于江苏扬州, 生于1962年3月，江苏扬州
        rf"生(?<![学士究产发医先]生)[于在](?: ?{DATE_WITHOUT_GROUPS}[，,]?(?={_REGION}))? ?"
        rf"{_PLACE}{_PLACE_END}"
    ],
    "native": [
        # 江苏扬州人
        rf"(?<=[\s，,。；）)、])(?P<value>(?:{_REGION}) ?[{HAN}]{{0,18}}?|"
        rf"(?![系是])[{HAN}]{{2,8}}[省市县])"
        rf"(?:[（(][^）)\n]{{1,15}}[）)])?(?<!责)(?:人[氏士]?|出生){END_OF_HAN}",
        # 汉族，河南南阳，
        rf"[男女族生][，,](?P<value>(?:{PROVINCES})(?:[{HAN}]{{0,3}}|[{HAN}]{{1,7}}[市县]))[，,。]",
    ],
    "degree": [_DEGREE],
    "email": [rf"(?<![A-Za-z\d._-])(?:E-?mail)?+{_EMAIL}"],
    "research": [
        # "Works on", "is devoted to".
        f"(?:从事|致力于|主要研究|专注于|主攻|擅长){_TOPIC}",
        # "The focus of research is", "specialises in".
        f"(?:研究(?:工作|重点|内容|目标)|专长|关注|聚焦){_TOPIC}",
        # 研究 as the verb "studies".
        f"研究(?<=[，。们期年\n]研究)(?![员人生所院中成方领兴工]){_TOPIC}",
        # "In the field of".
        f"在(?P<value>[{HAN}、]{{4,40}}?)等?(?:方面|领域)",
    ],
}
# The end of a text to which a following 男 or 女 belongs. It does not after 汉族 or a rank.
RUN_ON_WORD = re.compile(rf"[{HAN}](?<![族别授师士员导])\Z")
VALUE_IN_PROSE = {kind: list(map(re.compile, ways)) for kind, ways in _PROSE.items()}

# The context of a value. In both patterns, the group that matched names a cue.

YEAR = re.compile(r"(?:19|20)\d\d")
# What the clause before a value may say of it.
CLAUSE_WORD = re.compile(
    r"(?P<present>现(?![代象场])|目前|至今|迄今|\d ?[-—–－~～]{1,2} ?(?:今|[^\d\s今]))|"
    r"(?P<former>曾|历任|先后)|"
    r"(?P<promoted>晋升|[评聘升]为)|"
    r"(?P<aside>兼)|"  # a post that is held besides the main one
    r"(?P<year>(?:19|20)\d\d)|"
    r"(?P<gained>获|取得|毕业)|"
    r"(?P<honour>入选|计划|学者|奖|称号)|"
    r"(?P<office>邮政?编|联系我们|秘书|办公室 |[院系]办|投稿|反馈|维护|ICP|地址[:：].{0,12}路)|"
    r"(?P<teaching>招[收生募]|指导|(?<!联合)培养|欢迎|课程|讲授|主讲|团队|[\d余多][名人位])"
)
# What comes straight after a value.
AFTER_VALUE = re.compile(
    r"(?P<gained>\)?）?(?:学位(?!论文|者)|毕业|研究生毕业))|"  # 博士 + 学位, a degree
    r"(?P<student>生|研究生|论文|学位|阶段|期间|\d+[余多]?[名人位])|"  # 博士 + 生, a student
    rf"(?P<listed>[兼和及并等]|[博硕][士导]|至今|职[称务位]|{ANY_HEADING}|{RANK})|"  # a next item
    rf"(?P<word>[{HAN}《“])"  # any other word
)
