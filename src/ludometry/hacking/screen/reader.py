"""From a picture to a `Screen`, step by step."""

import math
import re
import string
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ludometry.files.images import read_image
from ludometry.files.source import Source
from ludometry.hacking.board import Board
from ludometry.hacking.buffer import BracketPair, bracket_pairs
from ludometry.hacking.pasted import USUAL_ATTEMPTS, Doubt, lacks_a_log
from ludometry.hacking.screen import margins
from ludometry.hacking.screen.grid import Grid, find_grid
from ludometry.hacking.screen.lettering import Lettering, measure_lettering
from ludometry.hacking.screen.log import Log, count_guessed, match_guesses, read_log, refill_of
from ludometry.hacking.screen.network import model
from ludometry.hacking.screen.pixels import Floats, pyramid
from ludometry.hacking.screen.result import Screen
from ludometry.hacking.screen.seeds import Seed, find_seeds
from ludometry.hacking.screen.surface import Text, find_text
from ludometry.hacking.screen.words import (
    Spelling,
    alphabet_of,
    find_spans,
    letterness,
    spell,
)

_LONGEST_SIDE = 4096
_ALWAYS_TRIED, _MOST_TRIED = 4, 7
_FEWEST_WORDS = 3
_NARROWEST = 20  # With fewer characters in a row, a block is probably missing.
# The mean chance of the likeliest letter, below which a board is refused, and is doubtful.
_LEGIBLE, _CLEAR = 0.7, 0.88


def read(source: Source) -> Screen:
    pixels, _ = read_image(source, longest=_LONGEST_SIDE)
    levels = pyramid(pixels @ np.array([0.3, 0.59, 0.11], np.float32) / np.float32(255))
    has_grid = False
    for seeds in _seeds(levels):
        screens = []
        for lettering, grid in _grids(levels, seeds):
            has_grid |= grid.along.size > 200
            if screen := _screen(lettering, grid):
                if not screen.doubtful:
                    return screen
                screens.append(screen)
                if [each.words for each in screens].count(screen.words) > 1:
                    break
        if screens:
            return max(screens, key=lambda each: len(each.words) - len(each.uncertain))
    if has_grid:
        raise source.error(
            "the terminal's words cannot be read. Take another picture: closer, and held still."
        )
    raise source.error(
        "no terminal was found in this picture. It must show the columns of junk and words, "
        "sharp and whole."
    )


def _seeds(levels: list[Floats]) -> Iterator[list[Seed]]:
    """Try the picture as it is or upside down, and then on either side."""
    if min(levels[0].shape) < 64:
        return
    upright = find_seeds(levels, 10)
    upside_down = [replace(seed, angle=seed.angle + math.pi) for seed in upright[:1]]
    yield upright[: _ALWAYS_TRIED - 1] + upside_down + upright[_ALWAYS_TRIED - 1 :]
    yield [
        Seed(seed.y, seed.x, seed.spacing, turn - seed.angle)
        for seed in find_seeds([level.T for level in levels], 2)
        for turn in (math.pi / 2, -math.pi / 2)
    ]


def _grids(levels: list[Floats], seeds: list[Seed]) -> Iterator[tuple[Lettering, Grid]]:
    """Try the first few seeds, and then those outside the text that these led to."""
    texts: list[Text] = []
    for at, seed in enumerate(seeds):
        is_new = len(texts) < _MOST_TRIED and not any(each.holds(seed.x, seed.y) for each in texts)
        gap = 24 if at == 1 else 8  # Only the second try looks for blocks that stand far apart.
        if (at < _ALWAYS_TRIED or is_new) and (text := find_text(levels, seed, gap)):
            texts.append(text)
            lettering = measure_lettering(text)
            if lettering and (grid := find_grid(text, lettering)):
                yield lettering, grid


