"""For tests that run the installed command in a process of its own."""

import sys
import time
from pathlib import Path

import pytest

GRAPHAXIOMS = str(Path(sys.executable).with_name("graphaxioms"))


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("what the test waits for never happened")
