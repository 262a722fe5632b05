"""What a verdict rests on, and what limits it. Each qualifier is worded here, for every view."""

import inspect
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, product
from string import ascii_lowercase

from ...methods import InputError
from ...methods.registry import BUILT_IN, factory, split_parameters
from ...strategies import classes
from ..model.results import (
    CONNECTED_ONLY,
    Counterexample,
    Note,
    Report,
    Result,
    Topic,
    Verdict,
    among_note,
    compared_with,
)
from .oddities import oddities
from .phrases import counted, graph_size

SIGNS = dict(zip(Verdict, "✗∞≈○?–", strict=True))
_MEANINGS = {
    Verdict.REFUTED: "a case breaks the axiom, and no tie between exact optima excuses it. "
    "Of a method that takes a seed, this speaks only for the seeds that were tried.",
    Verdict.PERSISTENT: "it fails at every size tried in a family of cases, which is not a proof.",
    Verdict.TIE_DEPENDENT: "some tied answers, or some seeds, break the axiom. "
    "The search found no firm refutation, which is not a proof that there is none.",
    Verdict.UNREFUTED: "the search found nothing, which is not a proof.",
    Verdict.INCONCLUSIVE: "too little was checked to say.",
    Verdict.NOT_APPLICABLE: "the axiom says nothing about this method.",
}
_DATED = Note("for your code as it was when this was found", Topic.SCOPE)
CLAIM_KEY = "* marks a claim."
_CELL_KEY = (
    "n≤7: no graph in the method's domain with up to 7 nodes refutes the axiom.",
    "n=5: a counterexample with 5 nodes, which is proven smallest only if it is marked (min).",
    "to n=96: the largest graph of the family that was seen to fail has 96 nodes.",
)
_CLASS_KEY = "A class in brackets limits these: n≤7 (trees) and (min tree) speak of trees only."


def size_text(found: Counterexample) -> str:
    """How large a counterexample is, and what is known about smaller or larger ones."""
    if largest := found.violation.largest:
        return f"first of a growing family that still fails at {counted(largest, 'node')}"
    if found.violation.verdict is Verdict.PERSISTENT:
        return "first of a series that keeps failing"
    return f"{graph_size(found.case.graph, ', ')}, {_standing(found)}"


def size_parts(found: Counterexample) -> list[str]:
    """`size_text`, with the part that many cases share set apart."""
    if found.violation.verdict is Verdict.PERSISTENT or found.violation.largest:
        return [size_text(found)]
    return [graph_size(found.case.graph, ", "), _standing(found)]


def case_notes(found: Counterexample) -> list[str]:
    """What must go with a counterexample that is shown by itself."""
    other = compared_with(found.axiom)
    defaults = _defaults_of([found.method, other]) if other else _defaults(found.method)
    parameters = [f"default parameters: {defaults}"] if defaults else []
    return [*oddities(found.case), *parameters, *_unsaid(found.notes, found)]


def size_and_class(found: Counterexample) -> str:
    """`size_text` for a line that has no notes, so with any class that its verdict speaks of."""
    dated = [_DATED] * (_DATED in found.notes)
    return "; ".join([size_text(found), *_unsaid(_class_notes(found), found), *dated])


def as_stored(found: Counterexample) -> Counterexample:
    """A case that is read from disk, with a note if what it says of others may be out of date."""
    says_more = (found.minimal == "proven" and found.case.graph.n > 1) or ":" in found.among
    is_dated = says_more and found.has_outside_code
    return replace(found, notes=(*found.notes, _DATED)) if is_dated else found


def outline(result: Result) -> str:
    """The least that must go with a verdict: its case or its count of cases, and its class."""
    if found := result.counterexample:
        return f"{found.id}: {size_and_class(found)}"
    return "; ".join([counted(result.cases, "case"), *_class_notes(result)])


def marked(result: Result) -> str:
    return result.verdict + "*" * result.claimed


