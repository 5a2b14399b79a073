"""What happens to the whole game: pauses, purges, announcements, new rules, and its end."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import name_the_winners
from ludometry.assassins.game.engine.players import contestants
from ludometry.assassins.game.rules.files import LONGEST_ANNOUNCEMENT
from ludometry.assassins.game.rules.rules import Rules
from ludometry.assassins.game.rules.times import parse_moment, readings
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.records import Event, Player, names_of
from ludometry.core.limits import check_range
from ludometry.core.words import listed, tidy_lines
from ludometry.errors import ImpossibleError, InputError

HIDDEN_DETAILS = "umpires", "hidden details"
"""The note of what the upgrade to format 3 hid from hunters, until the umpire has chosen."""
_FIXED_FROM_THE_START = ("preset", "teams")
_FIXED_BY_THE_DRAW = ("targets", "after_kill")


def _stored(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None


def record_pause(builder: EventBuilder, until: datetime | None) -> Event:
    builder.require_running()
    since = builder.phase.paused_since
    if since is not None and until is None and builder.phase.pause_ends is None:
        raise ImpossibleError("the game is paused already.")
    builder.update_phase(
        paused_since=builder.timestamp if since is None else since, pause_ends=_stored(until)
    )
    return builder.record(facts.Paused(until=_stored(until)))


def record_resumption(builder: EventBuilder) -> Event:
    if builder.phase.paused_since is None:
        paused = [each.name for each in contestants(builder.store) if each.paused_since is not None]
        hint = f" To resume {listed(paused)}, name them." if paused else ""
        raise ImpossibleError(f"the game is not paused.{hint}")
    for person in contestants(builder.store):
        if person.paused_since is None:  # The others get this time back when they resume.
            _give_time_back(builder, person)
    builder.update_phase(paused_since=None, pause_ends=None)
    return builder.record(facts.Resumed())


def record_own_pause(builder: EventBuilder, people: Sequence[Player]) -> Event:
    builder.require_running()
    for person in people:
        if person.paused_since is not None:
            raise ImpossibleError(f"{person.name} is paused already.")
        builder.update(person.id, paused_since=builder.phase.paused_since or builder.timestamp)
    return builder.record(facts.Paused(names_of(people)), people)


def record_own_resumption(builder: EventBuilder, people: Sequence[Player]) -> Event:
    for person in people:
        if person.paused_since is None:
            raise ImpossibleError(f"{person.name} is not paused.")
        _give_time_back(builder, person)
        builder.update(person.id, paused_since=None)
    return builder.record(facts.Resumed(names_of(people)), people)


def _give_time_back(builder: EventBuilder, person: Player) -> None:
    """Someone with no deadline is logged too, since an annulment may give them one back."""
    began, ended = builder.phase.pause_of(person, builder.timestamp)
    moved = builder.rules.deadline_after_pause(person.deadline, began, ended, builder.store.zone)
    builder.update(person.id, deadline=moved)


def record_purge(builder: EventBuilder, until: datetime | None) -> Event:
    builder.require_running()
    if builder.phase.in_purge and until is None and builder.phase.purge_ends is None:
        raise ImpossibleError("a purge is on already.")
    builder.update_phase(in_purge=True, purge_ends=_stored(until))
    return builder.record(facts.PurgeBegan(_stored(until)))


def record_purge_end(builder: EventBuilder) -> Event:
    if not builder.phase.in_purge:
        raise ImpossibleError("no purge is on.")
    builder.update_phase(in_purge=False, purge_ends=None)
    return builder.record(facts.PurgeEnded())


def record_round_end(builder: EventBuilder, ends: datetime) -> Event:
    builder.require_running()
    builder.update_phase(round_ends=_stored(ends))
    return builder.record(facts.RoundEndSet(builder.phase.round, int(ends.timestamp())))


def record_announcement(builder: EventBuilder, text: str) -> Event:
    text = tidy_lines(text)
    check_range(len(text), 1, LONGEST_ANNOUNCEMENT, "the length of an announcement", "text")
    return builder.record(facts.Announced(text))


def record_look(builder: EventBuilder, at: facts.Sight, people: Sequence[Player] = ()) -> Event:
    return builder.record(facts.Looked(at, names_of(people)), people)


def record_end(builder: EventBuilder, *, by_points: bool) -> Event:
    """End the game now, with a win on points or one that the survivors share."""
    builder.require_running()
    builder.update_phase(ending="points" if by_points else "split")
    name_the_winners(builder)
    winners = [builder.store.player(side) for side in builder.phase.winners]
    return builder.record(facts.Ended(by_points, names_of(winners)))


def check_not_past(rules: Rules, known: Rules, now: datetime) -> None:
    """Refuse new dates that have passed, which are mostly last year's."""
    dates = [(each.at, "calendar") for each in rules.calendar if each not in known.calendar]
    if rules.ends and rules.ends != known.ends:
        dates.append((rules.ends, "ends"))
    for text, field in dates:
        assert now.tzinfo is not None
        latest = readings(parse_moment(text, now.tzinfo, "00:00"))[-1]
        if latest.timestamp() < now.replace(second=0, microsecond=0).timestamp():
            message = f"under '{field}', {text} has passed. Give a later time."
            raise InputError(message, code="bad_rules", field=field)


def record_rules(builder: EventBuilder, rules: Rules, *, names_details: bool = False) -> Event:
    """Change the rules from now on. Deadlines and a round that are under way keep their dates."""
    old = builder.rules
    names = [each.name for each in fields(rules)]
    changed = [name for name in names if getattr(rules, name) != getattr(old, name)]
    if builder.store.note(*HIDDEN_DETAILS) and names_details:
        builder.store.set_note(*HIDDEN_DETAILS, "")
        changed = list(dict.fromkeys([*changed, "details"]))
    if not changed:
        raise ImpossibleError("those are the rules already.")
    is_drawn = builder.store.has_begun()
    for name in changed:
        if name in _FIXED_FROM_THE_START or (is_drawn and name in _FIXED_BY_THE_DRAW):
            since = "the game is made" if name in _FIXED_FROM_THE_START else "targets are drawn"
            message = f"'{name.replace('_', '-')}' cannot change once {since}. Leave it as it was."
            raise InputError(message, code="bad_rules", field=name)
    check_not_past(rules, old, builder.now)
    builder.update_phase(rules=rules)
    if is_drawn and "quota" in changed:
        builder.update_phase(quota=rules.quota)
    if is_drawn and None in (old.round_days, rules.round_days) and "round_days" in changed:
        builder.update_phase(round_ends=rules.round_end(builder.now))
    if is_drawn and None in (old.deadline_days, rules.deadline_days) and "deadline_days" in changed:
        for person in contestants(builder.store):
            builder.update(person.id, deadline=rules.first_deadline(builder.now))
    return builder.record(facts.RulesChanged(tuple(changed)))
