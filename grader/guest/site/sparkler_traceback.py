"""Prints a traceback as Python would, with the program's own frames and file names alone."""

from __future__ import annotations

import io
import sys
from types import TracebackType

FOREIGN = ('File "/build/', 'File "<frozen importlib', 'File "<frozen runpy')


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    real, caught = sys.stderr, io.StringIO()
    sys.stderr = caught
    try:
        sys.__excepthook__(kind, error, trace)
    finally:
        sys.stderr = real
    real.write(cleaned(caught.getvalue()))
    real.flush()


def cleaned(traceback: str) -> str:
    kept: list[str] = []
    skipping = False
    for line in traceback.splitlines(keepends=True):
        skipping = line.lstrip().startswith(FOREIGN) or (skipping and line.startswith("    "))
        if not skipping:
            kept.append(line.replace('  File "/work/', '  File "', 1))
    return "".join(kept)
