"""The API for setting a game of Assassins up. All of it needs the umpire's secret."""

import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from anyio import to_thread
from fastapi import APIRouter, Depends, Form, Request, UploadFile
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, Json

from ludometry import assassins
from ludometry.assassins.designs.design import USUAL_RULE, FamilyName, Rule, check_size
from ludometry.assassins.draw.rosters.header import find_table, shown
from ludometry.assassins.draw.summary import roles_of, summary
from ludometry.assassins.draw.teams import Grouping, line_up, read_pairs
from ludometry.assassins.game.creation import guild_details_in
from ludometry.assassins.game.events.people import HAD_SIGN_UP
from ludometry.assassins.game.notify.links import Offer, address_warning
from ludometry.assassins.game.notify.sign_up import LONGEST_ANSWER, ask_also
from ludometry.assassins.game.rules.files import check_sense, read_rules
from ludometry.assassins.game.rules.times import find_zone
from ludometry.assassins.game.rules.wording import in_plain_words
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.play.simulation_result import Simulation, side_by_side
from ludometry.core.data import INLINE, to_json
from ludometry.core.notices import gathering_notices, notify
from ludometry.core.view import as_html
from ludometry.errors import InputError, error_field
from ludometry.files.source import Source, open_source
from ludometry.files.spreadsheets import sheet_names
from ludometry.files.tables import column_of
from ludometry.web.server.context import (
    AWorker,
    Change,
    TheSite,
    require_umpire,
    source_of,
)
from ludometry.web.server.replies import RouteWithNotices, model_of

router = APIRouter(
    prefix="/api",
    tags=["Assassins: the umpire"],
    dependencies=[Depends(require_umpire)],
    route_class=RouteWithNotices,
)

Reading = dict[str, Any]
"""Options for `read_roster`."""
_NONE = "-"


class Columns(BaseModel):
    """A column that is left out is guessed; "-" says that there is none."""

    sheet: Annotated[str, Field(description="A sheet or a zipped table, by name or number.")] = ""
    name: str | None = None
    email: str | None = None
    pseudonym: str | None = None
    group: str | None = None
    exclusions: str | None = None
    first_line: Annotated[int | None, Field(ge=1, description="The first player's line.")] = None
    apart: str = ""
    teams: str = ""

    def reading(self) -> Reading:
        chosen = self.model_dump(include={"name", "email", "pseudonym", "group", "exclusions"})
        columns = {role: "" if text == _NONE else text or None for role, text in chosen.items()}
        place = {"sheet": self.sheet or None, "first_line": self.first_line}
        return columns | place | {"singly": self.teams == _NONE}

    def grouping(self) -> dict[str, str]:
        return {"apart": self.apart, "teams": "" if self.teams == _NONE else self.teams}


class Sheet(Columns):
    roster: UploadFile


class RuleChoices(Change):
    preset: Annotated[str, Field(description="paranoia, office, senior or guild.")] = ""
    rules: Annotated[
        Json[dict[str, Any]] | None,
        Field(description="A JSON object with the keys of a rules file. It overrides the preset."),
    ] = None
    timezone: str = ""

    def written(self) -> dict[str, Any]:
        return ({"preset": self.preset} if self.preset else {}) | (self.rules or {})


class Proposal(RuleChoices):
    file: Annotated[UploadFile | None, Field(description="A rules file to start from.")] = None
    has_teams: bool = False


class NewGame(Columns, RuleChoices):
    """`targets`, `rule` and the deadline's fields override the preset and the rules."""

    roster: UploadFile | None = None
    title: Annotated[str, Field(min_length=1, max_length=80)]
    targets: int | None = None
    rule: Rule | None = None
    family: FamilyName = "any"
    pairs: Annotated[str, Field(description="Lines of names to keep apart.")] = ""
    deadline_days: Annotated[int | None, Field(ge=0, le=3650)] = None
    deadline_time: str | None = None
    commit: Annotated[
        str, Field(description="Where a verifiable draw's public value will come from.")
    ] = ""
    opening: Annotated[
        Literal["draw", "hold", "sign_up"],
        Field(description="Draw now, hold the draw, or hold it and let players sign up."),
    ] = "draw"
    asks_team: Annotated[bool, Field(description="Whether the sign-up asks for a team.")] = False
    groups: Annotated[
        list[Annotated[str, Field(max_length=LONGEST_ANSWER)]],
        Field(max_length=200, description="Groups to keep apart, which the sign-up offers."),
    ] = []

    def options(self) -> dict[str, Any]:
        """Give the options of `new_game`, and those about the sign-up."""
        written = self.written()
        if written and self.teams == _NONE:  # Or a senior game would look for its teams.
            written["teams"] = "together"
        rules = {
            "preset": written or None,
            # An empty list is a choice too, and keeps a guild from looking for its columns.
            "details": read_rules(written).details if "details" in written else None,
            "commit": self.commit or None,
        }
        as_given = self.model_dump(exclude={*Sheet.model_fields, "rules"})
        return as_given | self.grouping() | rules


