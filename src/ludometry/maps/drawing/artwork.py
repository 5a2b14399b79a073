"""The drawing of a board at a given size: its regions, routes, names and key.

Nothing is told by colour alone. A continent has a heavy outline and a sign in each of its regions,
water has waves, and a route type has dashes or a sign.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import shapely
from matplotlib.colors import to_hex, to_rgb
from reportlab.pdfgen.canvas import Canvas
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from ludometry.core.words import plain_number
from ludometry.drawing.fonts import Lettering
from ludometry.drawing.labels import shortened
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES, INK, MUTED
from ludometry.maps.drawing.marks import Mark, Shape, Text, picture_of, text_width
from ludometry.maps.drawing.names import SMALLEST, abbreviations, fitted
from ludometry.maps.drawing.plan import Plan, Route, way_of
from ludometry.maps.drawing.tracks import Pen, colour_names, route_pens
from ludometry.maps.network import Floats

if TYPE_CHECKING:
    from ludometry.maps.model import Border, Map

Starts = Sequence[str | Sequence[str]]
_WHITE = "#ffffff"
_SEA = "#edf6fc"
_WATER = "#cfe6f5"
_WAVES = "#9dc3dc"
_LAND = "#eadfc4"
_ROCK = "#c4c7ce"
_TINTS = ((4, 0.5), (2, 0.42), (3, 0.5), (6, 0.8), (0, 0.42), (1, 0.48), (7, 0.3), (9, 0.5))
_JUMP_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_MOST_SPACES = 12
_ROW = 13.0  # The height of a line of the key, at its smallest.


@dataclass(frozen=True)
class Entry:
    """A line of the key. `sample` draws its sign, given the sign's centre and the key's zoom."""

    text: str
    sample: Callable[[float, float, float], Sequence[Mark]]


def _tint(colour: str, strength: float) -> str:
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def _continent_fills(board: Map) -> dict[str, str]:
    """Give each continent the least used tint that none of its neighbours has."""
    tints, fills = [_tint(CATEGORIES[at], strength) for at, strength in _TINTS], dict[str, str]()
    for name, places in board.members.items():
        near = {
            fills.get(board.regions[it].continent or "")
            for at in places
            for it in board.adjacent[at]
        }
        used = list(fills.values())
        fills[name] = min(tints, key=lambda tint: (tint in near, used.count(tint)))
    return fills


def _homes(board: Map, starts: Starts) -> dict[str, list[int]]:
    """Give the places of each player, or else of each of the map's own factions."""
    if starts:
        return {
            f"Player {number}": list(map(board.place, [each] if isinstance(each, str) else each))
            for number, each in enumerate(starts, 1)
        }
    return {
        faction: [at for at, it in enumerate(board.regions) if faction in (it.start, it.owner)]
        for faction in board.factions
    }


def _sign(text: str, fill: str | None, x: float, y: float, zoom: float) -> list[Mark]:
    box = shapely.box(x - 11 * zoom, y - 5 * zoom, x + 11 * zoom, y + 5 * zoom)
    marks: list[Mark] = [Shape(box, fill, INK, 0.5 * zoom)] if fill else []
    return [*marks, Text(text, x, y, 6.5 * zoom, bold=True)]


def _stroke(width: float, pen: Pen, x: float, y: float, zoom: float) -> list[Mark]:
    line = shapely.LineString([(x - 10 * zoom, y), (x + 10 * zoom, y)])
    return [Shape(line, None, to_hex(pen.colour), width * zoom, _dashes(pen, width * zoom))]


def _dashes(pen: Pen, width: float) -> list[float]:
    return [] if isinstance(pen.dashes, str) else [width * dash for dash in pen.dashes[1]]


def _jump(letter: str, x: float, y: float, zoom: float) -> list[Mark]:
    disc = Shape(shapely.Point(x, y).buffer((3.2 + len(letter)) * zoom), INK)
    return [disc, Text(letter, x, y - 0.3 * zoom, SMALLEST * zoom, _WHITE, bold=True)]


