"""Runs a model's code with call_tool at hand, and prints a last bare expression as a notebook would."""

from __future__ import annotations

import ast
import builtins
import os
import sys
import types


class ToolError(Exception):
    """A tool call was refused or failed."""


def call_tool(tool: str, arguments: dict[str, object] | None = None, /, **named: object) -> object:
    import json
    import socket

    if not isinstance(arguments, (dict, type(None))):
        raise ToolError(f"give the arguments by name, as in call_tool({tool!r}, key=value)")
    request = json.dumps({"name": tool, "arguments": {**(arguments or {}), **named}}, allow_nan=False)
    with socket.socket() as host:
        host.connect(("127.0.0.1", int(os.environ["SPARKLER_TOOL_PORT"])))
        host.sendall(request.encode() + b"\n")
        host.shutdown(socket.SHUT_WR)
        with host.makefile("rb") as stream:
            answer = json.load(stream)
    if "error" in answer:
        raise ToolError(answer["error"])
    return answer["result"]


def main() -> None:
    del sys.argv[0]
    name = sys.argv[0]
    with open(name, "rb") as source:
        tree = compile(source.read(), name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, ast.Module)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    program = types.ModuleType("__main__")
    program.__file__ = name
    sys.modules["sparkler_run_code"], sys.modules["__main__"] = sys.modules["__main__"], program
    vars(builtins).update(call_tool=call_tool, ToolError=ToolError)
    exec(compile(tree, name, "exec", dont_inherit=True), vars(program))  # noqa: S102
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), name, "eval", dont_inherit=True), vars(program))
        if value is not None:
            print(repr(value))


if __name__ == "__main__":
    main()
