"""`graphaxioms fuzz`."""

import re
import secrets
import time
from functools import partial
from pathlib import Path
from typing import Any

import click

from . import options
from .terminal import print_report, say

_UNITS = {"h": 3600, "m": 60, "s": 1}
_PART = r"(\d+(?:\.\d+)?) ?(?:(h)(?:ours?)?|(m)(?:in|inutes?)?|(s)(?:ec|econds?)?) ?"


def _seconds(context: click.Context, parameter: click.Parameter, text: str) -> float:
    text = text.strip().lower()
    parts = re.findall(_PART, text) if re.fullmatch(f"(?:{_PART})+", text) else []
    if seconds := sum(float(number) * _UNITS["".join(unit)] for number, *unit in parts):
        return seconds
    raise click.BadParameter(f"{text!r} is not a time such as 90s, 30m or 1h30m")


@click.command("fuzz")
@click.argument("methods", nargs=-1, metavar="[METHOD]...")
@click.option(
    "--for",
    "seconds",
    required=True,
    callback=_seconds,
    metavar="TIME",
    help="How long to run, such as 30m.",
)
@click.option("--seed", type=click.IntRange(0), help="Start from this seed, not a fresh one.")
@options.axioms
@options.require
@options.among
@options.declarations
@options.jobs
@options.scheduler
@options.reports
@options.as_json
def command(
    methods: tuple[str, ...],
    seconds: float,
    seed: int | None,
    jobs: int | None,
    scheduler: str | None,
    reports: Path,
    as_json: bool,
    **asked: Any,
) -> None:
    """Search larger graphs with fresh seeds until the time is up.

    Findings for claims and for each --axiom go to the corpus as they come. A fault that is already
    there does not fail the run.
    """
    deadline = time.monotonic() + seconds
    from ..execution.pool import open_pool
    from ..fuzzing.campaign import Campaign, what_is_new
    from ..model.events import Advance, Event, Found, telling
    from ..model.results import Report
    from ..search.plan import rows
    from ..store import corpus
    from ..store.recorder import Recorder
    from ..views import announcements, text

    def announce(event: Event) -> None:
        if isinstance(event, Found):
            say(announcements.line("new" if event.is_new else "smaller", event.counterexample))

    def search(advance: Advance) -> Report:
        table, recorder = rows(methods, **asked), Recorder(reports)
        start = secrets.randbits(32) if seed is None else seed
        listener = telling(advance, recorder, announce)
        chosen = table[0].axioms if asked["axioms"] else ()
        campaign = Campaign(table, corpus.load(reports), start, listener, chosen)
        say(f"seed {start}")
        with open_pool(jobs, scheduler) as pool:
            report = campaign.run(pool, deadline)
        if what_is_new(report).ok and not report.ok:
            say("every fault that breaks a claim was already in the corpus")
        return recorder.saved(report, any(row.is_altered for row in table))

    print_report(
        search, as_json, partial(text.report, all_named=bool(asked["axioms"])), what_is_new
    )
