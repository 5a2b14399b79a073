"""An SVG's shapes painted into a sheet, so that they are traced as any picture's regions are."""

import math
import re

import cv2
import numpy as np
from svgelements import Length, Matrix, Viewbox

from ludometry.core.notices import notify
from ludometry.core.words import fold, listed, quoted
from ludometry.errors import InputError, blaming
from ludometry.files.source import Source
from ludometry.files.xml import Element, read_xml
from ludometry.maps.trace.regions.sheet import Sheet
from ludometry.maps.trace.regions.svg_shapes import Figure, read_figures

_SIDE = 2000


def is_svg(source: Source) -> bool:
    return bool(re.match(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<", source.data))


def svg_sheet(source: Source, layer: str | None) -> tuple[Sheet, float]:
    """Paint the shapes, small ones over large, and give the scale that this took.

    If some are named Territory_N, as Warzone has it, only those are regions. Otherwise all are,
    but for a backdrop that fills the page and for specks.
    """
    root = read_xml(source)
    if root.tag != "svg":
        raise source.error("this is no picture that can be read. Save it as SVG, PNG or JPEG.")
    try:
        placing, size = _page(root)
        figures = read_figures(source, root, placing)
    except InputError:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise source.error("a size, shape or transform is damaged. Save it again.") from error
    if not figures:
        raise source.error("it has no closed shapes. Draw one for each region, or use a PNG.")
    layers = tuple(dict.fromkeys(figure.layer for figure in figures if figure.layer))
    if layer is not None:
        with blaming("layer"):
            figures = _in_layer(figures, layer, layers)
    corner = np.vstack([ring for figure in figures for ring in figure.rings]).max(axis=0)
    width, height = size or corner.tolist()
    if not (0 < width < math.inf and 0 < height < math.inf):
        raise source.error("its page has no size. Give it a width and a height.")
    scale = _SIDE / max(width, height)
    labels = np.zeros((math.ceil(height * scale), math.ceil(width * scale)), np.int32)
    if not figures[0].is_territory and len(figures) > 1:
        page = width * height
        figures = [each for each in figures if page / 50_000 < each.area < 0.9 * page]
    for number, figure in sorted(enumerate(figures, 1), key=lambda item: -item[1].area):
        rings = [(ring * scale).clip(-1e5, 1e5).round().astype(np.int32) for ring in figure.rings]
        cv2.fillPoly(labels, rings, (number,))
    seen = np.bincount(labels.ravel(), minlength=len(figures) + 1) > 0
    seen[0] = False
    labels = (np.cumsum(seen) * seen).astype(np.int32)[labels]
    pixels = np.array([[255] * 3, [225] * 3], np.uint8)[np.minimum(labels, 1)]
    shown = [figure for figure, is_seen in zip(figures, seen[1:], strict=True) if is_seen]
    # Artists leave room between shapes for strokes and ornament, which are not painted here.
    leeway = math.sqrt(np.count_nonzero(labels) / max(len(shown), 1)) / 8
    return Sheet(pixels, labels, _names(shown), is_drawn=False, leeway=leeway, layers=layers), scale


def _in_layer(figures: list[Figure], layer: str, layers: tuple[str, ...]) -> list[Figure]:
    if fold(layer) not in map(fold, layers):
        have = listed(layers, most=12) or "none"
        raise InputError(
            f"the picture has no layer {quoted(layer)}. It has: {have}.", code="unknown_name"
        )
    return [figure for figure in figures if fold(figure.layer) == fold(layer)]


def _page(root: Element) -> tuple[Matrix, tuple[float, float] | None]:
    """Give the transform from the drawing's units to pixels, and the page's size in pixels."""
    lengths = [root.get(side) for side in ("width", "height")]
    size = None
    if all(re.fullmatch(r"[\d.]+(px|pt|pc|mm|cm|in)?", length) for length in lengths):
        width, height = (float(Length(length).value(ppi=96)) for length in lengths)
        size = width, height
    if not root.get("viewBox"):
        return Matrix(), size
    box = Viewbox(root.get("viewBox"))
    size = size or (box.width, box.height)
    aspect = root.get("preserveAspectRatio") or None
    placing = Viewbox.viewbox_transform(0, 0, *size, box.x, box.y, box.width, box.height, aspect)
    return Matrix(placing), size


def _names(figures: list[Figure]) -> list[str]:
    names = []
    taken = set()
    for figure in figures:
        name = figure.name
        copy = 1
        while name and fold(name) in taken:
            copy += 1
            name = f"{figure.name} {copy}"
        if copy > 1:
            notify(f"two shapes are called {quoted(figure.name)}; one becomes {quoted(name)}.")
        names.append(name)
        taken.add(fold(name))
    return names
