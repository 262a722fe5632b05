"""Where an edge list's edges start, and which columns hold their ends.

A header taken for an edge adds two nodes, and an edge taken for a header loses one. Neither would
be noticed, so a first row is judged by evidence, and refused where there is none.
"""

import re
from collections.abc import Sequence

from .table import SAMPLE, Row, Table, plain
from .weights import is_number

_SURE = ("source", "target"), ("from", "to")
_AFFIX = "(node|vertex)?({})(node|vertex)?(id|name|label)?"
_SOURCE = re.compile(_AFFIX.format("source|src|from|origin|start|sender|tail|ego") + "|[ui]")
_TARGET = re.compile(
    _AFFIX.format("target|tgt|dst|dest|destination|to|end|receiver|recipient|head|alter") + "|[vj]"
)
_FIRST_OF_TWO = re.compile(
    r"((node|vertex|name|user|person|author|actor|character|word|gene|protein|col)(id)?|id)[1a]|v1"
)
_ADD_HEADER = "if it is an edge, put a header above it that names the columns source and target"


def end_columns(header: Row) -> tuple[int, int] | None:
    """The columns whose names say they hold the ends: source and target, or gene1 and gene2."""
    names = [plain(cell) for cell in header]
    pairs = [*_SURE]
    pairs += [
        (s, t) for s in names if _SOURCE.fullmatch(s) for t in filter(_TARGET.fullmatch, names)
    ]
    pairs += [(s, s[:-1] + chr(ord(s[-1]) + 1)) for s in names if _FIRST_OF_TWO.fullmatch(s)]
    found = ((names.index(s), names.index(t)) for s, t in pairs if s in names and t in names)
    return next(found, None)


def find_header(table: Table) -> tuple[Row, int]:
    """The header, empty if there is none, and how many rows come before the first edge."""
    width = table.width
    for index, row in enumerate(table.rows[:SAMPLE]):
        if sum(map(bool, row)) < 2:
            continue
        rest = table.after(index)
        if _counts_rows(rest):
            return row, index + 1
        if _has_known_names(rest, width):
            return row, index + 1
        if _is_title(rest, width):
            continue
        if _stands_out(rest):
            return row, index + 1
        _require_no_counts(rest)
        captioned = len(table.caption) == width and end_columns(table.caption)
        return table.caption if captioned else (), index
    raise table.complaint(
        0, "an edge needs two nodes, with a space, tab, comma or semicolon between"
    )


def _counts_rows(table: Table) -> bool:
    """Whether the first row is a header that leaves row numbers unnamed, as pandas and R do."""
    row, below = table.rows[0], table.after(1)
    if not below.rows or (any(map(is_number, row)) and not _numbers_columns(row[1:])):
        return False
    numbers = below.column(0, SAMPLE)
    if row[0]:
        return len(row) + 1 == table.width and numbers == [str(i + 1) for i in range(len(numbers))]
    return all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers)


def _has_known_names(table: Table, width: int) -> bool:
    """Whether the first row names the end columns, by words that are not labels of nodes."""
    row = table.rows[0]
    if (table.separator == " " and len(row) > width) or (ends := end_columns(row)) is None:
        return False
    if "weight" in map(plain, row):
        return True
    names = tuple(row[column] for column in ends)
    below = [other for other in table.rows if other != row]
    if tuple(map(plain, names)) not in _SURE:
        return not (any(map(is_number, row)) or _recur(names, below) or _in_series(names, below))
    if _recur(names, below) and (len(row) == 2 or is_number(row[2])):
        cause = "these are nodes too; start the line with # if it is a header, or else move it down"
        raise table.complaint(0, cause)
    return True


def _is_title(table: Table, width: int) -> bool:
    """Whether the first row is words with a header below them, or words too many or too few."""
    row, below = table.rows[0], table.after(1)
    nodes = row[:2] if len(row) == width else row[:1]
    if not below.rows or is_number(row[0]) or _recur(nodes, below.rows):
        return False
    if any(_has_known_names(below.after(i), width) for i in range(min(3, len(below.rows) - 1))):
        return True
    worded = not is_number(row[1]) and table.numeric(0) and table.numeric(1)
    return worded and (len(row) != width or not any(map(is_number, below.rows[0])))


def _stands_out(table: Table) -> bool:
    """Whether a first row of unknown words differs from the rows below as a header would."""
    row, below = table.rows[0], table.after(1)
    if not below.rows:
        return False
    if _numbers_columns(row) and not (below.numeric(0) or below.numeric(1)):
        return not _recur(row[:2], below.rows)
    if any(map(is_number, row)) or row[-1].endswith("}"):
        return False
    if any("weight" in plain(row[c]) and below.numeric(c) for c in range(2, len(row))):
        return True
    if _recur(row[:2], below.rows) or _in_series(row[:2], below.rows):
        return False
    if any(map(below.numeric, range(len(row)))):
        return True
    lettered = all(len(cell) == 1 for cell in row[:2] + below.rows[0][:2])
    if lettered or any(row[c] in below.column(c, SAMPLE) for c in range(2, len(row))):
        return False
    raise table.complaint(
        0, f"this could be a header or a lone edge; if a header, start it with #; {_ADD_HEADER}"
    )


def _numbers_columns(row: Row) -> bool:
    """Whether this is the header that pandas gives columns without names."""
    return len(row) > 1 and row == tuple(map(str, range(len(row))))


def _recur(cells: Row, below: Sequence[Row]) -> bool:
    """Whether one of the cells is a node further down."""
    names = set(cells)
    return any(not names.isdisjoint(row[:2]) for row in below)


def _in_series(cells: Row, below: Sequence[Row]) -> bool:
    """Whether the cells differ from labels below by their digits alone, like n1 and n7."""
    stems = {re.sub(r"\d+", "0", cell) for row in below[:SAMPLE] for cell in row[:2]}
    return all(re.sub(r"\d+", "0", cell) in stems for cell in cells)


def _require_no_counts(table: Table) -> None:
    """Refuse a first row `n m` or `n n m` that matches the nodes and edges below it."""
    row, listed = table.rows[0], len(table.rows) - 1
    edges = row[2] if len(row) > 2 and row[0] == row[1] else row[1]
    if listed > 2 and edges == str(listed) and re.fullmatch(r"\d{1,9}", row[0]):
        nodes = {cell for other in table.rows[1:] for cell in other[:2]}
        if len(nodes) <= int(row[0]) <= 2 * len(nodes):
            raise table.complaint(
                0,
                "this could be the numbers of nodes and edges; if so delete it, or use "
                f"--format orlib for a p-median instance; {_ADD_HEADER}",
            )
