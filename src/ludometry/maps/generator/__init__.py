"""New boards: land, borders and names from a seed, made even by play."""
