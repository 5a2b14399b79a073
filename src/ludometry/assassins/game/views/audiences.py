"""What each audience may know. Whatever is not listed here is for the umpire alone.

    the public  Who is out and who leads: by pseudonym if the game has them, and else unnamed.
    a player    The same, by pseudonym or by real name. Their own secrets, and their team.
    a hunter    Of each present target: the name, the team, the photo and the rules' details.

The umpire sees all, unless they play: then no target, hunter or kill code, but by a public look.

Pages, mail, cards, exports, results and proofs are made from these records and names, and never
from a stored `Player`.
"""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import Any

from ludometry.assassins.game.engine.players import live_people_of, open_targets
from ludometry.assassins.game.engine.proof import first_targets, make_proof, places_of
from ludometry.assassins.game.rules.rules import Exposure
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.records import Member, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.data import NOT_IN_JSON, key
from ludometry.core.words import counted, listed


class Audience(Enum):
    PUBLIC = auto()
    PLAYERS = auto()
    UMPIRE = auto()


def has_pseudonyms(store: Store) -> bool:
    return store.rules.pseudonyms or store.settings.has_pseudonyms


def hides_targets(store: Store) -> bool:
    """Say whether targets, hunters and kill codes are kept from the umpire."""
    return store.rules.umpire_plays and not store.winners()


class Names:
    """How the standings and the news name people and teams for one audience.

    `by_pseudonym` makes it pseudonyms for everyone, the winners included.
    """

    def __init__(self, store: Store, audience: Audience, *, by_pseudonym: bool = False) -> None:
        self._store, winners = store, store.winners()
        self._named = winners if store.rules.name_winner and not by_pseudonym else ()
        is_umpire = audience is Audience.UMPIRE
        self._are_pseudonyms = by_pseudonym or (has_pseudonyms(store) and not is_umpire)
        # Anyone can sign up, so a link is no proof of being a player until the draw.
        is_player = audience is Audience.PLAYERS and store.has_begun()
        self.are_real = not self._are_pseudonyms and (is_player or is_umpire)
        self.are_hidden = not (self.are_real or self._are_pseudonyms)
        # A killer's real name would show the victim's teammates, and others, who hunts them.
        self.tells_killers = not self.are_hidden and (
            self._are_pseudonyms or is_umpire or bool(winners)
        )

    def of(self, number: int) -> str:
        record = self._store.merged(number)
        if self.are_real or record.id in self._named:
            return record.name
        if self._are_pseudonyms:
            return record.pseudonym
        return "A player" if len(record.members) == 1 else "A team"

    def of_all(self, numbers: list[int]) -> str:
        if self.are_hidden and len(numbers) > 1:
            return counted(len(numbers), "player")
        return listed(sorted(map(self.of, numbers)))

    def winners(self) -> tuple[str, ...]:
        return tuple(sorted(map(self.of, self._store.winners())))


@dataclass(frozen=True)
class OpenTarget:
    """Someone whom anyone may kill. They go by their real name, or nobody could find them."""

    name: str
    why: Exposure
    bounty: int

    def told(self) -> str:
        reasons = [] if self.why is Exposure.BOUNTY else [self.why.value]
        reasons += [f"a bounty of {counted(self.bounty, 'point')}"] if self.bounty else []
        return ", and ".join(reasons)


def open_targets_for(store: Store, names: Names, now: datetime) -> tuple[OpenTarget, ...]:
    """Guilds publish this list. An audience that is shown no names does not get it."""
    found = [] if names.are_hidden else open_targets(store, now)
    return tuple(OpenTarget(person.name, why, person.bounty) for person, why in found)


@dataclass(frozen=True)
class Own:
    """What a player may know of themselves. `pseudonym` is empty in a game that uses none."""

    id: int = field(metadata=NOT_IN_JSON)
    name: str
    pseudonym: str
    code: str
    members: tuple[Member, ...] = field(metadata=NOT_IN_JSON)
    is_police: bool = field(metadata=key("police"))
    alive: bool
    kills: int
    points: int
    is_paused: bool = field(metadata=key("paused"))
    is_wanted: bool = field(metadata=key("wanted"))
    bounty: int


def own_of(store: Store, person: Player) -> Own:
    """Until the draw, a name has no number that would show that another has signed up under it."""
    is_as_given = not store.has_begun()
    members = person.members
    if is_as_given and person.given_name:
        members = (members[0]._replace(name=person.given_name), *members[1:])
    return Own(
        id=person.id,
        name=members[0].name if person.name == person.members[0].name else person.name,
        pseudonym=person.pseudonym if has_pseudonyms(store) else "",
        code=person.code,
        members=members,
        is_police=person.role == "police",
        alive=person.alive,
        kills=person.kills,
        points=person.points,
        is_paused=person.paused_since is not None,
        is_wanted=person.is_wanted,
        bounty=person.bounty,
    )


@dataclass(frozen=True)
class OwnTeam:
    """What a player may know of their side. `mates` are (name, is alive), where each has a life.

    `name` is empty for someone who plays under their own. Until the draw, it is the one that they
    asked for, so that they cannot tell whether another has it.
    """

    name: str
    pseudonym: str
    mates: tuple[tuple[str, bool], ...]
    alive: bool
    kills: int
    round_kills: int


def own_team_of(store: Store, person: Player) -> OwnTeam:
    side = store.player(person.side)
    mates = [each for each in store.people_of(side.id) if each.id != person.id]
    return OwnTeam(
        name=("" if store.has_begun() or mates else person.asks_for) or _team_of(store, person),
        pseudonym=side.pseudonym if has_pseudonyms(store) else "",
        mates=tuple((own_of(store, each).name, each.alive) for each in mates),
        alive=side.alive,
        kills=side.kills,
        round_kills=side.round_kills,
    )


def _team_of(store: Store, person: Player) -> str:
    name = store.player(person.side).name
    return "" if name == person.name else name


@dataclass(frozen=True)
class Target:
    """What a hunter may know of one live person whom they hunt. A photo is fetched by `id`."""

    id: int
    name: str
    team: str
    details: tuple[tuple[str, str], ...]
    has_photo: bool

    @property
    def label(self) -> str:
        return f"{self.name} ({self.team})" if self.team else self.name


def targets_of(store: Store, hunter: Player) -> tuple[Target, ...]:
    if not hunter.alive or store.winners():
        return ()
    targets = [
        Target(
            id=each.id,
            name=each.label,
            team=_team_of(store, each),
            details=tuple(detail for detail in each.details if detail[0] in store.rules.details),
            has_photo=store.photos.has(of_player(each.id)),
        )
        for side in store.targets_of(hunter.side)
        for each in live_people_of(store, side)
    ]
    return tuple(sorted(targets, key=lambda target: (target.team, target.name)))


def proof_for(
    store: Store, audience: Audience, person: Player | None = None
) -> dict[str, Any] | None:
    """Give the proof of a verifiable draw. A `person`'s copy names them and their first targets.

    A draw that was sealed before format 3 names everyone and their groups, so its proof is for the
    umpire alone.
    """
    sealed, public, places = store.sealed, store.note("draw", "public"), places_of(store)
    if not (sealed and public) or not (places or audience is Audience.UMPIRE):
        return None
    opened = places if audience is Audience.UMPIRE else []
    if person:
        own = [at for at, place in enumerate(places) if store.merged(place.side).id == person.side]
        rows = first_targets(sealed, public)
        opened = [places[each] for at in own for each in (at, *rows[at])]
    return make_proof(sealed, public, (place for place in opened if place.name))
