"""The closed shapes of an SVG, with their names and layers. Nothing outside the file is read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
import svgelements
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry
from svgelements import Length, Matrix, Viewbox

from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.trace.svg.styles import Look, Styles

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


_GROUPS = {"svg", "g", "a", "switch"}
_AUTOMATIC_ID = re.compile(
    r"(path|rect|circle|ellipse|polygon|polyline|use|svg_|Group|Vector|XMLID)[\d_ -]*"
)
_LAYER_NAME = re.compile(r"layer|^(ebene|calque|capa|livello)[\d_ -]*$", re.I)
# Illustrator escapes what an id may not hold, and makes a repeated id unique with a number.
_ESCAPE = re.compile(r"_x([0-9A-F]{2,4})_")
_SERIAL = re.compile(r"_(\d{20,}|\d)_$")
_DEEPEST = 200
_MOST_COPIES = 20_000
_MOST_COPIED_TEXT = 1_000_000
_MOST_ISLANDS = 100


@dataclass(frozen=True)
class Fill:
    rings: list[NDArray[np.float64]]
    is_even_odd: bool


@dataclass(frozen=True)
class Shape:
    """`layers` are the named groups around it that can be chosen, the outermost first."""

    name: str
    fills: list[Fill]
    shows: bool
    classes: str = ""
    is_territory: bool = False
    layers: tuple[str, ...] = ()

    @property
    def rings(self) -> list[NDArray[np.float64]]:
        return [ring for fill in self.fills for ring in fill.rings]

    @cached_property
    def body(self) -> BaseGeometry:
        """The largest ring."""
        largest = max(map(shapely.Polygon, self.rings), key=lambda each: each.area)
        return shapely.make_valid(largest)

    @property
    def area(self) -> float:
        return float(self.body.area)


def read_shapes(source: Source, root: Element, space: Space) -> list[Shape]:
    """List the Territory_N shapes if there are any, and otherwise all."""
    reader = _Reader(source, root)
    look = reader.styles.look(root, Look())
    space = space.moved(Matrix(root.get("transform")))
    shapes = [each for child in root.children for each in reader.shapes(child, space, look, 1)]
    return [each for each in shapes if each.is_territory] or shapes


class _Reader:
    def __init__(self, source: Source, root: Element) -> None:
        self.source = source
        self.styles = Styles(root)
        tags = (*SHAPES, *_GROUPS, "path", "use", "symbol")
        self.by_id = {each.get("id"): each for tag in tags for each in root.within(tag)}
        self.copies = self.copied_text = 0
        # Groups that hold the whole drawing are no layers, but their children are.
        self.top = root
        while len(drawn := [each for each in self.top.children if _is_drawn(each)]) == 1:
            self.top = drawn[0]
        self.in_top = set(map(id, self.top.children))

    def shapes(
        self, element: Element, outer: Space, around: Look, depth: int, use: Element | None = None
    ) -> Iterator[Shape]:
        if not (_is_drawn(element) or (use and element.tag == "symbol")):
            return
        look = self.styles.look(element, around)
        space = outer.moved(Matrix(element.get("transform")))
        name = _name(element)
        is_territory = element.get("id").startswith("Territory_")
        if element.tag in (*SHAPES, "path"):
            if rings := rings_in(element, space, is_filled=look.is_filled or is_territory):
                fills = [Fill(rings, look.is_even_odd)]
                yield Shape(name, fills, look.shows, element.get("class"), is_territory)
            return
        found = list(self._within(element, space, look, depth, use))
        if found and (is_territory or self._is_one(element, name, found)):
            shown = [each for each in found if each.shows]
            fills = [fill for each in shown or found for fill in each.fills]
            yield Shape(name, fills, bool(shown), element.get("class"), is_territory)
        elif name and (id(element) in self.in_top or _is_layer(element, name)):
            yield from (replace(each, layers=(name, *each.layers)) for each in found)
        else:
            yield from found

    def _within(
        self, element: Element, space: Space, look: Look, depth: int, use: Element | None
    ) -> Iterator[Shape]:
        if element.tag == "use":
            if target := self._copied(element, depth):
                yield from self.shapes(target, space.shifted(element), look, depth + 1, element)
            return
        if element.tag in ("svg", "symbol"):
            space = space.inside(element, use)
        for child in element.children:
            yield from self.shapes(child, space, look, depth + 1)

    def _is_one(self, group: Element, name: str, found: list[Shape]) -> bool:
        """Say whether a group is one region: named, of nameless shapes that are no neighbours."""
        if not name or any(each.is_territory for each in found):
            return False
        if group.tag == "use":
            return True
        if group is self.top or _is_layer(group, name) or any(each.name for each in found):
            return False
        return len(found) <= _MOST_ISLANDS and _are_islands(found)

    def _copied(self, use: Element, depth: int) -> Element | None:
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
        return target


def _is_drawn(element: Element) -> bool:
    return element.tag in (*SHAPES, *_GROUPS, "path", "use")


def _is_layer(group: Element, name: str) -> bool:
    return group.get("groupmode") == "layer" or bool(_LAYER_NAME.search(name))


def _are_islands(shapes: list[Shape]) -> bool:
    """Tell the parts of one region from a continent's regions, and from a set of like markers."""
    bodies = np.array([each.body for each in shapes], object)
    areas = shapely.area(bodies)
    if len(areas) > 2 and areas.min() > 0.99 * areas.max():
        return False
    one, other = shapely.STRtree(bodies).query(bodies, "dwithin", np.sqrt(areas) / 25)
    smaller, larger = np.sort([areas[one], areas[other]], axis=0)
    shared = shapely.area(shapely.intersection(bodies[one], bodies[other]))
    return not ((shared < smaller / 2) & (smaller > larger / 10)).any()


def _name(element: Element) -> str:
    titles = [child.text for child in element.children if child.tag == "title"]
    names = [element.get("label"), *titles, *map(element.get, ("data-name", "name", "title"))]
    if not re.fullmatch(rf"{element.tag}[\d-]+", element.get("id")):
        names.append(_unescaped(element.get("id")))
    return next((tidy(name) for name in names if name and not _AUTOMATIC_ID.fullmatch(name)), "")


def _unescaped(name: str) -> str:
    """Undo what Illustrator does to a name to make an id of it.

    >>> _unescaped("North_x20_Africa"), _unescaped("_x31_2"), _unescaped("Peru_1_")
    ('North Africa', '12', 'Peru')
    """
    if _SERIAL.search(name):
        name = _ESCAPE.sub(lambda code: code[0].replace("_", "\0"), _SERIAL.sub("", name))
        name = name.replace("_", " ").replace("\0", "_")
    letters = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), name)
    return "".join(filter(str.isprintable, letters))
