"""New boards: how they look, and that they are even by play."""

import json
import tempfile
from itertools import combinations, islice, product

import networkx as nx
import pytest
import shapely

from ludometry import ImpossibleError, InputError
from ludometry.maps import Geography, check, generate_map, read_map, to_networkx, write_map
from ludometry.maps.generator import names
from ludometry.maps.generator.boards import boards, fitting_bonus
from ludometry.maps.geometry import areas_of, sea_crossings
from ludometry.maps.play import playtest


def first_board(seed=0, **options):
    return next(filter(None, islice(boards(Geography(**options), seed), 12)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"regions": 12, "players": 8},
        {"regions": 90, "players": 7},
        {"sea": 0, "openness": 0},
        {"sea": 0.7, "openness": 1, "continents": 2},
        {"regions": 42, "players": 7, "sea": 0.7},
        {"regions": 30, "continents": 10},
        {"regions": 35, "players": 5, "symmetric": True, "openness": 0.1},
    ],
    ids=str,
)
def test_a_board_is_sound_and_its_outlines_show_its_borders(options, tmp_path):
    write_map(first_board(**options), tmp_path / "new.yaml")
    board = read_map(tmp_path / "new.yaml")
    assert len(board.regions) == options.get("regions", 42)
    assert len(board.continents) == options.get("continents", len(board.members))
    assert check(board).findings == ()
    least = 1 if Geography(**options).crowding else 2
    assert nx.edge_connectivity(nx.Graph(to_networkx(board))) >= least
    areas = areas_of(board.regions)
    for one, other in combinations(range(len(areas)), 2):
        if areas[one].distance(areas[other]) < 8:
            assert other in board.adjacent[one] or (one, other) in board.walls
            assert (areas[one].boundary & areas[other].buffer(0.2)).length > 15
            assert (areas[one] & areas[other]).area < 5
        elif other in board.adjacent[one]:
            route = shapely.shortest_line(areas[one], areas[other]).buffer(0.5)
            assert shapely.intersects(route, areas).sum() == 2
    for area, region in zip(areas, board.regions, strict=True):
        assert area.contains(shapely.Point(region.position).buffer(20))


def test_the_options_steer_the_board():
    def land(board):
        whole = shapely.union_all(areas_of(board.regions))
        return whole.area / whole.envelope.area

    assert land(first_board(sea=0.1)) > land(first_board()) + 0.1 > land(first_board(sea=0.7)) + 0.2
    closed, usual, opened = (first_board(openness=it) for it in (0, 0.5, 1))
    assert len(closed.pairs) < len(usual.pairs) < len(opened.pairs)
    assert closed.walls
    assert not usual.walls
    assert len({len(places) for places in usual.members.values()}) >= 3


def test_on_a_crowded_board_no_two_homes_are_neighbours():
    board = first_board(regions=30, players=5)
    *homes, _ = sorted(board.members.values(), key=len)
    assert len(homes) == 5
    for one, other in combinations(homes, 2):
        assert not any(board.adjacent[at].intersection(other) for at in one)


def test_bonuses_are_near_those_of_risk():
    risk = read_map("risk")
    for name, places in risk.members.items():
        gates = sum(not set(places) >= risk.adjacent[at] for at in places)
        miss = fitting_bonus(len(places), gates) - risk.continents[name]
        assert miss == {"Africa": 1, "Europe": -1}.get(name, 0)


def test_every_name_is_short_and_the_largest_board_has_enough():
    endings = [ending for family in names.ENDINGS for ending in family]
    every = [names.joined(*parts) for parts in product(names.STEMS, endings)]
    assert max(map(len, every)) <= 11
    assert len(set(names.STEMS)) == len(names.STEMS) >= 100


def test_a_crossing_passes_no_third_area():
    row = [shapely.box(x, 0, x + 1, 1) for x in (0, 1.2, 2.2, 3.5, 9)]
    assert list(sea_crossings(row)) == [(0, 1), (2, 3)]


@pytest.mark.long
def test_a_new_board_is_even_in_games_that_its_search_never_saw():
    made = generate_map(Geography(regions=32, players=3), seed=5, budget=3)
    fresh = playtest(made.map, games=1000, seed=99)
    assert fresh.starts == made.starts
    assert fresh.gap.value < 0.25
    assert fresh.out_early.value < 0.25
    assert check(made.map).findings == ()
    homes = [made.map.region(start).continent for start in made.starts]
    assert len(set(homes)) == 3
    assert len({len(made.map.members[home]) for home in homes}) == 1
    assert {"starts", "gap", "seed"} <= json.loads(json.dumps(made.to_dict())).keys()


def test_a_seed_gives_the_same_board_and_no_seed_another():
    small = Geography(regions=14, players=2)
    made, other = (generate_map(small, budget=0.1, skill="casual") for _ in range(2))
    assert generate_map(small, budget=0.1, skill="casual", seed=made.seed) == made
    assert other.map != made.map


def test_on_a_symmetric_board_a_turn_carries_each_start_to_the_next():
    made = generate_map(Geography(regions=24, players=3, symmetric=True), seed=1, budget=0.5)
    board = made.map
    assert {tuple(sorted(((a + 8) % 24, (b + 8) % 24))) for a, b in board.pairs} == set(board.pairs)
    assert len({board.place(start) % 8 for start in made.starts}) == 1
    assert len({board.continents[board.region(start).continent] for start in made.starts}) == 1


def most_neighbours(board, starts, rng):
    """The first seat has a head start, which its region must make up for."""
    odds = [len(board.neighbours(homes[0])) + 2 * (at == 0) for at, homes in enumerate(starts)]
    return rng.choices(range(len(starts)), odds)[0]


def test_a_board_is_even_in_a_designers_own_game_and_keeps_the_order_of_seats():
    small = Geography(regions=24, players=3)
    made = generate_map(small, game=most_neighbours, seed=2, budget=1)
    first, *others = (len(made.map.neighbours(start)) for start in made.starts)
    assert first < min(others) == max(others)
    assert playtest(made.map, game=most_neighbours, games=10).starts == made.starts


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"regions": 11}, "regions"),
        ({"players": 9}, "players"),
        ({"regions": 12, "continents": 5}, "continents"),
        ({"symmetric": True}, "regions"),
        ({"regions": 16, "players": 8, "symmetric": True}, "regions"),
        ({"regions": 40, "continents": 6, "symmetric": True}, "continents"),
    ],
    ids=str,
)
def test_a_board_that_cannot_be_is_refused(options, field):
    with pytest.raises((InputError, ImpossibleError)) as caught:
        Geography(**options)
    assert caught.value.field == field


def test_a_board_that_cannot_be_saved_is_kept(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "new_pic.png").mkdir()
    said = cli.refusal("map generate --regions 12 --players 2 --seed 1 --budget 0.2 -o new.map")
    (kept,) = tmp_path.glob("ludometry-*/new.yaml")
    assert str(kept) in said
    assert read_map(kept).factions == ("Player 1", "Player 2")


def broken(board, starts, rng):
    raise AssertionError


@pytest.mark.parametrize(("regions", "players", "apart"), [(12, 8, 3), (24, 2, 12)])
def test_starts_too_far_apart_are_refused_before_any_game(regions, players, apart):
    with pytest.raises(ImpossibleError) as caught:
        generate_map(Geography(regions=regions, players=players), apart=apart, seed=0, game=broken)
    assert caught.value.code == "starts_too_close"
