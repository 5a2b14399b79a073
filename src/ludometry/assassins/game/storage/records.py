"""What a game file holds: its settings, its phase, its players, its events and its claims.

    side    Whoever has a seat among the hunts: a player, or a team.
    person  Whoever has a code and a link, and can kill and be killed.

A lone player is both, and so is a team that falls together. A team that falls one by one has a
record as a side, and each of its members one as a person. Times in records are Unix times.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from typing import Any, Literal, NamedTuple, Self

from ludometry.assassins.designs.design import FamilyName
from ludometry.assassins.draw.target_graph import Arc
from ludometry.assassins.game.rules.rules import Rules
from ludometry.assassins.game.rules.times import local
from ludometry.assassins.game.storage.facts import Facts, Kind, facts_from
from ludometry.core.data import IF_SET, NOT_IN_JSON, Data, in_json
from ludometry.core.words import name_key


@dataclass(frozen=True)
class Settings:
    """What no event changes. `seed` drives every choice of targets."""

    title: str
    seed: str
    timezone: str
    has_pseudonyms: bool
    family: FamilyName = "any"
    design_seed: int | None = None


@dataclass(frozen=True)
class Phase:
    """The state of the game as a whole. Round 0 is the time before the draw.

    `winners` are sides, and are set only if the game has an `ending` other than a last survivor.
    """

    rules: Rules
    takes_sign_ups: bool = False
    round: int = 0
    round_began: int = 0  # An event's number.
    round_ends: int | None = None
    quota: int = 0
    paused_since: int | None = None
    pause_ends: int | None = None
    in_purge: bool = False
    purge_ends: int | None = None
    ending: Literal["points", "split", "mutual"] | None = None
    winners: tuple[int, ...] = ()

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        rules = Rules.from_stored(values["rules"])
        return replace(cls(**values), rules=rules, winners=tuple(values.get("winners", ())))

    def pause_of(self, person: "Player", now: int) -> tuple[int, int]:
        """Give the start and end of the pause that is ending: a person's own, or else the game's.

        Any time that their own shares with the game's is left for the end of the game's.
        """
        if person.paused_since is None:
            return self.paused_since or now, now
        return person.paused_since, self.paused_since or now


Role = Literal["player", "team", "member", "police"]


class Member(NamedTuple):
    """One human being, and how to reach them."""

    name: str
    email: str = ""
    phone: str = ""


@dataclass(frozen=True)
class Player:
    """`details` are (heading, answer) pairs, of which hunters see those that the rules list.

    `group` is the form in which groups are compared, and `avoids` lists the sides to be kept from
    this one. `out` is the event that took them out. `bonus` is the points won from bounties.

    A sign-up whose name was taken gets a number, and keeps the name as `given_name`. One that names
    another's team `asks_for` it. A second entry of one person is `merged_into` the first. Of one
    who `is_forgotten`, only what they did in the game is left.
    """

    id: int
    name: str
    pseudonym: str
    group: str
    members: tuple[Member, ...]
    code: str
    avoids: tuple[int, ...] = ()
    alive: bool = True
    kills: int = 0
    deadline: int | None = None
    out: int | None = None
    role: Role = "player"
    team: int | None = None
    group_name: str = ""
    details: tuple[tuple[str, str], ...] = ()
    bonus: int = 0
    round_kills: int = 0
    paused_since: int | None = None
    stunned_until: int | None = None
    is_wanted: bool = False
    bounty: int = 0
    given_name: str = ""
    asks_for: str = ""
    merged_into: int | None = None
    is_forgotten: bool = False

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        tuples: dict[str, Any] = {
            "members": tuple(Member(*each) for each in values["members"]),
            "details": tuple(map(tuple, values.get("details", ()))),
            "avoids": tuple(values["avoids"]),
        }
        return cls(**(values | tuples))

    @property
    def is_gone(self) -> bool:
        """Say whether nobody stands behind this record, so that it can never play again."""
        return self.is_forgotten or self.merged_into is not None

    @property
    def is_person(self) -> bool:
        return self.role != "team"

    @property
    def is_side(self) -> bool:
        return self.role in ("player", "team")

    @property
    def side(self) -> int:
        return self.id if self.team is None else self.team

    @property
    def points(self) -> int:
        return self.kills + self.bonus

    @property
    def label(self) -> str:
        """The name, with the members of a team that falls together."""
        people = [member.name for member in self.members]
        return self.name if people in ([], [self.name]) else f"{self.name} ({', '.join(people)})"

    def is_named(self, name: str) -> bool:
        """Say whether this is their real name or a member's, as opposed to a pseudonym."""
        return name_key(name) in map(name_key, (self.name, *(each.name for each in self.members)))


def names_of(people: Iterable[Player]) -> tuple[str, ...]:
    return tuple(person.name for person in people)


