"""Borders across open water, on a board that would fall in pieces without them."""

from collections.abc import Collection

import networkx as nx

from ludometry.maps.network import Pair
from ludometry.maps.trace.borders.contacts import Contacts
from ludometry.maps.trace.regions.sheet import Sheet

# Widths of water, as shares of a usual region's width.
_CRACK = 0.15
_CHANNEL = 0.4
_STRAIT = 0.8


def over_water(sheet: Sheet, contacts: Contacts, linked: set[Pair]) -> tuple[set[Pair], set[Pair]]:
    """Give the borders across channels, and the sea routes that are guessed. An SVG has none."""
    if not sheet.is_drawn:
        return set(), set()
    channels = _channels(sheet, contacts, linked)
    return channels, _straits(sheet, contacts, linked) - channels


def _channels(sheet: Sheet, contacts: Contacts, linked: Collection[Pair]) -> set[Pair]:
    """Find regions of separate lands that run side by side, as continents drawn apart do.

    If routes join those lands elsewhere, the channel must be narrower, and twice as long as wide.
    """
    land, piece = (_pieces(_graph(sheet, pairs)) for pairs in (contacts.borders, linked))

    def is_channel(one: int, other: int) -> bool:
        gap, stretch = contacts.gaps[one, other], contacts.stretches[one, other]
        if piece[one] != piece[other]:
            return gap <= _CHANNEL * sheet.width and stretch >= max(gap, sheet.width / 8)
        is_narrow = land[one] != land[other] and gap <= _CRACK * sheet.width
        return is_narrow and stretch >= max(2 * gap, sheet.width / 3)

    return {pair for pair in contacts.gaps if pair not in linked and is_channel(*pair)}


def _straits(sheet: Sheet, contacts: Contacts, linked: Collection[Pair]) -> set[Pair]:
    """Bridge separate pieces, the narrowest water first, unless a way of two moves is there.

    A board that needs several such bridges draws no routes, so mere cracks in it are crossed too.
    """
    graph = _graph(sheet, linked)
    piece = _pieces(graph)
    gaps = {pair: gap / sheet.width for pair, gap in contacts.gaps.items() if pair not in linked}
    straits = set()
    for one, other in sorted(gaps, key=gaps.__getitem__):
        is_served = graph[one].keys() & graph[other].keys()
        if piece[one] != piece[other] and gaps[one, other] <= _STRAIT and not is_served:
            graph.add_edge(one, other)
            straits.add((one, other))
    if len(straits) > 3:
        straits |= {
            pair
            for pair, gap in gaps.items()
            if gap <= _CRACK
            and contacts.stretches[pair] > 2
            and not _is_diagonal(pair, contacts, graph)
        }
    return straits


def _is_diagonal(pair: Pair, contacts: Contacts, graph: nx.Graph) -> bool:
    return pair in contacts.corners and len(graph[pair[0]].keys() & graph[pair[1]].keys()) > 1


def _graph(sheet: Sheet, linked: Collection[Pair]) -> nx.Graph:
    graph = nx.empty_graph(range(1, len(sheet.names) + 1))
    graph.add_edges_from(linked)
    return graph


def _pieces(graph: nx.Graph) -> dict[int, int]:
    return {each: at for at, piece in enumerate(nx.connected_components(graph)) for each in piece}
