"""The words that biographies are written with, in simplified characters.

These only propose candidates and describe them: what each cue is worth is learnt.
Every repeat is bounded, so that a search stays linear in the length of the page.
"""

import re

from lab.methods.profiles.fields import PROVINCES, RANKS, ROLES
from lab.text.normalise import HAN

_HAN = f"[{HAN}\U00020000-\U0003134f]"  # with the rare characters that only names have
_END = rf"(?![{HAN}])"


def spaced(words: str) -> str:
    """Tables pad short labels to one width: 姓 名."""
    return "|".join(" ?".join(map(re.escape, word)) for word in words.split())


def _starting(words: str) -> str:
    """A test of the first character, which spares trying every word at every position."""
    return f"(?=[{''.join(word[0] for word in words.split())}])"


# Values.
_NUMERAL = "[〇○零一二三四五六七八九]"
_DATE = (
    r"(?:民国 ?)?(?<!\d)(?P<year>(?:[1１][89８９]|[2２][0０])\d\d(?!\d{5})|"
    rf"[一二]{_NUMERAL}{{3}}|(?:(?<=民国)|(?<=民国 ))\d\d?(?= ?年))"
    r"(?: ?[年./．／-]? ?(?P<month>\d\d?|十[一二]?|[一二三四五六七八九元正](?= ?月))"
    r"(?: ?[月./,．／-]? ?(?:\d\d?|[初一二三四五六七八九十廿]{1,3}(?=日)) ?[日号]?| ?月)?(?!\d)"
    r"|(?!\d)(?: ?年)?)"
)
_ANY_DATE = re.sub(r"\?P<\w+>", "?:", _DATE)
_RANK = (
    r"(?:教授|研究员)级高(?:级(?:工程|建筑|会计|经济)师|工)|正高级(?:工程师|实验师)|副?研究馆员|"
    r"副?主任(?:中?[医药]|[护技])师|主治中?医师|主管[护药技]师|"
    rf"高工|副?编审|高级(?:经济师|会计师|农艺师|建筑师)|助理(?:工程师|实验师)|{RANKS}"
)
_ROLE = (
    rf"博士?(?:研究)?生?[/和及、]?硕士(?:研究)?生?导师|[博硕]士生(?:研究生导师|指导教师)|{ROLES}"
)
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