def _wall(line: BaseGeometry, zoom: float) -> list[Mark]:
    return [
        Shape(line, None, INK, 4 * zoom),
        Shape(line, None, _WHITE, 1.6 * zoom, (2 * zoom, 2 * zoom)),
    ]


def _arrowhead(before: Floats, tip: Floats, size: float) -> Shape:
    along = (tip - before) * size / (np.hypot(*(tip - before)) or 1)
    side = 0.5 * along[::-1] * (1, -1)
    corners = [tip + 0.3 * along, tip - 0.8 * along + side, tip - 0.8 * along - side]
    return Shape(shapely.Polygon(corners), INK, _WHITE, 0.06 * size)


def _ruled(area: BaseGeometry, step: float, *, waves: bool) -> BaseGeometry:
    """Give short waves or slanting lines that fill an area."""
    left, top, right, bottom = area.bounds
    if waves:
        xs = np.linspace(0, 0.4 * step, 9)
        wave = np.column_stack([xs, 0.03 * step * np.sin(xs * 10 * np.pi / step)])
        spots = product(np.arange(left, right, step), enumerate(np.arange(top, bottom, step / 2)))
        lines = [
            shapely.LineString(wave + np.array([x + n % 2 * step / 2, y])) for x, (n, y) in spots
        ]
        return shapely.MultiLineString([line for line in lines if area.contains(line)])
    down = bottom - top
    rules = [[(x, bottom), (x + down, top)] for x in np.arange(left - down, right, step)]
    return shapely.MultiLineString(rules) & area


