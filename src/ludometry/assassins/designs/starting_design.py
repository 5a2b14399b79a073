"""The design with which a game starts, or starts afresh."""

from ludometry.assassins.designs.design import Design, FamilyName, Rule
from ludometry.core.budget import DEFAULT_SECONDS


def opening_design(
    players: int,
    targets: int,
    rule: Rule,
    seed: int,
    family: FamilyName = "any",
    *,
    budget: float | None = None,
) -> Design:
    """Rematch soon reshapes any design, so it gets a short search, and one without triangles."""
    from ludometry.assassins.designs.circulant_search import best_circulant
    from ludometry.assassins.designs.search import search_by_play

    if family != "circulant":
        effort = 1.5 if rule == "rematch" else DEFAULT_SECONDS
        effort = min(effort, budget or effort)
        design = search_by_play(
            players, targets, family=family, seed=seed, effort=effort, seconds=budget
        )
        has_triangles = design.self_distance <= 3
        can_avoid_them = family != "regular" and players > 3 * targets
        if rule == "inherit" or not (has_triangles and can_avoid_them):
            return design
    return best_circulant(players, targets, steps=10**9, budget=budget)
