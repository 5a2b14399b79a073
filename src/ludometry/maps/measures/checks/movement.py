"""Canals and units that do not fit their map."""

from collections.abc import Collection, Iterable, Iterator

from ludometry.core.words import did_you_mean, fold, listed, quoted
from ludometry.maps.model import Canal, Finding, Map, route_type, terrains_of

_MOST_NAMES_COMPARED = 100_000


def canal_faults(board: Map) -> Iterator[Finding]:
    for name, canal in board.canals.items():
        if fault := _fault_of(board, canal):
            kind, words = fault
            line = board.file_lines.canals.get(name)
            yield Finding(kind, "error", canal.ends, f"The canal {name} {words}", line)


def _fault_of(board: Map, canal: Canal) -> tuple[str, str] | None:
    """Give the kind of a canal's fault, and the words for it."""
    ends = listed(canal.ends)
    if len(canal.ends) < 2:
        has = f"only one end, {ends}" if canal.ends else "no ends"
        return "canal_ends", f"has {has}, so it guards no border. It needs two."
    if len(canal.ends) > 2:
        return "canal_ends", f"has {len(canal.ends):,} ends, {ends}. It needs two."
    one, other = map(board.place, canal.ends)
    if other not in board.adjacent[one]:
        return "canal_without_border", f"joins {ends}, which have no border for it to guard."
    return None


def unit_faults(board: Map) -> Iterator[Finding]:
    if not board.units:
        return
    terrains = set(map(fold, set(terrains_of(board))))
    routes = set(map(fold, set(map(route_type, board.borders))))
    for name, unit in board.units.items():
        for missing in _missing([*unit.terrains, *unit.entering], terrains, len(board.units)):
            message = f"The unit {name} names a terrain that no region has: {missing}"
            yield Finding("unknown_terrain", "warning", (), message)
        for missing in _missing(unit.routes, routes, len(board.units)):
            message = f"The unit {name} names a route type that no border has: {missing}"
            yield Finding("unknown_route", "warning", (), message)


def _missing(named: Collection[str], present: Collection[str], units: int) -> Iterable[str]:
    """Quote each name that is not present, with a hint unless the search would be long."""
    has_time = units * len(named) * len(present) < _MOST_NAMES_COMPARED
    for name in named:
        if fold(name) not in present:
            yield f"{quoted(name)}.{did_you_mean(name, sorted(present)) if has_time else ''}"