_DEGREE = r"(?P<value>(?<!副|誉)(?<!攻读|在读)[博硕学]士(?!后|生?导|研究生导|点)|Ph\.? ?D)"
AT = r" ?[@＠#] ?| ?[\[(（{_] ?(?i:at|@) ?[\])）}_] ?| (?i:at) "
DOT = r" ?[\[(（{] ?(?i:dot) ?[\])）}] ?| (?i:dot) |\. (?=(?:edu|ac|com|cn)\b)|\."
_EMAIL = (
    r"(?!(?:webmaster|admin|office|info|service|contact|support|news|hr)@)"
    rf"(?P<value>[A-Za-z\d][A-Za-z\d._-]{{0,40}}+(?:{AT})"
    rf"(?:[A-Za-z\d-]{{1,30}}+(?:{DOT})){{1,4}}"  # the next word may be run on to the ending
    r"(?:com|edu|org|net|gov|cn|[a-z]{2,8}(?![A-Za-z])|[a-z]{2}(?![a-z])|COM|CN))"
)
# The labels and section headings of a staff page, which still part it when its lines are lost.
_HEADING = (
    "(?:个人|教师|教育|工作|学习|研究|科研|学术|主要|联系|办公室?|通[讯信]|电子|所[属在]|代表性?|社会|"
    "招生|荣誉|获奖|教学|发表|开设|[主讲][授讲]|毕业|出生|行政|政治)(?:简[介历]|背景|[经履]历|方[向式]|领域|"
    "兴趣|成果|项目|电话|地[址点]|邮[件箱]|主页|部门|单位|院[系校]|系所|科室|论[文著]|著作|[兼任]职|课程|[概情]况|"
    "称号|年月|日期|职务|面貌)|(?:个人|基本|招生)信息|姓 ?名|性 ?别|职 ?[称务]|学 ?历|籍 ?贯|"
    "电 ?话|传 ?真|邮 ?[箱编]|(?i:e-?mail)"
)
HEADING = re.compile(_HEADING)
# A label may be given again in English: 电话（Tel）, 电话/Tel, 电话 Tel:
_ENGLISH = r"[A-Za-z][A-Za-z .&-]{1,30}+"
GLOSS = rf"(?: ?[（(]{_ENGLISH}[）)]| ?/ ?{_ENGLISH}| ?{_ENGLISH}(?=[:：]))?"
NEXT_LABEL = re.compile(rf"[\n。；;●]|{_HEADING}|(?<=\s)[{HAN}]{{2,6}}{GLOSS} ?[:：]")
_ITEM = r"(?:[(（\[]?\d{1,2} ?[)）\]、.．](?!\d)|[(（][一二三][)）]|[①-⑨•●·◆■*-])"
# A topic runs on past a comma only if a further short item follows, and not a new clause.
_TOPIC = (
    r"(?:[\s:：，,。】、]|主要|包括|涉及|涵盖|集中[在于]|聚焦于?|围绕|[为是于]|有(?![机限色效源害])|长期|"
    rf"从事|致力于|[和与及]?(?:研究)?(?:方向|领域|兴趣)|{_ITEM}){{0,8}}+"
    rf"(?P<value>(?!博士后|的|招)(?:(?!{_HEADING}|{_ITEM}[{HAN} ])"
    r"(?:[^\n。；;●，,_]|(?<!研究|工作|方面|领域|教学)(?<!等)[，,]"
    r"(?![^，,。\n]{0,8}(?:[\d在曾获任并]|主[持讲要]|发表|提出|承担))(?=[^，,。；\n]{1,16}[，,。；\n])"
    r")){2,80})"
)

