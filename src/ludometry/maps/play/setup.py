"""A map and a game made ready for play, and how the games begin."""

import math
import random
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations, product
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import counted, did_you_mean, listed, quoted
from ludometry.errors import ImpossibleError, InputError, error_field
from ludometry.maps.editing import passable_part
from ludometry.maps.fairness.sides import MOST_PLAYERS, Side, Start, faction_choices, given_sides
from ludometry.maps.model import Map, Ticket
from ludometry.maps.movement import Movement
from ludometry.maps.network import Network, network_of
from ludometry.maps.play.conquest.rules import MOST_ARMIES, Conquest
from ludometry.maps.play.game import Game, Homes, Trial
from ludometry.maps.play.games import BUILT_IN, CONQUEST
from ludometry.maps.play.python_game import PythonGame
from ludometry.maps.play.runner import Runner
from ludometry.maps.play.search_results import Edit

MOST_REGIONS = 20_000
USUAL_PLAYERS = 4
_MOST_WAYS = 64
GameGiven = str | Path | Callable[..., Any] | Game | None


class PlayOptions(TypedDict, total=False):
    """What every question of play takes.

    `game` is a built-in game's name, a Python file, or a function `play(board, starts, rng)`. The
    default is conquest, which alone has `rules`. `tickets` are for a game that takes them. `skill`
    keeps play to one level. The `budget` is in seconds on two cores, and is counted in work, so a
    `seed` gives the same result on any number of cores, or on an `executor`.
    """

    game: GameGiven
    rules: Conquest | None
    tickets: Iterable[Ticket] | None
    skill: str | None
    movement: Movement | None
    seed: int
    budget: float | None
    executor: Executor | None


def game_named(game: GameGiven, rules: Conquest | None = None) -> Game:
    if isinstance(game, Game):
        return game
    if game in (None, CONQUEST):
        from ludometry.maps.play.conquest.game import ConquestGame

        return ConquestGame(rules or Conquest())
    if rules not in (None, Conquest()):
        raise InputError(
            "armies, cards, styles and the like are rules of conquest alone.", field="game"
        )
    if callable(game):
        return PythonGame.from_function(game)
    if isinstance(game, str) and game in BUILT_IN:
        return PythonGame.from_file(
            Path(__file__).parent / "games" / f"{game.replace('-', '_')}.py", game
        )
    if Path(str(game)).suffix.lower() != ".py":
        hint = (
            did_you_mean(str(game), BUILT_IN)
            or f" Name a .py file, or {listed(BUILT_IN, last='or')}."
        )
        raise InputError(
            f"there is no game {quoted(str(game))}.{hint}", code="unknown_name", field="game"
        )
    return PythonGame.from_file(Path(str(game)))


@dataclass(frozen=True)
class Setup:
    """`board` is the part of the `whole` map in play. `drawn` adds its impassable regions."""

    whole: Map
    game: Game
    movement: Movement
    tickets: tuple[Ticket, ...] = ()
    edits: tuple[Edit, ...] = ()

    @cached_property
    def drawn(self) -> Map:
        return self.movement.usable(self.whole)

    @cached_property
    def board(self) -> Map:
        part = passable_part(self.drawn)
        limits.check_limit(len(part.regions), MOST_REGIONS, "regions for a playtest", "map")
        borders = part.borders
        if self.movement.two_way:
            borders = tuple(replace(border, one_way=False) for border in borders)
        return replace(part, borders=borders, original=None)

    @cached_property
    def network(self) -> Network:
        return network_of(self.board, Movement(weighted=False))

    def with_edit(self, edit: Edit) -> "Setup":
        return replace(self, whole=edit.applied_to(self.whole), edits=(*self.edits, edit))

    def trial(self, players: int, ways: Sequence[Homes], handicap: Sequence[int] = ()) -> Trial:
        if any(handicap) and not self.game.takes_handicap:
            raise no_handicap(self.game)
        if len(handicap) not in (0, players):
            message = f"a handicap is one number for each of the {players} players."
            raise InputError(message, field="handicap")
        for extra in handicap:
            limits.check_range(extra, 0, MOST_ARMIES, "a handicap", "handicap")
        return Trial(self.board, players, ways, "", tuple(handicap), self.tickets, self.edits)

    def model(self, trial: Trial) -> str:
        """Say what was simulated."""
        words = self.game.in_words(trial)
        if self.movement.needs_words(self.board) and self.game.name == CONQUEST:
            return f"{words} {self.movement.in_words(self.board, costs_count=False)}"
        return words


def no_handicap(game: Game) -> InputError:
    message = f"{game.name} takes no handicap. For one, give its function an argument `handicap`."
    return InputError(message, field="handicap")


