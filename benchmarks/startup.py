"""The whole process of `graphaxioms solve`, beside a script that does the same with igraph.

Usage: python benchmarks/startup.py karate.gml

The two take turns, after one run each that fills the caches. It needs a Unix, to read CPU times.
"""

import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 11
IGRAPH = """
import sys, igraph
found = igraph.Graph.Read_GML(sys.argv[1]).community_optimal_modularity()
print(found.modularity, found)
"""
#: igraph imports matplotlib wherever that is installed, as it is beside graphaxioms.
NO_MATPLOTLIB = "import sys; sys.modules['matplotlib'] = None"
COMMANDS = {
    "graphaxioms solve": [Path(sys.executable).with_name("graphaxioms"), "solve"],
    "igraph": [sys.executable, "-c", IGRAPH],
    "igraph without matplotlib": [sys.executable, "-c", NO_MATPLOTLIB + IGRAPH],
}


def clocks():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime, time.perf_counter()


def seconds(command):
    """CPU time and elapsed time."""
    before = clocks()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return [end - start for start, end in zip(before, clocks(), strict=True)]


def main(file):
    rounds = [[seconds([*command, file]) for command in COMMANDS.values()] for _ in range(RUNS + 1)]
    for name, *times in zip(COMMANDS, *rounds[1:], strict=True):
        cpu, elapsed = map(statistics.median, zip(*times, strict=True))
        print(f"{name:26} {cpu:.2f} s of CPU, {elapsed:.2f} s elapsed")


if __name__ == "__main__":
    main(sys.argv[1])
