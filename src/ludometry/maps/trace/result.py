"""A traced map, with what was left for the user to decide."""

from dataclasses import dataclass, field
from typing import Any

from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import listed
from ludometry.files.images import Pixels
from ludometry.maps.model import Map


@dataclass(frozen=True)
class Suggestion:
    """A border that was not added, but may be meant."""

    source: str
    target: str
    reason: str

    def to_dict(self) -> dict[str, Any]:
        return {"regions": [self.source, self.target], "reason": self.reason}


@dataclass(frozen=True)
class Traced(Result):
    """The map's shapes and positions are in the pixels of the original picture."""

    map: Map
    suggestions: tuple[Suggestion, ...]
    # The picture as it was traced, and its size as a multiple of the original's.
    _pixels: Pixels = field(compare=False, repr=False)
    _scale: float = field(compare=False, repr=False)
    # The layers of an SVG that can be chosen.
    layers: tuple[str, ...] = ()

    @property
    def picture_size(self) -> tuple[float, float]:
        """The original picture's width and height."""
        height, width = self._pixels.shape[:2]
        return width / self._scale, height / self._scale

    def overlay(self, *, labels: bool = True, tint: bool = True) -> bytes:
        """Draw the regions, borders and suggestions over the picture, as a PNG file."""
        from ludometry.maps.drawing.tracing import overlay_png

        doubtful = [(each.source, each.target) for each in self.suggestions]
        return overlay_png(self.map, doubtful, self._pixels, self._scale, labels=labels, tint=tint)

    def to_dict(self) -> dict[str, Any]:
        borders = self.map.borders
        return {
            "regions": [
                {"name": region.name, "position": list(region.position or ())}
                for region in self.map.regions
            ],
            "links": [[border.source, border.target] for border in borders],
            "sea_routes": [[b.source, b.target] for b in borders if b.kind == "sea"],
            "suggestions": [each.to_dict() for each in self.suggestions],
            "layers": list(self.layers),
        }

    def view(self) -> list[Block]:
        rows = [(name, ", ".join(self.map.neighbours(name))) for name in self.map.names]
        blocks = [*self.map.view(), Table(("Region", "Neighbours"), rows)]
        if len(self.layers) > 1:
            blocks.append(f"Layers that can be chosen: {listed(self.layers, most=12)}.")
        if self.suggestions:
            doubts = [(each.source, each.target, each.reason) for each in self.suggestions]
            blocks += [Heading("Not added, but worth a look"), Table(("From", "To", "Why"), doubts)]
        return blocks

    def to_svg(self) -> str:
        return self.map.to_svg()
