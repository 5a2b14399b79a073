"""One small board, in the shapes in which people keep theirs. Each is modelled on a public file."""

import json

import pytest
from graph_reading import continents, heard, routes
from support import source

from ludometry.maps import read_map

NEAR = {
    "Port": ["Mill", "Oak"],
    "Mill": ["Port", "Oak"],
    "Oak": ["Port", "Mill", "Dell"],
    "Dell": ["Oak", "Tor", "Fen"],
    "Tor": ["Dell", "Fen"],
    "Fen": ["Dell", "Tor"],
}
NAMES = list(NEAR)
GROUPS = {name: "West" if at < 3 else "East" for at, name in enumerate(NAMES)}
MEMBERS = {"West": NAMES[:3], "East": NAMES[3:]}
PAIRS = [(one, other) for one in NEAR for other in NEAR[one] if one < other]
COSTS = dict(zip(PAIRS, (3, 1, 2, 5, 2, 4, 3), strict=True))


def cost(one, other):
    return COSTS[min(one, other), max(one, other)]


def ids(name, first=1):
    return [NAMES.index(other) + first for other in NEAR[name]]


def joined(items, mark=","):
    return mark.join(map(str, items))


def each_region(line, names=NAMES):
    return "\n".join(line(name, NAMES.index(name) + 1) for name in names) + "\n"


def each_border(line):
    return "\n".join(line(one, other, cost(one, other)) for one, other in PAIRS) + "\n"


def records(make):
    return [make(name, at) for at, name in enumerate(NAMES, 1)]


def keyed(make):
    return {name: make(name) for name in NAMES}


