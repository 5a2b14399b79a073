"""Choosing a design: from the table where it has one, and otherwise by a search.

The searches load NumPy, so they are imported only when they are needed.
"""

from typing import get_args

from ludometry.assassins.designs.design import Design, FamilyName, Rule, Ties, check_size, circulant
from ludometry.assassins.designs.table import tabled_design
from ludometry.core.budget import DEFAULT_SECONDS, check_budget
from ludometry.errors import InputError

_EFFORT_UNDER_REMATCH = 1.5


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

    - "any": the vertex-transitive design with the most clean kills that we know. It has no mutual
      targets if there are more than 2t players. It comes from the packaged table, unless the size
      is not there, or a `budget` of over 10 seconds finds a better one.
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
        from ludometry.assassins.designs.circulant_search import best_circulant

        return best_circulant(players, targets, ties=ties, seed=seed, budget=budget)
    if ties != "sum":
        raise InputError(
            "ties are between equal scores, which only the circulant family has.",
            code="ties_need_circulant",
            field="ties",
        )
    effort = DEFAULT_SECONDS if budget is None else check_budget(budget)
    return _by_play(players, targets, family, seed, effort, budget)


def _by_play(
    players: int, targets: int, family: FamilyName, seed: int, effort: float, seconds: float | None
) -> Design:
    tabled = tabled_design(players, targets) if family == "any" else None
    if tabled and (effort <= DEFAULT_SECONDS or tabled.proven_optimal):
        return tabled
    from ludometry.assassins.designs.search import mean_clean_kills, search_by_play

    found = search_by_play(
        players, targets, family=family, seed=seed, effort=effort, seconds=seconds
    )
    return max(tabled, found, key=mean_clean_kills) if tabled else found


def opening_design(
    players: int,
    targets: int,
    rule: Rule,
    seed: int,
    family: FamilyName = "any",
    *,
    budget: float | None = None,
    effort: float = DEFAULT_SECONDS,
) -> Design:
    """Give the design with which a game starts. A search does the work of `effort` seconds.

    Rematch soon reshapes any design. So it is worth no search, and only needs to have no triangles.
    """
    if family == "circulant":
        from ludometry.assassins.designs.circulant_search import best_circulant

        return best_circulant(players, targets, steps=10**9, budget=budget)
    if rule == "inherit" or family == "regular":
        effort = min(effort if rule == "inherit" else _EFFORT_UNDER_REMATCH, budget or effort)
        return _by_play(players, targets, family, seed, effort, budget)
    tabled = tabled_design(players, targets)
    if tabled and (tabled.self_distance > 3 or players <= 3 * targets):
        return tabled
    return spread_circulant(players, targets)


def spread_circulant(players: int, targets: int) -> Design:
    """Space the offsets evenly in ratio. All are under a third of the ring, if there is room, so
    that no three players hunt each other in a circle.

    >>> spread_circulant(1000, 3).offsets
    (1, 10, 100)
    """
    check_size(players, targets)
    largest = max(1, min(players ** (1 - 1 / targets), (players - 1) // 3))
    steps = (round(largest ** (at / max(1, targets - 1))) for at in range(targets))
    offsets = [0]
    for step in steps:
        offsets.append(max(step, offsets[-1] + 1))
    return circulant(players, offsets[1:])
