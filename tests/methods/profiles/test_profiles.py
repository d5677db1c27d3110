"""Our profile extractor. Every person here is invented."""

import subprocess
import sys
import time

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from lab.errors import LabError
from lab.evaluate.splits import halves
from lab.methods.profiles import FACTORS, PAPER_FIELDS, profile
from lab.methods.profiles.ours.patterns.pages import FACT
from lab.methods.profiles.ours.values import normal_value
from lab.pages.page import Page
from lab.tasks.profiles import Profiles

MENU = "首页|师资队伍|教授|访问教授|博士生导师|高层次|招生信息|"
BIOGRAPHY = "沈砚舟，男，1962年3月生，江苏扬州人，教授，博士生导师。"
WHOLE = dict(
    zip(PAPER_FIELDS, ["沈砚舟", "男", "教授", "博士生导师", "1962-03", "江苏扬州"], strict=True)
)


def page(lines, title=""):
    return Page(f"<title>{title}</title>" + "".join(f"<p>{line}</p>" for line in lines.split("|")))


def values(lines, title="", **options):
    return {key: field.value for key, field in profile(page(lines, title), **options).items()}


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split(",")) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


@pytest.mark.parametrize(
    "lines",
    [
        BIOGRAPHY,
        f"{MENU}沈砚舟|{BIOGRAPHY}|版权所有 澄湾大学",
        "沈砚舟|发布时间：2016-04-12|男，1962年3月生，江苏扬州人，教授，博导。",
        "姓名：沈砚舟 性别：男 出生年月：1962.3 籍贯：江苏扬州 职称：教授 博士生导师：是",
        table("姓 名,沈砚舟,性 别,男", "出生日期,1962/03,籍 贯,江苏 扬州", "职 称,教授（博导）"),
        table(
            "性别,男",
            "姓名,沈砚舟",
            "专业,计算机",
            "职称,教授/博导",
            "生日,196203",
            "籍贯,江苏扬州",
        ),
        table("姓名,性别,民族,职称,出生年月,籍贯", "沈砚舟,男,汉族,教授、博导,1962年3月,江苏扬州"),
        table(
            "姓名,性别,民族", "沈砚舟,男,汉族", "职称,出生年月,籍贯", "教授 博导,1962-03,江苏扬州"
        ),
    ],
)
def test_layouts(lines):
    assert values(lines) == WHOLE


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        ("欧阳叙澜，女，教授。", "欧阳叙澜"),
        ("司徒闻樨|职称：教授", "司徒闻樨"),
        ("岑　屿，男，讲师。", "岑屿"),
        ("姓名|岑 屿|职称|讲师", "岑屿"),
        ("阿依娜·砚木（1970.1.2- ）植物学家。", "阿依娜·砚木"),
        ("陶蕴荷女士：中国国籍。", "陶蕴荷"),
        ("陶蕴荷（Yunhe Tao），澄湾大学教授。", "陶蕴荷"),
        ("岑屿|发布时间：2020-05-06|法学博士，教授。", "岑屿"),
        ("琅砚舟|琅砚舟|职称：教授", "琅砚舟"),
    ],
)
def test_names(lines, name):
    assert values(lines)["name"] == name


