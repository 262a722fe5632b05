"""The pytest plugin: the fixture `axiom_check`, what its tests share, and a closing table.

pytest loads this in every test run of an environment that has the package, so it imports nothing
else from the package, and assumes nothing about other people's tests.
"""

from __future__ import annotations  # pytest exports `TerminalReporter` only from 8.4

import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pytest

if sys.platform != "win32":
    import fcntl

Value = TypeVar("Value")

#: The properties that each test records. They reach JUnit files and xdist's controller as text.
FIELDS = ("method", "axiom", "verdict", "evidence")
PREFIX = "graphaxioms_"
#: Marks a test for which a fixture has run, that may have set up something for it alone.
_OWN_SETUP = pytest.StashKey[bool]()


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    rows = set()
    for outcome, reports in terminalreporter.stats.items():
        for report in reports:
            if recorded := _recorded(report):
                method, axiom, verdict, evidence = recorded
                rows.add((method, axiom, verdict, outcome, evidence))
    if rows:
        terminalreporter.section("graphaxioms")
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in sorted(rows):
            terminalreporter.write_line("  ".join(map(str.ljust, row, widths)).rstrip())


def _recorded(report: object) -> list[str] | None:
    """The value of each field, if this is the report of an `axiom_check`."""
    if not isinstance(report, pytest.TestReport) or report.when != "call":
        return None
    values = {}
    for entry in report.user_properties:
        match entry:  # tests may put anything in this list
            case (str(name), str(value)):
                values[name] = value
    names = [PREFIX + field for field in FIELDS]
    return [values[name] for name in names] if values.keys() >= set(names) else None


@pytest.fixture
def axiom_check(request: pytest.FixtureRequest) -> object:
    """Call it to check one claim. `parametrize_with_axioms` supplies the claims."""
    if not hasattr(request, "param"):
        pytest.fail("axiom_check needs @parametrize_with_axioms on the test", pytrace=False)
    return request.param.for_test(request.node, Sharing(request))


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef: pytest.FixtureDef[Any], request: Any) -> None:
    # pytest passes a parameter on as a fixture of its own. `monkeypatch` alone changes nothing.
    parameter = hasattr(request, "param") and _is_pytests(fixturedef.func)
    harmless = parameter or fixturedef.argname in ("axiom_check", "monkeypatch")
    if isinstance(request.node, pytest.Item) and not harmless:  # it lasts for this test only
        request.node.stash[_OWN_SETUP] = True


def _is_pytests(function: object) -> bool:
    return str(getattr(function, "__module__", "")).startswith("_pytest.")


class Sharing:
    """Lets tests that differ only in their claim do one piece of work between them.

    They meet in files of the run's temporary folder, so it is the same with xdist and without.
    """

    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._request, self._test = request, request.node

    def fellows(self) -> dict[str, Any]:
        """The id and claim of each selected test that is set up as this one, which is among them.

        There are none if this test can tell its claim, has a setup of its own, or has asked before.
        """
        test = self._test
        if (
            test.stash.get(_OWN_SETUP, False)
            or "request" in inspect.signature(test.function).parameters
            or not test.config.pluginmanager.has_plugin("tmpdir")
        ):
            return {}
        try:
            self._file("asked", test.nodeid).touch(exist_ok=False)
        except FileExistsError:
            return {}
        return {
            other.nodeid: other.callspec.params["axiom_check"]
            for other in test.session.items
            if isinstance(other, pytest.Function) and self._is_fellow(other)
        }

    def _is_fellow(self, other: pytest.Function) -> bool:
        test = self._test
        if (other.parent, other.originalname) != (test.parent, test.originalname):
            return False
        own, theirs = test.callspec.params, other.callspec.params
        same = all(own[name] is theirs[name] for name in own if name != "axiom_check")
        return same and not other.get_closest_marker("skip")

    def once(self, key: object, work: Callable[[], Value]) -> Value:
        """What `work` gave the first test that came with this key. Others wait until it is done.

        If that test raises or its process dies, nothing is kept, and the next does the work.
        """
        __tracebackhide__ = True
        kept = self._file("kept", key)
        with kept.with_suffix(".lock").open("w") as lock:
            if sys.platform != "win32":
                # Unlike `flock`, this is not held on to by a forked process that outlives us.
                fcntl.lockf(lock, fcntl.LOCK_EX)
            if kept.exists():
                value: Value = pickle.loads(kept.read_bytes())
            else:
                value, draft = work(), kept.with_suffix(f".{os.getpid()}")
                draft.write_bytes(pickle.dumps(value))
                draft.replace(kept)
        return value

    def _file(self, kind: str, key: object) -> Path:
        folder: Path = self._request.getfixturevalue("tmp_path_factory").getbasetemp()
        worker = getattr(self._test.config, "workerinput", None)
        # xdist gives each local worker a folder in the run's. A remote one has a folder apart.
        if worker and folder.name == f"popen-{worker['workerid']}":
            folder = folder.parent
        (folder := folder / "graphaxioms").mkdir(exist_ok=True)
        return folder / f"{kind}-{hashlib.sha256(repr(key).encode()).hexdigest()}"
