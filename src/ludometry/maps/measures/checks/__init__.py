"""What is broken in a map."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from ludometry.core.notices import Notice
from ludometry.core.view import Block, Result
from ludometry.core.words import counted, did_you_mean, quoted
from ludometry.errors import InputError
from ludometry.maps.measures.checks.connections import loose_pieces, one_way_borders, one_way_traps
from ludometry.maps.measures.checks.continents import continent_faults
from ludometry.maps.measures.checks.lengths import long_borders
from ludometry.maps.measures.checks.movement import canal_faults, unit_faults
from ludometry.maps.measures.checks.shapes import shape_faults
from ludometry.maps.measures.checks.spelling import misspellings
from ludometry.maps.model import Finding, Map
from ludometry.maps.movement import Movement
from ludometry.maps.network import network_of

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

    name: str
    findings: tuple[Finding, ...]

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)

    def to_dict(self) -> dict[str, Any]:
        findings = [finding.to_dict() for finding in self.findings]
        return {
            "findings": findings,
            "errors": self.errors,
            "warnings": len(findings) - self.errors,
        }

    def tally(self) -> str:
        warnings = counted(len(self.findings) - self.errors, "warning")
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
