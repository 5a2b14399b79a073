"""Board-game maps as graphs: what is central, what blocks, what is broken, what is fair.

Names are loaded when first used, so that one question does not wait for the libraries of all.
"""

from typing import TYPE_CHECKING

from ludometry.core.lazy import lazy_names

if TYPE_CHECKING:
    from ludometry.maps.editing import edited, restricted
    from ludometry.maps.fairness.starts import Starts, fairest_starts, judge_starts
    from ludometry.maps.formats import read_map, write_map
    from ludometry.maps.formats.graphs.networkx_graphs import from_networkx, to_networkx
    from ludometry.maps.formats.renaming import renamed
    from ludometry.maps.formats.tickets import read_tickets
    from ludometry.maps.measures.analysis import Analysis, analyze
    from ludometry.maps.measures.checks import Check, check
    from ludometry.maps.measures.patterns import find_pattern
    from ludometry.maps.measures.routes import narrowest_front, paths_from
    from ludometry.maps.model import Border, Map, Region
    from ludometry.maps.movement import Movement
    from ludometry.maps.trace import Traced, trace_map

__all__ = [
    "Analysis",
    "Border",
    "Check",
    "Map",
    "Movement",
    "Region",
    "Starts",
    "Traced",
    "analyze",
    "check",
    "edited",
    "fairest_starts",
    "find_pattern",
    "from_networkx",
    "judge_starts",
    "narrowest_front",
    "paths_from",
    "read_map",
    "read_tickets",
    "renamed",
    "restricted",
    "to_networkx",
    "trace_map",
    "write_map",
]

_HOMES = {
    "editing": ("edited", "restricted"),
    "fairness.shares": ("Starts",),
    "fairness.starts": ("fairest_starts", "judge_starts"),
    "formats": ("read_map", "write_map"),
    "formats.graphs.networkx_graphs": ("from_networkx", "to_networkx"),
    "formats.renaming": ("renamed",),
    "formats.tickets": ("read_tickets",),
    "measures.analysis": ("Analysis", "analyze"),
    "measures.checks": ("Check", "check"),
    "measures.patterns": ("find_pattern",),
    "measures.routes": ("narrowest_front", "paths_from"),
    "model": ("Border", "Map", "Region"),
    "movement": ("Movement",),
    "trace": ("Traced", "trace_map"),
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
