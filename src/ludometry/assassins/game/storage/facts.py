"""What each kind of event stores, and how the umpire's history words it.

Names are as they were at the time, and times are Unix times. A game file holds the name of the
class and its fields, so renaming either is a change of format.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from enum import StrEnum
from typing import Any, ClassVar, Literal

from ludometry.assassins.game.rules.rules import Manner
from ludometry.assassins.game.rules.times import local, show_moment, show_until
from ludometry.assassins.game.rules.wording import MANNERS
from ludometry.core.data import Data
from ludometry.core.words import counted, listed, quoted


class Kind(StrEnum):
    NEW = "new"
    COMMIT = "commit"
    DRAW = "draw"
    KILL = "kill"
    STUN = "stun"
    ATTEMPT = "attempt"
    REMOVE = "remove"
    JOIN = "join"
    REVIVE = "revive"
    EDIT = "edit"
    MERGE = "merge"
    SIGN_UP = "sign_up"
    WITHDRAW = "withdraw"
    RESHUFFLE = "reshuffle"
    REPAIR = "repair"
    DEADLINE = "deadline"
    ROUND = "round"
    ROUND_END = "round_end"
    PAUSE = "pause"
    RESUME = "resume"
    PURGE = "purge"
    END_PURGE = "end_purge"
    BOUNTY = "bounty"
    WANTED = "wanted"
    PARDON = "pardon"
    ANNOUNCE = "announce"
    RULES = "rules"
    END = "end"
    LOOK = "look"
    FORGET = "forget"
    ERASE = "erase"
    UNDO = "undo"
    ANNUL = "annul"

    __repr__ = str.__repr__


class Facts(Data, ABC):
    kind: ClassVar[Kind]

    @abstractmethod
    def words(self, zone: tzinfo) -> str:
        """Say what happened, with times in the game's zone."""

    def to_dict(self) -> dict[str, Any]:
        return {"type": type(self).__name__} | super().to_dict()


def facts_from(stored: dict[str, Any]) -> Facts:
    def restored(value: Any) -> Any:
        if isinstance(value, dict):
            return facts_from(value)
        return tuple(map(restored, value)) if isinstance(value, list) else value

    values = {name: restored(value) for name, value in stored.items()}
    return _BY_NAME[values.pop("type")](**values)


# The roster and the draw.


@dataclass(frozen=True)
class Created(Facts):
    kind = Kind.NEW
    players: int

    def words(self, zone: tzinfo) -> str:
        return f"{counted(self.players, 'player')} signed up."


@dataclass(frozen=True)
class SignedUp(Facts):
    kind = Kind.SIGN_UP
    name: str
    entered_as: str = ""
    asks_for: str = ""
    pseudonym_was_taken: bool = False

    def words(self, zone: tzinfo) -> str:
        sentences = [f"{self.name} signed up."]
        if self.entered_as:
            sentences.append(f"That name was taken, so this entry is {quoted(self.entered_as)}.")
        if self.asks_for:
            team = quoted(self.asks_for)
            sentences.append(f"They ask to join {team}, and play alone until moved.")
        if self.pseudonym_was_taken:
            sentences.append("Their pseudonym was taken, and got a number.")
        return " ".join(sentences)


@dataclass(frozen=True)
class SignUpsSet(Facts):
    kind = Kind.RULES
    are_open: bool

    def words(self, zone: tzinfo) -> str:
        return f"The sign-up {'opened' if self.are_open else 'closed'}."


@dataclass(frozen=True)
class Withdrew(Facts):
    kind = Kind.WITHDRAW
    names: tuple[str, ...]

    def words(self, zone: tzinfo) -> str:
        return f"{listed(self.names)} withdrew."


@dataclass(frozen=True)
class Committed(Facts):
    kind = Kind.COMMIT
    source: str

    def words(self, zone: tzinfo) -> str:
        return f"The draw was sealed, to be decided by: {self.source}"


@dataclass(frozen=True)
class Drawn(Facts):
    kind = Kind.DRAW
    public: str

    def words(self, zone: tzinfo) -> str:
        how = f" with the public value '{self.public}'" if self.public else ""
        return f"The targets were drawn{how}."


@dataclass(frozen=True)
class Joined(Facts):
    kind = Kind.JOIN
    name: str
    as_police: bool

    def words(self, zone: tzinfo) -> str:
        return f"{self.name} joined{' the police' if self.as_police else ''}."


