"""The matplotlib back end: show() sends each figure to the page as a PNG."""

from __future__ import annotations

import base64
import io
from importlib import import_module
from typing import Any

import sparkler_pictures

MAX_SIDE = 1600
MAX_BYTES = 300_000

_bases: Any = import_module("matplotlib.backend_bases")
_agg: Any = import_module("matplotlib.backends.backend_agg")
_figures: Any = import_module("matplotlib._pylab_helpers").Gcf
_count = 0


def _describe(figure: Any) -> str:
    """What a screen reader says: the titles and the axes' labels."""
    parts = [text.get_text() for text in figure.texts]
    for axes in figure.axes:
        parts.append(axes.get_title())
        if axes.get_xlabel() and axes.get_ylabel():
            parts.append(f"{axes.get_ylabel()} against {axes.get_xlabel()}")
        else:
            parts.append(axes.get_xlabel() or axes.get_ylabel())
    return "; ".join(filter(None, parts))[:300]


def _area(figure: Any) -> Any:
    """The figure and the labels that stick out of it, as there is no window to enlarge."""
    page = figure.bbox_inches
    drawn = figure.get_tightbbox(figure.canvas.get_renderer()).padded(0.05)
    return page.intersection(page.union([page, drawn]), page.expanded(2, 2)) or page


def _png(figure: Any) -> bytes:
    area = _area(figure)
    dpi = min(figure.dpi, MAX_SIDE / max(area.size))
    while True:
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=dpi, bbox_inches=area)
        if png.tell() <= MAX_BYTES or dpi < 10:
            return png.getvalue()
        dpi *= 0.7


def picture_of(figure: Any) -> dict[str, object]:
    """Return the message that shows a figure."""
    png = base64.b64encode(_png(figure)).decode()
    return {"kind": "image", "png": png, "text": _describe(figure)}


class FigureManager(_bases.FigureManagerBase):  # type: ignore[misc]
    """Stands for a figure's window. Showing it again replaces its picture."""

    picture = 0

    def show(self) -> None:
        global _count
        figure = self.canvas.figure
        if not sparkler_pictures.send or (self.picture and not figure.stale):
            return
        if not self.picture:
            self.picture = _count = _count + 1
        picture = picture_of(figure)
        figure.stale = False
        sparkler_pictures.send({**picture, "id": self.picture})


class FigureCanvas(_agg.FigureCanvasAgg):  # type: ignore[misc]
    """Draws with Agg."""

    manager_class = FigureManager



def show(*, block: bool | None = None) -> None:
    """Show every figure, then go on as if their windows had been closed."""
    for manager in _figures.get_all_fig_managers():
        manager.show()
    # Unwatched, figures stay open as they do with Agg, for a test to inspect.
    closes = not import_module("matplotlib").is_interactive() if block is None else block
    if closes and sparkler_pictures.send:
        _figures.destroy_all()
