"""Stage 2: describe each block by named numbers, which are its features.

A feature is a function that gives a column, with a number for each block of a lot. One that gives a
dict of columns is a family of features, such as "inside:footer" and "inside:menu". The model file
stores each weight under its feature's name, and `GROUPS` has the names by which an ablation
switches features off. Run `make models` after changing any of them.

Most features are of the lot alone. The last three groups need a part of the model as well.
"""

from lab.methods.extraction.ours.features import (
    context,
    links,
    markup,
    page,
    posts,
    repeats,
    standing,
    wording,
    writing,
)
from lab.methods.extraction.ours.features.table import Feature

GROUPS_OF_A_LOT: dict[str, list[Feature]] = {
    "writing": writing.FEATURES,
    "links": links.FEATURES,
    "repeats": repeats.FEATURES,
    "markup": markup.FEATURES,
    "page": page.FEATURES,
    "posts": posts.FEATURES,
}
GROUPS = GROUPS_OF_A_LOT | {
    "wording": wording.FEATURES,
    "standing": standing.FEATURES,
    "context": context.FEATURES,
}
OF_A_LOT = [feature for group in GROUPS_OF_A_LOT.values() for feature in group]
