"""GeoJSON and node-link JSON, as programs write them."""

import json

import networkx as nx
import pytest
from graph_reading import continents, heard, quietly, routes
from support import source

from ludometry import InputError
from ludometry.maps import from_networkx, read_map


def feature(kind, coordinates, **properties):
    geometry = kind and {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def box(west, east, **properties):
    ring = [[west, 0], [east, 0], [east, 10], [west, 10], [west, 0]]
    return feature("Polygon", [ring], **properties)


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


@pytest.mark.parametrize(
    ("one", "other"),
    [((170, 180), (-180, -170)), ((170, 190), (-170, -160)), ((170, 179.99999), (-180, -170))],
)
def test_regions_border_across_the_antimeridian(one, other):
    board = quietly(collection(box(*one, name="West"), box(*other, name="East")))
    assert (routes(board), board.wraps) == ("East-West", True)


def test_a_flat_map_that_is_wider_than_the_world_does_not_wrap():
    board = quietly(
        collection(box(-200, -99, name="A"), box(-99, 99, name="B"), box(99, 200, name="C"))
    )
    assert (routes(board), board.wraps) == ("A-B, B-C", False)


@pytest.mark.parametrize(
    "listing",
    [["ES", "AD"], "spa, and", "Spain; Andorra", '[ "ES", "AD" ]', "(2:ES,AD)", [2.0, 3]],
    ids=str,
)
def test_neighbours_are_listed_by_name_id_or_any_telling_property(listing):
    text = collection(
        box(0, 1, name="France", iso="FRA", fid=1, rank=2, NEIGHBORS=listing) | {"id": "FR"},
        box(5, 6, name="Spain", iso="SPA", fid=2, rank=2, NEIGHBORS=[]) | {"id": "ES"},
        box(8, 9, name="Andorra", iso="AND", fid=3, rank=3, NEIGHBORS="") | {"id": "AD"},
    )
    assert routes(quietly(text)) == "Andorra-France, France-Spain"


def test_a_feature_needs_no_shape_if_it_lists_its_neighbours():
    text = collection(
        box(0, 1, name="A", borders=["B"]), feature(None, None, name="B", borders=["A"])
    )
    assert routes(quietly(text)) == "A-B"


TOWNS = [feature("Point", [x, 5], name=name) for name, x in (("A", 0), ("B", 10), ("C", 20))]
ROAD = feature("LineString", [[0.3, 5.2], [4, 9], [9.9, 5]], cost=3, route="road")
PAIR = [box(0, 10, name="A"), box(10, 20, name="B")]


def test_lines_join_the_points_at_their_ends():
    board = quietly(collection(*TOWNS, ROAD))
    assert (routes(board), board.region("C").position) == ("A-B 3 road", (20, -5))


@pytest.mark.parametrize(
    ("features", "expected", "notice"),
    [
        ([*PAIR, feature(None, None, name="Oz"), ROAD], "A-B", "no polygon: Oz and no. 4"),
        ([*TOWNS, feature("LineString", [[0, 5], [5, 5]])], "", "1 line with an end at no point"),
        ([PAIR[0], box(10.05, 20, name="B")], "", "thin gap leaves no border at A–B"),
        ([PAIR[0], box(15, 20, name="B")], "", "no two polygons touch"),
        ([PAIR[0], box(170, -170, name="B")], "A-B", "B runs the long way round"),
        ([box(0, 1, name="A", neighbours=["B"]), PAIR[1]], "A-B", "no list for B"),
        ([box(0, 1, fill="#f00"), box(1, 2, fill="#0f0")], "1-2", "so they are numbered"),
        ([box(0, 1, fid=1, Provinz="A"), box(1, 2, fid=2, Provinz="B")], "A-B", "their 'provinz'"),
        (
            [
                box(0, 1, GID="x", NAME_0="Z", NAME_1="A"),
                box(1, 2, GID="y", NAME_0="Z", NAME_1="B"),
            ],
            "A-B",
            "named by their 'name 1'",
        ),
    ],
    ids=range(9),
)
def test_what_geojson_leaves_in_doubt_is_said(features, expected, notice):
    board, said = heard(collection(*features))
    assert routes(board) == expected
    assert notice in said


@pytest.mark.parametrize("write", [nx.node_link_data, nx.adjacency_data, nx.cytoscape_data])
@pytest.mark.parametrize(
    ("kind", "expected"),
    [(nx.Graph, "1-2 4, 2-3"), (nx.MultiGraph, "1-2 4, 2-3"), (nx.DiGraph, "1>2 4, 2>3")],
)
def test_the_json_that_networkx_writes_is_read(write, kind, expected):
    graph = kind([(1, 2, {"weight": 4}), (2, 3, {})])
    assert routes(quietly(json.dumps(write(graph)))) == expected


@pytest.mark.parametrize("write", [nx.node_link_data, nx.adjacency_data, nx.cytoscape_data])
def test_a_multigraph_keeps_edges_that_are_alike(write):
    graph = nx.MultiGraph(["ab", "ab"])
    assert routes(quietly(json.dumps(write(graph)))) == "a-b, a-b"
    assert routes(from_networkx(graph)) == "a-b, a-b"


IDS = [{"id": "a"}, {"id": "b"}, {"id": "c"}]
NAMED = [{"name": "a"}, {"name": "b"}, {"name": "c"}]


def links(*pairs):
    return [{"source": one, "target": other} for one, other in pairs]


@pytest.mark.parametrize(
    "data",
    [
        {"nodes": IDS, "links": links((0, 1), (1, 2))},
        {"nodes": NAMED, "links": links((0.0, 1.0), (1.0, 2.0))},
        {"nodes": NAMED, "links": links("ab", "bc")},
        {"nodes": IDS, "links": links(IDS[:2], IDS[1:])},
        {"nodes": ["a", "b", "c"], "edges": [["a", "b"], ["b", "c"]]},
        {"nodes": IDS, "edges": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}]},
        {
            "nodes": [{"id": 1, "name": "b"}, {"id": 0, "name": "a"}, {"id": 2, "name": "c"}],
            "links": links((0, 1), (1, 2)),
        },
    ],
    ids=range(7),
)
def test_edges_refer_to_nodes_by_id_name_or_place(data):
    assert routes(quietly(json.dumps(data))) == "a-b, b-c"


