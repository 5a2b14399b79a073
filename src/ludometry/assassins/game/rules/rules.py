"""The rules of one game: who may kill whom, what follows, and when it is over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime, tzinfo
from enum import StrEnum
from typing import Any, Literal, Self, assert_never, get_args, get_origin

from ludometry.assassins.designs.design import Rule
from ludometry.assassins.game.rules.times import days_later
from ludometry.core.data import Data
from ludometry.errors import Code


class Exposure(StrEnum):
    """Why anyone may kill a player."""

    WANTED = "wanted"
    OVERDUE = "overdue"
    BOUNTY = "bounty"


@dataclass(frozen=True)
class Party:
    name: str
    is_police: bool = False
    is_paused: bool = False
    is_stunned: bool = False
    exposure: Exposure | None = None

    @property
    def is_outlaw(self) -> bool:
        return self.exposure in (Exposure.WANTED, Exposure.OVERDUE)


@dataclass(frozen=True)
class Encounter:
    """`is_target` and `is_hunter` say what the victim is to the killer."""

    killer: Party
    victim: Party
    is_target: bool = False
    is_hunter: bool = False
    are_teammates: bool = False
    in_pause: bool = False
    in_purge: bool = False


Manner = Literal["", "bounty", "purge", "self_defence"]


@dataclass(frozen=True)
class Kill:
    """`manner` says why it counts, if the victim was neither a target nor an outlaw."""

    manner: Manner = ""


@dataclass(frozen=True)
class Stun:
    pass


@dataclass(frozen=True)
class Foul:
    """A hit that does not count. If it `is_secret`, the reason would tell a player too much."""

    reason: str
    code: Code
    is_secret: bool = True


Verdict = Kill | Stun | Foul


Happening = Literal["purge", "pause", "round", "reshuffle", "announce"]


@dataclass(frozen=True)
class Appointment:
    """One line of the calendar. Its times are local, and written as 2027-05-08 20:00.

    A purge or a pause lasts `until` a time. A new round may have a `quota` of its own.
    """

    at: str
    do: Happening
    until: str = ""
    text: str = ""
    quota: int | None = None


@dataclass(frozen=True)
class Rules(Data):
    """The defaults are paranoia, the article's game. docs/assassins/rules.md defines each rule."""

    preset: str = "paranoia"
    targets: int = 3
    after_kill: Rule = "rematch"
    teams: Literal["together", "separately"] = "together"
    team_size: int | None = None
    hitting_hunter: Literal["kill", "stun", "nothing"] = "kill"
    stun_hours: int = 24
    reports: Literal["code", "victim", "umpire"] = "code"
    details: tuple[str, ...] = ()
    pseudonyms: bool = False
    name_winner: bool = True
    umpire_plays: bool = False
    deadline_days: int | None = None
    deadline_time: str = "23:59"
    attempt_days: int = 0
    overdue: Literal["listed", "open", "removed"] = "listed"
    round_days: int | None = None
    quota: int = 0
    ends: str = ""
    mail: bool = True
    remind_hours: int = 24
    erase_days: int | None = 30
    calendar: tuple[Appointment, ...] = ()

    @classmethod
    def from_stored(cls, values: Mapping[str, Any]) -> Self:
        """Raise ValueError for a choice that does not exist, which only damage can have made."""
        calendar = tuple(Appointment(**each) for each in values.get("calendar", ()))
        rules = replace(cls(**values), details=tuple(values.get("details", ())), calendar=calendar)
        records: list[Rules | Appointment] = [rules, *calendar]
        for record in records:
            for each in fields(record):
                value = getattr(record, each.name)
                if get_origin(each.type) is Literal and value not in get_args(each.type):
                    raise ValueError(value)
        return rules

    # Who may kill whom.

    def exposure(self, *, is_wanted: bool, is_overdue: bool, bounty: int) -> Exposure | None:
        if is_wanted:
            return Exposure.WANTED
        if is_overdue and self.overdue == "open":
            return Exposure.OVERDUE
        return Exposure.BOUNTY if bounty else None

    def judge(self, hit: Encounter) -> Verdict:
        """Say what comes of one player hitting another. The first rule that applies decides."""
        killer, victim = hit.killer, hit.victim
        if foul := _truce(hit):
            return foul
        if killer.is_police or victim.is_police:
            return _judge_police(hit)
        if hit.is_target:
            return Kill()
        if victim.exposure:
            return Kill("bounty" if victim.exposure is Exposure.BOUNTY else "")
        if hit.in_purge:
            return Kill("purge")
        if hit.is_hunter:
            return self._judge_defence(hit)
        reason = f"{victim.name} is neither a target nor a hunter of {killer.name}."
        return Foul(reason, "not_a_target")

    def _judge_defence(self, hit: Encounter) -> Verdict:
        match self.hitting_hunter:
            case "kill":
                return Kill("self_defence")
            case "stun":
                return Stun()
            case "nothing":
                hunt = f"{hit.victim.name} hunts {hit.killer.name}"
                return Foul(f"{hunt}, and hitting one's hunter does nothing.", "not_a_target")
            case _:
                assert_never(self.hitting_hunter)

    # What follows.

    def first_deadline(self, now: datetime) -> int | None:
        """Give the deadline of someone who starts, or starts again, at this local time."""
        if self.deadline_days is None:
            return None
        return days_later(now, self.deadline_days, self.deadline_time)

    def deadline_after_kill(self, deadline: int | None, when: datetime) -> int | None:
        """A kill meets a deadline. If deadlines recur, it earns the next, or keeps a later one."""
        fresh = self.first_deadline(when)
        return None if fresh is None else max(fresh, deadline or 0)

    def deadline_after_attempt(self, deadline: int | None, when: datetime) -> int | None:
        if deadline is None:
            return None
        return max(deadline, days_later(when, self.attempt_days, self.deadline_time))

    def deadline_after_pause(
        self, deadline: int | None, began: int, ended: int, zone: tzinfo
    ) -> int | None:
        """Move a deadline on by a pause's length, and then on to the deadlines' time of day."""
        if deadline is None or deadline < began or ended <= began:
            return deadline
        moved = datetime.fromtimestamp(deadline + ended - began, zone)
        usual = (days_later(moved, days, self.deadline_time) for days in (0, 1))
        return next(each for each in usual if each >= moved.timestamp())

    def stun_end(self, when: datetime) -> int:
        return int(when.timestamp()) + 3600 * self.stun_hours

    def round_end(self, now: datetime) -> int | None:
        if self.round_days is None:
            return None
        return days_later(now, self.round_days, self.deadline_time)

    @property
    def hands_over_cards(self) -> bool:
        """Say whether a kill needs no umpire, since the victim's card tells the killer all."""
        is_plain = self.teams == "together" and self.reports == "code"
        return is_plain and self.after_kill == "inherit" and self.hitting_hunter != "kill"

    @property
    def has_rounds(self) -> bool:
        in_calendar = any(each.do == "round" for each in self.calendar)
        return bool(self.round_days or self.quota or in_calendar)

    @staticmethod
    def short_of_quota(kills: Mapping[int, int], quota: int) -> list[int]:
        """List the sides that go out as a round ends. If nobody met the quota, all go on."""
        short = [side for side, count in kills.items() if count < quota]
        return short if len(short) < len(kills) else []

    # Whether the game is over.

    @staticmethod
    def winners(declared: Sequence[int], living: Sequence[int]) -> tuple[int, ...]:
        """Give the sides that have won, which are none while the game goes on."""
        if declared:
            return tuple(declared)
        return tuple(living) if len(living) == 1 else ()

    @staticmethod
    def leaders(scores: Mapping[int, tuple[int, bool]]) -> tuple[int, ...]:
        """From (points, is alive): the most points win, and of those the living come first."""
        best = max(scores.values())
        return tuple(side for side, score in scores.items() if score == best)


