"""Features of how a block is written: its size, its punctuation, its dates and its adverts.

Here and in the other groups, a logarithm is divided by a small number only to bring it near 1.
"""

import re

import numpy as np

from lab.methods.extraction.ours import grams
from lab.methods.extraction.ours.features.table import Columns, Feature
from lab.methods.extraction.ours.lot import Lot, once_per_lot
from lab.text.codes import code_points

# Sizes are in letters. A Chinese character says about as much as this many.
LETTERS_PER_WIDE_CHARACTER = 2.5
SENTENCE_SIZE = 50  # a block that is smaller is a label or a phrase

# Words of legal notices, credits and calls to action. Each is one gram.
ADVERT_WORDS = (  # noqa: SIM905
    "版权 版權 免责 免責 声明 聲明 转载 轉載 侵权 本站 本网 本網 仅代 立场 "
    "举报 登录 扫一 扫码 维码 点击 點擊 下载 下載 户端 众号 订阅 责编 任编 分享"
).split()

_CHARACTERS_OF_KIND = {
    "stops": "。！？.!?؟۔।…",
    "separators": ":：|>»/",
    "digits": "0123456789０１２３４５６７８９",
}
KINDS = ["other", "wide", *_CHARACTERS_OF_KIND]
_KIND_OF_CODE = np.zeros(0x10000, np.uint8)
_KIND_OF_CODE[0x3040:0xA000] = KINDS.index("wide")  # Japanese and Chinese
_KIND_OF_CODE[0xAC00:0xD7A4] = KINDS.index("wide")  # Korean
for _kind, _characters in _CHARACTERS_OF_KIND.items():
    _KIND_OF_CODE[code_points(_characters)] = KINDS.index(_kind)

_IS_ADVERT_GRAM = np.zeros(grams.N_GRAMS, bool)
_IS_ADVERT_GRAM[[grams.hashed(code_points(word))[0] for word in ADVERT_WORDS]] = True
_ADVERT_SPAN = 30  # characters; in a longer block, one such word means less

_DATE_OR_TIME = re.compile(
    r"\d(?::\d\d|\d{3}[-/年.]\d| ?(?:小时|分钟|天|个月|年)前| \w+ ago|, 20\d\d)"
)
_MAX_DATELINE_LENGTH = 100
_MAX_SEPARATORS = 3


@once_per_lot
def character_kinds(lot: Lot) -> np.ndarray:
    """Return each character's position in `KINDS`."""
    return _KIND_OF_CODE.take(grams.characters(lot), mode="clip")


@once_per_lot
def counts(lot: Lot) -> Columns:
    """Return each block's number of characters of each kind."""
    first_bins = np.repeat(lot.blocks * len(KINDS), grams.lengths(lot) + 1)
    bins = np.bincount(first_bins + character_kinds(lot), minlength=lot.n_blocks * len(KINDS))
    return dict(zip(KINDS, bins.reshape(-1, len(KINDS)).T, strict=True))


@once_per_lot
def size(lot: Lot) -> np.ndarray:
    """Return each block's size in letters."""
    return grams.lengths(lot) + (LETTERS_PER_WIDE_CHARACTER - 1) * counts(lot)["wide"]


@once_per_lot
def log_size(lot: Lot) -> np.ndarray:
    return np.log(size(lot)) / 3


def stops(lot: Lot) -> np.ndarray:
    return np.log1p(counts(lot)["stops"])


@once_per_lot
def ends_in_a_stop(lot: Lot) -> np.ndarray:
    last_characters = grams.first_characters(lot) + grams.lengths(lot) - 1
    return character_kinds(lot)[last_characters] == KINDS.index("stops")


def separators(lot: Lot) -> np.ndarray:
    """Colons, bars and arrows part the items of menus and bylines."""
    return np.minimum(counts(lot)["separators"], _MAX_SEPARATORS) / 2


@once_per_lot
def has_a_date(lot: Lot) -> np.ndarray:
    """Whether a short block has a date or a time, or says how long ago something was."""
    may_have = (counts(lot)["digits"] > 0) & (grams.lengths(lot) < _MAX_DATELINE_LENGTH)
    blocks = np.flatnonzero(may_have).tolist()
    found = np.zeros(lot.n_blocks, bool)
    found[[block for block in blocks if _DATE_OR_TIME.search(lot.texts[block])]] = True
    return found


@once_per_lot
def advert_words(lot: Lot) -> np.ndarray:
    """How dense the `ADVERT_WORDS` are."""
    n_words = grams.block_sums(lot, _IS_ADVERT_GRAM.take(grams.grams(lot)))
    n_words[counts(lot)["wide"] == 0] = 0  # there, a match is only a collision of hashes
    return np.sqrt(n_words * _ADVERT_SPAN / (grams.lengths(lot) + _ADVERT_SPAN))


FEATURES: list[Feature] = [
    log_size,
    stops,
    ends_in_a_stop,
    separators,
    has_a_date,
    advert_words,
]
