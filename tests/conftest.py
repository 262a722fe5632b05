import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from graphaxioms.harness.cli import main
from graphaxioms.methods.jit import SIGNAL_FILE

# Or what a test reads on standard error would depend on numba's cache.
os.environ[SIGNAL_FILE] = os.devnull

settings.register_profile(
    "tests",
    settings.get_profile("default"),
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("tests")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command line in an empty folder. An exception that escapes it fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def _unwrapped_text(monkeypatch):
    """Prose is wrapped to the width in COLUMNS, which readline sets for workers."""
    monkeypatch.delenv("COLUMNS", raising=False)
