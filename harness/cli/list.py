"""`graphaxioms list`."""

import inspect
import json
from pathlib import Path

import click

from . import options


@click.command("list")
@options.reports
@options.as_json
def command(reports: Path, as_json: bool) -> None:
    """List the built-in methods, the axioms and the stored counterexamples."""
    from ...methods.registry import BUILT_IN
    from ..axioms import AXIOMS
    from ..model.results import with_source
    from ..store import corpus
    from ..views.qualifiers import as_stored, size_and_class
    from ..views.text import columns

    sections = {
        "methods": [_method(name) for name in BUILT_IN],
        "axioms": [
            {"name": axiom.name, "group": axiom.group, "statement": axiom.statement}
            for axiom in AXIOMS.values()
        ],
        "counterexamples": [
            {
                "id": found.address.key if found.address else found.id,
                "method": with_source(found.method, found.source),
                "axiom": found.axiom,
                "verdict": found.violation.verdict,
                "size": size_and_class(as_stored(found)),
            }
            for found in corpus.located(reports, corpus.load(reports))
        ],
    }
    if as_json:
        click.echo(json.dumps(sections))
        return
    tables = {
        title: columns([("", *row.values()) for row in rows]) for title, rows in sections.items()
    }
    click.echo("\n\n".join(f"{title}\n{table}" for title, table in tables.items()))


def _method(name: str) -> dict[str, str]:
    from ...methods.registry import factory

    make = factory(name)
    parameters = [
        f"{key}={'...' if parameter.default is parameter.empty else parameter.default}"
        for key, parameter in inspect.signature(make).parameters.items()
    ]
    description = (make.__doc__ or "").partition("\n")[0]
    return {"name": name, "parameters": " ".join(parameters), "description": description}
