"""Where an edge list's edges start, and which columns hold their ends."""

import re
from collections.abc import Sequence

from .table import SAMPLE, Row, Table, is_number, plain, usual_width

_AFFIX = "(node|vertex)?{}(node|vertex)?(id|name|label)?"
_SOURCE = re.compile(_AFFIX.format("(source|src|from|origin|start|sender|tail|ego)") + "|[ui]")
_TARGET = re.compile(
    _AFFIX.format("(target|tgt|dst|dest|destination|to|end|receiver|recipient|head|alter)")
    + "|[vj]"
)


def end_columns(header: Row) -> tuple[int, int] | None:
    """The columns whose names say they hold the ends: source and target, or gene1 and gene2."""
    names = [plain(cell) for cell in header]
    for first, second in ("source", "target"), ("from", "to"):
        if first in names and second in names:
            return names.index(first), names.index(second)
    sources, targets = (
        [i for i, n in enumerate(names) if p.fullmatch(n)] for p in (_SOURCE, _TARGET)
    )
    if sources and targets:
        return sources[0], targets[0]
    for index, name in enumerate(names):
        second = {"1": "2", "a": "b"}.get(name[-1:], "")
        if second and name[:-1].isalpha() and name[:-1] + second in names:
            return index, names.index(name[:-1] + second)
    return None


def find_header(table: Table) -> tuple[Row, int]:
    """The header, empty if there is none, and how many rows come before the first edge."""
    rows = table.rows
    width = usual_width(rows)
    numeric = all(is_number(cell) for row in rows[len(rows) // 2 :][:SAMPLE] for cell in row[:2])
    for index, row in enumerate(rows[:SAMPLE]):
        if sum(map(bool, row)) < 2 and index + 1 < len(rows) and width > 1:
            continue  # a title
        if len(row) > 1 and not row[0] and len(row) >= width:
            return row, index + 1  # pandas and R leave the column of row numbers unnamed
        if _names_columns(row, rows[index + 1 :]):
            return row, index + 1
        later = rows[index + 1 : index + 4]
        if not any(map(is_number, row[:2])):
            if any(_names_columns(below, rows[index + 1 :]) for below in later) and not _recurs(
                row, rows[index + 1 :]
            ):
                continue  # a title that holds the separator
            if numeric and not _recurs(row, rows[index + 1 :]):
                if len(row) == width and later and is_number(later[0][0]):
                    return row, index + 1
                continue
        if _is_header(table, index):
            return row, index + 1
        _require_no_counts(table, index)
        captioned = len(table.caption) == width and end_columns(table.caption)
        return table.caption if captioned else (), index
    raise table.complaint(
        0, "an edge needs two nodes, separated by a space, tab, comma or semicolon"
    )


def _names_columns(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has the names of end columns, and these are not the labels of nodes."""
    ends = end_columns(row)
    if ends is None or any(map(is_number, row)):
        return False
    names = tuple(row[column] for column in ends)
    others = [other for other in below if other != row]
    return not _recurs(names, others) and not _in_series(names, others)


def _is_header(table: Table, index: int) -> bool:
    """Judge a first row by the rows below it, when its words say nothing."""
    row, below = table.rows[index], table.rows[index + 1 :]
    if not below or any(map(is_number, row)) or _recurs(row, below) or _in_series(row[:2], below):
        return False
    for column in range(len(row)):
        if all(is_number(other[column]) for other in below[:SAMPLE] if column < len(other)):
            return True
    if all(len(cell) == 1 for cell in row[:2]):
        return False
    raise table.complaint(
        index,
        "these occur nowhere else, so this could be a header or an edge; "
        "make the first line a header that names the columns source and target",
    )


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Whether one of the row's first two cells is a node further down."""
    names = set(row[:2])
    return any(not names.isdisjoint(other[:2]) for other in below)


def _in_series(cells: Row, below: Sequence[Row]) -> bool:
    """Whether the cells differ from labels below by their digits alone, like n1 and n7."""
    stems = {re.sub(r"\d+", "0", cell) for row in below[:SAMPLE] for cell in row[:2]}
    return all(re.sub(r"\d+", "0", cell) in stems for cell in cells)


def _require_no_counts(table: Table, index: int) -> None:
    """Refuse a first row that matches the numbers of nodes and edges below it."""
    row, edges = table.rows[index], len(table.rows) - index - 1
    if edges > 2 and str(edges) in row[1:3] and row[0].isdecimal() and len(row[0]) < 10:
        nodes = {cell for other in table.rows[index + 1 :] for cell in other[:2]}
        if int(row[0]) >= len(nodes) and (row[1] == str(edges) or row[0] == row[1]):
            raise table.complaint(
                index,
                "this could be an edge or the numbers of nodes and edges; delete it, put the "
                "header source, target above it, or use --format orlib for a p-median instance",
            )
