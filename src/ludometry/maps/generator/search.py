"""From several boards to one that is even by play."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from ludometry.core.notices import progress
from ludometry.errors import ImpossibleError, InputError
from ludometry.maps.generator.boards import boards
from ludometry.maps.generator.geography import MOST_OUT, SECONDS, Geography, fresh_seed
from ludometry.maps.generator.result import Generated
from ludometry.maps.measures.checks import check
from ludometry.maps.model import Map
from ludometry.maps.play.search.balancing import best_edits, check_most_out
from ludometry.maps.play.search.even_starts import StartSearch, confirmed, set_aside
from ludometry.maps.play.search.racing import Race, race_for
from ludometry.maps.play.search_results import Edit
from ludometry.maps.play.setup import Opening, PlayOptions, Setup, game_named, prepare

_REGIONS_DRAWN = 500  # In all the boards from which some are picked for play.
_MOST_ATTEMPTS = 60
_BOARDS_PLAYED = 4
_GAMES_A_BOARD = 4000  # At each level. With fewer, fewer boards are played.
_SHARE_FOR_STARTS, _SHARE_FOR_CHOOSING = 0.4, 0.1
_EDITS = 3


def generate_map(
    geography: Geography | None = None,
    *,
    apart: int | None = None,
    most_out: float = MOST_OUT,
    **options: Unpack[PlayOptions],
) -> Generated:
    """Make a board on which the players' chances are even, with their starts marked.

    Starts lie at least `apart` moves from each other: by default 2, where there is room. It is a
    fault if somebody is out by round 3 in more than `most_out` of the games. Without a `seed`,
    each call gives a new board. The budget is 50 seconds; see `PlayOptions`.
    """
    geography = geography or Geography()
    check_most_out(most_out)
    if apart is None:
        apart = 2 if geography.regions >= 3 * geography.players else 1
    if apart * geography.players > geography.regions:
        raise _no_room(geography, apart)
    seed = options.setdefault("seed", fresh_seed())
    game = options["game"] = game_named(options.get("game"), options.get("rules"))
    if game.takes_tickets:
        raise InputError(f"{game.name} needs tickets, which a new board has not.", field="game")
    first, *others = _drawn(geography, seed)
    setup, runner = prepare(first, SECONDS, **options)
    searches = [
        StartSearch(
            replace(setup, whole=board),
            geography.players,
            apart,
            runner.random,
            _rivals(board, geography),
        )
        for board in (first, *others)
    ]
    searches = sorted((it for it in searches if it.has_room), key=StartSearch.crowding)
    if not searches:
        raise _no_room(geography, apart)
    race = race_for(searches[0].roomy_trial(), runner, most_out, options.get("budget"))
    to_confirm, _ = set_aside(runner.left, runner.cost(runner.levels[-1]))
    work = runner.left - to_confirm
    if geography.symmetric:  # Its starts are even already, and an edit would spoil that.
        runner.expect(_SHARE_FOR_STARTS * work + to_confirm)
    setup, opening = _best_board(searches, race, work)
    if not geography.symmetric:
        left = max(0, runner.left - to_confirm)
        setup = best_edits(setup, opening, race, left, _suits(setup.whole), _EDITS)[-1]
    setup = replace(setup, whole=_with_starts(setup.whole, opening))
    return Generated(
        map=setup.whole,
        seed=seed,
        edits=setup.edits,
        evenness=confirmed(setup, opening, Race(runner, most_out), to_confirm),
    )


def _no_room(geography: Geography, apart: int) -> ImpossibleError:
    return ImpossibleError(
        f"a board of {geography.regions} regions has no room for {geography.players} starts that "
        f"lie {apart} moves apart. Have more regions or fewer players, or let them lie closer.",
        code="starts_too_close",
        field="apart",
    )


def _drawn(geography: Geography, seed: int) -> list[Map]:
    wanted, drawn = min(16, _REGIONS_DRAWN // geography.regions), list[Map]()
    for attempt, board in enumerate(islice(boards(geography, seed), _MOST_ATTEMPTS)):
        drawn += [board] if board else []
        progress("Drawing boards", len(drawn) / wanted)
        if len(drawn) == wanted or (drawn and attempt > 3 * wanted):
            break
    if not drawn:
        raise ImpossibleError(
            f"no board of {geography.regions} regions came out well in {_MOST_ATTEMPTS} tries. "
            "Ask for fewer continents, or for a share of sea nearer to 0.4.",
            field="continents",
        )
    return drawn


def _rivals(board: Map, geography: Geography) -> NDArray[np.bool_] | None:
    """Keep starts alike, since those stay even under other players than ours.

    They are the same region of each copy of the land, or else one in each smallest continent.
    """
    if geography.symmetric:
        own = np.arange(geography.regions) % (geography.regions // geography.copies)
        return np.asarray(own[:, None] == own)
    if len(board.members) < geography.players:
        return None
    homes = np.zeros(geography.regions, int)
    for number, places in enumerate(
        sorted(board.members.values(), key=len)[: geography.players], 1
    ):
        homes[places] = number
    return np.asarray((homes[:, None] != homes) & (homes[:, None] * homes > 0))


def _best_board(searches: list[StartSearch], race: Race, work: float) -> tuple[Setup, Opening]:
    """Find even starts on the few boards whose roomiest starts play best, and let those race."""
    count = int(np.clip(race.room(_SHARE_FOR_STARTS * work, _GAMES_A_BOARD), 1, _BOARDS_PLAYED))
    trials = [search.roomy_trial() for search in searches]
    race.allow_for(trials[:count], 0.01 * work)
    kept = race.best(trials, _SHARE_FOR_CHOOSING * work, [0.0] * len(trials), count)
    searches = [searches[at] for at in kept]
    found = [(it.setup, it.best(race, _SHARE_FOR_STARTS * work / count)) for it in searches]
    trials = [opening.trial(setup) for setup, opening in found]
    return found[race.best(trials, _SHARE_FOR_CHOOSING * work, [0.0] * len(trials))[0]]


def _suits(board: Map) -> Callable[[Edit], bool]:
    """Allow the edits that keep a bonus within 1 of what fits, and give `check` nothing to find."""

    @cache
    def suits(edit: Edit) -> bool:
        if edit.kind == "bonus":
            return abs((edit.after or 0) - (edit.before or 0)) == 1
        return edit.kind == "close_border" or not check(edit.applied_to(board)).findings

    return suits


def _with_starts(board: Map, opening: Opening) -> Map:
    players = {name: f"Player {seat}" for seat, name in enumerate(opening.names, 1)}
    regions = tuple(replace(it, start=players.get(it.name)) for it in board.regions)
    return replace(board, regions=regions)
