"""The roster: who signs up, joins late or withdraws, and corrections to what they gave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ludometry.assassins.draw.rosters.cells import EMAIL, LONGEST_NAME, group_key
from ludometry.assassins.game.engine.codes import (
    free_pseudonym,
    fresh_code,
    replace_link,
    unused_pseudonym,
)
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.players import live_people_of
from ludometry.assassins.game.engine.roster_checks import warn_if_too_large
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.records import Event, Member, Player, Role, names_of
from ludometry.assassins.game.storage.store import Store
from ludometry.core.limits import check_range
from ludometry.core.notices import notify
from ludometry.core.words import did_you_mean, fold, listed, name_key, quoted, tidy
from ludometry.errors import ImpossibleError, InputError

LONGEST_DETAIL = 1000
HAD_SIGN_UP = "sign-up", "opened"
Details = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Entry:
    """What one person gives on signing up."""

    name: str
    email: str = ""
    pseudonym: str = ""
    group: str = ""
    team: str = ""
    details: Details = ()
    phone: str = ""

    @property
    def member(self) -> Member:
        return Member(self.name, self.email, self.phone)

    def tidied(self) -> "Entry":
        texts = {key: tidy(value) for key, value in vars(self).items() if key != "details"}
        details = tuple((heading, tidy(text)) for heading, text in self.details if tidy(text))
        return Entry(**texts, details=details)


def enrol(
    builder: EventBuilder,
    number: int,
    entry: Entry,
    *,
    role: Role = "player",
    team: int | None = None,
    members: Sequence[Member] | None = None,
    avoids: tuple[int, ...] = (),
) -> Player:
    """Make a record, unchecked. A team that falls one by one has no code and no link."""
    is_person = role != "team"
    own = [entry.member] if is_person else []
    key = group_key(entry.group)
    player = Player(
        id=number,
        name=entry.name,
        pseudonym=_pseudonym_for(builder, entry),
        group=key,
        group_name=entry.group if key else "",
        members=tuple(own if members is None else members),
        code=fresh_code() if is_person else "",
        avoids=avoids,
        role=role,
        team=team,
        details=entry.details,
    )
    builder.put(None, player)
    if is_person:
        replace_link(builder.store, number)
    return player


def _pseudonym_for(builder: EventBuilder, entry: Entry) -> str:
    if not entry.pseudonym:
        return free_pseudonym(builder.store, builder.dice)
    free = unused_pseudonym(builder.store, entry.pseudonym)
    if free != entry.pseudonym:
        notify(f"{quoted(entry.pseudonym)} is taken, so {entry.name} plays as {quoted(free)}.")
    return free


def check_name(store: Store, name: str) -> None:
    """Refuse a name that another person has. It may be a pseudonym, since names are found first."""
    check_range(len(name), 1, LONGEST_NAME, "the length of a name", "name")
    for other in store.bearing(name):
        if other.is_named(name) and other.is_person:
            message = f"{quoted(name)} has signed up already"
            if other.alive:
                raise InputError(f"{message}. Add an initial to tell them apart.", field="name")
            raise InputError(f"{message}, and is out.", code="signed_up_and_out", field="name")


def check_pseudonym(store: Store, pseudonym: str, *, own: int | None = None) -> None:
    check_range(len(pseudonym), 0, LONGEST_NAME, "the length of a pseudonym", "pseudonym")
    if pseudonym and any(other.id != own for other in store.bearing(pseudonym)):
        message = f"another player goes by {quoted(pseudonym)}. Choose another pseudonym."
        raise InputError(message, field="pseudonym")


def check_email(email: str) -> None:
    if email and not EMAIL.fullmatch(email):
        message = f"{quoted(email)} is no email address. Correct it, or leave it out."
        raise InputError(message, field="email")


def check_details(store: Store, details: Details) -> Details:
    """Give the details under the game's own spelling of their headings."""
    known = {fold(heading): heading for heading in store.rules.details}
    for heading, text in details:
        if fold(heading) not in known:
            shown = f"only {listed(map(quoted, known.values()))}" if known else "no details"
            message = f"this game has no {quoted(heading)}: its hunters see {shown}."
            raise InputError(message, code="unknown_name", field="details")
        check_range(len(text), 0, LONGEST_DETAIL, f"the length of {quoted(heading)}", "details")
    return tuple((known[fold(heading)], text) for heading, text in details)


def known_group(store: Store, group: str) -> str:
    """Spell a group as the game does. A new one is announced, since it may be a slip."""
    check_range(len(group), 0, LONGEST_NAME, "the length of a group's name", "group")
    names = store.group_names() if group_key(group) else []
    for name in names:
        if group_key(name) == group_key(group):
            return name
    if names:
        hint = did_you_mean(group, names) or f" The groups are {listed(names)}."
        notify(f"Nobody else is in {quoted(group)}, so it is a new group.{hint}", "unknown_group")
    return group


def find_team(store: Store, name: str) -> Player | None:
    """Find the side that bears a name, which for a lone player's side is their own."""
    check_range(len(name), 0, LONGEST_NAME, "the length of a team's name", "team")
    for found in store.bearing(name):
        if found.is_side and name_key(found.name) == name_key(name):
            return found
    return None


def _announce_new_team(store: Store, name: str) -> None:
    """Only a name that is close to another team's is remarked on, since it may be a slip."""
    if name:
        teams = [each.name for each in store.players() if each.is_side and each.alive]
        if hint := did_you_mean(name, teams):
            notify(f"Nobody else is in {quoted(name)}, so it is a new team.{hint}", "unknown_group")


