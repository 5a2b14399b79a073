"""Insights, fronts, patterns and starts, against the article and against brute force."""

import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import map_of

from ludometry import ImpossibleError
from ludometry.core.budget import Deadline
from ludometry.maps import (
    Movement,
    analyze,
    fairest_starts,
    find_pattern,
    narrowest_front,
    read_map,
    to_networkx,
)
from ludometry.maps.fairness import share_search
from ludometry.maps.formats import BUILT_IN
from ludometry.maps.measures import routes, structure
from ludometry.maps.measures.centrality import measure
from ludometry.maps.network import network_of

graphs = st.builds(
    nx.gnp_random_graph, st.integers(4, 9), st.just(0.35), st.integers(0, 9999), st.booleans()
)


# At 12 neighbours, a region's arcs no longer fit in one of the kernel's blocks of eight.
@given(
    st.integers(1, 60),
    st.sampled_from([2.5, 12]),
    st.integers(0, 999),
    st.booleans(),
    st.sampled_from([None, (0.5, 1, 1.5, 2), (0, 0.5, 1), (0, 0, 2.0**55), (0,)]),
)
def test_the_compiled_kernel_agrees_with_the_matrices(size, neighbours, seed, directed, costs):
    graph = nx.gnp_random_graph(size, neighbours / size, seed, directed)
    dice = random.Random(seed)
    for edge in graph.edges.values():
        edge["weight"] = dice.choice(costs or [1])
    network = network_of(map_of(graph), Movement(weighted=bool(costs)))
    fast, plain = measure(network, 600, compiled=True), measure(network, 600)
    for name in ("mean_distance", "betweenness", "traffic", "longest", "reached"):
        np.testing.assert_allclose(getattr(fast, name), getattr(plain, name), atol=1e-9)


def test_past_the_budget_figures_are_sampled_and_carry_their_error():
    board = map_of(nx.connected_watts_strogatz_graph(1500, 6, 0.1, seed=1))
    exact, sample = analyze(board, budget=600), analyze(board, budget=1e-9)
    assert (exact.is_exact, sample.is_exact) == (True, False)
    assert "estimates" in str(sample)
    for name, least in (("mean_distance", 0.9), ("betweenness", 0.85)):
        pairs = zip(sample.regions, exact.regions, strict=True)
        inside = [
            abs(getattr(a, name) - getattr(b, name)) <= getattr(a, f"{name}_error")
            for a, b in pairs
        ]
        assert least < np.mean(inside) < 0.995
    borders = zip(sample.traffic, exact.traffic, strict=True)
    inside = [abs(a.betweenness - b.betweenness) <= a.betweenness_error for a, b in borders]
    assert 0.94 < np.mean(inside) < 0.999


def test_the_articles_observations():
    three, five_three, three_five, five = (analyze(read_map(name)).digest for name in BUILT_IN[:4])
    assert "South Pacific" in [o.region for o in three.outliers if o.betweenness > o.expected]
    assert "Africa" in [o.region for o in five_three.outliers if o.betweenness < o.expected]
    assert ("Arabia", "East Africa") in [contrast.regions for contrast in three_five.contrasts]
    assert three.easy_to_surround == ["Australia", "Antarctica", "Europe"]
    for digest in (three, five_three, three_five, five):
        assert (digest.kinds["remote, in the way"], digest.planar) == ([], False)
        assert ("North Atlantic", "North Pacific") in digest.planar_without


def test_paths_from_north_america(cli):
    assert "22 / 12 = 1.83" in cli("map paths cthulhu-wars-3p --picture p.svg", "north america").out
    assert cli.json("map paths cthulhu-wars-3p --moves 2", "North America")["reach"] == 10
    assert analyze(read_map("cthulhu-wars-3p")).region("North America").reach == 10


def test_risks_chokepoints_and_entries():
    digest = analyze(read_map("risk")).digest
    assert (digest.cut_regions, digest.bridges) == (["Indonesia", "Siam"], [("Indonesia", "Siam")])
    assert sorted(len(continent.entries) for continent in digest.continents) == [1, 2, 3, 3, 4, 5]


