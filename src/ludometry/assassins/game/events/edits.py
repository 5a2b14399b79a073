"""Corrections to a name, an address, a team or a group. Kills and targets stay as they are."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ludometry.assassins.draw.rosters.cells import group_key
from ludometry.assassins.game.engine.codes import fresh_code, replace_link
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import add_credit
from ludometry.assassins.game.engine.players import live_people_of
from ludometry.assassins.game.engine.roster_checks import warn_if_too_large
from ludometry.assassins.game.events import people
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.records import Event, Member, Player
from ludometry.core.notices import notify
from ludometry.core.words import name_key, quoted, tidy
from ludometry.errors import ImpossibleError, InputError


def move_member(builder: EventBuilder, member: Player, team: str) -> None:
    """Move one of a team that falls one by one. Their kills go with them."""
    store, old = builder.store, builder.store.player(member.side)
    new = people.team_for(builder, team, member.name, old.group_name)
    builder.update(member.id, team=new.id, group=new.group, group_name=new.group_name)
    for side, sign in ((old.id, -1), (new.id, 1)):
        kills, bonus, in_round = (
            sign * n for n in (member.kills, member.bonus, member.round_kills)
        )
        add_credit(builder, [side], kills=kills, bonus=bonus, round_kills=in_round)
    if not store.people_of(old.id):
        keep_apart_as_before(builder, old, new.id)
    if not new.alive:
        people.open_side(builder, new.id)
    if not live_people_of(store, old.id):
        people.close_side(builder, store.player(old.id))


def move_from_whole_team(builder: EventBuilder, old: Player, at: int, team: str) -> Player:
    """Such a team has one code and one link, so whoever changes teams takes the new one's."""
    store, (name, email, phone) = builder.store, old.members[at]
    is_alone = len(old.members) == 1
    if is_alone and not people.find_team(store, team):
        builder.update(old.id, name=team or name)
        return store.player(old.id)
    if is_alone and store.has_begun():
        raise ImpossibleError(
            f"{name} has targets and a code of their own, and cannot join a team that falls "
            "together. Remove them, and add them to it under another name.",
            field="team",
        )
    if is_alone:
        builder.put(old, None)
    else:
        _leave_behind(builder, old, at)
    details, _ = people.details_by_owner(old, at)
    entry = people.Entry(name, email, group=old.group_name, team=team, details=details, phone=phone)
    moved = people.add_person(builder, entry)
    if is_alone:
        keep_apart_as_before(builder, old, moved.id)
    return store.player(moved.id)


def _leave_behind(builder: EventBuilder, team: Player, at: int) -> None:
    """Whoever leaves knows the team's code and link, so both are replaced."""
    leaver, rest = team.members[at].name, team.members[:at] + team.members[at + 1 :]
    name = rest[0].name if team.name == leaver else team.name
    _, details = people.details_by_owner(team, at)
    builder.update(team.id, name=name, members=rest, details=details, code=fresh_code())
    replace_link(builder.store, team.id)
    notify(f"{quoted(name)} has a new code and a new link, since {leaver} knew the old ones.")


def keep_apart_as_before(builder: EventBuilder, old: Player, new: int) -> None:
    """Those who were to be kept from a lone player are now kept from that player's team."""
    store = builder.store
    others = [each for each in old.avoids if each != new and store.has_player(each)]
    for other in others:
        for one, avoided in ((new, other), (other, new)):
            builder.update(one, avoids=tuple(sorted({*store.player(one).avoids, avoided})))
    if others and store.has_begun():
        builder.targets.regroup()


@dataclass(frozen=True)
class Edit:
    """None leaves a thing as it is. An empty team is none, and an empty detail is taken away."""

    name: str | None = None
    email: str | None = None
    pseudonym: str | None = None
    team: str | None = None
    group: str | None = None
    details: Mapping[str, str] = field(default_factory=dict)
    new_code: bool = False
    phone: str | None = None


def record_edit(builder: EventBuilder, called: str, edit: Edit) -> Event:
    """In a team that falls together, `called` is the team's name or that of one member."""
    found = builder.store.find(called)
    editor = _Editor(builder, found, called)
    changes = tuple(editor.apply(edit))
    if not changes:
        raise ImpossibleError(
            f"that changes nothing about {editor.first_name}.", code="nothing_to_edit"
        )
    subjects = [builder.store.player(editor.number)]
    return builder.record(facts.Edited(editor.first_name, changes), subjects)


