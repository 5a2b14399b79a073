"""What users have stored still opens, and all that the package exports is in the manual."""

import importlib
import json
import shutil
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from clocks import Clock
from fastapi.testclient import TestClient
from serving import SECRET
from support import DATA, FULL_MAP, RICH_MAP, ROOT
from umpiring import as_player, first_pair, history_as_saved

from ludometry.assassins import Game, verify_draw
from ludometry.assassins.game.notify import subscriptions
from ludometry.assassins.game.notify.briefings import live_briefings
from ludometry.assassins.game.storage.file import transaction
from ludometry.maps import Border, read_map
from ludometry.web.app import create_app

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


def test_a_game_of_format_3_opens_whole_and_goes_on(tmp_path):
    saved = json.loads((DATA / "game-3.json").read_text(encoding="utf-8"))
    clock = Clock(datetime(2027, 3, 1, 15, tzinfo=UTC))
    game = Game(shutil.copy(DATA / "game-3.game", tmp_path), clock=clock)
    for view in ("status", "history", "claims", "roster"):
        assert holds(getattr(game, view)().to_dict(), saved[view])
    briefings = {each.player.name: each for each in live_briefings(game.path)}
    assert {name: [it.player.code, it.link] for name, it in briefings.items()} == saved["secrets"]
    assert {name: list(it.targets) for name, it in briefings.items()} == saved["targets"]
    assert game.umpires_link() == saved["umpires_link"]
    assert game.agenda().asking_to_be_forgotten == ("Bob Ray",)
    zoe = as_player(game, "Zoë Hart")
    assert [zoe.photo_of_claim(1, at) for at in (1, 2)] == [b"first", b"second"]
    assert zoe.photo_of_player(briefings["Zoë Hart"].player.id) == b"a portrait"

    def news():
        with transaction(game.path) as store:
            assert subscriptions.public_key(store) == saved["push_key"]
            return len(game.mail(None).letters), len(subscriptions.pending(store, clock())[0])

    assert news() == (0, 0)
    assert game.approve(1).event.kind == "kill"
    assert news()[1] == 1
    game.end()
    for name, player in (("proof-3", None), ("proof-3-own", "Zoë Hart")):
        assert game.proof(player=player) == json.loads((DATA / f"{name}.json").read_bytes())
    clock.advance(days=10)
    assert [each.event.kind for each in game.tick()] == ["erase"]


def holds(found, saved):
    """Say whether all that was saved is there. A later release may add keys."""
    if isinstance(saved, dict):
        return all(holds(found[key], value) for key, value in saved.items())
    if isinstance(saved, list):
        return len(found) == len(saved) and all(map(holds, found, saved))
    return found == saved


def test_proofs_of_format_3_verify_and_name_only_whom_they_should():
    saved = json.loads((DATA / "game-3.json").read_text(encoding="utf-8"))
    published = {"commitment": saved["status"]["commitment"], "public": "4 8 15"}
    public, own = (verify_draw(DATA / f"proof-3{end}.json", **published) for end in ("", "-own"))
    assert sorted(public.targets) == [f"Place {at}" for at in range(1, 7)]
    assert own.targets == saved["first_targets"]
    assert "Otters" in own.targets
    assert [len(group) for group in public.exclusions] == [2, 2]


@pytest.mark.parametrize(
    ("version", "day"), [(1, "2026-12-01"), (2, "2027-03-02"), (3, "2027-03-02")]
)
def test_the_links_and_codes_on_old_cards_work_on_todays_server(tmp_path, version, day):
    secrets = json.loads((DATA / f"game-{version}.json").read_text(encoding="utf-8"))["secrets"]
    links = {name: urlsplit(link) for name, (_, link) in secrets.items()}
    [name] = {link.path.split("/")[2] for link in links.values()}
    shutil.copy(DATA / f"game-{version}.game", tmp_path / f"{name}.game")
    clock = Clock(datetime.fromisoformat(f"{day}T12:00Z"))
    app = create_app(tmp_path, SECRET, has_tools=False, clock=clock)
    client, pages = TestClient(app, base_url="http://localhost"), {}
    for player, link in links.items():
        assert secrets[player][0] in client.get(link.path).text
        pages[player] = "/api" + link.path.replace("/p/", "/players/")
    killer = next(iter(secrets))
    victim = client.get(pages[killer]).json()["quarries"][0]["name"]
    receipt = client.post(f"{pages[killer]}/kills", json={"code": secrets[victim][0]}).json()
    assert receipt["victim"] == victim
    returning = {"Cookie": f"player={links[killer].path.rpartition('/')[2]}"}
    assert client.get(f"/games/{name}/join", headers=returning).url.path == links[killer].path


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
