"""The table of people in `lab mine`: one row a person, from all the pages about them.

A page here is a record with its `id`, the `levels` of the sections above it, those joined as
`section`, and the `profile` that was extracted from it, as a dict from field to value.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from lab.jobs.pagewise import Record
from lab.methods.profiles.fields import RANKS, ROLES
from lab.methods.profiles.ours.values import agree, normal_value

# The fields that a section's name can give: a role within it, as in 博导风采, or a title that is
# all of it, as 副教授 is.
_FIELD_IN_SECTION_NAME = {
    "supervisor_role": re.compile(ROLES),
    "title": re.compile(f"^(?:{RANKS})$"),
}
# A supervisor of doctoral students, of master's students, and of either.
_ROLES_HIGHEST_FIRST = ["博士生导师", "硕士生导师", "研究生导师"]
_IDENTIFYING_FIELDS = ["gender", "birth", "email"]  # any one of these tells namesakes apart
_PERSONAL_FIELDS = ["birth", "email"]  # namesakes hardly ever share these
# One person's pages may differ in one of these, as an old page and a new one do.
_CHANGEABLE_FIELDS = ["title", "degree", "research"]
_TOPIC_FILLER = re.compile(r"研究|方向|技术|理论|应用|[与及和的\W]")  # says nothing of a field

log = logging.getLogger("lab")


def people_rows(pages: Iterable[Record]) -> list[Record]:
    """Return one row a person, in the order of their pages' ids."""
    rows = [_merge_pages(group) for group in _group_by_person(pages)]
    n_rows_by_name = Counter(row["name"] for row in rows if row.get("name"))
    if shared := [name for name, count in n_rows_by_name.items() if count > 1]:
        message = "Names whose pages differ, and are taken for several people: %d, such as %s."
        log.warning(message, len(shared), shared[0])
    return sorted(rows, key=lambda row: row["id"])


def _group_by_person(pages: Iterable[Record]) -> list[list[Record]]:
    """Return each person's pages, with the fullest profile first.

    Pages of one name are of one person, unless they contradict each other.
    """
    groups_by_name: dict[str, list[list[Record]]] = {}
    for page in sorted(pages, key=lambda page: -len(page["profile"])):
        name = page["profile"].get("name") or page["id"]
        groups = groups_by_name.setdefault(name, [])
        for group in groups:
            if not any(_contradict(page, other) for other in group):
                group.append(page)
                break
        else:
            groups.append([page])
    return [group for groups in groups_by_name.values() for group in groups]


def _contradict(page: Record, other: Record) -> bool:
    """Whether two pages of one name cannot be taken for one person's.

    That is so if they differ in an identifying field. Unless they share a birth or an email, it is
    also so if they differ in two other fields, or their birthplaces or research have nothing in
    common.
    """
    both = {
        field: (value, other["profile"][field])
        for field, value in page["profile"].items()
        if field in other["profile"]
    }
    if any(not _is_same_or_vaguer(*both[field]) for field in _IDENTIFYING_FIELDS if field in both):
        return True
    if any(field in both for field in _PERSONAL_FIELDS):
        return False
    if "birthplace" in both and _are_unrelated(*both["birthplace"]):
        return True
    n_differing = sum(
        not agree(field, *both[field]) for field in _CHANGEABLE_FIELDS if field in both
    )
    return n_differing > 1 or ("research" in both and _are_unrelated(*both["research"]))


def _is_same_or_vaguer(value: str, other: str) -> bool:
    """One value may say less than the other: 1971-05 agrees with 1971."""
    return value.startswith(other) or other.startswith(value)


def _are_unrelated(topic: str, other: str) -> bool:
    """Whether two places, or two fields of research, share no pair of characters.

    >>> _are_unrelated("凝聚态物理研究", "唐宋文学研究"), _are_unrelated("唐宋文学", "古代文学")
    (True, False)
    """
    pairs = set(pairwise(_TOPIC_FILLER.sub("", topic)))
    other_pairs = set(pairwise(_TOPIC_FILLER.sub("", other)))
    return bool(pairs and other_pairs) and pairs.isdisjoint(other_pairs)


def _merge_pages(pages: list[Record]) -> Record:
    """Return one person's row. Each field is from the first page that has it, but for the role.

    Of several roles the highest counts. If no page states a role or a title, the name of a section
    may give it, and `from_section` then names that field.
    """
    row: Record = {}
    for page in pages:
        for field, value in page["profile"].items():
            row.setdefault(field, value)

    fields_from_section = []
    for field in _FIELD_IN_SECTION_NAME:
        values = [page["profile"][field] for page in pages if field in page["profile"]]
        if not values:
            values = _values_in_section_names(field, pages)
            if values:
                fields_from_section.append(field)
        if values:
            row[field] = _highest_role_or_first(values)

    row["id"] = "\n".join(sorted({page["id"] for page in pages}))
    row["section"] = "\n".join(sorted({page["section"] for page in pages}))
    row["from_section"] = " ".join(fields_from_section)
    return row


def _values_in_section_names(field: str, pages: list[Record]) -> list[str]:
    """Return the field's values in the sections above each page, from the nearest section up."""
    values = []
    for page in pages:
        for section_name in reversed(page["levels"]):
            matches = _FIELD_IN_SECTION_NAME[field].findall(section_name)
            # A section such as 教授、副教授 or 博导风采·硕导风采 names two, and so tells nothing.
            if len(matches) == 1:
                values.append(normal_value(field, matches[0]))
    return values


def _highest_role_or_first(values: list[str]) -> str:
    for role in _ROLES_HIGHEST_FIRST:
        if role in values:
            return role
    return values[0]
