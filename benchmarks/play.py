"""Fairness by play: speed, the planners' strength, and what the searches find, as others see it.

Times are processor time, so that they hold on a busy machine.
"""

import random
import time
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np
import psutil

from benchmarks import second_opinion
from benchmarks.harness import Line, corpus, speed_up
from benchmarks.maps import delaunay
from benchmarks.plain_conquest import Dice, PlainGame
from ludometry.core.estimate import as_percent, estimate_chance
from ludometry.maps import Geography, check, generate_map, read_map
from ludometry.maps.network import network_of
from ludometry.maps.play import Conquest, balance, even_starts, playtest
from ludometry.maps.play.chances import gap_text
from ludometry.maps.play.conquest.game import ConquestGame
from ludometry.maps.play.conquest.styles import PLANNERS
from ludometry.maps.play.game import Trial

THREE = ["Iceland", "Indonesia", "Venezuela"]
KEPT_ASIDE = (
    *("domination/lotr.map", "domination/risk2210.map", "conquest/World++.map"),
    *("conquest/Indonesia.map", "conquest/Funny Map.map", "domination/tube.map"),
    "conquest/001_I72_Ghtroc720.map",
)
"""Neither the planners nor the search were tuned on these. Keep it so."""
LAND_GRAB = Path(__file__).parents[1] / "examples" / "land_grab.py"


