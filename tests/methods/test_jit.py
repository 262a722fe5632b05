"""Kernels are cached where that is possible, and run all the same where it is not."""

import runpy
import subprocess
import sys
import tempfile

import numba
import pytest

from graphaxioms.methods import jit

SOURCE = "from graphaxioms.methods.jit import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.mark.parametrize("writable", [True, False])
def test_a_kernel_runs_with_or_without_a_place_for_its_cache(tmp_path, monkeypatch, writable):
    (source := tmp_path / "kernels.py").write_text(SOURCE)
    # Not even root can make a folder where a file is, or below one.
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("HOME", str(source))
    monkeypatch.setenv("XDG_CACHE_HOME", str(source))
    if not writable:
        (tmp_path / "__pycache__").touch()
    assert runpy.run_path(str(source))["double"](21) == 42
    assert any(tmp_path.rglob("*.nbi")) == writable


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A kernel that was never compiled, in a process that has not yet told of compiling."""
    monkeypatch.delenv(jit.SIGNAL_FILE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    jit._tell_once.cache_clear()
    (tmp_path / "kernels.py").write_text(SOURCE)
    return str(tmp_path / "kernels.py")


def test_compiling_is_told_once_and_loading_or_a_users_function_is_not(source, capsys):
    double = runpy.run_path(source, run_name="__main__")["double"]
    double(1), double(0.5)
    assert capsys.readouterr().err.count("compiling") == 1
    jit._tell_once.cache_clear()
    runpy.run_path(source, run_name="__main__")["double"](1)
    numba.njit(lambda: 1)()
    assert capsys.readouterr().err == ""


def test_compiling_in_a_worker_is_told_here(source, capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    script = f"import runpy; runpy.run_path({source!r})['double'](1)"
    with jit.watching_workers():
        worker = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert (worker.stderr, capsys.readouterr().err.count("compiling")) == (b"", 1)
    assert not any(tmp_path.glob("graphaxioms-*"))
