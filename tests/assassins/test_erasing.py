"""What is erased leaves every byte of the game and of its backups, and the game goes on."""

import json
import shutil

import pytest
from support import DATA, source
from umpiring import as_player, first_pair, hunts, record_of, refused

from ludometry.assassins import Game, new_game, read_roster, verify_draw
from ludometry.assassins.game.events.claims import NewEvidence
from ludometry.assassins.game.storage import copies
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.copies import server_folder
from ludometry.assassins.game.storage.file import copy_game, transaction

ZOE = "Zoë Quill"
OTHERS = ["Zoë Quill Jr", "Bob", "Cid", "Dee", "Eve", "Fay", "Gus"]
TRACES = [
    "Zoe Kwill",
    "zq@example.org",
    "wrong@example.org",
    "07700",
    "Mill Lane",
    "Inkpot",
    "PIXELS",
]


def found_in(folder, *texts):
    """Give the texts that any file holds, as UTF-8 or as JSON escapes it, in any case."""
    data = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).lower()
    for other in ("zo\\u00eb quill jr", "zoë quill jr", "zoe quill jr"):
        data = data.replace(other.encode(), b"")
    forms = {text: (text.lower(), json.dumps(text.lower())[1:-1]) for text in texts}
    return [text for text, both in forms.items() if any(form.encode() in data for form in both)]


def back_up(game):
    folder = server_folder(game.path)
    folder.mkdir(parents=True, exist_ok=True)
    copy_game(game.path, folder / f"{len(list(folder.iterdir()))}.game")


@pytest.fixture
def played(tmp_path, clock):
    """Give a game in which one person has left a trace wherever they could."""

    def play(column=None, **rules):
        rows = ["Zoe Kwill,wrong@example.org,07700,4 Mill Lane,Inkpot,T0"]
        rows += [f"{name},p{at}@example.org,,,,T{(at + 1) // 2}" for at, name in enumerate(OTHERS)]
        sheet = source("\n".join(["Name,Email,Phone,Address,Pseudonym,Squad", *rows]))
        preset = {"preset": "guild", "targets": 1} | rules
        options = {"preset": preset, "teams": column, "sign_up": True, "clock": clock}
        game = new_game(tmp_path / "a.game", read_roster(sheet, singly=True), **options)
        game.set_site("https://game.example.org")
        back_up(game)
        game.edit("Zoe Kwill", name=ZOE, email="zq@example.org")
        game.commit("the lottery", force=True)
        game.draw("4 8 15")
        with transaction(game.path, writing=True) as store:
            store.photos.put(of_player(store.find(ZOE).id), b"PIXELS" * 5000)
            store.set_note("mail", f"{store.find(ZOE).id} zq@example.org", "told")
        own = as_player(game, ZOE)
        victim = own.briefing().quarries[0].id
        with transaction(game.path) as store:
            victim = store.player(victim).members[0].name
        own.claim(victim, NewEvidence("I waited in Mill Lane", photo=b"PIXELS" * 3000))
        game.approve(1)
        game.announce(f"Well done, {ZOE.upper()}, and {OTHERS[0]}!")
        game.backup(tmp_path / "mine.game")
        back_up(game)
        return game

    return play


@pytest.mark.parametrize("teams", ["alone", "together", "separately"])
def test_a_forgotten_person_is_in_no_byte_and_the_game_goes_on(played, tmp_path, teams):
    game = played() if teams == "alone" else played("Squad", teams=teams)
    own = as_player(game, ZOE)
    own.ask_to_be_forgotten()
    assert len(game.agenda().asking_to_be_forgotten) == 1
    traces = [ZOE, *(each for each in TRACES if each != "Inkpot" or teams != "together")]
    assert found_in(tmp_path, *traces) == traces
    with refused("needs_yes"):
        game.forget(ZOE)
    game.forget(ZOE, yes=True)
    assert found_in(tmp_path, "zoe quill", *traces) == []
    with refused("not_found"):
        own.briefing()
    with refused("impossible"):
        game.undo()
    told = [each.text for each in game.history().events]
    assert f"Well done, a former player, and {OTHERS[0]}!" in told
    assert teams == "together" or any(text.startswith("a former player killed") for text in told)
    assert (game.agenda().asking_to_be_forgotten, game.status().problems) == ((), ())
    while not game.status().winners:
        game.kill(*first_pair(game))
    verify_draw(source(json.dumps(game.proof(real_names=True))))
    copies = [tmp_path / "mine.game", *server_folder(game.path).iterdir()]
    assert [bool(Game(each).status().players) for each in copies] == [True] * 3