def open_side(builder: EventBuilder, side: int) -> None:
    """Give a new side, or one that was out, its place among the hunts."""
    builder.update(side, alive=True, out=None)
    if builder.store.has_begun():
        builder.targets.splice_in(side)


def close_side(builder: EventBuilder, side: Player) -> None:
    """Do away with a side that has lost its last live person other than by a kill."""
    if not builder.store.has_begun():
        builder.put(side, None)
    elif side.alive:
        builder.update(side.id, alive=False, out=builder.number)
        builder.targets.cut_out(side.id)


def team_for(builder: EventBuilder, name: str, person: str, group: str) -> Player:
    """Find or make the record of a team that falls one by one. A new one is not in play yet.

    With no name it is the team of one that bears the person's.
    """
    if team := find_team(builder.store, name or person):
        if not name and builder.store.people_of(team.id):
            message = f"a team is called {quoted(person)}, so they cannot play alone by that name."
            raise InputError(message, field="team")
        return team
    _announce_new_team(builder.store, name)
    made = enrol(builder, builder.store.fresh_id(), Entry(name or person, group=group), role="team")
    builder.update(made.id, alive=False, out=builder.number)
    return builder.store.player(made.id)


def add_person(builder: EventBuilder, entry: Entry, *, is_police: bool = False) -> Player:
    """Check a newcomer and put them in play. Give the record that holds their code and link."""
    store = builder.store
    check_name(store, entry.name)
    check_pseudonym(store, entry.pseudonym)
    check_email(entry.email)
    entry = replace(
        entry, details=check_details(store, entry.details), group=known_group(store, entry.group)
    )
    if is_police:
        if entry.team:
            raise InputError("the police are on no team.", field="team")
        return enrol(builder, store.fresh_id(), entry, role="police")
    if builder.rules.teams == "separately":
        team = team_for(builder, entry.team, entry.name, entry.group)
        entry = replace(entry, group=entry.group or team.group_name)
        person = enrol(builder, store.fresh_id(), entry, role="member", team=team.id)
    elif entry.team and (whole := find_team(store, entry.team)):
        return _add_to_whole_team(builder, whole, entry)
    else:
        _announce_new_team(store, entry.team)
        named = replace(entry, name=entry.team or entry.name)
        person = enrol(builder, store.fresh_id(), named, members=[entry.member])
    if store.has_begun():
        builder.update(person.id, deadline=builder.rules.first_deadline(builder.now))
    if person.is_side or not store.player(person.side).alive:
        open_side(builder, person.side)
    return store.player(person.id)


def _add_to_whole_team(builder: EventBuilder, team: Player, entry: Entry) -> Player:
    if not team.alive:
        raise ImpossibleError(f"the team {quoted(team.name)} is out.", field="team")
    if entry.pseudonym:
        notify(f"The team {quoted(team.name)} plays as one, so {entry.name}'s pseudonym is unused.")
    earlier = team.details
    if len(team.members) == 1:
        earlier = signed(details_by_owner(team, 0)[0], team.members[0].name)
    members = (*team.members, entry.member)
    builder.update(team.id, members=members, details=(*earlier, *signed(entry.details, entry.name)))
    return builder.store.player(team.id)


def signed(details: Details, name: str) -> Details:
    """In a team that falls together, each member's details start with their name."""
    return tuple((heading, f"{name}: {text}") for heading, text in details)


def details_by_owner(record: Player, member: int | None) -> tuple[Details, Details]:
    """Part a record's details into one member's, without their name, and all the others."""
    if member is None:
        return record.details, ()
    mark = f"{record.members[member].name}: "
    own = [each for each in record.details if len(record.members) == 1 or each[1].startswith(mark)]
    others = tuple(each for each in record.details if each not in own)
    return tuple((heading, text.removeprefix(mark)) for heading, text in own), others


def record_join(builder: EventBuilder, entry: Entry, *, is_police: bool = False) -> Event:
    """Before the draw this is a sign-up, and leaves no trace in the game's story."""
    is_drawn = builder.store.has_begun()
    if is_drawn:
        builder.require_running()
    entry = entry.tidied()
    person = add_person(builder, entry, is_police=is_police)
    warn_if_too_large(builder.store, [person.side])
    if not is_drawn:
        return builder.record(facts.SignedUp(entry.name), [person])
    if len(person.members) > 1:
        return builder.record(facts.JoinedTeam(entry.name, person.name), [person])
    return builder.record(facts.Joined(entry.name, is_police), [person])


def record_withdrawal(builder: EventBuilder, people: Sequence[Player]) -> Event:
    """Strike people off before the draw."""
    for person in people:
        builder.put(person, None)
        if person.team is not None and not live_people_of(builder.store, person.team):
            close_side(builder, builder.store.player(person.team))
    return builder.record(facts.Withdrew(names_of(people)))


def record_sign_ups(builder: EventBuilder, *, are_open: bool) -> Event:
    if builder.store.has_begun() or builder.store.sealed:
        raise ImpossibleError("the roster is fixed, so only the umpire can add players.")
    if builder.phase.takes_sign_ups == are_open:
        raise ImpossibleError(f"the sign-up is {'open' if are_open else 'closed'} already.")
    builder.update_phase(takes_sign_ups=are_open)
    builder.store.set_note(*HAD_SIGN_UP, "yes")
    return builder.record(facts.SignUpsSet(are_open))