PLAIN = {
    "words": each_region(lambda n, _: f"{n} {joined(NEAR[n], ' ')}"),
    "indented": each_region(lambda n, _: f"\t{n},{joined(NEAR[n])}"),
    "equals": each_region(lambda n, _: f"{n}={joined(NEAR[n], ';')}"),
    "names by line": each_region(lambda n, _: f"{n};{joined(ids(n, 0), ' ')}"),
    "with a count": each_region(lambda n, at: f"{at},{n},{len(NEAR[n])},{joined(ids(n))}"),
    "names with a count": each_region(lambda n, _: f"{n},{len(NEAR[n])},{joined(NEAR[n])}"),
    "two parts": each_region(lambda n, at: f"{at} {n}")
    + "\n"
    + each_border(lambda a, b, _: f"{NAMES.index(a) + 1} {NAMES.index(b) + 1}"),
    "points above": each_region(lambda n, at: f"{n},{at * 50},{at * 31}")
    + "\n"
    + each_border(lambda a, b, _: f"{a},{b}"),
    "numbered columns": "Stadt;Nachbar 1;Nachbar 2;Nachbar 3\n"
    + each_region(lambda n, _: f"{n};{joined(NEAR[n], ';')}"),
    "names beside lists": {"names": NAMES, "graf": [ids(name, 0) for name in NAMES]},
    "names beside a matrix": {
        "cities": NAMES,
        "matrix": [[int(other in NEAR[name]) for other in NAMES] for name in NAMES],
    },
    "pairs of ids": {
        "cities": records(lambda n, at: {"id": str(at), "x": at * 9.5, "y": 3.5, "name": n}),
        "links": [[NAMES.index(a) + 1, NAMES.index(b) + 1] for a, b in PAIRS],
    },
    "objects of neighbours": records(
        lambda n, at: {"id": at, "name": n, "vecinos": [{"id": it} for it in ids(n)]}
    ),
    "army and fleet": keyed(lambda n: {"moves": {"army": NEAR[n], "fleet": []}, "sc": True}),
    "wrapped": {"data": {"game": {"map": {"t": keyed(lambda n: joined(NEAR[n], ", "))}}}},
}
GROUPED = {
    "colour": each_region(lambda n, _: f"{n},{GROUPS[n]},{joined(NEAR[n])}"),
    "colour last": each_region(lambda n, _: f"{n},{joined(NEAR[n])},{GROUPS[n]}"),
    "colour first": each_region(lambda n, _: f"{GROUPS[n]} {n} {joined(NEAR[n], ' ')}"),
    "colour in brackets": each_region(lambda n, _: f"{n} ({GROUPS[n]}): {joined(NEAR[n], ', ')}"),
    "colour, figures": each_region(
        lambda n, at: f"{n};{GROUPS[n]};{at * 70};{900 - at * 31};{joined(NEAR[n], ';')}"
    ),
    "titles and dashes": "".join(
        f">{group} 3\n" + each_region(lambda n, _: f"{n} - {joined(NEAR[n], ', ')}", names)
        for group, names in MEMBERS.items()
    ),
    "titles and colons": "\n".join(
        f"[{group}]\n" + each_region(lambda n, _: f"{n}: {joined(NEAR[n], ', ')}", names)
        for group, names in MEMBERS.items()
    ),
    "markdown": "# Board\n\nSome words, and more.\n\n"
    + "\n".join(
        f"## {group}\n\n| City | Connections |\n|---|---|\n"
        + each_region(lambda n, _: f"| {n} | {joined(NEAR[n], ', ')} |", names)
        for group, names in MEMBERS.items()
    ),
    "three parts": "0;West;5\n1;East;2\n\n"
    + each_region(lambda n, at: f"{at - 1};{n};{int(at > 3)}")
    + "\n"
    + each_border(lambda a, b, _: f"{NAMES.index(a)};{NAMES.index(b)}"),
    "a module": "module.exports = "
    + str(records(lambda n, _: {"name": n, "loc": "3.5,4", "color": GROUPS[n], "adj": NEAR[n]})),
    "keyed by id": {
        str(at): {"id": at, "name": n, "adjacencies": ids(n), "homeContinent": GROUPS[n]}
        for at, n in enumerate(NAMES, 1)
    },
    "slugs": {
        "territories": {n.lower(): {"name": n, "continentId": GROUPS[n][0]} for n in NAMES},
        "adjacency": {n.lower(): [it.lower() for it in NEAR[n]] for n in NAMES},
        "continents": {group[0]: {"name": group, "bonus": 2} for group in MEMBERS},
    },
    "in Portuguese": {
        "continentes": [
            {"nome": group, "paises": [{"nome": n, "vizinhos": NEAR[n]} for n in names]}
            for group, names in MEMBERS.items()
        ]
    },
    "players beside": {
        "players": [
            {"name": "Ann", "territories": NAMES[::2]},
            {"name": "Ben", "territories": NAMES[1::2]},
        ],
        "zonas": MEMBERS,
        "fronteras": NEAR,
    },
    "tuples": keyed(lambda n: [GROUPS[n], NEAR[n]]),
}
PRICED = {
    "alternating": "6\n"
    + each_region(lambda n, _: f"{n} " + joined((f"{o} {cost(n, o)}" for o in NEAR[n]), " ")),
    "in brackets": each_region(
        lambda n, _: f"{n}: " + joined(f"{o}({cost(n, o)})" for o in NEAR[n])
    ),
    "in a cell": "city,roads\n"
    + each_region(lambda n, _: f"{n}," + joined((f"{o}:{cost(n, o)}" for o in NEAR[n]), ";")),
    "route ids": "routeId,cityA,cityB,length\n"
    + each_border(lambda a, b, c: f"{a}_{b},{a},{b},{c}"),
    "cost between": each_border(lambda a, b, c: f"{a},{c},{b}"),
    "flags after": each_border(lambda a, b, c: f"{a},{b},{c},false,0"),
    "in Polish": "skąd;dokąd;długość\n" + each_border(lambda a, b, c: f"{a};{b};{c}"),
    "printed tuples": each_border(lambda a, b, c: f"('{a}', '{b}', {c}),"),
    "hyphens": each_border(lambda a, b, c: f"{a}-{b}: {c}"),
    "ends in a list": [
        {"id": f"{a}~{b}", "cities": [a, b], "length": cost(a, b), "tunnel": False, "wilds": 0}
        for a, b in PAIRS
    ],
    "tickets beside": {
        "tickets": [{"from": a, "to": b, "points": 9} for a in NAMES[:3] for b in NAMES[3:]],
        "routes": [{"from": a, "to": b, "length": cost(a, b)} for a, b in PAIRS],
    },
    "scores beside": [
        {"start": a, "end": b, "score": 7, "wagonNumber": cost(a, b), "locomotive": 0}
        for a, b in PAIRS
    ],
    "nodes and odd edges": {
        "nodes": records(lambda n, at: {"id": at * 10, "name": n}),
        "edges": [
            {"u": NAMES.index(a) * 10 + 10, "v": NAMES.index(b) * 10 + 10, "w": cost(a, b)}
            for a, b in PAIRS
        ],
    },
    "within each city": records(
        lambda n, _: {
            "name": n,
            "routes": [{"from": n, "to": o, "len": cost(n, o)} for o in NEAR[n]],
        }
    ),
}


