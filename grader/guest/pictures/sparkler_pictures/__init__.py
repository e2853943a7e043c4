"""Sends a program's pictures to the page. docs/pictures.md describes the messages."""

from __future__ import annotations

import os
import sys
from _thread import RLock
from collections.abc import Callable

# A piece fits one atomic write to a pipe, and little is lost when Ctrl-C cuts one short.
PIECE = 4000

_writing = RLock()
_said: set[str] = set()


def to_terminal(message: dict[str, object], sequence: int = 7770) -> None:
    """Write a message where the page's terminal finds it."""
    import json

    text = json.dumps(message, separators=(",", ":")).replace("\x7f", "\\u007f")
    with _writing:
        for start in range(0, len(text), PIECE):
            flag = "+" if start + PIECE < len(text) else "."
            first = "^" if start == 0 else "-"
            data = f"\x1b]{sequence};{first}{flag}{text[start : start + PIECE]}\a".encode()
            while data:
                data = data[os.write(1, data) :]


# None where nobody watches, as in grading. The stepper puts its own receiver here.
send: Callable[[dict[str, object]], None] | None = (
    to_terminal if os.environ.get("SPARKLER_PICTURES") == "1" else None
)
# A notebook shows a table only where it is displayed.
printed_tables = True


def say_once(text: str) -> None:
    """Tell the student of something that cannot work here."""
    if text not in _said:
        _said.add(text)
        print(text, file=sys.stderr)