def processor_time(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def second_gap(board, starts):
    chances = second_opinion.win_chances(board, starts, games=4000)
    return max(chances) - min(chances)


def kernel():
    risk, game = read_map("risk"), ConquestGame(Conquest())
    trial = Trial(risk, 3, [tuple((risk.place(name),) for name in THREE)], "casual")
    game.play(trial, 1, 0)
    dice, homes = Dice(2**60), [[name] for name in THREE]
    plain, _ = processor_time(
        lambda: [PlainGame(risk, Conquest(), homes, [5] * 3, dice).winner() for _ in range(100)]
    )
    ours, _ = processor_time(lambda: game.play(trial, 20_000, 0))
    peer = "plain Python, scaled from 100"
    yield speed_up("20,000 casual games of Risk, on one core", ours, 200 * plain, peer, 100)


def random_ways(board, players):
    """Draw starts that can reach each other, at least two moves apart."""
    network, dice = network_of(board), random.Random(players)
    moves, mainland = network.distances(range(network.size)), network.pieces("strong")[0]
    drawn = (dice.sample(mainland, players) for _ in range(8000))
    apart = (own for own in drawn if all(moves[a, b] != 1 for a in own for b in own))
    return [tuple((at,) for at in own) for own in apart]


def planners_elsewhere():
    boards = [read_map(corpus() / "maps/files" / name) for name in KEPT_ASIDE if corpus()]
    game = ConquestGame(Conquest())
    for players in (2, 3, 4) if boards else ():
        skill = "skilled" + "/casual" * (players - 1)
        trials = [Trial(board, players, random_ways(board, players), skill) for board in boards]
        wins = [int(game.play(trial, 600, 1).wins[0]) for trial in trials]
        chance = estimate_chance(sum(wins), 600 * len(wins))
        what = f"A planner alone on the maps kept aside, {players} in all"
        ours = f"{as_percent(chance)}, and {min(wins) / 600:.0%} on the worst map"
        yield Line(what, ours, "", "85%", chance.value >= 0.85)


def planners():
    risk, game = read_map("risk"), ConquestGame(Conquest())
    for players in (2, 3, 4):
        ways = random_ways(risk, players)
        for name in PLANNERS:
            alone = Trial(risk, players, ways, name + "/casual" * (players - 1))
            wins = game.play(alone, 4000, 1).chances().each[0]
            what = f"The {name} alone among casual players, {players} in all"
            yield Line(what, as_percent(wins), "", "85%", wins.value >= 0.85)
        equals = Trial(risk, players, ways, "skilled")
        seconds, tally = processor_time(lambda: game.play(equals, 2000, 1))  # noqa: B023
        ours = f"{seconds / 2:.2f} ms, {tally.counts['lengths'][-1]} stalemates in 2,000"
        yield Line(f"A game of {players} planners", ours, "C prototype: 7 ms", "3 ms", seconds <= 6)


def large_map():
    board, _ = delaunay(1000)
    starts = random.Random(1).sample(board.names, 4)
    seconds, found = processor_time(lambda: playtest(board, starts))
    games = ", ".join(f"{each.games:,} {level}" for level, each in found.levels.items())
    yield Line("A playtest of 1,000 regions", f"{games} games in {seconds:.3g} s", "")


def starts():
    """Each line gives the gap in casual play, in skilled play and under the planner kept out."""
    files = [corpus() / "maps/files" / name for name in KEPT_ASIDE if corpus()]
    judged = []
    for file, players in ((file, players) for file in ["risk", *files] for players in (3, 4)):
        board = read_map(file)
        seconds, found = processor_time(lambda: even_starts(board, players))  # noqa: B023
        gaps = [*found.playtest.levels.values(), found.outsider]
        ours = " / ".join(gap_text(each.gap) for each in gaps)
        ours += f"; out early {as_percent(found.out_early, 0)}; {seconds:.0f} s"
        what = f"{Path(file).stem}, {players} players: {', '.join(found.starts)}"
        yield Line(what, ours, "" if found.is_good else found.verdict())
        judged += [found] * (file != "risk")
    if judged:
        gaps = [each.outsider.gap.value for each in judged]
        outs = max(each.out_early.value for each in judged)
        yield Line(
            "Kept aside: the mean gap", f"{fmean(gaps):.2f}", "", "0.15", fmean(gaps) <= 0.15
        )
        yield Line("The worst gap", f"{max(gaps):.2f}", "", "0.30", max(gaps) <= 0.3)
        yield Line("The most early knock-outs", f"{outs:.0%}", "", "25%", outs <= 0.25)


def generated():
    """Nothing was tuned on these seeds. The gaps are as in `starts`, and a second opinion."""
    judged, seconds, outs = [], [], []
    for seed, (regions, players) in enumerate(product((30, 38, 45), (3, 4, 5)), 2000):
        geography = Geography(regions=regions, players=players)
        time, made = processor_time(lambda: generate_map(geography, seed=seed))  # noqa: B023
        found, levels = made.evenness, made.evenness.playtest.levels.values()
        judged.append(found.outsider.gap.value)
        seconds.append(second_gap(made.map, made.starts))
        outs.append([each.out_early.value for each in (*levels, found.outsider)])
        ours = " / ".join(gap_text(each.gap) for each in (*levels, found.outsider))
        ours += f" / {seconds[-1]:.2f}; out early {' / '.join(f'{it:.0%}' for it in outs[-1])}"
        is_sound = not check(made.map).findings
        what = f"{regions} regions, {players} players"
        yield Line(what, f"{ours}; {time:.0f} s", "", "no findings", is_sound)
    gap, (casual, *skilled) = fmean(judged), np.max(outs, axis=0)
    yield Line("The mean gap", f"{gap:.2f}", f"second: {fmean(seconds):.2f}", "0.12", gap <= 0.12)
    for level, most in (("casual", casual), ("skilled", max(skilled))):
        yield Line(f"The most early knock-outs, {level}", f"{most:.0%}", "", "20%", most <= 0.2)


def own_game():
    risk = read_map("risk")
    seconds, found = processor_time(lambda: even_starts(risk, 4, game=LAND_GRAB))
    seconds += sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children())
    gap = playtest(risk, found.starts, game=LAND_GRAB, games=10_000, seed=1).gap
    ours = f"{gap_text(gap)} in {seconds:.0f} s"
    yield Line("Four starts on Risk for land_grab.py", ours, "", "0.10", gap.value <= 0.1)


def balancing():
    risk = read_map("risk")
    seconds, found = processor_time(lambda: balance(risk, THREE))
    judged = {
        "fresh games": (found.before.gap.value, found.after.gap.value),
        "the planner kept out": [chances.gap.value for chances in found.outsider],
        "the second simulator": (second_gap(risk, THREE), second_gap(found.map, THREE)),
    }
    for judge, (before, after) in judged.items():
        what = f"Risk balanced in {seconds:.0f} s: the gap by {judge}"
        yield Line(what, f"{after:.2f}", f"before: {before:.2f}", "half", after <= before / 2)


ALL = {
    kernel: None,
    planners: None,
    planners_elsewhere: None,
    large_map: 500,
    starts: None,
    generated: None,
    own_game: None,
    balancing: None,
}
