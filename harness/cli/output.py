"""Printing a report, saving it for `graphaxioms report`, and the exit status that follows."""

import json
import sys
from typing import TYPE_CHECKING, NoReturn

import click

from .status import Status

if TYPE_CHECKING:
    from ..results import Report


def finish(
    report: "Report", as_json: bool, text: str, judged_by: "Report | None" = None
) -> NoReturn:
    """The status is that of `judged_by`, if only a part of the report can fail the run."""
    from ..saved import save

    given = click.get_current_context().params
    try:
        save(given["reports"], report, altered=bool(given.get("domain") or given.get("objective")))
    except OSError as error:
        click.echo(f"warning: the results were not saved for `report`: {error}", err=True)
    click.echo(json.dumps(report.to_json()) if as_json else text)
    judged = report if judged_by is None else judged_by
    if any(result.breaks_claim for result in judged):
        sys.exit(Status.BROKEN)
    sys.exit(Status.STANDS if judged.ok else Status.UNDECIDED)
