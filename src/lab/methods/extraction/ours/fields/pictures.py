"""The pictures of a page's body."""

import re
from collections.abc import Iterable

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.features import posts
from lab.methods.extraction.ours.page_in_lot import FRAME
from lab.methods.extraction.ours.parsing.layout import Picture
from lab.pages.addresses import absolute_url

# A picture that is loaded late has only a placeholder in `src`.
_ADDRESS_ATTRIBUTES = [
    "data-original",
    "data-src",
    "data-lazy-src",
    "data-actualsrc",
    "zoomfile",
    "file",
    "src",
    "srcset",
]
_ORNAMENT = re.compile(
    r"(?<![a-z])(?:logo|icon|ico(?![a-z])|avatar|banner|qr_?code|btn|emoji|emot|smil|spacer|blank)",
    re.IGNORECASE,
)
_DRAWING = re.compile(r"\.(?:gif|svg)\b", re.IGNORECASE)
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|webp|gif)\b|^#|^javascript:", re.IGNORECASE)
_PIXELS = re.compile(r"(\d{1,5})(?:px)?")
_NAME_LENGTH = 60  # the end of an address, which has the file's name and its folder
# Pixels a side
_MIN_SIDE = 50
_MIN_LARGE_SIDE = 200


def body_pictures(analysis: Analysis) -> list[Picture]:
    """Return the pictures among the body's blocks or, if it has none, below the headline."""
    return list(filter(is_content, _pictures_in_place(analysis)))


def _pictures_in_place(analysis: Analysis) -> list[Picture]:
    pictures = analysis.layout.pictures
    if not pictures or not (analysis.body or analysis.headline):
        return pictures
    if not analysis.body:
        last = analysis.headline[-1]
        return _up_to_the_end_of(analysis.blocks_around(last, level=1), pictures, last + 1, last)

    first, last = analysis.body[0], analysis.body[-1]
    if analysis.column(posts.in_a_post)[first] and analysis.column(posts.in_a_post)[last]:
        return _within_posts(analysis, pictures)
    if analysis.headline and 0 <= first - analysis.headline.stop <= 2 * FRAME:
        first = analysis.headline.stop  # a leading picture may stand above the dateline
    return _up_to_the_end_of(_container(analysis), pictures, first, last)


def _container(analysis: Analysis) -> range:
    """Return the nearest box that is around both ends of the body, or else around its last."""
    first, last = analysis.body[0], analysis.body[-1]
    nearest = analysis.blocks_around(last)
    return nearest if first in nearest else analysis.blocks_around(last, level=1)


def _up_to_the_end_of(box: range, pictures: list[Picture], first: int, last: int) -> list[Picture]:
    """Return the pictures from block `first` to a little after `last`, but none beyond the box."""
    return [
        picture
        for picture in pictures
        if first <= picture.block <= last
        or (last < picture.block <= last + FRAME and picture.beside in box)
    ]


def _within_posts(analysis: Analysis, pictures: list[Picture]) -> list[Picture]:
    """Between a thread's posts lie its users' portraits and medals."""
    body = set(analysis.body)
    return [picture for picture in pictures if picture.block in body or picture.beside in body]


def is_content(picture: Picture) -> bool:
    """Whether it is no ornament, as its size, its name or a link to another page would show."""
    address = _address_of(picture)
    if not address or (picture.link and not _PICTURE_FILE.search(picture.link)):
        return False
    name = f"{address[-_NAME_LENGTH:]} {picture.attributes.get('class')}"
    return not _ORNAMENT.search(name) and _has_sides_of(picture, _MIN_SIDE)


def is_large(picture: Picture) -> bool:
    return _has_sides_of(picture, _MIN_LARGE_SIDE) and not _DRAWING.search(_address_of(picture))


def _has_sides_of(picture: Picture, least: int) -> bool:
    """Whether no side that it states is shorter than this."""
    stated = (picture.attributes.get(side) or "" for side in ("width", "height"))
    return all(int(side[1]) >= least for side in map(_PIXELS.fullmatch, stated) if side)


def _address_of(picture: Picture) -> str:
    """Return its address as written, or "" if it has none, or is embedded in the page."""
    for name in _ADDRESS_ATTRIBUTES:
        address = (picture.attributes.get(name) or "").strip()
        if address and not address.lower().startswith(("data:", "javascript:")):
            return address.split()[0].rstrip(",") if name == "srcset" else address
    return ""


def addresses(pictures: Iterable[Picture], base: str) -> list[str]:
    """Return the pictures' addresses, each once, made absolute where that is possible."""
    written = map(_address_of, pictures)
    return list(dict.fromkeys(absolute_url(base, address) or address for address in written))
