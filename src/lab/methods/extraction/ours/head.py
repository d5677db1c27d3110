"""What a page declares of itself, outside its text."""

import re
from dataclasses import dataclass

from lab.methods.extraction.ours import cues
from lab.pages.page import Page
from lab.text.normalise import squeeze


@dataclass(frozen=True)
class Head:
    title: str
    social: str  # the title for sharing, which seldom names the site
    site: str
    description: str
    forum: bool
    schema: str  # the JSON-LD, unparsed, as it is often malformed
    keywords: str
    credits: dict[str, str]
    base: str

    @classmethod
    def of(cls, page: Page) -> "Head":
        title = page.title[: cues.MAX_TITLE]
        social = (page.meta("ArticleTitle") or page.meta("og:title"))[: cues.MAX_TITLE]
        # An address's slug, like the title's own part, would only repeat the headline.
        names = [title.replace(own_part(title), ""), page.meta("og:url").partition("-")[0]]
        forum = cues.FORUM.search(" ".join([*names, *map(page.meta, cues.SITE_METAS)])) is not None
        scripts = (node for node in page.dom.tags("script") if "ld+" in str(node.attrs.get("type")))
        schema = f'"@type":"{page.meta("og:type")}"' + "".join(node.text() for node in scripts)
        description = (
            page.metas.get("description") or page.metas.get("og:description", "")
        ).strip()
        credits = {
            field: next(filter(None, map(page.meta, names)), "")
            for field, names in cues.CREDIT_METAS.items()
        }
        for node in page.dom.css(cues.CREDIT_TAGS)[:4]:
            field = "author" if node.attrs.get("rel") == "author" else "source"
            text = squeeze(node.text())
            credits[field] = credits[field] or text * (
                len(text) < 30 and not re.search(r"[:：\d]", text)
            )
        base = "".join(node.attrs.get("href") or "" for node in page.dom.tags("base")[:1])
        site = page.meta("og:site_name")
        return cls(title, social, site, description, forum, schema, page.keywords, credits, base)

    def stated(self, key: str) -> list[str]:
        """The values of a key in the JSON-LD."""
        return re.findall(rf'"{key}"\s*:\s*"([^"]*)"', self.schema)

    @property
    def headline(self) -> str:
        """As the titles give it."""
        return own_part(self.social, self.site) or own_part(self.title, self.site)


def own_part(title: str, site: str = "") -> str:
    """The part that does not name the site, or "" if all do."""
    parts = cues.TITLE_BREAK.split(title)
    own = [part for part in parts if part != site and not cues.SITE_NAME.fullmatch(part)]
    if len(parts) > 1 and not own and parts[0] != site:
        return parts[0]  # a headline may end like a name: "他考上了北京大学_某某网"
    # Those who part a title by _ put the page's own words first.
    return max(own[:1] if "_" in title else own, key=len, default="")