def test_places_that_could_be_ids_are_announced():
    board, said = heard(json.dumps({"nodes": [{"id": 1}, {"id": 2}], "links": links((0, 1))}))
    assert routes(board) == "1-2"
    assert "no node has the id '0'" in said


def test_an_unknown_end_is_a_finding():
    board = read_map(source(json.dumps({"nodes": IDS, "links": links("ab", "bz")})))
    assert [finding.regions for finding in board.file_findings] == [("b", "z")]


def test_graphology_has_attributes_apart_and_mixed_edges():
    data = {
        "attributes": {"name": "Isles"},
        "options": {"type": "mixed"},
        "nodes": [{"key": "0", "attributes": {"label": "a"}}, {"key": "b"}, {"key": "c"}],
        "edges": [
            {"key": "e", "source": "0", "target": "b", "attributes": {"weight": 2}},
            {"source": "b", "target": "c", "undirected": True},
        ],
    }
    board = quietly(json.dumps(data))
    assert (board.name, routes(board)) == ("Isles", "a>b 2, b-c")


def test_cytoscape_has_positions_and_compound_nodes():
    elements = [
        {"data": {"id": "n", "name": "North"}},
        {"data": {"id": "a", "parent": "n"}, "position": {"x": 1, "y": 2}},
        {"data": {"id": "b"}},
        {"data": {"id": "e", "SUID": 7, "source": "a", "target": "b"}, "selected": False},
    ]
    board, _ = heard(json.dumps({"elements": elements}))
    assert (routes(board), continents(board)) == ("a-b", {"a": "North", "b": None})
    assert board.region("a").position == (1, 2)


def test_nodes_of_networkx_that_print_alike_stay_apart():
    assert len(from_networkx(nx.Graph([(1, "1")])).borders) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (collection(*TOWNS), "is no map: it needs polygons"),
        (collection(ROAD), "is no map: it needs polygons"),
        (collection(feature("Circle", [1, 2])), "feature 1 is no valid"),
        ('{"asset": {}, "nodes": [{"mesh": 0}]}', "no map was found"),
        ('{"nodes": 3, "edges": 2}', "nodes must be a list"),
        ('{"nodes": ["a"], "edges": [{"source": "a"}]}', "edge 1 needs a source and a target"),
    ],
    ids=range(6),
)
def test_json_that_is_no_map_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))
