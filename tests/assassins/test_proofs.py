"""Stored proofs of every format verify for good, and a commitment fixes its method."""

import json
import random
import shutil

import pytest
from support import ROOT, source

from ludometry import ImpossibleError, InputError
from ludometry.assassins import Game, circulant, verify_draw
from ludometry.assassins.draw.exclusions import format_1
from ludometry.assassins.draw.seating import draw_seats
from ludometry.assassins.game.engine.proof import make_proof
from ludometry.assassins.game.notify.ledger import digest
from ludometry.core.dice import Dice

DATA = ROOT / "tests" / "data"
CASES = [
    *("1-swapped", "1-halves", "1-uneven", "1-ring", "1-crowded"),
    *("2-halves", "2-uneven", "2-ring", "2-sides", "2-crowded"),
]


def stored(case):
    return json.loads((DATA / f"proof-{case}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES)
def test_a_stored_proof_verifies(case):
    assert verify_draw(DATA / f"proof-{case}.json").targets == stored(case)["targets"]


def test_format_1_matches_anew_as_its_release_did(monkeypatch):
    """It shares the matching of running games. The digest is from 243ac38, which had its own."""
    monkeypatch.setattr(format_1.Seating, "separate_by_swapping", lambda _: None)
    draws = []
    for seed in range(150):
        roll, size = random.Random(seed).random, (6, 10, 14, 20, 30)[seed % 5] if seed else 260
        design = [
            [(seat + step) % size for step in (1, 3, 4)[: 1 + seed % 3]] for seat in range(size)
        ]
        groups = ["A" if at < size // 2 - seed % 2 else "B" * (roll() < 0.3) for at in range(size)]
        pairs = [(a, b) for a in range(size) for b in range(a) if roll() < seed % 4 / 8]
        try:
            draws.append(format_1.draw_targets(design, groups, pairs, Dice(seed)))
        except ImpossibleError:
            draws.append(None)
    assert digest(draws) == "0d5e17b5bfd1e2c3fc03b4fa"


def test_a_game_committed_in_format_1_draws_as_it_would_have(tmp_path):
    game = Game(shutil.copy(DATA / "game-1-undrawn.game", tmp_path))
    commitment = game.status().commitment
    game.draw("4 8 15")
    with pytest.raises(InputError) as refused:
        game.proof(early=True)
    assert refused.value.code == "proof_has_names"
    assert game.proof(early=True, real_names=True) == stored("1-undrawn")
    verified = verify_draw(DATA / "proof-1-undrawn.json", commitment=commitment)
    assert verified.targets == {each.name: sorted(each.targets) for each in game.status().players}


def test_a_new_commitment_leaves_no_choice_of_method(start):
    game = start(10, 2, apart="House", targets=2, commit="the lottery")
    game.draw("4 8 15")
    proof = game.proof(early=True)
    assert proof["ludometry-proof"] == proof["sealed"]["format"] == 3
    with pytest.raises(InputError, match="malformed"):
        verify_draw(source(json.dumps(proof | {"ludometry-proof": 1})))
    del proof["sealed"]["format"]
    older = source(json.dumps(make_proof(proof["sealed"], "4 8 15")))
    with pytest.raises(InputError, match="NOT verified"):
        verify_draw(older, commitment=game.status().commitment)


@pytest.mark.parametrize("groups", [[""] * 30, ["A", "B", "C", "D", ""] * 6])
def test_both_formats_agree_where_swapping_seats_is_enough(groups):
    design, pairs = circulant(30, [1, 4]).targets, [(0, 1)] if any(groups) else []
    drawn = draw_seats(design, groups, groups, pairs, Dice(5))
    assert drawn.targets == format_1.draw_targets(design, groups, pairs, Dice(5))
