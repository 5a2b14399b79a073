"""Draws and kills that keep people apart: against brute force, and without searching the game."""

import random
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import combinations, permutations

import networkx as nx
import pytest
from arrangements import can_be_regular
from umpiring import first_pair, hunts

from ludometry import ImpossibleError
from ludometry.assassins import circulant
from ludometry.assassins.draw.exclusions.swapping import Seating
from ludometry.assassins.draw.seating import draw_seats
from ludometry.assassins.draw.target_graph import Hunts
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.storage.store import Store
from ludometry.core.budget import Deadline
from ludometry.core.dice import Dice
from ludometry.core.notices import Listener, listening

OFFSETS = [1, 4, 14, 47]
SHAPES = {
    "halves": "AB",
    "uneven": "A" * 12 + "B" * 9 + "C" * 4,
    "half and loners": ["A", ""],
    "half and couples": [group for at in range(100) for group in ("A", f"c{at}") * 2],
}


@pytest.fixture
def no_swaps(monkeypatch):
    """Leave all the work to rewiring, as a budget that runs out does."""
    monkeypatch.setattr(Seating, "separate_by_swapping", lambda *_: None)


def draw(groups, offsets, pairs=(), seed=0, **options):
    design = circulant(len(groups), offsets).targets
    names = [f"P{at}" for at in range(len(groups))]
    drawn = draw_seats(design, names, groups, pairs, Dice(seed), **options)
    graph = nx.DiGraph(dict(enumerate(drawn.targets)))
    assert {degree for _, degree in [*graph.in_degree, *graph.out_degree]} == {len(offsets)}
    assert nx.number_of_selfloops(graph) == 0
    if not drawn.rewired:
        assert all(drawn.seats[t] in design[drawn.seats[h]] for h, t in graph.edges)
    return drawn, graph


def shaped(shape, size):
    return [SHAPES[shape][at % len(SHAPES[shape])] for at in range(size)]


def allowing(groups, pairs=()):
    def allowed(one, other):
        is_listed = (one, other) in pairs or (other, one) in pairs
        return not (is_listed or "" != groups[one] == groups[other])

    return allowed


def small_case(dice, most):
    size = dice.randint(4, most)
    groups = [dice.choice(["", "", "A", "B", "C"]) for _ in range(size)]
    return groups, dice.sample(list(combinations(range(size), 2)), dice.randint(0, size + 2))


def test_a_draw_is_refused_only_if_no_arrangement_exists(no_swaps):
    dice, outcomes = random.Random(1), Counter()
    for seed in range(200):
        groups, pairs = small_case(dice, 10)
        offsets, allowed = range(1, dice.randint(2, 4)), allowing(groups, pairs)
        possible = can_be_regular({}, range(len(groups)), len(offsets), allowed)
        outcomes[possible] += 1
        _, graph = draw(groups, offsets, pairs, seed, insist=possible)
        assert all(allowed(*arc) for arc in graph.edges) == possible
        if not possible:
            with pytest.raises(ImpossibleError) as refused:
                draw(groups, offsets, pairs, seed)
            assert refused.value.field == ("pairs" if pairs else "apart")
    assert min(outcomes[True], outcomes[False]) > 40


def test_one_target_each_gives_one_ring_wherever_there_is_one(no_swaps):
    dice = random.Random(2)
    for seed in range(600):
        groups, pairs = small_case(dice, 7)
        allowed = allowing(groups, pairs)
        rings = ((0, *rest, 0) for rest in permutations(range(1, len(groups))))
        if any(all(map(allowed, ring, ring[1:])) for ring in rings):
            drawn, graph = draw(groups, [1], pairs, seed)
            assert not drawn.rewired
            assert all(allowed(*arc) for arc in graph.edges)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("targets", [1, 4])
def test_a_tight_draw_is_one_game_with_no_short_cycle(no_swaps, shape, targets):
    groups, pairs = shaped(shape, 400), {(at, at + 7) for at in range(0, 390, 3)}
    _, graph = draw(groups, OFFSETS[:targets], pairs)
    assert all(allowing(groups, pairs)(*arc) for arc in graph.edges)
    assert nx.is_strongly_connected(graph)
    assert not any(first in graph[second] for first, second in graph.edges)
    assert not any(a in graph[c] for a, b in graph.edges for c in graph[b])


def test_two_halves_take_the_sides_of_a_bipartite_design(no_swaps):
    drawn, graph = draw(shaped("halves", 200), [1, 5, 13])
    assert not drawn.rewired
    assert all((hunter + target) % 2 for hunter, target in graph.edges)


