"""The fixed-point axiom, which Traag, Van Dooren and Nesterov call resolution-limit-free."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from ....methods.errors import GaveUp
from ....methods.graphs import codes
from ....methods.graphs.clustering import Clustering, members, renumbered, restricted
from ....methods.graphs.graph import Graph
from ....methods.graphs.numbers import Integers
from ....methods.jit import kernel
from ...execution.subject import Subject
from ...model.case import Case
from ...model.results import Violation
from ..axiom import Effort, Screened
from ..panels import answer_panel, unless_tied
from .base import GraphAxiom, answers_to_try
from .edits import FEW_NODES, edit_sets


class FixedPoint(GraphAxiom):
    """Any of an answer's clusters are an answer on the subgraph that they induce."""

    name = "fixed-point"
    decided_by_count = "fewer of them are never an answer"

    def judge_seed(self, subject: Subject, case: Case, seed: int) -> Violation | None:
        graph, clustering, kept = case.graph, case.clustering, case.kept
        if not clustering or not kept or not set(kept) <= set(clustering):
            return None
        if clustering not in subject.answers(graph, seed):
            return None
        nodes = sorted(node for cluster in kept for node in cluster)
        subgraph, expected = graph.subgraph(nodes), restricted(kept, nodes)
        if expected in subject.answers(subgraph, seed):
            return None
        alone = answer_panel(subject, "alone", subgraph, seed, against=expected)
        return Violation(
            unless_tied(subject.answers(graph, seed).tied),
            "On the subgraph that they induce, the kept clusters are no longer an answer.",
            (
                answer_panel(subject, "graph", graph, seed, shown=clustering),
                replace(alone, clustering=renumbered(alone.clustering or (), nodes)),
            ),
        )

    def cases(self, subject: Subject, graph: Graph, effort: Effort) -> Iterator[Case]:
        for clustering in answers_to_try(subject, graph, effort):
            parts = _few_parts(clustering) if graph.n > FEW_NODES else _parts(clustering, effort)
            yield from (Case(graph, clustering, kept=kept) for kept in parts)

    def nearby(self, subject: Subject, case: Case) -> Iterator[Case]:
        """A move may change the answer, so the clusters that now hold the kept nodes are kept."""
        nodes = {node for cluster in case.kept or () for node in cluster}
        for clustering in answers_to_try(subject, case.graph, Effort.SAMPLE):
            kept = tuple(cluster for cluster in clustering if nodes.intersection(cluster))
            yield replace(case, clustering=clustering, kept=kept)
        yield from self.cases(subject, case.graph, Effort.SAMPLE)

    def screen(self, subject: Subject, n: int, graphs: Integers, effort: Effort) -> Screened | None:
        assert subject.batch
        try:
            position, clusterings = subject.batch.answers(n, graphs)
        except GaveUp:
            return None
        answered = graphs[position]
        rows, nodes, subgraphs, kept = _restrictions(
            n, answered, clusterings, codes.pairs_inside(n)
        ).T
        sizes, holds = np.bitwise_count(nodes), np.empty(len(rows), bool)
        for size in np.unique(sizes).tolist():
            same = np.flatnonzero(sizes == size)
            same = same[np.argsort(subgraphs[same])]
            holds[same] = subject.batch.includes(size, subgraphs[same], kept[same])

        def suspects() -> Iterator[Case]:
            for row, mask in zip(rows[~holds].tolist(), nodes[~holds].tolist(), strict=True):
                clustering = codes.decode_clustering(n, int(clusterings[row]))
                chosen = tuple(cluster for cluster in clustering if mask >> cluster[0] & 1)
                yield Case(codes.decode_graph(n, int(answered[row])), clustering, kept=chosen)

        return Screened(len(rows), suspects())

    @staticmethod
    def script(clusters: Any, G: Any, kept: Any, subgraph: Any, seeds: Any) -> None:
        nodes = [v for v in G if any(v in cluster for cluster in kept)]
        name = dict(zip(subgraph, nodes, strict=True))
        for seed in seeds:
            before = {c for c in clusters(G, seed) if c.intersection(nodes)}
            if sum(map(len, before)) == len(nodes):
                alone = {frozenset(map(name.get, c)) for c in clusters(subgraph, seed)}
                assert alone == before, (seed, before, alone)


def _parts(clustering: Clustering, effort: Effort) -> Iterator[Clustering]:
    everything = (1 << len(clustering)) - 1
    for chosen in edit_sets(everything, effort):
        if chosen != everything:
            yield tuple(clustering[i] for i in members(chosen))


def _few_parts(clustering: Clustering) -> list[Clustering]:
    """The three largest clusters, each alone, and then random sets of more and more, never all."""
    if (count := len(clustering)) == 1:
        return []
    random = Random(count)
    found: list[Clustering] = [(cluster,) for cluster in sorted(clustering, key=len)[:-4:-1]]
    for size in (1, 2, 2, count // 2, count // 2, count - 1):
        found.append(tuple(sorted(random.sample(clustering, min(size, count - 1)))))
    return list(dict.fromkeys(found))


@kernel
def _restrictions(n: int, graphs: Integers, clusterings: Integers, inside: Integers) -> Integers:
    """Each proper union of clusters: its row, its nodes, and both codes on those nodes alone."""
    everyone = (1 << n) - 1
    found = [0][:0]
    for row in range(len(graphs)):
        for nodes in range(1, everyone):
            if clusterings[row] & ~(inside[nodes] | inside[everyone ^ nodes]):
                continue
            subgraph = kept = position = 0
            for pair in range(n * (n - 1) // 2):
                if inside[nodes] >> pair & 1:
                    subgraph |= (graphs[row] >> pair & 1) << position
                    kept |= (clusterings[row] >> pair & 1) << position
                    position += 1
            found.extend((row, nodes, subgraph, kept))
    return np.array(found).reshape(-1, 4)
