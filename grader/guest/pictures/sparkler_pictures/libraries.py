"""Changes to matplotlib and pandas, made as they are imported."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import sparkler_pictures

# Each sandbox builds matplotlib's font list anew, and a desktop has thousands of fonts.
MAX_FONTS = 100

Execute = Callable[[ModuleType], None]


def _with_few_fonts(execute: Execute, module: ModuleType) -> None:
    walk, room = os.walk, MAX_FONTS

    def short_walk(top: str, *args: Any, **options: Any) -> Iterator[Any]:
        nonlocal room
        for folder, folders, files in walk(top, *args, **options):
            if "mpl-data" not in folder and "dejavu" not in folder.lower():
                files = files[:room]
                room -= len(files)
            yield folder, folders, files

    os.walk = short_walk  # type: ignore[assignment]
    # With no PATH there is no fc-list, which would list them all and miss its settings.
    search, os.environ["PATH"] = os.environ.get("PATH", ""), os.devnull
    # It would say that it is building the list, but only on a busy server.
    log = __import__("logging").getLogger(module.__name__)
    log.disabled = True
    try:
        execute(module)
    finally:
        log.disabled = False
        os.walk, os.environ["PATH"] = walk, search


def _with_tables(execute: Execute, module: ModuleType) -> None:
    execute(module)
    if sparkler_pictures.send and sparkler_pictures.printed_tables:
        from sparkler_pictures import tables

        tables.watch(module)


def adapted(name: str, path: object, asker: object) -> object:
    """Find a library as Python would, and have it adapted once it loads."""
    finders: list[Any] = [finder for finder in sys.meta_path if finder is not asker]
    spec = next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)
    # A student's own pandas.py is no package, and is left alone.
    if spec is None or not spec.has_location or (name == "pandas" and spec.parent != name):
        return spec
    change = _with_tables if name == "pandas" else _with_few_fonts
    execute = spec.loader.exec_module
    spec.loader.exec_module = lambda module: change(execute, module)
    return spec
