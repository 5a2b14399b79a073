"""Finite groups of a given order, whose Cayley digraphs are the vertex-transitive designs tried.

Elements are numbered from 0, the identity, and multiplied in whole arrays at once.

    extension  An abelian group, twisted by a cyclic one. Most groups here are built so.
    turns      The order of that cyclic group.
    twist      A symmetry of the abelian group that is undone after `turns` repeats, as a table.
    unit       A number prime to n. Multiplying by it is a twist of Z_n.
    carry      What is added when the turns wrap round.

In names, Zn is cyclic, A:B is A twisted by B, and A.B is the same with a carry. The order in which
groups are listed is part of what a seed means.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import gcd
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ludometry.assassins.designs.arrays import Ints
from ludometry.core.dice import Dice

_LARGE_ORDER = 2000
_MOST_UNITS = 12
_MOST_UNITS_IF_LARGE = 2
_MOST_VECTORS = 3000
_MATRICES_TRIED = 16


class Group(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def order(self) -> int: ...

    def times(self, left: Ints, right: Ints) -> Ints: ...


@dataclass(frozen=True, eq=False)
class Extension:
    """Pairs (x, y) with (x, y)(u, v) = (x + twist^y(u), y + v), numbered x + y * |A|.

    x lies in A, a product of cyclic groups with these `moduli`, and y in Z_k. `twists[y]` is
    twist^y as a table. When y + v wraps, `carry` is added too; 0 makes it a semidirect product.
    """

    name: str
    moduli: tuple[int, ...]
    twists: Ints
    carry: int = 0

    @property
    def order(self) -> int:
        return int(self.twists.size)

    def times(self, left: Ints, right: Ints) -> Ints:
        turns, size = self.twists.shape
        y, x = np.divmod(left, size)
        v, u = np.divmod(right, size)
        wraps = y + v >= turns
        turn = y + v - turns * wraps
        return np.asarray(self._add(x, self.twists[y, u], wraps) + turn * size)

    def _add(self, left: Ints, right: Ints, wraps: NDArray[np.bool_]) -> Ints:
        """Add in A, whose elements have a digit for each modulus. Only a cyclic A has a carry."""
        if len(self.moduli) == 1:
            return (left + right + self.carry * wraps) % self.moduli[0]
        total = np.zeros(wraps.shape, np.int64)
        step = 1
        for modulus in self.moduli:
            total += (left // step + right // step) % modulus * step
            step *= modulus
        return total


@dataclass(frozen=True, eq=False)
class TableGroup:
    """The direct product of a group, given by its table, with a cyclic group."""

    name: str
    table: Ints
    cycle: int

    @property
    def order(self) -> int:
        return len(self.table) * self.cycle

    def times(self, left: Ints, right: Ints) -> Ints:
        size = len(self.table)
        y, x = np.divmod(left, size)
        v, u = np.divmod(right, size)
        return np.asarray(self.table[x, u] + (y + v) % self.cycle * size)


def cyclic(order: int) -> Group:
    return Extension(f"Z{order}", (order,), np.arange(order)[None, :])


def metacyclic(size: int, turns: int, unit: int, carry: int = 0) -> Group:
    """Build Z_size twisted by Z_turns, where unit ** turns = 1 (mod size)."""
    powers = np.array([pow(unit, y, size) for y in range(turns)])
    name = f"Z{size}{'.' if carry else ':'}Z{turns} (a={unit})"
    return Extension(name, (size,), np.outer(powers, np.arange(size)) % size, carry)


def non_abelian_groups(order: int) -> list[Group]:
    """List the groups that we can build. Some are the same group twice, and some are missing."""
    return [*_metacyclic_groups(order), *_matrix_extensions(order), *_matrix_groups(order)]


def _divisors(number: int) -> list[int]:
    return [d for d in range(1, number + 1) if number % d == 0]


def _roots_of_unity(size: int, turns: int) -> list[int]:
    """List units a with a ** turns = 1, one for each subgroup generated, longest first."""
    found: dict[int, int] = {}
    covered = set()
    for unit in range(2, size):
        if unit not in covered and pow(unit, turns, size) == 1:
            cycle = [unit]
            while cycle[-1] != 1:
                cycle.append(cycle[-1] * unit % size)
            covered |= {power for at, power in enumerate(cycle, 1) if gcd(at, len(cycle)) == 1}
            found[unit] = len(cycle)
    return sorted(found, key=lambda unit: -found[unit])


def _metacyclic_groups(order: int) -> Iterator[Group]:
    most_units = _MOST_UNITS if order < _LARGE_ORDER else _MOST_UNITS_IF_LARGE
    for size in _divisors(order)[1:-1]:
        turns = order // size
        for unit in _roots_of_unity(size, turns)[:most_units]:
            yield metacyclic(size, turns, unit)
            if size % 2 == 0 and turns % 2 == 0:
                yield metacyclic(size, turns, unit, carry=size // 2)


def _matrix_extensions(order: int) -> Iterator[Group]:
    """Go through the ways to write the order as base ** rank * extra * turns."""
    dice = Dice("groups", order)
    for base, rank in product(_divisors(order)[1:], (2, 3, 4)):
        vectors = base**rank
        if order % vectors or vectors > _MOST_VECTORS:
            continue
        for turns in _divisors(order // vectors)[1:]:
            extra = order // vectors // turns
            if order < _LARGE_ORDER or extra == 1:
                yield from _twisted_vectors(base, rank, extra, turns, dice)


def _twisted_vectors(base: int, rank: int, extra: int, turns: int, dice: Dice) -> Iterator[Group]:
    """Twist (Z_base)^rank x Z_extra by a matrix on the first part and a unit on the second.

    Twists whose powers have equally many fixed points are taken for the same.
    """
    name = f"Z{base}^{rank}" if extra == 1 else f"(Z{base}^{rank} x Z{extra})"
    moduli = (base,) * rank + (extra,)
    units = [1, *_roots_of_unity(extra, turns)]
    seen = set()
    for _ in range(_MATRICES_TRIED):
        on_vectors = _random_twist(base, rank, turns, dice)
        on_extra = np.arange(extra) * dice.choice(units) % extra
        if on_vectors is None:
            continue
        twist = (on_vectors + on_extra[:, None] * len(on_vectors)).ravel()
        twists = _powers(twist, turns)
        fixed_points = tuple((twists == twists[0]).sum(axis=1).tolist())
        if fixed_points not in seen:
            seen.add(fixed_points)
            yield Extension(f"{name}:Z{turns}", moduli, twists)


def _powers(twist: Ints, count: int) -> Ints:
    powers = [np.arange(len(twist))]
    for _ in range(count - 1):
        powers.append(twist[powers[-1]])
    return np.array(powers)


def _random_twist(base: int, rank: int, turns: int, dice: Dice) -> Ints | None:
    """Roll a matrix and give, as a table, a power of it whose order divides `turns`, if any."""
    basis = base ** np.arange(rank)
    identity = np.arange(base**rank)
    vectors = identity[:, None] // basis % base
    matrix = np.array([[dice.below(base) for _ in range(rank)] for _ in range(rank)])
    table = (vectors @ matrix % base) @ basis
    is_singular = np.count_nonzero(table == 0) > 1
    if is_singular:
        return None
    image = table[basis]
    period = 1
    while (image != basis).any():
        image = table[image]
        period += 1
    if gcd(period, turns) == 1:
        return None
    power = identity
    for _ in range(period // gcd(period, turns)):
        power = table[power]
    return power


def _matrix_groups(order: int) -> Iterator[Group]:
    """Give groups of 2 x 2 matrices mod a prime, each times a cyclic group."""
    for prime in (3, 5, 7):
        special = prime**3 - prime
        kinds = {"PSL": special // 2, "SL": special, "PGL": special}
        if prime == 3:
            kinds["GL"] = 2 * special
        for kind, size in kinds.items():
            if order % size == 0:
                cycle = order // size
                name = f"{kind}(2,{prime})" + (f" x Z{cycle}" if cycle > 1 else "")
                yield TableGroup(name, _matrix_table(kind, prime), cycle)


def _matrix_table(kind: str, prime: int) -> Ints:
    """A matrix's code has its entries as digits. In PSL and PGL, where the multiples of a matrix
    are one element, the least of their codes stands for all."""
    digits = prime ** np.arange(4)
    matrices = (np.arange(prime**4)[:, None] // digits % prime).reshape(-1, 2, 2)

    def code_of(some: Ints) -> Ints:
        return np.asarray((some % prime).reshape(*some.shape[:-2], 4) @ digits)

    a, b, c, d = matrices.reshape(-1, 4).T
    determinants = (a * d - b * c) % prime
    allowed = determinants == 1 if kind.endswith("SL") else determinants > 0
    scalars = {"PSL": [1, prime - 1], "PGL": list(range(1, prime))}.get(kind, [1])
    least_code = np.min([code_of(matrices * scalar) for scalar in scalars], axis=0)
    identity = least_code[code_of(np.eye(2, dtype=np.int64))]
    codes = np.array([identity, *sorted(set(least_code[allowed].tolist()) - {identity})])
    element_of_code = np.zeros(prime**4, np.int64)
    element_of_code[codes] = np.arange(len(codes))
    products = matrices[codes][:, None] @ matrices[codes][None, :]
    return np.asarray(element_of_code[least_code[code_of(products)]])


def cayley_targets(group: Group, generators: Ints) -> Ints:
    """For each row of generators, tabulate the design in which seat g hunts g * s."""
    return group.times(np.arange(group.order)[None, :, None], generators[:, None, :])
