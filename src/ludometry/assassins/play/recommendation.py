"""How many targets each player should have."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ludometry.assassins.designs.choice import opening_design
from ludometry.assassins.designs.design import USUAL_RULE, Rule, check_rule, check_size
from ludometry.assassins.designs.stages import stage
from ludometry.assassins.play.simulation import EXPOSURE, simulate
from ludometry.assassins.play.simulation_result import Simulation
from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.estimate import Estimate, as_percent
from ludometry.core.limits import check_range
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted

_MOST_TARGETS = 6
_BURDEN = 0.02
_KILLS_FOR_EACH = 100_000  # That gives each frustration to about 0.003.
_TASK = "Trying each number of targets"


class Row(NamedTuple):
    """How games went with one number of targets. The estimates are those of `Simulation`."""

    targets: int
    frustration: float
    description: str
    clean_kills: Estimate
    duration: Estimate
    stall_chance: Estimate
    wasted: Estimate
    blocked: Estimate


@dataclass(frozen=True)
class Recommendation(Result):
    """`options` holds a simulation for each number of targets from 1."""

    options: tuple[Simulation, ...] = field(metadata=NOT_IN_JSON)
    exposure: float
    waste_weight: float

    @property
    @in_json()
    def players(self) -> int:
        return self.options[0].design.players

    @property
    @in_json()
    def targets(self) -> int:
        """The number with the least frustration; on a tie, the smaller.

        A single ring is ruled out if anyone hides: as Fisher says, it makes hiding the best play.
        """
        options = self.options
        if options[0].hiders and len(options) > 1:
            options = options[1:]
        return min(options, key=self._frustration).design.targets_each

    def _frustration(self, option: Simulation) -> float:
        burden = _BURDEN * option.design.targets_each
        return option.blocked.value + self.waste_weight * option.wasted.value + burden

    @property
    @in_json()
    def model(self) -> str:
        first = self.options[0]
        return (
            f"The model: under {first.rule}, every hunter is equally likely to catch each of their "
            f"targets next. {first.hiders:,} of the {first.design.players:,} players never attack "
            f"and are caught at {self.exposure:g} times the usual rate. Frustration is the share "
            f"of attackers with no open target, plus {self.waste_weight:g} times the share of "
            f"kills that waste a target, plus {_BURDEN} for each target to keep track of. "
            "One target each is advised only if nobody hides. "
            f"Simulated over {first.games:,} games each, with 95% intervals."
        )

    @property
    @in_json("options")
    def rows(self) -> list[Row]:
        return [
            Row(
                each.design.targets_each,
                self._frustration(each),
                each.description,
                each.clean_kills,
                each.duration,
                each.stall_chance,
                each.wasted,
                each.blocked,
            )
            for each in self.options
        ]

    def view(self) -> list[Block]:
        rows = [
            (
                str(row.targets),
                str(row.duration),
                as_percent(row.blocked),
                as_percent(row.wasted),
                f"{row.frustration:.2f}",
            )
            for row in self.rows
        ]
        columns = ("Targets", "Length in time", "No open target", "Wasteful kills", "Frustration")
        return [
            f"Give each player {counted(self.targets, 'target')}.",
            Table(columns, rows),
            self.model,
        ]

    def to_svg(self) -> str:
        from ludometry.assassins.drawing import trade_picture

        return trade_picture(self).svg()


def advise(
    players: int,
    *,
    rule: Rule = USUAL_RULE,
    hiders: float = 0.2,
    exposure: float = EXPOSURE,
    waste_weight: float = 0.5,
    seed: int = 0,
) -> Recommendation:
    """Weigh players who are stuck behind hiders against kills that waste a target.

    More targets give a quicker game with fewer players stuck, and more waste. By default a wasted
    target counts half as much as having nobody to go after, since the killer usually has others.
    """
    check_size(players, 1)
    check_rule(rule)
    check_range(waste_weight, 0, 100, "the weight of waste", "waste_weight")
    check_range(hiders, 0, 1, "the share of hiders", "hiders")
    games = min(4000, max(20, _KILLS_FOR_EACH // players))
    most_without_mutual_pairs = max(1, (players - 1) // 2)
    options = []
    most = min(_MOST_TARGETS, most_without_mutual_pairs)
    for at in range(most):
        with stage(_TASK, 2 * at, 2 * most):
            # Past the table, a game's own search is longer, and six of those would take a minute.
            design = opening_design(players, at + 1, rule, seed, effort=1.5)
        with stage(_TASK, 2 * at + 1, 2 * most):
            played = simulate(
                design,
                rule=rule,
                hiders=hiders,
                exposure=exposure,
                games=games,
                seed=seed,
                budget=600,
            )
        options.append(played)
    return Recommendation(tuple(options), exposure, waste_weight)
