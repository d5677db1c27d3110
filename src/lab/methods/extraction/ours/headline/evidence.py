"""The features by which a headline is chosen.

Those in `OF_A_BLOCK` give a number for each candidate. Those in `OF_NO_BLOCK` give one for each
page, and score the choice that none of its blocks is the headline.
"""

import numpy as np

from lab.methods.extraction.ours import grams
from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import links, markup, repeats, writing
from lab.methods.extraction.ours.features.table import Columns, Feature, columns_of
from lab.methods.extraction.ours.headline.candidates import FOOTER_BLOCKS, Candidates
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.parsing.titles import SITE_NAME

_VERY_SHORT = 14  # letters
_LONG = 100
_NEAR_BODY = 0.7  # as `gap_to_body` measures it, which is 100 letters
_MIN_DECLARED_LENGTH = 4
_SHORT_TITLE_BYTES = 13
_MAX_MENU_ITEM_SIZE = 20
_MIN_MENU_LINKS = 3
_FOLLOWING_BLOCKS = 4
_TOP_BLOCKS = 8
_INSIDE = [
    "menu",
    "nav_tag",
    "footer",
    "aside",
    "teaser",
    "hidden",
    "logo",
    "dialog",
    "comment",
    "caption",
    "header",
    "byline",
]
_OF_THE_BODY_MODEL: list[Feature] = [
    writing.log_size,
    writing.separators,
    writing.ends_in_a_stop,
    writing.has_a_date,
    writing.advert_words,
    links.link_share,
    repeats.is_a_repeat,
    repeats.copies,
]

# How the block is written and marked up


def block(candidates: Candidates) -> Columns:
    columns = columns_of(_OF_THE_BODY_MODEL, candidates.lot)
    return {name: candidates.of(column) for name, column in columns.items()}


def inside(candidates: Candidates) -> Columns:
    columns = markup.inside(candidates.lot)
    return {hint: candidates.of(columns[hint]) for hint in _INSIDE}


def own_box(candidates: Candidates) -> Columns:
    columns = markup.own_box(candidates.lot)
    return {hint: candidates.of(columns[hint]) for hint in ["bold", "item", "paragraph", "header"]}


def under_an_article(candidates: Candidates) -> np.ndarray:
    return candidates.of(markup.under(candidates.lot)["article"])


def is_h1(candidates: Candidates) -> np.ndarray:
    return candidates.of(candidates.is_h1)


def is_heading(candidates: Candidates) -> np.ndarray:
    return candidates.of(candidates.is_heading)


def is_very_short(candidates: Candidates) -> np.ndarray:
    return candidates.of(writing.size(candidates.lot)) < _VERY_SHORT


def excess_size(candidates: Candidates) -> np.ndarray:
    return np.maximum(candidates.of(writing.size(candidates.lot)) / _LONG - 1, 0)


def twins(candidates: Candidates) -> np.ndarray:
    """A headline is the only block of its style."""
    return np.log(candidates.of(boxes_of(candidates.lot).alike["twins"].n_blocks)) / 3


def likeness_to_body(candidates: Candidates) -> np.ndarray:
    return candidates.of(candidates.likeness_to_body)


# What is above and below it


def share_of_blocks_above(candidates: Candidates) -> np.ndarray:
    lot = candidates.lot
    return candidates.of(lot.position) / lot.page_lengths[candidates.pages]


def dateline_follows(candidates: Candidates) -> np.ndarray:
    """1 if the next block has a date, and a half if one of the two after that has."""
    lot = candidates.lot
    is_dateline = writing.has_a_date(lot) & ~links.is_all_link(lot)
    later = lot.shifted(is_dateline, 2) | lot.shifted(is_dateline, 3)
    return candidates.of(np.maximum(lot.shifted(is_dateline, 1), later / 2))


def _menu_follows(candidates: Candidates) -> np.ndarray:
    """Whether the next few blocks are short links, or begin a menu."""
    lot = candidates.lot
    is_item = links.is_all_link(lot) & (writing.size(lot) < _MAX_MENU_ITEM_SIZE)
    is_in_menu = markup.inside_any(lot, ["menu", "nav_tag"]) > 0.5
    n_items = lot.sum_within(is_item, 1, _FOLLOWING_BLOCKS)
    n_in_menu = lot.sum_within(is_in_menu & (links.link_share(lot) > 0.5), 1, 2)
    return candidates.of((n_items >= _MIN_MENU_LINKS) | (n_in_menu > 0))


