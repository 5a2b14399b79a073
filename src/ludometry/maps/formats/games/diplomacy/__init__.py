"""Diplomacy's .map files, as DPjudge and the `diplomacy` package have them."""
