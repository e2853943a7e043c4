"""Writes a line of JSON for each step of a program. trace.go describes the steps."""

from __future__ import annotations

import dis
import json
import os
import sys
from types import CodeType, FrameType
from typing import Any, NoReturn

from sparkler_memory import Memory, clip
from sparkler_pictures import tape

# Flags of code objects. Importing them from inspect would double the time to start.
CO_OPTIMIZED, CO_GENERATOR = 0x1, 0x20
MAX_CALLS = 20
MAX_PRINTED = 100_000
# Describing a step takes a few calls of its own, which are not the program's to pay for.
HEADROOM = 100

# In Python 3.11, `while True: pass` is a jump to itself that is never reported as a line.
_SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1]) if sys.version_info[:2] == (3, 11) else b""

_NAMES = {
    "<listcomp>": "list comprehension",
    "<setcomp>": "set comprehension",
    "<dictcomp>": "dict comprehension",
    "<genexpr>": "generator expression",
    "<lambda>": "lambda",
}


def describe(error: BaseException) -> str:
    try:
        message = str(error)
    except Exception:  # noqa: BLE001
        message = ""
    return clip(type(error).__name__ + (f": {message}" if message else ""), 300)


class Recorder:
    """Follows the frames of the program's own files."""

    def __init__(self, files: dict[str, str], main: dict[str, Any], limits: dict[str, int]) -> None:
        """files maps each path to the author's name for it, and main is the first module."""
        self._files, self._main = files, main
        modules = {name.removesuffix(".py").removesuffix("/__init__") for name in files.values()}
        self._memory = Memory({main["__name__"], *(name.replace("/", ".") for name in modules)})
        self._steps, self._bytes = limits["steps"], limits["bytes"]
        self._printed = 0
        self._pending: dict[str, Any] = {}
        self._raising = False
        self._process = os.getpid()
        # What goes past sys.stdout must not break into the trace.
        self._out = open(os.dup(1), "w")  # noqa: SIM115
        os.dup2(2, 1)

    def note(self, stream: str, text: str) -> None:
        """Keep printed or typed text for the next step."""
        pieces = self._pending.setdefault("output", [])
        text = text[: MAX_PRINTED + 1 - self._printed]
        if pieces and pieces[-1]["stream"] == stream:
            pieces[-1]["text"] += text
        elif text:
            pieces.append({"stream": stream, "text": text})
        self._printed += len(text)
        if self._printed > MAX_PRINTED:
            self.stop("size_limit")

    def picture(self, message: dict[str, object]) -> None:
        self._pending.setdefault("pictures", []).append(message)

    def start_here(self) -> None:
        """Have the page open at the next step."""
        self._pending["start"] = True

    def _write(self, record: dict[str, Any]) -> None:
        line = json.dumps(record, separators=(",", ":")) + "\n"
        self._bytes -= len(line)
        if self._bytes < 0:
            line = '{"ending":"size_limit"}\n'
        if os.getpid() == self._process:
            self._out.write(line)
            self._out.flush()
        if self._bytes < 0:
            os._exit(0)

    def _follows(self, code: CodeType) -> bool:
        # Stepping through a class's body would only list its methods.
        is_class = not code.co_flags & CO_OPTIMIZED and code.co_name != "<module>"
        return code.co_filename in self._files and not is_class

    def _stack(self, top: FrameType | None) -> dict[str, Any]:
        calls: list[FrameType] = []
        while top:
            if self._follows(top.f_code):
                calls.append(top)
            top = top.f_back
        calls.reverse()
        hidden = max(len(calls) - MAX_CALLS, 0)
        shown = list(enumerate(calls))
        del shown[2 : 2 + hidden]
        modules = {id(self._main): self._main} | {id(f.f_globals): f.f_globals for _, f in shown}
        lines = {id(f.f_globals): f.f_lineno for _, f in shown if f.f_code.co_name == "<module>"}
        stack = []
        for key, variables in modules.items():
            if file := self._files.get(str(variables.get("__file__"))):
                about = {"kind": "globals", "name": clip(file), "line": lines.get(key) or 0}
                stack.append(self._memory.frame(("globals", key), about, variables))
        for depth, frame in shown:
            if (name := frame.f_code.co_name) != "<module>":
                about = {"kind": "call", "name": clip(_NAMES.get(name, name))}
                about["line"] = frame.f_lineno or 0
                place = depth, id(frame.f_code)
                stack.append(self._memory.frame(place, about, dict(frame.f_locals)))
        return {"stack": stack, "hidden": hidden} if hidden else {"stack": stack}

    def step(self, event: str, frame: FrameType | None, *value: object, error: str = "") -> None:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + HEADROOM)
        try:
            step: dict[str, Any] = {"event": event, **self._stack(frame)}
            if frame:
                step |= {"file": self._files[frame.f_code.co_filename], "line": frame.f_lineno or 0}
            if value:
                step["value"] = self._memory.slot("", value[0])
            if error:
                step["error"] = error
            tape.flush()
            pending, self._pending = self._pending, {}
            self._write({**step, **pending, "changed": self._memory.changes()})
        finally:
            try:
                sys.setrecursionlimit(limit)
            except RecursionError:
                raise RecursionError("maximum recursion depth exceeded") from None

    def stop(self, ending: str) -> NoReturn:
        """Add a last step where the program stands, and end it."""
        sys.settrace(None)
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename not in self._files:
            frame = frame.f_back
        self.step("stop", frame)
        self.finish(ending)

    def finish(self, ending: str) -> NoReturn:
        self._write({"ending": ending})
        os._exit(0)

    def trace(self, frame: FrameType, event: str, argument: Any) -> Any:
        """The function for sys.settrace."""
        code = frame.f_code
        is_function = code.co_flags & CO_OPTIMIZED
        if not self._follows(code):
            return None
        if event == "call" and _SPIN and _SPIN in code.co_code:
            frame.f_trace_opcodes = True
        if event == "opcode":
            if not code.co_code.startswith(_SPIN, frame.f_lasti):
                return self.trace
            event = "line"
        if self._steps <= 1:
            self.stop("step_limit")
        operation = dis.opname[code.co_code[frame.f_lasti]] if event[0] in "re" else ""
        if event == "line" or (event == "call" and is_function):
            self._raising = False
            self.step(event, frame)
        elif event == "return" and is_function and operation.startswith("RETURN"):
            self.step("return", frame, argument)
        elif event == "return" and code.co_flags & CO_GENERATOR and not self._raising:
            self.step("yield", frame, argument)
        elif event == "exception":
            self._raising = True
            ends_loop = argument[0] is StopIteration and not operation.startswith(("CALL", "RAISE"))
            if ends_loop or argument[0] in (GeneratorExit, SystemExit):
                return self.trace
            self.step("exception", frame, error=describe(argument[1]))
        else:
            return self.trace
        self._steps -= 1
        return self.trace
