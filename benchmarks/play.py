"""Fairness by play: the kernel's speed, and what the searches find, as other players see it."""

import random
from statistics import fmean

from benchmarks import second_opinion
from benchmarks.harness import Line, corpus, growth, speed_up, timed
from benchmarks.maps import delaunay
from benchmarks.plain_conquest import Dice, PlainGame
from ludometry.maps import fairest_starts, read_map
from ludometry.maps.play import Conquest, balance, even_starts, playtest
from ludometry.maps.play.game.batches import BatchRunner
from ludometry.maps.play.game.game_setup import GameSetup
from ludometry.maps.play.game.opening import opening_of

THREE = ["Iceland", "Indonesia", "Venezuela"]
COMMUNITY = (
    *("conquest/Turkey2008.map", "conquest/3D Cliff.map", "domination/RiskEurope.map"),
    *("domination/sersom.map", "domination/canada.map"),
)


def second_gap(board, starts):
    chances = second_opinion.win_chances(board, starts, games=4000)
    return max(chances) - min(chances)


def kernel():
    risk = read_map("risk")
    setup = GameSetup(risk, None, None)
    scenario = opening_of(setup, THREE).scenario(setup, [setup.mixed(3)])
    runner = BatchRunner(0, 1e6)
    runner.calibrate(scenario, 1)
    dice, homes = Dice(2**60), [[name] for name in THREE]
    plain, _ = timed(
        lambda: [PlainGame(risk, Conquest(), homes, [5] * 3, dice).winner() for _ in range(100)]
    )
    usual, _ = timed(lambda: runner.play([scenario], 20_000), 3)
    tenfold, _ = timed(lambda: runner.play([scenario], 200_000))
    yield speed_up("20,000 games of Risk", usual, 200 * plain, "plain Python, scaled from 100", 100)
    yield growth("The same, 200,000 games against 20,000", usual, tenfold)


def large_map():
    board, _ = delaunay(1000)
    seconds, found = timed(lambda: playtest(board, random.Random(1).sample(board.names, 4)))
    yield Line("A playtest of 1,000 regions", f"{found.games:,} games in {seconds:.3g} s", "")


def starts():
    boards = [read_map("risk")]
    boards += [read_map(corpus() / "maps/files" / name) for name in COMMUNITY if corpus()]
    playtest(boards[0], games=10)
    gaps = {"fresh games": [], "the style kept out": [], "the second simulator": []}
    by_shares = []
    for board, players in ((board, players) for board in boards for players in (3, 4)):
        seconds, found = timed(lambda: even_starts(board, players))  # noqa: B023
        judged = found.playtest.gap.value, found.outsider.gap.value, second_gap(board, found.starts)
        for own, gap in zip(gaps.values(), judged, strict=True):
            own.append(gap)
        by_shares.append(second_gap(board, fairest_starts(board, players, budget=2).starts))
        ours = " / ".join(f"{gap:.2f}" for gap in judged)
        what = f"Starts by play, {board.name}, {players} players, {found.min_distance} apart"
        yield Line(what, f"{ours} in {seconds:.0f} s", f"equal shares: {by_shares[-1]:.2f}")
    for judge, own in gaps.items():
        peer = f"equal shares: {fmean(by_shares):.2f}" if "second" in judge else ""
        yield Line(
            f"Their mean gap, by {judge}", f"{fmean(own):.2f}", peer, "0.18", fmean(own) <= 0.18
        )


def balancing():
    risk = read_map("risk")
    playtest(risk, games=10)
    seconds, found = timed(lambda: balance(risk, THREE))
    judged = {
        "fresh games": (found.before.gap.value, found.after.gap.value),
        "the style kept out": [chances.gap.value for chances in found.outsider],
        "the second simulator": (second_gap(risk, THREE), second_gap(found.map, THREE)),
    }
    for judge, (before, after) in judged.items():
        what = f"Risk balanced in {seconds:.0f} s: the gap by {judge}"
        yield Line(what, f"{after:.2f}", f"before: {before:.2f}", "half", after <= before / 2)


ALL = {kernel: None, large_map: 500, starts: None, balancing: None}
