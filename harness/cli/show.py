"""`graphaxioms show`."""

import json
from pathlib import Path

import click

from . import formats, options


@click.command("show")
@click.argument("id_", metavar="ID")
@click.option(
    "--as",
    "form",
    type=click.Choice(formats.COUNTEREXAMPLE),
    default="text",
    help="The form to print.",
)
@options.reports
@options.as_json
def command(id_: str, form: str, reports: Path, as_json: bool) -> None:
    """Print a stored counterexample. The start of its ID is enough.

    If two files of one name share the case, ID@old/mine.py picks one of them.
    """
    from ..store import corpus
    from ..views.qualifiers import as_stored

    found = corpus.find(reports, id_)
    if as_json:
        click.echo(json.dumps(found.to_json()))
        return
    found = as_stored(found) if form == "text" else found
    text = formats.view(formats.COUNTEREXAMPLE[form]).counterexample(found)
    # The other forms are files for programs, which read UTF-8 whatever the terminal does.
    click.echo(text if form == "text" else text.encode())
