"""`graphaxioms report`."""

import click


@click.command("report")
def command() -> None:
    """Show the table of what was last checked, as a page, Markdown or LaTeX."""
    from ..checking import check

    click.echo(check())
