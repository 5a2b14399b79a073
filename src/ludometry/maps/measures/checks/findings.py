"""What the checks share."""

from ludometry.maps.model import Finding, Map, Severity


def about(board: Map, kind: str, severity: Severity, message: str, *regions: str) -> Finding:
    """Make a finding that points to the line of its first region."""
    return Finding(kind, severity, regions, message, line=board.file_lines.regions.get(regions[0]))
