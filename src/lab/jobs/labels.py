"""Turning the labels that a user typed into classes.

A label is the text as it was typed. Some labels, such as "N/A", mean that there is no class, and
several labels may be spellings of one class.
"""

import logging
import re

import pandas as pd

from lab.text.normalise import canonical

MAX_IDS_LISTED = 10  # in the warning about pages without a label

# What spreadsheets, databases, R and Python write for nothing. 无 and "none" may well be classes.
_NO_LABEL = re.compile(
    r"(?i:#?n/?a|<na>|nan|null|\\n)"  # NA, #N/A, <NA>, NaN, NULL or \N
    r"|(?i:#[a-z/0]+[!?])"  # a spreadsheet's error, such as #DIV/0! or #NAME?
    r"|None"
    r"|[-—–]{2,}|[—/?？]"  # a mark that stands for a blank, such as -- or /
    r"|"  # the empty text
)
_INVISIBLE = re.compile(
    "[\u200b-\u200f\ufeff]"
)  # characters of no width, such as a byte-order mark
_SPARE_ZEROS = re.compile(r"(?<=\d)\.0$|^0+(?=\d+$)")  # the ".0" of 1.0, and the "0" of 01
log = logging.getLogger("lab")


def classes_of(labels: pd.Series) -> pd.Series:
    """Return each label's class, or "" if it has none.

    Labels that differ only in case, width, script or a number's spare zeros take the commonest
    spelling: a spreadsheet saves 01 as 1.

    >>> classes_of(pd.Series(["体育", "N/A", None, "无"])).tolist()
    ['体育', '', '', '无']
    """
    labels = labels.fillna("").map(lambda label: _INVISIBLE.sub("", label))
    labels = _blank_placeholders(labels)

    spellings = labels.value_counts().index.to_series()  # the commonest first
    keys = spellings.map(lambda label: _SPARE_ZEROS.sub("", canonical(label).casefold()))
    commonest = spellings.groupby(keys).transform("first")
    for spelling in spellings[spellings != commonest]:
        log.warning("The label %r was read as %r.", spelling, commonest[spelling])
    return labels.map(commonest)


def _blank_placeholders(labels: pd.Series) -> pd.Series:
    """Return the labels, with "" for each that means "no label"."""
    minus_is_a_class = (labels == "+").any()

    def is_placeholder(label: str) -> bool:
        if label == "-":
            return not minus_is_a_class
        return bool(_NO_LABEL.fullmatch(label))

    return labels.mask(labels.map(is_placeholder), "")


def only_labelled(pages: pd.DataFrame) -> pd.DataFrame:
    """Return the pages that have a class, with that as their `label`, and warn of the others."""
    pages = pages.assign(label=classes_of(pages["label"]))
    unlabelled_ids = list(pages["id"][pages["label"] == ""])
    if unlabelled_ids:
        listed = ", ".join(unlabelled_ids[:MAX_IDS_LISTED])
        if len(unlabelled_ids) > MAX_IDS_LISTED:
            listed += ", ..."
        message = "%d of %d have no label, and were left out: %s."
        log.warning(message, len(unlabelled_ids), len(pages), listed)
    return pages[pages["label"] != ""].reset_index(drop=True)
