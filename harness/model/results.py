"""What a run found, as plain data. Every view renders these and nothing else."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...methods.errors import InputError, unknown
from ...methods.graphs.clustering import Clustering
from ...methods.method import Origin
from ...methods.registry import MethodLike, get, short_name
from . import display
from .case import Case

#: The version of the corpus file format.
FORMAT = 1
#: Starts the name of a comparison's axiom. The other method's name follows.
AGREES_WITH = "agrees-with:"


class Verdict(StrEnum):
    """What a search showed of one method and one axiom. Each member equals its text.

    Attributes
    ----------
    REFUTED
        A case breaks the axiom however ties are broken.
    PERSISTENT
        A limit axiom still fails on the large members of a growing series. This is no proof.
    TIE_DEPENDENT
        Some tied answers or some seeds break it, and no firmer case was found.
    UNREFUTED
        Nothing was found. This is no proof either.
    INCONCLUSIVE
        Too little could be judged. It is never a pass.
    NOT_APPLICABLE
        The axiom says nothing about this method.

    Examples
    --------
    >>> Verdict.TIE_DEPENDENT == "tie-dependent"
    True
    """

    REFUTED = "refuted"
    PERSISTENT = "persistent"
    TIE_DEPENDENT = "tie-dependent"
    UNREFUTED = "unrefuted"
    INCONCLUSIVE = "inconclusive"
    NOT_APPLICABLE = "not-applicable"

    @property
    def rank(self) -> int:
        """Lower for a verdict that says more against the method."""
        return _RANKS[self]


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


@dataclass(frozen=True)
class Panel:
    """One step of a counterexample: one of the case's graphs, and what the method made of it."""

    title: str
    #: Nodes that it leaves out are not part of this step.
    clustering: Clustering | None = None
    #: What the clustering is, such as "only optimum".
    role: str = ""
    remark: str = ""
    #: Whether the graph is the case's edited one.
    edited: bool = False
    #: Each is an edge's two ends and the exact distance from the first. A vertex is (v, v, "0").
    centres: tuple[tuple[int, int, str], ...] = ()
    #: For a graph that is not the case's: each edge's ends and exact weight. Its nodes are those of
    #: `clustering`, and those past the case's own have the names in `added`, the same in each step.
    edges: tuple[tuple[int, int, str], ...] | None = None
    added: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Violation:
    """How a case breaks an axiom, in enough detail to be shown without running the method."""

    verdict: Verdict
    summary: str
    panels: tuple[Panel, ...]
    #: Tells apart the bugs behind one axiom: an exception's type and place, a signal, or a hang.
    kind: str = ""
    #: For a growing family: the nodes of the largest member that was seen to fail.
    largest: int | None = None
    #: For a user's axiom, the `file.py:function` or `module:function` that it was found at.
    axiom_source: str | None = None


class Topic(StrEnum):
    """What a note is about, so that a view can choose notes without reading them."""

    #: Which graphs or seeds the verdict speaks of. It qualifies a counterexample too.
    SCOPE = "scope"
    #: What came of the user's own graph.
    GIVEN = "given"
    #: Something that befell the run, such as a worker that was killed.
    INCIDENT = "incident"
    #: How far the search went, and what it left out.
    EXTENT = "extent"


class Note(str):
    """A sentence that qualifies a result."""

    topic: Topic

    def __new__(cls, text: str, topic: Topic = Topic.EXTENT) -> "Note":
        note = super().__new__(cls, text)
        note.topic = topic
        return note


CONNECTED_ONLY = Note("connected graphs only", Topic.SCOPE)
NEEDS_SETTINGS = Note("it takes variables or patches that the caller had set", Topic.SCOPE)


def among_note(plural: str) -> Note:
    """What a result says when only one class was searched, such as "trees"."""
    return Note(f"among {plural} only", Topic.SCOPE)


class Address(NamedTuple):
    """What `graphaxioms show` needs in order to find one counterexample."""

    #: The id, with more digits or `@source` if another stored case has that id too.
    key: str
    #: The reports folder, unless the case only ships with the package.
    folder: Path | None


_OPTIONAL = {"largest", "axiom_source", "edges", "added"}


def _without_none(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in items if value is not None or key not in _OPTIONAL}


def hyphenated(function: str) -> str:
    """The name of the axiom that a function states."""
    return re.sub(r"[\W_]+", "-", function.rpartition(".")[2]).strip("-")


def compared_with(axiom: str) -> str:
    """The other method's name, if this is the axiom of a comparison. Otherwise it is empty."""
    return axiom.removeprefix(AGREES_WITH) if axiom.startswith(AGREES_WITH) else ""


