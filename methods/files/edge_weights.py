"""Which column of an edge list holds the weights."""

import re
from collections.abc import Mapping

from ..errors import InputError
from .source import quoted
from .table import SAMPLE, Table, plain
from .weights import Wanted, is_number

_SYNONYM = re.compile(r"w|wt|value|strength|count|freq(uency)?|length|dist(ance)?|cost")
_OTHER_THING = re.compile(
    r"id|index|row|unnamed|key|code|type|kind|label|name|class|category|group|layer|colou?r|sign"
    r"|(date|time)+(stamp)?|ts?|at|since|year|month|week|day"
)
_YEAR_OR_UNIX_TIME = re.compile(r"(19|20)\d\d([01]\d[0-3]\d)?|(9|1\d)\d{8}(\d{3}|\.\d+)?")


def names_a_record(name: str) -> bool:
    """Whether a column's name ends in a word for an identifier, a kind or a time."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    return bool(words and _OTHER_THING.fullmatch(words[-1].lower()))


def weight_column(
    table: Table, others: Mapping[int, str], wanted: Wanted, third: int | None
) -> int | None:
    """The column of weights among `others`. `third` follows the ends, if there is a header."""
    if (name := wanted.among(list(others.values()))) is not None:
        return next(column for column in others if others[column] == name)
    if wanted.unweighted or not others:
        return None
    return _unnamed_column(table) if third is None else _named_column(table, others, third)


def _named_column(table: Table, others: Mapping[int, str], third: int) -> int | None:
    """Under a header: the column whose name says weight, or else the third if it can be one."""
    called = [column for column, name in others.items() if "weight" in plain(name)]
    numeric = [column for column in others if any(map(is_number, table.column(column, SAMPLE)))]
    called = called or [column for column in numeric if _SYNONYM.fullmatch(plain(others[column]))]
    if len(called) > 1:
        names = quoted(*(others[column] for column in called))
        raise InputError(f"choose among the columns {names} with --weight, or use --unweighted")
    if called:
        return called[0]
    plausible = third in numeric and not names_a_record(others[third])
    return third if plausible and not _holds_times(table, third) else None


def _unnamed_column(table: Table) -> int:
    """Without a header: the third, unless it plainly is or may be something else."""
    choose = "say --weight 3 or --unweighted"
    if _holds_times(table, 2):
        raise table.complaint(0, f"the third column looks like times, not weights; {choose}")
    last_two = table.column(2, SAMPLE) + table.column(3, SAMPLE)
    if table.separator == "," and table.width == 4 and all(map(str.isdecimal, last_two)):
        raise table.complaint(0, f"the last two cells could be one with a decimal comma; {choose}")
    owners = set(table.column(0)) if table.width > 3 else set()
    if len(owners) == len(table.rows) and all(map(owners.issuperset, table.rows)):
        raise table.complaint(0, "this looks like a list of neighbours; put one edge on each row")
    return 2


def _holds_times(table: Table, column: int) -> bool:
    cells = table.column(column, SAMPLE)
    round_numbers = all(cell.endswith("00") for cell in cells)
    return all(map(_YEAR_OR_UNIX_TIME.fullmatch, cells)) and not round_numbers