@pytest.mark.parametrize(
    ("text", "birth"),
    [
        ("，男，一九七五年九月生。", "1975-09"),
        ("，男，生于一九八〇年十二月三日。", "1980-12"),
        ("，男，１９７５年９月出生。", "1975-09"),
        ("|出生年月：1975/09", "1975-09"),
        ("（1939.12.14- ）桥梁专家。", "1939-12"),
        ("（1905.10.9—1991.4.2），数学家。", "1905-10"),
        ("（1939.12.14）桥梁专家。", "1939-12"),
        ("，男，教授。在澄湾大学获博士学位（1995.7）。", None),
        ("，男，1957年生。", "1957"),
        ("，男，汉族，1977年8月，博士。", "1977-08"),
        ("，男，博士（2017），1990年7月毕业。", None),
    ],
)
def test_dates(text, birth):
    assert values("沈砚舟" + text).get("birth") == birth


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("历任助教、讲师、副教授。", "副教授"),
        ("|2010-2015 澄湾大学 教授|2003-2010 澄湾大学 讲师", "教授"),
        ("曾任澄湾大学教授。现任岩土所副研究员。", "副研究员"),
        ("1990年任研究员。1999年任教授。", "教授"),
        ("研究员、教授。", "研究员"),
        ("兼任栖梧大学教授。现为高级工程师。", "高级工程师"),
        ("特聘教授。", "教授"),
        ("教授级高工。", "教授级高级工程师"),
        ("沈砚舟教授长期研究河流。", "教授"),
        ("曾任教授。|职称：研究员", "研究员"),
        ("总工程师，客座教授，博士后研究员。曾教授《水力学》，教授数学。", None),
    ],
)
def test_titles(text, title):
    assert values("沈砚舟，男。" + text).get("title") == title


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("硕导。2010年任博士研究生导师。", "博士生导师"),
        ("硕士导师。", "硕士生导师"),
        ("研究生导师。", "研究生导师"),
        ("|博士生导师：否", None),
    ],
)
def test_roles(text, role):
    assert values("沈砚舟，男。" + text).get("supervisor_role") == role


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("原籍山东莱阳，生于重庆。", "重庆"),
        ("祖籍浙江省兰溪市。", "浙江省兰溪市"),
        ("出生于福建长汀一个农民家庭。", "福建长汀"),
        ("生于新加坡。", "新加坡"),
        ("出生于书香门第。", None),
        ("北京市学术带头人。", None),
    ],
)
def test_places(text, place):
    assert values("沈砚舟，男，" + text).get("birthplace") == place


@pytest.mark.parametrize(
    "text",
    [
        "师从博士生导师裴鹤汀教授。",
        "|合作导师：|裴观宿 教授（博士生导师）",
        "|已毕业博士生：卫采薇（女，现任副教授）",
        "其父沈伯澍，男，1930年生，江苏扬州人，教授。",
        "曾协助裴鹤汀教授，建成实验室。",
        "|责任编辑：卫采薇，女，副编审",
        "|友情链接|裴鹤汀，男，1950年生，教授。",
    ],
)
def test_other_people_lend_nothing(text):
    assert values("沈砚舟|沈砚舟，博士。" + text) == {"name": "沈砚舟", "degree": "博士"}


def test_traditional_characters():
    found = profile(page("鄔承澗，男，1973年4月生，臺灣臺南人，研究員，碩士生導師。"))
    expected = ["鄔承澗", "男", "研究员", "硕士生导师", "1973-04", "臺灣臺南"]
    assert [field.value for field in found.values()] == expected
    assert found["title"].evidence == "研究員"


def test_a_card_without_a_name_keeps_its_other_fields():
    found = values("职称：教授|邮箱：a@example.cn|研究方向：唐诗宋词", "文学院")
    assert found == {"title": "教授", "email": "a@example.cn", "research": "唐诗宋词"}


def test_a_biography_without_a_name_keeps_its_other_fields():
    assert values("澄湾大学教授，博士生导师。") == {
        "title": "教授",
        "supervisor_role": "博士生导师",
    }


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        ("沈砚舟|流体力学家。1962年3月生于江苏扬州。澄湾大学教授。", "沈砚舟"),
        ("岑屿|1962年3月生于江苏扬州，1984年毕业于澄湾大学，现任该校教授。", "岑屿"),
        ("沈砚舟流体力学研究所职称：教授出生年月：1962年3月籍贯：江苏扬州电话：0000", "沈砚舟"),
        ("姓名岑屿职称教授出生年月1962.3籍贯江苏扬州研究方向泥沙", "岑屿"),
        ("勤勉，周密，从容不迫。沈砚舟，1962年3月生，江苏扬州人，教授。", "沈砚舟"),
        ("所在院系:|水利系|职称:|教授|简介:|沈砚舟，1962年3月生于江苏扬州。", "沈砚舟"),
        ("陶蕴荷|裴观宿|卫采薇|沈砚舟|职称：教授|1962年3月生于江苏扬州。", "沈砚舟"),
        ("水文学家。1962年3月生于江苏扬州。1984年毕业于栖梧大学。澄湾大学教授。", None),
        ("所在院系: 水利系|职称: 教授|简介: 1962年3月生于江苏扬州。", None),
    ],
)
def test_the_subject_is_found_however_the_page_gives_it(lines, name):
    found = values(lines)
    assert [found.get(key) for key in ("name", "title", "birth", "birthplace")] == [
        name,
        "教授",
        "1962-03",
        "江苏扬州",
    ]


