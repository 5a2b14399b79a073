"""Which tickets and cities win too often or too seldom, and the points that would even them."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from ludometry.core.estimate import Estimate, estimate_chance
from ludometry.core.words import plain_number
from ludometry.maps.model import Ticket
from ludometry.maps.play.deck_odds import CityOdds, DeckOdds, TicketOdds, Verdict
from ludometry.maps.play.game import Hands, Reals, Tally, Trial
from ludometry.maps.play.runner import Runner

_LEAST_THAT_MATTERS = 0.02
_MOST_CHANGES = 100
_STEPS = (1, 2, 3, 5, 8, 10, 13)


class _Deals:
    """Games as arrays: a row is one ticket in the hand at one `seat`, a player of one game."""

    def __init__(self, hands: Sequence[Hands], tickets: Sequence[Ticket]) -> None:
        self.scores = np.array([game.scores for game in hands], float)
        rows = [
            (number * len(game.scores) + player, ticket, made)
            for number, game in enumerate(hands)
            for player, hand in enumerate(game.tickets)
            for ticket, made in hand.items()
        ]
        self.seat, self.ticket, self.made = np.array(rows, int).reshape(-1, 3).T
        self.points = np.array([ticket.points for ticket in tickets], float)
        self.held = self.by_ticket(np.ones(len(self.seat)))

    def by_ticket(self, values: Reals) -> Reals:
        return np.bincount(self.ticket, values, len(self.points)).astype(float)

    def shares(self, points: Reals) -> Reals:
        """Give each row's share of the win, had the same games been scored with these points."""
        change = (2 * self.made - 1) * (points - self.points)[self.ticket]
        changes = np.bincount(self.seat, change, self.scores.size)
        scores = self.scores + changes.reshape(self.scores.shape)
        best = scores == scores.max(axis=1, keepdims=True)
        return np.asarray((best / best.sum(axis=1, keepdims=True)).ravel()[self.seat])

    def chances(self) -> list[Estimate | None]:
        wins = self.by_ticket(self.shares(self.points)).tolist()
        held = self.held.astype(int).tolist()
        return [estimate_chance(won, n) if n else None for won, n in zip(wins, held, strict=True)]

    def _excess(self, points: Reals) -> Reals:
        """Give how much more often than usual each ticket's holder would have won."""
        shares = self.shares(points)
        return np.asarray(self.by_ticket(shares - shares.mean()) / np.maximum(self.held, 1))

    def even_points(self) -> Reals:
        """Change the points of the ticket that stands out most, for as long as that evens the deck.

        More points help a ticket that is usually made, and harm one that is not.
        """
        steps = max(1, round(float(np.median(self.points)) / 12)) * np.array(_STEPS)
        helps = np.sign(self.by_ticket(2.0 * self.made - 1))
        luck = 2 * self.shares(self.points).std() / np.sqrt(np.maximum(self.held, 1))
        slack = np.maximum(luck, _LEAST_THAT_MATTERS)
        points, excess = self.points, self._excess(self.points)
        is_stuck = np.zeros(len(points), bool)
        for _ in range(_MOST_CHANGES):
            beyond = np.where(is_stuck, 0, np.abs(excess) - slack)
            if beyond[worst := int(beyond.argmax())] <= 0:
                break
            tried = np.tile(points, (len(steps) + 1, 1))
            tried[1:, worst] -= steps * helps[worst] * np.sign(excess[worst])
            tried = np.maximum(tried, np.minimum(1, self.points))
            excesses = [excess, *map(self._excess, tried[1:])]
            best = int(np.argmin([each @ each for each in excesses]))
            points, excess, is_stuck[worst] = tried[best], excesses[best], best == 0
        return points


def _verdict(chance: Estimate, usual: float, judged: int) -> Verdict:
    """Allow for luck among so many that are judged at once, by Bonferroni's bound."""
    luck = NormalDist().inv_cdf(1 - 0.025 / judged) * (usual * (1 - usual) / chance.samples) ** 0.5
    if abs(chance.value - usual) <= max(luck, _LEAST_THAT_MATTERS):
        return "even"
    return "too often" if chance.value > usual else "too seldom"


def _cities(deals: _Deals, tickets: Sequence[Ticket], usual: float) -> list[CityOdds]:
    """A city's holder is a player with a ticket that ends there."""
    shares = deals.shares(deals.points)
    ends: dict[str, list[int]] = {}
    for number, ticket in enumerate(tickets):
        for city in ticket[:2]:
            ends.setdefault(city, []).append(number)
    found = []
    for city, own in ends.items():
        rows = np.flatnonzero(np.isin(deals.ticket, own))
        rows = rows[np.unique(deals.seat[rows], return_index=True)[1]]
        if len(rows):
            chance = estimate_chance(float(shares[rows].sum()), len(rows))
            found.append(CityOdds(city, chance, _verdict(chance, usual, len(ends))))
    return sorted(found, key=lambda each: -each.holder_wins.value)


def deck_odds(runner: Runner, trial: Trial, tally: Tally) -> DeckOdds | None:
    """Fit the points to the games played, and then play as many fresh games with those points."""
    deals = _Deals(tally.hands, trial.tickets)
    if not len(deals.seat):
        return None
    usual = float(deals.shares(deals.points).mean())
    points = list(map(plain_number, deals.even_points().tolist()))
    evened = tuple(it._replace(points=new) for it, new in zip(trial.tickets, points, strict=True))
    (fresh,) = runner.play([(replace(trial, tickets=evened), tally.games)])
    made = deals.by_ticket(deals.made.astype(float)).tolist()
    columns = trial.tickets, deals.chances(), made, points, _Deals(fresh.hands, evened).chances()
    tickets = [
        TicketOdds(
            regions=(ticket.start, ticket.end),
            points=ticket.points or 0,
            made=estimate_chance(times, chance.samples),
            holder_wins=chance,
            verdict=_verdict(chance, usual, len(points)),
            even_points=new,
            holder_wins_after=after,
        )
        for ticket, chance, times, new, after in zip(*columns, strict=True)
        if chance and after
    ]
    tickets.sort(key=lambda each: -each.holder_wins.value)
    return DeckOdds(usual, tuple(tickets), tuple(_cities(deals, trial.tickets, usual)))
