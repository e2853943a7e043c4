"""Standard streams that note what passes through them."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable
from typing import Any

Note = Callable[[str, str], None]


class _Output(io.RawIOBase):
    def __init__(self, name: str, note: Note) -> None:
        self._name, self._note = name, note
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        self._note(self._name, self._decoder.decode(bytes(data)))
        return len(data)


class _Input(io.RawIOBase):
    """Hands over a line at a time, so that each is noted at the step that reads it."""

    def __init__(self, note: Note, at_end: Callable[[], None]) -> None:
        self._note, self._at_end = note, at_end
        self._source = open(0, "rb", closefd=False)  # noqa: SIM115

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        line = self._source.readline(len(buffer))
        if not line:
            self._at_end()
        self._note("stdin", line.decode(errors="replace"))
        buffer[: len(line)] = line
        return len(line)


def output(name: str, note: Note) -> io.TextIOWrapper:
    raw: Any = _Output(name, note)
    errors = "backslashreplace" if name == "stderr" else "surrogateescape"
    return io.TextIOWrapper(raw, "utf-8", errors, write_through=True)


def typed(note: Note, at_end: Callable[[], None]) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedReader(_Input(note, at_end)), "utf-8", "surrogateescape")
