"""Who is mailed what, and when: the state of play, reminders and announcements."""

from datetime import UTC, datetime, timedelta

import pytest
from umpiring import first_pair, hunts

from ludometry.assassins import Game
from ludometry.assassins.game.events.claims import NewEvidence
from ludometry.assassins.game.events.people import Entry
from ludometry.assassins.game.notify.mail.letters import note_as_sent, pending
from ludometry.assassins.game.notify.sign_up import sign_up
from ludometry.assassins.game.storage.file import transaction

MONDAY = datetime(2027, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def begin(start):
    """Start a game on Monday at noon, whose first letters have gone."""

    def begin(players, **options):
        game = start(players, timezone="UTC", clock=lambda: MONDAY, **options)
        game.set_site("https://game.example.org")
        post(game)
        return game

    return begin


def later(game, **span):
    return Game(game.path, clock=lambda: MONDAY + timedelta(**span))


def post(game):
    """Take the letters as sent, and give each under its reader's name, or else its address."""
    with transaction(game.path, writing=True) as store:
        letters, _ = pending(store, game.session.clock())
        for letter in letters:
            note_as_sent(store, letter)
    return {letter.name or letter.address: letter for letter in letters}


def subjects(game):
    return {name: letter.subject.partition(": ")[2] for name, letter in post(game).items()}


def holder(game, name):
    return game.as_player(game.link(name).rpartition("/")[2])


def test_a_purge_and_a_pause_are_told_once_and_not_at_all_if_they_are_over(begin):
    game = begin(4, preset="office")
    everyone = list(hunts(game))
    game.purge(until="2027-03-01 20:00")
    letters = post(game)
    assert sorted(letters) == everyone
    assert letters["P0"].body == (
        "P0,\n\nA purge is on until Mon 1 Mar 2027, 20:00 UTC: anyone may kill anyone.\n\n"
        f"Your private page: {game.link('P0')}\n"
    )
    assert post(game) == {}
    game.end_purge()
    assert subjects(game) == dict.fromkeys(everyone, "the purge is over")
    game.pause()
    game.resume()
    game.announce("Mind the library.")
    game.undo()
    assert post(game) == {}
    game.pause("P1")
    assert subjects(game) == {"P1": "you are paused"}


def test_a_reminder_goes_once_to_those_who_still_need_a_kill(begin):
    game = begin(6, preset={"preset": "office", "round-days": 2, "quota": 1})
    killer, victim = first_pair(game)
    game.kill(killer, victim)
    post(game)
    assert post(later(game, days=1, hours=11)) == {}
    letters = post(later(game, days=1, hours=12))
    assert set(letters) == set(hunts(game)) - {killer}
    reminder = "Round 1 ends on Wed 3 Mar 2027, 23:59 UTC, and you need 1 more kill to stay in."
    assert all(reminder in letter.body for letter in letters.values())
    assert post(later(game, days=2)) == {}


def test_the_overdue_are_warned_and_then_named_to_the_others(begin):
    game = begin(8, preset="guild")
    game.set_deadline("2027-03-03 12:00", "P2")
    post(game)
    assert subjects(later(game, days=1)) == {"P2": "your deadline is near"}
    letters = post(later(game, days=2, minutes=1))
    assert "You are overdue, so anyone may kill you." in letters.pop("P2").body
    assert len(letters) == 7
    assert all("P2 is overdue, and you may kill them." in each.body for each in letters.values())


def test_a_victim_is_asked_about_a_hit_and_never_about_an_attempt(begin):
    game = begin(8, preset="guild")
    killer, victim = first_pair(game)
    holder(game, killer).claim(victim, NewEvidence("Missed."), is_attempt=True)
    assert post(game) == {}
    claim = holder(game, killer).claim(victim, NewEvidence("By the river."))
    [(asked, letter)] = post(game).items()
    assert (asked, killer in letter.body) == (victim, False)
    holder(game, victim).answer(claim.number, confirms=False, text="I was indoors.")
    game.reject(claim.number, ruling="Indoors is safe.")
    letters = post(game)
    assert set(letters) == {killer, victim}
    assert all("Indoors is safe." in letter.body for letter in letters.values())


def test_announcements_and_the_result_reach_the_fallen_too(begin):
    game = begin(3, preset="office")
    killer, victim = first_pair(game)
    game.kill(killer, victim)
    post(game)
    game.announce("The party is on Friday.")
    assert set(subjects(game).items()) == {(f"P{at}", "from the umpire") for at in range(3)}
    [last] = hunts(game)[killer]
    game.kill(killer, last)
    letters = post(game)
    assert "You are the last one standing." in letters[killer].body
    assert all(f"It was won by {killer}." in letters[each].body for each in (victim, last))
    game.undo()
    assert "The game is not over after all." in post(game)[victim].body


def test_a_corrected_address_gets_the_targets_and_the_wrong_one_nothing(begin):
    game = begin(4, preset="office")
    game.edit("P1", email="right@example.org")
    [letter] = post(game).values()
    assert (letter.address, letter.subject.endswith("your targets")) == ("right@example.org", True)
    game.undo()
    assert [each.address for each in post(game).values()] == ["p1@example.org"]
    game.join("Late", email="late@example.org")
    post(game)
    game.undo()
    assert "Your entry was taken back" in post(game)["late@example.org"].body


def test_before_the_draw_only_announcements_go(start):
    game = start(4, preset="office", sign_up=True)
    assert post(game) == {}
    game.announce("We start on Monday.")
    assert post(game)["P0"].body == "P0,\n\nWe start on Monday.\n"
    game.draw()
    letters = post(game)
    assert len(letters) == 4
    assert not any("We start" in letter.body for letter in letters.values())


def test_a_stranger_who_signs_up_learns_of_nobody_else(start):
    game = start(4, preset="senior", sign_up=True)
    game.join("Ann", team="Foxes")
    with game.session.new_event() as turn:
        key = sign_up(turn, Entry("P1", "stranger@example.org", team="Foxes"), "a token")
    briefing = game.as_player(key).briefing()
    assert (briefing.player.name, briefing.team.name, briefing.team.mates) == ("P1", "Foxes", ())
    game.announce("Soon.")
    assert post(game)["P1"].body == "P1,\n\nSoon.\n"
