"""Borders that the picture hints at, but does not show."""

from collections.abc import Collection, Iterator

from scipy.cluster.hierarchy import DisjointSet

from ludometry.core.words import counted
from ludometry.maps.network import Pair
from ludometry.maps.trace.borders.contacts import Contacts


def suggest(
    contacts: Contacts, linked: Collection[Pair], scale: float, *, reach: float
) -> Iterator[tuple[Pair, str]]:
    """List corners, near misses, and the shortest crossings that would join the map's pieces.

    The crossings are those of Kruskal's spanning tree. The narrowest gaps come first. Any water
    up to `reach` wide may hide a route.
    """
    pieces = DisjointSet(region for pair in (*contacts.gaps, *linked) for region in pair)
    for pair in linked:
        pieces.merge(*pair)
    near = 3 * contacts.outline + max(contacts.nearest.shape) / 100
    for pair, gap in sorted(contacts.gaps.items(), key=lambda item: item[1]):
        if pair in linked:
            continue
        joins = pieces.merge(*pair)
        apart = counted(round(gap / scale), "pixel")
        if pair in contacts.corners:
            yield pair, "they meet only at a corner"
        elif joins:
            yield pair, f"likely sea route: the shortest way to a part that is cut off, {apart}"
        elif gap <= near:
            yield pair, f"near miss: {apart} apart"
        elif gap <= reach:
            yield pair, f"possible sea route: {apart} apart"
