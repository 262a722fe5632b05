"""Printing a report, and the exit status that follows from it."""

import json
import sys
from typing import TYPE_CHECKING, NoReturn

import click

from .status import Status

if TYPE_CHECKING:
    from ..results import Report


def finish(report: "Report", as_json: bool, text: str) -> NoReturn:
    click.echo(json.dumps(report.to_json()) if as_json else text)
    if any(result.breaks_claim for result in report):
        sys.exit(Status.BROKEN)
    sys.exit(Status.STANDS if report.ok else Status.UNDECIDED)
