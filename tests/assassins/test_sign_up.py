"""Teams by invitation, double entries, and what a player typed."""

import csv
import io
import json
import shutil

import pytest
from clocks import Clock
from support import DATA, source
from umpiring import as_player, first_pair, history_as_saved, hunts, record_of, refused

from ludometry import InputError
from ludometry.assassins import Game, new_game, read_roster
from ludometry.assassins.game.events.claims import NewEvidence
from ludometry.assassins.game.events.people import Entry
from ludometry.assassins.game.notify.mail.letters import note_as_sent
from ludometry.assassins.game.notify.page import page_for
from ludometry.assassins.game.notify.sign_up import sign_up
from ludometry.assassins.game.storage.file import transaction

SITE = "https://game.example.org"
TEAMS = ["separately", "together"]


def signed_up(game, name, invitation="", **answers):
    with game.session.new_event() as turn:
        key = sign_up(turn, Entry(name, **answers), f"{turn.number}", invitation=invitation)
    return game.as_player(key)


def page_of(game, holder):
    with transaction(game.path) as store:
        return page_for(store, store.player(holder.briefing().player.id), game.session.clock())


def teams(game):
    with transaction(game.path) as store:
        sides = map(store.people_of, store.living())
        return sorted(sorted(each.name for p in people for each in p.members) for people in sides)


def post(game):
    letters = game.mail(None).letters
    with transaction(game.path, writing=True) as store:
        for letter in letters:
            note_as_sent(store, letter)
    return {letter.address: letter for letter in letters}


@pytest.fixture
def open_game(tmp_path):
    def make(teams="separately"):
        rules = {"preset": "senior", "teams": teams}
        game = new_game(tmp_path / "open.game", [], preset=rules, sign_up=True)
        with transaction(game.path, writing=True) as store:
            store.set_note("sign-up questions", "team", "yes")
        return game

    return make


@pytest.mark.parametrize("falling", TEAMS)
def test_a_team_is_joined_by_invitation_or_the_umpires_word_and_has_a_size(open_game, falling):
    game = open_game(falling)
    ann = signed_up(game, "Ann", team="Otters")
    eve = signed_up(game, "Eve", team="ötters")
    invitation = page_of(game, ann).invitation
    with refused("not_found"):
        signed_up(game, "Bob", invitation[:-1])
    signed_up(game, "Bob", invitation)
    with refused("past_limit", "invitation"):
        signed_up(game, "Cid", invitation)
    assert (teams(game), page_of(game, ann).invitation) == ([["Ann", "Bob"], ["Eve"]], "")
    assert (eve.briefing().team.name, eve.briefing().team.mates) == ("ötters", ())
    signed_up(game, "Dee")
    with refused("roster_in_doubt"):
        game.draw()
    assert game.roster().to_dict()["requests"] == [{"name": "Eve", "team": "Otters"}]
    game.edit("Eve", team="Otters")
    game.draw()
    assert teams(game) == [["Ann", "Bob", "Eve"], ["Dee"]]


@pytest.mark.parametrize("falling", TEAMS)
@pytest.mark.parametrize("typed", ["Bob Roe", "bob"])
def test_partners_who_name_each_other_are_a_team(open_game, falling, typed):
    game = open_game(falling)
    signed_up(game, "Ann Lee", team=typed)
    signed_up(game, "Bob Roe", team="ann lee")
    signed_up(game, "Cid", team="Dee")
    signed_up(game, "Dee")
    assert teams(game) == [["Ann Lee", "Bob Roe"], ["Cid"], ["Dee"]]
    assert game.roster().to_dict()["requests"] == [{"name": "Cid", "team": "Dee"}]
    with refused("roster_in_doubt"):
        game.commit("the lottery")


@pytest.mark.parametrize("preset", ["paranoia", "senior"])
@pytest.mark.parametrize("is_drawn", [False, True])
def test_the_draw_stops_for_copies_and_merging_tells_nobody_that_they_are_out(
    start, preset, is_drawn
):
    game = start(8, preset=preset, sign_up=True)
    game.set_site(SITE)
    copy = signed_up(game, "p1", email="second@example.org")
    with pytest.raises(InputError) as raised:
        game.draw()
    assert raised.value.code == "roster_in_doubt"
    if is_drawn:
        game.draw(force=True)
        victim = min(hunts(game)["p1 (2)"] - {"P1"} or {"P2"})
        game.kill("p1 (2)", victim, force=True)
        post(game)
    before = game.status()
    game.merge("P1", "p1 (2)")
    game.undo()
    assert game.status() == before
    game.merge("P1", "p1 (2)")
    if not is_drawn:
        game.draw()
    assert [name for name in hunts(game) if "(2)" in name] == []
    assert all(targets and "p1 (2)" not in targets for targets in hunts(game).values())
    assert (len(game.results().leaderboard), record_of(game, "P1").kills) == (8, int(is_drawn))
    assert "second@example.org" not in post(game)
    with refused("not_found"):
        copy.briefing()
    if is_drawn:
        game.annul(next(each.number for each in game.history().events if each.kind == "kill"))
        assert record_of(game, "P1").kills == 0


def test_the_later_entry_can_be_kept_and_gets_its_plain_name(open_game):
    game = open_game()
    signed_up(game, "Ann Lee", email="ann@example.org")
    later = signed_up(game, "Ann Lee")
    game.merge("Ann Lee (2)", "Ann Lee")
    assert later.briefing().player.members == (("Ann Lee", "ann@example.org", ""),)
    assert [(each.name, each.team) for each in game.status().players] == [("Ann Lee", "Ann Lee")]


