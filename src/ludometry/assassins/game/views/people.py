"""Who is in a game and what they gave, for the umpire to check."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from ludometry.assassins.game.engine.players import find_person, live_people_of
from ludometry.assassins.game.engine.roster_checks import Doubts, doubts_of
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.records import Event, Member, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import hides_targets
from ludometry.assassins.game.views.claims import ClaimReview, review_of
from ludometry.assassins.game.views.status import PlayerStatus, status_of_player
from ludometry.core.data import INLINE
from ludometry.core.view import Block, Result, Table

_MOST_EVENTS = 50


@dataclass(frozen=True)
class Person:
    """`events` are the latest that stand and that concern them or their team, the latest first.

    `members` has one, who is they themselves, unless this is a team that falls together.
    """

    standing: PlayerStatus
    group: str
    members: tuple[Member, ...]
    code: str
    details: dict[str, str]
    has_photo: bool
    is_wanted: bool
    bounty: int
    teammates: tuple[str, ...]
    hunters: tuple[str, ...]
    events: tuple[Event, ...]
    claims: tuple[ClaimReview, ...]


def person_in_full(store: Store, name: str, now: datetime) -> Person:
    person, running = find_person(store, name), not store.winners()
    is_hidden = hides_targets(store)
    targets = () if is_hidden else _live_names(store, store.targets_of(person.side))
    hunters = () if is_hidden else _live_names(store, store.hunters_of(person.side))
    # An event that only changed someone's targets would show whom they hunted.
    events = (
        event
        for event in store.log.about(person.id, person.side)
        if not is_hidden or person.id in (*event.subjects, event.actor)
    )
    team = store.people_of(person.side)
    return Person(
        standing=status_of_player(store, person, targets, now, running=running),
        group=person.group_name or person.group,
        members=person.members,
        code="" if is_hidden else person.code,
        details=_details_of(person),
        has_photo=store.photos.has(of_player(person.id)),
        is_wanted=person.is_wanted,
        bounty=person.bounty,
        teammates=tuple(each.name for each in team if each.id != person.id),
        hunters=hunters if running and person.alive else (),
        events=tuple(islice(events, _MOST_EVENTS)),
        claims=tuple(review_of(store, claim, now) for claim in store.claims.involving(person.id)),
    )


def _live_names(store: Store, sides: Iterable[int]) -> tuple[str, ...]:
    return tuple(person.name for side in sorted(sides) for person in live_people_of(store, side))


def _details_of(person: Player) -> dict[str, str]:
    """In a team that falls together, each member may have answered under the same heading."""
    answers: dict[str, list[str]] = {}
    for heading, text in person.details:
        answers.setdefault(heading, []).append(text)
    return {heading: "; ".join(texts) for heading, texts in answers.items()}


@dataclass(frozen=True)
class RosterRow:
    """One human being. Those of a team that falls together share its pseudonym and details.

    `entry` is the name under which they play: their own, or that of such a team.
    """

    name: str
    entry: str
    team: str | None
    email: str
    phone: str
    pseudonym: str
    group: str
    details: tuple[tuple[str, str], ...]
    alive: bool
    police: bool

    def detail(self, heading: str) -> str:
        return "; ".join(text for each, text in self.details if each == heading)


@dataclass(frozen=True)
class RosterList(Result):
    """`headings` are those of the details that hunters see. There is no target and no code."""

    people: tuple[RosterRow, ...]
    headings: tuple[str, ...]
    groups: list[str]
    doubts: Doubts = field(metadata=INLINE)

    def view(self) -> list[Block]:
        people = self.people
        if not people:
            return ["Nobody has signed up yet."]
        columns = [
            ("Name", [row.name for row in people]),
            ("Team", [row.team or "" for row in people]),
            ("Email", [row.email for row in people]),
            ("Phone", [row.phone for row in people]),
            ("Pseudonym", [row.pseudonym for row in people]),
            ("Group", [row.group for row in people]),
            *((heading, [row.detail(heading) for row in people]) for heading in self.headings),
            ("", [_standing(row) for row in people]),
        ]
        titles, cells = zip(*(column for column in columns if any(column[1])), strict=True)
        return [
            Table(titles, list(zip(*cells, strict=True))),
            *self.doubts.sentences(),
            *self.doubts.too_large,
        ]


def _standing(row: RosterRow) -> str:
    if not row.alive:
        return "out"
    return "police" if row.police else ""


def _rows_of(store: Store, record: Player) -> list[RosterRow]:
    side = store.player(record.side)
    return [
        RosterRow(
            name=name,
            entry=record.name,
            team=None if side.name == name else side.name,
            email=email,
            phone=phone,
            pseudonym=record.pseudonym,
            group=record.group_name or record.group,
            details=record.details,
            alive=record.alive,
            police=record.role == "police",
        )
        for name, email, phone in record.members
    ]


def roster_of(store: Store) -> RosterList:
    people = sorted((each for each in store.players() if each.is_person), key=lambda p: p.side)
    rows = tuple(row for record in people for row in _rows_of(store, record))
    return RosterList(rows, store.rules.details, store.group_names(), doubts_of(store))
