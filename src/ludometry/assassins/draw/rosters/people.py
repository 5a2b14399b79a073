"""Who is who: one person who signed up twice, or two who share a name or an address."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ludometry.assassins.draw.rosters.cells import EMAIL, LONGEST_NAME, is_same_person
from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import fold, listed, name_key, quoted
from ludometry.errors import InputError

_HOUSEHOLD = 10


@dataclass(frozen=True)
class Entrant:
    """One person. `answers` holds their whole row of the sheet, by heading."""

    name: str
    email: str = ""
    pseudonym: str = ""
    group: str = ""
    answers: Mapping[str, str] = field(default_factory=dict, compare=False)


class Entry(NamedTuple):
    line: int
    person: Entrant


def distinct(entries: Sequence[Entry], where: str, unit: str = "line") -> tuple[Entrant, ...]:
    """Count each person once, under a name that nobody else has."""
    kept: dict[object, dict[str, Entry]] = {}
    for line, person in entries:
        if len(person.name) > LONGEST_NAME:
            raise InputError(
                f"{where}, {unit} {line}: {quoted(person.name)} is longer than a name may be "
                f"({LONGEST_NAME} characters). Is this the right file and column?"
            )
        by_name = kept.setdefault(_identity(person), {})
        name = _known_as(person, by_name)
        if name in by_name:
            earlier, first = by_name[name]
            fix = "email addresses" if EMAIL.fullmatch(person.email) else "names"
            also = "" if fold(first.name) == fold(person.name) else f", as {quoted(person.name)}"
            notify(
                f"{where}: {quoted(first.name)} signed up twice ({unit}s {earlier} and {line}"
                f"{also}) and counts once, with the later answers. "
                f"If they are two people, give them different {fix}."
            )
            line, person = earlier, updated(first, person)
        by_name[name] = Entry(line, person)
    people = [entry for by_name in kept.values() for entry in by_name.values()]
    if not people:
        raise InputError(f"{where} has no players in it.")
    limits.check_limit(len(people), limits.PLAYERS, "players")
    _announce_shared([list(by_name.values()) for by_name in kept.values()], where)
    in_order = [person for _, person in sorted(people, key=lambda entry: entry.line)]
    return _with_own_pseudonyms(_told_apart(in_order))


def updated(first: Entrant, later: Entrant) -> Entrant:
    """Lay someone's later answers over their first."""
    answered = {heading: text for heading, text in later.answers.items() if text}
    return Entrant(
        first.name if name_key(first.name) == name_key(later.name) else later.name,
        first.email or later.email,
        later.pseudonym or first.pseudonym,
        later.group or first.group,
        {**first.answers, **answered},
    )


def _identity(person: Entrant) -> object:
    if EMAIL.fullmatch(person.email):
        return fold(person.email)
    return name_key(person.name), name_key(person.group), name_key(person.pseudonym)


def _known_as(person: Entrant, by_name: Mapping[str, Entry]) -> str:
    """Find a person among those with their address, though the name be spelled another way."""
    name = name_key(person.name)
    if name in by_name or len(by_name) > _HOUSEHOLD:
        return name
    return next((other for other in by_name if is_same_person(name, other)), name)


def _announce_shared(households: Sequence[Sequence[Entry]], where: str) -> None:
    shared = [
        f"{listed((quoted(person.name) for _, person in entries), most=3)} "
        f"({entries[0].person.email})"
        for entries in households
        if len(entries) > 1
    ]
    if shared:
        notify(
            f"{where}: these share an address and count as different people, so whoever reads it "
            f"sees the targets of each: {listed(shared)}. If they are one person, delete a row."
        )


def _told_apart(people: list[Entrant]) -> list[Entrant]:
    """Mark namesakes by group or by number; an address or a pseudonym would give too much away."""
    keys = [(name_key(person.name), name_key(person.group)) for person in people]
    names, in_group = Counter(key for key, _ in keys), Counter(keys)
    used, numbers = set(names), Counter[str]()
    for at, (person, (key, group)) in enumerate(zip(people, keys, strict=True)):
        if names[key] == 1:
            continue
        note = person.group if in_group[key, group] == 1 else ""
        while not note or name_key(f"{person.name} ({note})") in used:
            numbers[key] += 1
            note = str(numbers[key])
        people[at] = replace(person, name=f"{person.name} ({note})")
        used.add(name_key(people[at].name))
        who = f"The one with {person.email}" if person.email else "One"
        notify(f"Several players are called {quoted(person.name)}. {who} is {people[at].name}.")
    return people


def _with_own_pseudonyms(people: list[Entrant]) -> tuple[Entrant, ...]:
    """The first to choose a pseudonym keeps it, and the others get it with a number."""
    keys = [name_key(person.pseudonym) for person in people]
    used, numbers = set(keys), Counter[str]()
    for at, (person, key) in enumerate(zip(people, keys, strict=True)):
        numbers[key] += 1
        if not key or numbers[key] == 1:
            continue
        while name_key(own := f"{person.pseudonym} {numbers[key]}") in used:
            numbers[key] += 1
        used.add(name_key(own))
        people[at] = replace(person, pseudonym=own)
        notify(
            f"The pseudonym {quoted(person.pseudonym)} is taken, so {quoted(person.name)} goes by "
            f"{quoted(own)}."
        )
    return tuple(people)
