"""The regions and continents, gathered from every table that speaks of them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice

from ludometry.core import limits
from ludometry.core.words import quoted
from ludometry.maps.formats.attributes import region_from
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.structure.columns import Column, Table, hints_of
from ludometry.maps.formats.structure.documents import is_text
from ludometry.maps.formats.structure.mentions import NOBODY, Keys
from ludometry.maps.formats.structure.references import Borders
from ludometry.maps.formats.structure.roles import DETAILS, assign_region_roles, cohesion, give
from ludometry.maps.model import Region


@dataclass
class _Record:
    key: str  # What the borders call the region.
    line: int | None = None
    details: dict[str, str] = field(default_factory=dict)
    continents: list[str] = field(default_factory=list)


def _keys(names: Collection[str]) -> Keys:
    return Keys(Column("", list(names)))


class Regions:
    def __init__(
        self, draft: Draft, borders: Borders, sources: Sequence[str], targets: Sequence[str]
    ) -> None:
        self._draft, self._borders, self._targets = draft, borders, targets
        self._pairs = list(islice(zip(sources, targets, strict=True), 5000))
        self._records: list[_Record] = []
        self._names: dict[str, str] = {}
        self.tables = [borders.table]  # Those that something was read from.
        self.are_all_listed = False  # If the file lists its regions, any other name is a fault.

    @cached_property
    def _mentioned(self) -> dict[str, None]:
        return dict.fromkeys(filter(None, chain(self._borders.source.cells, self._targets)))

    def declare(self, tables: Sequence[Table]) -> None:
        borders, own = self._borders, self._borders.table
        in_several = own.section and 10 * len(set(borders.source.cells)) < 9 * len(own.lines)
        if borders.is_lists and not in_several:
            assign_region_roles(own, borders.source, self._pairs)
            is_sure = own.is_document and (borders.is_named or borders.mirrored > 0.5)
            self.are_all_listed = is_sure or bool(own.having("id") and own.having("region"))
        elif own.section and not own.section.role:
            own.section.role = "type"
        if (borders.is_lists and not in_several) or own.having("continent"):
            self._add(own, borders.source)
        others = [it for it in tables if it is not own and not it.is_within(own)]
        others = [it for it in others if it.columns and "pieces" not in it.hints]
        self._join(others)
        self._add_to_draft(others)

    def _add_to_draft(self, tables: Sequence[Table]) -> None:
        limits.check_limit(len(self._records), limits.REGIONS, "regions")
        sizes = Counter(name for it in self._records for name in dict.fromkeys(it.continents))
        draft, titles = self._draft, self._declare_continents(tables, list(sizes))
        for it in self._records:
            name = it.details.pop("region", it.key)
            smallest_first = sorted(it.continents, key=sizes.__getitem__)
            within = list(dict.fromkeys(titles[each] for each in smallest_first))
            region = region_from(draft, name, it.details, it.line) if it.details else Region(name)
            if within:
                region = replace(region, continent=within[0], also_in=tuple(within[1:]))
            if within and "bonus" in it.details:
                draft.continents[within[0]] = draft.number(it.details["bonus"], "a bonus", it.line)
            if self._borders.table.is_document or name != it.key or not draft.declares(name):
                name = draft.add_region(region, it.line, distinct=it.key not in self._names)
            self._names.setdefault(it.key, draft.find(name) or name)

    def names_of(self, ends: Sequence[str]) -> Sequence[str]:
        """Turn keys into names. In plain text, another spelling is left for the draft to report."""
        is_loose = self._borders.source.is_numeric or self._borders.table.is_document
        if not self._names or not (is_loose or list(self._names) != list(self._names.values())):
            return ends
        keys, names = _keys(self._names), list(self._names.values())
        found = {end: names[at] for end in set(ends) if (at := keys.find(end)) is not None}
        return list(map(found.get, ends, ends))

    def _add(self, table: Table, key: Column, *, adds: bool = True) -> None:
        """Take what a table says of each region. Unless it `adds`, its other rows are left."""
        columns = [it for it in table.having("region", "bonus", *DETAILS) if it is not key]
        groups = table.having("continent", "also-in")
        known = _keys([it.key for it in self._records])
        keeps_repeats = table.is_document and table.having("neighbours")  # They are reported.
        for row, (name, line) in enumerate(zip(key.cells, table.lines, strict=True)):
            place = known.rows.get(name) if table is self._borders.table else known.find(name)
            if not name or (place is None and not adds):
                continue
            if place is None or keeps_repeats:
                place = len(self._records)
                known.rows.setdefault(name, place)
                self._records.append(_Record(name, line))
            record = self._records[place]
            for column in columns:
                if column.cells[row] not in ("", "None"):
                    record.details.setdefault(column.role, column.cells[row])
            record.continents += [name for it in groups for name in _continents_in(it, row)]

    def _join(self, tables: Sequence[Table]) -> None:
        """Add the tables that have a row for each region, and those that list each continent's."""
        keyed = {it: key for it in tables if (key := _key_for(it, self._mentioned, "regions"))}
        members = [it for it in keyed if it.section and len(it.columns) == 1]
        for table in sorted(keyed, key=lambda it: (it in members, "regions" not in it.hints)):
            key, is_usual = keyed[table], "regions" in table.hints and table not in members
            # Small numbers are the ids of any list.
            is_other = "continents" in table.hints or len(self._records) not in (0, len(key.cells))
            is_known = any(table.is_within(it) for it in self.tables if it.path)
            if is_known or (table.section and any(it.continents for it in self._records)):
                continue
            if table in members:
                fits = self._are_members(table, key)
            else:
                fits = key.is_unique and (is_usual or not (key.is_numeric and is_other))
            if fits and not (key.has_few_values and table not in members):
                self._take(table, key, is_first=not (self._records or table in members))

    def _take(self, table: Table, key: Column, *, is_first: bool) -> None:
        key.role = key.role or "region"
        if table.is_document and [it.is_numeric and it.number for it in table.free] == [1, 2]:
            table.free[1].role, table.free[0].role = "y", "x"  # As in `Peru: [3, 4]`.
        assign_region_roles(table, key, self._pairs)
        if is_first or set(table.having("region", "continent", *DETAILS)) - {key}:
            if not (is_first or self._records):
                self._records = list(map(_Record, self._mentioned))
            self._add(table, key, adds=is_first or ("regions" in table.hints and not table.section))
            self.are_all_listed |= is_first
            self.tables.append(table)

    def _are_members(self, table: Table, key: Column) -> bool:
        """Tell lists of each continent's regions from other lists of regions."""
        sections = table.section.cells if table.section else ()
        if not _is_under_continents(table):
            hang_together = cohesion(dict(zip(key.cells, sections, strict=True)), self._pairs) > 0
            return key.is_unique and hang_together and self._mentioned.keys().isdisjoint(sections)
        known = _keys([*self._mentioned, *(it.key for it in self._records)])
        for section, name, line in zip(sections, key.cells, table.lines, strict=True):
            if name not in known:
                message = f"{section} holds {quoted(name)}, which is not a region."
                self._draft.report("unknown_neighbour", "error", message, line, name)
        return True

    def _declare_continents(self, tables: Sequence[Table], used: list[str]) -> dict[str, str]:
        """Note the continents, with what any table says of them, and give their names."""
        limits.check_limit(len(used), limits.CONTINENTS, "continents")
        draft, keys, titles = self._draft, _keys(used), {key: key for key in used}
        bonuses: dict[str, float] = {}
        holders = {it.path[: it.path.index("*")] for it in self.tables if "*" in it.path}
        likely = [it for it in tables if used and not (it in self.tables or it.section)]
        for table in (it for it in likely if len(it.lines) <= limits.CONTINENTS):
            is_usual = "continents" in table.hints or table.path in holders or not table.is_document
            if not (is_usual and (key := _key_for(table, used, "continents")) and key.is_unique):
                continue
            name, bonus = _name_and_bonus(table, key)
            self.tables += [table] if name or bonus else []
            for row, cell in enumerate(key.cells):
                known = cell if (place := keys.find(cell)) is None else used[place]
                title = name.cells[row] if name else ""
                title += f" ({row + 1})" if name and title in name.cells[:row] else ""
                titles[known] = title or titles.get(known, cell)
                if bonus and bonus.cells[row]:
                    bonuses[known] = draft.number(bonus.cells[row], "a bonus", table.lines[row])
        priced = [re.fullmatch(r"(\D+?)[ :(,]+(\d+)\)?", key) for key in used]
        if self._borders.table.section and len({it[1] for it in priced if it}) == len(used) > 1:
            for found in filter(None, priced):  # Titles such as "Asia 7".
                titles[found[0]], bonuses[found[0]] = found[1], float(found[2])
        draft.continents |= {title: bonuses.get(key) for key, title in titles.items()}
        return titles


