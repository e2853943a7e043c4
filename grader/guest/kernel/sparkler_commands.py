"""Lets !commands and %%bash write to the real streams, so that their output comes as it is printed."""

from __future__ import annotations

import sys
from typing import Any

from sparkler_magics import Magics


class Commands(Magics):
    """Magics that gather a command's output only where the cell has redirected its own."""

    def system(self, command: str) -> None:
        if sys.stdout is sys.__stdout__:
            run_shell(self.expand(command), stderr=1)
        else:
            super().system(command)

    def run_cell_magic(self, name: str, line: str, body: str) -> Any:
        if name not in ("bash", "sh") or sys.stdout is not sys.__stdout__:
            return super().run_cell_magic(name, line, body)
        if (status := run_shell(body, stderr=2)) and "--no-raise-error" not in line:
            from subprocess import CalledProcessError

            raise CalledProcessError(status, name)
        return None


def run_shell(script: str, stderr: int) -> int:
    import shutil
    import subprocess

    return subprocess.call([shutil.which("bash") or "sh", "-c", script], stderr=stderr)
