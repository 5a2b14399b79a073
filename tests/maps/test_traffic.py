import csv
import math
import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import map_of, saved_forms, source

from ludometry import InputError
from ludometry.core.budget import Deadline
from ludometry.maps import Border, Map, Movement, Region, analyze, read_map, read_tickets
from ludometry.maps.measures import centrality
from ludometry.maps.model import Coast, Unit
from ludometry.maps.network import network_of

RAILS = """from,to,cost,colour
Denver,El Paso,4,red
Denver,Omaha,4,grey
Denver,Omaha,4,blue
Omaha,Kansas City,1,grey
Kansas City,El Paso,7,green
Miami,Key West,2,grey
"""
DECK = [("Denver", "El Paso", 4), ("Kansas City", "Omaha", 1.5)]
GRAPHS = (
    st.integers(2, 14),
    st.integers(0, 999),
    st.booleans(),
    st.sampled_from([(1,), (1, 2, 3), (0, 1, 2)]),
)


@pytest.fixture(scope="module")
def rails():
    return read_map(source(RAILS))


def random_graph(size, seed, directed, costs):
    """Many are in pieces. The price makes a free border count only in a tie."""
    graph, dice = nx.gnp_random_graph(size, 2.5 / size, seed, directed), random.Random(seed)
    for edge in graph.edges.values():
        edge["weight"] = dice.choice(costs)
        edge["price"] = 100 * edge["weight"] or 1
    return graph


def ends_of(border):
    return frozenset(map(int, border.regions))


@given(*GRAPHS)
def test_the_betweenness_of_borders_agrees_with_networkx(size, seed, directed, costs):
    graph, expected = random_graph(size, seed, directed, costs), Counter()
    by_arc = nx.edge_betweenness_centrality(graph.to_directed(), normalized=False, weight="price")
    for arc, betweenness in by_arc.items():
        expected[frozenset(arc)] += betweenness / 2
    board, movement = map_of(graph), Movement(weighted=len(costs) > 1)
    found = analyze(board, movement=movement)
    assert len(found.traffic) == found.borders
    assert {ends_of(each): each.betweenness for each in found.traffic} == pytest.approx(expected)
    compiled = centrality.measure(network_of(board, movement), 600, compiled=True).traffic
    assert compiled.tolist() == pytest.approx([expected[ends_of(each)] for each in found.traffic])


@given(*GRAPHS)
def test_tickets_agree_with_listing_every_shortest_path(size, seed, directed, costs):
    graph, dice = random_graph(size, seed, directed, costs), random.Random(seed)
    deck = [dice.sample(range(size), 2) for _ in range(5)]
    wanted, lengths = Counter(), []
    for ends in deck:
        has_path = nx.has_path(graph, *ends)
        paths = list(nx.all_shortest_paths(graph, *ends, "price")) if has_path else []
        lengths.append(nx.path_weight(graph, paths[0], "weight") if paths else None)
        for step in (step for path in paths for step in pairwise(path)):
            wanted[frozenset(step)] += 1 / len(paths)
    found = analyze(map_of(graph), tickets=[tuple(map(str, ends)) for ends in deck])
    assert [ticket.length for ticket in found.deck.tickets] == lengths
    for border in found.traffic:
        assert border.tickets == pytest.approx(wanted[ends_of(border)])
    network = network_of(found.map, Movement(weighted=len(costs) > 1))
    long, crossing = centrality.follow(network, deck, Deadline(600), compiled=True)
    assert long.tolist() == [math.inf if each is None else each for each in lengths]
    assert crossing.tolist() == pytest.approx([border.tickets for border in found.traffic])


@pytest.mark.long
def test_regions_past_the_range_of_16_bits_are_told_apart():
    network = network_of(map_of(nx.cycle_graph(70_000)))
    long, crossing = centrality.follow(network, [(0, 35_000)], Deadline(600), compiled=True)
    assert (long.tolist(), set(crossing.tolist())) == ([35_000], {0.5})