def test_menus_and_the_footer_lend_nothing_and_the_page_is_left_as_it_was():
    links = "".join(
        f"<li><a href='#'>{item}</a></li>"
        for item in ("研究员", "博士生导师", "陶蕴荷", "岑屿", "卫采薇")
    )
    source = Page(
        f"<title>新闻与传播学院</title><p>欢迎访问本院！</p><ul>{links}</ul><p>当前位置：首页 > 硕士生导师</p>"
        "<h2>岑屿</h2><p>发布时间：2020-05-06</p><p>文学博士，讲师。</p><p>研究方向</p><p>媒介史</p>"
        "<div class='page-footer'><p>邮箱：xwxy@chengwan.example.cn</p></div>"
    )
    before = source.dom.html
    found = {key: field.value for key, field in profile(source).items()}
    assert found == {"name": "岑屿", "title": "讲师", "degree": "博士", "research": "媒介史"}
    assert source.dom.html == before


@pytest.mark.parametrize(
    ("text", "degree"),
    [
        ("1984年获学士学位，1990年获工学博士学位。", "博士"),
        ("|学历：硕士研究生", "硕士"),
        ("|2003 澄湾大学 Ph.D.", "博士"),
        ("2015年获硕士学位，正在攻读博士学位。", "硕士"),
        ("博士生导师，做过博士后，已指导博士8名。", None),
    ],
)
def test_degrees(text, degree):
    assert values("沈砚舟，男。" + text).get("degree") == degree


@pytest.mark.parametrize(
    "text",
    [
        "邮箱：Shen@Example.edu.cn",
        "E-mail: shen#example.edu.cn（请替换）",
        "shen [at] example.edu.cn",
        "shen at example dot edu dot cn",
        "Emailshen@example.edu.cnWeb: none",
    ],
)
def test_emails(text):
    assert values(f"沈砚舟，男，教授。|{text}")["email"] == "shen@example.edu.cn"


