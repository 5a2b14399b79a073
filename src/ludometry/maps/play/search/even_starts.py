"""The search for starts that make a good game: even at each level, with few early knock-outs.

candidate  a region that may be a start, known by its row in the distances
set        one candidate for each player; `sets` has a set in each row

There are far too many sets to play. So some random ones are played first, to fit a rough model of
each start's chances and of early knock-outs: a term for its region, one for its seat, and one for
how far it lies from each rival. The sets that the model likes best then race, and the winners' near
variants race against them.

Starts that crowd together are even by luck, as the first clash decides. So they pay a small toll.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ludometry.core.limits import check_range
from ludometry.core.words import plain_number
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.sides import MOST_PLAYERS, side_at
from ludometry.maps.model import Map
from ludometry.maps.network import Floats, Places
from ludometry.maps.play.chances import MOST_OUT_EARLY
from ludometry.maps.play.game import Reals, Trial
from ludometry.maps.play.playtests import played_out
from ludometry.maps.play.runner import CORES
from ludometry.maps.play.search.balancing import check_most_out, remedy
from ludometry.maps.play.search.racing import Race, race_for
from ludometry.maps.play.search_results import EvenStarts
from ludometry.maps.play.setup import Opening, PlayOptions, Setup, prepare

Sets = NDArray[np.intp]
SECONDS = 55.0
_MOST_CANDIDATES = 400
_SEATS_SCREENED = 200_000
_SHARE_FOR_CONFIRMING = 0.1
_SHARE_FOR_A_REMEDY = 0.22
_MOST_FOR_CONFIRMING = 0.4
_GAMES_TO_CONFIRM, _GAMES_FOR_A_REMEDY = 5000, 2000  # At the dearest level.
_SHARE_FOR_SURVEY = 0.2
_TOLL_FOR_CROWDING = 0.008  # Divided by the distance between the closest two starts.
_GAMES_A_SURVEYED_SET = 6
_MOST_SURVEYED = 4000
_SETS_VARIED = 6
_MOVES_TRIED = 40
_TRIES = 30
_FARTHEST = 8  # Rivals this far away or more count alike.
_SHRINKAGE = 1.0


def even_starts(
    board: Map,
    players: int,
    *,
    apart: float = 2,
    most_out: float = MOST_OUT_EARLY,
    **options: Unpack[PlayOptions],
) -> EvenStarts:
    """Search for starts with equal chances, at least `apart` moves from each other.

    It is a fault if somebody is out by round 3 in more than `most_out` of the games. If the best
    starts fall short, the result has a remedy. The budget is 55 seconds; see `PlayOptions`.
    """
    check_range(players, 2, MOST_PLAYERS, "the number of players", "players")
    check_most_out(most_out)
    setup, runner = prepare(board, SECONDS, **options)
    search = StartSearch(setup, players, apart, runner.random)
    if not search.has_room:
        raise ImpossibleError(
            f"no {players} starts were found that lie at least {apart:g} apart and can reach each "
            "other. Let them lie closer, or have fewer players.",
            code="starts_too_close",
            field="players",
        )
    race = race_for(search.roomy_trial(), runner, most_out, options.get("budget"))
    whole = runner.left
    to_confirm, for_remedy = set_aside(whole, runner.cost(runner.levels[-1]))
    opening = search.best(race, whole - to_confirm - for_remedy)
    found = confirmed(setup, opening, race, to_confirm)
    if found.is_good or not for_remedy:
        return found
    cure = remedy(setup, opening, race, for_remedy, has_outs=found.has_early_outs)
    return replace(found, remedy=cure)


def confirmed(setup: Setup, opening: Opening, race: Race, seconds: float) -> EvenStarts:
    """Play the starts that a search found, in fresh games."""
    runner, searched = race.runner, race.runner.games
    judge = setup.game.held_out.get(runner.levels[-1])
    places = [side.places[0] for (side,) in opening.choices]
    between = setup.network.distances(places)[:, places]
    return EvenStarts(
        playtest=played_out(setup, opening, opening.trial(setup), runner, seconds, judge=judge),
        held_out=judge,
        most_out=race.most_out,
        min_distance=plain_number(float(between[between > 0].min())),
        games_searched=searched,
    )


def set_aside(whole: float, cost: float) -> tuple[float, float]:
    """Give the work for fresh games and for a remedy, if the dearest game has this cost.

    Below the usual budget, fresh games get a larger share, and a remedy may get none.
    """
    usual = CORES * SECONDS
    wanted = min(_GAMES_TO_CONFIRM * cost, _SHARE_FOR_CONFIRMING * usual)
    to_confirm = np.clip(wanted, _SHARE_FOR_CONFIRMING * whole, _MOST_FOR_CONFIRMING * whole)
    has_room = whole >= usual or _SHARE_FOR_A_REMEDY * whole >= _GAMES_FOR_A_REMEDY * cost
    return float(to_confirm), _SHARE_FOR_A_REMEDY * whole * has_room


def _candidates(setup: Setup, random: np.random.Generator) -> tuple[Places, Floats]:
    """Give regions that can all reach each other, and their distances in the shorter direction.

    Where there is land, water is no start.
    """
    mainland = setup.network.pieces("strong")[0]
    dry = [at for at in mainland if setup.board.regions[at].terrain != "water"]
    candidates = np.sort(random.permutation(dry or mainland)[:_MOST_CANDIDATES])
    distances = setup.network.distances(candidates.tolist())[:, candidates]
    return candidates, np.minimum(distances, distances.T)


class StartSearch:
    """Unless the game draws the order of turns, the same starts in another order are another set.

    `rivals` says, for each two places, whether they may both be starts.
    """

    def __init__(
        self,
        setup: Setup,
        players: int,
        apart: float,
        random: np.random.Generator,
        rivals: NDArray[np.bool_] | None = None,
    ) -> None:
        check_range(apart, 0, 1e15, "the distance between starts", "apart")
        self.setup, self._players, self._random = setup, players, random
        self._candidates, self._distances = _candidates(setup, random)
        self._steps = np.minimum(self._distances, _FARTHEST).astype(np.intp)
        self._allowed = self._distances >= max(1, apart)
        if rivals is not None:
            self._allowed &= rivals[np.ix_(self._candidates, self._candidates)]
        self._draws_turn_order = setup.game.draws_turn_order
        self._sets = self._random_sets(_SEATS_SCREENED // players)

    @property
    def has_room(self) -> bool:
        return len(self._sets) > 0

    def _trial_of(self, chosen: Sets) -> Trial:
        homes = tuple((at,) for at in self._candidates[chosen].tolist())
        return self.setup.trial(self._players, [homes])

    @cached_property
    def _crowdings(self) -> Reals:
        """Weigh each pair of rivals: a move nearer is three times as likely to end in a clash."""
        between = _between(self._distances, self._sets)
        return np.asarray(np.where(between > 0, 3.0**-between, 0).sum(axis=(1, 2)))

    def crowding(self) -> float:
        """Measure how near to each other the players must begin, at best."""
        return float(self._crowdings.min())

    def roomy_trial(self) -> Trial:
        """Give starts that lie well apart, whose games last as long as good ones' will."""
        return self._trial_of(self._sets[self._crowdings.argmin()])

    def _distinct(self, sets: Sets) -> Sets:
        """Drop repeats, and keep the order."""
        sets = np.sort(sets, axis=1) if self._draws_turn_order else sets
        return sets[np.sort(np.unique(sets, axis=0, return_index=True)[1])]

    def _random_sets(self, count: int) -> Sets:
        """Draw up to so many different sets. A draw that leaves no room for a start is dropped."""
        usable = np.flatnonzero(self._allowed.any(axis=1))
        sets = self._random.choice(usable, (count * bool(len(usable)), 1))
        for _ in range(self._players - 1):
            added = np.full(len(sets), -1)
            for _ in range(_TRIES):
                open_rows = np.flatnonzero(added < 0)
                drawn = self._random.choice(usable, len(open_rows))
                fits = self._allowed[sets[open_rows], drawn[:, None]].all(axis=1)
                added[open_rows[fits]] = drawn[fits]
            sets = np.column_stack([sets, added])[added >= 0]
        return self._distinct(sets)

    def _tolls(self, sets: Sets) -> Reals:
        between = _between(self._distances, sets)
        closest = np.where(between > 0, between, np.inf).min(axis=(1, 2))
        return np.asarray(_TOLL_FOR_CROWDING / closest)

    def best(self, race: Race, seconds: float) -> Opening:
        """Find the best starts with so much work."""
        end = race.runner.spent + seconds

        def raced(entrants: Sets, work: float, finalists: int, seeded: int = 0) -> Sets:
            trials = list(map(self._trial_of, entrants))
            return entrants[race.best(trials, work, self._tolls(entrants), finalists, seeded)]

        likeliest = self._model(race, _SHARE_FOR_SURVEY * seconds)
        work = max(0, end - race.runner.spent) / 2
        leaders = raced(
            likeliest(self._sets)[: race.entrants(work, _SETS_VARIED)], work, _SETS_VARIED
        )
        work = max(0, end - race.runner.spent)
        variants = likeliest(self._variants(leaders))[: race.entrants(work)]
        finalists = self._distinct(np.vstack([leaders, variants]))
        (best,) = raced(finalists, work, 1, len(leaders))
        return Opening.of([side_at(self.setup.board, at) for at in self._candidates[best].tolist()])

    def _terms(self, sets: Sets) -> sparse.csr_array:
        """Give a row for each start of each set, with the model's terms that apply to it."""
        steps = _between(self._steps, sets)  # Its own column has step 0.
        nearest = np.sort(steps, axis=2)[:, :, 1:2]
        seats = np.broadcast_to(np.arange(self._players) * (not self._draws_turn_order), sets.shape)
        firsts = np.cumsum([len(self._steps), _FARTHEST + 1, _FARTHEST + 1, self._players])
        columns = np.dstack([sets, firsts[0] + steps, firsts[1] + nearest, firsts[2] + seats])
        starts = np.arange(0, columns.size + 1, columns.shape[2])
        return sparse.csr_array(
            (np.ones(columns.size), columns.ravel(), starts), (sets.size, firsts[3])
        )

    def _model(self, race: Race, seconds: float) -> Callable[[Sets], Sets]:
        """Play some of the sets, and give a function that sorts any by their likely fault."""
        count = np.clip(race.room(seconds, _GAMES_A_SURVEYED_SET), 1, _MOST_SURVEYED)
        pool = self._sets[: 4 * count]  # Half are the roomiest, since good starts mostly are.
        roomy = count // 2 + np.argsort(self._tolls(pool[count // 2 :]), kind="stable")
        surveyed = np.vstack([pool[: count // 2], pool[roomy]])[:count]
        played = race.play(list(map(self._trial_of, surveyed)), seconds)
        records = [it.pooled() for it in played.values()]
        terms, each_set = self._terms(surveyed), sparse.eye_array(len(surveyed))
        centred = sparse.kron(each_set, np.eye(self._players) - 1 / self._players) @ terms
        summed = sparse.kron(each_set, np.ones((1, self._players))) @ terms
        on_wins = _ridge(centred, [(it.wins / it.games[:, None]).ravel() for it in records])
        on_outs = _ridge(summed, [it.out_early / it.games for it in records])

        def likeliest(sets: Sets) -> Sets:
            terms = self._terms(sets)
            uneven = (terms @ on_wins).reshape(*sets.shape, -1).var(axis=1).mean(axis=1)
            outs = (terms @ on_outs).reshape(*sets.shape, -1).sum(axis=1).max(axis=1).clip(0, 1)
            faults = self._players * uneven + race.toll_for(outs) + self._tolls(sets)
            return sets[np.argsort(faults.round(10), kind="stable")]

        return likeliest

    def _variants(self, leaders: Sets) -> Sets:
        """Move one start of each set to one of the candidates nearest to it, or swap two seats."""
        variants = [leaders]
        for leader in leaders:
            for seat, start in enumerate(leader):
                free = np.flatnonzero(self._allowed[np.delete(leader, seat)].all(axis=0))
                near = free[np.argsort(self._distances[start, free], kind="stable")[:_MOVES_TRIED]]
                variants.append(np.tile(leader, (len(near), 1)))
                variants[-1][:, seat] = near
            for one, other in combinations(range(self._players), 2):
                variants.append(leader[None].copy())
                variants[-1][0, [one, other]] = leader[[other, one]]
        return self._distinct(np.vstack(variants))


def _between(table: NDArray[Any], sets: Sets) -> NDArray[Any]:
    """Look up each two starts of each set."""
    return table[sets[:, :, None], sets[:, None, :]]


def _ridge(terms: sparse.csr_array, figures: list[Reals]) -> Reals:
    """Fit each term's effect on each list of figures, by ridge regression."""
    squares = (terms.T @ terms).toarray() + _SHRINKAGE * np.eye(terms.shape[1])
    return np.asarray(np.linalg.solve(squares, terms.T @ np.transpose(figures)))