def brief(result: Result) -> str:
    """The evidence for a verdict, short enough for a cell. `caveats` has the rest."""
    if result.verdict is Verdict.UNREFUTED and result.exhaustive_up_to:
        return (
            f"n≤{result.exhaustive_up_to}{f' ({_class(result.among).plural})' * bool(result.among)}"
        )
    if not (found := result.counterexample):
        return "" if result.verdict is Verdict.NOT_APPLICABLE else counted(result.cases, "case")
    if result.verdict is Verdict.PERSISTENT:
        return f"to n={found.violation.largest:,}" if found.violation.largest else ""
    if found.case.intermittent:
        return f"n={found.case.graph.n:,} (intermittent)"
    least = f" (min {_class(found.among).singular})" if found.among else " (min)"
    return f"n={found.case.graph.n:,}{least * (found.minimal == 'proven')}"


def caveats(result: Result) -> list[str]:
    """What a cell leaves unsaid, and a reader must know before citing it."""
    notes = result.notes if rests_on_search(result) else result.qualifying_notes
    said = [*_shortfalls(result), *notes]
    if result.verdict is Verdict.TIE_DEPENDENT:
        return [_coverage(result), *said]
    found = result.counterexample
    if found and result.verdict is Verdict.PERSISTENT and not found.violation.largest:
        return [found.violation.summary.removesuffix("."), *said]  # which lists the sizes tried
    return said


def extent(result: Result) -> str:
    """How much was searched."""
    return "; ".join(_extent_parts(result))


def evidence(result: Result) -> str:
    """All that a verdict rests on, for a view that has a line for each cell."""
    return "; ".join(evidence_parts(result))


def evidence_parts(result: Result) -> list[str]:
    """The main evidence, and then each thing that qualifies it."""
    if found := result.counterexample:
        return [f"{found.id}: {size_text(found)}", *caveats_after_size(result, found)]
    return _extent_parts(result)


def caveats_after_size(result: Result, found: Counterexample) -> list[str]:
    """The caveats for a line that already has the size of one of the result's cases."""
    return _unsaid(caveats(result), found)


def rests_on_search(result: Result) -> bool:
    """Whether a longer search could change the verdict, so that its extent matters."""
    return result.verdict not in {Verdict.REFUTED, Verdict.PERSISTENT}


def footnotes(results: Iterable[Result]) -> dict[str, str]:
    """A letter for each caveat of these cells."""
    return lettered(caveat for result in results for caveat in caveats(result))


def lettered(said: Iterable[str]) -> dict[str, str]:
    """A letter for each text: a to z, then aa and so on."""
    letters = ("".join(word) for size in count(1) for word in product(ascii_lowercase, repeat=size))
    return dict(zip(dict.fromkeys(said), letters, strict=False))


def footnote_marks(result: Result, letters: Mapping[str, str]) -> str:
    return ",".join(sorted({letters[caveat] for caveat in caveats(result)}))


def key(report: Report) -> list[str]:
    """The sentences that explain a table of signs."""
    present = {result.verdict for result in report}
    meanings = [f"{SIGNS[v]} {v}: {meaning}" for v, meaning in _MEANINGS.items() if v in present]
    return [*meanings, CLAIM_KEY, *cell_key(report), *defaults_key(report), *_statements(report)]


def cell_key(report: Report) -> list[str]:
    """Explains what `brief` puts in the cells."""
    has_class = any(r.among or (r.counterexample and r.counterexample.among) for r in report)
    return [*_CELL_KEY, *[_CLASS_KEY] * has_class]


def defaults_key(report: Report) -> list[str]:
    """A sentence with the parameters that the methods' names leave out, if there are any."""
    said = _defaults_of(name for r in report for name in (r.method, compared_with(r.axiom)))
    return [f"Default parameters: {said}."] if said else []


