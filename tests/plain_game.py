"""A plain model of a game, which shares no code with the real one. Times are Unix times.

It keeps a copy of the whole state for each event, and works out lives, scores, deadlines and stuns
afresh from what has happened. An unlawful action is refused before it changes a thing.
"""

from copy import copy
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/London")
HOUR, DAY = 3600, 86400


class UnlawfulError(Exception):
    pass


def need(condition):
    if not condition:
        raise UnlawfulError


def end_of_day(moment, days=0):
    day = datetime.fromtimestamp(moment, ZONE).date() + timedelta(days)
    return int(datetime.combine(day, time(23, 59), ZONE).timestamp())


@dataclass
class Person:
    """The police have no side. Each entry of the four histories starts with its event's number."""

    side: str | None
    lives: tuple = ((0, True),)
    hits: tuple = ()  # (event, kills, bonus, round)
    deadlines: tuple = ()  # (event, a function from the deadline before to the one after)
    stuns: tuple = ()
    out: int | None = None
    paused: int | None = None
    wanted: bool = False
    bounty: int = 0


@dataclass
class State:
    rules: dict
    people: dict
    is_excused: object
    annulled: frozenset = frozenset()
    round: int = 1
    round_began: int = 0
    round_event: int = 0
    round_ends: int | None = None
    quota: int = 0
    paused: int | None = None
    pause_ends: int | None = None
    purge: bool = False
    purge_ends: int | None = None
    ending: str | None = None
    last_two: frozenset = field(default_factory=frozenset)

    def copy(self):
        twin = copy(self)
        twin.people = {name: copy(person) for name, person in self.people.items()}
        return twin

    def standing(self, history):
        return [entry for entry in history if entry[0] not in self.annulled]

    def is_alive(self, name):
        return self.standing(self.people[name].lives)[-1][1]

    def living(self, side=None):
        """Give the live people of one side, or of all."""
        sides = {side} if side else {each.side for each in self.people.values()} - {None}
        return [n for n, each in self.people.items() if each.side in sides and self.is_alive(n)]

    def sides(self, without=()):
        return {self.people[name].side for name in self.living() if name not in without}

    def deadline(self, name):
        deadline = None
        for _, move in self.standing(self.people[name].deadlines):
            deadline = move(deadline)
        return deadline

    def stunned_until(self, name, now):
        until = max((end for _, end in self.standing(self.people[name].stuns)), default=0)
        return until if until > now else None

    def score(self, *names):
        """Give kills, bonus, and kills in this round."""
        hits = [hit for name in names for hit in self.standing(self.people[name].hits)]
        in_round = sum(hit[1] for hit in hits if hit[3] == self.round)
        return sum(hit[1] for hit in hits), sum(hit[2] for hit in hits), in_round

    def score_of_side(self, side):
        return self.score(*(name for name, each in self.people.items() if each.side == side))

    def is_overdue(self, name, now):
        is_paused = self.paused or self.people[name].paused
        return self.is_alive(name) and not is_paused and (self.deadline(name) or now) < now

    def exposure(self, name, now):
        if self.people[name].wanted:
            return "wanted"
        is_late = self.rules["overdue"] == "open" and self.is_overdue(name, now)
        if is_late and not self.is_excused(name, self):
            return "overdue"
        return "bounty" if self.people[name].bounty else None

    def winners(self):
        alive = self.sides()
        if self.ending == "points":
            everyone = {each.side for each in self.people.values()} - {None}
            ranks = {side: (sum(self.score_of_side(side)[:2]), side in alive) for side in everyone}
            return {side for side in everyone if ranks[side] == max(ranks.values())}
        if self.ending == "mutual":
            return set(self.last_two)
        return alive if self.ending == "split" or len(alive) == 1 else set()

    def verdict(self, killer, victim, now, is_target, is_hunter):
        """Give "kill", "stun" or None."""
        one, other = self.people[killer], self.people[victim]
        if self.paused or one.paused or other.paused or self.stunned_until(killer, now):
            return None
        outlaws = {n for n in (killer, victim) if self.exposure(n, now) in ("wanted", "overdue")}
        if None in (one.side, other.side):
            return "kill" if victim in outlaws or (one.side and killer in outlaws) else None
        if one.side == other.side:
            return None
        if is_target or self.purge or self.exposure(victim, now):
            return "kill"
        effect = self.rules["hitting_hunter"]
        return effect if is_hunter and effect != "nothing" else None


