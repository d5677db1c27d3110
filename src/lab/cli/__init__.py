"""The `lab` command. This package only handles arguments and prints results.

Each command imports what it needs when it runs, so that `lab` starts quickly. A command's docstring
is its `--help`.
"""

import io
import logging
import sys

import click

from lab.cli import classifying, classroom, crawling, datasets, experiments, history, jobs, mining
from lab.cli.output import EXIT_ERROR, EXIT_INTERRUPTED
from lab.errors import LabError


class _GroupWithPlainErrors(click.Group):
    """Reports what a user can put right in one line, without a traceback."""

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
    cls=_GroupWithPlainErrors,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        *experiments.COMMANDS,
        *history.COMMANDS,
        *classroom.COMMANDS,
        *datasets.COMMANDS,
        *jobs.COMMANDS,
        *classifying.COMMANDS,
        mining.mine,
        crawling.crawl,
    ],
)
@click.version_option(package_name="web-mining-lab")
def main() -> None:
    """A workbench for Chinese web mining: run the papers, or use their methods on your pages."""
    logging.getLogger("lab").setLevel(logging.INFO)  # always say which column was taken for what
    if logging.lastResort is not None:  # the handler that prints when no other is set up
        logging.lastResort.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not have Chinese
