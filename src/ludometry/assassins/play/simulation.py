"""Whole games under random play."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ludometry.assassins.designs.arrays import Floats, Ints
from ludometry.assassins.designs.design import USUAL_RULE, Design, Rule, check_rule
from ludometry.assassins.designs.selection import MOST_PLAYERS_UNCOMPILED
from ludometry.assassins.play import game_kernel
from ludometry.assassins.play.simulation_result import Simulation
from ludometry.core.budget import Deadline
from ludometry.core.compiled import in_parallel
from ludometry.core.data import to_json
from ludometry.core.dice import Dice
from ludometry.core.estimate import Estimate, as_percent, estimate_chance, estimate_mean
from ludometry.core.kernel_dice import SEEDS
from ludometry.core.limits import check_range
from ludometry.core.notices import Notice, notify, progress
from ludometry.core.view import Block

EXPOSURE = 0.2
_ARCS_IN_A_PIECE = 600_000
_ARCS_WITHOUT_COMPILING = 30_000


def simulate(
    design: Design,
    *,
    rule: Rule = USUAL_RULE,
    hiders: float = 0.0,
    exposure: float = EXPOSURE,
    games: int = 10_000,
    seed: int = 0,
    budget: float | None = None,
) -> Simulation:
    """Play games in which each kill is a uniformly random pair of a hunter and their target.

    A share `hiders` of the players, drawn anew for each game, never attack, and are caught at
    `exposure` times the usual rate. Under rematch, the victim's hunters get the victim's targets
    by a random largest matching. A game stalls when two are alive and nobody can make a kill.
    """
    check_rule(rule)
    check_range(hiders, 0, 1, "the share of hiders", "hiders")
    check_range(exposure, 0, 1, "the hiders' exposure", "exposure")
    check_range(games, 2, 10**9, "the number of games", "games")
    deadline = Deadline(budget)
    hiding = round(hiders * design.players)
    holders = _first_holders(design)
    run = game_kernel.play_games.choose(small=games * len(holders) <= _ARCS_WITHOUT_COMPILING)

    def work(piece: tuple[int, int]) -> tuple[Floats, Floats]:
        count, piece_seed = piece
        return game_kernel.play(
            run,
            first_holder=holders,
            each=design.targets_each,
            rematch=rule == "rematch",
            hiders=hiding,
            exposure=float(exposure),
            games=count,
            seed=piece_seed,
        )

    tally = _Tally(design.players)
    for results, course in in_parallel(work, _pieces(design, rule, games, Dice(seed, "games"))):
        if not tally.games:
            deadline = Deadline(budget)
        tally.add(results, course)
        progress("Playing games", tally.games / games)
        if deadline.passed and tally.games < games:
            notify(f"The budget ran out after {tally.games:,} games.", "budget_ran_out")
            break
    return tally.summary(design, rule, hiding)


def _first_holders(design: Design) -> Ints:
    """List the hunters of seat 0, then those of seat 1, and so on."""
    by_target = np.argsort(np.array(design.targets).ravel(), kind="stable")
    return (by_target // design.targets_each).astype(np.int64)


def _pieces(design: Design, rule: Rule, games: int, dice: Dice) -> Iterator[tuple[int, int]]:
    """Share the games out into pieces of work, and give each one's games and seed."""
    each = design.targets_each
    game_cost = design.players * each
    if rule == "rematch":
        game_cost += each**3 * 2**each  # For the matchings that a shuffle does not find.
    size = max(1, _ARCS_IN_A_PIECE // game_cost)
    yield 2, dice.below(SEEDS)  # Short, so that a compile is over before the clock starts.
    for done in range(2, games, size):
        yield min(size, games - done), dice.below(SEEDS)


class _Tally:
    """Running totals of what the kernel reports."""

    def __init__(self, players: int) -> None:
        self.games = 0
        self._sums = np.zeros(game_kernel.RESULT_COLUMNS)
        self._squares = np.zeros(game_kernel.RESULT_COLUMNS)
        self._course = np.zeros((players, game_kernel.COURSE_COLUMNS))
        self._wins = np.zeros(players, np.int64)

    def add(self, results: Floats, course: Floats) -> None:
        self.games += len(results)
        self._sums += results.sum(axis=0)
        self._squares += (results**2).sum(axis=0)
        self._course += course
        winners = results[:, game_kernel.WINNER].astype(int)
        self._wins += np.bincount(winners[winners >= 0], minlength=len(self._wins))

    def _mean(self, column: int) -> Estimate:
        return estimate_mean(self._sums[column], self._squares[column], self.games)

    def summary(self, design: Design, rule: Rule, hiders: int) -> Simulation:
        stalls = self.games - int(self._wins.sum())
        wins = self._wins.tolist()
        chances = {count: estimate_chance(count, self.games) for count in set(wins)}
        return Simulation(
            design=design,
            rule=rule,
            hiders=hiders,
            games=self.games,
            clean_kills=self._mean(game_kernel.CLEAN),
            kills=self._mean(game_kernel.KILLS),
            duration=self._mean(game_kernel.TIME),
            stall_chance=estimate_chance(stalls, self.games),
            wasted=self._mean(game_kernel.WASTED),
            blocked=self._mean(game_kernel.BLOCKED),
            valid_targets=tuple(
                estimate_mean(total, squares, int(games))
                for games, total, squares in self._course.tolist()
                if games > 1
            ),
            win_chances=tuple(chances[count] for count in wins),
        )


def trial_run(
    design: Design, seed: int, budget: float | None = None
) -> tuple[list[Block], dict[str, Any]]:
    """Play a new design afresh, and give its figures as sentences and as JSON."""
    arcs = design.players * design.targets_each
    games = min(100_000, max(50, 30_000_000 // arcs))
    if design.is_vertex_transitive:
        small = design.players <= MOST_PLAYERS_UNCOMPILED
        games = _ARCS_WITHOUT_COMPILING // arcs if small else games // 5
    played = simulate(design, rule="inherit", games=games, seed=seed, budget=budget or 600)
    figures: dict[str, Any] = {"clean_kills": played.clean_kills}
    sentences: list[Block] = [
        f"Under inherit: {played.clean_kills} clean kills, simulated over {played.games:,} games."
    ]
    if not design.is_vertex_transitive:
        worst, best = played.seat_range()
        figures |= {"win_spread": played.win_spread, "evenness_p_value": played.evenness_p_value}
        figures |= {"worst_seat": worst, "best_seat": best}
        sentences.append(
            f"The chance to win runs from {as_percent(worst, 2)} in the worst seat to "
            f"{as_percent(best, 2)} in the best; equal seats would have {1 / design.players:.2%}. "
            f"Luck alone gives wins this uneven with p = {played.evenness_p_value:.3f}."
        )
    elif design.family == "circulant" and design.players > 20 and design.targets_each > 1:
        sentences.append(
            Notice(
                "No group beat a circulant at this size. Unequal seats may last longer.",
                "regular_may_be_better",
            )
        )
    return sentences, to_json(figures)
