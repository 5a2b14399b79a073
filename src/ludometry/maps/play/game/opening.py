"""How games begin: from given starts, from the map's own homes, or from a random deal."""

import math
import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from ludometry.core.limits import check_range
from ludometry.errors import InputError
from ludometry.maps.fairness.sides import MOST_PLAYERS, Side, Start, faction_choices, given_sides
from ludometry.maps.play.game.batches import Scenario
from ludometry.maps.play.game.game_setup import GameSetup, Lineup

USUAL_PLAYERS = 4
_MOST_WAYS = 64


@dataclass(frozen=True)
class Opening:
    """Each player's `choices` of homes, of which every game draws one. A deal has none."""

    players: int
    choices: Sequence[Sequence[Side]] = ()
    factions: tuple[str, ...] = ()

    @classmethod
    def of(cls, sides: Sequence[Side]) -> "Opening":
        return cls(len(sides), [[side] for side in sides])

    @property
    def is_dealt(self) -> bool:
        return not self.choices

    @property
    def names(self) -> tuple[str, ...]:
        """A player with a choice goes by their faction, and one in a deal by their turn."""
        if self.is_dealt:
            return tuple(f"Player {turn}" for turn in range(1, self.players + 1))
        return tuple(
            (first.faction if more else None) or first.name for first, *more in self.choices
        )

    @property
    def labels(self) -> tuple[str, ...]:
        """What to call the players: where factions play, all go by those."""
        return self.factions or self.names

    def homes(self, setup: GameSetup) -> tuple[tuple[str, ...], ...]:
        """Name all the regions in which each player may begin."""
        places = ({at: None for side in sides for at in side.places} for sides in self.choices)
        return tuple(tuple(setup.board.names[at] for at in own) for own in places)

    def ways(self) -> Sequence[Sequence[Side]]:
        if math.prod(map(len, self.choices)) <= _MOST_WAYS:
            return list(product(*self.choices))
        dice = random.Random(0)
        return [
            [own[int(dice.random() * len(own))] for own in self.choices] for _ in range(_MOST_WAYS)
        ]

    def scenario(
        self, setup: GameSetup, lineups: Sequence[Lineup], armies: Sequence[int] = ()
    ) -> Scenario:
        seating = (
            setup.deal(self.players, lineups)
            if self.is_dealt
            else setup.seating(self.ways(), lineups, armies)
        )
        return Scenario(setup.graph, setup.rule_values, seating)

    def mixed_scenario(self, setup: GameSetup) -> Scenario:
        return self.scenario(setup, [setup.mixed(self.players)])


def opening_of(
    setup: GameSetup,
    starts: Iterable[Start] = (),
    factions: Collection[str] = (),
    players: int | None = None,
) -> Opening:
    """Take the starts, else the factions, else a deal to `players`, else the map's own homes.

    With none of those, deal to four.
    """
    if starts := list(starts):
        if factions:
            raise InputError("name starts or factions, not both.", field="factions")
        opening = Opening.of(given_sides(setup.whole, setup.board, starts))
    elif factions or (players is None and len(setup.board.factions) > 1):
        choices = faction_choices(setup.board, factions)
        playing = tuple(first.faction or first.name for first, *_ in choices)
        opening = Opening(len(choices), choices, playing)
    else:
        players = USUAL_PLAYERS if players is None else players
        check_range(players, 2, MOST_PLAYERS, "the number of players", "players")
        setup.check_deal(players)
        return Opening(players)
    if players not in (None, opening.players):
        raise InputError(
            f"there are {opening.players} starts, but {players} players.", field="players"
        )
    setup.check_contact([side for sides in opening.choices for side in sides])
    return opening
