"""Replies about fairness by play. docs/playtest.md defines the figures; all are simulated."""

from typing import Literal

from pydantic import Field

from ludometry.web.replies.common import Estimate, Noticed, Number, Reply

Interval = tuple[float, float]


class Told(Noticed):
    summary: str
    html: str = Field(description="The whole result as paragraphs and tables, with names escaped.")
    report: str = Field(description="If asked for, the same with its picture, as a report's panel.")


class Styles(Reply):
    styles: dict[str, str] = Field(description="Each style's name, with what it does.")


class Chances(Reply):
    win_chances: list[float]
    intervals: list[Interval]
    gap: float
    gap_interval: Interval
    games: int


class PlayedStart(Reply):
    name: str
    label: str
    homes: list[str]
    win_chance: float
    interval: Interval


class EarlyHold(Reply):
    name: str
    held_early: Estimate
    holder_wins: Estimate | None


class PlayedGames(Reply):
    starts: list[PlayedStart]
    gap: float
    gap_interval: Interval
    games: int
    first_mover: Estimate
    rounds: Estimate
    stalemates: Estimate
    styles: dict[str, Chances] = Field(description="The chances when all play one style.")
    disagreement: float
    early_round: int
    continents: list[EarlyHold]
    fighting: dict[str, Estimate] = Field(description="The armies that fall a game, by region.")
    model: str


class Playtest(PlayedGames, Told):
    pass


class EvenStarts(Chances, Told):
    starts: list[str]
    min_distance: Number
    proven_optimal: bool
    games_searched: int
    outsider: Chances | None = Field(description="Under a style kept out of the search.")
    playtest: PlayedGames
    model: str


class ProposedEdit(Reply):
    kind: Literal["add_border", "close_border", "bonus", "armies"]
    regions: list[str]
    subject: str | None = Field(description="The continent of a bonus, or the start of armies.")
    before: Number | None
    after: Number | None
    text: str
    gap: float = Field(description="Once this edit and those before it are made.")
    gap_interval: Interval


class Balance(Told):
    edits: list[ProposedEdit]
    gap_before: float
    gap_after: float
    starts: list[str]
    armies: list[int] = Field(description="In a handicap, the armies on each home of each start.")
    before: Chances
    after: Chances
    outsider: list[Chances] = Field(description="Before and after, under a style kept out.")
    model: str
