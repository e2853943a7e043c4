"""Lets time.sleep() move the clocks on without waiting, since nobody watches a recording."""

from __future__ import annotations

import _thread
import functools
import time
from collections.abc import Callable


def skip_sleeps() -> None:
    really_sleep, skipped = time.sleep, 0.0

    @functools.wraps(really_sleep)
    def sleep(seconds: float) -> None:
        nonlocal skipped
        # Python itself words the error for a bad argument, and other threads need real time.
        if isinstance(seconds, (int, float)) and seconds > 0 and not _thread._count():
            skipped += seconds
        else:
            really_sleep(seconds)

    def ahead(clock: Callable[[], float]) -> Callable[[], float]:
        return functools.wraps(clock)(lambda: clock() + skipped)

    clocks = {name: ahead(getattr(time, name)) for name in ("time", "monotonic", "perf_counter")}
    vars(time).update(clocks, sleep=sleep)
