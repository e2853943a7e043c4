"""How a turtle moves and turns. pen.py adds what it draws."""

from __future__ import annotations

import math
from typing import Any

from sparkler_pictures.geometry import Vec2D
from sparkler_pictures.screen import TurtleScreen


class Walker:
    """A position and a direction, in the program's own units."""

    def __init__(self, screen: TurtleScreen) -> None:
        self.screen = screen
        self._circle = 360.0
        self._start()

    def _start(self) -> None:
        self._position = Vec2D(0.0, 0.0)
        logo = self.screen.mode() == "logo"
        self._direction = Vec2D(0.0, 1.0) if logo else Vec2D(1.0, 0.0)
        # Not kept under 360, so that the page turns the turtle the way that it was told to.
        self._turned = 90.0 if logo else 0.0

    def _move(self, to: Vec2D) -> None:
        self._position = to

    def _turn(self, degrees: float) -> None:
        self._direction = self._direction.rotate(degrees)
        self._turned += degrees

    def _begin(self) -> None:
        """Mark the start of something that undo takes back as a whole."""

    def _point(self, x: Any, y: float | None) -> Vec2D:
        if y is not None:
            return Vec2D(x, y)
        return x._position if isinstance(x, Walker) else Vec2D(*x)

    def _bearing(self, vector: Vec2D) -> float:
        degrees = round(math.degrees(math.atan2(vector[1], vector[0])), 10) % 360
        if self.screen.mode() == "logo":
            degrees = 90 - degrees
        return degrees / (360 / self._circle) % self._circle

    def forward(self, distance: float) -> None:
        self.goto(self._position + self._direction * distance)

    def back(self, distance: float) -> None:
        self.forward(-distance)

    def left(self, angle: float) -> None:
        self._begin()
        self._turn(angle * (360 / self._circle))

    def right(self, angle: float) -> None:
        self.left(-angle)

    def goto(self, x: Any, y: float | None = None) -> None:
        self._begin()
        self._move(self._point(x, y))

    def setx(self, x: float) -> None:
        self.goto(x, self._position[1])

    def sety(self, y: float) -> None:
        self.goto(self._position[0], y)

    def setheading(self, to_angle: float) -> None:
        angle = (to_angle - self.heading()) * (-1 if self.screen.mode() == "logo" else 1)
        half = self._circle / 2
        self.left((angle + half) % self._circle - half)

    def home(self) -> None:
        self.goto(0, 0)
        self.setheading(0)

    def circle(self, radius: float, extent: float | None = None, steps: int | None = None) -> None:
        """Walk the polygon that stands for an arc, with its centre to the left."""
        degrees = 360 if extent is None else extent * (360 / self._circle)
        if steps is None:
            steps = 1 + int(min(11 + abs(radius) / 6, 59) * abs(degrees) / 360)
        corner = degrees / steps * (-1 if radius < 0 else 1)
        side = 2 * radius * math.sin(math.radians(corner / 2))
        self._begin()
        for step in range(steps):
            self._turn(corner if step else corner / 2)
            self._move(self._position + self._direction * side)
        self._turn(corner / 2)

    def position(self) -> Vec2D:
        return self._position

    def xcor(self) -> float:
        return self._position[0]

    def ycor(self) -> float:
        return self._position[1]

    def heading(self) -> float:
        return self._bearing(self._direction)

    def towards(self, x: Any, y: float | None = None) -> float:
        return self._bearing(self._point(x, y) - self._position)

    def distance(self, x: Any, y: float | None = None) -> float:
        return abs(self._point(x, y) - self._position)

    def degrees(self, fullcircle: float = 360.0) -> None:
        self._circle = fullcircle

    def radians(self) -> None:
        self._circle = math.tau

    fd = forward
    bk = backward = back
    lt = left
    rt = right
    setpos = setposition = goto
    seth = setheading
    pos = position
