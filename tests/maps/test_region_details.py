"""Values, owners, impassables and overlapping continents, in the formats that are not ours."""

import json
from dataclasses import replace

import networkx as nx
import pytest
from graph_reading import heard, quietly
from support import source

from ludometry import InputError
from ludometry.core.notices import Listener, listening
from ludometry.maps import Border, Map, Region, from_networkx, read_map, to_networkx
from ludometry.maps.formats import WRITERS
from ludometry.maps.model import Canal, Coast, Unit

BOARD = Map(
    "Two",
    (
        Region("A", continent="West; far", also_in=("Süper", "x|y"), value=0, owner="Red"),
        Region("B", continent="x|y", value=2.5, impassable=True),
    ),
    (Border("A", "B"),),
    {"West; far": 2, "Süper": 5, "x|y": None},
)
DETAILS = {"value": 0, "owner": "Red", "impassable": True, "continent": ["West", "Super"]}
DETAILED = Region("A", continent="West", also_in=("Super",), value=0, owner="Red", impassable=True)


def said_by(work):
    notices = []
    with listening(Listener(on_notice=notices.append)):
        result = work()
    return result, "\n".join(map(str, notices))


def with_table(table, board="A,B"):
    return said_by(lambda: read_map(source(board), regions=source(table)))


@pytest.mark.parametrize("ending", ["graphml", "gexf"])
def test_details_survive_a_graph_file(ending):
    text, said = said_by(lambda: WRITERS[ending](BOARD))
    assert (quietly(text), said) == (BOARD, "")


def test_details_survive_networkx_and_its_json():
    graph = to_networkx(BOARD)
    assert from_networkx(graph) == BOARD
    assert quietly(json.dumps(nx.node_link_data(graph))) == BOARD


@pytest.mark.parametrize(
    "text",
    [
        'graph { A [value=0, owner=Red, impassable=true, continent=West, also_in="Super"]; A--B }',
        json.dumps({"nodes": [{"id": "A", **DETAILS}, {"id": "B"}], "links": [["A", "B"]]}),
        json.dumps(
            {
                "type": "FeatureCollection",
                "features": [
                    {"properties": {"name": "A", "neighbours": ["B"], **DETAILS}},
                    {"properties": {"name": "B", "neighbours": ["A"]}},
                ],
            }
        ),
        "region,neighbours,value,owner,impassable,continent,also in\nA,B,0,Red,yes,West,Super\nB,A",
    ],
    ids=["dot", "node-link", "geojson", "neighbours"],
)
def test_details_are_read_as_people_write_them(text):
    assert quietly(text).regions == (DETAILED, Region("B"))


def test_a_value_that_is_no_number_does_not_stop_a_graph():
    board, said = heard("graph { A [value=high]; B [value=3]; A -- B }")
    assert [region.value for region in board.regions] == [None, 3]
    assert "the 'value' of 1 node is no number, as 'high'" in said


def test_the_value_that_networkx_gives_cytoscape_is_none_of_ours():
    data = nx.cytoscape_data(nx.path_graph(3))
    assert quietly(json.dumps(data)).total_value == 0
    data["elements"]["nodes"][0]["data"]["value"] = 7
    assert quietly(json.dumps(data)).total_value == 7 + 1 + 2


@pytest.mark.parametrize(
    ("ending", "lost"),
    [
        ("graphml", "GraphML does not keep the map's coasts, units or canals."),
        ("gexf", "GEXF does not keep the map's coasts, units or canals."),
        ("csv", "continents, values, marks of impassable regions, coasts, units or canals."),
    ],
)
def test_a_writer_says_what_it_cannot_keep(ending, lost):
    board = replace(
        BOARD,
        regions=(Region("A", coasts=(Coast("north", ("B",)),)), BOARD.regions[1]),
        continents={"x|y": None},
        units={"army": Unit()},
        canals={"Kiel": Canal(("A", "B"))},
    )
    assert lost in said_by(lambda: WRITERS[ending](board))[1]
    assert said_by(lambda: WRITERS[ending](read_map(source("A,B"))))[1] == ""


@pytest.mark.parametrize(
    "table",
    [
        "Name;Production;Owner;Impassable;Continent;Also in\nA;0;Red;x;West;Super",
        json.dumps({"A": DETAILS}),
        json.dumps([{"name": "A", **DETAILS}], indent=1),
    ],
)
def test_a_table_of_regions_gives_details(table):
    board, said = with_table(table)
    assert (board.regions, said) == ((DETAILED, Region("B")), "")


def test_a_table_adds_a_further_continent_to_the_one_that_a_region_has():
    board, _ = with_table("name,also_in\nA,Ports\nB,Ports", "graph { A [continent=West]; A -- B }")
    assert [region.continents for region in board.regions] == [("West", "Ports"), ("Ports",)]


def test_a_zero_or_a_no_in_a_table_counts_and_an_empty_cell_does_not():
    board = "graph { node [value=4, impassable=yes]; A -- B }"
    changed, _ = with_table("name,value,impassable\nA,0,no\nB,,", board)
    assert [(each.value, each.impassable) for each in changed.regions] == [(0, False), (4, True)]


@pytest.mark.parametrize(
    ("table", "position", "is_turned"),
    [
        ('{"A": [0.25, 0.75], "B": [0.5, 0]}', (0.25, -0.75), True),
        ('{"A": [-87.6, 41.9]}', (-87.6, -41.9), True),
        ('{"A": [25, 75]}', (25, 75), False),
        ('{"A": [25.3, 750.1]}', (25.3, 750.1), False),
        ('{"A": {"x": 0.25, "y": 0.75}}', (0.25, 0.75), False),
        ('[{"city": "A", "lat": 41.9, "lng": -87.6}]', (-87.6, -41.9), False),
        ('[["A", 25, 75]]', (25, 75), False),
    ],
)
def test_points_in_json_stand_the_right_way_up(table, position, is_turned):
    board, said = with_table(table)
    assert (board.region("A").position, "grow upwards" in said) == (position, is_turned)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,value\nA,1\nB,much", "line 3: a value must be a number, not 'much'"),
        ("name,impassable\nA,perhaps", "line 2: impassable must be yes or no"),
        ('{"A": [1, 2],\n"B": 3}', r"line 2: a region needs \[x, y\]"),
        ('{"A": [1, 2],\n"B": [0.3, "up"]}', "line 2: y must be a number"),
    ],
)
def test_a_bad_cell_is_refused_with_its_line(table, message):
    with pytest.raises(InputError, match=message):
        with_table(table)


def test_the_cities_of_ticket_to_ride_have_north_at_the_top(corpus):
    folder = corpus / "maps/files/edgelist"
    board = read_map(folder / "ttr_usa_routes.csv", regions=folder / "ttr_usa_city_locations.json")
    assert all(region.position for region in board.regions)
    assert max(board.regions, key=lambda region: region.position[1]).name == "Miami"
