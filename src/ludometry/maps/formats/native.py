"""Our own map format: YAML that a person can write. docs/maps/map-format.md describes it.

The YAML parser makes an object of every word. So where the borders come last and every one has the
plain form that `write` or `write_json` gives it, one pattern reads them instead. Any other file is
left to the parser, whole.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate, islice, repeat
from typing import NamedTuple

import yaml

from ludometry.core import limits
from ludometry.core.notices import progress
from ludometry.core.versions import steps_between
from ludometry.core.words import did_you_mean, fold, keyword, listed, quoted, tidy
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.files.yaml_tree import Node, read_yaml_tree
from ludometry.maps.document import VERSION, as_document
from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Border, Canal, Coast, Map, Region, Ring, Unit, many_borders

_PLAIN = r"(?!null\s*[,\]}])\w[^,\[\]{}:#?\n]*+"
_TEXT = rf"""({_PLAIN}|"[^"\\\n]++"|'[^'\n]++')"""
_AT_ONCE = 2000
_YAML_START = re.compile(r"\nborders:(?=(\n *- ))")
_JSON_START = re.compile(r'"borders": ?\[')


class BorderColumns(NamedTuple):
    """Borders as columns of text. A value that is not given is empty."""

    lines: list[int]
    sources: list[str]
    targets: list[str]
    kinds: list[str]
    one_way: list[str]
    parallel: list[str]
    costs: list[str]

    @classmethod
    def none(cls) -> "BorderColumns":
        return cls([], [], [], [], [], [], [])


def _entry_pattern(before: str, gap: str, after: str) -> re.Pattern[str]:
    """The groups are the entry, a list's two names, and a mapping's six values."""

    def field(key: str) -> str:
        return f'{gap}(?:{key}|"{key}"): {_TEXT}'

    more = "".join(f"(?:,{field(key)})?" for key in ("type", "one-way", "parallel", "cost"))
    as_list = rf"\[{gap}{_TEXT},{gap}{_TEXT}{gap}\]"
    as_mapping = rf"\{{{field('from')},{field('to')}{more}{gap}\}}"
    return re.compile(f"{before}({as_list}|{as_mapping}){after}")


def split_off(text: str) -> tuple[str, BorderColumns] | None:
    """Give the document with no borders in it, and the borders; or None if they are not plain."""
    limits.check_limit(text.count(",") + text.count("\n"), limits.VALUES, "YAML values")
    if text.startswith("{"):
        start = _JSON_START.search(text)
        pattern = _entry_pattern(r"\s*+", r"\s*+", r"(?:,|(?=\s*+\]))")
        ending, closing = r"\s*\]\s*\}\s*", "]}"
    else:
        start = _YAML_START.search(text)
        pattern = _entry_pattern(re.escape(start[1]) if start else "", " *+", "")
        ending, closing = r"\s*", ""
    if start is None:
        return None
    entries, end = _scan(text, pattern, start.end())
    if not re.fullmatch(ending, text[end:]) or not all(entries.sources + entries.targets):
        return None
    return text[: start.end()] + closing, entries


