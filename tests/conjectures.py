"""Axioms as a user writes them, and two ways to judge one without starting a worker."""

import networkx as nx

from graphaxioms.harness import axiom, check
from graphaxioms.harness.axioms.axiom import Effort
from graphaxioms.harness.execution.subject import Subject
from graphaxioms.methods import get


@axiom(label_free=True)
def no_lone_leaf(G, clustering):
    """No node of degree 1 is a cluster of its own."""
    return not any(len(c) == 1 and G.degree[next(iter(c))] == 1 for c in clustering)


@axiom(label_free=True)
def standard_consistency(G, clustering, method, choose):
    home, H = {v: cluster for cluster in clustering for v in cluster}, G.copy()
    for u, v in nx.complete_graph(G).edges:
        if (v in home[u]) != G.has_edge(u, v) and choose([False, True]):
            (H.add_edge if v in home[u] else H.remove_edge)(u, v)
    return clustering in method(H)


@axiom(label_free=True)
def fixed_point(G, clustering, method, choose):
    kept = [cluster for cluster in clustering if choose([False, True])]
    return kept in method(G.subgraph(set().union(*kept)))


def walked(method, stated, up_to, **settings):
    """Its result. Without an origin an axiom passes for built in, and so runs in this process."""
    in_place = stated if isinstance(stated, str) else stated._with(origin=None)
    settings = {"exhaustive": up_to, "examples": 0, "corpus": False} | settings
    return check(method, axioms=[in_place], **settings).results[0]


def judged(method, stated, graph, effort=Effort.ALL):
    """Each case of one graph, with its violation or None."""
    subject = Subject(get(method))
    return [(case, stated.judge(subject, case)) for case in stated.cases(subject, graph, effort)]


def verdicts(method, stated, graph):
    return {violation.verdict for _, violation in judged(method, stated, graph) if violation}


def smallest(result):
    found = result.counterexample
    return found and (result.verdict, *found.case.size[:2], found.minimal)