def _standing(found: Counterexample) -> str:
    if found.case.intermittent:
        return "intermittent: it did not recur in a fresh process"
    if not found.among:
        return "smallest possible" if found.minimal == "proven" else "not proven smallest"
    if found.minimal == "proven":
        said = f"the smallest {_class(found.among).singular}"
    else:
        said = f"not proven smallest among {_class(found.among).plural}"
    return said + ", when the method is given no others" * _is_of_domain(found)


def _extent_parts(result: Result) -> list[str]:
    searched = [] if result.verdict is Verdict.NOT_APPLICABLE else [_coverage(result)]
    said = among_note(_class(result.among).plural) if searched and result.exhaustive_up_to else ""
    return [*searched, *_shortfalls(result), *(note for note in result.notes if note != said)]


def _class_notes(about: Result | Counterexample) -> list[str]:
    limits = CONNECTED_ONLY, among_note(_class(about.among).plural)
    return [note for note in about.notes if note in limits]


def _unsaid(notes: Iterable[str], found: Counterexample) -> list[str]:
    """Without the note on a class that `size_text` names."""
    is_named = found.among and size_parts(found)[1:] and not found.case.intermittent
    said = [among_note(_class(found.among).plural), *[CONNECTED_ONLY] * _is_of_domain(found)]
    return [note for note in notes if not (is_named and note in said)]


def _is_of_domain(found: Counterexample) -> bool:
    """Whether a smaller connected graph may have been passed over, as its edit is not connected."""
    return found.among == "connected" and CONNECTED_ONLY in found.notes


def _statements(report: Report) -> list[str]:
    """What the axioms that are not in the manual say. One name may stand for several wordings."""
    methods = defaultdict[tuple[str, str], list[str]](list)
    for result in report:
        if result.statement:
            methods[result.axiom, result.statement].append(report.name(result))
    wordings = Counter(axiom for axiom, _ in methods)
    return [
        f"{axiom}, for {' and '.join(names)}: {said}" if wordings[axiom] > 1 else f"{axiom}: {said}"
        for (axiom, said), names in methods.items()
    ]


def _class(name: str) -> classes.GraphClass:
    """A stored case may name a class that only a later release has."""
    with suppress(InputError):
        return classes.named(name or "all")
    return replace(classes.ALL, singular=f"{name} graph", plural=f"{name} graphs")


def _coverage(result: Result) -> str:
    cases = counted(result.cases, "case")
    domain = " in the method's domain" if result.skipped else ""
    graphs = (
        f"{_class(result.among).singular}{domain} up to {counted(result.exhaustive_up_to, 'node')}"
    )
    covered = f"on any {graphs}"
    if result.verdict is Verdict.TIE_DEPENDENT:
        return f"no firm refutation in {cases}" + f", nor {covered}" * bool(result.exhaustive_up_to)
    if result.among and result.exhaustive_up_to:
        return f"{cases}; no refutation, with every {graphs} tried"
    return f"{cases}; no refutation {covered}" if result.exhaustive_up_to else cases


def _shortfalls(result: Result) -> list[str]:
    tried = counted(result.cases + result.skipped, "case")
    said = [f"{result.skipped:,} of {tried} skipped"] if result.skipped else []
    return said + ["the time budget made the search smaller"] * result.cut_short


def _defaults_of(methods: Iterable[str]) -> str:
    defaults = {name: _defaults(name) for name in dict.fromkeys(methods)}
    return "; ".join(f"{name} has {values}" for name, values in defaults.items() if values)


def _defaults(method: str) -> str:
    """The parameters of a built-in method, and of its base, that its name does not give."""
    name, _, rest = method.partition(":")
    if name in BUILT_IN:
        with suppress(InputError):  # a user's module can have a built-in's name
            given = split_parameters(rest)
            declared = inspect.signature(factory(name)).parameters
            own = [f"{key}={value.default}" for key, value in declared.items() if key not in given]
            return ", ".join(filter(None, [*own, _defaults(given.get("base", ""))]))
    return ""
