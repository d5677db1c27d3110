"""Score and time our extractor beside its peers, on all three sets of pages with a true body.

`make bench` installs the peers. This takes a quarter of an hour, and draws docs/extraction.png:
.venv/bin/lab data fetch wcxb && .venv/bin/python benchmarks/extraction.py

With the argument `features`, it scores ours without each group of its features instead.
"""

import gc
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

import lab
from lab.display.style import COLOURS, GREY, new_figure, styled
from lab.methods.extraction import main_texts
from lab.methods.extraction.ours.learning import BodyExtractor
from lab.methods.extraction.ours.parsing.hints import forget_names
from lab.pages.page import Page
from lab.papers.title_classification import with_bodies
from lab.tasks.extraction import Extraction, bigram_scores

SETS = {"magic-html-benchmark": "magic", "chinese-pages": "chinese", "wcxb": "wcxb"}
SUBSETS = {
    "Chinese articles": "set == 'chinese' and kind == 'article'",
    "Those to 2012": "set == 'chinese' and kind == 'article' and old",
    "Chinese forums": "set == 'chinese' and kind == 'forum'",
    "magic-html articles": "set == 'magic' and kind == 'article'",
    "magic-html forums": "set == 'magic' and kind == 'forum'",
    "WCXB": "set == 'wcxb'",
}


def with_trafilatura(html: str) -> str:
    import trafilatura

    return trafilatura.extract(html) or ""


def with_readability(html: str) -> str:
    from readability import Document

    return Page(Document(html).summary()).text


def with_gne(html: str) -> str:
    from gne import GeneralNewsExtractor

    return GeneralNewsExtractor().extract(html)["content"]


def with_resiliparse(html: str) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(html, main_content=True, list_bullets=False, alt_texts=False)


PEERS: dict[str, Callable[[str], str]] = {
    "trafilatura": with_trafilatura,
    "readability-lxml": with_readability,
    "GNE": with_gne,
    "resiliparse": with_resiliparse,
}


def ours(htmls: list[str]) -> list[str]:
    return main_texts(map(Page, htmls))


def one_by_one(extract: Callable[[str], str], htmls: list[str]) -> list[str]:
    """A page on which a peer raises counts as empty."""
    bodies = []
    for html in htmls:
        try:
            bodies.append(extract(html))
        except ImportError:
            raise
        except Exception:
            bodies.append("")
    return bodies


def run(extract: Callable[[list[str]], list[str]], htmls: list[str]) -> tuple[list[str], float]:
    """The bodies and their CPU seconds."""
    extract(htmls[:1])  # imports are not timed
    forget_names()  # or ours would start with these pages' class names already read
    gc.collect()  # so that no method pays for the garbage of the one before
    started = time.process_time()
    bodies = extract(htmls)
    return bodies, time.process_time() - started


def f1(found: str, gold: str, name: str) -> float:
    """Over character pairs, but over words for WCXB, as it is published."""
    if name != "wcxb":
        return bigram_scores(found, gold)[2]
    said, true = (Counter(re.findall(r"\w+", text.lower())) for text in (found, gold))
    return 2 * (said & true).total() / (said.total() + true.total())


@styled
def plot(points: dict[str, tuple[float, float]]) -> None:
    """From each method's pages a second, and its F1."""
    figure = new_figure(7, 4.2)
    axes = figure.subplots()
    for name, point in points.items():
        axes.plot(*point, "o", markersize=9, color=COLOURS[0] if name == "ours" else GREY)
        axes.annotate(name, point, (0, 9), textcoords="offset points", ha="center")
    axes.set(
        xscale="log", xlabel="pages a CPU second", ylabel="F1, held-out pages of all three sets"
    )
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.margins(0.15)
    axes.grid()
    figure.savefig(Path(__file__).parents[1] / "docs" / "extraction.png")


def feature_groups(task: Extraction) -> None:
    """Print each group's worth, over the pages of each half."""
    groups = {name: name for name in BodyExtractor.feature_groups}
    result = lab.ablate(BodyExtractor(), task, {"without": groups}, jobs=-1)
    for half in ("development", "held out"):
        print(half, result.table(where=f"half == '{half}'").round(4).to_string(), sep="\n")


def peers(task: Extraction) -> None:
    # The shipped model was learnt from these pages, so it is timed but not scored.
    items = task.predict(BodyExtractor())
    scored = task.pages.set_index("id").loc[items["id"]]
    htmls = scored["html"].tolist()
    found = {"ours": (items["predicted"], run(ours, htmls)[1])}
    found |= {name: run(partial(one_by_one, extract), htmls) for name, extract in PEERS.items()}

    header = ["Half", "Method", *SUBSETS, "Speed against trafilatura"]
    rows = [header, ["---"] * len(header)]
    f1s = {
        n: pd.Series(map(f1, bodies, scored["text"], items["set"]))
        for n, (bodies, _) in found.items()
    }
    held = items["half"] == "held out"
    plot({n: (len(htmls) / seconds, f1s[n][held].mean()) for n, (_, seconds) in found.items()})
    for half, part in [*items.groupby("half"), ("whole", items)]:
        for name, (_, seconds) in found.items():
            scores = f1s[name]
            means = [f"{scores[part.query(rows).index].mean():.3f}" for rows in SUBSETS.values()]
            speed = f"{found['trafilatura'][1] / seconds:.1f}" if half == "whole" else ""
            rows.append([half, name, *means, speed])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))
    chinese = items.query("set == 'chinese'")
    print(chinese.groupby("half")["right_title"].mean().round(3).to_string())
    print(chinese.query("date != ''").groupby("half")["right_date"].mean().round(3).to_string())


if __name__ == "__main__":
    all_pages = with_bodies(*(lab.load(name).assign(set=short) for name, short in SETS.items()))
    (feature_groups if sys.argv[1:] == ["features"] else peers)(all_pages)
