"""The name is what tells rows apart. Headings, addresses and looks decide between such columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ludometry.assassins.draw.rosters import cells
from ludometry.assassins.draw.rosters.cells import share
from ludometry.assassins.draw.rosters.headings import NAMING, Heading
from ludometry.assassins.draw.rosters.partners import Directory, names_others
from ludometry.core.words import name_key

MOST = 0.5
_SAMPLE = 200
_CLEAR_LEAD = 2
_MOST_COMPARED, _MOST_RIVALS = 50, 8


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    title: str
    heading: Heading
    cells: Sequence[str]

    @cached_property
    def sample(self) -> Sequence[str]:
        return self.cells[:: -(-len(self.cells) // _SAMPLE)]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.sample if not cells.is_nobody(cell)]

    @cached_property
    def holds_addresses(self) -> bool:
        least = 0 if self.heading.role == "email" else MOST
        return share(lambda cell: "@" in cell[1:], self.filled) > least

    @cached_property
    def holds_names(self) -> bool:
        def is_names(cell: str) -> bool:
            names = [cells.name_and_address(each)[0] for each in cells.names_in(cell)]
            return all(map(cells.could_be_name, names))

        return share(is_names, self.filled) > MOST

    @property
    def is_yes_or_no(self) -> bool:
        return share(cells.is_yes_or_no, filter(None, self.sample)) > MOST


class Name:
    """A name's column, or the columns of its parts."""

    def __init__(self, *parts: Column) -> None:
        self.parts, self.role = parts, parts[-1].heading.role
        self.title = " + ".join(part.title for part in parts)
        self.is_plain = all(part.heading.is_plain or not part.heading.role for part in parts)
        self.is_plain &= self.role in NAMING
        rows = zip(*(part.sample for part in parts), strict=True)
        self.sample = [cells.name_and_address(" ".join(filter(None, row)))[0] for row in rows]
        self.filled = [text for text in self.sample if not cells.is_nobody(text)]
        self.keys = set(map(name_key, self.filled))
        self.variety = len(self.keys)
        self.tells_apart = self.variety > MOST * len(self.sample)
        self.is_capitalised = share(cells.is_capitalised, self.filled) > MOST
        self.is_one_word = share(lambda text: " " not in text, self.filled) > MOST

    @cached_property
    def cells(self) -> list[str]:
        return [" ".join(row).strip() for row in zip(*(p.cells for p in self.parts), strict=True)]

    def agrees_with(self, addresses: Sequence[Column], *, wholly: bool = False) -> bool:
        """Say whether most of these names show in the addresses on their rows."""
        test = cells.spells_address if wholly else cells.fits_address
        return any(
            share(lambda pair: test(*pair), _both(self.sample, column.sample)) > MOST
            for column in addresses
        )

    def could_be_anything(self, addresses: Sequence[Column]) -> bool:
        """An id tells rows apart too, as does a secret word on a form that asks for no name."""
        looks_right = self.is_capitalised and not (self.is_one_word and addresses)
        return not (self.role or looks_right or self.agrees_with(addresses))

    def repeats(self, other: "Name") -> bool:
        """Say whether both mostly name the same person, where both are filled in."""
        pairs = _both(self.sample, other.sample)
        return not pairs or share(lambda pair: cells.is_same_person(*pair), pairs) > MOST

    def refers_to(self, other: "Name") -> bool:
        return names_others(Directory(other.cells), self.cells)


def _both(one: Sequence[str], other: Sequence[str]) -> list[tuple[str, str]]:
    return [pair for pair in zip(one, other, strict=True) if all(pair)]


def headed_names(columns: Sequence[Column]) -> list[Name]:
    """List the names that these columns' headings offer and their cells bear out, best first."""
    usable = sorted(filter(_bears_out, columns), key=lambda column: not column.heading.is_plain)
    full, whole, first, last = (
        [Name(column) for column in usable if column.heading.role == role]
        for role in ("full", "name", "first", "last")
    )
    # Beside a first name or a surname, a mere "Name" is the other part.
    for one, other in ((first, last), (whole, last), (first, [n for n in whole if n.is_one_word])):
        if one and other and not (one[0].repeats(other[0]) and whole[:1] in (one[:1], other[:1])):
            whole = [name for name in whole if name not in (one[0], other[0])]
            full.append(Name(*one[0].parts, *other[0].parts))
            break
    return sorted(full + whole or first + last, key=lambda name: not name.is_plain)


