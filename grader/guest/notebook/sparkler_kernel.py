"""Runs a notebook's cells in one namespace, as IPython does."""

from __future__ import annotations

import ast
import builtins
import linecache
import math
import os
import sys
import traceback
import types

# Bound now, since a cell may replace the originals.
from builtins import compile, eval
from typing import Any

import sparkler_stand_ins
from sparkler_magics import Magics, translate
from sparkler_outputs import Outputs, is_a

WORK = os.getcwd() + "/"
CELL = "Cell "
LONGEST_TRACEBACK = 8000
AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
CO_COROUTINE = 0x80


class Kernel:
    """A notebook's variables, and the running of code among them."""

    def __init__(self, outputs: Outputs) -> None:
        self.outputs = outputs
        # The number that the last cell ended in, if it did.
        self.number: float | None = None
        self.cell = 0
        self.loop: Any = None
        self.runner = sys.modules["__main__"]
        sys.modules["__main__"] = types.ModuleType("__main__")
        self.names = vars(sys.modules["__main__"])
        sys.path.insert(0, WORK.rstrip("/"))
        self.magics = Magics(self)
        vars(builtins).update(display=outputs.display, get_ipython=lambda: self.magics)
        sparkler_stand_ins.install(outputs)

    def run(self, number: int, source: str, guard: Any = None) -> BaseException | None:
        """Run a cell and show what it gives. Return what it raised."""
        self.cell, self.number, self.outputs.cell_text = number, None, 0
        failure: BaseException | None = None
        try:
            try:
                self.show(self.evaluate(source, f"{CELL}{number}", guard), source)
            finally:
                self.outputs.show_figures()
        except BaseException as error:  # noqa: BLE001
            failure = error
            self.outputs.block("error", self.explain(error).rstrip("\n"))
        self.outputs.flush()
        return failure

    def evaluate(self, source: str, name: str, guard: Any = None) -> Any:
        """Run code, and return the value of its last line."""
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        tree = translate(source, name)
        if guard:
            tree = guard.visit(tree)
        last = tree.body[-1] if tree.body else None
        if not isinstance(last, ast.Expr):
            return self.execute(compile(tree, name, "exec", AWAIT, dont_inherit=True))
        tree.body.pop()
        self.execute(compile(tree, name, "exec", AWAIT, dont_inherit=True))
        value = ast.Expression(last.value)
        return self.execute(compile(value, name, "eval", AWAIT, dont_inherit=True))

    def execute(self, code: types.CodeType) -> Any:
        result = eval(code, self.names)
        if not code.co_flags & CO_COROUTINE:
            return result
        import asyncio

        self.loop = self.loop or asyncio.new_event_loop()
        return self.loop.run_until_complete(result)

    def show(self, value: Any, source: str) -> None:
        if value is None or source.rstrip().endswith(";"):
            return
        self.names["_"] = value
        if type(value) in (int, float) or is_a(value, "numpy", "number"):
            number = float(max(min(value, 1e300), -1e300))
            self.number = 0 if math.isnan(number) else number
        # An open figure is about to be shown anyway.
        pyplot: Any = sys.modules.get("matplotlib.pyplot")
        is_open = pyplot and is_a(value, "matplotlib.figure", "Figure") and pyplot.get_fignums()
        if not is_open:
            self.outputs.display(value)

    def explain(self, error: BaseException) -> str:
        """Return a traceback of the notebook's own frames."""
        report = traceback.TracebackException.from_exception(error)
        link: traceback.TracebackException | None = report
        while link:
            link.stack[:] = [f for f in link.stack if f.filename.startswith((CELL, WORK))]
            link = link.__cause__ or link.__context__
        return "".join(report.format()).replace(f'File "{WORK}', 'File "')[-LONGEST_TRACEBACK:]

    def headline(self, error: BaseException, message: str) -> str:
        """Add its line to an assert that has no message of its own."""
        if isinstance(error, MemoryError):
            return "The program went over the memory limit."
        frames = traceback.extract_tb(error.__traceback__)
        if type(error) is AssertionError and not error.args and frames[-1].line:
            return f"{message}: {frames[-1].line}"
        return message