def test_a_border_of_an_impassable_region_is_listed_and_carries_nothing():
    found = analyze(
        map_of(nx.cycle_graph(4)),
        movement=Movement(blocked=["1"]),
        tickets=[("0", "2", 2), ("0", "1", 1)],
    )
    figures = {each.name: (each.betweenness, each.tickets) for each in found.traffic}
    assert figures == {"0 – 1": (0, 0), "0 – 3": (2, 1), "1 – 2": (0, 0), "2 – 3": (2, 1)}
    assert "No path: 0 – 1 cannot be completed." in str(found)


def test_a_ticket_takes_the_nearer_coast():
    coasts = Coast("north", ("Biscay",)), Coast("south", ("Lyon",))
    regions = Region("Spain", coasts=coasts), Region("Biscay"), Region("Lyon")
    borders = Border("Spain", "Biscay"), Border("Spain", "Lyon"), Border("Biscay", "Lyon")
    board = Map("Iberia", regions, borders, units={"fleet": Unit(keeps_to_coasts=True)})
    found = analyze(board, movement=Movement(unit="fleet"), tickets=[("Spain", "Lyon", 1)])
    assert [each.name for each in found.traffic if each.tickets] == ["Spain (south) – Lyon"]


def test_a_route_is_contested_if_it_has_more_tickets_than_tracks(rails):
    found = analyze(rails, tickets=[("Denver", "Kansas City", 5)] * 2)
    assert [each.name for each in found.traffic.contested()] == ["Omaha – Kansas City"]
    assert str(found).startswith(
        "Contested routes: Only Omaha – Kansas City (2 tickets for 1 track)"
    )


def test_opposite_one_way_borders_are_one_track():
    borders = Border("A", "B", 1, one_way=True), Border("B", "A", 3, one_way=True)
    assert analyze(Map("Hill", (Region("A"), Region("B")), borders)).traffic[0].tracks == 1


def test_pay_is_held_to_the_decks_own_rate():
    points = {1: 3, 2: 6, 3: 14, 4: 12, 5: 10, 6: 18}
    deck = [("0", str(end), paid) for end, paid in points.items()]
    found = analyze(map_of(nx.path_graph(7)), tickets=deck)
    assert "Pay too much: 1 ticket: 0 – 3 (14 points for a length of 3, worth 9)." in str(found)
    assert "Pay too little: 1 ticket: 0 – 5 (10 points for a length of 5, worth 15)." in str(found)


def test_past_the_budget_only_the_first_tickets_are_followed(rails, monkeypatch):
    monkeypatch.setattr(centrality, "_STEPS_WITHOUT_COMPILING", 0)
    monkeypatch.setattr("ludometry.maps.network._STEPS_AT_ONCE", 1)
    found = analyze(rails, tickets=DECK * 60, budget=1e-9)
    assert "tickets" in found.cut_short
    assert "the first 100 of 120 tickets" in str(found)


TABLE = [["From", "To", "Points"], ["Denver", "El Paso", "4"], ["Kansas City", "Omaha", "1.5"]]


@pytest.mark.parametrize(
    "text",
    [
        *saved_forms(TABLE).values(),
        "denver,EL PASO,4\nKansas_City,Omaha,1.5",
        "Stadt;Ziel;Wert\nDenver;El Paso;4\nKansas City;Omaha;1,5",
        "No,Points,City A,City B\n1,4,Denver,El Paso\n2,1.5,Kansas City,Omaha",
        "City A,City B,Length,Value\nDenver,El Paso,9,4\nKansas City,Omaha,9,1.5",
        "4,Denver,El Paso\n1.5,Kansas City,Omaha",
        "1,Denver,El Paso,4\n2,Kansas City,Omaha,1.5",
        "Denver El Paso 4\nKansas City Omaha 1.5",
        "My tickets\n\n- Denver to El Paso (4)\n- Kansas City to Omaha (1.5 points)",
        "Denver – El Paso: 4\nKansas City – Omaha: 1.5",
        "Denver-El Paso 4\nKansas City-Omaha 1.5",
        "Denver - El Paso,4\nKansas City - Omaha,1.5",
    ],
    ids=lambda text: text[:24] if isinstance(text, str) else "saved",  # A zip holds the time.
)
def test_tickets_are_read_as_people_save_them(rails, text):
    assert list(read_tickets(source(text), rails)) == DECK


