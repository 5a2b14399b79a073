"""Pictures of a board of twelve squares, for the tests of tracing."""

import io
from itertools import product

from PIL import Image, ImageDraw, ImageFont

from ludometry.files.source import Source

CELLS = list(product(range(3), range(4)))
SEA = (120, 170, 230)


def name(row, column):
    return str(4 * row + column + 1)


GRID = {
    frozenset((name(*one), name(*other)))
    for one, other in product(CELLS, CELLS)
    if abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1
}


def grid(outline=2, *, flat=False, lettered=False, margin=40):
    picture = Image.new("RGB", (400 + 2 * margin, 300 + 2 * margin), SEA)
    pen = ImageDraw.Draw(picture)
    for row, column in CELLS:
        x, y = margin + 100 * column, margin + 100 * row
        fill = (240 - 50 * column, 60 + 70 * row, 40) if flat else "white"
        pen.rectangle((x, y, x + 99, y + 99), fill, "black", outline)
        if lettered:
            pen.text((x + 50, y + 50), "BOHO", "black", ImageFont.load_default(22), "mm")
    return picture


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return Source(f"board.{kind.lower()}", file.getvalue())


def text(content, name="file.txt"):
    return Source(name, content.encode())


POINTS = text("".join(f"{name(r, c)},{90 + 100 * c},{90 + 100 * r}\n" for r, c in CELLS))


def links(traced):
    return set(map(frozenset, traced.to_dict()["links"]))


def svg(body):
    return text(f'<svg width="600" height="400" viewBox="0 0 300 200">{body}</svg>', "board.svg")
