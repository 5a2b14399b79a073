import json
import random
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise, permutations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, map_of

from ludometry.maps import Border, Map, Movement, Region, analyze, read_map

EXPECTED = json.loads((DATA / "cthulhu-wars.json").read_text())


@pytest.mark.parametrize(
    ("board", "water"), list(zip(EXPECTED, [0.4615, 0.3529, 0.3529, 0.2857], strict=True))
)
def test_cthulhu_wars(cli, board, water):
    found, expected = cli.json(f"map analyze cthulhu-wars-{board}"), EXPECTED[board]
    for key in ("borders", "diameter", "farthest_pairs"):
        assert found[key] == expected[key]
    assert len(found["regions"]) == len(expected["regions"])
    for region in found["regions"]:
        figures = expected["regions"][region["name"]]
        assert {key: region[key] for key in figures} == pytest.approx(figures, abs=1e-6)
    assert found["terrain_shares"]["water"] == pytest.approx(water, abs=5e-5)


def test_the_articles_histogram():
    histogram = analyze(read_map("cthulhu-wars-3p")).histogram
    assert {degree: len(names) for degree, names in histogram.items()} == {
        2: 1,
        3: 2,
        4: 2,
        5: 2,
        6: 3,
        7: 2,
        8: 1,
    }
    assert histogram[6] == ["Asia", "South Atlantic", "South Pacific"]


def test_the_articles_two_small_graphs():
    assert [r.betweenness for r in analyze(map_of(nx.path_graph(3))).regions] == [0, 1, 0]
    square = analyze(map_of(nx.cycle_graph(4))).regions
    assert {(r.betweenness, r.betweenness_normalised) for r in square} == {(0.5, 0.5 / 3)}


def test_risk_and_petersen():
    risk, petersen = analyze(read_map("risk")), read_map("petersen")
    assert (len(risk.regions), risk.borders, risk.diameter) == (42, 83, 10)
    assert nx.is_isomorphic(
        nx.Graph((b.source, b.target) for b in petersen.borders), nx.petersen_graph()
    )


def cheapest_with_fewest_free_borders(graph, start, end):
    def price(path):
        costs = [graph.edges[step]["tenths"] for step in pairwise(path)]
        return sum(costs), costs.count(0)

    paths = list(nx.all_simple_paths(graph, start, end))
    least = min(map(price, paths))
    return [path for path in paths if price(path) == least]


@given(st.integers(1, 8), st.integers(0, 999), st.booleans(), st.sampled_from([0, 1]))
def test_figures_agree_with_listing_every_shortest_path(size, seed, directed, least_cost):
    graph, dice = nx.gnp_random_graph(size, 0.35, seed, directed), random.Random(seed)
    for edge in graph.edges.values():
        edge["tenths"] = dice.randint(least_cost, 3)  # 0.1 + 0.2 must tie with 0.3.
        edge["weight"] = edge["tenths"] / 10
    through, lengths = dict.fromkeys(graph, Fraction(0)), {}
    for pair in (pair for pair in permutations(graph, 2) if nx.has_path(graph, *pair)):
        paths = cheapest_with_fewest_free_borders(graph, *pair)
        lengths[pair] = nx.path_weight(graph, paths[0], "tenths") / 10
        for node in (node for path in paths for node in path[1:-1]):
            through[node] += Fraction(1, 2 * len(paths))
    found = analyze(map_of(graph), movement=Movement(weighted=True))
    for node, region in enumerate(found.regions):
        own = [length for pair, length in lengths.items() if pair[0] == node]
        assert region.mean_distance == (pytest.approx(sum(own) / len(own)) if own else None)
        assert region.betweenness == pytest.approx(float(through[node]))
    assert found.diameter == max(lengths.values(), default=0)
    farthest = {frozenset(map(str, pair)) for pair in lengths if lengths[pair] == found.diameter}
    assert sorted(map(sorted, found.farthest_pairs)) == sorted(map(sorted, farthest))
    for start, end in found.farthest_pairs:
        assert lengths[int(start), int(end)] == found.diameter


def test_the_farthest_pair_runs_the_dearer_way():
    borders = Border("A", "B", 1, one_way=True), Border("B", "A", 3, one_way=True)
    found = analyze(
        Map("Hill", (Region("A"), Region("B")), borders), movement=Movement(weighted=True)
    )
    assert "Farthest apart: B to A." in str(found)


