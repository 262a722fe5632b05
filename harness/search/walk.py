"""The walk over every graph up to a size, which is what proves a counterexample minimal."""

import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ...methods.errors import InputError
from ...strategies import classes
from ...strategies.classes import Shard
from ..axioms.axiom import Axiom, Effort
from ..execution.executor import Executor
from ..execution.pool import Pool
from ..model.case import Size
from ..store.checkpoints import Checkpoint
from .cell import Coverage
from .hangs import prober_for
from .probe import Coded
from .prober import Search
from .tally import Finding, Tallies, Tally

#: Graphs in one probe. Every set of edits of a graph takes far more room than the single ones.
_GRAPHS_AT_ONCE = {Effort.SINGLE: 2048, Effort.SAMPLE: 256, Effort.ALL: 16}
_CHECKPOINTED_FROM = 8
#: A size takes some 20 times as long as the last, so outside code goes on only after a quick one.
_CHEAP_SECONDS = 0.5


class _Task(NamedTuple):
    shard: Shard
    effort: Effort
    #: How many coded graphs are one start.
    step: int

    def probe(self, search: Search) -> tuple[int, Tallies]:
        """How many graphs the shard has, and what came of them."""
        graphs, step = self.shard.graphs(), self.step
        if isinstance(graphs, list):
            return len(graphs), search.probe(graphs, self.effort)
        batches = [Coded(self.shard.n, graphs[k:][:step]) for k in range(0, len(graphs), step)]
        return len(graphs), search.probe(batches, self.effort)


