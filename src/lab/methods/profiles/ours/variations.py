"""Data augmentation: each labelled page again, as another site or crawler might have given it.

A variation is a page with its gold. Some keep all of the person's gold, and some only the name,
as their text is cut short. Those whose gold is empty are about nobody, such as lists and stories.

All the variations of a source share one seeded generator. So adding, removing or moving a random
draw changes every later variation, and with them the fitted weights.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from lab.methods.profiles.ours.cleaning import CleanPage
from lab.pages.page import Page, text_to_html

Gold = Mapping[str, str]  # "" where the page states nothing; a field without a label is left out
Variation = tuple[Page, Gold]

# Lengths, in characters.
NAME_WINDOW = 500  # at the start of a page, in which the person's name is looked for
BROKEN_LENGTH = 600  # at the start of a page, in which colons and full stops become line breaks
CARD_WINDOW = 100  # at the start of a text, in which the label 职称 shows it to be a card
BRIEF_LENGTH = 120  # of a biography that is cut short before an aside
SHORTEST_CARD = 40
CARD_LENGTHS = [SHORTEST_CARD, 100, 300]  # of a biography that is cut down to a card
MAX_TOPIC = 12  # in a made-up card

_STAFF_TITLE = "师资队伍"  # "teaching staff", the title of a list and often of the pages in it
_MENUS = ["教授\n副教授\n讲师\n", "博士生导师\n硕士生导师\n", "学院概况\n研究方向\n人才培养\n", ""]
# Invented names that are words too, have rare surnames, or are transliterated.
_ODD_NAMES = [
    "高远",
    "方圆",
    "林海",
    "江潮",
    "文静",
    "周到",
    "蒯一禾",
    "茆青",
    "万方来",
    "欧阳晴川",
    "田野",
    "白云",
    "高峰",
    "黎明",
    "格桑央金",
    "次仁旺堆",
    "阿依古丽",
    "巴雅尔",
]
# Words that may stand where a name would. Most begin with a character that is also a surname.
_NAME_LIKE_WORDS = [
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
# What goes with a name when it is removed: a remark in brackets, and punctuation.
_NAME_TAIL = r"(?: ?[（(][^）)]*[）)])?[，,：。 \n]*"
# The titles and first lines of stories and notices. A name takes the place of {}.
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
# What may come straight before a name: a post, or "I am".
_POST_LEADS = ["院长：", "副市长 ", "党委委员、副校长 ", "总经理", "中心主任："]
_FIRST_PERSON_LEADS = ["我是", "我叫", "大家好，我是", "本人"]
# The titles of personal pages, of which some say 首页 (home) and some are empty.
_PERSONAL_TITLES = [
    "{}-首页",
    "临溪理工大学教师主页服务门户 {}--中文主页",
    "首页 | {}的个人主页",
    "现任领导",
    "",
    "",
    "",
]
# What a person's own page may go on to say: an advert, or the members of their team.
_ASIDES = [
    "\n课题组常年招聘博士后，待遇从优，欢迎应聘。",
    "\n欢迎报名，专业不限。",
    "\n团队成员\n童鹤年 教授\n麦叙伦 讲师",
]
_CARD_LABELS = {"title": "职称", "degree": "学位", "email": "电子邮箱", "research": "研究方向"}
_OTHER_CELLS = ["办公地点\n主楼三层305室", "联系电话\n0000-00000000", "所在单位\n临溪大学理学院"]
# The headings over a home page's lists of links.
_LIST_HEADINGS = [
    "教授",
    "副教授",
    "博士生导师",
    "师资队伍/讲师",
    "两院院士",
    "学院新闻",
    "研究方向",
    "教授风采",
]


class _Person(NamedTuple):
    """A labelled page that names its subject."""

    name: str
    gold: Gold
    text: str  # without its menus
    biography: str  # the text from the name on
    nameless: str  # the biography without the name


def varied(pages: Sequence[Page], golds: Sequence[Gold]) -> Iterator[Variation]:
    """Yield variations of each page that names its subject.

    Some variations mix several pages. So give the pages of one source only, and nothing will cross
    from one side of a split to the other.
    """
    rng = Random(0)
    people = [_person(page, gold) for page, gold in zip(pages, golds, strict=True) if gold["name"]]
    for person in people:
        n_colleagues = min(len(people), rng.randint(2, 6))
        colleagues = rng.sample(people, n_colleagues)  # the person may be among them
        yield from _variations_of(person, colleagues, rng)


def _person(page: Page, gold: Gold) -> _Person:
    text = CleanPage(page).original.strip()
    name_with_label = rf"(?:姓 ?名\W*)?{_padded(gold['name'])}"
    mention = re.search(name_with_label, text[:NAME_WINDOW])
    biography = text[mention.start() :] if mention else text
    nameless = re.sub(name_with_label + _NAME_TAIL, "", biography)
    return _Person(gold["name"], gold, text, biography, nameless)


def _variations_of(person: _Person, colleagues: list[_Person], rng: Random) -> Iterator[Variation]:
    only_name = {"name": person.name}
    side_menu = rng.choice(_MENUS) + "".join(f"{colleague.name}\n" for colleague in colleagues)
    title = rng.choice(["", _STAFF_TITLE, f"{person.name}-{_STAFF_TITLE}"])

    yield from _with_other_line_breaks(person, rng)

    # Under a name that is hard to recognise.
    odd_name = rng.choice(_ODD_NAMES)
    yield _page(re.sub(_padded(person.name), odd_name, person.text)), {"name": odd_name}

    yield from _under_a_name_like_heading(person, rng)

    # With a name only at the very start.
    name = rng.choice([person.name, odd_name])
    gap = rng.choice(["\n", "\n", " ", ""])
    yield _page(name + gap + person.nameless), {**person.gold, "name": name}

    # Below a menu whose entries are not links.
    yield _page(side_menu + person.text, title), person.gold

    lead = rng.choice(_POST_LEADS + _FIRST_PERSON_LEADS)
    personal_title = rng.choice(_PERSONAL_TITLES).format(name)
    yield from _after_a_lead(person, name, lead, personal_title, rng)
    yield from _as_a_card_of_cells(person, name, personal_title, rng)
    yield from _among_links(person, colleagues, rng)

    # Followed by an advert or a team.
    yield _page(person.biography[:BRIEF_LENGTH] + rng.choice(_ASIDES), title), only_name

    # One card is a person. Several, or one within a story, are nobody.
    card_length = rng.choice(CARD_LENGTHS)
    card = person.biography[:card_length]
    yield _page(card, title), only_name
    yield _in_a_story(card, person.name, rng), {}
    yield from _lists_of_cards(colleagues, card_length, rng)


def _with_other_line_breaks(person: _Person, rng: Random) -> Iterator[Variation]:
    """The page with its line breaks lost, and with more of them."""
    joiner = rng.choice(["", "", " "])
    yield _page(person.biography.replace("\n", joiner)), person.gold
    broken = re.sub("[：。]", "\n", person.text[:BROKEN_LENGTH])
    yield _page(broken + person.text[BROKEN_LENGTH:]), person.gold


def _under_a_name_like_heading(person: _Person, rng: Random) -> Iterator[Variation]:
    """The page after a word that only looks like a name: first without its true name, then with."""
    word = rng.choice(_NAME_LIKE_WORDS)
    heading = word + rng.choice(["\n", "\n", "化学家。", "工程专家。", "研究所"])
    # Only a card gets a title, as nameless prose under a title is seldom a person's.
    title = _STAFF_TITLE if "职称" in person.nameless[:CARD_WINDOW] else ""
    opening = rng.choice(["", heading, heading])
    yield _page(opening + person.nameless, title), {**person.gold, "name": ""}
    yield _page(f"{heading}\n{person.text}", heading), {"name": person.name}


def _after_a_lead(
    person: _Person, name: str, lead: str, title: str, rng: Random
) -> Iterator[Variation]:
    """The name after "I am" or a post, and then a page on which that lead brings in no subject."""
    if lead in _FIRST_PERSON_LEADS:
        yield _page(f"{lead}{name}，{person.nameless}", title), {"name": name}
        # "I am a teacher of finance."
        discipline = rng.choice(_NAME_LIKE_WORDS)
        yield _page(f"{lead}{discipline}专业教师，{person.nameless}"), {**person.gold, "name": ""}
    else:
        gap = rng.choice(["\n", "\n男，汉族，"])
        yield _page(lead + name + gap + person.nameless, title), {"name": name}
        # An institute's page, which names its head.
        history = rng.choice(["本所成立于1985年，", "单位简介\n中心始建于1958年，"])
        rank = rng.choice(["", " 研究员"])
        yield _page(f"{lead}{name}{rank}\n{history}现有教授12人。"), {}


def _as_a_card_of_cells(person: _Person, name: str, title: str, rng: Random) -> Iterator[Variation]:
    """The gold as a table's cells in any order, and as the barest card. It needs rank and topic."""
    values = {field: person.gold[field] for field in _CARD_LABELS if person.gold.get(field)}
    if "title" not in values or "research" not in values:
        return
    first_topic = re.split("[、，,；与和及]", values["research"])[0]
    values["research"] = first_topic[:MAX_TOPIC] or "光学"
    cells = [f"{_CARD_LABELS[field]}\n{value}" for field, value in values.items()] + _OTHER_CELLS
    top = rng.choice([f"姓名\n{name}", f"{name}\n{values['title']}"])
    card = "\n".join([top, *rng.sample(cells, len(cells))])
    yield _page(card, title), {**values, "name": name}
    yield _page(f"{name}\n研究方向：{values['research']}", title), {"name": name}


