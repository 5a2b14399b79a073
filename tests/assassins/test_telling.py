"""Cards, results and the verifiable draw."""

import json
import re
from html import escape

from support import AWKWARD_NAMES
from umpiring import first_pair, hunts

NAMES = [*AWKWARD_NAMES[:-1], "Doe, Jo", "=?utf-8?q?x?="]


def test_new_cards_go_only_to_those_with_news(cli, start):
    game = start(NAMES)
    assert len(cli.json("assassins game cards", game.path)["players"]) == len(NAMES)
    moved = game.kill(*first_pair(game)).changed
    assert cli.json("assassins game cards --changed", game.path)["players"] == list(moved)


def test_a_missing_font_is_named(cli, start, monkeypatch):
    monkeypatch.setattr("ludometry.drawing.fonts.installed_fonts", list)
    assert cli.json("assassins game cards", start(["שרה כהן", "ليلى حسن"], targets=1).path)[
        "players"
    ]
    error = cli.refusal("assassins game cards", start(["李雷", "Bob"], targets=1).path)
    assert "Han letter U+674E in '李雷'" in error


def test_the_merge_file_holds_no_formula(cli, start, tmp_path):
    cli.json("assassins game export", start(NAMES).path)
    text = (tmp_path / "targets.csv").read_text(encoding="utf-8")
    assert "'=1+1" in text
    assert not re.search(r'(^|,)"?=', text, re.MULTILINE)


def test_results_are_the_same_whatever_the_live_targets_are(cli, start, tmp_path):
    pages = []
    for seed in (1, 2):
        game = start(NAMES, seed=seed, title="T")
        game.kill("<b>", "[bold]", force=True)
        game.revive("[bold]")
        game.kill("[bold]", "<b>", force=True)
        cli.json("assassins game results --real-names -o page.html", game.path)
        pages.append(re.sub(r"\d\d:\d\d", "", (tmp_path / "page.html").read_text(encoding="utf-8")))
    assert pages[0] == pages[1]
    assert escape("<b> killed [bold].") in pages[0]
    assert "<b>" not in pages[0]
    assert "[bold]" not in json.dumps(cli.json("assassins game results --pseudonyms", game.path))


def test_players_can_verify_the_draw(cli, start, tmp_path):
    game = start(12, 3, apart="House", commit="Saturday's lottery")
    commitment = game.status().commitment
    assert "not drawn yet" in cli.refusal("assassins game kill", game.path, "P0", "P1")
    game.draw("4 8 15")
    dealt = hunts(game)
    assert "cannot be repeated" in cli.refusal("assassins game draw", game.path, "16")
    assert "not over" in cli.refusal("assassins game reveal", game.path)
    game.remove(*list(dealt)[1:])
    cli.json("assassins game reveal --real-names", game.path)
    command = f"assassins verify proof.json --commitment {commitment} --public"
    assert {name: set(own) for name, own in cli.json(command, "4 8 15")["targets"].items()} == dealt
    assert "NOT verified" in cli.refusal(command, "4 8 16")
    honest = (tmp_path / "proof.json").read_text()
    for forged in (
        honest.replace('"secret": "', '"secret": "0'),
        honest.replace('"P0": "', '"P0": "0'),
        re.sub(r'("targets": {"\w+": \[")', r"\1x", honest),
    ):
        (tmp_path / "proof.json").write_text(forged)
        assert "NOT verified" in cli.refusal(command, "4 8 15")
