"""Continents that are empty or in pieces."""

from collections.abc import Iterator

from ludometry.core.words import listed
from ludometry.maps.measures.checks.findings import about
from ludometry.maps.model import Finding, Map


def continent_faults(board: Map) -> Iterator[Finding]:
    for continent, members in board.members.items():
        if _may_be_scattered(board, members):
            continue
        for piece in _pieces(board, members)[1:]:
            names = [board.names[place] for place in piece if not board.regions[place].impassable]
            if names:
                message = (
                    f"{continent} is split: the rest of it has no border with {listed(names)}."
                )
                yield about(board, "split_continent", "warning", message, *names)
    for name in board.continents:
        if name not in board.members:
            yield Finding("empty_continent", "warning", (), f"The continent {name} has no regions.")


def _may_be_scattered(board: Map, members: list[int]) -> bool:
    """A bonus laid wholly over others, such as one for all capitals, need not hang together."""
    return all(board.regions[place].also_in for place in members)


def _pieces(board: Map, members: list[int]) -> list[list[int]]:
    """List the parts that hang together without leaving their continent, largest first."""
    left = set(members)
    pieces = []
    for first in members:
        if first in left:
            left.remove(first)
            piece = [first]
            for place in piece:
                found = board.adjacent[place] & left
                left -= found
                piece += found
            pieces.append(sorted(piece))
    return sorted(pieces, key=len, reverse=True)
