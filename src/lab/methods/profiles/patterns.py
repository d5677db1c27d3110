"""The words that biographies are written with, in simplified characters.

Every repeat is bounded, so that a search stays linear in the length of the page.
"""

import re

from lab.methods.profiles.fields import PROVINCES, RANKS, ROLES
from lab.text.normalise import HAN

_HAN = f"[{HAN}\U00020000-\U0003134f]"  # with the rare characters that only names have
_END = rf"(?![{HAN}])"


def _spaced(words: str) -> str:
    """Tables pad short labels to one width: 姓 名."""
    return "|".join(" ?".join(word) for word in words.split())


def _starting(words: str) -> str:
    """A test of the first character, which spares trying every word at every position."""
    return f"(?=[{''.join(word[0] for word in words.split())}])"


# Names. A strong cue vouches for any short name; a weak one needs a known surname too.
_COMPOUND = (
    "欧阳|司马|司徒|上官|诸葛|皇甫|令狐|慕容|夏侯|东方|尉迟|公孙|长孙|宇文|端木|南宫|呼延|闻人"
)
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏"
    "苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵"
    "万覃武钱戴严莫孔向常汤康易乔赖文施洪辛柯庄温牛樊葛邢安齐伍庞颜倪聂章鲁岳翟殷詹申耿关兰焦俞"
    "左柳甘祝包宁尚符舒阮纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游靳欧管柴蒙鲍华喻祁蒲房滕屈饶"
    "解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬"
    "边卞姬师和仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原"
    "栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻厉伊仝郜海阚花权强帅屠朴盖练廉禹井祖漆巴丰支卿国狄平计索宣晋"
    "相初门云容敬来扈晁芮都普阙浦戈伏鹿薄邸雍辜羊乌母裘亓修邰赫杭况那宿鲜印逯隆茹诸战慕危玉银亢"
    "嵇湛宾戎勾茅利居揭干尉冶斯元束檀衣展阴昝智幸奉植衡富尧闭由傅萧阎鄂文郗贲钮滑竺宓濮水过忻"
)
_SURNAMED = rf"(?:[{_SURNAMES}]{{1,2}}|{_COMPOUND}) ?{_HAN}(?: ?{_HAN})??"
SURNAMED = re.compile(rf"{_SURNAMED}{_END}|{_HAN}{{1,7}}[·•]")
_NAME = (
    rf"{_HAN}(?:{_HAN}{{0,6}}+(?:[·•]{_HAN}{{1,7}}){{1,2}}|{_HAN}{{1,3}}?| {_HAN}(?: ?{_HAN})??)"
)
NOT_NAME = re.compile(
    f"{RANKS}|^(?:{PROVINCES})(?:[省市]?|..)$|[博硕学院]士|先生|女士|同志|[导教老]师|[大中小化科]学|[院系所部室]$|"
    "简介|介绍|简历|信息|个人|主页|首页|姓名|性别|职[称务]|出生|[籍民汉][贯族]|学[历位生术]|方[向式]|"
    "电话|邮[箱件]|地址|经历|成[果员]|项目|单位|专[家业]|作者|时间|来源|[文名][章单]|教[育学]|研究|"
    "主任|[院校所]长|书记|管理|[招工]程|[党团]员|党建|荣誉|关[于闭]|更多|返回|其他|本人|现任|[男女班级]$"
)

