"""The simulator against exact enumeration, and the search by play."""

from collections import Counter
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from benchmarks.plain import after_kill
from ludometry.assassins import advise, best_design, circulant, new_game, simulate
from ludometry.assassins.designs.clean_kills_kernel import clean_kills
from ludometry.assassins.designs.finite_groups import cayley_targets, metacyclic, non_abelian_groups
from ludometry.assassins.designs.regular_designs import random_rings
from ludometry.assassins.designs.search import search_by_play
from ludometry.assassins.designs.ties import tied_games
from ludometry.assassins.play.game_kernel import play, play_games


def exact(design, rule, hiders=(), exposure=1):
    """Expected clean kills, kills, time, stalls and each seat's wins, over every possible game."""

    @cache
    def expect(state, clean):
        hunts, total = dict(state), np.zeros(4 + design.players)
        pairs = [
            (h, t, exposure if t in hiders else 1)
            for h in hunts
            if h not in hiders
            for t in hunts[h]
        ]
        rate = sum(weight for *_, weight in pairs)
        if not rate:
            total[3 if len(hunts) > 1 else 4 + state[0][0]] = 1
            return total
        total[1:3] = 1, 1 / rate
        for killer, victim, weight in pairs:
            outcomes = after_kill(hunts, killer, victim, rule)
            for outcome, wasted in outcomes:
                share, still = weight / rate / len(outcomes), clean and not wasted
                total += share * expect(tuple(outcome.items()), still)
                total[0] += share * still
        return total

    return expect(tuple((seat, frozenset(row)) for seat, row in enumerate(design.targets)), True)


def exact_course(design, rule, hiders, exposure):
    """Expected shares of wasteful kills and of blocked attackers, and by the number of kills, the
    chance to get so far and that times the targets per player."""
    players = design.players

    @cache
    def expect(state):
        """The first entry is the expectation of 1 / the kills in the whole game."""
        hunts = dict(state)
        kills = players - len(hunts)
        shares, course = np.zeros(3), np.zeros((players, 2))
        course[kills] = 1, sum(map(len, hunts.values())) / len(hunts)
        attackers = hunts.keys() - hiders
        pairs = [(h, t, exposure if t in hiders else 1) for h in attackers for t in hunts[h]]
        rate = sum(weight for *_, weight in pairs)
        if not rate:
            return np.array([1 / kills, 0, 0] if kills else [0, 0, 1]), course
        blocked = np.mean([hunts[attacker] <= set(hiders) for attacker in attackers])
        for killer, victim, weight in pairs:
            outcomes = after_kill(hunts, killer, victim, rule)
            for outcome, wasted in outcomes:
                chance = weight / rate / len(outcomes)
                later, later_course = expect(tuple(outcome.items()))
                now = np.array([0, wasted and len(outcome) > 1, blocked])
                shares += chance * (later + later[0] * now)
                course += chance * later_course
        return shares, course

    shares, course = expect(tuple(enumerate(map(frozenset, design.targets))))
    return np.concatenate([shares[1:], course.ravel()])


def agrees(estimate, value):
    return abs(estimate.value - value) <= (estimate.high - estimate.low) + 1e-9


SMALL = [
    circulant(6, [1]),
    circulant(7, [1, 3]),
    circulant(6, [1, 5]),
    circulant(7, [1, 2, 4]),
    random_rings(7, 2, 1),
]


@pytest.mark.parametrize("rule", ["inherit", "rematch"])
@pytest.mark.parametrize(("hiding", "exposure"), [(0, 1), (1, 0.25), (2, 0)])
@pytest.mark.parametrize("design", SMALL, ids=lambda design: design.description)
def test_simulation_agrees_with_exact_enumeration(design, rule, hiding, exposure):
    choices = list(combinations(range(design.players), hiding))
    expected = sum(exact(design, rule, hiders, exposure) for hiders in choices) / len(choices)
    found = simulate(
        design,
        rule=rule,
        hiders=hiding / design.players,
        exposure=exposure,
        games=40_000,
        budget=600,
    )
    estimates = [
        found.clean_kills,
        found.kills,
        found.duration,
        found.stall_chance,
        *found.win_chances,
    ]
    assert [agrees(*pair) for pair in zip(estimates, expected, strict=True)] == [True] * len(
        expected
    )


@pytest.mark.parametrize("rule", ["inherit", "rematch"])
@pytest.mark.parametrize("exposure", [0, 0.25])
def test_waste_blocking_and_targets_left_agree_with_exact_enumeration(rule, exposure):
    design = circulant(6, [1, 2])
    choices = combinations(range(6), 2)
    wasted, blocked, *course = np.mean(
        [exact_course(design, rule, hiders, exposure) for hiders in choices], axis=0
    )
    found = simulate(design, rule=rule, hiders=2 / 6, exposure=exposure, games=40_000, budget=600)
    assert agrees(found.wasted, wasted)
    assert agrees(found.blocked, blocked)
    for estimate, chance, targets in zip(
        found.valid_targets, course[::2], course[1::2], strict=False
    ):
        assert agrees(estimate, targets / chance)


def test_the_searchs_shortcut_agrees_with_exact_enumeration():
    design = circulant(8, [1, 3])
    ((total, games),) = clean_kills.fast(np.array([design.targets]), 200_000, 1, False, 0)
    assert total / games == pytest.approx(exact(design, "inherit")[0], abs=0.015)


