"""One SVG element's geometry: its rings of points, and the viewport that it opens."""

from dataclasses import dataclass

import numpy as np
import svgelements
from numpy.typing import NDArray
from svgelements import Length, Matrix, Viewbox

from ludometry.files.xml import Element

SHAPES = {
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
    "polygon": svgelements.Polygon,
    "polyline": svgelements.Polyline,
}
_ACROSS = ("x", "width", "cx", "rx")
_DOWN = ("y", "height", "cy", "ry")
Size = tuple[float, float]


@dataclass(frozen=True)
class Space:
    """The transform from local units to the page's pixels, and the size that 100% stands for."""

    matrix: Matrix
    size: Size

    def moved(self, matrix: Matrix) -> "Space":
        return Space(matrix * self.matrix, self.size)

    def length(self, element: Element, key: str, default: str = "0") -> float:
        width, height = self.size
        diagonal = np.hypot(width, height) / np.sqrt(2)
        whole = width if key in _ACROSS else height if key in _DOWN else diagonal
        text = element.get(key, default).replace("auto", default)
        return float(Length(text).value(ppi=96, relative_length=whole, font_size=16))

    def shifted(self, element: Element) -> "Space":
        return self.moved(Matrix.translate(self.length(element, "x"), self.length(element, "y")))

    def fitted(self, element: Element, size: Size) -> "Space":
        """Fit an element's viewBox, if it has one, into a viewport of this size."""
        if not element.get("viewBox"):
            return Space(self.matrix, size)
        box = Viewbox(element.get("viewBox"))
        aspect = element.get("preserveAspectRatio") or None
        fit = Viewbox.viewbox_transform(0, 0, *size, box.x, box.y, box.width, box.height, aspect)
        return Space(Matrix(fit) * self.matrix, (box.width, box.height))

    def inside(self, viewport: Element, use: Element | None) -> "Space":
        """Enter an <svg> or a <symbol>. A <use> that copies it may set its size."""
        width, height = (
            self.length(use if use and use.get(side) else viewport, side, "100%")
            for side in ("width", "height")
        )
        return self.shifted(viewport).fitted(viewport, (width, height))


def rings_in(element: Element, space: Space, *, is_filled: bool) -> list[NDArray[np.float64]]:
    """Flatten each curve to eight chords. An open path counts only if it is filled."""
    if element.tag == "path":
        segments = list(svgelements.Path(element.get("d")))
    elif element.tag in SHAPES:
        keys = [key for key in (*_ACROSS, *_DOWN, "r") if element.get(key)]
        given = {key: space.length(element, key) for key in keys}
        segments = list(SHAPES[element.tag](given | {"points": element.get("points")}).segments())
    else:
        return []
    if not is_filled and not any(isinstance(each, svgelements.Close) for each in segments):
        return []
    paths: list[list[tuple[float, float]]] = [[]]
    for segment in segments:
        if isinstance(segment, svgelements.Move):
            paths.append([])
        is_straight = isinstance(segment, svgelements.Move | svgelements.Linear)
        steps = [segment.end] if is_straight else segment.npoint(np.linspace(0, 1, 9)[1:])
        paths[-1] += [(step[0], step[1]) for step in steps]
    matrix = space.matrix
    linear = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]])
    shift = (matrix.e, matrix.f)
    rings = [np.array(path, float) @ linear + shift for path in paths if len(set(path)) > 2]
    return [ring for ring in rings if np.isfinite(ring).all()]
