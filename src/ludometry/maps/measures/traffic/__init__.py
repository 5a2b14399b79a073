"""What crosses each border: all the shortest paths, or those of a deck of tickets."""
