"""The search for the design that plays best, and how much work it gets."""

import numpy as np

from ludometry.assassins.designs.cayley_search import best_transitive
from ludometry.assassins.designs.clean_kills_kernel import clean_kills
from ludometry.assassins.designs.design import Design, FamilyName, check_size
from ludometry.assassins.designs.regular_designs import best_regular
from ludometry.assassins.designs.selection import MOST_PLAYERS_UNCOMPILED, Selection
from ludometry.assassins.designs.table import only_design
from ludometry.core.budget import DEFAULT_SECONDS
from ludometry.core.notices import notify

GAMES = 20_000
"""How many games measure a design. None of them was played in its search."""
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
    if family == "any" and (only := only_design(players, targets)):
        return only
    work = int(effort * _WORK_PER_SECOND * min(1, players**2 / _PLAYERS_FOR_FULL_WORK**2))
    if players <= MOST_PLAYERS_UNCOMPILED:
        work = min(work, _UNCOMPILED_WORK_PER_PLAYER * players)
    selection = Selection(players, targets, seed=seed, work=max(work, 1), seconds=seconds)
    found = best_transitive(selection) if family == "any" else best_regular(selection)
    if selection.cut_short:
        notify("The time ran out before the work was done, so this seed may not repeat the design.")
    return found


def mean_clean_kills(design: Design, games: int = GAMES) -> float:
    [[kills, _]] = clean_kills.fast(np.array([design.targets], np.int64), games, 0, True, 0)
    return round(int(kills) / games, 2)
