"""Matrix Market files, which SciPy parses. The matrix is the adjacency matrix."""

import io
import re

import numpy as np

from ..errors import InputError
from .listing import Listing, numbered
from .source import as_text, line_at, quoted, require_count
from .weights import Wanted

_REAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?0*[12]?\d?\d)?"
_VALUES = {"pattern": "", "integer": r"[-+]?\d+", "real": _REAL, "double": _REAL}


def read(data: bytes, wanted: Wanted) -> Listing:
    from scipy import io as scipy_io
    from scipy import sparse

    wanted.among([])
    # Network Repository writes the banner with a single %.
    text = re.sub(r"(?i)\A\s*%+MatrixMarket", "%%MatrixMarket", as_text(data)) + "\n"
    try:
        n, columns, entries, layout, field, symmetry = scipy_io.mminfo(io.BytesIO(text.encode()))
        if n != columns or field not in _VALUES or symmetry not in ("general", "symmetric"):
            kind = f"{n} × {columns} {field} {symmetry}"
            raise InputError(f"expected a square, real, general or symmetric matrix, not {kind}")
        labels = numbered(n)
        require_count(entries, "entries")
        _require_whole_entries(text, layout, field)
        matrix = sparse.coo_array(scipy_io.mmread(io.BytesIO(text.encode()), spmatrix=False))
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"not valid Matrix Market: {error}") from None
    kept = (matrix.data != 0) & ((matrix.row >= matrix.col) | (symmetry == "general"))
    weighted = field != "pattern" and not wanted.unweighted
    return Listing(
        labels,
        np.column_stack([matrix.row[kept], matrix.col[kept]]).astype(np.int64),
        list(map(str, matrix.data[kept].tolist())) if weighted else None,
        "the entries",
        directed=symmetry == "general",
    )


def _require_whole_entries(text: str, layout: str, field: str) -> None:
    """SciPy stops at the first odd character of a line, so it would read 1,5 as 1."""
    cells = [r"\d+", r"\d+"] * (layout == "coordinate") + [_VALUES[field]] * (field != "pattern")
    entry = r"[ \t]+".join(cells)
    sizes = re.search(r"(?m)^[ \t]*\d.*\n", text)
    odd = re.compile(rf"(?m)^(?![ \t]*(?:{entry})?[ \t]*$).+").search(
        text, sizes.end() if sizes else 0
    )
    if odd:
        line = line_at(text, odd.start())
        raise InputError(f"line {line} ({quoted(odd[0])}): not an entry of a {field} matrix")