def test_someone_who_withdrew_or_was_merged_can_be_forgotten(start, tmp_path):
    game = start(6, sign_up=True)
    for name in ("Ann Gone", "Bea Twice", "B. Twyce"):
        game.join(name, email=f"{name[-4:]}@example.org")
    game.remove("Ann Gone")
    game.merge("Bea Twice", "B. Twyce")
    for name in ("ann gone", "Bea Twice"):
        game.forget(name, yes=True)
    assert found_in(tmp_path, "Gone", "wice", "wyce") == []
    game.draw()
    assert len(hunts(game)) == 6


def test_someone_else_who_has_their_old_name_is_not_forgotten(start):
    game = start(6, preset={"pseudonyms": True})
    game.join("Ann")
    game.edit("Ann", name="Anna")
    game.join("Ann")
    game.forget("Anna", yes=True)
    assert ("Ann" in hunts(game), len(hunts(game))) == (True, 7)
    assert game.history().events[-2].facts.name == "Ann"


def test_an_older_games_copies_and_proof_go_too(tmp_path, clock):
    game = Game(shutil.copy(DATA / "game-2-guild.game", tmp_path), clock=clock)
    server_folder(game.path).mkdir(parents=True)
    shutil.copy(DATA / "game-2-guild.game", server_folder(game.path) / "old.game")
    game.forget("Zoë 3", yes=True)
    assert found_in(tmp_path, "Zoë 3", "p3@", "10.0.0.3", "Zoë 4") == ["Zoë 4"]
    game.end()
    clock.advance(days=400)
    assert game.tick() == ()  # It is never erased unasked.


def test_contact_details_are_erased_30_days_after_the_end(played, clock, tmp_path, cli):
    game = played()
    game.end()
    [plan] = game.agenda().next
    assert (plan.action, (plan.at - clock()).days) == ("erase", 30)
    clock.advance(days=29)
    assert game.tick() == ()
    clock.advance(days=2)
    assert [each.event.kind for each in game.tick()] == ["erase"]
    assert found_in(tmp_path, "@example.org", "07700", "4 Mill", "PIXELS", ZOE) == [ZOE]
    assert (game.tick(), record_of(game, ZOE).kills) == ((), 1)


def test_a_game_with_no_sign_up_is_not_erased_by_itself(start):
    game = start(4)
    game.end()
    assert game.agenda().next == ()


def test_deleting_takes_the_backups_and_nothing_else(played, tmp_path, cli):
    game = played()
    game.backup(replaced := tmp_path / "replaced.game")
    replaced.write_text("Something else by now.")
    assert "--yes" in cli.refusal("assassins game delete a.game")
    assert "not a game" in cli.refusal("assassins game delete replaced.game --yes")
    cli.json("assassins game delete a.game --yes")
    assert list(tmp_path.iterdir()) == [replaced]


def test_a_backup_that_is_under_way_keeps_nobody_who_is_forgotten(played, tmp_path, monkeypatch):
    game = played()

    def copy_slowly(original, copy):
        taken = original.read_bytes()
        game.forget(ZOE, yes=True)
        copy.write_bytes(taken)

    monkeypatch.setattr(copies, "copy_game", copy_slowly)
    copies.make_servers_copy(game.path, tmp_path / "late.game")
    assert (game.history().events[-1].kind, found_in(tmp_path, ZOE)) == ("forget", [])
