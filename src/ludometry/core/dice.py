"""Randomness from a seed that is the same on every machine and in every Python."""

import hashlib
import secrets
import string
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def fresh_seed() -> int:
    """Pick a seed that nobody can guess and that JSON readers keep exact."""
    return secrets.randbits(48)


def fresh_key() -> str:
    """Make a secret of 130 bits for a link. It has no punctuation, which mail programs cut off."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(22))


class Dice:
    """Roll number i (from 0) is SHA-256 of the text "SEED:i", read as a big-endian integer.

    >>> Dice(7).shuffled("ABCD") == Dice(7).shuffled("ABCD")
    True
    """

    def __init__(self, *seed: int | str) -> None:
        self._seed = "/".join(map(str, seed))
        self._rolls = 0

    def below(self, bound: int) -> int:
        digest = hashlib.sha256(f"{self._seed}:{self._rolls}".encode()).digest()
        self._rolls += 1
        return int.from_bytes(digest, "big") % bound

    def chance(self, share: float) -> bool:
        return self.below(2**53) < share * 2**53

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Shuffle by Fisher and Yates' method, from the last place down."""
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order
