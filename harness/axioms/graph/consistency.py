"""The three consistency axioms: edits that favour a clustering must not make a method drop it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from hypothesis import strategies as st

from ....methods.errors import GaveUp, OutsideDomain, TooLarge
from ....methods.graphs import codes
from ....methods.graphs.clustering import Clustering, membership
from ....methods.graphs.graph import Edge, Graph
from ....methods.graphs.numbers import Bits, Integers
from ....methods.method import CONSISTENCY, Batch, Method
from ....strategies.draws import bridged_blocks
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Violation
from ..axiom import Axiom, Effort, Inputs, Screened
from ..panels import answer_panel, unless_tied
from .base import GraphAxiom, answers_to_try, simple_graphs
from .edits import FEW_NODES, edit_rows, edit_sets, large_edits
from .reachable import MOST_NODES, Reachable, State, clusters_touched, coded_case

Code = TypeVar("Code", int, Integers)

#: The states that are cleared so far for a subject, by axiom and number of nodes.
_CLEARED = WeakKeyDictionary[Subject, dict[tuple[Axiom, int], set[State]]]()


class StandardConsistency(GraphAxiom):
    """An answer survives adding edges inside its clusters and removing edges between them."""

    name = "standard-consistency"
    bears_on = CONSISTENCY
    vacuous_up_to = 1
    adds_edges: ClassVar[bool] = True
    outcome: ClassVar[str] = "the clustering is no longer an answer"

    def inputs(self, method: Method) -> Inputs:
        return replace(super().inputs(method), draws=_graphs_with_small_cuts)

    def allowed(self, graph: Code, clustering: Code) -> Code:
        return graph ^ clustering if self.adds_edges else graph & (graph ^ clustering)

    def is_excused(
        self, subject: Subject, clustering: Clustering, edited: Graph, added: list[Edge], seed: int
    ) -> bool:
        """Whether the axiom allows the way in which the edited graph has lost the clustering."""
        return False

    def survive_in_batch(
        self, batch: Batch, n: int, edited: Integers, clusterings: Integers, added: Integers
    ) -> Bits:
        """The judge's test on pair codes. Of `added`, only the clusters that it touches matter."""
        return batch.includes(n, edited, clusterings)

    def judge_seed(self, subject: Subject, case: Case, seed: int) -> Violation | None:
        graph, clustering, edited = case.graph, case.clustering, case.edited_graph
        if clustering is None or edited is None or clustering not in subject.answers(graph, seed):
            return None
        if clustering in subject.answers(edited, seed):
            return None
        old, new, home = set(graph.edges), set(edited.edges), membership(clustering)
        added, removed = sorted(new - old), sorted(old - new)
        consistent = all(self.adds_edges and home[u] == home[v] for u, v in added) and all(
            home[u] != home[v] for u, v in removed
        )
        if not consistent or self.is_excused(subject, clustering, edited, added, seed):
            return None
        edits = [
            f"{verb} {len(edges)} edge{'s' * (len(edges) > 1)} {where} clusters"
            for verb, edges, where in (
                ("adding", added, "inside"),
                ("removing", removed, "between"),
            )
            if edges
        ]
        return Violation(
            unless_tied(subject.answers(graph, seed).tied),
            f"After {' and '.join(edits)}, {self.outcome}.",
            (
                answer_panel(subject, "graph", graph, seed, shown=clustering),
                answer_panel(subject, "then", edited, seed, against=clustering, edited=True),
            ),
        )

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        if effort is Effort.SINGLE:
            _require_no_gap(subject, graph)
        for clustering in answers_to_try(subject, graph, effort):
            for pairs in self._edits(graph, clustering, effort):
                yield Case(graph, clustering, graph.toggled(pairs))

    def _edits(
        self, graph: Graph, clustering: Clustering, effort: Effort
    ) -> Iterable[Iterable[Edge]]:
        if graph.n > FEW_NODES:
            return large_edits(graph, clustering, self.adds_edges)
        allowed = self.allowed(codes.encode(graph.edges), codes.encode_clustering(clustering))
        return map(codes.decode, edit_sets(allowed, effort))

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        graph, edits, present = case.graph, case.edits, set(case.graph.edges)
        for clustering in answers_to_try(subject, graph, Effort.SAMPLE):
            home = membership(clustering)
            pairs = (e for e in edits if self.allowed(e in present, home[e[0]] == home[e[1]]))
            yield replace(case, clustering=clustering, edited_graph=graph.toggled(pairs))
        yield from self.cases(subject, graph, Effort.SAMPLE)

    def cleared_by(self) -> Axiom:
        """If no single edit loses an answer, then by induction no sequence of them does."""
        return self

    def screen(self, subject: Subject, n: int, graphs: Integers, effort: Effort) -> Screened | None:
        try:
            if effort is Effort.ALL and subject.method.label_free and n <= MOST_NODES:
                screened = self._screen_by_states(subject, n, graphs)
            else:
                screened = self._screen_by_cases(subject, n, graphs, effort)
        except GaveUp:
            return None
        if not (screened and subject.method.outside):
            return screened
        # The order of edges is part of a case's id. Users' ids have new edges last, as in `cases`.
        suspects = (replace(c, edited_graph=c.graph.toggled(c.edits)) for c in screened.suspects)
        return Screened(screened.cases, suspects)

    def _screen_by_cases(
        self, subject: Subject, n: int, graphs: Integers, effort: Effort
    ) -> Screened:
        assert subject.batch
        position, clusterings = subject.batch.answers(n, graphs)
        answered = graphs[position]
        rows, edits = edit_rows(n, self.allowed(answered, clusterings), effort)
        before, clustering = answered[rows], clusterings[rows]
        after, added = before ^ edits, edits & clustering
        lost = np.flatnonzero(~self.survive_in_batch(subject.batch, n, after, clustering, added))
        order = np.lexsort((np.bitwise_count(edits[lost]), np.bitwise_count(before[lost])))
        suspects = (coded_case(n, before[row], clustering[row], after[row]) for row in lost[order])
        return Screened(len(rows), suspects)

    def _screen_by_states(self, subject: Subject, n: int, graphs: Integers) -> Screened | None:
        """Every set of edits. The suspects include cases that are skipped, which are not counted.

        Graphs with as many edges, and with a tie or without, give failures of the same rank. So
        their search ends at its first, which has the fewest edits.
        """
        assert subject.batch
        cleared = _CLEARED.setdefault(subject, {}).setdefault((self, n), set())
        search = Reachable(
            n, self.allowed, partial(self.survive_in_batch, subject.batch, n), cleared
        )
        groups = defaultdict[tuple[int, bool], list[tuple[int, int]]](list)
        cases, suspects = 0, []
        for code in graphs.tolist():
            try:
                answers = list(subject.clusterings(codes.decode_graph(n, code), 0))
            except OutsideDomain:
                suspects.append(coded_case(n, code, 0, code))
                continue
            starts = ((code, codes.encode_clustering(answer)) for answer in answers)
            groups[code.bit_count(), len(answers) > 1].extend(starts)
        for group in groups.values():
            judged, is_clear = 0, True
            for case in search.doubtful(group):
                is_clear = False
                try:
                    violation = self.judge(subject, case)
                except OutsideDomain:
                    suspects.append(case)
                    continue
                judged += 1
                if violation:
                    suspects.append(case)
                    break
            sets_of_edits = (2 ** self.allowed(*start).bit_count() - 1 for start in group)
            cases += sum(sets_of_edits) if is_clear else judged
        return Screened(cases, sorted(suspects, key=lambda case: case.size)) if cases else None

    @staticmethod
    def script(clusters: Any, G: Any, H: Any, seeds: Any) -> None:
        for seed in seeds:
            before = clusters(G, seed)
            home = {v: cluster for cluster in before for v in cluster}
            if all(home[u] != home[v] for u, v in G.edges - H.edges) and all(
                home[u] == home[v] for u, v in H.edges - G.edges
            ):
                assert (after := clusters(H, seed)) == before, (seed, before, after)


