"""A one-line `@axiom` on modularity, beside hand-written Hypothesis, networkx and igraph tests.

A case is one graph and one optimum of it. CPU seconds include those of the workers, and their
start. Run: python benchmarks/own_axioms.py
"""

import time
from itertools import combinations

import igraph
import networkx as nx
import psutil
import search
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from graphaxioms.harness import axiom, check


@axiom(label_free=True)
def no_lone_leaf(G, clustering):
    return not any(len(c) == 1 and G.degree[next(iter(c))] == 1 for c in clustering)


def hand_written(examples=1500):
    """The same axiom, on one optimum of each drawn graph."""
    outcomes = []

    @seed(0)
    @settings(
        max_examples=examples, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.data())
    def test(data):
        G = nx.empty_graph(data.draw(st.integers(search.LEAST, search.MOST)))
        G.add_edges_from(pair for pair in combinations(G, 2) if data.draw(st.booleans()))
        optimum = igraph.Graph(len(G), G.edges).community_optimal_modularity()
        outcomes.append(no_lone_leaf(G, list(map(set, optimum))))

    test()
    return len(outcomes)


def checked(exhaustive, examples=0, among=None):
    sizes = {"exhaustive": exhaustive, "examples": examples, "among": among}
    (result,) = check("modularity", axioms=[no_lone_leaf], corpus=False, **sizes)
    assert (result.verdict, result.exhaustive_up_to) == ("unrefuted", exhaustive)
    return result.cases


def cpu_seconds():
    """Of this process and all that it has started, ended or not."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family)


def main():
    checked(4, examples=5)  # compile first
    runs = {
        "hand-written test of this axiom, 6 to 10 nodes": hand_written,
        "hand-written test of standard consistency": search.hand_written,
        "drawing, 1 to 11 nodes": lambda: checked(0, examples=3000),
        "every graph up to 8 nodes": lambda: checked(8),
        "every graph up to 9 nodes": lambda: checked(9),
        "every tree up to 16 nodes": lambda: checked(16, among="tree"),
    }
    print("| Search | Cases | Seconds | CPU seconds | Cases a second | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    peer = None
    for name, run in runs.items():
        began, before = time.monotonic(), cpu_seconds()
        cases = run()
        clock, cpu = time.monotonic() - began, cpu_seconds() - before
        rate = cases / clock
        peer = peer or rate
        print(f"| {name} | {cases:,} | {clock:.1f} | {cpu:.1f} | {rate:,.0f} | {rate / peer:.1f} |")


if __name__ == "__main__":
    main()
