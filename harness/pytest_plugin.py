"""The pytest plugin: a closing table of the results of `parametrize_with_axioms`.

pytest loads this for everyone who has the package, so it imports nothing else from it.
"""

import pytest

#: The properties that each test records. They reach JUnit files and xdist's controller as text.
FIELDS = ("method", "axiom", "verdict", "evidence")
PREFIX = "graphaxioms_"


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    rows = set()
    for outcome, reports in terminalreporter.stats.items():
        for report in reports:
            if isinstance(report, pytest.TestReport) and report.when == "call":
                recorded = dict(report.user_properties)
                if PREFIX + FIELDS[0] in recorded:
                    method, axiom, verdict, evidence = (str(recorded[PREFIX + f]) for f in FIELDS)
                    rows.add((method, axiom, verdict, outcome, evidence))
    if rows:
        terminalreporter.section("graphaxioms")
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in sorted(rows):
            terminalreporter.write_line("  ".join(map(str.ljust, row, widths)).rstrip())


@pytest.fixture
def axiom_check(request: pytest.FixtureRequest) -> object:
    """Call it to check one claim. `parametrize_with_axioms` supplies the claims."""
    if not hasattr(request, "param"):
        pytest.fail("axiom_check needs @parametrize_with_axioms on the test", pytrace=False)
    return request.param.for_test(request.node)
