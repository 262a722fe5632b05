"""Edge lists: two nodes a row, and perhaps a weight and other columns."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ..errors import InputError
from . import adjacency
from .attributes import chosen_weights
from .edge_header import end_columns, find_header
from .listing import Listing, as_ends
from .source import as_text, counted, quoted
from .table import SAMPLE, Row, Table, is_number, plain, read_table, usual_width
from .weights import Wanted

_NOT_A_WEIGHT = re.compile(
    r"(edge)?(id|index|key|type|kind|label|name|class|category|group|layer|colou?r|sign)"
    r"|(date|time)+(stamp)?|ts?|year|month|week|day"
)
_YEAR_OR_UNIX_TIME = re.compile(r"(19|20)\d\d|(9|1\d)\d{8}(\d{3})?")
_LINK = re.compile(r"<?[-–—=]+>?|[→↔:]")


def read(data: bytes, wanted: Wanted) -> Listing:
    whole = read_table(as_text(data))
    if adjacency.resembles(whole):
        raise whole.complaint(
            0,
            "this looks like an adjacency matrix; use --format adjacency, "
            "or if these are edges put the header source, target above them",
        )
    header, start = find_header(whole)
    table = _without(whole.after(start), header)
    if not table.rows:
        raise InputError("the file has a header and no edges")
    ends = _end_columns(whole, header, start)
    listing = _edges(table, *ends)
    notes = [f"skipped {counted(start, 'row')} above the edges"] if start > bool(header) else []
    if header:
        notes.append(f"ends from columns {quoted(*(header[end] for end in ends))}")
    if not header and table.rows[0][-1].endswith("}"):
        weights, origin, more = chosen_weights(_dictionaries(table), wanted)
        return replace(listing, weights=weights, weights_from=origin, notes=notes + more)

    width = _checked_width(table, header)
    names = header or tuple(str(column + 1) for column in range(width))
    others = {column: names[column] for column in range(width) if column not in ends}
    column = _weight_column(table, others, wanted, named=bool(header))
    if column is not None:
        name = others.pop(column)
        origin = f"column {quoted(name) if header else name}"
        listing = replace(listing, weights=table.column(column), weights_from=origin)
    for column, name in others.items():
        if plain(name) == "type":  # as Gephi writes it
            arcs = np.array([cell.lower() == "directed" for cell in table.column(column)])
            listing = replace(listing, directed=arcs)
    if others:
        notes.append(f"ignored column{'s' * (len(others) > 1)} {quoted(*others.values())}")
    return replace(listing, notes=notes)


def _without(table: Table, header: Row) -> Table:
    """The table without the repeats of its header that joining files leaves."""
    if header not in table.rows:
        return table
    kept = [index for index, row in enumerate(table.rows) if row != header]
    return table._replace(rows=[table.rows[i] for i in kept], lines=[table.lines[i] for i in kept])


def _end_columns(whole: Table, header: Row, start: int) -> tuple[int, int]:
    if not header:
        return 0, 1
    if named := end_columns(header):
        return named
    free = [column for column, name in enumerate(header) if name and "weight" not in plain(name)]
    leading = (plain(header[column]) for column in free[:2])
    if len(free) < 2 or (len(free) > 2 and any(map(_NOT_A_WEIGHT.fullmatch, leading))):
        raise whole.complaint(start - 1, "name the two columns of nodes source and target")
    return free[0], free[1]


def _edges(table: Table, source: int, target: int) -> Listing:
    """The unweighted edges, with nodes numbered as they first occur."""
    cells = [""] * (2 * len(table.rows))
    cells[::2], cells[1::2] = table.column(source), table.column(target)
    index = {label: node for node, label in enumerate(dict.fromkeys(cells))}
    if "" in index:
        raise table.complaint(cells.index("") // 2, "an edge needs two nodes")
    first = table.rows[0]
    if len(first) > 2 and _LINK.fullmatch(cells[1]):
        raise table.complaint(0, f"leave out the {cells[1]!r} between an edge's nodes")
    if (
        first[0].startswith(("(", "["))
        and not first[0].endswith((")", "]"))
        and first[-1].endswith((")", "]"))
    ):
        raise table.complaint(0, "leave out the brackets around each edge")
    return Listing(list(index), as_ends([index[cell] for cell in cells]), lines=table.lines)


def _checked_width(table: Table, header: Row) -> int:
    """The number of columns. Without a header, a cell too few or too many could be any of them."""
    width = len(header) or usual_width(table.rows)
    for index, row in enumerate(table.rows):
        if len(row) > width or (len(row) < width and not header):
            raise table.complaint(
                index,
                f"{len(row)} cells, where {'the header has' if header else 'other rows have'} "
                f"{width}; a cell that holds the separator needs double quotes",
            )
    return width


def _weight_column(
    table: Table, others: dict[int, str], wanted: Wanted, *, named: bool
) -> int | None:
    """The column that was asked for or is called weight, or else the third if it can be one."""
    if (name := wanted.among(list(others.values()))) is not None:
        return next(column for column in others if others[column] == name)
    if wanted.unweighted or not others:
        return None
    sample = table._replace(rows=table.rows[:SAMPLE])
    if named:
        columns = [column for column, name in others.items() if "weight" in plain(name)]
        if len(columns) > 1:
            names = quoted(*(others[column] for column in columns))
            raise InputError(f"choose among the columns {names} with --weight")
        if columns:
            return columns[0]
        third = next((column for column, name in others.items() if name), None)
        if third is None or _NOT_A_WEIGHT.fullmatch(plain(others[third])):
            return None
        return third if any(map(is_number, sample.column(third))) else None
    choose = "say --weight 3 or --unweighted"
    cells = sample.column(2)
    if all(map(_YEAR_OR_UNIX_TIME.fullmatch, cells)) and not cells[0].endswith("000"):
        raise table.complaint(0, f"the third column looks like times, not weights; {choose}")
    split = table.separator == "," and len(others) == 2
    if split and all(map(str.isdecimal, cells + sample.column(3))):
        raise table.complaint(0, f"the last two cells could be one with a decimal comma; {choose}")
    return 2


def _dictionaries(table: Table) -> Sequence[dict[str, object]]:
    """The attributes in rows like `a b {'weight': 2}`, which networkx writes."""
    parse = cache(ast.literal_eval)
    found = []
    for index, row in enumerate(table.rows):
        try:
            attributes = parse(table.separator.join(row[2:]))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            attributes = None
        if not isinstance(attributes, dict):
            raise table.complaint(index, "expected two nodes and a dictionary of plain values")
        found.append(attributes)
    return found
