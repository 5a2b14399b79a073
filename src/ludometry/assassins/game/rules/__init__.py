"""A game's rules as data: what they answer, how they are written, and how they are told."""
