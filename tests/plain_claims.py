"""The plain model's claims and calendar. Neither is put back by an undo."""

from dataclasses import dataclass
from functools import partial

from plain_game import PlainGame, UnlawfulError, need

WAITING = ("open", "confirmed", "disputed")


@dataclass
class Claim:
    killer: str
    victim: str
    happened: int
    filed: int
    is_attempt: bool = False
    state: str = "open"
    by_code: bool = False
    has_proof: bool = True
    has_answer: bool = False
    event: int | None = None

    @property
    def at(self):
        return self.happened + (0.999 if self.happened == self.filed else 0)


class RunningGame(PlainGame):
    """`calendar` has (time, what, until) for each line."""

    def __init__(self, *arguments, calendar, ends):
        super().__init__(*arguments)
        self.claims, self.last_dismissal, self.calendar, self.ends = {}, 0, calendar, ends

    def are_teammates(self, one, other):
        people = self.state.people
        return one == other or people[one].side == people[other].side is not None

    def need_able(self, killer):
        state = self.state
        self.need_running()
        self.need_alive(killer)
        need(not (state.paused or state.people[killer].paused))
        need(not state.stunned_until(killer, self.now))

    def verdict(self, killer, victim, at):
        try:
            return self.judge(killer, victim, at)
        except UnlawfulError:
            return None

    def waiting_of(self, killer):
        claims = filter(None, self.claims.values())
        return [c for c in claims if c.killer == killer and c.state in WAITING and not c.event]

    def same_hit(self, killer, victim, at, is_attempt=False):
        for claim in reversed(self.waiting_of(killer)):
            if (claim.victim, claim.is_attempt) == (victim, is_attempt):
                then, now = (self.verdict(killer, victim, t) for t in (claim.at, self.now + 0.999))
                if at == claim.happened or (not at and (is_attempt or then == now)):
                    return claim
        return None

    def file(self, killer, victim, at, is_attempt=False):
        if claim := self.same_hit(killer, victim, at, is_attempt):
            return claim
        need(len(self.waiting_of(killer)) < 5)
        claim = Claim(killer, victim, at or self.now, self.now, is_attempt)
        self.claims[len(self.claims) + 1] = claim
        return claim

    def report_code(self, killer, victim):
        """The victim is alive. A code that does not count is no error, and changes nothing."""
        if not self.are_teammates(killer, victim):
            claim = self.same_hit(killer, victim, None)
            if claim and claim.by_code:
                return
        self.need_able(killer)
        if self.are_teammates(killer, victim):
            return
        if self.state.rules["reports"] == "umpire":
            self.file(killer, victim, None).by_code = True
        elif self.judge(killer, victim):
            self.kill(killer, victim)

    def claim(self, killer, victim, at, is_attempt):
        rules, out = self.state.rules, self.state.people[killer].out
        need(rules["reports"] != "code" and (rules["attempt_days"] or not is_attempt))
        need(not self.are_teammates(killer, victim))
        if at is None:
            self.need_able(killer)
        need(not out or at <= self.log[out].when)
        self.file(killer, victim, at, is_attempt)

    def waiting(self, number):
        claim = self.claims[number]
        need(claim and claim.state in WAITING)
        return claim, claim.at

    def approve(self, number, force=False):
        claim, at = self.waiting(number)
        if claim.is_attempt:
            self.attempt(claim.killer, at)
        elif not claim.event:
            self.kill(claim.killer, claim.victim, at=at, force=force)
        claim.state, claim.event = "approved", claim.event or self.number

    def dismiss(self, number, state):
        claim, _ = self.waiting(number)
        if claim.event:
            need(state == "rejected")
            self.annul(claim.event)
        elif claim.by_code and self.state.is_alive(claim.victim):
            self.begin("edit")
        claim.state, self.last_dismissal = state, self.now

    def answer(self, number, confirms):
        claim, _ = self.waiting(number)
        need(not claim.is_attempt)
        claim.state = "confirmed" if confirms else "disputed"
        claim.has_answer |= not confirms
        is_enough = self.state.rules["reports"] == "victim" and not self.changes_who_fell(claim)
        if confirms and (claim.event or is_enough):
            try:
                self.approve(number)
            except UnlawfulError:
                return

    def changes_who_fell(self, claim):
        """Say whether one more kill would have put others out at the end of its round."""
        state, log = self.state, self.log
        ends = [n for n in log if log[n].kind == "round" and self.stands(n)]

        def end_of(when, number):
            return next((n for n in ends if (log[n].time, n) > (when, number)), None)

        if not (end := end_of(claim.at, self.number + 1)):
            return False
        kills = dict.fromkeys(log[end].before.sides(), 0)
        for person in state.people.values():
            for number, count, *_ in state.standing(person.hits):
                if person.side in kills and end_of(log[number].when, number) == end:
                    kills[person.side] += count
        fallen = []
        for extra in (0, 1):
            own, quota = state.people[claim.killer].side, log[end].before.quota
            short = {side for side in kills if kills[side] + extra * (side == own) < quota}
            fallen.append(short if short != set(kills) else set())
        was, now = fallen
        return any(
            (each.side in was - now and each.out == end)
            or (each.side in now - was and not each.out)
            for each in state.people.values()
        )

    def contest(self, victim):
        out = self.state.people[victim].out
        need(out and self.log[out].kind == "kill")
        earlier = [each for each in self.behind(out) if each.victim == victim]
        need(not any(each.state == "approved" and each.has_answer for each in earlier))
        if not earlier:
            people = self.state.people
            [killer] = [name for name in people if any(hit[0] == out for hit in people[name].hits)]
            when = int(self.log[out].when)
            earlier = [Claim(killer, victim, when, self.now, has_proof=False, event=out)]
            self.claims[len(self.claims) + 1] = earlier[0]
        earlier[0].state, earlier[0].has_answer = "disputed", True

    def behind(self, event):
        return [each for each in self.claims.values() if each and each.event == event]

    def annul(self, number):
        super().annul(number)
        for claim in self.behind(number):
            claim.state = "rejected"

    def undo(self):
        super().undo()
        number = self.log[self.number].cancels
        for claim in self.behind(self.log[number].cancels or 0):
            claim.state = "disputed" if claim.has_answer else "approved"
        for claim in self.behind(number):
            if claim.has_proof:
                claim.state, claim.event = "disputed" if claim.state == "disputed" else "open", None
            else:
                claim.state = "rejected"
        for at, claim in self.claims.items():
            if claim and not {claim.killer, claim.victim} <= self.state.people.keys():
                self.claims[at] = None

    # The calendar.

    def claiming(self, before, attempts):
        return {
            self.state.people[each.killer].side or each.killer
            for each in filter(None, self.claims.values())
            if each.state in WAITING and not each.event and each.filed <= before
            if attempts or not each.is_attempt
        }

    def may_end_round(self, at):
        state = self.state
        claiming = self.claiming(at, attempts=False) & state.sides()
        short = {side for side in state.sides() if state.score_of_side(side)[2] < state.quota}
        names = [name for name, each in state.people.items() if each.side in short]
        is_excused = short and self.was_interrupted(names, at, state.round_event, for_round=True)
        return not (state.paused or claiming & short or is_excused)

    def is_excused(self, name, then):
        side, due = then.people[name].side, then.deadline(name)
        by_hand = [
            number
            for number, entry in self.log.items()
            if entry.kind == "deadline" and name in entry.subjects and self.stands(number)
        ]
        names = (
            [n for n, each in self.state.people.items() if each.side == side] if side else [name]
        )
        since = max(by_hand, default=self.state.round_event)
        is_claiming = (side or name) in self.claiming(due, attempts=True)
        return is_claiming or self.was_interrupted(names, due, since, for_round=False)

    def was_interrupted(self, names, due, since, for_round):
        spans = [
            (claim.filed, self.log[claim.event].time)
            for claim in filter(None, self.claims.values())
            if claim.killer in names and claim.event and claim.has_proof
        ]
        for number in range(since + 1, self.number + 1):
            entry = self.log[number]
            after = self.log[number + 1].before if number < self.number else self.state
            starts = [self.lost_since(name, entry, after, for_round) for name in names]
            starts += [entry.before.paused] if for_round and not after.paused else []
            spans += [(start, entry.time) for start in starts if start]
        clipped = [(max(start, self.log[since].time), end) for start, end in spans]
        return any(start < min(due, end) and due - end < end - start for start, end in clipped)

    def lost_since(self, name, entry, after, for_round):
        """Give the start of the time that an event shows to have been lost to a person."""
        before = entry.before
        if name not in after.people or not after.is_alive(name):
            return None
        if name not in before.people:
            return for_round and entry.kind == "join" and 1
        old, new = before.people[name], after.people[name]
        is_sooner = (after.deadline(name) or 10**12) < (before.deadline(name) or 10**12)
        has_less = after.score(name)[2] < before.score(name)[2]
        is_back = old.out or (old.paused and not new.paused)
        if entry.cancels and (is_back or is_sooner or has_less):
            return self.log[entry.cancels].time
        return for_round and is_back and (self.log[old.out].time if old.out else old.paused)

    def keep(self, at, what, until):
        state = self.state
        if until and until <= self.now:
            return
        if what in ("purge", "pause"):
            is_on = state.purge if what == "purge" else state.paused
            ends = getattr(state, f"{what}_ends")
            if not is_on or (ends and (not until or until > ends)):
                getattr(self, what)(until)
        elif what == "announce":
            self.begin(what)
        elif state.round_began < at:
            self.next_round() if what == "round" else self.reshuffle()

    def expel(self, names):
        self.done |= {(name, self.state.deadline(name)) for name in names}
        if self.state.sides(without=names):
            self.remove(*names)

    def duties(self):
        """Yield (time, key, action). Of those that share a time, the first comes first."""
        state = self.state
        yield state.purge_ends, ("purge", state.purge_ends), self.end_purge
        yield state.pause_ends, ("pause", state.pause_ends), self.resume
        yield self.ends, "end", partial(self.end, by_points=True)
        if state.round_ends and self.may_end_round(state.round_ends):
            yield state.round_ends, (state.round, state.round_ends), self.next_round
        for line in self.calendar:
            if line[1] != "round" or self.may_end_round(line[0]):
                yield line[0], line, partial(self.keep, *line)
        late = self.overdue() if state.rules["overdue"] == "removed" else []
        for at in {state.deadline(name) for name in late}:
            names = [
                name
                for name in late
                if state.deadline(name) == at and (name, at) not in self.done
                if not self.is_excused(name, state)
            ]
            if names:
                yield at, (names[0], at), partial(self.expel, names)

    def tick(self):
        now = self.now
        while not self.state.winners():
            due = [d for d in self.duties() if d[0] and d[0] <= now and d[1] not in self.done]
            if not due:
                break
            at, key, act = min(due, key=lambda duty: duty[0])
            self.done.add(key)
            self.now = max(at, self.log[self.number].time, self.last_dismissal)
            act()
            self.now = now
