"""Finding the borders: the column that tells records apart, and those that refer to it.

Each column is tried as the key. What counts for a reading is how many borders it explains, and
whether the other side lists them too. Numbers refer to each other by chance, so they need more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ludometry.maps.formats.structure.columns import Column, Table
from ludometry.maps.formats.structure.mentions import FLAGS, Keys, Mentions

_LONG = 5000  # Rows. In so long a table, the first key that fits is taken.
_NO_REFERENCES = frozenset({"cost", "x", "y", "lon", "lat", "point", "value", "bonus", "tracks"})


@dataclass(eq=False)
class Borders:
    """Each row of the table joins the region in `source` to those in `targets`."""

    table: Table
    source: Column
    targets: list[Column]
    is_lists: bool = False
    """Whether a row is a region with all its neighbours, and not one border."""
    is_named: bool = False
    """Whether the user, the headings or the punctuation say so."""
    found: int = 0
    """How many borders lead to a name that is known from another row."""
    share: float = 1
    """What share of the names in `targets` are known so."""
    mirrored: float = 0
    """The share of those that the other side lists too."""
    doubt: str = ""
    aliases: list[Column] = field(default_factory=list)
    """Further columns by which a record may be called."""

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.source, *self.aliases)

    @property
    def rank(self) -> tuple[bool, ...] | tuple[float, ...]:
        table = self.table
        is_sure = self.is_named or self.mirrored > 0.5 or not self.source.is_numeric
        is_chosen = any(it.is_chosen for it in (self.source, *self.targets))
        has_evidence = self.found > 0 or (self.is_named and not table.is_document)
        is_usual = "neighbours" in table.hints or (self.is_named and bool(self.targets[0].heading))
        return (
            *(is_chosen, has_evidence, "pieces" not in table.hints),
            *(not table.is_spaced, is_sure or is_usual or not table.is_document),
            self.is_named and not table.is_document,
            self.found * (1 + self.mirrored) * (2 if is_usual else 1),
        )


class _Evidence:
    """What a sample of one column's cells says, if they refer to these keys."""

    def __init__(self, column: Column, source: Column, keys: Keys) -> None:
        self.column, self.mentions = column, Mentions(column, keys)
        lists = [(row, [it.name for it in self.mentions.on(row)]) for row in column.rows]
        self.names = [name for _, names in lists for name in names]
        self.is_multiple = column.is_nested or any(len(names) > 1 for _, names in lists)
        ends = [(keys.find(source.cells[row]), keys.find(it)) for row, some in lists for it in some]
        self.arcs = [(a, b) for a, b in ends if a is not None and b is not None and a != b]
        self.loops = sum(a == b for a, b in ends if a is not None)
        self.share = len(self.arcs) / max(len(self.names) - self.loops * self.is_multiple, 1)

    @property
    def is_group(self) -> bool:
        """A continent may be named or numbered like a region, but then that one lies in it."""
        return bool(self.loops) and not self.is_multiple and self.column.has_few_values


def find_borders(table: Table, shape: str | None) -> Borders | None:
    """`shape` is "edges" or "neighbours", if the user has said which."""
    if named := _named_pairs(table, shape):
        return named
    chosen = table.having("id") + table.having("region", "from")
    plain = [it for it in table.free if not it.is_nested and not it.hints & {"x", "y", "cost"}]
    plain = [it for it in plain if 2 * len(it.rows) >= max(len(other.rows) for other in plain)]
    sources = chosen or (plain[:1] if shape else plain[:8])
    best = None
    for source in (*sources, *(() if table.having("id") else _places(table))):
        if (
            source.is_implied
            and best
            and best.is_lists
            and best.share > 0.9
            and not best.source.is_implied
        ):
            break
        found = _lists(table, source, shape) if shape != "edges" else None
        if found and (best is None or _fit(found) > _fit(best)):
            best = found
        if best and len(table.lines) > _LONG:
            break
    if best and best.is_lists and (best.is_named or best.mirrored > 0.5):
        return best
    pairs = _numbered_pairs(table) if not chosen else None
    if best and not (pairs and best.source.is_numeric and not best.is_lists):
        return best
    return pairs or _star(table, shape)


def _fit(borders: Borders) -> tuple[bool, bool, float]:
    """Only lists that name most of their own rows can outweigh a column further left."""
    is_whole = borders.is_lists and borders.source.is_unique and not borders.doubt
    is_text = not borders.source.is_numeric
    worth = borders.found * (1 + borders.mirrored) * borders.share**4
    return borders.is_named, is_whole or is_text, is_whole * worth


