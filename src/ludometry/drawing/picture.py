"""A picture that is drawn only when it is shown or saved."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ludometry.core.notices import notify
from ludometry.drawing.theme import STYLE
from ludometry.files.source import PathLike
from ludometry.files.writing import check_suffix, write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MATPLOTLIB = threading.RLock()  # Its settings are global.
_OPTIONS: dict[str, dict[str, Any]] = {
    "svg": {"metadata": dict.fromkeys(("Date", "Creator", "Format", "Type"))},
    "png": {"pil_kwargs": {"compress_level": 3}},  # It takes half the time, for a tenth more.
}


@dataclass(frozen=True)
class Picture:
    """`draw` fills a figure of `width` by `height` inches."""

    draw: Callable[[Figure], None]
    width: float
    height: float

    def render(self, kind: str, *, trimmed: bool = True) -> bytes:
        """A PNG has two pixels to the point. A picture is `trimmed` to a margin round its ink."""
        import matplotlib
        from matplotlib.figure import Figure

        out = io.BytesIO()
        with (
            _MATPLOTLIB,
            matplotlib.rc_context(STYLE),
            warnings.catch_warnings(record=True) as said,
        ):
            warnings.simplefilter("always")
            figure = Figure((self.width, self.height), dpi=72)
            self.draw(figure)
            box = "tight" if trimmed else None
            figure.savefig(out, format=kind, dpi=144, bbox_inches=box, **_OPTIONS.get(kind, {}))
        if kind != "svg" and any("missing from" in str(each.message) for each in said):
            notify("The picture's font lacks some letters. Save it as .svg to see them all.")
        return out.getvalue()

    def svg(self) -> str:
        """Give the <svg> element alone, for use in a page."""
        document = self.render("svg").decode()
        return document[document.index("<svg") :]

    def save(self, file: PathLike) -> None:
        """Save as SVG, PNG or PDF, by the file's ending."""
        write_file(file, self.render(check_suffix(Path(file), "svg", "png", "pdf")))
