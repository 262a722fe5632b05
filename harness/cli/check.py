"""`graphaxioms check`."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from . import options
from .terminal import print_report, say


@click.command("check")
@click.argument("methods", nargs=-1, metavar="[METHOD]...")
@options.axioms
@options.require
@options.among
@options.exhaustive
@options.examples
@click.option("--corpus/--no-corpus", default=True, help="Whether stored cases are replayed first.")
@options.declarations
@click.option(
    "--graph",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Start from this network, and shrink it if it fails.",
)
@options.reading
@options.seed
@options.jobs
@options.scheduler
@options.engine
@options.reports
@options.as_json
def command(methods: tuple[str, ...], file: Path | None, as_json: bool, **settings: Any) -> None:
    """Search for the smallest graphs on which methods break axioms.

    METHOD is a built-in name, file.py:function or package.module:function, and then any :key=value
    parts. With none, compute Table 1 of Willson and Warnow.
    """
    _start_early([*methods, *settings["axioms"], *settings["require"]])
    from ..checking import check
    from ..views import text

    reading = {name: settings.pop(name) for name in ("format", "weight", "unweighted")}
    if file:
        settings["graph"] = _network(file, reading)
    elif any(reading.values()):
        raise click.UsageError("--format, --weight and --unweighted describe the file of --graph")
    print_report(
        lambda advance: check(*methods, progress=advance, announce=say, **settings),
        as_json,
        lambda report: text.report(report, all_named=bool(settings["axioms"])),
    )


def _start_early(words: list[str]) -> None:
    """If a function is named, have the workers' imports run beside this process's own."""
    if hasattr(os, "fork") and any(re.match(r"[^:]+:[\w.]+(:|$)", word) for word in words):
        from ..execution.launcher import shared_launcher

        harness = __name__.removesuffix(".cli.check")
        shared_launcher(hash_seed=0, library=None).preload([f"{harness}.search.probe"])


def _network(file: Path, reading: dict[str, Any]) -> object:
    """Labels that are all whole numbers become integers, as `nodetype=int` would make them."""
    from ...methods.files import read_network
    from ..views.phrases import printable

    graph, summary = read_network(file, **reading)
    click.echo(printable(f"{file}: {summary}"), err=True)
    names = list(map(str, graph.names))
    if all(re.fullmatch("0|[1-9][0-9]{0,17}", name) for name in names):
        return replace(graph, labels=tuple(map(int, names)))
    return graph
