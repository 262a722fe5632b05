"""Clusterings as rows of node and cluster."""

import csv
import io
import os
import re
from collections import Counter
from os import PathLike
from pathlib import Path

from ..atomic import write_whole
from ..clustering import Clustering, from_membership, membership
from ..errors import InputError
from ..graph import Graph
from .source import as_text, blamed_on, counted, quoted, read_bytes
from .table import SAMPLE, Row, Table, is_number, plain, read_table

_NODE = re.compile(r"(node|vertex)(id|name|label)?|id|name|label")
_CLUSTER = re.compile(
    r"(cluster|community|comm?|group|module|partition|block|membership|(modularity)?class)"
    r"(id|label|number|no)?"
)
_MISSING = {"", "na", "nan", "n/a", "#n/a", "null", "none"}


def read_clustering(path: str | PathLike[str], graph: Graph) -> tuple[Clustering, int]:
    """The clustering, and how many of the graph's nodes the file leaves out. Those are singletons.

    A header is optional. With one, the columns may be in any order and among others.
    """
    index = {str(name).strip(): node for node, name in enumerate(graph.names)}
    with blamed_on(Path(path)):
        whole = read_table(as_text(read_bytes(Path(path))))
        table, node_column, cluster_column = _layout(whole, index)
        names, clusters = table.column(node_column), table.column(cluster_column)
        if strangers := [name for name in dict.fromkeys(names) if name not in index]:
            raise InputError(
                f"line {table.lines[names.index(strangers[0])]}: the network lacks "
                f"{counted(len(strangers), 'node')}: {quoted(*strangers)}; "
                f"its own are {quoted(*index)}"
            )
        if repeated := [name for name, times in Counter(names).items() if times > 1]:
            line = table.lines[names.index(repeated[0], names.index(repeated[0]) + 1)]
            raise InputError(f"line {line}: listed more than once: {quoted(*repeated)}")
        for cluster in dict.fromkeys(clusters):
            if cluster.lower() in _MISSING:
                cause = "this node has no cluster; leave the row out to make it a singleton"
                raise table.complaint(clusters.index(cluster), cause)
    homes: list[int | str] = list(range(graph.n))
    for name, cluster in zip(names, clusters, strict=True):
        homes[index[name]] = cluster
    return from_membership(homes), graph.n - len(names)


def write_clustering(
    path: str | PathLike[str],
    graph: Graph,
    clustering: Clustering,
    *,
    network: str | PathLike[str] | None = None,
) -> None:
    """Write a node,cluster CSV, whole or not at all, and never over the file `network`."""
    require_writable(path, network)
    names = list(map(str, graph.names))
    # Quotes keep a label from being taken for a comment, or split at another separator.
    marked = any(re.search(r"[#%;|\t]|//", name) for name in names)
    rows = io.StringIO()
    quoting = csv.QUOTE_NONNUMERIC if marked else csv.QUOTE_MINIMAL
    writer = csv.writer(rows, quoting=quoting, lineterminator="\n")
    writer.writerows(zip(names, membership(clustering), strict=True))
    write_whole(Path(path).resolve(), "node,cluster\n" + rows.getvalue())


def require_writable(path: str | PathLike[str], network: str | PathLike[str] | None) -> None:
    """Refuse a place for a clustering now, before the work of finding one."""
    target = Path(path)
    if not os.access(target.resolve().parent, os.W_OK | os.X_OK):
        raise InputError(f"{path}: its folder is missing or cannot be written to")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise InputError(f"{path}: not an ordinary file that can be written to")
    if (
        network is not None
        and target.exists()
        and Path(network).exists()
        and target.samefile(network)
    ):
        raise InputError(f"{path}: this is the network itself; write the clustering elsewhere")


def _layout(table: Table, index: dict[str, int]) -> tuple[Table, int, int]:
    """The rows below any title and header, and their columns of nodes and of clusters."""
    start = next((i for i, row in enumerate(table.rows) if any(c in index for c in row)), None)
    heads = table.rows[: SAMPLE if start is None else start + 1]
    for position, header in [*enumerate(heads), (-1, table.caption)]:
        body = table.after(position + 1)
        if columns := _named_columns(header, body, index):
            _require_width(body, len(header))
            return body, *columns
    # With no known names, rows are passed over only while they cannot be a node and its cluster.
    rows = table.rows
    numeric = all(is_number(row[-1]) for row in rows[len(rows) // 2 :][:SAMPLE])
    skipped = 0
    for row in rows[: start or 0]:
        if len(row) > 1 and (is_number(row[1]) or not numeric):
            break
        skipped += 1
    _require_width(table.after(skipped), 2)
    return table.after(skipped), 0, 1


def _named_columns(header: Row, body: Table, index: dict[str, int]) -> tuple[int, int] | None:
    names = [plain(cell) for cell in header]
    clusters = [column for column, name in enumerate(names) if _CLUSTER.fullmatch(name)]
    others = [column for column in range(len(names)) if column not in clusters]
    nodes = [column for column in others if _NODE.fullmatch(names[column])]
    if not nodes and len(names) == 2 and header[0] not in index:
        nodes = others
    if not nodes or not clusters:
        return None
    if len(clusters) > 1:
        clusters = [column for column in clusters if names[column] == "cluster"] or clusters
    if len(clusters) > 1:
        raise InputError(f"keep one of the columns {quoted(*(header[c] for c in clusters))}")
    if not body.rows:
        raise InputError("the file has a header and no nodes")
    # Gephi writes both an id and a label.
    nodes.sort(key=lambda column: names[column] != "node")
    return max(nodes, key=lambda c: sum(cell in index for cell in body.column(c))), clusters[0]


def _require_width(table: Table, width: int) -> None:
    for position, row in enumerate(table.rows):
        if len(row) > width or len(row) < 2:
            cause = "expected a node and its cluster, or a header that names those two columns"
            raise table.complaint(position, cause)
