"""The design with which a game starts, or starts afresh."""

from ludometry.assassins.design import Rule, Targets


def opening_design(players: int, targets: int, rule: Rule, seed: int) -> Targets:
    """Rematch soon reshapes any design, so it gets a short search, and one without triangles."""
    from ludometry.assassins.circulant_search import best_circulant
    from ludometry.assassins.designer import search_by_play

    if rule == "inherit":
        return search_by_play(players, targets, seed=seed).targets
    design = search_by_play(players, targets, seed=seed, effort=1.5)
    if design.self_distance <= 3 and players > 3 * targets:
        design = best_circulant(players, targets, steps=10**8)
    return design.targets
