"""`graphaxioms replay`."""

from contextlib import redirect_stdout
from typing import Any

import click

from . import options
from .method_options import declarations
from .output import finish
from .streaming import private_stdout


@click.command("replay")
@click.argument("methods", nargs=-1, metavar="[METHOD]...")
@options.axioms
@options.require
@declarations
@options.engine
@options.reports
@options.as_json
def command(methods: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Run methods on the stored cases and graphs, and say what is broken and what is fixed.

    With no METHOD, take the built-in methods that have stored cases.
    """
    from ..progress import progress_bar
    from ..replaying import left_out, replay
    from ..views import replay as view

    with private_stdout() as out:
        with progress_bar() as advance:
            report = replay(*methods, progress=advance, **settings)
        unnamed = [] if methods else left_out(settings["reports"])
        with redirect_stdout(out):
            finish(report, as_json, view.report(report, unnamed))
