"""The turtle's vectors and shapes, and the errors that it raises."""

from __future__ import annotations

import math
from typing import Any

Point = tuple[float, float]


class TurtleGraphicsError(Exception):
    """A turtle was given something that it cannot use."""


class Terminator(Exception):
    """The screen was closed. Nothing here raises it, but programs catch it."""


class Vec2D(tuple[float, float]):
    """A vector in the plane."""

    def __new__(cls, x: float, y: float) -> Vec2D:  # noqa: PYI034
        return tuple.__new__(cls, (x, y))

    def __getnewargs__(self) -> Point:
        return self[0], self[1]

    def __add__(self, other: Any) -> Vec2D:
        return Vec2D(self[0] + other[0], self[1] + other[1])

    def __sub__(self, other: Any) -> Vec2D:
        return Vec2D(self[0] - other[0], self[1] - other[1])

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Vec2D):
            return self[0] * other[0] + self[1] * other[1]
        return Vec2D(self[0] * other, self[1] * other)

    __rmul__ = __mul__

    def __neg__(self) -> Vec2D:
        return Vec2D(-self[0], -self[1])

    def __abs__(self) -> float:
        return math.hypot(*self)

    def rotate(self, angle: float) -> Vec2D:
        """The vector turned anticlockwise by angle degrees."""
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        return Vec2D(self[0] * cos - self[1] * sin, self[1] * cos + self[0] * sin)

    def __repr__(self) -> str:
        return f"({self[0]:.2f},{self[1]:.2f})"


class Shape:
    """Polygons that point along the y axis. A part without colours takes the turtle's."""

    def __init__(self, type_: str, data: Any = None) -> None:
        if type_ not in ("polygon", "compound", "image"):
            raise TurtleGraphicsError(f"There is no shape type {type_}")
        self.parts: list[tuple[list[Point], Any, Any]] = []
        if type_ == "polygon":
            self.parts.append(([(x, y) for x, y in data], None, None))

    def addcomponent(self, poly: Any, fill: Any, outline: Any = None) -> None:
        self.parts.append(([(x, y) for x, y in poly], fill, fill if outline is None else outline))


def _mirrored(*half: Point) -> Shape:
    return Shape("polygon", [*half, *[(-x, y) for x, y in reversed(half)]])


def standard_shapes() -> dict[str, Shape]:
    """The shapes that every screen starts with."""
    head = [(0, 16), (2.5, 14), (2, 10), (4, 8)]
    legs = [(8, 10), (10, 8), (6.5, 4), (7, -2), (9, -7), (7, -9), (4, -6)]
    return {
        "arrow": _mirrored((0, 10), (10, 0)),
        "blank": Shape("compound"),
        "circle": Shape("polygon", [Vec2D(10, 0).rotate(18 * i) for i in range(20)]),
        "classic": _mirrored((0, 0), (5, -9), (0, -7)),
        "square": _mirrored((10, 10), (10, -10)),
        "triangle": _mirrored((0, 11.55), (10, -5.77)),
        "turtle": _mirrored(*head, *legs, (1, -7), (0, -10)),
    }
