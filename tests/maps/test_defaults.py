"""What a designer gets with no option given."""

from dataclasses import replace
from itertools import pairwise

import pytest
from support import ROOT, source

from ludometry import ImpossibleError, InputError
from ludometry.core.words import listed
from ludometry.maps import (
    Border,
    Map,
    Movement,
    Region,
    analyze,
    check,
    fairest_starts,
    judge_starts,
    read_map,
    write_map,
)

TRIANGLE = "from,to,cost\nA,B,5\nB,C,4\nA,C,20\n"


def chain(*names, cost=1):
    borders = (Border(*pair, cost) for pair in pairwise(names))
    return Map("Chain", tuple(map(Region, names)), tuple(borders))


def test_costs_count_and_an_option_counts_moves(cli, write):
    file = write(TRIANGLE)
    assert cli.json("map analyze", file)["diameter"] == 9
    assert cli.json("map analyze --count-moves", file)["diameter"] == 1
    assert cli.json("map paths", file, "A")["regions"][-1]["distance"] == 9
    assert cli.json("map starts --starts A,C", file)["min_distance"] == 9
    assert cli.json("map whatif --remove-border A,B", file)["after"]["diameter"] == 24
    assert [each["diameter"] for each in cli.json("map compare petersen", file)["maps"]] == [2, 9]


@pytest.mark.parametrize("words", ["analyze", "compare petersen", "whatif --remove-border A,B"])
def test_a_result_says_whether_costs_count(cli, write, words):
    assert "at that border's cost" in cli(f"map {words}", write(TRIANGLE)).out
    assert "whatever it costs" in cli(f"map {words} --count-moves", write(TRIANGLE)).out


def test_tickets_are_measured_as_the_rest_of_the_map_is():
    board, deck = read_map(source(TRIANGLE)), [("A", "C", 9)]
    assert analyze(board, tickets=deck).deck.tickets[0].length == 9
    assert (
        analyze(board, tickets=deck, movement=Movement(weighted=False)).deck.tickets[0].length == 1
    )


def test_a_cost_that_no_path_can_use_stops_only_what_counts_costs(cli, write):
    file = write("from,to,cost\nA,B,-1\nB,C,2\n")
    assert "count moves" in cli.refusal("map analyze", file)
    assert check(read_map(file)).findings == ()
    assert cli.json("map front", file, "A", "C")["regions"] == ["B"]
    assert cli.json("map analyze --count-moves", file)["diameter"] == 2


def test_numbers_under_another_heading_are_no_costs(cli, write):
    file = write(TRIANGLE.replace("cost", "troops"))
    assert cli.json("map analyze", file)["diameter"] == 1
    assert cli.json("map analyze --cost-column troops", file)["diameter"] == 9


def test_starts_keep_their_moves_apart_and_reach_is_two_usual_moves_whatever_those_cost():
    dear = chain(*"ABCD", cost=5)
    with pytest.raises(ImpossibleError) as refused:
        fairest_starts(dear, 3)
    assert refused.value.code == "starts_too_close"
    assert [each.reach for each in analyze(dear).regions] == [2, 3, 3, 2]


@pytest.mark.parametrize("more", [(), ("--tickets", ROOT / "examples/tickets.csv")])
def test_a_report_plays_no_conquest_on_a_railway(cli, tmp_path, more):
    cli.json("map analyze --report r.html", ROOT / "examples/railway.csv", *more)
    assert "Starts by play" not in (tmp_path / "r.html").read_text()


def test_a_comparison_names_all_that_tie(cli):
    for name, found in zip(
        ("cthulhu-wars-5p", "cthulhu-wars-3p"),
        cli.json("map compare cthulhu-wars-5p cthulhu-wars-3p")["maps"],
        strict=True,
    ):
        regions = analyze(read_map(name)).regions
        least = min(each.mean_distance for each in regions)
        tied = [each.name for each in regions if each.mean_distance == least]
        assert len(tied) > 1
        assert found["most_central"] == listed(tied)


def test_a_list_of_the_highest_is_not_cut_in_a_tie():
    said = str(analyze(chain(*"ABCDEFGH")))
    assert "pass through D (57%), E (57%), C (48%) and F (48%)." in said
    assert "cross D – E (57%), C – D (54%) and E – F (54%)." in said
    assert "C – D (60%), B – C (53%) and D – E (53%)." in str(analyze(chain(*"ABCDEF")))
    assert "and A and E to 1.5." in str(judge_starts(chain(*"ABCDE"), "ACE"))


def test_a_deal_states_its_armies_and_does_not_claim_to_be_risks(cli):
    model = cli.json("map playtest risk --players 2 --games 50")["model"]
    assert "42 armies for each player" in model
    assert "as in Risk" not in model


CASTLES = replace(
    chain("Château Nord", "St. John’s", "Łódź", "Nord", "Château"),
    continents={"Île-de-France": 2},
)
CASTLES = replace(
    CASTLES,
    regions=(
        replace(CASTLES.regions[0], continent="Île-de-France", start="Côte d’Or"),
        *CASTLES.regions[1:-1],
        replace(CASTLES.regions[-1], start="Blue"),
    ),
)


@pytest.fixture
def castles(tmp_path):
    write_map(CASTLES, tmp_path / "castles.yaml")
    return tmp_path / "castles.yaml"


def test_regions_continents_and_factions_are_found_however_they_are_typed(cli, castles):
    assert cli.json("map paths", castles, "st johns")["origin"] == "St. John’s"
    assert cli.json("map front", castles, "ile de france", "lodz")["home"] == ["Château Nord"]
    found = cli.json("map starts --factions", "cote d'or,BLUE", castles)
    assert found["factions"] == ["Côte d’Or", "Blue"]
    cli.json("map whatif -o new.yaml --budget 1 --bonus", "ile de france=4", castles)
    assert read_map("new.yaml").continents == {"Île-de-France": 4}
    assert "already a region" in cli.refusal("map whatif --add-region lodz,Nord", castles)


def test_a_comma_between_two_names_does_not_make_a_third(cli, castles):
    assert cli.json("map starts --starts Château,Nord", castles)["starts"] == ["Château", "Nord"]


def test_two_regions_that_are_spelt_alike_stay_two_and_need_their_exact_names():
    board = read_map(source("ludometry-map: 2\nregions: {Île: [Ile], Ile: [Cap], Cap: []}"))
    assert (board.neighbours("Île"), board.neighbours("Ile")) == (["Ile"], ["Île", "Cap"])
    with pytest.raises(InputError) as refused:
        board.region("ILE")
    assert refused.value.code == "ambiguous_name"
