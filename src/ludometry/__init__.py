"""The mathematics of games, as tools.

The three tools are `ludometry.assassins`, `ludometry.hacking` and `ludometry.maps`.
The names in each one's `__all__` are public; everything else may change.
"""

from ludometry.core.estimate import Estimate
from ludometry.errors import ImpossibleError, InputError, LudometryError

__version__ = "0.2.0"
__all__ = ["Estimate", "ImpossibleError", "InputError", "LudometryError"]