@pytest.mark.parametrize("way", ["mail", "export", "neither"])
def test_secrets_that_went_to_a_wrong_address_are_replaced(start, way):
    game = start(6)
    game.set_site(SITE)
    old = game.link("P1"), record_of(game, "P1").code
    {"mail": post, "export": Game.mail_merge, "neither": id}[way](game)
    game.edit("P1", email="right@example.org")
    new = game.link("P1"), record_of(game, "P1").code
    assert [a == b for a, b in zip(old, new, strict=True)] == [way == "neither"] * 2


def test_evidence_is_only_added_to_and_outlasts_the_decision(start):
    game = start(8, preset="senior")
    killer, victim = first_pair(game)
    own, theirs = as_player(game, killer), as_player(game, victim)
    own.claim(victim, NewEvidence("At the gate", photo=b"first"))
    theirs.answer(1, confirms=False, text="I was indoors")
    for _ in range(2):  # The second is a retry.
        own.claim(victim, NewEvidence("Look again:\nthe gate", photo=b"second"))
    theirs.answer(1, confirms=True)
    game.approve(1)
    [case] = game.claims(decided=True).claims
    assert [each.note for each in case.evidence] == ["At the gate", "Look again:\nthe gate"]
    assert [theirs.photo_of_claim(1, at) for at in (1, 2, 3)] == [b"first", b"second", None]
    assert case.answer == "I was indoors"


def test_wrong_codes_are_counted_in_the_game(start, clock):
    game = start(6, clock=clock)
    for _ in range(5):
        assert as_player(Game(game.path, clock=clock), "P0").report_code("AAA-AAA") is None
    with pytest.raises(InputError) as raised:
        as_player(Game(game.path, clock=clock), "P0").report_code("AAA-AAA")
    assert raised.value.code == "too_many_tries"
    clock.advance(minutes=11)
    assert as_player(game, "P0").report_code("AAA-AAA") is None


def test_a_name_is_taken_as_it_is_shown_and_a_pseudonym_names_one(tmp_path):
    rows = ["Caleb Young,Squad 0,Ghost", "Zoë Hart,Squad 0,ghost", "Cid,Squad 1,", "Dee,Squad 2,"]
    roster = read_roster(source("\n".join(["Name,Team,Pseudonym", *rows])))
    game = new_game(tmp_path / "a.game", roster, preset="senior")
    with transaction(game.path) as store:
        team = store.player(store.find("Cid").side).pseudonym
    with refused("invalid", "pseudonym"):
        game.edit("Dee", pseudonym=team)
    assert len({each.pseudonym.casefold() for each in game.status().players}) == 4
    as_player(game, "Cid").claim("Caleb Young (Squad 0)", NewEvidence("At the gate"))
    assert game.remove("Caleb Young (Squad 0)", "zoe hart").event.subjects == (3, 4)


def test_announcements_keep_their_lines_and_the_export_its_phone_numbers(tmp_path):
    rows = ["Ann,+44 7700 900001,0111", "Bob,07700 900002,0222"]
    roster = read_roster(source("\n".join(["Name,Phone number,Parent's phone", *rows])))
    game = new_game(tmp_path / "a.game", roster, targets=1)
    assert (
        game.announce("Safe:\r\n- the gym\n\nGo!").event.facts.message == "Safe:\n- the gym\n\nGo!"
    )
    export = csv.DictReader(io.StringIO(game.mail_merge().data.decode("utf-8-sig")))
    assert [row["Phone"].lstrip("'") for row in export] == ["+44 7700 900001", "07700 900002"]
    assert game.kill("Ann", "Bob").changed == {}


def test_no_key_ends_in_what_a_mail_program_would_cut(start):
    game = start(4)
    game.set_site(SITE)
    for _ in range(40):
        links = game.umpires_link(replace=True), game.link("P0", replace=True)
        assert all(link[-22:].isalnum() for link in links)


def test_a_hosted_game_under_inherit_leaves_nobody_without_a_target(start):
    game = start(25, rule="inherit")
    game.set_site(SITE)
    while not game.status().winners:
        assert game.status().problems == ()
        game.kill(*first_pair(game))


def test_a_game_on_paper_has_no_kill_that_its_cards_cannot_tell(start):
    game = start(6, preset="office")
    hunter, target = first_pair(game)
    with refused("not_a_target"):
        game.kill(target, hunter)
    assert as_player(game, hunter).briefing().hands_over_card


def test_what_hunters_see_can_be_narrowed(tmp_path):
    sheet = "Name,Address,Notes\nAnn,1 Road,Tall\nBob,2 Road,Short"
    game = new_game(tmp_path / "a.game", read_roster(source(sheet)), preset="guild", targets=1)
    game.change_rules({"details": ["Notes"]})
    assert as_player(game, "Ann").briefing().quarries[0].details == (("Notes", "Short"),)
    game.edit("Bob", details={"Notes": "Quick"})
    assert dict(record_of(game, "Bob").details) == {"Address": "2 Road", "Notes": "Quick"}


def test_an_older_game_stops_showing_guessed_columns_and_keeps_all_else(tmp_path):
    saved = json.loads((DATA / "game-2-guild.json").read_text(encoding="utf-8"))
    game = Game(shutil.copy(DATA / "game-2-guild.game", tmp_path), clock=Clock())
    assert game.status().hidden_details == ("IP Address", "Dietary notes")
    assert history_as_saved(game) == saved["history"]
    assert as_player(game, saved["killer"]).photo_of_claim(1) == b"a photo"
    assert game.claims().claims[0].note == "At the gate"
    game.undo()  # The rules had been changed, and the old ones come back.
    target = as_player(game, "zoe 0").briefing().quarries[0]
    assert [heading for heading, _ in target.details] == ["Address"]
    assert len({record_of(game, f"Zoë {at}").group for at in (0, 1)}) == 1
    game.change_rules({"details": "Address"})
    assert game.status().hidden_details == ()
