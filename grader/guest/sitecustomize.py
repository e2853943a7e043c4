"""Flush each line as a terminal would, so that a killed program's output is kept."""

import io
import sys

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(line_buffering=True)
