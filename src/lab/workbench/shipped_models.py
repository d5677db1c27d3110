"""Rebuilding the two learnt models that travel in the package. `make models` calls this."""

from collections.abc import Iterator

from lab.data.loading import load
from lab.evaluate.tasks import Trees
from lab.methods.extraction.learning import build_model
from lab.methods.hierarchy import ParentRanker


def shipped_models() -> Iterator[tuple[str, str]]:
    """Each file's name in `lab/models`, and its text."""
    pages = load("magic-html-benchmark")
    yield "extraction.json", build_model(pages["html"], pages["text"])
    yield "hierarchy.json", Trees(load("sites")).fit(ParentRanker()).to_json()
