"""Replies about how a game begins: its sign-up sheet, its making, and the list of games."""

from typing import Any

from pydantic import Field

from ludometry.assassins.draw.teams import Grouping
from ludometry.web.replies.assassins import RosterPreview
from ludometry.web.replies.common import Noticed


class SheetPreview(RosterPreview):
    grouping: Grouping | None = Field(description="The groups, teams and pairs, if `is_sure`.")
    exclusions: list[str] = Field(description="The columns in which players name others to avoid.")
    sides: int = Field(description="How many teams and lone players there would be.")
    teams: list[str] = Field(description="The team of each of the first few, if they have one.")
    sheets: list[str] = Field(description="The sheets or zipped tables to choose from.")
    details: list[str] = Field(description="The columns that a guild's hunters would see.")


class Created(Noticed):
    game: str = Field(description="The game's name in addresses.")
    join: str = Field(description="The address of its sign-up page, if that is open.")


class ProposedRules(Noticed):
    words: list[list[str]] = Field(description="Each topic, and its text for players.")
    settings: dict[str, Any] = Field(description="Every rule, by the name that a file gives it.")
