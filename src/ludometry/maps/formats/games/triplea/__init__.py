"""TripleA's game XML: read as a map, and written back as a changed copy."""