@dataclass(frozen=True)
class JoinedTeam(Facts):
    """A team that falls together has grown, and no life began."""

    kind = Kind.EDIT
    name: str
    team: str

    def words(self, zone: tzinfo) -> str:
        return f"{self.name} joined {self.team}."


_EDITS = {
    "name": "now called {}",
    "email": "a new address",
    "phone": "a new phone number",
    "pseudonym": "a new pseudonym",
    "details": "new details",
    "team": "now in {}",
    "group": "now of {}",
    "code": "a new kill code",
}
_CLEARED = {"team": "now playing alone", "group": "now of no group"}


@dataclass(frozen=True)
class Edited(Facts):
    """`changes` are (field, value) pairs. Only a name, a team and a group have their value."""

    kind = Kind.EDIT
    name: str
    changes: tuple[tuple[str, str], ...]

    def words(self, zone: tzinfo) -> str:
        told = (
            _CLEARED[field] if field in _CLEARED and not value else _EDITS[field].format(value)
            for field, value in self.changes
        )
        return f"Edited {self.name}: {'; '.join(told)}."


@dataclass(frozen=True)
class Merged(Facts):
    kind = Kind.MERGE
    kept: str
    copy: str

    def words(self, zone: tzinfo) -> str:
        return f"Merged {self.copy} into {self.kept}."


# Single players.


@dataclass(frozen=True)
class Killed(Facts):
    kind = Kind.KILL
    killer: str
    victims: tuple[str, ...]
    manner: Manner

    def words(self, zone: tzinfo) -> str:
        return f"{self.killer} killed {listed(self.victims)}{MANNERS[self.manner]}."


@dataclass(frozen=True)
class Stunned(Facts):
    kind = Kind.STUN
    hitter: str
    victims: tuple[str, ...]
    until: int

    def words(self, zone: tzinfo) -> str:
        return f"{self.hitter} stunned {listed(self.victims)}{show_until(local(self.until, zone))}."


@dataclass(frozen=True)
class Attempted(Facts):
    kind = Kind.ATTEMPT
    name: str

    def words(self, zone: tzinfo) -> str:
        return f"{self.name} made an attempt."


@dataclass(frozen=True)
class Removed(Facts):
    kind = Kind.REMOVE
    names: tuple[str, ...]
    missed_deadline: bool

    def words(self, zone: tzinfo) -> str:
        why = "missed the deadline" if self.missed_deadline else "left the game"
        return f"{listed(self.names)} {why}."


@dataclass(frozen=True)
class Revived(Facts):
    kind = Kind.REVIVE
    names: tuple[str, ...]

    def words(self, zone: tzinfo) -> str:
        return f"{listed(self.names)} came back."


@dataclass(frozen=True)
class DeadlineSet(Facts):
    """With no names it is everyone's, and with no time it is lifted."""

    kind = Kind.DEADLINE
    names: tuple[str, ...]
    when: int | None

    def words(self, zone: tzinfo) -> str:
        news = f"is {show_moment(local(self.when, zone))}" if self.when else "was lifted"
        return f"The deadline for {listed(self.names) or 'everyone'} {news}."


@dataclass(frozen=True)
class BountySet(Facts):
    kind = Kind.BOUNTY
    names: tuple[str, ...]
    points: int

    def words(self, zone: tzinfo) -> str:
        return f"There is a bounty of {counted(self.points, 'point')} on {listed(self.names)}."


@dataclass(frozen=True)
class Wanted(Facts):
    kind = Kind.WANTED
    names: tuple[str, ...]

    def words(self, zone: tzinfo) -> str:
        return f"Wanted: {listed(self.names)}."


@dataclass(frozen=True)
class Pardoned(Facts):
    kind = Kind.PARDON
    names: tuple[str, ...]

    def words(self, zone: tzinfo) -> str:
        return f"Pardoned: {listed(self.names)}."


# The whole game.


@dataclass(frozen=True)
class Paused(Facts):
    kind = Kind.PAUSE
    names: tuple[str, ...] = ()
    until: int | None = None

    def words(self, zone: tzinfo) -> str:
        if self.names:
            return f"Paused: {listed(self.names)}."
        return f"The game is paused{show_until(local(self.until, zone))}."


@dataclass(frozen=True)
class Resumed(Facts):
    kind = Kind.RESUME
    names: tuple[str, ...] = ()

    def words(self, zone: tzinfo) -> str:
        return f"Playing again: {listed(self.names)}." if self.names else "The game goes on."


