"""The list of offsets with the lowest score, proven.

Multiplying all offsets by a unit mod n only relabels the seats. So each list has a twin whose
smallest offset is a divisor d of n and whose other offsets s have gcd(s, n) >= d, and only those
are tried. Small offsets come first, because the best lists are usually among them.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import comb, gcd
from typing import NamedTuple

import numpy as np

from ludometry.assassins.designs.arrays import Ints
from ludometry.assassins.designs.circulant_kernel import NO_BOUND, scan
from ludometry.assassins.designs.design import Design, Ties, check_size, circulant
from ludometry.core.budget import Deadline
from ludometry.core.compiled import in_parallel
from ludometry.core.dice import Dice
from ludometry.core.notices import notify, progress

Offsets = tuple[int, ...]
_STEPS_IN_A_PIECE = 30_000_000
_STEPS_WITHOUT_COMPILING = 1_500_000


@dataclass
class Findings:
    """`tied` maps the lists with the best score to their distance sums, in the order met."""

    score: Fraction
    tied: dict[Offsets, int]
    least_by_self_distance: dict[int, tuple[int, Offsets]] = field(default_factory=dict)
    complete: bool = True


class _Piece(NamedTuple):
    """So many lists that start with this divisor, from this rank on."""

    divisor: int
    rank: int
    lists: int


class _Scanned(NamedTuple):
    lists: int
    tied: Ints
    least_sums: Ints
    least_lists: Ints


def best_circulant(
    players: int,
    targets: int,
    *,
    ties: Ties = "sum",
    seed: int = 0,
    budget: float | None = None,
    steps: int | None = None,
) -> Design:
    """Find the lowest score. Ties go to the smaller distance sum, then to smaller offsets.

    With `ties="random"`, every list with the lowest score is equally likely: Fisher's rule.
    """
    findings = search_offsets(players, targets, budget=budget, steps=steps)
    if not findings.complete and steps is None:
        notify("The budget ran out: this is the lowest score found, not a proven one.")
    if ties == "random":
        offsets = _any_tied_list(players, list(findings.tied), Dice(seed, "ties"))
    else:
        offsets = min(findings.tied, key=findings.tied.__getitem__)
    return replace(circulant(players, offsets), proven_optimal=findings.complete)


def multiples(players: int, offsets: Offsets) -> Ints:
    """List, once each, the lists that these offsets become when multiplied by a unit."""
    units = np.flatnonzero(np.gcd(np.arange(players), players) == 1)
    return np.unique(np.sort(np.outer(units, offsets) % players, axis=1), axis=0)


def _any_tied_list(players: int, tied: list[Offsets], dice: Dice) -> Offsets:
    """Pick uniformly among all multiples of the tied lists, by rejection."""
    met = set(tied)
    units = len(multiples(players, (1,)))
    while True:
        twins = [tuple(row) for row in multiples(players, dice.choice(tied)).tolist()]
        # Twins come up as often as the search met them, and should as often as there are twins.
        times_met = len(met.intersection(twins))
        if dice.below(units * times_met) < len(twins):
            return dice.choice(twins)


def search_offsets(
    players: int,
    targets: int,
    *,
    budget: float | None = None,
    steps: int | None = None,
    with_front: bool = False,
) -> Findings:
    """Search until done, or until the budget in seconds or, if given, in `steps` runs out."""
    check_size(players, targets)
    deadline = Deadline(budget)
    consecutive = tuple(range(1, targets + 1))
    first = circulant(players, consecutive)
    findings = Findings(first.score, {consecutive: first.distance_sum})
    if targets == 1:
        findings.least_by_self_distance[players] = first.distance_sum, consecutive
        return findings

    pools = _pools(players)
    lists = sum(comb(len(pool), targets - 1) for pool in pools.values())
    run = scan.choose(small=lists * players * targets <= _STEPS_WITHOUT_COMPILING)
    to_divisor = np.array([_unit_to_divisor(s, players) for s in range(players)], np.int64)
    piece_size = max(1, min(50_000, _STEPS_IN_A_PIECE // (players * targets)))

    def work(piece: _Piece) -> _Scanned:
        bound = np.array(findings.score.as_integer_ratio(), np.int64)
        least_sums = np.full(players + 1 if with_front else 0, NO_BOUND, np.int64)
        least_lists = np.zeros((len(least_sums), targets), np.int64)
        found = np.zeros((piece.lists, targets + 2), np.int64)
        ties = run(
            players=players,
            divisor=piece.divisor,
            pool=pools[piece.divisor],
            picks=_unrank(piece.rank, targets - 1, players),
            to_divisor=to_divisor,
            bound=bound,
            least_sums=least_sums,
            least_lists=least_lists,
            room=np.zeros((5, players + 1), np.int64),
            found=found,
        )
        return _Scanned(piece.lists, found[:ties], least_sums, least_lists)

    done = 0
    for scanned in in_parallel(work, _pieces(pools, targets, piece_size)):
        if not done:
            deadline = Deadline(budget)
        done += scanned.lists
        _merge(findings, scanned)
        progress("Searching offsets", done / lists)
        is_spent = deadline.passed if steps is None else done * players * targets > steps
        if is_spent:
            break
    findings.complete = done == lists
    return findings


def _pools(players: int) -> dict[int, Ints]:
    """For each divisor d that may start a list, give the offsets that may follow it."""
    common = np.gcd(np.arange(players), players)
    divisors = np.unique(common[1:]).tolist()
    # The first two with so large a gcd are 0 and d itself.
    return {d: np.flatnonzero(common >= d)[2:].astype(np.int64) for d in divisors}


def _pieces(pools: dict[int, Ints], targets: int, size: int) -> Iterator[_Piece]:
    """The first piece is a single list, so that a compile is over before the clock starts."""
    yield _Piece(divisor=1, rank=0, lists=1)
    for divisor, pool in pools.items():
        start = 1 if divisor == 1 else 0
        end = comb(len(pool), targets - 1)
        for rank in range(start, end, size):
            yield _Piece(divisor, rank, lists=min(size, end - rank))


def _merge(findings: Findings, scanned: _Scanned) -> None:
    if rows := scanned.tied.tolist():
        total, loop, *_ = rows[0]
        score = Fraction(total, loop)
        if score < findings.score:
            findings.score = score
            findings.tied = {}
        if score == findings.score:
            findings.tied.update({tuple(offsets): total for total, _, *offsets in rows})
    least = findings.least_by_self_distance
    for loop in np.flatnonzero(scanned.least_sums < NO_BOUND).tolist():
        total = int(scanned.least_sums[loop])
        if loop not in least or total < least[loop][0]:
            least[loop] = total, tuple(scanned.least_lists[loop].tolist())


def _unit_to_divisor(step: int, players: int) -> int:
    """Find a unit u with u * step = gcd(step, players), mod players."""
    period = players // gcd(step, players)
    unit = pow(step * period // players, -1, period)
    while gcd(unit, players) > 1:
        unit += period
    return unit


def _unrank(rank: int, size: int, most: int) -> Ints:
    """Give the combination at this place in colexicographic order."""
    picks = np.zeros(size, np.int64)
    for count in range(size, 0, -1):
        pick = bisect_right(range(most), rank, key=lambda top: comb(top, count)) - 1
        picks[count - 1] = pick
        rank -= comb(pick, count)
    return picks
