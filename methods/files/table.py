"""Rows of cells from delimited text, as people and spreadsheets save it."""

import csv
import re
import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from ..errors import InputError
from .source import quoted, require_count
from .weights import NUMBER

Row: TypeAlias = tuple[str, ...]

#: How many rows the separator and the header are judged by.
SAMPLE = 200
SEPARATORS = "\t;,|"

_COMMENT = re.compile(r"[ \t]*(?:[#%]|//)")
_COMMENTS = re.compile(r'(?m)^[ \t]*(?:[#%]|//).*| #+ [^"\n]*$')
#: Spaces separate these, although they hold another separator too: a decimal comma in the third
#: cell, a tab beside spaces between numbers, or the attribute dictionary that networkx writes.
_SPACED = re.compile(
    r'("[^"]*"|[^\s,;|]+) +("[^"]*"|[^\s,;|]+) +([-+]?\d+(,\d+)?|\{.*\})|[\d.]+(\s+[\d.]+)+'
)


class Table(NamedTuple):
    """The rows that hold anything, each without empty cells at its end, and their line numbers."""

    rows: list[Row]
    lines: Sequence[int]
    separator: str
    #: The comment just above the first row, as cells. It may be a header.
    caption: Row

    def after(self, count: int) -> "Table":
        return self._replace(rows=self.rows[count:], lines=self.lines[count:])

    def column(self, index: int) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.rows]

    def complaint(self, row: int, cause: str) -> InputError:
        return InputError(f"line {self.lines[row]} ({quoted(*self.rows[row])}): {cause}")


def read_table(text: str) -> Table:
    """Split text into cells, leaving out comments and empty rows."""
    require_count(text.count("\n"), "lines")
    if "\0" in text:
        raise InputError("not UTF-8 text; save the file as UTF-8")
    marked = "#" in text or "%" in text or "//" in text
    lines = (_COMMENTS.sub("", text) if marked else text).split("\n")
    separator = _separator(list(islice(filter(None, map(str.strip, lines)), SAMPLE)))
    rows, numbers = [], array("q")
    for number, row in _split(lines, separator):
        rows.append(row)
        numbers.append(number)
    if not rows:
        raise InputError("the file is empty but for comments (lines that start with #, % or //)")
    above = [line for line in text.split("\n", numbers[0] - 1)[:-1] if _COMMENT.match(line)]
    caption = _cells(above[-1].lstrip("#%/ \t"), separator) if above else ()
    table = Table(rows, numbers, separator, caption)
    if marked:
        _require_no_hashtag_lost(text, table)
    return table


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells. In a tie, later rows win, as titles come first."""
    return Counter(map(len, reversed(rows[:SAMPLE]))).most_common(1)[0][0]


def _separator(sample: list[str]) -> str:
    """The separator that splits most rows, or else a space, which stands for any white space."""
    numeric = [line for line in sample if is_number(line.split()[0])]
    data = numeric if 2 * len(numeric) > len(sample) else sample[1:] or sample
    if all(map(_SPACED.fullmatch, data)) and any(" " in line for line in data):
        return (
            " " if _rows_split(sample[:1], "\t;,|") is None or "{" in sample[0] else _best(sample)
        )
    return _best(sample)


def _rows_split(sample: list[str], separators: str) -> str | None:
    return None if _SPACED.fullmatch(sample[0]) or not set(sample[0]) & set(separators) else ""


def _best(sample: list[str]) -> str:
    split = {mark: sum(len(_cells(line, mark)) > 1 for line in sample) for mark in SEPARATORS}
    best = max(split, key=split.__getitem__)
    return best if 2 * split[best] >= len(sample) else " "


def _cells(line: str, separator: str) -> Row:
    """The cells of one line, or none if its quotes do not fit this separator."""
    try:
        return next((row for _, row in _split([line], separator)), ())
    except InputError:
        return ()


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for cells in reader:
            row = tuple(map(sys.intern, map(str.strip, cells)))
            while row and not row[-1]:
                row = row[:-1]
            if row:
                yield done + 1, row
            done = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {done + 1}: badly quoted or overlong cell ({error})") from None


def _require_no_hashtag_lost(text: str, table: Table) -> None:
    """Refuse a comment like `#tag,x` where other rows show that labels can start that way."""
    marks = {cell[0] for row in table.rows for cell in row[1:2] if cell.startswith(("#", "%"))}
    if marks and (lost := re.search(rf"(?m)^[ \t]*[{''.join(marks)}]\w.*", text)):
        line = text.count("\n", 0, lost.start()) + 1
        raise InputError(
            f"line {line} ({quoted(lost[0])}) could be a comment or start with a label; "
            "put such labels in double quotes, and a space after a comment's mark"
        )
