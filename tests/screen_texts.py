"""A practice terminal as text, in the forms that text recognition gives it, and as a picture."""

import io

from PIL import Image, ImageDraw, ImageFont

from benchmarks.renderings import FACES, FONTS, render
from ludometry.hacking.practice.terminal import Practice

HEADER = ["ROBCO INDUSTRIES (TM) TERMLINK PROTOCOL", "ENTER PASSWORD NOW"]
SHORT = ["STONE", "BRAVE", "MUDDY", "CLOUD", "WATER", "GRAIN"]


def spaced(text):
    return f"{text[:5]} {text[5:]}"


def misread(rows):
    """Spoil three addresses, and write every zero of the rest as a letter."""
    wrong = {0: "0x8888", 7: "0x1234", 20: "0x7777"}
    return [
        (wrong.get(at, address.replace("0", "O")), text) for at, (address, text) in enumerate(rows)
    ]


def side_by_side(rows, log=()):
    beside = [""] * (16 - len(log)) + [f">{line}" for line in log]
    lines = zip(rows[:16], rows[16:], beside, strict=True)
    return [" ".join([*left, *right, entry]) for left, right, entry in lines]


FORMS = {
    "side by side": side_by_side,
    "one column after the other": lambda rows: [" ".join(row) for row in rows],
    "a row from each column in turn": lambda rows: [
        " ".join(rows[at + column]) for at in range(16) for column in (0, 16)
    ],
    "addresses apart": lambda rows: [
        row[part] for half in (rows[:16], rows[16:]) for part in (0, 1) for row in half
    ],
    "no addresses": lambda rows: side_by_side([(text,) for _, text in rows]),
    "stray spaces": lambda rows: side_by_side([(at, spaced(text)) for at, text in rows]),
    "misread addresses": lambda rows: side_by_side(misread(rows)),
}


def terminal(level, seed):
    """Give the words and the rows."""
    shown = Practice(level, seed).to_dict()
    rows = [(row["address"], row["text"]) for row in shown["rows"]]
    return [word["text"] for word in shown["words"]], rows


def as_text(lines, left=4):
    return "\n".join([*HEADER, f"{left} ATTEMPT(S) LEFT:", *lines])


def drawn(above=(), below=(), left=(), far_right=(), last_row=""):
    """Draw a plain terminal of the SHORT words, with these lines of text round its grid."""
    buffer = render(3, words=SHORT).buffer
    rows = [(f"0x{0xA100 + at:X}", buffer[at : at + 12]) for at in range(0, 384, 12)]
    grid = side_by_side(rows) + [f"0xA280 {last_row}"] * bool(last_row)
    lines = [*above, "", *grid, "", *below]
    image, font = Image.new("L", (1500, 860)), ImageFont.truetype(FONTS / FACES[0], 20)
    for x, y, texts in [(260, 20, lines), (20, 300, left), (1150, 300, far_right)]:
        for at, text in enumerate(texts):
            ImageDraw.Draw(image).text((x, y + 27 * at), text, 255, font)
    image.save(saved := io.BytesIO(), "PNG", compress_level=1)
    return saved.getvalue()
