"""Maps traced from pictures. The vision libraries are imported only once tracing starts."""

from ludometry.files.images import require_vision
from ludometry.files.source import PathLike, Source, open_source
from ludometry.maps.trace.result import Suggestion, Traced

__all__ = ["Suggestion", "Traced", "trace_map"]


def trace_map(
    image: PathLike | Source,
    *,
    points: PathLike | Source | None = None,
    wraps: bool = False,
    corrections: PathLike | Source | None = None,
    encoding: str | None = None,
    layer: str | None = None,
) -> Traced:
    """Find the regions and borders of an outlined or flat-coloured picture, or of an SVG.

    `points` is a table of name, x and y with a point in each region. Without it, regions are
    numbered row by row from the top left, unless an SVG names them. If `wraps`, the left edge
    meets the right. `corrections` is a YAML file of changes to make to what was found.
    `layer` names the layer of an SVG that holds the regions; the result lists the `layers`.
    Time and memory grow with the pixels, of which at most 4,000 a side are used.
    """
    require_vision("skimage", "svgelements", "cssselect2")
    from ludometry.maps.trace.corrections import corrected
    from ludometry.maps.trace.tracing import trace

    picture = open_source(image, encoding=encoding)
    table = None if points is None else open_source(points, encoding=encoding)
    changes = None if corrections is None else open_source(corrections, encoding=encoding)
    traced = trace(picture, table, wraps=wraps, layer=layer)
    return corrected(traced, changes) if changes else traced
