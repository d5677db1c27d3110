"""Loaders of whole pages whose class is the channel (频道) that their site filed them in.

Such a page gives its channel away, above all at the end of its title. The loaders cut that off, in
`html` too. Each gives `id`, `label`, `html`, and the five fields `title`, `description`,
`keywords`, `text` and `anchors`, which hold nothing of a page's menus or footer. `html` does hold
those, so it is for extraction, and a classifier must not read all its text.
"""

import re
from collections.abc import Iterator

import pandas as pd
from jinja2 import Environment, FileSystemLoader
from selectolax.lexbor import LexborNode

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.loaders import news
from lab.loaders.bodies import OTHER_STORY_STEP, short_digest
from lab.methods.extraction.paper import paragraph_text
from lab.pages.page import Page, remove_nodes, visible_text
from lab.text.normalise import HAN, squeeze

SHORTEST_SITE_NAME = 3  # characters; a shorter part of a title may be an ordinary word, as 娱乐 is
SAMPLE_HOSTS = 12  # that the sample's stand-in for a portal is dealt among

_SINA_SUFFIX = re.compile("_.*")  # as in 梅西破门_西班牙_新浪网
_PORTAL_SUFFIX = re.compile(rf"[_|｜].*|[-—]\s*[{HAN}]{{2,8}}$")  # or as in 球队热身-直播吧
_SUFFIX_SEPARATOR = re.compile(r"[-—_|｜\s]+")

Row = dict[str, str]


def sina_football(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load Sina's articles, whose classes are football leagues. `text` is the true body."""
    rows = []
    for label, page in _labelled_pages(files, dataset):
        row = _stripped(page, _SINA_SUFFIX.sub("", page.title))
        body = page.dom.css("#artibody")[0]
        row |= {"text": visible_text(body), "anchors": _link_texts(body.css("a[href]"))}
        rows.append({"id": label["id"], "label": label["label"]} | row)
    return pd.DataFrame(rows)


def portal_channels(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load the portals' pages. A `group` is one host, which a split must keep whole.

    They have no true body, so `text` is that of their paragraphs, and `anchors` are the links in
    running text. The names of the site and channel, as the title gave them, go from every field.
    """
    rows = []
    for label, page in _labelled_pages(files, dataset):
        suffix = "".join(_PORTAL_SUFFIX.findall(page.title))
        row = _stripped(page, _PORTAL_SUFFIX.sub("", page.title))
        row |= {"text": paragraph_text(page), "anchors": _link_texts(_links_in_prose(page))}
        for site_name in _SUFFIX_SEPARATOR.split(suffix):
            if len(site_name) >= SHORTEST_SITE_NAME:
                for field in ("description", "keywords", "text", "anchors"):
                    row[field] = row[field].replace(site_name, " ")
        rows.append(label | row)
    return pd.DataFrame(rows)


def _labelled_pages(files: Files, dataset: Dataset) -> Iterator[tuple[Row, Page]]:
    """Yield each row of the data set's labels with its page. A page's `id` is its file's digest."""
    content_by_id = {short_digest(content): content for content in files.values()}
    labels = pd.read_csv(paths.LABELS / "classes" / f"{dataset.name}.tsv", sep="\t", dtype=str)
    for label in labels.to_dict("records"):
        yield label, Page(content_by_id[label["id"]])


def _stripped(page: Page, title: str) -> Row:
    """Give the page this title, and remove the scripts and meta tags that name its channel."""
    row = {"title": title.strip(), "description": page.description, "keywords": page.keywords}
    named = "[name=description i], [name=keywords i]"
    remove_nodes(page.dom.css(f"script, style, link, meta:not({named})"))
    for title_tag in page.dom.css("title")[:1]:
        remove_nodes(list(title_tag.iter(include_text=True)))
        title_tag.insert_child(row["title"])
    return row | {"html": page.dom.html or ""}


def _links_in_prose(page: Page) -> list[LexborNode]:
    """The links of those paragraphs that are mostly not links, as a menu's are."""
    links = []
    for paragraph in page.dom.css("p"):
        own_links = paragraph.css("a[href]")
        if own_links and 2 * len(_link_texts(own_links)) < len(squeeze(paragraph.text())):
            links += own_links
    return links


def _link_texts(links: list[LexborNode]) -> str:
    return "\n".join(squeeze(link.text()) for link in links)


def sample() -> pd.DataFrame:
    """Stand in for `sina_football` with the sample's news, set in the layouts for articles."""
    templates = Environment(loader=FileSystemLoader(paths.SAMPLE / "layouts"), autoescape=True)
    layouts = [name for name in templates.list_templates() if not name.startswith("forum")]
    pages = news.sample()
    stories = pages.to_dict("records")
    markup = []
    for number, story in enumerate(stories):
        layout = templates.get_template(layouts[number % len(layouts)])
        others = stories[number + 1 :: OTHER_STORY_STEP]
        page = Page(layout.render(story, others=others, date="2024-05-01"))
        markup.append(_stripped(page, story["title"])["html"])
    return pages.assign(html=markup)


def sample_portal() -> pd.DataFrame:
    """Stand in for `portal_channels` with every other page of `sample`, dealt among some hosts."""
    pages = sample()[::2].reset_index(drop=True)
    return pages.assign(group=[f"host-{row % SAMPLE_HOSTS}.example" for row in pages.index])