def is_above_the_first_menu(candidates: Candidates) -> np.ndarray:
    """A site's banner is there, and a headline is below it."""
    lot = candidates.lot
    n_links_above = candidates.of(lot.sum_so_far(links.is_all_link(lot)))
    is_at_the_top = (candidates.of(lot.position) < _TOP_BLOCKS) & (n_links_above < _MIN_MENU_LINKS)
    has_contents_below = lot.sum_within(_in_table_of_contents(lot), 1, _FOLLOWING_BLOCKS) > 1
    return is_at_the_top & _menu_follows(candidates) & ~candidates.of(has_contents_below)


def _in_table_of_contents(lot: Lot) -> np.ndarray:
    """Return whether each block near the top links to a place in its own page."""
    found = np.zeros(lot.n_blocks, bool)
    for start, page in zip(lot.page_starts.tolist(), lot.pages, strict=True):
        for position, address, _ in page.layout.links:
            if position >= min(_TOP_BLOCKS + _FOLLOWING_BLOCKS, len(page.texts)):
                break
            found[start + position] = address.startswith("#") and len(address) > 1
    return found


def is_heading_of_the_body(candidates: Candidates) -> np.ndarray:
    """Whether it is a heading, and the body begins with the very next block."""
    lot = candidates.lot
    body_begins = (lot.shifted(candidates.body, 1) > 1) & (lot.sum_so_far(candidates.body) < 1)
    return candidates.of((candidates.is_h1 | candidates.is_heading) & body_begins)


def gap_to_body(candidates: Candidates) -> np.ndarray:
    return np.log1p(np.maximum(candidates.of(candidates.gap), 0) / 100)


def body_above(candidates: Candidates) -> np.ndarray:
    """The share of the body that is above the block."""
    lot = candidates.lot
    above = lot.sum_so_far(candidates.body) - candidates.body
    return np.sqrt(candidates.of(above / lot.page_total(candidates.body)))


def is_just_above_body(candidates: Candidates) -> np.ndarray:
    return (gap_to_body(candidates) < _NEAR_BODY) * (1 - body_above(candidates))


def marked_and_near_body(candidates: Candidates) -> np.ndarray:
    is_marked = is_h1(candidates) | is_heading(candidates) | own_box(candidates)["bold"]
    return is_marked * (1 - body_above(candidates)) / (1 + gap_to_body(candidates))


# How it compares with the page's titles


def share_of_grams_in_title(candidates: Candidates) -> np.ndarray:
    return candidates.of(candidates.title_grams / (grams.lengths(candidates.lot) + 1))


def is_in_title(candidates: Candidates) -> np.ndarray:
    return candidates.is_in_title


def share_of_title(candidates: Candidates) -> np.ndarray:
    """How much of the declared headline the block is, if it is in a title."""
    lengths = np.array([len(text) for text, _ in candidates.pairs])
    of_titles = np.array([len(each.declared or each.title) or 1 for each in candidates.titles])
    return np.minimum(lengths / of_titles[candidates.pages], 1) * candidates.is_in_title


def in_title_and_near_body(candidates: Candidates) -> np.ndarray:
    return share_of_title(candidates) / (1 + gap_to_body(candidates))


def starts_the_title(candidates: Candidates) -> np.ndarray:
    return np.array([titles.title.startswith(text) for text, titles in candidates.pairs], bool)


def is_the_whole_title(candidates: Candidates) -> np.ndarray:
    return np.array([text == titles.title for text, titles in candidates.pairs], bool)


def is_a_part_of_the_title(candidates: Candidates) -> Columns:
    """The first of a title's parts is mostly the headline, and the last the site's name."""
    is_first = np.array([text == titles.parts[0] for text, titles in candidates.pairs], bool)
    is_last = np.array([text == titles.parts[-1] for text, titles in candidates.pairs], bool)
    return {
        "first_in_a_heading": is_first & ~is_last & (is_h1(candidates) | is_heading(candidates)),
        "last": is_last & ~is_first,
    }


def is_declared(candidates: Candidates) -> np.ndarray:
    return np.array([text == titles.declared for text, titles in candidates.pairs], bool)


def holds_the_declared(candidates: Candidates) -> np.ndarray:
    found = [
        len(titles.declared) >= _MIN_DECLARED_LENGTH and titles.declared in text
        for text, titles in candidates.pairs
    ]
    return np.array(found, bool)


def names_the_site(candidates: Candidates) -> np.ndarray:
    found = [
        text in titles.title + titles.social
        and (text == titles.site or SITE_NAME.fullmatch(text) is not None)
        for text, titles in candidates.pairs
    ]
    return np.array(found, bool)


