"""`lab init`, `lab open` and `lab kit`, which give the notebooks to a class."""

from pathlib import Path

import click

from lab.cli.options import FOLDER

_language_option = click.option(
    "--language",
    type=click.Choice(["en", "zh"], case_sensitive=False),
    help="Of the tour, the lessons and JupyterLab. By default that of DIR, or else en.",
)
_solutions_option = click.option(
    "--solutions/--no-solutions", default=True, help="Whether to copy the exercises' solutions."
)


@click.command()
@click.argument("folder", type=FOLDER, metavar="DIR")
@_language_option
@_solutions_option
@click.option("--nbgrader", is_flag=True, help="Write an nbgrader course there instead.")
@click.option("--paper", metavar="NAME", help="Write a new paper of your own there instead.")
def init(
    folder: Path, language: str | None, solutions: bool, nbgrader: bool, paper: str | None
) -> None:
    """Copy the notebooks to DIR, to edit. Nothing that is there is overwritten."""
    from lab.classroom import copies

    if paper and (nbgrader or language == "zh"):
        raise click.UsageError("--paper goes with neither --nbgrader nor --language zh.")
    if nbgrader and not solutions:
        raise click.UsageError("An nbgrader course is the lecturer's, and holds the solutions.")

    if paper:
        copied, kept = copies.new_paper(folder, paper)
        next_step = f"lab run {folder / paper}"
    elif nbgrader:
        copied, kept = copies.new_course(folder, language)
        next_step = f"in {folder}, nbgrader generate_assignment site_hierarchy"
    else:
        copied, kept = copies.copy_notebooks(folder, language, solutions)
        next_step = f"lab open {folder}"

    summary = f"Copied {len(copied)} files to {folder}"
    if kept:
        summary += f", and kept {len(kept)} of yours"
    click.echo(f"{summary}.\nNext: {next_step}")


@click.command("open", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="[DIR] [JUPYTER OPTIONS]...")
def open_notebooks(arguments: tuple[str, ...]) -> None:
    """Start JupyterLab in DIR, by default here or in ./notebooks."""
    from lab.classroom.jupyter import open_jupyter

    if arguments and not arguments[0].startswith("-"):
        folder = Path(arguments[0])
        jupyter_options = arguments[1:]
    else:
        folder = None
        jupyter_options = arguments
    raise SystemExit(open_jupyter(folder, jupyter_options))


@click.command()
@click.argument("folder", type=FOLDER, metavar="DIR")
@click.option(
    "--platform",
    type=click.Choice(["windows", "macos", "linux", "linux-arm"], case_sensitive=False),
    required=True,
    help="The students' machines. macos is Apple silicon.",
)
@click.option(
    "--python", type=click.Choice(["3.11", "3.12", "3.13"]), required=True, help="Their Python."
)
@_language_option
@_solutions_option
@click.option("--data", is_flag=True, help="Add the real data sets that you have fetched.")
def kit(
    folder: Path, platform: str, python: str, language: str | None, solutions: bool, data: bool
) -> None:
    """Build a folder from which students install and open the lessons, with no network."""
    from lab.classroom.kit import build_kit

    script = build_kit(folder, platform, python, language or "en", solutions, data)
    n_bytes = sum(path.stat().st_size for path in folder.rglob("*"))
    click.echo(
        f"The kit is in {folder}, {n_bytes / 1e6:,.0f} MB. Students double-click {script.name}."
    )


COMMANDS = (init, open_notebooks, kit)