def _scan(text: str, pattern: re.Pattern[str], at: int) -> tuple[BorderColumns, int]:
    """Read entries for as long as they follow each other, and say where they stop."""

    @cache
    def bare(value: str | None) -> str:
        return tidy(value[1:-1] if value[0] in "'\"" else value) if value else ""

    entries = BorderColumns.none()
    line, counted_to = 1, 0
    while batch := _matches_in_a_row(text, pattern, at):
        starts = [found.start(1) for found in batch]
        breaks = map(text.count, repeat("\n"), [counted_to, *starts], starts)
        entries.lines.extend(islice(accumulate(breaks, initial=line), 1, None))
        line, counted_to, at = entries.lines[-1], starts[-1], batch[-1].end()
        _, firsts, seconds, sources, targets, *more = zip(*map(re.Match.groups, batch), strict=True)
        entries.sources.extend([bare(a or b) for a, b in zip(firsts, sources, strict=True)])
        entries.targets.extend([bare(a or b) for a, b in zip(seconds, targets, strict=True)])
        for column, values in zip(entries[3:], more, strict=True):
            column.extend(map(bare, values))
        progress("Reading the borders", at / len(text))
        limits.check_limit(len(entries.lines) // 2, limits.BORDERS, "borders")
    return entries, at


def _matches_in_a_row(text: str, pattern: re.Pattern[str], at: int) -> list[re.Match[str]]:
    batch: list[re.Match[str]] = []
    while len(batch) < _AT_ONCE and (found := pattern.match(text, at)):
        batch.append(found)
        at = found.end()
    return batch


MIGRATIONS: dict[int, Callable[[Node], Node]] = {1: lambda root: root, 2: lambda root: root}
"""For each older format, the step that turns its tree into one of the next format.

Formats 2 and 3 only add keys.
"""
_SAME_BORDERS_SINCE = 1
_NAME = re.compile(r"""ludometry[-_ ]map["']?[ \t]*:""")
_BEFORE_NAME = re.compile(r"""(?m)(^|[{,])\s?[ \t]*["']?\Z""")
_OWN_KEYS = re.compile(r"\n(borders|units|canals|wraps):|[ {](at|start|shape|coasts):")
_TOP_KEYS = (
    *("ludometry map", "name", "wraps", "continents"),
    *("units", "canals", "regions", "borders"),
)
_REGION_KEYS = (
    *("at", "continent", "terrain", "value", "owner", "start", "impassable"),
    *("neighbours", "coasts", "walls", "shape"),
)
_SPELLINGS = {"neighbors": "neighbours", "oneway": "one way"}


def matches(text: str) -> bool:
    text = f"\n{text.lower()}\n"
    starts = (found.start() for found in _NAME.finditer(text))
    is_named = any(_BEFORE_NAME.search(text, max(0, start - 99), start) for start in starts)
    return is_named or (has_regions(text) and bool(_OWN_KEYS.search(text)))


def has_regions(text: str) -> bool:
    """With no name and none of our own keys, this may also be someone's dictionary."""
    return bool(re.search(r"\nregions:[ \t]*\n", f"\n{text.lower()}\n"))


def read(source: Source) -> Draft:
    draft = Draft(source)
    draft.repeat_rules.grey_doubles = False
    tree, entries = _tree_and_borders(source)
    root = _migrated(tree)
    top = _fields(root, *_TOP_KEYS)
    draft.name = _text(top, "name") or draft.name
    draft.wraps = _flag(draft, top, "wraps")
    for name, bonus in top["continents"].entries() if "continents" in top else ():
        draft.continents[name.text()] = (
            draft.number(bonus.text(), "a bonus", bonus.line) if bonus.text() else None
        )
    regions = top["regions"].entries() if "regions" in top else []
    for done, (name, details) in enumerate(regions):
        if not done % 5000:
            progress("Reading the regions", done / len(regions))
        _read_region(draft, name, details)
    for name, details in regions:
        _read_walls(draft, name, details)
    for name, details in _named(top, "units"):
        draft.units[name.text()] = _unit(draft, details)
    for name, details in _named(top, "canals"):
        fields = _fields(details, "ends", "banks")
        canal = Canal(_texts(fields, "ends"), _texts(fields, "banks"))
        draft.add_canal(name.text(), canal, name.line)
    for entry in top["borders"].items() if "borders" in top else ():
        _read_border(draft, entry)
    _add_plain_borders(draft, entries)
    return draft


def _tree_and_borders(source: Source) -> tuple[Node, BorderColumns]:
    """Take the short cut through the borders, unless they may have to be migrated."""
    if parts := split_off(source.text):
        with suppress(InputError):  # The whole file will show what is wrong with it.
            tree = read_yaml_tree(source, parts[0])
            if _version(tree) >= _SAME_BORDERS_SINCE:
                return tree, parts[1]
    return read_yaml_tree(source), BorderColumns.none()


def _version(root: Node) -> int:
    version = next(
        (node for key, node in root.entries() if keyword(key.text()) == "ludometry map"), None
    )
    if version is None:
        raise root.source.error(f"add the line 'ludometry-map: {VERSION}' at the top.", 1)
    if not re.fullmatch("[0-9]{1,6}", version.text()):
        raise version.error(f"the format is a number, as {VERSION}, not {quoted(version.text())}.")
    return int(version.text())


def _migrated(root: Node) -> Node:
    """Migrate the tree in memory. The file itself stays as it is."""
    for step in steps_between(_version(root), VERSION, MIGRATIONS, root.source.name):
        root = step(root)
    return root


@lru_cache(256)
def _key(text: str) -> str:
    return _SPELLINGS.get(keyword(text), keyword(text))


def _fields(node: Node, *allowed: str) -> dict[str, Node]:
    fields = {}
    for key, value in node.entries():
        name = _key(key.text())
        if name not in allowed:
            known = [each.replace(" ", "-") for each in allowed]
            hint = did_you_mean(key.text(), known) or f" Use {listed(known, last='or')}."
            raise key.error(f"{quoted(key.text())} means nothing here.{hint}")
        if name in fields:
            raise key.error(f"{quoted(key.text())} is given twice. Keep one.")
        fields[name] = value
    return fields


def _named(fields: dict[str, Node], key: str) -> list[tuple[Node, Node]]:
    """List the entries under a key, each of which needs a name of its own."""
    entries = fields[key].entries() if key in fields else []
    seen = set()
    for name, _ in entries:
        if not name.text():
            raise name.error(f"an entry under {quoted(key)} has no name.")
        if fold(name.text()) in seen:
            raise name.error(f"{quoted(name.text())} is given twice under {quoted(key)}. Keep one.")
        seen.add(fold(name.text()))
    return entries


def _text(fields: dict[str, Node], name: str) -> str | None:
    return fields[name].text() or None if name in fields else None


def _texts(fields: dict[str, Node], name: str) -> tuple[str, ...]:
    return _items(fields[name]) if name in fields else ()


def _items(node: Node) -> tuple[str, ...]:
    return tuple(filter(None, (item.text() for item in node.items())))


def _flag(draft: Draft, fields: dict[str, Node], name: str) -> bool:
    what = name.replace(" ", "-")
    return name in fields and draft.flag(fields[name].text(), what, fields[name].line)


def _unit(draft: Draft, details: Node) -> Unit:
    fields = _fields(details, "terrains", "routes", "entering", "keeps to coasts")
    return Unit(
        terrains=tuple(terrain.lower() for terrain in _texts(fields, "terrains")),
        routes=_texts(fields, "routes"),
        entering={
            terrain.text().lower(): _entry_cost(draft, terrain, cost)
            for terrain, cost in _named(fields, "entering")
        },
        keeps_to_coasts=_flag(draft, fields, "keeps to coasts"),
    )


def _entry_cost(draft: Draft, terrain: Node, given: Node) -> float:
    what = f"the cost of entering {quoted(terrain.text())}"
    cost = draft.number(given.text(), what, given.line)
    if cost <= 0:
        raise given.error(f"{what} must be more than 0, not {cost:g}.")
    return cost


def _continents(fields: dict[str, Node]) -> tuple[str, ...]:
    """Text is one continent, even if it holds a comma."""
    if "continent" in fields and isinstance(fields["continent"].value, list):
        return _texts(fields, "continent")
    return (name,) if (name := _text(fields, "continent")) else ()


def _read_region(draft: Draft, name: Node, details: Node) -> None:
    fields = _fields(details, *_REGION_KEYS) if details.is_mapping else {"neighbours": details}
    position = None
    if "at" in fields:
        numbers = [each.text() for each in fields["at"].items()]
        if len(numbers) != 2:
            raise fields["at"].error("'at' takes two numbers, with decimal points, as [12.5, 40].")
        position = draft.point(numbers[0], numbers[1], fields["at"].line)
    rings = (
        tuple(parse_ring(draft, ring.text(), ring.line) for ring in fields["shape"].items())
        if "shape" in fields
        else ()
    )
    continents = _continents(fields)
    terrain, value = _text(fields, "terrain"), _text(fields, "value")
    coasts = _named(fields, "coasts")
    region = Region(
        name.text(),
        position=position,
        continent=continents[0] if continents else None,
        terrain=terrain and terrain.lower(),
        start=_text(fields, "start"),
        shape=rings,
        value=draft.number(value, "a value", fields["value"].line) if value else None,
        owner=_text(fields, "owner"),
        impassable=_flag(draft, fields, "impassable"),
        also_in=continents[1:],
        coasts=tuple(Coast(coast.text(), _items(near)) for coast, near in coasts),
    )
    known = draft.add_region(region, name.line)
    near = fields["neighbours"].items() if "neighbours" in fields else []
    borders = [Border(known, neighbour.text()) for neighbour in near]
    draft.add_borders(borders, [neighbour.line for neighbour in near], either_side=True)


def _read_walls(draft: Draft, name: Node, details: Node) -> None:
    """This follows the regions, since a wall may name one that comes later."""
    entries = details.entries() if details.is_mapping else []
    for other in (
        it for key, value in entries if _key(key.text()) == "walls" for it in value.items()
    ):
        found, own = draft.find(other.text()), draft.regions[draft.find(name.text()) or ""]
        if found in (None, own.name):
            hint = did_you_mean(other.text(), draft.regions.keys() - {own.name})
            raise other.error(f"a wall needs another region, not {quoted(other.text())}.{hint}")
        draft.regions[own.name] = replace(own, walls=(*own.walls, found or ""))


def parse_ring(draft: Draft, text: str, line: int | None) -> Ring:
    corners = [corner.split(",") for corner in text.split()]
    if len(corners) < 3 or any(len(corner) != 2 for corner in corners):
        raise draft.source.error(
            'an outline is three or more corners in quotes, as "0,0 4,0 4,3".', line
        )
    return tuple(draft.point(x, y, line) for x, y in corners)


def _read_border(draft: Draft, entry: Node) -> None:
    if entry.is_mapping:
        fields = _fields(entry, "from", "to", "cost", "type", "one way", "parallel")
    else:
        ends = entry.items()
        fields = {"from": ends[0], "to": ends[1]} if len(ends) == 2 else {}
    source, target = _text(fields, "from"), _text(fields, "to")
    if not (source and target):
        raise entry.error("a border needs two regions, as [A, B] or {from: A, to: B}.")
    cost = draft.number(_text(fields, "cost") or "1", "a cost", entry.line)
    one_way, parallel = _flag(draft, fields, "one way"), _flag(draft, fields, "parallel")
    border = Border(source, target, cost=cost, kind=_text(fields, "type"), one_way=one_way)
    draft.add_border(border, entry.line, parallel=parallel)


def _add_plain_borders(draft: Draft, entries: BorderColumns) -> None:
    lines = entries.lines
    borders = many_borders(
        entries.sources,
        target=entries.targets,
        cost=draft.costs(entries.costs, lines),
        kind=[kind or None for kind in entries.kinds],
        one_way=draft.flags(entries.one_way, "one-way", lines),
    )
    draft.add_borders(borders, lines, parallel=draft.flags(entries.parallel, "parallel", lines))


def write_json(board: Map) -> str:
    """JSON is YAML too, so the same reader opens it."""
    return json.dumps(as_document(board), ensure_ascii=False, indent=1)


def write(board: Map) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    text: str = yaml.dump(
        as_document(board),
        Dumper=dumper,
        allow_unicode=True,
        sort_keys=False,
        default_flow_style=None,
        width=10**6,
    )
    return text