# Values.
_NUMERAL = "[〇○零一二三四五六七八九]"
_DATE = (
    rf"(?<!\d)(?P<year>(?:[1１][89８９]|[2２][0０])\d\d(?!\d{{5}})|[一二]{_NUMERAL}{{3}})"
    r"(?: ?[年./．／-]? ?(?P<month>\d\d?|十[一二]?|[一二三四五六七八九元正](?= ?月))"
    r"(?: ?[月./,．／-]? ?(?:\d\d?|[初一二三四五六七八九十廿]{1,3}(?=日)) ?[日号]?| ?月)?(?!\d)"
    r"|(?!\d)(?: ?年)?)"
)
_ANY_DATE = re.sub(r"\?P<\w+>", "?:", _DATE)
_RANK = (
    r"(?:教授|研究员)级高(?:级(?:工程|建筑|会计|经济)师|工)|正高级(?:工程师|实验师)|副?主任医师|主治医师|副?研究馆员|"
    rf"高工|副?编审|高级(?:经济师|会计师|农艺师|建筑师)|助理(?:工程师|实验师)|{RANKS}"
)
_ROLE = rf"博士生?[/和及]硕士生?导师|博士生、硕士生导师|{ROLES}|[博硕]士生指导教师|博生导师"
_REGION = (
    f"{PROVINCES}|南京|武汉|广州|杭州|成都|西安|沈阳|哈尔滨|长春|长沙|济南|福州|合肥|南昌|郑州|太原|"
    "昆明|贵阳|兰州|苏州|无锡|常州|扬州|宁波|绍兴|温州|青岛|大连|厦门|深圳|台北|台南|高雄|北平"
)
_PLACE = rf"(?P<value>(?:(?:{_REGION})[省市]? )?[{HAN}]{{2,18}}?)"
_PLACE_END = rf"(?=人?{_END}|的|一个|一[{HAN}]{{1,6}}家|(?<=[省市县])[{HAN}]{{2,5}}(?:家庭|世家))"
NOT_PLACE = re.compile(
    "家庭|世家|门第|之家|大学|学院|公司|研究|学[科术者会]|专家|教授|人才|带头|负责|创始|主持|完成|"
    "奠基|发起|召集|候选|发言|委员|代表|名师|先进|政协|籍贯|民族|出生|政治|职[称务]|不详|未知|"
    r"^[一二][九〇○零]|年|^[于在].{3}|[个工军诗艺]$"
)

# Tables. A value follows its label, or stands one row below it.
_LABELS = {
    "name": "姓名 教师姓名 导师姓名 中文名",
    "gender": "性别",
    "title": "职称 现任职称 技术职称 专业技术职称 专业技术职务 职称职务 职称/职务 职务/职称",
    "birth": "出生年月日 出生年月 出生日期 出生年份 出生时间 生日 生年",
    "born": "出生地点 出生地",
    "native": "籍贯 祖籍 原籍",
}
LABEL = re.compile(
    _starting(" ".join(_LABELS.values()))
    + rf"(?<![{HAN}])(?:{'|'.join(f'(?P<{k}>{_spaced(v)})' for k, v in _LABELS.items())})"
    r"(?:】? ?[:：]|】|(?=[\s\d]))\s?"
)
VALUES = {
    "name": re.compile(rf"(?P<value>{_NAME})(?: ?(?:{_RANK}|博士))?{_END}"),
    "gender": re.compile(rf"(?P<value>[男女])性?(?![{HAN}/]| 女)"),
    "title": re.compile(rf"[^\n:：]{{0,14}}?(?<![副总])(?P<value>{_RANK})"),
    "birth": re.compile(_DATE),
    "born": re.compile(_PLACE + _PLACE_END),
    "native": re.compile(_PLACE + _PLACE_END),
}

