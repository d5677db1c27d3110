"""The `lab` command. Arguments only; each command imports what it needs when it runs."""

import io
import logging
import sys
from typing import Any, cast

import click

from lab.cli import classifying, classroom, crawling, datasets, experiments, jobs, mining
from lab.errors import LabError


class _Lab(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        except LabError as error:
            message = str(error)
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Outputs that were finished are kept.", err=True)
            ctx.exit(130)
        click.echo(f"Error: {message}", err=True)
        ctx.exit(2)


@click.group(cls=_Lab, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="web-mining-lab")
def main() -> None:
    """A workbench for Chinese web mining: run the papers, or use their methods on your pages."""
    logging.getLogger("lab").setLevel(logging.INFO)  # always say which column was taken for what
    cast(logging.Handler, logging.lastResort).setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not have Chinese


_JOBS = (*jobs.COMMANDS, *classifying.COMMANDS, mining.mine, crawling.crawl)
for _command in (
    *experiments.COMMANDS,
    *classroom.COMMANDS,
    datasets.data,
    datasets.work_cache,
    *_JOBS,
):
    main.add_command(_command)