@dataclass
class Entry:
    """One event, with the state before it."""

    kind: str
    time: float
    before: State
    subjects: tuple = ()
    when: float = 0
    cancels: int | None = None
    undone: bool = False


class PlainGame:
    """`hunts_before` gives the real game's (side, side) pairs before an event, or now for None."""

    def __init__(self, rules, sides, now, hunts_before):
        self.now, self.hunts_before, self.done = now, hunts_before, set()
        self.state = State(
            rules, {name: Person(side) for name, side in sides.items()}, self.is_excused
        )
        self.log = {1: Entry("new", now, self.state.copy())}
        self.begin("draw")
        self.state.round = 0
        self.begin_round(rules["quota"])
        for name in sides:
            self.set_deadline_of(name, self.fresh_deadline(now))

    # Small steps.

    def begin(self, kind, subjects=(), *, at=None, cancels=None):
        entry = Entry(kind, self.now, self.state.copy(), tuple(subjects), at or self.now, cancels)
        self.log[len(self.log) + 1] = entry

    @property
    def number(self):
        return len(self.log)

    def stands(self, number):
        return not self.log[number].undone and number not in self.state.annulled

    def need_running(self):
        need(not self.state.winners())

    def need_alive(self, *names):
        need(all(map(self.state.is_alive, names)))

    def fresh_deadline(self, moment):
        days = self.state.rules["deadline_days"]
        return None if days is None else end_of_day(moment, days)

    def move_deadline(self, name, move):
        self.state.people[name].deadlines += ((self.number, move),)

    def set_deadline_of(self, name, deadline):
        self.state.people[name].deadlines += ((None, lambda _: deadline),)

    def set_alive(self, name, is_alive):
        person = self.state.people[name]
        person.lives += ((self.number, is_alive),)
        person.out = None if is_alive else self.number

    def come_back(self, name, deadline):
        if deadline is not None and deadline <= self.now:
            self.set_deadline_of(name, self.fresh_deadline(self.now))
        if self.state.ending == "mutual" and self.state.people[name].side:
            self.state.ending = None

    def begin_round(self, quota):
        state, days = self.state, self.state.rules["round_days"]
        state.round, state.round_began, state.quota = state.round + 1, self.now, quota
        state.round_event = self.number
        state.round_ends = days and end_of_day(self.now, days)

    def give_time_back(self, name, began, ended):
        def move(deadline):
            if deadline is None or deadline < began or ended <= began:
                return deadline
            moved = deadline + ended - began
            return end_of_day(moved, 0 if end_of_day(moved) >= moved else 1)

        self.move_deadline(name, move)

    # Hits.

    def as_of(self, at):
        """Give the state at a moment, and the number of the first event since, if there is one."""
        first = None
        for number in reversed(self.log):
            lead = -1 if at is None else self.log[number].time - at
            if lead < 0 or (lead == 0 and self.log[number].kind != "kill"):
                break
            first = number
        return self.log[first].before if first else self.state, first

    def judge(self, killer, victim, at=None):
        state, (then, first) = self.state, self.as_of(at)
        fall = self.log.get(state.people[victim].out)
        was_in = not fall or (fall.kind == "round" and at is not None and at <= fall.time)
        need(killer != victim and was_in and not then.ending)
        if out := state.people[killer].out:
            need(at is not None and at <= self.log[out].when)
        else:
            need(state.ending or not state.winners())
        for name in (killer, victim):
            out = then.people[name].out if name in then.people else 0
            if out == 0 or (out and self.stands(out)):
                return None
        for number in range(first or self.number + 1, self.number + 1):
            entry = self.log[number]
            if entry.kind == "revive" and victim in entry.subjects and self.stands(number):
                return None
        pair, hunts = (state.people[killer].side, state.people[victim].side), self.hunts_before
        is_target = pair in hunts(first) or pair in hunts(None)
        return then.verdict(killer, victim, at or self.now, is_target, pair[::-1] in hunts(first))

    def kill(self, killer, *victims, at=None, force=False):
        verdicts = {self.judge(killer, victim, at) for victim in victims}
        need(force or verdicts in ({"kill"}, {"stun"}))
        state, when, (then, _) = self.state, at or self.now, self.as_of(at)
        if verdicts == {"stun"} and not force:
            self.begin("stun", victims, at=at)
            for name in victims:
                until = int(when) + HOUR * state.rules["stun_hours"]
                state.people[name].stuns += ((self.number, until),)
            return
        self.begin("kill", victims, at=at)
        last, person = state.sides(), state.people[killer]
        bonus = sum(then.people[name].bounty for name in victims if name in then.people)
        in_round = state.round if when >= state.round_began else None
        person.hits += ((self.number, len(victims), bonus, in_round),)
        for name in victims:
            self.set_alive(name, False)
        fresh = self.fresh_deadline(when)
        for name in {killer, *state.living(person.side)} if person.side else ():
            self.move_deadline(name, lambda old: fresh and max(fresh, old or 0))
        if not state.sides() and state.ending in (None, "split"):
            state.ending, state.last_two = "mutual", frozenset({*last, person.side} - {None})

    def attempt(self, name, at=None):
        self.need_running()
        self.need_alive(name)
        need(days := self.state.rules["attempt_days"])
        self.begin("attempt", at=at)
        side, grace = self.state.people[name].side, end_of_day(at or self.now, days)
        for each in self.state.living(side) if side else ():
            self.move_deadline(each, lambda old: old and max(old, grace))

    # People.

    def remove(self, *names):
        self.need_alive(*names)
        need(not self.state.ending and self.state.sides(without=names))
        self.begin("remove", names)
        for name in names:
            self.set_alive(name, False)

    def overdue(self):
        state = self.state
        return [n for n in state.people if state.is_overdue(n, self.now) and not state.winners()]

    def remove_overdue(self):
        need(late := self.overdue())
        self.remove(*late)

    def revive(self, name):
        state, person = self.state, self.state.people[name]
        need(state.ending in (None, "mutual") and not state.is_alive(name))
        self.begin("revive", [name])
        old, fresh = state.deadline(name), self.fresh_deadline(self.now)
        self.set_alive(name, True)
        self.come_back(name, old)
        self.set_deadline_of(
            name, max(fresh, old or 0) if fresh and person.side else state.deadline(name)
        )
        person.wanted, person.bounty, person.paused, person.stuns = False, 0, None, ()

    def join(self, name, side, kind="join"):
        self.need_running()
        need(name not in self.state.people)
        self.begin(kind, [name])
        self.state.people[name] = Person(side, lives=((0, False), (self.number, True)))
        self.set_deadline_of(name, side and self.fresh_deadline(self.now))

    def move(self, name, team):
        person, sides = self.state.people[name], {each.side for each in self.state.people.values()}
        self.need_running()
        self.need_alive(name)
        need(person.side not in (None, team or name) and (team or name not in sides))
        self.begin("edit")
        person.side = team or name

    def set_deadline(self, deadline, *names):
        self.need_alive(*names)
        self.begin("deadline", names or self.state.living())
        for name in names or self.state.living():
            self.set_deadline_of(name, deadline)

    def bounty(self, name, points):
        self.need_running()
        self.need_alive(name)
        self.begin("bounty")
        self.state.people[name].bounty = points

    def wanted(self, name):
        self.need_running()
        self.need_alive(name)
        need(not self.state.people[name].wanted)
        self.begin("wanted")
        self.state.people[name].wanted = True

    def pardon(self, name):
        person = self.state.people[name]
        need(self.state.is_alive(name) and (person.wanted or person.bounty))
        self.begin("pardon")
        person.wanted, person.bounty = False, 0

    def pause_one(self, name):
        self.need_running()
        need(self.state.is_alive(name) and not self.state.people[name].paused)
        self.begin("pause")
        self.state.people[name].paused = self.state.paused or int(self.now)

    def resume_one(self, name):
        person = self.state.people[name]
        need(self.state.is_alive(name) and person.paused)
        self.begin("resume")
        self.give_time_back(name, person.paused, self.state.paused or int(self.now))
        person.paused = None

    # The whole game.

    def pause(self, until=None):
        state = self.state
        self.need_running()
        need(not state.paused or until or state.pause_ends)
        self.begin("pause")
        state.paused, state.pause_ends = state.paused or int(self.now), until

    def resume(self):
        state = self.state
        need(state.paused)
        self.begin("resume")
        for name in state.living():
            if not state.people[name].paused:
                self.give_time_back(name, state.paused, int(self.now))
        state.paused = state.pause_ends = None

    def purge(self, until=None):
        self.need_running()
        need(not self.state.purge or until or self.state.purge_ends)
        self.begin("purge")
        self.state.purge, self.state.purge_ends = True, until

    def end_purge(self):
        need(self.state.purge)
        self.begin("end_purge")
        self.state.purge, self.state.purge_ends = False, None

    def next_round(self, quota=None):
        state = self.state
        self.need_running()
        active = state.sides(without=[n for n, each in state.people.items() if each.paused])
        short = {side for side in active if state.score_of_side(side)[2] < state.quota}
        fallen = [name for side in short for name in state.living(side)] if short < active else []
        self.begin("round", fallen)
        for name in fallen:
            self.set_alive(name, False)
        if len(state.sides()) > 1:
            self.begin_round(state.rules["quota"] if quota is None else quota)

    def reshuffle(self):
        self.need_running()
        self.begin("reshuffle")

    def end(self, by_points):
        self.need_running()
        self.begin("end")
        self.state.ending = "points" if by_points else "split"

    def change_rules(self, name, value):
        state, old = self.state, self.state.rules[name]
        need(value != old and name not in ("targets", "teams"))
        self.begin("rules")
        state.rules = state.rules | {name: value}
        if name == "quota":
            state.quota = value
        if name == "round_days" and None in (old, value):
            state.round_ends = value and end_of_day(self.now, value)
        if name == "deadline_days" and None in (old, value):
            for each in state.living():
                self.set_deadline_of(each, self.fresh_deadline(self.now))

    # Taking back.

    def undo(self):
        number = max(n for n, each in self.log.items() if each.kind != "undo" and not each.undone)
        need(number > 2)
        self.begin("undo", cancels=number)
        self.log[number].undone, self.state = True, self.log[number].before.copy()

    def annul(self, number):
        need(number in self.log and self.stands(number))
        entry, state, after = self.log[number], self.state, self.state.copy()
        need(entry.kind in ("kill", "stun", "attempt", "remove", "join", "revive"))
        after.annulled |= {number}
        going = [name for name in entry.subjects if state.is_alive(name) > after.is_alive(name)]
        need(not going or state.sides(without=going))
        self.begin("annul", cancels=number)
        self.state = after
        for name in entry.subjects if entry.kind != "stun" else ():
            cause, is_alive = after.standing(after.people[name].lives)[-1]
            after.people[name].out = None if is_alive else cause or self.number
            if is_alive and not state.is_alive(name):
                self.come_back(name, after.deadline(name))