def read(shape):
    text = shape if isinstance(shape, str) else json.dumps(shape)
    board = heard(text)[0]
    roles = {it.name: it.role for it in board.reading.columns}
    assert read_map(source(text), columns=roles) == board, "as the page would confirm it"
    assert (set(board.names), board.file_findings) == (set(NAMES), ())
    assert not any(border.one_way for border in board.borders)
    return board, {tuple(sorted((it.source, it.target))): it.cost for it in board.borders}


@pytest.mark.parametrize("shape", PLAIN)
def test_the_borders_are_found(shape):
    board, costs = read(PLAIN[shape])
    assert (costs, board.continents) == (dict.fromkeys(PAIRS, 1), {})


@pytest.mark.parametrize("shape", GROUPED)
def test_the_continents_are_found(shape):
    board, costs = read(GROUPED[shape])
    assert (costs, continents(board)) == (dict.fromkeys(PAIRS, 1), GROUPS)


@pytest.mark.parametrize("shape", PRICED)
def test_the_costs_are_found(shape):
    assert read(PRICED[shape])[1] == COSTS


@pytest.mark.parametrize(
    "text",
    [
        "A,B,2,red,blue\nB,C,1,red,",
        "from,to,length,colours\nA,B,2,red|blue\nB,C,1,red",
        "- {from: A, to: B, length: 2, colour: [red, blue]}\n"
        "- {from: B, to: C, length: 1, colour: [red]}",
        "- {a: A, b: B, length: 2, ways: [{color: red}, {color: blue}]}\n"
        "- {a: B, b: C, length: 1, ways: [{color: red}]}",
        "A: {B: [[2, red], [2, blue]]}\nB: {A: [[2, red], [2, blue]], C: [[1, red]]}\n"
        "C: {B: [[1, red]]}",
    ],
)
def test_a_double_route_keeps_both_tracks(text):
    assert routes(read_map(source(text))) == "A-B 2 blue, A-B 2 red, B-C red"


def test_two_columns_of_colours_are_not_taken_for_the_ends():
    second = ["Red", "N/A", "N/A"]
    rows = [f"{900 + at * 7} {at} {(at + 1) % 12} 40 Red {second[at % 3]}" for at in range(12)]
    board = read_map(source("\n".join(rows)))
    assert (len(board.regions), len(board.pairs), len(board.borders)) == (12, 12, 16)


@pytest.mark.parametrize(
    "text",
    [
        "stop,taxi,bus\n1,2;3,3\n2,1;3,\n3,1;2,1",
        '{"taxi": {"1": [2, 3], "2": [1, 3], "3": [1, 2]}, "bus": {"1": [3], "3": [1]}}',
        '{"taxi": [[1, 2], [2, 3], [3, 1]], "bus": [[1, 3]]}',
        '[{"id": 1, "taxi": [2, 3], "bus": [3]}, {"id": 2, "taxi": [1, 3], "bus": []},'
        '{"id": 3, "taxi": [1, 2], "bus": [1]}]',
        "taxi\n1 2\n2 3\n3 1\nbus\n1 3",
    ],
)
def test_route_types_may_be_headings_keys_or_titles(text):
    assert routes(heard(text)[0]) == "1-2 taxi, 1-3 bus, 1-3 taxi, 2-3 taxi"
