"""A real game and a plain model of it, kept side by side and compared after each step."""

import random
import sys
from collections import Counter
from datetime import datetime
from functools import partial

import pytest
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
)
from plain_claims import RunningGame
from plain_game import DAY, HOUR, ZONE, UnlawfulError

from ludometry import ImpossibleError, InputError
from ludometry.assassins.game.storage import file

START = int(datetime(2027, 3, 24, 18, tzinfo=ZONE).timestamp())  # The clocks change in four days.
ARTICLE = {
    "targets": 3,
    "after_kill": "rematch",
    "hitting_hunter": "kill",
    "stun_hours": 24,
    "reports": "code",
    "deadline_days": None,
    "attempt_days": 0,
    "overdue": "listed",
    "round_days": None,
    "quota": 0,
}
RING = {"targets": 1, "after_kill": "inherit"}
SENIOR = {"hitting_hunter": "stun", "reports": "umpire", "round_days": 7, "quota": 1}
GUILD = {"reports": "victim", "deadline_days": 7, "attempt_days": 3, "overdue": "open"}
KINDS = {
    "any targets": ARTICLE,
    "whole teams": ARTICLE,
    "paranoia": ARTICLE,
    "office": ARTICLE | RING | {"hitting_hunter": "nothing"},
    "senior": ARTICLE | RING | SENIOR,
    "guild": ARTICLE | GUILD,
}


def moment(timestamp):
    return timestamp and datetime.fromtimestamp(timestamp, ZONE)


def written(timestamp):
    return f"{moment(timestamp):%Y-%m-%d %H:%M}" if timestamp else ""


