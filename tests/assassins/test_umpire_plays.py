"""An umpire who plays is shown nobody's targets or code, and a look is public."""

import csv
import io
import json

import pypdfium2
import pytest
from umpiring import as_player, record_of, refused

from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.views.people import person_in_full

NAMES = ["Annax", "Bobax", "Cidax", "Deeax", "Eveax", "Fayax"]


@pytest.fixture
def game(start):
    game = start(NAMES, preset={"umpire-plays": True, "pseudonyms": True}, targets=1)
    game.set_site("https://game.example.org")
    return game


def target_of(game, name):
    return as_player(game, name).briefing().targets[0]


def looks(game):
    return [each.facts.at for each in game.history().events if each.kind == "look"]


def test_nothing_that_the_umpire_gets_has_a_target_or_a_code(game):
    victim = target_of(game, "Annax")
    killer = target_of(game, target_of(game, victim))
    outcome = game.kill(victim, target_of(game, victim))
    game.remove(killer)
    assert (outcome.changed, looks(game)) == ({}, [])
    assert {each.targets for each in game.status().players} == {()}
    with transaction(game.path) as store:
        person = person_in_full(store, victim, game.session.clock())
    assert (person.standing.targets, person.hunters, person.code) == ((), (), "")
    assert killer not in json.dumps([each.to_dict() for each in person.events])
    assert not any(name in json.dumps(game.mail(None).to_dict()) for name in NAMES)
    card = pypdfium2.PdfDocument(game.cards("Annax").data)[0].get_textpage().get_text_range()
    [row] = csv.DictReader(io.StringIO(game.mail_merge("Annax").data.decode("utf-8-sig")))
    for secret in (victim, record_of(game, "Annax").code):
        assert secret not in card + str(row)
    assert looks(game) == ["links", "links"]


def test_a_look_is_public_and_no_undo_hides_it(game, tmp_path):
    game.announce("Hello")
    assert game.look("Annax").seen == {"Annax": (target_of(game, "Annax"),)}
    game.link("Bobax")
    game.backup(tmp_path / "copy.game")
    game.change_rules({"umpire-plays": False})
    assert all(each.targets for each in game.status().players)
    with refused("impossible"):
        game.look()
    assert [game.undo().event.facts.facts.kind for _ in range(2)] == ["rules", "announce"]
    assert looks(game) == ["targets", "links", "file", "targets"]
    told = [each.text for each in game.results().timeline if each.text.startswith("The umpire")]
    assert len(told) == 4
    assert record_of(game, "Annax").pseudonym in told[0]


def test_a_new_game_and_a_draw_print_no_targets(cli):
    for command in ("new a.game Annax Bobax Cidax -t 1", "new b.game Annax Bobax -t 1 --sign-up"):
        assert "Annax" not in cli(f"assassins game {command}").out
    assert "Annax" not in cli("assassins game draw b.game").out
    assert "Annax" in cli("assassins game status b.game").out
