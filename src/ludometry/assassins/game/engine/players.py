"""How players stand just now: who is meant by a name, and who is overdue or open to all."""

from collections.abc import Iterable
from datetime import datetime

from ludometry.assassins.game.engine.interruptions import excuse_for_deadline
from ludometry.assassins.game.rules.rules import Exposure, Party
from ludometry.assassins.game.rules.times import show_moment
from ludometry.assassins.game.storage.records import Phase, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.words import listed, quoted
from ludometry.errors import Code, ImpossibleError, InputError


def is_overdue(person: Player, phase: Phase, now: datetime) -> bool:
    """Nobody is overdue during a pause, since its end moves their deadline."""
    is_paused = phase.paused_since is not None or person.paused_since is not None
    has_passed = person.deadline is not None and person.deadline < now.timestamp()
    return person.alive and has_passed and not is_paused


def is_stunned(person: Player, now: datetime) -> bool:
    return person.alive and (person.stunned_until or 0) > now.timestamp()


def exposure_of(store: Store, person: Player, phase: Phase, now: datetime) -> Exposure | None:
    if not person.alive:
        return None
    is_at_stake = phase.rules.overdue == "open" and is_overdue(person, phase, now)
    late = is_at_stake and not excuse_for_deadline(store, person)
    return phase.rules.exposure(is_wanted=person.is_wanted, is_overdue=late, bounty=person.bounty)


def party_of(store: Store, person: Player, phase: Phase, now: datetime) -> Party:
    return Party(
        name=person.name,
        is_police=person.role == "police",
        is_paused=person.paused_since is not None,
        is_stunned=is_stunned(person, now),
        exposure=exposure_of(store, person, phase, now),
    )


def overdue(store: Store, now: datetime) -> list[Player]:
    if store.winners():
        return []
    due = store.due_before(now.timestamp())
    return [person for person in due if is_overdue(person, store.phase, now)]


def open_targets(store: Store, now: datetime) -> list[tuple[Player, Exposure]]:
    """List those whom anyone may kill, by name, so that the order gives nothing away."""
    if store.winners():
        return []
    candidates = {*store.marked(), *(overdue(store, now) if store.rules.overdue == "open" else ())}
    found = [(each, exposure_of(store, each, store.phase, now)) for each in candidates]
    return sorted(((each, why) for each, why in found if why), key=lambda pair: pair[0].name)


def live_people_of(store: Store, side: int) -> list[Player]:
    return [person for person in store.people_of(side) if person.alive]


def contestants(store: Store) -> list[Player]:
    """Give every live person but the police."""
    return [each for each in store.players() if each.alive and each.role in ("player", "member")]


def find_person(store: Store, name: str) -> Player:
    """Find one person. A team's name will do if only one of its members could be meant."""
    found = store.find(name)
    if found.is_person:
        return found
    people = live_people_of(store, found.id) or store.people_of(found.id)
    if not people:
        raise InputError(f"the team {quoted(found.name)} has no members.", code="unknown_name")
    if len(people) > 1:
        members = listed((quoted(person.name) for person in people), last="or")
        message = f"{quoted(found.name)} is a team, whose members fall one by one. Name {members}."
        raise InputError(message, code="ambiguous_name")
    return people[0]


def find_living(store: Store, names: Iterable[str]) -> list[Player]:
    """Find live people, each once and in the roster's order. A team stands for its live members."""
    people: set[Player] = set()
    for found in map(store.find, names):
        if not found.alive:
            raise out_already(store, found)
        people.update(live_people_of(store, found.id))
    if not people:
        raise InputError("name at least one player.", field="names")
    return sorted(people, key=lambda person: person.id)


def out_already(store: Store, player: Player, code: Code = "already_out") -> ImpossibleError:
    event = store.log.event(player.out or 0)
    when = f"event {event.number}, {show_moment(event.when)}"
    return ImpossibleError(f"{player.name} is out already ({when}): {event.text}", code=code)
