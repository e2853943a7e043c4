"""Turtle graphics that draw in the page, with no need of tkinter."""

from __future__ import annotations

import copy
import functools
from collections import deque
from collections.abc import Callable
from typing import Any

from sparkler_pictures import pen as _pen
from sparkler_pictures import tape as _tape
from sparkler_pictures.colours import code_of
from sparkler_pictures.geometry import Shape, Terminator, TurtleGraphicsError, Vec2D
from sparkler_pictures.screen import TurtleScreen, no_events

# The width of an average letter, as a share of the font's size in points.
_LETTER = 0.7


@functools.cache
def Screen() -> TurtleScreen:
    """The one screen."""
    return TurtleScreen()


class Turtle(_pen.Pen):
    """A turtle that draws on the screen."""

    def __init__(
        self, shape: str = "classic", undobuffersize: int = 1000, visible: bool = True
    ) -> None:
        super().__init__(Screen(), "classic", undobuffersize)
        self._pen["shown"] = visible
        self._filling = False
        self._stamps: dict[int, int] = {}
        self._stamped = 0
        self.screen._turtles.append(self)
        # Not through self: a subclass may use these names for attributes of its own.
        Turtle.shape(self, shape)
        self._jump(self._position)

    def _mark(self, *operation: object) -> None:
        self._begin()
        self._do(*operation)
        self._marks += 1

    def _keep(self, marks: int) -> None:
        self._marks = marks
        self._stamps = {stamp: mark for stamp, mark in self._stamps.items() if mark < marks}
        self._do("keep", marks)

    def begin_fill(self) -> None:
        self._filling = True
        self._mark("begin")

    def end_fill(self) -> None:
        if self._filling:
            self._filling = False
            self._do("fill", code_of(self._pen["fillcolor"]))

    def filling(self) -> bool:
        return self._filling

    def dot(self, size: Any = None, *color: Any) -> None:
        if isinstance(size, (str, tuple)):
            size, color = None, (size,)
        width = self._pen["pensize"]
        colour = self.screen._colour(color) if color else self._pen["pencolor"]
        self._mark("dot", _tape.short(size or width + max(width, 4)), code_of(colour))

    def write(
        self, arg: object, move: bool = False, align: str = "left", font: Any = ("Arial", 8)
    ) -> None:
        parts = font.split() if isinstance(font, str) else [str(part) for part in font]
        family, *rest = parts or ["Arial"]
        size = next((abs(float(p)) for p in rest if p.lstrip("-").replace(".", "").isdigit()), 8)
        text, align = str(arg)[:1000], align.lower()
        self._mark("text", text, align, family, _tape.short(size), " ".join(rest))
        if move:
            share = {"left": 1, "center": 0.5}.get(align, 0)
            self._move(self._position + (len(text) * size * _LETTER * share, 0))

    def stamp(self) -> int:
        self._stamped += 1
        self._stamps[self._stamped] = self._marks
        self._mark("stamp", self._outline())
        return self._stamped

    def clearstamp(self, stampid: int) -> None:
        if stampid in self._stamps:
            self._do("drop", self._stamps.pop(stampid))

    def clearstamps(self, n: int | None = None) -> None:
        stamps = list(self._stamps)
        for stamp in stamps[:n] if n is None or n >= 0 else stamps[n:]:
            self.clearstamp(stamp)

    def teleport(
        self, x: float | None = None, y: float | None = None, *, fill_gap: bool = False
    ) -> None:
        refill = self._filling and not fill_gap
        if refill:
            self.end_fill()
        self._begin()
        self._jump(Vec2D(self.xcor() if x is None else x, self.ycor() if y is None else y))
        if refill:
            self.begin_fill()

    def clear(self) -> None:
        self._filling = False
        self._history.clear()
        self._keep(0)

    def reset(self) -> None:
        self._pen = dict(_pen.PLAIN)
        self._start()
        Turtle.clear(self)
        self._jump(self._position)
        self._show()

    def undo(self) -> None:
        if self._history:
            position, self._direction, self._turned, self._pen, marks = self._history.pop()
            self._keep(marks)
            self._jump(position)
            self._show()

    def undobufferentries(self) -> int:
        return len(self._history)

    def setundobuffer(self, size: int | None) -> None:
        self._history = deque(maxlen=max(size or 0, 0))

    def clone(self) -> Turtle:
        twin = copy.copy(self)
        twin._id = self.screen._made = self.screen._made + 1
        twin._marks, twin._known, twin._stamps, twin._filling = 0, {}, {}, False
        twin._history, twin._poly = deque(maxlen=self._history.maxlen), []
        self.screen._turtles.append(twin)
        twin._jump(self._position)
        twin._show()
        return twin

    def begin_poly(self) -> None:
        self._poly, self._tracing_poly = [self._position], True

    def end_poly(self) -> None:
        self._tracing_poly = False

    def get_poly(self) -> tuple[Vec2D, ...]:
        return tuple(self._poly)

    def getscreen(self) -> TurtleScreen:
        return self.screen

    def getturtle(self) -> Turtle:
        return self

    getpen = getturtle
    onclick = onrelease = ondrag = no_events


class RawTurtle(Turtle):
    """A turtle on a screen that the program names. There is only one."""

    def __init__(self, canvas: object = None, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)


Pen, RawPen = Turtle, RawTurtle
_unnamed: list[Turtle] = []


def _turtle() -> Turtle:
    """The turtle that the plain functions move. clearscreen() removes it."""
    if not _unnamed or _unnamed[0] not in Screen().turtles():
        _unnamed[:] = [Turtle()]
    return _unnamed[0]


def _function(name: str, owner: Callable[[], object]) -> Callable[..., Any]:
    def call(*args: Any, **options: Any) -> Any:
        return getattr(owner(), name)(*args, **options)

    call.__name__ = call.__qualname__ = name
    return call


# The turtle comes last, so that clear, reset and onclick are its own.
_functions = {
    name: _function(name, owner)
    for kind, owner in ((TurtleScreen, Screen), (Turtle, _turtle))
    for name in dir(kind)
    if not name.startswith("_")
}
globals().update(_functions)
__all__ = ["Pen", "RawPen", "RawTurtle", "Screen", "Shape", "Terminator", "Turtle", "Vec2D"]
__all__ += ["TurtleGraphicsError", "TurtleScreen", *_functions]  # noqa: PLE0604
for _public in (Shape, Terminator, TurtleGraphicsError, TurtleScreen, Vec2D):
    _public.__module__ = __name__
