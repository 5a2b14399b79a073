"""Regions that cannot be reached or left."""

from collections.abc import Iterator

from ludometry.core.words import listed
from ludometry.maps.measures.checks.findings import about
from ludometry.maps.model import Finding, Map, Region
from ludometry.maps.network import Network


def one_way_borders(board: Map, network: Network) -> Iterator[Finding]:
    lines = board.file_lines
    for source, target in network.one_way_pairs:
        one, other = board.names[source], board.names[target]
        yield Finding(
            kind="one_way_border",
            severity="warning",
            regions=(one, other),
            message=f"{one} leads to {other}, but not back.",
            line=lines.one_way_borders.get((one, other)) or lines.regions.get(one),
        )


def loose_pieces(board: Map, drawn: Network, moves: Network) -> Iterator[Finding]:
    """Find passable regions that are cut off, by a lack of borders or by impassable regions."""
    pieces = moves.pieces()
    if len(pieces) <= 1:
        return
    drawn_in = {place: at for at, piece in enumerate(drawn.pieces()) for place in piece}
    has_mainland = len(pieces[0]) > 1
    for piece in pieces[1:] if has_mainland else pieces:
        names = [board.names[place] for place in piece]
        if len(piece) == 1 and not board.adjacent[piece[0]]:
            yield about(board, "isolated_region", "error", f"{names[0]} has no borders.", *names)
        elif drawn_in[piece[0]] != drawn_in[pieces[0][0]]:
            message = f"{listed(names)} {_is(names)} cut off from the rest of the map."
            yield about(board, "unreachable", "error", message, *names)
        elif piece is not pieces[0] and any(_matters(board.regions[place]) for place in piece):
            message = f"{listed(names)} {_is(names)} walled in by impassable regions."
            yield about(board, "walled_in", "warning", message, *names)


def _is(names: list[str]) -> str:
    return "is" if len(names) == 1 else "are"


def _matters(region: Region) -> bool:
    """Scenery is walled in on purpose. A start, or something to be won, seldom is."""
    return bool(region.start or region.value or region.continents)


def one_way_traps(board: Map, network: Network) -> Iterator[Finding]:
    """Find regions of the largest piece that have no way from its core, or none back to it."""
    if not network.one_way_pairs:
        return
    mainland = network.pieces()[0]
    inside = set(mainland)
    core = next(piece for piece in network.pieces("strong") if piece[0] in inside)
    for direction, fault in (
        (network, "cannot be reached from"),
        (network.reversed(), "cannot get back to"),
    ):
        moves = direction.distances(core[:1])[0]
        if lost := [board.names[place] for place in mainland if moves[place] == float("inf")]:
            message = f"Because of one-way borders, {listed(lost)} {fault} the rest of the map."
            yield about(board, "unreachable", "error", message, *lost)
