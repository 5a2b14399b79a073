"""An SVG's regions, chosen and painted, so that they are traced as any picture's are."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import shapely
from svgelements import Length, Matrix, Viewbox

from ludometry.core.notices import notify
from ludometry.core.words import counted, fold, listed, name_key, quoted
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.files.xml import Element, read_xml
from ludometry.maps.trace.regions.outlines import paint
from ludometry.maps.trace.regions.segmentation import Segmentation
from ludometry.maps.trace.svg.shapes import Shape, Size, Space, read_shapes

_SIDE = 2000
_BROWSERS_SIZE = (300.0, 150.0)


def is_svg(source: Source) -> bool:
    return bool(re.match(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<", source.data))


def svg_segmentation(source: Source, layer: str | None) -> tuple[Segmentation, float]:
    """Paint the regions, small ones over large, and give the scale that this took."""
    root = read_xml(source)
    if root.tag != "svg":
        raise source.error("this is no picture that can be read. Save it as SVG, PNG or JPEG.")
    try:
        space, size = _page(root)
        shapes = read_shapes(source, root, space)
    except InputError:
        raise
    except (RecursionError, SyntaxError) as error:  # Each selector is compiled into Python.
        raise source.error("a selector in its styles is nested too deeply. Remove it.") from error
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise source.error("a size, shape or transform is damaged. Save it again.") from error
    if not shapes:
        raise source.error("it has no closed shapes. Draw one for each region, or use a PNG.")
    corner = np.vstack([ring for shape in shapes for ring in shape.rings]).max(axis=0)
    width, height = size or corner.tolist()
    if not (0 < width < math.inf and 0 < height < math.inf):
        raise source.error("its page has no size. Give it a width and a height.")
    scale = _SIDE / max(width, height)
    labels = np.zeros((math.ceil(height * scale), math.ceil(width * scale)), np.int32)
    layers = layers_of(shapes)
    shapes = regions_among(shapes if layer is None else in_layer(shapes, layer), width * height)
    for number, shape in sorted(enumerate(shapes, 1), key=lambda item: -item[1].area):
        for fill in shape.fills:
            rings = [ring * scale for ring in fill.rings]
            paint(labels, rings, number, is_even_odd=fill.is_even_odd)
    seen = np.bincount(labels.ravel(), minlength=len(shapes) + 1) > 0
    seen[0] = False
    labels = (np.cumsum(seen) * seen).astype(np.int32)[labels]
    pixels = np.array([[255] * 3, [225] * 3], np.uint8)[np.minimum(labels, 1)]
    shown = [shape for shape, is_seen in zip(shapes, seen[1:], strict=True) if is_seen]
    # Artists leave room between shapes for strokes and ornament, which are not painted here.
    leeway = math.sqrt(np.count_nonzero(labels) / max(len(shown), 1)) / 8
    return Segmentation(
        pixels, labels, _names(shown), is_drawn=False, leeway=leeway, layers=layers
    ), scale


def _page(root: Element) -> tuple[Space, Size | None]:
    """Give the drawing's space, and the page's size in pixels if the file states it."""
    lengths = [root.get(side) for side in ("width", "height")]
    size = None
    if all(re.fullmatch(r"[\d.]+(px|pt|pc|mm|cm|in)?", length) for length in lengths):
        width, height = (float(Length(length).value(ppi=96)) for length in lengths)
        size = width, height
    elif root.get("viewBox"):
        box = Viewbox(root.get("viewBox"))
        size = box.width, box.height
    return Space(Matrix(), _BROWSERS_SIZE).fitted(root, size or _BROWSERS_SIZE), size


def _names(shapes: list[Shape]) -> list[str]:
    names = []
    taken = set()
    for shape in shapes:
        name = shape.name
        copy = 1
        while name and name_key(name) in taken:
            copy += 1
            name = f"{shape.name} {copy}"
        if copy > 1:
            notify(f"two shapes are called {quoted(shape.name)}; one becomes {quoted(name)}.")
        names.append(name)
        taken.add(name_key(name))
    return names


_OUT_OF_PLAY = re.compile(r"impass[ai]ble|unplayable", re.I)
_PREFIX = re.compile(r"[A-Za-z]*_")
_FEWEST_ALIKE = 10


def layers_of(shapes: list[Shape]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(layer for shape in shapes for layer in shape.layers))


def in_layer(shapes: list[Shape], layer: str) -> list[Shape]:
    inside = [each for each in shapes if fold(layer) in map(fold, each.layers)]
    if not inside:
        have = listed(layers_of(shapes), most=12) or "none"
        raise InputError(
            f"the picture has no layer {quoted(layer)}. It has: {have}.",
            code="unknown_name",
            field="layer",
        )
    return inside


def regions_among(shapes: list[Shape], page: float) -> list[Shape]:
    """Leave out what is hidden, a backdrop, specks, markers, and what its name sets apart.

    If some shapes are named Territory_N, as Warzone has it, there are no others.
    """
    if shapes[0].is_territory or len(shapes) == 1:
        return shapes
    shapes = [each for each in shapes if each.shows] or shapes
    shapes = [each for each in shapes if page / 50_000 < each.area < 0.9 * page]
    markers = _markers(shapes)
    shapes = [each for at, each in enumerate(shapes) if at not in markers]
    if markers:
        notify(f"{counted(len(markers), 'small shape')} on top of regions count as markers.")
    return _in_play(shapes)


def _markers(shapes: list[Shape]) -> set[int]:
    """Find the layers, and the sets of one size, that are tiny shapes on many larger ones."""
    bodies = np.array([each.body for each in shapes], object)
    areas = shapely.area(bodies)
    spots, under = shapely.STRtree(bodies).query(shapely.point_on_surface(bodies), "within")
    hosts: dict[int, int] = {}
    for at, host in zip(spots.tolist(), under.tolist(), strict=True):
        if areas[at] < areas[host] <= areas[hosts.get(at, host)]:
            hosts[at] = host
    sets = defaultdict(list)
    for at, shape in enumerate(shapes):
        for key in (*shape.layers, float(f"{areas[at]:.3g}")):
            sets[key].append(at)
    markers = set()
    for members in sets.values():
        homes = list({hosts[at] for at in members if at in hosts})
        is_on_top = sum(at in hosts for at in members) >= 0.8 * len(members)
        if (
            is_on_top
            and len(homes) > 2
            and np.median(areas[members]) < np.median(areas[homes]) / 15
        ):
            markers.update(members)
    return markers


def _in_play(shapes: list[Shape]) -> list[Shape]:
    """If nearly all names start alike, as in "land_12", the few others are artwork."""
    starts = Counter(match[0] for each in shapes if (match := _PREFIX.match(each.name)))
    start, count = starts.most_common(1)[0] if starts else ("", 0)
    if count < max(_FEWEST_ALIKE, 0.9 * len(shapes)):
        start = ""
    kept, left_out = [], []
    for each in shapes:
        if each.name.startswith(start) and not _OUT_OF_PLAY.search(f"{each.name} {each.classes}"):
            kept.append(replace(each, name=each.name[1:]) if start == "_" else each)
        else:
            left_out.append(quoted(each.name) if each.name else "a shape with no name")
    if left_out:
        notify(f"left out as artwork or impassable: {listed(left_out, most=8)}.")
    return kept
