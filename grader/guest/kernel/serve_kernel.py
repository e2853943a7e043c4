"""Runs the cells that the host sends, one line of JSON each, in one namespace.

Cells write to the real streams, and reports.go describes what is put among their output.
"""

from __future__ import annotations

import importlib
import json
import os
import re
import signal
import sys
from typing import Any

import sparkler_magics
from sparkler_commands import Commands
from sparkler_displays import Displays, add_stand_ins
from sparkler_kernel import WORK, Kernel

# A piece fits one atomic write to a pipe, so no thread or child can write into it.
PIECE = 4000


class Service(Kernel):
    """A kernel that takes its folder and its environment from each request."""

    def __init__(self) -> None:
        self.streams, self.pid, self.mark = (os.dup(1), os.dup(2)), os.getpid(), ""
        self.displays = Displays(lambda display: self.report({"display": display}))
        super().__init__(self.displays)
        self.magics = Commands(self)
        add_stand_ins()
        sys.path[0], sys.argv[:] = "", [""]
        self.running = False
        self.base: dict[str, str] = dict(os.environ)
        self.given: dict[str, str] = {}
        self.imported: dict[str, tuple[str, float]] = {}
        self.modules = len(sys.modules)

    def report(self, message: dict[str, Any], stream: int = 0) -> None:
        text = json.dumps(message)
        with self.displays.lock:
            for at in range(0, len(text), PIECE):
                flags = ("-" if at else "^") + ("+" if at + PIECE < len(text) else ".")
                piece = f"\x1e{self.mark}{flags}{text[at : at + PIECE]}\n"
                os.write(self.streams[stream], piece.encode())

    def interrupt(self, *_: object) -> None:
        if self.running:
            raise KeyboardInterrupt

    def show(self, value: Any, source: str) -> None:
        self.displays.result = value
        try:
            super().show(value, source)
        finally:
            self.displays.result = None

    def explain(self, error: BaseException) -> str:
        if isinstance(error, SystemExit):
            return "" if isinstance(error.code, (int, type(None))) else str(error.code)
        return super().explain(error)

    def set_environment(self, wanted: dict[str, str]) -> None:
        """Change only what the host has changed, so that a cell's own settings last."""
        for name in self.given.keys() - wanted.keys():
            os.environ.pop(name, None)
            os.environ.update({name: self.base[name]} if name in self.base else {})
        os.environ.update(wanted.items() - self.given.items())
        self.given = wanted
        folders = wanted.get("PYTHONPATH", "").split(":")
        sys.path[1:1] = [folder for folder in folders if folder not in sys.path]

    def note_imports(self) -> None:
        if self.modules == len(sys.modules):
            return
        self.modules = len(sys.modules)
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if type(module) is type(sys) else None
            if isinstance(file, str) and file.startswith(WORK) and "-packages/" not in file:
                self.imported.setdefault(name, (file, changed_at(file)))

    def forget_edited(self) -> None:
        """Have the workspace's modules read again by the next import, if one has changed."""
        importlib.invalidate_caches()
        if any(changed_at(file) != then for file, then in self.imported.values()):
            for name in self.imported:
                sys.modules.pop(name, None)
            self.imported, self.modules = {}, 0

    def serve(self, request: dict[str, Any]) -> None:
        self.mark = request["mark"]
        failure: BaseException | None
        try:
            signal.signal(signal.SIGINT, self.interrupt)
            self.set_environment(request["env"] or {})
            self.forget_edited()
            os.chdir(request["dir"])
            self.running = True
            self.report({"began": True})
            failure = self.run(self.cell + 1, request["code"])
            self.running = False
        except BaseException as error:  # noqa: BLE001
            self.running, failure = False, error
            self.displays.block("error", self.explain(error).rstrip("\n"))
        if os.getpid() != self.pid:
            os._exit(status_of(failure))  # a child that the cell forked
        self.note_imports()
        ending: dict[str, Any] = {"exit": status_of(failure)}
        if failure is not None:
            ending["raised"] = type(failure).__name__
        self.report(ending)
        self.report(ending, 1)


def changed_at(file: str) -> float:
    try:
        return os.stat(file).st_mtime
    except OSError:
        return 0


def status_of(failure: BaseException | None) -> int:
    if isinstance(failure, SystemExit):
        return failure.code & 255 if isinstance(failure.code, int) else int(failure.code is not None)
    return int(failure is not None)


def main() -> None:
    # A sandbox may have a network, so pip speaks for itself.
    sparkler_magics.INSTALL = re.compile("(?!)")
    with open(os.dup(0), "rb") as requests:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        service = Service()
        for line in requests:
            service.serve(json.loads(line))
    os._exit(0)
