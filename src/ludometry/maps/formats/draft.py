"""A map as a file gives it, faults and all, on its way to a sound `Map`. All readers fill one."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, compress, count, filterfalse, repeat
from operator import attrgetter
from typing import TypeVar

import numpy as np

from ludometry.core import limits
from ludometry.core.words import counted, did_you_mean, fold, name_key, quoted, tidy
from ludometry.files.source import Source
from ludometry.files.tables import parse_number
from ludometry.maps.formats.listings import Listings, Numbers, RepeatRules
from ludometry.maps.model import (
    Border,
    Canal,
    Coast,
    FileLines,
    Finding,
    Map,
    Point,
    Reading,
    Region,
    Severity,
    Spellings,
    Unit,
    many_regions,
)
from ludometry.maps.network import NamePair

_Value = TypeVar("_Value")
_MOST_SUGGESTIONS = 2_000_000  # Names compared, so that a huge broken file is still read quickly.
_YES = {"yes", "y", "true", "1", "x", "ja", "oui", "wahr", "vrai"}
_NO = {"no", "n", "false", "0", "", "nein", "non", "falsch", "faux"}


class Draft:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = source.stem
        self.wraps = False
        self.repeat_rules = RepeatRules()
        self.continents: dict[str, float | None] = {}
        self.regions: dict[str, Region] = {}
        self.units: dict[str, Unit] = {}
        self.blockable: dict[str, list[Iterable[str]]] = {}
        """For each thing that the user may say blocks, the regions that it covers, in parts."""
        self.original: Source | None = None
        self.reading: Reading | None = None
        """Where each part of the map came from, if the file's structure had to be found."""
        self._canals: dict[str, Canal] = {}
        self._canal_lines: dict[str, int] = {}
        self._lines: dict[str, int] = {}
        self._one_way_lines: dict[NamePair, int] = {}
        self._spellings = Spellings()
        self._respelt: dict[str, int | None] = {}
        self._borders: list[Border] = []
        self._border_lines: list[int | None] = []
        self._either_side: list[bool] = []
        self._parallel: list[bool] = []
        self._findings: list[Finding] = []
        self._compared = 0
        self._numbered: tuple[list[Sequence[str]], Numbers] | None = None
        """Two columns of names, with their places, which need not be looked up again."""

    def report(
        self, kind: str, severity: Severity, message: str, line: int | None, *regions: str
    ) -> None:
        self._findings.append(Finding(kind, severity, regions, message, line))

    def number(self, text: str, what: str, line: int | None) -> float:
        number = parse_number(text)
        if number is None or abs(number) > 1e15:
            raise self.source.error(f"{what} must be a number, not {quoted(text)}.", line)
        return number

    def point(self, x: str, y: str, line: int | None) -> Point:
        return self.number(x, "x", line), self.number(y, "y", line)

    def flag(self, text: str, what: str, line: int | None) -> bool:
        if not text:
            return False
        if fold(text) not in _YES | _NO:
            raise self.source.error(f"{what} must be yes or no, not {quoted(text)}.", line)
        return fold(text) in _YES

    def costs(self, texts: Sequence[str], lines: Sequence[int]) -> list[float]:
        """Read a column of costs, in which nothing stands for 1."""
        if re.fullmatch(r"[0-9.]*", "".join(texts)) and max(map(len, texts), default=0) < 15:
            with suppress(ValueError):
                return list(map(float, texts))
        return each_once(texts, lines, lambda text, line: self.number(text or "1", "a cost", line))

    def flags(self, texts: Sequence[str], what: str, lines: Sequence[int]) -> list[bool]:
        return each_once(texts, lines, lambda text, line: self.flag(text, what, line))

    def add_region(self, region: Region, line: int | None = None, *, distinct: bool = False) -> str:
        """Declare a region and give the name that it got.

        A repeated name is one region, unless the file's own numbering makes them `distinct`.
        """
        name = given = tidy(region.name)
        if not name:
            raise self.source.error("a region has no name.", line)
        if name in self.regions:
            first = f" (first on line {self._lines[name]})" if name in self._lines else ""
            while distinct and name in self.regions:
                name = f"{given} ({len(self.regions) + 1})" if name == given else f"{name}'"
            outcome = f"This one is read as {quoted(name)}" if distinct else "They are read as one"
            message = f"The name {quoted(given)} is used twice{first}. {outcome}; rename it."
            self.report("repeated_name", "error", message, line, given)
            if not distinct:
                return name
        self.regions[name] = region if name == region.name else replace(region, name=name)
        self._spellings.add(name)
        if line:
            self._lines[name] = line
        limits.check_limit(len(self.regions), limits.REGIONS, "regions")
        return name

    def find(self, name: str) -> str | None:
        """Give the declared spelling of a name."""
        return name if name in self.regions else self._spellings.closest(name)

    def add_border(
        self,
        border: Border,
        line: int | None = None,
        *,
        either_side: bool = False,
        parallel: bool = False,
    ) -> None:
        """Add a border. Two one-way borders that mirror each other become one two-way border.

        With `either_side`, it is no fault if the other region lists the border too. With
        `parallel`, the file means it as a further route beside any like it, not as a repeat.
        """
        self.add_borders([border], [line], either_side=either_side, parallel=[parallel])

    def add_borders(
        self,
        borders: Sequence[Border],
        lines: Sequence[int | None],
        *,
        either_side: bool = False,
        parallel: Sequence[bool] = (),
    ) -> None:
        """Add many borders, as `add_border` would but faster."""
        self._borders += borders
        self._border_lines += lines
        self._either_side += [either_side] * len(borders)
        self._parallel += parallel or [False] * len(borders)
        limits.check_limit(len(self._borders) // 2, limits.BORDERS, "borders")

    def mention(self, name: str, line: int | None) -> None:
        """Declare a region, unless it is known in some spelling."""
        if not self.find(name):
            self.add_region(Region(name), line)
        elif name not in self.regions:
            self._respelt.setdefault(name, line)

    def mention_all(self, columns: Sequence[Sequence[str]], lines: Sequence[int]) -> None:
        """Mention the names in some columns, row by row."""
        cells = list(chain.from_iterable(zip(*columns, strict=True)))
        numbers: dict[str, int] = defaultdict(count().__next__)
        places = np.fromiter(map(numbers.__getitem__, cells), np.intp, len(cells))
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(places), prepend=-1)) // len(columns)
        first_lines = dict(zip(numbers, map(lines.__getitem__, firsts.tolist()), strict=True))
        first_lines.pop("", None)
        if self.regions or not _are_unlike(first_lines):
            for name, line in first_lines.items():
                self.mention(name, line)
            return
        limits.check_limit(len(first_lines), limits.REGIONS, "regions")
        self.regions = dict(zip(first_lines, many_regions(first_lines), strict=True))
        self._lines, self._spellings = first_lines, Spellings(first_lines)
        if len(columns) == 2 and "" not in numbers:
            self._numbered = list(columns), places.reshape(-1, 2).T

    def declares(self, name: str) -> bool:
        """Say whether a region has this very name, in any letter case."""
        known = self.find(name)
        return known is not None and fold(known) == fold(name)

    def _part_neighbours(self) -> None:
        """A file that gives A and A' a border has declared them apart."""
        apart = {name for name in self._respelt if not self.declares(name)}
        for border in self._borders if apart else ():
            ends = border.source, border.target
            if not apart.isdisjoint(ends) and self.find(ends[0]) == self.find(ends[1]):
                for name in ends if fold(ends[0]) != fold(ends[1]) else ():
                    if not self.declares(name):
                        self.add_region(Region(name), self._respelt.get(name))

    def add_exit(self, region: str, neighbour: str, line: int | None) -> None:
        """Add one side of a border, for formats in which both regions list it."""
        self.add_border(Border(region, neighbour, one_way=True), line)

    def add_canal(self, name: str, canal: Canal, line: int | None) -> None:
        """Add a canal, once the regions are declared. Names that are no region's are reported."""
        ends, banks = (
            self._declared(names, f"The canal {name}", line) for names in (canal.ends, canal.banks)
        )
        self._canals[name] = Canal(ends, banks)
        if line:
            self._canal_lines[name] = line

    def _declared(self, names: Sequence[str], owner: str, line: int | None) -> tuple[str, ...]:
        for name in filterfalse(self.find, names):
            message = f"{owner} names {quoted(name)}, which is not a region.{self._hint(name)}"
            self.report("unknown_neighbour", "error", message, line, tidy(name))
        return tuple(dict.fromkeys(filter(None, map(self.find, names))))

    def _hint(self, name: str) -> str:
        self._compared += len(self.regions) * 20
        return did_you_mean(name, self.regions) if self._compared < _MOST_SUGGESTIONS else ""

    def finish(self, format: str = "") -> Map:
        """Given the name of the file's `format`, the map says how it was read."""
        if not self.regions:
            raise self.source.error("there are no regions in it.")
        limits.check_limit(len(self.continents), limits.CONTINENTS, "continents")
        self._part_neighbours()
        borders, pairs = self._sound_borders()
        listed = Spellings(self.continents)
        regions = tuple(self.regions.values())
        if any(map(attrgetter("continent"), regions)) or any(map(attrgetter("also_in"), regions)):
            regions = tuple(self._with_known_continents(each, listed) for each in regions)
        if any(map(attrgetter("coasts"), regions)):
            regions = self._with_known_coasts(regions)
        board = Map(
            name=self.name,
            regions=regions,
            borders=(),
            continents=self.continents,
            wraps=self.wraps,
            file_findings=tuple(self._findings),
            file_lines=FileLines(self._lines, self._one_way_lines, self._canal_lines),
            units=self.units,
            canals=self._canals,
            original=self.original,
            reading=self._reading(format, pairs) if format not in ("", "ludometry") else None,
        )
        return board.with_checked(borders)

    def _reading(self, format: str, pairs: int) -> Reading:
        reading = self.reading or Reading(f"in the format {format}")
        counts = f"{counted(len(self.regions), 'region')} and {counted(pairs, 'border')}"
        return replace(reading, summary=f"Read {counts}: {reading.summary}.")

    def _with_known_coasts(self, regions: Sequence[Region]) -> tuple[Region, ...]:
        """Spell each coast's neighbours as they were declared."""
        coasts = [coast.of(region.name) for region in regions for coast in region.coasts]
        spellings = Spellings(coasts)

        def known(coast: Coast, region: str) -> Coast:
            shores = filter(None, map(spellings.closest, coast.neighbours))
            others = list(filterfalse(spellings.closest, coast.neighbours))
            found = self._declared(others, coast.of(region), self._lines.get(region))
            return Coast(coast.name, (*found, *shores))

        return tuple(
            replace(region, coasts=tuple(known(coast, region.name) for coast in region.coasts))
            for region in regions
        )

    def _with_known_continents(self, region: Region, listed: Spellings) -> Region:
        if not region.also_in and (region.continent is None or region.continent in self.continents):
            return region
        spelt = (self._continent(name, region, listed) for name in region.continents)
        first, *rest = dict.fromkeys(spelt)
        return replace(region, continent=first, also_in=tuple(rest))

    def _continent(self, name: str, region: Region, listed: Spellings) -> str:
        """Give a continent's listed spelling, and list it if it has none."""
        if name in self.continents:
            return name
        if known := listed.closest(name):
            return known
        if any(bonus is not None for bonus in self.continents.values()):
            message = f"{region.name} is in {quoted(name)}, which is not a listed continent."
            message += did_you_mean(name, self.continents)
            line = self._lines.get(region.name)
            self.report("unknown_continent", "warning", message, line, region.name)
        self.continents[name] = None
        listed.add(name)
        limits.check_limit(len(self.continents), limits.CONTINENTS, "continents")
        return name

    def _resolve(self, name: str, other: str, line: int | None) -> str | None:
        known = self.find(name)
        if known is None:
            hint = self._hint(name)
            message = f"{tidy(other)} borders {quoted(name)}, which is not a region.{hint}"
            self.report("unknown_neighbour", "error", message, line, tidy(other), tidy(name))
        elif not self.declares(name):
            message = f"{quoted(name)} is read as {quoted(known)}. Spell them alike, or more apart."
            self.report("likely_misspelling", "warning", message, line, tidy(name), known)
        elif known != tidy(name):
            message = f"{quoted(name)} is read as {quoted(known)}; only the letter case differs."
            self.report("letter_case", "warning", message, line, known)
        return known

    def _between_regions(self, border: Border, line: int | None) -> Border | None:
        """Give a border with its ends as they were declared, or report why it is none."""
        source = self._resolve(border.source, border.target, line)
        target = self._resolve(border.target, border.source, line)
        if source is None or target is None:
            return None
        if source == target:
            self.report("self_border", "error", f"{source} borders itself.", line, source)
            return None
        return replace(border, source=source, target=target)

    def _listings(self) -> Listings:
        borders, lines = list(self._borders), self._border_lines
        names = [list(map(attrgetter(end), borders)) for end in ("source", "target")]
        places = cache(lambda: dict(zip(self.regions, count())))
        if self._numbered and self._numbered[0] == names:
            ends = self._numbered[1]
        else:  # A name that is not spelt as declared gets -1.
            ends = np.array(
                [np.fromiter(map(places().get, it, repeat(-1)), np.intp) for it in names]
            )
        usable = (ends >= 0).all(axis=0) & (ends[0] != ends[1])
        for at in np.flatnonzero(~usable).tolist():
            if mended := self._between_regions(borders[at], lines[at]):
                borders[at] = mended
                ends[:, at] = places()[mended.source], places()[mended.target]
                usable[at] = True
        if not usable.all():
            borders, lines = list(compress(borders, usable)), list(compress(lines, usable))
        return Listings(
            borders,
            lines,
            ends[:, usable],
            either_side=np.array(self._either_side, bool)[usable],
            parallel=np.array(self._parallel, bool)[usable],
            repeat_rules=self.repeat_rules,
        )

    def _sound_borders(self) -> tuple[tuple[Border, ...], int]:
        """Give the borders, and the number of pairs of neighbours."""
        listings = self._listings()
        self._findings += listings.findings()
        self._one_way_lines = listings.one_way_lines()
        return listings.sound(), listings.pairs


def _are_unlike(names: Collection[str]) -> bool:
    """Say whether no two names are spellings of one."""
    text = "\n".join(names)
    if re.fullmatch(r"[A-Za-z0-9 \n]*", text):  # Then only the letter case could differ.
        return len(set(text.lower().split("\n"))) == len(names)
    return len(set(map(name_key, names))) == len(names)


def each_once(
    texts: Sequence[str], lines: Sequence[int], parse: Callable[[str, int], _Value]
) -> list[_Value]:
    """Parse a column, each different text once and with the line on which it first comes."""
    values = {}
    first = 0
    for text in dict.fromkeys(texts):
        first = texts.index(text, first)
        values[text] = parse(text, lines[first])
    return list(map(values.__getitem__, texts))