def test_a_group_that_is_too_large_clashes_no_more_than_it_must(no_swaps):
    groups = ["A"] * 130 + ["B"] * 40 + [""] * 30
    _, graph = draw(groups, OFFSETS[:3], insist=False)
    assert sum(not allowing(groups)(*arc) for arc in graph.edges) == 3 * (130 - 70)


@pytest.mark.parametrize("offsets", [[1], [1, 2]])
def test_a_place_on_the_sheet_gives_no_advantage(no_swaps, offsets):
    groups, draws = list("AAAAABBBBB"), 500
    met = Counter(arc for seed in range(draws) for arc in draw(groups, offsets, (), seed)[1].edges)
    expected = draws * len(offsets) / 5
    assert len(met) == 50
    assert all(abs(count - expected) < 4 * expected**0.5 for count in met.values())


def test_a_draw_that_runs_out_of_time_keeps_people_apart_and_says_so():
    groups, design = shaped("halves", 300), circulant(300, OFFSETS[:3]).targets
    notices, tasks = [], Counter()
    with listening(Listener(notices.append, lambda task, _: tasks.update([task]))):
        drawn = draw_seats(design, groups, groups, (), Dice(1), deadline=Deadline(1e-9))
    assert all((hunter + t) % 2 for hunter, own in enumerate(drawn.targets) for t in own)
    assert [notice.code for notice in notices] == ["budget_ran_out"]
    assert tasks["Seating players"] == 1 <= tasks["Keeping people apart"]


def calls_of(monkeypatch, owner, method):
    calls, original = [], getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda *a, **k: calls.append(a) or original(*a, **k))
    return calls


@pytest.mark.parametrize("shape", ["halves", "uneven"])
def test_the_work_of_rewiring_grows_with_the_players(no_swaps, monkeypatch, shape):
    calls = calls_of(monkeypatch, Hunts, "may_add")
    draw(shaped(shape, 300), OFFSETS[:3])
    usual = len(calls)
    draw(shaped(shape, 3000), OFFSETS[:3])
    assert len(calls) - usual < 15 * usual


def clashes(game, houses):
    return [
        (hunter, target)
        for hunter, own in hunts(game).items()
        for target in own
        if int(hunter[1:]) % houses == int(target[1:]) % houses
    ]


def test_events_among_two_halves_read_few_players_and_leave_the_fewest_clashes(
    no_swaps, start, monkeypatch
):
    game = start(1000, 2, apart="House")
    read, lead = calls_of(monkeypatch, Store, "group_of"), 0
    events = [
        (lambda: game.remove("P0"), -1),
        (lambda: game.remove("P1"), 1),
        (game.undo, -1),
        (lambda: game.revive("P0"), 1),
        (lambda: game.join("P1001", group="H1"), -1),
        (lambda: game.remove("P3", "P5", "P7"), 3),
        (lambda: game.join("P1003", group="H1"), -1),
    ]
    for event, change in events:
        read.clear()
        event()
        lead += change
        assert len({player for _, player in read}) < 700
        assert len(clashes(game, 2)) == 3 * abs(lead)


@pytest.mark.parametrize("seed", range(4))
def test_people_are_separated_again_as_soon_as_any_arrangement_could(start, seed):
    game, dice = start(12, 3, apart="House", targets=2, seed=seed), random.Random(seed)
    game.remove(*(f"P{at}" for at in (1, 2, 4, 5, 7)))
    assert clashes(game, 3)
    for _ in range(25):
        name, now = f"P{dice.randrange(12)}", hunts(game)
        if name not in now:
            game.revive(name)
        elif len(now) > 4:
            game.remove(name)
        living = [int(name[1:]) for name in hunts(game)]
        possible = can_be_regular({}, living, 2, lambda one, other: (one - other) % 3)
        assert possible == (not clashes(game, 3))


def test_lists_of_hunts_that_missed_an_event_are_made_afresh(no_swaps, start):
    game = start(60, 2, apart="House")
    with closing(sqlite3.connect(game.path, isolation_level=None)) as database:
        before = database.execute("SELECT * FROM notes").fetchall()
        game.kill(*first_pair(game))
        database.execute("BEGIN")
        database.execute("DELETE FROM notes")
        database.executemany("INSERT INTO notes VALUES (?, ?, ?)", before)
        database.execute("COMMIT")
    with transaction(game.path, writing=True) as store:
        listed = [(f"P{hunter}", f"P{target}") for hunter, target in store.clashes()]
    assert sorted(listed) == sorted(clashes(game, 2)) != []
