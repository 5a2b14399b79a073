"""The conquest game, compiled: its rules, and its casual and skilled players."""
