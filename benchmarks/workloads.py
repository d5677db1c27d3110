"""What `run.py` measures. Each `prepare` takes a scale, and gives our work and the peer's."""

import atexit
import compileall
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import lab

Work = Callable[[], Any]
START_UP_PEER = "`import pandas`"
SCRIPT_PEER = "A script that calls trafilatura"


@dataclass(frozen=True)
class Workload:
    work: str
    peer: str
    prepare: Callable[[int], tuple[Work, Work]]
    scales: tuple[int, ...]

    @property
    def starts_a_process(self) -> bool:
        """Then the measuring process's memory says nothing about the work."""
        return self.peer in (START_UP_PEER, SCRIPT_PEER)


WORKLOADS: dict[str, Workload] = {}


def workload(work: str, peer: str, scales: tuple[int, ...] = (1, 10)) -> Any:
    def register(prepare: Callable[[int], tuple[Work, Work]]) -> None:
        WORKLOADS[prepare.__name__] = Workload(work, peer, prepare, scales)

    return register


def over(items: list[Any], *functions: Callable[[Any], Any]) -> Any:
    """For each function, the work of applying it to every item, after one call to warm it up."""

    def apply(function: Callable[[Any], Any]) -> Work:
        function(items[0])
        return lambda: sum(function(item) is None for item in items)

    return tuple(map(apply, functions))


@workload("HTML to body text, 261 pages", "trafilatura")
def body(scale: int) -> tuple[Work, Work]:
    from extraction import ours, with_trafilatura

    htmls = lab.load("magic-html-benchmark")["html"].tolist() * scale
    ours(htmls[:1])
    (peer,) = over(htmls, with_trafilatura)
    return lambda: ours(htmls), peer


def news(scale: int) -> Any:
    from lab.evaluate import splits

    pages = splits.of_classes(lab.load("thucnews-fulltext"), ["体育", "科技", "教育", "时尚"])
    pages = splits.per_class(pages, 4050)
    return pages.loc[pages.index.repeat(scale)].reset_index(drop=True)


@workload("Training 300 classes, 10,000 titles", "An SVM on characters", (1,))
def classes(scale: int) -> tuple[Work, Work]:
    from lab.methods.learners import TextClassifier, character_svm

    titles = lab.load("thucnews-titles").query("split == 'dev'")
    labels = titles["label"] + (titles.groupby("label").cumcount() % 30).astype(str)
    return (
        lambda: TextClassifier().fit(titles["title"], labels),
        lambda: character_svm().fit(titles["title"], labels),
    )


@workload("Text to keyword model, 16,200 pages", "jieba, TF-IDF and SVM")
def keywords(scale: int) -> tuple[Work, Work]:
    from lab.methods.keyword_weights import keyword_classifier
    from lab.methods.svm import word_svm

    pages = news(scale)
    # Compiled code is loaded beforehand, but each side reads its dictionary on the clock.
    keyword_classifier(dictionary="characters").fit(pages[:9], pages["label"][:9])
    return (
        lambda: keyword_classifier().fit(pages, pages["label"]),
        lambda: word_svm("jieba").fit(pages["title"] + "\n" + pages["text"], pages["label"]),
    )


@workload("Keyword training from counts", "MultinomialNB")
def training(scale: int) -> tuple[Work, Work]:
    from sklearn.naive_bayes import MultinomialNB

    from lab.methods.keyword_weights import KeywordCounts, KeywordWeights

    pages = news(scale)
    counts, labels = KeywordCounts().transform(pages), pages["label"].to_numpy()
    return over(
        [counts], *(lambda X, m=m: m().fit(X, labels) for m in (KeywordWeights, MultinomialNB))
    )


@workload("100 keyword settings from text", "One of jieba, TF-IDF and SVM", (1,))
def settings(scale: int) -> tuple[Work, Work]:
    from lab.evaluate.tasks import Classification
    from lab.methods.keyword_weights import keyword_classifier
    from lab.methods.svm import word_svm

    task = Classification(news(scale), test=0.2)
    grid = {
        "beta": [n / 11 for n in range(1, 11)],
        "a": [0, 1, 2, 4, 8],
        "update": ["always", "mistakes"],
    }
    return (
        lambda: lab.ablate(keyword_classifier(), task, grid, design="grid").table(),
        lambda: lab.compare({"SVM": word_svm("jieba")}, task).table(),
    )


@workload("Profiles from HTML, 100 pages", "The paper's method on jieba")
def profiles(scale: int) -> tuple[Work, Work]:
    from lab.methods.profiles import paper_profile, profile

    return over(
        lab.load("expert-pages")["html"].tolist() * scale,
        lambda html: profile(lab.Page(html)),
        lambda html: paper_profile(lab.Page(html), segmenter="jieba", menus="keep"),
    )