def test_movement_can_be_limited(cli, write):
    assert len(cli.json("map analyze cthulhu-wars-5p --terrain water")["regions"]) == 6
    routes = write("1 2 bus\n2 3 bus\n1 3 taxi\n3 4 taxi")
    assert cli.json("map analyze --route bus", routes)["farthest_pairs"] == [["1", "3"]]
    assert "It has: bus and taxi" in cli.refusal("map analyze --route tram", routes)


def test_what_if_shows_what_changes(cli):
    found = cli.json(
        "map whatif risk --picture p.svg --add-region", "Mu,Madagascar,Western Australia"
    )
    assert (found["after"]["borders"], found["former_cut_regions"]) == (85, ["Indonesia", "Siam"])
    assert cli.json("map whatif risk --remove-border Siam,Indonesia")["after"]["components"] == 2
    assert "no border" in cli.refusal("map whatif risk --remove-border Siam,Peru")


@given(graphs)
def test_chokepoints_and_planarity_agree_with_networkx(graph):
    board, plain = map_of(graph), graph.to_undirected()
    cuts, bridges = structure.chokepoints(board)
    assert cuts == sorted(map(str, nx.articulation_points(plain)))
    assert bridges == sorted(tuple(sorted(map(str, pair))) for pair in nx.bridges(plain))
    assert structure.is_planar(network_of(board)) == nx.is_planar(plain)


def test_points_prove_a_map_planar_only_if_its_borders_do_not_cross():
    def is_flat(graph, points):
        board = map_of(graph)
        regions = (replace(it, position=at) for it, at in zip(board.regions, points, strict=True))
        board = replace(board, regions=tuple(regions))
        return structure.is_drawn_flat(board, network_of(board))

    assert is_flat(nx.complete_graph(4), [(0, 0), (4, 0), (0, 4), (1, 1)])
    assert not is_flat(nx.complete_graph(4), [(0, 0), (4, 0), (0, 4), (4, 4)])
    assert not is_flat(nx.complete_graph(5), [(x, 0) for x in range(5)])
    assert not is_flat(nx.complete_graph(5), [(0, 0)] * 5)


def test_planarity_is_tested_in_growing_parts(monkeypatch):
    monkeypatch.setattr(structure, "_BORDERS_ALWAYS_TESTED", 20)
    grid = nx.grid_2d_graph(10, 10)
    flat = network_of(map_of(grid))
    grid.add_edge((8, 8), (8, 2))
    assert structure.is_planar(flat) is True
    assert structure.is_planar(flat, Deadline(1e-9)) is None
    assert structure.is_planar(network_of(map_of(grid))) is False
    assert structure.is_planar(network_of(map_of(nx.complete_bipartite_graph(3, 3)))) is False


@given(st.integers(0, 999))
def test_a_front_found_in_many_rounds_is_the_same_and_a_hurried_one_holds(seed):
    graph = nx.gnp_random_graph(14, 0.5, seed, directed=True)
    areas = map_of(graph), ["0", "1"], ["2", "3"]
    at_once = narrowest_front(*areas)
    with patch.object(routes, "_STEPS_IN_A_FIRST_ROUND", 1):
        assert narrowest_front(*areas) == at_once
        hurried = narrowest_front(*areas, budget=1e-9)
    assert (at_once.proven_optimal, hurried.proven_optimal) == (True, False)
    assert "may be a narrower one" in str(hurried)
    closed = nx.restricted_view(graph, [], [(int(a), int(b)) for a, b in hurried.borders])
    held = nx.restricted_view(graph, [int(name) for name in hurried.regions], [])
    for rest in (closed, held):
        assert not {0, 1} & (nx.descendants(rest, 2) | nx.descendants(rest, 3))


@given(graphs, st.booleans())
def test_fronts_are_the_smallest_that_hold(graph, two_way):
    arcs = (graph.to_undirected() if two_way else graph).to_directed()
    front = narrowest_front(map_of(graph), "0", "1", movement=Movement(two_way=two_way))
    borders = [(int(a), int(b)) for a, b in front.borders]
    assert not nx.has_path(nx.restricted_view(arcs, [], borders), 1, 0)
    assert len(borders) == nx.edge_connectivity(arcs, 1, 0)
    if arcs.has_edge(1, 0):
        assert front.regions == ("0",)
    else:
        assert not nx.has_path(nx.restricted_view(arcs, map(int, front.regions), []), 1, 0)
        assert len(front.regions) == nx.node_connectivity(arcs, 1, 0)


