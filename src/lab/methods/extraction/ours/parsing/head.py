"""What a page declares of itself, outside its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from lab.methods.extraction.ours.parsing.days import days_in, days_in_address
from lab.methods.extraction.ours.parsing.titles import own_part
from lab.pages.page import Page

MAX_TITLE_LENGTH = 300

DatePlace = Literal["published", "modified", "other meta", "time tag", "address"]

_MAX_DATE_LENGTH = 40
_SITE_METAS = ["og:site_name", "application-name", "generator"]
_FORUM_NAME = re.compile(
    "(?i)forum|bbs|thread|question|discu[sz]|discourse|communit|论坛|論壇|社区|问答|贴吧"
)
_MODIFIED_META = re.compile("modif|updat")
_PUBLISHED_META = re.compile("pub|creat|release|issued|^(?:dc.)?date$")


class DeclaredDay(NamedTuple):
    day: str
    place: DatePlace


@dataclass(frozen=True)
class Head:
    title: str
    social_title: str  # the title for sharing, which seldom names the site
    site_name: str
    description: str
    names_a_forum: bool
    types: str  # those that Open Graph and JSON-LD give the page, in lower case
    days: list[DeclaredDay]

    @classmethod
    def of(cls, page: Page, url: str = "") -> "Head":
        title = page.title[:MAX_TITLE_LENGTH]
        social_title = page.meta("ArticleTitle") or page.meta("og:title")
        description = page.metas.get("description") or page.metas.get("og:description", "")
        schema = json_ld(page)
        types = [page.meta("og:type"), *_values_of("@type", schema)]
        return cls(
            title=title,
            social_title=social_title[:MAX_TITLE_LENGTH],
            site_name=page.meta("og:site_name"),
            description=description.strip(),
            names_a_forum=_names_a_forum(page, title),
            types=" ".join(types).lower(),
            days=list(_declared_days(page, schema, url)),
        )

    @cached_property
    def headline(self) -> str:
        """The headline as the titles give it."""
        return own_part(self.social_title, self.site_name) or own_part(self.title, self.site_name)

    @property
    def is_product(self) -> bool:
        return "product" in self.types

    @property
    def is_article(self) -> bool:
        return "article" in self.types or "posting" in self.types

    @property
    def is_thread(self) -> bool:
        return "discussion" in self.types or "qapage" in self.types


def json_ld(page: Page) -> str:
    """Return the page's JSON-LD. It is not parsed, because it is often malformed."""
    return "".join(script.text() for script in page.dom.css("script[type*='ld+']"))


def _values_of(key: str, schema: str) -> list[str]:
    return re.findall(rf'"{key}"\s*:\s*"([^"]*)"', schema)


def _names_a_forum(page: Page, title: str) -> bool:
    # The title's own part and the address's slug are left out: a headline may be about a forum.
    title_without_headline = title.replace(own_part(title), "")
    address_without_slug = page.meta("og:url").partition("-")[0]
    names = [title_without_headline, address_without_slug, *map(page.meta, _SITE_METAS)]
    return _FORUM_NAME.search(" ".join(names)) is not None


def _declared_days(page: Page, schema: str, url: str) -> Iterator[DeclaredDay]:
    for text, place in _declared_dates(page, schema):
        for found in days_in(text[:_MAX_DATE_LENGTH]):
            yield DeclaredDay(found.day, place)
    for found in days_in_address(url or page.meta("og:url")):
        yield DeclaredDay(found.day, "address")


def _declared_dates(page: Page, schema: str) -> Iterator[tuple[str, DatePlace]]:
    """Yield each text of the markup that may be a date. Of the same key, only the first counts."""
    if published := _values_of("(?:datePublished|pubDate)", schema):
        yield published[0], "published"
    if modified := _values_of("dateModified", schema):
        yield modified[0], "modified"
    if times := page.dom.tags("time"):
        yield times[0].attrs.get("datetime") or "", "time tag"
    for name, text in page.metas.items():
        if "date" not in name and "time" not in name:
            continue
        if _MODIFIED_META.search(name):
            yield text, "modified"
        elif _PUBLISHED_META.search(name):
            yield text, "published"
        else:
            yield text, "other meta"
