"""The closed shapes of an SVG, as rings of points. Nothing outside the file is read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
import svgelements
from numpy.typing import NDArray
from svgelements import Matrix

from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element

_SHAPES = {
    "rect": svgelements.Rect,
    "circle": svgelements.Circle,
    "ellipse": svgelements.Ellipse,
    "polygon": svgelements.Polygon,
    "polyline": svgelements.Polyline,
}
_GROUPS = {"svg", "g", "a", "switch"}
_AUTOMATIC_ID = re.compile(r"(path|rect|circle|ellipse|polygon|polyline|use|svg_)[\d-]*")
_DEEPEST = 200
_MOST_COPIES = 20_000
_MOST_COPIED_TEXT = 1_000_000


@dataclass(frozen=True)
class Figure:
    name: str
    rings: list[NDArray[np.float64]]
    is_territory: bool
    layer: str = ""

    @cached_property
    def area(self) -> float:
        """The area of the largest ring."""
        return float(max(shapely.Polygon(ring).area for ring in self.rings))


def read_figures(source: Source, root: Element, placing: Matrix) -> list[Figure]:
    """List the Territory_N shapes if there are any, and otherwise all that show."""
    reader = _Reader(source, root)
    return list(reader.figures(root, placing, 0, filled=True, wanted=not reader.has_territories))


class _Reader:
    def __init__(self, source: Source, root: Element) -> None:
        self.source = source
        tags = (*_SHAPES, *_GROUPS, "path", "use", "symbol")
        self.by_id = {each.get("id"): each for tag in tags for each in root.within(tag)}
        self.has_territories = any(name.startswith("Territory_") for name in self.by_id)
        self.copies = self.copied_text = 0

    def figures(
        self, element: Element, outer: Matrix, depth: int, *, filled: bool, wanted: bool
    ) -> Iterator[Figure]:
        style = element.attributes | dict(
            re.findall(r"(?:^|;)\s*(fill|display)\s*:\s*([^;\s]+)", element.get("style"))
        )
        if style.get("display") == "none" and not self.has_territories:
            return
        filled = style["fill"] != "none" if "fill" in style else filled
        matrix = Matrix(element.get("transform")) * outer
        is_territory = not wanted and element.get("id").startswith("Territory_")
        inner = []
        if element.tag in _GROUPS:
            inner = element.children
        elif element.tag == "use":
            inner = self._copied(element, depth)
            matrix = Matrix(f"translate({element.get('x', '0')},{element.get('y', '0')})") * matrix
        wanted |= is_territory
        found = [
            figure
            for child in inner
            for figure in self.figures(child, matrix, depth + 1, filled=filled, wanted=wanted)
        ]
        own = _rings(element, matrix, filled or is_territory) if wanted else []
        if is_territory or own or (wanted and element.tag == "use" and _name(element)):
            if rings := own + [ring for figure in found for ring in figure.rings]:
                yield Figure(_name(element), rings, is_territory)
        elif element.tag == "g" and depth == 1:
            yield from (replace(figure, layer=_name(element)) for figure in found)
        else:
            yield from found

    def _copied(self, use: Element, depth: int) -> list[Element]:
        """Find what a <use> copies from within the file, and count it against the limits."""
        link = use.get("href")
        target = self.by_id.get(link[1:]) if link.startswith("#") and link[1:] else None
        waiting = [target] if target else []
        while waiting:
            element = waiting.pop()
            waiting += element.children
            self.copies += 1
            self.copied_text += sum(map(len, element.attributes.values()))
        if depth > _DEEPEST or self.copies > _MOST_COPIES or self.copied_text > _MOST_COPIED_TEXT:
            raise self.source.error(
                "its <use> elements copy too much. Unlink the clones.", use.line
            )
        if target is None:
            return []
        return target.children if target.tag == "symbol" else [target]


def _name(element: Element) -> str:
    titles = [child.text for child in element.children if child.tag == "title"]
    names = [element.get("label"), *titles, *map(element.get, ("data-name", "name", "title", "id"))]
    return next((tidy(name) for name in names if name and not _AUTOMATIC_ID.fullmatch(name)), "")


def _rings(element: Element, matrix: Matrix, filled: bool) -> list[NDArray[np.float64]]:
    """Flatten each curve to eight chords. An open path counts only if it is filled."""
    if element.tag == "path":
        segments = list(svgelements.Path(element.get("d")))
    elif element.tag in _SHAPES:
        if "%" in element.get("width"):  # A backdrop.
            return []
        sizes = ("x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "points")
        given = {key: element.get(key) for key in sizes if element.get(key)}
        segments = list(_SHAPES[element.tag](given).segments())
    else:
        return []
    if not filled and not any(isinstance(each, svgelements.Close) for each in segments):
        return []
    paths: list[list[tuple[float, float]]] = [[]]
    for segment in segments:
        if isinstance(segment, svgelements.Move):
            paths.append([])
        is_straight = isinstance(segment, svgelements.Move | svgelements.Linear)
        steps = [segment.end] if is_straight else segment.npoint(np.linspace(0, 1, 9)[1:])
        paths[-1] += [(step[0], step[1]) for step in steps]
    linear = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]])
    shift = (matrix.e, matrix.f)
    rings = [np.array(path, float) @ linear + shift for path in paths if len(set(path)) > 2]
    return [ring for ring in rings if np.isfinite(ring).all()]
