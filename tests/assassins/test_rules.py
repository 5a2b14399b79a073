"""The rules of a running game, as properties and as the faults seen in other tools."""

import random
import shutil
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations

import networkx as nx
import pytest
from arrangements import can_be_regular
from hypothesis import given, settings
from hypothesis import strategies as st
from support import source
from umpiring import first_pair, hunts, refused

from ludometry import ImpossibleError
from ludometry.assassins import Game, assign, read_roster


def changed(before, after):
    return {name for name in before.keys() & after.keys() if before[name] != after[name]}


@given(st.integers(1, 4), st.integers(0, 9999))
def test_a_kill_changes_the_fewest_players_possible(start, targets, seed):
    game, dice = start(targets + 6, targets=targets, seed=seed), random.Random(seed)
    while len(before := hunts(game)) > targets + 1:
        victim = dice.choice(list(before))
        game.remove(victim)
        assert {len(own) for own in hunts(game).values()} == {targets}
        moved, must = changed(before, hunts(game)), {p for p in before if victim in before[p]}
        others = [p for p in before if p not in must and p != victim]
        for extra in combinations(others, len(moved - must) - 1) if moved - must else ():
            fixed = {p: before[p] for p in others if p not in extra}
            assert not can_be_regular(fixed, [*must, *extra], targets)


def test_mutual_targets_and_triangles_stay_rare_while_there_is_room(start):
    game, dice = start(120), random.Random(1)
    while len(now := hunts(game)) > 15:
        cycles = Counter(map(len, nx.simple_cycles(nx.DiGraph(now), 3)))
        assert cycles[2] == 0
        assert cycles[3] <= (1 if len(now) > 50 else 9)
        game.remove(dice.choice(list(now)))


@settings(max_examples=15)
@given(st.integers(2, 4), st.integers(1, 3), st.integers(0, 9999))
def test_houses_stay_apart_for_as_long_as_any_arrangement_could(start, houses, targets, seed):
    def differ(one, other):
        return int(one[1:]) % houses != int(other[1:]) % houses and {one, other} != {"P0", "P1"}

    game = start(12, houses, targets=targets, apart="House", pairs=[["P0", "p1"]], seed=seed)
    dice = random.Random(seed)
    while len(now := hunts(game)) > 1 and can_be_regular(
        {}, list(now), min(targets, len(now) - 1), differ
    ):
        assert all(differ(hunter, target) for hunter in now for target in now[hunter])
        game.remove(dice.choice(list(now)))
    assert len(now) < 12


def test_exclusions_that_cannot_hold_name_the_cause(cli, write):
    sheet = write("Name,House\nA,Red\nB,red\nC,Red\nD,Blue\nE,Green")
    assert "'Red' is too large" in cli.refusal("assassins assign --targets 1 --apart house", sheet)
    with refused("impossible"):
        assign("ABCD", targets=2, pairs=["AB", "AC"])


def test_two_equal_houses_and_listed_pairs_can_be_kept_apart(cli, write):
    sheet = write("Name,House\n" + "".join(f"P{at},{at % 2}\n" for at in range(22)))
    pairs = write("Keep apart\nP0,P1\nP0,P3", "pairs.csv")
    players = cli.json("assassins assign --apart House --pairs", pairs, sheet)["players"]
    assert all((int(p["name"][1:]) + int(t[1:])) % 2 for p in players for t in p["targets"])
    assert not {"P1", "P3"} & set(players[0]["targets"])


def test_a_team_plays_as_one(start):
    game = start(9, 3, teams="House", targets=1)
    assert set(hunts(game)) == {"H0", "H1", "H2"}
    game.kill("P0", "P4")
    assert set(hunts(game)) == {"H0", "H2"}
    solo = read_roster(source("Name,Team\nA,X\nB,x\nC,\nD,none"))
    assert list(assign(solo, targets=1, teams="Team").targets) == ["X", "C", "D"]


def test_a_second_claim_is_refused_and_names_the_killer(start):
    game = start(8)
    killer, victim = first_pair(game)
    rival = next(
        name for name, targets in hunts(game).items() if victim in targets and name != killer
    )
    game.kill(killer, victim)
    before = game.history()
    with pytest.raises(ImpossibleError, match=f"{killer} killed {victim}"):
        game.kill(rival, victim)
    assert game.history() == before


