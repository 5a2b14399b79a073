"""Regions that cannot be reached or left."""

from collections.abc import Iterator

from ludometry.core.words import listed
from ludometry.maps.measures.checks.findings import about
from ludometry.maps.model import Finding, Map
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


def loose_pieces(board: Map, network: Network) -> Iterator[Finding]:
    pieces = network.pieces()
    if len(pieces) == 1:
        return
    has_mainland = len(pieces[0]) > 1
    for piece in pieces[1:] if has_mainland else pieces:
        names = [board.names[place] for place in piece]
        if len(names) == 1:
            yield about(board, "isolated_region", "error", f"{names[0]} has no borders.", *names)
        else:
            message = f"{listed(names)} are cut off from the rest of the map."
            yield about(board, "unreachable", "error", message, *names)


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