def test_tickets_need_no_points_and_may_join_numbered_regions():
    board = map_of(nx.path_graph(9))
    assert read_tickets(source("1,5\n2,8"), board) == (("1", "5", None), ("2", "8", None))
    assert read_tickets(source("1 5 4\n2 8 6"), board) == (("1", "5", 4), ("2", "8", 6))
    assert "no points" in str(analyze(board, tickets=[("1", "5")]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,points\nDenver,Omaha,4\nDenvr,Omaha,4", "line 3: .* Did you mean 'Denver'"),
        ("Denvr,Omha,4\nDenver,Omaha,4", "line 1: .* Did you mean 'Denver'"),
        ("Denver to Omaha 4\nKansas Cty to Omaha 4", "line 2: .* Did you mean 'Kansas City'"),
        ("Denver,Omaha,4\nDenver,Miami,lots", "line 2: the points must be a number"),
        ("Denver,Omaha,-4", "line 1: the points for Denver – Omaha must be from 0"),
        ("Denver,Omaha,4\nDenver,,4", "line 2: this row does not name two regions"),
        ("Denver,denver,4", "line 1: .* to itself"),
        ("From,To,Points", "no tickets"),
        ("Denver,Omaha,4\n" * 11_000, "the limit is 10,000 tickets"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_ticket_is_refused_with_its_line(rails, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_tickets(source(text), rails)
    assert refusal.value.field == "tickets"


def test_the_command_draws_the_contested_routes_and_exports_the_tables(cli, write):
    tickets = write("Denver,Kansas City,5\nOmaha,Kansas City,3\nDenver,Miami,9\n", "tickets.csv")
    found = cli.json("map analyze --picture p.svg --export out", write(RAILS), "--tickets", tickets)
    assert [each["verdict"] for each in found["tickets"]] == ["in line", "too much", "no path"]
    assert "Tickets per track" in Path("p.svg").read_text()
    assert {"contested.png", "traffic.svg", "tickets.csv"} < {f.name for f in Path("out").iterdir()}
    rows = csv.DictReader(Path("out/borders.csv").read_text("utf-8-sig").splitlines())
    assert [(row["to"], float(row["tickets"]), int(row["tracks"])) for row in rows] == [
        (each["regions"][1], each["tickets"], each["tracks"]) for each in found["traffic"]
    ]


def test_ticket_to_ride(cli, corpus):
    folder = corpus / "maps/files/edgelist"
    files = folder / "ttr_usa_routes.csv", "--tickets", folder / "ttr_usa_tickets.csv"
    found = cli.json("map analyze", *files)
    assert (len(found["tickets"]), sum(each["tracks"] for each in found["traffic"])) == (30, 100)
    verdicts = Counter(each["verdict"] for each in found["tickets"])
    assert verdicts == {"in line": 25, "too much": 5}
    assert "Seattle – New York (22 points for a length of 20)" in cli("map analyze", *files).out


def test_claimed_routes_count_as_one_move_and_by_their_length_for_tickets(cli, write):
    routes = write(
        "from,to,length,colour\nA,B,5,grey\nA,B,5,grey\nB,C,4,red\nA,C,20,red\nC,D,1,red"
    )
    found = cli.json("map analyze", routes, "--tickets", write("A,C,9", "deck.csv"))
    assert (found["diameter"], found["tickets"][0]["length"]) == (2, 9)
    assert cli.json("map analyze --weighted", routes)["diameter"] == 10
