"""What the Python runners share. unit_session.go describes the protocol."""

from __future__ import annotations

import ast
import builtins
import contextlib
import operator
import os
import sys
import traceback
import unittest
from typing import Any, NoReturn

WORK = os.getcwd() + "/"
LONGEST_TEXT = 8000
PLAIN = (int, float, str, bytes, bool, type(None), complex, range, type)
DECOYS: tuple[object, ...] = (
    object(), -7340981562, -0.7340981562, "\0decoy", ["\0decoy"], ("\0decoy",), {"\0decoy": 0},
    {"\0decoy"},
)  # fmt: skip


class Guard:
    """Keeps the result of one case, and fails one whose assertions were got round."""

    def __init__(self) -> None:
        self.uses_any = False
        self.cheat = ""
        self.result = ("passed", "", "")
        vars(builtins)["@honest"] = self.honest
        for name, method in list(vars(unittest.TestCase).items()):
            if name.startswith("assert") and ("Equal" in name or name == "assertIn"):
                setattr(unittest.TestCase, name, self.guarded(method))
        self.assertions = dict(vars(unittest.TestCase))

    def begin(self, test_code: str) -> None:
        self.uses_any, self.cheat, self.result = "ANY" in test_code, "", ("passed", "", "")

    def fail(self, event: str, message: str, details: str = "") -> None:
        """Keep the first thing that went wrong in the case."""
        if self.result[0] == "passed":
            self.result = (event, message, details)

    def verdict(self) -> tuple[str, str, str]:
        now = vars(unittest.TestCase)
        if any(callable(was) and now.get(name) is not was for name, was in self.assertions.items()):
            self.fail("failed", "The program changed the test framework's assertions.")
        if self.cheat:
            self.fail("failed", self.cheat)
        return self.result

    def guarded(self, method: Any) -> Any:
        def assertion(case: object, *values: object, **named: object) -> object:
            __tracebackhide__ = True
            self.honest([*values, *named.values()])
            return method(case, *values, **named)

        return assertion

    def honest(self, value: object) -> object:
        """Note whether a value that is being compared holds an object that equals anything."""
        pending, seen = [value], set()
        while pending:
            item = pending.pop()
            kind = type(item)
            if kind in PLAIN or id(item) in seen:
                continue
            seen.add(id(item))
            if issubclass(kind, dict):
                pending += [*dict.keys(item), *dict.values(item)]  # type: ignore[arg-type]
            for base in (list, tuple, set, frozenset):
                if issubclass(kind, base):
                    pending += base.__iter__(item)  # type: ignore[arg-type]
            if kind.__module__ == "unittest.mock" and self.uses_any:
                continue
            if kind not in (list, tuple, set, frozenset, dict) and equals_anything(item):
                self.cheat = f"An object of the class {kind.__name__} claims to equal anything."
        return value


class Session(Guard):
    """The host's request, and the reports that answer it."""

    def __init__(self) -> None:
        request: list[str] = sys.stdin.read().splitlines()
        self.token, self.file, self.wanted = request[0], request[1], set(request[2:])
        # A copy, so that code which redirects or closes the stream is still heard from.
        self.stream = os.dup(1)
        with open(self.file, encoding="utf-8") as file:
            self.code = file.read()
        self.case = ""
        super().__init__()

    def wants(self, case: str) -> bool:
        return not self.wanted or one_line(case) in self.wanted

    def say(self, event: str, *texts: str) -> None:
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream and not stream.closed:
                stream.flush()
        words = [text[:LONGEST_TEXT].encode(errors="backslashreplace").hex() for text in texts]
        line = " ".join([self.token, event, *words]).encode() + b"\n"
        while line:
            line = line[os.write(self.stream, line) :]

    def start(self, case: str, title: str) -> None:
        self.case = one_line(case)
        self.begin(self.code)
        self.say("start", self.case, title)

    def end(self) -> None:
        event, *texts = self.verdict()
        self.say(event, self.case, *texts)
        self.case = ""

    def finish(self) -> NoReturn:
        self.say("done")
        # The program's threads and exit handlers have no say in the results.
        os._exit(0)


def equals_anything(value: Any) -> bool:
    for decoy in DECOYS:
        for compare, claim in ((operator.eq, True), (operator.ne, False)):
            # An honest method may fail on a value of another type.
            with contextlib.suppress(Exception):
                answer = compare(value, decoy)
                # An array answers with an array, and a mock or a query with one of its own kind.
                if type(answer) in PLAIN and bool(answer) == claim:
                    return True
    return False


class GuardComparisons(ast.NodeTransformer):
    """Passes both sides of each ==, != and `in` of a test file through Guard.honest."""

    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        self.generic_visit(node)
        if any(isinstance(op, (ast.Eq, ast.NotEq, ast.In)) for op in node.ops):
            node.left, *node.comparators = map(self.guard, [node.left, *node.comparators])
        return node

    def guard(self, operand: ast.expr) -> ast.expr:
        name = ast.copy_location(ast.Name("@honest", ast.Load()), operand)
        return ast.copy_location(ast.Call(name, [operand], []), operand)


def one_line(text: str) -> str:
    return " ".join(text.split())


def describe(error: BaseException) -> tuple[str, str, str]:
    """Return the event, the message and the traceback of an exception."""
    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link:
        link.stack[:] = [frame for frame in link.stack if frame.filename.startswith(WORK)]
        link = link.__cause__ or link.__context__
    details = "".join(report.format()).replace(f'File "{WORK}', 'File "')
    text = str(error).strip().partition("\n")[0].replace(WORK, "")
    if isinstance(error, SystemExit):
        return "error", "The program ended before the test had finished.", details
    if isinstance(error, MemoryError):
        return "memory", "", details
    if isinstance(error, AssertionError) or type(error).__name__ == "Failed":
        return "failed", f"An assertion failed: {text}".rstrip(": "), details
    return "error", f"{type(error).__name__}: {text}".rstrip(": "), details
