"""The day of publication is one of the dates that the page shows or declares, or none of them."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

import numpy as np

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.features import Columns, Features
from lab.methods.extraction.ours.head import Head
from lab.pages.page import Page

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?i:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_YEAR = r"(?:199|20[0-4])\d"
_DAYS = [
    re.compile(r"(?<![\d.-])(?P<y>1[01]\d)[-/年](?P<m>\d\d?)[-/月](?P<d>\d\d?)(?![\d-])"),  # 民國
    re.compile(rf"(?P<y>{_YEAR}) ?(?:[-/.年] ?| )(?P<m>\d\d?) ?[-/.月] ?(?P<d>[0-3]\d|\d)"),
    re.compile(r"(?<![\d.-])(?P<y>[0-2]\d)[-/年](?P<m>\d\d?)[-/月](?P<d>\d\d?)日? ?(?=\d\d?:\d\d)"),
    re.compile(
        rf"\b(?P<m>{_MONTH}|\d\d?月) ?(?P<d>\d\d?)(?:st|nd|rd|th|日)?,? "
        rf"(?:[\d:]{{8}} )?(?P<y>{_YEAR})"
    ),
    re.compile(rf"\b(?P<d>\d\d?)(?:st|nd|rd|th)? (?P<m>{_MONTH}|\d\d?月),? (?P<y>{_YEAR})"),
]
_IN_ADDRESS = re.compile(rf"(?<!\d)(?P<y>{_YEAR})[-/]?(?P<m>[01]\d)[-/]?(?P<d>[0-3]\d)")
_DIGITS = str.maketrans(
    "〇○零一二三四五六七八九０１２３４５６７８９－／．", "0001234567890123456789-/."
)
_TENS = re.compile(r"(\d?)十(\d?)")
_PLACES = ["published", "modified", "other meta", "time tag", "address"]
_SHOWN = ["shown", "below headline", "above headline", "beside headline", "below body", "in body"]
_SHOWN += ["first below", "size", "link", "listed", "with a clock", *cues.DATE_LABELS]
_SHOWN += [f"in {hint}" for hint in cues.OF_DATE]
EVIDENCE = [*_PLACES, *_SHOWN, "agreeing", "earliest", "none"]

Mention = tuple[str, dict[str, float]]  # a day, and the evidence for it


def days_in(
    text: str, patterns: list[re.Pattern[str]] = _DAYS
) -> Iterator[tuple[str, re.Match[str]]]:
    """Each whole date as YYYY-MM-DD. One such as 03/04/2020 is not read, as it means two things."""
    if not text.isascii():
        text = _TENS.sub(lambda ten: (ten[1] or "1") + (ten[2] or "0"), text.translate(_DIGITS))
    for found in (found for pattern in patterns for found in pattern.finditer(text)):
        name, year = found["m"].rstrip("月").lower(), int(found["y"])
        month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
        year += {2: 2000, 3: 1911, 4: 0}[len(found["y"])]
        with suppress(ValueError):
            yield date(year, month, int(found["d"])).isoformat(), found


def declared_days(page: Page, head: Head, url: str = "") -> list[Mention]:
    texts = [(text, "published") for text in head.stated("(?:datePublished|pubDate)")[:1]]
    texts += [(text, "modified") for text in head.stated("dateModified")[:1]]
    texts += [(node.attrs.get("datetime") or "", "time tag") for node in page.dom.tags("time")[:1]]
    for name, text in page.metas.items():
        if "date" in name or "time" in name:
            kinds = (kind for kind, words in cues.DATE_METAS.items() if re.search(words, name))
            texts.append((text, next(kinds, "other meta")))
    found = [(day, {place: 1.0}) for text, place in texts for day, _ in days_in(text[:40])]
    address = url or page.meta("og:url")
    return found + [(day, {"address": 1}) for day, _ in days_in(address, [_IN_ADDRESS])]


def _whole(texts: list[str], block: int) -> str:
    """Some sites set the year, or the day, in a box of its own."""
    text = texts[block]
    if len(text) > 7:
        return text[-150:]
    if re.fullmatch(_YEAR, text):
        return " ".join(texts[block : block + 2])
    return f"{text}-{texts[block - 1]}" if re.fullmatch(r"\d\d?", texts[block - 1]) else text


def shown_days(
    texts: list[str], features: Features, belief: np.ndarray, headline: int, last: int
) -> Iterator[Mention]:
    """The days in the blocks nearest the headline. `last` is the body's last block."""
    known, below = features.blocks, 0
    numeric = known["date"] + (known["digits"] * features.length > 3.5) * (features.size < 150)
    dated = np.flatnonzero(numeric)
    nearest = dated[np.argsort(abs(dated - headline), kind="stable")[: cues.MAX_DATES]]
    for block in sorted({*nearest.tolist(), *range(max(last - 1, 0), last + 1)}):
        for day, found in days_in(_whole(texts, block)):
            # The label may be in the cell before, and an event's place on the line after.
            before = (found.string[: found.start()] or texts[block - 1][:12])[-14:]
            after = found.string[found.end() :] + "".join(texts[block + 1 : block + 2])
            if cues.OTHER_DATE.search(before) or (cues.EVENT.match(after) and "发" not in before):
                continue
            gap = block - headline
            # A date in a list of links is that of the page to which it leads.
            entry = features.link[block] > cues.MAINLY_LINK and features.alike_count[0, block] > 2
            labels = [name for name, words in cues.DATE_LABELS.items() if re.search(words, before)]
            if entry and not labels and (gap != 1 or known["date"][block + 1 : block + 2].any()):
                continue
            below += gap > 0
            evidence = {
                "shown": 1,
                "below headline" if gap > 0 else "above headline": np.log1p(abs(gap)) / 2,
                "beside headline": -1 <= gap <= 4,
                "first below": below == 1 and gap > 0,
                "below body": 0 <= block - last < 6,
                "in body": belief[block],
                "size": known["size"][block],
                "link": known["link share"][block] * (features.size[block] > 30),
                "listed": known["blocks alike"][0, block],
                "with a clock": ":" in found.string[found.end() :][:9],
            }
            evidence |= dict.fromkeys(labels[:1], 1)
            yield (
                day,
                evidence | {f"in {hint}": known[f"in {hint}"][block] for hint in cues.OF_DATE},
            )


def candidates(mentions: list[Mention]) -> tuple[list[str], Columns]:
    """Each day, then "" for none. A day's evidence is its markup's, and its nearest showing's."""

    def distance(mention: Mention) -> float:
        return mention[1].get("below headline", 0) + 1.5 * mention[1].get("above headline", 0)

    rows: dict[str, dict[str, float]] = {}
    for day, seen in sorted(mentions, key=distance):
        if "shown" not in rows.setdefault(day, {}):
            rows[day] |= seen
    counts = Counter(day for day, _ in mentions)
    signs = ("published", "address", "with a clock", "said published")
    first = min((day for day, row in rows.items() if any(map(row.get, signs))), default="")
    for day, row in rows.items():
        row |= {"agreeing": min(counts[day] - 1, 3) ** 0.5, "earliest": day == first}
    rows[""] = {"none": 1}
    table = np.array([[row.get(name, 0) for name in EVIDENCE] for row in rows.values()], float)
    return list(rows), dict(zip(EVIDENCE, table.T, strict=True))