# How a page introduces its subject. Lines are found by their "\n", which is faster than by "^".
_LEAD = r"(?:[【\[]?(?:个人|教师|导师)?(?:简介|简历|介绍)[】\]:： ]{1,2})?"
_ALIAS = r"(?: ?[（(][A-Za-z][^（()）\n]{0,30}[）)])?"
_STYLE = rf"(?:先生|女士|同志|老师|博士|院士|{_RANK})"
OPENING = re.compile(
    rf"\n(?!{_HAN}{{0,9}}+\n){_LEAD}(?P<value>{_NAME})(?: ?{_STYLE})?{_ALIAS}(?:"
    rf"(?P<strong>[ ，,:：、。（(]{{1,3}}(?:[男女]性?(?![{HAN}]|[ ，,、/]女)|[汉回满]族|出?生于|"
    rf"{_ANY_DATE} ?出?生|(?:博士|{_RANK}|{_ROLE})[，,、])|"
    rf" ?[（(] ?{_ANY_DATE}\.? ?[-—–－~～]|男(?=[\d，,]))"
    rf"|[ ，,:：（(]|(?<=先生|女士)|(?=[现曾历]任|现为|是|系|于?\d{{4}}|出?生于|毕业于|"
    rf"长期|主要|(?:{PROVINCES}).{{0,6}}人[，。]))"
)
HEADING = re.compile(
    r"\n(?<![:：]\n)(?<!(?:专业|籍贯|生地|院校|单位|部门|职务|学科|面貌)\n)"  # not a cell's value
    rf"(?P<value>{_SURNAMED}|(?P<rare>{_HAN}{{2,3}})(?=\n(?:(?P=rare)\n|职称[:：])))"
    rf"(?:[ （(]{{0,2}}{_STYLE}[^\n。]{{0,14}})?{_ALIAS}"
    r"(?:\n(?:发布|发文|更新|时间|日期|来源|作者|浏览|点击)[^\n]{0,80}){0,3}(?=\n)"
)
CAREER = re.compile(
    f"{_RANK}|{_ROLE}|院士|毕业于|[博硕学]士学位|[现曾历]任|研究(?:方向|领域)|学历|国籍|"
    r"[专学]家[，。]|^(?:先生|女士)(?:[，,:：\d自于是为]|长期|.?担任)|出?生于"
)
SECTION = re.compile(
    rf"\n(?:(?P<card>{_spaced('职称 性别')}|出生|[男女][，,]|(?:{_RANK}|{_ROLE})(?:[，,、 /\n]|$))|"
    r"研究(?:方向|领域|兴趣)|(?:教育|工作|学习)(?:经历|背景)|个人(?:简介|简历)|"
    r"[^\n。]{0,40}(?:(?:教授|研究员|讲师)[，、。]|毕业于))"
)
TITLE_BREAK = re.compile(
    rf"[-_|｜—–]|{_STYLE}$|{_STYLE}?的?(?:个人|教师)?(?:主页|简介|简历|介绍)：?"
)
# A biography cut from its page may begin with no name, but with a rank or a calling.
NAMELESS = re.compile(
    rf"\n(?:[男女][，,]|[{HAN}]{{2,20}}(?:[专学]家|带头人)。|"
    rf"(?:[{HAN}，,、]{{0,24}}[院系所学任为士，,、])?(?:{_RANK})[，,、。])"
)
EVENT = re.compile("通[知报告]|公[告示]|名单|讲座|[作做]客|邀请|报告|举[行办]|召开|招聘")
GUEST = re.compile("[报主演][告讲]人|嘉宾|记者|候选人")
CLOSING = re.compile(
    r"\n(?:版权所有|Copyright|©|友情链接|[上下]一[篇条]|相关(?:新闻|文章|人物)|"
    r"(?:团队|课题组|家庭)成员[:：]?\n|其他(?:教师|专家|导师))"
)

# Passages about someone else: a labelled line, a relative's sentence, an adviser's clause.
_RELATIONS = {
    "导师 博士生导师 硕士生导师 博士导师 硕士导师 指导教师 指导老师 博士生 硕士生 博士后 研究生 "
    "学生 合作者": r"[:：](?!\s?(?:是|[博硕][士导]))(?:\n(?=.{0,40}(?:\n|$)))?[^\n。；]{0,200}",
    "编辑 撰稿 撰稿人 审核 审核人 联系人": r"[:：][^\n。；]{0,40}",
    "父亲 母亲 祖父 其父 其母 其妻 其夫 其子 其女 其兄 其弟 妻子 丈夫 夫人 儿子 女儿 其学生 的学生 "
    "弟子": r"[^\n。；]{0,80}",
    "师从 师承 受业于 跟随 导师为 导师是 导师系 培养了 培养出 培养的 指导的": r"[^\n。；，,]{0,60}",
    "与 和 同 随 导师 协助 邀请": rf" ?{_SURNAMED}(?<![院系所学部室]) ?(?:{_RANK})",
}
OTHERS = re.compile(
    _starting(" ".join(_RELATIONS))
    + f"(?:{'|'.join(f'(?:{_spaced(words)}){rest}' for words, rest in _RELATIONS.items())})"
)

