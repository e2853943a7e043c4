"""IPython's %magics and !commands, as far as exercises use them."""

from __future__ import annotations

import ast
import contextlib
import io
import os
import re
import sys
import time
import types
from builtins import compile
from typing import Any

SPECIAL = re.compile(r"(\s*)((?:[\w.,\s\[\]]+=\s*)?)(!+|%|\?+)(.*)", re.DOTALL)
HELP = re.compile(r"(\s*)()(?=.*(\?))([\w.]+)\?+\s*$")
INSTALL = re.compile(r"(\S*python\S* -m |\{sys.executable\} -m )?(pip3?|conda|mamba) (-\S+ )*install")
# These set up what is either so already or has no meaning here.
IGNORED = (
    "matplotlib", "config", "load_ext", "reload_ext", "autoreload", "aimport", "precision",
    "xmode", "colors", "pdb", "autosave", "javascript", "js",
)  # fmt: skip
COMMANDS = ("ls", "cat", "cp", "mv", "rm", "mkdir", "pip", "conda")


class UsageError(Exception):
    """A magic that is unknown, or wrongly used."""

    __module__ = "builtins"


def translate(source: str, name: str) -> ast.Module:
    """Parse a cell. Only a line that Python refuses is taken for IPython's, so strings are safe."""
    first, _, body = source.lstrip().partition("\n")
    if first.startswith("%%"):
        magic, _, line = first[2:].strip().partition(" ")
        source = f"get_ipython().run_cell_magic({magic!r}, {line!r}, {body!r})"
    lines = source.replace("\r\n", "\n").split("\n")
    margin = re.match(r"[ \t]*", next(filter(str.strip, lines), ""))
    lines = [line.removeprefix(margin[0] if margin else "") for line in lines]
    while True:
        try:
            flags = ast.PyCF_ONLY_AST | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            tree: Any = compile("\n".join(lines), name, "exec", flags, dont_inherit=True)
            return tree  # type: ignore[no-any-return]
        except SyntaxError as error:
            if not rewrite(lines, (error.lineno or 0) - 1):
                raise


def rewrite(lines: list[str], at: int) -> bool:
    match = 0 <= at < len(lines) and (SPECIAL.match(lines[at]) or HELP.match(lines[at]))
    if not match:
        return False
    indent, target, mark, rest = match.groups()
    more = at + 1
    while rest.endswith("\\") and more < len(lines):
        rest, lines[more] = rest[:-1] + lines[more], ""
        more += 1
    if mark[0] == "!":
        call = f"{'getoutput' if target or mark == '!!' else 'system'}({rest!r})"
    else:
        magic, _, line = rest.strip().partition(" ") if mark == "%" else ("pinfo", "", rest)
        call = f"run_line_magic({magic!r}, {line.strip()!r})"
    lines[at] = f"{indent}{target}get_ipython().{call}"
    return True


class Magics:
    """What get_ipython() returns."""

    def __init__(self, kernel: Any) -> None:
        self.kernel, self.user_ns = kernel, kernel.names
        self.config: dict[str, object] = {}

    def expand(self, command: str) -> str:
        """Fill in {expression} and $name where they are Python's, and leave the rest to the shell."""

        def value(match: re.Match[str]) -> str:
            try:
                return str(eval(match[1] or match[2], self.user_ns))
            except Exception:  # noqa: BLE001
                return match[0]

        return re.sub(r"(?<!\$)\{([^{}]+)\}|\$([A-Za-z_]\w*)", value, command)

    def shell(self, script: str) -> str:
        import shutil
        import subprocess

        if INSTALL.match(script.strip()):
            return "Nothing is installed: the notebook has no network, and uses the server's packages.\n"
        shell = [shutil.which("bash") or "sh", "-c", script]
        streams: Any = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        ran = subprocess.run(shell, stdin=subprocess.DEVNULL, check=False, **streams)
        return str(ran.stdout.decode(errors="replace"))

    def system(self, command: str) -> None:
        print(self.shell(self.expand(command)), end="")

    def getoutput(self, command: str) -> list[str]:
        return self.shell(self.expand(command)).splitlines()

    def inner(self, code: str) -> Any:
        """Run the code that a magic was given, under a name of its own for tracebacks."""
        return self.kernel.evaluate(code, f"Cell {self.kernel.cell}, in a magic")

    def timed(self, code: str) -> Any:
        cpu, wall = time.process_time(), time.perf_counter()
        value = self.inner(code)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        print(f"CPU time: {cpu * 1000:.1f} ms, wall time: {wall * 1000:.1f} ms")
        return value

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            return self.timed(line)
        if name == "pwd":
            return os.getcwd()
        if name == "timeit":
            self.timed(without_options(line))
        elif name == "cd":
            os.chdir(self.expand(line).strip("'\""))
        elif name == "env":
            key, _, value = self.expand(line).replace("=", " ", 1).partition(" ")
            if not value:
                return os.environ.get(key) if key else dict(os.environ)
            os.environ[key] = value.strip()
        elif name == "run":
            with open(line.removeprefix("-i ").strip(), encoding="utf-8") as file:
                self.kernel.evaluate(file.read(), os.path.abspath(file.name))
        elif name == "reset":
            for key in [key for key in self.user_ns if not key.startswith("__")]:
                del self.user_ns[key]
        elif name == "pinfo":
            print(eval(line, self.user_ns).__doc__)
        elif name in COMMANDS:
            self.system(f"{name} {line}")
        elif name not in IGNORED:
            raise UsageError(f"The magic %{name} is not known here.")
        return None

    def run_cell_magic(self, name: str, line: str, body: str) -> Any:
        if name == "time":
            return self.timed(body)
        if name == "timeit":
            self.timed(f"{without_options(line)}\n{body}")
        elif name == "capture":
            out, err = io.StringIO(), io.StringIO()
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                self.inner(body)
            if kept := without_options(line):
                texts = {"stdout": out.getvalue(), "stderr": err.getvalue()}
                show = lambda: print(*texts.values(), sep="", end="")
                self.user_ns[kept] = types.SimpleNamespace(show=show, **texts)
        elif name in ("writefile", "file"):
            mode = "a" if line.startswith("-a ") else "w"
            with open(without_options(line), mode, encoding="utf-8") as file:
                file.write(body.removesuffix("\n") + "\n")
            sys.path_importer_cache.clear()
            print("Writing", file.name)
        elif name in ("bash", "sh"):
            print(self.shell(body), end="")
        elif name.lower() in ("html", "markdown", "latex"):
            self.kernel.outputs.block("markdown", body)
        elif name not in IGNORED:
            raise UsageError(f"The magic %%{name} is not known here.")
        return None


def without_options(line: str) -> str:
    return re.sub(r"^(-[nrp] ?\d+\s*|--?[a-z][a-z-]*(\s+|$))*", "", line.strip())