def _screen(lettering: Lettering, grid: Grid) -> Screen | None:
    score, spans = find_spans(grid.chances)
    score_across, spans_across = find_spans(grid.read_across().chances)
    if score_across > score + 5:
        grid, spans = grid.read_across(), spans_across
    if len(spans) < _FEWEST_WORDS or _clarity(grid, spans) < _LEGIBLE:
        return None
    length = len(spans[0])
    # Where the grid's characters are spaced out, those of the margins are not.
    narrow = replace(lettering, pitch=min(lettering.pitch, 1.15 * lettering.capital))
    log, attempts_left, places, has_more_rows = _read_margins(narrow, grid, spans)
    if log.prompt and len(log.prompt.text) == length:
        grid = _with_prompt(grid, log.prompt.chances)
        _, spans = find_spans(grid.chances, [length])
    alphabet = alphabet_of([grid.chances[span] for span in spans])
    spellings = [spell(grid.chances[span], alphabet) for span in spans]
    text = _buffer(grid, spans, spellings)
    words = list(dict.fromkeys(each.text for each in spellings))
    dotted = sum(len(run) // length for run in re.findall(r"\.+", text))
    clues, unsure = match_guesses(log, words, alphabet, has_duds=dotted > 0)
    unsure |= {each.text for each in spellings if not each.is_sure}
    is_sharp = _clarity(grid, spans) >= _CLEAR
    if not is_sharp and 3 * len(unsure) > 2 * len(words):
        return None
    gone = [word for word in dict(clues) if word not in words]
    fits = bool(Board(words + gone).fitting(clues))
    guessed = max(count_guessed(each, words) for each in places)
    doubts: dict[Doubt, bool] = {
        "unclear": not is_sharp or 3 * len(unsure) > len(words),
        "partial": has_more_rows or len(gone) > dotted or not _is_whole(lettering, grid, spans),
        "log": not (fits and log.is_clear)
        or len(clues) < max(guessed, len(log.guesses))
        or lacks_a_log(len(clues), attempts_left)
        or (attempts_left is None and not clues and _is_log_cut_off(lettering, grid)),
    }
    unsure |= set() if fits else set(dict(clues))
    wrong = [(word, score) for word, score in clues if score < length]
    duds_removed = max(dotted, log.duds)
    refilled_after = refill_of(log, len(wrong), attempts_left, duds_removed)
    blocks, _, width = grid.along.shape
    text = "".join(text[at] for at in np.argsort(grid.cells))
    pairs = _unused_pairs(text, width, log)
    used = max(len(log.pairs), duds_removed + (refilled_after is not None))
    return Screen(
        words=(*words, *gone),
        uncertain=tuple(word for word in words + gone if word in unsure),
        log=tuple(wrong),
        password=next((word for word, score in clues if score == length), None),
        attempts_left=attempts_left,
        brackets=tuple(pairs),
        pairs_left=max(0, len(bracket_pairs(text, width=width)) - used),
        rows=tuple(text[at : at + width] for at in range(0, len(text), width)),
        doubts=tuple(doubt for doubt, holds in doubts.items() if holds),
        refilled_after=refilled_after,
        duds=tuple(gone[:dotted]),
        duds_removed=duds_removed,
        columns=blocks,
    )


def _read_margins(
    lettering: Lettering, grid: Grid, spans: list[range]
) -> tuple[Log, int | None, list[list[margins.Phrase]], bool]:
    """Give the log, the attempts left, each place's lines, and whether the grid has more rows."""
    over, under = margins.above(lettering, grid), margins.below(lettering, grid)
    left = margins.count_attempts(over, under)
    places = [margins.beside(lettering, grid), margins.entries(under)]
    log = read_log(places[0], len(spans[0]))
    if not log.guesses:
        if (left or 0) < USUAL_ATTEMPTS:
            places += margins.on_the_left(lettering, grid)
        likeliest = [model().glyphs[at] for at in grid.chances.argmax(axis=1)]
        plain = ["".join(likeliest[span.start : span.stop]) for span in spans]
        log = read_log(max(places, key=lambda each: count_guessed(each, plain)), len(spans[0]))
    has_more_rows = any(map(margins.is_like_a_row, over[-1:] + under[:1]))
    # Only the last lines of a log above the grid are seen, so that one is not taken.
    return log, left, [*places, margins.entries(over)], has_more_rows


def _clarity(grid: Grid, spans: list[range]) -> float:
    return float(np.mean([grid.chances[span].max(axis=1) for span in spans]))


def _with_prompt(grid: Grid, prompt: Floats) -> Grid:
    """The highlight and the pointer spoil a word, but the prompt repeats it."""
    cells = sliding_window_view(grid.chances, len(prompt), axis=0)
    agreement = np.sqrt((cells * prompt.T).sum(axis=1)).mean(axis=1)
    light = sliding_window_view(grid.brightness, len(prompt)).mean(axis=1)
    fits = agreement + 0.5 * (light - light.mean()) / (light.max() - light.mean() + 1e-9)
    start = int(fits.argmax())
    if fits[start] < 0.7:
        return grid
    chances, lit = grid.chances.copy(), slice(start, start + len(prompt))
    joined = (chances[lit] + 0.03) * prompt
    chances[lit] = joined / joined.sum(axis=1, keepdims=True)
    return replace(grid, chances=chances)


def _buffer(grid: Grid, spans: list[range], spellings: list[Spelling]) -> str:
    junk = grid.chances[:, [model().glyphs.index(each) for each in string.punctuation]]
    characters = [string.punctuation[at] for at in junk.argmax(axis=1)]
    for blank in np.flatnonzero(grid.chances[:, 0] > 0.99):
        characters[blank] = " "
    for span, spelling in zip(spans, spellings, strict=True):
        characters[span.start : span.stop] = spelling.text
    return "".join(characters)


def _unused_pairs(text: str, width: int, log: Log) -> list[BracketPair]:
    pairs = bracket_pairs(text, width=width)
    for used, _ in log.pairs:
        if same := [pair for pair in pairs if pair.text == used]:
            pairs.remove(same[0])
    return pairs


def _is_whole(lettering: Lettering, grid: Grid, spans: list[range]) -> bool:
    has_all_columns = len(grid.along) * grid.along.shape[2] >= _NARROWEST and grid.is_even
    return has_all_columns and not (_has_stray_letters(grid, spans) or _is_cut_off(lettering, grid))


def _has_stray_letters(grid: Grid, spans: list[range]) -> bool:
    """Letters that belong to no word are what is left of one that was missed."""
    stray = letterness(grid.chances) > 0.8
    for span in spans:
        stray[span] = False
    return bool((stray[:-1] & stray[1:]).sum() > 1)


def _is_cut_off(lettering: Lettering, grid: Grid) -> bool:
    """A grid smaller than the games' is whole only if there is room for one more cell all round."""
    _, rows, width = grid.along.shape
    more_rows, more_columns = rows < 17, width != 12
    ends = [0, -1]
    along = np.stack([grid.along[0, ends, 0], grid.along[-1, ends, -1]])
    is_outside = lettering.surface.is_outside(
        along + more_columns * lettering.pitch * np.array([[-1], [1]]),
        np.array(grid.rows)[ends] + more_rows * np.array([-0.9, 0.9]),
    )
    return bool(is_outside.any())


def _is_log_cut_off(lettering: Lettering, grid: Grid) -> bool:
    """Whether the picture ends before a log on the right would show its first few letters."""
    along = grid.along[-1, -1, -1] + 6 * lettering.pitch
    return bool(lettering.surface.is_outside(along, grid.rows[-1]))
