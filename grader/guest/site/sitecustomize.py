"""Runs before every Python program, so it does as little as it can."""

import io
import sys


class Libraries:
    """Adapts matplotlib and pandas to the sandbox when a program imports them."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> object:
        if name not in ("pandas", "matplotlib.font_manager"):
            return None
        from sparkler_pictures.libraries import adapted

        return adapted(name, path, Libraries)


sys.meta_path.insert(0, Libraries)  # type: ignore[arg-type]

# Flush each line as a terminal would, so that a killed program's output is kept.
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(line_buffering=True)


def report(kind: "type[BaseException]", error: BaseException, trace: object) -> None:
    try:
        import sparkler_traceback

        sparkler_traceback.report(kind, error, error.__traceback__)
    except Exception:  # The program may have left no memory, or no standard error.
        sys.__excepthook__(kind, error, error.__traceback__)


sys.excepthook = report