def test_free_borders_are_borders_in_every_command(cli, write):
    grid = write("from,to,cost\nTula,Ryazan,0\nMoscow,Tula,4\nMoscow,Ryazan,4\nMoscow,Tver,3\n")
    found = cli.json("map analyze --weighted --reach 0 --report r.html", grid)
    figures = {each["name"]: (each["degree"], each["reach"]) for each in found["regions"]}
    assert figures == {"Tula": (2, 1), "Ryazan": (2, 1), "Moscow": (3, 0), "Tver": (1, 0)}
    assert (found["borders"], found["one_way"], found["diameter"]) == (4, 0, 7)
    assert "cross the fewest such borders" in cli("map analyze --weighted", grid).out
    assert "such borders" not in cli("map analyze --count-moves", grid).out
    near = cli.json("map paths --weighted --moves 0 --picture p.svg", grid, "Tula")
    assert near["regions"] == [{"name": "Ryazan", "distance": 0, "previous": "Tula"}]
    shared = cli.json("map starts --weighted --starts Tula,Ryazan", grid)
    assert (shared["shares"], shared["min_distance"]) == ([2, 2], 0)


def test_a_mean_distance_of_0_is_the_most_central():
    borders = Border("A", "B", 0, one_way=True), Border("B", "A", 2, one_way=True)
    found = analyze(
        Map("Slope", (Region("B"), Region("A")), borders), movement=Movement(weighted=True)
    )
    assert "Most central: A, at a mean distance of 0.00" in str(found)
    assert [each.name for each in found.by_closeness()] == ["A", "B"]


def test_negative_costs_are_refused_and_missing_ones_are_noted(cli, write):
    assert "costs -1" in cli.refusal("map analyze --weighted", write("from,to,cost\nA,B,-1\n"))
    [said] = cli("map analyze --weighted", write("from,to,cost\nA,B,2\n")).err.splitlines()
    assert said.startswith("Read 2 regions and 1 border")
    for command in ("analyze risk", "paths risk Peru", "starts cthulhu-wars-3p"):
        assert cli(f"map {command} --weighted").err.count("has no costs") == 1


def test_costs_with_many_digits_still_give_the_farthest_pair():
    for seed in range(20):
        graph, dice = nx.path_graph(40), random.Random(seed)
        nx.set_edge_attributes(graph, {edge: dice.random() ** 4 for edge in graph.edges}, "weight")
        found = analyze(map_of(graph), movement=Movement(weighted=True))
        assert found.farthest_pairs == (("0", "39"),)
        assert found.diameter == pytest.approx(graph.size("weight"), rel=1e-11)


def test_one_way_borders_can_be_opened(cli, write):
    ring = write("A -> B\nB -> C\nC -> A\n")
    assert cli.json("map analyze", ring)["diameter"] == 2
    opened = cli.json("map analyze --two-way", ring)
    assert (opened["diameter"], opened["one_way"]) == (1, 3)


def test_a_map_in_pieces_says_so(cli, write):
    assert "in 2 pieces" in cli("map analyze", write("from,to\nA,B\nC,D\n")).out


def test_a_mistyped_built_in_name_gets_a_suggestion(cli):
    assert "Did you mean 'petersen'" in cli.refusal("map analyze peterson")


def test_reading_and_measuring_load_no_library_that_only_other_questions_need():
    code = "import sys; from ludometry.maps import analyze, read_map; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"networkx", "matplotlib", "PIL", "scipy.spatial"}.isdisjoint(done.stdout.split())


ROAD = "".join(f"R{at},R{at + 1}\n" for at in range(6))


def test_findings_speak_of_the_main_piece_and_name_the_others(cli, write):
    file = write("Elba,Capri\nCapri,Malta\n" + ROAD)
    text = cli("map analyze", file).out
    assert "Apart from it: Elba, Capri and Malta." in text
    findings, table = text[text.index("Most central") :].split("Neighbours  Regions")
    assert findings.startswith("Most central: R3,")
    assert "Capri" not in findings
    rows = table.split("most central first")[1].strip().splitlines()[1:]
    assert [row.split()[0] for row in (rows[0], *rows[7:])] == ["R3", "Capri", "Elba", "Malta"]
    assert rows[-1].endswith("piece 2")
    assert cli.json("map analyze", file)["regions"][1]["mean_distance"] == 1
    assert cli.json("map compare risk", file)["maps"][1]["most_central"] == "R3"
    cut = cli.json("map whatif --remove-border R0,R1 --remove-border R1,R2", file)
    assert (cut["after"]["most_central"], cut["after"]["name"]) == ("R4", "After")


def test_one_way_dead_ends_are_not_central(write):
    roads = ROAD.replace(",", " -- ") + "R6 -> Pit\nPit -- Cave\n"
    found = analyze(read_map(write(roads)))
    assert (found.dead_ends, found.region("Pit").mean_distance) == (("Pit", "Cave"), 1)
    assert "Most central: R4," in str(found)
    assert found.by_closeness()[0].name == "R4"
    assert {"Pit", "Cave"} <= set(found.digest.kinds["remote, out of the way"])
    assert analyze(found.map, movement=Movement(two_way=True)).dead_ends == ()