def _among_links(person: _Person, colleagues: list[_Person], rng: Random) -> Iterator[Variation]:
    """A faculty's home page, a firm's page, and the person's page beside a list of links."""
    links = "".join(f"<li><a>{colleague.name}</a>" for colleague in colleagues)
    lists = [f"<h2>{heading}</h2><ul>{links}</ul>" for heading in rng.sample(_LIST_HEADINGS, 5)]

    # A home page is lists of links under headings.
    title = rng.choice(["首页-临溪大学理学院", "临溪大学理学院"])
    n_lists = rng.randint(2, 5)
    yield Page(f"<title>{title}</title>{''.join(lists[:n_lists])}"), {}

    # The firm's title only looks like a name.
    brand = rng.choice(_NAME_LIKE_WORDS + _ODD_NAMES)
    trade = rng.choice(["", "专业从事设备的生产与销售。"])
    yield _page(f"服务热线\n邮箱：sales@example.cn\n{brand}\n{trade}", f"{brand}_临溪机械"), {}

    yield Page(f"<title>理学院</title>{lists[0]}{text_to_html(person.text)}"), {"name": person.name}


def _in_a_story(card: str, name: str, rng: Random) -> Page:
    """A story or notice that quotes the card. Its title alone may show what it is."""
    title, first_lines = rng.choice(_STORIES)
    if title:
        first_lines = rng.choice([first_lines, ""])
    return _page(first_lines.format(name) + card, title.format(name))


def _lists_of_cards(people: list[_Person], card_length: int, rng: Random) -> Iterator[Variation]:
    """Several people's cards on one page, which is about nobody unless its title names one."""
    names = [person.name for person in people]
    if len(set(names)) < 2:
        return
    cards = "\n".join(person.biography[:card_length] for person in people)
    yield _page(cards, rng.choice(["", _STAFF_TITLE])), {}
    if card_length > SHORTEST_CARD and len(people) > 3:
        # Their names may be links, which go unread.
        yield _page(re.sub("|".join(names), "", cards), _STAFF_TITLE), {}
    if rng.random() < 0.5:
        name = rng.choice(names[:2])
        yield _page(cards, name), {"name": name}


def _padded(name: str) -> str:
    """A pattern for the name, with or without spaces between its characters."""
    return " ?".join(name)


def _page(text: str, title: str = "") -> Page:
    return Page(f"<title>{title}</title>{text_to_html(text)}")
