"""Replies to players and to the public. Times are ISO 8601, in the game's time zone."""

from typing import Any, Literal

from pydantic import Field

from ludometry.web.replies.common import Reply


class News(Reply):
    time: str
    text: str


class Topic(Reply):
    topic: str
    text: str


class Conditions(Reply):
    """What holds for everyone just now."""

    round: int | None = Field(description="Null unless the game is being played in rounds.")
    round_ends: str | None
    quota: int
    paused: bool
    pause_ends: str | None
    purge: bool
    purge_ends: str | None


class OpenTarget(Reply):
    """Someone whom anyone may kill, by their real name."""

    name: str
    why: str = Field(description="wanted, overdue or bounty.")
    bounty: int


class Quarry(Reply):
    """A target, with what their hunters may see."""

    name: str
    team: str
    details: list[Topic]
    photo: str | None = Field(description="Its address.")


class Teammate(Reply):
    name: str
    alive: bool


class Evidence(Reply):
    """What a killer sent at one time."""

    sent: int = Field(description="A Unix time.")
    note: str
    link: str
    photo: int | None = Field(description="Its `index` at the address of the claim's photo.")


class OwnClaim(Reply):
    """A report by this player, or of a hit on them."""

    number: int
    mine: bool
    other: str = Field(description="The victim if it is mine, and else whoever reported it.")
    attempt: bool
    happened: str
    state: str = Field(description="open, confirmed, disputed, approved, rejected or withdrawn.")
    note: str
    link: str
    photo: str | None = Field(description="Its address.")
    evidence: list[Evidence]
    answer: str
    ruling: str


class Briefing(Reply):
    """One player's own secrets."""

    title: str
    name: str
    pseudonym: str
    alive: bool
    kills: int
    code: str
    targets: list[str]
    deadline: str | None
    won: bool
    stage: Literal["waiting", "playing", "out", "over"]
    fate: str = Field(description="Why they are out, if they are.")
    winners: list[str]
    points: int
    quarries: list[Quarry]
    team: str
    teammates: list[Teammate]
    round_kills: int = Field(description="What they, or their team, have towards the quota.")
    overdue: bool
    paused: bool
    stunned_until: str | None
    conditions: Conditions
    open_targets: list[OpenTarget]
    claims: list[OwnClaim] = Field(description="The latest first.")
    news: list[News] = Field(description="The latest first.")
    rules: list[Topic]
    invitation: str = Field(description="What a teammate signs up with, while there is room.")
    proof: dict[str, Any] | None = Field(description="Their own copy, once the game is over.")


class Kill(Reply):
    victim: str
    outcome: Literal["killed", "stunned", "claimed"] = Field(
        description="A hit that is claimed waits for the umpire."
    )
    repeated: bool = Field(description="Whether it had been recorded before.")


class Leader(Reply):
    name: str
    kills: int
    alive: bool
    points: int


class TeamStanding(Reply):
    name: str
    size: int
    alive: int
    kills: int
    points: int


class SealedDraw(Reply):
    source: str
    public: str | None
    proof: dict[str, Any] | None = Field(description="Null until the game is over.")


class Results(Reply):
    """The standings, under the names that their audience may know."""

    title: str
    winner: str | None
    winners: list[str]
    leaderboard: list[Leader]
    timeline: list[News]
    commitment: str | None
    teams: list[TeamStanding]
    conditions: Conditions
    open_targets: list[OpenTarget]
    announcements: list[News] = Field(description="The latest first.")
    rules: list[Topic]
    takes_sign_ups: bool
    draw: SealedDraw | None