class Walk:
    def __init__(self, search: Search, pool: Pool, checkpoints: Path | None) -> None:
        self._search, self._pool = search, pool
        target = search.prober.executor.target
        self._checkpoints = checkpoints if target.by_name and not target.method.outside else None
        self._class, self._last_seconds = classes.named(target.method.among or "all"), 0.0
        self.tallies = Tallies()
        self.coverage = {axiom: Coverage() for axiom in search.axioms}

    def go(self, up_to: int) -> None:
        """Take each size in turn, for each axiom until it is broken or time runs out."""
        live = list(self._search.axioms)
        for n in range(1, up_to + 1):
            began = time.monotonic()
            provable = [
                axiom
                for axiom in live
                if self.coverage[axiom].cleared_up_to == n - 1
                and axiom.covers(self._search.method, n)
            ]
            for axiom in provable:
                # Each has a share of the time, so that one with very many cases starves no other.
                self._prove(self._search.within(self._search.seconds_left / len(live)), axiom, n)
            if sampled := [axiom for axiom in live if axiom not in provable]:
                self.tallies.add(self._sweep(self._search.of(*sampled), n, Effort.SAMPLE))
            live = [
                a for a in live if not (self.tallies[a].cut_short or self.tallies[a].settles(a))
            ]
            for axiom in live:
                self.coverage[axiom].tried_up_to = n
            self._last_seconds = time.monotonic() - began

    def go_on_if_cheap(self, n: int) -> None:
        """One size more, for an objective that is solved in batches. It may be left unfinished."""
        search, method = self._search, self._search.method
        is_slow = method.outside and self._last_seconds > _CHEAP_SECONDS
        is_whole = method.domain == "any" and not method.among
        if is_slow or not (method.exact and is_whole and method.batch()):
            return
        for axiom in search.axioms:
            tally, coverage = self.tallies[axiom], self.coverage[axiom]
            if axiom.is_screened and coverage.cleared_up_to == n - 1:
                self._prove(search.within(search.seconds_left / len(search.axioms)), axiom, n)
                tally.cut_short = False

    def _prove(self, search: Search, axiom: Axiom, n: int) -> None:
        tally, coverage = self._every_case(search, axiom, n), self.coverage[axiom]
        self.tallies[axiom].add(tally)
        if tally.complete:
            coverage.minimal += self.tallies[axiom].findings.values()
            if not tally.firm:
                coverage.cleared_up_to = n
                if tally.judged or tally.graphs:
                    coverage.covered_up_to = n

    def _every_case(self, search: Search, axiom: Axiom, n: int) -> Tally:
        """Clear size n by single edits where that is sound, or else go through all its cases."""
        quick = Tally()
        # An edit can lead out of a class, so there single edits prove nothing of several.
        if clearing := None if search.method.among else axiom.cleared_by():
            quick = self._sweep(search.of(clearing), n, Effort.SINGLE, axiom)[clearing]
            if quick.complete and not quick.findings:
                return quick
        tally = self._sweep(search.of(axiom), n, Effort.ALL)[axiom]
        if clearing == axiom:
            tally.add(Tally(findings=quick.findings))
        return tally

    def _sweep(self, search: Search, n: int, effort: Effort, sake: Axiom | None = None) -> Tallies:
        """Probe the graphs on n nodes, until those that remain cannot give a smaller refutation."""
        axioms, method = search.axioms, search.method
        step = _GRAPHS_AT_ONCE[effort if axioms[0].cleared_by() else Effort.SAMPLE]
        total, shards = self._class.count(n), self._class.shards(n, step)
        declared = method.name, method.engine, method.domain, method.among, repr(method.aim)
        sweep = *declared, axioms, n, effort
        graphs = "graphs" if self._class.needs_filter else self._class.plural
        checkpoint = Checkpoint(self._checkpoints if n >= _CHECKPOINTED_FROM else None, sweep)
        recalled = {s.position: known for s in shards if (known := checkpoint.recall(s.position))}
        left = (_Task(shard, effort, step) for shard in shards if shard.position not in recalled)
        tasks = ((task, axioms, search.seconds_left, search.prober.hang) for task in left)
        tallies, seen = Tallies(), 0
        with closing(self._pool.map(_probe_elsewhere, search.prober.executor, tasks)) as outcomes:
            for shard in shards:
                if tallies.cut_short or all(_is_outdone(shard, a, tallies[a]) for a in axioms):
                    break
                search.tell(f"all {total:,} {graphs} on {n} nodes", shard.position / len(shards))
                if counts := recalled.get(shard.position):
                    size, found = _from_counts(axioms, counts)
                    for axiom in [sake] if sake else axioms:
                        self.coverage[axiom].resumed += 1
                else:
                    task = _Task(shard, effort, step)
                    size, found = next(outcomes) if self._pool.futures else task.probe(search)
                    search.prober.keep_faults(found)
                    if all(tally.complete and not tally.findings for tally in found.values()):
                        checkpoint.record(shard.position, _as_counts(axioms, size, found))
                seen += size
                tallies.add(found)
                for axiom, tally in found.items() if not sake else ():
                    for finding in tally.findings.values():
                        search.suspect(axiom, finding)
            else:
                if seen != total:
                    raise InputError(f"{seen:,} {graphs} on {n} nodes were listed, not {total:,}")
        checkpoint.discard()
        return tallies


def _is_outdone(shard: Shard, axiom: Axiom, tally: Tally) -> bool:
    least = Size(shard.n, shard.fewest_edges, edits=0, intricacy=0)
    return tally.settles(axiom) and tally.firm[0].case.size < least


def _probe_elsewhere(
    executor: Executor, task: tuple[_Task, tuple[Axiom, ...], float, Finding | None]
) -> tuple[int, Tallies]:
    work, axioms, seconds, hang = task
    (prober := prober_for(executor)).accept_hang(hang)
    return work.probe(Search(prober, axioms).within(seconds))


def _as_counts(axioms: tuple[Axiom, ...], size: int, tallies: Tallies) -> list[int]:
    counted = (tallies[axiom] for axiom in axioms)
    return [size, *(k for t in counted for k in (t.judged, t.graphs, t.outside, t.inapplicable))]


def _from_counts(axioms: tuple[Axiom, ...], counts: list[int]) -> tuple[int, Tallies]:
    size, *rest = counts
    tallies = Tallies()
    for position, axiom in enumerate(axioms):
        judged, graphs, outside, inapplicable = rest[4 * position :][:4]
        tallies[axiom] = Tally(judged, graphs, outside, inapplicable)
    return size, tallies
