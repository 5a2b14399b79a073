"""Finding the borders: the column that tells records apart, and those that refer to it.

Each column is tried as the key. What counts for a reading is how many borders it explains, and
whether the other side lists them too. Numbers refer to each other by chance, so they need more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ludometry.maps.formats.structure.columns import LONG, SAMPLE, Column, Table
from ludometry.maps.formats.structure.mentions import Keys, Mentions

_NO_REFERENCES = frozenset({"cost", "x", "y", "lon", "lat", "point", "value", "bonus", "tracks"})
_OTHER_NUMBERS = "{} may hold neighbours, or other numbers"


@dataclass(eq=False)
class Borders:
    """Each row of the table joins the region in `source` to those in `targets`.

    They are `named` if the user, the headings or the punctuation say so. `found` counts the borders
    that lead to another row's key, which are a `share` of all. The share `mirrored` is listed back.
    """

    table: Table
    source: Column
    targets: list[Column]
    is_lists: bool = False
    is_named: bool = False
    found: int = 0
    share: float = 1
    mirrored: float = 0
    doubt: str = ""

    @cached_property
    def keys(self) -> Keys:
        """A record that has an id may be called by its name as well."""
        is_id = self.source.is_key or "id" in self.source.hints
        return Keys(self.source, *[it for it in self.table.hinted("region") if is_id][:1])

    @property
    def rank(self) -> tuple[float, ...]:
        table = self.table
        is_usual = "neighbours" in table.hints or (self.is_named and self.targets[0].heading)
        is_chance = self.source.is_numeric and self.mirrored <= 0.5 and not is_usual
        return (
            any(it.is_chosen for it in (self.source, *self.targets)),
            self.found > 0 or (self.is_named and not table.is_document),
            "pieces" not in table.hints and not table.is_spaced,
            not is_chance if table.is_document else self.is_named,
            self.found * (1 + self.mirrored) * (2 if is_usual else 1),
        )


class _Evidence:
    """What a sample of one column's cells says, if they refer to the source's keys."""

    def __init__(self, column: Column, borders: Borders) -> None:
        keys, cells = borders.keys, borders.source.cells
        self.column, self.mentions = column, Mentions(column, keys)
        named = [(row, it.name) for row in column.rows for it in self.mentions.on(row)]
        self.names = [name for _, name in named]
        self.is_multiple = column.is_nested or len(named) > len(dict(named))
        ends = [(keys.find(cells[row]), keys.find(name)) for row, name in named]
        self.arcs = [(a, b) for a, b in ends if a is not None and b is not None and a != b]
        self.loops = sum(a == b for a, b in ends if a is not None)
        self.share = len(self.arcs) / max(len(named) - self.loops * self.is_multiple, 1)
        # A continent or an owner may be called like a region, but is then mostly called otherwise.
        is_rare = self.share < 0.4 and len(named) > 20 and borders.source.is_unique
        self.is_group = (self.loops or is_rare) and column.has_few_values and not self.is_multiple


def find_borders(table: Table, shape: str | None) -> Borders | None:
    """`shape` is "edges" or "neighbours", if the user has said which."""
    if (named := _named_pairs(table, shape)) or shape == "edges":
        return named
    best = None
    for source in _sources(table, shape):
        is_good = best and best.is_named and best.share > 0.9 and not best.source.is_implied
        if best and (len(table.lines) > LONG or (is_good and source.is_implied)):
            break
        found = _referring_to(Borders(table, source, []), shape)
        best = max(filter(None, (best, found)), key=_fit, default=None)
    is_weak = best and best.source.is_numeric and not best.is_lists
    return (None if is_weak else best) or _numbered_pairs(table) or best or _star(table)


def _sources(table: Table, shape: str | None) -> Iterator[Column]:
    """A record may be known by any column, or by its place in the list, from 0 or from 1."""
    plain = [it for it in table.free if not it.is_nested and not it.hints & {"x", "y", "cost"}]
    full = [it for it in plain if 2 * len(it.rows) >= max(len(other.rows) for other in plain)]
    yield from table.having("id") + table.having("region", "from") or full[: 1 if shape else 8]
    first = table.columns[0]
    if not (table.having("id") or (first.is_key and first.is_numeric)):
        yield from map(table.places, (0, 1))


def _fit(borders: Borders) -> tuple[bool, bool, float]:
    """Only lists that name most of their own rows can outweigh a column further left."""
    is_whole = borders.is_lists and borders.source.is_unique and not borders.doubt
    worth = borders.found * (1 + borders.mirrored) * borders.share**4
    return borders.is_named, is_whole or not borders.source.is_numeric, is_whole * worth


def _named_pairs(table: Table, shape: str | None) -> Borders | None:
    """Of "from id" and "from name", the names make the better regions."""
    sources = table.having("from") or sorted(table.hinted("from"), key=lambda it: it.is_numeric)
    targets = table.having("to") or table.hinted("to")
    if shape == "edges":
        free = [it for it in table.free if it not in sources + targets and "id" not in it.hints]
        sources = sources or table.having("region") or free[:1]
        targets = targets or [it for it in free if it not in sources][:1]
    are_lists = table.having("neighbours") or shape == "neighbours"
    if are_lists or not (sources and targets) or sources[0].is_nested:
        return None
    source = sources[0]
    target = min(targets, key=lambda it: it.is_numeric != source.is_numeric)
    if source.is_numeric != target.is_numeric and not (source.role or shape):
        return None
    borders = Borders(table, source, [target], is_named=True)
    if len(table.lines) > LONG or not source.is_unique or _Evidence(target, borders).arcs:
        borders.found = len(table.lines)
    is_phrase = table.is_spaced and not (
        borders.found or shape or source.is_chosen or table.header_line == 1
    )
    return None if is_phrase else borders


def _referring_to(borders: Borders, shape: str | None) -> Borders | None:
    """Find the columns that refer to the source."""
    table, source = borders.table, borders.source
    chosen = table.having("neighbours", "to")
    free = [it for it in table.free if _may_refer(it, source)]
    evidence = [_Evidence(it, borders) for it in table.columns if it in chosen + free]
    is_usual = source.hints & {"region", "id"} and not table.is_document
    named = [it for it in evidence if it.column in chosen] or [
        it
        for it in evidence
        if "neighbours" in it.column.hints and it.names
        if it.arcs or (is_usual and it.column.is_numeric == source.is_numeric)
    ]
    if shape and not named:
        named = [it for it in evidence if it.arcs][:1] or evidence
    evidence = [it for it in evidence if it in named or not (named and it.column.heading)]
    pick = _numbers_that_refer if source.is_numeric else _names_that_refer
    if not (taken := pick(borders, evidence, named)):
        return None
    arcs = [arc for it in taken for arc in it.arcs]
    is_multiple = len(taken) > 1 or taken[0].is_multiple or taken[0].column.is_list
    is_record = named and source.is_unique and not (table.hinted("cost") or table.hinted("measure"))
    borders.targets, borders.is_named = [it.column for it in taken], bool(named)
    borders.is_lists = is_multiple or source.is_key or bool(is_record)
    borders.found = len(arcs if table.section else set(arcs)) * (len(table.lines) // SAMPLE + 1)
    borders.share = len(arcs) / max(sum(len(it.names) for it in taken), 1)
    borders.mirrored = _mirrored(taken, taken) if source.is_unique else 0
    if source.is_implied:
        return borders if borders.share >= 0.8 and (named or borders.mirrored > 0.7) else None
    if source.is_numeric and borders.share < 0.4 and not (chosen or shape or is_usual):
        return None
    return borders if named or _is_likely(borders) else None


def _may_refer(column: Column, source: Column) -> bool:
    if column is source or column.is_key or column.hints & _NO_REFERENCES:
        return False
    if column.is_nested or "neighbours" in column.hints:
        return True
    is_name = "region" in column.hints and column.is_unique and "id" in source.hints
    is_figure = all(cell.lstrip("-").replace(".", "", 1).isdecimal() for cell in column.sample)
    return not (is_name or column.is_flag or (is_figure and not source.is_numeric))


def _is_likely(borders: Borders) -> bool:
    """Say whether references that no heading vouches for are more than chance. Note any doubt."""
    table, source, target = borders.table, borders.source, borders.targets[0]
    pairs = [(source.cells[row], it.cells[row]) for it in borders.targets for row in it.rows]
    if 3 * len(set(pairs)) < len(pairs) and not any(it.is_nested for it in borders.targets):
        return False  # A few words or figures come again and again.
    few = f"few of the names in {target} are in {source}"
    if not borders.is_lists:
        words = [it for it in table.columns if it.is_text and not it.has_few_values]
        borders.doubt = few if borders.share < 0.15 and len(table.lines) <= LONG else borders.doubt
        is_full = len(target.rows) >= 0.8 * max(len(it.rows) for it in table.columns[1:])
        return is_full and not (table.is_spaced and len(words) > 4)
    if table.is_spaced and (borders.share < 0.3 or not source.is_unique):
        borders.doubt = "only spaces part its words, and few of them begin another row"
    elif borders.share < 0.75 and source is not table.columns[0] and not target.is_nested:
        borders.doubt = few
    return borders.share > 0.2 or not table.is_spaced


def _mirrored(some: Sequence[_Evidence], every: Sequence[_Evidence]) -> float:
    """Give the share of the borders in some columns that the other side lists in any."""
    arcs = [arc for it in some for arc in it.arcs][:1000]
    near = {
        row: {it.mentions.keys.find(each.name) for it in every for each in it.mentions.on(row)}
        for row in {row for _, row in arcs}
    }
    return sum(one in near[other] for one, other in arcs) / max(len(arcs), 1)


def _continues(table: Table, column: Column, taken: Sequence[_Evidence]) -> bool:
    """Say whether a column only holds the rest of the list that those before it begin."""
    before = [it.column for it in taken if 0 < it.column.number < column.number]
    if column.heading or (column.is_full and not table.header_line) or not before:
        return False
    last = max(before, key=lambda it: it.number)
    is_next = column.number - last.number <= (2 if last.is_text else 1)  # A cost may come between.
    return is_next and all(map(last.has, column.rows))


def _names_that_refer(
    borders: Borders, evidence: list[_Evidence], named: list[_Evidence]
) -> list[_Evidence]:
    """A neighbour need not have a row of its own, so the names found so far count as keys."""
    source = borders.source
    likely = [it for it in evidence if it.arcs and not it.is_group]
    taken = named or [it for it in likely if it.share > 0.5][:1] or likely[:1]
    known = {name for it in taken for name in it.names}
    for it in (it for it in evidence if taken and it not in taken and not it.is_group):
        column, names = it.column, set(it.names)
        shared = sum(name in known or name in borders.keys for name in names) / max(len(names), 1)
        is_list = shared or named or source.is_key or taken[1:] or taken[0].is_multiple
        is_first = column.number == source.number + 1 and not column.has_few_values
        is_further = is_list and _continues(borders.table, column, taken)
        if shared >= 0.5 or is_further or (is_first and shared and not column.heading):
            taken, known = [*taken, it], known | names
        elif shared >= 0.25 and not column.heading:
            borders.doubt = f"{column} names some regions, and other things too"
    if source.has_few_values and any(it.is_group and it.share > 0.3 for it in evidence):
        borders.doubt = "the same few names stand in several columns"
    if source.is_unique and _mirrored(taken, taken) > 0.6:  # A capital is not listed back.
        taken = [
            it for it in taken if it in named or not it.column.heading or _mirrored([it], taken)
        ]
    return sorted(taken, key=evidence.index)


def _numbers_that_refer(
    borders: Borders, evidence: list[_Evidence], named: list[_Evidence]
) -> list[_Evidence]:
    """A count, a cost or a continent's number is a key as well, but is not listed back."""
    likely = [it for it in evidence if it.share > 0.5]
    if named or not borders.source.is_unique:
        lists = named or [it for it in likely if it.is_multiple][:1]
    elif any(it.is_multiple for it in likely):
        lists = [it for it in likely if it.is_multiple or _mirrored([it], likely) > 0.9]
    elif borders.source.is_key and all(it.column.number for it in likely):
        lists = likely
    else:
        lists = _listed_back(likely) or _one_sided(borders, evidence)
    if lists and borders.table.header_line and not lists[0].column.heading:
        lists += [it for it in evidence if it.column.heading][-1:]  # The others continue this one.
    for it in evidence:
        if it not in lists and it.column.is_numeric and _continues(borders.table, it.column, lists):
            lists = [*lists, it]
    return sorted(lists, key=evidence.index)


