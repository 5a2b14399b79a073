"""What has happened, told to one person: nobody's hunter is named, nor anyone else's target."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby, islice, takewhile

from ludometry.assassins.game.engine.lives import ending_event
from ludometry.assassins.game.rules.times import local, show_moment
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import Changes, Event, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import Audience, Names
from ludometry.core.data import NOT_IN_JSON
from ludometry.core.words import listed

_REDRAWS = (Kind.DRAW, Kind.ROUND, Kind.RESHUFFLE)
_PUBLIC = (
    Kind.PURGE,
    Kind.END_PURGE,
    Kind.BOUNTY,
    Kind.WANTED,
    Kind.PARDON,
    Kind.ROUND_END,
    Kind.ANNOUNCE,
)
_FOR_ALL_OR_SOME = (Kind.PAUSE, Kind.RESUME, Kind.DEADLINE)
_MATES_FATES = {
    Kind.KILL: "was killed",
    Kind.REMOVE: "is out",
    Kind.STUN: "was stunned",
    Kind.JOIN: "joined",
    Kind.REVIVE: "is back",
}
_WHY_TARGETS_MOVED = {
    Kind.JOIN: "Someone joined, so your targets changed.",
    Kind.REVIVE: "Someone came back, so your targets changed.",
    Kind.KILL: "Someone went out, so your targets changed.",
    Kind.REMOVE: "Someone went out, so your targets changed.",
}


@dataclass(frozen=True)
class News:
    """`number` and `kind` are the event's, and `time` is when it was recorded."""

    number: int = field(metadata=NOT_IN_JSON)
    time: datetime
    text: str
    kind: Kind = field(metadata=NOT_IN_JSON)


def news_for(store: Store, person: Player, *, after: int = 0, most: int = 20) -> list[News]:
    """Tell a person of the events numbered above `after` that bear on them, the latest first."""
    return list(islice(_Teller(store, person).news(after), most))


def fate_of(store: Store, person: Player) -> str:
    """Tell a person why they are out, or nothing if they are alive."""
    if person.alive or person.out is None:
        return ""
    return _downfall(store, person, store.log.event(person.out))


def ending_for(store: Store, person: Player) -> str:
    """Tell a person who won, or nothing while the game goes on."""
    names = Names(store, Audience.PLAYERS).winners()
    if not names:
        return ""
    if len(names) > 1:
        among = ", and you are among them" if person.side in store.winners() else ""
        return f"The game is over: {listed(names)} share the win{among}."
    if person.side not in store.winners():
        return f"The game is over: {names[0]} has won."
    is_team = len(store.people_of(person.side)) > 1
    return f"The game is over: {'your team has' if is_team else 'you have'} won."


def _downfall(store: Store, person: Player, event: Event) -> str:
    if event.kind is Kind.KILL and event.actor is not None:
        return f"{store.player(event.actor).name} killed you on {show_moment(event.when)}."
    if event.kind is Kind.ROUND:
        who = "your team" if len(store.people_of(person.side)) > 1 else "you"
        return f"The round ended with {who} short of the quota, so you are out."
    if isinstance(event.facts, facts.Removed) and event.facts.missed_deadline:
        return "You missed the deadline, so you are out."
    return "The umpire took you out of the game."


