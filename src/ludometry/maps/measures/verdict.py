"""The three sentences that open a report: whether a map is fair, its worst fault, and an edit.

A fault and its edit go together. The first of these that a map has is taken: an error, what play
showed, a ticket, a warning, and on a map that was not played, a bonus that is out of line.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import scipy

from ludometry.core.data import Data
from ludometry.core.words import counted, listed, quoted
from ludometry.maps.drawing.layout import has_places, positions
from ludometry.maps.measures.checks import Check
from ludometry.maps.measures.highlights import Digest, misfit
from ludometry.maps.measures.tickets import Deck
from ludometry.maps.model import Finding, Map
from ludometry.maps.network import NamePair, network_of

if TYPE_CHECKING:
    from ludometry.maps.measures.analysis import Analysis

# The worst first. `first` and `last` are the regions that a finding names.
_MENDS = {
    "unreachable": "Add a two-way border between {first} and the rest of the map.",
    "isolated_region": "Give {first} a border, or remove it.",
    "unknown_neighbour": "Correct the name {quoted}, or add a region of that name.",
    "repeated_name": "Rename one of the two regions called {quoted}.",
    "canal_ends": "Give that canal exactly two ends.",
    "canal_without_border": "Add a border between {first} and {last}, or move the canal.",
    "self_border": "Remove the border from {first} to itself.",
    "likely_misspelling": "If {first} and {last} are one region, spell them alike.",
    "walled_in": "Unless that is meant, open a way to {first}.",
    "one_way_border": "Unless that is meant, let {last} lead back to {first}.",
    "one_sided_border": "List the border between {first} and {last} on both sides.",
    "touching_without_border": "Give {first} and {last} a border, or a wall if they have none.",
    "split_continent": "Unless that is meant, join {first} to the rest of its continent.",
    "long_border": "Unless it is meant, remove the border between {first} and {last}.",
    "repeated_border": "List the border between {first} and {last} only once.",
    "empty_continent": "Give that continent a region, or remove it.",
}
_RANKS = {kind: rank for rank, kind in enumerate(_MENDS)}


@dataclass(frozen=True)
class Verdict(Data):
    """What play showed may leave `wrong` and `edit` empty. The other fields are for the picture."""

    fair: str = ""
    wrong: str = ""
    edit: str = ""
    players: tuple[str, ...] = ()
    homes: tuple[tuple[str, ...], ...] = ()
    chances: tuple[float, ...] = ()
    faulty: tuple[str, ...] = ()
    added: tuple[NamePair, ...] = ()
    closed: tuple[NamePair, ...] = ()


def verdict_on(analysis: Analysis, faults: Check, digest: Digest, known: Verdict) -> Verdict:
    """Complete what is `known` from play, or from the starts' shares."""
    fault = next(_faults(analysis, faults, digest, known))
    fair = known.fair or _unplayed(analysis.deck)
    return replace(
        fault, fair=fair, players=known.players, homes=known.homes, chances=known.chances
    )


def _unplayed(deck: Deck | None) -> str:
    if deck and (paid := sum(it.points is not None for it in deck.tickets)):
        return (
            f"Not known, as no games were played, but {len(deck.judged('in line')):,} of "
            f"{counted(paid, 'ticket')} pay in line with their shortest routes."
        )
    return "Not known: only play can tell, and no games were played for this report."


def _faults(analysis: Analysis, faults: Check, digest: Digest, known: Verdict) -> Iterator[Verdict]:
    if faults.errors:
        yield _worst_finding(analysis.map, faults)
    if known.wrong:
        yield known
    if analysis.deck:
        yield from _ticket_faults(analysis, analysis.deck, is_played=bool(known.chances))
    if faults.findings:
        yield _worst_finding(analysis.map, faults)
    if known.chances:
        edit = known.edit or "None is called for."
        yield Verdict(wrong="Nothing that the check or those games could show.", edit=edit)
    if misfits := [it for it in digest.continents if misfit(it)]:
        worst = max(misfits, key=lambda it: abs((it.bonus or 0) - (it.fitting_bonus or 0)))
        yield Verdict(
            wrong=f"By a rule of thumb, {misfit(worst)}",
            edit=f"Try a bonus of {round(worst.fitting_bonus or 0)} for {worst.name}; "
            "that was not tested by play.",
        )
    yield Verdict(
        wrong="Nothing that the check could find.", edit="None is called for by the check."
    )


def _worst_finding(board: Map, faults: Check) -> Verdict:
    def rank(finding: Finding) -> tuple[str, int, int]:
        return finding.severity, _RANKS.get(finding.kind, len(_RANKS)), -len(finding.regions)

    worst = min(faults.findings, key=rank)
    alike = faults.errors or faults.warnings
    lead = f"The worst of {alike:,} {worst.severity}s" if alike > 1 else f"Its one {worst.severity}"
    line = f", on line {worst.line}" if worst.line else ""
    first, last = (worst.regions[0], worst.regions[-1]) if worst.regions else ("", "")
    mend = _MENDS.get(worst.kind, f"Mend that {worst.severity}, unless it is meant.")
    found = Verdict(
        wrong=f"{lead}{line}: {worst.message}",
        edit=mend.format(first=first, last=last, quoted=quoted(last)),
        faulty=worst.regions,
    )
    if worst.kind in ("unreachable", "isolated_region") and (pair := _nearest(board, worst)):
        edit = "Add a border to the rest of the map: the shortest is between {} and {}."
        return replace(found, edit=edit.format(*pair), added=(pair,))
    return found


def _nearest(board: Map, finding: Finding) -> NamePair | None:
    """Find the nearest two regions that would join a loose piece to the largest one."""
    loose = [board.places[name] for name in finding.regions if name in board.places]
    main = network_of(board).pieces()[0]
    rest = [at for at in main if not board.regions[at].impassable]
    if not (loose and rest and has_places(board)) or loose[0] in main:
        return None
    gaps, nearest = scipy.spatial.KDTree(positions(board)[rest]).query(positions(board)[loose])
    best = int(np.argmin(gaps))
    return board.names[loose[best]], board.names[rest[nearest[best]]]


def _ticket_faults(analysis: Analysis, deck: Deck, *, is_played: bool) -> Iterator[Verdict]:
    """What play says of tickets outweighs what their shortest routes do."""
    if stranded := deck.judged("no path"):
        yield Verdict(
            wrong=f"No path completes {listed((it.name for it in stranded), most=3)}.",
            edit="Add a route on the way from {} to {}, or drop that ticket.".format(
                *stranded[0].regions
            ),
            faulty=stranded[0].regions,
        )
    if is_played:
        return
    worst = max(deck.tickets, key=lambda it: abs(it.surplus), default=None)
    if worst and worst.verdict in ("too much", "too little"):
        fitting = f"{round(worst.fitting_points or 0, 1):g}"
        yield Verdict(
            wrong=f"The ticket {worst.name} pays {worst.verdict}: {worst.points:g} points, where "
            f"its shortest route is worth {fitting}.",
            edit=f"Try {fitting} points for {worst.name}; that was not tested by play.",
            faulty=worst.regions,
        )
    for border in analysis.traffic.contested(1):
        yield Verdict(
            wrong=f"If all tickets take their shortest paths, {round(border.tickets or 0, 1):g} "
            f"want {border.name}, which has {counted(border.tracks, 'track')}.",
            edit=f"Unless that rivalry is meant, try another track on {border.name}.",
            faulty=border.regions,
        )
