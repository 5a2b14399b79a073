"""Starting a game."""

import re
import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from ludometry.assassins.designs.design import FamilyName, Rule, check_rule, check_size
from ludometry.assassins.draw.columns import column_named
from ludometry.assassins.draw.roster import Entrant, Roster, as_roster
from ludometry.assassins.draw.teams import Lineup, Side, line_up
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.events import draws
from ludometry.assassins.game.events.people import (
    HAD_SIGN_UP,
    LONGEST_DETAIL,
    Details,
    Entry,
    enrol,
    signed,
)
from ludometry.assassins.game.events.phases import check_not_past
from ludometry.assassins.game.game import Game
from ludometry.assassins.game.rules.files import Written, check_sense, read_rules
from ludometry.assassins.game.rules.rules import Rules
from ludometry.assassins.game.rules.times import find_zone, parse_time_of_day
from ludometry.assassins.game.session import utc_now
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.file import creating, refuse_to_overwrite
from ludometry.assassins.game.storage.records import Member, Phase, Settings
from ludometry.core.limits import TARGETS, check_range
from ludometry.core.notices import notify, progress
from ludometry.core.words import fold, keyword, listed, quoted, tidy
from ludometry.errors import InputError, error_field
from ludometry.files.source import PathLike

_PHONE = re.compile(
    r"phone|\b(mobile?|cell|t[eé]l|tel[eé]f\w+|handy\w*|portable|móvil|телефон\w*)\b"
)
_ANOTHERS = re.compile(r"emergency|parent|guardian|mother|father|notfall|eltern|urgence")
GUILD_DETAILS = ("Address", "Notes")
"""What a guild's sign-up page asks for, telling players that their hunters will see it."""


def new_game(
    file: PathLike,
    roster: Roster | Iterable[str],
    *,
    preset: Written | None = None,
    targets: int | None = None,
    rule: Rule | None = None,
    family: FamilyName = "any",
    title: str | None = None,
    apart: str | None = None,
    teams: str | None = None,
    pairs: Iterable[Iterable[str]] = (),
    details: Sequence[str] | None = None,
    deadline_days: int | None = None,
    deadline_time: str | None = None,
    timezone: str | None = None,
    commit: str | None = None,
    sign_up: bool = False,
    seed: int | None = None,
    clock: Callable[[], datetime] = utc_now,
) -> Game:
    """Make a game file, which must not exist yet, and draw the targets.

    `preset` is "paranoia", "office", "senior" or "guild", a file of rules, or a mapping of them.
    `targets`, `rule`, `details` and the deadline's options override it. Without one, the game has
    three targets each, under rematch. `apart`, `teams` and `pairs` are as for `assign`, and
    `details` are the whole headings, or the numbers, of the columns that a player's hunters see.

    The draw waits for `Game.draw` with `sign_up`, which lets players add themselves to a roster
    that may be empty, and with `commit`, which says where a public value will come from.
    """
    path = Path(file)
    refuse_to_overwrite(path)
    if sign_up and commit is not None:
        raise InputError("commit to the draw only once the sign-up has closed.", field="commit")
    zone = find_zone(timezone)
    rules = _rules(preset, targets, rule, deadline_days, deadline_time)
    check_not_past(rules, Rules(), clock().astimezone(ZoneInfo(zone)))
    people = as_roster(roster, may_be_empty=sign_up)
    with error_field("details"):
        rules = replace(rules, details=_columns_for_hunters(people, rules, details))
    in_teams = rules.teams == "separately"
    lineup = line_up(people, apart=apart, teams=teams, pairs=pairs, expects_teams=in_teams)
    if not sign_up:
        check_size(len(lineup.sides), rules.targets)
    settings = Settings(
        title=tidy(title or path.stem),
        seed=secrets.token_hex(16) if seed is None else str(seed),
        timezone=zone,
        has_pseudonyms=any(_is_named_in_public(side, rules) for side in lineup.sides),
        family=family,
        design_seed=seed,
    )
    with creating(path, settings, Phase(rules, takes_sign_ups=sign_up)) as store:
        _enrol_all(EventBuilder(store, clock()), lineup)
        if sign_up:
            store.set_note(*HAD_SIGN_UP, "yes")
        if commit is not None:
            draws.seal(store, commit)
        elif not sign_up:
            draws.record_draw(EventBuilder(store, clock()), "")
    return Game(path, clock=clock)