class SideBySide(RuleBasedStateMachine):
    """`hunts` has the real game's hunts before each event, and under None those of now."""

    def __init__(self, start, kind, run_seed):
        super().__init__()
        self.start, self.kind, self.run_seed, self.model = start, kind, run_seed, None
        self.now, self.steps = START, 0
        self.records, self.arcs, self.hunts, self.phase = {}, set(), {}, None

    def clock(self):
        return moment(self.now)

    @initialize(seed=st.integers(0, 10**9))
    def begin(self, seed):
        seed += 10**10 * self.run_seed  # Hypothesis begins every run with the same few numbers.
        self.seed, dice = seed, random.Random(f"{self.kind} {seed}")
        rules, options, calendar, ends = dict(KINDS[self.kind]), {}, [], None
        if self.kind in ("any targets", "whole teams"):
            rules["targets"] = options["targets"] = dice.randint(1, 5)
            rules["after_kill"] = options["rule"] = dice.choice(["rematch", "inherit"])
            rules["deadline_days"] = options["deadline_days"] = dice.choice([None, 3])
        else:
            calendar = sorted(self.appointment(dice, at) for at in dice.sample(range(5, 99), 6))
            ends = dice.choice([None, START + 30 * DAY])
            lines = [
                {"at": written(at), "do": what, "until": written(until)}
                | ({"text": "News"} if what == "announce" else {})
                for at, what, until in calendar
            ]
            options["preset"] = {"preset": self.kind, "calendar": lines, "ends": written(ends)}
        count = rules["targets"] + dice.choice([1, 3, 5, 8, 10])
        sides = {f"P{at}": f"P{at}" for at in range(count)}
        if self.kind == "senior":
            sides = {f"P{at}": f"H{at % count}" for at in range(2 * count)}
        elif self.kind == "whole teams":
            sides = {f"H{at}": f"H{at}" for at in range(count)}
        teams = "House" if self.kind in ("senior", "whole teams") else None
        options |= {"teams": teams, "timezone": ZONE.key, "clock": self.clock, "seed": seed}
        self.game = self.start(2 * count if teams else count, count, **options)
        self.model = RunningGame(rules, sides, START, self.hunts.get, calendar=calendar, ends=ends)
        self.first = self.game.status()
        self.follow_the_log()

    @staticmethod
    def appointment(dice, slot):
        at = START + 3 * HOUR * slot
        what = dice.choice(["purge", "purge", "pause", "pause", "round", "reshuffle", "announce"])
        return at, what, at + HOUR * dice.choice([2, 40]) if what in ("purge", "pause") else None

    def pass_time(self, seconds):
        self.now = self.model.now = self.now + seconds
        self.model.tick()
        if self.game.tick():
            self.follow_the_log()

    def both(self, real, plain):
        """What the model refuses, the game must refuse, and leave its file as it was."""
        note(f"{written(self.now)} {plain.func.__name__} {plain.args} {plain.keywords}")
        try:
            plain()
        except UnlawfulError:
            before = self.game.path.read_bytes()
            with pytest.raises(InputError) as refused:
                real()
            assert refused.value.code != "damaged_game"
            assert self.game.path.read_bytes() == before
        else:
            real()

    def same(self, action, *arguments, **options):
        real, plain = getattr(self.game, action), getattr(self.model, action)
        self.both(partial(real, *arguments, **options), partial(plain, *arguments, **options))

    # Checking.

    def follow_the_log(self):
        """Replay the new events, noting the hunts before each. That must give the state."""
        with file.transaction(self.game.path) as store:
            for number in range(max(filter(None, self.hunts), default=0) + 1, store.next_number()):
                self.hunts[number], changes = self.hunts.get(None, set()), store.log.changes(number)
                for before, after in changes.players:
                    assert self.records.get((before or after).id) == before
                    self.records[(before or after).id] = after
                self.arcs = self.arcs - set(changes.dropped) | set(changes.added)
                self.hunts[None] = {tuple(self.records[end].name for end in a) for a in self.arcs}
                if changes.phase:
                    assert self.phase in (None, changes.phase[0])
                    self.phase = changes.phase[1]
            assert set(filter(None, self.records.values())) == set(store.players())
            assert (sorted(self.arcs), self.phase) == (store.arcs(), store.phase)
            return store.log.all(), store.claims.all()

    @invariant()
    def agrees_with_the_model(self):
        if not self.model:
            return
        (events, claims), status = self.follow_the_log(), self.game.status()
        state, log = self.model.state, self.model.log.values()
        assert [(e.kind, e.time.timestamp()) for e in events] == [(e.kind, e.time) for e in log]
        assert [(each.number, each.state, each.event) for each in claims] == [
            (number, each.state, each.event) for number, each in self.model.claims.items() if each
        ]
        assert set(status.winners) == state.winners()
        assert (status.round, status.quota) == (state.round, state.quota)
        assert {each.name: (each.alive, each.kills, each.bonus) for each in status.players} == {
            name: (state.is_alive(name), *state.score(name)[:2]) for name in state.people
        }
        if not status.winners:
            assert (status.paused, status.purge) == (bool(state.paused), state.purge)
            assert (status.round_ends and status.round_ends.timestamp()) == state.round_ends
            for player in status.players:
                if player.alive:
                    self.check_standing(player)
        self.check_hunts(status)

    def check_standing(self, player):
        state, name, now = self.model.state, player.name, self.now
        person = state.people[name]
        assert (player.deadline and player.deadline.timestamp()) == state.deadline(name), name
        stunned = player.stunned_until and player.stunned_until.timestamp()
        assert stunned == state.stunned_until(name, now)
        assert (player.overdue, player.open) == (
            state.is_overdue(name, now),
            state.exposure(name, now),
        )
        assert (player.paused, player.police) == (bool(person.paused), person.side is None)
        hunted = [target for hunter, target in self.hunts[None] if hunter == person.side]
        assert set(player.targets) == {each for side in hunted for each in state.living(side)}

    def check_hunts(self, status):
        hunts, sides, rules = self.hunts[None], self.model.state.sides(), self.model.state.rules
        assert all(hunter != target and {hunter, target} <= sides for hunter, target in hunts)
        if rules["after_kill"] == "rematch" or rules["targets"] == 1:
            for ends in ([hunter for hunter, _ in hunts], [target for _, target in hunts]):
                assert +Counter(
                    dict.fromkeys(sides, min(rules["targets"], len(sides) - 1))
                ) == Counter(ends)
        elif status.problems and not self.game.tick():
            self.model.begin("repair")
            self.game.repair()
            self.follow_the_log()
            assert not self.game.status().problems

    def teardown(self):
        """Undoing everything gives the first state."""
        if self.model and not sys.exception():
            with pytest.raises(ImpossibleError, match="nothing to undo"):
                self.undo_all()
            self.now = START
            assert self.game.status() == self.first

    def undo_all(self):
        while True:
            self.game.undo()
