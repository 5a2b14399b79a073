"""Replies about games of Assassins. Times are ISO 8601, in the game's time zone."""

from typing import Any

from pydantic import Field

from ludometry.web.replies.common import Estimate, Noticed, Reply


class Entrant(Reply):
    name: str
    email: str
    pseudonym: str


class RosterPreview(Noticed):
    players: int
    first: list[Entrant] = Field(description="The first few people.")
    headings: list[str]
    columns: dict[str, str] = Field(description="The heading taken for each role.")
    is_sure: bool = Field(description="If false, the column of names must be chosen.")


class SimulatedDesign(Reply):
    asked_for: str
    family: str
    description: str
    rule: str
    hiders: int
    games: int
    clean_kills: Estimate
    kills: Estimate
    duration: Estimate
    stall_chance: Estimate
    wasted: Estimate
    blocked: Estimate
    valid_targets: list[Estimate]
    win_chances: list[Estimate]
    win_spread: float
    evenness_p_value: float


class Designs(Reply):
    designs: list[SimulatedDesign]
    advised_targets: int
    table_html: str
    chart_svg: str


class Standing(Reply):
    name: str
    pseudonym: str
    alive: bool
    targets: list[str]
    kills: int
    deadline: str | None
    overdue: bool
    team: str | None = Field(None, description="Set where teammates fall one by one.")
    bonus: int = Field(0, description="Points won from bounties.")
    police: bool = False
    paused: bool = False
    stunned_until: str | None = None
    open: str | None = Field(None, description="Why anyone may kill them: wanted, overdue, bounty.")


class Event(Reply):
    number: int
    kind: str
    text: str
    cancels: int | None = Field(description="The event that this one takes back.")
    time: str
    happened: str | None = Field(None, description="The real time of a hit that was reported late.")


class LoggedEvent(Event):
    cancelled: bool


class State(Noticed):
    """All that the umpire knows."""

    title: str
    rule: str
    players: list[Standing]
    winner: str | None
    drawn: bool
    commitment: str | None
    problems: list[str] = Field(description="What a repair would mend.")
    winners: list[str] = Field(description="The game is over once there are any.")
    preset: str | None
    round: int
    round_ends: str | None
    quota: int
    paused: bool
    purge: bool
    takes_sign_ups: bool
    hidden_details: list[str] = Field(description="What an upgrade has hidden from hunters.")
    events: list[LoggedEvent]
    server_address: str = Field(description="This server's public address, if it was given one.")
    address: str = Field(description="What the players' links start with.")


class Address(Reply):
    address: str


class Amendment(Reply):
    """An event of this kind, on these people, would put the end of an earlier round right."""

    action: str
    names: list[str]
    text: str


class Outcome(Noticed):
    event: Event
    changed: list[str] = Field(description="The live players whose targets changed.")
    amendment: Amendment | None


class Link(Noticed):
    link: str


class Proof(Reply):
    """docs/proofs.md says how it is checked."""

    version: int = Field(alias="ludometry-proof")
    sealed: dict[str, Any]
    public: str
    targets: dict[str, list[str]]
    salts: dict[str, str] = {}