def _truce(hit: Encounter) -> Foul | None:
    killer, victim = hit.killer, hit.victim
    if hit.in_pause:
        return Foul("the game is paused, so no kill counts.", "paused", is_secret=False)
    if killer.is_paused:
        return Foul(f"{killer.name} is paused, and cannot kill.", "paused", is_secret=False)
    if killer.is_stunned:
        return Foul(f"{killer.name} is stunned, and cannot kill.", "stunned", is_secret=False)
    if hit.are_teammates:
        return Foul(
            f"{killer.name} and {victim.name} are teammates.", "not_lawful", is_secret=False
        )
    if victim.is_paused:
        return Foul(f"{victim.name} is paused, and cannot be killed.", "paused")
    return None


def _judge_police(hit: Encounter) -> Verdict:
    """The police and the outlaws may kill each other, and that is all that the police do."""
    killer, victim = hit.killer, hit.victim
    if victim.is_outlaw:
        return Kill()
    if killer.is_police:
        return Foul(f"the police hunt only outlaws, and {victim.name} is none.", "not_lawful")
    if killer.is_outlaw:
        return Kill("self_defence")
    return Foul(f"{victim.name} is of the police, whom only outlaws may kill.", "not_lawful")


PRESETS = {
    "paranoia": Rules(),
    "office": Rules(preset="office", targets=1, after_kill="inherit", hitting_hunter="nothing"),
    "senior": Rules(
        preset="senior",
        targets=1,
        after_kill="inherit",
        teams="separately",
        hitting_hunter="stun",
        reports="umpire",
        round_days=7,
        quota=1,
    ),
    "guild": Rules(
        preset="guild",
        reports="victim",
        pseudonyms=True,
        deadline_days=7,
        attempt_days=3,
        overdue="open",
    ),
}
