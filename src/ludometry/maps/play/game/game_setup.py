"""A map made ready for play, and the players seated on it."""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np
from scipy import sparse

from ludometry.core.limits import check_limit
from ludometry.core.notices import notify
from ludometry.core.words import counted, listed
from ludometry.errors import ImpossibleError, InputError
from ludometry.maps.editing import passable_part
from ludometry.maps.fairness.sides import Side
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.network import network_of
from ludometry.maps.play.game import kernel
from ludometry.maps.play.game.kernel import Ints, MapArrays, RuleValues, Seating
from ludometry.maps.play.game.rules import HOME_ARMIES, MOST_ARMIES, Conquest
from ludometry.maps.play.game.styles import NAMES

MOST_REGIONS = 20_000
_WORTH_OF_ONE = 100  # Values count to a hundredth.
_CARDS = {"none": kernel.NO_CARDS, "fixed": kernel.FIXED_CARDS, "rising": kernel.RISING_CARDS}
_RISK_REGIONS = 42

Lineup = Sequence[Sequence[str]]
"""For each player, the styles from which theirs is drawn."""


class GameSetup:
    """`board` is the part of the map in play, and `drawn` that with its impassable regions.

    The game knows no costs: every border that the movement allows is one attack.
    """

    def __init__(self, whole: Map, movement: Movement | None, rules: Conquest | None) -> None:
        self.whole = whole
        self.movement = movement or Movement()
        self.rules = rules or Conquest()
        self.drawn = self.movement.usable(whole)
        self.board = passable_part(self.drawn)
        check_limit(len(self.board.regions), MOST_REGIONS, "regions for a playtest", "map")
        self.network = network_of(
            self.board, Movement(two_way=self.movement.two_way, weighted=False)
        )
        self.continents = [name for name in self.board.members if self.board.continents.get(name)]
        self.graph = self._graph()
        self.rule_values = RuleValues(
            neutral=self.rules.neutral,
            least_income=self.rules.least_income,
            per_army=self.rules.per_army * _WORTH_OF_ONE,
            cards=_CARDS[self.rules.cards],
            rounds=self.rules.rounds,
        )

    def _graph(self) -> MapArrays:
        members = [self.board.members[name] for name in self.continents]
        memberships = sparse.lil_array((self.network.size, len(members)), dtype=np.int8)
        for number, places in enumerate(members):
            memberships[places, number] = 1
        return MapArrays(
            *_lists(self.network.links),
            *_lists(self.network.links_in),
            *_lists(memberships.tocsr()),
            sizes=np.array(list(map(len, members)), np.int64),
            bonuses=_whole([self.board.continents[name] or 0 for name in self.continents], "bonus"),
            worth=self._worth(),
        )

    def _worth(self) -> Ints:
        if self.rules.income == "regions":
            return np.full(self.network.size, _WORTH_OF_ONE, np.int64)
        values = [region.value or 0 for region in self.board.regions]
        if not any(values):
            raise InputError("the map gives no region a value.", code="no_values", field="income")
        return _whole(values, "value", _WORTH_OF_ONE)

    def model(self, *, dealt_to: int = 0) -> str:
        words = self.rules.in_words(total_armies=self._total_armies(dealt_to) if dealt_to else 0)
        moves = self.movement.in_words(self.board, costs_count=False)
        return f"{words} {moves}" if self.movement.needs_words(self.board) else words

    def check_contact(self, sides: Sequence[Side]) -> None:
        """Refuse sides of which two could never fight."""
        reach = [self.network.distances_from_nearest(side.places) for side in sides]
        for one, other in permutations(range(len(sides)), 2):
            if not np.isfinite(reach[one][list(sides[other].places)]).any():
                raise ImpossibleError(
                    f"there is no way from {sides[one].label} to {sides[other].label}, so they "
                    "could not fight it out. Choose starts that can reach each other, or join them "
                    "with a border.",
                    field="starts",
                )

    def seating(
        self,
        ways: Sequence[Sequence[Side]],
        lineups: Sequence[Lineup],
        armies: Sequence[int] = (),
    ) -> Seating:
        """Seat the players in one of these ways each game. `armies` overrides the rules'."""
        players = len(ways[0])
        on_each_home = self.armies_of(players, armies) or [HOME_ARMIES] * players
        homes = np.full((len(ways), self.network.size), players, np.int64)
        for way, sides in enumerate(ways):
            for player, side in enumerate(sides):
                homes[way, list(side.places)] = player
        counts = np.array([[len(side.places) for side in sides] for sides in ways], np.int64)
        return Seating(homes, counts * on_each_home, _pools(lineups))

    def check_deal(self, players: int) -> None:
        """Refuse too many players, and warn of regions that cannot be fought over."""
        if self.network.size < players:
            regions = counted(self.network.size, "region")
            raise ImpossibleError(
                f"{regions} cannot be dealt to {players} players.", field="players"
            )
        _, *others = self.network.pieces("strong")
        if apart := [self.board.names[place] for piece in others for place in piece]:
            notify(
                f"Attacks cannot pass both ways between the rest of the map and {listed(apart)}, "
                "so games may end in a stalemate."
            )

    def _total_armies(self, players: int) -> int:
        """Scale Risk's 40 to 20 armies, for 2 to 6 players, to the map, with 2 or more a region."""
        size = self.network.size
        return max(2 * math.ceil(size / players), round((50 - 5 * players) * size / _RISK_REGIONS))

    def deal(self, players: int, lineups: Sequence[Lineup]) -> Seating:
        size = self.network.size
        hand = math.ceil(size / players)
        total_armies = [each * hand for each in self.armies_of(players)] or [
            self._total_armies(players)
        ] * players
        return Seating(
            np.zeros((0, size), np.int64), np.array([total_armies], np.int64), _pools(lineups)
        )

    def armies_of(self, players: int, armies: Sequence[int] = ()) -> list[int]:
        armies = list(armies or self.rules.armies)
        if len(armies) not in (0, 1, players):
            raise InputError(
                f"there are {counted(len(armies), 'number')} of armies for {players} players. "
                "Give one for all, or one for each.",
                field="armies",
            )
        return armies * players if len(armies) == 1 else armies

    def mixed(self, players: int) -> Lineup:
        return [self.rules.styles] * players


def all_playing(style: str, players: int) -> Lineup:
    return [[style]] * players


def _pools(lineups: Sequence[Lineup]) -> Ints:
    """Repeat each list of styles until all are equally long."""
    width = math.lcm(*(len(pool) for lineup in lineups for pool in lineup))
    numbers = [
        [np.resize(list(map(NAMES.index, pool)), width) for pool in lineup] for lineup in lineups
    ]
    return np.array(numbers, np.int64)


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
