"""`lab data`, for the real data sets, and `lab cache`, for the work that runs keep on disk."""

from typing import TYPE_CHECKING

import click

from lab import paths
from lab.cli.output import EXIT_FAILED
from lab.errors import LabError

if TYPE_CHECKING:
    from lab.data.catalogue import Dataset


@click.group()
def data() -> None:
    """List, fetch and verify the real data sets."""


@data.command("list")
@click.argument("names", nargs=-1)
def list_datasets(names: tuple[str, ...]) -> None:
    """Show each data set's size, licence and credit. Name a collection to see its members."""
    from lab.data.catalogue import catalogue, parts_of

    members = {name for dataset in catalogue().values() for name in dataset.members}
    top_level = [dataset for dataset in catalogue().values() if dataset.name not in members]
    for dataset in parts_of(list(names)) or top_level:
        state = _state_of(dataset)
        if dataset.optional:
            state += ", optional"
        click.secho(dataset.name, bold=True, nl=False)
        click.echo(f"  {dataset.download_size / 1e6:,.1f} MB, {state}\n  {dataset.summary}")
        click.echo(f"  Credit: {dataset.credit}\n  Licence: {dataset.licence}")
    click.echo(f"\nCache: {paths.cache_folder()}")


def _state_of(dataset: "Dataset") -> str:
    """Say in a few words whether all of a data set is on this machine, and where."""
    from lab.data import cache

    locations = [cache.locate(part) for part in dataset.parts]
    archives = [path for path in locations if path is not None]
    if not all(map(cache.is_complete, archives)):
        return "cut short; fetch it again"
    if len(archives) < len(dataset.parts):
        return "not fetched"
    if archives == [cache.cached_path(part) for part in dataset.parts]:
        return "in the cache"
    return "in the mirror"


@data.command()
@click.argument("names", nargs=-1)
@click.option("--offline", is_flag=True, help="Copy from LAB_MIRROR only; download nothing.")
def fetch(names: tuple[str, ...], offline: bool) -> None:
    """Put data sets in the cache, from LAB_MIRROR or upstream. Optional ones must be named."""
    from lab.data import cache
    from lab.data.catalogue import catalogue, parts_of

    default_names = [name for name, dataset in catalogue().items() if not dataset.optional]
    datasets = parts_of(list(names) or default_names)
    skipped = cache.fetch(datasets, offline)
    if skipped:
        click.echo(f"Not in the mirror: {', '.join(dataset.name for dataset in skipped)}")
    n_cached = len(datasets) - len(skipped)
    click.echo(f"{n_cached} of {len(datasets)} data sets are in {paths.cache_folder()}")


@data.command()
@click.argument("names", nargs=-1)
def verify(names: tuple[str, ...]) -> None:
    """Check data sets (all that are here, by default) against their digests."""
    from lab.data import cache
    from lab.data.catalogue import catalogue, parts_of

    datasets = parts_of(list(names))
    if not datasets:
        datasets = [dataset for dataset in parts_of(list(catalogue())) if cache.locate(dataset)]
    if not datasets:
        click.echo("No data set is here yet. Get them with: lab data fetch")

    any_failed = False
    for dataset in datasets:
        try:
            # `read` would pass over such a file, if the mirror has a whole one.
            archive = cache.cached_path(dataset)
            if archive.exists() and not cache.is_complete(archive):
                raise LabError(f"{archive} is cut short. Run: lab data fetch {dataset.name}")
            files = cache.read(dataset)
            click.echo(f"ok      {dataset.name} ({len(files):,} files)")
        except LabError as error:
            any_failed = True
            click.echo(f"FAILED  {error}")
    raise SystemExit(EXIT_FAILED if any_failed else 0)


@click.command("cache")
@click.option("--clear", is_flag=True, help="Remove it all. No data set or result is touched.")
def work_cache(clear: bool) -> None:
    """Show the work that lab run keeps on disk for its next run."""
    from lab import store

    if clear:
        store.shrink(0)
    sizes = [size for _, size in store.entries()]
    click.echo(
        f"{len(sizes):,} entries take {sum(sizes) / 1e6:,.0f} MB of at most "
        f"{store.limit() / 1e6:,.0f}, in {paths.work_folder()}"
    )
