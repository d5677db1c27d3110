"""More to learn from: each labelled page again, as another site or crawler might have given it."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence

from lab.methods.profiles.ours.reading import Reading
from lab.pages.page import Page, as_html

Gold = Mapping[str, str]  # "" where the page states nothing; a field without a label is left out
_MENUS = ["教授\n副教授\n讲师\n", "博士生导师\n硕士生导师\n", "学院概况\n研究方向\n人才培养\n", ""]
# Invented names that are words too, or whose surnames are seldom met.
_NAMES = ["高远", "方圆", "林海", "江潮", "文静", "周到", "蒯一禾", "茆青", "万方来", "欧阳晴川"]
_NAMES += ["田野", "白云", "高峰", "黎明", "格桑央金", "次仁旺堆", "阿依古丽", "巴雅尔"]
_WORDS = [
    "计算机",
    "高层次人才",
    "党支部",
    "教师风采",
    "金融",
    "管理",
    "海洋",
    "高分子",
    "石油",
    "宁夏",
    "古生物",
]
_TAIL = r"(?: ?[（(][^）)]*[）)])?[，,：。 \n]*"
_STORIES = [
    ("关于举办学术讲座的通知", "时间：5月8日下午\n地点：报告厅\n"),
    ("", "近日，我校举行学术年会，师生代表出席。会议由院长主持。\n"),
    ("{}应邀来我院作学术报告", "{}应邀来我院作学术报告\n6月3日，报告会在主楼举行。\n"),
    ("{}：把论文写在大地上，一写就是一辈子", "那是很多年以前的事了。\n"),
    ("一项新研究让百年难题有了答案", ""),
    ("", "报告题目：研究的新进展\n报告人："),
    ("", "{}课题组诚聘科研助理\n"),
    ("", "关于拟聘人员的公示\n"),
    ("", "学位论文答辩安排\n答辩人："),
    ("", "因工作需要，现招聘助手两名，待遇从优，应聘者须具有相关经验。\n"),
]
_LEADS = [
    "院长：",
    "副市长 ",
    "党委委员、副校长 ",
    "总经理",
    "中心主任：",
    "我是",
    "我叫",
    "大家好，我是",
    "本人",
]
_SITES = ["{}-首页", "临溪理工大学教师主页服务门户 {}--中文主页", "首页 | {}的个人主页", "现任领导"]
# What a person's own page may go on to say.
_ASIDES = [
    "\n课题组常年招聘博士后，待遇从优，欢迎应聘。",
    "\n欢迎报名，专业不限。",
    "\n团队成员\n童鹤年 教授\n麦叙伦 讲师",
]
_CELLS = {"title": "职称", "degree": "学位", "email": "电子邮箱", "research": "研究方向"}
_SECTIONS = [
    "教授",
    "副教授",
    "博士生导师",
    "师资队伍/讲师",
    "两院院士",
    "学院新闻",
    "研究方向",
    "教授风采",
]


def varied(pages: Sequence[Page], golds: Sequence[Gold]) -> Iterator[tuple[Page, Gold]]:
    """The pages are of one source, so that mixing them lets nothing cross a split."""
    luck = random.Random(0)
    named = [(page, gold) for page, gold in zip(pages, golds, strict=True) if gold["name"]]
    people = [(Reading(page).written.strip(), gold) for page, gold in named]
    for text, gold in people:
        name, others = gold["name"], luck.sample(people, min(len(people), luck.randint(2, 6)))
        nameless = re.sub(rf"(?:姓 ?名\W*)?{' ?'.join(name)}{_TAIL}", "", _from(name, text))
        menu = luck.choice(_MENUS) + "".join(f"{other['name']}\n" for _, other in others)
        titled = luck.choice(["", "师资队伍", f"{name}-师资队伍"])
        yield _page(_from(name, text).replace("\n", luck.choice(["", "", " "]))), gold
        yield _page(re.sub("[：。]", "\n", text[:600]) + text[600:]), gold
        odd = luck.choice(_NAMES)
        yield _page(re.sub(" ?".join(name), odd, text)), {"name": odd}
        heading = luck.choice(_WORDS) + luck.choice(
            ["\n", "\n", "化学家。", "工程专家。", "研究所"]
        )
        site = "师资队伍" * ("职称" in nameless[:100])  # prose under a title is seldom a person's
        yield _page(luck.choice(["", heading, heading]) + nameless, site), {**gold, "name": ""}
        yield _page(f"{heading}\n{text}", heading), {"name": name}
        first = luck.choice([name, odd])
        yield _page(first + luck.choice(["\n", "\n", " ", ""]) + nameless), {**gold, "name": first}
        yield _page(menu + text, titled), gold
        yield from _introduced(first, nameless, gold, luck)
        yield from _among_links(text, gold, [other["name"] for _, other in others], luck)
        yield _page(_from(name, text)[:120] + luck.choice(_ASIDES), titled), {"name": name}
        # One card is a person. Several, or one within a story, are nobody.
        length = luck.choice([40, 100, 300])
        yield _page(_from(name, text)[:length], titled), {"name": name}
        title, lead = (part.format(name) for part in luck.choice(_STORIES))
        lead = luck.choice([lead, ""]) if title else lead
        yield _page(lead + _from(name, text)[:length], title), {}
        if len({other["name"] for _, other in others}) > 1:
            cards = "\n".join(_from(other["name"], own)[:length] for own, other in others)
            yield _page(cards, luck.choice(["", "师资队伍"])), {}
            if length > 40 and len(others) > 3:  # their names may be links, which go unread
                names = "|".join(other["name"] for _, other in others)
                yield _page(re.sub(names, "", cards), "师资队伍"), {}
            if luck.random() < 0.5:  # unless the title says which of them the page is about
                chosen = luck.choice(others[:2])[1]["name"]
                yield _page(cards, chosen), {"name": chosen}


def _introduced(
    name: str, text: str, gold: Gold, luck: random.Random
) -> Iterator[tuple[Page, Gold]]:
    """After a post or in the first person, and as a card of cells."""
    lead, title = luck.choice(_LEADS), luck.choice([*_SITES, "", "", ""]).format(name)
    first_person = "我" in lead or lead == "本人"
    opening = "，" if first_person else luck.choice(["\n", "\n男，汉族，"])
    yield _page(lead + name + opening + text, title), {"name": name}
    if first_person:
        yield _page(f"{lead}{luck.choice(_WORDS)}专业教师，{text}"), {**gold, "name": ""}
    else:
        about = luck.choice(["本所成立于1985年，", "单位简介\n中心始建于1958年，"])
        yield _page(f"{lead}{name}{luck.choice(['', ' 研究员'])}\n{about}现有教授12人。"), {}
    stated = {field: gold[field] for field in _CELLS if gold.get(field)}
    if {"title", "research"} <= stated.keys():
        stated["research"] = re.split("[、，,；与和及]", stated["research"])[0][:12] or "光学"
        cells = [f"{_CELLS[field]}\n{value}" for field, value in stated.items()]
        cells += ["办公地点\n主楼三层305室", "联系电话\n0000-00000000", "所在单位\n临溪大学理学院"]
        top = luck.choice([f"姓名\n{name}", f"{name}\n{stated['title']}"])
        card = "\n".join([top, *luck.sample(cells, len(cells))])
        yield _page(card, title), {**stated, "name": name}
        yield _page(f"{name}\n研究方向：{stated['research']}", title), {"name": name}


def _among_links(
    text: str, gold: Gold, names: Sequence[str], luck: random.Random
) -> Iterator[tuple[Page, Gold]]:
    """A home page is lists of links under headings. A person's page may have one beside it."""
    links = "".join(f"<li><a>{name}</a>" for name in names)
    lists = [f"<h2>{word}</h2><ul>{links}</ul>" for word in luck.sample(_SECTIONS, 5)]
    site = luck.choice(["首页-临溪大学理学院", "临溪大学理学院"])
    yield Page(f"<title>{site}</title>{''.join(lists[: luck.randint(2, 5)])}"), {}
    word = luck.choice(_WORDS + _NAMES)  # a firm's page, whose title only looks like a name
    trade = luck.choice(["", "专业从事设备的生产与销售。"])
    yield _page(f"服务热线\n邮箱：sales@example.cn\n{word}\n{trade}", f"{word}_临溪机械"), {}
    yield Page(f"<title>理学院</title>{lists[0]}{as_html(text)}"), {"name": gold["name"]}


def _from(name: str, text: str) -> str:
    found = re.search(rf"(?:姓 ?名\W*)?{' ?'.join(name)}", text[:500])
    return text[found.start() :] if found else text


def _page(text: str, title: str = "") -> Page:
    return Page(f"<title>{title}</title>{as_html(text)}")