@dataclass(frozen=True)
class Changes:
    """Exactly what an event did. `players` and `phase` pair each record before with it after."""

    players: list[tuple[Player | None, Player | None]] = field(default_factory=list)
    added: list[Arc] = field(default_factory=list)
    dropped: list[Arc] = field(default_factory=list)
    phase: tuple[Phase, Phase] | None = None

    def record_of(self, player: int) -> tuple[Player | None, Player | None] | None:
        pairs = (pair for pair in self.players if any(each and each.id == player for each in pair))
        return next(pairs, None)

    @property
    def concerned(self) -> set[int]:
        """Everyone whose record or targets changed."""
        records = {each.id for pair in self.players for each in pair if each}
        return records | {hunter for hunter, _ in (*self.added, *self.dropped)}

    def to_json(self) -> str:
        return as_json(self)

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        players = [
            (old and Player.from_dict(old), new and Player.from_dict(new))
            for old, new in values["players"]
        ]
        added, dropped = ([(a, b) for a, b in values[key]] for key in ("added", "dropped"))
        phase = None
        if values.get("phase"):
            before, after = map(Phase.from_dict, values["phase"])
            phase = before, after
        return cls(players, added, dropped, phase)


def as_json(record: object) -> str:
    return json.dumps(record, default=_set_fields)


def _set_fields(record: Any) -> dict[str, Any]:
    """Leave out a player's fields that are at their defaults, which most of them are."""
    if not isinstance(record, Player):
        return dict(vars(record))
    return {
        name: value
        for name, value in vars(record).items()
        if name == "avoids" or not hasattr(Player, name) or getattr(Player, name) != value
    }


@dataclass(frozen=True)
class Event(Data):
    """One entry of the log. `cancels` is the event that an undo or an annulment takes back.

    `subjects` are the numbers of the players it is about, and `actor` that of the killer. `time`
    is when it was recorded; a kill that was reported late also has the time when it `happened`.
    """

    number: int
    time: datetime
    kind: Kind
    facts: Facts
    subjects: tuple[int, ...] = field(default=(), metadata=NOT_IN_JSON)
    actor: int | None = field(default=None, metadata=NOT_IN_JSON)
    cancels: int | None = None
    happened: datetime | None = field(default=None, metadata=IF_SET)

    @classmethod
    def from_row(cls, row: Sequence[Any], zone: tzinfo) -> Self:
        number, timestamp, kind, facts, subjects, actor, cancels, happened = row
        return cls(
            number=number,
            time=datetime.fromtimestamp(timestamp, zone),
            kind=Kind(kind),
            facts=facts_from(json.loads(facts)),
            subjects=tuple(json.loads(subjects)),
            actor=actor,
            cancels=cancels,
            happened=local(happened, zone),
        )

    @property
    def when(self) -> datetime:
        return self.happened or self.time

    @property
    @in_json()
    def text(self) -> str:
        """The umpire's account of it. What others are told is in `results` and `news`."""
        return self.facts.words(self.time.tzinfo or UTC)


ClaimState = Literal["open", "confirmed", "disputed", "approved", "rejected", "withdrawn"]
UNDECIDED: tuple[ClaimState, ...] = ("open", "confirmed", "disputed")


@dataclass(frozen=True)
class Evidence:
    """What a killer sent at one time. `photo` is its number among the claim's photos, from 1."""

    sent: int
    note: str = ""
    link: str = ""
    photo: int | None = None


@dataclass(frozen=True)
class Claim:
    """A player's report of a hit or of an attempt. It changes the game only when it is approved.

    The victim may have `confirmed` it, or `disputed` it with an `answer`. `event` is the event
    that it led to, or the recorded kill that the victim contests. `ruling` is the umpire's word.
    Its `evidence` and the `answer` are only ever added to.
    """

    number: int
    killer: int
    victim: int
    happened: int
    filed: int
    state: ClaimState = "open"
    is_attempt: bool = False
    by_code: bool = False
    evidence: tuple[Evidence, ...] = ()
    answer: str = ""
    ruling: str = ""
    event: int | None = None

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        evidence = tuple(Evidence(**each) for each in values["evidence"])
        return replace(cls(**values), evidence=evidence)

    @property
    def has_evidence(self) -> bool:
        return self.by_code or bool(self.evidence)

    @property
    def note(self) -> str:
        return "\n\n".join(each.note for each in self.evidence if each.note)

    @property
    def link(self) -> str:
        """The first link."""
        return next((each.link for each in self.evidence if each.link), "")

    @property
    def photos(self) -> int:
        return sum(each.photo is not None for each in self.evidence)

    def is_shown_to(self, person: int) -> bool:
        """An attempt, or a claim that was withdrawn, would only show its victim who hunts them."""
        is_hidden = self.is_attempt or self.state == "withdrawn"
        return person == self.killer or (person == self.victim and not is_hidden)
