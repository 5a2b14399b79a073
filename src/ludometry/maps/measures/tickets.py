"""What a deck of tickets shows, in sentences and tables."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

from ludometry.core import limits
from ludometry.core.budget import Deadline
from ludometry.core.data import Data
from ludometry.core.view import Table
from ludometry.core.words import counted, listed, plain_number
from ludometry.errors import InputError, error_field
from ludometry.maps.measures.centrality import follow
from ludometry.maps.measures.traffic import BorderFigures, Remark, Traffic
from ludometry.maps.model import Map, Ticket
from ludometry.maps.movement import Movement, coasts_of
from ludometry.maps.network import Floats, NamePair, Network, Pair, network_of

Verdict = Literal["too much", "too little", "in line", "no path"]
_FEWEST_FOR_A_RATE = 5


@dataclass(frozen=True)
class TicketFigures(Data):
    """`length` is None if there is no path. `fitting_points` is that length at the deck's rate."""

    regions: NamePair
    points: float | None
    length: float | None
    fitting_points: float | None = None
    verdict: Verdict | None = None

    @property
    def name(self) -> str:
        return " – ".join(self.regions)

    @property
    def surplus(self) -> float:
        """The points beyond the fitting ones, or 0 if either is unknown."""
        if self.points is None or self.fitting_points is None:
            return 0
        return self.points - self.fitting_points


@dataclass(frozen=True)
class Deck:
    """The tickets that were followed, of the `size` given, and the points for a unit of length.

    The `rate` is the deck's median if it `has_own_rate`, and else 1.
    """

    tickets: tuple[TicketFigures, ...]
    size: int
    uses_costs: bool
    rate: float
    has_own_rate: bool

    def judged(self, verdict: Verdict) -> list[TicketFigures]:
        """List the tickets with this verdict, those farthest from their fitting points first."""
        chosen = (ticket for ticket in self.tickets if ticket.verdict == verdict)
        return sorted(chosen, key=lambda ticket: -abs(ticket.surplus))


def follow_tickets(
    whole: Map, usable: Map, movement: Movement, tickets: Iterable[Ticket], deadline: Deadline
) -> tuple[Deck, Floats]:
    """Also give, for each of the network's pairs, how many tickets' shortest paths cross it.

    A ticket with several shortest paths is split equally among them.
    """
    with error_field("tickets"):
        deck = _checked(whole, tickets)
    by_length = usable.has_costs and movement.weighted is not False
    network = network_of(usable, replace(movement, weighted=by_length))
    journeys = [_journey(whole, usable, network, ticket) for ticket in deck]
    found_lengths, crossing = follow(network, list(filter(None, journeys)), deadline)
    lengths, followed = iter(found_lengths.tolist()), []
    for (start, end, points), journey in zip(deck, journeys, strict=True):
        if (length := next(lengths, None) if journey else math.inf) is None:
            break
        shown = None if math.isinf(length) else plain_number(length)
        followed.append(TicketFigures((start, end), points, shown))
    rates = [each.points / each.length for each in followed if each.points and each.length]
    has_own_rate = len(rates) >= _FEWEST_FOR_A_RATE
    rate = plain_number(median(rates)) if has_own_rate else 1
    found = Deck(
        tickets=_with_verdicts(followed, rate),
        size=len(deck),
        uses_costs=network.weighted,
        rate=rate,
        has_own_rate=has_own_rate,
    )
    return found, crossing


def _checked(board: Map, tickets: Iterable[Ticket]) -> list[Ticket]:
    """Give the tickets with their regions spelt as on the map."""
    if isinstance(tickets, str):
        raise InputError("tickets are (from, to, points). Read a file of them with read_tickets.")
    deck = [Ticket(*ticket).on(board) for ticket in tickets]
    if not deck:
        raise InputError("there are no tickets.")
    limits.check_limit(len(deck), limits.TICKETS, "tickets")
    return deck


def _places(whole: Map, usable: Map, name: str) -> list[int]:
    """Find a region, or its coasts, in the usable part. It may not be there at all."""
    names = (name, *coasts_of(whole.region(name)))
    return [usable.places[each] for each in names if each in usable.places]


def _journey(whole: Map, usable: Map, network: Network, ticket: Ticket) -> Pair | None:
    """Give a ticket's ends by place. Of a region's coasts, the nearest counts."""
    starts, ends = _places(whole, usable, ticket.start), _places(whole, usable, ticket.end)
    if len(starts) * len(ends) <= 1:
        return (starts[0], ends[0]) if starts and ends else None
    row, column = divmod(int(network.distances(starts)[:, ends].argmin()), len(ends))
    return starts[row], ends[column]


