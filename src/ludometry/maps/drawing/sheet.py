"""A board at one size, in layers that each picture of it puts together.

tag    text in a small box: on a route, or beside a region that has no room for it
badge  a dark tag below a region's name, which singles the region out
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import count, product
from typing import TYPE_CHECKING

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from ludometry.drawing.labels import shortened
from ludometry.drawing.theme import INK, MUTED
from ludometry.maps.drawing.artwork import Artwork
from ludometry.maps.drawing.colours import channels, ink_on, mixed
from ludometry.maps.drawing.key import Entry, jump_disc, swatch, wall
from ludometry.maps.drawing.marks import WHITE, Bitmap, Mark, Shape, Text, collisions
from ludometry.maps.drawing.names import SMALLEST, fitted
from ludometry.maps.drawing.plan import Route, way_of
from ludometry.maps.drawing.tracks import Pen
from ludometry.maps.network import Floats, Places

if TYPE_CHECKING:
    from PIL.Image import Image

    from ludometry.maps.model import Border

MOST_SHAPES = 3000
"""More regions than this, or five times as many links, are drawn as pixels and without names."""
_SEA = "#edf6fc"
_MOST_SPACES = 12
_MOST_TAGS = 400
_PIXELS_A_POINT = 1.5
_ROUND = np.exp(2j * np.pi * np.array([3, 9, 0, 6, 2, 4, 8, 10, 1, 5, 7, 11]) / 12)
_DIRECTIONS = np.column_stack([_ROUND.real, _ROUND.imag])


def _arrowhead(before: Floats, tip: Floats, size: float, colour: str = INK) -> Shape:
    along = (tip - before) * size / (np.hypot(*(tip - before)) or 1)
    side = 0.5 * along[::-1] * (1, -1)
    corners = [tip + 0.3 * along, tip - 0.8 * along + side, tip - 0.8 * along - side]
    return Shape(shapely.polygons(corners), colour, WHITE, 0.06 * size)


def _waves_on(fill: str) -> str:
    return mixed(fill, "#2a64a8" if ink_on(fill) == INK else WHITE, 0.45)


def _ruled(area: BaseGeometry, step: float, *, waves: bool) -> BaseGeometry:
    """Give short waves or slanting lines that fill an area."""
    left, top, right, bottom = area.bounds
    if waves:
        xs = np.linspace(0, 0.4 * step, 9)
        wave = np.column_stack([xs, 0.03 * step * np.sin(xs * 10 * np.pi / step)])
        spots = product(np.arange(left, right, step), enumerate(np.arange(top, bottom, step / 2)))
        corners = np.array([(x + row % 2 * step / 2, y) for x, (row, y) in spots])
        lines = shapely.linestrings(corners[:, None] + wave)
        shapely.prepare(area)
        return shapely.MultiLineString(list(lines[shapely.contains(area, lines)]))
    down = bottom - top
    rules = [[(x, bottom), (x + down, top)] for x in np.arange(left - down, right, step)]
    return shapely.MultiLineString(rules) & area


class Sheet:
    """Lays a board out in a frame. Each layer is worked out once, whatever pictures use it."""

    def __init__(self, artwork: Artwork, width: float, height: float) -> None:
        self.artwork, self.width, self.height = artwork, width, height
        self._plan = plan = artwork.plan
        self._scale = artwork.scale(width, height)
        middle = plan.bounds.reshape(2, 2).mean(axis=0)
        self._shift = np.array([width, height]) / 2 - self._scale * middle
        self.unit = self._scale * plan.unit
        self.zoom = float(np.clip(self.unit / 65, 0.45 if plan.is_sketch else 0.7, 2.2))
        self.is_coarse = len(plan.areas) > MOST_SHAPES or len(plan.links) > 5 * MOST_SHAPES
        areas = shapely.transform(np.array(plan.areas, object), self._placed)
        self.areas = areas if self.is_coarse else shapely.simplify(areas, 0.15)
        self._size = float(np.clip(self.unit / 8.5, 7, 15))
        self._badge_size = max(9, width / 115)
        self._fitted = cache(self._fit)
        self._texture = cache(self._rule)

    def _placed(self, points: Floats) -> Floats:
        return np.asarray(points * self._scale + self._shift)

    def whole(self) -> tuple[list[Mark], list[Entry]]:
        """Draw the board to play on. Also give a key to the numbers of names that did not fit."""
        places = range(len(self.areas))
        fills, signs = list(map(self.artwork.fill, places)), list(map(self.artwork.signs, places))
        names, left = self.names(fills, signs, {}, numbered=True)
        index = [
            swatch(self._plan.board.names[at] + (signs[at] and f" ({signs[at]})"), None, number)
            for at, number in left.items()
        ]
        return [*self.ground(fills, names), *self.routes, *self.jumps, *names], index

    def ground(
        self,
        fills: Sequence[str],
        names: Sequence[Mark],
        stripes: Mapping[int, Sequence[str]] | None = None,
    ) -> Iterator[Mark]:
        """Draw the regions, with waves and hatching clear of the names, and the walls."""
        has_sea = self._plan.style == "regions" and not self.artwork.has_water
        frame = shapely.box(0, 0, self.width, self.height)
        paper = _SEA if has_sea else WHITE
        if self.is_coarse:
            yield Bitmap(frame, self._painted([*fills, MUTED, paper]))
            yield Shape(frame, None, MUTED)
            return
        yield Shape(frame, paper, MUTED)
        edge = (1.2 if self._plan.style == "network" else 0.6) * self.zoom
        for place, area in enumerate(self.areas):
            yield Shape(area, fills[place], INK, edge, place=place)
        for place, colours in (stripes or {}).items():
            yield from self._striped(self.areas[place], colours, edge)
        written = shapely.STRtree([self.box_of(it) for it in names if isinstance(it, Text)])
        for place, region in enumerate(self._plan.board.regions):
            if region.impassable or region.terrain == "water":
                rules = self._texture(place, *written.geometries[written.query(self.areas[place])])
                yield replace(rules, stroke=MUTED if region.impassable else _waves_on(fills[place]))
        yield from self._lines

    def _rule(self, place: int, *written: BaseGeometry) -> Shape:
        clear = self.areas[place] - shapely.union_all(written)
        if clear.is_empty:
            return Shape(clear)
        if self._plan.board.regions[place].impassable:
            return Shape(_ruled(clear, 5 * self.zoom, waves=False), width=0.4)
        return Shape(_ruled(clear, 22 * self.zoom, waves=True), width=0.5 * self.zoom)

    def _striped(self, area: BaseGeometry, colours: Sequence[str], edge: float) -> Iterator[Mark]:
        left, top, right, bottom = area.bounds
        xs = np.arange(left, right, step := min(9 * self.zoom, (right - left) / len(colours)))
        bands = shapely.box(xs, top, xs + step, bottom)
        for at, colour in enumerate(colours):
            yield Shape(shapely.union_all(bands[at :: len(colours)]) & area, colour)
        yield Shape(area, None, INK, edge)

    @cached_property
    def _lines(self) -> list[Mark]:
        """The continents' heavy outlines, a sketch's links, and the walls."""
        groups: dict[str | None, list[BaseGeometry]] = {}
        for area, region in zip(self.areas, self._plan.board.regions, strict=True):
            if self._plan.style == "regions" and (region.terrain != "water" or region.continent):
                groups.setdefault(region.continent, []).append(area)
        marks: list[Mark] = []
        for members in groups.values():
            whole = shapely.union_all(shapely.buffer(members, 0.4, quad_segs=2)).buffer(-0.4)
            marks.append(Shape(whole.simplify(0.15), None, INK, 1.7 * self.zoom))
        links = shapely.MultiLineString(list(shapely.linestrings(self._placed(self._plan.links))))
        marks.append(Shape(links, None, MUTED, self.zoom))
        for line in self._plan.walls:
            marks += wall(shapely.transform(line, self._placed), self.zoom)
        return marks

    def pixels(self, scale: float, size: tuple[int, int]) -> Places:
        """Give the place of the region at each pixel: else one past the last for a link, or two."""
        from PIL.Image import new
        from PIL.ImageDraw import Draw

        image = new("I", size, len(self.areas) + 1)
        pencil = Draw(image)
        for line in (scale * self._placed(self._plan.links)).reshape(-1, 4).tolist():
            pencil.line(line, len(self.areas))
        parts, places = shapely.get_parts(self.areas, return_index=True)
        rings, owners = shapely.get_rings(parts, return_index=True)
        is_hole = np.diff(owners, prepend=-1) == 0
        values = np.where(is_hole, len(self.areas) + 1, places[owners]).tolist()
        ends = (2 * shapely.get_num_coordinates(rings).cumsum()).tolist()
        points, starts = (scale * shapely.get_coordinates(rings)).ravel().tolist(), [0, *ends]
        # The largest part comes first, with its holes, so that whatever lies in those is later.
        sizes = shapely.area(shapely.polygons(rings[~is_hole]))
        for at in np.argsort(-sizes[owners], kind="stable").tolist():
            pencil.polygon(points[starts[at] : ends[at]], values[at])
        return np.array(image)

    @cached_property
    def _pixels(self) -> Places:
        size = round(_PIXELS_A_POINT * self.width), round(_PIXELS_A_POINT * self.height)
        return self.pixels(_PIXELS_A_POINT, size)

    def _painted(self, colours: Sequence[str]) -> Image:
        from PIL.Image import fromarray

        table = np.frombuffer(b"".join(map(channels, colours)), np.uint8).reshape(-1, 3)
        return fromarray(table[self._pixels])

    def box_of(self, text: Text) -> BaseGeometry:
        return shapely.box(*text.bounds(self.artwork.measure))

    @cached_property
    def jumps(self) -> list[Mark]:
        return [
            mark
            for route in self._plan.routes
            if route.is_jump
            for x, y in self._placed(route.line)
            for mark in jump_disc(self.artwork.jumps[route.pair], x, y, max(1.0, self.zoom))
        ]

    @cached_property
    def routes(self) -> list[Mark]:
        """Each route's tracks side by side, and then what is written on them."""
        marks, tags, taken = list[Mark](), list[Mark](), np.zeros((0, 4))
        for route in self._plan.routes:
            if route.is_jump:
                continue
            tracks, points = route.borders, self._placed(route.line)
            if self._plan.style == "regions" and not way_of(tracks):  # Two ways are one route.
                tracks = list({(it.kind, it.cost): it for it in tracks}.values())
            marks += self._tracks(route, tracks, points)
            if text := self.artwork.tag(tracks):
                shares, line = (0.5, 0.35, 0.65, 0.2, 0.8), shapely.LineString(points)
                spots = shapely.line_interpolate_point(line, shares, normalized=True)
                label = Text(text, 0, 0, max(SMALLEST, 5 * self.zoom))
                boxes = np.tile(shapely.get_coordinates(spots), 2) + self._padded(label)
                taken = np.vstack([taken, boxes[collisions(boxes, taken).argmin()]])
                tags += self._tag(label, taken[-1], WHITE)
        return marks + tags

    def _padded(self, text: Text) -> Floats:
        return np.add(text.bounds(self.artwork.measure), (-1.2, -0.8, 1.2, 0.8))

    def _tag(self, text: Text, box: Floats, fill: str) -> list[Mark]:
        x, y = box.reshape(2, 2).mean(axis=0)
        rounded = shapely.box(*(box + np.array([1, 1, -1, -1]))).buffer(1, quad_segs=2)
        edge = MUTED if fill == WHITE else WHITE
        return [Shape(rounded, fill, edge, 0.3), replace(text, x=x, y=y, colour=ink_on(fill))]

    def _side_by_side(self, points: Floats, count: int, width: float) -> Floats:
        normals = np.gradient(points, axis=0)[:, ::-1] * (1, -1)
        normals /= np.maximum(np.hypot(*normals.T), 1e-9)[:, None]
        lanes = (np.arange(count) - (count - 1) / 2) * (width + 1.6 * self.zoom)
        return np.asarray(points + lanes[:, None, None] * normals)

    def _tracks(self, route: Route, tracks: Sequence[Border], points: Floats) -> Iterator[Mark]:
        zoom, first = self.zoom, self._plan.board.names[route.pair[0]]
        width = (4.5 if self.artwork.colours else self.artwork.plain.width) * zoom
        for border, track in zip(
            tracks, self._side_by_side(points, len(tracks), width), strict=True
        ):
            yield from self._track(shapely.linestrings(track), border, width)
            if border.one_way and (len(tracks) > 1 or way_of(route.borders)):
                before, tip = track[[1, 0]] if border.target == first else track[[-2, -1]]
                yield _arrowhead(before, tip, max(7 * zoom, 2 * width))
            elif self._plan.style == "regions":
                yield Shape(shapely.MultiPoint(track[[0, -1]]).buffer(1.9 * zoom, quad_segs=3), INK)

    def _track(self, line: BaseGeometry, border: Border, width: float) -> list[Mark]:
        """A coloured track has a space for each piece that it costs."""
        pen = replace(self.artwork.pen(border.kind), width=width)
        if border.kind not in self.artwork.colours:
            return [Shape(line, None, WHITE, 1.8 * width), pen.shape(line)]
        spaces = int(border.cost) if border.cost in range(1, _MOST_SPACES + 1) else 1
        step = line.length / spaces
        gap = min(0.2 * step, 0.4 * width)
        pieces = [
            substring(line, at * step + gap / 2, (at + 1) * step - gap / 2) for at in range(spaces)
        ]
        boxes = shapely.MultiPolygon(list(shapely.buffer(pieces, width / 2, cap_style="flat")))
        return [Shape(boxes, pen.colour, INK, 0.1 * width)]

    def crossing(self, one: int, other: int, pen: Pen, tracks: int = 1) -> Iterator[Mark]:
        """Mark the way from one region to another. A jump gets a ring at each end."""
        way, zoom = self._plan.way(one, other), max(0.7, self.zoom)
        points, width = self._placed(way.line), pen.width * zoom
        if way.is_jump:
            discs = shapely.MultiPoint(points).buffer(4.5 * max(1.0, zoom) + width, quad_segs=6)
            yield Shape(discs, pen.colour, WHITE, 0.6)
            return
        for track in self._side_by_side(points, tracks, width) if tracks > 1 else [points]:
            line = shapely.linestrings(track)
            if not self._plan.is_sketch:
                yield Shape(line, None, WHITE, width + 1.2 * zoom)
            yield pen.shape(line, zoom)
            if pen.has_arrow:
                yield _arrowhead(track[-2], track[-1], 3.4 * width, pen.colour)

    @cached_property
    def _drawn(self) -> shapely.STRtree:
        """Holds the room that walls and routes take."""
        marks = [*self.routes, *self.jumps]
        shapes = [(it.geometry, it.width) for it in marks if isinstance(it, Shape)]
        shapes += [(shapely.transform(it, self._placed), 4 * self.zoom) for it in self._plan.walls]
        return shapely.STRtree([line.buffer(width / 2 + 0.5, 2) for line, width in shapes])

    @cached_property
    def _middles(self) -> Floats:
        return np.asarray(shapely.get_coordinates(shapely.point_on_surface(self.areas)))

    def _fit(self, place: int, name: str, signs: str) -> list[Text] | None:
        area, measure = self.areas[place], self.artwork.measure
        if self._plan.is_sketch and self._plan.style == "network":  # Too many discs to search.
            size = min(self._size + 2, 0.62 * self.unit / np.hypot(measure(name, False), 1))
            x, y = self._middles[place]
            return [Text(name, x, y, size)] if size >= SMALLEST and not signs else None
        near = self._drawn.geometries[self._drawn.query(area)]
        room = area.buffer(-self._size / 8, 2) - shapely.union_all(near)
        return fitted(measure, name, signs, room, self._size)

    def names(
        self,
        fills: Sequence[str],
        signs: Sequence[str],
        badges: Mapping[int, str],
        *,
        numbered: bool = False,
    ) -> tuple[list[Mark], dict[int, str]]:
        """Fit each name and its signs in its region, clear of routes, or else beside it.

        Also give the regions that are left with no name, with their numbers if they are `numbered`.
        """
        board, marks = self._plan.board, list[Mark]()
        numbers = (f"#{number}" for number in count(1) if f"#{number}" not in board.places)
        outside, left = dict[int, str](), dict[int, str]()
        for place in badges if self.is_coarse else range(len(self.areas)):
            name, below = board.names[place], badges.get(place, signs[place])
            texts = None if self.is_coarse else self._fitted(place, name, below)
            if not texts and numbered:
                left[place] = name = next(numbers)
                texts = self._fitted(place, name, below)
            if not texts and place not in badges and not self.is_coarse:
                texts = self._fitted(place, name, "") if numbered or self._plan.is_sketch else None
            if not texts:
                outside[place] = name if numbered else f"{shortened(name)} {below}".strip()
                continue
            marks += [replace(it, colour=ink_on(fills[place])) for it in texts]
            if place in badges:
                size = max(1.1 * texts[-1].size, self._badge_size)
                badge = replace(
                    texts[-1], size=size, y=texts[-1].y + 0.6 * size - 0.35 * texts[-1].size
                )
                marks[-1:] = self._tag(badge, self._padded(badge), INK)
        texts = [it for it in (*marks, *self.routes, *self.jumps) if isinstance(it, Text)]
        taken = np.reshape(list(map(self._padded, texts if outside else ())), (-1, 4))
        for place in sorted(outside, key=lambda place: place not in badges):
            is_badge = place in badges
            size = self._badge_size if is_badge else SMALLEST
            text = Text(outside[place], 0, 0, size, bold=is_badge)
            is_needed = numbered or is_badge
            is_tried = is_needed or len(outside) <= _MOST_TAGS
            box = self._beside(place, text, taken, is_needed) if is_tried else None
            if box is None:
                left.setdefault(place, "")
                continue
            taken, middle = np.vstack([taken, box]), self._middles[place]
            leader = shapely.linestrings([middle, np.clip(middle, box[:2], box[2:])])
            dot = shapely.Point(middle).buffer(size / 6, quad_segs=2)
            marks += [Shape(leader, None, INK, 0.6), Shape(dot, INK)]
            marks += self._tag(text, box, INK if is_badge else WHITE)
        return marks, left

    @cached_property
    def _land(self) -> shapely.STRtree:
        is_dry = [region.terrain != "water" for region in self._plan.board.regions]
        return shapely.STRtree(self.areas[is_dry])

    def _beside(self, place: int, text: Text, taken: Floats, is_needed: bool) -> Floats | None:
        """Find the nearest box for a tag that hides no text and no land, or else the least."""
        own, area = self._padded(text), self.areas[place]
        reach = np.sqrt(area.area / np.pi) + 2 + np.array([0, 5, 12, 22])[:, None, None]
        steps = reach * _DIRECTIONS + np.clip(1.6 * _DIRECTIONS, -1, 1) * own[2:]
        if self._plan.style == "network" and not self._plan.is_sketch:  # It may span its own disc.
            box = np.tile(self._middles[place], 2) + own
            if own[2] < self.unit / 2 and not collisions(box[None], taken).any():
                return np.asarray(box)
        boxes = np.tile(self._middles[place] + steps.reshape(-1, 2), 2) + own
        shapes = shapely.box(*boxes.T)
        is_out = (boxes[:, :2] < 0).any(axis=1) | (boxes[:, 2:] > (self.width, self.height)).any(1)
        faults = 9.0 * is_out + 3 * collisions(boxes, taken)
        for tree, weight in ((self._land, 1), (self._drawn, 0.3)):
            faults[np.unique(tree.query(shapes, "intersects")[0])] += weight
        return boxes[faults.argmin()] if is_needed or faults.min() < 1 else None
