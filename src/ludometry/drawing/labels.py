"""Measuring and shortening text, in the font that every picture uses."""

import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import uharfbuzz as hb

FACES = {False: "DejaVuSans", True: "DejaVuSans-Bold"}
_UNKNOWN_WIDTH = 1.15
_JOINER = "\u200d"
_VIRAMA = 9  # The combining class of the marks that join two Indic consonants.


def shortened(text: str, most: int = 26) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def clusters(word: str) -> list[str]:
    """Split a word into its letters, each with the marks and the letters that are joined to it."""
    found: list[str] = []
    for letter in word:
        last = found[-1][-1] if found else " "
        is_awaited = last == _JOINER or unicodedata.combining(last) == _VIRAMA
        if found and (is_awaited or letter == _JOINER or unicodedata.category(letter)[0] == "M"):
            found[-1] += letter
        else:
            found.append(letter)
    return found


def font_file(face: str) -> Path:
    """Find a font that comes with Matplotlib, without the wait for that to load."""
    spec = find_spec("matplotlib")
    return Path(str(spec and spec.origin)).parent / "mpl-data" / "fonts" / "ttf" / f"{face}.ttf"


@cache
def load_font(file: Path) -> hb.Font:
    return hb.Font(hb.Face(hb.Blob.from_file_path(str(file))))


@cache
def own_font(bold: bool) -> hb.Font:
    return load_font(font_file(FACES[bold]))


@lru_cache(maxsize=8192)
def text_width(text: str, bold: bool = False) -> float:
    """Measure text at a size of one point. A letter that our font lacks gets a generous width."""
    font = own_font(bold)
    glyphs = (font.get_nominal_glyph(ord(letter)) for letter in text)
    em = font.face.upem
    return float(sum(font.get_glyph_h_advance(it) / em if it else _UNKNOWN_WIDTH for it in glyphs))
