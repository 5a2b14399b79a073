"""A small file of changes to a traced map, which is applied again at every tracing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from ludometry.core.words import keyword, listed, quoted
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.files.yaml_tree import Node, read_yaml_tree
from ludometry.maps.editing import edited, walls_of, with_walls
from ludometry.maps.model import Border, Map
from ludometry.maps.trace.region_edits import merged, redirected
from ludometry.maps.trace.result import Traced

_STEPS = ("rename", "merge", "remove regions", "remove borders", "add borders", "add sea routes")


def corrected(traced: Traced, source: Source) -> Traced:
    """Rename, merge, remove and add, in that order; suggestions that this settles are dropped.

    A change that the tracing already agrees with is passed over, so the file outlives a redrawing.
    """
    steps: dict[str, list[Node]] = {step: [] for step in _STEPS}
    for key, value in read_yaml_tree(source).entries():
        if keyword(key.text()) not in steps:
            raise key.error(
                f"{quoted(key.text())} is no correction. Use {listed(_STEPS, last='or')}."
            )
        steps[keyword(key.text())].append(value)
    board = traced.map
    renames = [entry for node in steps["rename"] for entry in node.entries()]
    for old, new in renames:
        if not new.text():
            raise old.error("a new name is needed, as Old: New.")
    now = {_name(board, old): new.text() for old, new in renames}
    if renames:
        with _blaming(renames[0][0]):
            board = _renamed(board, now)
    now = {name: now.get(name, name) for name in traced.map.names}
    for group in _items(steps["merge"]):
        names = list(dict.fromkeys(_name(board, node) for node in group.items()))
        if len(names) < 2:
            raise group.error("a merge needs two regions or more, as - [A, B].")
        board = merged(board, names)
        now = {old: names[0] if new in names else new for old, new in now.items()}
    for node in _items(steps["remove regions"]):
        name = _name(board, node)
        with _blaming(node):
            board = edited(board, remove_regions=[name])
    settled = set()
    for step in _STEPS[3:]:
        for node in _items(steps[step]):
            pair = [_name(board, end) for end in node.items()]
            if len(pair) != 2 or pair[0] == pair[1]:
                raise node.error("a border needs two different regions, as - [A, B].")
            settled.add(frozenset(pair))
            borders = [b for b in board.borders if {b.source, b.target} != set(pair)]
            if step != "remove borders":
                borders.append(Border(pair[0], pair[1], kind="sea" if "sea" in step else None))
            walls = [*walls_of(board), (pair[0], pair[1])]
            board = with_walls(replace(board, borders=tuple(borders)), walls)
    settled |= {frozenset((border.source, border.target)) for border in board.borders}
    suggestions = []
    for each in traced.suggestions:
        one, other = (now[name] for name in each.regions)
        ends = frozenset((one, other))
        if ends not in settled and len(ends.intersection(board.names)) == 2:
            suggestions.append(replace(each, regions=(one, other)))
            settled.add(ends)
    return replace(traced, map=board, suggestions=tuple(suggestions))


def _items(nodes: list[Node]) -> list[Node]:
    return [item for node in nodes for item in node.items()]


@contextmanager
def _blaming(node: Node) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise node.error(str(error)) from None


def _name(board: Map, node: Node) -> str:
    text = node.text()
    with _blaming(node):
        return board.region(text).name


def _renamed(board: Map, names: Mapping[str, str]) -> Map:
    regions = tuple(replace(each, name=names.get(each.name, each.name)) for each in board.regions)
    return replace(board, regions=regions, borders=redirected(board.borders, names))
