"""A running game: its file, its rules, and how players are told."""
