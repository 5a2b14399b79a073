"""How many mistyped borders the check finds, when they are planted in third-party maps."""

import random
from dataclasses import replace

from benchmarks.harness import Line, corpus
from ludometry.core.estimate import as_percent, estimate_chance
from ludometry.maps import Border, read_map
from ludometry.maps.measures.geometry_checks import long_borders
from ludometry.maps.network import network_of

PLANTED_EACH = 100


def placed_maps(shared):
    """Give the games' maps that have positions, in two halves: to tune on, and to report."""
    files = shared / "maps" / "files"
    patterns = "conquest/*.map", "domination/*.map", "triplea/*/*.xml"
    boards = [read_map(file) for pattern in patterns for file in sorted(files.glob(pattern))]
    placed = [board for board in boards if all(region.position for region in board.regions)]
    return placed[::2], placed[1::2]


def with_typo(board, dice):
    """Move one end of a border to any region that the other end does not border."""
    kept, meant = dice.sample(dice.choice(board.pairs), 2)
    strangers = set(range(len(board.regions))) - board.adjacent[kept] - {kept}
    kept, meant, typed = (board.names[at] for at in (kept, meant, dice.choice(sorted(strangers))))
    others = [each for each in board.borders if {each.source, each.target} != {kept, meant}]
    return replace(board, borders=(*others, Border(kept, typed))), {kept, typed}


def recall(boards):
    """Count the planted borders that are found, and the findings about any other border."""
    dice = random.Random(1)
    found = false = 0
    for board in boards:
        for _ in range(PLANTED_EACH):
            spoiled, ends = with_typo(board, dice)
            named = [set(each.regions) for each in long_borders(spoiled, network_of(spoiled))]
            found += named.count(ends)
            false += len(named) - named.count(ends)
    return found, false


def checking():
    if not corpus():
        yield Line("Finding mistyped borders", "skipped: LUDOMETRY_CORPUS is not set", "")
        return
    for half, boards in zip(("tuning", "other"), placed_maps(corpus()), strict=True):
        found, false = recall(boards)
        share = as_percent(estimate_chance(found, PLANTED_EACH * len(boards)))
        yield Line(
            f"Mistyped borders, {len(boards)} {half} maps", f"{share} found", f"{false} false"
        )


ALL = {checking: None}
