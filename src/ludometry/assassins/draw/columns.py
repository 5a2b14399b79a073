"""Which column of a sign-up sheet holds what, and about which of the people on a row."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ludometry.assassins.draw.rosters.cells import EMAIL, addresses_in, names_in, share
from ludometry.assassins.draw.rosters.header import Table
from ludometry.assassins.draw.rosters.headings import MEMBER, NAMING, OWN, PARTNER, read_heading
from ludometry.assassins.draw.rosters.naming import MOST, Column, Name, best_names, headed_names
from ludometry.assassins.draw.rosters.partners import Directory
from ludometry.assassins.draw.rosters.rows import Layout, Slot
from ludometry.core.limits import check_limit
from ludometry.core.notices import notify
from ludometry.core.words import did_you_mean, fold, keyword, listed, quoted
from ludometry.errors import InputError, error_field
from ludometry.files.tables import column_of

__all__ = ["EMAIL", "column_named", "columns_named", "find_columns"]

_MOST_ON_A_ROW = 60
_PLURAL = re.compile(r"\b(names|members|players|mates|teammates|partners|roster|who)\b")
_SURNAME_FIRST = re.compile(r"[^\s,]+, [^,&]+|[^,&]+, [^\s,]+")


def column_named(wanted: str, headings: Sequence[str], *, by_part: bool = True) -> int:
    """Find a column by its heading, by its number, or `by_part` that only one heading has."""
    exact = [at for at, heading in enumerate(headings) if fold(heading) == fold(wanted)]
    if not exact and re.fullmatch("[0-9]{1,5}", wanted) and 1 <= int(wanted) <= len(headings):
        return int(wanted) - 1
    partial = [at for at, heading in enumerate(headings) if fold(wanted) in fold(heading)]
    if exact or (by_part and len(partial) == 1):
        return (exact or partial)[0]
    raise InputError(
        f"no one column is called {quoted(wanted)}.{did_you_mean(wanted, headings)} "
        f"The columns are {listed(map(quoted, headings), most=20)}.",
        code="unknown_name",
    )


def columns_named(wanted: str, headings: Sequence[str]) -> list[int]:
    """Find one column, or several that are written as "A+B"."""
    parts = [wanted] if fold(wanted) in map(fold, headings) else wanted.split("+")
    return [column_named(part.strip(), headings) for part in parts if part.strip()]


def find_columns(where: str, table: Table, chosen: Mapping[str, str | None]) -> Layout:
    """Find the people on a row, and their columns. Where two readings fit, the sheet is refused.

    `chosen` overrides the guesses by role; an empty choice means that there is no such column.
    """
    sheet = _Sheet(where, table, chosen)
    names, partners = sheet.names()
    sheet.free = [c for c in sheet.free if all(c not in name.parts for name in names.values())]
    slots = [sheet.slot(whose, names) for whose in names]
    group = sheet.given.get("group", sheet.with_role("team", "group")[:1])
    team = sheet.with_role("team") or [c for c in group if keyword(c.title) == "group name"]
    layout = Layout(slots, [], group, team[:1], partners)
    if not layout.has_team_rows or "email" in sheet.given:
        return layout
    taken = [column for slot in slots for column in slot.email]
    return replace(layout, spare=[c for c in sheet.addresses(OWN) if c not in taken])


class _Sheet:
    """The columns that the user has `given` for each role, and those still `free` for a guess."""

    def __init__(self, where: str, table: Table, chosen: Mapping[str, str | None]) -> None:
        self.where, self.has_header = where, table.header is not None
        self.columns = _with_numbered_people(_described(table))
        self.given: dict[str, list[Column]] = {}
        for role, wanted in chosen.items():
            if wanted is not None:
                with error_field(role):
                    places = columns_named(wanted, table.headings)
                self.given[role] = [self.columns[at] for at in places]
        taken = {c for role, each in self.given.items() if role != "group" for c in each}
        self.free = [column for column in self.columns if column not in taken]

    def about(self, whose: str) -> list[Column]:
        return [column for column in self.free if column.heading.whose == whose]

    def addresses(self, whose: str) -> list[Column]:
        found = [c for c in self.about(whose) if c.holds_addresses and c.heading.role != "detail"]
        return sorted(found, key=lambda column: share(addresses_in, column.sample) < 0.9)

    def with_role(self, *roles: str, whose: str = OWN) -> list[Column]:
        found = [
            column
            for column in self.about(whose)
            if column.heading.role in roles
            and column.filled
            and not (column.holds_addresses or column.is_yes_or_no)
            and not re.search(r"\b(size|how many|number of|colou?r)\b", keyword(column.title))
        ]
        return sorted(found, key=lambda column: len(keyword(column.title).split()) > 3)

    def names(self) -> tuple[dict[str, Name], list[Name]]:
        """Find each person on a row, and the columns that name players with rows of their own."""
        people = dict.fromkeys(c.heading.whose for c in self.columns if c.heading.is_mate)
        check_limit(len(people), _MOST_ON_A_ROW, "people with columns of their own on one row")
        mates = {whose: found[0] for whose in people if (found := headed_names(self.about(whose)))}
        own = self._own_name(mates)
        if own is None:
            return mates, []
        # A form that asks for a partner's address expects one row for both, even if some send two.
        least = 0.75 if any(map(self.addresses, mates)) else MOST
        if mates and _share_with_own_rows(own, list(mates.values())) > least:
            return {OWN: own}, list(mates.values())
        numbered = headed_names([column for column in self.about(OWN) if column.heading.number])
        lost = [name for name in numbered if not name.repeats(own)]
        if "name" in self.given:
            lost, mates = list(mates.values()), {}
        if lost:
            titles = listed(quoted(name.title) for name in lost)
            notify(
                f"{self.where}: the people under {titles} are left out. They play if that heading "
                "says 'Partner' and no column of names is chosen."
            )
        return {OWN: own} | mates, []

    def _own_name(self, mates: Mapping[str, Name]) -> Name | None:
        """Find the name of whoever filled in the row, unless it just lists a team."""
        if self.given.get("name") or (len(self.columns) == 1 and not mates):
            return Name(*self.given.get("name") or self.columns)
        addresses = self.given.get("email", self.addresses(OWN))
        found = [] if "name" in self.given else best_names(self.about(OWN), addresses)
        lacks_sender = all(whose.startswith(PARTNER) for whose in mates)
        if mates and (len(mates) > 1 or not lacks_sender):
            found = [
                name
                for name in found
                if name.is_plain
                or (name.role in (None, *NAMING) and name.agrees_with(addresses))
                or (name.role in NAMING and lacks_sender)
            ]
            if not found:
                return None
        beside = [c for c in self.columns if c.filled and not c.holds_addresses]
        if not (found or self.has_header or "name" in self.given) and len(beside) == 1:
            return Name(*beside)
        if self.has_header and all(name.could_be_anything(addresses) for name in found):
            found = []
        if len(found) == 1:
            return found[0]
        readings = (
            f"{'+'.join(str(part.at + 1) for part in name.parts)} "
            f"({quoted(name.title if self.has_header else (name.filled or [''])[0])})"
            for name in sorted(found, key=lambda name: name.title) or map(Name, self.columns)
        )
        cause = "Each of these fits" if found else "None clearly does"
        raise InputError(
            f"{self.where}: which column holds the names? {cause}: {listed(readings, most=20)}.",
            code="name_column_unknown",
            field="name",
        )

    def slot(self, whose: str, names: Mapping[str, Name]) -> Slot:
        """Gather one person's columns."""
        name, is_alone = names[whose], len(names) == 1
        is_list = self._is_list(name)
        owners = [name.parts[0].heading.whose] if "name" in self.given else [whose]
        owners += [OWN] if is_alone and not is_list else []
        addresses = [column for owner in owners for column in self.addresses(owner)]
        if not is_alone:
            beside = [column for column in self.addresses(OWN) if _is_beside(column, name, names)]
            addresses = beside + addresses if whose == OWN else addresses + beside
        addresses.sort(key=lambda column: not name.agrees_with([column]))
        pseudonyms = [
            column
            for owner in owners
            for column in self.with_role("pseudonym", whose=owner)
            if share(lambda cell: cell.startswith("@"), column.filled) <= MOST
            and not re.search(r"\bteam\b", keyword(column.title))
        ]
        is_first = whose == next(iter(names))
        given = {role: each for role, each in self.given.items() if is_first or not each}
        email, pseudonym = given.get("email", addresses[:1]), given.get("pseudonym", pseudonyms[:1])
        return Slot(name, email, pseudonym, is_list)

    def _is_list(self, name: Name) -> bool:
        """Tell "Ann, Bob" under "Members" from "Doe, Jo" under "Name"."""
        is_plain_list = len(self.columns) == 1 and not self.has_header
        if len(name.parts) > 1 or "name" in self.given or is_plain_list:
            return False
        column = name.parts[0]
        lists = [cell for cell in column.filled if len(names_in(cell)) > 1]
        is_plural = bool(_PLURAL.search(keyword(column.title)))
        teams = [team.filled for team in self.with_role("team")[:1]]
        if is_plural and column.heading.is_mate and teams:
            return bool(lists) or len(teams[0]) == len(set(teams[0]))
        clear = [cell for cell in lists if not _SURNAME_FIRST.fullmatch(cell)]
        return len(clear) > MOST * len(lists if is_plural else column.filled)


