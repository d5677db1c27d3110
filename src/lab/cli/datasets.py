"""`lab data` and `lab cache`."""

import click

from lab import paths
from lab.errors import LabError


@click.group()
def data() -> None:
    """List, fetch and verify the real data sets."""


@data.command("list")
@click.argument("names", nargs=-1)
def list_datasets(names: tuple[str, ...]) -> None:
    """Show each data set's size, licence and credit. Name a collection to see its members."""
    from lab.data import cache
    from lab.data.catalogue import catalogue, parts_of

    members = {name for dataset in catalogue().values() for name in dataset.members}
    top = [dataset for dataset in catalogue().values() if dataset.name not in members]
    for dataset in parts_of(list(names)) or top:
        places = [place for part in dataset.parts if (place := cache.locate(part))]
        if not all(map(cache.is_whole, places)):
            state = "cut short; fetch it again"
        elif len(places) < len(dataset.parts):
            state = "not fetched"
        else:
            cached = places == list(map(cache.cached_path, dataset.parts))
            state = "in the cache" if cached else "in the mirror"
        state += ", optional" * dataset.optional
        click.secho(dataset.name, bold=True, nl=False)
        click.echo(f"  {dataset.download_size / 1e6:,.1f} MB, {state}\n  {dataset.summary}")
        click.echo(f"  Credit: {dataset.credit}\n  Licence: {dataset.licence}")
    click.echo(f"\nCache: {paths.cache_folder()}")


@data.command()
@click.argument("names", nargs=-1)
@click.option("--offline", is_flag=True, help="Copy from LAB_MIRROR only; download nothing.")
def fetch(names: tuple[str, ...], offline: bool) -> None:
    """Put data sets in the cache, from LAB_MIRROR or upstream. Optional ones must be named."""
    from lab.data import cache
    from lab.data.catalogue import catalogue, parts_of

    usual = [name for name, dataset in catalogue().items() if not dataset.optional]
    datasets = parts_of(list(names) or usual)
    skipped = cache.fetch(datasets, offline)
    if skipped:
        click.echo(f"Not in the mirror: {', '.join(dataset.name for dataset in skipped)}")
    click.echo(
        f"{len(datasets) - len(skipped)} of {len(datasets)} data sets are in {paths.cache_folder()}"
    )


@data.command()
@click.argument("names", nargs=-1)
def verify(names: tuple[str, ...]) -> None:
    """Check data sets (all that are here, by default) against their digests."""
    from lab.data import cache
    from lab.data.catalogue import catalogue, parts_of

    datasets = parts_of(list(names)) or list(filter(cache.locate, parts_of(list(catalogue()))))
    if not datasets:
        click.echo("No data set is here yet. Get them with: lab data fetch")
    failed = False
    for dataset in datasets:
        try:
            if (cached := cache.cached_path(dataset)).exists() and not cache.is_whole(cached):
                raise LabError(f"{cached} is cut short. Run: lab data fetch {dataset.name}")
            click.echo(f"ok      {dataset.name} ({len(cache.read(dataset)):,} files)")
        except LabError as error:
            failed = True
            click.echo(f"FAILED  {error}")
    raise SystemExit(int(failed))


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