def is_in_the_footer_too(candidates: Candidates) -> np.ndarray:
    """A site's name is in its title and its footer, as no headline is."""
    in_footer = np.array([text in titles.footer for text, titles in candidates.pairs], bool)
    is_above_footer = candidates.of(candidates.lot.n_following) >= FOOTER_BLOCKS
    return in_footer & is_above_footer & is_in_title(candidates)


def is_a_link_and_not_in_title(candidates: Candidates) -> np.ndarray:
    is_unknown = ~is_in_title(candidates) & ~holds_the_declared(candidates)
    return is_unknown * candidates.of(links.link_share(candidates.lot))


def is_not_in_a_title_with_parts(candidates: Candidates) -> np.ndarray:
    """A title with parts is made for each page, and so should have its headline."""
    has_parts = np.array([titles.has_parts for _, titles in candidates.pairs], bool)
    return has_parts & ~is_in_title(candidates) & ~holds_the_declared(candidates)


# For no block


def no_block(candidates: Candidates) -> np.ndarray:
    return np.ones(len(candidates.titles))


def no_block_but_a_declared_length(candidates: Candidates) -> np.ndarray:
    return np.log1p([len(titles.declared) for titles in candidates.titles]) / 3


def no_block_but_a_title_with_parts(candidates: Candidates) -> np.ndarray:
    return np.array([titles.has_parts for titles in candidates.titles])


def no_block_but_a_short_title(candidates: Candidates) -> np.ndarray:
    sizes = [len(titles.declared.encode(errors="replace")) for titles in candidates.titles]
    return np.array(sizes) < _SHORT_TITLE_BYTES


def no_block_but_a_site_name(candidates: Candidates) -> np.ndarray:
    return np.array([bool(SITE_NAME.fullmatch(titles.title)) for titles in candidates.titles])


def no_block_but_a_title_in_the_footer(candidates: Candidates) -> np.ndarray:
    return np.array([titles.declared in titles.footer for titles in candidates.titles])


def no_block_though_the_body_has_a_heading(candidates: Candidates) -> np.ndarray:
    """A title of one part may well be the whole site's, and then the heading says more."""
    has_heading = np.bincount(
        candidates.pages, is_heading_of_the_body(candidates), len(candidates.titles)
    )
    return (has_heading > 0) & ~no_block_but_a_title_with_parts(candidates)


def no_block_though_there_is_a_banner(candidates: Candidates) -> np.ndarray:
    """A site that has a banner for a heading has its pages' own headings further down."""
    is_banner = is_above_the_first_menu(candidates) & (is_h1(candidates) | is_heading(candidates))
    has_banner = np.bincount(candidates.pages, is_banner, len(candidates.titles)) > 0
    return has_banner & no_block_though_the_body_has_a_heading(candidates)


def no_block_though_one_has_a_dateline(candidates: Candidates) -> np.ndarray:
    unlinked = 1 - candidates.of(links.link_share(candidates.lot))
    strength = dateline_follows(candidates) * unlinked * is_just_above_body(candidates)
    strongest = np.zeros(len(candidates.titles))
    np.maximum.at(strongest, candidates.pages, strength)
    return strongest


OF_A_BLOCK: list[Feature] = [
    block,
    inside,
    own_box,
    under_an_article,
    is_h1,
    is_heading,
    is_very_short,
    excess_size,
    twins,
    likeness_to_body,
    share_of_blocks_above,
    dateline_follows,
    is_above_the_first_menu,
    is_heading_of_the_body,
    gap_to_body,
    body_above,
    is_just_above_body,
    marked_and_near_body,
    share_of_grams_in_title,
    is_in_title,
    share_of_title,
    in_title_and_near_body,
    starts_the_title,
    is_the_whole_title,
    is_a_part_of_the_title,
    is_declared,
    holds_the_declared,
    names_the_site,
    is_in_the_footer_too,
    is_a_link_and_not_in_title,
    is_not_in_a_title_with_parts,
]
OF_NO_BLOCK: list[Feature] = [
    no_block,
    no_block_but_a_declared_length,
    no_block_but_a_title_with_parts,
    no_block_but_a_short_title,
    no_block_but_a_site_name,
    no_block_but_a_title_in_the_footer,
    no_block_though_the_body_has_a_heading,
    no_block_though_there_is_a_banner,
    no_block_though_one_has_a_dateline,
]
