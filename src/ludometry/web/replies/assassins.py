"""Replies about games of Assassins. Times are ISO 8601, in the game's time zone."""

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
