"""The conquest game: its rules and players, and how batches of games are played."""
