"""Searches for even chances: by the starts, by edits to the map, or by a handicap."""
