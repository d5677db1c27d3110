"""Keywords and abstract. Many sites repeat one set on every page, so the page's own are checked."""

from lab.methods.extraction.ours import cues
from lab.text.normalise import squeeze


def keywords(declared: str, title: str, text: str) -> list[str]:
    """The declared keywords that the page uses, else the title's nouns that the body repeats."""
    declared = declared[:1000]
    words = cues.KEYWORD_BREAK.split(declared)
    if len(words) == 1 and not declared.isascii():
        words = declared.split()
    content = f"{title}\n{text}".lower()
    used = [word for word in map(str.strip, words) if word != title and word.lower() in content]
    found = [word for word in used if len(word) > 1] or _repeated(title, text.lower())
    return list(dict.fromkeys(found))[: cues.MAX_KEYWORDS]


def _repeated(title: str, text: str) -> list[str]:
    found = []
    for han, word in cues.TITLE_WORDS.findall(title[: cues.MAX_TITLE]):
        if han and text:
            found += _nouns(han, text)
        elif word.lower() not in cues.STOP_WORDS:
            found.append(word)
    repeated = [word for word in found if len(word) > 1 and text.count(word.lower()) > 1]
    return sorted(repeated, key=lambda word: -len(word) * text.count(word.lower()))


def _nouns(han: str, text: str) -> list[str]:
    """A compound that the body does not repeat gives way to its head: 冬候鸟 to 候鸟."""
    from lab.text.segment import tagger  # only here, as its dictionary is slow to load

    tag, found = tagger("rjieba"), []
    for word, kind in tag(han):
        if kind.startswith(cues.NOUN_TAGS):
            has_head = text.count(word) < 2 and tag(word[-2:]) == [(word[-2:], "n")]
            found.append(word[-2:] if has_head else word)
    return found


def abstract(description: str, text: str) -> str:
    """The declared description if it is about this body, else the body's first sentences."""
    declared = squeeze(description)
    step = 4 if declared.isascii() else 1  # two Chinese characters say as much as five letters
    pieces = [declared[at : at + step + 1] for at in range(min(len(declared), 300) - step)]
    if len(pieces) > 10 and 2 * sum(piece in text for piece in pieces) >= len(pieces):
        return declared
    lead = text[: cues.MAX_ABSTRACT + 1].replace("\n", " ")
    if len(lead) <= cues.MAX_ABSTRACT:
        return lead or declared
    ends = [stop.end() for stop in cues.SENTENCE_END.finditer(lead[:-1])]
    return lead[: ends[-1]] if ends else lead[:-2] + "…"
