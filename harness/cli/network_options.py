"""The options of commands that read a network. They are the arguments of `read_network`."""

import click

#: The keys of `methods.files.network.FORMATS`, which is too slow to import for `--help`.
FORMATS = ["edgelist", "adjacency", "gml", "graphml", "pajek", "mtx", "graph6", "orlib"]

format = click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="The network's format, if the file's name does not tell.",
)
weight = click.option(
    "--weight",
    metavar="NAME",
    help="The attribute or column that holds the weights.  [default: weight, or the third column]",
)
unweighted = click.option("--unweighted", is_flag=True, help="Ignore the file's weights.")
