"""Keywords and abstract. Many sites repeat one set on every page, so the page's own are checked."""

from lab.methods.extraction import cues
from lab.pages.page import Page


def keywords(page: Page, title: str, text: str) -> list[str]:
    """The declared keywords that the page uses, else the title's phrases that the body repeats."""
    declared = page.keywords[:1000]
    words = cues.KEYWORD_BREAK.split(declared)
    if len(words) == 1 and not declared.isascii():
        words = declared.split()
    content = f"{title}\n{text}".lower()
    used = [word for word in map(str.strip, words) if word != title and word.lower() in content]
    found = [word for word in used if len(word) > 1] or _repeated(title, text.lower())
    return list(dict.fromkeys(found))[: cues.MAX_KEYWORDS]


def _repeated(title: str, text: str) -> list[str]:
    """Longest matches stand in for a segmenter, whose dictionary is slow to load."""
    found = []
    for han, word in cues.TITLE_WORDS.findall(title[: cues.MAX_TITLE]):
        if word and word.lower() not in cues.STOP_WORDS and text.count(word.lower()) > 1:
            found.append(word)
        while len(han) > 1:
            phrases = (han[:size] for size in range(min(len(han), 8), 1, -1))
            phrase = next((phrase for phrase in phrases if text.count(phrase) > 1), han[0])
            found += [phrase] * (len(phrase) > 1)
            han = han[len(phrase) :]
    return sorted(found, key=lambda word: -len(word) * text.count(word.lower()))


def abstract(page: Page, text: str) -> str:
    """The declared description if it is about this body, else the body's first sentences."""
    declared = page.description or page.meta("og:description")
    step = 4 if declared.isascii() else 1  # two Chinese characters say as much as five letters
    pieces = [declared[at : at + step + 1] for at in range(min(len(declared), 300) - step)]
    if len(pieces) > 10 and 2 * sum(piece in text for piece in pieces) >= len(pieces):
        return declared
    lead = text[: cues.MAX_ABSTRACT + 1].replace("\n", " ")
    if len(lead) <= cues.MAX_ABSTRACT:
        return lead or declared
    ends = [stop.end() for stop in cues.SENTENCE_END.finditer(lead[:-1])]
    return lead[: ends[-1]] if ends else lead[:-2] + "…"
