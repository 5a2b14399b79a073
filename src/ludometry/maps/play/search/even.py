"""Starts that win equally often, whatever the style of play."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from ludometry.core.limits import check_range
from ludometry.core.view import Block, Result
from ludometry.core.words import counted, listed, plain_number
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.sides import MOST_PLAYERS, side_at
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.network import Floats, Places
from ludometry.maps.play.chances import Chances, gap_text
from ludometry.maps.play.game.field import Field
from ludometry.maps.play.game.opening import Opening
from ludometry.maps.play.game.rules import Conquest
from ludometry.maps.play.game.styles import OUTSIDER
from ludometry.maps.play.game.trials import Referee, Trial
from ludometry.maps.play.playtests import USUAL_GAMES, Playtest, played_out, with_styles
from ludometry.maps.play.search.chance_search import ChanceSearch, Sets
from ludometry.maps.play.search.racing import SEARCH_SECONDS, search_tables

_MOST_CANDIDATES = 400
_SEATS_SCREENED = 200_000
_FEWEST_GAMES = 1500
_SHARE_FOR_CONFIRMING = 0.12


@dataclass(frozen=True)
class EvenStarts(Result):
    """The figures are those of `playtest`, whose games are fresh: the search cannot flatter them.

    `outsider` gives the chances under a style that the search never met, if there is one.
    """

    playtest: Playtest
    outsider: Chances | None
    min_distance: float
    games_searched: int

    @property
    def starts(self) -> tuple[str, ...]:
        return self.playtest.starts

    def to_dict(self) -> dict[str, Any]:
        return {
            "starts": list(self.starts),
            **self.playtest.chances.to_dict(),
            "min_distance": self.min_distance,
            "proven_optimal": False,
            "games_searched": self.games_searched,
            "outsider": self.outsider and self.outsider.to_dict(),
            "playtest": self.playtest.to_dict(),
            "model": self.playtest.model,
        }

    def verdict(self) -> str:
        text = (
            f"Start in {listed(self.starts, most=MOST_PLAYERS)}. In "
            f"{counted(self.playtest.games, 'fresh game')} the gap between their win chances was "
            f"{gap_text(self.playtest.gap)}."
        )
        if self.outsider:
            text += (
                f" Under the {OUTSIDER}, a style kept out of the search, it was "
                f"{gap_text(self.outsider.gap)}."
            )
        return (
            f"{text} The closest two are {self.min_distance:g} apart. They are the most even found "
            f"in {counted(self.games_searched, 'game')}, not proven the best."
        )

    def view(self) -> list[Block]:
        return [self.verdict(), *self.playtest.details()]

    def to_svg(self) -> str:
        return self.playtest.to_svg()


def even_starts(
    board: Map,
    players: int,
    *,
    apart: float = 2,
    rules: Conquest | None = None,
    movement: Movement | None = None,
    seed: int = 0,
    budget: float | None = None,
    executor: Executor | None = None,
) -> EvenStarts:
    """Search for starts with equal chances, at least `apart` moves from each other.

    The budget (20 seconds) is counted in work, so a seed gives the same starts on any number of
    cores, or on an `executor`.
    """
    check_range(players, 2, MOST_PLAYERS, "the number of players", "players")
    check_range(apart, 0, 1e15, "the distance between starts", "apart")
    field = Field(board, movement, rules)
    referee = Referee(seed, SEARCH_SECONDS if budget is None else budget, executor)
    candidates, distances = _candidates(field, referee.random)
    tables = search_tables(field, players)

    def opening(chosen: Sets) -> Opening:
        return Opening.of([side_at(field.board, at) for at in candidates[chosen].tolist()])

    def trial(chosen: Sets) -> Trial:
        return opening(chosen).trial(field, tables)

    search = ChanceSearch(distances, distances >= max(1, apart), players, referee, trial)
    sets = search.random_sets(_SEATS_SCREENED // players)
    if not len(sets):
        raise ImpossibleError(
            f"no {players} starts were found that lie at least {apart:g} apart and can reach each "
            "other. Let them lie closer, or have fewer players.",
            code="starts_too_close",
            field="players",
        )
    referee.size_up(trial(sets[0]), _FEWEST_GAMES)
    spared = min(with_styles(field, USUAL_GAMES), int(_SHARE_FOR_CONFIRMING * referee.games_left))
    best = search.best(sets, spared)
    searched = referee.games
    confirmed = played_out(field, opening(best), referee, USUAL_GAMES, at_least=spared)
    between = distances[np.ix_(best, best)]
    return EvenStarts(
        playtest=confirmed,
        outsider=None if OUTSIDER in field.rules.styles else confirmed.alone[OUTSIDER],
        min_distance=plain_number(float(between[between > 0].min())),
        games_searched=searched,
    )


def _candidates(field: Field, random: np.random.Generator) -> tuple[Places, Floats]:
    """Give regions that can all reach each other, and their distances in the shorter direction.

    Where there is land, water is no start.
    """
    mainland = field.network.pieces("strong")[0]
    dry = [at for at in mainland if field.board.regions[at].terrain != "water"]
    candidates = np.sort(random.permutation(dry or mainland)[:_MOST_CANDIDATES])
    distances = field.network.distances(candidates.tolist())[:, candidates]
    return candidates, np.minimum(distances, distances.T)
