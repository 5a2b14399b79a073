"""What a change to a map does to the chances of its starts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ludometry.core.view import Block, Heading, Result
from ludometry.core.words import counted
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.sides import Start
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.play.chances import Chances, chances_table, gap_text
from ludometry.maps.play.game.field import Field
from ludometry.maps.play.game.opening import opening_of
from ludometry.maps.play.game.rules import Conquest
from ludometry.maps.play.game.trials import Referee
from ludometry.maps.play.playtests import FEWEST_GAMES, USUAL_GAMES


@dataclass(frozen=True)
class Effect(Result):
    starts: tuple[str, ...]
    labels: tuple[str, ...]
    before: Chances
    after: Chances
    model: str

    def to_dict(self) -> dict[str, Any]:
        stages = {"before": self.before.to_dict(), "after": self.after.to_dict()}
        return {"starts": list(self.starts), **stages, "model": self.model}

    def view(self) -> list[Block]:
        return [
            Heading("Win chances"),
            f"The gap goes from {gap_text(self.before.gap)} to {gap_text(self.after.gap)}, in "
            f"{counted(self.after.games, 'game')} each.",
            chances_table(self.labels, self.before, self.after),
            f"{self.model} Intervals are 95%.",
        ]


def effect_of(
    before: Map,
    after: Map,
    starts: Sequence[Start] = (),
    *,
    factions: Collection[str] = (),
    rules: Conquest | None = None,
    movement: Movement | None = None,
    seed: int = 0,
    budget: float | None = None,
) -> Effect:
    """Play both maps from these starts, or else from the first one's own factions."""
    fields = [Field(board, movement, rules) for board in (before, after)]
    homes = (name for start in starts for name in ([start] if isinstance(start, str) else start))
    if removed := [name for name in homes if name in before and name not in after]:
        raise ImpossibleError(f"the change removes {removed[0]}, so nobody can start there.")
    openings = [opening_of(field, starts, factions) for field in fields]
    if openings[0].players != openings[1].players or openings[0].is_dealt != openings[1].is_dealt:
        raise ImpossibleError("the change leaves a faction with no region to begin in.")
    trials = [opening.mixed_trial(field) for opening, field in zip(openings, fields, strict=True)]
    referee = Referee(seed, budget)
    referee.size_up(trials[0], 2 * FEWEST_GAMES)
    games = min(USUAL_GAMES, referee.games_left // 2)
    referee.expect(2 * games)
    was, now = (Chances.of(tally.wins[0]) for tally in referee.play(trials, games))
    return Effect(openings[0].names, openings[0].labels, was, now, fields[0].model())
