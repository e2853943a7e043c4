"""The Python REPL inside a sandbox. interpreter.go describes the protocol."""

import sys

# A student's json.py must not stand in for a module that this helper needs.
student_path = sys.path.pop(0)

import ast
import json
import linecache
import os
import signal
import traceback
import types

TOKEN = sys.argv.pop()
# Copies, so that code which redirects or closes the streams is still heard from.
STDOUT, STDERR = os.dup(1), os.dup(2)


def mark(stream: int, letter: str) -> None:
    """Tell the host how far the entry has come."""
    os.write(stream, f"\x1e{TOKEN}{letter}".encode())


def execute(source: str, name: str, variables: dict[str, object]) -> None:
    """Run one entry and print the value of its last expression."""
    linecache.cache[name] = (len(source), None, (source + "\n").splitlines(True), name)
    # Not ast.parse, whose frame would show in the traceback of a syntax error.
    tree = compile(source, name, "exec", ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    last = None
    if tree.body and isinstance(final := tree.body[-1], ast.Expr):
        last = compile(ast.Expression(final.value), name, "eval")
        del tree.body[-1]
    exec(compile(tree, name, "exec"), variables)  # noqa: S102
    if last:
        sys.displayhook(eval(last, variables))


def show(error: BaseException) -> None:
    """Print a traceback that starts at the student's code."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames))
    with open(STDERR, "w", errors="backslashreplace", closefd=False) as stream:
        stream.write(text)


def attempt(source: str, name: str, variables: dict[str, object]) -> bool:
    """Run one entry, which alone can be interrupted, and report success."""
    try:
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            mark(STDOUT, "S")
            execute(source, name, variables)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except SystemExit:
        raise
    except BaseException as error:  # noqa: BLE001
        show(error)
        return False
    return True


def serve() -> None:
    """Run entries until the input ends."""
    student = types.ModuleType("__main__")
    sys.modules["__repl__"], sys.modules["__main__"] = sys.modules["__main__"], student
    sys.path.insert(0, student_path)
    sys.argv[0] = ""
    stdin, count = sys.stdin, 0
    while line := stdin.readline():
        _, found, quoted = line.partition(TOKEN)
        if not found:
            continue
        count += 1
        # A run from the editor may have replaced the files since the last entry.
        sys.path_importer_cache.pop(os.path.abspath(student_path), None)
        letter = "Y" if attempt(json.loads(quoted), f"<entry {count}>", vars(student)) else "N"
        mark(STDOUT, letter)
        mark(STDERR, letter)


serve()
