"""Users' axioms, classes of graphs and comparisons, in words, on pages and as scripts."""

import html as entities
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from graphaxioms.harness import axiom, check, compare
from graphaxioms.harness.model.results import Report, Result, Verdict
from graphaxioms.harness.store import corpus, latest
from graphaxioms.harness.views import html, latex, markdown, python, qualifiers, svg, text

SMALL = {"exhaustive": 3, "examples": 0, "corpus": False, "jobs": 1}
MINE = '''
from graphaxioms.harness import axiom

def cluster(G):
    return [set(G)] if {fixed} else [{{v}} for v in G]

@axiom(weighted=True)
def joined(G, clustering, method, choose):
    """An edge's ends are <together>."""
    return len(method(G.edge_subgraph([choose(G.edges)]))[0]) == 1
'''


def run(script):
    exec(script, {"__name__": "script"})


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder with a stored case of an outside method and an outside axiom, and its report."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "src").mkdir()
    (folder / "src" / "both.py").write_text(MINE.format(fixed=False))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        names = {"axioms": ["src/both.py:joined"], "weighted": True, "reports": "kept"}
        return folder, check("src/both.py:cluster", **names, **SMALL)


def test_a_script_fails_until_the_method_is_fixed_and_printing_it_imports_nothing(
    project, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (source := tmp_path / "src" / "both.py").parent.mkdir()
    source.write_text("open('sprung', 'w')")
    (found,) = corpus.load(project[0] / "kept", shipped=False)
    script = python.counterexample(found)
    assert not Path("sprung").exists()
    source.write_text(MINE.format(fixed=False))
    with pytest.raises(AssertionError, match="ends are <together>"):
        run(script)
    source.write_text(MINE.format(fixed=True))
    run(script)


def test_replay_lists_an_unloaded_axiom_with_a_command_that_replays_it(project, cli, monkeypatch):
    folder, (result,) = project
    monkeypatch.chdir(folder)
    monkeypatch.setattr(corpus, "SHIPPED", folder / "nothing")
    shown = cli("replay", "--reports", "kept").stdout
    row = shown.partition("their axiom is not loaded: 1\n")[2].splitlines()[0]
    assert result.counterexample.id in row
    again = cli(*shlex.split(row.partition("graphaxioms ")[2])).stdout
    assert f"still broken: 1\n  both.py:cluster  joined  {result.counterexample.id}" in again
    assert "not loaded" not in again


def test_a_saved_report_states_the_axiom(project):
    saved = latest.load(project[0] / "kept")
    for page in html.report(saved), MarkdownIt().render(markdown.report(saved)):
        assert "<together>" not in page
        assert "joined: An edge's ends are <together>." in entities.unescape(page)
    assert "joined: An edge's ends are $<$together$>$." in latex.report(saved)


def test_a_script_asks_for_a_closure_and_keeps_the_objective():
    @axiom
    def whole(G, clustering, score):
        return score(G, clustering) >= score(G, [set(G)])

    (result,) = check("nodes", axioms=[whole], objective="cpm", **SMALL)
    script = python.counterexample(result.counterexample)
    with pytest.raises(SystemExit, match="set `conjecture`"):
        run(script)
    with pytest.raises(AssertionError):
        exec(script.replace("conjecture = None", "conjecture = whole"), {"whole": whole})


def test_a_comparison_names_both_methods_and_their_defaults():
    report = compare("cpm", "ikc", **SMALL)
    found = report.results[0].counterexample
    for shown in text.report(report), html.report(report), svg.counterexample(found):
        assert "cpm and ikc disagree" in shown
        assert all(f"has {value}" in shown for value in ("gamma=1/2", "k0=0"))
    with pytest.raises(AssertionError, match="share no answer"):
        run(script := python.counterexample(found))
    run(script.replace("agrees-with:ikc", "agrees-with:cpm"))
    assert "no disagreement was found" in text.report(compare("cpm", "cpm", **SMALL))


@pytest.mark.parametrize(
    ("limit", "word"), [({"among": "tree"}, "tree"), ({"domain": "connected"}, "connected")]
)
def test_each_line_with_a_verdict_names_its_class_once(limit, word, cli):
    settings = SMALL | limit | {"reports": "reports"}
    for size in 5, 0:  # a case that is proven smallest, and one that is not
        settings |= {"exhaustive": size, "examples": 0 if size else 20}
        for method in "ikc", "components":
            (result,) = report = check(method, axioms=["fixed-point"], **settings)
            assert (result.verdict == "refuted") == (method == "ikc")
            line = text.report(report).splitlines()[1].partition("cases were skipped")[0]
            assert line.count(word) == qualifiers.outline(result).count(word) == 1
            assert word in markdown.report(report).partition("## Key")[0]
    own = {found.id for found in corpus.load(Path("reports"), shipped=False)}
    listed = [line for line in cli("list").stdout.splitlines() if line[2:10] in own]
    assert listed
    assert all(line.count(word) == 1 for line in listed)


def test_a_predicate_s_name_stays_text_and_its_old_result_is_not_kept(tmp_path):
    far = Result("cpm", "fixed-point", Verdict.UNREFUTED, cases=9, exhaustive_up_to=7)
    far = replace(far, among="<i>.py:_a_|b")
    for result in far, replace(far, exhaustive_up_to=3):
        latest.save(tmp_path, Report((result,)))
    page = MarkdownIt().enable("table").render(markdown.report(latest.load(tmp_path)))
    assert "n≤3 (graphs that satisfy &lt;i&gt;.py:_a_|b)</td>" in page