@given(
    graphs, st.sampled_from([nx.cycle_graph(4), nx.star_graph(3), nx.bull_graph()]), st.booleans()
)
def test_pattern_search_agrees_with_vf2(graph, pattern, induced):
    matcher = nx.isomorphism.GraphMatcher(graph.to_undirected(), pattern)
    found = find_pattern(map_of(pattern), map_of(graph), mode="induced" if induced else "subgraph")
    assert found.proven
    assert bool(found.regions) == (
        matcher.subgraph_is_isomorphic() if induced else matcher.subgraph_is_monomorphic()
    )
    places = {int(node): int(place) for node, (place,) in found.regions.items()}
    assert len(set(places.values())) == len(places)
    for one, other in combinations(places, 2):
        bordering = matcher.G1.has_edge(places[one], places[other])
        if pattern.has_edge(one, other):
            assert bordering
        elif induced:
            assert not bordering


def test_no_board_holds_the_petersen_graph_even_as_a_minor(cli):
    for name in BUILT_IN[:5]:
        found = cli.json(f"map find petersen {name} --as minor")
        assert (found["found"], found["proven"]) == (False, True)
    assert cli.json("map find petersen petersen --picture p.svg")["found"]


def test_a_minor_comes_with_a_valid_witness():
    board = read_map("petersen")
    groups, graph = (
        find_pattern(map_of(nx.complete_graph(5)), board, mode="minor").regions,
        to_networkx(board),
    )
    assert len(groups) == 5
    assert all(nx.is_connected(graph.subgraph(group)) for group in groups.values())
    assert all(
        nx.cut_size(graph, a, b) and not set(a) & set(b)
        for a, b in combinations(groups.values(), 2)
    )


@given(graphs, st.integers(2, 4), st.integers(1, 3))
def test_fairest_starts_agree_with_trying_every_set(graph, players, apart):
    linked = [node for node in graph if graph.degree(node)]
    assume(len(linked) >= players)
    moves, records = nx.floyd_warshall(graph), {}
    for starts in combinations(linked, players):
        shares = dict.fromkeys(starts, Fraction(0))
        for region in graph:
            nearest = min(moves[start][region] for start in starts)
            holders = [start for start in starts if moves[start][region] == nearest < math.inf]
            shares |= {holder: shares[holder] + Fraction(1, len(holders)) for holder in holders}
        if (gap := min(min(moves[a][b], moves[b][a]) for a, b in combinations(starts, 2))) >= apart:
            records[tuple(map(str, starts))] = max(shares.values()) - min(shares.values()), -gap
    if not records:
        with pytest.raises(ImpossibleError) as refused:
            fairest_starts(map_of(graph), players, apart=apart)
        assert refused.value.code == "starts_too_close"
        return
    in_one_batch = fairest_starts(map_of(graph), players, apart=apart)
    with patch.object(share_search, "_CELLS_AT_ONCE", 1):
        set_by_set = fairest_starts(map_of(graph), players, apart=apart)
    for found in (in_one_batch, set_by_set):
        record = found.spread, -(found.min_distance or math.inf)
        assert record == records[found.starts] == min(records.values())


def test_starts_are_proven_for_six_on_risk_and_searched_on_a_large_map(cli):
    found = cli.json("map starts risk --players 6 --budget 600 --picture starts.svg")
    assert (found["spread"], found["proven_optimal"], sum(found["shares"])) == (
        0.25,
        True,
        pytest.approx(42),
    )
    large = fairest_starts(
        map_of(nx.connected_watts_strogatz_graph(300, 4, 0.1, seed=1)), 7, budget=0.5
    )
    assert (len(large.starts), sum(large.shares), large.proven_optimal) == (7, 300, False)


def test_a_faction_with_two_starts_is_judged_both_ways(cli):
    found = cli.json("map starts cthulhu-wars-3p --factions Cthulhu,windwalker")
    assert found["starts"] == ["South Pacific", "Arctic Ocean"]
    assert found["spread"] < found["alternatives"][0]["spread"]
