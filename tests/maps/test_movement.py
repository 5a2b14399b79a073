"""Movement, values and homes, against NetworkX and brute force."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import source

from ludometry import InputError
from ludometry.maps import (
    Border,
    Map,
    Movement,
    Region,
    analyze,
    check,
    fairest_starts,
    find_pattern,
    judge_starts,
    narrowest_front,
    paths_from,
    read_map,
)
from ludometry.maps.fairness.starts import faction_starts
from ludometry.maps.model import Canal

ISTHMUS = """
ludometry-map: 2
name: Isthmus
units:
  army: {terrains: [land, coast, hills], entering: {hills: 3}}
  fleet: {terrains: [coast, water], keeps-to-coasts: yes}
canals:
  Cut: {ends: [North Sea, South Sea], banks: [Neck]}
regions:
  North Sea: {terrain: water}
  South Sea: {terrain: water}
  Neck:
    terrain: coast
    value: 2
    coasts: {north: [North Sea], south: [South Sea]}
  West: {owner: Red, value: 1}
  Ridge: {terrain: hills, owner: Red}
  East: {owner: Blue, value: 1}
  Desert: {impassable: yes, value: 9}
borders:
  - [North Sea, Neck]
  - [South Sea, Neck]
  - [North Sea, South Sea]
  - [West, Neck]
  - [West, Ridge]
  - [Neck, East]
  - [Ridge, Desert]
  - [Desert, East]
