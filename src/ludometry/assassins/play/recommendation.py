"""How many targets each player should have."""

from dataclasses import dataclass
from typing import Any

from ludometry.assassins.designs.design import USUAL_RULE, Rule, check_rule, check_size
from ludometry.assassins.designs.search import search_by_play
from ludometry.assassins.designs.stages import stage
from ludometry.assassins.designs.starting_design import opening_design
from ludometry.assassins.play.simulation import EXPOSURE, Simulation, simulate
from ludometry.core.estimate import as_percent
from ludometry.core.limits import check_range
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted

_MOST_TARGETS = 6
_BURDEN = 0.02
_TASK = "Trying each number of targets"


@dataclass(frozen=True)
class Recommendation(Result):
    """`options` holds a simulation for each number of targets from 1."""

    options: tuple[Simulation, ...]
    exposure: float
    waste_weight: float

    @property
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

    def _model(self) -> str:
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

    def to_dict(self) -> dict[str, Any]:
        kept = ("description", "clean_kills", "duration", "blocked", "wasted", "stall_chance")
        return {
            "players": self.options[0].design.players,
            "targets": self.targets,
            "model": self._model(),
            "options": [
                {"targets": option.design.targets_each, "frustration": self._frustration(option)}
                | {key: value for key, value in option.to_dict().items() if key in kept}
                for option in self.options
            ],
        }

    def view(self) -> list[Block]:
        rows = [
            (
                str(option.design.targets_each),
                str(option.duration),
                as_percent(option.blocked),
                as_percent(option.wasted),
                f"{self._frustration(option):.2f}",
            )
            for option in self.options
        ]
        columns = ("Targets", "Length in time", "No open target", "Wasteful kills", "Frustration")
        return [
            f"Give each player {counted(self.targets, 'target')}.",
            Table(columns, rows),
            self._model(),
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
    games = min(4000, max(20, 2_000_000 // players))
    most_without_mutual_pairs = max(1, (players - 1) // 2)
    options = []
    most = min(_MOST_TARGETS, most_without_mutual_pairs)
    for at in range(most):
        with stage(_TASK, 2 * at, 2 * most):
            if rule == "rematch":
                design = opening_design(players, at + 1, rule, seed)
            else:  # A game's own search is the same but longer, and six of those take a minute.
                design = search_by_play(players, at + 1, seed=seed, effort=1.5)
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