class _Editor:
    """`member` is the place, among the record's members, of the one who is meant, if any is."""

    def __init__(self, builder: EventBuilder, record: Player, called: str) -> None:
        self._builder, self._store, self.number = builder, builder.store, record.id
        names = [name_key(member.name) for member in record.members]
        self._member = names.index(name_key(called)) if name_key(called) in names else None
        if names == [name_key(record.name)]:
            self._member = 0
        self.first_name = self._name

    @property
    def _record(self) -> Player:
        return self._store.player(self.number)

    @property
    def _name(self) -> str:
        return (
            self._record.name if self._member is None else self._record.members[self._member].name
        )

    def apply(self, edit: Edit) -> Iterator[tuple[str, str]]:
        """Make each change, and yield it as `facts.Edited` has it."""
        if edit.name is not None and tidy(edit.name) != self._name:
            self._rename(tidy(edit.name))
            yield "name", self._name
        if edit.email is not None and self._set_contact("email", tidy(edit.email)):
            yield "email", ""
        if edit.phone is not None and self._set_contact("phone", tidy(edit.phone)):
            yield "phone", ""
        if edit.pseudonym is not None and tidy(edit.pseudonym) != self._record.pseudonym:
            self._give_pseudonym(tidy(edit.pseudonym))
            yield "pseudonym", ""
        if edit.details and self._set_details(edit.details):
            yield "details", ""
        if edit.team is not None and self._move(tidy(edit.team)):
            warn_if_too_large(self._store, [self._record.side])
            yield "team", tidy(edit.team)
        if edit.group is not None and self._regroup(tidy(edit.group)):
            yield "group", tidy(edit.group)
        if edit.new_code:
            self._require_person("new_code")
            self._builder.update(self.number, code=fresh_code())
            yield "code", ""

    def _require_person(self, field: str) -> None:
        if not self._record.is_person:
            raise InputError(f"{quoted(self._name)} is a team. Name one member.", field=field)

    def _require_member(self, field: str) -> int:
        if self._member is None:
            raise InputError(f"{quoted(self._name)} is a team. Name one member.", field=field)
        return self._member

    def _set_member(self, at: int, member: Member) -> None:
        members = list(self._record.members)
        own, others = people.details_by_owner(self._record, at)
        members[at] = member
        details = (*others, *people.signed(own, member.name)) if len(members) > 1 else own
        if member.name == self._record.members[at].name:
            details = self._record.details
        self._builder.update(self.number, members=tuple(members), details=details)

    def _rename(self, name: str) -> None:
        record, old = self._record, self._name
        if name_key(name) != name_key(old):
            people.check_name(self._store, name)
            if people.find_team(self._store, name):
                raise InputError(f"a team is called {quoted(name)} already.", field="name")
        if self._member is not None:
            self._set_member(self._member, record.members[self._member]._replace(name=name))
        for each in map(self._store.player, {record.id, record.side}):
            if each.name == old:  # A lone player's side bears their name.
                self._builder.update(each.id, name=name, given_name="")

    def _set_contact(self, field: Literal["email", "phone"], value: str) -> bool:
        at = self._require_member(field)
        old = self._record.members[at]
        new = old._replace(**{field: value})
        people.check_email(value if field == "email" else "")
        self._set_member(at, new)
        return new != old

    def _give_pseudonym(self, pseudonym: str) -> None:
        if not pseudonym:
            raise InputError("a pseudonym cannot be empty.", field="pseudonym")
        people.check_pseudonym(self._store, pseudonym, own=self.number)
        self._builder.update(self.number, pseudonym=pseudonym)

    def _set_details(self, given: Mapping[str, str]) -> bool:
        self._require_person("details")
        record = self._record
        new = people.check_details(self._store, tuple((h, tidy(t)) for h, t in given.items()))
        own, others = people.details_by_owner(record, self._member)
        kept = [(heading, text) for heading, text in own if heading not in dict(new)]
        order = [*self._store.rules.details, *dict(own)]
        own = tuple(sorted([*kept, *(d for d in new if d[1])], key=lambda d: order.index(d[0])))
        if self._member is not None and len(record.members) > 1:
            own = people.signed(own, self._name)
        self._builder.update(self.number, details=(*others, *own))
        return set(self._record.details) != set(record.details)

    def _regroup(self, group: str) -> bool:
        """A team is kept apart as a whole, so it goes with any of its members."""
        side, key = self._store.player(self._record.side), group_key(group)
        if key == side.group:
            return False
        name = people.known_group(self._store, group) if key else ""
        for record in {side, *self._store.people_of(side.id)}:
            self._builder.update(record.id, group=key, group_name=name)
        self._builder.targets.regroup()
        return True

    def _move(self, team: str) -> bool:
        at, record = self._require_member("team"), self._record
        if record.role == "police":
            raise InputError("the police are on no team.", field="team")
        if name_key(team or self._name) == name_key(self._store.player(record.side).name):
            return False
        if self._store.has_begun():
            self._builder.require_running()
        if not record.alive:
            raise ImpossibleError(f"{self._name} is out, and stays with their team.", field="team")
        self._builder.update(record.id, asks_for="")
        record = self._record
        if record.team is not None:
            move_member(self._builder, record, team)
        else:
            moved = move_from_whole_team(self._builder, record, at, team)
            self.number, self._member = moved.id, len(moved.members) - 1
        return True
