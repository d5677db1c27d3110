"""`lab mine`, which writes several tables."""

from pathlib import Path
from typing import Any

import click

from lab.cli.options import (
    INPUT,
    OUTPUT,
    base_url_option,
    column_option,
    force_option,
    worker_options,
)
from lab.data import outputs
from lab.errors import LabError
from lab.files import require_replaceable


@click.command()
@click.argument("site", type=INPUT)
@click.option(
    "-o", "--out", required=True, type=OUTPUT, metavar="OUT", help="An .xlsx file, or a folder."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "jsonl"]),
    help="Of a folder's files: csv if unsaid.",
)
@force_option
@click.option("--model", type=INPUT, help="A model from lab train, to give each article a class.")
@base_url_option
@column_option
@worker_options
def mine(site: Path, out: Path, form: str | None, force: bool, **options: Any) -> None:
    """Make tables of a saved site's sections, articles and people."""
    from lab.jobs import mine as job

    workbook = out.suffix.lower() == ".xlsx"
    if (workbook and form) or not (workbook or out.is_dir() or not (out.suffix or out.exists())):
        raise LabError(
            "The three tables need a workbook, as in -o site.xlsx, or a folder, as in "
            f"-o tables --format {form or 'csv'}."
        )
    files = {name: out / f"{name}.{form or 'csv'}" for name in job.SHEETS}

    def is_ours(path: Path) -> bool:
        found = outputs.sheets_of(path) if workbook else {path.stem: outputs.heading_of(path)}
        return bool(found) and all(
            [column for column in heading if column not in job.CLASS] == job.SHEETS.get(name)
            for name, heading in found.items()
        )

    for path in [out] if workbook else files.values():
        require_replaceable(path, is_ours, "an output of lab mine", force, [site, options["model"]])
    found = job.mine(site, **options)
    tables = {name: (table.to_dict("records"), list(table)) for name, table in found.items()}
    if workbook:
        outputs.write_workbook(tables, out)
    else:
        for name, table in tables.items():
            outputs.write_rows(*table, files[name])
    counts = ", ".join(f"{name}: {len(table):,}" for name, table in found.items())
    click.echo(f"Wrote {out} ({counts}).")
