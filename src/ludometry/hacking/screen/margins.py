"""What stands round the grid: the lines of the log on its right, and the attempts above it."""

import re
from dataclasses import dataclass

import numpy as np

from ludometry.hacking.screen.grid import Grid
from ludometry.hacking.screen.lettering import Lettering, Line
from ludometry.hacking.screen.network import chance_of, model
from ludometry.hacking.screen.pixels import Floats, peaks, sampled, smoothed
from ludometry.hacking.screen.result import MOST_ATTEMPTS
from ludometry.hacking.screen.sheet import FINE

_LOG_REACH, _LOG_WIDTH = 36, 24  # In characters: how far to look for the log, and its width.
_PER_CHARACTER = 6  # Samples.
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


def log_phrases(lettering: Lettering, grid: Grid) -> list[Phrase]:
    """Read the log from the top down, without the ">" that starts each line."""
    rows = np.arange((grid.rows[0] - 1) * FINE, (grid.rows[-1] + 1.5) * FINE) / FINE
    lefts = np.interp(rows, grid.rows, grid.along[-1, :, -1]) + 0.8 * lettering.pitch
    edges = _edges(lettering, rows, lefts, _LOG_REACH)
    busiest = smoothed(smoothed(edges, FINE // 4, axis=0), _PER_CHARACTER // 2).max(axis=0)
    start = int(np.argmax(busiest[: -13 * _PER_CHARACTER] > 0.5 * _usual_edge(lettering, grid)))
    edges = edges[:, start : start + 13 * _PER_CHARACTER]
    found = _line_rows(lettering, grid, rows, edges[:, : 6 * _PER_CHARACTER])
    slopes = _slopes(edges, (found - rows[0]) * FINE)
    lefts = lefts + max(0, start / _PER_CHARACTER - 1.5) * lettering.pitch
    lefts, width = np.interp(found, rows, lefts), _LOG_WIDTH * lettering.pitch
    lines = lettering.lines(found - 4 * slopes, lefts, width, slopes / lettering.pitch)
    phrases = []
    for line in lines:
        phrase = _phrase(line, lettering.pitch)
        words = re.match(r"(?:.{0,2}?> ?|[)}\]](?=\w))?(.*?)(?:   |$)", phrase.text)
        if words and words[1]:
            phrases.append(phrase.part(*words.span(1)))
    return phrases


def count_attempts(lettering: Lettering, grid: Grid) -> int | None:
    """Count the blocks in a line above the grid, or else take its one small number."""
    rows = np.arange((grid.rows[0] - 5) * FINE, (grid.rows[0] - 0.4) * FINE) / FINE
    left = grid.along[0, 0, 0] - 10 * lettering.pitch
    width = max(grid.along[-1, 0, -1] - left, 44 * lettering.pitch)
    edges = _edges(lettering, rows, np.full(len(rows), left + 4 * lettering.pitch), 20)
    found = _line_rows(lettering, grid, rows, edges)[::-1][:3]
    lines = lettering.lines(found, np.full(len(found), left), width)
    phrases = [_phrase(line, lettering.pitch) for line in lines]
    for phrase in phrases:
        if runs := re.findall("(?<=[ :])■(?: {0,2}■| [^ ](?= ■))*(?= |$)", phrase.text):
            return min(max(len(run.replace(" ", "")) for run in runs), MOST_ATTEMPTS)
    for phrase in phrases[:2]:
        number = re.search(r"(?:^| |:)(\d)(?:/\d)?(?: |$)", phrase.text)
        if number and re.search("[A-Za-z]{4}", phrase.text):
            digit = phrase.chances[number.start(1)]
            return max(range(MOST_ATTEMPTS + 1), key=lambda n: float(chance_of(digit, str(n))))
    return None


def _edges(lettering: Lettering, rows: Floats, lefts: Floats, characters: int) -> Floats:
    step = lettering.pitch / _PER_CHARACTER
    along = lefts[:, None] + step * np.arange(characters * _PER_CHARACTER + 1)
    return np.abs(np.diff(lettering.sheet.light(along, rows[:, None]), axis=1))


def _usual_edge(lettering: Lettering, grid: Grid) -> float:
    return float(_edges(lettering, np.array(grid.rows), grid.along[-1, :, 0], 8).mean())


def _line_rows(lettering: Lettering, grid: Grid, rows: Floats, edges: Floats) -> Floats:
    """Find the lines of a margin, which need not be level with the grid's rows."""
    profile = smoothed(edges.mean(axis=1), max(1, int(lettering.capital * FINE / 4 + 0.5)))
    least = profile.min() + 0.15 * _usual_edge(lettering, grid)
    found = rows[peaks(profile, least, FINE // 3)]
    return np.where(np.abs(found - np.round(found)) < 0.12, np.round(found), found)


def _slopes(edges: Floats, middles: Floats) -> Floats:
    """The sheet may not follow the log's lines. Find how each falls, in rows a character."""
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
