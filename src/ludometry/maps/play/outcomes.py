"""Reading what a game's function returns. docs/maps/games.md describes it."""

import math
import reprlib
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from ludometry.core.words import did_you_mean, listed
from ludometry.maps.play.chances import EARLY_ROUNDS
from ludometry.maps.play.game import Hands, Tally, Trial

_KEYS = ("winner", "rounds", "out", "holders", "scores", "tickets")


class BadOutcome(Exception):
    def __init__(self, value: object, wanted: str) -> None:
        super().__init__(f"the game returned {reprlib.repr(value)} where it must give {wanted}.")


def record(tally: Tally, trial: Trial, outcome: object) -> None:
    """Add one game to a tally."""
    if isinstance(outcome, Mapping):
        _record_details(tally, trial, outcome)
        outcome = outcome["winner"]
    is_shared = isinstance(outcome, list | tuple | set | frozenset | np.ndarray)
    winners: list[Any] = list(outcome) if is_shared else [outcome]  # type: ignore[call-overload]
    if not (winners and all(_is_index(each, trial.players) for each in winners)):
        wanted = f"the winner's index in starts, from 0 to {trial.players - 1}, or a list of those"
        raise BadOutcome(outcome, wanted)
    sharing = set(winners)
    tally.games += 1
    if len(sharing) == trial.players:
        _count(tally, "draws", 1)
    for winner in sharing:
        tally.wins[winner] += 1 / len(sharing)
        tally.squares[winner] += 1 / len(sharing) ** 2


def _is_index(value: object, count: int) -> bool:
    if type(value) is int:
        return 0 <= value < count
    return isinstance(value, Integral) and not isinstance(value, bool) and 0 <= int(value) < count


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _count(tally: Tally, name: str, numbers: float | Iterable[float]) -> None:
    tally.counts[name] = tally.counts.get(name, 0) + np.array(numbers, float)


def _record_details(tally: Tally, trial: Trial, told: Mapping[Any, Any]) -> None:
    for name in told:
        if name not in _KEYS:
            hint = did_you_mean(str(name), _KEYS).rstrip("?")
            raise BadOutcome(
                name, f"one of the keys {listed(_KEYS, last='or')}{hint and '.' + hint}"
            )
    if "winner" not in told:
        raise BadOutcome(told, 'a "winner" too')
    if "rounds" in told:
        if not _is_number(rounds := told["rounds"]):
            raise BadOutcome(rounds, 'a number as its "rounds"')
        _count(tally, "rounds", (1, rounds, rounds * rounds))
    if "out" in told:
        out = told["out"]
        if not isinstance(out, Mapping) or not all(
            _is_index(player, trial.players) and _is_number(when) for player, when in out.items()
        ):
            raise BadOutcome(out, '{player\'s index: round} as its "out"')
        _count(tally, "out_early", (1, any(when <= EARLY_ROUNDS for when in out.values())))
    if "holders" in told:
        _record_holders(tally, trial, told["holders"])
    if "tickets" in told:
        tally.hands.append(_hands(trial, told.get("scores"), told["tickets"]))


def _record_holders(tally: Tally, trial: Trial, holders: object) -> None:
    wanted = "{region's name: player's index or None} as its \"holders\""
    if not isinstance(holders, Mapping):
        raise BadOutcome(holders, wanted)
    places = trial.board.places
    counts = tally.counts.setdefault("holders", np.zeros((len(places), trial.players)))
    for region, player in holders.items():
        if region not in places or not (player is None or _is_index(player, trial.players)):
            raise BadOutcome({region: player}, wanted)
        if player is not None:
            counts[places[region], player] += 1


def _hands(trial: Trial, scores: Any, hands: Any) -> Hands:
    def has_one_each(values: object) -> bool:
        return isinstance(values, Collection) and len(values) == trial.players

    if not (has_one_each(scores) and all(map(_is_number, scores))):
        raise BadOutcome(scores, 'a number for each player as its "scores", beside "tickets"')
    if not has_one_each(hands) or not all(
        isinstance(hand, Mapping) and all(_is_index(at, len(trial.tickets)) for at in hand)
        for hand in hands
    ):
        raise BadOutcome(hands, '{ticket\'s index: made or not} for each player as its "tickets"')
    return Hands(list(scores), list(map(dict, hands)))