def _listed_back(lists: list[_Evidence]) -> list[_Evidence]:
    """Drop the columns that are least listed back, until the rest agree."""
    while fixed := [it for it in lists if it.column.is_full or it.column.heading]:
        worst = min(fixed, key=lambda it: _mirrored([it], lists))
        if _mirrored([worst], lists) >= 0.6:
            break
        lists = [it for it in lists if it is not worst]
    needed = 0.9 if all(it.column.is_full for it in lists) else 0.6
    return lists if len(lists) > 1 and _mirrored(lists, lists) >= needed else []


def _one_sided(borders: Borders, evidence: list[_Evidence]) -> list[_Evidence]:
    """Where each border is listed once, only rows of uneven length show that they are lists."""
    numbers = [it for it in evidence if it.column.is_numeric and not it.column.heading]
    if not any(it.arcs and not it.column.is_full for it in numbers):
        return []
    first, *rest = lists = [it for it in numbers if it.share > 0.5 or not it.column.is_full]
    lengths = [str(sum(it.column.has(row) for it in rest)) for row in first.column.rows]
    is_odd = first.loops or (first.column.is_full and first.column.has_few_values)
    if is_odd or lengths == first.column.sample:
        borders.doubt = _OTHER_NUMBERS.format(first.column)
    return lists


