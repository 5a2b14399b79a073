"""What a deck of tickets shows, in sentences and tables."""

from collections.abc import Iterable, Iterator

from ludometry.core.view import Table
from ludometry.core.words import counted, listed
from ludometry.maps.measures.traffic.borders import BorderFigures, Remark, Traffic
from ludometry.maps.measures.traffic.tickets import Deck, TicketFigures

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

    contested = traffic.contested()
    if not contested:
        return "None: no route is wanted by more tickets than it has tracks."
    if len(contested) == 1:
        return f"Only {wanted(contested[0])} is wanted by more tickets than it has tracks."
    return (
        f"{len(contested):,} of {counted(len(traffic), 'route')} are wanted by more tickets than "
        f"they have tracks{', above all' if len(contested) > _MOST_NAMED else ':'} "
        f"{listed(map(wanted, contested[:_MOST_NAMED]))}."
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
        for each in traffic.contested()[:most]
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
