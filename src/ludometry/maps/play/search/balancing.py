"""The few edits, or the handicap, that give a map's starts equal chances."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ludometry.core.limits import check_range
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted
from ludometry.errors import ImpossibleError, InputError, error_field
from ludometry.maps.fairness.sides import Start
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.play.chances import Chances, chances_table, gap_text, interval
from ludometry.maps.play.game.batches import Referee, Trial
from ludometry.maps.play.game.game_setup import Field, all_playing
from ludometry.maps.play.game.opening import Opening, opening_of
from ludometry.maps.play.game.rules import HOME_ARMIES, MOST_ARMIES, Conquest
from ludometry.maps.play.game.styles import OUTSIDER
from ludometry.maps.play.playtests import USUAL_GAMES
from ludometry.maps.play.search.edits import Edit, Lock, Locks, keeps_whole, possible_edits
from ludometry.maps.play.search.racing import SEARCH_SECONDS, race, search_tables, wins_of

MOST_EDITS = 10
_FEWEST_GAMES = 2000
_SHARE_FOR_CONFIRMING = 0.15
_GAMES_A_CANDIDATE = 250
_TOLL_FOR_AN_EDIT = 0.004  # An edit that gains less is not worth a designer's while.
_TOLL_FOR_AN_ARMY_OF_BONUS = 0.0005


@dataclass(frozen=True, repr=False)
class Balance(Result):
    """`map` has all the `edits`, and `stages` gives the chances before any and after each in turn.

    A handicap has only two stages. `outsider` gives the first and last stage under a style that the
    search never met. All these games are fresh, so the search cannot flatter them. Edits that
    came after the stage with the least gap in them are left out.
    """

    map: Map
    starts: tuple[str, ...]
    labels: tuple[str, ...]
    homes: tuple[tuple[str, ...], ...]
    edits: tuple[Edit, ...]
    armies: tuple[int, ...]
    stages: tuple[Chances, ...]
    outsider: tuple[Chances, ...]
    model: str

    @property
    def before(self) -> Chances:
        return self.stages[0]

    @property
    def after(self) -> Chances:
        return self.stages[-1]

    def __repr__(self) -> str:
        return f"<Balance of {self.map!r}>"

    def _steps(self) -> Iterator[tuple[Edit, Chances]]:
        stages = [self.after] * len(self.edits) if self.armies else self.stages[1:]
        return zip(self.edits, stages, strict=True)

    def to_dict(self) -> dict[str, Any]:
        return {
            "edits": [
                asdict(edit)
                | {
                    "text": str(edit),
                    "gap": chances.gap.value,
                    "gap_interval": interval(chances.gap),
                }
                for edit, chances in self._steps()
            ],
            "gap_before": self.before.gap.value,
            "gap_after": self.after.gap.value,
            "starts": list(self.starts),
            "armies": list(self.armies),
            "before": self.before.to_dict(),
            "after": self.after.to_dict(),
            "outsider": [chances.to_dict() for chances in self.outsider],
            "model": self.model,
        }

    def verdict(self) -> str:
        before, after = gap_text(self.before.gap), gap_text(self.after.gap)
        if not self.edits:
            return f"The gap between the win chances is {before}. No change was found worth making."
        change = "A handicap" if self.armies else counted(len(self.edits), "edit")
        text = (
            f"{change} took the gap between the win chances from {before} to {after}, in "
            f"{counted(self.after.games, 'fresh game')} each."
        )
        text += self._doubt()
        if self.outsider:
            was, now = (gap_text(chances.gap) for chances in self.outsider)
            text += f" Under the {OUTSIDER}, a style kept out of the search, it went from {was} "
            text += f"to {now}."
        return text

    def _doubt(self) -> str:
        """Say which of the gains may be luck."""
        gap = self.after.gap
        enough = next(at for at, stage in enumerate(self.stages) if stage.gap.low <= gap.high)
        if enough == 0:
            return " The intervals meet, so that may be luck."
        if spare := len(self.stages) - 1 - enough:
            last = "edit shows" if spare == 1 else f"{spare} edits show"
            first = "first" if enough == 1 else f"first {enough}"
            return f" The last {last} no sure gain, so the {first} may be enough."
        return ""

    def view(self) -> list[Block]:
        if self.armies:
            changes = Table(("Handicap",), [(str(edit),) for edit in self.edits])
        else:
            changes = Table(
                ("Edit", "Gap after it"),
                [(str(edit), gap_text(chances.gap)) for edit, chances in self._steps()],
            )
        return [
            self.verdict(),
            *([changes] if self.edits else []),
            chances_table(self.labels, self.before, self.after if self.edits else None),
            f"{self.model} Intervals are 95%.",
        ]

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import balance_picture

        return balance_picture(self).svg()


def balance(
    board: Map,
    starts: Iterable[Start] = (),
    *,
    factions: Collection[str] = (),
    edits: int = 3,
    locks: Iterable[Lock] = (),
    handicap: bool = False,
    rules: Conquest | None = None,
    movement: Movement | None = None,
    seed: int = 0,
    budget: float | None = None,
    executor: Executor | None = None,
) -> Balance:
    """Propose up to so many edits that even out these starts, or else the map's own homes.

    An edit adds a border between near regions, closes one that the map can spare, or changes a
    bonus. A lock is "borders", "bonuses", a continent, a region, or a pair of regions. With
    `handicap`, the map stays, and the starting armies change. The budget (20 seconds) is counted in
    work, so a seed always gives the same result.
    """
    check_range(edits, 1, MOST_EDITS, "the number of edits", "edits")
    field = Field(board, movement, rules)
    starts = list(starts)
    if not (starts or factions or len(field.board.factions) > 1):
        raise InputError("the map marks no starts, so name those to balance.", code="needs_starts")
    opening = opening_of(field, starts, factions)
    with error_field("locks"):
        locked = Locks(board, [locks] if isinstance(locks, str) else locks)
    referee = Referee(seed, SEARCH_SECONDS if budget is None else budget, executor)
    referee.size_up(opening.trial(field, search_tables(field, opening.players)), _FEWEST_GAMES)
    spared = min((edits + 2) * USUAL_GAMES, int(_SHARE_FOR_CONFIRMING * referee.games_left))
    armies: list[int] = []
    if handicap:
        armies = _handicap(field, opening, referee, referee.games_left - spared)
        found = _army_edits(field, opening, armies)
        fields = [field, Field(board, movement, replace(field.rules, armies=armies))]
    else:
        found, fields = _best_edits(field, opening, locked, referee, edits, spared)
    fields = fields if found else [field]
    games = min(USUAL_GAMES, spared // (len(fields) + 1))
    mixed = [opening.mixed_trial(each) for each in fields]
    stages = _chances(referee, mixed, games)
    best = min(range(len(stages)), key=lambda at: stages[at].gap.value)
    if best < len(stages) - 1:
        found, fields, armies = found[:best], fields[: best + 1], []
    ends = [field, fields[-1]] if found and OUTSIDER not in field.rules.styles else []
    outside = [opening.trial(each, [all_playing(OUTSIDER, opening.players)]) for each in ends]
    return Balance(
        map=fields[-1].whole,
        starts=opening.names,
        labels=opening.labels,
        homes=opening.homes(field),
        edits=tuple(found),
        armies=tuple(armies),
        stages=stages[: best + 1],
        outsider=_chances(referee, outside, games // 2) if outside else (),
        model=field.model(),
    )


def _chances(referee: Referee, trials: Sequence[Trial], games: int) -> tuple[Chances, ...]:
    return tuple(Chances.of(tally.wins[0]) for tally in referee.play(trials, games))


def _army_edits(field: Field, opening: Opening, armies: Sequence[int]) -> list[Edit]:
    usual = _usual_armies(field, opening.players)
    return [
        Edit("armies", subject=label, before=before, after=after)
        for label, before, after in zip(opening.labels, usual, armies, strict=True)
        if before != after
    ]


def _best_edits(
    field: Field, opening: Opening, locks: Locks, referee: Referee, most: int, spared: int
) -> tuple[list[Edit], list[Field]]:
    """Add the best edit so far as one is worth making. Give them, and the field at each stage."""
    tables = search_tables(field, opening.players)
    chosen: list[Edit] = []
    fields = [field]
    for left in range(most, 0, -1):
        games = max(0, referee.games_left - spared) // left
        done = {edit.matter for edit in chosen}
        free = [
            each
            for each in possible_edits(fields[-1])
            if locks.allow(each) and each.matter not in done
        ]
        room = max(8, games // _GAMES_A_CANDIDATE)
        candidates = _tried_out(fields[-1], _nearest_first(field, opening, free, referee)[:room])
        if not (candidates or chosen):
            raise ImpossibleError(
                "no edit is possible that keeps the map whole and leaves alone what is locked.",
                field="locks",
            )
        trials = [opening.trial(each, tables) for each in (*candidates.values(), fields[-1])]
        (best,) = race(referee, trials, games, tolls=[*map(_toll, candidates), 0.0])
        if best == len(candidates):
            break
        chosen.append(list(candidates)[best])
        fields.append(candidates[chosen[-1]])
    return chosen, fields


def _toll(edit: Edit) -> float:
    change_of_bonus = abs((edit.after or 0) - (edit.before or 0))
    return _TOLL_FOR_AN_EDIT + _TOLL_FOR_AN_ARMY_OF_BONUS * change_of_bonus


def _nearest_first(
    field: Field, opening: Opening, edits: list[Edit], referee: Referee
) -> list[Edit]:
    """Where not all edits can be tried, those near a start matter the most."""
    homes = [place for choices in opening.choices for side in choices for place in side.places]
    moves = field.network.distances_from_nearest(homes)

    def remoteness(edit: Edit) -> float:
        places = [field.board.places[name] for name in edit.regions]
        return float(np.min(moves[places or field.board.members[edit.subject or ""]]))

    return sorted((edits[at] for at in referee.random.permutation(len(edits))), key=remoteness)


def _tried_out(field: Field, edits: Iterable[Edit]) -> dict[Edit, Field]:
    """Make each edit, and keep those that leave the same regions in play, and the map whole."""
    after = {
        edit: Field(edit.applied_to(field.whole), field.movement, field.rules) for edit in edits
    }
    return {
        edit: each
        for edit, each in after.items()
        if each.board.names == field.board.names and keeps_whole(field, each, edit)
    }


_STEPS = 12
_LARGEST_STEP = 0.35
_MOST_TIMES_THE_USUAL = 20


def _usual_armies(field: Field, players: int) -> list[int]:
    return field.armies_of(players) or [HOME_ARMIES] * players


def _handicap(field: Field, opening: Opening, referee: Referee, games: int) -> list[int]:
    """Give the armies for each start's homes. None has fewer than usual.

    Armies are scaled against each start's odds in ever smaller steps (Robbins and Monro, 1951).
    The rounded result then races against all that differ from it by one army.
    """
    tables = search_tables(field, opening.players)
    usual = np.array(_usual_armies(field, opening.players))
    most = np.minimum(_MOST_TIMES_THE_USUAL * usual, MOST_ARMIES)
    growth = np.zeros(opening.players)  # Logarithms of the armies over the usual.

    def armies() -> list[int]:
        return list(map(int, np.minimum(usual * np.exp(growth - growth.min()), most).round()))

    for step in range(_STEPS):
        wins = wins_of(referee, [opening.trial(field, tables, armies())], games // 2 // _STEPS)
        strength = np.log(wins.sum(axis=(0, 1)) + 1)
        lead = np.clip((strength - strength.mean()) / 2, -_LARGEST_STEP, _LARGEST_STEP)
        growth -= lead / (1 + step / 4)
    one_more = np.eye(opening.players, dtype=int)
    near = np.array(armies()) + np.vstack([0 * usual, one_more, -one_more])
    choices = np.unique(np.vstack([usual, np.clip(near, usual, most)]), axis=0).tolist()
    trials = [opening.trial(field, tables, choice) for choice in choices]
    (best,) = race(referee, trials, games // 2, tolls=[0.0] * len(trials))
    return list(choices[best])
