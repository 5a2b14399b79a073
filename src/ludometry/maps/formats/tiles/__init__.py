"""Maps whose regions are the cells of a grid."""