@pytest.mark.parametrize(
    ("text", "research"),
    [
        ("主要从事有机合成研究，发表论文十篇。", "有机合成研究"),
        ("研究方向为泥沙运动，河床演变。", "泥沙运动，河床演变"),
        ("|研究领域|1. 泥沙运动|2. 河床演变", "泥沙运动"),
        ("研究兴趣：泥沙运动办公电话：0000", "泥沙运动"),
        ("|研究方向：|教育背景|1990年毕业。", None),
    ],
)
def test_research(text, research):
    assert values("沈砚舟，男，教授。" + text).get("research") == research


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("高山明，男，教授。", "name", "高山明"),
        ("沈砚舟，男。2004年7月生物化学专业毕业。", "birth", None),
        ("沈砚舟，男，入选江苏省“六大人才高峰”。", "birthplace", None),
        ("沈砚舟，男，1943年12月出生。", "birth", "1943-12"),
        ("沈砚舟，男，汉族，河南南阳，教授。", "birthplace", "河南南阳"),
    ],
)
def test_the_failures_that_the_paper_reports(text, field, value):
    assert values(text).get(field) == value


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        ("", ""),
        (MENU, "澄湾大学"),
        (f"昨日，水利年会在我校闭幕。|{BIOGRAPHY}", ""),
        (f"主讲人：|{BIOGRAPHY}", ""),
        (BIOGRAPHY, "关于举办学术讲座的通知"),
        (f"{BIOGRAPHY}|陶蕴荷，女，副教授。", "师资队伍"),
        ("沈砚舟|教授|陶蕴荷|副教授|岑屿|讲师", ""),
        (table("姓名,性别,职称", "沈砚舟,男,教授", "陶蕴荷,女,副教授"), ""),
        ("高压锅|适用人群：男，女|产地：广东佛山|由高级工程师设计。", "高压锅"),
        ("院长 沈砚舟 教授|副院长 陶蕴荷 副教授", "现任领导"),
        ("所长：沈砚舟 教授|研究所成立于1990年，现有教授5人。", ""),
        ("姓名：|性别：|男 女|提交", "报名"),
        (f"三十年来，他没有离开过这条河。|{BIOGRAPHY}", "沈砚舟：一条河，一辈子 - 澄湾大学"),
        ("<a>沈砚舟教授做客本院</a>2020-05-06|<a>陶蕴荷博士获奖</a>2020-05-01", "学院动态"),
        ("研究所成立于1990年，现有教授5人，主要从事泥沙研究。", "泥沙研究所"),
    ],
)
def test_pages_about_nobody(lines, title):
    assert values(lines, title) == {}


def test_the_title_picks_one_of_several_people():
    lines = f"陶蕴荷|陶蕴荷，女，副教授。|沈砚舟|{BIOGRAPHY}"
    assert values(lines, "沈砚舟的个人主页 - 澄湾大学") == WHOLE


NEEDS = {
    "labels": "姓名：沈砚舟|出生年月：1962.3",
    "scope": "沈砚舟，男。|版权所有 本站由高级工程师，维护",
    "others": "沈砚舟，男，师从裴鹤汀教授。",
    "menus": "沈砚舟，男。|<a>博士生导师，硕士生导师</a>",
    "gate": f"{BIOGRAPHY}|陶蕴荷，女，副教授。",
    "traditional": "鄔承澗，男，研究員。",
}


@pytest.mark.parametrize("factor", FACTORS)
def test_each_factor_can_be_switched_off(factor):
    assert values(NEEDS[factor], without=[factor]) != values(NEEDS[factor])


def test_a_mistyped_factor_is_refused():
    with pytest.raises(LabError, match="scope"):
        values(BIOGRAPHY, without="scop")


PIECES = [
    *BIOGRAPHY.split("，"),
    *"|，。：（） 𠮷İ",
    *[
        "鄔承澗",
        "岑 屿",
        "姓 名",
        "職稱",
        "籍贯",
        "生于",
        "一九七五年",
        "１９８０.",
        "师从",
        "<a>首页</a>",
        "研究方向：",
        "a#b.cn",
        "博士",
        "办公地点",
        "<td>",
    ],
]


@settings(max_examples=300, deadline=None)
@given(
    st.sampled_from(["", "𠮷|", "岑 屿，男，"]),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30),
    st.sets(st.sampled_from(list(FACTORS))),
)
def test_evidence_is_the_text_at_its_place(opening, pieces, without):
    source = page(opening + "".join(pieces))
    for field in profile(source, labels=["办公地点"], without=without).values():
        assert field.value
        assert field.start >= 0
        assert field.evidence == source.text[field.start : field.end]


@pytest.mark.parametrize(
    "piece",
    [
        "王",
        "1962",
        "教授，",
        "姓名|",
        "王明|教授|",
        "江苏",
        "生于",
        "（",
        "导师：",
        "姓名：王明 ",
        "a.",
        "从事",
        "<a>王明</a>|",
    ],
)
def test_huge_and_odd_pages_are_quick(piece):
    source = page(BIOGRAPHY + piece * 30_000)
    assert source.text
    began = time.process_time()
    profile(source, without="gate")
    assert time.process_time() - began < 2


