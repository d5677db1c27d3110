"""What a profile holds, and the vocabulary that the paper's method and ours share.

A profile maps the name of each field that a page states, such as "birth", to a `Field`. The field
"title" is a professional rank (职称), such as 教授, and not the title of the page.
"""

from dataclasses import dataclass

PAPER_FIELDS = ["name", "gender", "title", "supervisor_role", "birth", "birthplace"]
FIELDS = [*PAPER_FIELDS, "degree", "email", "research"]

# Regular expressions. A rank: 教授 (professor), 副研究员 (associate researcher), 讲师 (lecturer).
RANKS = (
    r"(?:教授|研究员)级高级工程师|(?:副|助理)?(?:教授|研究员)|(?:高级)?(?:讲师|工程师|实验师)|助教"
)
# A role as a supervisor of doctoral, master's or any graduate students: 博士生导师, 硕导.
ROLES = r"[博硕]士(?:研究生|生)?导师|[博硕]导|研究生导师"
PROVINCES = (
    "北京|天津|上海|重庆|河北|山西|辽宁|吉林|黑龙江|江苏|浙江|安徽|福建|江西|山东|河南|湖北|湖南|"
    "广东|海南|四川|贵州|云南|陕西|甘肃|青海|台湾|内蒙古|广西|西藏|宁夏|新疆|香港|澳门"
)


@dataclass(frozen=True)
class Field:
    """One value of a profile, with the text that it came from.

    Parameters
    ----------
    value
        The value in its normal form, such as "1962-03".
    evidence
        The text that states it, as the page writes it, such as "1962年3月".
    start
        The position of the evidence in `Page.text`.

    Examples
    --------
    In 岑屿，男，博导, three characters lie between the name and the role.

    >>> from lab.methods.profiles import Field
    >>> name = Field("岑屿", "岑屿", start=0)
    >>> role = Field("博士生导师", "博导", start=5)
    >>> role.end, name.distance(role)
    (7, 3)
    """

    value: str
    evidence: str
    start: int

    @property
    def end(self) -> int:
        """The position just after the evidence."""
        return self.start + len(self.evidence)

    def distance(self, other: "Field") -> int:
        """The number of characters between the two fields' evidence; 0 if they touch or overlap."""
        return max(0, self.start - other.end, other.start - self.end)


Profile = dict[str, Field]


def normal_role(text: str) -> str:
    """A supervisor's role in its full form, as 博士生导师 is of 博导."""
    return {"博": "博士生导师", "硕": "硕士生导师"}.get(text[0], "研究生导师")


def normal_date(year: str, month: str | None) -> str:
    """The date as YYYY-MM, or as YYYY if it has no valid month."""
    if month and 1 <= int(month) <= 12:
        return f"{int(year)}-{int(month):02}"
    return str(int(year))