def with_source(method: str, source: str | None) -> str:
    """A method's name with the path of its file, as in `old/mine.py:f`."""
    return method.replace(f"{Path(source).name}:", f"{source}:", 1) if source else method


@dataclass(frozen=True)
class Counterexample:
    """A case on which a method breaks an axiom. `to_json` gives its corpus file.

    A notebook shows it as a drawing.

    Attributes
    ----------
    method, axiom : str
        Their full names.
    case : Case
        The input: a `graph` and, as the axiom needs them, a `clustering`, an `edited_graph`, the
        `kept` clusters, a `rival` clustering and a `seed`.
    violation : Violation
        Its `verdict`, a `summary` of one sentence, and the `kind` that tells faults apart. For a
        growing series, `largest` is the number of nodes of the largest member that failed.
    minimal : {"proven", "local"}
        Whether the walk showed that no smaller case has the same verdict.
    among : str
        The class of graphs, such as `"tree"`, outside which `minimal` says nothing. Empty for all.
    notes : tuple of str
        What qualifies it, such as the domain or the seeds.

    Examples
    --------
    >>> from graphaxioms.harness import check
    >>> found = check("ikc", axioms=["fixed-point"])["ikc", "fixed-point"].counterexample
    >>> found.id, found.minimal, list(found.case.graph.to_networkx().edges)
    ('ab9002c2', 'proven', [(0, 2), (1, 3)])
    """

    method: str
    axiom: str
    case: Case
    violation: Violation
    minimal: Literal["proven", "local"] = "local"
    #: For outside code, what a script needs in order to call it. It is no part of the id.
    origin: Origin | None = None
    #: The notes of its result that qualify it, which `Result` fills in.
    notes: tuple[Note, ...] = field(default=(), compare=False)
    #: Set by `corpus.located` if it is stored. It is no part of the JSON.
    address: Address | None = field(default=None, compare=False)
    among: str = ""
    #: As `origin`, for a user's axiom or the other method of a comparison.
    axiom_origin: Origin | None = None

    @property
    def source(self) -> str | None:
        return self.origin.source if self.origin else None

    @property
    def has_outside_code(self) -> bool:
        """Whether its method, axiom or class can have been edited since it was found."""
        return bool(self.origin or self.axiom_origin or ":" in self.among)

    @cached_property
    def digest(self) -> str:
        text = json.dumps([self.method, self.axiom, self.case.to_json()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    @property
    def id(self) -> str:
        """The start of the digest. Two cases can share it, though hardly ever."""
        return self.digest[:8]

    @property
    def rank(self) -> tuple[int, tuple[int, ...], bool, bool]:
        """Lower for a better counterexample: a stronger verdict, then smaller, then proven so.

        A proof for all graphs is better than one for a class.
        """
        is_proven = self.minimal == "proven"
        is_of_class = is_proven and bool(self.among)
        return self.violation.verdict.rank, self.case.size, not is_proven, is_of_class

    def to_json(self) -> dict[str, Any]:
        optional = {
            "origin": self.origin and asdict(self.origin),
            "axiom_origin": self.axiom_origin and asdict(self.axiom_origin),
            "among": self.among,
            "notes": {str(note): note.topic for note in self.notes},
        }
        return {
            "format": FORMAT,
            "id": self.id,
            "method": self.method,
            "axiom": self.axiom,
            "minimal": self.minimal,
            "case": self.case.to_json(),
            "violation": asdict(self.violation, dict_factory=_without_none),
        } | {key: value for key, value in optional.items() if value}

    def _repr_html_(self) -> str | None:
        return display.html(self)


@dataclass(frozen=True)
class Result:
    """One cell of the table: a verdict, and what was checked to reach it.

    `to_json` has a key for each attribute, but gives the first of the `counterexamples` as
    `counterexample`, or null, and the rest as `other_faults`.

    Attributes
    ----------
    method, axiom : str
        Their full names.
    verdict : Verdict
        The outcome.
    claimed : bool
        Whether the method claims the axiom, so that this result can fail a run.
    cases, skipped : int
        The cases that were judged, and those that were outside the domain or undecided.
    exhaustive_up_to : int
        No graph in the method's domain and in the class `among` with this many nodes or fewer
        refutes the axiom.
    among : str
        The class of graphs that was searched, such as `"tree"`. Empty for all.
    cut_short : bool
        Whether the time budget made the search smaller.
    counterexamples : tuple of Counterexample
        The best case of each fault, the strongest first. `counterexample` is the first, or None.
    replayed : dict of str to bool
        The id of each stored case that was judged again, and whether it still fails.
    notes : tuple of str
        What else a reader must know about how far the search went.
    new_faults : tuple of str
        The ids of those counterexamples whose fault the corpus did not have.
    source : str or None
        For outside code, the module or file that it came from. Two files can have one name.
    statement : str
        What the axiom says, if it is not built in: the first line of its docstring.

    Examples
    --------
    >>> from graphaxioms.harness import check
    >>> (result,) = check("cpm", axioms=["fixed-point"], exhaustive=5, examples=0)
    >>> result.verdict.value, result.claimed, result.exhaustive_up_to
    ('unrefuted', True, 5)
    """

    method: str
    axiom: str
    verdict: Verdict
    claimed: bool = False
    cases: int = 0
    skipped: int = 0
    exhaustive_up_to: int = 0
    cut_short: bool = False
    counterexamples: tuple[Counterexample, ...] = ()
    replayed: dict[str, bool] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    new_faults: tuple[str, ...] = ()
    source: str | None = None
    among: str = ""
    statement: str = ""

    def __post_init__(self) -> None:
        """A counterexample that is shown without its result keeps the notes that qualify it."""
        found = tuple(replace(c, notes=self.qualifying_notes) for c in self.counterexamples)
        object.__setattr__(self, "counterexamples", found)

    @property
    def qualifying_notes(self) -> tuple[Note, ...]:
        return tuple(note for note in self.notes if note.topic is not Topic.EXTENT)

    @property
    def counterexample(self) -> Counterexample | None:
        return self.counterexamples[0] if self.counterexamples else None

    @property
    def breaks_claim(self) -> bool:
        return self.claimed and self.verdict is Verdict.REFUTED

    @property
    def leaves_claim_undecided(self) -> bool:
        return self.claimed and self.verdict in {Verdict.PERSISTENT, Verdict.INCONCLUSIVE}

    def to_json(self) -> dict[str, Any]:
        data = {spec.name: getattr(self, spec.name) for spec in fields(self)}
        found = [counterexample.to_json() for counterexample in data.pop("counterexamples")]
        return data | {"counterexample": found[0] if found else None, "other_faults": found[1:]}


@dataclass(frozen=True, repr=False)
class Report:
    """The results of a run. `report["cpm", "richness"]` is one of them.

    A function of your own is found by itself, or by its name with or without its file. Where
    two files have one name, give the path too, as in `old/mine.py:f`. So is an axiom of your own.

    Printing it gives the table, and a notebook shows it as a page with drawings. `to_json` gives
    `{"results": [...]}`, which is what `--json` prints.

    Attributes
    ----------
    results : tuple of Result
        One for each method and axiom. Iterating over the report gives the same.

    Examples
    --------
    >>> from graphaxioms.harness import check
    >>> report = check("nodes", axioms=["richness", "fixed-point"], exhaustive=3, examples=0)
    >>> [result.verdict.value for result in report]
    ['refuted', 'unrefuted']
    >>> report.ok  # it never claimed richness
    True
    """

    results: tuple[Result, ...]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, cell: tuple[MethodLike, Any]) -> Result:
        method, axiom = cell
        if not isinstance(axiom, str):
            axiom = getattr(axiom, "name", None) or hyphenated(axiom.__name__)
        if all(result.axiom != axiom for result in self):
            axiom = next((r.axiom for r in self if r.axiom.endswith(f":{axiom}")), axiom)
        rows = {self.name(result): result for result in self}
        if not isinstance(method, str):
            found = get(method)
            method = with_source(found.name, found.origin.source if found.origin else None)
            method = method if method in rows else found.name
        meant = [
            name
            for name, r in rows.items()
            if method in (r.method, short_name(r.method), with_source(r.method, r.source))
        ]
        if method not in rows and meant:
            if meant[1:]:
                raise InputError(f"{method!r} is ambiguous; use {' or '.join(map(repr, meant))}")
            method = meant[0]
        cells = {(self.name(result), result.axiom): result for result in self}
        if (method, axiom) not in cells:
            raise unknown("cell", f"{method} {axiom}", map(" ".join, cells))
        return cells[method, axiom]

    def name(self, result: Result) -> str:
        """The name of a result's row: its method's, with the source if another row has that too."""
        if self._rows_by_method[result.method] < 2 or not result.source:
            return result.method
        name = with_source(result.method, result.source)
        return name if result.source in name else f"{name} ({result.source})"

    @cached_property
    def _rows_by_method(self) -> Counter[str]:
        return Counter(method for method, _ in {(r.method, r.source) for r in self})

    @property
    def ok(self) -> bool:
        """Whether every claim stands."""
        return not any(r.breaks_claim or r.leaves_claim_undecided for r in self.results)

    def to_json(self) -> dict[str, Any]:
        return {"results": [result.to_json() for result in self.results]}

    def __repr__(self) -> str:
        return display.text(self)

    def _repr_html_(self) -> str | None:
        return display.html(self)
