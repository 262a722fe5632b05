"""The corpus: one JSON file for each counterexample, under corpus/<method>/<axiom>/.

Reading a file never imports or runs anything that it names, and no file is ever deleted. A file
is replaced only by the same case, of the same method from the same source.
"""

import hashlib
import json
import os
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ... import reports as shipped_reports
from ...methods.errors import InputError
from ...methods.files.writing import write_whole
from ...methods.graphs.numbers import exact
from ...methods.method import Origin
from ..model.case import Case
from ..model.results import FORMAT, Address, Counterexample, Note, Report, Topic, Violation

SHIPPED = Path(shipped_reports.__file__).parent
MAX_FILE_BYTES = 50_000_000
#: The folder in `reports` for the last results. Its own corpus has each case that was printed.
LATEST = "latest"
#: Matches what `write` makes in a corpus folder, for `glob` and for git.
CASE_FILES = "*/*/" + "[0-9a-f]" * 8 + "*.json"


class _StoredFile(BaseModel):
    format: int
    id: str
    method: str
    axiom: str
    minimal: Literal["proven", "local"]
    case: dict[str, Any]
    violation: Violation
    origin: Origin | None = None
    notes: dict[str, Topic] = {}
    among: str = ""
    axiom_origin: Origin | None = None


def load(reports: Path | None, shipped: bool = True) -> list[Counterexample]:
    """The counterexamples in a reports folder, and by default those that ship with the package."""
    paths = _files(SHIPPED if shipped else None) + _files(reports)
    return list({_identity(found): found for found in map(read, paths)}.values())


def find(reports: Path | None, key: str) -> Counterexample:
    """The counterexample whose digest starts like this, as it was last printed or else stored.

    `ID@source` chooses among the files whose functions share a name and the case.
    """
    prefix, _, source = key.partition("@")
    copies = [
        found
        for found in map(read, _searched(reports))
        if found.digest.startswith(prefix.lower()) and source in ("", found.source)
    ]
    if not copies:
        hint = "pytest and check() store theirs only when they are given reports="
        raise InputError(f"unknown counterexample {key!r} in {reports}; {hint}")
    if len(cases := {found.digest: found for found in copies}) > 1:
        choices = (f"{_prefix(c, copies)} ({c.method}, {c.axiom})" for c in [*cases.values()][:5])
        raise InputError(f"{len(cases)} ids start with {prefix!r}; type {' or '.join(choices)}")
    last = copies[-1]
    # A proof about a built-in method outlives a later search that was too small to repeat it.
    if not last.has_outside_code and (proven := replace(last, minimal="proven")) in copies:
        last = copies[copies.index(proven)]
    return located(reports, [last])[0]


def located(reports: Path | None, cases: Iterable[Counterexample]) -> list[Counterexample]:
    """The cases, with an address for each that is on disk. Only those get a `show` command."""
    files = _searched(reports)

    def address(found: Counterexample) -> Address | None:
        id_ = found.id
        rivals = [c for path in files if path.name.startswith(id_) and (c := _opened(path))]
        sources = {rival.source for rival in rivals if rival.digest == found.digest}
        if found.source not in sources:
            return None
        suffix = f"@{found.source}" if found.source and len(sources) > 1 else ""
        return Address(_prefix(found, rivals) + suffix, reports)

    return [replace(found, address=address(found)) for found in cases]


def located_report(reports: Path | None, report: Report) -> Report:
    """The report, with `located` counterexamples."""
    cases = iter(located(reports, (found for r in report for found in r.counterexamples)))
    results = (
        replace(result, counterexamples=tuple(islice(cases, len(result.counterexamples))))
        for result in report
    )
    return Report(tuple(results))


def read(path: Path) -> Counterexample:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over {MAX_FILE_BYTES:,} bytes")
        data = json.loads(path.read_bytes())
        version = data.get("format") if isinstance(data, dict) else None
        if not (isinstance(version, int) and version > FORMAT):
            return parsed(data)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise InputError(f"{path} is damaged ({cause}); restore it or move it away") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged ({error}); restore it or move it away") from None
    raise InputError(f"{path} has format {version}, newer than {FORMAT}; upgrade graphaxioms")


