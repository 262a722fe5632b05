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
    from ..axioms import is_built_in
    from ..checking import replay
    from ..model.results import Report, Verdict
    from ..store import corpus
    from ..views import text

    stored = corpus.load(folder := settings["reports"])
    names = dict.fromkeys(found.method for found in stored)
    left_out = [] if methods else [name for name in names if not is_self_contained(name)]

    def view(report: Report) -> str:
        """An empty result stands for the stored cases of an axiom that is not loaded."""
        replayed = {id_ for result in report for id_ in result.replayed}
        empty = {
            (r.method, r.axiom)
            for r in report
            if r.verdict is Verdict.INCONCLUSIVE and not (r.cases or r.skipped or r.claimed)
        }
        unloaded = (
            found
            for found in stored
            if not (is_built_in(found.axiom) or found.id in replayed)
            and (found.method in left_out or (found.method, found.axiom) in empty)
        )
        return text.replay(report, left_out, corpus.located(folder, unloaded))

    print_report(
        lambda advance: replay(*methods, progress=advance, announce=say, **settings), as_json, view
    )