def _numbered_pairs(table: Table) -> Borders | None:
    """Take two columns of numbers, side by side, that have many of them in common."""
    numbers = [it for it in table.free if it.is_numeric and not it.hints & _NO_REFERENCES]
    found = []
    for one, other in pairwise(numbers):
        firsts, seconds = set(one.cells) - {""}, set(other.cells) - {""}
        needed = 0.2 if all(map(str.isdecimal, firsts)) else 0.5
        loops = sum(one.cells[row] == other.cells[row] for row in one.rows)
        are_close = table.columns.index(other) == table.columns.index(one) + 1
        if are_close and len(firsts & seconds) >= needed * len(firsts | seconds):
            borders = Borders(table, one, [other], found=len(table.lines))
            found += [borders] if 3 * loops < len(one.rows) and _is_likely(borders) else []
    if not found:
        return None
    borders = min(found, key=lambda it: it.source.counts_rows and len(numbers) > 2)
    source, target = borders.source, borders.targets[0]
    before = table.columns[: table.columns.index(source)]
    if source.is_unique and any(it.is_text and it.is_unique for it in before):
        return None  # These are the points of named places.
    is_ragged = any(
        not (it.is_full or it.heading) and it.number > target.number + 1 for it in numbers
    )
    if is_ragged or (len(table.lines) > 5 and source.is_unique and target.has_few_values):
        borders.doubt = _OTHER_NUMBERS.format(target)
    return borders


def _star(table: Table) -> Borders | None:
    """No name comes at both ends in a lone border, or in those of a hub. Still they link up."""
    if len(table.free) < 2 or table.is_document or table.remarks:
        return None
    source, target, *others = table.free
    has_hub = 1 in (len(set(source.cells)), len(set(target.cells)))
    is_phrase = len(table.lines) == 1 and len(source.cells[0]) > 1
    if table.is_spaced and (
        is_phrase or target.is_list or others[1:] or not target.sample[0][0].isalnum()
    ):
        return None
    is_even = target.is_full and source.is_numeric == target.is_numeric
    is_plain = is_even and not any(it.is_text for it in others[1:])
    return Borders(table, source, [target], target.is_list) if has_hub and is_plain else None
