"""Dictionaries of neighbours, and the files of Warzone and Lux."""

import json

import pytest
from graph_reading import continents, heard, quietly, routes
from support import source

from ludometry import InputError
from ludometry.maps import read_map


@pytest.mark.parametrize(
    "text",
    [
        '{"A": ["B"], "B": ["A", "C"], "C": ["B"]}',
        '{\n\t"A":["B"],\n\t"B":["A","C"],\n\t"C":["B"]\n}',
        "A: [B]\nB: [A, C]\nC: [B]",
        "---\nA:\n- B\nB:\n- A\n- C\nC:\n- B",
        "- A: [B]\n- B: [A, C]\n- C: [B]",
        '{"A": {"neighbors": ["B"]}, "B": {"neighbors": ["A", "C"]}, "C": {"neighbors": "B"}}',
        '{"A": {"B": {}}, "B": {"A": {}, "C": {}}, "C": {"B": {}}}',
        '{"A": {"B": true, "C": false}, "B": {"A": true, "C": true}, "C": {"B": true}}',
        '{"A": {"A": 0, "B": 1, "C": 0}, "B": {"A": 1, "B": 0, "C": 1}, "C": {"B": 1}}',
        "A: {north: B}\nB: {south: A, up: C}\nC: {down: B}",
        "rooms:\n  A: {exits: {door: B}}\n  B: {exits: {door: A, hatch: C}}\n  C: {exits: [B]}",
        '{"version": 2, "mine": {"A": ["B"], "B": ["A", "C"], "C": ["B"]}}',
        '{"nodes": {"A": {"adj": ["B"]}, "B": {"adj": ["A", "C"]}, "C": {"adj": ["B"]}}}',
        "regions:\n  A: [B]\n  B: [A, C]\n  C: [B]",
        "regions:\n  A: {adjacent: [B]}\n  B: {adjacent: [A, C]}\n  C: {adjacent: [B]}",
        '[{"id": 7, "name": "A", "borders": [8]}, {"id": 8, "name": "B", "borders": [7, 9]},'
        ' {"id": 9, "name": "C", "borders": ["B"]}]',
        "// My map\nexport const map = {\n A: ['B'],\n // More\n B: ['A', 'C'],\n C: ['B'],\n};",
        "BOARD = {'A': {'B'}, 'B': {'A', 'C'}, 'C': {'B'}}",
        "- {name: A, east: B, west: ~}\n- {name: B, east: C, west: A}\n- {name: C, west: B}",
        "A: {country: X, adjacentCities: [B]}\nB: {country: X, adjacentCities: [A, C]}\n"
        "C: {country: X, adjacentCities: [B]}",
        '// Mine\n{"1": {"name": "A", "adj": [2.0]}, "2": {"name": "B", "adj": [1.0, 3.0]},'
        ' "3": {"name": "C", "adj": [2.0]}}',
        "- {name: A, links: [1]}\n- {name: B, links: [0, 2]}\n- {name: C, links: [1]}",
        '{"cities": ["A", "B", "C"], "connections": [["A", "B"], {"from": "C", "to": "B"}]}',
        '{"territories": [{"id": 1, "name": "A"}, {"id": 2, "name": "B"}, {"id": 3, "name": "C"}],'
        ' "adjacency": {"1": [2], "2": [1, 3], "3": [2]}}',
    ],
)
def test_every_way_to_list_neighbours_gives_the_same_map(text):
    board, said = heard(text)
    assert (board.names, routes(board)) == (("A", "B", "C"), "A-B, B-C")
    assert board.file_findings == ()
    assert "one side" not in said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"A": {"B": 3}, "B": {"A": 3}}', "A-B 3"),
        ('{"A": {"B": 3}, "B": {"A": 5}}', "A>B 3, B>A 5"),
        ('{"1": {"2": 1, "3": 2}, "2": {"1": 1}, "3": {"1": 2}}', "1-2, 1-3 2"),
        ('{"A": [["B", 3]], "B": [{"to": "A", "distance": 3}]}', "A-B 3"),
        ('{"A": {"B": {"weight": 3, "type": "sea"}}, "B": {"A": [3, "sea"]}}', "A-B 3 sea"),
        ("A: {bus: [B], taxi: [B]}\nB: {bus: [A], taxi: [A]}", "A-B bus, A-B taxi"),
        ("A: {x: 1, y: 1, voisins: [B]}\nB: {x: 2, y: 1, voisins: [A]}", "A-B"),
        ("1: {links: [2], borderWidth: 2}\n2: {links: [1], borderWidth: 1}", "1-2"),
        ("places: [A, B]\nadjacencies: [{fromId: A, toId: B, cost: 2}]", "A-B 2"),
        ("A: [B, C]\nB: [A, C]\nC: [B]", "A-B, A>C, B-C"),
        ("A: [B, C]\nB: [C, D]", "A-B, A-C, B-C, B-D"),
        ("directed: true\ngraph: {A: [B], B: [C], C: []}", "A>B, B>C"),
        ("{'No': ['007'], '007': ['No'],}", "007-No"),
        (json.dumps({"🏰": ["B"], "B": ["🏰"]}), "B-🏰"),
    ],
)
def test_costs_types_and_directions(text, expected):
    assert routes(heard(text)[0]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "West: {bonus: 2, countries: {A: [B]}}\nEast: {bonus: 3, countries: {B: [A]}}",
        "continents:\n- {name: West, bonus: 2, territories: [{name: A, adjacent: [B]}]}\n"
        "- {name: East, bonus: 3, territories: [{name: B, adjacent: [A]}]}",
        '{"regions": [{"name": "West", "bonusTroops": 2, "cities": [{"name": "A", "adj": "B"}]},'
        '{"name": "East", "bonusTroops": 3, "territories": [{"name": "B", "adj": "A"}]}]}',
        "continents: {West: 2, East: 3}\nterritories:\n"
        "  A: {continent: West, borders: [B]}\n  B: {continent: East, borders: [A]}",
        "continents: {West: {bonus: 2, members: [A]}, East: {bonus: 3, members: [B]}}\n"
        "borders: {A: [B], B: [A]}",
        "continents: [{id: 0, name: West, bonus: 2}, {id: 1, name: East, bonus: 3}]\ncountries:\n"
        "- {name: A, continentId: 0, links: [B]}\n- {name: B, continentId: 1, links: [A]}",
    ],
)
def test_continents_may_stand_above_beside_or_within_the_regions(text):
    board = quietly(text)
    assert (continents(board), routes(board)) == ({"A": "West", "B": "East"}, "A-B")
    assert board.continents == {"West": 2, "East": 3}


