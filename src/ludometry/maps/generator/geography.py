"""What steers a new board. The command reads its options from here, without NumPy."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from ludometry.core.limits import check_range
from ludometry.core.options import Help
from ludometry.core.words import listed
from ludometry.errors import ImpossibleError

FEWEST_REGIONS, MOST_REGIONS = 12, 200
MOST_PLAYERS = 8
MOST_OUT = 0.2
SECONDS = 50.0
SMALLEST_CONTINENT = 3
_MOST_CONTINENTS = 24


def fresh_seed() -> int:
    """Pick a seed that is short enough to note down."""
    return secrets.randbelow(10**6)


@dataclass(frozen=True, kw_only=True)
class Geography:
    """How a board is to look. A `symmetric` one has the same land for each player, in a ring."""

    regions: Annotated[int, Help(f"From {FEWEST_REGIONS} to {MOST_REGIONS}.")] = 42
    players: Annotated[int, Help(f"From 2 to {MOST_PLAYERS}.")] = 4
    continents: Annotated[int | None, Help("By default, as many as suit the size.")] = None
    sea: Annotated[float, Help("The share of the board that is sea, from 0 to 0.7.")] = 0.4
    openness: Annotated[float, Help("0 gives walls and few sea routes, and 1 many sea routes.")] = (
        0.5
    )
    symmetric: Annotated[bool, Help("Give every player the same land.")] = False

    def __post_init__(self) -> None:
        check_range(self.regions, FEWEST_REGIONS, MOST_REGIONS, "the number of regions", "regions")
        check_range(self.players, 2, MOST_PLAYERS, "the number of players", "players")
        check_range(self.sea, 0, 0.7, "the share of sea", "sea")
        check_range(self.openness, 0, 1, "the openness", "openness")
        if self.continents is not None:
            most = min(_MOST_CONTINENTS, self.regions // SMALLEST_CONTINENT)
            what = f"with {self.regions} regions, the number of continents"
            check_range(self.continents, 2, most, what, "continents")
            self._check_shared(self.continents, "continents", 2, most)
        fewest = max(FEWEST_REGIONS, SMALLEST_CONTINENT * self.copies)
        self._check_shared(self.regions, "regions", fewest, MOST_REGIONS)

    def _check_shared(self, count: int, what: str, fewest: int, most: int) -> None:
        fitting = [each for each in range(fewest, most + 1) if each % self.copies == 0]
        if fitting and count not in fitting:
            nearest = sorted(sorted(fitting, key=lambda each: abs(each - count))[:2])
            raise ImpossibleError(
                f"a symmetric board for {self.players} players cannot have {count} {what}, since "
                f"each gets the same land. Choose {listed(nearest, last='or')}.",
                field=what,
            )

    @property
    def copies(self) -> int:
        """How often the same land comes round."""
        return self.players if self.symmetric else 1

    @property
    def crowding(self) -> float:
        """The chance that players would clash at once if their home continents were neighbours."""
        if self.symmetric or self.openness > 0.5:
            return 0
        return min(1, max(0, (11 - self.regions / self.players) / 2))