def test_the_sample_is_read_and_its_items_are_halved():
    pages = lab.load("expert-pages", sample=True)
    items = Profiles(pages).predict(profile)
    assert set(items["outcome"]) == {"right", "absent"}
    assert items.groupby("id")["half"].first()[pages["id"]].tolist() == halves(pages["id"]).tolist()


def test_part_of_a_data_set_keeps_the_half_that_it_is_given():
    pages = pd.DataFrame(
        {"id": ["a", "b"], "html": BIOGRAPHY, "name": "沈砚舟", "half": "held out"}
    )
    assert set(Profiles(pages).predict(profile)["half"]) == {"held out"}


def test_no_heavy_library_is_imported():
    code = (
        "import sys; from lab.methods.profiles import profile; from lab import Page;"
        "profile(Page('a')); assert not {'pandas', 'sklearn', 'jieba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("field", "typed", "normal"),
    [
        ("birth", "1962年3月", "1962-03"),
        ("birth", "１９６２．３", "1962-03"),
        ("birth", "1962/3/14", "1962-03"),
        ("birth", "1962-03-01T00:00:00", "1962-03"),
        ("birth", "196203", "1962-03"),
        ("birth", "一九六二年三月", "1962-03"),
        ("name", "王 志强", "王志强"),
        ("gender", "男性", "男"),
        ("title", "特聘教授", "教授"),
        ("supervisor_role", "硕导、博导", "博士生导师"),
        ("birthplace", "江苏 扬州人", "江苏扬州"),
        ("birthplace", "江苏省扬州市", "江苏省扬州市"),
        ("degree", "工学博士", "博士"),
        ("email", "Wang[at]example.cn", "wang@example.cn"),
        ("research", "河口泥沙与航道", "河口泥沙与航道"),
    ],
)
def test_gold_is_normalised_as_answers_are(field, typed, normal):
    html = "<p>王志强，男，1962年3月生，江苏扬州人，博士，教授，博士生导师。研究方向：河口泥沙。wang@example.cn</p>"
    task = Profiles(pd.DataFrame([{"id": "1", "html": html, field: typed}]))
    assert task.predict(profile).iloc[0][["gold", "outcome"]].tolist() == [normal, "right"]


def links(*texts, between=""):
    return between.join(f"<a href='#'>{text}</a>" for text in texts)


@pytest.mark.parametrize(
    "menu",
    [
        links("硕士生导师", "研究员", "副研究员"),
        links("硕士生导师", "研究员", between="·"),
        "快速通道" + links("<b>硕士</b>生导师", "研究员", "助教"),
        links("<div>硕士生导师</div><div>研究员</div>", "<img>"),
    ],
)
def test_a_menu_lends_nothing_however_its_links_are_joined(menu):
    found = values(f"<div>{menu}</div>|岑屿，男，讲师。")
    assert found == {"name": "岑屿", "gender": "男", "title": "讲师"}


def test_words_that_a_menu_has_too_are_still_read():
    found = values(f"{links('教授', '博士生导师', between=' ')}|沈砚舟|教授 博士生导师")
    assert found == {"name": "沈砚舟", "title": "教授", "supervisor_role": "博士生导师"}


@pytest.mark.parametrize("title", ["澄湾大学文学院", "网站首页 - 文学院"])
def test_a_home_page_is_about_nobody(title):
    people = "|".join(links(name) + "2021-04-09" for name in ("岑　屿", "陶蕴荷", "卫采薇"))
    assert values(f"硕士生导师|{people}|研究员|{people}|助理教授|{people}", title) == {}


