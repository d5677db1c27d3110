"""`lab mine`, which writes three tables: as the sheets of a workbook, or as files in a folder."""

from pathlib import Path
from typing import Any

import click

from lab.cli.options import (
    INPUT,
    OUTPUT,
    base_url_option,
    column_option,
    extraction_options,
    force_option,
    worker_options,
)
from lab.cli.receipts import replacing, require_unchanged
from lab.data import outputs
from lab.errors import LabError
from lab.files import require_replaceable

MIN_KNOWN_COLUMNS = 6  # which is all that the narrowest table has


@click.command()
@click.argument("site", type=INPUT)
@click.option(
    "-o", "--out", required=True, type=OUTPUT, metavar="OUT", help="An .xlsx file, or a folder."
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["csv", "jsonl"]),
    help="Of a folder's files: csv if unsaid.",
)
@force_option
@click.option("--model", type=INPUT, help="A model from lab train, to give each article a class.")
@base_url_option
@extraction_options
@column_option
@worker_options
def mine(site: Path, out: Path, file_format: str | None, force: bool, **options: Any) -> None:
    """Make tables of a saved site's sections, articles and people."""
    from lab.jobs import mine as job

    suffix = file_format or "csv"
    to_workbook = out.suffix.lower() == ".xlsx"
    is_usable = file_format is None if to_workbook else _can_be_a_folder(out)
    if not is_usable:
        raise LabError(
            "The three tables need a workbook, as in -o site.xlsx, or a folder, as in "
            f"-o tables --format {suffix}."
        )
    file_of_table = {name: out / f"{name}.{suffix}" for name in job.COLUMNS_BY_TABLE}
    files_to_write = [out] if to_workbook else list(file_of_table.values())
    inputs = [site, options["model"]]
    for path in files_to_write:
        require_replaceable(path, _is_earlier_output, "an output of lab mine", force, inputs)
        require_unchanged(path, force)

    tables = job.mine(site, **options)
    sheets = {name: (table.to_dict("records"), list(table)) for name, table in tables.items()}
    if to_workbook:
        with replacing(out):
            outputs.write_workbook(sheets, out)
    else:
        for name, (rows, columns) in sheets.items():
            with replacing(file_of_table[name]):
                outputs.write_rows(rows, columns, file_of_table[name])
    counts = ", ".join(f"{name}: {len(table):,}" for name, table in tables.items())
    click.echo(f"Wrote {out} ({counts}).")


def _can_be_a_folder(path: Path) -> bool:
    """Whether the path is a folder, or is a new name without a suffix."""
    if path.exists():
        return path.is_dir()
    return not path.suffix


def _is_earlier_output(path: Path) -> bool:
    """Whether a workbook, or one file of a folder, holds only tables that `lab mine` writes."""
    from lab.jobs.mine import CLASS_COLUMNS, COLUMNS_BY_TABLE

    if path.suffix.lower() == ".xlsx":
        headings_by_table = outputs.columns_by_sheet(path)
    else:
        headings_by_table = {path.stem: outputs.column_names_of(path)}
    if not headings_by_table:
        return False
    for name, headings in headings_by_table.items():
        ours = COLUMNS_BY_TABLE.get(name, [])
        without_class = [heading for heading in headings if heading not in CLASS_COLUMNS]
        # A release may add columns at the end, so the first few are enough.
        if len(without_class) < MIN_KNOWN_COLUMNS or without_class != ours[: len(without_class)]:
            return False
    return True