def test_only_a_target_or_a_hunter_can_be_killed(cli, start):
    game = start(30)
    hunter, target = first_pair(game)
    now = hunts(game)
    stranger = next(p for p in now if p != target and p not in now[target] and target not in now[p])
    with pytest.raises(ImpossibleError) as raised:
        game.kill(target, stranger)
    assert (raised.value.code, raised.value.field) == ("not_a_target", "force")
    assert "--force" in cli.refusal("assassins game kill", game.path, target, stranger)
    assert game.kill(target, hunter).event.facts.manner == "self_defence"


def test_a_mistyped_name_gets_a_suggestion(cli):
    cli.json("assassins game new g --targets 1", "Ann Lee", "Bob Ray", "Bob Roe")
    assert "Did you mean 'Ann Lee'" in cli.refusal("assassins game remove g", "Anne Lee")
    assert "could be 'Bob Ray' or 'Bob Roe'" in cli.refusal("assassins game remove g bob")
    assert len(cli.json("assassins game history g")["events"]) == 2


def test_five_deaths_at_once_are_one_event_with_one_result(start, tmp_path):
    game, dead = start(250), ["P3", "P77", "P78", "P140", "P249"]
    twin, before = Game(shutil.copy(game.path, tmp_path / "twin")), hunts(game)
    game.remove(*dead)
    twin.remove(*reversed(dead))
    assert hunts(game) == hunts(twin)
    assert changed(before, hunts(game)) == {p for p in hunts(game) if before[p] & set(dead)}
    assert len(game.history().events) == 3


def test_a_ninth_player_disturbs_only_their_hunters(start):
    before = hunts(game := start(8))
    game.join("Nine")
    after = hunts(game)
    assert changed(before, after) == {name for name in after if "Nine" in after[name]}
    assert len(after["Nine"]) == len(changed(before, after)) == 3


@pytest.mark.parametrize("rule", ["rematch", "inherit"])
def test_removing_one_of_two_leaves_a_winner(cli, rule):
    cli.json(f"assassins game new g A B --targets 1 --rule {rule}")
    state = cli.json("assassins game remove g A")
    assert (state["winner"], state["players"][1]["targets"]) == ("B", [])
    assert "nobody alive" in cli.refusal("assassins game remove g B")


def test_under_inherit_the_killer_takes_the_targets_and_gaps_are_noticed(cli, start):
    game = start(20, targets=2, rule="inherit")
    while not game.status().problems:
        before, (killer, victim) = hunts(game), first_pair(game)
        game.kill(killer, victim)
        expected = {p: own - {victim} for p, own in before.items() if p != victim}
        assert hunts(game) == expected | {killer: (expected[killer] | before[victim]) - {killer}}
    assert "game repair" in cli("assassins game status", game.path).out


def test_annulling_a_kill_keeps_what_came_after(start):
    game = start(12)
    first = game.kill(*(pair := first_pair(game))).event
    game.remove(gone := next(name for name in hunts(game) if name != pair[0]))
    game.annul(first.number)
    assert {
        player.name for player in game.status().players if not player.alive or player.kills
    } == {gone}


def test_deadlines_fall_on_the_local_day_and_a_kill_extends_them(start):
    now = [
        datetime(2027, 3, 10, 6, tzinfo=UTC)
    ]  # The evening of the 9th, days before the clocks change.
    game = start(
        6,
        deadline_days=7,
        deadline_time="23:30",
        timezone="America/Los_Angeles",
        clock=lambda: now[0],
    )
    assert game.status().players[0].deadline.isoformat() == "2027-03-16T23:30:00-07:00"
    now[0] += timedelta(days=3)
    game.kill(*(pair := first_pair(game)))
    now[0] = datetime(2027, 3, 17, 6, 29, tzinfo=UTC)
    assert not any(player.overdue for player in game.status().players)
    now[0] += timedelta(minutes=2)
    assert sum(player.overdue for player in game.status().players) == 4
    game.remove_overdue()
    assert game.status().winner == pair[0]
