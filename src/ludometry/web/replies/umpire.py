"""Replies for the umpire's page. Times are ISO 8601, in the game's time zone."""

from typing import Any

from pydantic import Field

from ludometry.web.replies.assassins import Amendment, Event, Standing
from ludometry.web.replies.common import Noticed, Reply
from ludometry.web.replies.players import Evidence


class Case(Reply):
    """A player's claim, with what the rules make of it."""

    number: int
    killer: str
    victim: str
    is_attempt: bool
    happened: str
    state: str = Field(description="open, confirmed, disputed, approved, rejected or withdrawn.")
    by_code: bool
    note: str
    link: str
    has_photo: bool
    evidence: list[Evidence]
    answer: str = Field(description="What the victim says.")
    ruling: str
    event: int | None = Field(description="What it led to, or the kill that the victim contests.")
    verdict: str
    is_lawful: bool


class Docket(Reply):
    claims: list[Case]


class Decided(Noticed):
    event: Event | None = Field(description="The event that the decision led to, if any.")
    changed: list[str] = Field(description="The live players whose targets changed.")
    amendment: Amendment | None = None


class Plan(Reply):
    at: str
    text: str
    held: str = Field(description="Why it waits though it is due, or nothing.")
    due: bool
    action: str = Field(description="The kind of event by which the umpire does it, if any.")


class Agenda(Reply):
    """What waits for a decision, and what the game will do next."""

    seen: int = Field(description="The number of the last event.")
    now: str
    timezone: str
    claims: list[Case] = Field(description="The earliest of those that wait.")
    waiting: int = Field(description="How many claims wait in all.")
    overdue: list[str]
    excuses: dict[str, str] = Field(description="Why the game has not acted on some of them.")
    next: list[Plan] = Field(description="The first few things that the game will do by itself.")
    to_undo: Event | None = Field(description="What an undo would take back.")
    pause_ends: str | None
    purge_ends: str | None


class ShortOfQuota(Reply):
    names: list[str] = Field(description="Those who would go out if the round ended now.")


class Letters(Reply):
    waiting: int
    is_automatic: bool = Field(description="Whether this server mails them by itself.")
    trouble: str = Field(description="Why it has not, or nothing.")


class RulesInWords(Reply):
    words: list[list[str]] = Field(description="Pairs of a topic and its rules in plain words.")
    settings: dict[str, Any] = Field(description="As a file of rules gives them.")


class Member(Reply):
    name: str
    email: str
    phone: str


class Contact(Reply):
    name: str
    group: str
    members: list[Member] = Field(description="One, unless this is a team that falls together.")


class JoinRequest(Reply):
    name: str
    team: str


class Roster(Reply):
    people: list[Contact]
    groups: list[str]
    look_alikes: list[list[str]] = Field(description="Before the draw: likely duplicates.")
    requests: list[JoinRequest] = Field(description="Before the draw: who asks to join a team.")
    too_large: list[str] = Field(description="Before the draw: a sentence for each large team.")


class Person(Reply):
    """All that the umpire knows of one person."""

    standing: Standing
    contact: Contact
    code: str
    details: dict[str, str] = Field(description="What their hunters see, by heading.")
    has_photo: bool
    is_wanted: bool
    bounty: int
    teammates: list[str]
    hunters: list[str]
    events: list[Event] = Field(description="The latest that concern them, the latest first.")
    claims: list[Case]


class Portrait(Reply):
    has_photo: bool
