"""How the tickets and cities of a game of routes fare, as a result."""

from dataclasses import dataclass
from typing import Literal

from ludometry.core.data import Data
from ludometry.core.estimate import Estimate, as_percent
from ludometry.core.view import Block, Heading, Table
from ludometry.core.words import counted, listed

Verdict = Literal["too often", "too seldom", "even"]
_MOST_ROWS = 40


@dataclass(frozen=True)
class TicketOdds:
    """`holder_wins_after` is from fresh games in which every ticket has its `even_points`."""

    regions: tuple[str, str]
    points: float
    made: Estimate
    holder_wins: Estimate
    verdict: Verdict
    even_points: float
    holder_wins_after: Estimate

    @property
    def name(self) -> str:
        return " – ".join(self.regions)


@dataclass(frozen=True)
class CityOdds:
    """How often a player wins who holds a ticket that ends in a city."""

    name: str
    holder_wins: Estimate
    verdict: Verdict


@dataclass(frozen=True)
class DeckOdds(Data):
    """The best tickets and cities come first. `usual` is how often any ticket's holder wins."""

    usual: float
    tickets: tuple[TicketOdds, ...]
    cities: tuple[CityOdds, ...]

    def verdict(self) -> str:
        uneven = sum(each.verdict != "even" for each in self.tickets)
        if not uneven:
            return "No ticket wins more or less often than luck explains."
        best, worst = self.tickets[0], self.tickets[-1]
        after = [each.holder_wins_after.value for each in self.tickets]
        return (
            f"Of {counted(len(self.tickets), 'ticket')}, {uneven:,} win{'s' * (uneven == 1)} too "
            f"often or too seldom: the holder of {best.name} wins {best.holder_wins.value:.0%} of "
            f"games, and that of {worst.name} {worst.holder_wins.value:.0%}. With the even points "
            f"below, all won {min(after):.0%} to {max(after):.0%} of fresh games."
        )

    def view(self) -> list[Block]:
        changed = [it for it in self.tickets if it.verdict != "even" or it.even_points != it.points]
        rows = [
            (
                it.name,
                f"{it.made.value:.0%}",
                as_percent(it.holder_wins, 0),
                it.verdict,
                f"{it.points:g}",
                f"{it.even_points:g}",
                as_percent(it.holder_wins_after, 0),
            )
            for it in changed
        ]
        columns = "Ticket", "Made", "Holder wins", "Verdict", "Points", "Even points", "Then wins"
        note = f"A ticket's holder usually wins {self.usual:.0%} of games."
        if len(rows) > _MOST_ROWS:
            rows = rows[: _MOST_ROWS // 2] + rows[-_MOST_ROWS // 2 :]
            note += f" Of {len(changed):,} tickets, these are the best and the worst."
        blocks: list[Block] = [Heading("Tickets and cities"), note]
        blocks += [Table(columns, rows)] if rows else []
        for verdict, cities in ("too often", self.cities), ("too seldom", self.cities[::-1]):
            if named := [
                f"{it.name} ({it.holder_wins.value:.0%})" for it in cities if it.verdict == verdict
            ]:
                blocks.append(f"Cities whose tickets win {verdict}: {listed(named)}.")
        return blocks
