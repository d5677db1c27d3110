"""Tell the headline in a page's title from the names of its site and section."""

import re

from lab.text.normalise import unspaced

_SITE_WORD = (
    "网|網|网站|網站|门户|论坛|論壇|社区|博客|频道|在线|信息港|首页|日报|晚报|电子报|数字报"
    "|[大中小]学|学院|学校|医院|研究[院所]|政府|办公室|委员会|中心|协会|公司|集团|局|厅"
)
SITE_NAME = re.compile(rf"[^，：？！ ]{{0,18}}(?:{_SITE_WORD})|[\w.]+\.(?:com|cn|net|org)")

_WIDE = r"[^\0-\x7f]"
# A bare hyphen may be the headline's own, as in 中-美, so what is beside it must agree.
_SEPARATORS = [
    r"[|｜]+|_(?![a-z])|--+|::|\s[-–—·»@]+\s",
    rf"(?<={_WIDE}{{5}})-(?={_WIDE}{{2,12}}(?:$|[-_| ]))",  # between a long phrase and a short one
    rf"(?<=[网網报])-(?={_WIDE}{{6}})",  # after a site's name
    rf"[-–—]+(?=[^-–—_|，]{{1,18}}(?:{_SITE_WORD})(?:$|[-_| ]))",  # before one
]
_SEPARATOR = re.compile(rf"\s*(?:{'|'.join(_SEPARATORS)})\s*")


def parts_of(title: str) -> list[str]:
    return _SEPARATOR.split(title)


def own_part(title: str, site_name: str = "") -> str:
    """Return the part of a title that does not name the site, or "" if all of it does.

    >>> own_part("中-美候鸟保护会议召开-江岸网")
    '中-美候鸟保护会议召开'
    """
    parts = parts_of(title)
    own_parts = [part for part in parts if part != site_name and not SITE_NAME.fullmatch(part)]
    if not own_parts:
        # A headline may end as a name does: 他考上了北京大学_江岸网.
        return parts[0] if len(parts) > 1 and parts[0] != site_name else ""
    if "_" in title:  # sites that part their titles so put the page's own words first
        return own_parts[0]
    return max(own_parts, key=len)


def comparable(text: str) -> str:
    """Return a title or a block in the form in which the two are compared."""
    return unspaced(text).lower()