class _Teller:
    """Walks back through one person's events, keeping track of whom they hunted at the time."""

    def __init__(self, store: Store, person: Player) -> None:
        self.store, self.person = store, person
        self.mates = {each.id for each in store.people_of(person.side)} - {person.id}
        self.targets = set(store.targets_of(person.side))

    def news(self, after: int) -> Iterator[News]:
        ending = ending_event(self.store)
        for event in takewhile(lambda each: each.number > after, self._events(ending)):
            sentences = self._tell(event)
            if event == ending:
                sentences.append(ending_for(self.store, self.person))
            if text := " ".join(filter(None, sentences)):
                yield News(event.number, event.time, text, event.kind)
            if event.kind is Kind.JOIN and self.person.id in event.subjects:
                return

    def _events(self, ending: Event | None) -> Iterator[Event]:
        """A team may lose a member and stay a target, so its members' events are read too."""
        log, person = self.store.log, self.person
        hunted = [each.id for side in self.targets for each in self.store.people_of(side)]
        merged = heapq.merge(
            log.about(person.id, person.side, *self.mates, *hunted, standing=False),
            log.of_kind(*_REDRAWS, *_PUBLIC, *_FOR_ALL_OR_SOME, Kind.RULES),
            [ending] if ending else [],
            key=lambda event: -event.number,
        )
        return (event for event, _ in groupby(merged))

    def _tell(self, event: Event) -> list[str]:
        """An event for everyone may have changed every record, so its changes are not read."""
        if event.kind is Kind.NEW:
            return []
        stands = self.store.log.stands(event.number)
        if event.kind in _REDRAWS:
            self.targets = set()
            return self._redraw(event) if stands else []
        if event.kind in _PUBLIC or (event.kind in _FOR_ALL_OR_SOME and not event.subjects):
            return [event.text] if stands else []
        if event.kind is Kind.RULES:
            return [event.text] if stands and not isinstance(event.facts, facts.SignUpsSet) else []
        changes = self.store.log.changes(event.number)
        gained = {target for hunter, target in changes.added if hunter == self.person.side}
        lost = {target for hunter, target in changes.dropped if hunter == self.person.side}
        self.targets = (self.targets - gained) | lost
        if self.person.out is not None and event.number > self.person.out:
            gained = lost = set()  # Their team's hunt goes on without them.
        if event.cancels is not None:
            return self._taken_back(event, changes, has_moved=bool(gained or lost))
        if not stands:
            return []
        told = [self._of_oneself(event, changes), self._of_others(event)]
        if gained and not any(told):
            return [_WHY_TARGETS_MOVED.get(event.kind, "The umpire changed your targets.")]
        is_newcomer = self.person.id in event.subjects
        return [*told, "You have a new target." if gained and not is_newcomer else ""]

    def _names(self, numbers: list[int] | tuple[int, ...]) -> str:
        return listed(self.store.player(number).name for number in numbers)

    def _redraw(self, event: Event) -> list[str]:
        if event.kind is Kind.DRAW:
            return ["The game began, and the targets were drawn."]
        if event.kind is Kind.RESHUFFLE:
            return ["The targets were reshuffled."]
        if self.person.id in event.subjects:
            return [_downfall(self.store, self.person, event)]
        if event.number > self.store.phase.round_began:
            return ["The round ended."]
        return ["A new round began, with fresh targets."]

    def _of_oneself(self, event: Event, changes: Changes) -> str:
        before, after = changes.record_of(self.person.id) or (None, None)
        if event.actor == self.person.id or event.actor in self.mates:
            return self._deed(event)
        if self.person.id not in event.subjects or after is None:
            return ""
        match event.kind:
            case Kind.KILL | Kind.REMOVE:
                return _downfall(self.store, self.person, event)
            case Kind.STUN:
                until = show_moment(local(after.stunned_until, self.store.zone))
                return f"{self._names([event.actor or 0])} stunned you until {until}."
            case Kind.DEADLINE:
                deadline = show_moment(local(after.deadline, self.store.zone))
                return f"Your deadline is now {deadline}." if deadline else "You have no deadline."
            case Kind.EDIT if before and before.team != after.team:
                return "The umpire moved you to another team."
            case Kind.EDIT if before and before.code != after.code:
                return "You have a new kill code."
        return {
            Kind.MERGE: "The umpire merged your two entries. This is the one that counts.",
            Kind.JOIN: "You joined the game.",
            Kind.REVIVE: "You are back in the game, with a new kill code.",
            Kind.PAUSE: "You are paused: you can neither kill nor be killed.",
            Kind.RESUME: "You are playing again.",
        }.get(event.kind, "")

    def _deed(self, event: Event) -> str:
        is_own = event.actor == self.person.id
        doer = "You" if is_own else f"Your teammate {self._names([event.actor or 0])}"
        if event.kind is Kind.ATTEMPT:
            return f"{doer} made an attempt, which counts towards the deadline."
        verb = "stunned" if event.kind is Kind.STUN else "killed"
        if self.person.id in event.subjects:  # A teammate's hit counts only by the umpire's ruling.
            return _downfall(self.store, self.person, event)
        return f"{doer} {verb} {self._names(event.subjects)}."

    def _of_others(self, event: Event) -> str:
        """Tell of teammates and targets, without saying who hit them."""
        if event.actor == self.person.id or event.actor in self.mates:
            return ""
        sentences = []
        for number in filter(self.store.has_player, event.subjects):
            other = self.store.player(number)
            if number in self.mates and (fate := _MATES_FATES.get(event.kind)):
                sentences.append(f"Your teammate {other.name} {fate}.")
            elif self._hunts(other, event) and event.kind in (Kind.KILL, Kind.REMOVE, Kind.FORGET):
                sentences.append(f"Your target {other.name} is out.")
        return " ".join(sentences)

    def _hunts(self, other: Player, event: Event) -> bool:
        was_in = self.person.out is None or event.number <= self.person.out
        return was_in and other.side in self.targets

    def _taken_back(self, event: Event, changes: Changes, *, has_moved: bool) -> list[str]:
        before, after = changes.record_of(self.person.id) or (None, None)
        effects = []
        if before and after:
            if before.alive != after.alive:
                back = "You are back in the game, with a new kill code."
                return ["The umpire took an event back.", back if after.alive else "You are out."]
            effects += _corrections(before, after)
        if has_moved:
            effects.append("Your targets changed.")
        for old, new in changes.players:
            if not (old and new and old.alive != new.alive and new.role == "member"):
                continue
            if new.id in self.mates or self._hunts(new, event):
                who = "teammate" if new.id in self.mates else "target"
                effects.append(f"Your {who} {new.name} is {'back' if new.alive else 'out'}.")
        return ["The umpire took an event back.", *effects] if effects else []


def _corrections(before: Player, after: Player) -> list[str]:
    sentences = {
        "A kill of yours no longer counts.": after.kills < before.kills,
        "A kill of yours counts again.": after.kills > before.kills,
        "Your deadline changed.": after.alive and after.deadline != before.deadline,
        "Your team changed.": after.team != before.team,
        "Your stun is lifted.": (after.stunned_until or 0) < (before.stunned_until or 0),
    }
    return [sentence for sentence, applies in sentences.items() if applies]
