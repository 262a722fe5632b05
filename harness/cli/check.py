"""`graphaxioms check`."""

from typing import Any

import click

from . import options
from .output import finish


@click.command("check")
@click.argument("methods", nargs=-1, metavar="[METHOD]...")
@click.option("--axiom", "axioms", multiple=True, metavar="NAME", help="Check only these axioms.")
@click.option(
    "--require", multiple=True, metavar="NAME", help="Add a claim, which can fail the run."
)
@click.option(
    "--exhaustive", type=int, metavar="N", help="Cover every graph up to N nodes.  [default: 7]"
)
@click.option(
    "--examples", type=int, metavar="N", help="Draw N graphs for each axiom.  [default: 200]"
)
@click.option("--corpus/--no-corpus", default=True, help="Whether stored cases are replayed first.")
@options.seed
@options.jobs
@options.scheduler
@options.engine
@options.reports
@options.as_json
def command(methods: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Search for the smallest graphs on which methods break axioms.

    With no METHOD, compute Table 1 of Willson and Warnow.
    """
    from ..checking import check
    from ..progress import progress_bar

    with progress_bar() as advance:
        report = check(*methods, progress=advance, **settings)
    finish(report, as_json, str(report))