def _places(table: Table) -> Iterator[Column]:
    """A record may also be known by its place in the list, from 0 or from 1."""
    if table.columns[0].is_key and table.columns[0].is_numeric:
        return
    if any(
        char.isdecimal() for it in table.columns for cell in it.sample[:9] for char in cell
    ) or any(it.is_nested for it in table.columns):
        yield from map(table.places, (0, 1))


def _named_pairs(table: Table, shape: str | None) -> Borders | None:
    """Of "from id" and "from name", the names make the better regions."""
    if table.having("neighbours") or shape == "neighbours":
        return None
    sources = table.having("from") or sorted(table.hinted("from"), key=lambda it: it.is_numeric)
    targets = table.having("to") or table.hinted("to")
    if shape == "edges" and not (sources and targets):
        free = [it for it in table.free if it not in sources + targets and "id" not in it.hints]
        sources = sources or table.having("region") or free[:1]
        targets = targets or [it for it in free if it not in sources][:1]
    if not (sources and targets) or sources[0].is_nested:
        return None
    source = sources[0]
    target = min(targets, key=lambda it: it.is_numeric != source.is_numeric)
    is_fixed = bool(source.role or shape)
    if not is_fixed and target.sample and source.is_numeric != target.is_numeric:
        return None
    borders = Borders(table, source, [target], is_named=True)
    if len(table.lines) > _LONG:
        borders.found = len(table.lines)
    elif _Evidence(target, source, borders.keys).arcs or len(set(source.sample)) < len(
        source.sample
    ):
        borders.found = sum(map(target.has, range(len(table.lines))))
    return borders


def _lists(table: Table, source: Column, shape: str | None) -> Borders | None:
    """Find the columns that refer to this one."""
    borders = Borders(table, source, [])
    free = [it for it in table.free if it is not source]
    if source.is_unique and (source.is_numeric or source.is_key or "id" in source.hints):
        borders.aliases = [
            it for it in free if "region" in it.hints and it.is_text and it.is_unique
        ][:1]
    free = [it for it in free if it not in borders.aliases and not it.hints & _NO_REFERENCES]
    free = [it for it in free if not it.title.endswith("keys") or it.heading]
    chosen = table.having("neighbours", "to")
    columns = [
        it for it in table.columns if it in chosen or (it in free and _may_refer(it, source))
    ]
    evidence = [_Evidence(it, source, borders.keys) for it in columns]
    hinted = [it for it in evidence if "neighbours" in it.column.hints and it.names]
    is_usual = bool(source.hints & {"region", "id"}) and not table.is_document
    named = [it for it in evidence if it.column in chosen] or [
        it for it in hinted if it.arcs or (is_usual and it.column.is_numeric == source.is_numeric)
    ]
    if shape and not named:
        named = [it for it in evidence if it.arcs][:1] or evidence
    borders.is_named = bool(named)
    if chosen or named:
        evidence = [it for it in evidence if it in named or not it.column.heading]
    pick = _numbers_that_refer if source.is_numeric else _names_that_refer
    taken = pick(borders, evidence, named)
    if not taken:
        return None
    if (
        borders.aliases
        and not chosen
        and set(source.cells).isdisjoint(n for it in taken for n in it.names)
    ):
        if not (source.is_key or "id" in source.hints):
            return None  # Only its names are referred to.
    borders.targets = [it.column for it in taken]
    arcs = {arc for it in taken for arc in it.arcs}
    borders.found = (sum(len(it.arcs) for it in taken) if table.section else len(arcs)) * (
        len(table.lines) // 300 + 1
    )
    borders.mirrored = _mirrored(taken, taken) if source.is_unique else 0
    is_multiple = len(taken) > 1 or taken[0].is_multiple or taken[0].column.is_list
    is_priced = any(it.hints & {"cost", "measure"} for it in table.free)
    borders.is_lists = (
        is_multiple or source.is_key or (borders.is_named and source.is_unique and not is_priced)
    )
    share = sum(len(it.arcs) for it in taken) / max(sum(len(it.names) for it in taken), 1)
    borders.share = share
    if not (borders.is_lists or borders.is_named):
        widest = max(len(it.rows) for it in table.columns[1:])
        words = [it for it in free if it.is_text and not it.has_few_values]
        if len(taken[0].names) < 0.8 * widest or (table.is_spaced and len(words) > 3):
            return None
        if share < 0.15 and len(table.lines) <= _LONG:
            borders.doubt = f"few of the names in {taken[0].column} are in {source}"
    if is_multiple and not borders.is_named and table.is_spaced and share < 0.25:
        return None
    if source.is_implied and (share < 0.8 or not (borders.is_named or borders.mirrored > 0.7)):
        return None
    if is_multiple and not borders.is_named and not borders.doubt:
        if table.is_spaced and (share < 0.4 or not source.is_unique):
            borders.doubt = "only spaces part its words, and too few of them name a row"
        elif share < 0.75 and source.number > 1:
            borders.doubt = f"few of the names in its lists are in {source}"
    return borders


