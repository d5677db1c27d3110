"""Load saved sites as a table with one row for each page.

A page's columns are `site`, `id`, `html` and `parent`. The last is the gold, and is missing where a
page has none. Each row also repeats its site's `kind`, `shop`, `generator`, `language`, `home`,
`prefixes` and `mask`. The gold was read from what `mask` matches, so a method must see the pages
through `lab.Site`, which removes that.
"""

import tomllib
from pathlib import Path
from typing import Any

import pandas as pd

from lab import paths
from lab.data.catalogue import Dataset, Files

# The details of a site that become columns as they are.
_SITE_COLUMNS = ("kind", "generator", "language", "home", "mask")


def _site_table(name: str, pages: Files, details: dict[str, Any], gold_file: Path) -> pd.DataFrame:
    """One site's rows. `details` is its entry in a .toml file."""
    gold = pd.read_csv(gold_file, sep="\t", dtype=str, index_col="page", encoding="utf-8")
    frame = pd.DataFrame({"site": name, "id": list(pages), "html": list(pages.values())})
    return frame.assign(
        parent=frame["id"].map(gold["parent"]),
        prefixes=[tuple(details["prefixes"])] * len(frame),
        shop=details.get("shop", False),
        **{column: details[column] for column in _SITE_COLUMNS},
    )


def site(files: Files, dataset: Dataset) -> pd.DataFrame:
    """Load one of the catalogue's sites, with its gold from the project's labels."""
    name = dataset.name.removeprefix("site-")
    pages = {path.removeprefix(dataset.details["root"]): html for path, html in files.items()}
    return _site_table(name, pages, dataset.details, paths.LABELS / "sites" / f"{name}.tsv")


def section_kinds() -> pd.DataFrame:
    """Load what each top section of the Chinese web sites is for, as a model labelled it.

    The columns are `site`, `id` and `label`.
    """
    return pd.read_csv(paths.LABELS / "section-kinds.tsv", sep="\t", dtype=str, encoding="utf-8")


def sample() -> pd.DataFrame:
    """Load the bundled sample's sites. Pages are in the `order` that a site gives, or by id."""
    folder = paths.SAMPLE / "sites"
    frames = []
    sites = tomllib.loads((folder / "sites.toml").read_text("utf-8"))
    for name, details in sites.items():
        root = folder / name
        ids = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.htm*"))
        pages = {page: (root / page).read_bytes() for page in details.get("order", ids)}
        frames.append(_site_table(name, pages, details, folder / f"{name}.tsv"))
    return pd.concat(frames, ignore_index=True)
