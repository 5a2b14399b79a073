"""A map as plain lists and dictionaries: the content of a file in our own format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ludometry.core.words import plain_number, tidy

if TYPE_CHECKING:
    from ludometry.maps.model import Border, Map, Region, Ring, Unit

VERSION = 3


def ring_text(ring: Ring) -> str:
    return " ".join(f"{plain_number(x)},{plain_number(y)}" for x, y in ring)


def parallel_marks(borders: Sequence[Border]) -> list[bool]:
    """Mark each border that runs beside an earlier one like it, so that a file can say so."""
    seen = set()
    marks = []
    for border in borders:
        ends = border.source, border.target
        route = ends if border.one_way else frozenset(ends), border.kind, border.cost
        marks.append(route in seen)
        seen.add(route)
    return marks


def _entries(**values: Any) -> dict[str, Any]:
    """Leave out whatever is not set."""
    return {key.replace("_", "-"): value for key, value in values.items() if value}


def _region(region: Region) -> dict[str, Any]:
    value = {} if region.value is None else {"value": plain_number(region.value)}
    return (
        _entries(
            at=[plain_number(each) for each in region.position or ()],
            continent=list(region.continents) if region.also_in else region.continent,
            terrain=region.terrain,
        )
        | value
        | _entries(
            owner=region.owner,
            start=region.start,
            impassable=region.impassable,
            coasts={coast.name: list(coast.neighbours) for coast in region.coasts},
            walls=list(region.walls),
            shape=[ring_text(ring) for ring in region.shape],
        )
    )


def _unit(unit: Unit) -> dict[str, Any]:
    return _entries(
        terrains=list(unit.terrains),
        routes=list(unit.routes),
        entering={terrain: plain_number(cost) for terrain, cost in unit.entering.items()},
        keeps_to_coasts=unit.keeps_to_coasts,
    )


def _borders(borders: Sequence[Border]) -> Iterator[Any]:
    for border, parallel in zip(borders, parallel_marks(borders), strict=True):
        more = _entries(type=border.kind, one_way=border.one_way, parallel=parallel)
        more |= {} if border.cost == 1 else {"cost": plain_number(border.cost)}
        ends = {"from": border.source, "to": border.target}
        yield ends | more if more else list(ends.values())


def as_document(board: Map) -> dict[str, Any]:
    return _entries(
        ludometry_map=VERSION,
        name=tidy(board.name),
        wraps=board.wraps,
        continents={
            name: "" if bonus is None else plain_number(bonus)
            for name, bonus in board.continents.items()
        },
        units={name: _unit(unit) for name, unit in board.units.items()},
        canals={
            name: _entries(ends=list(canal.ends), banks=list(canal.banks))
            for name, canal in board.canals.items()
        },
        regions={region.name: _region(region) for region in board.regions},
        borders=list(_borders(board.borders)),
    )
