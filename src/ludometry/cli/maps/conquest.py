"""The options of the conquest game: who begins where, its rules, and where it is played."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from ludometry.cli.options import whole_numbers
from ludometry.core.words import tidy
from ludometry.errors import error_field

if TYPE_CHECKING:
    from ludometry.maps.play import Conquest

Starts = Annotated[
    list[str] | None,
    Option("--start", "--starts", metavar="A,B", help="The starts. A+B is one with two homes."),
]
Factions = Annotated[
    list[str] | None,
    Option("--faction", "--factions", metavar="A,B", help="Begin from these factions' homes."),
]


@dataclass(frozen=True)
class Playing:
    """The options that make a `Conquest`."""

    armies: Annotated[
        str | None,
        Option(metavar="N", help="Armies on each home, or one number for each start. [default: 5]"),
    ] = None
    neutral: Annotated[int, Option(help="Armies on each neutral region.")] = 2
    income: Annotated[Literal["regions", "value"], Option(help="What earns armies.")] = "regions"
    per_army: Annotated[int, Option(help="The regions, or the value, that earn one army.")] = 3
    least_income: Annotated[int, Option(help="The fewest armies that a turn brings.")] = 3
    cards: Annotated[
        Literal["none", "fixed", "rising"], Option(help="Cards, and what a set is worth.")
    ] = "none"
    rounds: Annotated[int, Option(help="After these, the most regions win.")] = 150
    styles: Annotated[
        list[str] | None,
        Option("--style", "--styles", metavar="A,B", help="Seat only these of `map styles`."),
    ] = None

    @property
    def rules(self) -> "Conquest":
        from ludometry.maps.play import Conquest

        with error_field("armies"):
            armies = whole_numbers(self.armies, "the armies") if self.armies else []
        styles = [
            tidy(name) for text in self.styles or () for name in text.split(",") if tidy(name)
        ]
        settings: dict[str, Any] = {**vars(self), "armies": armies, "styles": styles}
        return Conquest(**settings)


@contextmanager
def executor_at(scheduler: str | None) -> Iterator[Executor | None]:
    if scheduler is None:
        yield None
        return
    from ludometry.core.cluster import cluster

    with cluster(scheduler) as (executor, _):
        yield executor
