"""Adjacency matrices as delimited text, with or without the nodes' names around them."""

from collections.abc import Sequence

from .listing import Listing, as_ends, numbered
from .source import as_text, require_count
from .table import Row, Table, read_table
from .weights import Wanted, is_number


def read(data: bytes, wanted: Wanted) -> Listing:
    wanted.among([])
    table = _untitled(read_table(as_text(data)))
    labels, body = _labels_and_body(table)
    n = len(body.rows)
    if len(labels) != n or len(set(labels)) < n:
        raise table.complaint(0, "expected one row and one column for each node")
    # Only names on two sides and a visible separator show which column a blank cell is in.
    blanks = _named_twice(table.rows) and table.separator != " "
    pairs, weights, lines = [], [], []
    for u, row in enumerate(body.rows):
        if len(row) > n or (len(row) < n and not blanks):
            raise body.complaint(u, f"expected {n} entries, as a square matrix has")
        for v, cell in enumerate(row):
            if cell in ("0", ""):
                continue
            if not is_number(cell):
                raise body.complaint(u, f"entry {v + 1} is not a number")
            if not _is_zero(cell):
                pairs.append((u, v))
                weights.append(cell)
                lines.append(body.lines[u])
        require_count(len(pairs), "entries")
    triangle = len({u < v for u, v in pairs if u != v}) < 2
    return Listing(
        labels,
        as_ends(pairs),
        None if wanted.unweighted else weights,
        "the entries",
        directed=not triangle,
        lines=lines,
        notes=["took the one filled triangle as undirected"] * (triangle and bool(pairs)),
    )


def resembles(table: Table) -> bool:
    """Whether a table that was meant to be an edge list is more likely a matrix."""
    if len(table.rows) > max(map(len, table.rows[:9])) + 9:
        return False
    table = _untitled(table)
    labels, body = _labels_and_body(table)
    n, rows = len(labels), body.rows
    if n < 2 or len(rows) != n:
        return False
    if _named_twice(table.rows):
        return all(is_number(cell) for row in rows for cell in row if cell)
    if n < 3 or not all(len(row) == n and all(map(is_number, row)) for row in rows):
        return False
    binary = {cell for row in rows for cell in row} <= {"0", "1"}
    return n > 4 or binary or all(_is_zero(rows[v][v]) for v in range(n))


def _untitled(table: Table) -> Table:
    return table.after(next((i for i, row in enumerate(table.rows) if len(row) > 1), 0))


def _labels_and_body(table: Table) -> tuple[Sequence[str], Table]:
    top, below = table.rows[0], table.after(1)
    if _named_twice(table.rows):
        return below.column(0), below._replace(rows=[row[1:] for row in below.rows])
    if len(top) == len(below.rows):
        return top, below
    if not any(map(is_number, table.column(0))):
        return table.column(0), table._replace(rows=[row[1:] for row in table.rows])
    return numbered(len(table.rows)), table


def _named_twice(rows: Sequence[Row]) -> bool:
    """Whether the first row and the first column name the same nodes in the same order."""
    side = tuple(row[0] for row in rows[1:])
    cornered = rows[0][1:] == side and not is_number(rows[0][0])
    return len(set(side)) == len(side) > 0 and (
        cornered or (rows[0] == side and len(rows[1]) > len(side))
    )


def _is_zero(cell: str) -> bool:
    return not cell.lower().partition("e")[0].strip("+-0.,")
