"""A Diplomacy variant as a map: provinces with their coasts, and who may cross each border."""

from collections.abc import Iterator
from dataclasses import replace

from ludometry.core.words import quoted
from ludometry.files.source import Source
from ludometry.maps.formats import native
from ludometry.maps.formats.boards import built_in
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games.diplomacy.directives import Line, Place, Variant, province_of
from ludometry.maps.model import Border, Coast, Region, Unit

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
