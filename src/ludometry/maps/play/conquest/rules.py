"""The settings of the conquest game. The command reads its options from here, without NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from ludometry.core.limits import check_range
from ludometry.core.options import Help
from ludometry.core.words import counted, did_you_mean, fold, listed, quoted
from ludometry.errors import InputError
from ludometry.maps.play.conquest.styles import MIX, NAMES, PLANNERS

Income = Literal["regions", "value"]
Cards = Literal["none", "fixed", "rising"]
HOME_ARMIES = 5
MOST_ARMIES = 10_000
_MOST_ROUNDS = 2000


@dataclass(frozen=True, kw_only=True)
class Conquest:
    """A game like Risk. docs/maps/playtest-rules.md gives its rules.

    `armies` stand on each home at first: one number for all, or one for each start. The default
    is 5, or in a random deal a number that suits the map. A turn brings an army for each `per_army`
    regions, or for so much value, but at least `least_income`. Each player's style is drawn from
    the `styles` of their level, or from the usual ones if none of that level is named.
    """

    armies: Annotated[
        Sequence[int],
        Help(
            f"Armies on each home, or one number for each start. [default: {HOME_ARMIES}]",
            metavar="N",
        ),
    ] = ()
    neutral: Annotated[int, Help("Armies on each neutral region.")] = 2
    income: Annotated[Income, Help("What earns armies.")] = "regions"
    per_army: Annotated[int, Help("The regions, or the value, that earn one army.")] = 3
    least_income: Annotated[int, Help("The fewest armies that a turn brings.")] = 3
    cards: Annotated[Cards, Help("Cards, and what a set is worth.")] = "none"
    rounds: Annotated[int, Help("After these, the most regions win.")] = 150
    styles: Annotated[
        Sequence[str], Help("Seat only these styles of play.", metavar="A,B", commas=True)
    ] = MIX

    def __post_init__(self) -> None:
        armies = (self.armies,) if isinstance(self.armies, int) else tuple(self.armies)
        styles = (self.styles,) if isinstance(self.styles, str) else self.styles
        object.__setattr__(self, "armies", armies)
        object.__setattr__(self, "styles", tuple(dict.fromkeys(map(fold, styles or MIX))))
        for count in armies:
            check_range(count, 1, MOST_ARMIES, "the number of starting armies", "armies")
        check_range(self.neutral, 1, MOST_ARMIES, "the number of neutral armies", "neutral")
        check_range(self.per_army, 1, MOST_ARMIES, "what one army takes", "per_army")
        check_range(self.least_income, 0, MOST_ARMIES, "the least income", "least_income")
        check_range(self.rounds, 1, _MOST_ROUNDS, "the number of rounds", "rounds")
        _check_among(self.income, get_args(Income), "kind of income", "income")
        _check_among(self.cards, get_args(Cards), "kind of cards", "cards")
        for style in self.styles:
            _check_among(style, NAMES, "style", "styles")

    @property
    def casual_styles(self) -> list[str]:
        return self._styles(are_planners=False)

    @property
    def planners(self) -> list[str]:
        return self._styles(are_planners=True)

    def _styles(self, *, are_planners: bool) -> list[str]:
        named, usual = (
            [it for it in own if (it in PLANNERS) == are_planners] for own in (self.styles, MIX)
        )
        return named or usual

    def in_words(self, *, total_armies: int = 0) -> str:
        """Name the model. In a deal, each player has a `total_armies` unless `armies` are given."""
        cards = f"sets of cards have {self.cards} values"
        return (
            "Simulated: programs at a conquest game, not people at this game. "
            f"With Risk's dice, {self._opening_in_words(total_armies)}; a turn brings an army for "
            f"{self._earner_in_words()}, at least {self.least_income}, and the bonuses; "
            f"{'there are no cards' if self.cards == 'none' else cards}; and after "
            f"{counted(self.rounds, 'round')} the most regions win. "
            f"A casual player's style is {listed(self.casual_styles, last='or')}, and a skilled "
            f"one's is {listed(self.planners, last='or')}."
        )

    def _opening_in_words(self, total_armies: int) -> str:
        *others, last = self.armies or [HOME_ARMIES]
        armies = listed([*others, counted(last, "army", "armies")], most=24)
        if not total_armies:
            return f"homes begin with {armies} and neutrals with {self.neutral}"
        if self.armies:
            return f"the regions are dealt at random, with {armies} each"
        return f"all regions are dealt at random, with {total_armies:,} armies for each player"

    def _earner_in_words(self) -> str:
        one, many = "region", "regions"
        if self.income == "value":
            one, many = "point of value", "points of value"
        return f"each {one}" if self.per_army == 1 else f"every {self.per_army} {many}"


def _check_among(given: str, known: Sequence[str], what: str, field: str) -> None:
    if given not in known:
        hint = did_you_mean(given, known) or f" Choose {listed(known, most=12, last='or')}."
        raise InputError(
            f"there is no {what} {quoted(given)}.{hint}", code="unknown_name", field=field
        )
