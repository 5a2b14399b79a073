"""A simulated figure with its 95% interval."""

import math
from dataclasses import dataclass

from ludometry.core.data import Data

Z = 1.959964


@dataclass(frozen=True)
class Estimate(Data):
    """`value` from `samples` trials; `low` to `high` is its 95% confidence interval."""

    value: float
    low: float
    high: float
    samples: int

    def __str__(self) -> str:
        margin = (self.high - self.low) / 2
        digits = 3 if 0 < margin < 0.005 else 2
        return f"{self.value:.{digits}f} ± {math.ceil(margin * 10**digits) / 10**digits:.{digits}f}"


def estimate_mean(total: float, total_of_squares: float, samples: int) -> Estimate:
    """Use the normal approximation; it needs two samples."""
    mean = total / samples
    variance = max(0.0, total_of_squares - total * mean) / (samples - 1)
    margin = Z * math.sqrt(variance / samples)
    return Estimate(float(mean), float(mean - margin), float(mean + margin), samples)


def estimate_chance(hits: float, samples: int) -> Estimate:
    """Use Wilson's interval, which also holds near 0 and 1."""
    centre = (hits + Z * Z / 2) / (samples + Z * Z)
    margin = Z * math.sqrt(hits * (samples - hits) / samples + Z * Z / 4) / (samples + Z * Z)
    low = centre - margin if hits else 0.0
    high = centre + margin if hits < samples else 1.0
    return Estimate(hits / samples, low, high, samples)


def as_percent(chance: Estimate, digits: int = 1) -> str:
    """Show a chance with its interval.

    >>> as_percent(estimate_chance(50, 100))
    '50.0% (40.4-59.6)'
    """
    low, high = max(0, 100 * chance.low), min(100, 100 * chance.high)
    return f"{chance.value:.{digits}%} ({low:.{digits}f}-{high:.{digits}f})"
