"""OR-Library's p-median instances (Beasley 1985): `n m p`, then m rows of `i j length`."""

from ..errors import InputError
from .listing import Listing, as_ends, numbered
from .pajek import node_numbered
from .source import as_text, counted
from .table import read_table
from .weights import Wanted


def read(data: bytes, wanted: Wanted) -> Listing:
    """Of several lengths for one pair the last holds, as the published optima assume."""
    wanted.among([])
    table = read_table(as_text(data))
    first, body = table.rows[0], table.after(1)
    if len(first) != 3 or not all(cell.isdecimal() and len(cell) < 20 for cell in first):
        raise table.complaint(0, "expected the numbers of nodes, edges and centres")
    n, m, p = map(int, first)
    labels = numbered(n)
    if m != len(body.rows):
        raise table.complaint(0, f"this declares {m:,} edges, and {len(body.rows):,} follow")
    last = {}
    for index, row in enumerate(body.rows):
        try:
            if len(row) != 3:
                raise InputError("expected two nodes and a length")
            u, v = sorted(node_numbered(cell, n) for cell in row[:2])
        except InputError as error:
            raise body.complaint(index, str(error)) from None
        last[u, v] = index
    notes = [f"the file asks for p={p}"]
    if repeats := m - len(last):
        notes.append(f"the last length holds for {counted(repeats, 'repeat')} of an edge")
    return Listing(
        labels,
        as_ends(list(last)),
        None if wanted.unweighted else [body.rows[index][2] for index in last.values()],
        "column 3",
        lines=[body.lines[index] for index in last.values()],
        notes=notes,
    )