def prepare(
    board: Map, usual_budget: float, **options: Unpack[PlayOptions]
) -> tuple[Setup, Runner]:
    if unknown := options.keys() - PlayOptions.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)!r}")
    game = game_named(options.get("game"), options.get("rules"))
    setup = Setup(board, game, options.get("movement") or Movement())
    setup = replace(setup, tickets=_deck(setup, options.get("tickets")))
    if (skill := options.get("skill")) not in (None, *game.levels):
        have = listed(game.levels, last="or") if len(game.levels) > 1 else "only one"
        message = f"{game.name} has no level of skill {quoted(str(skill))}. It has {have}."
        raise InputError(message, code="unknown_name", field="skill")
    budget = usual_budget if (given := options.get("budget")) is None else given
    levels = [skill] if skill else game.levels
    return setup, Runner(game, levels, options.get("seed", 0), budget, options.get("executor"))


def _deck(setup: Setup, tickets: Iterable[Ticket] | None) -> tuple[Ticket, ...]:
    """Check the tickets. One without points is worth its shortest route."""
    game, board = setup.game, setup.board
    with error_field("tickets"):
        deck = [Ticket(*ticket).on(board) for ticket in tickets or ()]
    if deck and not game.takes_tickets:
        raise InputError(f"{game.name} has no tickets. The game routes has.", field="tickets")
    if game.takes_tickets and not deck:
        raise InputError(f"{game.name} needs tickets.", code="needs_tickets", field="tickets")
    limits.check_limit(len(deck), limits.TICKETS, "tickets", "tickets")

    def length(start: str, end: str) -> float:
        found = network_of(board).distances([board.places[start]])[0, board.places[end]]
        return float(found) if np.isfinite(found) else 0

    return tuple(it._replace(points=length(*it[:2])) if it.points is None else it for it in deck)


@dataclass(frozen=True)
class Opening:
    """Each player's `choices` of homes, of which every game draws one. A random one has none."""

    players: int
    choices: Sequence[Sequence[Side]] = ()
    factions: tuple[str, ...] = ()

    @classmethod
    def of(cls, sides: Sequence[Side]) -> "Opening":
        return cls(len(sides), [[side] for side in sides])

    @property
    def is_random(self) -> bool:
        return not self.choices

    @property
    def names(self) -> tuple[str, ...]:
        """A player with a choice goes by their faction, and one who begins at random by number."""
        if self.is_random:
            return tuple(f"Player {turn}" for turn in range(1, self.players + 1))
        return tuple(
            (first.faction if more else None) or first.name for first, *more in self.choices
        )

    @property
    def labels(self) -> tuple[str, ...]:
        """What to call the players: where factions play, all go by those."""
        return self.factions or self.names

    def homes(self, setup: Setup) -> tuple[tuple[str, ...], ...]:
        """Name all the regions in which each player may begin."""
        places = ({at: None for side in sides for at in side.places} for sides in self.choices)
        return tuple(tuple(setup.board.names[at] for at in own) for own in places)

    @cached_property
    def _ways(self) -> Sequence[Homes]:
        choices = [[side.places for side in own] for own in self.choices]
        if math.prod(map(len, choices)) <= _MOST_WAYS:
            return list(product(*choices)) if choices else []
        dice = random.Random(0)
        return [
            tuple(own[int(dice.random() * len(own))] for own in choices) for _ in range(_MOST_WAYS)
        ]

    def trial(self, setup: Setup, handicap: Sequence[int] = ()) -> Trial:
        return setup.trial(self.players, self._ways, handicap)


def opening_of(
    setup: Setup,
    starts: Iterable[Start] = (),
    factions: Collection[str] = (),
    players: int | None = None,
) -> Opening:
    """Take the starts, else the factions, else so many `players` at random, else the map's homes.

    With none of those, four begin at random.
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
        limits.check_range(players, 2, MOST_PLAYERS, "the number of players", "players")
        _check_room(setup, players)
        return Opening(players)
    if players not in (None, opening.players):
        raise InputError(
            f"there are {opening.players} starts, but {players} players.", field="players"
        )
    if setup.game.needs_contact:
        _check_contact(setup.network, [side for sides in opening.choices for side in sides])
    return opening


def _check_contact(network: Network, sides: Sequence[Side]) -> None:
    """Refuse sides of which two could never fight."""
    reach = [network.distances_from_nearest(side.places) for side in sides]
    for one, other in permutations(range(len(sides)), 2):
        if not np.isfinite(reach[one][list(sides[other].places)]).any():
            raise ImpossibleError(
                f"there is no way from {sides[one].label} to {sides[other].label}, so they "
                "could not fight it out. Choose starts that can reach each other, or join them "
                "with a border.",
                field="starts",
            )


def _check_room(setup: Setup, players: int) -> None:
    """Refuse too many players, and warn of regions that cannot be fought over."""
    if setup.network.size < players:
        regions = counted(setup.network.size, "region")
        raise ImpossibleError(f"{regions} cannot be dealt to {players} players.", field="players")
    apart = [setup.board.names[place] for place in setup.network.cut_off()]
    if apart and setup.game.needs_contact:
        notify(
            f"Attacks cannot pass both ways between the rest of the map and {listed(apart)}, "
            "so games may end in a stalemate."
        )
