"""The command line. Commands import what is heavy only when they run, so help is quick."""

import atexit
import gc
import importlib
import io
import sys
from typing import Any, cast

import click

from .terminal import Status

#: Each is the `command` of the module with its name.
COMMANDS = ["check", "compare", "fuzz", "replay", "show", "report", "solve", "audit", "list"]
#: Objects made before the first garbage collection, and between later ones. The first number is
#: more than a command's imports make.
_FIRST_COLLECTION, _LATER_COLLECTIONS = 700_000, 20_000


def _spare_the_collector() -> None:
    """Imports make many objects and little garbage. Going through them took a third of a second."""

    def after_first(phase: str, info: object) -> None:
        if gc.get_threshold()[0] == _FIRST_COLLECTION:
            gc.set_threshold(_LATER_COLLECTIONS)

    gc.set_threshold(_FIRST_COLLECTION)
    gc.callbacks.append(after_first)
    atexit.register(gc.freeze)  # Python would otherwise collect several times as it exits


class _Commands(click.Group):
    def __call__(self, *args: Any, **settings: Any) -> Any:
        """The program starts here. Tests, which share their process, start at `main`."""
        _spare_the_collector()
        return super().__call__(*args, **settings)

    def main(self, *args: Any, **settings: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack γ, ≤ or a label
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*args, **settings)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return cast(click.Command, importlib.import_module(f".{cmd_name}", __name__).command)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            sys.exit(Status.INTERRUPTED)
        except click.UsageError as error:
            click.echo(f"error: {error.format_message()}", err=True)
            sys.exit(Status.BAD_INPUT)
        except BrokenPipeError:
            raise
        except (ValueError, OSError) as error:
            from ...methods import InputError

            if not isinstance(error, InputError | OSError):
                raise
            click.echo(f"error: {error}", err=True)
            sys.exit(Status.BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="graphaxioms")
def main() -> None:
    """Find which axioms a graph clustering method obeys, and the smallest graph where it fails."""