# Names.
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
    "年山么汝红贡郦逄荀秋宛昌台汲昂雒寿冒岩税銮赛肇谯蹇糜蓟戢訾隗郇钦綦禤豆"
)
SURNAME = re.compile(
    f"(?P<compound>{_COMPOUND})|(?P<common>[{_SURNAMES[:130]}])|(?P<rare>[{_SURNAMES[130:]}])"
)
_SURNAMED = rf"(?:[{_SURNAMES}]|{_COMPOUND}) ?{_HAN}{{1,2}}?"
NAME = re.compile(
    rf"{_HAN}{{1,7}}+(?:[·•]{_HAN}{{1,7}}){{1,2}}|{_HAN} {_HAN} {_HAN}{_END}|{_HAN} ?{_HAN}{{1,4}}"
)
_POST = (
    "(?:[省市州县区镇乡部厅局司处科院校所馆台会行队事书]长|书记|主任|主席|常委|[委成]员|"
    "经理|总[裁监]|[巡调][视研]员|助理)"
)
NOT_NAME = re.compile(
    f"{_RANK}|{_HEADING}|{_POST}$|[现曾历][任为]|[博硕学院]士|先生|女士|同志|[导教老]师|简[介历]|"
    "^[男女]|^.学$|高级$|[特长准预]聘$|[的系与及等室所院部族]$|[专学]家|毕业|^曾[在于]|医师"
)
# Written with the characters that spell Tibetan, Uyghur and Mongolian names.
SPELT_OUT = re.compile(
    "[阿艾巴白贝布才仓措次达丹德登迪顿多额尔嘎噶尕格贡古哈合吉加坚金卡克库拉朗勒力丽利隆伦罗洛"
    "玛买麦曼梅姆木穆娜纳尼努帕平普其恰琼曲热仁日如萨赛桑沙斯松索塔泰特提图吐瓦旺乌吾西希夏雅亚"
    "央依伊益泽增扎珍珠卓孜宗]{3,5}"
)
BEFORE_NAME = re.compile(
    r"(?:(?P<line>\n)|(?P<sentence>。 ?)|(?:简[介历]|介绍|[人本]信息)[】\]:： ]{0,2}|"
    rf"(?P<post>{_POST}[:： ]{{0,2}})|(?P<self>我[是叫]|本人[是叫]?|名字[是叫])|"
    rf"(?P<space>[ >»（(]))(?={_HAN})"
)
# In a table's column of names: what may stand around a name, and what a name is written with.
AROUND_NAME = re.compile(
    rf"[（(【\[].*|[*＊]+$|^.{{0,20}}[:：]|(?<=..)[ ,，、/_-]*(?:(?:[特长准预]聘|讲席)?(?:{_RANK})|"
    rf"{_ROLE}|先生|女士|同志|老师|院士|博士).*"
)
CHINESE_NAME = re.compile(rf"{_HAN}{{2,6}}|{_HAN}{{1,8}}(?:[·•・.]{_HAN}{{1,8}}){{1,3}}")
OTHER_NAME = re.compile(
    rf"(?!.*(?:{_HAN}|\b(?i:faculty|profile|staff|home|index|page|unknown|university|school)\b))"
    r"[^\W\d_]{1,30}(?:(?:[ '’-]|[.,] )[^\W\d_]{1,30}){0,5}\.?"
)
AFTER_NAME = re.compile(
    r"(?P<alias> ?[（(]?[A-Za-z][A-Za-z ,.-]{2,30}+[）)]?)?(?P<gap>[ ，,:：、。（()）\n|/]{0,3})"
    rf"(?:(?P<personal>[男女]性?(?![{HAN}]|[ ，,、/]女)|[汉回满]族|出?生于|{_ANY_DATE} ?出?生|"
    rf"(?<=[（(]) ?{_ANY_DATE}\.? ?[-—–－~～]|(?:{PROVINCES}).{{0,6}}人[，。])|"
    rf"(?P<style>先生|女士|同志|老师|院士|(?:.学)?[博硕]士|(?:[特长准预][聘任]|讲席)?(?:{_RANK})|{_ROLE})|"
    rf"(?P<heading>{_HEADING}|简介)|(?P<year>于?\d{{4}})|"
    r"(?P<verb>[现曾历][任为]|[是系从在]|毕业于|长期|主要|目前)|"
    rf"(?P<calling>[{HAN}、]{{1,30}}[专学]家)|(?P<employer>[{HAN}]{{2,10}}(?:大学|学院|研究[所院]))|)"
)
CELL = re.compile(r"(?:[:：]|专业|籍贯|生地|院校|单位|部门|职务|学科|面貌|方向|领域)\n$")
NAME_LINE = re.compile(rf"\n{_SURNAMED}\n")
TITLE_PART = (
    r"(?<![^\W_])%s ?(?:教授|院士|老师|博士)?(?:的?(?:个人|教师)?(?:主页|简[介历])|(?![^\W_]))"
)