@pytest.mark.parametrize(
    ("lines", "title", "name"),
    [
        ("岑屿|讲师|性别：男", "澄湾科技大学教职工网络空间 岑屿--首页", "岑屿"),
        ("岑屿|讲师|性别：男|课题组成员|陶蕴荷 研究员", "", "岑屿"),
        ("副镇长：岑屿|男，1981年2月生。", "副镇长：岑屿-澄湾市栖梧镇人民政府", "岑屿"),
        ("党工委书记、主任 卫采薇|女，汉族，1975年6月生。", "", "卫采薇"),
        ("副厅长：索朗平措|男，藏族，1975年6月生。", "领导简介", "索朗平措"),
        ("您好，我叫陶蕴荷，现为澄湾大学讲师。", "", "陶蕴荷"),
        ("本人岑屿，澄湾大学副教授，博士。", "", "岑屿"),
        ("我是澄湾大学的副教授，主要从事泥沙研究。", "", None),
        ("江山|副研究员 硕士生导师|研究领域|海冰", "教师主页", "江山"),
        ("卫采薇|研究方向：海冰|邮箱：wei@example.cn", "", "卫采薇"),
        (f"{BIOGRAPHY}|诚聘博士后，待遇优厚，专业不限。", "", "沈砚舟"),
    ],
)
def test_ways_of_introducing_the_subject(lines, title, name):
    found = values(lines, title)
    assert found
    assert found.get("name") == name


@pytest.mark.parametrize(
    "lines",
    [
        "栖梧研究所公开招聘启事|职位：副研究员|学历：博士|研究方向：海冰",
        "关于核对硕士生导师信息的通知|请各位副教授于周五前回信至 yb@example.cn。",
        "博士论文预答辩公告|报告人：岑屿|研究方向：海冰|主席：沈砚舟 教授",
        f"沈砚舟教授实验室招聘助手|{BIOGRAPHY}",
        "岗位：讲师|学位：博士|性别：不限|待遇：面议",
    ],
)
def test_notices_and_adverts_without_a_title_are_about_nobody(lines):
    assert values(lines) == {}


@pytest.mark.parametrize(
    ("lines", "field", "value"),
    [
        (table("姓名,性别,职称", "岑屿,男,讲师") + "研究领域|海冰动力学", "research", "海冰动力学"),
        (table("姓名,岑屿,职称,讲师", "电话,0000,研究方向,海冰"), "research", "海冰"),
        ("岑屿，男。|研究方向（Research）：海冰动力学", "research", "海冰动力学"),
        ("岑屿，男。|邮箱|<a>cen AT example.cn</a>", "email", "cen@example.cn"),
        (
            "岑屿，男。|邮箱：<a href='mailto:Cen@example.cn?cc=a'>点此</a>",
            "email",
            "cen@example.cn",
        ),
        ("岑屿，男。|<a href='mailto:cen@example.cn'>Email</a>", "email", "cen@example.cn"),
        ("岑屿，男。|<a href='mailto:web@example.cn'>报告错误</a>", "email", None),
        ("陶蕴荷，女，副主任护师。", "title", "副主任护师"),
        ("陶蕴荷，女，主管药师。", "title", "主管药师"),
        ("鄔承澗，男，民國62年4月生。", "birth", "1973-04"),
        ("鄔承澗，男，生於民國 48 年。", "birth", "1959"),
    ],
)
def test_less_usual_ways_of_stating_a_field(lines, field, value):
    assert values(lines).get(field) == value


@pytest.mark.parametrize("rank", ["实验师", "编审", "正高级工程师"])
def test_any_rank_alone_shows_that_a_page_is_about_someone(rank):
    assert FACT.match(rank)[0] == rank


@pytest.mark.parametrize(
    ("typed", "degree"),
    [("Ph.D", "博士"), ("博物馆学硕士", "硕士"), ("工学学士", "学士"), ("大学本科", "大学本科")],
)
def test_a_typed_degree_is_not_mistaken_for_another(typed, degree):
    assert normal_value("degree", typed) == degree


