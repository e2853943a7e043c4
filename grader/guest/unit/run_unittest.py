"""Runs the cases of one unittest file."""

from __future__ import annotations

import ast
import os
import sys
import types
import unittest
from collections.abc import Iterator
from typing import Any

from sparkler_cases import WORK, GuardComparisons, Session, describe


def name_of(test: unittest.TestCase) -> str:
    return f"{type(test).__qualname__}.{test._testMethodName}"


class Results(unittest.TestResult):
    """Reports each case as it starts and as it stops."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.succeeded = False

    def startTest(self, test: unittest.TestCase) -> None:
        self.succeeded = False
        self.session.start(name_of(test), test._testMethodName)

    def stopTest(self, test: unittest.TestCase) -> None:
        if not self.succeeded:
            self.session.fail("skipped", "")
        if self.session.case:
            self.session.end()

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.succeeded = True

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        event, message, details = describe(err[1])
        if self.session.case:
            self.session.fail(event, message, details)
        else:
            self.session.say("broken", message, details)

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)


def load(file: str) -> types.ModuleType:
    path = WORK + file
    sys.path[:0] = [os.path.dirname(path), WORK]
    with open(path, "rb") as source:
        tree = GuardComparisons().visit(ast.parse(source.read(), path))
    module = types.ModuleType(os.path.basename(file).removesuffix(".py"))
    module.__file__ = path
    sys.modules[module.__name__] = module
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))  # noqa: S102
    return module


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def line_of(test: unittest.TestCase) -> int:
    method = getattr(test, test._testMethodName)
    return int(getattr(getattr(method, "__code__", None), "co_firstlineno", 0))


def main() -> None:
    session = Session()
    session.say("ready")
    try:
        tests = list(flatten(unittest.TestLoader().loadTestsFromModule(load(session.file))))
    except BaseException as error:  # noqa: BLE001
        session.say("broken", *describe(error)[1:])
        session.finish()
    # In the author's order, with each class's cases together for its fixtures.
    tests.sort(key=line_of)
    classes = list(dict.fromkeys(map(type, tests)))
    tests.sort(key=lambda test: classes.index(type(test)))
    unittest.TestSuite(test for test in tests if session.wants(name_of(test))).run(Results(session))
    session.finish()


main()
