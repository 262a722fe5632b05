"""`graphaxioms replay`."""

from typing import Any

import click

from . import options
from .terminal import print_report, say


@click.command("replay")
@click.argument("methods", nargs=-1, metavar="[METHOD]...")
@options.axioms
@options.require
@options.declarations
@options.engine
@options.reports
@options.as_json
def command(methods: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Run methods on the stored cases and graphs, and say what is broken and what is fixed.

    With no METHOD, take the built-in methods that have stored cases.
    """
    from ...methods.registry import is_self_contained
    from ..checking import replay
    from ..store import corpus
    from ..views import text

    stored = dict.fromkeys(found.method for found in corpus.load(settings["reports"]))
    left_out = [] if methods else [name for name in stored if not is_self_contained(name)]
    print_report(
        lambda advance: replay(*methods, progress=advance, announce=say, **settings),
        as_json,
        lambda report: text.replay(report, left_out),
    )
