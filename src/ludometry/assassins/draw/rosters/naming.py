"""Which column holds one person's name, judged by its heading, its cells and their address."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ludometry.assassins.draw.rosters import cells
from ludometry.assassins.draw.rosters.cells import share
from ludometry.assassins.draw.rosters.headings import NAMING, Heading
from ludometry.core.words import name_key

MOST = 0.5


@dataclass(frozen=True)
class Column:
    """A column's place and heading, and a sample of its cells, from the same rows as any other."""

    at: int
    title: str
    heading: Heading
    sample: tuple[str, ...]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.sample if not cells.is_nobody(cell)]

    @cached_property
    def holds_addresses(self) -> bool:
        def is_only_addresses(cell: str) -> bool:
            return "@" in cell and all(
                cells.EMAIL.fullmatch(cells.name_and_address(each)[0])
                for each in re.split(r"[,;/&]| and ", cell)
            )

        if self.heading.role == "email":
            return any("@" in cell for cell in self.filled)
        test = is_only_addresses if self.heading.role in NAMING else cells.addresses_in
        return share(test, self.filled) > MOST

    @cached_property
    def holds_names(self) -> bool:
        def is_names(cell: str) -> bool:
            names = [cells.name_and_address(each)[0] for each in cells.names_in(cell)]
            return all(map(cells.could_be_name, names))

        return share(is_names, self.filled) > MOST

    @property
    def is_varied(self) -> bool:
        return len(set(map(name_key, self.filled))) > MOST * len(self.filled)

    @property
    def is_yes_or_no(self) -> bool:
        return share(cells.is_yes_or_no, filter(None, self.sample)) > MOST

    @property
    def is_single_words(self) -> bool:
        return share(lambda cell: " " not in cell, self.filled) > MOST


@dataclass(frozen=True)
class Name:
    """A name's column, or the columns of its parts."""

    parts: tuple[Column, ...]

    @cached_property
    def sample(self) -> list[str]:
        rows = zip(*(part.sample for part in self.parts), strict=True)
        return [" ".join(filter(None, row)) for row in rows]

    @property
    def title(self) -> str:
        return " + ".join(part.title for part in self.parts)

    @property
    def is_plain(self) -> bool:
        return all(part.heading.is_plain for part in self.parts)

    def agrees_with(self, addresses: Sequence[Column]) -> bool:
        """Say whether most of these names show in the addresses on their rows."""
        return any(
            share(lambda pair: cells.fits_address(*pair), _both(self.sample, column.sample)) > MOST
            for column in addresses
        )

    def repeats(self, other: "Name") -> bool:
        """Say whether both mostly name the same person, where both are filled in."""
        pairs = _both(self.sample, other.sample)
        return not pairs or share(lambda pair: cells.is_same_person(*pair), pairs) > MOST


@dataclass(frozen=True)
class Verdict:
    """With no `name`, the `rivals` are those that could not be told apart."""

    name: Name | None = None
    is_sure: bool = True
    rivals: tuple[Name, ...] = ()


def _both(one: Sequence[str], other: Sequence[str]) -> list[tuple[str, str]]:
    return [pair for pair in zip(one, other, strict=True) if all(pair)]


def headed_names(columns: Sequence[Column]) -> list[Name]:
    """List the names that these columns' headings offer and their cells bear out, best first."""
    usable = [column for column in columns if _bears_out(column)]
    usable.sort(key=lambda column: not column.heading.is_plain)
    full, whole, first, last = (
        [column for column in usable if column.heading.role == role]
        for role in ("full", "name", "first", "last")
    )
    parts: tuple[Column, ...] = ()
    if first and last:
        parts = first[0], last[0]
    elif whole and last and not Name((whole[0],)).repeats(Name((last[0],))):
        parts = whole.pop(0), last[0]
    elif first and whole and whole[0].is_single_words:  # "Prénom" and "Nom".
        is_repeat = Name((first[0],)).repeats(Name((whole[0],)))
        parts = () if is_repeat else (first[0], whole.pop(0))
    options = [*zip(full), *([parts] if parts else []), *zip(whole)] or [*zip(first + last)]
    return sorted(map(Name, options), key=lambda name: (not name.is_plain, _is_sparse(name)))


def _is_sparse(name: Name) -> bool:
    return share(bool, name.sample) < 0.9


def _bears_out(column: Column) -> bool:
    heading = column.heading
    if heading.role not in NAMING or column.holds_addresses or column.is_yes_or_no:
        return False
    if heading.is_plain and not heading.is_mate:  # Then even numbers will do.
        return any(column.sample)
    return column.holds_names and (column.is_varied or heading.role in ("first", "last"))


def unheaded_names(columns: Sequence[Column], addresses: Sequence[Column]) -> list[Name]:
    """List the names that only the addresses point to."""
    found = [
        column
        for column in columns
        if column.heading.role in (None, "consent")
        and column.holds_names
        and column.is_varied
        and share(re.compile(r"\d").search, column.filled) < MOST
        and Name((column,)).agrees_with(addresses)
    ]
    joined = [
        Name((one, other))
        for one, other in pairwise(found)
        if one.is_single_words and other.is_single_words and one.sample != other.sample
    ]
    return joined or [Name((column,)) for column in found]


def choose_name(columns: Sequence[Column], addresses: Sequence[Column]) -> Verdict:
    """Choose among the columns about one person. Where the evidence is split, choose none."""
    headed, unheaded = headed_names(columns), unheaded_names(columns, addresses)
    plain = [name for name in headed if name.is_plain]
    agreeing = [name for name in headed if name.agrees_with(addresses)]
    if plain and not any(name.is_plain for name in agreeing):
        challengers = agreeing + [name for name in unheaded if not name.parts[0].is_single_words]
        finalists = plain + challengers
    else:
        finalists = [name for name in agreeing if name.is_plain] or agreeing or unheaded or headed
    if not finalists:
        return _last_resort(columns)
    best = finalists[0]
    if rivals := [name for name in finalists[1:] if not name.repeats(best)]:
        return Verdict(rivals=(best, *rivals))
    return Verdict(best, is_sure=best.is_plain or best in agreeing)


def _last_resort(columns: Sequence[Column]) -> Verdict:
    """Take a signature or an account, if nothing else could tell people apart."""
    usable = [column for column in columns if column.holds_names and column.is_varied]
    signed = [c for c in usable if c.heading.role == "consent" and not c.is_single_words]
    accounts = [c for c in usable if re.fullmatch("(?i)user ?name|login", c.title)]
    unknown = [column for column in usable if column.heading.role is None]
    if signed or (len(accounts) == 1 and not unknown):
        return Verdict(Name(((signed or accounts)[0],)), is_sure=len(columns) == 1)
    return Verdict()
