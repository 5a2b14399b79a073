"""What simulated games showed. The server imports this for its schema, so it loads no kernel."""

from dataclasses import dataclass, field

from ludometry.assassins.designs.design import Design, Rule
from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.estimate import Estimate, as_percent, chi_square_tail
from ludometry.core.view import Block, Result, Table


@dataclass(frozen=True, repr=False)
class Simulation(Result):
    """What happened in `games` games.

    `duration` is in units of the time that one hunter needs for one target. `wasted` is the share
    of kills, the last aside, that waste a target. `blocked` is the share of attacking players with
    no target but hiders, averaged over the kills. `valid_targets[k]` is the number of targets per
    live player after k kills, in the games that got that far.
    """

    design: Design = field(metadata=NOT_IN_JSON)
    rule: Rule
    hiders: int
    games: int
    clean_kills: Estimate
    kills: Estimate
    duration: Estimate
    stall_chance: Estimate
    wasted: Estimate
    blocked: Estimate
    valid_targets: tuple[Estimate, ...]
    win_chances: tuple[Estimate, ...]

    @property
    @in_json()
    def family(self) -> str:
        return self.design.family

    @property
    @in_json()
    def description(self) -> str:
        return self.design.description

    @property
    @in_json()
    def win_spread(self) -> float:
        """The best seat's share of the wins minus the worst seat's, luck included."""
        shares = [chance.value for chance in self.win_chances]
        return max(shares) - min(shares)

    @property
    @in_json()
    def evenness_p_value(self) -> float:
        """The chance of wins at least this uneven if all seats are equal (Pearson's test)."""
        wins = [chance.value * self.games for chance in self.win_chances]
        mean = sum(wins) / len(wins)
        spread = sum((each - mean) ** 2 for each in wins) / (mean or 1)
        return chi_square_tail(spread, len(wins) - 1)

    def seat_range(self) -> tuple[Estimate, Estimate]:
        """Give the worst seat's chance to win, and the best seat's."""
        ranked = sorted(self.win_chances, key=lambda chance: chance.value)
        return ranked[0], ranked[-1]

    def __repr__(self) -> str:
        return f"<Simulation of {self.games:,} games of {self.design!r}>"

    def _cells(self) -> dict[str, str]:
        course = self.valid_targets
        stages = {"half": self.design.players // 2, "three quarters": 3 * self.design.players // 4}
        worst, best = self.seat_range()
        return {
            "Clean kills": str(self.clean_kills),
            **{
                f"Targets each, {stage} dead": str(course[kills]) if kills < len(course) else ""
                for stage, kills in stages.items()
            },
            "Kills that waste a target": as_percent(self.wasted),
            "Attackers with no open target": as_percent(self.blocked),
            "Chance of a stall": as_percent(self.stall_chance),
            "Length in kills": str(self.kills),
            "Length in time": str(self.duration),
            "Worst seat wins": as_percent(worst, 2),
            "Best seat wins": as_percent(best, 2),
            "Seats are equal, p =": f"{self.evenness_p_value:.3f}",
        }

    def view(self) -> list[Block]:
        return side_by_side([self])

    def to_svg(self) -> str:
        from ludometry.assassins.drawing import simulation_picture

        return simulation_picture([self]).svg()


def side_by_side(simulations: list[Simulation]) -> list[Block]:
    first = simulations[0]
    columns = [each._cells() for each in simulations]
    letters = [chr(ord("A") + at) for at in range(len(simulations))]
    key = [
        f"{letter}: {each.design.description}"
        for letter, each in zip(letters, simulations, strict=True)
    ]
    return [
        f"{first.design.players:,} players, {first.hiders:,} of them hiding, under {first.rule}. "
        f"Simulated over {min(each.games for each in simulations):,} games, with 95% intervals.",
        "\n".join(key),
        Table(["", *letters], [[row, *(cells[row] for cells in columns)] for row in columns[0]]),
    ]
