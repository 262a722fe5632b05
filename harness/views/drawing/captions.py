"""A counterexample as one figure: its pictures, with arrows and captions."""

import re
import textwrap
from collections.abc import Iterable

from ...model.results import Counterexample
from .. import phrases, qualifiers
from .shapes import GREY, INK, Line, Picture, Shape, Text, framed, moved
from .steps import pictures

_LEAST_COLUMN, _WIDE, _LEAST_TITLED, _MARGIN = 190, 400, 420, 12
_LINE_HEIGHT, _MOST_LINES = 1.4, 8


def figure(found: Counterexample, size: float = 12) -> Picture:
    """The steps, with captions in type of this size."""
    case, panels = found.case, found.violation.panels
    drawn = pictures(found) or [_placeholder(phrases.too_large(case, panels))] * len(panels)
    column = max([_LEAST_COLUMN if panels[1:] else 300, *(picture.width for picture in drawn)])
    between = 6.3 * size
    changes = [phrases.change_before(case, panels, position) for position in range(len(panels))]
    shapes: list[Shape] = []
    top = 0.0
    for row in _rows(changes, drawn):
        bottom = top
        for place, position in enumerate(row):
            panel, picture = panels[position], drawn[position]
            middle = (place - (len(row) - 1) / 2) * (column + between)
            change = [Text(0, line, size - 1) for line in changes[position]]
            if change and place:
                at = complex(middle - (column + between) / 2, top + picture.height / 2)
                shapes += _arrow_right(at, change, between)
            elif change:
                lines = _paragraphs(change, top * 1j, column)
                shapes += [*lines, *_arrow(lines[-1].at + (size + 14) * 1j, 14j)]
                top = lines[-1].at.imag + size + 36
            shapes += moved(picture.shapes, complex(middle - picture.width / 2, top))
            caption = [Text(0, panel.title, size, bold=True)]
            caption += [Text(0, line, size) for line in phrases.caption(case, panel)]
            below = complex(middle, top + picture.height + 4)
            lines = _paragraphs(caption, below, column + between / 2)
            shapes += lines
            bottom = max([bottom, below.imag, *(line.at.imag for line in lines)])
        top = bottom + 1.6 * size
    return framed([shapes], margin=2)[0]


def stacked(drawn: list[Picture]) -> bool:
    """Whether the steps run down the page, as they would be too small side by side."""
    return len(drawn) > 2 or any(picture.width > _WIDE for picture in drawn)


def _rows(changes: list[list[str]], drawn: list[Picture]) -> list[list[int]]:
    """The positions of the steps in each row."""
    rows: list[list[int]] = []
    most = 3 if len(drawn) > 4 and drawn[0].width < _WIDE * 2 / 3 else 2
    for position, (change, picture) in enumerate(zip(changes, drawn, strict=True)):
        is_full = not rows or len(rows[-1]) == most
        if is_full or picture.width > _WIDE or (change and stacked(drawn)):
            rows.append([])
        rows[-1].append(position)
    return rows


def titled(found: Counterexample) -> Picture:
    """The figure, with the headline above and the explanation below."""
    steps = figure(found)
    width = max(steps.width, _LEAST_TITLED)
    heading = [
        Text(0, phrases.headline(found), 15, bold=True),
        Text(0, qualifiers.size_text(found), colour=GREY),
    ]
    above = _paragraphs(heading, 0, width)
    top = above[-1].at.imag + 22
    said = [found.violation.summary, *qualifiers.case_notes(found)]
    explanation = [Text(0, line, colour=GREY) for line in said]
    below = _paragraphs(explanation, (top + steps.height + 10) * 1j, width)
    middle = moved(steps.shapes, complex(-steps.width / 2, top))
    return framed([[*above, *middle, *below]], _MARGIN)[0]


def _placeholder(reason: str) -> Picture:
    return framed([[*_paragraphs([Text(0, reason, colour=GREY)], 0, _LEAST_COLUMN)]], _MARGIN)[0]


def _arrow_right(at: complex, texts: list[Text], width: float) -> list[Shape]:
    lines = _paragraphs(texts, 0, width)
    return [*moved(lines, at - lines[-1].at - 1.2j * lines[-1].size), *_arrow(at, 22)]


def _arrow(middle: complex, half: complex) -> list[Shape]:
    tip, forward = middle + half, half / abs(half)
    head = (tip - (6 + 4j) * forward, tip, tip - (6 - 4j) * forward)
    return [Line((middle - half, tip), INK, 1.2), Line(head, INK, 1.2)]


def _paragraphs(texts: Iterable[Text], top: complex, width: float) -> list[Text]:
    """The texts wrapped, and centred below a point."""
    lines = []
    for text in texts:
        step = text.size * _LINE_HEIGHT * 1j
        for line in _wrapped(text.text, int(width / (0.52 * text.size))):
            lines.append(Text(top + step / 2, line, text.size, text.colour, text.bold))
            top += step
    return lines


def _wrapped(text: str, letters: int) -> list[str]:
    """In lines of even length, with no break inside a cluster that fits on one."""
    shown = phrases.printable(text[: letters * (_MOST_LINES + 1)])
    cluster = r"\{[^{}]{," + str(letters - 2) + r"}\}"
    glued = re.sub(cluster, lambda m: m[0].replace(" ", "\0"), shown)

    def wrap(width: int) -> list[str]:
        return textwrap.wrap(
            glued, width, max_lines=_MOST_LINES, placeholder=" …", break_on_hyphens=False
        )

    lines = wrap(letters)
    while letters > 20 and len(tighter := wrap(letters := letters - 1)) == len(lines) > 1:
        if " ".join(tighter) != " ".join(lines):  # it broke a word, or dropped one
            break
        lines = tighter
    return [line.replace("\0", " ") for line in lines]
