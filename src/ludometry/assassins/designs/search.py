"""The best design of a family, and how much work its search gets."""

from dataclasses import replace
from typing import get_args

from ludometry.assassins.designs.cayley_search import best_transitive
from ludometry.assassins.designs.circulant_search import Ties, best_circulant
from ludometry.assassins.designs.design import Design, FamilyName, check_size, circulant
from ludometry.assassins.designs.regular_designs import best_regular
from ludometry.assassins.designs.selection import MOST_PLAYERS_UNCOMPILED, Selection
from ludometry.core.budget import DEFAULT_SECONDS, check_budget
from ludometry.core.notices import notify
from ludometry.errors import InputError

_WORK_PER_SECOND = 20_000_000
_PLAYERS_FOR_FULL_WORK = 80
_UNCOMPILED_WORK_PER_PLAYER = 12_000


def search_by_play(
    players: int,
    targets: int,
    *,
    family: FamilyName = "any",
    seed: int = 0,
    effort: float = DEFAULT_SECONDS,
    seconds: float | None = None,
) -> Design:
    """Do the work of `effort` nominal seconds, or less for a small game, which needs less."""
    check_size(players, targets)
    if family == "any" and targets in (1, players - 1):  # There is only one such design.
        return replace(circulant(players, range(1, targets + 1)), proven_optimal=True)
    work = int(effort * _WORK_PER_SECOND * min(1, players**2 / _PLAYERS_FOR_FULL_WORK**2))
    if players <= MOST_PLAYERS_UNCOMPILED:
        work = min(work, _UNCOMPILED_WORK_PER_PLAYER * players)
    selection = Selection(players, targets, seed=seed, work=max(work, 1), seconds=seconds)
    found = best_transitive(selection) if family == "any" else best_regular(selection)
    if selection.cut_short:
        notify("The time ran out before the work was done, so this seed may not repeat the design.")
    return found


def best_design(
    players: int,
    targets: int = 3,
    *,
    family: FamilyName = "any",
    seed: int = 0,
    ties: Ties = "sum",
    budget: float | None = None,
) -> Design:
    """Find the best design of a family.

    - "any": the vertex-transitive design with the most clean kills that the search finds. It has
      no mutual targets if there are more than 2t players.
    - "circulant": the lowest score, proven. `ties="random"` is Fisher's rule for equal scores.
    - "regular": as "any", but the seats are not all alike. It helps where no group does.

    Searches by play turn their budget into work, so a seed gives one design on every machine.

    >>> best_design(10, 3, family="circulant").score
    Fraction(9, 2)
    """
    choices = "family is any, circulant or regular, and ties is sum or random."
    if ties not in get_args(Ties):
        raise InputError(choices, field="ties")
    if family not in get_args(FamilyName):
        raise InputError(choices, field="family")
    if family == "circulant":
        return best_circulant(players, targets, ties=ties, seed=seed, budget=budget)
    if ties != "sum":
        raise InputError(
            "ties are between equal scores, which only the circulant family has.",
            code="ties_need_circulant",
            field="ties",
        )
    effort = DEFAULT_SECONDS if budget is None else check_budget(budget)
    return search_by_play(players, targets, family=family, seed=seed, effort=effort, seconds=budget)
