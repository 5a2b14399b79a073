"""All that the umpire knows of one person."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from ludometry.assassins.game.rules.standing import find_person, live_people_of
from ludometry.assassins.game.storage.evidence import of_player
from ludometry.assassins.game.storage.records import Event, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.claims import Case, case_of
from ludometry.assassins.game.views.status import Standing, standing_of

_MOST_EVENTS = 50


@dataclass(frozen=True)
class Member:
    name: str
    email: str
    phone: str


@dataclass(frozen=True)
class Contact:
    """A person has one member, who is they themselves. A team that falls together has several."""

    name: str
    group: str
    members: tuple[Member, ...]


@dataclass(frozen=True)
class Dossier:
    """`events` are the latest that stand and that concern them or their team, the latest first."""

    standing: Standing
    contact: Contact
    code: str
    details: dict[str, str]
    has_photo: bool
    is_wanted: bool
    bounty: int
    teammates: tuple[str, ...]
    hunters: tuple[str, ...]
    events: tuple[Event, ...]
    claims: tuple[Case, ...]


def contact_of(person: Player) -> Contact:
    members = tuple(Member(*member) for member in person.members)
    return Contact(person.name, person.group_name or person.group, members)


def dossier_of(store: Store, name: str, now: datetime) -> Dossier:
    person, running = find_person(store, name), not store.winners()
    targets = _live_names(store, store.targets_of(person.side))
    hunters = _live_names(store, store.hunters_of(person.side))
    team = store.people_of(person.side)
    return Dossier(
        standing=standing_of(store, person, targets, now, running=running),
        contact=contact_of(person),
        code=person.code,
        details=_details_of(person),
        has_photo=store.photos.has(of_player(person.id)),
        is_wanted=person.is_wanted,
        bounty=person.bounty,
        teammates=tuple(each.name for each in team if each.id != person.id),
        hunters=hunters if running and person.alive else (),
        events=tuple(islice(store.log.about(person.id, person.side), _MOST_EVENTS)),
        claims=tuple(case_of(store, claim, now) for claim in store.claims.involving(person.id)),
    )


def _live_names(store: Store, sides: Iterable[int]) -> tuple[str, ...]:
    return tuple(person.name for side in sorted(sides) for person in live_people_of(store, side))


def _details_of(person: Player) -> dict[str, str]:
    """In a team that falls together, each member may have answered under the same heading."""
    answers: dict[str, list[str]] = {}
    for heading, text in person.details:
        answers.setdefault(heading, []).append(text)
    return {heading: "; ".join(texts) for heading, texts in answers.items()}
