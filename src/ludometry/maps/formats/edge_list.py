"""Writing a map as a table with a border on each row. `structure` reads it."""

from ludometry.core.words import plain_number
from ludometry.files.writing import as_csv
from ludometry.maps.document import parallel_marks
from ludometry.maps.formats.losses import PARTS, warn_of_losses
from ludometry.maps.model import Map

HEADER = ("from", "to", "cost", "type", "one_way")


def write(board: Map) -> str:
    """Write the borders; a region with none gets a row of its own."""
    warn_of_losses(board, "A table of borders", PARTS)
    marks = parallel_marks(board.borders)
    rows: list[tuple[object, ...]] = [(*HEADER, "parallel")]
    for each, is_parallel in zip(board.borders, marks, strict=True):
        flags = ("yes" if flag else "no" for flag in (each.one_way, is_parallel))
        rows.append((each.source, each.target, plain_number(each.cost), each.kind or "", *flags))
    if not any(marks):
        rows = [row[:-1] for row in rows]
    alone = [(name,) for name, near in zip(board.names, board.adjacent, strict=True) if not near]
    return as_csv([*rows, *alone])
