"""The Python REPL on a terminal. An argument names a file to run first.

Unlike the interpreter's own prompt before 3.13, it indents, takes a paste with
blank lines in it, and recalls a block as one entry.
"""

import sys

# A student's json.py must not stand in for a module that this helper needs.
student_path = sys.path.pop(0)

import ast
import codeop
import contextlib
import itertools
import json
import linecache
import os
import re
import rlcompleter
import traceback
import types
import warnings

import sparkler_traceback

with contextlib.suppress(ImportError):
    import readline

CAN_EDIT = "readline" in sys.modules
HISTORY = os.path.expanduser("~/.python_entries")
MAX_ENTRIES = 200
INDENT = "    "


def start_editing(variables: dict[str, object]) -> None:
    """Set up completion, pasting, and the entries of earlier interpreters."""
    names = rlcompleter.Completer(variables)

    def complete(text: str, state: int) -> "str | None":
        if text:
            return names.complete(text, state)
        return None if state else INDENT

    readline.set_completer(complete)
    readline.set_auto_history(False)
    readline.parse_and_bind("tab: complete")
    readline.parse_and_bind("set enable-bracketed-paste on")
    with contextlib.suppress(OSError, ValueError, TypeError), open(HISTORY) as saved:
        for line in saved.readlines()[-MAX_ENTRIES:]:
            readline.add_history(json.loads(line))


def remember(entry: str) -> None:
    """Keep an entry for the up arrow."""
    if CAN_EDIT and entry != readline.get_history_item(readline.get_current_history_length()):
        readline.add_history(entry)
        with contextlib.suppress(OSError), open(HISTORY, "a") as saved:
            saved.write(json.dumps(entry) + "\n")


def ask(prompt: str, indent: str) -> str:
    """Read a line that starts out indented. A line of spaces counts as empty."""
    if CAN_EDIT:
        readline.set_startup_hook(lambda: readline.insert_text(indent))
    try:
        line = input(prompt)
    finally:
        if CAN_EDIT:
            readline.set_startup_hook(None)
    return line if line.strip() else ""


def unfinished(lines: list[str]) -> bool:
    """Report whether an entry needs another line. A paste needs no blank line to end it."""
    with warnings.catch_warnings(), contextlib.suppress(SyntaxError, ValueError, OverflowError):
        warnings.simplefilter("ignore")
        mode = "exec" if "\n" in lines[0] else "single"
        return codeop.compile_command("\n".join(lines), symbol=mode) is None
    return False


def read_entry() -> str:
    """Read lines until they make a statement."""
    lines = [ask(">>> ", "")]
    while unfinished(lines):
        last = lines[-1].rpartition("\n")[2]
        indent = last[: len(last) - len(last.lstrip())]
        lines.append(ask("... ", indent + INDENT if re.search(r":\s*(#.*)?$", last) else indent))
    return "\n".join(lines).rstrip()


def execute(source: str, name: str, variables: dict[str, object], *, echo: bool) -> None:
    """Run code, and show an error with a traceback that starts there."""
    linecache.cache[name] = (len(source), None, (source + "\n").splitlines(True), name)
    try:
        tree = compile(source, name, "exec", ast.PyCF_ONLY_AST)
        assert isinstance(tree, ast.Module)
        code = compile(ast.Interactive(tree.body), name, "single") if echo else compile(tree, name, "exec")
        exec(code, variables)  # noqa: S102
    except SystemExit:
        raise
    except BaseException as error:  # noqa: BLE001
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        text = "".join(traceback.format_exception(type(error), error, frames))
        print(sparkler_traceback.cleaned(text), end="", file=sys.stderr)


def serve() -> None:
    """Run the file, and then entries until the input ends."""
    student = types.ModuleType("__main__")
    variables = vars(student)
    sys.modules["__repl__"], sys.modules["__main__"] = sys.modules["__main__"], student
    sys.argv = sys.argv[1:] or [""]
    sys.path.insert(0, os.path.dirname(sys.argv[0]) or student_path)
    if CAN_EDIT:
        start_editing(variables)
    if name := sys.argv[0]:
        variables["__file__"] = name
        with open(name, encoding="utf-8") as file:
            source = file.read()
        with contextlib.suppress(SystemExit):
            execute(source, name, variables, echo=False)
    for count in itertools.count(1):
        try:
            if entry := read_entry():
                remember(entry)
                # The editor may have added a file since the last entry.
                sys.path_importer_cache.pop(os.getcwd(), None)
                execute(entry, f"<entry {count}>", variables, echo=True)
        except KeyboardInterrupt:
            print("\nKeyboardInterrupt")
        except EOFError:
            print()
            return


serve()
