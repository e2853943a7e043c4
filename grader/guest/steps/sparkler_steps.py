"""Runs a program under the recorder, as steps.json beside this file says."""

from __future__ import annotations

import json
import os
import random
import sys
import types
from typing import Any

import sparkler_clock
import sparkler_pictures
import sparkler_streams
import sparkler_traceback
from sparkler_pictures import tape
from sparkler_recorder import Recorder, describe


def make_call(call: str, module: types.ModuleType) -> object:
    """Make a test's call, of a function, `helpers.function` or `Class.method`."""
    function, _, arguments = call.partition("(")
    names = function.split(".")
    found: Any = module
    if len(names) > 1 and os.path.exists(f"{sys.path[0]}/{names[0]}.py"):
        found = __import__(names.pop(0))
    for name in names:
        if isinstance(found, type) and isinstance(vars(found).get(name), types.FunctionType):
            found = found()
        found = getattr(found, name)
    return eval(f"found({arguments}", {"found": found, "inf": float("inf"), "nan": float("nan")})


def run(plan: dict[str, Any]) -> None:
    files = {os.path.abspath(name): name for name in plan["files"]}
    path, call = os.path.abspath(plan["main"]), plan["call"]
    module = types.ModuleType(plan["main"].removesuffix(".py") if call else "__main__")
    module.__file__ = path
    recorder = Recorder(files, vars(module), plan["limits"])

    def input_ended() -> None:
        if plan["ask"]:
            recorder.stop("input")

    streams = {name: sparkler_streams.output(name, recorder.note) for name in ("stdout", "stderr")}
    streams["stdin"] = sparkler_streams.typed(recorder.note, input_ended)
    for name, stream in streams.items():
        vars(sys).update({name: stream, f"__{name}__": stream})
    sparkler_pictures.send, tape.timed = recorder.picture, False
    # Each new line of input runs the program again, which must then go the same way.
    random.seed(plan["seed"])
    sparkler_clock.skip_sleeps()
    sys.argv[:] = [plan["main"], *plan["args"]]
    sys.path[0] = os.path.dirname(path)
    # The author's random.py comes before the one that this helper has loaded.
    for name in plan["files"]:
        sys.modules.pop(name.removesuffix(".py"), None)
    sys.modules["sparkler_steps"] = sys.modules["__main__"]
    sys.modules[module.__name__] = module

    value, problem = [], ""
    try:
        try:
            with open(path, "rb") as source:
                code = compile(source.read(), path, "exec", dont_inherit=True)
            sys.settrace(recorder.trace)
            exec(code, vars(module))  # noqa: S102
            if call:
                recorder.start_here()
                value.append(make_call(call, module))
        finally:
            sys.settrace(None)
    except SystemExit as error:
        if not isinstance(error.code, (int, type(None))):
            print(error.code, file=sys.__stderr__)
    except BaseException as error:  # noqa: BLE001
        problem = describe(error)
        sys.stderr = streams["stderr"]
        sparkler_traceback.report(type(error), error, error.__traceback__)
    recorder.step("end", None, *value, error=problem)
    recorder.finish("error" if problem else "finished")


with open(os.path.join(os.path.dirname(__file__), "steps.json"), encoding="utf-8") as file:
    PLAN = json.load(file)
run(PLAN)
