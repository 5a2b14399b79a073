"""What users have stored still opens, and all that the package exports is in the manual."""

import importlib
import json
import shutil
from datetime import UTC, datetime

import pytest
from clocks import Clock
from support import DATA, FULL_MAP, RICH_MAP, ROOT
from umpiring import first_pair, history_as_saved

from ludometry.assassins import Game, verify_draw
from ludometry.assassins.game.notify.briefings import live_briefings
from ludometry.maps import Border, read_map

PACKAGES = [
    "ludometry",
    "ludometry.assassins",
    "ludometry.hacking",
    "ludometry.maps",
    "ludometry.maps.play",
]


def test_a_game_of_format_1_opens_whole_and_goes_on(tmp_path):
    saved = json.loads((DATA / "game-1.json").read_text(encoding="utf-8"))
    game = Game(
        shutil.copy(DATA / "game-1.game", tmp_path),
        clock=lambda: datetime(2026, 12, 1, 12, tzinfo=UTC),
    )
    assert game.status().to_dict().items() >= saved["status"].items()
    assert history_as_saved(game) == saved["history"]
    assert {
        each.player.name: [each.player.code, each.link] for each in live_briefings(game.path)
    } == saved["secrets"]
    game.kill(*first_pair(game))
    for _ in range(8):
        game.undo()
    first = verify_draw(
        DATA / "proof-1.json", commitment=saved["status"]["commitment"], public="4 8 15"
    )
    assert {
        player.name: sorted(player.targets) for player in game.status().players
    } == first.targets


def test_a_game_of_format_2_opens_whole_and_goes_on(tmp_path):
    saved = json.loads((DATA / "game-2.json").read_text(encoding="utf-8"))
    clock = Clock(datetime(2027, 3, 2, 12, tzinfo=UTC))
    game = Game(shutil.copy(DATA / "game-2.game", tmp_path), clock=clock)
    assert game.status().to_dict().items() >= saved["status"].items()
    assert history_as_saved(game) == saved["history"]
    [claim], [as_saved] = game.claims().to_dict()["claims"], saved["claims"]["claims"]
    assert claim.items() >= as_saved.items()
    secrets = {
        each.player.name: [each.player.code, each.link] for each in live_briefings(game.path)
    }
    assert secrets == saved["secrets"]
    assert game.approve(1).event.kind == "kill"
    clock.advance(days=7)
    assert [each.event.kind for each in game.tick()] == ["end_purge", "announce", "round"]


def test_maps_of_format_1_open_whole():
    assert read_map(DATA / "map-1.yaml") == RICH_MAP
    by_hand = read_map(DATA / "map-1-by-hand.yaml")
    assert (len(by_hand.borders), by_hand.borders[-1]) == (
        9,
        Border("Hills", "Mines", 3, "airship", True),
    )


def test_a_map_of_format_2_opens_whole():
    board = read_map(DATA / "map-2.yaml")
    assert (board, board.file_findings) == (FULL_MAP, ())


@pytest.mark.parametrize("package", PACKAGES)
def test_every_exported_name_is_in_the_manual(package):
    manual = (ROOT / "docs/general/library.md").read_text(encoding="utf-8")
    assert [
        name for name in importlib.import_module(package).__all__ if f"`{name}`" not in manual
    ] == []