def _is_beside(column: Column, name: Name, names: Mapping[str, Name]) -> bool:
    """Say whether a column follows this name, with no other person's between."""
    earlier = [each for each in names.values() if each.parts[0].at < column.at]
    if not earlier or name is not max(earlier, key=lambda each: each.parts[0].at):
        return False
    is_last = len(earlier) == len(names)
    return not is_last or bool(column.heading.number)


def _share_with_own_rows(own: Name, mates: Sequence[Name]) -> float:
    """Give the share of the teammates who are named that have signed up themselves."""
    directory = Directory(own.cells)
    found = [
        places
        for mate in mates
        for at, cell in enumerate(mate.cells)
        for named in directory.names_in(cell)
        if (places := directory.find(named)) != [at]
    ]
    return share(bool, found) if found else 1.0


def _described(table: Table) -> list[Column]:
    """Read each heading. One that comes again, or a blank after "Members", is another person's."""
    columns, seen, text = [], Counter[str](), ""
    for at, title in enumerate(table.headings):
        spills = read_heading(text).whose in (MEMBER, PARTNER)
        text = (table.header.cell(at) if table.header else "") or (text if spills else "")
        heading = read_heading(text)
        seen[fold(text)] += 1
        if text and (times := seen[fold(text)]) > 1:
            whose = f"{heading.whose} {times}" if heading.is_mate else heading.whose
            heading = replace(heading, whose=whose, number=str(times))
        columns.append(Column(at, title, heading, column_of(table.body, at)))
    return columns


def _with_numbered_people(columns: Sequence[Column]) -> list[Column]:
    """Settle whose "Name 2" and "Email 2" are. Microsoft Forms writes that for the same person."""
    numbered = [c for c in columns if c.heading.whose == OWN and c.heading.number]
    own = [c for c in columns if c.heading.whose == OWN and not c.heading.number]
    people = {column.heading.whose for column in columns}
    has_teams = any(column.heading.role == "team" for column in columns)
    is_counted_from_one = any(column.heading.number == "1" for column in numbered)
    first = headed_names(own)[:1]
    for number in {column.heading.number for column in numbered}:
        names = headed_names([column for column in numbered if column.heading.number == number])
        is_new = names and not any(names[0].repeats(name) for name in first)
        if is_new and (is_counted_from_one or (has_teams and first)):
            people.add(number)
    return [
        replace(c, heading=replace(c.heading, whose=c.heading.number))
        if c in numbered and c.heading.number in people
        else c
        for c in columns
    ]
