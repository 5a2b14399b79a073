"""A traced map, with what was left for the user to decide."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ludometry.core.data import NOT_IN_JSON, Data, in_json
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import listed
from ludometry.files.images import Pixels
from ludometry.maps.model import Map, Point
from ludometry.maps.network import NamePair


@dataclass(frozen=True)
class Suggestion(Data):
    """A border that was not added, but may be meant."""

    regions: NamePair
    reason: str


class TracedRegion(NamedTuple):
    name: str
    position: Point | None


@dataclass(frozen=True)
class Traced(Result):
    """The map's shapes and positions are in the pixels of the original picture."""

    map: Map = field(metadata=NOT_IN_JSON)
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

        doubtful = [each.regions for each in self.suggestions]
        return overlay_png(self.map, doubtful, self._pixels, self._scale, labels=labels, tint=tint)

    @property
    @in_json()
    def regions(self) -> list[TracedRegion]:
        return [TracedRegion(region.name, region.position) for region in self.map.regions]

    @property
    @in_json()
    def links(self) -> list[NamePair]:
        return [(each.source, each.target) for each in self.map.borders]

    @property
    @in_json()
    def sea_routes(self) -> list[NamePair]:
        return [(each.source, each.target) for each in self.map.borders if each.kind == "sea"]

    def view(self) -> list[Block]:
        rows = [(name, ", ".join(self.map.neighbours(name))) for name in self.map.names]
        blocks = [*self.map.view(), Table(("Region", "Neighbours"), rows)]
        if len(self.layers) > 1:
            blocks.append(f"Layers that can be chosen: {listed(self.layers, most=12)}.")
        if self.suggestions:
            doubts = [(*each.regions, each.reason) for each in self.suggestions]
            blocks += [Heading("Not added, but worth a look"), Table(("From", "To", "Why"), doubts)]
        return blocks

    def to_svg(self) -> str:
        return self.map.to_svg()
