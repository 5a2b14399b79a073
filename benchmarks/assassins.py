"""The searches and the simulator."""

import random
import statistics
import tempfile
from pathlib import Path

import numba
import numpy as np

from benchmarks.harness import Line, growth, speed_up, timed
from benchmarks.plain import play_inherit
from ludometry.assassins import best_design, circulant, new_game, read_roster, simulate
from ludometry.assassins.draw.seating import draw_seats
from ludometry.assassins.game.engine.players import live_people_of
from ludometry.assassins.game.storage.file import transaction
from ludometry.core.dice import Dice

PROTOTYPE = {30: 9.6, 40: 15.8, 53: 11.4, 60: 27.7, 100: 44.5}
PERCENT_IN_GROUPS = {"two equal groups": (50, 50), "three uneven groups": (48, 37, 15)}


@numba.njit
def plain_enumeration(players):
    best, distance, queue = (1 << 40, 1), np.zeros(players, np.int64), np.zeros(players, np.int64)
    for a in range(1, players):
        for b in range(a + 1, players):
            for c in range(b + 1, players):
                distance[:] = -1
                distance[0], queue[0], head, tail, total, loop = 0, 0, 0, 1, 0, 0
                while head < tail:
                    seat = queue[head]
                    head += 1
                    for step in (a, b, c):
                        target = seat + step - (players if seat + step >= players else 0)
                        if target == 0 and loop == 0:
                            loop = distance[seat] + 1
                        if distance[target] < 0:
                            distance[target], queue[tail] = distance[seat] + 1, target
                            total += distance[target]
                            tail += 1
                if tail == players and (total * best[1], total) < (best[0] * loop, best[0]):
                    best = total, loop
    return best


def circulant_search():
    def search(players):
        found = best_design(players, 3, family="circulant", budget=600)
        assert found.proven_optimal
        return found.distance_sum, found.self_distance

    plain_enumeration(10)
    peer, expected = timed(lambda: plain_enumeration(300))
    assert search(300) == expected
    ours, _ = timed(lambda: search(1000), 2)
    name = "plain compiled enumeration, scaled by n^4 from 300"
    yield speed_up(
        "Proven circulant, 1,000 players, t=3", ours, peer * (1000 / 300) ** 4, name, 120
    )
    yield growth("The same, against 100 players", timed(lambda: search(100), 3)[0], ours)


def clean_kills():
    for players, published in PROTOTYPE.items():
        seconds, design = timed(lambda: best_design(players))  # noqa: B023
        found = simulate(design, rule="inherit", games=100_000, budget=600).clean_kills
        error = (found.high - found.value) * (100_000 / 3000) ** 0.5
        yield Line(
            f"Clean kills, {players} players, t=3",
            f"{found} in {seconds:.1f} s",
            f"prototype: {published} ± {error:.2f}",
            "as many, within error",
            found.value >= published - error,
        )


def simulator():
    design, dice = best_design(100, 3, family="circulant"), random.Random(0)
    simulate(design, rule="inherit")
    peer, _ = timed(lambda: [play_inherit(design.targets, dice) for _ in range(1000)], 2)
    ours, _ = timed(lambda: simulate(design, rule="inherit", games=100_000, budget=600), 2)
    yield speed_up(
        "100,000 whole games, 100 players", ours, 100 * peer, "plain Python, scaled from 1,000", 50
    )

    tenfold = circulant(1000, [1, 7, 77])
    yield growth(
        "The same, 1,000 players against 100",
        ours,
        10 * timed(lambda: simulate(tenfold, rule="inherit", budget=600))[0],
    )


def _times_of_kills(game, kills):
    """Of a team's members, time the last to fall, since only that kill moves targets."""
    times = []
    for _ in range(kills):
        with transaction(game.path) as store:
            [side] = store.living(1, random.getrandbits(31))
            killer = live_people_of(store, side)[0].name
            *others, last = live_people_of(store, min(store.targets_of(side)))
        for victim in others:
            game.kill(killer, victim.name)
        times.append(timed(lambda: game.kill(killer, last.name))[0])  # noqa: B023
    return times


def _seconds_per_kill(game, kills):
    return statistics.median(_times_of_kills(game, kills))


def recording_a_kill():
    with tempfile.TemporaryDirectory() as folder:
        small, large = (new_game(f"{folder}/{n}", map(str, range(n)), seed=1) for n in (500, 5000))
        _seconds_per_kill(large, 10)
        usual, early = _seconds_per_kill(small, 40), _seconds_per_kill(large, 40)
        _seconds_per_kill(large, 1000)
        late = _seconds_per_kill(large, 40)
    yield _as_quick("A kill at 5,000 players", early, "at 500", usual)
    yield _as_quick("A kill after 1,000 events", late, "after 10", early)


def _as_quick(what, ours, name, peer):
    cost = f"{1000 * ours:.1f} ms ({ours / peer:.2f}x)"
    return Line(what, cost, f"{name}: {1000 * peer:.1f} ms", "under 1.5x", ours < 1.5 * peer)


def _game_by_preset(preset, players, folder):
    """A senior game is played in teams of two."""
    sheet = Path(folder, f"{players}.csv")
    sheet.write_text("Name,Squad\n" + "".join(f"P{at},S{at // 2}\n" for at in range(players)))
    teams = "Squad" if preset == "senior" else None
    return new_game(sheet.with_suffix(""), read_roster(sheet), preset=preset, teams=teams, seed=1)


def recording_a_kill_by_preset():
    for preset in ("senior", "guild"):
        with tempfile.TemporaryDirectory() as folder:
            small, large = (_game_by_preset(preset, n, folder) for n in (500, 5000))
            _seconds_per_kill(large, 10)
            usual, tenfold = _seconds_per_kill(small, 40), _seconds_per_kill(large, 40)
        yield _as_quick(f"A kill at 5,000 players, {preset}", tenfold, "at 500", usual)


def _costs_when_apart(players, percents, folder):
    groups = [f"H{at}" for at, part in enumerate(percents) for _ in range(players * part // 100)]
    sheet = Path(folder, f"{players}.csv")
    sheet.write_text("Name,House\n" + "".join(f"P{at},{g}\n" for at, g in enumerate(groups)))
    roster, design = read_roster(sheet), circulant(players, [1, 4, 14]).targets
    seating, _ = timed(lambda: draw_seats(design, roster.names, groups, (), Dice(1)))
    starting, game = timed(lambda: new_game(sheet.with_suffix(""), roster, apart="House", seed=1))
    kills = _times_of_kills(game, 200)
    return {
        ("The seating", 15): seating,
        ("`game new`", 15): starting,
        ("The median kill", 3): statistics.median(kills),
        ("The mean kill", 3): statistics.mean(kills),
    }


def keeping_apart():
    best_design(100, budget=0.1)
    for shape, percents in PERCENT_IN_GROUPS.items():
        with tempfile.TemporaryDirectory() as folder:
            usual, tenfold = (_costs_when_apart(n, percents, folder) for n in (1000, 10_000))
        for (what, most), ours in tenfold.items():
            peer = usual[what, most]
            yield Line(
                f"{what}, 10,000 players in {shape}",
                f"{ours:.3g} s ({ours / peer:.1f}x)",
                f"1,000 players: {peer:.3g} s",
                f"at most {most}x",
                ours <= most * peer,
            )


ALL = {
    keeping_apart: None,
    recording_a_kill: None,
    recording_a_kill_by_preset: None,
    circulant_search: 500,
    clean_kills: None,
    simulator: None,
}