class InterEdgeConsistency(StandardConsistency):
    """An answer survives removing edges between its clusters."""

    name = "inter-edge-consistency"
    adds_edges = False


class RefinementConsistency(StandardConsistency):
    """Under the same edits an answer changes only by splits of clusters that gained an edge."""

    name = "refinement-consistency"
    outcome = "every answer changes more than by splitting clusters that gained an edge"

    def is_excused(
        self, subject: Subject, clustering: Clustering, edited: Graph, added: list[Edge], seed: int
    ) -> bool:
        home = membership(clustering)
        gained = {home[u] for u, _ in added}

        def allowed(cluster: tuple[int, ...]) -> bool:
            old = home[cluster[0]]
            inside = all(home[node] == old for node in cluster)
            return inside and (old in gained or cluster == clustering[old])

        return any(all(map(allowed, answer)) for answer in subject.clusterings(edited, seed))

    def survive_in_batch(
        self, batch: Batch, n: int, edited: Integers, clusterings: Integers, added: Integers
    ) -> Bits:
        survive = batch.includes(n, edited, clusterings)
        lost = np.flatnonzero(~survive)
        position, answers = batch.answers(n, edited[lost])
        rows = lost[position]
        may_split = clusters_touched(n, clusterings[rows], added[rows], codes.pairs_inside(n))
        survive[rows[(answers ^ clusterings[rows]) & ~may_split == 0]] = True
        return survive

    def cleared_by(self) -> Axiom:
        """There is no induction for refinement itself, but standard consistency implies it."""
        return StandardConsistency()

    @staticmethod
    def script(clusters: Any, G: Any, H: Any, seeds: Any) -> None:
        for seed in seeds:
            before = clusters(G, seed)
            home = {v: cluster for cluster in before for v in cluster}
            added, removed = H.edges - G.edges, G.edges - H.edges
            if all(home[u] != home[v] for u, v in removed) and all(
                home[u] == home[v] for u, v in added
            ):
                for new in clusters(H, seed):
                    assert new in before or any(new <= home[u] for u, _ in added), (seed, new)


def _graphs_with_small_cuts(method: Method, least: int, most: int) -> st.SearchStrategy[Graph]:
    """Past the sizes that are solved in batches, also blocks that hang together by single edges."""
    plain = simple_graphs(method, least, most)
    if most <= codes.MAX_NODES:
        return plain
    return plain | bridged_blocks(max(least, codes.MAX_NODES), most)


def _require_no_gap(subject: Subject, graph: Graph) -> None:
    """The induction adds edges and then removes some, so more edges must not leave the domain."""
    try:
        subject.answers(graph, 0)
    except OutsideDomain:
        for edge in graph.edges:
            with suppress(OutsideDomain):
                subject.answers(graph.toggled([edge]), 0)
                raise TooLarge("single edits cannot cross a gap in the method's domain") from None
