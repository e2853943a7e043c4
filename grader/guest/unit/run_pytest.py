"""Runs the cases of one pytest file."""

from __future__ import annotations

import ast
import importlib
import io
import os
import sys
from typing import Any

from sparkler_cases import WORK, GuardComparisons, Session, describe

NO_CASES = 5

os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
pytest: Any = importlib.import_module("pytest")
rewrite: Any = importlib.import_module("_pytest.assertion.rewrite")
rewrite_asserts = rewrite.rewrite_asserts


def rewrite_and_guard(tree: ast.Module, *rest: object) -> None:
    """Guard comparisons after pytest has made its messages, so that those do not change."""
    rewrite_asserts(tree, *rest)
    GuardComparisons().visit(tree)


def name_of(item: Any) -> str:
    path, bracket, parameters = str(item.nodeid).partition("::")[2].partition("[")
    return path.replace("::", ".") + bracket + parameters


class Plugin:
    """Reports each case as it starts and as it ends."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.called = False

    def pytest_collection(self) -> None:
        sys.stdout = sys.__stdout__

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = [item for item in items if self.session.wants(name_of(item))]

    def pytest_exception_interact(self, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            # pytest wraps an error in importing in one of its own.
            cause = error.__cause__ if type(error).__name__ == "CollectError" else None
            self.session.say("broken", *describe(cause or error)[1:])

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator]
    def pytest_runtest_protocol(self, item: Any) -> Any:
        self.called = False
        self.session.start(name_of(item), item.name)
        ending = yield
        if ending.excinfo:
            self.session.fail("error", "The program ended before the test had finished.")
        if not self.called:
            self.session.fail("skipped", "")
        self.session.end()
        if ending.excinfo:
            # The host starts the remaining cases afresh.
            os._exit(1)

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator]
    def pytest_runtest_makereport(self, call: Any) -> Any:
        report = (yield).get_result()
        if report.failed and call.excinfo:
            self.session.fail(*describe(call.excinfo.value))

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.session.fail("failed", "The test failed.", report.longreprtext)
        elif report.skipped or hasattr(report, "wasxfail"):
            self.session.fail("skipped", "")
        elif report.when == "call":
            self.called = True


def main() -> None:
    session = Session()
    rewrite.rewrite_asserts = rewrite_and_guard
    # The program's own modules are added last, so that none stands in for a part of pytest.
    sys.path.append(WORK)
    session.say("ready")
    options = ["-c", os.devnull, "--rootdir", WORK, "--confcutdir", WORK, "--capture=no"]
    options += ["--tb=native", "--no-summary", "-W", "ignore"]
    for unneeded in ("cacheprovider", "stepwise", "faulthandler", "doctest"):
        options += ["-p", f"no:{unneeded}"]
    # pytest keeps this stream for its own report, and the program gets the real one back.
    sys.stdout = own_report = io.StringIO()
    status = pytest.main([*options, session.file], [Plugin(session)])
    if status not in (0, 1, NO_CASES):
        session.say("broken", f"pytest ended with status {status:d}.", own_report.getvalue())
    session.finish()


main()
