"""Starts by play, and balancing."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from support import map_of

from ludometry import ImpossibleError, InputError
from ludometry.core.estimate import estimate_chance
from ludometry.maps import Movement, check, read_map
from ludometry.maps.play import Balance, Conquest, balance, even_starts, playtest
from ludometry.maps.play.chances import Chances
from ludometry.maps.play.search import balancing
from ludometry.maps.play.search.edits import keeps_whole, possible_edits
from ludometry.maps.play.search.racing import Race, race_for, unevenness
from ludometry.maps.play.search_results import Edit
from ludometry.maps.play.setup import Setup, game_named, opening_of, prepare

RISK = read_map("risk")
THREE = ["Iceland", "Indonesia", "Venezuela"]
ON_RISK = Setup(RISK, game_named(None), Movement())


def test_unevenness_is_estimated_without_bias_even_if_wins_are_shared():
    outcomes = np.array([[1, 0, 0], [0, 1, 0], [0, 0.5, 0.5]])
    odds = np.array([0.5, 0.3, 0.2])
    games = outcomes[np.random.default_rng(0).choice(3, (40_000, 4), p=odds)]
    found = unevenness(np.array(4), games.sum(axis=1), (games**2).sum(axis=1))
    assert found.mean() == pytest.approx(((odds @ outcomes - 1 / 3) ** 2).sum(), abs=0.003)


def test_starts_by_play_make_a_good_game_in_games_that_the_search_never_saw():
    found = even_starts(RISK, 3, budget=3)
    fresh = playtest(RISK, found.starts, games=600, seed=99)
    assert fresh.gap.value < 0.25
    assert fresh.out_early.value < 0.25
    assert found.outsider == found.playtest.alone["marshal"]


def test_no_search_meets_a_style_that_is_held_out(monkeypatch):
    met, play = set(), Race.play

    def noting(race, *arguments):
        met.update(*race.tables.values())
        return play(race, *arguments)

    monkeypatch.setattr(Race, "play", noting)
    even_starts(RISK, 2, budget=0.4)
    assert met == {"casual", "strategist", "warlord", "steward"}


def test_an_early_knock_out_is_a_fault_unless_it_is_allowed():
    def play(board, starts, rng):
        """Only starts two apart are even, and there the loser is out at once."""
        apart = abs(int(starts[0][0]) - int(starts[1][0]))
        winner = int(rng.random() < (0.5 if apart == 2 else 0.6))
        return {"winner": winner, "out": {1 - winner: 1 if apart == 2 else 9}}

    line = map_of(nx.path_graph(5))
    usual, careless = (
        even_starts(line, 2, game=play, budget=0.5, **it) for it in ({}, {"most_out": 1})
    )
    assert (usual.out_early.value, careless.out_early.value) == (0, 1)


def test_more_neutral_armies_are_offered_against_knock_outs():
    found = even_starts(map_of(nx.cycle_graph(9)), 3, skill="casual", budget=0.6)
    (edit,) = (each for each in found.remedy.edits if each.kind == "neutral")
    rules = Conquest(neutral=edit.after)
    again = playtest(found.playtest.map, found.starts, rules=rules, skill="casual", games=2000)
    assert again.out_early.high < found.out_early.low


def test_starts_that_fall_short_say_so_first_and_come_with_a_remedy():
    board = map_of(nx.path_graph(9))
    board = replace(
        board,
        regions=(replace(board.regions[0], continent="Rich"), *board.regions[1:]),
        continents={"Rich": 2},
    )
    found = even_starts(board, 2, apart=8, budget=2)
    assert not found.is_good
    assert found.verdict().startswith("No starts were found that make a good game.")
    assert found.remedy.after.gap.high < found.chances.gap.low
    assert str(found.remedy.edits[0])[1:] in found.verdict()


def test_a_search_repeats_with_its_seed():
    board = read_map("cthulhu-wars-5p")
    once, again = (even_starts(board, 2, budget=0.15, seed=4).to_dict() for _ in range(2))
    assert once == again
    assert all(board.region(name).terrain != "water" for name in once["starts"])


def test_starts_are_sought_only_where_they_can_meet():
    islands = map_of(nx.disjoint_union(nx.cycle_graph(8), nx.cycle_graph(3)))
    assert all(int(name) < 8 for name in even_starts(islands, 2, budget=0.1).starts)
    with pytest.raises(ImpossibleError) as refused:
        even_starts(islands, 5)
    assert refused.value.code == "starts_too_close"


def test_balancing_risk_halves_the_gap_and_writes_a_sound_map(cli, tmp_path):
    file = tmp_path / "even.yaml"
    found = cli.json(
        "map balance risk --budget 2 --skill casual --most-out 1 -o",
        file,
        "--starts",
        ",".join(THREE),
    )
    assert 1 <= len(found["edits"]) <= 3
    assert found["gap_after"] < found["gap_before"] / 2
    assert not check(read_map(file)).findings
    assert (
        playtest(read_map(file), THREE, games=2000, seed=5, skill="casual").gap.value
        < found["gap_before"] / 2
    )


def test_locks_are_honoured():
    found = balance(RISK, THREE, locks=["borders", "europe"], edits=2, budget=0.5)
    assert {edit.kind for edit in found.edits} == {"bonus"}
    assert (found.map.borders, found.map.continents["Europe"]) == (RISK.borders, 5)
    open_pairs = {("Indonesia", "India"), ("India", "Indonesia")}
    others = [pair for edit in possible_edits(ON_RISK) if (pair := edit.regions)]
    locks = ["bonuses", *(pair for pair in others if pair not in open_pairs)]
    assert {
        edit.regions for edit in balance(RISK, THREE, locks=locks, budget=0.5).edits
    } <= open_pairs
    with pytest.raises(ImpossibleError) as refused:
        balance(RISK, THREE, locks=["borders", "bonuses"])
    assert refused.value.field == "locks"
    with pytest.raises(InputError, match="Did you mean 'Europe'"):
        balance(RISK, THREE, locks="Europa")


def test_new_borders_join_near_regions_and_closed_ones_keep_the_map_whole():
    edits = list(possible_edits(ON_RISK))
    added = {frozenset(edit.regions) for edit in edits if edit.kind == "add_border"}
    assert {"India", "Indonesia"} in added
    assert {"Iceland", "Indonesia"} not in added
    for edit in (edit for edit in edits if edit.kind == "close_border"):
        after = ON_RISK.with_edit(edit)
        assert keeps_whole(ON_RISK, after, edit) == (not check(after.whole).findings)
    bridge = Edit("close_border", ("Siam", "Indonesia"))
    assert not keeps_whole(ON_RISK, ON_RISK.with_edit(bridge), bridge)


def test_an_even_map_is_left_alone():
    ring = map_of(nx.cycle_graph(12))
    found = balance(ring, ["0", "4", "8"], budget=0.5, skill="casual", most_out=1)
    assert (found.edits, found.map) == ((), ring)
    assert "No change was found worth making" in str(found)


@pytest.mark.parametrize(
    ("leaders_wins", "doubt"),
    [
        ((900, 700, 510), None),
        ((900, 520, 510), "The last edit shows no sure gain, so the first may be enough."),
        ((900, 510, 530, 520), "The last 2 edits show no sure gain, so the first may be enough."),
        ((540, 520), "The intervals meet, so that may be luck."),
    ],
)
def test_edits_that_the_fresh_games_do_not_bear_out_are_doubted(leaders_wins, doubt):
    stages = tuple({"any": Chances((won, 1000 - won))} for won in leaders_wins)
    edits = (Edit("add_border", ("Peru", "Japan")),) * (len(stages) - 1)
    found = Balance(RISK, ("A", "B"), ("A", "B"), (), edits, (), (), stages, None, (), 0.25, "")
    assert found.verdict().endswith(doubt or "in fresh games.")


def test_an_edit_that_only_puts_off_knock_outs_is_not_doubted():
    figures = (900, 100), (510, 400), (510, 100)
    stages = tuple(
        {"any": Chances((won, 1000 - won), estimate_chance(out, 1000))} for won, out in figures
    )
    edits = (Edit("add_border", ("Peru", "Japan")),) * 2
    found = Balance(RISK, ("A", "B"), ("A", "B"), (), edits, (), (), stages, None, (), 0.25, "")
    assert found.verdict().endswith("in fresh games.")


@pytest.mark.parametrize(("leaders_wins", "kept"), [((900, 600, 700), 1), ((510, 540, 600), 0)])
def test_edits_that_gain_nothing_in_the_fresh_games_are_not_made(monkeypatch, leaders_wins, kept):
    stages = tuple({"casual": Chances((won, 1000 - won, 500))} for won in leaders_wins)
    monkeypatch.setattr(balancing, "levels_of", lambda _, trials, games: stages[: len(trials)])
    monkeypatch.setattr(Race, "best", lambda *_, seeded: [1])
    found = balance(RISK, THREE, edits=2, locks=["bonuses"], budget=0.2)
    assert (len(found.edits), found.stages[-1]) == (kept, stages[kept])
    assert len(set(found.map.pairs) ^ set(RISK.pairs)) == kept


def test_a_handicap_helps_the_weak_start_and_can_be_replayed():
    found = balance(RISK, THREE, handicap=True, budget=2)
    assert found.armies[0] > max(found.armies[1:])
    assert found.map == RISK
    again = playtest(RISK, THREE, games=400, handicap=found.handicap)
    assert again.gap.value < found.before.gap.value / 2
    same = playtest(RISK, THREE, games=400, rules=Conquest(armies=found.armies))
    assert same.levels == again.levels


def test_balancing_needs_starts_and_draws_any_names(cli):
    refusal = cli.refusal("map balance risk --block Siam")
    assert "--starts" in refusal
    assert "Warning" not in refusal
    line = map_of(nx.path_graph(7))
    line = replace(
        line,
        regions=(*(replace(each, continent="<b>") for each in line.regions[:2]), *line.regions[2:]),
        continents={"<b>": 6},
    )
    assert "&lt;b&gt;" in balance(line, ["0", "6"], locks=["borders"], budget=0.2).to_svg()


def test_the_report_shows_starts_by_play(cli, tmp_path):
    report = tmp_path / "report.html"
    cli.json("map analyze cthulhu-wars-3p --budget 2 --report", report)
    assert "Starts by play" in report.read_text()
    assert "own starts" in report.read_text()


def test_a_race_prefers_a_slightly_uneven_game_to_one_that_is_always_drawn():
    def play(board, starts, rng):
        return [0, 1] if starts[0] == ["Siam"] else int(rng.random() < 0.55)

    setup, runner = prepare(RISK, 1, game=play)
    trials = [opening_of(setup, [start, "Peru"]).trial(setup) for start in ("Siam", "China")]
    assert race_for(trials[0], runner, 1, 1).best(trials, 0.5, [0, 0]) == [1]