def _with_verdicts(tickets: Sequence[TicketFigures], rate: float) -> tuple[TicketFigures, ...]:
    """Whole points may be half a point off, as by rounding; finer ones, a hundredth part."""
    are_whole = all(float(each.points or 0).is_integer() for each in tickets)

    def judged(ticket: TicketFigures) -> TicketFigures:
        if ticket.length is None:
            return replace(ticket, verdict="no path")
        fitting = plain_number(rate * ticket.length)
        ticket = replace(ticket, fitting_points=fitting)
        if ticket.points is None:
            return ticket
        if abs(ticket.surplus) <= (0.5 if are_whole else fitting / 100):
            return replace(ticket, verdict="in line")
        return replace(ticket, verdict="too much" if ticket.surplus > 0 else "too little")

    return tuple(map(judged, tickets))


_MOST_NAMED = 5


def ticket_remarks(deck: Deck, traffic: Traffic) -> list[Remark]:
    return [
        ("Contested routes", _contested(traffic)),
        *_pay(deck),
        *_left_out(deck, traffic),
        ("Model", _model(deck)),
    ]


def _figure(number: float | None) -> str:
    return "" if number is None else f"{round(number, 2):,.10g}"


def _contested(traffic: Traffic) -> str:
    def wanted(border: BorderFigures) -> str:
        tickets = counted(round(border.tickets or 0, 2), "ticket")
        return f"{border.name} ({tickets} for {counted(border.tracks, 'track')})"

    contested, count = traffic.contested(_MOST_NAMED), traffic.contested_count
    if not contested:
        return "None: no route is wanted by more tickets than it has tracks."
    if count == 1:
        return f"Only {wanted(contested[0])} is wanted by more tickets than it has tracks."
    return (
        f"{count:,} of {counted(len(traffic), 'route')} are wanted by more tickets than "
        f"they have tracks{', above all' if count > _MOST_NAMED else ':'} "
        f"{listed(map(wanted, contested))}."
    )


def _pay(deck: Deck) -> Iterator[Remark]:
    def paid(ticket: TicketFigures) -> str:
        points = counted(ticket.points or 0, "point")
        fitting = "" if deck.rate == 1 else f", worth {_figure(ticket.fitting_points)}"
        return f"{ticket.name} ({points} for a length of {_figure(ticket.length)}{fitting})"

    if all(ticket.points is None for ticket in deck.tickets):
        yield "Pay", "The tickets have no points, so their pay is not judged."
        return
    over, under = deck.judged("too much"), deck.judged("too little")
    for topic, tickets in (("Pay too much", over), ("Pay too little", under)):
        named = listed(map(paid, tickets), most=_MOST_NAMED)
        yield topic, f"{counted(len(tickets), 'ticket')}: {named}." if tickets else "None."


def _left_out(deck: Deck, traffic: Traffic) -> Iterator[Remark]:
    if stranded := deck.judged("no path"):
        names = listed((ticket.name for ticket in stranded), most=_MOST_NAMED)
        yield "No path", f"{names} cannot be completed."
    if unused := int((traffic.columns["tickets"] == 0).sum()):
        yield "Unwanted", f"On no ticket's shortest path: {counted(unused, 'route')}."


def _model(deck: Deck) -> str:
    tickets = counted(len(deck.tickets), "ticket")
    if len(deck.tickets) < deck.size:
        tickets = f"the first {len(deck.tickets):,} of {counted(deck.size, 'ticket')}"
    length = "adds up the routes' costs" if deck.uses_costs else "counts routes"
    text = (
        f"Shortest paths, not players: with {tickets} in play at once, each takes its shortest "
        f"path, split equally on a tie. A ticket's length {length}."
    )
    if any(ticket.points is not None for ticket in deck.tickets):
        why = "the deck's median" if deck.has_own_rate else "as so few tickets set no rate"
        text += f" Pay is held to {counted(float(f'{deck.rate:.3g}'), 'point')} a unit, {why}."
    return text


def contested_table(traffic: Traffic, most: int) -> Table:
    rows = [
        (
            each.name,
            f"{each.tickets:.2f}",
            str(each.tracks),
            f"{(each.tickets or 0) / each.tracks:.2f}",
        )
        for each in traffic.contested(most)
    ]
    return Table(("Contested route", "Tickets", "Tracks", "Per track"), rows)


def ticket_table(tickets: Iterable[TicketFigures], most: int) -> Table:
    """List the tickets, those that need a look first."""
    by_need = sorted(tickets, key=lambda each: (each.length is not None, -abs(each.surplus)))
    rows = [
        (
            each.name,
            *map(_figure, (each.points, each.length, each.fitting_points)),
            each.verdict or "",
        )
        for each in by_need[:most]
    ]
    return Table(("Ticket", "Points", "Length", "Fitting", "Verdict"), rows)