def test_further_fields_are_kept_or_named():
    board = quietly(
        "A: {adjacent: [B], position: {x: 1, y: 2}, value: 3, owner: Red, flag: a.png}\n"
        "B: {adjacent: [A], x: 5, y: 6, terrain: Hills, impassable: true}"
    )
    one, other = board.regions
    assert (one.position, one.value, one.owner) == ((1, 2), 3, "Red")
    assert (other.position, other.terrain, other.impassable) == ((5, 6), "hills", True)
    assert board.reading.summary.endswith("Not used: 'flag'.")


def test_a_listed_border_with_an_unknown_end_is_reported():
    board = read_map(source("cities: [A, B]\nroads:\n- [A, B]\n- [X, B]\n- [B, Y]"))
    assert sorted(finding.line for finding in board.file_findings) == [4, 5]


def test_faults_in_json_have_their_lines():
    board = read_map(source('{"A": ["B"],\n"B": ["A",\n"Bee"],\n"A": []}'))
    found = {(finding.kind, finding.line) for finding in board.file_findings}
    assert found == {("unknown_neighbour", 3), ("repeated_name", 4)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"A": ["B"],\n"B": ["A"', "line 2: the JSON is damaged"),
        ("A: [B]\nB: [A\nC: [A]", "line 3: .*brackets"),
        ("A: {links: [B]}\nB: {links: [{to: A, cost: far}]}", "line 2: a cost must be a number"),
        (
            "continents: {W: {bonus: big, members: [A]}, E: {bonus: 1, members: [B]}}"
            "\nadj: {A: [B], B: [A]}",
            "line 1: a bonus must be a number",
        ),
        ('{"Asia": ["China"], "Europe": ["Spain"]}', "no row or record names another"),
        (
            '{"A": {"name": "A", "x": 1}, "B": {"name": "B", "x": 2}}',
            "no row or record names another",
        ),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))


def test_warzones_bonuses_overlap_in_a_games_feed_and_in_a_map_makers_commands():
    territories = [
        {"id": "1", "name": "A", "connectedTo": [2]},
        {"id": "2", "name": "B", "connectedTo": [1]},
    ]
    bonuses = [
        {"id": "1", "name": "All", "value": "5", "territoryIDs": [1, 2]},
        {"id": "2", "name": "Half", "value": "-1", "territoryIDs": [1]},
    ]
    feed = {"id": "9", "players": [], "map": {"territories": territories, "bonuses": bonuses}}
    commands = [{"command": "addTerritoryConnection", "id1": 1, "id2": 2}]
    commands += [each | {"command": "setTerritoryName"} for each in territories]
    for bonus in bonuses:
        commands.append({"command": "addBonus", "name": bonus["name"], "armies": bonus["value"]})
        commands += [
            {"command": "addTerritoryToBonus", "id": key, "bonusName": bonus["name"]}
            for key in bonus["territoryIDs"]
        ]
    board = quietly(json.dumps(feed))
    assert [region.continents for region in board.regions] == [("Half", "All"), ("All",)]
    assert (board.continents, routes(board)) == ({"All": 5, "Half": -1}, "A-B")
    assert quietly(json.dumps({"mapID": 1, "commands": commands})) == board


def test_a_lux_board_is_turned_the_right_way_up():
    board = read_map(
        source("""<luxboard><height>100</height><title>Isles</title><continent>
        <continentname>North</continentname><bonus>4</bonus>
        <country><id>0</id><name>A</name><adjoining>1,5,</adjoining><initialOwner>2</initialOwner>
        <armylocation>5,90</armylocation><polygon>0,80 9,80 9,99 </polygon></country>
        <country><id>1</id></country></continent></luxboard>""")
    )
    first = board.regions[0]
    assert (first.position, first.shape) == ((5, 10), (((0, 20), (9, 20), (9, 1)),))
    assert (board.name, board.continents, first.owner) == ("Isles", {"North": 4}, "Player 2")
    assert routes(board) == "A>1"
    assert [(each.kind, each.line) for each in board.file_findings] == [("unknown_neighbour", 3)]