@workload("Trees of the 20 saved sites", "Parsing their pages")
def tree(scale: int) -> tuple[Work, Work]:
    from lab.methods.hierarchy import site_tree

    sites = [
        dict(zip(p["id"], p["html"], strict=True)) for _, p in lab.load("sites").groupby("site")
    ]
    return over(
        sites * scale,
        lambda pages: site_tree(lab.Site.saved(pages)),
        lambda pages: sum(lab.Page(html) is None for html in pages.values()),
    )


@workload("Topics of 10,000 short threads", "The single pass")
def topics(scale: int) -> tuple[Work, Work]:
    import pandas as pd

    from lab.methods.topics import paper_detector, topic_detector

    titles = pd.concat(
        [lab.load(name) for name in ("thucnews-fulltext", "nlpcc2017-headlines", "thucnews-titles")]
    )
    threads = titles.sample(10_000 * scale, random_state=0)
    threads = threads[["title"]].assign(text=threads["text"].fillna("").str[:60])
    for detector in (topic_detector, paper_detector):
        detector().fit(threads[:20])
    return lambda: topic_detector().fit(threads), lambda: paper_detector().fit(threads)


@workload("PageRank on 100,000 links", "networkx, its graph built")
def pagerank(scale: int) -> tuple[Work, Work]:
    import networkx as nx
    import numpy as np
    from scipy import sparse

    from lab.methods import link_analysis

    pages, random = 10_000 * scale, np.random.default_rng(0)
    # As on the web, a few pages get most of the links.
    ends = (
        random.integers(0, pages, 10 * pages),
        (pages * random.random(10 * pages) ** 3).astype(int),
    )
    links = sparse.csr_array((np.ones(10 * pages), ends), (pages, pages)).sign()
    graph = nx.from_scipy_sparse_array(links, create_using=nx.DiGraph)
    return lambda: link_analysis.pagerank(links), lambda: nx.pagerank(graph, tol=1e-10 / pages)


def scratch() -> Path:
    folder = Path(mkdtemp())
    atexit.register(shutil.rmtree, folder)
    return folder


def scratch_pages(count: int, sample: bool = True) -> Path:
    folder, pages = scratch(), lab.load("magic-html-benchmark", sample)["html"]
    for number in range(count):
        (folder / f"{number}.html").write_text(pages[number % len(pages)], encoding="utf-8")
    return folder


@workload("`lab extract` on 2,000 small pages", "Parsing them")
def stream(scale: int) -> tuple[Work, Work]:
    from lab.cli import main

    folder = scratch_pages(2000 * scale)
    return (
        lambda: main(
            ["extract", str(folder), "-o", str(folder / "out.csv"), "--jobs", "1"],
            standalone_mode=False,
        ),
        lambda: sum(lab.Page(path.read_bytes()) is None for path in folder.iterdir()),
    )


def python(*words: Any) -> Work:
    # pip compiled the peers when it installed them, but leaves an editable install as source.
    compileall.compile_dir(Path(lab.__file__).parent, quiet=1)
    return lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)


@workload("`lab extract` on 261 pages, the whole process", SCRIPT_PEER, (1,))
def command(scale: int) -> tuple[Work, Work]:
    folder = scratch_pages(261, sample=False)
    script = "import sys, pathlib, trafilatura as t\n"
    script += "for page in pathlib.Path(sys.argv[1]).iterdir(): t.extract(page.read_bytes())"
    ours = python("-m", "lab", "extract", folder, "-o", scratch() / "out.csv")
    return ours, python("-c", script, folder)


@workload("`lab mine` on a site of 1,387 pages", "Parsing them")
def mine(scale: int) -> tuple[Work, Work]:
    """A larger site is that one again in further folders."""
    from lab.jobs.mine import mine

    folder, site = scratch(), lab.load("site-nuc-bigdata")
    for copy, page in product(range(scale), site.itertuples()):
        path = folder / (f"copy{copy}" if copy else "") / page.id
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page.html)
    pages = [path for path in folder.rglob("*") if path.is_file()]
    return (
        lambda: mine(folder, jobs=1),
        lambda: sum(lab.Page(path.read_bytes()) is None for path in pages),
    )


@workload("`lab --help`", START_UP_PEER, (1,))
def help(scale: int) -> tuple[Work, Work]:
    return python("-m", "lab", "--help"), python("-c", "import pandas")


@workload("`lab extract` on one page", START_UP_PEER, (1,))
def start(scale: int) -> tuple[Work, Work]:
    folder = scratch_pages(1)
    return python("-m", "lab", "extract", folder, "-o", folder / "out.csv"), python(
        "-c", "import pandas"
    )
