"""A turtle's pen and looks, and how the page is told of them."""

from __future__ import annotations

from collections import deque
from typing import Any

import sparkler_pictures
from sparkler_pictures import tape
from sparkler_pictures.colours import code_of
from sparkler_pictures.geometry import Point, TurtleGraphicsError, Vec2D
from sparkler_pictures.screen import TurtleScreen
from sparkler_pictures.walker import Walker

SPEEDS = {"fastest": 0, "fast": 10, "normal": 6, "slow": 3, "slowest": 1}
PLAIN = {
    "shown": True,
    "pendown": True,
    "pencolor": "black",
    "fillcolor": "black",
    "pensize": 1,
    "speed": 3,
    "resizemode": "noresize",
    "stretchfactor": (1.0, 1.0),
    "shearfactor": 0.0,
    "outline": 1,
    "tilt": 0.0,
}


class Pen(Walker):
    """The page numbers the marks that a turtle makes, and _marks keeps count with it."""

    def __init__(self, screen: TurtleScreen, shape: str, undobuffersize: int) -> None:
        super().__init__(screen)
        self._id = screen._made = screen._made + 1
        self._pen: dict[str, Any] = dict(PLAIN)
        self._shape = shape
        self._marks = 0
        self._known: dict[str, object] = {}
        self._history: deque[tuple[Any, ...]] = deque(maxlen=undobuffersize)
        self._poly: list[Vec2D] = []
        self._tracing_poly = False

    def _tell(self, name: str, *values: object) -> None:
        """Select this turtle, and send a setting unless the page has it."""
        if self.screen._current != self._id:
            self.screen._current = self._id
            tape.add("use", self._id)
        if self._known.get(name) != values:
            self._known[name] = values
            tape.add(name, *values)

    def _ready(self) -> None:
        """Bring the page up to date with the pen."""
        if sparkler_pictures.send:
            pen, screen = self._pen, self.screen
            ink = code_of(pen["pencolor"]), tape.short(pen["pensize"])
            self._tell("pen", *ink, int(bool(pen["pendown"])))
            self._tell("pace", pen["speed"], screen._delay if screen._tracing == 1 else 0)

    def _do(self, *operation: object) -> None:
        self._ready()
        tape.add(*operation)

    def _outline(self) -> list[object]:
        """The shape as polygons that point along the x axis."""
        pen = self._pen
        wide, long, shear, tilt, line = 1.0, 1.0, 0.0, 0.0, 1.0
        if pen["resizemode"] == "user":
            wide, long = pen["stretchfactor"]
            shear, tilt, line = pen["shearfactor"], pen["tilt"], pen["outline"]
        elif pen["resizemode"] == "auto":
            wide = long = max(1, pen["pensize"] / 5)
            line = pen["pensize"]

        def place(point: Point) -> list[float]:
            x, y = point[0] * wide, point[1] * long
            return [tape.short(part) for part in Vec2D(x + shear * y, y).rotate(tilt - 90)]

        def colour(own: Any, key: str) -> str | None:
            return code_of(pen[key] if own is None else self.screen._colour([own]))

        return [
            [colour(fill, "fillcolor"), colour(edge, "pencolor"), tape.short(line)]
            + [part for point in points for part in place(point)]
            for points, fill, edge in self.screen._shapes[self._shape].parts
        ]

    def _show(self) -> None:
        if sparkler_pictures.send:
            self._tell("look", self._outline() if self._pen["shown"] else [])

    def _begin(self) -> None:
        state = self._position, self._direction, self._turned, self._pen, self._marks
        self._history.append(state)

    def _move(self, to: Vec2D) -> None:
        self._do(*self.screen._pixels(to))
        self._position = to
        self._marks += bool(self._pen["pendown"])
        if self._tracing_poly:
            self._poly.append(to)

    def _turn(self, degrees: float) -> None:
        super()._turn(degrees)
        self._ready()
        tape.turn(self._turned, self._pen["speed"] == 0 or self.screen._tracing != 1)

    def _jump(self, to: Vec2D) -> None:
        self._position = to
        self._do("jump", *self.screen._pixels(to), tape.short(self._turned))

    def pen(self, pen: dict[str, Any] | None = None, **pendict: Any) -> dict[str, Any] | None:
        changes = {**(pen or {}), **pendict}
        if not changes:
            return dict(self._pen)
        for key in {"pencolor", "fillcolor"} & changes.keys():
            changes[key] = self.screen._colour([changes[key]])
        self._begin()
        self._pen = {**self._pen, **changes}
        if "shown" in changes or (self._pen["shown"] and changes.keys() - {"pendown", "speed"}):
            self._show()
        return None

    def _setting(self, key: str, value: Any) -> Any:
        return self._pen[key] if value is None else self.pen({key: value})

    def penup(self) -> None:
        self.pen(pendown=False)

    def pendown(self) -> None:
        self.pen(pendown=True)

    def isdown(self) -> bool:
        return bool(self._pen["pendown"])

    def pensize(self, width: float | None = None) -> Any:
        return self._setting("pensize", width)

    def speed(self, speed: Any = None) -> Any:
        if speed is not None:
            speed = SPEEDS.get(speed, speed)
            speed = round(speed) if 0.5 < speed < 10.5 else 0
        return self._setting("speed", speed)

    def _paint(self, key: str, args: Any) -> Any:
        if not args:
            return self.screen._told(self._pen[key])
        return self.pen({key: self.screen._colour(args)})

    def pencolor(self, *args: Any) -> Any:
        return self._paint("pencolor", args)

    def fillcolor(self, *args: Any) -> Any:
        return self._paint("fillcolor", args)

    def color(self, *args: Any) -> Any:
        if not args:
            return self.pencolor(), self.fillcolor()
        edge, fill = args if len(args) == 2 else [self.screen._colour(args)] * 2
        return self.pen(pencolor=edge, fillcolor=fill)

    def showturtle(self) -> None:
        self.pen(shown=True)

    def hideturtle(self) -> None:
        self.pen(shown=False)

    def isvisible(self) -> bool:
        return bool(self._pen["shown"])

    def shape(self, name: str | None = None) -> str | None:
        if name is None:
            return self._shape
        if name not in self.screen._shapes:
            raise TurtleGraphicsError(f"There is no shape named {name}")
        self._shape = name
        self._show()
        return None

    def resizemode(self, rmode: str | None = None) -> Any:
        return self._setting("resizemode", rmode)

    def shapesize(
        self,
        stretch_wid: float | None = None,
        stretch_len: float | None = None,
        outline: float | None = None,
    ) -> Any:
        (wide, long), line = self._pen["stretchfactor"], self._pen["outline"]
        if stretch_wid is stretch_len is outline is None:
            return wide, long, line
        if 0 in (stretch_wid, stretch_len):
            raise TurtleGraphicsError("stretch_wid/stretch_len must not be zero")
        stretch = stretch_wid or wide, stretch_len or stretch_wid or long
        line = line if outline is None else outline
        return self.pen(resizemode="user", stretchfactor=stretch, outline=line)

    def shearfactor(self, shear: float | None = None) -> Any:
        if shear is None:
            return self._pen["shearfactor"]
        return self.pen(resizemode="user", shearfactor=shear)

    def tiltangle(self, angle: float | None = None) -> Any:
        if angle is None:
            return self._pen["tilt"] * self._circle / 360 % self._circle
        return self.pen(resizemode="user", tilt=angle * 360 / self._circle)

    def tilt(self, angle: float) -> None:
        self.tiltangle(self.tiltangle() + angle)

    pu = up = penup
    pd = down = pendown
    width = pensize
    st = showturtle
    ht = hideturtle
    turtlesize = shapesize
    settiltangle = tiltangle
