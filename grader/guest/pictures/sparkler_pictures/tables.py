"""Shows printed and echoed pandas tables in the page. The text is printed as usual."""

from __future__ import annotations

import sys
from typing import Any

import sparkler_pictures

MAX_ROWS, MAX_COLUMNS, MAX_CELL = 60, 30, 80
# Past this many bytes of tables only their text is printed, so that tables
# never bring a program to its output limit much sooner.
BUDGET = 200_000
GAP = "…"

_spent = 0


def _text(value: object) -> str:
    if isinstance(value, tuple):
        text = ", ".join(map(_text, value))
    elif isinstance(value, float):
        text = "NaN" if value != value else str(round(value, 6) or value)  # noqa: PLR0124
    else:
        text = "" if value is None else str(value)
    return text if len(text) <= MAX_CELL else text[: MAX_CELL - 1] + GAP


def _ends(count: int, most: int) -> list[int | None]:
    """Positions to show: all, or both ends with None for the gap."""
    if count <= most:
        return list(range(count))
    return [*range(most // 3), None, *range(count - most // 3, count)]


def send_table(frame: Any) -> None:
    """Show a DataFrame, while there is room for tables."""
    global _spent
    if _spent > BUDGET or not sparkler_pictures.send:
        return
    height, width = frame.shape
    rows, columns = _ends(height, MAX_ROWS), _ends(width, MAX_COLUMNS)
    shown = [row for row in rows if row is not None]
    table = [[_text(tuple(name for name in frame.index.names if name is not None))]]
    table += [[GAP if row is None else _text(frame.index[row])] for row in rows]
    for column in columns:
        table[0].append(GAP if column is None else _text(frame.columns[column]))
        cells = iter(() if column is None else frame.iloc[shown, column].tolist())
        for line, row in zip(table[1:], rows):
            cell = GAP if row is None else next(cells, GAP)
            line.append("None" if cell is None else _text(cell))
    _spent += sum(len(ascii(line)) for line in table)
    sparkler_pictures.send({"kind": "table", "cells": table, "rows": height, "columns": width})


def watch(pandas: Any) -> None:
    """Have print and the REPL's echo show a DataFrame as a table as well."""
    frame_type = getattr(pandas, "DataFrame", None)
    if frame_type is None:
        return
    echo = sys.displayhook

    def show(frame: Any) -> None:
        try:
            send_table(frame)
        except Exception:  # noqa: BLE001
            sparkler_pictures.say_once("This table can be shown as text only.")

    def display(value: object) -> None:
        echo(value)
        if isinstance(value, frame_type):
            show(value)

    # print and f-strings ask for str. An error message or a list of frames asks for repr.
    def to_text(frame: Any) -> str:
        text = repr(frame)
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("pandas."):
            show(frame)
        return text

    sys.displayhook = display
    frame_type.__str__ = to_text