"""


@pytest.fixture(scope="module")
def isthmus():
    return read_map(source(ISTHMUS, "isthmus.yaml"))


def random_map(seed, size=11):
    dice = random.Random(seed)
    regions = [
        Region(
            str(number),
            terrain=dice.choice([None, "forest", "water"]),
            impassable=number > 3 and dice.random() < 0.25,
            value=dice.choice([None, 0.5, 1, 3, -1]) if number else 2,
        )
        for number in range(size)
    ]
    borders = [
        Border(
            *dice.sample([a.name, b.name], 2), dice.choice([1, 2.5]), one_way=dice.random() < 0.2
        )
        for a, b in combinations(regions, 2)
        if dice.random() < 0.35
    ]
    return Map("random", tuple(regions), tuple(borders))


def plain_graph(board, movement):
    graph = nx.DiGraph()
    graph.add_nodes_from(
        each.name for each in board.regions if movement.through or not each.impassable
    )
    for border in board.borders:
        ends = [(border.source, border.target), (border.target, border.source)]
        for tail, head in ends[: 1 if border.one_way and not movement.two_way else 2]:
            entering = movement.entering.get(board.region(head).terrain or "land", 1)
            if tail in graph and head in graph:
                graph.add_edge(
                    tail, head, weight=entering * (border.cost if movement.weighted else 1)
                )
    return graph


@settings(max_examples=40)
@given(st.integers(0, 9999), st.booleans(), st.booleans(), st.booleans(), st.sampled_from([1, 1.5]))
def test_figures_under_any_movement_agree_with_networkx(seed, two_way, weighted, through, cost):
    board = random_map(seed)
    entering = {board.regions[0].terrain or "land": cost}
    movement = Movement(two_way=two_way, weighted=weighted, through=through, entering=entering)
    graph = plain_graph(board, movement)
    found = analyze(board, movement=movement)
    between = nx.betweenness_centrality(graph, normalized=False, weight="weight")
    normalised = nx.betweenness_centrality(graph, weight="weight")
    assert set(found.impassable) == set(board.names) - set(graph)
    assert (found.borders, len(found.regions)) == (len(board.pairs), len(board.regions))
    assert found.components == nx.number_weakly_connected_components(graph)
    for region in found.regions:
        reached = (
            nx.single_source_dijkstra_path_length(graph, region.name)
            if region.name in graph
            else {}
        )
        mean = sum(reached.values()) / (len(reached) - 1) if len(reached) > 1 else None
        assert region.mean_distance == pytest.approx(mean)
        assert region.betweenness == pytest.approx(between.get(region.name, 0) / 2)
        assert region.betweenness_normalised == pytest.approx(normalised.get(region.name, 0))


def plain_shares(board, graph, homes):
    distances = [nx.multi_source_dijkstra_path_length(graph, own) for own in homes]
    shares = [Fraction(0)] * len(homes)
    for region in board.regions:
        reached = {
            side: row[region.name] for side, row in enumerate(distances) if region.name in row
        }
        nearest = [side for side in reached if reached[side] == min(reached.values())]
        for side in nearest:
            shares[side] += Fraction(region.value or 0) / len(nearest)
    return shares


@settings(max_examples=25)
@given(st.integers(0, 9999))
def test_shares_by_value_agree_with_brute_force(seed):
    board = random_map(seed, 9)
    graph = plain_graph(board, Movement(weighted=True))
    homes = [["0", "1"], ["2"], ["3"]]
    assert list(judge_starts(board, homes, by="value").shares) == plain_shares(board, graph, homes)
    linked = [name for name in graph if graph.degree(name)]
    if len(linked) >= 3:
        every = (plain_shares(board, graph, [[a], [b], [c]]) for a, b, c in combinations(linked, 3))
        best = fairest_starts(board, 3, apart=0, by="value")
        assert (best.spread, best.proven_optimal) == (min(max(s) - min(s) for s in every), True)


def test_an_army_goes_round_what_is_impassable_and_pays_for_hills(isthmus):
    army = Movement(unit="Army")
    assert paths_from(isthmus, "East", movement=army).distances == {
        "Neck": 1,
        "West": 2,
        "Ridge": 5,
    }
    assert paths_from(isthmus, "East", movement=replace(army, through=True)).distances["Ridge"] == 4
    found = analyze(isthmus, movement=army)
    assert (len(found.regions), found.borders, found.impassable) == (4, 3, ())
    assert "a move of the army" in str(found)


def test_an_impassable_region_is_no_piece_and_makes_chokepoints(isthmus):
    found = analyze(isthmus)
    assert (found.components, found.impassable, found.to_dict()["total_value"]) == (
        1,
        ("Desert",),
        13,
    )
    assert found.digest.cut_regions == ["Neck", "West"]
    assert narrowest_front(isthmus, "Ridge", "East").borders == (("West", "Ridge"),)
    assert "Desert" not in found.digest.easy_to_surround


def test_a_fleet_cannot_cross_from_coast_to_coast(isthmus):
    fleet = Movement(unit="fleet")
    assert paths_from(isthmus, "neck (north)", movement=fleet).distances["Neck (south)"] == 3
    with pytest.raises(InputError, match=r"which coast: Neck \(north\) or Neck \(south\)"):
        paths_from(isthmus, "Neck", movement=fleet)
    starts = judge_starts(isthmus, ["North Sea", "South Sea"], movement=fleet, by="value")
    assert (starts.shares, starts.region_shares) == ((1, 1), (Fraction(3, 2), Fraction(3, 2)))


@pytest.mark.parametrize(
    ("canals", "is_open"),
    [
        ({}, True),
        ({"closed": ["cut"]}, False),
        ({"closed": "all"}, False),
        ({"canal_holders": ["Blue"]}, False),
        ({"canal_holders": ["Blue", "Red"]}, True),
    ],
)
def test_a_canal_is_open_unless_closed_or_held_by_others(canals, is_open):
    board = read_map(source(ISTHMUS.replace("value: 2", "owner: Red"), "isthmus.yaml"))
    found = paths_from(board, "North Sea", movement=Movement(unit="fleet", **canals))
    assert ("South Sea" in found.distances) == is_open


def test_a_map_with_water_has_an_army_and_a_fleet():
    board = read_map("cthulhu-wars-3p")
    sizes = [
        len(analyze(board, movement=Movement(unit=unit)).regions) for unit in ("army", "fleet")
    ]
    assert sizes == [7, 6]


def test_a_check_says_what_a_unit_cannot_reach():
    board = read_map("diplomacy")
    found = check(board, movement=Movement(unit="army")).findings
    assert sorted((each.kind, len(each.regions)) for each in found) == [
        ("unreachable", 2),
        ("unreachable", 6),
    ]
    assert not check(board).findings


def test_a_pattern_is_sought_where_pieces_can_go(isthmus):
    square = Map("square", tuple(map(Region, "abcde")), tuple(map(Border, "abcde", "bcdea")))
    assert find_pattern(square, isthmus).regions
    assert not find_pattern(square, isthmus, movement=Movement()).regions


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"unit": "tank"}, "no unit 'tank'. It has: army and fleet"),
        ({"entering": {"swamp": 2}}, "no terrain 'swamp'"),
        ({"entering": {"hills": 0}}, "must cost more than 0"),
        ({"closed": ["Suez"]}, "no canal 'Suez'"),
        ({"canal_holders": ["Green"]}, "no faction 'Green'"),
        ({"blocked": ["East"]}, "East is impassable"),
        ({"unit": "fleet"}, "East cannot be entered"),
    ],
)
def test_a_movement_that_does_not_fit_the_map_says_why(isthmus, fields, message):
    with pytest.raises(InputError, match=message):
        paths_from(isthmus, "East", movement=Movement(**fields))


def test_homes_count_together_and_a_choice_stays_a_choice(isthmus):
    (found,) = faction_starts(isthmus)
    assert (found.starts, found.homes) == (("Red", "Blue"), (("West", "Ridge"), ("East",)))
    assert (found.shares, found.neutral_shares) == ((Fraction(7, 2), Fraction(5, 2)), (1, 1))
    assert found.holders["Desert"] == ()
    choosing = ISTHMUS.replace("terrain: water", "terrain: water, start: Blue")
    ways = faction_starts(read_map(source(choosing, "isthmus.yaml")))
    assert [way.homes[0] for way in ways] == [("North Sea", "East"), ("South Sea", "East")]


def test_a_capital_in_enemy_hands_is_no_start():
    taken = ISTHMUS.replace("East: {", "East: {start: Red, ").replace(
        "West: {", "West: {start: Red, "
    )
    (found,) = faction_starts(read_map(source(taken, "isthmus.yaml")))
    assert found.homes == (("West", "Ridge"), ("East",))


def test_overlapping_bonuses_each_have_their_entries():
    regions = (
        Region("a", continent="X"),
        Region("b", continent="X", also_in=("Y",)),
        Region("c", continent="Y"),
    )
    board = Map("line", regions, (Border("a", "b"), Border("b", "c")), {"X": 1, "Y": 2})
    found = analyze(board).digest.continents
    assert [(each.name, each.regions, each.entries) for each in found] == [
        ("X", 2, ("b",)),
        ("Y", 2, ("b",)),
    ]


def test_the_command_takes_a_movement_and_joint_homes(cli, tmp_path):
    file = tmp_path / "isthmus.yaml"
    file.write_text(ISTHMUS)
    paths = cli.json("map paths --unit army --enter hills=1.5", file, "West")
    assert {each["name"]: each["distance"] for each in paths["regions"]}["Ridge"] == 1.5
    starts = cli.json("map starts --starts West+Neck,East --by value", file)
    assert (starts["starts"], starts["shares"]) == (["West + Neck", "East"], [3, 1])
    assert "as TERRAIN=COST" in cli.refusal("map analyze --enter hills", file)
    assert "--regions" in cli.refusal("map starts risk --players 2 --by value")


def test_diplomacys_powers_have_the_known_shares_of_the_neutral_centres():
    (found,) = faction_starts(read_map("diplomacy"))
    sixths = {
        name: 6 * share for name, share in zip(found.starts, found.neutral_shares, strict=True)
    }
    assert sixths == {
        "England": 2,
        "Turkey": 8,
        "Italy": 8,
        "Austria": 11,
        "Russia": 12,
        "France": 14,
        "Germany": 17,
    }
    assert "Germany is nearest to 2.83 and England to 0.33" in str(found)


def test_a_misspelt_canal_is_refused_with_the_canals_alone():
    board = replace(read_map("risk"), canals={"Suez": Canal(("Egypt", "Middle East"))})
    with pytest.raises(InputError, match=r"It has: Suez\.$"):
        Movement(closed="Sues").usable(board)
