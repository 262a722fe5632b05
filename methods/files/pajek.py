"""Pajek networks. networkx's reader needs a line for every vertex, and loses some directions."""

import re
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from .listing import Listing, as_ends, numbered
from .source import as_text, quoted, require_count
from .weights import Wanted

_VERTEX = re.compile(r'\S+\s*(?:"([^"]*)"|([^"\s]\S*)|$)')
_SECTIONS = "*network", "*vertices", "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"


def read(data: bytes, wanted: Wanted) -> Listing:
    wanted.among([])
    text, found = as_text(data), _Found()
    require_count(text.count("\n"), "lines")
    for number, line in enumerate(text.split("\n"), 1):
        if (line := line.strip()) and not line.startswith(("%", "#")):
            try:
                found.add(line, number)
            except InputError as error:
                raise InputError(f"line {number} ({quoted(line)}): {error}") from None
    distinct = len(set(found.labels)) == len(found.labels)
    weighted = not wanted.unweighted and any(found.weights)
    return Listing(
        found.labels if distinct else numbered(len(found.labels)),
        as_ends(found.ends),
        [weight or "1" for weight in found.weights] if weighted else None,
        "column 3",
        directed=np.array(found.directed, np.bool_),
        lines=found.lines,
        notes=[] if distinct else ["nodes named by number, as some share a label"],
    )


def node_numbered(cell: str, count: int) -> int:
    """The position of the node that a file calls by a number from 1 to `count`."""
    if not (cell.isdecimal() and len(cell) < 20 and 1 <= int(cell) <= count):
        raise InputError(f"{quoted(cell)} is not a node number from 1 to {count}")
    return int(cell) - 1


@dataclass
class _Found:
    """What the lines so far have listed."""

    section: str = "*network"
    matrix_row: int = 0
    labels: list[str] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    weights: list[str] = field(default_factory=list)
    directed: list[bool] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def add(self, line: str, number: int) -> None:
        cells, n = line.split(), len(self.labels)
        if line.startswith("*"):
            self._open(cells)
        elif not n:
            raise InputError("expected *Vertices and their number first")
        elif self.section == "*vertices":
            if not (vertex := _VERTEX.match(line)):
                raise InputError("the label's quote is not closed")
            node = node_numbered(cells[0], n)
            if self.labels[node] != str(node + 1):
                raise InputError("this vertex is listed twice; is a line *Edges missing?")
            self.labels[node] = (vertex[1] or vertex[2] or "").strip() or cells[0]
        elif self.section == "*matrix":
            if len(cells) != n or self.matrix_row == n:
                raise InputError(f"expected a matrix of {n} rows and columns")
            for v, cell in enumerate(cells):
                if cell.strip("0."):
                    self._link(self.matrix_row, v, cell, number)
            self.matrix_row += 1
        elif self.section.endswith("list"):
            for cell in cells[1:]:
                self._link(node_numbered(cells[0], n), node_numbered(cell, n), "", number)
        elif len(cells) < 2:
            raise InputError("an edge needs two nodes")
        else:
            # Drawing parameters such as `c Blue` may stand where the weight would.
            drawn = len(cells) > 3 and re.fullmatch("[A-Za-z][A-Za-z0-9]?", cells[2])
            weight = "" if len(cells) == 2 or drawn else cells[2]
            self._link(node_numbered(cells[0], n), node_numbered(cells[1], n), weight, number)

    def _open(self, cells: list[str]) -> None:
        self.section, self.matrix_row = cells[0].lower(), 0
        if self.section not in _SECTIONS or (self.labels and self.section in _SECTIONS[:2]):
            raise InputError("expected one network: *Vertices, then *Edges, *Arcs or *Matrix")
        if self.section == "*vertices":
            if len(cells) < 2 or not cells[1].isdecimal() or len(cells[1]) > 20:
                raise InputError("expected the number of vertices")
            self.labels = numbered(int(cells[1]))

    def _link(self, u: int, v: int, weight: str, number: int) -> None:
        self.ends += u, v
        self.weights.append(weight)
        self.directed.append(not self.section.startswith("*edges"))
        self.lines.append(number)
        require_count(len(self.lines), "edges")
