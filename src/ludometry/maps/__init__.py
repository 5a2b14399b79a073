"""Board-game maps as graphs: what is central, what blocks, what is broken, what is fair."""

from ludometry.maps.analysis import Analysis, analyze
from ludometry.maps.formats import read_map
from ludometry.maps.model import Border, Map, Region

__all__ = ["Analysis", "Border", "Map", "Region", "analyze", "read_map"]
