"""The `lab` command. This package only handles arguments and prints results.

Each command imports what it needs when it runs, so that `lab` starts quickly. A command's docstring
is its `--help`.
"""

import io
import logging
import sys

import click

from lab.cli import (
    classifying,
    classroom,
    crawling,
    datasets,
    experiments,
    history,
    jobs,
    mining,
    reporting,
)
from lab.cli.output import EXIT_ERROR, EXIT_INTERRUPTED
from lab.errors import LabError

HELP_WIDTH = 100  # columns
COMMANDS_BY_USE: dict[str, list[click.Command]] = {
    "Reproduce the papers": [experiments.run, reporting.report, experiments.check, datasets.data],
    "Change a parameter, or add a paper": [
        experiments.list_notebooks,
        experiments.sweep,
        *history.COMMANDS,
        experiments.reference,
        datasets.work_cache,
    ],
    "Teach": list(classroom.COMMANDS),
    "Use our methods on your own pages": [
        *jobs.COMMANDS,
        *classifying.COMMANDS,
        mining.mine,
        crawling.crawl,
    ],
}


class _Lab(click.Group):
    """Lists its commands by use, and reports what a user can put right without a traceback."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for use, commands in COMMANDS_BY_USE.items():
            rows = [(f"{each.name:<9}", each.get_short_help_str(HELP_WIDTH)) for each in commands]
            with formatter.section(use):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as after `lab list | head`, which click ends quietly
            raise
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        except LabError as error:
            message = str(error)
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Outputs that were finished are kept.", err=True)
            ctx.exit(EXIT_INTERRUPTED)
        click.echo(f"Error: {message}", err=True)
        ctx.exit(EXIT_ERROR)


@click.group(
    cls=_Lab,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": HELP_WIDTH},
    commands=[command for commands in COMMANDS_BY_USE.values() for command in commands],
)
@click.version_option(package_name="web-mining-lab")
def main() -> None:
    """A workbench for Chinese web mining: run the papers, or use their methods on your pages."""
    logging.getLogger("lab").setLevel(logging.INFO)  # always say which column was taken for what
    if logging.lastResort is not None:  # the handler that prints when no other is set up
        logging.lastResort.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not have Chinese
