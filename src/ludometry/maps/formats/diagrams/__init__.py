"""Boxes and arrows, as drawing tools keep them."""
