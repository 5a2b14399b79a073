"""What the game does by itself when its time comes.

A task is done as of the time when it fell due, so catching up after a stop leads to the same game
as never stopping. Each has a key that is noted in the same transaction, and outside the log: it is
done once, even if two processes try. One that would put out people who could not act, and an end
that the umpire has undone, are held until the umpire decides.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Literal, assert_never

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.interruptions import (
    excuse_for_deadline,
    excuse_for_end,
    excuse_for_round,
    has_waiting_claim,
)
from ludometry.assassins.game.engine.lives import ending_event, leaves_anyone
from ludometry.assassins.game.engine.players import overdue
from ludometry.assassins.game.events import claims, draws, erasing, phases, player_status
from ludometry.assassins.game.events.people import HAD_SIGN_UP
from ludometry.assassins.game.rules.rules import Appointment
from ludometry.assassins.game.rules.times import parse_moment
from ludometry.assassins.game.rules.wording import describe
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import Event, Player
from ludometry.assassins.game.storage.store import Store

_DONE = "duties done"
_UNDONE = "It was taken back, so it waits for the umpire."
Action = Literal["round", "end_purge", "resume", "end", "erase", ""]


@dataclass(frozen=True)
class Task:
    """One that is `held` waits for the reason given. `act` gives None if nothing needs doing.

    `action` is the umpire's own way to do it.
    """

    at: float
    key: str
    text: str
    act: Callable[[EventBuilder], Event | None]
    held: str = ""
    action: Action = ""


def tasks(store: Store, now: datetime) -> list[Task]:
    """List what is still to be done, the earliest first. Deadlines appear once they have passed."""
    if store.winners():
        return list(_of_erasing(store))
    ends = [
        replace(task, held=_UNDONE) if store.note(_DONE, task.key) else task
        for task in _of_the_phase(store, now)
    ]
    found = [*ends, *_of_the_calendar(store, now), *_of_deadlines(store, now)]
    return sorted(found, key=lambda task: task.at)


def next_due(store: Store, now: datetime) -> Task | None:
    due = (task for task in tasks(store, now) if task.at <= now.timestamp() and not task.held)
    return next(due, None)


def perform(store: Store, task: Task) -> tuple[EventBuilder, Event | None]:
    """One that had to wait is done as of the event, or the decision, that it waited for."""
    latest = next(store.log.backwards()).time.timestamp()
    moment = max(task.at, latest, claims.last_dismissal(store))
    builder = EventBuilder(store, datetime.fromtimestamp(moment, store.zone))
    event = task.act(builder)
    store.set_note(_DONE, task.key, str(event.number) if event else "yes")
    return builder, event


def move_round_end(builder: EventBuilder, ends: datetime) -> Event:
    """The new end takes the place of any that the calendar had, and that is held."""
    for task in _of_the_calendar(builder.store, builder.now):
        if task.action == "round" and task.held:
            builder.store.set_note(_DONE, task.key, "yes")
    return phases.record_round_end(builder, ends)


def erasing_days(store: Store) -> int | None:
    """Only a game that has had a sign-up is erased, since its page promised that."""
    return store.rules.erase_days if store.note(*HAD_SIGN_UP) else None


def _of_erasing(store: Store) -> Iterator[Task]:
    days = erasing_days(store)
    if days and not next(store.log.of_kind(Kind.ERASE), None) and (end := ending_event(store)):
        at, text = end.time.timestamp() + days * 86400, "Contact details and photos are erased."
        yield Task(at, "erase", text, erasing.record_erasure, action="erase")


def _of_the_phase(store: Store, now: datetime) -> Iterator[Task]:
    phase = store.phase
    if at := phase.purge_ends:
        yield Task(
            at, f"purge ends {at}", "The purge ends.", phases.record_purge_end, action="end_purge"
        )
    if at := phase.pause_ends:
        yield Task(
            at, f"pause ends {at}", "The pause ends.", phases.record_resumption, action="resume"
        )
    if phase.rules.ends and phase.round:
        at = int(parse_moment(phase.rules.ends, store.zone, "00:00").timestamp())
        end = partial(phases.record_end, by_points=True)
        held = _waiting_since(excuse_for_end(store, at)) if at <= now.timestamp() else ""
        yield Task(at, f"game ends {at}", "The game ends, on points.", end, held, "end")
    if at := phase.round_ends:
        key, text = f"round {phase.round} ends {at}", f"Round {phase.round} ends."
        yield Task(at, key, text, draws.record_round, _round_is_held(store, at, now), "round")


def _round_is_held(store: Store, at: float, now: datetime) -> str:
    if at > now.timestamp():
        return ""
    if store.phase.paused_since is not None:
        return "It waits for the end of the pause."
    claiming = {store.player(store.player(each.killer).side) for each in store.claims.undecided()}
    if any(
        side.is_side
        and side.alive
        and side.round_kills < store.phase.quota
        and has_waiting_claim(store, side.id, at, attempts=False)
        for side in claiming
    ):
        return "It waits for the claims of those who are short of the quota."
    if not store.phase.quota:
        return ""
    sides = map(store.player, store.living())
    short = [side for side in sides if side.round_kills < store.phase.quota]
    return _waiting_since(excuse_for_round(store, at, short)) if short else ""


def _waiting_since(excuse: str) -> str:
    return excuse and f"It waits for the umpire, since {excuse}."


def _of_the_calendar(store: Store, now: datetime) -> Iterator[Task]:
    for entry in store.rules.calendar:
        if not (store.has_begun() or entry.do == "announce"):
            continue
        at = parse_moment(entry.at, store.zone, "00:00").timestamp()
        key = f"{entry.at} {entry.do} {entry.text}"
        task = Task(at, key, describe(entry, store.zone), partial(_keep, entry, at))
        done = store.note(_DONE, key)
        if entry.do != "round" or _began_since(store, at):
            yield from [] if done else [task]
        elif not done:
            yield replace(task, held=_round_is_held(store, at, now), action="round")
        elif done.isdigit():  # Its round would have begun, had it not been undone.
            yield replace(task, held=_UNDONE, action="round")


def _keep(entry: Appointment, at: float, builder: EventBuilder) -> Event | None:
    """Pass over what has lost its point, as by the umpire's own hand or by a late draw."""
    until, phase = builder.moment(entry.until) if entry.until else None, builder.phase
    if until and until.timestamp() <= builder.timestamp:
        return None
    match entry.do:
        case "purge" if phase.in_purge and not _is_later(until, phase.purge_ends):
            return None
        case "purge":
            return phases.record_purge(builder, until)
        case "pause" if phase.paused_since is not None and not _is_later(until, phase.pause_ends):
            return None
        case "pause":
            return phases.record_pause(builder, until)
        case "round" | "reshuffle" if _began_since(builder.store, at):
            return None
        case "round":
            return draws.record_round(builder, entry.quota)
        case "reshuffle":
            return draws.record_reshuffle(builder)
        case "announce":
            return phases.record_announcement(builder, entry.text)
        case _:
            assert_never(entry.do)


