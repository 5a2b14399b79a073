"""Diplomacy's .map files, as DPjudge and the `diplomacy` package have them.

Each line adds to or changes what came before. The variant that results becomes a map of provinces
with their coasts, which says who may cross each border.

code     a place's abbreviation in capitals: SPA for a province, SPA/NC for one of its coasts
abut     a neighbour as the file spells it, since its letter case says which units may go there
centre   a supply centre, by its code
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from ludometry.core import limits
from ludometry.core.words import did_you_mean, listed, quoted, tidy
from ludometry.errors import InputError
from ludometry.files.archives import too_large
from ludometry.files.source import Source
from ludometry.maps.formats import native
from ludometry.maps.formats.boards import built_in
from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Border, Coast, Region, Unit

_Value = TypeVar("_Value")
_PLACE_KINDS = ("LAND", "COAST", "WATER", "PORT", "SHUT", "AMEND")
_NOBODY = ("UNOWNED", "NEUTRAL")
_OF_PLAY_ONLY = (
    *("A", "F", "UNITS", "BEGIN", "VICTORY", "RULE", "RULES", "FLOW", "ROTATE", "TEXTONLY"),
    *("RESERVES", "MILITIA", "NEWHOMES", "LEAGUE", "CONTROLS", "FLAG", "FLAGS", "DYNAMIC"),
    *("VARIANT", "DIRECTIVE", "DIRECTIVES", "END"),
)
_NOT_CENTRES = tuple("*+&@")  # Marks of places to build in, which supply nothing.
_MOST_FILES = 50
_MOST_SWEEPS = 20_000_000  # Entries looked through, by the lines that must look through all.

_PLACE_LINE = re.compile(rf"(?im)^[ \t]*({'|'.join(_PLACE_KINDS)})[ \t]+\S+[ \t]+ABUTS\b")
_INCLUDE = re.compile(r"(?m)^[ \t]*(?:MAP|USES?)[ \t]+(\S+)")
_TELLING_LINE = re.compile(r"(?m)^[ \t]*(UNPLAYED|UNOWNED|BEGIN|DROP|VICTORY|RULES?|\S+ +\(\w+)\b")


def matches(text: str) -> bool:
    if ("ABUTS" in text or "abuts" in text) and _PLACE_LINE.search(text):
        return True
    start = text[:10_000]
    included = _INCLUDE.search(start)
    return bool(included and (included[1].endswith(".map") or _TELLING_LINE.search(start)))


def province_of(code: str) -> str:
    return code.upper().partition("/")[0]


class Line(NamedTuple):
    source: Source
    number: int

    def error(self, message: str) -> InputError:
        return self.source.error(message, self.number)


@dataclass
class Place:
    kind: str
    line: Line
    abuts: dict[str, Line] = field(default_factory=dict)


@dataclass
class Power:
    """It begins with its homes, unless the file says what it `owns`."""

    name: str
    homes: list[str] = field(default_factory=list)
    owns: list[str] | None = None
    is_dummy: bool = False


class Variant:
    """What a file comes to, with the files that it includes."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.places: dict[str, Place] = {}
        self.names: dict[str, str] = {}
        self.powers: dict[str, Power] = {}
        self.centres: dict[str, Line] = {}
        self._power: Power | None = None
        self._files = [source]
        self._open: list[bytes] = []
        self._abuts = self._swept = 0
        self._load(source)

    def _load(self, source: Source) -> None:
        self._open.append(source.data)
        for number, text in enumerate(source.lines(), 1):
            if words := text.partition("#")[0].split():
                self._follow(words, Line(source, number))
        self._open.pop()
        self._power = None

    def _follow(self, words: list[str], line: Line) -> None:
        first, rest = words[0].upper(), words[1:]
        if any("=" in word for word in words) and first not in ("RULE", "RULES", "DIRECTIVE"):
            self._name_place(" ".join(words), line)
        elif first in ("MAP", "USE", "USES"):
            for name in rest:
                self._include(name if "." in name else f"{name}.map", line)
        elif first in _PLACE_KINDS:
            self._set_place(first, rest, line)
        elif first == "DROP":
            for code in rest:
                self._replace(code.upper(), None)
        elif first in ("UNPLAYED", "DUMMY", "DUMMIES"):
            self._set_aside(first, rest, line)
        elif first in _NOBODY or (first == "CENTERS" and not self._power):
            self._power = None
            self._list_centres(rest, line)
        elif first in ("OWNS", "CENTERS", "HOME", "HOMES", "INHABITS"):
            self._set_centres(first, rest, line)
        elif "ABUTS" in map(str.upper, words):
            kinds = listed(_PLACE_KINDS, last="or")
            raise line.error(f"a place's line starts with {kinds}, not {quoted(words[0])}.")
        elif first not in _OF_PLAY_ONLY:
            self._declare_power(words, line)

    def _include(self, name: str, line: Line) -> None:
        if re.search(r"[/\\:]", name) or len(name.encode()) > 200:
            raise line.error(
                f"{quoted(name)} is not read. Put the file beside this one, and give only its name."
            )
        found = next(self.source.companions(name, above=False), None)
        if found is None:
            raise line.error(f"this builds on {quoted(name)}. Put that file beside this one.")
        if found.data in self._open:
            raise line.error(f"{quoted(name)} would include itself. Remove this line.")
        self._files.append(found)
        limits.check_limit(len(self._files) - 1, _MOST_FILES, "included files")
        if sum(len(file.data) for file in self._files) > limits.FILE_BYTES:
            raise too_large(f"{self.source.name}, with what it includes,")
        self._power = None
        self._load(found)

    def _name_place(self, text: str, line: Line) -> None:
        """Follow `[old code ->] Full Name = code aliases...`."""
        before, _, after = text.partition("=")
        old, _, name = before.rpartition("->")
        if not tidy(name) or not after.split():
            raise line.error("a place needs a name and an abbreviation, as: Gascony = gas")
        code = after.split()[0].upper()
        if old.strip():
            self._replace(old.strip().upper(), code)
        self.names[code] = tidy(name)

    def _set_place(self, kind: str, words: Sequence[str], line: Line) -> None:
        if not words or (len(words) > 1 and words[1].upper() != "ABUTS"):
            raise line.error(f"a place needs its neighbours, as: {kind} GAS ABUTS BRE PAR")
        code = words[0].upper()
        if kind == "AMEND" and code not in self.places:
            raise line.error(f"there is no place {quoted(code)} yet, so it cannot be amended.")
        if code in self.places and words[0].isupper() and "/" not in code:
            self._drop_coasts(code)  # Only a province in lower case has separate coasts.
        place = self.places.setdefault(code, Place(kind, line))
        if kind != "AMEND":
            place = self.places[code] = Place(kind, line, {} if words[1:] else place.abuts)
        for abut in filter(None, (word.strip("*~,") for word in words[2:])):
            if abut.startswith("-"):
                self._count_sweep(len(place.abuts))
                place.abuts = _replaced(place.abuts, abut[1:].upper(), None)
            else:
                place.abuts[abut] = line
        self._abuts += len(words)
        limits.check_limit(len(self.places), limits.REGIONS, "regions")
        limits.check_limit(self._abuts // 2, limits.BORDERS, "borders")

    def _drop_coasts(self, province: str) -> None:
        self._count_sweep(len(self.places))
        for code in [code for code in self.places if code.startswith(f"{province}/")]:
            self._replace(code, None)

    def _replace(self, old: str, new: str | None) -> None:
        """Give a place and its coasts another code wherever they are named, or drop them."""
        self._count_sweep(self._abuts + len(self.names) + len(self.centres) + len(self.powers))
        self.places = _replaced(self.places, old, new)
        self.names = _replaced(self.names, old, new)
        self.centres = _replaced(self.centres, old, new)
        for place in self.places.values():
            place.abuts = _replaced(place.abuts, old, new)
        for power in self.powers.values():
            for centres in (power.homes, power.owns or []):
                self._count_sweep(len(centres))
                centres[:] = _replaced(dict.fromkeys(centres), old, new)

    def _count_sweep(self, entries: int) -> None:
        self._swept += entries
        if self._swept > _MOST_SWEEPS:
            raise self.source.error(
                "too much is dropped, renamed or redefined. Write the map out as it ends up.",
                code="past_limit",
            )

    def _declare_power(self, words: list[str], line: Line) -> None:
        """Follow `[old name ->] NAME [(ADJECTIVE:A)] homes...`."""
        if len(words) > 2 and words[1] == "->":
            renamed = self.powers.pop(self._known_power(words[0], line))
            words = words[2:]
            renamed.name = _title(words[0])
            self.powers[_key(words[0])] = renamed
        self._power = self.powers.setdefault(_key(words[0]), Power(_title(words[0])))
        homes = [word for word in words[1:] if not word.startswith("(")]
        self._power.homes = self._list_centres(homes, line, self._power.homes)

    def _list_centres(
        self, words: Sequence[str], line: Line, held: Sequence[str] = ()
    ) -> list[str]:
        """Add to those held. A minus takes one from a power, or else makes it no centre at all."""
        self._count_sweep(len(held))
        centres = dict.fromkeys(held)
        for word in words:
            code = province_of(word.strip("-~,").partition("(")[0])
            if word.startswith("-"):
                (centres if self._power else self.centres).pop(code, None)
            elif code and not code.startswith(_NOT_CENTRES):
                centres[code] = None
                self.centres.setdefault(code, line)
        return list(centres)

    def _set_centres(self, directive: str, words: Sequence[str], line: Line) -> None:
        power = self._power
        if power is None:
            raise line.error(f"{directive} must follow the line that names its power.")
        if directive in ("OWNS", "CENTERS"):
            kept = power.owns if directive == "OWNS" else None
            power.owns = self._list_centres(words, line, kept or ())
        else:
            power.homes = self._list_centres(words, line)

    def _set_aside(self, directive: str, words: Sequence[str], line: Line) -> None:
        """Leave powers without a player. Their centres stay, as neutral ones."""
        for key in self._powers_meant(words, line):
            if directive == "UNPLAYED":
                del self.powers[key]
            else:
                self.powers[key].is_dummy = True
        if words or directive == "UNPLAYED":
            self._power = None

    def _powers_meant(self, words: Sequence[str], line: Line) -> set[str]:
        names = " ".join(words).upper().replace(",", " ").split()
        if not names:
            if self._power is None:
                raise line.error("this must name a power, or follow the line that does.")
            return {_key(self._power.name)}
        if names[0] != "ALL":
            return {self._known_power(name, line) for name in names}
        self._count_sweep(len(self.powers))
        return self.powers.keys() - {self._known_power(name, line) for name in names[2:]}

    def _known_power(self, name: str, line: Line) -> str:
        if _key(name) not in self.powers:
            hint = did_you_mean(name, (power.name for power in self.powers.values()))
            raise line.error(f"there is no power {quoted(name)}.{hint}")
        return _key(name)


def _key(power: str) -> str:
    return re.sub(r"[\W_]", "", power.casefold())


def _title(power: str) -> str:
    return tidy((power.title() if power.isupper() else power).replace("+", " "))


def _replaced(by_code: dict[str, _Value], old: str, new: str | None) -> dict[str, _Value]:
    """Change or drop the keys that are a code or its coasts. Each keeps its letter case."""
    changed = {}
    for code, value in by_code.items():
        if old not in (code.upper(), province_of(code)):
            changed[code] = value
        elif new:
            spelt = new + code[len(old) :].upper()
            case = str.lower if code.islower() else str.upper if code.isupper() else str.title
            changed[case(spelt)] = value
    return changed


_COMPASS = {"NC": "north", "SC": "south", "EC": "east", "WC": "west"}
_ARMY = Unit(terrains=("land", "coast", "port"), routes=("plain", "land"))
_FLEET = Unit(terrains=("water", "coast", "port"), routes=("plain", "sea"), keeps_to_coasts=True)
_STANDARD_PROVINCES = 75


def read(source: Source) -> Draft:
    draft = Draft(source)
    draft.original = source
    _Provinces(Variant(source), draft).fill()
    _borrow_standard_positions(draft)
    return draft


def _coast(code: str) -> Coast:
    side = code.partition("/")[2]
    return Coast(_COMPASS.get(side, side.lower()), ())


class _Provinces:
    def __init__(self, variant: Variant, draft: Draft) -> None:
        self.variant = variant
        self.draft = draft
        self.names: dict[str, str] = {}
        self.routes = {"plain"}
        self.coasts: dict[str, dict[str, Place]] = {}
        self.places: dict[str, Place] = {}
        for code, place in variant.places.items():
            province = province_of(code)
            if code != province:
                self.coasts.setdefault(province, {})[code] = place
            if code == province or province not in self.places:
                self.places[province] = place

    def fill(self) -> None:
        owners = {
            centre: power.name
            for power in self.variant.powers.values()
            if not power.is_dummy
            for centre in (power.homes if power.owns is None else power.owns)
        }
        for code, place in self.places.items():
            if place.kind != "SHUT":
                is_centre = code in self.variant.centres
                region = Region(
                    self.variant.names.get(code, code),
                    terrain=None if place.kind == "LAND" else place.kind.lower(),
                    value=1 if is_centre else None,
                    owner=owners.get(code) if is_centre else None,
                )
                line = self._number(place.line)
                self.names[code] = self.draft.add_region(region, line, distinct=True)
        for code in self.names:
            self._add_exits(code)
            self._add_coasts(code)
        self._report_unknown_centres()
        self.draft.units = {"army": self._fitted(_ARMY), "fleet": self._fitted(_FLEET)}

    def _fitted(self, unit: Unit) -> Unit:
        """Name only the terrains and route types of this board. To name none would allow all."""
        present = set(map(self._terrain, self.names))
        terrains = tuple(each for each in unit.terrains if each in present)
        routes = tuple(each for each in unit.routes if each in self.routes)
        return replace(unit, terrains=terrains or unit.terrains, routes=routes)

    def _number(self, line: Line) -> int | None:
        """A line of an included file is no line of this one."""
        return line.number if line.source is self.draft.source else None

    def _terrain(self, province: str) -> str:
        return self.places[province].kind.lower()

    def _sailing(self, place: Place) -> Iterator[str]:
        """Give the codes that a fleet can reach: not in lower case, and with the coast named."""
        for abut in place.abuts:
            code, province = abut.upper(), province_of(abut)
            if abut.islower() or province not in self.names or code in self.coasts:
                continue
            if code in self.variant.places and self._terrain(province) in _FLEET.terrains:
                yield code

    def _add_exits(self, code: str) -> None:
        shores = list(self.coasts.get(code, {}).values())
        abuts = [each for place in (self.places[code], *shores) for each in place.abuts.items()]
        by_sea = {
            province_of(to) for at in shores or [self.places[code]] for to in self._sailing(at)
        }
        by_land = {province_of(abut) for abut, _ in abuts if not _is_closed_to_armies(abut)}
        lines = {self._destination(abut): line for abut, line in reversed(abuts)}
        for other, line in reversed(lines.items()):
            if other in self.names:
                kind = self._route((code, other), other in by_land, other in by_sea)
                self.routes.add(kind or "plain")
                border = Border(self.names[code], self.names[other], kind=kind, one_way=True)
                self.draft.add_border(border, self._number(line))
            elif other not in self.places:
                self._report(f"{self.names[code]} borders", other, line, self.names[code])

    def _destination(self, abut: str) -> str:
        """Give the province, unless the abut names a coast that does not exist."""
        return province_of(abut) if abut.upper() in self.variant.places else abut.upper()

    def _route(self, ends: tuple[str, str], by_land: bool, by_sea: bool) -> str | None:
        """Give a route type only where a unit is barred that the terrain would let pass."""
        terrains = set(map(self._terrain, ends))
        bars_armies = not by_land and terrains.issubset(_ARMY.terrains)
        bars_fleets = not by_sea and terrains.issubset(_FLEET.terrains)
        if bars_fleets:
            return "closed" if bars_armies else "land"
        return "sea" if bars_armies else None

    def _add_coasts(self, province: str) -> None:
        coasts = tuple(
            replace(_coast(code), neighbours=tuple(map(self._berth, self._sailing(place))))
            for code, place in self.coasts.get(province, {}).items()
        )
        if coasts:
            name = self.names[province]
            self.draft.regions[name] = replace(self.draft.regions[name], coasts=coasts)

    def _berth(self, code: str) -> str:
        name = self.names[province_of(code)]
        return _coast(code).of(name) if "/" in code else name

    def _report_unknown_centres(self) -> None:
        for code, line in self.variant.centres.items():
            if code not in self.places:
                self._report("The supply centres include", code, line)

    def _report(self, subject: str, code: str, line: Line, *regions: str) -> None:
        number = self._number(line)
        where = "" if number else f" See {line.source.name}, line {line.number}."
        message = f"{subject} {quoted(code)}, which is not a place.{where}"
        self.draft.report("unknown_neighbour", "error", message, number, *regions, code)


def _is_closed_to_armies(abut: str) -> bool:
    """Such a neighbour is spelt with one capital, as Bal."""
    return abut[0].isupper() and abut[1:2].islower()


def _borrow_standard_positions(draft: Draft) -> None:
    """These files hold no positions. One with just the standard provinces takes the board's."""
    if len(draft.regions) != _STANDARD_PROVINCES:
        return
    standard = native.read(built_in("diplomacy")).regions
    if standard.keys() == draft.regions.keys():
        for name, region in standard.items():
            draft.regions[name] = replace(draft.regions[name], position=region.position)
