"""The few edits, or the handicap, that give a map's starts equal chances."""

from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from ludometry.core.limits import check_range
from ludometry.errors import ImpossibleError, InputError, error_field
from ludometry.maps.fairness.sides import Start
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.play.game.batches import BatchRunner, Scenario
from ludometry.maps.play.game.game_setup import GameSetup, all_playing
from ludometry.maps.play.game.opening import Opening, opening_of
from ludometry.maps.play.game.rules import HOME_ARMIES, MOST_ARMIES, Conquest
from ludometry.maps.play.game.styles import HELD_OUT_STYLE
from ludometry.maps.play.playtests import USUAL_GAMES
from ludometry.maps.play.results import Balance, Chances, Edit
from ludometry.maps.play.search.edits import Lock, Locks, keeps_whole, possible_edits
from ludometry.maps.play.search.racing import SEARCH_SECONDS, race, search_lineups, wins_of

MOST_EDITS = 10
_FEWEST_GAMES = 2000
_SHARE_FOR_CONFIRMING = 0.15
_GAMES_A_CANDIDATE = 250
_PENALTY_FOR_AN_EDIT = 0.004  # An edit that gains less is not worth a designer's while.
_PENALTY_FOR_AN_ARMY_OF_BONUS = 0.0005


def balance(
    board: Map,
    starts: Iterable[Start] = (),
    *,
    factions: Collection[str] = (),
    edits: int = 3,
    locks: Iterable[Lock] = (),
    handicap: bool = False,
    rules: Conquest | None = None,
    movement: Movement | None = None,
    seed: int = 0,
    budget: float | None = None,
    executor: Executor | None = None,
) -> Balance:
    """Propose up to so many edits that even out these starts, or else the map's own homes.

    An edit adds a border between near regions, closes one that the map can spare, or changes a
    bonus. A lock is "borders", "bonuses", a continent, a region, or a pair of regions. With
    `handicap`, the map stays, and the starting armies change. The budget (20 seconds) is counted in
    work, so a seed always gives the same result.
    """
    check_range(edits, 1, MOST_EDITS, "the number of edits", "edits")
    setup = GameSetup(board, movement, rules)
    starts = list(starts)
    if not (starts or factions or len(setup.board.factions) > 1):
        raise InputError("the map marks no starts, so name those to balance.", code="needs_starts")
    opening = opening_of(setup, starts, factions)
    with error_field("locks"):
        locked = Locks(board, [locks] if isinstance(locks, str) else locks)
    runner = BatchRunner(seed, SEARCH_SECONDS if budget is None else budget, executor)
    runner.calibrate(opening.scenario(setup, search_lineups(setup, opening.players)), _FEWEST_GAMES)
    reserved = min((edits + 2) * USUAL_GAMES, int(_SHARE_FOR_CONFIRMING * runner.games_left))
    armies: list[int] = []
    if handicap:
        armies = _handicap(setup, opening, runner, runner.games_left - reserved)
        found = _army_edits(setup, opening, armies)
        setups = [setup, GameSetup(board, movement, replace(setup.rules, armies=armies))]
    else:
        found, setups = _best_edits(setup, opening, locked, runner, edits, reserved)
    setups = setups if found else [setup]
    games = min(USUAL_GAMES, reserved // (len(setups) + 1))
    mixed = [opening.mixed_scenario(each) for each in setups]
    stages = _chances(runner, mixed, games)
    best = min(range(len(stages)), key=lambda at: stages[at].gap.value)
    if best < len(stages) - 1:
        found, setups, armies = found[:best], setups[: best + 1], []
    ends = [setup, setups[-1]] if found and HELD_OUT_STYLE not in setup.rules.styles else []
    outside = [
        opening.scenario(each, [all_playing(HELD_OUT_STYLE, opening.players)]) for each in ends
    ]
    return Balance(
        map=setups[-1].whole,
        starts=opening.names,
        labels=opening.labels,
        homes=opening.homes(setup),
        edits=tuple(found),
        armies=tuple(armies),
        stages=stages[: best + 1],
        outsider=_chances(runner, outside, games // 2) if outside else (),
        model=setup.model(),
    )


def _chances(runner: BatchRunner, scenarios: Sequence[Scenario], games: int) -> tuple[Chances, ...]:
    return tuple(Chances.of(tally.wins[0]) for tally in runner.play(scenarios, games))


def _army_edits(setup: GameSetup, opening: Opening, armies: Sequence[int]) -> list[Edit]:
    usual = _usual_armies(setup, opening.players)
    return [
        Edit("armies", subject=label, before=before, after=after)
        for label, before, after in zip(opening.labels, usual, armies, strict=True)
        if before != after
    ]


def _best_edits(
    setup: GameSetup, opening: Opening, locks: Locks, runner: BatchRunner, most: int, reserved: int
) -> tuple[list[Edit], list[GameSetup]]:
    """Add the best edit so far as one is worth making. Give them, and the setup at each stage."""
    lineups = search_lineups(setup, opening.players)
    chosen: list[Edit] = []
    setups = [setup]
    for left in range(most, 0, -1):
        games = max(0, runner.games_left - reserved) // left
        done = {edit.changed_part for edit in chosen}
        free = [
            each
            for each in possible_edits(setups[-1])
            if locks.allow(each) and each.changed_part not in done
        ]
        room = max(8, games // _GAMES_A_CANDIDATE)
        candidates = _tried_out(setups[-1], _nearest_first(setup, opening, free, runner)[:room])
        if not (candidates or chosen):
            raise ImpossibleError(
                "no edit is possible that keeps the map whole and leaves alone what is locked.",
                field="locks",
            )
        scenarios = [opening.scenario(each, lineups) for each in (*candidates.values(), setups[-1])]
        (best,) = race(runner, scenarios, games, penalties=[*map(_penalty, candidates), 0.0])
        if best == len(candidates):
            break
        chosen.append(list(candidates)[best])
        setups.append(candidates[chosen[-1]])
    return chosen, setups


def _penalty(edit: Edit) -> float:
    change_of_bonus = abs((edit.after or 0) - (edit.before or 0))
    return _PENALTY_FOR_AN_EDIT + _PENALTY_FOR_AN_ARMY_OF_BONUS * change_of_bonus


def _nearest_first(
    setup: GameSetup, opening: Opening, edits: list[Edit], runner: BatchRunner
) -> list[Edit]:
    """Where not all edits can be tried, those near a start matter the most."""
    homes = [place for choices in opening.choices for side in choices for place in side.places]
    moves = setup.network.distances_from_nearest(homes)

    def remoteness(edit: Edit) -> float:
        places = [setup.board.places[name] for name in edit.regions]
        return float(np.min(moves[places or setup.board.members[edit.subject or ""]]))

    return sorted((edits[at] for at in runner.random.permutation(len(edits))), key=remoteness)


def _tried_out(setup: GameSetup, edits: Iterable[Edit]) -> dict[Edit, GameSetup]:
    """Make each edit, and keep those that leave the same regions in play, and the map whole."""
    after = {
        edit: GameSetup(edit.applied_to(setup.whole), setup.movement, setup.rules) for edit in edits
    }
    return {
        edit: each
        for edit, each in after.items()
        if each.board.names == setup.board.names and keeps_whole(setup, each, edit)
    }


_STEPS = 12
_LARGEST_STEP = 0.35
_MOST_TIMES_THE_USUAL = 20


def _usual_armies(setup: GameSetup, players: int) -> list[int]:
    return setup.armies_of(players) or [HOME_ARMIES] * players


def _handicap(setup: GameSetup, opening: Opening, runner: BatchRunner, games: int) -> list[int]:
    """Give the armies for each start's homes. None has fewer than usual.

    Armies are scaled against each start's odds in ever smaller steps (Robbins and Monro, 1951).
    The rounded result then races against all that differ from it by one army.
    """
    lineups = search_lineups(setup, opening.players)
    usual = np.array(_usual_armies(setup, opening.players))
    most = np.minimum(_MOST_TIMES_THE_USUAL * usual, MOST_ARMIES)
    growth = np.zeros(opening.players)  # Logarithms of the armies over the usual.

    def armies() -> list[int]:
        return list(map(int, np.minimum(usual * np.exp(growth - growth.min()), most).round()))

    for step in range(_STEPS):
        wins = wins_of(runner, [opening.scenario(setup, lineups, armies())], games // 2 // _STEPS)
        strength = np.log(wins.sum(axis=(0, 1)) + 1)
        lead = np.clip((strength - strength.mean()) / 2, -_LARGEST_STEP, _LARGEST_STEP)
        growth -= lead / (1 + step / 4)
    one_more = np.eye(opening.players, dtype=int)
    near = np.array(armies()) + np.vstack([0 * usual, one_more, -one_more])
    choices = np.unique(np.vstack([usual, np.clip(near, usual, most)]), axis=0).tolist()
    scenarios = [opening.scenario(setup, lineups, choice) for choice in choices]
    (best,) = race(runner, scenarios, games // 2, penalties=[0.0] * len(scenarios))
    return list(choices[best])
