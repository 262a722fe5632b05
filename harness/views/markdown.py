"""Results as GitHub's Markdown, for a README or a job summary."""

import re
from collections.abc import Callable, Iterable
from typing import TypeAlias
from urllib.parse import quote

from ..model.results import Counterexample, Report, Result, Verdict
from . import phrases, qualifiers, text
from .table import Table, counterexamples, overview, tables

#: Gives the path that a counterexample's id links to, if any.
Link: TypeAlias = Callable[[Counterexample], str | None]


def report(results: Report, link: Link = lambda found: None) -> str:
    blocks = ["# Axioms by method", overview(results), _bullets(phrases.failed_claims(results))]
    for table in tables(results):
        notes = (f"- <sup>{mark}</sup> {_escaped(said)}" for said, mark in table.footnotes.items())
        blocks += [f"## {table.title}", _table(table, link), "\n".join(notes)]
    blocks += ["## Key", _bullets(qualifiers.key(results))]
    if searched := list(filter(qualifiers.rests_on_search, results)):
        lines = (f"{results.name(r)}, {r.axiom}: {qualifiers.extent(r)}" for r in searched)
        blocks.append(_folded("How much was searched", _bullets(lines)))
    if found := counterexamples(results):
        blocks.append(_folded("Counterexamples", "\n\n".join(map(counterexample, found))))
    return "\n\n".join(filter(None, blocks))


def counterexample(found: Counterexample) -> str:
    proof = text.counterexample(found, width=100)
    fence = "`" * max([2, *map(len, re.findall("`+", proof))]) + "`"
    return f"{fence}text\n{proof}\n{fence}"


def _table(table: Table, link: Link) -> str:
    rows = [["", *map(_escaped, table.axioms)], ["---"] * (len(table.axioms) + 1)]
    for method, cells in table.rows.items():
        rows.append([_escaped(method), *(_cell(c, table, link) if c else "" for c in cells)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(result: Result, table: Table, link: Link) -> str:
    verdict = f"{qualifiers.SIGNS[result.verdict]}&nbsp;{_escaped(qualifiers.marked(result))}"
    if result.verdict is Verdict.REFUTED:
        verdict = f"**{verdict}**"
    if marks := qualifiers.footnote_marks(result, table.footnotes):
        verdict += f"<sup>{marks}</sup>"
    evidence = [_escaped(qualifiers.brief(result))]
    for found in result.counterexamples:
        evidence.append(f"[{found.id}]({quote(path)})" if (path := link(found)) else found.id)
    return "<br>".join(filter(None, [verdict, " ".join(evidence).strip()]))


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {_escaped(line)}" for line in lines)


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def _escaped(plain: str) -> str:
    """With a backslash before whatever could be markup, in a line or at its start."""
    return re.sub(
        r"[\\`*_\[\]<>&|~$#]|^[-+]|(?<=\d)[.)](?= )", r"\\\g<0>", phrases.printable(plain)
    )
