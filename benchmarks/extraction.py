"""Score and time our extractor beside its peers on `magic-html-benchmark`.

`make bench` installs the peers. Then:
.venv/bin/python benchmarks/extraction.py
"""

import gc
import time
from collections.abc import Callable

import pandas as pd

import lab
from lab.evaluate.tasks.extraction import Extraction, bigram_scores
from lab.methods.extraction import blocks, main_text
from lab.methods.extraction.learning import BodyExtractor
from lab.pages.page import Page

SUBSETS = {
    "Chinese articles": "kind == 'article' and chinese",
    "All articles": "kind == 'article'",
    "Chinese forums": "kind == 'forum' and chinese",
    "All forums": "kind == 'forum'",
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


PEERS: dict[str, Callable[[str], str]] = {
    "trafilatura": with_trafilatura,
    "readability-lxml": with_readability,
    "GNE": with_gne,
}


def ours(html: str) -> str:
    return main_text(Page(html))


def run(extract: Callable[[str], str], htmls: list[str]) -> tuple[list[str], float]:
    """The bodies and their CPU seconds. A page that raises counts as empty."""
    extract(htmls[0])  # imports are not timed, and a missing peer fails here
    blocks.forget_names()  # or ours would start with these pages' class names already read
    gc.collect()  # so that no method pays for the garbage of the one before
    bodies, started = [], time.process_time()
    for html in htmls:
        try:
            bodies.append(extract(html))
        except Exception:
            bodies.append("")
    return bodies, time.process_time() - started


def main() -> None:
    pages = lab.load("magic-html-benchmark")
    # The shipped model was learnt from these pages, so it is timed but not scored.
    items = Extraction(pages).predict(BodyExtractor())
    scored = pages.set_index("id").loc[items["id"]]
    htmls = scored["html"].tolist()
    f1 = {"ours": items["f1"]}
    seconds = {"ours": run(ours, htmls)[1]}
    for name, extract in PEERS.items():
        bodies, seconds[name] = run(extract, htmls)
        f1[name] = pd.Series([s[2] for s in map(bigram_scores, bodies, scored["text"])])

    header = ["Half", "Method", *SUBSETS, "Pages per CPU second", "Speed against trafilatura"]
    rows = [header, ["---"] * len(header)]
    for half, part in [*items.groupby("half"), ("whole", items)]:
        for name, scores in f1.items():
            means = [
                f"{scores[part.query(subset).index].mean():.3f}" for subset in SUBSETS.values()
            ]
            rate, ratio = len(htmls) / seconds[name], seconds["trafilatura"] / seconds[name]
            speed = [f"{rate:.0f}", f"{ratio:.1f}"] if half == "whole" else ["", ""]
            rows.append([half, name, *means, *speed])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
