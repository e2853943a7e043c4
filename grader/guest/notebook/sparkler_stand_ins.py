"""The parts of IPython.display and nose.tools that notebooks import."""

from __future__ import annotations

import re
import sys
import types
from typing import Any

from sparkler_outputs import Outputs


class Markdown:
    """Text that the page shows as a Markdown cell, which may hold HTML and formulas."""

    def __init__(self, data: object = "", **_: object) -> None:
        self.data = data

    def _repr_markdown_(self) -> str:
        return str(self.data)


class Math(Markdown):
    """A formula."""

    def _repr_markdown_(self) -> str:
        return f"$${str(self.data).strip('$')}$$"


class Image:
    """A picture, which is shown if it is a PNG."""

    def __init__(self, data: object = None, filename: object = None, **_: object) -> None:
        self.data = data or filename
        if isinstance(self.data, str) and "://" not in self.data:
            with open(self.data, "rb") as file:
                self.data = file.read()

    def _repr_png_(self) -> object:
        return self.data if isinstance(self.data, bytes) and self.data[1:4] == b"PNG" else None

    def __repr__(self) -> str:
        return "<Image>" if self._repr_png_() else "[a picture that is not a PNG file]"


def nothing(*_: object, **__: object) -> None:
    """Stand for what only a live page can do."""


def nose_tool(name: str) -> Any:
    """nose's assertions are unittest's under other names."""
    if name.startswith("__") and name != "__all__":
        raise AttributeError(name)
    import unittest

    case = unittest.TestCase()
    methods = [method for method in dir(case) if re.fullmatch("assert[A-Za-z]+", method)]
    tools = {re.sub("[A-Z]", r"_\g<0>", method).lower(): method for method in methods}
    tools |= {"eq_": "assertEqual", "ok_": "assertTrue", "assert_equals": "assertEqual"}
    tools |= {"assert_almost_equals": "assertAlmostEqual", "assert_not_equals": "assertNotEqual"}
    if name == "__all__":
        return list(tools)
    return getattr(case, tools.get(name, f"nose.tools.{name}"))


def module(name: str, **contents: object) -> None:
    sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[name]).update(contents)
    parent, _, own = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own, sys.modules[name])


def install(outputs: Outputs) -> None:
    """Make them importable, whether or not the real ones are installed."""
    shown = {
        "display": outputs.display, "Markdown": Markdown, "HTML": Markdown, "Latex": Markdown,
        "Math": Math, "Image": Image, "clear_output": nothing, "set_matplotlib_formats": nothing,
        "Javascript": nothing,
    }  # fmt: skip
    # Libraries that find no shell do as they would in a script.
    module("IPython", get_ipython=nothing, version_info=(9, 0, 0, ""), __version__="9.0.0")
    module("IPython.core")
    module("IPython.display", **shown)
    module("IPython.core.display", **shown)
    module("nose")
    module("nose.tools", __getattr__=nose_tool)
