"""Colours, as "#rrggbb", and the scales that turn figures into them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ludometry.drawing.theme import INK

DEPTH = ("#fdfbdc", "#cdebb4", "#7fcdbb", "#3aa6c2", "#2a64a8", "#1f3078")
HEAT = ("#fff6d6", "#fed277", "#fb9a3f", "#e8492b", "#a50f26")
_SHADES = 100


def channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _written(parts: Iterable[float]) -> str:
    return "#" + bytes(map(round, parts)).hex()


def tint(colour: str, strength: float) -> str:
    """Thin a colour with white.

    >>> tint("#0000ff", 0.2)
    '#ccccff'
    """
    return mixed("#ffffff", colour, strength)


def mixed(one: str, other: str, share: float) -> str:
    return _written(
        a + share * (b - a) for a, b in zip(channels(one), channels(other), strict=True)
    )


@cache
def ink_on(fill: str) -> str:
    """Choose the dark or the white, whichever reads better on a colour."""
    light = (np.array(list(channels(fill))) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    return INK if light > 0.24 else "#ffffff"


@dataclass(frozen=True)
class Scale:
    """Runs through `colours` from `low` to `high`. A `power` below 1 spreads the low figures."""

    caption: str
    low: float
    high: float
    colours: Sequence[str] = DEPTH
    power: float = 1

    @cached_property
    def shades(self) -> list[str]:
        stops = np.linspace(0, _SHADES - 1, len(self.colours))
        parts = zip(*map(channels, self.colours), strict=True)
        between = (np.interp(range(_SHADES), stops, part) for part in parts)
        return list(map(_written, zip(*between, strict=True)))

    def share(self, value: float) -> float:
        return math.pow(max(0, value - self.low) / (self.high - self.low), self.power)

    def shade(self, value: float) -> str:
        return self.shades[round(self.share(value) * (_SHADES - 1))]


def ticks(low: float, high: float, most: int = 5, least_step: float = 0) -> list[float]:
    """Give round figures in a range, about `most` steps across it at most.

    >>> ticks(0, 7)
    [0, 2, 4, 6]
    """
    wanted = max((high - low) / most, least_step)
    unit = 10 ** math.floor(math.log10(wanted))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= wanted)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
