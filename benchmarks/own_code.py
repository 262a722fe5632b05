"""Checks of users' own code, by the clock: python benchmarks/own_code.py EARLIER [PART ...]

EARLIER is a folder that, on PYTHONPATH, gives an earlier release of graphaxioms. The parts are
hang, louvain, default, pytest, rate, overhead and others. Each process is timed whole, in an empty
folder, and both releases should have compiled their engines before.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent / "own_code"
GRAPHAXIOMS = str(Path(sys.executable).with_name("graphaxioms"))
PROMISES = ["terminates", "no-crash", "valid-partition", "deterministic", "input-unchanged"]
FIVE = [word for axiom in PROMISES for word in ("--axiom", axiom)]
SUITE = """
import methods
from graphaxioms.harness import parametrize_with_axioms

@parametrize_with_axioms([methods.{}])
def test_axioms(axiom_check):
    axiom_check()
"""


def run(*words, release=None, until=None, suite="lpa", **variables):
    """Its seconds and output, and the lines that the methods logged. It ends early on `until`."""
    environment = os.environ | variables | ({"PYTHONPATH": release} if release else {})
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(HERE, folder, dirs_exist_ok=True)
        Path(folder, "test_it.py").write_text(SUITE.format(suite))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        began = time.perf_counter()
        with subprocess.Popen(words, cwd=folder, env=environment, **pipes) as process:
            if until:
                next(line for line in process.stderr if all(word in line for word in until))
                process.kill()
            output = "" if until else process.communicate()[0]
            seconds = time.perf_counter() - began
        log = Path(folder, "calls")
        return seconds, output, log.read_text().splitlines() if log.exists() else []


def check(*words, **settings):
    seconds, output, log = run(GRAPHAXIOMS, "check", *words, "--json", **settings)
    return seconds, json.loads(output)["results"] if output else None, log


def pytest(*words, **settings):
    seconds, output, _ = run(sys.executable, "-m", "pytest", "-q", *words, **settings)
    assert "5 passed" in output, output
    return seconds


def row(work, peer, ours, note=""):
    print(f"| {work} | {peer:.1f} s | {ours:.1f} s | {peer / ours:.1f} | {note} |", flush=True)


def hang(earlier):
    words = "methods.py:louvain", "--axiom", "terminates", "--no-corpus"
    ours = check(*words, until=["suspected", "terminates"])[0]
    row("Louvain's hang is first shown, against a loop", run(sys.executable, "alarm.py")[0], ours)
    row("It is confirmed", check(*words, release=earlier)[0], check(*words)[0])


def louvain(earlier):
    runs = [check("networkx-louvain", "--no-corpus", release=r) for r in (earlier, None)]
    cut = [sum(result["cut_short"] for result in results) for _, results, _ in runs]
    row("networkx-louvain", runs[0][0], runs[1][0], f"cut short: {cut[0]} and {cut[1]} axioms")


def default(earlier):
    releases = earlier, None
    seconds = [check("methods.py:lpa", release=release)[0] for release in releases]
    logs = [check("methods.py:logged_lpa", "--examples", "200", release=r)[2] for r in releases]
    counts = [
        f"{len({line.split()[0] for line in log}):,} inputs in {len(log):,} calls" for log in logs
    ]
    bare = sum(float(line.split()[1]) for line in logs[1])
    row("A default check", *seconds, f"{counts[0]}, and {counts[1]} that take {bare:.1f} s")


def in_pytest(earlier):
    for words in [], ["-n", "auto"]:
        row(" ".join(["pytest", *words]), pytest(*words, release=earlier), pytest(*words))


def rate(earlier):
    ours, results, _ = check(
        "methods.py:lpa", *FIVE, "--exhaustive", "8", "--examples", "0", "--no-corpus"
    )
    peer, output, _ = run(sys.executable, "loop.py", "8")
    inputs = results[0]["cases"]
    note = f"{inputs:,} inputs; the loop's {int(output):,} are scaled to that"
    row("The five checks to 8 nodes, against a loop", peer * inputs / int(output), ours, note)


def overhead(earlier):
    """All the time of a one-process search of a method that does nothing, for each call."""
    for name, release in ("earlier", earlier), ("now", None):
        words = "--no-corpus", "--exhaustive", "8", "--examples", "0", "--jobs", "1", *FIVE
        seconds = check("methods.py:nothing", *words, release=release)[0]
        calls = len(check("methods.py:logged_nothing", *words, release=release)[2])
        print(f"| Added to a call, {name} | {calls:,} calls | {seconds / calls * 1e6:.0f} µs |")


def others(earlier):
    """Methods of other kinds, on the five checks. Slow ones fill the budget, so count the cases."""
    for name in "native", "slow", "program":
        said = []
        for release in earlier, None:
            seconds, results, _ = check(f"methods.py:{name}", *FIVE, release=release)
            cases = min(result["cases"] for result in results)
            said.append(f"{cases:,} cases in {seconds:.1f} s")
        call = (
            f"import methods, graphaxioms.harness as g; g.check(methods.{name}, axioms={PROMISES})"
        )
        said.append(f"Python {run(sys.executable, '-c', call)[0]:.1f} s")
        said.append(f"pytest {pytest(suite=name):.1f} s")
        print(f"| {name} | {' | '.join(said)} |", flush=True)


PARTS = {"hang": hang, "louvain": louvain, "default": default, "pytest": in_pytest}
PARTS |= {"rate": rate, "overhead": overhead, "others": others}

if __name__ == "__main__":
    earlier, *parts = sys.argv[1:]
    for part in parts or PARTS:
        PARTS[part](str(Path(earlier).resolve()))
