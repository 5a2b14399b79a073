"""What is said first about an analysis: the map's size, and what its figures cover."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ludometry.core.notices import Notice
from ludometry.core.words import counted, listed
from ludometry.maps.measures.centrality import MOST_PAIRS

if TYPE_CHECKING:
    from ludometry.maps.measures.analysis import Analysis

FREE_BORDERS = (
    "Some borders cost nothing. Of equally cheap paths, betweenness counts those that cross the "
    "fewest such borders."
)
_MOST_PIECES_NAMED = 5
_UNFINISHED = {
    "farthest_pairs": "some of the farthest pairs may be missing",
    "reach": "the regions in reach are not counted",
    "tickets": "not all tickets are followed",
}


def summary_of(analysis: Analysis) -> list[str | Notice]:
    lines: list[str | Notice] = [_size(analysis), *scope(analysis)]
    if analysis.farthest_pairs:
        lines.append(_diameter(analysis))
    if counts_free_borders(analysis):
        lines.append(FREE_BORDERS)
    if shortfalls := _shortfalls(analysis):
        lines.append(Notice(f"The budget ran out, so {'; '.join(shortfalls)}.", "budget_ran_out"))
    return lines


def _shortfalls(analysis: Analysis) -> list[str]:
    shortfalls = [_UNFINISHED[part] for part in analysis.cut_short]
    if analysis.is_exact:
        return shortfalls
    sample = f"{analysis.searched:,} random regions"
    return [f"the figures are estimates from {sample}, with 95% intervals", *shortfalls]


def counts_free_borders(analysis: Analysis) -> bool:
    board = analysis.map
    return analysis.movement.counts_costs(board) and any(each.cost == 0 for each in board.borders)


def off_the_main_piece(analysis: Analysis) -> set[str]:
    return set(analysis.impassable).union(*analysis.other_pieces)


def set_aside(analysis: Analysis) -> dict[str, str]:
    """Say, for each region that the findings leave out, why they do."""
    reasons = dict.fromkeys(analysis.dead_ends, "dead end")
    reasons.update(dict.fromkeys(analysis.impassable, "impassable"))
    for number, piece in enumerate(analysis.other_pieces, start=2):
        reasons.update(dict.fromkeys(piece, f"piece {number}"))
    return reasons


def scope(analysis: Analysis) -> Iterator[str]:
    """Say how pieces move, and name the regions that the findings leave out."""
    if analysis.movement.needs_words(analysis.map):
        yield analysis.movement.in_words(analysis.map)
    if analysis.impassable:
        yield f"Impassable, and so on no path: {listed(analysis.impassable, most=6)}."
    if pieces := analysis.other_pieces:
        main_size = len(analysis.regions) - len(off_the_main_piece(analysis))
        named = [listed(piece, most=4) for piece in pieces[:_MOST_PIECES_NAMED]]
        if unnamed := len(pieces) - len(named):
            named.append(f"and {counted(unnamed, 'more piece')}")
        yield (
            f"It is in {analysis.components:,} pieces, so distances and the diameter cover only "
            "the pairs of regions with a way between them. The findings speak of the main piece, "
            f"of {counted(main_size, 'region')}. Apart from it: {'; '.join(named)}."
        )
    if analysis.dead_ends:
        yield (
            f"One-way borders keep {listed(analysis.dead_ends, most=6)} from much of the map. "
            "Such dead ends are not ranked as central or remote."
        )


def _size(analysis: Analysis) -> str:
    one_way = f" ({analysis.one_way:,} one-way)" if analysis.one_way else ""
    regions, borders = counted(len(analysis.regions), "region"), counted(analysis.borders, "border")
    text = f"{analysis.map.name} has {regions} and {borders}{one_way}."
    if len(shares := analysis.terrain_shares) > 1:
        text += f" It is {listed(f'{share:.2%} {kind}' for kind, share in shares.items())}."
    if any(region.value for region in analysis.map.regions):
        text += f" Its values add up to {analysis.map.total_value:,g}."
    return text


def _diameter(analysis: Analysis) -> str:
    elsewhere = off_the_main_piece(analysis)
    in_main_piece = [pair for pair in analysis.farthest_pairs if pair[0] not in elsewhere]
    shown = in_main_piece or analysis.farthest_pairs
    pairs = listed((f"{one} to {other}" for one, other in shown), most=10)
    bound = "" if analysis.is_exact else "at least "
    where = "" if in_main_piece else ", off the main piece"
    text = f"The diameter is {bound}{analysis.diameter:g}{where}. Farthest apart: {pairs}."
    if len(analysis.farthest_pairs) == MOST_PAIRS:
        text += f" The list stops at {MOST_PAIRS:,}."
    return text