# Pages.
FACT = re.compile(
    _starting("教 研 副 助 讲 工 高 主 博 硕 院 毕 现 曾 历 职 性 男 女 生 出 学 专 从 @ 个 籍 先")
    + rf"(?:(?P<rank>{_RANK}|职 ?称|院士)|(?P<calling>[专学]家[，。 \n])|(?P<role>{_ROLE})|"
    r"(?P<email>@)|(?P<schooling>毕业于|[博硕学]士(?![后生研点])|学历|教育(?:经历|背景))|"
    r"(?P<post>[现曾历]任|工作[经简履]历|个人简[介历])|(?P<topic>研究(?:方向|领域|兴趣)|从事)|"
    rf"(?P<personal>性 ?别|(?<![{HAN}])(?<!男.)[男女][，,。\n](?!女)|先生|女士|"
    r"出生|生于|生(?<=[年月日]生)[，,。]|籍 ?贯))"
)
EVENT = re.compile(
    "通[知报告]|公[告示]|名单|讲座(?!教授)|[作做]客|邀请|报告|举[行办]|召开|招聘|新闻(?![与传学系])|专访|—[记访]"
)
HEADLINE = re.compile("[，！？“《]|：[^-_|—]{8}")
LONG_PART = re.compile(  # of a title, and not the name of a site
    rf"[{HAN}]{{12}}(?<![院系所室页网心学部介息站台局厅馆])(?<!系统|政府|公司|员会)(?![{HAN}])"
)
HOME = re.compile(r"(?<![^\W_])(?:网站|官网)?首页(?![^\W_])")
NOTICE_HEADING = re.compile(
    r"(?!通知公告\n)[^\n。，：:]{0,50}(?:通[知告]|公[告示]|启事|简章|名单|办法|[招诚]聘|招[募收]|答辩)"
    r"[^\n。，：:]{0,20}\n"
)
NOTICE = re.compile(
    r"各[^\n]{1,12}[:：]\n|申[请报]人|应聘|[招诚]聘|岗位|待遇|[年月]薪|[须应需]具[有备]|请于|"
    r"[以之]后出生|岁以下|不限|答辩|截止|报名|特此|现将|材料[发报提]|任职[要条资]|公示期"
)
STORY = re.compile(
    r"[近昨]日|日前|记者|通讯员|[报网]讯|举[行办]|召开|出席|表示|同学们|[说道]：|"
    r"[报主演][告讲]人|嘉宾|候选人|\n\d{0,4}年?\d\d?月\d\d?日[上下晚，]"
)
ORGANISATION = re.compile(
    r"成立于|始建|起源|现有|拥有(?!.{0,12}(?:经验|学位))|\d[名人]|应聘|任职要求|[我本](?:公司|实验室)"
)
CLOSING = re.compile(
    r"\n(?:版权所有|Copyright|©|友情链接|[上下]一[篇条]|相关(?:新闻|文章|人物)|"
    r"(?:团队|课题组|家庭)成员[:：]?\n|其他(?:教师|专家|导师))"
)
DAY = re.compile(r"\d{4}[-年./]\d\d?[-月./]\d\d?日?|(?<!\d)\d\d-\d\d(?!\d)")
RANK_OR_ROLE = re.compile(f"{_RANK}|{_ROLE}|院士")
WRITE_TO_ME = re.compile(r"(?i:e-?mail(?: me)?)|(?:发送?|电子)?邮[件箱]|给我.{2,3}|联系我")
TRAIL = re.compile(r"当前的?位置|首页 ?[>»›→]")

# Tables. A value follows its label, or stands one row below it.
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
LABEL = re.compile(
    _starting(" ".join(_LABELS.values()))
    + f"(?:{'|'.join(f'(?P<{kind}>{spaced(words)})' for kind, words in _LABELS.items())})"
    + rf"(?<!士学位)(?:{GLOSS}】? ?[:：]|{GLOSS}(?<![A-Za-z])(?=\n)|】? ?)\s?"
)
VALUES = {
    "name": NAME,
    "gender": re.compile(r"(?P<value>[男女])(?!/| ?女)"),
    "title": re.compile(rf"[^\n:：。，]{{0,10}}?(?<![副总])(?P<value>{_RANK})"),
    "supervisor_role": re.compile(f"(?P<value>{_ROLE})"),
    "birth": re.compile(_DATE),
    "born": re.compile(rf"[为是系，]?{_PLACE}(?:{_PLACE_END}|(?={_HEADING}))"),
    "degree": re.compile(rf"[^\n:：。]{{0,6}}?{_DEGREE}"),
    "email": re.compile(_EMAIL),
    "research": re.compile(_TOPIC),
}
VALUES["native"] = VALUES["born"]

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
    + f"(?:{'|'.join(f'(?:{spaced(words)}){rest}' for words, rest in _RELATIONS.items())})"
)

