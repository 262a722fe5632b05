"""How `graphaxioms fuzz` keeps its time, scales with workers and holds its memory.

Run: python benchmarks/fuzzing.py            for time and scaling
     python benchmarks/fuzzing.py MINUTES    for memory
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil


def fuzz(seconds, jobs):
    """The wall time, the cases judged, and the memory in MB of all its processes each second."""
    command = [Path(sys.executable).with_name("graphaxioms"), "fuzz", "--json", "--seed", "0"]
    command += ["--for", f"{seconds}s", "--jobs", str(jobs)]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        start, memory = time.monotonic(), []
        run = psutil.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        while run.poll() is None:
            with suppress(psutil.Error):
                family = [run, *run.children(recursive=True)]
                memory.append(sum(process.memory_info().rss for process in family) / 1e6)
                run.wait(1)
        elapsed = time.monotonic() - start
        output.seek(0)
        return elapsed, sum(result["cases"] for result in json.load(output)["results"]), memory


def scaling():
    print("| `fuzz --for 60s` | Seconds | Cases | Ratio |\n|---|--:|--:|--:|")
    one = None
    for jobs in (1, 2):
        elapsed, cases, _ = fuzz(60, jobs)
        one = one or cases
        print(f"| `--jobs {jobs}` | {elapsed:.1f} | {cases:,} | {cases / one:.2f} |")


def memory(minutes):
    samples = fuzz(60 * minutes, 1)[2]
    step = len(samples) // 10
    peaks = [max(samples[start : start + step]) for start in range(0, 10 * step, step)]
    print(f"Peak MB in each tenth of {minutes} minutes:", ", ".join(f"{mb:.0f}" for mb in peaks))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        memory(int(sys.argv[1]))
    else:
        scaling()
