"""The party game, which is played from sealed cards with no umpire and no server."""
