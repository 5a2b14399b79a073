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


def chi_square_tail(statistic: float, freedom: int) -> float:
    """Give the chance of a chi-square at least so large (Abramowitz and Stegun, 26.4.4 and 5).

    SciPy has it too, but takes longer to load than a usual simulation takes to run.

    >>> from scipy.special import chdtrc
    >>> cases = [(0, 4), (3.8, 1), (9, 2), (170, 149), (400, 150), (15_200, 14_999)]
    >>> all(math.isclose(chi_square_tail(x, n), chdtrc(n, x)) for x, n in cases)
    True
    """
    if not (half := statistic / 2):
        return 1.0
    powers = (freedom / 2 - count for count in range(1, freedom // 2 + 1))
    terms = (math.exp(it * math.log(half) - half - math.lgamma(it + 1)) for it in powers)
    return min(1.0, math.fsum(terms) + freedom % 2 * math.erfc(math.sqrt(half)))
