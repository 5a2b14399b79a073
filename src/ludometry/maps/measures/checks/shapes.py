"""Outlines that disagree with the borders."""

from collections.abc import Iterator

from ludometry.core.words import listed
from ludometry.maps.geometry import area_of, touching, usual_gap
from ludometry.maps.measures.checks.findings import about
from ludometry.maps.model import Finding, Map


def shape_faults(board: Map) -> Iterator[Finding]:
    if not any(region.shape for region in board.regions):
        return
    areas = [area_of(region) for region in board.regions]
    gap = 1.2 * usual_gap(areas, board.pairs)
    for one, other in touching(areas, gap, known=set(board.pairs)):
        names = board.names[one], board.names[other]
        message = f"{listed(names)} touch, but have no border."
        yield about(board, "touching_without_border", "warning", message, *names)
