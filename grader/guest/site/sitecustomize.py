"""Runs before every Python program, so it does as little as it can."""

import io
import sys


class Libraries:
    """Supplies turtle, and adapts matplotlib and pandas, when a program imports them."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> object:
        if name in ("turtle", "sparkler_pictures"):
            # After the program's own folder and before the standard library.
            site = __file__.rpartition("/")[0]
            at = sys.path.index(site) if site in sys.path else 1
            if site + "/pictures.zip" not in sys.path:
                sys.path.insert(at, site + "/pictures.zip")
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
    except Exception:  # noqa: BLE001
        # The program may have left no memory, or no standard error.
        sys.__excepthook__(kind, error, error.__traceback__)


sys.excepthook = report
