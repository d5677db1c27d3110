"""Rebuilding the learnt models that travel in the package. `make models` calls this."""

from collections.abc import Iterator

from lab.data.loaders.experts import written
from lab.data.loading import load
from lab.evaluate.tasks import Profiles, Trees
from lab.methods.extraction.learning import build_model
from lab.methods.hierarchy.learning import ParentRanker
from lab.methods.hierarchy.ranker import weights_json
from lab.methods.profiles import ranker
from lab.methods.profiles.learning import ProfileRanker


def shipped_models() -> Iterator[tuple[str, str]]:
    """Each file's name in `lab/models`, and its text."""
    pages = load("magic-html-benchmark")
    yield "extraction.json", build_model(pages["html"], pages["text"])
    people = Profiles(load("staff-pages"), [load("expert-pages"), written()])
    yield "profiles.json", ranker.weights_json(people.fit(ProfileRanker()).weights_)
    yield "hierarchy.json", weights_json(Trees(load("sites")).fit(ParentRanker()).weights_)
