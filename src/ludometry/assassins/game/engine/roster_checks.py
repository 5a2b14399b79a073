"""What the umpire should settle before a draw: double entries, requests to join, large teams."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mode

from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.notices import notify
from ludometry.core.words import fold, listed, name_key, quoted
from ludometry.errors import ImpossibleError

_SAMPLE = 50


@dataclass(frozen=True)
class JoinRequest:
    """Someone who named a team, or a partner, and had no invitation. They play alone for now."""

    name: str
    team: str


def size_of(store: Store, side: int) -> int:
    return sum(len(person.members) for person in store.people_of(side))


def has_teams(store: Store) -> bool:
    sides = map(store.player, store.living(_SAMPLE))
    return store.rules.teams == "separately" or any(len(side.members) > 1 for side in sides)


def team_size(store: Store) -> int:
    """Give the rules' size, or else the usual size of the teams that there are, or else 2."""
    sizes = (size_of(store, side) for side in store.living(_SAMPLE))
    return store.rules.team_size or mode(sorted(size for size in sizes if size > 1) or [2])


def _too_large(store: Store, sides: Iterable[int]) -> list[str]:
    most = team_size(store)
    sizes = {store.player(side).name: size_of(store, side) for side in sides}
    return [
        f"{quoted(name)} has {size} people, where a team has {most}."
        for name, size in sorted(sizes.items())
        if size > most
    ]


def warn_if_too_large(store: Store, sides: Iterable[int]) -> None:
    """The umpire may make a team of any size, but not by a slip."""
    for warning in _too_large(store, sides):
        notify(warning, "large_team")


def _bare_name(name: str) -> str:
    """Leave out what is added to a name that was taken, and the order of its words.

    >>> {_bare_name(name) for name in ("Ann Lee", "Lee, Ann", "Ann B. Lee", "ann lée (2)")}
    {'ann lee'}
    """
    words = name_key(re.sub(r"\(.*\)( \d+)?$", "", name)).split()
    long_words = [word for word in words if not (len(word) == 1 and word.isalpha())]
    return " ".join(sorted(long_words if len(long_words) > 1 else words))


def _look_alikes(people: Iterable[Player]) -> list[tuple[str, ...]]:
    """Group those who share an address, or nearly a name. Teammates may share an address."""
    by_mark: dict[tuple[str, str], dict[int, str]] = {}
    for person in people:
        for member in person.members:
            by_mark.setdefault(("name", _bare_name(member.name)), {})[person.id] = person.name
            by_mark.setdefault(("email", fold(member.email)), {})[person.side] = person.name
    groups = (names for (_, mark), names in by_mark.items() if mark and len(names) > 1)
    return list(dict.fromkeys(tuple(names.values()) for names in groups))


def _join_requests(store: Store, people: Iterable[Player]) -> list[JoinRequest]:
    """A request that names a person is for that person's team."""
    requests = []
    for person in (each for each in people if each.asks_for):
        named = [each for each in store.called(person.asks_for) if each.is_named(person.asks_for)]
        if not (named and named[0].side == person.side):
            team = store.player(named[0].side).name if named else person.asks_for
            requests.append(JoinRequest(person.members[0].name, team))
    return requests


@dataclass(frozen=True)
class Doubts:
    """`too_large` has a sentence for each team that is. After the draw there are no doubts."""

    look_alikes: list[tuple[str, ...]]
    requests: list[JoinRequest]
    too_large: list[str]

    def sentences(self) -> list[str]:
        alike = [f"{listed(map(quoted, names))} may be one person." for names in self.look_alikes]
        return alike + [
            f"{quoted(each.name)} asks to play with {quoted(each.team)}." for each in self.requests
        ]


def doubts_of(store: Store) -> Doubts:
    if store.has_begun():
        return Doubts([], [], [])
    people = [each for each in store.players() if each.is_person]
    large = _too_large(store, store.living())
    return Doubts(_look_alikes(people), _join_requests(store, people), large)


def check_roster(store: Store) -> None:
    """Refuse to fix a roster in which somebody may hunt themselves, or their partner."""
    if doubts := doubts_of(store).sentences():
        more = [f"There are {len(doubts) - 8:,} more."] if len(doubts) > 8 else []
        message = " ".join(["the roster has to be settled first.", *doubts[:8], *more])
        raise ImpossibleError(message, code="roster_in_doubt", field="force")
