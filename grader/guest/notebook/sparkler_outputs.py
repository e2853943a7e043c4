"""Turns what a notebook prints and displays into outputs, as docs/notebooks.md lists them."""

from __future__ import annotations

import base64
import io
import os
import sys
from _thread import RLock
from collections.abc import Callable
from typing import Any

import sparkler_pictures

Output = dict[str, Any]

# A cell's text is cut here, so that one flood leaves room for the other cells.
CELL_TEXT = 30_000
# A little more than the host keeps, so that it can say that there was more.
RUN_TEXT, RUN_PICTURES = 300_000, 2_500_000
LARGEST_PICTURE = 700_000


class Stream(io.TextIOBase):
    """sys.stdout or sys.stderr."""

    encoding = "utf-8"

    def __init__(self, outputs: Outputs, kind: str) -> None:
        self.outputs, self.kind, self.real = outputs, kind, getattr(sys, kind)

    def write(self, text: str) -> int:
        self.outputs.write(self, "" + text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self.real.fileno())

    def flush(self) -> None:
        self.outputs.flush()


class Outputs:
    """Passes outputs to send, in order.

    With echo, their text also goes to the real streams. spill is a file that
    gets what is written past sys.stdout, as by another program.
    """

    def __init__(self, send: Callable[[Output], None], echo: bool = False, spill: int = -1) -> None:
        self.send, self.echo, self.spill = send, echo, spill
        self.lock = RLock()
        self.kind, self.pending, self.spilled = "stdout", "", 0
        self.cell_text, self.text, self.pictures, self.shown = 0, 0, 0, 0
        self.complained = False
        self.stdout, self.stderr = Stream(self, "stdout"), Stream(self, "stderr")
        sys.stdout, sys.stderr = self.stdout, self.stderr
        sparkler_pictures.send, sparkler_pictures.printed_tables = self.picture, False

    def write(self, stream: Stream, text: str) -> None:
        with self.lock:
            if self.echo:
                stream.real.write(text)
            if text and stream is self.stderr:
                self.complained = True
            if stream.kind != self.kind:
                self.flush()
            self.kind, self.pending = stream.kind, self.pending + text
            if "\n" in text or len(self.pending) > CELL_TEXT:
                self.flush()

    def flush(self) -> None:
        with self.lock:
            if self.echo:
                self.stdout.real.flush()
                self.stderr.real.flush()
            if self.spill >= 0 and (size := os.fstat(self.spill).st_size) > self.spilled:
                data = os.pread(self.spill, CELL_TEXT + 1, self.spilled)
                self.spilled = size
                self.say("stdout", data.decode(errors="replace"))
            text, self.pending = self.pending, ""
            self.say(self.kind, text)

    def say(self, kind: str, text: str) -> None:
        room = CELL_TEXT - (0 if kind == "error" else self.cell_text)
        if not text or room < 0 or self.text > RUN_TEXT:
            return
        if len(text) > room:
            text = text[:room] + "\n[… the rest of this cell's text is left out …]\n"
        self.cell_text += len(text)
        self.text += len(text)
        self.send({"kind": kind, "text": text})

    def block(self, kind: str, text: str) -> None:
        """Show text that stands by itself."""
        self.flush()
        if self.echo:
            print(text, file=(self.stderr if kind == "error" else self.stdout).real, flush=True)
        self.say(kind, text)

    def picture(self, message: Output) -> None:
        if message["kind"] == "turtle":
            return
        self.flush()
        self.shown += 1
        if len(message.get("png", "")) > LARGEST_PICTURE:
            self.say("value", "[a picture that is too large to show]")
        elif self.pictures <= RUN_PICTURES:
            self.pictures += len(str(message))
            self.send(message)

    def display(self, *values: Any, **_: object) -> None:
        """Show values as Jupyter would."""
        for value in values:
            shown = self.shown
            if is_a(value, "pandas", "DataFrame"):
                from sparkler_pictures.tables import send_table

                send_table(value)
                if self.echo and self.shown > shown:
                    print(repr(value), file=self.stdout.real, flush=True)
            elif is_a(value, "matplotlib.figure", "Figure"):
                from sparkler_pictures.plots import picture_of

                self.picture(picture_of(value))
            elif png := rich(value, "png"):
                encoded = base64.b64encode(png).decode() if isinstance(png, bytes) else str(png)
                self.picture({"kind": "image", "png": encoded})
            if self.shown > shown:
                continue
            marked = rich(value, "markdown") or rich(value, "latex")
            if not marked and not is_a(value, "pandas", "DataFrame"):
                marked = rich(value, "html")
            self.block("markdown" if marked else "value", str(marked or repr(value)))

    def show_figures(self) -> None:
        """Show and close the figures that a cell has left open."""
        pyplot: Any = sys.modules.get("matplotlib.pyplot")
        if not hasattr(pyplot, "get_fignums"):
            return
        figures = [pyplot.figure(number) for number in pyplot.get_fignums()]
        fresh = [f for f in figures if f.stale or not getattr(f.canvas.manager, "picture", 0)]
        pyplot.close("all")
        self.display(*[figure for figure in fresh if figure.axes])


def is_a(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def rich(value: object, form: str) -> object:
    method = getattr(type(value), f"_repr_{form}_", None)
    return method(value) if callable(method) else None
