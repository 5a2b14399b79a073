"""What the standings' template needs, on the public page and in the file of results alike."""

from __future__ import annotations

import base64
import json
from typing import TYPE_CHECKING, Any

from ludometry.assassins.game.rules.times import show_moment
from ludometry.core.view import Table

if TYPE_CHECKING:
    from ludometry.assassins.game.views.results import Results

_ROWS_AT_FIRST = 10


def standings_values(results: Results) -> dict[str, Any]:
    return {
        "results": results,
        "leaders": _folded(results.leaders()),
        "teams": _folded(results.team_table()),
        "proof_address": proof_address(results.draw.proof if results.draw else None),
        "show_moment": show_moment,
    }


def _folded(table: Table) -> tuple[Table, Table]:
    """Split a table into its top, and the rest if that is worth folding away."""
    cut = _ROWS_AT_FIRST if len(table.rows) > _ROWS_AT_FIRST + 5 else len(table.rows)
    return Table(table.columns, table.rows[:cut]), Table(table.columns, table.rows[cut:])


def proof_address(proof: dict[str, Any] | None) -> str:
    """The address holds the proof itself, so that a page with it needs no server."""
    if proof is None:
        return ""
    return f"data:application/json;base64,{base64.b64encode(json.dumps(proof).encode()).decode()}"