def _rules(
    preset: Written | None,
    targets: int | None,
    rule: Rule | None,
    deadline_days: int | None,
    deadline_time: str | None,
) -> Rules:
    rules = Rules() if preset is None else read_rules(preset)
    given: dict[str, Any] = {"targets": targets, "after_kill": rule, "deadline_days": deadline_days}
    if deadline_time is not None:
        given["deadline_time"] = f"{parse_time_of_day(deadline_time):%H:%M}"
    rules = replace(rules, **{name: value for name, value in given.items() if value is not None})
    check_rule(rules.after_kill)
    check_range(rules.targets, 1, TARGETS, "the number of targets", "targets")
    check_range(rules.deadline_days or 0, 0, 3650, "the days to a deadline", "deadline_days")
    check_sense(rules)
    return rules


def _columns_for_hunters(
    people: Roster, rules: Rules, chosen: Sequence[str] | None
) -> tuple[str, ...]:
    """With no sheet they are the questions of the sign-up page.

    A part of a heading will not do, or "Address" would show hunters an "IP Address".
    """
    wanted = rules.details if chosen is None else tuple(filter(None, map(tidy, chosen)))
    is_guilds_own = not wanted and chosen is None and rules.preset == "guild"
    if not people.headings:
        return GUILD_DETAILS if is_guilds_own else tuple(dict.fromkeys(wanted))
    places = (column_named(each, people.headings, by_part=False) for each in wanted)
    found = tuple(dict.fromkeys(people.headings[at] for at in places))
    if is_guilds_own:
        found = guild_details_in(people)
    if is_guilds_own or (found and chosen is None):
        notify(what_hunters_see(found), "shows_details")
    return found


def guild_details_in(people: Roster) -> tuple[str, ...]:
    """Find the columns that are headed exactly as the questions of a guild's sign-up page."""
    return tuple(
        heading
        for heading in people.headings
        if fold(heading) in map(fold, GUILD_DETAILS) and heading not in people.columns.values()
    )


def what_hunters_see(details: Sequence[str]) -> str:
    shown = (
        f"their {listed(map(quoted, details), most=100)}" if details else "none of their details"
    )
    return f"A player's hunters will see {shown}."


def _is_named_in_public(side: Side, rules: Rules) -> bool:
    people = side.members if rules.teams == "separately" else ()
    return bool(side.pseudonym) or any(person.pseudonym for person in people)


def _details_of(person: Entrant, headings: Sequence[str]) -> Details:
    answers = ((heading, person.answers.get(heading, "")) for heading in headings)
    return tuple((heading, text[:LONGEST_DETAIL]) for heading, text in answers if text)


def _member(person: Entrant, side: Side) -> Member:
    """People who share a row of the sheet take its columns of phone numbers in turn."""
    numbers = [text for heading, text in person.answers.items() if _holds_phones(heading)]
    place = [each for each in side.members if each.answers == person.answers].index(person)
    return Member(person.name, person.email, "".join(numbers[place : place + 1]))


@cache
def _holds_phones(heading: str) -> bool:
    return bool(_PHONE.search(keyword(heading))) and not _ANOTHERS.search(keyword(heading))


def _enrol_all(builder: EventBuilder, lineup: Lineup) -> None:
    """Sides are numbered from 0 in the roster's order, and the members of teams after them."""
    avoids: dict[int, list[int]] = {}
    for one, other in lineup.pairs:
        avoids.setdefault(one, []).append(other)
        avoids.setdefault(other, []).append(one)
    shown, records = builder.rules.details, len(lineup.sides)
    for number, side in enumerate(lineup.sides):
        progress("Signing players up", number / len(lineup.sides))
        avoided = tuple(avoids.get(number, ()))
        if builder.rules.teams == "together":
            _enrol_as_one(builder, number, side, avoided)
            continue
        enrol(builder, number, Entry(side.name, group=side.group), role="team", avoids=avoided)
        for person in side.members:
            details = _details_of(person, shown)
            phone = _member(person, side).phone
            entry = Entry(
                person.name,
                person.email,
                person.pseudonym,
                side.group,
                details=details,
                phone=phone,
            )
            enrol(builder, records, entry, role="member", team=number)
            records += 1
    people = records - len(lineup.sides) or len(lineup.sides)
    builder.record(facts.Created(people))


def _enrol_as_one(builder: EventBuilder, number: int, side: Side, avoids: tuple[int, ...]) -> None:
    details: Details = ()
    for person in side.members:
        own = _details_of(person, builder.rules.details)
        details += signed(own, person.name) if len(side.members) > 1 else own
    entry = Entry(side.name, pseudonym=side.pseudonym, group=side.group, details=details)
    members = [_member(person, side) for person in side.members]
    enrol(builder, number, entry, members=members, avoids=avoids)
