"""`graphaxioms audit`."""

import json
from pathlib import Path
from typing import Any

import click

from . import network_options, options


@click.command("audit")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--clustering", required=True, metavar="CSV", help="A file of node,cluster rows.")
@network_options.format
@network_options.weight
@network_options.unweighted
@options.as_json
def command(file: Path, clustering: str, as_json: bool, **reading: Any) -> None:
    """Say whether to trust a clustering of the network in FILE."""
    from ...methods.cuts import min_cut
    from ...methods.files import read_clustering, read_network

    graph = read_network(file, **reading).graph
    clusters = [c for c in read_clustering(clustering, graph)[0] if len(c) > 1]
    rows = [{"size": len(c), "min_cut": float(min_cut(graph.subgraph(c)))} for c in clusters]
    click.echo(json.dumps({"clusters": rows}) if as_json else "\n".join(map(str, rows)))
