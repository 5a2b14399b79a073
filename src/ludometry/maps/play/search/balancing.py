"""The few edits, or the handicap, that make a good game of a map's starts."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from ludometry.core.limits import check_range
from ludometry.errors import ImpossibleError, InputError, error_field
from ludometry.maps.fairness.sides import Start
from ludometry.maps.model import Map
from ludometry.maps.play.chances import MOST_OUT_EARLY, shortfall
from ludometry.maps.play.game import Trial
from ludometry.maps.play.playtests import affordable, levels_of
from ludometry.maps.play.search.edits import Lock, Locks, keeps_whole, possible_edits
from ludometry.maps.play.search.racing import Race, race_for
from ludometry.maps.play.search_results import Balance, Edit
from ludometry.maps.play.setup import Opening, PlayOptions, Setup, no_handicap, opening_of, prepare

SECONDS = 40.0
MOST_EDITS = 10
_SHARE_FOR_CONFIRMING = 0.25
_TOLL_FOR_AN_EDIT = 0.004  # An edit that gains less is not worth a designer's while.
_TOLL_FOR_AN_ARMY = 0.0005
_EDITS_IN_A_REMEDY = 2
_STEPS = 12
_LARGEST_STEP = 0.35
_SCALE = 5  # A handicap grows as a share of itself plus this, which is a home's usual armies.
_LARGEST_HANDICAP = 95


def check_most_out(share: float) -> None:
    check_range(share, 0, 1, "the share of games with an early knock-out", "most_out")


def balance(
    board: Map,
    starts: Iterable[Start] = (),
    *,
    factions: Collection[str] = (),
    edits: int = 3,
    locks: Iterable[Lock] = (),
    handicap: bool = False,
    most_out: float = MOST_OUT_EARLY,
    **options: Unpack[PlayOptions],
) -> Balance:
    """Propose up to so many edits that even out these starts, or else the map's own homes.

    An edit adds a border between near regions, closes one that the map can spare, or changes a
    bonus. A lock is "borders", "bonuses", a continent, a region, or a pair of regions. With
    `handicap`, the map stays, and the weaker starts get help. It is a fault if somebody is out by
    round 3 in more than `most_out` of the games. The budget is 40 seconds; see `PlayOptions`.
    """
    check_range(edits, 1, MOST_EDITS, "the number of edits", "edits")
    check_most_out(most_out)
    setup, runner = prepare(board, SECONDS, **options)
    starts = list(starts)
    if not (starts or factions or len(setup.board.factions) > 1):
        raise InputError("the map marks no starts, so name those to balance.", code="needs_starts")
    if handicap and not setup.game.takes_handicap:
        raise no_handicap(setup.game)
    opening = opening_of(setup, starts, factions)
    with error_field("locks"):
        locked = Locks(board, [locks] if isinstance(locks, str) else locks)
    race = race_for(opening.trial(setup), runner, most_out, options.get("budget"))
    if handicap:
        return _by_handicap(setup, opening, race, runner.left)
    if not _tried_out(setup, filter(locked.allow, possible_edits(setup)), 1):
        raise ImpossibleError(
            "no edit is possible that keeps the map whole and leaves alone what is locked.",
            field="locks",
        )
    return _by_edits(setup, opening, race, runner.left, locked.allow, edits)


def remedy(
    setup: Setup, opening: Opening, race: Race, seconds: float, *, has_outs: bool
) -> Balance | None:
    """Find a handicap that makes a good game of these starts, or else edits, or the nearer miss.

    A handicap is no cure if the game `has_outs` too often. Edits may then change its rules too.
    """
    end, found = race.runner.spent + seconds, []
    if setup.game.takes_handicap and not has_outs:
        found.append(_by_handicap(setup, opening, race, 0.4 * seconds))
    of_rules = setup.game.rule_edits() if has_outs else []
    can_edit = of_rules or _tried_out(setup, possible_edits(setup), 1)
    if can_edit and not (found and found[0].edits and found[0].is_good):
        seconds, allow = max(0, end - race.runner.spent), Locks(setup.whole, ()).allow
        found.append(_by_edits(setup, opening, race, seconds, allow, _EDITS_IN_A_REMEDY, of_rules))
    changes = [each for each in found if each.edits]
    return min(changes, key=lambda each: shortfall(each.stages[-1], race.most_out), default=None)


def _confirmed(
    setups: list[Setup], trials: list[Trial], opening: Opening, race: Race, seconds: float
) -> Balance:
    """Play each stage afresh, and leave out those that come after the best."""
    runner, game = race.runner, setups[0].game
    judge = game.held_out.get(runner.levels[-1])
    games = affordable(runner, seconds, len(trials) + bool(judge))
    stages = levels_of(runner, trials, games)
    best = min(range(len(stages)), key=lambda at: shortfall(stages[at], race.most_out))
    last = trials[best]
    ends = [trials[0], last] if best and judge else []
    outside = runner.play(
        [(replace(it, skill=judge or ""), games[runner.levels[-1]] // 2) for it in ends]
    )
    helped = [player for player, extra in enumerate(last.handicap) if extra]
    return Balance(
        map=setups[best].whole,
        starts=opening.names,
        labels=opening.labels,
        homes=opening.homes(setups[0]),
        edits=last.edits
        or tuple(game.handicap_edit(last, at, opening.labels[at]) for at in helped),
        handicap=last.handicap,
        armies=game.armies(last) if helped else (),
        stages=tuple(stages[: best + 1]),
        held_out=judge,
        outsider=tuple(tally.chances() for tally in outside),
        most_out=race.most_out,
        model=setups[0].model(trials[0]),
    )


def _by_handicap(setup: Setup, opening: Opening, race: Race, seconds: float) -> Balance:
    """Each player's help is scaled against their odds in steps that shrink each time they turn
    (Kesten, 1958). The rounded result then races against all that differ from it by one.
    """
    work = (1 - _SHARE_FOR_CONFIRMING) * seconds
    growth, last_lead, turns = np.zeros((3, opening.players))

    def extras() -> list[int]:
        grown = _SCALE * np.expm1(growth - growth.min())
        return list(map(int, np.minimum(grown, _LARGEST_HANDICAP).round()))

    for _ in range(_STEPS):
        records = race.play([opening.trial(setup, extras())], 0.4 * work / _STEPS).values()
        strength = np.mean([np.log(it.wins.sum(axis=(0, 1)) + 1) for it in records], axis=0)
        lead = np.clip((strength - strength.mean()) / 2, -_LARGEST_STEP, _LARGEST_STEP)
        turns += lead * last_lead < 0
        growth, last_lead = growth - lead / (1 + turns), lead
    one_more = np.eye(opening.players, dtype=int)
    near = np.array(extras()) + np.vstack([0 * one_more[0], one_more, -one_more])
    choices = np.unique(np.vstack([0 * one_more[0], near.clip(0, _LARGEST_HANDICAP)]), axis=0)
    trials = [opening.trial(setup, choice) for choice in choices.tolist()]
    (best,) = race.best(trials, 0.6 * work, [0.0] * len(trials), seeded=len(trials))
    stages = [opening.trial(setup), *([trials[best]] if choices[best].any() else [])]
    return _confirmed([setup] * len(stages), stages, opening, race, seconds - work)


def _by_edits(
    setup: Setup,
    opening: Opening,
    race: Race,
    seconds: float,
    allow: Callable[[Edit], bool],
    most: int,
    of_rules: Sequence[Edit] = (),
) -> Balance:
    to_confirm = _SHARE_FOR_CONFIRMING * seconds
    setups = best_edits(setup, opening, race, seconds - to_confirm, allow, most, of_rules)
    return _confirmed(setups, [opening.trial(each) for each in setups], opening, race, to_confirm)


def best_edits(
    setup: Setup,
    opening: Opening,
    race: Race,
    seconds: float,
    allow: Callable[[Edit], bool],
    most: int,
    of_rules: Sequence[Edit] = (),
) -> list[Setup]:
    """Add the best edit for as long as one is worth making. Give every stage's setup."""
    runner = race.runner
    end, setups = runner.spent + seconds, [setup]
    for left in range(most, 0, -1):
        work, last = max(0, end - runner.spent) / left, setups[-1]
        done = {edit.changed_part for edit in last.edits}
        free = [it for it in possible_edits(last) if it.changed_part not in done and allow(it)]
        room = max(8, race.entrants(work))
        first = [last.with_edit(it) for it in of_rules if it.changed_part not in done]
        candidates = first + _tried_out(
            last, _nearest_first(setup, opening, free, runner.random), room
        )
        trials = [opening.trial(each) for each in (last, *candidates)]
        tolls = [0.0, *(_toll(each.edits[-1]) for each in candidates)]
        (best,) = race.best(trials, work, tolls, seeded=1 + len(first))
        if not best:
            break
        setups.append(candidates[best - 1])
    return setups


def _toll(edit: Edit) -> float:
    change = abs((edit.after or 0) - (edit.before or 0))
    return _TOLL_FOR_AN_EDIT + _TOLL_FOR_AN_ARMY * change


def _nearest_first(
    setup: Setup, opening: Opening, edits: list[Edit], random: np.random.Generator
) -> list[Edit]:
    """Where not all edits can be tried, those near a start matter the most."""
    homes = [place for choices in opening.choices for side in choices for place in side.places]
    moves = setup.network.distances_from_nearest(homes)

    def remoteness(edit: Edit) -> float:
        places = [setup.board.places[name] for name in edit.regions]
        return float(np.min(moves[places or setup.board.members[edit.subject or ""]]))

    return sorted((edits[at] for at in random.permutation(len(edits))), key=remoteness)


def _tried_out(setup: Setup, edits: Iterable[Edit], most: int) -> list[Setup]:
    """Make edits, and keep up to so many that leave the same regions in play, and the map whole."""
    kept: list[Setup] = []
    for edit in edits:
        after = setup.with_edit(edit)
        if after.board.names == setup.board.names and keeps_whole(setup, after, edit):
            kept.append(after)
            if len(kept) == most:
                break
    return kept
