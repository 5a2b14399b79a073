"""The search for the most equal shares, in NumPy so that no map waits for a compile.

candidate  a region that may be a start, known by its row in the distances
set        one candidate for each player; `sets` has a set, or the beginning of one, in each row
gap        the distance between two candidates, in the shorter direction
allowed    whether two candidates lie far enough apart to be in one set
rank       a distance's position among all the distinct ones; `far` is the rank of "no way"
holding    the weight of a start's regions, in units so small that any split of a region is whole
spread     a set's largest holding less its smallest

Every set is tried, in batches. If there are too many, climbs from random sets come first.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ludometry.core.budget import Deadline
from ludometry.core.notices import progress
from ludometry.maps.network import Floats

Sets = NDArray[np.intp]
_CELLS_AT_ONCE = 2_000_000
_CELLS_TRIED_IN_FULL = 2_500_000_000
_EXTENSIONS_AT_ONCE = 200_000
_SHARE_SPENT_CLIMBING = 0.7
_LAST_TRIES = 20
_MOST_WEIGHT = 10**9


def whole_weights(weights: Floats) -> tuple[NDArray[np.int64], bool]:
    """Scale weights to whole numbers whose holdings cannot overflow, and say if none is rounded."""
    scale = 10.0 ** math.floor(math.log10(_MOST_WEIGHT / np.abs(weights).sum()))
    whole = np.round(weights * scale).astype(np.int64)
    are_exact = np.allclose(whole, weights * scale, rtol=1e-12, atol=0)
    return whole // np.gcd.reduce(whole), bool(are_exact)


def holdings(
    distances: NDArray[np.generic], far: float, weights: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    """From distances[start, region, set], give each start's regions in units of 1 / lcm(1..K)."""
    players = len(distances)
    unit = math.lcm(*range(1, players + 1))
    nearest = distances.min(axis=0)
    holds = distances == nearest
    holder_counts = holds.sum(axis=0, dtype=np.uint8)
    # The narrowest types that hold the numbers are the fastest.
    part_by_count = (unit // np.maximum(1, np.arange(players + 1))).astype(np.min_scalar_type(unit))
    total_type = np.uint32 if players < 11 else np.int64
    is_reached = nearest < far
    worth = part_by_count[holder_counts] * is_reached  # Masks, as `holds` does below.
    if weights is not None:
        return np.asarray((holds * (worth * weights[:, None])).sum(axis=1), np.int64)
    return np.asarray((holds * worth).sum(axis=1, dtype=total_type), np.int64)


class ShareSearch:
    """Picks rows of `distances`, which run from each candidate start to every region."""

    def __init__(
        self,
        distances: Floats,
        weights: NDArray[np.int64],
        candidates: Sets,
        players: int,
        too_close: NDArray[np.bool_],
    ) -> None:
        between = distances[:, candidates]
        self._gaps = np.minimum(between, between.T)
        if not weights.all():
            distances, weights = distances[:, weights != 0], weights[weights != 0]
        self._weights = None if (weights == 1).all() else weights
        # Only the order of distances matters, and small integers compare the fastest.
        values = np.unique(distances)
        self._far = int(np.isfinite(values).sum())
        self._ranks = np.searchsorted(values, distances.T).astype(np.min_scalar_type(len(values)))
        self._allowed = ~too_close & ~np.eye(len(candidates), dtype=bool)
        self._candidates = len(candidates)
        self._players = players
        self._cells_in_a_set = players * len(self._ranks)
        self._batch = max(1, _CELLS_AT_ONCE // self._cells_in_a_set)
        self._best_spread = math.inf
        self._best_gap = 0.0
        self.best: Sets | None = None

    def run(self, deadline: Deadline, seed: int) -> bool:
        """Search, and say whether every set was tried or excluded."""
        random = np.random.default_rng(seed)
        cells = math.comb(self._candidates, self._players) * self._cells_in_a_set
        if cells > _CELLS_TRIED_IN_FULL:
            climbing = deadline.part(_SHARE_SPENT_CLIMBING)
            while not climbing.passed:
                self._climb(random, climbing)
                progress("Searching starts", deadline.spent)
        single_starts = np.arange(self._candidates)[:, None]
        for sets in self._completions(single_starts):
            if deadline.passed:
                self._settle_for_any(random)
                return False
            progress("Searching starts", deadline.spent)
            if self._are_whole(sets):
                self._judge(sets)
        return True

    def _settle_for_any(self, random: np.random.Generator) -> None:
        """If time ran out before any set was judged, take a random one."""
        for _ in range(_LAST_TRIES):
            if self.best is None and (chosen := self._random_set(random)) is not None:
                self._judge(chosen[None, :])

    def _are_whole(self, sets: Sets) -> bool:
        return bool(sets.shape[1] == self._players)

    def _completions(self, sets: Sets) -> Iterator[Sets]:
        """Yield batches of sets, each in rising order and far enough apart.

        Partial sets are yielded too, so that the caller sees the clock even if none is completed.
        """
        whole = self._are_whole(sets)
        step = self._batch if whole else max(1, _EXTENSIONS_AT_ONCE // self._candidates)
        for first in range(0, len(sets), step):
            batch = sets[first : first + step]
            yield batch
            if not whole:
                yield from self._completions(self._extended(batch))

    def _extended(self, sets: Sets) -> Sets:
        """Add one more start to each set, in every way that might still be completed."""
        comes_later = np.arange(self._candidates) > sets[:, -1:]
        free = self._allowed[sets].all(axis=1) & comes_later
        missing = self._players - sets.shape[1]
        free[free.sum(axis=1) < missing] = False
        rows, added = np.nonzero(free)
        return np.column_stack([sets[rows], added])

    def _judge(self, sets: Sets) -> NDArray[np.int64]:
        """Note the best of these sets, and give all their holdings."""
        ranks = np.stack([self._ranks.take(column, axis=1) for column in sets.T])
        held = holdings(ranks, self._far, self._weights)
        spreads = held.max(axis=0) - held.min(axis=0)
        least = spreads.min()
        if least <= self._best_spread:
            self._keep_widest(sets[spreads == least], float(least))
        return held

    def _keep_widest(self, sets: Sets, spread: float) -> None:
        """Of sets with one spread, keep that whose starts lie farthest apart, if it is a record."""
        one, other = np.triu_indices(self._players, 1)
        least_gaps = self._gaps[sets[:, one], sets[:, other]].min(axis=1)
        gap = float(least_gaps.max())
        if spread < self._best_spread or gap > self._best_gap:
            self._best_spread = spread
            self._best_gap = gap
            self.best = np.sort(sets[least_gaps.argmax()])
            if spread == 0:  # Only a set that lies farther apart can now do better.
                self._allowed &= self._gaps > gap

    def _climb(self, random: np.random.Generator, deadline: Deadline) -> None:
        """From a random set, move one start at a time to where the holdings vary least."""
        current = self._random_set(random)
        if current is None:
            return
        least_variance = math.inf
        idle_moves = 0
        while idle_moves < self._players and not deadline.passed:
            # The moved start goes to the end of the set, so that each has its turn.
            moved, kept = current[0], current[1:]
            places = self._destinations(moved, kept, random)
            if not len(places):
                return
            sets = np.column_stack([np.tile(kept, (len(places), 1)), places])
            variances = self._judge(sets).var(axis=0)
            current = sets[variances.argmin()]
            if variances.min() < least_variance:
                least_variance = variances.min()
                idle_moves = 0
            else:
                idle_moves += 1

    def _random_set(self, random: np.random.Generator) -> Sets | None:
        """Give None if the first starts drawn leave no room for the rest."""
        chosen: list[int] = []
        free = np.ones(self._candidates, bool)
        while len(chosen) < self._players:
            if not free.any():
                return None
            chosen.append(random.choice(np.flatnonzero(free)))
            free &= self._allowed[chosen[-1]]
        return np.array(chosen)

    def _destinations(self, moved: int, kept: Sets, random: np.random.Generator) -> Sets:
        """List where a start may go. Of too many, take half nearby and half at random."""
        places = np.flatnonzero(self._allowed[kept].all(axis=0))
        most = max(16, self._batch // 2)
        if len(places) <= most:
            return places
        by_gap = places[np.argsort(self._gaps[moved, places])]
        return np.concatenate([by_gap[: most // 2], random.choice(by_gap, most // 2)])
