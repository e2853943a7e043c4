"""Runs the notebook that is named on a terminal, or else the cells that the host sends.

notebook_session.go describes the second.
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
from typing import Any

import sparkler_pictures
from sparkler_kernel import Kernel
from sparkler_outputs import Output, Outputs

# The page shows what comes in these sequences under the notebook's cells.
SEQUENCE = 7771
DATA = "/data"


def link_data() -> list[str]:
    """Put the exercise's data beside the notebook, which is where notebooks look for it."""
    linked = []
    for name in os.listdir(DATA) if os.path.isdir(DATA) else []:
        with contextlib.suppress(OSError):
            os.symlink(f"{DATA}/{name}", name)
            linked.append(os.path.abspath(name))
    return linked


def on_terminal(file: str) -> int:
    with open(file, encoding="utf-8-sig") as text:
        cells = json.load(text)["cells"]
    watched, number = sparkler_pictures.send is not None, 0

    def to_page(output: Output) -> None:
        if watched:
            sparkler_pictures.to_terminal({**output, "cell": number}, SEQUENCE)

    kernel, failed = Kernel(Outputs(to_page, echo=True)), False
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code":
            error = kernel.run(number, "".join(cell["source"] or ""))
            if isinstance(error, KeyboardInterrupt):
                return 130
            failed = failed or error is not None
    return int(failed)


def for_host() -> None:
    import logging
    import tempfile
    from json import dumps, loads

    from sparkler_cases import Guard, GuardComparisons, describe

    # On a busy host it says that it is slow, and standard error fails a test.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    with (
        open(os.dup(0), "rb") as requests,
        open(os.dup(1), "wb") as reports,
        tempfile.TemporaryFile() as spill,
    ):
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(spill.fileno(), 1)
        os.dup2(spill.fileno(), 2)

        def report(message: dict[str, Any]) -> None:
            reports.write(b"\n" + dumps(message).encode() + b"\n")
            reports.flush()

        outputs = Outputs(report, spill=spill.fileno())
        guard, kernel = Guard(), Kernel(outputs)
        for line in requests:
            cell = loads(line)
            guard.begin(cell["code"])
            if cell["test"]:
                # A tracer could jump over the test's lines.
                sys.settrace(None)
                sys.setprofile(None)
            outputs.complained = False
            error = kernel.run(cell["cell"], cell["code"], GuardComparisons() if cell["test"] else None)
            if error is not None:
                event, message, _ = describe(error)
                guard.fail(event, kernel.headline(error, message), kernel.explain(error))
            if outputs.complained:
                guard.fail("failed", "The test wrote to standard error, and that is no pass.")
            event, message, details = guard.verdict()
            ending = {"event": event, "message": message[:1000], "details": details}
            report({"kind": "end", "proof": cell["proof"], "value": kernel.number, **ending})


def main() -> None:
    linked, status = link_data(), 0
    if sys.argv[1:]:
        status = on_terminal(sys.argv.pop())
    else:
        for_host()
    for link in linked:
        with contextlib.suppress(OSError):
            os.readlink(link)
            os.remove(link)
    # A kernel is shut down whatever its threads are doing.
    os._exit(status)


main()
