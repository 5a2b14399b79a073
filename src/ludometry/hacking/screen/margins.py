"""What stands round the grid: the log, the attempts, and any text that ought to be read."""

import re
import string
from dataclasses import dataclass

import numpy as np

from ludometry.hacking.pasted import MOST_ATTEMPTS
from ludometry.hacking.screen.grid import Grid
from ludometry.hacking.screen.lettering import Lettering, Line
from ludometry.hacking.screen.network import chance_of, model
from ludometry.hacking.screen.pixels import Floats, peaks, sampled, smoothed
from ludometry.hacking.screen.surface import FINE

_LOG_REACH, _LOG_WIDTH = 36, 24  # In characters: how far to look for the log, and its width.
_PER_CHARACTER = 6  # Samples.
_ROWS_BELOW = 16
_SLOPES = np.arange(-5, 6) / 100


@dataclass(frozen=True)
class Phrase:
    """A line as text, with spaces in its gaps. `along` and `chances` match it place for place."""

    text: str
    row: float
    along: Floats
    chances: Floats

    def part(self, start: int, end: int | None = None) -> "Phrase":
        return Phrase(
            self.text[start:end], self.row, self.along[start:end], self.chances[start:end]
        )


def beside(lettering: Lettering, grid: Grid, shift: float = 0) -> list[Phrase]:
    """Read the lines on the grid's right from the top down, or so many characters further on."""
    rows = np.arange((grid.rows[0] - 1) * FINE, (grid.rows[-1] + 1.5) * FINE) / FINE
    lefts = np.interp(rows, grid.rows, grid.along[-1, :, -1]) + (0.8 + shift) * lettering.pitch
    edges = _edges(lettering, rows, lefts, _LOG_REACH)
    busiest = smoothed(smoothed(edges, FINE // 4, axis=0), _PER_CHARACTER // 2).max(axis=0)
    start = int(np.argmax(busiest[: -13 * _PER_CHARACTER] > 0.5 * _usual_edge(lettering, grid)))
    edges = edges[:, start : start + 13 * _PER_CHARACTER]
    found = _line_rows(lettering, grid, rows, edges[:, : 6 * _PER_CHARACTER])
    slopes = _slopes(edges, (found - rows[0]) * FINE)
    lefts = lefts + max(0, start / _PER_CHARACTER - 1.5) * lettering.pitch
    lefts, width = np.interp(found, rows, lefts), _LOG_WIDTH * lettering.pitch
    lines = lettering.lines(found - 4 * slopes, lefts, width, slopes / lettering.pitch)
    return entries([_phrase(line, lettering.pitch) for line in lines])


def on_the_left(lettering: Lettering, grid: Grid) -> list[list[Phrase]]:
    """Read two strips where a copy of the game may have its log."""
    across = float(grid.along[-1, 0, -1] - grid.along[0, 0, 0]) / lettering.pitch
    return [beside(lettering, grid, -across - gap) for gap in (34, 56)]


def above(lettering: Lettering, grid: Grid) -> list[Phrase]:
    return _across(lettering, grid, grid.rows[0] - 5, grid.rows[0] - 0.4, end=0)


def below(lettering: Lettering, grid: Grid) -> list[Phrase]:
    return _across(lettering, grid, grid.rows[-1] + 0.5, grid.rows[-1] + _ROWS_BELOW, end=-1)


def entries(phrases: list[Phrase]) -> list[Phrase]:
    """Take lines as a log has them: without the ">" that starts each, and up to a wide gap."""
    found = [re.match(r"(?:.{0,2}?> ?|[)}\]](?=\w))?(.*?)(?:   |$)", each.text) for each in phrases]
    return [
        phrase.part(*words.span(1))
        for phrase, words in zip(phrases, found, strict=True)
        if words and words[1]
    ]


def count_attempts(over: list[Phrase], under: list[Phrase]) -> int | None:
    """Count the marks in a line near the grid, or else take the one small number above it."""
    nearest = over[::-1][:3]
    for phrase in nearest:
        if runs := re.findall("(?<=[ :])■(?: {0,2}■| [^ ](?= ■))*(?= |$)", phrase.text):
            return min(max(len(run.replace(" ", "")) for run in runs), MOST_ATTEMPTS)
    for phrase in nearest[:2]:
        number = re.search(r"(?:^| |:)(\d)(?:/\d)?(?: |$)", phrase.text)
        if number and re.search("[A-Za-z]{4}", phrase.text):
            digit = phrase.chances[number.start(1)]
            return max(range(MOST_ATTEMPTS + 1), key=lambda n: float(chance_of(digit, str(n))))
    for phrase in nearest + under[::-1]:
        if marks := re.search(
            r"(?i)(?:attempt|tries).*: *(?:([0-5])|([#*■][#*■ ]*))$", phrase.text
        ):
            return int(marks[1] or min(len(marks[2].replace(" ", "")), MOST_ATTEMPTS))
    return None


def is_like_a_row(phrase: Phrase) -> bool:
    """Whether a line outside the grid holds varied junk, or capitals that touch junk."""
    is_clear = phrase.chances.max(axis=1) > 0.8
    text = "".join(each if ok else " " for each, ok in zip(phrase.text, is_clear, strict=True))
    has_junk = any(len(set(part) & set(string.punctuation)) > 4 for part in text.split())
    return has_junk or bool(re.search(r"[#$%*+=?@^{|}][A-Z]{4}|[A-Z]{4}[#$%*+@^{|}]", text))


def _across(lettering: Lettering, grid: Grid, top: float, bottom: float, end: int) -> list[Phrase]:
    """Read the lines between two rows, as wide as the grid's first or last row and its address."""
    rows = np.arange(top * FINE, bottom * FINE) / FINE
    left = grid.along[0, end, 0] - 10 * lettering.pitch
    width = max(grid.along[-1, end, -1] - left + 2 * lettering.pitch, 44 * lettering.pitch)
    edges = _edges(lettering, rows, np.full(len(rows), left + 4 * lettering.pitch), 20)
    found = _line_rows(lettering, grid, rows, edges)
    lines = lettering.lines(found, np.full(len(found), left), width)
    phrases = []
    for line in lines:
        seen = ~lettering.surface.is_outside(
            line.along, line.row
        )  # A smeared edge looks like blocks.
        phrases.append(
            _phrase(Line(line.row, line.along[seen], line.chances[seen]), lettering.pitch)
        )
    return phrases


def _edges(lettering: Lettering, rows: Floats, lefts: Floats, characters: int) -> Floats:
    step = lettering.pitch / _PER_CHARACTER
    along = lefts[:, None] + step * np.arange(characters * _PER_CHARACTER + 1)
    return np.abs(np.diff(lettering.surface.light(along, rows[:, None]), axis=1))


def _usual_edge(lettering: Lettering, grid: Grid) -> float:
    return float(_edges(lettering, np.array(grid.rows), grid.along[-1, :, 0], 8).mean())


def _line_rows(lettering: Lettering, grid: Grid, rows: Floats, edges: Floats) -> Floats:
    """Find the lines of a margin, which need not be level with the grid's rows."""
    profile = smoothed(edges.mean(axis=1), max(1, int(lettering.capital * FINE / 4 + 0.5)))
    least = profile.min() + 0.15 * _usual_edge(lettering, grid)
    found = rows[peaks(profile, least, FINE // 3)]
    return np.where(np.abs(found - np.round(found)) < 0.12, np.round(found), found)


def _slopes(edges: Floats, middles: Floats) -> Floats:
    """The surface may not follow the log's lines. Find how each falls, in rows a character."""
    columns, soft = np.arange(edges.shape[1]), smoothed(edges, 2, axis=0)
    falls = FINE * np.outer(_SLOPES, columns / _PER_CHARACTER - 3)
    ink = sampled(soft, columns, middles[:, None, None] + falls).sum(axis=2)
    return np.asarray(_SLOPES[(ink * (1 - 15 * _SLOPES**2)).argmax(axis=1)])


def _phrase(line: Line, pitch: float) -> Phrase:
    glyphs, gaps = model().glyphs, np.diff(line.along)
    usual = (
        float(np.clip(np.sort(gaps)[len(gaps) // 3], 0.6 * pitch, 1.4 * pitch))
        if len(gaps)
        else pitch
    )
    text, places = "", []
    for at, chances in enumerate(line.chances):
        spaces = max(0, int(gaps[at - 1] / usual - 0.6)) if at else 0
        text += " " * spaces + glyphs[int(chances[1:].argmax()) + 1]
        places += [at] * (spaces + 1)
    is_glyph = np.array([each != " " for each in text], bool)[:, None]
    return Phrase(text, line.row, line.along[places], line.chances[places] * is_glyph)
