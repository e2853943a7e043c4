"""The turtle's screen, which is a picture in the page and not a window."""

from __future__ import annotations

import heapq
import time
from collections.abc import Callable
from typing import Any

import sparkler_pictures
from sparkler_pictures import colours, say_once, tape
from sparkler_pictures.geometry import Point, Shape, TurtleGraphicsError, standard_shapes

# The screen of which setup() takes a share.
MONITOR = 1280, 800


def no_events(*_args: object, **_options: object) -> None:
    """Stands in for whatever listens to keys or the mouse."""
    say_once("Keys and mouse clicks do not reach the turtle here: use input() instead.")


def no_images() -> None:
    say_once("The turtle cannot show image files here, so it draws without them.")


class TurtleScreen:
    """Settings that all turtles share."""

    def __init__(self) -> None:
        self._turtles: list[Any] = []
        self._made = 0
        self._current = 0
        self._shapes = standard_shapes()
        self._mode = "standard"
        self._size = 640, 600
        self._canvas = 400, 300
        self._sized = False
        self._title = ""
        self._world: tuple[float, float, float, float] | None = None
        self._timers: list[tuple[float, int, Callable[[], object]]] = []
        self._timers_set = 0
        # The page may still hold the drawing of an earlier program.
        tape.add("wipe")
        self._set_defaults()

    def _set_defaults(self) -> None:
        self._background, self._colormode = "white", 1.0
        self._tracing, self._delay = 1, 10
        self._describe()

    def _describe(self) -> None:
        size = self._size if self._sized else (0, 0)
        tape.add("screen", *size, colours.code_of(self._background), self._title)

    def _pixels(self, point: Point) -> Point:
        x, y = point
        if self._world:
            left, bottom, right, top = self._world
            x = ((x - left) / (right - left) - 0.5) * (self._size[0] - 20)
            y = ((y - bottom) / (top - bottom) - 0.5) * (self._size[1] - 20)
        return tape.short(x), tape.short(y)

    def _colour(self, args: Any) -> str:
        """Check a colour in any of its forms, and return it as a name or a code."""
        colour = args[0] if len(args) == 1 else args
        if isinstance(colour, str):
            if colours.code_of(colour) is None:
                raise TurtleGraphicsError(f"bad color string: {colour}")
            return colour
        try:
            red, green, blue = colour
            rgb = [round(part * 255 / self._colormode) for part in (red, green, blue)]
        except (TypeError, ValueError):
            raise TurtleGraphicsError(f"bad color arguments: {colour}") from None
        if not all(0 <= part <= 255 for part in rgb):
            raise TurtleGraphicsError(f"bad color sequence: {colour}")
        return "#" + bytes(rgb).hex()

    def _told(self, colour: str) -> Any:
        """A colour as the program gets it back."""
        if not colour.startswith("#"):
            return colour
        rgb = colours.channels(colours.code_of(colour) or "")
        return tuple(part * self._colormode / 255 for part in rgb)

    def bgcolor(self, *args: Any) -> Any:
        if not args:
            return self._told(self._background)
        self._background = self._colour(args)
        self._describe()
        return None

    def bgpic(self, picname: str | None = None) -> str:
        if picname not in (None, "nopic"):
            no_images()
        return "nopic"

    def colormode(self, cmode: float | None = None) -> float | None:
        if cmode is None:
            return self._colormode
        if cmode in (1, 255):
            self._colormode = 1.0 if cmode == 1 else 255
        return None

    def title(self, titlestring: object) -> None:
        self._title = str(titlestring)[:200]
        self._describe()

    def setup(
        self, width: float = 0.5, height: float = 0.75, startx: Any = None, starty: Any = None
    ) -> None:
        def side(given: float, whole: int) -> int:
            return int(given * whole if isinstance(given, float) and given <= 1 else given)

        self._size, self._sized = (side(width, MONITOR[0]), side(height, MONITOR[1])), True
        self._describe()

    def screensize(
        self, canvwidth: int | None = None, canvheight: int | None = None, bg: Any = None
    ) -> tuple[int, int] | None:
        if canvwidth is canvheight is bg is None:
            return self._canvas
        self._canvas = canvwidth or self._canvas[0], canvheight or self._canvas[1]
        if bg is not None:
            self.bgcolor(bg)
        return None

    def window_width(self) -> int:
        return self._size[0]

    def window_height(self) -> int:
        return self._size[1]

    def mode(self, mode: str | None = None) -> str | None:
        if mode is None:
            return self._mode
        if mode.lower() not in ("standard", "logo", "world"):
            raise TurtleGraphicsError(f"No turtle-graphics-mode {mode}")
        self._mode, self._world = mode.lower(), None
        self.reset()
        return None

    def setworldcoordinates(self, llx: float, lly: float, urx: float, ury: float) -> None:
        if llx == urx or lly == ury:
            raise TurtleGraphicsError("the world needs a width and a height")
        if self._mode != "world":
            self.mode("world")
        self._world, self._sized = (llx, lly, urx, ury), True
        self._describe()
        for turtle in self._turtles:
            turtle._jump(turtle.position())

    def tracer(self, n: int | None = None, delay: int | None = None) -> int | None:
        if n is None:
            return self._tracing
        self._tracing = int(n)
        self.delay(delay)
        return None

    def delay(self, delay: int | None = None) -> int | None:
        if delay is None:
            return self._delay
        self._delay = int(delay)
        return None

    def update(self) -> None:
        tape.add("frame")

    def clear(self) -> None:
        self._turtles.clear()
        self._current = 0
        tape.add("wipe")
        self._set_defaults()

    def reset(self) -> None:
        for turtle in self._turtles:
            turtle.reset()

    def turtles(self) -> list[Any]:
        return self._turtles

    def getshapes(self) -> list[str]:
        return sorted(self._shapes)

    def register_shape(self, name: str, shape: Any = None) -> None:
        if shape is None or isinstance(shape, str):
            no_images()
            shape = self._shapes["square"]
        self._shapes[name] = shape if isinstance(shape, Shape) else Shape("polygon", shape)

    def textinput(self, title: str, prompt: str) -> str | None:
        try:
            # The prompt is no part of what a test compares, as it would be in a dialog.
            return input(f"{prompt} " if sparkler_pictures.send else "")
        except EOFError:
            return None

    def numinput(
        self,
        title: str,
        prompt: str,
        default: float | None = None,
        minval: float | None = None,
        maxval: float | None = None,
    ) -> float | None:
        while (answer := self.textinput(title, prompt)) is not None:
            try:
                number = float(answer if answer.strip() or default is None else default)
            except ValueError:
                continue
            if (minval is None or number >= minval) and (maxval is None or number <= maxval):
                return number
        return None

    def ontimer(self, fun: Callable[[], object], t: float = 0) -> None:
        self._timers_set += 1
        heapq.heappush(self._timers, (time.monotonic() + t / 1000, self._timers_set, fun))

    def mainloop(self) -> None:
        """Run the timers. Nobody can close the window, so a test must not wait for that."""
        while self._timers and sparkler_pictures.send:
            due, _, action = heapq.heappop(self._timers)
            time.sleep(max(0, due - time.monotonic()) if tape.timed else 0)
            action()
        tape.flush()

    def bye(self) -> None:
        self._timers.clear()

    def getcanvas(self) -> None:
        raise TurtleGraphicsError("there is no tkinter canvas here: the turtle draws in the page")

    addshape = register_shape
    clearscreen = clear
    resetscreen = reset
    exitonclick = done = mainloop
    listen = onkey = onkeypress = onkeyrelease = onclick = onscreenclick = no_events
