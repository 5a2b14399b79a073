"""What each player is told has happened."""

from datetime import UTC, datetime, timedelta

from ludometry.assassins import Game
from ludometry.assassins.game.notify.news import news_for
from ludometry.assassins.game.storage.file import transaction

MONDAY = datetime(2027, 3, 1, 12, tzinfo=UTC)
AT_NOON = {"timezone": "UTC", "clock": lambda: MONDAY}


def told(game, name, **options):
    with transaction(game.path) as store:
        return [each.text for each in news_for(store, store.find(name), **options)]


def ring_of(game):
    """List the players so that each hunts the next."""
    hunts = {each["name"]: each["targets"] for each in game.status().to_dict()["players"]}
    ring = ["P0"]
    while len(ring) < len(hunts):
        ring += hunts[ring[-1]]
    return ring


def test_a_kill_is_told_to_those_it_bears_on_and_only_the_victim_learns_the_killer(start):
    game = start(6, targets=1, rule="inherit", **AT_NOON)
    hunter, victim, killer, other, *_ = ring_of(game)
    drawn = game.history().events[-1].number
    kill = game.kill(killer, victim).event.number
    assert told(game, victim, after=drawn) == [f"{killer} killed you on Mon 1 Mar 2027, 12:00 UTC."]
    assert told(game, killer, after=drawn) == [f"You killed {victim}."]
    assert told(game, hunter, most=1) == [f"Your target {victim} is out. You have a new target."]
    assert told(game, other) == ["The game began, and the targets were drawn."]
    game.annul(kill)
    taken_back = "The umpire took an event back."
    assert [told(game, name, after=drawn) for name in (victim, killer, hunter, other)] == [
        [f"{taken_back} You are back in the game, with a new kill code."],
        [f"{taken_back} A kill of yours no longer counts."],
        [f"{taken_back} Your targets changed."],
        [],
    ]


def test_the_fallen_learn_why_and_everyone_learns_who_won(start):
    game = start(4, preset={"preset": "office", "quota": 1, "deadline-days": 1}, **AT_NOON)
    first, second, third, fourth = ring_of(game)
    game.set_deadline("2027-03-09", first, second, third)
    game = Game(game.path, clock=lambda: MONDAY + timedelta(days=3))
    game.remove_overdue()
    game.announce("Hurry.")
    game.kill(first, second)
    game.next_round()
    won = f"The game is over: {first} has won."
    assert told(game, fourth, most=3) == [
        f"The round ended. {won}",
        "Hurry.",
        "You missed the deadline, so you are out.",
    ]
    short = "The round ended with you short of the quota, so you are out."
    assert told(game, third, most=1) == [f"{short} {won}"]
    assert told(game, first, most=1) == ["The round ended. The game is over: you have won."]


def test_a_team_hears_of_its_own_and_of_each_member_whom_it_hunts(start):
    game = start(12, houses=4, preset="senior", teams="House", **AT_NOON)
    hunts = {each["name"]: each["targets"] for each in game.status().to_dict()["players"]}
    victim, victims_mate = hunts["P0"][:2]
    game.kill("P0", victim)
    assert told(game, "P4", most=1) == [f"Your teammate P0 killed {victim}."]
    assert told(game, victims_mate, most=1) == [f"Your teammate {victim} was killed."]
    game.remove(victims_mate)
    assert told(game, "P0", most=1) == [f"Your target {victims_mate} is out."]
