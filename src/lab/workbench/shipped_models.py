"""Rebuilding the two learnt models that travel in the package. `make models` calls this."""

from collections.abc import Iterator

from lab.data.loading import load
from lab.evaluate.tasks import Trees
from lab.methods.extraction.learning import build_model
from lab.methods.hierarchy.learning import ParentRanker
from lab.methods.hierarchy.ranker import weights_json


def shipped_models() -> Iterator[tuple[str, str]]:
    """Each file's name in `lab/models`, and its text."""
    pages = load("magic-html-benchmark")
    yield "extraction.json", build_model(pages["html"], pages["text"])
    yield "hierarchy.json", weights_json(Trees(load("sites")).fit(ParentRanker()).weights_)
