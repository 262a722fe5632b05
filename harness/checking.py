"""`check`, `replay` and `judge`: from what a caller asks for to a plan, and on to a report."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..methods.answers import Engine
from ..methods.errors import InputError
from ..methods.graphs.graph import Graph
from ..methods.method import Domain, Method
from ..methods.registry import MethodLike, get, is_self_contained
from ..strategies import classes
from .axioms import AxiomLike, is_built_in, named
from .axioms.agreement import Agreement
from .execution.executor import Executor
from .execution.pool import Pool, open_pool
from .model.case import Case, is_storable
from .model.events import Advance, silent, telling
from .model.results import AGREES_WITH, Counterexample, Note, Report, Result, Verdict, Violation
from .search import pipeline
from .search.hangs import prober_for
from .search.plan import Among, Plan, Row, listed, rows, stored_for, usual_axioms
from .search.prober import Search
from .store import corpus as store
from .store.recorder import Recorder
from .views.announcements import Announcer, Say

DEFAULT_EXHAUSTIVE = 7
DEFAULT_EXAMPLES = 200
#: Without a walk, drawing has the small graphs to cover as well.
DEFAULT_EXAMPLES_ALONE = 1000
#: The search time for each method, unless a size or a number of examples is asked for.
BUDGET_SECONDS = 60
#: A walk to fewer nodes is over before more processes have started.
_WORTH_PROCESSES = 9


def check(
    *methods: MethodLike,
    axioms: Iterable[AxiomLike] = (),
    require: Iterable[AxiomLike] = (),
    among: Among = None,
    exhaustive: int | None = None,
    examples: int | None = None,
    seed: int = 0,
    graph: Any = None,
    objective: str | Method | None = None,
    timeout: float | None = None,
    domain: Domain | None = None,
    weighted: bool = False,
    engine: Engine = "auto",
    reports: str | PathLike[str] | None = None,
    corpus: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Advance = silent,
    announce: Say = silent,
) -> Report:
    """Search for the smallest cases on which methods break axioms.

    Parameters
    ----------
    *methods
        Functions, objectives or METHOD texts such as `"cpm:gamma=1/3"`. With none, those of
        Willson and Warnow's Table 1.
    axioms
        The axioms to check: names, or your own as `axiom` makes them or as `"file.py:function"`.
        By default, all of the usual ones that apply.
    require
        Axioms to add to the methods' claims.
    among
        Start each case from a graph of this class: `"connected"`, `"tree"`, `"bipartite"`,
        `"regular"`, `"planar"`, `"triangle-free"`, or those that a function of yours accepts.
    exhaustive
        Try every graph of up to this many nodes: by default 7, or more where that is cheap. It
        can be 10 at most, and more in a sparse class.
    examples
        Draw this many larger graphs: 200 by default, 1,000 without a walk. Giving this or
        `exhaustive` lifts the budget of 60 seconds for each method.
    seed
        Seeds the drawing.
    graph
        A networkx graph of your own. It is tried first, and shrunk if it fails.
    objective
        The exact method whose score the methods try to maximise.
    timeout
        The seconds that one call of outside code may take: 2 by default.
    domain
        `"connected"` to try only connected graphs.
    weighted
        Whether the functions read each edge's `weight`.
    engine
        The exact solver to use: `"auto"`, `"subsets"` or `"maxsat"`.
    reports
        The folder of your corpus. Without it nothing is written.
    corpus
        Whether stored cases are replayed first.
    jobs
        Search in this many processes. With 1, no two calls of a function are made at a time.
    scheduler
        Walk on the Dask cluster at this address.
    progress
        Is called with what is being done, and the share of it that is finished or None.
    announce
        Is called with a line of text when a claim's fault is suspected, confirmed or taken back.

    Returns
    -------
    Report
        One `Result` for each method and axiom.

    Examples
    --------
    >>> report = check("ikc", axioms=["fixed-point"])
    >>> found = report["ikc", "fixed-point"].counterexample
    >>> found.case.graph.edges, found.minimal
    (((0, 2), (1, 3)), 'proven')
    """
    declared = {"objective": objective, "domain": domain, "weighted": weighted, "engine": engine}
    table = rows(methods, axioms, require, among, timeout, **declared)
    plan = plan_for(exhaustive, examples, seed, graph, reports, corpus)
    return run(table, plan, reports, jobs, scheduler, progress, announce=announce)


def compare(first: MethodLike, second: MethodLike, **settings: Any) -> Report:
    """Search for the smallest graph on which two methods share no answer.

    Parameters
    ----------
    first, second
        As for `check`.
    **settings
        Any other keywords of `check`, except `axioms`.

    Returns
    -------
    Report
        Its one result is for `first` and the axiom `agrees-with:second`. A call of `first` that
        fails on the way adds another.

    Examples
    --------
    >>> (result,) = compare("modularity", "cpm", examples=0)
    >>> result.axiom, result.counterexample.case.size[:2], result.counterexample.minimal
    ('agrees-with:cpm', (4, 3), 'proven')
    """
    other = AGREES_WITH + second if isinstance(second, str) else Agreement(get(second))
    return check(first, axioms=[other], **settings)


def plan_for(
    exhaustive: int | None = None,
    examples: int | None = None,
    seed: int = 0,
    graph: Any = None,
    reports: str | PathLike[str] | None = None,
    corpus: bool = True,
) -> Plan:
    """The plan that these arguments of `check` ask for."""
    if (examples or 0) < 0:
        raise InputError(f"examples cannot be negative, but is {examples}")
    usual_examples = DEFAULT_EXAMPLES_ALONE if exhaustive == 0 else DEFAULT_EXAMPLES
    return Plan(
        stored=store.load(_folder(reports)),
        replay=corpus,
        given=None if graph is None else _storable(graph),
        exhaustive=DEFAULT_EXHAUSTIVE if exhaustive is None else exhaustive,
        further=exhaustive is None,
        examples=usual_examples if examples is None else examples,
        seed=seed,
        budget=math.inf if exhaustive or examples else BUDGET_SECONDS,
        checkpoints=None if reports is None else Path(reports, ".walks"),
    )


def run(
    table: Sequence[Row],
    plan: Plan,
    reports: str | PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Advance = silent,
    session: str | None = None,
    announce: Say = silent,
) -> Report:
    """Put each row through the pipeline. Runs of one `session` are known to be of the same code."""
    for row in table:
        classes.named(row.target.method.among or "all").require_size(plan.exhaustive)
    recorder = Recorder(_folder(reports))
    here = not scheduler and (jobs == 1 or (jobs is None and plan.exhaustive < _WORTH_PROCESSES))
    with nullcontext(Pool()) if here else open_pool(jobs, scheduler) as pool:
        results = list[Result]()
        for row in table:
            has_workers = row.target.method.outside and not scheduler
            plan = replace(plan, workers=jobs, pool=Pool() if has_workers else pool)
            with Announcer(announce, [claim.name for claim in row.claims]) as announcer:
                cells = pipeline.run(row, plan, telling(progress, recorder, announcer))
                announcer.settle(cells)
            results += cells
    return recorder.saved(Report(tuple(results)), any(row.is_altered for row in table), session)


def replay(
    *methods: MethodLike,
    axioms: Iterable[AxiomLike] = (),
    require: Iterable[AxiomLike] = (),
    reports: str | PathLike[str] | None = None,
    progress: Advance = silent,
    announce: Say = silent,
    **settings: Any,
) -> Report:
    """Judge each method's stored cases again, and try it on every graph in the corpus.

    Parameters
    ----------
    *methods
        As for `check`. With none, the built-in methods that have stored cases, on the axioms of
        those cases. A corpus file never makes outside code run, so the stored cases of an axiom
        of your own get an `inconclusive` result unless you give it.
    axioms, require, reports, progress, announce
        As for `check`.
    **settings
        `objective`, `timeout`, `domain`, `weighted` and `engine`, as for `check`.

    Examples
    --------
    >>> replay("ikc", axioms=["fixed-point"])["ikc", "fixed-point"].replayed
    {'ab9002c2': True}
    """
    plan = plan_for(exhaustive=0, examples=0, reports=reports)
    built_in = filter(is_self_contained, dict.fromkeys(found.method for found in plan.stored))
    table, unloaded = [], []
    for method in methods or built_in:
        stored = stored_for(subject := get(method), plan.stored)
        aim = settings.get("objective") or (None if subject.aim else _stored_aim(stored))
        known = dict.fromkeys(found.axiom for found in stored if is_built_in(found.axiom))
        names: list[AxiomLike] = list(known)
        if methods:
            further = [name for name in known if not named(name).by_default]
            held = get(subject, objective=aim, weighted=settings.get("weighted", False))
            names = [*usual_axioms(held), *further]
        asked = listed(axioms) or names
        declared: dict[str, Any] = settings | {"objective": aim}
        own = rows([method], asked, require, **declared) if asked else []
        table += own
        if not axioms:
            unloaded += _not_loaded(subject, stored, {a.name for row in own for a in row.axioms})
    report = run(table, plan, reports, progress=progress, announce=announce)
    return Report((*report, *unloaded))


def judge(method: MethodLike, axiom: AxiomLike, case: Mapping[str, Any]) -> Violation | None:
    """How a method breaks an axiom on one case, or None if it does not.

    Parameters
    ----------
    method
        As for `check`.
    axiom
        Its name, or one of your own.
    case
        As in a corpus file.

    Examples
    --------
    >>> edge = {"graph": {"nodes": 2, "edges": [[0, 1]]}, "clustering": [[0, 1]]}
    >>> judge("nodes", "richness", edge).summary
    'This clustering is an answer on no graph with these 2 nodes.'
    """
    parsed = Case.from_json(case)
    ((target, (judged,), _),) = rows([method], [axiom], (), objective=parsed.detail("objective"))
    if reason := judged.why_not_applicable(target.method):
        raise InputError(f"{judged.name} does not apply to {target.method.name}: {reason}")
    with Executor(target) as executor:
        tally = Search(prober_for(executor), (judged,)).judge(parsed)
    if not (tally.judged or tally.findings):
        raise InputError(f"the case could not be judged: {tally.reason}")
    return next((finding.violation for finding in tally.findings.values()), None)


def _folder(reports: str | PathLike[str] | None) -> Path | None:
    return None if reports is None else Path(reports)


def _not_loaded(method: Method, stored: Iterable[Counterexample], loaded: set[str]) -> list[Result]:
    """A result for each axiom whose stored cases were left alone, which says how to load it."""
    left = defaultdict[str, list[Counterexample]](list)
    for found in stored:
        if found.axiom not in loaded and not is_built_in(found.axiom):
            left[found.axiom].append(found)
    results = []
    for axiom, cases in left.items():
        where = cases[-1].violation.axiom_source or axiom
        ids = ", ".join(found.id for found in cases)
        note = Note(f"not replayed, as the axiom is not loaded ({where}): {ids}")
        source = method.origin.source if method.origin else None
        results.append(
            Result(method.name, axiom, Verdict.INCONCLUSIVE, notes=(note,), source=source)
        )
    return results


def _stored_aim(stored: Iterable[Counterexample]) -> str | None:
    """A method that names no objective is held to the one that it was found to miss."""
    aims = filter(None, (found.case.detail("objective") for found in stored))
    return next(filter(is_self_contained, aims), None)


def _storable(network: Any) -> Graph:
    """The user's graph, with labels that a corpus file can hold, and none if they are 0, 1, ..."""
    graph = network if isinstance(network, Graph) else Graph.from_networkx(network)
    if not graph.n:
        raise InputError("the graph has no nodes")
    if list(graph.names) == list(range(graph.n)):
        return replace(graph, labels=None)
    if not all(map(is_storable, graph.names)):
        raise InputError(
            "node labels must be integers, strings or tuples of those; "
            "networkx.convert_node_labels_to_integers(G) makes them so"
        )
    return graph
