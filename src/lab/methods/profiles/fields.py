"""What a profile holds, and the words that its closed fields are written with."""

from dataclasses import dataclass
from typing import NamedTuple

PAPER_FIELDS = ["name", "gender", "title", "supervisor_role", "birth", "birthplace"]
FIELDS = [*PAPER_FIELDS, "degree", "email", "research"]

RANKS = (
    r"(?:教授|研究员)级高级工程师|(?:副|助理)?(?:教授|研究员)|(?:高级)?(?:讲师|工程师|实验师)|助教"
)
ROLES = r"[博硕]士(?:研究生|生)?导师|[博硕]导|研究生导师"
PROVINCES = (
    "北京|天津|上海|重庆|河北|山西|辽宁|吉林|黑龙江|江苏|浙江|安徽|福建|江西|山东|河南|湖北|湖南|"
    "广东|海南|四川|贵州|云南|陕西|甘肃|青海|台湾|内蒙古|广西|西藏|宁夏|新疆|香港|澳门"
)


@dataclass(frozen=True)
class Field:
    """A normalised value, the text that it came from, and that text's place in `Page.text`."""

    value: str
    evidence: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.evidence)

    def distance(self, other: "Field") -> int:
        """The characters that lie between the two."""
        return max(0, self.start - other.end, other.start - self.end)


Profile = dict[str, Field]


class Candidate(NamedTuple):
    """Of the candidates that score above no answer, only those on the highest `rung` compete."""

    field: Field | None
    cues: list[str]
    rung: int = 0


def steps(cue: str, number: int, *bounds: int) -> list[str]:
    """A cue for each bound that the number reaches."""
    return [f"{cue} {bound}" for bound in bounds if number >= bound]


def flags(**cues: object) -> list[str]:
    return [cue.replace("_", " ") for cue, holds in cues.items() if holds]


def normal_role(text: str) -> str:
    return {"博": "博士生导师", "硕": "硕士生导师"}.get(text[0], "研究生导师")


def normal_date(year: str, month: str | None) -> str:
    return f"{int(year)}-{int(month):02}" if month and 1 <= int(month) <= 12 else str(int(year))
