"""The map files of particular games."""
