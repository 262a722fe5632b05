"""A counterexample as one figure: its pictures in a row, with arrows and captions."""

import re
import textwrap
from collections.abc import Iterable

from ..results import Counterexample
from . import words
from .drawing import pictures
from .shapes import GREY, INK, Line, Picture, Shape, Text, framed, moved

_LEAST_COLUMN, _LEAST_TITLED, _MARGIN = 190, 420, 12
_LINE_HEIGHT, _MOST_LINES = 1.4, 8


def figure(found: Counterexample, size: float = 12) -> Picture:
    """The steps, with captions in type of this size."""
    case, panels = found.case, found.violation.panels
    drawn = pictures(found) or [_placeholder(words.too_large(case))] * len(panels)
    column = max([_LEAST_COLUMN if panels[1:] else 300, *(picture.width for picture in drawn)])
    between = 6.3 * size
    shapes: list[Shape] = []
    for position, (panel, picture) in enumerate(zip(panels, drawn, strict=True)):
        middle = position * (column + between)
        shapes += moved(picture.shapes, middle - picture.width / 2)
        caption = [Text(0, panel.title, size, bold=True)]
        caption += [Text(0, line, size) for line in words.caption(case, panel)]
        shapes += _paragraphs(caption, complex(middle, picture.height + 4), column + between / 2)
        if change := words.change_before(case, panels, position):
            at = complex(middle - (column + between) / 2, picture.height / 2)
            shapes += _arrow(at, [Text(0, line, size - 1) for line in change], between)
    return framed([shapes], margin=2)[0]


def titled(found: Counterexample) -> Picture:
    """The figure, with the headline above and the explanation below."""
    steps = figure(found)
    width = max(steps.width, _LEAST_TITLED)
    heading = [
        Text(0, words.headline(found), 15, bold=True),
        Text(0, words.size_text(found), colour=GREY),
    ]
    above = _paragraphs(heading, 0, width)
    top = above[-1].at.imag + 22
    sentence = [Text(0, found.violation.summary, colour=GREY)]
    below = _paragraphs(sentence, (top + steps.height + 10) * 1j, width)
    middle = moved(steps.shapes, complex(-steps.width / 2, top))
    return framed([[*above, *middle, *below]], _MARGIN)[0]


def _placeholder(reason: str) -> Picture:
    return framed([[*_paragraphs([Text(0, reason, colour=GREY)], 0, _LEAST_COLUMN)]], _MARGIN)[0]


def _arrow(at: complex, texts: list[Text], width: float) -> list[Shape]:
    lines, tip = _paragraphs(texts, 0, width), at + 22
    return [
        *moved(lines, at - lines[-1].at - 1.2j * lines[-1].size),
        Line((at - 22, tip), INK, 1.2),
        Line((tip - 6 - 4j, tip, tip - 6 + 4j), INK, 1.2),
    ]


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
    """In lines of even length, with no break inside a short cluster."""
    shown = words.printable(text[: letters * (_MOST_LINES + 1)])
    glued = re.sub(r"\{[^{}]{,18}\}", lambda m: m[0].replace(" ", "\0"), shown)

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
