"""Who beats whom: every pair of styles, in two-player games from random starts."""

from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.estimate import Estimate, estimate_chance
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.sides import side_at
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.play.game.batches import BatchRunner, Scenario
from ludometry.maps.play.game.game_setup import GameSetup
from ludometry.maps.play.game.rules import Conquest
from ludometry.maps.play.game.styles import DESCRIPTIONS, NAMES

_USUAL_GAMES = 2000
_FEWEST_GAMES = 20
_PAIRS_OF_STARTS = 100


class StyleRecord(NamedTuple):
    name: str
    habit: str
    beats: dict[str, Estimate]


@dataclass(frozen=True)
class Duels(Result):
    """`wins[one][other]` is how often one style beat another."""

    wins: dict[str, dict[str, Estimate]] = field(metadata=NOT_IN_JSON)
    model: str

    @property
    @in_json()
    def styles(self) -> list[StyleRecord]:
        return [StyleRecord(name, DESCRIPTIONS[name], row) for name, row in self.wins.items()]

    def view(self) -> list[Block]:
        chances = [chance for row in self.wins.values() for chance in row.values()]
        margin = max(chance.high - chance.value for chance in chances)
        rows = [
            (name, *(f"{row[other].value:.0%}" if other in row else "" for other in NAMES))
            for name, row in self.wins.items()
        ]
        return [
            Table(("Style", "Habit"), list(DESCRIPTIONS.items())),
            f"How often each row beats each column, in {counted(chances[0].samples, 'game')} "
            f"for two from random starts, good to ± {100 * margin:.0f} points:",
            Table(("Style", *NAMES), rows),
            self.model,
        ]


def duels(
    board: Map,
    *,
    rules: Conquest | None = None,
    movement: Movement | None = None,
    seed: int = 0,
    budget: float | None = None,
) -> Duels:
    """Each pair of starts is played both ways round, so that no style has the better ones."""
    setup = GameSetup(board, movement, replace(rules or Conquest(), styles=NAMES))
    runner = BatchRunner(seed, budget)
    mainland = setup.network.pieces("strong")[0]
    if len(mainland) < 2:
        raise ImpossibleError("no two regions of the map can attack each other.")
    starts = [
        runner.random.choice(mainland, 2, replace=False).tolist() for _ in range(_PAIRS_OF_STARTS)
    ]
    ways = [
        [side_at(setup.board, at) for at in way] for pair in starts for way in (pair, pair[::-1])
    ]
    pairs = list(combinations(NAMES, 2))
    lineups = [[[one], [other]] for one, other in pairs]
    scenario = Scenario(setup.graph, setup.rule_values, setup.seating(ways, lineups))
    runner.calibrate(scenario, _FEWEST_GAMES * len(pairs))
    games = int(np.clip(runner.games_left // len(pairs), _FEWEST_GAMES, _USUAL_GAMES))
    runner.expect(games * len(pairs))
    (tally,) = runner.play([scenario], games)
    wins: dict[str, dict[str, Estimate]] = {name: {} for name in NAMES}
    for (one, other), (won, lost) in zip(pairs, tally.wins.tolist(), strict=True):
        wins[one][other], wins[other][one] = (
            estimate_chance(won, games),
            estimate_chance(lost, games),
        )
    return Duels(wins, setup.model())
