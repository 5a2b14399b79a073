"""The people on each row of a sheet, once its columns are known."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ludometry.assassins.draw.rosters import cells
from ludometry.assassins.draw.rosters.header import is_header
from ludometry.assassins.draw.rosters.naming import Column, Name
from ludometry.assassins.draw.rosters.people import Entrant, updated
from ludometry.core.notices import gathering_notices
from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.files.spreadsheets import Sheet, is_spreadsheet, read_sheet
from ludometry.files.tables import HEADER_WITHIN, Row

_MOST_COMPARED = 10


@dataclass(frozen=True)
class Slot:
    """The columns about one person on a row, or about several who are listed in one cell."""

    name: Name
    email: list[Column]
    pseudonym: list[Column]
    is_list: bool


@dataclass(frozen=True)
class Layout:
    """`spare` holds addresses that may be those of anyone on their row."""

    slots: list[Slot]
    spare: list[Column]
    group: list[Column]
    team: list[Column]
    partners: list[Name]

    @property
    def has_team_rows(self) -> bool:
        return len(self.slots) > 1 or self.slots[0].is_list

    def by_role(self) -> dict[str, list[Sequence[Column]]]:
        """List the columns that were taken for each role. Those that are joined stand together."""
        found: dict[str, list[Sequence[Column]]] = {
            "name": [slot.name.parts for slot in self.slots],
            "email": [*zip(self.spare), *(slot.email for slot in self.slots)],
            "pseudonym": [slot.pseudonym for slot in self.slots],
            "group": [self.group],
            "partner": [name.parts for name in self.partners[:1]],
        }
        return {role: [*filter(None, each)] for role, each in found.items() if any(each)}


def text_of(row: Row, columns: Sequence[Column]) -> str:
    return " ".join(filter(None, (row.cell(column.at) for column in columns)))


def line_breaks(source: Source) -> dict[str, str]:
    """Map the tidy text of each cell that had several lines to those lines."""
    if is_spreadsheet(source.data):
        with gathering_notices():  # It has all been said.
            sheet = read_sheet(source, _has_header)
        texts = [cell for _, row in sheet for cell in row]
    else:
        texts = [text.replace('""', '"') for text in re.findall(r'"((?:[^"]|"")*+)"', source.text)]
    return {tidy(text): text for text in texts if "\n" in text.strip()}


def _has_header(sheet: Sheet) -> bool:
    return any(is_header(Row(line, tuple(map(tidy, row)))) for line, row in sheet[:HEADER_WITHIN])


def people_on(
    row: Row, layout: Layout, headings: Sequence[str], lines: Mapping[str, str]
) -> list[Entrant]:
    """List a row's people, each once. `lines` is from `line_breaks`."""
    shared = Entrant(
        "", group=text_of(row, layout.group), answers=dict(zip(headings, row.cells, strict=False))
    )
    people: list[Entrant] = []
    for slot in layout.slots:
        earlier = min(len(people), _MOST_COMPARED)
        for person in _in_slot(row, slot, shared, lines):
            if layout.has_team_rows and cells.is_nobody(person.name):
                continue
            again = (at for at in range(earlier) if is_same(people[at], person))
            if (at := next(again, None)) is None:
                people.append(person)
            else:
                people[at] = updated(person, people[at])
    spare = [
        address for column in layout.spare for address in cells.addresses_in(row.cell(column.at))
    ]
    return _with_addresses(people, spare) if spare else people


def is_same(one: Entrant, other: Entrant) -> bool:
    """Say whether two mentions in one team are of one person."""
    if one.email and other.email and one.email.casefold() != other.email.casefold():
        return False
    return cells.is_same_person(one.name, other.name)


def _in_slot(row: Row, slot: Slot, shared: Entrant, lines: Mapping[str, str]) -> list[Entrant]:
    text, email = text_of(row, slot.name.parts), text_of(row, slot.email)
    if slot.is_list:
        listed = (
            cells.name_and_address(tidy(each)) for each in cells.names_in(lines.get(text, text))
        )
        people = [replace(shared, name=name, email=address) for name, address in listed]
        return _with_addresses(people, cells.addresses_in(email))
    name, beside = cells.name_and_address(text)
    found = cells.addresses_in(email)
    address = found[0] if found else beside or ("" if cells.is_nobody(email) else email)
    pseudonym = text_of(row, slot.pseudonym)
    if re.fullmatch(r"(?i)n/a|none|-+", pseudonym):
        pseudonym = ""
    return [Entrant(name, address, pseudonym, shared.group, shared.answers)] if name else []


def _with_addresses(people: list[Entrant], addresses: Sequence[str]) -> list[Entrant]:
    """Give each address to whoever's name it shows, and the rest to the first people in order."""
    used = {person.email.casefold() for person in people}
    free = [address for address in dict.fromkeys(addresses) if address.casefold() not in used]
    if len(free) * len(people) > _MOST_COMPARED**3:  # That is no team, so the order has to do.
        fits = []
    else:
        fits = [
            (-count, at, address)
            for at, person in enumerate(people)
            for address in free
            if (count := cells.fits_address(person.name, address))
        ]
    for _, at, address in sorted(fits):
        if address in free:  # It is theirs even if they have given another.
            people[at] = replace(people[at], email=people[at].email or address)
            free.remove(address)
    lacking = [at for at, person in enumerate(people) if not person.email]
    if len(free) != len(lacking):  # Then it is the sender's, who comes first.
        lacking = [at for at in lacking if at == 0]
    elif len(free) == 1 and len(addresses) == 1 and lacking != [0]:
        lacking = []
    for at, address in zip(lacking, free, strict=False):
        people[at] = replace(people[at], email=address)
    return people
