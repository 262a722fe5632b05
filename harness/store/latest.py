"""What was last found in each cell, so that `report` need not search again.

Each cell is one file under latest/cells/, with a stamp for the code that it was computed from. The
code of this package can be hashed. Outside code cannot, as it may import or run anything, so each
run of it has a new stamp. A result only counts while its stamp is its row's newest.

The folder may hold the user's files too. We replace only ours, and hide only ours from git.
"""

import hashlib
import json
import os
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ...methods import InputError
from ...methods.files.text import counted
from ...methods.files.writing import write_whole
from ...methods.registry import BUILT_IN, is_self_contained
from ...strategies import classes
from ..axioms import AXIOMS, is_built_in
from ..model.results import Note, Report, Result, Topic, Verdict
from . import corpus
from .checkpoints import source_digest

_CELL_FILES = "[0-9a-f]" * 20 + ".json"
_PAGE = "index.html"
#: Starts a page's last line, which has the digest of the rest and so gives away any edit.
_SEAL = b"<!-- graphaxioms "


class _Saved(NamedTuple):
    time: int
    stamp: str
    result: Result


def save(reports: Path, report: Report, altered: bool = False, run: str | None = None) -> None:
    """Replace each cell's result, unless the very same code had one that says more.

    `altered` says that options changed the methods in a way that their names do not tell. Calls
    with the same `run`, from any process, count as one run, so none outdates the others' cells.
    """
    folder, now, run = _prepared(reports), time.time_ns(), run or uuid.uuid4().hex
    for result in report:
        stamp = source_digest() if is_self_contained(result.method) and not altered else run
        cell = [result.method, result.axiom, *filter(None, [result.source])]
        name = hashlib.sha256(json.dumps(cell).encode()).hexdigest()[:20]
        path = folder / "cells" / f"{name}.json"
        for found in result.counterexamples:  # for `show`, as the corpus may hold an equal one
            # `show` prefers the newest, and the file system's own clock is too coarse for that.
            os.utime(corpus.write(folder, found), ns=(now, now))
        with suppress(FileNotFoundError, InputError):
            if (earlier := _read(path)).stamp == stamp and _are_alike(result, earlier.result):
                result = replace(min(result, earlier.result, key=_rank), claimed=result.claimed)
        topics = [note.topic for note in result.notes]
        saved = {"time": now, "stamp": stamp, "topics": topics, "result": result.to_json()}
        write_whole(path, json.dumps(saved))


def load(reports: Path) -> Report:
    """Every saved cell, in an order that does not depend on that of the runs."""
    files = (reports / corpus.LATEST).glob(f"cells/{_CELL_FILES}")
    saved = sorted(map(_read, files), key=lambda cell: (cell.time, cell.stamp))
    newest = {(r.method, r.source): stamp for _, stamp, r in saved}
    results = [r if stamp == newest[r.method, r.source] else _outdated(r) for _, stamp, r in saved]
    methods = {name: position for position, name in enumerate(BUILT_IN)}
    axioms = {name: position for position, name in enumerate(AXIOMS)}

    def order(r: Result) -> tuple[int, str, str, int, str]:
        row = methods.get(r.method.partition(":")[0], -1), r.method, r.source or ""
        return *row, axioms.get(r.axiom, len(axioms)), r.axiom

    return corpus.located_report(reports, Report(tuple(sorted(results, key=order))))


def save_page(reports: Path, html: str) -> Path:
    """Write latest/index.html, or the same a folder down if the user's files are in the way."""
    latest = _prepared(reports)
    for folder in (latest, latest / "graphaxioms"):
        page, rules = folder / _PAGE, folder / ".gitignore"
        can_ignore = not os.path.lexists(rules) or _contents(rules) == _rules(_PAGE)
        if _is_our_page(page) or (can_ignore and not os.path.lexists(page)):
            _ignore(folder, _PAGE)
            write_whole(page, _sealed(f"{html}\n".encode()))
            return page
    raise InputError(f"files of your own are in the way in {latest}; choose a file with --output")


def _prepared(reports: Path) -> Path:
    """The folder for what is not worth committing, in which git ignores our files and no others."""
    folder = reports / corpus.LATEST
    if _is_our_page(folder / _PAGE):
        _ignore(folder, _PAGE)
    elif _contents(folder / ".gitignore") == _rules(_PAGE):  # it would hide the user's page
        (folder / ".gitignore").unlink(missing_ok=True)
    _ignore(folder / "cells", _CELL_FILES)
    _ignore(folder / "corpus", corpus.CASE_FILES)
    return folder


def _ignore(folder: Path, pattern: str) -> None:
    """Make the folder, and have git ignore these files in it unless it has rules already."""
    folder.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(folder / ".gitignore"):
        write_whole(folder / ".gitignore", _rules(pattern))


def _rules(pattern: str) -> bytes:
    return f"# Written by graphaxioms, for its own files.\n/.gitignore\n/{pattern}\n".encode()


def _sealed(body: bytes) -> bytes:
    return body + _SEAL + f"{hashlib.sha256(body).hexdigest()} -->\n".encode()


def _is_our_page(path: Path) -> bool:
    page = _contents(path)
    return page == _sealed(page.rpartition(_SEAL)[0])


def _contents(path: Path) -> bytes:
    """Empty for anything but a plain file, as we make no links."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return path.read_bytes()
    return b""


def _are_alike(one: Result, other: Result) -> bool:
    """Whether they answer one question. A user's axiom or predicate may have been rewritten."""
    has_predicate = classes.named(one.among or "all").needs_filter
    return is_built_in(one.axiom) and one.among == other.among and not has_predicate


def _rank(result: Result) -> tuple[object, ...]:
    """Lower for a stronger verdict, then a better counterexample, then a larger search."""
    found = result.counterexample
    return result.verdict.rank, found and found.rank, -result.exhaustive_up_to, -result.cases


def _outdated(result: Result) -> Result:
    evidence = result.counterexample.id if result.counterexample else counted(result.cases, "case")
    note = (
        "the method's last run left this out, and its code may have changed since an earlier one "
        f"gave {result.verdict} ({evidence})"
    )
    scope = (said for said in result.notes if said.topic is Topic.SCOPE)
    blank = Result(result.method, result.axiom, Verdict.INCONCLUSIVE, result.claimed)
    notes = Note(note), *scope
    return replace(blank, notes=notes, source=result.source, statement=result.statement)


def _read(path: Path) -> _Saved:
    try:
        data: dict[str, Any] = json.loads(path.read_bytes())
        fields = data["result"]
        found = map(
            corpus.parsed, filter(None, [fields["counterexample"], *fields["other_faults"]])
        )
        notes = map(Note, fields["notes"], map(Topic, data["topics"]))
        plain = {k: v for k, v in fields.items() if k not in {"counterexample", "other_faults"}}
        result = replace(
            Result(**plain),
            counterexamples=tuple(found),
            notes=tuple(notes),
            verdict=Verdict(fields["verdict"]),
            new_faults=tuple(fields["new_faults"]),
        )
        return _Saved(int(data["time"]), str(data["stamp"]), result)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged; delete it, and check again") from None
