"""Gathers the turtle's drawing operations and sends them in batches.

The program never waits for the drawing: the page plays it at the turtle's speed.
"""

from __future__ import annotations

import atexit
import time
from _thread import RLock, allocate_lock, start_new_thread
from typing import Any

import sparkler_pictures

BATCH = 250
LINGER = 0.02

_operations: list[list[Any]] = []
_lock = RLock()
_due = allocate_lock()
_started = False
# The stepper flushes at each step, and so turns the timer off.
timed = True


def flush() -> None:
    """Send what has gathered."""
    with _lock:
        if _operations and sparkler_pictures.send:
            batch = _operations[:]
            _operations.clear()
            sparkler_pictures.send({"kind": "turtle", "ops": batch})


def _flush_when_due() -> None:
    while _due.acquire():
        time.sleep(LINGER)
        flush()


def _is_step(at: int, length: int) -> bool:
    found = _operations[at] if len(_operations) >= -at else [""]
    return len(found) == length and not isinstance(found[0], str)


def turn(heading: float, unseen: bool) -> None:
    """Add a turn. Of turns that nobody sees happen, only the last counts."""
    with _lock:
        if unseen and _is_step(-1, 1):
            del _operations[-1]
        elif unseen and _is_step(-1, 2) and _is_step(-2, 1):
            del _operations[-2]
        add(short(heading))


def add(*operation: Any) -> None:
    """Add an operation. It is sent shortly, even if the program then sleeps or reads."""
    global _started
    if not sparkler_pictures.send:
        return
    with _lock:
        _operations.append(list(operation))
        if len(_operations) >= BATCH:
            flush()
        if timed and not _started:
            _started = True
            atexit.register(flush)
            start_new_thread(_flush_when_due, ())
        if _due.locked():
            _due.release()


def short(number: float) -> float:
    """A number in few digits, since pictures count toward the output limit."""
    number = round(max(-1e9, min(1e9, float(number))), 1)
    return int(number) if number.is_integer() else number
