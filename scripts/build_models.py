"""Rebuild the learnt models in the package, from the real data. `make models` runs this."""

from collections.abc import Iterator

import pandas as pd

from lab.data.loading import load
from lab.evaluate.tasks import Profiles, Trees
from lab.loaders.experts import model_written_pages
from lab.methods.extraction.ours.learning import BodyExtractor
from lab.methods.hierarchy.ours.learning import ParentRanker
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.methods.hierarchy.ours.ranker import weights_json
from lab.methods.profiles.ours import ranker
from lab.methods.profiles.ours.learning import ProfileRanker
from lab.pages.page import Page
from lab.pages.site import Site
from lab.paths import MODELS
from lab.tasks.extraction import fit_learner

PER_SITE = 40


def typed_pages() -> pd.DataFrame:
    """`site, html, hub`, by the sites' gold parents. Manuals are left out: a chapter is both."""
    rows = []
    for name, pages in load("sites").query("kind != 'manual'").groupby("site"):
        first = pages["id"].map(first_pages(Site.saved(pages.set_index("id")["html"].to_dict())))
        children = first.map(pages["parent"].value_counts()).fillna(0)
        leaf = (children == 0) & pages["parent"].notna() & (first == pages["id"])
        for hub, kind in ((True, pages[children >= 3]), (False, pages[leaf])):
            drawn = kind.sample(min(len(kind), PER_SITE), random_state=0)
            rows += [(name, html, hub) for html in drawn["html"]]
    return pd.DataFrame(rows, columns=["site", "html", "hub"])


def _extractor() -> BodyExtractor:
    pages = pd.concat(map(load, ["magic-html-benchmark", "chinese-pages", "wcxb"]))
    typed = typed_pages()
    prepared = [BodyExtractor.prepare(Page(html)) for html in [*pages["html"], *typed["html"]]]
    hubs = [*pages["kind"].isin(["listing", "collection"]), *typed["hub"]]
    return fit_learner(BodyExtractor(), prepared[: len(pages)], pages).fit_types(prepared, hubs)


def shipped_models() -> Iterator[tuple[str, str]]:
    """Each file's name in `lab/models`, and its text."""
    yield "extraction.json", _extractor().model_.to_json()
    people = Profiles(load("staff-pages"), [load("expert-pages"), model_written_pages()])
    yield "profiles.json", ranker.weights_json(people.fit(ProfileRanker()).weights_)
    yield "hierarchy.json", weights_json(Trees(load("sites")).fit(ParentRanker()).weights_)


if __name__ == "__main__":
    for name, text in shipped_models():
        (MODELS / name).write_text(text, encoding="utf-8", newline="\n")
        print(MODELS / name)
