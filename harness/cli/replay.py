"""`graphaxioms replay`."""

from typing import Any

import click

from . import options
from .output import finish


@click.command("replay")
@click.argument("methods", nargs=-1, metavar="[METHOD]...")
@options.engine
@options.reports
@options.as_json
def command(methods: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Run methods on the stored cases, without searching."""
    from ..checking import check
    from ..progress import progress_bar

    with progress_bar() as advance:
        report = check(*methods, exhaustive=0, examples=0, progress=advance, **settings)
    finish(report, as_json, str(report))
