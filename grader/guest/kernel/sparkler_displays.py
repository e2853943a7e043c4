"""Turns what a cell displays into all the forms that it has, as Jupyter's kernel does."""

from __future__ import annotations

import base64
import contextlib
import json
import os
import sys
from _thread import RLock
from collections.abc import Callable
from typing import Any

import sparkler_pictures
from sparkler_outputs import Output, Outputs, is_a, rich

MAX_ROWS = 1000
LONGEST_TEXT = 100_000


class Displays(Outputs):
    """Outputs that leave the real streams in place."""

    def __init__(self, send: Callable[[Output], None]) -> None:
        self.send, self.lock = send, RLock()
        # The value of the cell's last line, while that is being shown.
        self.result: object = None
        sparkler_pictures.send, sparkler_pictures.printed_tables = self.picture, False

    def flush(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()

    def block(self, kind: str, text: str) -> None:
        self.flush()
        if kind != "error":
            self.send({"text": text, "html" if text.lstrip()[:1] == "<" else kind: text})
        elif text:
            with contextlib.suppress(OSError):
                os.write(2, text.encode(errors="replace") + b"\n")

    def picture(self, message: Output) -> None:
        if "png" in message:
            self.flush()
            self.send({"text": message.get("text") or "<Figure>", "png": message["png"]})

    def display(self, *values: Any, **_: object) -> None:
        for value in values:
            forms = {form: shown for form, shown in forms_of(value).items() if shown is not None}
            self.flush()
            self.send({**forms, "is_result": value is self.result})


def forms_of(value: Any) -> Output:
    forms: Output = {"text": repr(value)[:LONGEST_TEXT]}
    for form in ("html", "markdown", "svg", "png", "json"):
        shown = rich(value, form)
        # Such a method may add metadata.
        forms[form] = shown[0] if isinstance(shown, tuple) else shown
    forms["markdown"] = forms["markdown"] or rich(value, "latex")
    if isinstance(forms["png"], bytes):
        forms["png"] = base64.b64encode(forms["png"]).decode()
    for form in ("html", "markdown", "svg", "png"):
        forms[form] = forms[form] if isinstance(forms[form], str) else None
    forms["json"] = as_json(value if type(value) in (dict, list) else forms["json"])
    if is_a(value, "pandas", "DataFrame"):
        table = value.head(MAX_ROWS).to_json(orient="split", date_format="iso", default_handler=str)
        forms["dataframe"] = {**json.loads(table), "rows": len(value)}
    elif is_a(value, "matplotlib.figure", "Figure"):
        from sparkler_pictures.plots import picture_of

        forms["png"] = picture_of(value)["png"]
    return forms


def as_json(value: object) -> object:
    try:
        return value if len(json.dumps(value, allow_nan=False)) <= 10 * LONGEST_TEXT else None
    except (TypeError, ValueError, RecursionError):
        return None


def stand_in(name: str) -> type:
    """Make IPython's class for data in one form."""

    def keep(self: Any, data: object = "", **_: object) -> None:
        self.data = data

    methods = {f"_repr_{name.lower()}_": lambda self: self.data, "__repr__": lambda _: f"<{name}>"}
    return type(name, (), {"__init__": keep, **methods})


def add_stand_ins() -> None:
    """Tell apart the forms that a notebook's page shows alike."""
    classes = {name: stand_in(name) for name in ("HTML", "SVG", "JSON")}
    for module in ("IPython.display", "IPython.core.display"):
        vars(sys.modules[module]).update(classes)