def _may_refer(column: Column, source: Column) -> bool:
    if column.is_nested or "neighbours" in column.hints:
        return True
    is_flag = FLAGS.issuperset(map(str.lower, column.sample)) and len(source.sample[0]) > 1
    is_cost = all(map(_is_plain_number, column.sample)) and not source.is_numeric
    return not (is_flag or is_cost)


def _is_plain_number(cell: str) -> bool:
    return cell.lstrip("-").replace(".", "", 1).isdecimal()


def _mirrored(some: Sequence[_Evidence], every: Sequence[_Evidence]) -> float:
    """Give the share of the borders in some columns that the other side lists in any."""
    near: dict[int, set[int | None]] = {}
    arcs = [arc for it in some for arc in it.arcs][:1000]
    for _, row in arcs:
        if row not in near:
            lists = (it.mentions for it in every if it.column.has(row))
            near[row] = {it.keys.find(each.name) for it in lists for each in it.on(row)}
    return sum(one in near[other] for one, other in arcs) / max(len(arcs), 1)


def _continues(table: Table, column: Column, taken: Sequence[_Evidence]) -> bool:
    """Say whether a column only holds what is too long for the one before it."""
    if (
        column.heading
        or (column.is_full and not table.header_line)
        or not taken
        or not column.number
    ):
        return False
    last = taken[-1].column
    between = table.columns[table.columns.index(last) + 1 : table.columns.index(column)]
    is_next = all(it.is_numeric for it in between) and len(between) < 2
    return is_next and all(map(last.has, column.rows)) and (last.is_text or not between)


def _names_that_refer(
    borders: Borders, evidence: list[_Evidence], named: list[_Evidence]
) -> list[_Evidence]:
    """A neighbour need not have a row of its own, so the names found so far count as keys."""
    table = borders.table
    likely = [it for it in evidence if it.arcs and not it.is_group] or [
        it for it in evidence if it.arcs and len(evidence) == 1
    ]
    if not (named or likely):
        return []
    taken = named or [next((it for it in likely if it.share > 0.5), likely[0])]
    known = {name for it in taken for name in it.names}
    for it in evidence:
        if it in taken:
            continue
        names = set(it.names)
        shared = sum(name in known or name in borders.keys for name in names) / max(len(names), 1)
        before = [each for each in taken if each.column.number < it.column.number]
        is_list = (
            borders.source.is_key
            or len(before) > 1
            or any(each.is_multiple or each.column.role for each in before)
        )
        is_first = it.column.number == borders.source.number + 1 and not it.column.has_few_values
        if (shared >= 0.5 and not it.is_group) or (
            _continues(table, it.column, before) and (is_list or shared or borders.is_named)
        ):
            taken.append(it)
            known |= names
        elif is_first and shared and not it.column.heading and not it.is_group:
            taken.append(it)
        elif shared >= 0.25 and not it.is_group and not it.column.heading:
            borders.doubt = f"{it.column} names some regions, and other things too"
    taken.sort(key=evidence.index)
    if borders.source.is_unique and _mirrored(taken, taken) > 0.6:
        lone = [
            it
            for it in taken
            if it.column.heading and it not in named and not _mirrored([it], taken)
        ]
        taken = [it for it in taken if it not in lone]
    return taken