def parsed(data: object) -> Counterexample:
    """Raises `ValueError` for anything that is not a whole, coherent counterexample."""
    stored = _StoredFile.model_validate(data)
    case = Case.from_json(stored.case)
    notes = tuple(Note(*note) for note in stored.notes.items())
    found = Counterexample(
        stored.method, stored.axiom, case, stored.violation, stored.minimal, stored.origin, notes
    )
    found = replace(found, among=stored.among, axiom_origin=stored.axiom_origin)
    if found.id != stored.id:
        raise ValueError("its id does not match its case")
    for panel in stored.violation.panels:
        nodes = [node for cluster in panel.clustering or () for node in cluster]
        nodes += [end for centre in panel.centres for end in centre[:2]]
        nodes += [end for edge in panel.edges or () for end in edge[:2]]
        added = 0 if panel.edges is None else len(panel.added or ())
        if not all(0 <= node < case.graph.n + added for node in nodes):
            raise ValueError("its explanation names a node that is not there")
        if any(exact(offset) < 0 for _, _, offset in panel.centres):
            raise ValueError("its explanation has a centre off its edge")
        if any(exact(weight) < 0 for _, _, weight in panel.edges or ()):
            raise ValueError("its explanation has a negative weight")
    return found


def store(reports: Path, found: Counterexample) -> Path:
    """Keep a case for good, with those of its notes that outlast the run."""
    lasting = tuple(note for note in found.notes if note.topic is Topic.SCOPE)
    return write(reports, replace(found, notes=lasting))


def write(reports: Path, found: Counterexample) -> Path:
    """Write a case over its earlier self, or else under a name that nothing has."""
    text = _readable(found.to_json(), depth=2) + "\n"
    try:
        parsed(json.loads(text))
    except ValueError as error:  # one such file would stop every later run
        raise InputError(f"{found.axiom} made a case that cannot be stored: {error}") from None
    usual, spare = _names(reports, found)
    usual.parent.mkdir(parents=True, exist_ok=True)
    spare_taken = os.path.lexists(spare)
    if not spare_taken and _created(usual, text):
        return usual
    path = file_of(reports, found)
    if spare_taken and not path:
        raise FileExistsError(f"{spare} holds something else; move it away")
    write_whole(path or spare, text)
    return path or spare


def file_of(reports: Path, found: Counterexample) -> Path | None:
    """The file of this folder's corpus that holds the case, if one does."""
    held = ((path, _opened(path)) for path in _names(reports, found))
    return next((path for path, c in held if c and _identity(c) == _identity(found)), None)


def _identity(found: Counterexample) -> tuple[str, str | None]:
    return found.digest, found.source


def _names(reports: Path, found: Counterexample) -> tuple[Path, Path]:
    """The usual name for a case's file, and one for when something else has that."""
    folder = reports / "corpus" / _slug(found.method) / _slug(found.axiom)
    more = hashlib.sha256(json.dumps(_identity(found)).encode()).hexdigest()[:12]
    return folder / f"{found.id}.json", folder / f"{found.id}-{more}.json"


def _created(path: Path, text: str) -> bool:
    """Make a whole file if the name is free. A rename could replace another process's file."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    write_whole(draft, text)
    try:
        path.hardlink_to(draft)
    except OSError:
        return False
    finally:
        draft.unlink()
    return True


def _files(folder: Path | None) -> list[Path]:
    return sorted(folder.glob("corpus/**/*.json")) if folder else []


def _searched(reports: Path | None) -> list[Path]:
    """The files that `find` looks in. Of two with one case, the later is from the later run."""
    printed = (reports / LATEST).glob(f"corpus/{CASE_FILES}") if reports else ()
    groups = _files(SHIPPED), _files(reports), printed
    return [path for group in groups for path in sorted(group, key=lambda p: p.lstat().st_mtime_ns)]


def _opened(path: Path) -> Counterexample | None:
    with suppress(InputError, OSError):
        return read(path)
    return None


def _prefix(found: Counterexample, others: Iterable[Counterexample]) -> str:
    """The id, and as many more digits of the digest as tell it from the others."""
    prefix, digests = found.id, {other.digest for other in others} - {found.digest}
    while any(digest.startswith(prefix) for digest in digests):
        prefix = found.digest[: len(prefix) + 1]
    return prefix


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9._]+", "-", name.lower())[:80].strip(".-") or "method"


def _readable(data: object, depth: int, indent: str = "") -> str:
    """JSON with one key to a line down to this depth, so that a diff can be read."""
    if not (depth and isinstance(data, dict)):
        return json.dumps(data)
    inner = indent + "  "
    lines = (f"{inner}{json.dumps(k)}: {_readable(v, depth - 1, inner)}" for k, v in data.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
