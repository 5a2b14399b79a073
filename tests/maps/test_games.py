"""Any game: a designer's own function or file, and the built-in ones beside conquest."""

import random
import runpy
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from support import ROOT, map_of

from ludometry import InputError
from ludometry.core.notices import gathering_notices
from ludometry.maps import read_map
from ludometry.maps.model import Ticket
from ludometry.maps.play import Conquest, balance, even_starts, play_conquest, playtest, python_game
from ludometry.maps.play.panels import verdict_of

RISK = read_map("risk")
THREE = ["Iceland", "Indonesia", "Venezuela"]
LAND_GRAB = ROOT / "examples" / "land_grab.py"
GAMES = ROOT / "src" / "ludometry" / "maps" / "play" / "games"
HEAD = "def play(board, starts, rng):\n"


def test_winners_are_counted_by_their_place_in_the_starts_and_may_share():
    def play(board, starts, rng):
        assert (starts, board.neighbours("Japan")) == (given, ["Kamchatka", "Mongolia"])
        starts[0].clear()
        return [0, np.int64(2)]

    given = [["Peru", "Brazil"], ["Japan"], ["Egypt"]]
    found = playtest(RISK, given, game=play, games=20)
    assert (found.chances.values, found.games, found.gap.value) == ([0.5, 0, 0.5], 20, 0.5)
    assert (list(found.levels), found.out_early, found.rounds) == (["any"], None, None)
    assert found.chances.draws is None


def test_a_game_that_is_always_drawn_is_not_just_called_fair():
    found = playtest(RISK, THREE, game=lambda board, starts, rng: [0, 1, 2], games=2000)
    assert (found.gap.value, found.chances.draws.value) == (0, 1)
    assert "100% of games are a draw" in found.verdict()
    verdict = verdict_of(found)
    assert verdict.fair.startswith("Yes, but only in its win chances")
    assert "a draw" in verdict.wrong


def test_a_game_may_take_a_skill_and_tell_who_went_out_and_who_holds_what():
    def play(board, starts, rng, skill):
        if skill == "casual":
            return {"winner": [0, 1], "rounds": 4, "out": {1: 3}}
        return {"winner": 1, "rounds": 9, "out": {0: 4}, "holders": {"Siam": 1, "Egypt": None}}

    found = playtest(RISK, ["Peru", "Japan"], game=play, games=20)
    figures = [(it.gap.value, it.out_early.value, it.rounds.value) for it in found.levels.values()]
    assert figures == [(0, 1, 4), (1, 0, 9)]
    assert (found.level, found.holders) == ("skilled", {"Siam": (1, 1)})


def test_a_game_may_offer_batches(write):
    code = (
        f"{HEAD}    return 0\ndef play_many(board, starts, rng, games):\n    return [1] * games\n"
    )
    found = playtest(RISK, THREE, game=write(code, "batches.py"), games=30)
    assert (found.chances.values, found.games) == ([0, 1, 0], 30)


@pytest.mark.long
def test_conquest_one_game_at_a_time_is_the_same_game():
    batched, singly = (
        playtest(RISK, THREE, game=game, games=2000, skill="casual").chances
        for game in (None, play_conquest)
    )
    assert singly.values == pytest.approx(batched.values, abs=0.05)
    assert singly.out_early.value == pytest.approx(batched.out_early.value, abs=0.03)
    assert singly.rounds.value == pytest.approx(batched.rounds.value, rel=0.1)


def test_a_seed_repeats_on_any_number_of_cores_though_the_game_loops_over_a_set(monkeypatch):
    def play(board, starts, rng):
        return len(rng.choice(list(set(board.names)))) % 3

    def played(threads, seed=0):
        monkeypatch.setenv("LUDOMETRY_THREADS", threads)
        monkeypatch.setenv("PYTHONHASHSEED", threads)
        return playtest(RISK, THREE, game=play, budget=0.1, seed=seed).to_dict()

    assert played("1") == played("2") != played("2", seed=1)


def test_a_game_with_dice_of_its_own_gets_a_warning():
    with gathering_notices() as notices:
        playtest(RISK, THREE, game=lambda board, starts, rng: random.randrange(3), games=10)
    assert [notice.code for notice in notices] == ["game_does_not_repeat"]


def test_the_search_finds_the_even_seating_where_seats_differ():
    def play(board, starts, rng):
        """The first seat is worth four steps along the line."""
        lead = int(starts[0][0]) + 4 - int(starts[1][0])
        return int(rng.random() > 0.5 + lead / 8)

    found = even_starts(map_of(nx.path_graph(9)), 2, game=play, budget=0.3)
    assert int(found.starts[1]) - int(found.starts[0]) == 4
    assert (found.is_good, found.outsider) == (True, None)