@pytest.mark.parametrize(
    "card",
    [
        "研究领域：|人才称号：|社会兼职：",
        "研究方向：|导师类别：硕士生导师",
        "主要研究方向：|所在课题组：水利组",
        "研究领域： 政治面貌：群众",
        "研究领域：人才称号：",
        "研究领域|学术荣誉|青年拔尖",
        "研究兴趣：|ORCID：0000-0000-0000-0000",
        "籍贯：|现居城市：青河",
        "出生地|所在团队|水利组",
        "籍贯： 毕业院校：青河大学 研究方向： 实验室：河工楼 电话：0000",
    ],
)
def test_a_blank_field_does_not_take_the_next_label(card):
    found = profile(page(f"姓名：沈砚舟|职称：教授|{card}"))
    assert found["name"].value == "沈砚舟" and not {"research", "birthplace"} & set(found)


@pytest.mark.parametrize(
    "topic", ["泥沙运动", "方向一：泥沙运动", "泥沙运动：河床演变、水库淤积与河口整治"]
)
def test_a_topic_may_stand_below_its_label_and_have_a_colon(topic):
    assert (
        "泥沙运动" in profile(page(f"姓名：沈砚舟|职称：教授|研究方向：|{topic}"))["research"].value
    )


@pytest.mark.parametrize(
    "label", ["上一条：", "下一篇：", "上一位 ：", "前一篇：|", "【上一篇】", "« "]
)
def test_the_link_to_a_neighbouring_page_is_about_nobody(label):
    assert (
        profile(page(f"推荐信|请下载附件。|{label}<a href=1.htm>博士生导师陶蕴荷教授简介</a>"))
        == {}
    )
    assert set(profile(page(f"沈砚舟，男，讲师。|{label}<a href=1.htm>博士生导师名录</a>"))) == {
        "name",
        "gender",
        "title",
    }


@pytest.mark.parametrize(
    ("lines", "title", "name", "gender"),
    [
        ("顾亚男|职称：副教授", "顾亚男", "顾亚男", None),
        ("陶胜男，副教授，硕士生导师。", "", "陶胜男", None),
        ("岑宜男，副教授，硕士生导师。", "岑宜男", "岑宜男", None),
        ("姓名：陶秀女|性别：女|职称：副教授", "", "陶秀女", "女"),
        ("陶秀女，女，副教授。", "", "陶秀女", "女"),
        ("顾亚男，女，副教授。", "", "顾亚男", "女"),
        ("岑屿，副教授。研究方向：留守妇女。", "", "岑屿", None),
        ("沈砚舟男，1962年3月生，教授。", "", "沈砚舟", "男"),
        ("岑屿男，1962年3月生，教授。", "", "岑屿", "男"),
    ],
)
def test_a_gender_is_not_read_from_the_end_of_a_name_or_a_word(lines, title, name, gender):
    found = {key: field.value for key, field in profile(page(lines, title)).items()}
    assert (found["name"], found.get("gender")) == (name, gender)


@pytest.mark.parametrize("across", [True, False])
@pytest.mark.parametrize("blank", ["籍贯", "出生年月", "研究方向", "办公地点"])
def test_a_blank_cell_moves_no_other_value(blank, across):
    card = {
        "姓名": "沈砚舟",
        "籍贯": "江苏扬州",
        "职称": "教授",
        "出生年月": "1962-03",
        "入职时间": "1990年7月",
    }
    card |= {
        "研究方向": "泥沙运动",
        "实验室": "河工楼",
        "办公地点": "302室",
        "性别": "男",
        blank: "&nbsp;",
    }
    rows = [card, card.values()] if across else card.items()
    table = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    found = profile(html := Page(f"<h1>沈砚舟</h1><table>{table}</table>"), labels=["办公地点"])
    labels = {
        "name": "姓名",
        "birthplace": "籍贯",
        "title": "职称",
        "birth": "出生年月",
        "research": "研究方向",
        "办公地点": "办公地点",
        "gender": "性别",
    }
    expected = {field: card[label] for field, label in labels.items() if label != blank}
    assert {key: field.value for key, field in found.items()} == expected
    assert all(html.text[field.start : field.end] == field.evidence for field in found.values())