def _numbers_that_refer(
    borders: Borders, evidence: list[_Evidence], named: list[_Evidence]
) -> list[_Evidence]:
    """A count, a cost or a continent's number is a key as well, but is not listed back."""
    table = borders.table
    likely = [it for it in evidence if it in named or (it.share > 0.5 and it.arcs)]
    if not borders.source.is_unique:
        return named or [it for it in likely if it.is_multiple and len(likely) == 1]
    lists = named or [it for it in likely if it.is_multiple]
    if lists and not named:
        lists = [it for it in likely if it in lists or _mirrored([it], likely) > 0.9]
    elif not lists and borders.source.is_key and all(it.column.number for it in likely):
        lists = likely
    elif not lists:
        lists = likely
        while lists and min(shares := [_mirrored([it], lists) for it in lists]) < 0.6:
            full = [
                at
                for at, it in enumerate(lists)
                if shares[at] < 0.6 and (it.column.is_full or it.column.heading)
            ]
            if not full:
                break
            lists = [it for at, it in enumerate(lists) if at != min(full, key=shares.__getitem__)]
        is_even = all(it.column.is_full for it in lists)
        if len(lists) < 2 or _mirrored(lists, lists) < (0.9 if is_even else 0.6):
            lists = _one_sided(borders, evidence)
    if lists and table.header_line and not lists[0].column.heading:
        lists += [it for it in evidence if it.column.heading][-1:]  # The others continue this one.
    taken: list[_Evidence] = []
    for it in evidence:
        if it in lists or (it.column.is_numeric and _continues(table, it.column, taken)):
            taken.append(it)
    if taken and taken[0].loops > len(taken[0].arcs) // 10 and not (named or taken[0].is_multiple):
        borders.doubt = f"{taken[0].column} may hold neighbours, or other numbers"
    return taken


def _one_sided(borders: Borders, evidence: list[_Evidence]) -> list[_Evidence]:
    """Where each border is listed once, only rows of uneven length show that they are lists."""
    numbers = [it for it in evidence if it.column.is_numeric and not it.column.heading]
    uneven = [it for it in numbers if not it.column.is_full]
    if not any(it.arcs for it in uneven) or borders.source.is_implied:
        return []
    before = [it for it in numbers if it.column.is_full and it.share > 0.5]
    if before and (len(before) > 1 or before[0].column.has_few_values or before[0].loops):
        borders.doubt = f"{before[0].column} may hold neighbours, or other numbers"
    counts = [str(sum(it.column.has(row) for it in uneven[1:])) for row in uneven[0].column.rows]
    if counts == uneven[0].column.sample:
        borders.doubt = f"{uneven[0].column} may hold neighbours, or their number"
    return before + uneven


def _numbered_pairs(table: Table) -> Borders | None:
    """Take two columns of whole numbers, side by side, that have many of them in common."""
    whole = [it for it in table.free if it.is_numeric and not it.hints & _NO_REFERENCES]
    found = []
    for one, other in pairwise(whole):
        firsts, seconds = set(one.cells) - {""}, set(other.cells) - {""}
        loops = sum(one.cells[row] == other.cells[row] for row in one.rows)
        is_serial = one is table.columns[0] and len(whole) > 2 and one.counts_rows
        are_adjacent = table.columns.index(other) == table.columns.index(one) + 1
        common = len(firsts & seconds) / len(firsts | seconds)
        if (
            are_adjacent
            and len(other.rows) >= 0.8 * len(table.columns[0].rows)
            and common >= (0.2 if all(map(str.isdecimal, firsts)) else 0.5)
            and 3 * loops < len(one.rows)
        ):
            borders = Borders(table, one, [other], found=len(table.lines))
            found.append((not is_serial, borders))
    if not found:
        return None
    borders = max(found, key=lambda each: each[0])[1]
    before = table.columns[: table.columns.index(borders.source)]
    if any(it.is_text and it.is_unique for it in before) and borders.source.is_unique:
        return None  # These are points.
    if len(table.lines) > 5 and borders.source.is_unique and borders.targets[0].has_few_values:
        borders.doubt = f"{borders.targets[0]} may hold neighbours, or other numbers"
    if any(
        not it.is_full and it.number > borders.source.number + 2 for it in whole if not it.heading
    ):
        borders.doubt = "its rows of numbers are of uneven length"
    return borders


def _star(table: Table, shape: str | None) -> Borders | None:
    """No name comes at both ends in one border, or in those of a hub. Their rows still link up."""
    if len(table.free) < 2:
        return None
    source, target, *others = table.free
    if source.is_numeric != target.is_numeric or source.is_nested or target.is_nested:
        return None
    has_hub = len(set(source.cells)) == 1 or len(set(target.sample)) == 1
    is_text = table.is_spaced and len(table.lines) == 1 and len(source.cells[0]) > 1
    is_text |= table.is_spaced and (len(others) > 1 or not target.sample[0][0].isalnum())
    is_text |= len(table.remarks) > 1 or not target.is_full
    if not has_hub or is_text or table.is_document or any(it.is_text for it in others[1:]):
        return None
    return Borders(table, source, [target], is_lists=target.is_list)