# Prose: each field's patterns, surest first, and whether one holds beyond the opening.
_PROSE = {
    "gender": [
        (
            r"(?P<value>[男女])(?<![^\s，,:：、。；（()）].)(?<!男..)性?(?=[\s，,、。；）).](?!女))",
            False,
        )
    ],
    "birth": [
        (rf"生于(?:公元)? ?{_DATE}", True),
        (
            rf"(?=[12１２一二]){_DATE}(?:[（(]农历[）)])?[ ，,.]?"
            rf"(?:出生|诞生|生(?=[于在]|人?{_END}))",
            True,
        ),
        (rf"[男女族][，,](?:[{HAN}]{{2,10}}[，,]){{0,2}}{_DATE}(?=[，,。])", False),
    ],
    "born": [
        (
            rf"生(?<![学士究产发医先]生)[于在](?: ?{_ANY_DATE}[，,]?(?={_REGION}))? ?"
            rf"{_PLACE}{_PLACE_END}",
            True,
        ),
        (rf"(?P<value>(?:{PROVINCES})[{HAN}]{{0,8}})出生{_END}", False),
    ],
    "native": [
        (
            rf"(?P<value>{_starting(_REGION.replace('|', ' '))}(?:{_REGION}) ?[{HAN}]{{0,18}}?|"
            rf"(?<![{HAN}])(?=[{HAN}]{{3,9}}[人（(])(?![系是]|.{{1,4}}(?:{PROVINCES}))"
            rf"[{HAN}]{{2,8}}[省市县])"
            rf"(?:[（(][^）)\n]{{1,15}}[）)])?人[氏士]?{_END}",
            False,
        ),
        (rf"(?:籍贯|祖籍|原籍)[为是系:： ]{{0,2}}{_PLACE}{_PLACE_END}", True),
        (
            rf"[男女族生][，,](?P<value>(?:{PROVINCES})(?:[{HAN}]{{0,3}}|[{HAN}]{{1,7}}[市县]))[，,。]",
            False,
        ),
    ],
}
LIFESPAN = re.compile(
    rf"(?:[（(][^（()）\n]{{1,30}}[）)]|[，,][男女])?[ ，,]?[（(] ?(?:[男女][，,] ?)?{_DATE}"
)
PROSE = {kind: [(re.compile(p), far) for p, far in found] for kind, found in _PROSE.items()}
POST = re.compile(r"(?:导师[:：]|类[别型]|资格|职 ?[务称]|岗位|身份)[:：]?\n$")
ASIDE = re.compile(r"(?:兼任|^兼|[，,并]兼)[^，,]{0,40}$")
FORMER = re.compile("曾|历任|先后")
ROLE = re.compile(rf"(?P<value>{_ROLE})(?![:：/]\s?(?:否|[博硕]导[:：])|[:：]\s?[博硕]|>|资格审)")
RANK = re.compile(rf"(?=[教研正副主编高助讲工实])(?P<value>{_RANK})")
# What may follow a rank rules out the verb (教授《…》) and people's doings (某教授指导).
RANK_END = re.compile(rf"[^{HAN}《“\"]|[兼和及并等]|[博硕][士导]|职[称务位]|至今|岗位")
NOT_HELD = re.compile(
    r"(?:(?:客座|兼职|访问|名誉|荣誉|顾问|特邀|特约|客席|博士后|合作|双聘)(?:高级|讲座)?|"
    r"总|研究(?=助教)|[多余位名]|青年|优秀|注册)$"
)
PRESENT = re.compile(r"现(?![代象场])|目前|至今|迄今|\d ?[-—–－~～]{1,2} ?(?:今|[^\d\s今]|$)")
YEAR = re.compile(r"(?:19|20)\d\d")
PAST = re.compile(rf"曾|先后|[任聘]|晋升|评为|{YEAR.pattern}")
# A rank's level is that of the first word it holds; full professors and their like hold none.
LEVELS = {"级高": 4, "正高": 4, "助教": 0, "助理": 1, "副": 3, "高": 2, "主任": 4, "师": 1, "": 4}
