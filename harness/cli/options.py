"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

#: The keys of `methods.files.network.FORMATS`, which is too slow to import for `--help`.
FORMATS = ["edgelist", "adjacency", "gml", "graphml", "pajek", "mtx", "graph6", "orlib"]

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
engine = click.option(
    "--engine",
    type=click.Choice(["auto", "subsets", "maxsat"]),
    default="auto",
    help="The exact solver to use.",
)
reports = click.option(
    "--reports",
    type=click.Path(file_okay=False, path_type=Path),
    default="reports",
    show_default=True,
    help="The folder that holds your corpus.",
)
seed = click.option("--seed", type=click.IntRange(0), default=0, help="Seeds all that is random.")
jobs = click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Use N local processes. For outside code, by default one a core.",
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster instead.")
axioms = click.option(
    "--axiom",
    "axioms",
    multiple=True,
    metavar="NAME",
    help="Check only these. One of your own is file.py:function.",
)
among = click.option(
    "--among",
    metavar="CLASS",
    help="Search one class of graphs: connected, tree, bipartite, regular, planar, triangle-free "
    "or file.py:predicate.",
)
exhaustive = click.option(
    "--exhaustive",
    type=int,
    metavar="N",
    help="Cover every graph up to N nodes.  [default: 7, or more where that is cheap]",
)
examples = click.option(
    "--examples", type=int, metavar="N", help="Draw N graphs for each axiom.  [default: 200]"
)
require = click.option(
    "--require", multiple=True, metavar="NAME", help="Add a claim, which can fail the run."
)
timeout = click.option(
    "--timeout", type=float, metavar="SECONDS", help="For each call of outside code.  [default: 2]"
)
weighted = click.option("--weighted", is_flag=True, help="The function reads each edge's weight.")
domain = click.option(
    "--domain", type=click.Choice(["any", "connected"]), help="The graphs that the method takes."
)


def declarations(command: Command) -> Command:
    """What can be said of a METHOD."""
    objective = click.option(
        "--objective", metavar="METHOD", help="What the method maximises, such as modularity."
    )
    return timeout(objective(domain(weighted(command))))


def reading(command: Command) -> Command:
    """How a network's file is read. These are the arguments of `read_network`."""
    form = click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="The network's format, if the file's name does not tell.",
    )
    weight = click.option(
        "--weight",
        metavar="NAME",
        help="The attribute or column that holds the weights.  "
        "[default: weight, or the third column]",
    )
    unweighted = click.option("--unweighted", is_flag=True, help="Ignore the file's weights.")
    return form(weight(unweighted(command)))
