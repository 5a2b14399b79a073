"""General formats for graphs and drawings, which know nothing of games."""