def _is_later(until: datetime | None, ends: int | None) -> bool:
    """A purge or a pause that is on already may be lengthened, never cut short. None is no end."""
    return ends is not None and (until is None or until.timestamp() > ends)


def _began_since(store: Store, at: float) -> bool:
    began = store.phase.round_began
    return bool(began) and store.log.event(began).time.timestamp() >= at


def _of_deadlines(store: Store, now: datetime) -> Iterator[Task]:
    if store.rules.overdue != "removed":
        return
    by_deadline: dict[int, list[Player]] = {}
    for person in overdue(store, now):
        if not store.note(_DONE, _missed(person)):
            by_deadline.setdefault(person.deadline or 0, []).append(person)
    for at, people in by_deadline.items():
        if late := [person for person in people if not excuse_for_deadline(store, person)]:
            text = "Those who are overdue are removed."
            yield Task(at, _missed(late[0]), text, partial(_remove, late))


def _missed(person: Player) -> str:
    return f"deadline {person.id} {person.deadline}"


def _remove(people: list[Player], builder: EventBuilder) -> Event | None:
    """If that is everyone, they stay, and it is for the umpire to decide."""
    for person in people:
        builder.store.set_note(_DONE, _missed(person), "yes")
    if not leaves_anyone(builder, people):
        return None
    return player_status.record_removal(builder, people, as_overdue=True)