def test_a_file_works_with_each_command(cli, tmp_path):
    found = cli.json(
        "map starts cthulhu-wars-5p --players 2 --by play --budget 1 --game", LAND_GRAB
    )
    assert found["gap"] < 0.2
    words = "map balance risk --starts Argentina,Peru --edits 1 --budget 1 --game"
    found = cli.json(words, LAND_GRAB)
    assert found["gap_after"] < found["gap_before"] - 0.05
    cli.json("map analyze petersen --budget 1 --report r.html --game", LAND_GRAB)
    assert "the players of land_grab.py" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (f"{HEAD}    x = 1\n    return x // 0\n", "bad.py, line 3: ZeroDivisionError"),
        (f"{HEAD}    board.neighbours('Atlantis')\n", "bad.py, line 2: InputError: there is no"),
        (f"{HEAD}    if starts:\n        return 3\n    return 0\n", "line 3: the game returned 3"),
        (f"{HEAD}    return starts[0]\n", "line 2: the game returned ['Iceland']"),
        (f"{HEAD}    board.neighbors('Peru')\n", "'neighbors'. Did you mean 'neighbours'?"),
        (f"{HEAD}    return True\n", "line 2: the game returned True"),
        (f"{HEAD}    return []\n", "line 2: the game returned []"),
        (f"{HEAD}    pass\n", "line 2: the game returned None"),
        (f"{HEAD}    return {{'winers': 0}}\n", "Did you mean 'winner'"),
        (f"{HEAD}    return {{'winner': 0, 'out': [1]}}\n", 'as its "out"'),
        (f"{HEAD}    raise SystemExit\n", "bad.py, line 2: SystemExit"),
        (f"{HEAD}    while True: pass\n", "bad.py, line 2: a game had not ended"),
        (f"{HEAD}    return (\n", "bad.py, line 2: SyntaxError"),
        ("import nothing_of_the_kind\n", "bad.py, line 1: ModuleNotFoundError"),
        ("def play(board):\n    return 0\n", "bad.py, line 1: a game is a function"),
        ("x = 1\n", "and there is none"),
    ],
)
def test_a_fault_is_told_with_its_line(cli, write, monkeypatch, code, said):
    monkeypatch.setattr(python_game, "LONGEST_GAME", 0.5 if "while" in code else 5)
    done = cli(f"map playtest risk --starts {','.join(THREE)} --game", write(code, "bad.py"))
    assert (done.status, done.out) == (2, "")
    assert said in done.err
    assert len(done.err.splitlines()) <= 3


def test_the_seed_in_the_message_repeats_a_rare_fault(write):
    file = write(f"{HEAD}    return int(1 / rng.randrange(400) > 0.5)\n", "rare.py")
    with pytest.raises(InputError) as failed:
        playtest(RISK, THREE, game=file)
    assert failed.value.code == "game_failed"
    call = str(failed.value).partition("repeats it: ")[2]
    with pytest.raises(ZeroDivisionError):
        eval(call, runpy.run_path(file) | {"board": RISK, "random": random})


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"game": "area-contol"}, "game"),
        ({"game": "missing.py"}, "game"),
        ({"game": "area-control", "rules": Conquest(neutral=3)}, "game"),
        ({"game": "routes"}, "tickets"),
        ({"tickets": [("Peru", "Japan", 3)]}, "tickets"),
        ({"game": LAND_GRAB, "handicap": [1, 0, 0]}, "handicap"),
        ({"game": LAND_GRAB, "skill": "skilled"}, "skill"),
        ({"handicap": [1, 0]}, "handicap"),
    ],
)
def test_what_a_game_does_not_take_is_refused(options, field):
    with pytest.raises(InputError) as refused:
        playtest(RISK, THREE, **options)
    assert refused.value.field == field


def test_area_control_is_even_on_a_ring_and_a_handicap_evens_a_line():
    ring = playtest(map_of(nx.cycle_graph(12)), ["0", "4", "8"], game="area-control", games=600)
    assert ring.gap.low == 0
    assert [ring.holders[name].player for name in ("0", "4", "8")] == [0, 1, 2]
    line = map_of(nx.path_graph(24))
    found = balance(line, ["0", "6"], game="area-control", handicap=True, budget=0.7)
    assert found.handicap[0] > found.handicap[1]
    assert found.after.gap.high < found.before.gap.low


def test_routes_scores_a_game_that_can_be_worked_by_hand():
    """Two routes of length 3 score 4 each. The ticket across the gap can never be made."""
    board = map_of(nx.Graph([("A", "B"), ("C", "D")]))
    board = replace(board, borders=tuple(replace(each, cost=3) for each in board.borders))
    play = runpy.run_path(GAMES / "routes.py")["play"]
    tickets = [Ticket("A", "B", 5), Ticket("D", "A", 7)]
    outcome = play(board, [["B"], ["C"]], random.Random(0), tickets)
    outcomes = sorted(zip(outcome["scores"], outcome["tickets"], strict=True), key=lambda it: it[0])
    assert outcomes in (
        [(4 - 7, {1: False}), (4 + 5, {0: True})],
        [(4 - 7, {1: False}), (4 - 5, {0: False})],  # The other player took the route first.
    )


def test_a_ticket_that_pays_too_much_is_found_and_evened():
    ring = map_of(nx.circulant_graph(12, [1, 2, 3]))
    tickets = [(str(at), str((at + 6) % 12), 16 if at == 0 else 6) for at in range(12)]
    deck = playtest(ring, players=2, game="routes", tickets=tickets, games=1000).deck
    best = deck.tickets[0]
    assert (best.regions, best.verdict) == (("0", "6"), "too often")
    assert 5 <= best.even_points <= 7
    assert best.holder_wins_after.low < 0.56 < best.holder_wins.low
    assert {city.name for city in deck.cities if city.verdict == "too often"} == {"0", "6"}
