"""Who beats whom: every pair of styles, in two-player games from random starts."""

from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ludometry.core.budget import DEFAULT_SECONDS
from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.estimate import Estimate
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted
from ludometry.errors import ImpossibleError
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.play.conquest.rules import Conquest
from ludometry.maps.play.conquest.styles import DESCRIPTIONS, NAMES
from ludometry.maps.play.setup import prepare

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
            (name, *(f"{row[other].value:.0%}" if other in row else "" for other in self.wins))
            for name, row in self.wins.items()
        ]
        return [
            Table(("Style", "Habit"), list(DESCRIPTIONS.items())),
            f"How often each row beats each column, in {counted(chances[0].samples, 'game')} "
            f"for two from random starts, good to ± {100 * margin:.0f} points:",
            Table(("Style", *self.wins), rows),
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
    rules = replace(rules or Conquest(), styles=NAMES)
    setup, runner = prepare(
        board, DEFAULT_SECONDS, rules=rules, movement=movement, seed=seed, budget=budget
    )
    mainland = setup.network.pieces("strong")[0]
    if len(mainland) < 2:
        raise ImpossibleError("no two regions of the map can attack each other.")
    starts = [
        runner.random.choice(mainland, 2, replace=False).tolist() for _ in range(_PAIRS_OF_STARTS)
    ]
    trial = setup.trial(
        2, [((one,), (other,)) for pair in starts for one, other in (pair, pair[::-1])]
    )
    pairs = list(combinations(NAMES, 2))
    runner.size_up(trial, _FEWEST_GAMES * len(pairs) // 2)
    pairs = [pair for pair in pairs if runner.level_of("/".join(pair)) in runner.levels]
    work = sum(runner.cost("/".join(pair)) for pair in pairs)
    games = int(np.clip(runner.left / work, _FEWEST_GAMES, _USUAL_GAMES))
    runner.expect(games * work)
    tallies = runner.play([(replace(trial, skill="/".join(pair)), games) for pair in pairs])
    wins: dict[str, dict[str, Estimate]] = {name: {} for pair in pairs for name in pair}
    for (one, other), tally in zip(pairs, tallies, strict=True):
        wins[one][other], wins[other][one] = tally.chances().each
    return Duels(wins, setup.model(trial))
