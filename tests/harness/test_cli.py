"""Errors, exit statuses and the light commands."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from graphaxioms.harness.cli import formats, main


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["check", "modularty"], "did you mean 'modularity'"),
        (["check", "cpm", "--axiom", "fixedpoint"], "did you mean 'fixed-point'"),
        (["check", "cpm", "--require", "richnes"], "did you mean 'richness'"),
        (["check", "cpm:gama=1/3"], "did you mean 'gamma'"),
        (["check", "cpm:gamma=half"], "'half' is not a number"),
        (["check", "cpm:gamma=-1"], "must be positive"),
        (["check", "cpm:gamma=1e99999999"], "out of range"),
        (["check", "cpm:1/3"], "key=value"),
        (["check", "ikc:k0=1.5"], "whole number"),
        (["check", "--exhaustive", "11"], "10 nodes"),
        (["check", "--engine", "fast"], "'maxsat'"),
        (["chek"], "'chek'"),
        (["show", "zzzz"], "unknown counterexample"),
    ],
)
def test_a_wrong_call_gets_one_line(cli, words, expected):
    run = cli(*words)
    (line,) = run.stderr.splitlines()
    assert (run.exit_code, run.stdout) == (2, "")
    assert expected in line


@pytest.mark.parametrize(
    ("option", "axiom", "status"),
    [
        ("--axiom", "fixed-point", 0),
        ("--require", "fixed-point", 1),
        ("--require", "connectivity", 3),
    ],
)
def test_only_claims_set_the_status(cli, option, axiom, status):
    assert cli("check", "ikc", "--axiom", "richness", option, axiom).exit_code == status


def test_a_method_has_one_name_however_it_is_written(cli):
    run = cli("check", "CPM:gamma=0.50", "cpm:gamma=0.1", "--axiom", "richness", "--json")
    names = [result["method"] for result in json.loads(run.stdout)["results"]]
    assert names == ["cpm", "cpm:gamma=1/10"]


def test_show_reads_like_a_proof(cli):
    text = cli("show", "1a0a").stdout
    for part in (
        "modularity breaks standard-consistency",
        "0-4 1-4 2-4 3-4",
        "{0 1} {2 3 4}",
        "2/25",
    ):
        assert part in text


def test_list_names_methods_axioms_and_cases(cli):
    text = cli("list").stdout
    for part in ("ikc-no-mod", "gamma=1/2", "pair-of-cliques", "1a0aade0"):
        assert part in text


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from graphaxioms.harness.cli import main; "
        "main(['--help'], standalone_mode=False); "
        "heavy = {'numpy', 'networkx', 'hypothesis', 'pydantic'} & set(sys.modules); "
        "sys.exit(', '.join(heavy) or 0)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "solve" in run.stdout


def test_solve_imports_nothing_that_only_a_search_needs(tmp_path):
    (tmp_path / "net.txt").write_text("a b\nb c\n")
    script = (
        "import sys; from graphaxioms.harness.cli import main\n"
        "try: main(['solve', 'net.txt', '--method', 'components'])\n"
        "finally: sys.exit(', '.join({'hypothesis', 'pydantic'} & set(sys.modules)) or 0)"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stderr, b"a b c" in run.stdout) == (0, b"", True)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_narrow_encoding_stops_no_command(tmp_path, encoding):
    """Commands share one process, which is quicker, and each gets a stream like Python's own."""
    (tmp_path / "net.txt").write_text("中 é\né γ\nγ 中\n", encoding="utf-8")
    quick = "--axiom fixed-point --exhaustive 3 --examples 0"
    lines = ["list", "audit --help", f"check nodes cpm {quick}", "solve net.txt --method nodes"]
    lines += ["show 1a0a", "report --output 中.html", "replay nodes --axiom richness"]
    script = (
        "import sys; from graphaxioms.harness.cli import main\n"
        f"for line in {lines!a}:\n"
        f"    sys.stdout = open(1, 'w', encoding={encoding!r}, closefd=False)\n"
        "    try: main(line.split())\n"
        "    except SystemExit as stop: assert not stop.code, line\n"
        "    sys.stdout.flush()\n"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")


@pytest.mark.parametrize("words", ["report --as markdown", "show 1bd39fb6 --as svg"])
def test_a_document_is_utf8_whatever_the_terminal(cli, words):
    cli("check", "nodes", "--axiom", "richness", "--exhaustive", 2, "--examples", 0)
    usual = cli(*words.split()).stdout_bytes
    assert not usual.isascii()
    assert CliRunner(charset="cp1252").invoke(main, words).stdout_bytes == usual


def test_each_registered_form_is_printed(cli):
    cli("check", "nodes", "--axiom", "richness", "--exhaustive", 2, "--examples", 0)
    for form in formats.REPORT:
        assert cli("report", "--as", form, "--output", form).exit_code == 0
        assert "richness" in Path(form).read_text(encoding="utf-8")
    shown = {cli("show", "cfeeedcb", "--as", form).stdout for form in formats.COUNTEREXAMPLE}
    assert sum("nodes breaks richness" in text for text in shown) == len(formats.COUNTEREXAMPLE)
