"""Solutions to the exercises of lessons/expert_profiles.ipynb. Paste one over its stub."""

import re


def nearest_name(names, features):
    return min(names, key=lambda name: min(abs(names[name] - at) for at in features))


def bracketed_birth(text):
    match = re.search(r"[（(](\d{4})\.(\d{1,2})[\d.]*-", text)
    return match and f"{match[1]}-{int(match[2]):02}"


def both_recalls(right, wrong, missing):
    # By answering every field, with anything at all.
    stated = right + wrong + missing
    return (right + wrong) / stated, right / stated