class Size(BaseModel):
    players: Annotated[int, Field(le=10_000)]
    targets: int = 3
    rule: Rule = USUAL_RULE


@dataclass(frozen=True)
class PersonPreview:
    name: str
    email: str
    pseudonym: str


@dataclass(frozen=True)
class ColumnPreview:
    """`role` is "" if the column is not used. `cells` are from the first players' rows."""

    heading: str
    role: str
    cells: list[str]


@dataclass(frozen=True)
class LinePreview:
    line: int
    text: str


@dataclass(frozen=True)
class SheetPreview:
    """Unless it `is_sure`, the notices ask for a choice, and there is no `summary` or `grouping`.

    `top` are the file's first lines, and `first_line` is the first player's, if that is settled.
    `first` are the first few people, and `teams` their teams, if they have any. `sides` counts the
    teams and lone players. `columns` gives the heading taken for each role. `exclusions` are the
    columns in which players name others to avoid, and `details` those that a guild's hunters would
    see. `sheets` are the sheets or zipped tables to choose from.
    """

    summary: str
    top: list[LinePreview]
    first_line: int | None
    table: list[ColumnPreview]
    players: int
    sides: int
    grouping: Grouping | None
    exclusions: list[str]
    first: list[PersonPreview]
    teams: list[str]
    headings: list[str]
    columns: dict[str, str]
    sheets: list[str]
    details: list[str]
    is_sure: bool


def _preview(file: Source, reading: Reading, grouping: dict[str, Any]) -> SheetPreview:
    sheets, roster, table = sheet_names(file), assassins.Roster(()), None
    try:
        with gathering_notices():  # `read_roster` says it all again.
            table = find_table(open_source(file, sheet=reading["sheet"]), (), reading["first_line"])
        roster = assassins.read_roster(file, **reading)
    except InputError as error:
        is_question = error.code in ("name_column_unknown", "first_line_unclear")
        may_be_elsewhere = len(sheets) > 1 and error.code in (
            "several_sheets",
            "bad_file",
            "invalid",
        )
        if not (is_question or may_be_elsewhere):
            raise
        notify(str(error), error.code if is_question else None)
    is_sure, roles = bool(roster.entrants), roles_of(roster, **grouping) if roster.entrants else {}
    rows = table.body[:3] if table and not table.is_unclear else []
    columns = [
        ColumnPreview(heading, roles.get(heading, ""), column_of(rows, at))
        for at, heading in enumerate(table.headings if table and rows else ())
    ]
    lineup = line_up(roster, **grouping) if is_sure else None
    sides = lineup.sides if lineup else ()
    teams = {each.name: side.name for side in sides for each in side.members}
    first = roster.entrants[:6]
    return SheetPreview(
        summary=summary(roster, **grouping) if is_sure else "",
        top=[LinePreview(row.line, shown(row)) for row in table.top] if table else [],
        first_line=rows[0].line if rows else None,
        table=columns,
        players=len(roster.entrants),
        sides=len(sides),
        grouping=lineup.grouping if lineup else None,
        exclusions=list(roster.exclusions),
        first=[PersonPreview(each.name, each.email, each.pseudonym) for each in first],
        teams=[team if (team := teams.get(each.name, "")) != each.name else "" for each in first],
        headings=list(roster.headings),
        columns=dict(roster.columns),
        sheets=sheets,
        details=list(guild_details_in(roster)),
        is_sure=is_sure,
    )


@router.post("/rosters")
async def preview(
    sheet: Annotated[Sheet, Form(media_type="multipart/form-data")], worker: AWorker
) -> SheetPreview:
    """Say how a sign-up sheet would be read."""
    file = await source_of(sheet.roster)
    return await worker.run(_preview, file, sheet.reading(), sheet.grouping())


@dataclass(frozen=True)
class SimulatedDesign:
    simulation: Simulation = field(metadata=INLINE)
    asked_for: FamilyName


