"""Which attributes hold a graph's names and costs. Any choice that is in doubt is announced."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from ludometry.core.words import counted, listed, quoted
from ludometry.files.tables import parse_number
from ludometry.maps.formats.attributes import NAMES

Texts = Mapping[str, str]
Say = Callable[[str], None]

_WORDS_FOR_NAME = {"name", "nom", "nombre", "nome", "naam", "navn", "namn", "nazwa"}
_SERIAL = re.compile("[n0-9:]+")  # As 7, or yEd's n0::n7.
_NEVER_NAMES = {
    "fill",
    "stroke",
    "color",
    "colour",
    "marker color",
    "continent",
    "terrain",
    "faction",
    "owner",
    "also in",
}
_NEVER_COSTS = {
    *("id", "edge id", "fid", "suid", "osmid", "key", "networkx key", "index"),
    *("source", "target", "from", "to", "route", "kind", "type", "one way", "oneway", "parallel"),
    *("r", "g", "b", "size", "width", "thickness", "opacity", "color", "colour"),
    *("stroke width", "stroke opacity", "name", "shared name"),
}


def name_attributes(
    nodes: Sequence[Texts], ids: Iterable[str], say: Say, *, ids_are_names: bool
) -> list[str]:
    """List the attributes that name a node, the best first. Failing all, its id does.

    Unusual attributes are tried only if the ids are mere numbers: those called a name of some
    sort, and unless `ids_are_names`, any text that tells the nodes apart.
    """
    usual = [name for name in NAMES if any(name in node for node in nodes)]
    while usual and len(nodes) > 2 and len({node.get(usual[0]) for node in nodes}) == 1:
        say(f"the {quoted(usual.pop(0))} is the same everywhere, so it is not taken for the name.")
    if usual or not all(map(_SERIAL.fullmatch, ids)):
        return usual
    telling = [name for name in (nodes[0] if nodes else ()) if _tells_apart(name, nodes)]
    likely = [name for name in telling if _WORDS_FOR_NAME.intersection(name.split())]
    likely += [name for name in telling if name == "id" or not ids_are_names]
    if likely and likely[0] != "id":
        say(f"regions are named by their {quoted(likely[0])}. To use another, call it 'name'.")
    elif not likely and not ids_are_names and nodes:
        say("the regions have no names, so they are numbered. Give each a 'name'.")
    return likely[:1]


def _tells_apart(name: str, nodes: Sequence[Texts]) -> bool:
    if name in _NEVER_NAMES or not all(name in node for node in nodes):
        return False
    values = {node[name] for node in nodes}
    return len(values) == len(nodes) and any(parse_number(value) is None for value in values)


def cost_attributes(edges: Sequence[Texts], usual: Sequence[str], say: Say) -> list[str]:
    """List the attributes that give an edge's cost, the best first. Failing all, it is 1.

    Those in `usual` come first, in that order. Otherwise, the only attribute of numbers is it.
    """
    counts = Counter(name for edge in edges for name in edge)
    known = [name for name in usual if name in counts]
    if "weight" in known and all(edge.get("weight", "1") in ("1", "1.0") for edge in edges):
        known.remove("weight")  # Gephi gives every edge this weight, asked or not.
    if len(known) > 1 and any(_is_in_doubt(edge, known) for edge in edges):
        others = listed(map(quoted, known[1:]), last="or")
        say(
            f"an edge's cost is its {quoted(known[0])}, or failing that its {others}. "
            "To use another attribute, call that one 'cost'."
        )
    return known or _only_numbers(edges, counts, say)


def _is_in_doubt(edge: Texts, known: Sequence[str]) -> bool:
    costs = {parse_number(edge[name]) for name in known if name in edge}
    return len(costs) > (1 if known[0] in edge else 0)


def _only_numbers(edges: Sequence[Texts], counts: Mapping[str, int], say: Say) -> list[str]:
    unfit = _NEVER_COSTS | {"weight"}
    for edge in edges:
        unfit.update([name for name in edge if name not in unfit and not _is_cost(edge[name])])
    numbers = [name for name in counts if name not in unfit]
    if len(numbers) > 1:
        say(
            f"edges have numbers under {listed(map(quoted, numbers))}, and none is taken for "
            "the cost. To use one, call it 'cost'."
        )
        return []
    for name in numbers:
        without = len(edges) - counts[name]
        rest = f" It is 1 for {counted(without, 'edge')} with none." if without else ""
        say(f"an edge's cost is its {quoted(name)}, the only attribute that holds numbers.{rest}")
    return numbers


def _is_cost(text: str) -> bool:
    number = parse_number(text)
    return number is not None and 0 <= number <= 1e15
