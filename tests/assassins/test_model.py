"""Whole games of random actions, played on the real game and on a plain model side by side.

LUDOMETRY_FUZZ=50 makes the run fifty times as long.
"""

import os
import random
import shutil
from functools import partial

import pytest
from hypothesis import Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    rule,
    run_state_machine_as_test,
)
from plain_claims import WAITING
from plain_game import DAY, HOUR
from side_by_side import KINDS, START, SideBySide, moment
from umpiring import as_player, record_of

from ludometry.assassins import Game
from ludometry.assassins.game.events.claims import NewEvidence
from ludometry.assassins.game.storage import file

ROUNDS = int(os.environ.get("LUDOMETRY_FUZZ", "1"))
CHANGES = {
    "targets": [2],
    "hitting_hunter": ["kill", "stun", "nothing"],
    "stun_hours": [1, 100],
    "reports": ["code", "victim", "umpire"],
    "deadline_days": [None, 2, 5],
    "attempt_days": [0, 4],
    "overdue": ["listed", "open", "removed"],
    "round_days": [None, 3],
    "quota": [0, 1, 2],
}


class Umpiring(SideBySide):
    """Each step is one of ACTIONS. Names, times and numbers come from the step's own dice."""

    @rule(seed=st.integers(0, 10**9))
    def act(self, seed):
        self.steps += 1
        self.dice = random.Random(f"{self.kind} {self.seed} {seed} {self.steps}")
        self.pass_time(61 + self.dice.choice([0, 5 * HOUR]))
        state, actions = self.model.state, ACTIONS
        if state.winners() and self.dice.random() < 0.8:  # Little is lawful then, or in a pause.
            actions = ["undo", "undo", "annul", "revive", "late_kill"]
        elif state.paused and self.dice.random() < 0.3:
            actions = ["go_on", "wait"]
        getattr(self, self.dice.choice(actions))()

    # Choosing.

    def someone(self, alive=0.9):
        state, is_alive = self.model.state, self.dice.random() < alive
        fitting = [name for name in state.people if state.is_alive(name) == is_alive]
        return self.dice.choice(fitting or list(state.people))

    def pair(self, at=None):
        """Give mostly a hunter and their target, at times the reverse, and at times any two.

        Those to whom special rules apply get more than their share.
        """
        then, first = self.model.as_of(at)
        hunts, people = sorted(self.hunts[first]), self.model.state.people
        special = [n for n, p in people.items() if p.stuns or p.wanted or p.bounty or not p.side]
        if special and self.dice.random() < 0.3:
            name = self.dice.choice(special)
            own = [
                n for h, t in hunts if h == people[name].side for n in then.living(t) if n in people
            ]
            return [name, self.dice.choice([self.someone(), *own])][:: self.dice.choice([1, 1, -1])]
        if not hunts or self.dice.random() < 0.2:
            return self.someone(), self.someone()
        pair = [self.dice.choice(then.living(side)) for side in self.dice.choice(hunts)]
        is_known = set(pair) <= people.keys()
        return pair[:: self.dice.choice([1, 1, -1])] if is_known else (self.someone(),) * 2

    def earlier(self):
        """Give the moment of a recent event, or one just before it."""
        entry = self.dice.choice(list(self.model.log.values())[-5:])
        return min(self.now, max(START + 1, int(entry.when) - self.dice.choice([0, 30, 30])))

    def soon(self):
        return self.dice.choice([None, self.now + HOUR * self.dice.choice([1, 30])])

    def some_claim(self):
        claims = {number: each for number, each in self.model.claims.items() if each}
        waiting = [number for number in claims if claims[number].state in WAITING]
        numbers = waiting if waiting and self.dice.random() < 0.9 else list(claims)
        return self.dice.choice(numbers) if numbers else None

    # Actions.

    def kill(self):
        killer, victim = self.pair()
        more = {self.someone()} - {victim} if self.dice.random() < 0.15 else ()
        self.same("kill", killer, victim, *more, force=self.dice.random() < 0.15)

    def late_kill(self):
        at, force = self.earlier(), self.dice.random() < 0.1
        pair = self.pair(at)
        real = partial(self.game.kill, *pair, at=moment(at), force=force)
        self.both(real, partial(self.model.kill, *pair, at=at, force=force))

    def report_code(self):
        killer, victim = self.pair()
        if self.model.state.is_alive(victim):
            code = record_of(self.game, victim).code
            real = partial(as_player(self.game, killer).report_code, code)
            self.both(real, partial(self.model.report_code, killer, victim))

    def claim(self):
        at, is_attempt = self.dice.choice([None, None, self.earlier()]), self.dice.random() < 0.2
        killer, victim = self.pair(at)
        holder = as_player(self.game, killer)
        real = partial(
            holder.claim, victim, NewEvidence("Got them"), at=moment(at), is_attempt=is_attempt
        )
        self.both(real, partial(self.model.claim, killer, victim, at, is_attempt))

    def decide(self):
        if not (number := self.some_claim()):
            return self.claim()
        claim, model, confirms = self.model.claims[number], self.model, self.dice.random() < 0.7
        killer, victim = as_player(self.game, claim.killer), as_player(self.game, claim.victim)
        answer = partial(victim.answer, number, confirms=confirms, text="" if confirms else "No")
        force = self.dice.random() < 0.2
        choices = [
            (
                partial(self.game.approve, number, force=force),
                partial(model.approve, number, force),
            ),
            (answer, partial(model.answer, number, confirms)),
            (partial(self.game.reject, number), partial(model.dismiss, number, "rejected")),
            (partial(killer.withdraw, number), partial(model.dismiss, number, "withdrawn")),
        ]
        return self.both(*self.dice.choices(choices, [3, 3, 2, 1])[0])

    def contest(self):
        name = self.someone(alive=0.1)
        self.both(
            partial(as_player(self.game, name).contest, "No"), partial(self.model.contest, name)
        )

    def remove(self):
        self.same("remove", *sorted({self.someone(), self.someone()}))

    def revive(self):
        self.same("revive", self.someone(alive=0.1))

    def join(self):
        name = self.someone() if self.dice.random() < 0.1 else f"Late {self.steps}"
        is_police = self.dice.random() < 0.3
        team = self.dice.choice(["", "H0", "New"]) if self.kind == "senior" else ""
        team = "" if is_police else team
        real = partial(self.game.join, name, police=is_police, team=team)
        self.both(real, partial(self.model.join, name, None if is_police else team or name))

    def edit(self):
        name, model = self.someone(), self.model
        if self.kind == "senior" and self.dice.random() < 0.7:
            team = self.dice.choice(["", "H0", "H1", "New"])
            self.both(partial(self.game.edit, name, team=team), partial(model.move, name, team))
        elif self.kind == "whole teams" and self.dice.random() < 0.7:
            self.pass_through(name)
        else:
            real = partial(self.game.edit, name, group=self.dice.choice("XY"), new_code=True)
            self.both(real, partial(model.begin, "edit"))

    def pass_through(self, team):
        """Someone joins a team that falls together, and then leaves it to play alone."""
        name, model = f"Guest {self.steps}", self.model
        if (
            model.state.people[team].side
            and model.state.is_alive(team)
            and not model.state.winners()
        ):
            self.both(partial(self.game.join, name, team=team), partial(model.begin, "edit"))
            self.both(
                partial(self.game.edit, name, team=""), partial(model.join, name, name, "edit")
            )

    def set_deadline(self):
        when = self.dice.choice([None, self.now - HOUR, self.now + HOUR, self.now + 9 * DAY])
        names = self.dice.choice([[], [self.someone()]])
        real = partial(self.game.set_deadline, moment(when), *names)
        self.both(real, partial(self.model.set_deadline, when, *names))

    def mark(self):
        action = self.dice.choice(["bounty", "wanted", "wanted", "pardon", "attempt", "attempt"])
        self.same(action, self.someone(), **({"points": 2} if action == "bounty" else {}))

    def pause_one(self):
        paused = [name for name, each in self.model.state.people.items() if each.paused]
        action, name = self.dice.choice(
            [("pause", self.someone()), *(("resume", n) for n in paused)]
        )
        plain = getattr(self.model, f"{action}_one")
        self.both(partial(getattr(self.game, action), name), partial(plain, name))

    def pause_or_purge(self):
        action, until = self.dice.choice(["pause", "purge"]), self.soon()
        real = partial(getattr(self.game, action), until=moment(until))
        self.both(real, partial(getattr(self.model, action), until))

    def go_on(self):
        self.same(
            "resume" if self.model.state.paused else self.dice.choice(["resume", "end_purge"])
        )

    def redraw(self):
        if self.dice.random() < 0.5:
            self.same("reshuffle")
        else:
            self.same("next_round", quota=self.dice.choice([None, 0, 1]))

    def end(self):
        self.same("end", by_points=self.dice.random() < 0.5)

    def remove_overdue(self):
        self.same("remove_overdue")

    def change_rules(self):
        name = self.dice.choice(list(CHANGES))
        value = self.dice.choice(CHANGES[name])
        real = partial(self.game.change_rules, {name: value})
        self.both(real, partial(self.model.change_rules, name, value))

    def undo(self):
        self.same("undo")

    def annul(self):
        model = self.model
        deeds = [n for n, each in model.log.items() if each.subjects or each.kind == "attempt"]
        standing = [number for number in deeds if model.stands(number)]
        self.same("annul", self.dice.choice([self.dice.randint(1, model.number + 1), *standing]))

    def wait(self):
        """A twin that ticks all along must come to the same as the game, which ticks at the end."""
        seconds = self.dice.choice([-HOUR // 2, HOUR, DAY, DAY, 3 * DAY, 8 * DAY])
        seconds, began = max(seconds, START + 1 - self.now), self.now
        note(f"wait {seconds}")
        twin = Game(
            shutil.copy(self.game.path, self.game.path.with_suffix(".twin")), clock=self.clock
        )
        for part in range(1, 7):
            self.now = began + seconds * part // 6
            twin.tick()
        self.pass_time(0)
        assert (twin.history(), twin.status()) == (self.game.history(), self.game.status())


ACTIONS = [
    *["kill", "late_kill", "decide", "annul", "wait"] * 4,
    *["claim", "undo", "revive"] * 3,
    *["report_code", "join", "edit", "mark", "go_on", "change_rules"] * 2,
    *["contest", "remove", "set_deadline", "pause_one", "pause_or_purge", "redraw", "end"],
    "remove_overdue",
]


@pytest.mark.parametrize("kind", KINDS)
def test_the_game_agrees_with_a_plain_model(start, monkeypatch, pytestconfig, kind):
    """Each value of --hypothesis-seed plays other games."""

    def make_quick(database):
        database.execute("PRAGMA synchronous = OFF")

    monkeypatch.setattr(file, "_make_durable", make_quick)
    seed = int(pytestconfig.getoption("hypothesis_seed") or 0)
    limits = settings(
        derandomize=not seed,
        max_examples=2 * ROUNDS,
        stateful_step_count=60,
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(lambda: Umpiring(start, kind, seed), settings=limits)