def _key_for(table: Table, names: Collection[str], hint: str) -> Column | None:
    """Find the column by which a table speaks of most of these things.

    `hint` is what a list of them is usually called.
    """
    some = list(islice(names, 1000))
    given = table.having("id") or table.having("continent" if hint == "continents" else "region")
    columns = given or [it for it in table.free if not it.is_nested][:12]
    if all(name.isdecimal() for name in some):
        if len(table.lines) > 2 * len(names) and hint not in table.hints:
            return None
        columns = [it for it in columns if it is table.columns[0] or "id" in it.hints or it.role]
        highest = max(int(name[:15]) for name in some)
        has_names = len(some) > 2 and any(it.is_text and it.is_unique for it in table.columns)
        if (has_names or hint in table.hints) and highest <= len(table.lines) and not table.section:
            columns.append(table.places(int(highest == len(table.lines))))
    shares = {it: sum(map(Keys(it).__contains__, some)) / len(some) for it in columns}
    best = max(shares, key=shares.__getitem__, default=None)
    is_usual = hint in table.hints or (table.section and _is_under_continents(table))
    return best if best and shares[best] >= (0.5 if is_usual else 0.9) else None


def _is_under_continents(table: Table) -> bool:
    return any("continents" in hints_of(step) for step in table.path[:-1])


def _name_and_bonus(table: Table, key: Column) -> tuple[Column | None, Column | None]:
    others = [it for it in table.free if it is not key]
    texts = [it for it in others if it.is_text and not it.has_few_values]
    names = [it for it in texts if it.hints & {"region", "continent"}] or texts[: key.is_numeric]
    numbers = [it for it in others if it.is_numeric and not it.hints]
    bonuses = sorted(table.hinted("bonus"), key=lambda it: "bonus" not in it.heading.lower())
    give(table, "bonus", bonuses[:1] or numbers[: len(numbers) == 1])
    give(table, "continent", names[:1] or [key][: len(table.having("bonus"))])
    names = [it for it in table.having("continent") if it is not key]
    give(table, "id", [key][: len(names)])
    return next(iter(names), None), next(iter(table.having("bonus")), None)


def _continents_in(column: Column, row: int) -> list[str]:
    node = column.nodes[row] if column.nodes else None
    if node and not is_text(node):
        return [it.text() for it, _ in node.entries() if is_text(it)]
    cell = column.cells[row]
    parts = re.split("[;|]", cell) if column.role == "also-in" else [cell]
    return [part.strip() for part in parts if part.strip().lower() not in NOBODY]
