"""Changed copies of a map."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ludometry.core.words import fold, listed, quoted, tidy
from ludometry.errors import InputError, error_field
from ludometry.maps.model import (
    Border,
    Canal,
    Coast,
    FileLines,
    Map,
    Region,
    Spellings,
    route_type,
    terrains_of,
)

if TYPE_CHECKING:
    from ludometry.maps.network import NamePair


def restricted(board: Map, *, terrains: Collection[str] = (), routes: Collection[str] = ()) -> Map:
    """Keep only the regions of these terrains and the borders of these route types.

    A region with no terrain is "land", and a border with no type is "plain". With routes, the
    regions that none of them serves are left out.
    """
    if terrains:
        with error_field("terrains"):
            board = _on_terrains(board, terrains)
    if routes:
        with error_field("routes"):
            board = _by_routes(board, routes)
    only = listed([*terrains, *routes])
    return replace(board, name=f"{board.name} ({only} only)") if only else board


def _on_terrains(board: Map, terrains: Collection[str]) -> Map:
    terrain_of = dict(zip(board.names, terrains_of(board), strict=True))
    wanted = among(terrains, terrain_of.values(), "terrain")
    return keeping(board, {name for name in board.names if fold(terrain_of[name]) in wanted})


def _by_routes(board: Map, routes: Collection[str]) -> Map:
    wanted = among(routes, map(route_type, board.borders), "route type")
    borders = tuple(border for border in board.borders if fold(route_type(border)) in wanted)
    served = {name for border in borders for name in _ends(border)}
    return keeping(replace(board, borders=borders), served)


def among(wanted: Collection[str], present: Iterable[str], what: str) -> set[str]:
    """Fold the wanted names, and refuse any that is not present."""
    known = {fold(each): each for each in present}
    for name in wanted:
        if fold(name) not in known:
            have = listed(sorted(known.values()), most=12) or "none"
            raise InputError(
                f"the map has no {what} {quoted(name)}. It has: {have}.", code="unknown_name"
            )
    return set(map(fold, wanted))


def _ends(border: Border) -> set[str]:
    return {border.source, border.target}


def _joins(border: Border, ends: set[str]) -> bool:
    return border.source in ends and border.target in ends


def keeping(board: Map, names: set[str]) -> Map:
    """Drop all other regions, and whatever names them. A canal goes with either of its ends."""

    def kept(regions: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in regions if name not in gone)

    def with_kept_names(region: Region) -> Region:
        coasts = tuple(Coast(coast.name, kept(coast.neighbours)) for coast in region.coasts)
        walls = kept(region.walls)
        return replace(region, coasts=coasts, walls=walls) if coasts or region.walls else region

    dropped = [region for region in board.regions if region.name not in names]
    gone = {region.name for region in dropped}
    gone |= {coast.of(region.name) for region in dropped for coast in region.coasts}
    regions = tuple(with_kept_names(region) for region in board.regions if region.name in names)
    inhabited = {continent for region in regions for continent in region.continents}
    return replace(
        board,
        regions=regions,
        borders=tuple(
            border for border in board.borders if border.source in names and border.target in names
        ),
        continents={name: bonus for name, bonus in board.continents.items() if name in inhabited},
        canals={
            name: Canal(canal.ends, kept(canal.banks))
            for name, canal in board.canals.items()
            if names.issuperset(canal.ends)
        },
        file_findings=(),
        file_lines=FileLines(),
    )


def passable_part(board: Map) -> Map:
    passable = {region.name for region in board.regions if not region.impassable}
    return board if len(passable) == len(board.regions) else keeping(board, passable)


def edited(
    board: Map,
    *,
    add_regions: Iterable[Region | str] = (),
    remove_regions: Iterable[str] = (),
    add_borders: Iterable[NamePair] = (),
    remove_borders: Iterable[NamePair] = (),
    bonuses: Mapping[str, float] | None = None,
) -> Map:
    """Set bonuses, add regions, remove borders, add two-way ones, and remove regions, in turn.

    A border that is removed from between two outlines leaves a wall.
    """
    if bonuses:
        with error_field("bonuses"):
            known = Spellings(board.continents, "continent").known
            changed = {known(name): bonus for name, bonus in bonuses.items()}
        board = replace(board, continents={**board.continents, **changed})
    with error_field("add_regions"):
        board = _with_regions(board, add_regions)
    with error_field("remove_borders"):
        removed = [(board.region(a).name, board.region(b).name) for a, b in remove_borders]
        borders = _remaining_borders(board, removed)
    with error_field("add_borders"):
        for pair in add_borders:
            borders.append(_new_border(board, pair, borders))
        # What was known of the map's file is dropped, as it may no longer hold.
        board = replace(board, borders=tuple(borders), file_findings=(), file_lines=FileLines())
    board = with_walls(board, [*walls_of(board), *removed])
    with error_field("remove_regions"):
        gone = {board.region(name).name for name in remove_regions}
        return keeping(board, set(board.names) - gone) if gone else board


def walls_of(board: Map) -> list[NamePair]:
    return [(region.name, other) for region in board.regions for other in region.walls]


def with_walls(board: Map, pairs: Iterable[NamePair]) -> Map:
    """Give a map these walls alone, but for those with a border or between outlines apart."""
    walls: dict[str, tuple[str, ...]] = {}
    for one, other in pairs:
        ends = board.region(one), board.region(other)
        is_new = other not in (one, *walls.get(one, ())) and one not in walls.get(other, ())
        if is_new and _touch(*ends) and other not in board.neighbours(one):
            walls[one] = (*walls.get(one, ()), other)
    if not (walls or walls_of(board)):
        return board
    regions = (replace(each, walls=walls.get(each.name, ())) for each in board.regions)
    return replace(board, regions=tuple(regions))


def _touch(one: Region, other: Region) -> bool:
    from ludometry.maps.geometry import area_of, wall_between

    return not wall_between(area_of(one), area_of(other)).is_empty


def free_name(board: Map, name: str) -> str:
    name = tidy(name)
    if not name:
        raise InputError("the new region needs a name.")
    if name in board:
        raise InputError(f"there is already a region {quoted(name)}. Choose another name.")
    return name


def _with_regions(board: Map, regions: Iterable[Region | str]) -> Map:
    new = [Region(free_name(board, each)) if isinstance(each, str) else each for each in regions]
    return replace(board, regions=(*board.regions, *new)) if new else board


def _remaining_borders(board: Map, removed: Iterable[NamePair]) -> list[Border]:
    borders = list(board.borders)
    for pair in removed:
        ends = set(pair)
        kept = [border for border in borders if not _joins(border, ends)]
        if len(kept) == len(borders):
            raise InputError(f"there is no border between {listed(map(quoted, pair))} to remove.")
        borders = kept
    return borders


def _new_border(board: Map, pair: NamePair, existing: Iterable[Border]) -> Border:
    one, other = (board.region(name).name for name in pair)
    ends = {one, other}
    if any(_joins(border, ends) and not border.one_way for border in existing):
        raise InputError(f"{one} and {other} already have a border.")
    return Border(one, other)