def test_plain_and_compiled_kernels_play_the_same_games():
    table = np.array([circulant(12, [1, 3, 7]).targets])
    assert (
        clean_kills.plain(table, 50, 9, False, 0) == clean_kills.fast(table, 50, 9, False, 0)
    ).all()
    arguments = np.argsort(table.ravel(), kind="stable") // 3, 3, True, 2, 0.2, 20, 9
    for plain, fast in zip(
        play(play_games.plain, *arguments), play(play_games.fast, *arguments), strict=True
    ):
        assert (plain == fast).all()


@pytest.mark.parametrize(
    ("rule", "wins"),
    [
        ("inherit", [11, 12, 10, 13, 12, 10, 13, 14, 5]),
        ("rematch", [10, 8, 8, 16, 9, 16, 9, 14, 10]),
    ],
)
def test_a_seed_gives_the_games_that_it_always_gave(rule, wins):
    found = simulate(circulant(9, [1, 2, 4]), rule=rule, hiders=0.25, games=100, seed=1)
    assert [round(100 * chance.value) for chance in found.win_chances] == wins


def test_the_published_cayley_digraph_plays_as_published():
    table = cayley_targets(metacyclic(5, 12, 3), np.array([[4 + 55, 2 + 25, 3 + 55]]))
    ((total, games),) = clean_kills.fast(table, 20_000, 1, False, 0)
    assert total / games == pytest.approx(27.7, abs=0.3)


@pytest.mark.parametrize("order", [8, 24, 36, 48, 56, 60, 120])
def test_every_group_obeys_the_axioms(order):
    elements = np.arange(order)
    for group in non_abelian_groups(order):
        table = group.times(elements[:, None], elements[None, :])
        assert (table[0] == elements).all(), group.name
        assert (np.sort(table) == elements).all(), group.name
        assert (table[table] == table[:, table]).all(), group.name
        assert (table != table.T).any(), group.name


@pytest.mark.parametrize(("players", "published"), [(30, 9.6), (53, 11.4), (60, 27.7)])
@pytest.mark.long
def test_the_default_reaches_the_best_known_clean_kills(players, published):
    found = simulate(best_design(players), rule="inherit", games=3000).clean_kills
    assert found.high >= published


@pytest.mark.parametrize("family", ["any", "regular"])
@pytest.mark.parametrize(("players", "targets"), [(9, 2), (12, 3), (21, 2), (23, 3), (32, 5)])
def test_designs_are_regular_connected_and_free_of_mutual_targets(family, players, targets):
    design = search_by_play(players, targets, family=family, effort=1)
    graph = nx.DiGraph(dict(enumerate(design.targets)))
    assert {degree for _, degree in [*graph.in_degree, *graph.out_degree]} == {targets}
    assert nx.is_strongly_connected(graph)
    assert not any(graph.has_edge(b, a) for a, b in graph.edges)
    views = {
        tuple(sorted(Counter(nx.shortest_path_length(graph, s).values()).items())) for s in graph
    }
    assert len(views) == 1 or not design.is_vertex_transitive


def test_a_seed_gives_one_design_however_many_cores_there_are(monkeypatch):
    found = set()
    for threads in "13":
        monkeypatch.setenv("LUDOMETRY_THREADS", threads)
        found.add(search_by_play(40, 3, seed=5, effort=1).targets)
    assert len(found) == 1


def test_a_regular_design_is_labelled_and_measured(cli):
    found = cli.json("assassins design --players 23 --family regular")
    assert (found["family"], found["vertex_transitive"], found["offsets"]) == (
        "regular",
        False,
        None,
    )
    assert found["win_spread"] == found["best_seat"]["value"] - found["worst_seat"]["value"] > 0


@pytest.mark.parametrize(("players", "targets"), [(8, 3), (9, 3), (16, 3), (14, 2)])
def test_all_lists_each_tied_game_once_and_the_true_front(players, targets):
    lists = combinations(range(1, players), targets)
    designs = [circulant(players, each) for each in lists if np.gcd.reduce([players, *each]) == 1]
    lowest, games = min(design.score for design in designs), []
    for design in (design for design in designs if design.score == lowest):
        graph = nx.DiGraph(dict(enumerate(design.targets)))
        games += [] if any(nx.is_isomorphic(graph, other) for other in games) else [graph]
    points = {(design.self_distance, design.distance_sum) for design in designs}
    front = [
        p
        for p in sorted(points)
        if not any(q != p and q[0] >= p[0] and q[1] <= p[1] for q in points)
    ]
    found = tied_games(players, targets)
    assert (len(found.tied), [point[:2] for point in found.front]) == (len(games), front)


def test_advice_and_simulation_are_for_the_game_that_one_gets(cli, tmp_path):
    game = new_game(tmp_path / "g.game", map(str, range(12)), seed=0).status()
    hunts = nx.DiGraph({player.name: player.targets for player in game.players})
    advised = advise(12).options[2]
    assert nx.is_isomorphic(hunts, nx.DiGraph(dict(enumerate(advised.design.targets))))
    assert advised.rule == simulate(advised.design, games=2).rule == game.rule
    assert f"under {game.rule}" in cli.json("assassins advise -n 5")["model"]
    played = cli.json("assassins simulate -n 12 --games 2")["designs"][0]
    assert (played["rule"], played["description"]) == (game.rule, advised.design.description)


def test_advice_follows_the_trade():
    found = advise(20, rule="inherit")
    stuck, wasted = (
        [getattr(each, name).value for each in found.options] for name in ("blocked", "wasted")
    )
    assert (stuck, wasted) == (sorted(stuck, reverse=True), sorted(wasted))
    assert advise(20, rule="inherit", hiders=0).targets == 1 < found.targets
