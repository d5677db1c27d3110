"""Which of a page's texts a method scores, and which of them it scores together.

A page maps some of the `FIELDS`, such as "title" and "text", to their texts. A text group is a list
of those texts whose terms are counted as one document. Most pages make a single group.

"best" and "svm" read only the title and the body, unless a page has neither. "keywords" reads every
field that it was trained on, such as the description. "paper" reads one field at a time.
"""

from collections.abc import Collection, Iterable, Mapping

from lab.text.fields import FIELDS

PageTexts = Mapping[str, str]
TextGroup = list[str]

_MAIN_FIELDS = ("title", "text")  # these are read even by a model that did not learn from them


def text_groups(page: PageTexts, method: str, trained_fields: Collection[str]) -> list[TextGroup]:
    """Return the page's text groups, the preferred one first. An empty page has none.

    `trained_fields` are the fields that the model learnt from.

    >>> page = {"title": "Cup final", "text": "The hosts won."}
    >>> text_groups(page, "best", trained_fields=["title", "text"])
    [['Cup final', 'Cup final', 'The hosts won.']]
    >>> text_groups(page, "best", trained_fields=["title"])
    [['Cup final'], ['The hosts won.']]
    """
    texts = _filled_fields(page)
    if not texts:
        return []
    all_texts = list(texts.values())
    trained_texts = [text for field, text in texts.items() if field in trained_fields]
    main_texts = [texts[field] for field in _MAIN_FIELDS if field in texts]
    has_title_and_body = len(main_texts) == len(_MAIN_FIELDS)

    if method == "paper":
        # The model goes by the first text of which it knows a word. The others are fallbacks.
        candidates = (trained_texts + main_texts) or all_texts
        return [[text] for text in dict.fromkeys(candidates)]

    if has_title_and_body and "text" not in trained_fields:
        # A model of titles scores the body apart, as it would otherwise drown the title.
        return [[texts["title"]], [texts["text"]]]

    if method == "keywords":
        usable_fields = (*trained_fields, *_MAIN_FIELDS)
        usable_texts = [text for field, text in texts.items() if field in usable_fields]
        return [usable_texts or all_texts]

    if has_title_and_body:
        return [[texts["title"], texts["title"], texts["text"]]]  # the title counts twice
    return [main_texts or trained_texts or all_texts]


def _filled_fields(page: PageTexts) -> dict[str, str]:
    """Return the page's texts that are not blank, stripped, in the order of `FIELDS`."""
    texts = {}
    for field in FIELDS:
        text = page.get(field, "").strip()
        if text:
            texts[field] = text
    return texts


def first_text_group(page: PageTexts, method: str, trained_fields: Collection[str]) -> TextGroup:
    """Return the group that stands for the page in training. It is empty if the page is."""
    groups = text_groups(page, method, trained_fields)
    return groups[0] if groups else []


def as_one_text(group: Iterable[str]) -> str:
    """Join a group's distinct texts, one on a line. This is what an encoder is given."""
    return "\n".join(dict.fromkeys(group))
