"""Text in any script on a PDF page, wrapped to fit.

Plain left-to-right text is set in DejaVu Sans, which comes with Matplotlib. Anything else is shaped
by HarfBuzz in whichever installed font has its letters, and drawn as outlines: ReportLab can
neither fall back between fonts nor embed most Chinese and Japanese ones.
"""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal

import uharfbuzz as hb
from fontTools.pens.basePen import BasePen
from fontTools.unicodedata import script, script_name
from reportlab import rl_config
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from ludometry.core.notices import notify
from ludometry.core.words import quoted
from ludometry.drawing.labels import FACES, clusters, font_file, load_font, own_font
from ludometry.errors import InputError

_INSIDE_NUMBERS = frozenset(",.:/-")
_Kind = Literal["left", "right", "number", "neutral"]


def is_right_to_left(text: str) -> bool:
    directions = (unicodedata.bidirectional(letter) for letter in text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def in_visual_order(text: str, *, backwards: bool) -> list[tuple[str, bool]]:
    """Give a line's runs of one script from the left, and whether each reads from the right.

    This is the core of Unicode's bidirectional algorithm (UAX 9), on runs and with no embeddings.

    >>> in_visual_order("At אב גד 12", backwards=False)[2:]
    [('12', False), (' ', True), ('גד', True), (' ', True), ('אב', True)]
    """
    runs = _runs_of_one_script(text)
    levelled = list(zip(runs, _levels(runs, backwards), strict=True))
    for level in (2, 1):
        levelled = _reversed_from(level, levelled)
    return [(run, level == 1) for run, level in levelled]


def _reversed_from(level: int, runs: list[tuple[str, int]]) -> list[tuple[str, int]]:
    ordered: list[tuple[str, int]] = []
    for is_deep, stretch in groupby(runs, key=lambda run: run[1] >= level):
        together = list(stretch)
        ordered += reversed(together) if is_deep else together
    return ordered


def _runs_of_one_script(text: str) -> list[str]:
    """Marks stay with the letter before them."""
    runs: list[str] = []
    current = None
    for letter in text:
        kind = "digit" if letter.isdigit() else script(letter)
        is_stretch = letter == "\u0640"  # Arabic's tatweel, which belongs to no one script.
        if runs and (kind in (current, "Zinh") or is_stretch):
            runs[-1] += letter
        else:
            runs.append(letter)
            current = kind
    return runs


def _kind(run: str) -> _Kind:
    if run[0].isdigit():
        return "number"
    if is_right_to_left(run):
        return "right"
    return "left" if any(map(str.isalpha, run)) else "neutral"


def _levels(runs: list[str], backwards: bool) -> list[int]:
    """0 reads from the left, 1 from the right, and 2 from the left inside text of level 1."""
    base, forwards = (1, 2) if backwards else (0, 0)
    kinds = [_kind(run) for run in runs]
    # A number takes the side of the last letters before it.
    is_on_right, sides = backwards, []
    for kind in kinds:
        if kind in ("left", "right"):
            is_on_right = kind == "right"
        sides.append(is_on_right)
    levels = []
    for at, kind in enumerate(kinds):
        is_between_numbers = kinds[max(0, at - 1) : at + 2] == ["number", "neutral", "number"]
        if kind == "number" or (is_between_numbers and runs[at] in _INSIDE_NUMBERS):
            levels.append(2 if sides[at] else forwards)
        elif kind == "neutral" and sides[at + 1 : at + 2] != [sides[at]]:
            levels.append(base)
        else:
            levels.append(1 if sides[at] else forwards)
    return levels


_SIMPLE_SCRIPTS = {"Latn", "Grek", "Cyrl", "Zyyy"}
_NON_ZERO_WINDING = 1
rl_config.useA85 = 0  # Spelling out compressed pages in ASCII is slow, and makes them larger.
SMALLEST = 7.0  # In points.
Point = tuple[float, float]
_Glyph = tuple[hb.Font, int, hb.GlyphPosition]


@dataclass(frozen=True)
class Line:
    """A line of wrapped text. It is `backwards` if its paragraph reads from right to left."""

    text: str
    size: float
    bold: bool
    backwards: bool


@cache
def installed_fonts() -> list[Path]:
    """List this computer's fonts, with plain upright sans-serif ones first."""
    from matplotlib import font_manager

    def rank(file: Path) -> tuple[bool, bool, str]:
        name = file.name.lower()
        styled = any(
            word in name for word in ("bold", "ital", "obli", "light", "thin", "black", "mono")
        )
        return styled, "sans" not in name, name

    return sorted(map(Path, font_manager.findSystemFonts()), key=rank)


@cache
def _is_plain(letter: str, bold: bool) -> bool:
    own = own_font(bold)
    is_simple = script(letter) in _SIMPLE_SCRIPTS and ord(letter) < 0x10000
    return is_simple and bool(own.get_nominal_glyph(ord(letter)))


@lru_cache(4096)
def _plain_width(text: str, bold: bool) -> float | None:
    """Measure text at a size of one point, if our own font can set it with no shaping."""
    is_plain = all(_is_plain(letter, bold) for letter in set(text))
    return float(pdfmetrics.stringWidth(text, FACES[bold], 1)) if is_plain else None


class _Pen(BasePen):  # type: ignore[misc]
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.path = canvas.beginPath()

    def _moveTo(self, point: Point) -> None:
        self.path.moveTo(*point)

    def _lineTo(self, point: Point) -> None:
        self.path.lineTo(*point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self.path.curveTo(*first, *second, *end)


class Lettering:
    def __init__(self, canvas: Canvas, fonts: Sequence[Path] = ()) -> None:
        self._canvas = canvas
        for file in fonts:
            if not (file.is_file() and load_font(file).face.glyph_count):
                raise InputError(f"{file} is not a font file. Give a .ttf, .otf or .ttc file.")
        self._preferred = [*fonts, font_file(FACES[False])]
        self._font_for: Callable[[str], hb.Font | None] = cache(self._find_font)
        self._glyphs_of: Callable[[str, bool], list[_Glyph]] = lru_cache(4096)(self._shape)
        self._plain_code = lru_cache(4096)(self._set_plainly)  # Cards repeat most of their lines.
        self._left_out: set[str] = set()
        for face in set(FACES.values()) - set(pdfmetrics.getRegisteredFontNames()):
            pdfmetrics.registerFont(TTFont(face, str(font_file(face))))

    def wrap(self, text: str, size: float, room: float, *, bold: bool = False) -> list[Line]:
        """Break text into lines that fit in `room`.

        It is set smaller than `size` only to keep a word whole, and never below `SMALLEST`.
        """
        words, backwards = text.split(), is_right_to_left(text)
        text = " ".join(words)
        if self.width(text, bold, backwards) * size <= room:
            return [Line(text, size, bold, backwards)]
        widest = max(self.width(word, bold, backwards) for word in words)
        if widest * SMALLEST <= room < widest * size:
            size = max(SMALLEST, 0.999 * room / widest)

        def fits(line: str) -> bool:
            return self.width(line, bold, backwards) * size <= room

        return [Line(each, size, bold, backwards) for each in _broken(words, fits)]

    def width(self, text: str, bold: bool, backwards: bool) -> float:
        """Measure text at a size of one point."""
        if (width := _plain_width(text, bold)) is not None:
            return width
        glyphs = self._glyphs_of(text, backwards)
        return float(sum(place.x_advance / font.face.upem for font, _, place in glyphs))

    def write(self, line: Line, x: float, y: float) -> None:
        text, size, face, canvas = line.text, line.size, FACES[line.bold], self._canvas
        if _plain_width(text, line.bold) is not None:
            canvas.addLiteral(
                f"q 1 0 0 1 {x:.2f} {y:.2f} cm {self._plain_code(text, face, size)} Q"
            )
            return
        canvas.saveState()  # Invisible text stands in, so that the line can be searched and copied.
        canvas.addLiteral(f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC")
        canvas.setFont(face, size)
        canvas.drawString(x, y, "?", mode=3)
        canvas.addLiteral("EMC")
        canvas.restoreState()
        for font, glyph, place in self._glyphs_of(text, line.backwards):
            scale, pen = size / font.face.upem, _Pen(canvas)
            font.draw_glyph_with_pen(glyph, pen)
            canvas.saveState()
            canvas.transform(
                scale, 0, 0, scale, x + place.x_offset * scale, y + place.y_offset * scale
            )
            canvas.drawPath(pen.path, stroke=0, fill=1, fillMode=_NON_ZERO_WINDING)
            canvas.restoreState()
            x += place.x_advance * scale

    def _set_plainly(self, text: str, face: str, size: float) -> str:
        line = self._canvas.beginText()
        line.setFont(face, size)
        line.textLine(text)
        return str(line.getCode())

    def _find_font(self, letters: str) -> hb.Font | None:
        def candidates() -> Iterator[Path]:
            yield from self._preferred
            yield from installed_fonts()

        for font in map(load_font, candidates()):
            in_colour = font.face.has_color_png or font.face.has_color_layers
            if not in_colour and all(font.get_nominal_glyph(ord(letter)) for letter in letters):
                return font
        return None

    def _pieces(self, run: str, text: str) -> Iterator[tuple[str, hb.Font]]:
        """Split a run of the text into pieces that one font can set."""
        visible = "".join(filter(_is_visible, run))
        if font := self._font_for(visible):
            yield run, font
            return
        for letter in visible:
            if font := self._font_for(letter):
                yield letter, font
            elif letter not in self._left_out:
                _report_missing(letter, text)
                self._left_out.add(letter)

    def _shape(self, text: str, backwards: bool) -> list[_Glyph]:
        glyphs: list[_Glyph] = []
        for run, is_turned in in_visual_order(text, backwards=backwards):
            pieces = list(self._pieces(run, text))
            for piece, font in reversed(pieces) if is_turned else pieces:
                buffer = hb.Buffer()
                buffer.add_str(piece)
                buffer.direction = "rtl" if is_turned else "ltr"
                buffer.guess_segment_properties()
                hb.shape(font, buffer)
                shaped = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
                glyphs += [(font, info.codepoint, place) for info, place in shaped]
        return glyphs


def _broken(words: Sequence[str], fits: Callable[[str], bool]) -> Iterator[str]:
    """Fill lines with words. One that no line can hold is broken between its letters."""
    line = ""
    for word in words:
        joined = f"{line} {word}".lstrip()
        if fits(joined):
            line = joined
            continue
        if line:
            yield line
        if fits(word):
            line = word
            continue
        line = ""
        for cluster in clusters(word):
            if line and not fits(line + cluster):
                yield line
                line = ""
            line += cluster
    yield line


def _is_visible(letter: str) -> bool:
    return unicodedata.category(letter) != "Cf" and letter not in "\ufe0e\ufe0f"


def _report_missing(letter: str, text: str) -> None:
    """A name can do without a symbol, such as an emoji, but not without a letter."""
    where = f"U+{ord(letter):04X} in {quoted(text)}"
    if not unicodedata.category(letter).startswith("S"):
        raise InputError(
            f"no font on this computer has the {script_name(script(letter))} letter {where}. "
            "Install one, such as Noto Sans.",
            code="missing_font",
            field="fonts",
        )
    notify(f"No font here has the symbol {where}, so it is left out.")
