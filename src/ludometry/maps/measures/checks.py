"""What is broken in a map."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

import numpy as np

from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.notices import Notice
from ludometry.core.view import Block, Result
from ludometry.core.words import counted, did_you_mean, fold, listed, name_key, quoted
from ludometry.errors import InputError
from ludometry.maps.measures.geometry_checks import about, long_borders, shape_faults
from ludometry.maps.model import Canal, Finding, Map, Region, route_type, terrains_of
from ludometry.maps.movement import Movement
from ludometry.maps.network import Network, network_of

KINDS = (
    "unknown_neighbour",
    "repeated_name",
    "self_border",
    "isolated_region",
    "unreachable",
    "canal_ends",
    "canal_without_border",
    "repeated_border",
    "unequal_costs",
    "one_way_border",
    "one_sided_border",
    "letter_case",
    "likely_misspelling",
    "missing_end",
    "split_continent",
    "empty_continent",
    "unknown_continent",
    "touching_without_border",
    "four_corners",
    "long_border",
    "walled_in",
    "unknown_terrain",
    "unknown_route",
)
_MOST_SHOWN = 200


@dataclass(frozen=True)
class Check(Result):
    """The findings, errors first and then by line."""

    name: str = field(metadata=NOT_IN_JSON)
    findings: tuple[Finding, ...]

    @property
    @in_json()
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)

    @property
    @in_json()
    def warnings(self) -> int:
        return len(self.findings) - self.errors

    def tally(self) -> str:
        warnings = counted(self.warnings, "warning")
        return f"{counted(self.errors, 'error')} and {warnings}" if self.findings else "no faults"

    def _line_about(self, finding: Finding) -> str:
        where = f"{self.name}:{finding.line}" if finding.line else self.name
        return f"{where}: {finding.severity}: {finding.message} [{finding.kind}]"

    def view(self) -> list[Block]:
        lines = [self._line_about(finding) for finding in self.findings[:_MOST_SHOWN]]
        blocks: list[Block] = ["\n".join(lines)] if lines else []
        blocks.append(f"Found {self.tally()}.")
        if len(lines) < len(self.findings):
            blocks.append(Notice(f"The first {_MOST_SHOWN} are shown.", "list_cut_short"))
        return blocks


def check(board: Map, *, movement: Movement | None = None, ignore: Collection[str] = ()) -> Check:
    """Find a map's faults, leaving out the kinds in `ignore`.

    What leads where is judged by the `movement`. All else is judged on the map as it is drawn.
    """
    for kind in ignore:
        if kind not in KINDS:
            raise InputError(
                f"there is no kind of finding {quoted(kind)}.{did_you_mean(kind, KINDS)}",
                code="unknown_name",
                field="ignore",
            )
    movement = movement or Movement()
    usable = movement.usable(board) if movement != Movement() else board
    drawn, moves = network_of(board), network_of(usable, replace(movement, weighted=False))
    findings = [
        *board.file_findings,
        *one_way_borders(usable, moves),
        *loose_pieces(usable, network_of(usable), moves),
        *one_way_traps(usable, moves),
        *continent_faults(board),
        *misspellings(board, drawn),
        *shape_faults(board),
        *long_borders(board, drawn),
        *canal_faults(board),
        *unit_faults(board),
    ]
    kept = [finding for finding in dict.fromkeys(findings) if finding.kind not in ignore]
    return Check(board.name, tuple(sorted(kept, key=lambda each: (each.severity, each.line or 0))))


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


_MOST_NAMES_FOR_A_HINT = 100_000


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
    has_time = units * len(named) * len(present) < _MOST_NAMES_FOR_A_HINT
    for name in named:
        if fold(name) not in present:
            yield f"{quoted(name)}.{did_you_mean(name, sorted(present)) if has_time else ''}"


_MOST_NAMES_COMPARED = 300_000
_LETTERS_COMPARED = 80


def misspellings(board: Map, network: Network) -> Iterator[Finding]:
    """In an edge list a typo makes a new region, with one border and nearly another's name."""
    degrees = np.diff(network.neighbours.indptr)
    lone = [board.names[place] for place in np.flatnonzero(degrees == 1)]
    declares_regions = any(region.position or region.continent for region in board.regions)
    if declares_regions or len(lone) * len(board.names) > _MOST_NAMES_COMPARED:
        return
    word_counts = Counter(word for name in board.names for word in name_key(name).split())
    for name in lone:
        for other in _similar_names(name, board.names):
            if _differs_by_typo(name, other, word_counts):
                message = f"{quoted(name)} has only one border. Did you mean {quoted(other)}?"
                yield about(board, "likely_misspelling", "warning", message, name, other)
                break


def _similar_names(name: str, names: Collection[str]) -> Iterator[str]:
    matcher = SequenceMatcher(b=name_key(name)[:_LETTERS_COMPARED])
    for other in names:
        matcher.set_seq1(name_key(other)[:_LETTERS_COMPARED])
        if other != name and matcher.quick_ratio() >= 0.8 and matcher.ratio() >= 0.8:
            yield other


def _differs_by_typo(name: str, other: str, word_counts: Counter[str]) -> bool:
    """Tell a typo from the word by which "Sea 12" or "North Asia" differs from its like."""
    words, other_words = set(name_key(name).split()), set(name_key(other).split())
    odd_words = words - other_words
    typed = "".join(sorted(odd_words))
    meant = "".join(sorted(other_words - words))
    return name_key(name) == name_key(other) or (
        typed.isalpha()
        and len(typed) > 3
        and SequenceMatcher(a=typed, b=meant).ratio() >= 0.75
        and all(word_counts[word] == 1 for word in odd_words)
    )