# Prose: the ways in which each kind of value is written.
_PROSE = {
    "gender": [r"(?P<value>[男女])(?<!男..)性?(?=[\s\d，,、。；）).](?!女)|汉族)"],
    "title": [
        # Guest ranks, and posts such as 总工程师, are no titles.
        rf"(?=[教研正副主编高助讲工实])(?<!客座|兼职|访问|名誉|荣誉|顾问|特邀|特约|客席|士后|双聘|青年)"
        rf"(?<!总)(?P<value>{_RANK})"
    ],
    "supervisor_role": [
        rf"(?P<value>{_ROLE})(?![:：/]\s?(?:否|[博硕]导[:：])|[:：]\s?[博硕]|>|资格审)"
    ],
    "birth": [
        rf"生于(?:公元)? ?{_DATE}",
        rf"(?=[12１２一二民]){_DATE}(?:[（(]农历[）)])?[ ，,.]?"
        rf"(?:出生|诞生|生(?=[于在]|人?{_END}))",
        rf"[男女族][，,](?:[{HAN}]{{2,10}}[，,]){{0,2}}{_DATE}(?=[，,。])",
        rf"[（(] ?(?:[男女][，,] ?)?{_DATE}\.? ?(?:[-—–－~～]|(?(month)[）)]|(?!)))",
    ],
    "born": [
        rf"生(?<![学士究产发医先]生)[于在](?: ?{_ANY_DATE}[，,]?(?={_REGION}))? ?"
        rf"{_PLACE}{_PLACE_END}"
    ],
    "native": [
        rf"(?<=[\s，,。；）)、])(?P<value>(?:{_REGION}) ?[{HAN}]{{0,18}}?|"
        rf"(?![系是])[{HAN}]{{2,8}}[省市县])"
        rf"(?:[（(][^）)\n]{{1,15}}[）)])?(?<!责)(?:人[氏士]?|出生){_END}",
        rf"[男女族生][，,](?P<value>(?:{PROVINCES})(?:[{HAN}]{{0,3}}|[{HAN}]{{1,7}}[市县]))[，,。]",
    ],
    "degree": [_DEGREE],
    "email": [rf"(?<![A-Za-z\d._-])(?:E-?mail)?+{_EMAIL}"],
    "research": [
        f"(?:从事|致力于|主要研究|专注于|主攻|擅长){_TOPIC}",
        f"(?:研究(?:工作|重点|内容|目标)|专长|关注|聚焦){_TOPIC}",
        f"研究(?<=[，。们期年\n]研究)(?![员人生所院中成方领兴工]){_TOPIC}",
        f"在(?P<value>[{HAN}、]{{4,40}}?)等?(?:方面|领域)",
    ],
}
PROSE = {kind: list(map(re.compile, ways)) for kind, ways in _PROSE.items()}
YEAR = re.compile(r"(?:19|20)\d\d")
# What the clause before a value may say of it.
CLAUSE = re.compile(
    r"(?P<present>现(?![代象场])|目前|至今|迄今|\d ?[-—–－~～]{1,2} ?(?:今|[^\d\s今]))|"
    r"(?P<former>曾|历任|先后)|(?P<promoted>晋升|[评聘升]为)|(?P<aside>兼)|(?P<year>(?:19|20)\d\d)|"
    r"(?P<gained>获|取得|毕业)|(?P<honour>入选|计划|学者|奖|称号)|"
    r"(?P<office>邮政?编|联系我们|秘书|办公室 |[院系]办|投稿|反馈|维护|ICP|地址[:：].{0,12}路)|"
    r"(?P<teaching>招[收生募]|指导|(?<!联合)培养|欢迎|课程|讲授|主讲|团队|[\d余多][名人位])"
)
AFTER_VALUE = re.compile(
    rf"(?P<gained>\)?）?(?:学位(?!论文|者)|毕业|研究生毕业))|(?P<student>生|研究生|论文|学位|阶段|期间|\d+[余多]?[名人位])|"
    rf"(?P<listed>[兼和及并等]|[博硕][士导]|至今|职[称务位]|{_HEADING}|{_RANK})|(?P<word>[{HAN}《“])"
)
# A rank's level is that of the first word it holds; full professors and their like hold none.
LEVELS = {"级高": 4, "正高": 4, "助教": 0, "助理": 1, "副": 3, "高": 2, "主任": 4, "师": 1, "": 4}
