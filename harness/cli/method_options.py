"""The options that declare things about a METHOD. They are the keywords of `methods.get`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="For each call of outside code.  [default: 2]",
    ),
    click.option(
        "--objective", metavar="METHOD", help="What the method maximises, such as modularity."
    ),
    click.option(
        "--domain", type=click.Choice(["any", "connected"]), help="The graphs that it takes."
    ),
    click.option("--weighted", is_flag=True, help="The function reads each edge's weight."),
)


def declarations(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
