"""The search for starts that win equally often, whatever the style of play.

candidate  a region that may be a start, known by its row in the distances
set        one candidate for each player; `sets` has a set in each row

There are far too many sets to play. So some random ones are played first, to fit a rough model of
a start's chances: a term for its region, and one for how far it lies from each rival. The sets that
the model likes best then race, and the winners' near variants race against them.

Starts that crowd together are even by luck, as the first battle decides. So they get a penalty.
"""

from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ludometry.core.limits import check_range
from ludometry.core.words import plain_number
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.sides import MOST_PLAYERS, side_at
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.network import Floats, Places
from ludometry.maps.play.game.batches import BatchRunner, Scenario
from ludometry.maps.play.game.game_setup import GameSetup
from ludometry.maps.play.game.kernel import Ints, Reals
from ludometry.maps.play.game.opening import Opening
from ludometry.maps.play.game.rules import Conquest
from ludometry.maps.play.game.styles import HELD_OUT_STYLE
from ludometry.maps.play.playtests import USUAL_GAMES, played_out, with_styles
from ludometry.maps.play.results import EvenStarts
from ludometry.maps.play.search.racing import (
    MIXED_LINEUPS,
    SEARCH_SECONDS,
    race,
    search_lineups,
    wins_of,
)

_MOST_CANDIDATES = 400
_SEATS_SCREENED = 200_000
_FEWEST_GAMES = 1500
_SHARE_FOR_CONFIRMING = 0.12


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
    setup = GameSetup(board, movement, rules)
    runner = BatchRunner(seed, SEARCH_SECONDS if budget is None else budget, executor)
    candidates, distances = _candidates(setup, runner.random)
    lineups = search_lineups(setup, players)

    def opening(chosen: Sets) -> Opening:
        return Opening.of([side_at(setup.board, at) for at in candidates[chosen].tolist()])

    def scenario(chosen: Sets) -> Scenario:
        return opening(chosen).scenario(setup, lineups)

    search = ChanceSearch(distances, distances >= max(1, apart), players, runner, scenario)
    sets = search.random_sets(_SEATS_SCREENED // players)
    if not len(sets):
        raise ImpossibleError(
            f"no {players} starts were found that lie at least {apart:g} apart and can reach each "
            "other. Let them lie closer, or have fewer players.",
            code="starts_too_close",
            field="players",
        )
    runner.calibrate(scenario(sets[0]), _FEWEST_GAMES)
    reserved = min(with_styles(setup, USUAL_GAMES), int(_SHARE_FOR_CONFIRMING * runner.games_left))
    best = search.best(sets, reserved)
    searched = runner.games
    confirmed = played_out(setup, opening(best), runner, USUAL_GAMES, at_least=reserved)
    between = distances[np.ix_(best, best)]
    return EvenStarts(
        playtest=confirmed,
        outsider=None if HELD_OUT_STYLE in setup.rules.styles else confirmed.alone[HELD_OUT_STYLE],
        min_distance=plain_number(float(between[between > 0].min())),
        games_searched=searched,
    )


def _candidates(setup: GameSetup, random: np.random.Generator) -> tuple[Places, Floats]:
    """Give regions that can all reach each other, and their distances in the shorter direction.

    Where there is land, water is no start.
    """
    mainland = setup.network.pieces("strong")[0]
    dry = [at for at in mainland if setup.board.regions[at].terrain != "water"]
    candidates = np.sort(random.permutation(dry or mainland)[:_MOST_CANDIDATES])
    distances = setup.network.distances(candidates.tolist())[:, candidates]
    return candidates, np.minimum(distances, distances.T)


Sets = NDArray[np.intp]
_SHARE_FOR_SAMPLE = 0.2
_PENALTY_FOR_CROWDING = 0.016  # Divided by the distance between the closest two starts.
_GAMES_A_SAMPLED_SET = 24
_GAMES_A_RACING_SET = 300
_SETS_VARIED = 8
_MOVES_TRIED = 40
_TRIES = 30
_FARTHEST = 8  # Rivals this far away or more count alike.
_SHRINKAGE = 1.0


class ChanceSearch:
    def __init__(
        self,
        distances: Reals,
        allowed: NDArray[np.bool_],
        players: int,
        runner: BatchRunner,
        scenario_of: Callable[[Sets], Scenario],
    ) -> None:
        self._steps = np.minimum(distances, _FARTHEST).astype(np.intp)
        self._distances = distances
        self._allowed = allowed
        self._players = players
        self._runner = runner
        self._scenario_of = scenario_of

    def random_sets(self, count: int) -> Sets:
        """Draw up to so many different sets. A draw that leaves no room for a start is dropped."""
        random, size = self._runner.random, len(self._allowed)
        sets = random.integers(size, size=(count, 1))
        for _ in range(self._players - 1):
            added = np.full(len(sets), -1)
            for _ in range(_TRIES):
                open_rows = np.flatnonzero(added < 0)
                drawn = random.integers(size, size=len(open_rows))
                fits = self._allowed[sets[open_rows], drawn[:, None]].all(axis=1)
                added[open_rows[fits]] = drawn[fits]
            sets = np.column_stack([sets, added])[added >= 0]
        return random.permutation(_distinct(sets))

    def best(self, sets: Sets, reserved: int) -> Sets:
        """Find the most even set, beginning with these random ones. Leave some games unplayed."""

        def games_left() -> int:
            return max(0, self._runner.games_left - reserved)

        games = int(_SHARE_FOR_SAMPLE * games_left())
        sampled = sets[: max(1, games // _GAMES_A_SAMPLED_SET)]
        effects = self._fitted(sampled, wins_of(self._runner, self._scenarios(sampled), games))
        games = games_left() // 2
        leaders = self._raced(self._likeliest(sets, effects, games), games, _SETS_VARIED)
        variants = self._likeliest(self._variants(leaders), effects, games_left())
        finalists = _distinct(np.vstack([leaders, variants]))
        return np.asarray(self._raced(finalists, games_left(), 1)[0])

    def _penalties(self, sets: Sets) -> Reals:
        between = self._distances[sets[:, :, None], sets[:, None, :]]
        closest = np.where(between > 0, between, np.inf).min(axis=(1, 2))
        return np.asarray(_PENALTY_FOR_CROWDING / closest)

    def _scenarios(self, sets: Sets) -> list[Scenario]:
        return list(map(self._scenario_of, sets))

    def _raced(self, sets: Sets, games: int, finalists: int) -> Sets:
        scenarios, penalties = self._scenarios(sets), self._penalties(sets)
        return sets[race(self._runner, scenarios, games, penalties=penalties, finalists=finalists)]

    def _terms(self, sets: Sets) -> sparse.csr_array:
        """Give a row for each start of each set, with the model's terms that apply to it."""
        steps = self._steps[sets[:, :, None], sets[:, None, :]]  # Its own column has step 0.
        nearest = np.sort(steps, axis=2)[:, :, 1:2]
        size = len(self._steps)
        columns = np.dstack([sets[:, :, None], size + steps, size + _FARTHEST + 1 + nearest])
        starts = np.arange(0, columns.size + 1, columns.shape[2])
        shape = sets.size, size + 2 * (_FARTHEST + 1)
        return sparse.csr_array((np.ones(columns.size), columns.ravel(), starts), shape)

    def _fitted(self, sets: Sets, wins: Ints) -> Reals:
        """Fit each term's effect on the chances for each lineup, by ridge regression."""
        centring = np.eye(self._players) - 1 / self._players
        terms = sparse.kron(sparse.eye_array(len(sets)), centring) @ self._terms(sets)
        chances = wins / wins.sum(axis=2, keepdims=True)
        by_start = chances.transpose(0, 2, 1).reshape(sets.size, -1)
        squares = (terms.T @ terms).toarray() + _SHRINKAGE * np.eye(terms.shape[1])
        return np.asarray(np.linalg.solve(squares, terms.T @ by_start))

    def _likeliest(self, sets: Sets, effects: Reals, games: int) -> Sets:
        """Keep as many sets as can race in so many games: those that the model finds most even."""
        strengths = (self._terms(sets) @ effects).reshape(*sets.shape, -1)
        pooled = strengths.mean(axis=2).var(axis=1)
        alone = strengths[:, :, MIXED_LINEUPS:].var(axis=1).mean(axis=1)
        count = max(2, games // _GAMES_A_RACING_SET)
        unevenness = self._players * (pooled + alone) / 2
        best_first = np.argsort((unevenness + self._penalties(sets)).round(12), kind="stable")
        return sets[best_first[:count]]

    def _variants(self, leaders: Sets) -> Sets:
        """Move one start of each set to one of the candidates nearest to it."""
        variants = [leaders]
        for leader in leaders:
            for seat, start in enumerate(leader):
                others = np.delete(leader, seat)
                free = np.flatnonzero(self._allowed[others].all(axis=0))
                near = free[np.argsort(self._distances[start, free], kind="stable")[:_MOVES_TRIED]]
                variants.append(np.column_stack([np.tile(others, (len(near), 1)), near]))
        return _distinct(np.vstack(variants))


def _distinct(sets: Sets) -> Sets:
    return np.unique(np.sort(sets, axis=1), axis=0)
