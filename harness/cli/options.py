"""Options that several commands share."""

from pathlib import Path

import click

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
jobs = click.option("--jobs", type=click.IntRange(1), metavar="N", help="Use N local processes.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster instead.")
axioms = click.option("--axiom", "axioms", multiple=True, metavar="NAME", help="Check only these.")
require = click.option(
    "--require", multiple=True, metavar="NAME", help="Add a claim, which can fail the run."
)
