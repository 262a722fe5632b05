"""What pictures are made of, and SVG and TikZ both draw. Lengths are in pixels, y runs down."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias
from unicodedata import east_asian_width

INK, GREY, FAINT, PAPER = "#1c1f24", "#565d66", "#b9bec5", "#ffffff"


@dataclass(frozen=True)
class Line:
    """A stroke with round ends and corners. One that is `filled` is a closed polygon."""

    points: tuple[complex, ...]
    colour: str
    width: float
    dashed: bool = False
    filled: bool = False


@dataclass(frozen=True)
class Disc:
    at: complex
    radius: float
    fill: str | None
    outline: str | None = None
    width: float = 1.3
    dashed: bool = False


@dataclass(frozen=True)
class Text:
    """One line, centred on a point."""

    at: complex
    text: str
    size: float = 12
    colour: str = INK
    bold: bool = False

    @property
    def width(self) -> float:
        """An estimate, as the font is the reader's."""
        ems = (
            1 if east_asian_width(c) in "WF" else 0.32 if c in " .,:;/()'iljft" else 0.6
            for c in self.text
        )
        return self.size * sum(ems) * (1.08 if self.bold else 1)


Shape: TypeAlias = Line | Disc | Text


@dataclass(frozen=True)
class Picture:
    """Shapes from back to front, in a box from (0, 0) to (width, height)."""

    width: float
    height: float
    shapes: tuple[Shape, ...]


def moved(shapes: Iterable[Shape], by: complex) -> tuple[Shape, ...]:
    return tuple(
        replace(shape, points=tuple(point + by for point in shape.points))
        if isinstance(shape, Line)
        else replace(shape, at=shape.at + by)
        for shape in shapes
    )


def framed(drawings: list[list[Shape]], margin: float) -> list[Picture]:
    """The drawings in boxes of one size, which keeps them in line with each other."""
    corners = [corner for shapes in drawings for shape in shapes for corner in _corners(shape)]
    xs, ys = [c.real for c in corners] or [0], [c.imag for c in corners] or [0]
    width, height = max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin
    shift = complex(margin - min(xs), margin - min(ys))
    return [Picture(width, height, moved(shapes, shift)) for shapes in drawings]


def tint(colour: str, strength: float) -> str:
    """The colour thinned with white."""
    channels = (round(255 - (255 - c) * strength) for c in bytes.fromhex(colour[1:]))
    return f"#{bytes(channels).hex()}"


def _corners(shape: Shape) -> list[complex]:
    match shape:
        case Line():
            points, reach = shape.points, shape.width / 2 * (1 + 1j)
        case Disc():
            points, reach = (shape.at,), shape.radius * (1 + 1j)
        case Text():
            points, reach = (shape.at,), complex(shape.width, shape.size) / 2
    return [point + side * reach for point in points for side in (-1, 1)]