@dataclass(frozen=True)
class PurgeBegan(Facts):
    kind = Kind.PURGE
    until: int | None

    def words(self, zone: tzinfo) -> str:
        return f"A purge is on{show_until(local(self.until, zone))}: anyone may kill anyone."


@dataclass(frozen=True)
class PurgeEnded(Facts):
    kind = Kind.END_PURGE

    def words(self, zone: tzinfo) -> str:
        return "The purge is over."


@dataclass(frozen=True)
class RoundEnded(Facts):
    """`short` are the sides that went out. `next_quota` is None if no round followed."""

    kind = Kind.ROUND
    round: int
    short: tuple[str, ...]
    nobody_met_quota: bool
    next_quota: int | None = None
    next_ends: int | None = None

    def words(self, zone: tzinfo) -> str:
        sentences = [f"Round {self.round} ended."]
        if self.short:
            sentences.append(f"Short of the quota: {listed(self.short)}.")
        if self.nobody_met_quota:
            sentences.append("Nobody met the quota, so all go on.")
        if self.next_quota is not None:
            quota = f", with a quota of {counted(self.next_quota, 'kill')}" * bool(self.next_quota)
            ends = f",{show_until(local(self.next_ends, zone))}" if self.next_ends else ""
            sentences.append(f"Round {self.round + 1} began{quota}{ends}.")
        return " ".join(sentences)


@dataclass(frozen=True)
class RoundEndSet(Facts):
    kind = Kind.ROUND_END
    round: int
    ends: int

    def words(self, zone: tzinfo) -> str:
        return f"Round {self.round} ends on {show_moment(local(self.ends, zone))}."


@dataclass(frozen=True)
class Reshuffled(Facts):
    kind = Kind.RESHUFFLE

    def words(self, zone: tzinfo) -> str:
        return "The targets were reshuffled."


@dataclass(frozen=True)
class Repaired(Facts):
    kind = Kind.REPAIR

    def words(self, zone: tzinfo) -> str:
        return "The targets were repaired."


@dataclass(frozen=True)
class Announced(Facts):
    kind = Kind.ANNOUNCE
    message: str

    def words(self, zone: tzinfo) -> str:
        return self.message


@dataclass(frozen=True)
class RulesChanged(Facts):
    kind = Kind.RULES
    rules: tuple[str, ...]

    def words(self, zone: tzinfo) -> str:
        keys = (name.replace("_", "-") for name in self.rules)
        return f"The rules changed: {listed(keys, most=20)}."


@dataclass(frozen=True)
class Ended(Facts):
    kind = Kind.END
    by_points: bool
    winners: tuple[str, ...]

    def words(self, zone: tzinfo) -> str:
        how = "on points" if self.by_points else "by a split"
        return f"The game ended {how}, won by {listed(self.winners)}."


Sight = Literal["targets", "links", "file"]
_SIGHTS = {
    "targets": "looked at the targets of {}",
    "links": "took the link of {}",
    "file": "took a copy of the game, with every target",
}


@dataclass(frozen=True)
class Looked(Facts):
    """An umpire who plays has seen what they should not. With no names it was everyone's."""

    kind = Kind.LOOK
    at: Sight
    names: tuple[str, ...]

    def words(self, zone: tzinfo) -> str:
        return self.about(listed(self.names))

    def about(self, whom: str) -> str:
        return f"The umpire {_SIGHTS[self.at].format(whom or 'everyone')}."


# The log itself.


@dataclass(frozen=True)
class Forgot(Facts):
    kind = Kind.FORGET

    def words(self, zone: tzinfo) -> str:
        return "A player was forgotten."


@dataclass(frozen=True)
class ContactsErased(Facts):
    kind = Kind.ERASE

    def words(self, zone: tzinfo) -> str:
        return "Everyone's contact details and photos were erased."


@dataclass(frozen=True)
class Undone(Facts):
    kind = Kind.UNDO
    event: int
    facts: Facts

    def words(self, zone: tzinfo) -> str:
        return f"Undid event {self.event}: {self.facts.words(zone)}"


@dataclass(frozen=True)
class Annulled(Facts):
    kind = Kind.ANNUL
    event: int
    facts: Facts

    def words(self, zone: tzinfo) -> str:
        return f"Annulled event {self.event}: {self.facts.words(zone)}"


@dataclass(frozen=True)
class AsWorded(Facts):
    """An event from before format 3, of which only its sentence was stored."""

    text: str

    def words(self, zone: tzinfo) -> str:
        return self.text


_BY_NAME: dict[str, Callable[..., Facts]] = {each.__name__: each for each in Facts.__subclasses__()}
