"""From each block's probability to those that are kept. These rules are not learnt."""

import re
from collections.abc import Iterator

import numpy as np

from lab.methods.extraction.ours import cues
from lab.methods.extraction.ours.features import Features
from lab.methods.extraction.ours.head import Head
from lab.methods.extraction.ours.layout import Layout


def evened(belief: np.ndarray, features: Features) -> np.ndarray:
    """A reply of a few words goes with those styled like it, and a sentence with its box."""
    known, boxes, mass = features.blocks, features.boxes, belief * features.size
    plain = features.link + known["plugs"] == 0
    short = plain & (features.size < cues.SENTENCE) & (belief > 0.02)
    sentence = plain & known["ends in a stop"] & (belief > cues.NO_BODY)
    alike = boxes.among_alike(mass)[3] / features.alike_size[3]
    around = (boxes.totals(mass) / features.box_size)[boxes.around[0]]
    signature = (known["in signature"] > 0.5) & (known["in dated post"] > 0)
    return np.max([belief, alike * short, (belief + around) / 2 * sentence], axis=0) * ~signature


def data_tables(features: Features) -> Iterator[slice]:
    """The tables of data: short cells, few links, and most of them in rows of one length."""
    boxes = features.boxes
    for box in np.flatnonzero(features.is_table & (boxes.blocks >= 4)).tolist():
        cells = slice(boxes.start[box], boxes.end[box])
        inner = slice(boxes.leaf[cells.start], box)
        rows = np.bincount(boxes.blocks[inner][boxes.parent[inner] == box], minlength=3)[2:]
        regular = rows.max() > 1 and 2 * rows.max() * (rows.argmax() + 2) > boxes.blocks[box]
        short = regular and np.median(features.size[cells]) < cues.SENTENCE
        if short and features.link[cells].mean() < 0.2:
            yield cells


def body_text(layout: Layout, kept: list[int]) -> str:
    """Without a link after the last full stop, such as 返回首页, or the editor's name."""
    text = "\n".join(layout.texts[block] for block in kept)
    link = next((words for at, _, words in reversed(layout.links) if at == kept[-1]), "").strip()
    rest = text.removesuffix(link).rstrip(" ")
    text = rest if rest.endswith(tuple("。！？”")) and not re.search(r"\.\w", link) else text
    return (text[:-60] + cues.EDITOR.sub("", text[-60:])).rstrip()


def body_blocks(belief: np.ndarray, texts: list[str], head: Head, features: Features) -> list[int]:
    """A page that declares itself an article, and is no thread, has no list among its body."""
    mass = belief * features.size + 1e-9
    replies = features.blocks["reply"][2] @ mass / mass.sum()
    kept = best_cut(belief, features.size, (features.article and not head.forum) * (1 - replies))
    # Some pages hold the whole text twice, as for printing.
    first: dict[str, int] = {}
    again = [
        at
        for at in kept
        if first.setdefault(texts[at], at) != at and features.size[at] > cues.SENTENCE
    ]
    twice = 3 * features.size[again].sum() > features.size[kept].sum() and replies < 0.1
    return sorted({*kept} - {*again}) if twice else kept


def best_cut(belief: np.ndarray, size: np.ndarray, strictness: float = 0) -> list[int]:
    """The likeliest blocks, as many as make the expected F1 greatest. None, if all are unlikely.

    A fixed threshold would return nothing from a page on which the model is merely unsure.
    """
    if belief.max(initial=0) < cues.NO_BODY:
        return []
    # Beside text that is sure, doubtful text is seldom body; without any, it often is.
    belief = belief ** (
        0.65 + strictness + 0.7 * (belief * (belief > 0.9)) @ size / (belief @ size)
    )
    order = np.argsort(-belief, kind="stable")
    right = np.cumsum((belief * size)[order])
    count = np.argmax(right / (np.cumsum(size[order]) + right[-1])) + 1
    return sorted(order[:count].tolist())