class Artwork:
    """Draws a plan. `starts` gives each player's homes, in place of those that the map has."""

    def __init__(self, plan: Plan, lettering: Lettering, starts: Starts = ()) -> None:
        self.plan, self.lettering = plan, lettering
        self.board = board = plan.board
        self._homes = _homes(board, starts)
        self._continents = abbreviations(board.members)
        self._fills = _continent_fills(board)
        self._has_water = any(region.terrain == "water" for region in board.regions)
        routed = [border for route in plan.routes for border in route.borders]
        self._plain = Pen(INK, 1, "solid" if plan.style == "network" else (0, (2.2, 1.4)))
        self._pens = route_pens(routed if plan.style == "network" else board.borders, self._plain)
        kinds = sorted({border.kind for border in routed if border.kind})
        self._colours = colour_names(kinds)
        # A few types differ by their dashes. Colours, and any more types, need a sign.
        self._kinds = abbreviations(kinds if self._colours or len(kinds) > 3 else ())
        self._routed_kinds = kinds
        letters = ("".join(it) for n in count(1) for it in product(_JUMP_LETTERS, repeat=n))
        self._jumps = dict(
            zip((it.pair for it in plan.routes if it.is_jump), letters, strict=False)
        )

    def fill(self, place: int) -> str:
        region = self.board.regions[place]
        if region.impassable:
            return _ROCK
        if region.terrain == "water":
            return _WATER
        return self._fills[region.continents[0]] if region.continents else _LAND

    def signs(self, place: int) -> str:
        """Give what stands below a region's name: its continents, its value and whose start."""
        region = self.board.regions[place]
        signs = [self._continents[name] for name in region.continents]
        signs += [f"◆{plain_number(region.value)}"] if region.value else []
        signs += [f"★{n}" for n, homes in enumerate(self._homes.values(), 1) if place in homes]
        return " ".join(signs)

    def bonus(self, continent: str) -> str:
        bonus = self.board.continents.get(continent)
        return continent if bonus is None else f"{continent}  {plain_number(bonus):+}"

    def key(self) -> list[Entry]:
        board, entries = self.board, []
        for name, sign in self._continents.items():
            entries.append(Entry(self.bonus(name), partial(_sign, sign, self._fills[name])))
        for number, (name, homes) in enumerate(self._homes.items(), 1):
            where = ", ".join(board.names[at] for at in homes)
            text = f"{name}: {where if len(homes) < 3 else f'{len(homes)} regions'}"
            entries.append(Entry(text, partial(_sign, f"★{number}", None)))
        entries += self._conventions()
        for route in self.plan.routes:
            if route.is_jump:
                one, other = (board.names[at] for at in route.pair)
                link = {None: "–", other: "→", one: "←"}[way_of(route.borders)]
                notes = self._tag(route.borders)
                text = f"{one} {link} {other}{f' ({notes})' if notes else ''}"
                entries.append(Entry(text, partial(_jump, self._jumps[route.pair])))
        return entries

    def _conventions(self) -> Iterator[Entry]:
        board, routes = self.board, [it for it in self.plan.routes if not it.is_jump]
        for kind in self._routed_kinds:
            pen = self._pens.get(kind, self._plain)
            if kind in self._kinds:
                fill = _tint(to_hex(pen.colour), 0.55)
                yield Entry(self._colours.get(kind, kind), partial(_sign, self._kinds[kind], fill))
            else:
                yield Entry(kind, partial(_stroke, 1.4, pen))
        if any(not border.kind for route in routes for border in route.borders):
            yield Entry("Route between neighbours", partial(_stroke, 1.1, self._plain))
        if any(border.one_way for route in routes for border in route.borders):
            yield Entry("One way only", partial(_sign, "▶", None))
        if board.has_costs:
            yield Entry("Cost of a route", partial(_sign, "2", _WHITE))
        if self.plan.walls:
            yield Entry(
                "Wall: no way across",
                lambda x, y, z: _wall(shapely.LineString([(x - 9 * z, y), (x + 9 * z, y)]), z),
            )
        if any(region.value for region in board.regions):
            yield Entry("Value", partial(_sign, "◆", None))
        if self._has_water:
            yield Entry("Water", partial(_sign, "~ ~", _WATER))
        if any(region.impassable for region in board.regions):
            yield Entry("Impassable", partial(_sign, "////", _ROCK))

    def draw_key(
        self, entries: Sequence[Entry], width: float, top: float, zoom: float
    ) -> tuple[list[Mark], float]:
        """Set the map's name and these entries in columns, and give their height too."""
        title = self._cut(self.board.name, width / (13 * zoom), bold=True)
        marks: list[Mark] = [Text(title, 0, top + 13 * zoom, 13 * zoom, bold=True, centred=False)]
        size, indent = 7.5 * zoom, 27 * zoom
        texts = [self._cut(entry.text, (width - indent) / size) for entry in entries]
        widths = [size * text_width(self.lettering, text) + indent + 12 * zoom for text in texts]
        rows = 1
        while rows < len(texts) and width < sum(
            max(widths[at : at + rows]) for at in range(0, len(texts), rows)
        ):
            rows += 1
        x = 0.0
        for first in range(0, len(texts), rows):
            for row, at in enumerate(range(first, min(first + rows, len(texts)))):
                y = top + (31 + _ROW * row) * zoom
                marks += entries[at].sample(x + 11.5 * zoom, y, zoom)
                marks.append(Text(texts[at], x + indent, y, size, centred=False))
            x += max(widths[first : first + rows])
        return marks, (25 + _ROW * rows * bool(texts)) * zoom

    def _cut(self, text: str, room: float, *, bold: bool = False) -> str:
        text = " ".join(text.split())
        while len(text) > 2 and text_width(self.lettering, text, bold=bold) > room:
            text = shortened(text, int(0.9 * len(text)))
        return text

    def scale(self, width: float, height: float) -> float:
        """Give the points to each of the plan's own units, in a frame of this size."""
        left, top, right, bottom = self.plan.bounds
        return float(min(width / (right - left), height / (bottom - top)))

    def draw(self, width: float, height: float) -> tuple[list[Mark], list[Entry]]:
        """Draw the board in a frame. Also give a key to the numbers of names that did not fit."""
        plan, scale = self.plan, self.scale(width, height)
        shift = np.array([width, height]) / 2 - scale * plan.bounds.reshape(2, 2).mean(axis=0)
        unit = scale * plan.unit
        zoom = float(np.clip(unit / 65, 0.7, 2.2))

        def placed(shapes: Sequence[BaseGeometry]) -> list[BaseGeometry]:
            return list(shapely.transform(np.array(shapes, object), lambda it: it * scale + shift))

        areas = placed(plan.areas)
        has_sea = plan.style == "regions" and not self._has_water
        frame = Shape(shapely.box(0, 0, width, height), _SEA if has_sea else None, MUTED)
        above = [mark for wall in placed(plan.walls) for mark in _wall(wall, zoom)]
        tags: list[Mark] = []
        for route in plan.routes:
            above += self._route(route, route.line * scale + shift, zoom, tags)
        above += tags
        names, index = self._names(areas, above, float(np.clip(unit / 8.5, 7, 15)))
        return [frame, *self._ground(areas, zoom, names), *above, *names], index

    def _ground(
        self, areas: Sequence[BaseGeometry], zoom: float, names: Sequence[Text]
    ) -> Iterator[Mark]:
        written = shapely.STRtree([self.box_of(text) for text in names])
        for place, (area, region) in enumerate(zip(areas, self.board.regions, strict=True)):
            yield Shape(area, self.fill(place))
            if region.impassable or region.terrain == "water":
                clear = area - shapely.union_all(written.geometries[written.query(area)])
                if region.impassable and not clear.is_empty:
                    yield Shape(_ruled(clear, 5 * zoom, waves=False), None, MUTED, 0.4)
                elif not clear.is_empty:
                    yield Shape(_ruled(clear, 22 * zoom, waves=True), None, _WAVES, 0.5 * zoom)
        yield from (Shape(area, None, INK, 0.6 * zoom) for area in areas)
        groups: dict[str | None, list[BaseGeometry]] = {}
        for area, region in zip(areas, self.board.regions, strict=True):
            if region.terrain != "water" or region.continent:
                groups.setdefault(region.continent, []).append(area)
        for members in groups.values():
            whole = shapely.union_all(shapely.buffer(members, 0.4, quad_segs=2)).buffer(-0.4)
            yield Shape(whole.simplify(0.05), None, INK, 1.7 * zoom)

    def box_of(self, text: Text) -> BaseGeometry:
        half = text.size * text_width(self.lettering, text.text, bold=text.bold) / 2
        return shapely.box(
            text.x - half, text.y - text.size / 2, text.x + half, text.y + text.size / 2
        )

    def _tag(self, borders: Sequence[Border]) -> str:
        """Give the costs and the types of parallel tracks, as "3 R/G"."""
        costs = [str(plain_number(border.cost)) for border in borders]
        kinds = [self._kinds.get(border.kind or "", "") for border in borders]
        if len(set(costs)) > 1:
            return "/".join(
                f"{cost} {kind}".strip() for cost, kind in zip(costs, kinds, strict=True)
            )
        signs = "/".join(dict.fromkeys(filter(None, kinds)))
        return f"{'' if costs[0] == '1' else costs[0]} {signs}".strip()

    def _route(self, route: Route, points: Floats, zoom: float, tags: list[Mark]) -> Iterator[Mark]:
        """Draw a route's tracks side by side, and add what is written on them to `tags`."""
        if route.is_jump:
            for x, y in points:
                tags += _jump(self._jumps[route.pair], x, y, max(1.0, zoom))
            return
        first = self.board.names[route.pair[0]]
        tracks: Sequence[Border] = route.borders
        if self.plan.style == "regions" and not way_of(tracks):  # Two ways are one plain route.
            tracks = list({(it.kind, it.cost): it for it in tracks}.values())
        width = (4.5 if self._colours else 1.5 if self.plan.style == "network" else 1.1) * zoom
        normals = np.gradient(points, axis=0)[:, ::-1] * (1, -1)
        normals /= np.maximum(np.hypot(*normals.T), 1e-9)[:, None]
        for at, border in enumerate(tracks):
            track = points + normals * (at - (len(tracks) - 1) / 2) * (width + 1.6 * zoom)
            yield from self._track(shapely.LineString(track), border, width)
            is_one_way = border.one_way and (len(tracks) > 1 or way_of(route.borders))
            if is_one_way:
                before, tip = track[[1, 0]] if border.target == first else track[[-2, -1]]
                yield _arrowhead(before, tip, max(7 * zoom, 2 * width))
            elif self.plan.style == "regions":
                yield Shape(shapely.MultiPoint(track[[0, -1]]).buffer(1.9 * zoom), INK)
        if text := self._tag(tracks):
            tags += self._written_on(shapely.LineString(points), text, zoom, tags)

    def _track(self, line: BaseGeometry, border: Border, width: float) -> list[Mark]:
        """A coloured track has a space for each piece that it costs."""
        pen = self._pens.get(border.kind, self._plain)
        if border.kind not in self._colours:
            dashed = Shape(line, None, to_hex(pen.colour), width, _dashes(pen, width))
            return [Shape(line, None, _WHITE, 1.8 * width), dashed]
        spaces = int(border.cost) if border.cost in range(1, _MOST_SPACES + 1) else 1
        step = line.length / spaces
        gap = min(0.2 * step, 0.4 * width)
        pieces = [
            substring(line, at * step + gap / 2, (at + 1) * step - gap / 2) for at in range(spaces)
        ]
        boxes = shapely.MultiPolygon(list(shapely.buffer(pieces, width / 2, cap_style="flat")))
        return [Shape(boxes, to_hex(pen.colour), INK, 0.1 * width)]

    def _written_on(
        self, line: BaseGeometry, text: str, zoom: float, tags: Sequence[Mark]
    ) -> list[Mark]:
        taken = [mark.geometry for mark in tags if isinstance(mark, Shape)]
        for share in (0.5, 0.35, 0.65, 0.2, 0.8, 0.5):
            spot = line.interpolate(share, normalized=True)
            label = Text(text, spot.x, spot.y, max(SMALLEST, 5 * zoom))
            box = self.box_of(label).buffer(0.8, quad_segs=2)
            if not shapely.intersects(box, taken).any():
                break
        return [Shape(box, _WHITE, MUTED, 0.3), label]

    def _names(
        self, areas: Sequence[BaseGeometry], above: Sequence[Mark], size: float
    ) -> tuple[list[Text], list[Entry]]:
        """Fit each name in its region, clear of what is drawn there. Number those that are left."""
        drawn = shapely.STRtree(
            [it.geometry.buffer(it.width / 2 + 0.5, 2) for it in above if isinstance(it, Shape)]
        )
        texts, index = [], list[Entry]()
        numbers = (str(number) for number in count(1) if f"#{number}" not in self.board.places)
        for place, (area, name) in enumerate(zip(areas, self.board.names, strict=True)):
            inside, signs = area.buffer(-size / 8, 2), self.signs(place)
            room = inside - shapely.union_all(drawn.geometries[drawn.query(area)])
            found = fitted(self.lettering, name, signs, room, size)
            if not found:
                number = f"#{next(numbers)}"
                index.append(Entry(f"{name}  {signs}", partial(_sign, number, None)))
                spot = area.point_on_surface()
                found = (
                    fitted(self.lettering, number, signs, room, SMALLEST)
                    or fitted(self.lettering, number, "", room, SMALLEST)
                    or [Text(number, spot.x, spot.y, SMALLEST)]
                )
            texts += found
        return texts, index


def board_picture(
    plan: Plan, *, starts: Starts = (), width: float = 12, fonts: Sequence[Path] = ()
) -> Picture:
    """Draw a board and its key as a picture, `width` inches across."""
    artwork = Artwork(plan, Lettering(Canvas(io.BytesIO()), fonts), starts)
    left, top, right, bottom = plan.bounds
    across = 72 * width
    down = across * min(1.5, (bottom - top) / (right - left))
    marks, index = artwork.draw(across, down)
    key, height = artwork.draw_key([*artwork.key(), *index], across, down, 1.2)
    return picture_of([*marks, *key], across, down + height)