@dataclass(frozen=True)
class Comparison:
    designs: list[SimulatedDesign]
    advised_targets: int
    table_html: str
    chart_svg: str


def _compare(size: Size) -> Any:
    """Give a `Comparison` as JSON, which is large and needs SciPy, so the worker makes it."""
    from ludometry.assassins.designs.choice import opening_design
    from ludometry.assassins.drawing import simulation_picture

    check_size(size.players, size.targets)
    families: list[FamilyName] = ["any", "circulant"]
    if size.players > 6 * size.targets:
        families.append("regular")
    designs = [
        opening_design(size.players, size.targets, size.rule, 0, family) for family in families
    ]
    played = [
        assassins.simulate(design, rule=size.rule, games=4000, budget=3) for design in designs
    ]
    found = Comparison(
        designs=[
            SimulatedDesign(each, asked_for=family)
            for family, each in zip(families, played, strict=True)
        ],
        advised_targets=assassins.advise(size.players, rule=size.rule).targets,
        table_html=as_html(side_by_side(played)[2:]),
        chart_svg=simulation_picture(played).svg(),
    )
    return to_json(found)


@router.post("/designs", response_model=model_of(Comparison))
async def compare(size: Size, worker: AWorker) -> JSONResponse:
    """Simulate the best design of each family, and advise on the number of targets."""
    return JSONResponse(await worker.run(_compare, size))


@dataclass(frozen=True)
class ProposedRules:
    """`words` has each topic with its text for players. `settings` has the keys of a rules file."""

    words: list[list[str]]
    settings: dict[str, Any]


def _rules_in(file: Source | None, asked: dict[str, Any], zone: str, teams: bool) -> ProposedRules:
    with error_field("file" if file else "rules"):
        rules = read_rules(asked, read_rules(file) if file else None)
        check_sense(rules)
    words = in_plain_words(rules, ZoneInfo(find_zone(zone)), has_teams=teams)
    return ProposedRules(words=[list(each) for each in words], settings=rules.to_dict())


@router.post("/rules")
async def propose_rules(
    asked: Annotated[Proposal, Form(media_type="multipart/form-data")],
) -> ProposedRules:
    """Check rules, and word them as players would read them. No game is made."""
    file = await source_of(asked.file) if asked.file else None
    arguments = file, asked.written(), asked.timezone, asked.has_teams
    return await to_thread.run_sync(_rules_in, *arguments)


@dataclass(frozen=True)
class Created:
    """`game` is its name in addresses. `join` is the address of its sign-up, if that is open."""

    game: str
    join: str


def _create(
    path: Path, offer: Offer, sheet: Source | None, reading: Reading, options: dict[str, Any]
) -> Created:
    opening, asks_team, groups = map(options.pop, ("opening", "asks_team", "groups"))
    with error_field("roster"):
        roster = assassins.read_roster(sheet, **reading) if sheet else assassins.Roster(())
    with error_field("pairs"):
        text = options["pairs"].strip().encode()
        options["pairs"] = read_pairs(Source("the list", text), roster) if text else []
    game = assassins.new_game(path, roster, sign_up=opening != "draw", **options)
    if opening == "hold":
        game.take_sign_ups(False)
    with transaction(path, writing=True) as store:
        if opening == "hold":  # Nobody was promised that their details would be erased.
            store.drop_note(*HAD_SIGN_UP)
        if asks_team or groups:
            ask_also(store, team=asks_team, groups=groups)
    game.offer_site(offer)
    if opening != "sign_up":
        return Created(game=path.stem, join="")
    if warning := address_warning(game.site()):
        notify(warning.text, warning.code)
    return Created(game=path.stem, join=f"{game.site()}/games/{path.stem}/join")


@router.post("/games", status_code=201)
async def create(
    asked: Annotated[NewGame, Form(media_type="multipart/form-data")],
    site: TheSite,
    worker: AWorker,
    request: Request,
) -> Created:
    """Start a game. One whose draw waits needs no roster."""
    if asked.roster is None and asked.opening == "draw":
        message = "give a sheet or some names, or let players sign up."
        raise InputError(message, code="bad_request", field="roster")
    name = "-".join([*re.findall("[a-z0-9]+", asked.title.lower()[:30]), secrets.token_hex(3)])
    path = site.games / f"{name}.game"
    sheet = await source_of(asked.roster) if asked.roster else None
    offer = site.offer(request)
    options = asked.options() | {"clock": site.clock}
    return await worker.run(_create, path, offer, sheet, asked.reading(), options)
