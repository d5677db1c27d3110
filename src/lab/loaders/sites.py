"""Saved sites, one row a page.

Columns: `site, id, html, parent` (the gold, missing where a page has none), and the site's
`kind, shop, generator, language, home, prefixes, mask`. The gold was read from what `mask`
matches, so a method must see pages through `lab.Site`, which removes it.
"""

import tomllib
from pathlib import Path
from typing import Any

import pandas as pd

from lab import paths
from lab.data.catalogue import Dataset, Files

_FACTS = ("kind", "generator", "language", "home", "mask")


def _frame(name: str, pages: Files, details: dict[str, Any], gold: Path) -> pd.DataFrame:
    parents = pd.read_csv(gold, sep="\t", dtype=str, index_col="page", encoding="utf-8")["parent"]
    frame = pd.DataFrame({"site": name, "id": list(pages), "html": list(pages.values())})
    return frame.assign(
        parent=frame["id"].map(parents),
        prefixes=[tuple(details["prefixes"])] * len(frame),
        shop=details.get("shop", False),
        **{fact: details[fact] for fact in _FACTS},
    )


def site(files: Files, dataset: Dataset) -> pd.DataFrame:
    name = dataset.name.removeprefix("site-")
    pages = {path.removeprefix(dataset.details["root"]): html for path, html in files.items()}
    return _frame(name, pages, dataset.details, paths.LABELS / "sites" / f"{name}.tsv")


def section_kinds() -> pd.DataFrame:
    """`site, id, label`: what each top section of the Chinese web sites is for. Model-labelled."""
    return pd.read_csv(paths.LABELS / "section-kinds.tsv", sep="\t", dtype=str, encoding="utf-8")


def sample() -> pd.DataFrame:
    folder = paths.SAMPLE / "sites"
    frames = []
    for name, details in tomllib.loads((folder / "sites.toml").read_text("utf-8")).items():
        root = folder / name
        found = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.htm*"))
        pages = {page: (root / page).read_bytes() for page in details.get("order", found)}
        frames.append(_frame(name, pages, details, folder / f"{name}.tsv"))
    return pd.concat(frames, ignore_index=True)
