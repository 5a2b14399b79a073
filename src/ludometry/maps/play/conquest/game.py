"""Conquest as a game: a map and its starts go into the kernel's arrays, and figures come out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
from scipy import sparse

from ludometry.core.estimate import estimate_chance, estimate_mean
from ludometry.core.kernel_dice import SEEDS
from ludometry.core.words import counted
from ludometry.errors import InputError
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.network import network_of, once_per_map
from ludometry.maps.play.chances import CASUAL, EARLY_ROUNDS, LEVELS, SKILLED
from ludometry.maps.play.conquest import position, styles
from ludometry.maps.play.conquest.casual import Style
from ludometry.maps.play.conquest.kernel import Players, Seating, play_games
from ludometry.maps.play.conquest.plans import Temperament, new_plans
from ludometry.maps.play.conquest.position import Board, Counts, Ints, Rules, new_position
from ludometry.maps.play.conquest.rules import HOME_ARMIES, MOST_ARMIES, Conquest
from ludometry.maps.play.game import Game, Tally, Trial
from ludometry.maps.play.results import EarlyHold
from ludometry.maps.play.search_results import Edit

PLAYERS = Players(
    tuple(Style(**{name: float(it) for name, it in own.items()}) for own in styles.WEIGHTS),
    tuple(
        Temperament(**{name: float(each[at]) for name, each in styles.TRAITS.items()})
        for at in range(len(styles.PLANNERS))
    ),
)
_WORK_A_SECOND = 430_000_000
_SECONDS_A_BATCH = 2e-4
_WORTH_OF_ONE = 100  # Values count to a hundredth.
_CARDS = {"none": position.NO_CARDS, "fixed": position.FIXED_CARDS, "rising": position.RISING_CARDS}
_RISK_REGIONS = 42
_LATEST_EARLY_ROUND = 60
_FEWEST_HOLDS = 30
_SAMPLE_SECONDS = 0.03
_LEAST_FOR_PLANNERS = 1e-7  # Seconds a game, for each pair of regions.
_SUMMED = (
    "wins_by_turn",
    "lengths",
    "holders",
    "first_holds",
    "first_wins",
    "fallen",
    "fallen_squared",
)


class ConquestGame(Game):
    """It knows no costs: every border is one attack."""

    name = "conquest"
    levels = LEVELS
    takes_handicap = needs_contact = draws_turn_order = runs_in_threads = True

    def __init__(self, rules: Conquest) -> None:
        self.rules = rules
        self.styles = {CASUAL: rules.casual_styles, SKILLED: rules.planners}
        outside = {CASUAL: styles.HELD_OUT_STYLE, SKILLED: styles.HELD_OUT_PLANNER}
        self.held_out = {level: it for level, it in outside.items() if it not in rules.styles}
        self._numbers = Rules(
            neutral=rules.neutral,
            least_income=rules.least_income,
            per_army=rules.per_army * _WORTH_OF_ONE,
            cards=_CARDS[rules.cards],
            rounds=rules.rounds,
        )

    def armies(self, trial: Trial) -> tuple[int, ...]:
        given = self.rules.armies or (HOME_ARMIES,)
        if len(given) not in (1, trial.players):
            raise InputError(
                f"there are {counted(len(given), 'number')} of armies for {trial.players} players. "
                "Give one for all, or one for each.",
                field="armies",
            )
        extra = trial.handicap or (0,) * trial.players
        return tuple(given[at % len(given)] + more for at, more in enumerate(extra))

    def handicap_edit(self, trial: Trial, player: int, label: str) -> Edit:
        armies = self.armies(trial)[player]
        return Edit("armies", subject=label, before=armies - trial.handicap[player], after=armies)

    def rule_edits(self) -> list[Edit]:
        usual = self.rules.neutral
        return [Edit("neutral", before=usual, after=usual + more) for more in (1, 2, 3)]

    def in_words(self, trial: Trial) -> str:
        rules = (
            replace(self.rules, armies=self.armies(trial)) if any(trial.handicap) else self.rules
        )
        return rules.in_words(total_armies=0 if trial.ways else _dealt_armies(trial))

    def seating(self, trial: Trial, pools: Sequence[Sequence[str]]) -> Seating:
        """Each player's style is drawn from their pool. All pools are equally long."""
        size, armies = len(trial.board.regions), self.armies(trial)
        homes = np.full((len(trial.ways), size), trial.players, np.int64)
        for way, sides in enumerate(trial.ways):
            for player, places in enumerate(sides):
                homes[way, list(places)] = player
        totals = [
            [len(own) * each for own, each in zip(way, armies, strict=True)] for way in trial.ways
        ]
        if not trial.ways and (self.rules.armies or any(trial.handicap)):
            totals = [[each * math.ceil(size / trial.players) for each in armies]]
        elif not trial.ways:
            totals = [[_dealt_armies(trial)] * trial.players]
        numbers = [list(map(styles.NAMES.index, pool)) for pool in pools]
        return Seating(homes, np.array(totals, np.int64), np.array(numbers, np.int64))

    def counts(self, trial: Trial, games: int, seed: int, *, moves: int = 0) -> tuple[Counts, Ints]:
        """Play, and keep so many of the moves. Also give who went out when in the last game."""
        board = _arrays(trial.board)
        if self.rules.income == "value":
            board = board._replace(worth=_values(trial.board))
        shape = len(board.worth), len(board.sizes), trial.players
        skills = trial.skill.split("/") if "/" in trial.skill else [trial.skill] * trial.players
        pools = [list(self.styles.get(skill, [skill])) for skill in skills]
        width = math.lcm(*map(len, pools))
        seating = self.seating(trial, [pool * (width // len(pool)) for pool in pools])
        counts, game = _empty_counts(*shape, self.rules.rounds, moves), new_position(*shape)
        neutrals = (int(edit.after or 0) for edit in trial.edits if edit.kind == "neutral")
        numbers = self._numbers._replace(neutral=next(neutrals, self.rules.neutral))
        play_games(board, numbers, PLAYERS, seating, game, new_plans(*shape), counts, games, seed)
        return counts, game.out

    def play(self, trial: Trial, games: int, seed: int) -> Tally:
        # The kernel's dice need a seed that fills their state.
        counts, _ = self.counts(trial, games, Random(seed).getrandbits(61))
        lengths = np.minimum(np.arange(len(counts.lengths)), self.rules.rounds)
        told = {name: getattr(counts, name) for name in _SUMMED}
        told["rounds"] = np.array([games, counts.lengths @ lengths, counts.lengths @ lengths**2])
        told["out_early"] = np.array([games, counts.first_outs[: EARLY_ROUNDS + 1].sum()])
        wins = counts.wins.astype(float)
        return Tally(
            games, wins, wins, int(counts.work[0]) / _WORK_A_SECOND + _SECONDS_A_BATCH, told
        )

    def seconds_a_game(self, trial: Trial, seed: int, most: float) -> float:
        least = _LEAST_FOR_PLANNERS * len(trial.board.regions) ** 2
        if trial.skill == SKILLED and least > most:
            return least
        tally = self.play(trial, 1, seed)
        if more := min(64, int(_SAMPLE_SECONDS / tally.seconds)):
            tally.add(self.play(trial, more, seed + 1))
        return tally.seconds / tally.games

    def figures(self, trial: Trial, tally: Tally) -> dict[str, Any]:
        counts, games = tally.counts, tally.games
        median = int(np.searchsorted(counts["lengths"].cumsum(), games / 2))
        early_round = int(np.clip(round(median / 3), 2, _LATEST_EARLY_ROUND))
        fallen = zip(counts["fallen"].tolist(), counts["fallen_squared"].tolist(), strict=True)
        return {
            "first_mover": estimate_chance(int(counts["wins_by_turn"][0]), games),
            "stalemates": estimate_chance(int(counts["lengths"][-1]), games),
            "early_round": early_round,
            "continents": tuple(_early_holds(trial.board, tally, early_round)),
            "fighting": {
                name: estimate_mean(*sums, games)
                for name, sums in zip(trial.board.names, fallen, strict=True)
            },
        }


def play_conquest(
    board: Map,
    starts: Sequence[Sequence[str]],
    rng: Random,
    skill: str = CASUAL,
    handicap: Sequence[int] = (),
    rules: Conquest | None = None,
) -> dict[str, Any]:
    """Play one game of conquest, with the arguments and the outcome of any game's function.

    >>> from ludometry.maps import read_map
    >>> risk = read_map("risk")
    >>> play_conquest(risk, [["Peru"], ["Japan"]], Random(1), handicap=[90, 0])["winner"]
    0
    """
    game = ConquestGame(rules or Conquest())
    homes = tuple(tuple(map(board.place, own)) for own in starts)
    trial = Trial(board, len(homes), [homes], skill, tuple(handicap))
    counts, out = game.counts(trial, 1, rng.randrange(SEEDS // 2))
    return {
        "winner": int(counts.wins.argmax()),
        "rounds": min(int(counts.lengths.argmax()), game.rules.rounds),
        "out": {player: when for player, when in enumerate(out.tolist()) if when},
        "holders": {board.names[at]: player for at, player in np.argwhere(counts.holders).tolist()},
    }


def _dealt_armies(trial: Trial) -> int:
    """Scale Risk's 40 to 20 armies, for 2 to 6 players, to the map, with 2 or more a region."""
    size, players = len(trial.board.regions), trial.players
    return max(2 * math.ceil(size / players), round((50 - 5 * players) * size / _RISK_REGIONS))


def _paying(board: Map) -> list[str]:
    return [name for name in board.members if board.continents.get(name)]


def _early_holds(board: Map, tally: Tally, early_round: int) -> Iterator[EarlyHold]:
    holds, wins = (
        tally.counts[name][:, : early_round + 1].sum(axis=1).tolist()
        for name in ("first_holds", "first_wins")
    )
    for name, held, won in zip(_paying(board), holds, wins, strict=True):
        yield EarlyHold(
            continent=name,
            bonus=board.continents[name] or 0,
            held=estimate_chance(held, tally.games),
            wins=estimate_chance(won, held) if held >= _FEWEST_HOLDS else None,
        )


def _empty_counts(regions: int, continents: int, players: int, rounds: int, moves: int) -> Counts:
    def zeros(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    return Counts(
        wins=zeros(players),
        wins_by_turn=zeros(players),
        lengths=zeros(rounds + 2),
        first_outs=zeros(EARLY_ROUNDS + 2),
        holders=zeros(regions, players),
        first_holds=zeros(continents, _LATEST_EARLY_ROUND + 2),
        first_wins=zeros(continents, _LATEST_EARLY_ROUND + 2),
        fallen=np.zeros(regions),
        fallen_squared=np.zeros(regions),
        work=zeros(1),
        moves=zeros(moves, 4),
        moves_made=zeros(1),
    )


@once_per_map
def _arrays(board: Map) -> Board:
    network = network_of(board, Movement(weighted=False))
    members = [board.members[name] for name in _paying(board)]
    memberships = sparse.lil_array((network.size, len(members)), dtype=np.int8)
    for number, places in enumerate(members):
        memberships[places, number] = 1
    return Board(
        *_lists(network.links),
        *_lists(network.links_in),
        *_lists(memberships.tocsr()),
        sizes=np.array(list(map(len, members)), np.int64),
        bonuses=_whole([board.continents[name] or 0 for name in _paying(board)], "bonus"),
        worth=np.full(network.size, _WORTH_OF_ONE, np.int64),
    )


@once_per_map
def _values(board: Map) -> Ints:
    values = [region.value or 0 for region in board.regions]
    if not any(values):
        raise InputError("the map gives no region a value.", code="no_values", field="income")
    return _whole(values, "value", _WORTH_OF_ONE)


def _lists(matrix: sparse.csr_array) -> tuple[Ints, Ints]:
    matrix = matrix.sorted_indices()
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)


def _whole(numbers: Sequence[float], what: str, scale: int = 1) -> Ints:
    if (largest := max(map(abs, numbers), default=0)) > MOST_ARMIES:
        raise InputError(
            f"a {what} of {largest:,g} is too large to play with; the limit is {MOST_ARMIES:,}.",
            code="past_limit",
        )
    return np.array([round(number * scale) for number in numbers], np.int64)
