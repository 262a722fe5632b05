"""`graphaxioms compare`."""

from typing import Any

import click

from . import options
from .terminal import print_report, say


@click.command("compare")
@click.argument("first", metavar="METHOD")
@click.argument("second", metavar="METHOD")
@options.among
@options.exhaustive
@options.examples
@options.timeout
@options.seed
@options.jobs
@options.scheduler
@options.reports
@options.as_json
def command(first: str, second: str, as_json: bool, **settings: Any) -> None:
    """Search for the smallest graph on which two methods share no answer.

    The case is stored, so `graphaxioms show ID --as svg` draws both answers.
    """
    from ..checking import compare

    print_report(
        lambda advance: compare(first, second, progress=advance, announce=say, **settings), as_json
    )