def _bears_out(column: Column) -> bool:
    heading = column.heading
    if heading.role not in NAMING or column.is_yes_or_no:
        return False
    if heading.is_plain and not heading.is_mate and not column.holds_addresses:
        return bool(column.filled)  # Then even numbers will do.
    is_varied = Name(column).variety > MOST * len(column.filled)
    return column.holds_names and (is_varied or heading.role in ("first", "last"))


def _candidates(columns: Sequence[Column], addresses: Sequence[Column]) -> list[Name]:
    """List what could be the name: one column, or a first name and the column after it."""
    texts = [Name(column) for column in columns if column.holds_names][:_MOST_COMPARED]
    found = headed_names(columns)
    is_half = any(name.role == "last" and len(name.parts) == 1 for name in found)
    for one, other in pairwise(texts):
        if one.role or other.role not in (None, is_half and "last") or not one.is_one_word:
            continue
        both = Name(*one.parts, *other.parts)
        is_alike = one.is_capitalised == other.is_capitalised
        is_alike &= min(one.variety, other.variety) > min(MOST * both.variety, 20)
        is_spelled = not one.repeats(other) and both.agrees_with(addresses, wholly=True)
        if (
            both.tells_apart
            and (is_alike or is_spelled)
            and other.parts[0].at == one.parts[0].at + 1
        ):
            found = [name for name in found if name.parts != other.parts] + [both]
    handles = [name for name in texts if re.fullmatch("(?i)user ?name|login", name.title)]
    handles = handles or [name for name in texts if name.role == "pseudonym"]
    unheaded = [name for name in texts if name.role in (None, "consent")]
    return found + [name for name in unheaded + handles if name.tells_apart]


def best_names(columns: Sequence[Column], addresses: Sequence[Column]) -> list[Name]:
    """Give the likeliest name, and after it any other reading that fits nearly as well."""
    found = _candidates(columns, addresses)
    leftmost = min((name.parts[0].at for name in found if name.is_capitalised), default=0)
    keys = {c: set(map(name_key, c.filled)) for c in columns if c.holds_names}

    def score(name: Name) -> int:
        if name.role in ("account", "pseudonym"):  # These do if nothing better is there.
            return 3
        points = 3 * name.agrees_with(addresses) + (name.parts[0].at in (0, leftmost))
        if name.role in NAMING:
            points += (4 if name.is_plain else 1) + 2 * name.tells_apart
        elif len(name.parts) > 1:  # Two columns are one name if something takes them together.
            is_needed = all(len(keys[part]) < name.variety for part in name.parts)
            is_named = any(share(name.keys.__contains__, each) > MOST for each in keys.values())
            is_one = is_needed or is_named or name.agrees_with(addresses, wholly=True)
            return points + name.is_capitalised + 3 * is_one
        return points + name.is_capitalised * (1 if name.is_one_word else 2)

    scores = {name: score(name) for name in found}
    found = sorted(found, key=lambda name: (-scores[name], name.is_one_word))[:_MOST_RIVALS]

    def is_about_others(name: Name) -> bool:
        if name.role in NAMING:
            return False
        if len(name.parts) > 1:
            one, other = map(Name, name.parts)
            return one.refers_to(other) or other.refers_to(one)
        fuller = (n for n in found if (n.variety, scores[n]) > (name.variety, scores[name]))
        return any(name.parts[0] not in n.parts and name.refers_to(n) for n in fuller)

    best = next((name for name in found if not is_about_others(name)), None)
    if best is None:
        return []
    near = (n for n in found if n is not best and scores[n] > scores[best] - _CLEAR_LEAD)
    rivals = (n for n in near if set(n.parts) & set(best.parts) or not n.repeats(best))
    return [best, *(name for name in rivals if not is_about_others(name))]
