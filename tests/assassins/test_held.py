"""Nobody is put out by what they could not act on: an outage, a pause, an undo, a late approval."""

from datetime import datetime

import pytest
from umpiring import as_player, first_pair, hunts, refused

from ludometry.assassins.game.events.claims import NewEvidence
from ludometry.assassins.game.storage import uptime


@pytest.fixture
def senior(start, clock):
    """Six teams of two, of which one has met the quota. The round ends in 7.5 days."""
    game = start(12, 6, preset="senior", teams="House", clock=clock)
    clock.advance(minutes=1)
    game.kill(*first_pair(game))
    return game


def run_server(game, clock, **span):
    """Let a server run for so long, from a new start."""
    heartbeat = uptime.Heartbeat(game.path.parent, clock)
    heartbeat.beat()
    clock.advance(**span)
    heartbeat.beat()
    return [outcome.event.kind for outcome in game.tick()]


def held(game):
    return [item.action for item in game.agenda().next if item.held]


def other_pair(game, *but):
    teams = {each.name: each.team for each in game.status().players}
    scored = {each.team for each in game.status().players if each.kills} | {teams[n] for n in but}
    return next((n, min(own)) for n, own in hunts(game).items() if teams[n] not in scored)


def test_a_round_that_ended_in_an_outage_waits_and_takes_claims(senior, clock):
    run_server(senior, clock, days=6)
    killer, victim = other_pair(senior)
    inside = clock()
    clock.advance(days=2)
    assert (senior.tick(), held(senior)) == ((), ["round"])  # The server is still down.
    assert run_server(senior, clock, days=3) == []
    assert len(hunts(senior)) == 11
    as_player(senior, killer).claim(victim, NewEvidence("At the gate"), at=inside)
    senior.approve(1)
    senior.set_round_end("2027-05-15 12:00")
    assert held(senior) == []
    assert run_server(senior, clock, days=2) == ["round"]
    assert killer in hunts(senior)


@pytest.mark.parametrize(("hours_down", "kinds"), [(1, ["round"]), (30, [])])
def test_an_outage_counts_until_play_has_gone_on_for_as_long(senior, clock, hours_down, kinds):
    run_server(senior, clock, days=6)
    clock.advance(hours=hours_down)
    assert run_server(senior, clock, days=2) == kinds


def test_a_laptop_that_slept_was_down(senior, clock, monkeypatch):
    heartbeat = uptime.Heartbeat(senior.path.parent, clock)
    heartbeat.beat()
    clock.advance(days=8)
    monkeypatch.setattr(uptime, "_ASLEEP_SECONDS", -1)
    heartbeat.beat()
    assert (senior.tick(), held(senior)) == ((), ["round"])


@pytest.mark.parametrize("overdue", ["removed", "open"])
def test_a_deadline_that_passed_in_an_outage_is_left_to_the_umpire(start, clock, overdue):
    game = start(8, preset={"deadline-days": 2, "overdue": overdue}, clock=clock)
    run_server(game, clock, days=1)
    killer, victim = first_pair(game)
    game.kill(killer, victim)
    clock.advance(days=2)
    assert run_server(game, clock, minutes=1) == []
    assert [each.open for each in game.status().players] == [None] * 8
    assert len(game.agenda().excuses) == 6


def test_the_end_on_points_waits_after_an_outage(start, clock):
    game = start(8, preset={"ends": "2027-05-05"}, clock=clock)
    run_server(game, clock, days=1)
    clock.advance(days=2)
    assert (run_server(game, clock, minutes=1), held(game)) == ([], ["end"])


@pytest.mark.parametrize("whom", ["all", "one team"])
def test_a_round_does_not_end_just_as_a_pause_does(senior, clock, whom):
    team = next(each.team for each in senior.status().players if each.name == other_pair(senior)[0])
    names = [team] if whom == "one team" else []
    senior.pause(*names)
    clock.advance(days=7)
    senior.resume(*names)
    clock.advance(days=1)
    assert (senior.tick(), held(senior)) == ((), ["round"])


def test_someone_who_joined_late_or_was_wrongly_out_holds_the_round(senior, clock):
    senior.kill(*other_pair(senior))
    clock.advance(days=7)
    senior.undo()
    clock.advance(days=1)
    assert (senior.tick(), held(senior)) == ((), ["round"])


def test_an_undone_end_of_a_round_is_asked_about_until_it_has_a_new_one(senior, clock, cli):
    senior.kill(*other_pair(senior))
    clock.advance(days=8)
    assert [each.event.kind for each in senior.tick()] == ["round"]
    senior.undo()
    clock.advance(days=1)
    assert (senior.tick(), held(senior)) == ((), ["round"])
    assert senior.results().conditions.round_ends is None
    with refused("invalid", "when"):
        senior.set_round_end("2027-05-11")
    senior.set_round_end("2027-05-12 13:00")
    clock.advance(hours=2)
    assert [each.event.kind for each in senior.tick()] == ["round"]


@pytest.mark.parametrize("what", ["purge", "pause"])
def test_so_is_the_undone_end_of_a_purge_or_a_pause(start, clock, what):
    game = start(6, clock=clock)
    getattr(game, what)(until="13:00")
    clock.advance(hours=2)
    game.tick()
    game.undo()
    assert held(game) == [{"purge": "end_purge", "pause": "resume"}[what]]


def test_an_undo_does_not_remove_the_killer_whose_deadline_it_brings_back(start, clock):
    game = start(4, targets=1, preset={"deadline-days": 2, "overdue": "removed"}, clock=clock)
    killer, victim = first_pair(game)
    game.set_deadline("2027-06-01", *(set(hunts(game)) - {killer}))
    clock.advance(days=2)
    game.kill(killer, victim)
    clock.advance(days=1)
    game.undo()
    assert (game.tick(), list(game.agenda().excuses)) == ((), [killer])


def test_someone_whose_claim_waits_is_not_open_to_all(start, clock):
    game = start(8, preset="guild", clock=clock)
    killer, victim = first_pair(game)
    as_player(game, killer).claim(victim, NewEvidence("At the gate"))
    clock.advance(days=9)
    assert [each.name for each in game.status().players if not each.open] == [killer]
    game.approve(1)  # The deadline that it earns has passed too.
    assert [each.name for each in game.status().players if each.alive and not each.open] == [killer]


def test_a_late_approval_offers_to_bring_back_a_team_that_met_its_quota(senior, clock):
    first = other_pair(senior)
    senior.kill(*first)
    killer, victim = other_pair(senior)
    clock.advance(days=1)
    inside, team = (
        clock(),
        next(each.team for each in senior.status().players if each.name == killer),
    )
    clock.advance(days=7)
    senior.tick()
    assert killer not in hunts(senior)
    as_player(senior, killer).claim(victim, NewEvidence("At the gate"), at=inside)
    assert team in senior.claims().claims[0].verdict
    amendment = senior.approve(1).amendment
    assert (amendment.action, killer in amendment.names) == ("revive", True)
    senior.revive(*amendment.names)
    assert (killer in hunts(senior), victim in hunts(senior)) == (True, False)


def test_an_annulment_offers_to_take_out_a_team_that_fell_short(senior, clock, cli):
    killer, victim = other_pair(senior)
    number = senior.kill(killer, victim).event.number
    senior.kill(*other_pair(senior))
    senior.next_round()
    amendment = senior.annul(number).amendment
    assert (amendment.action, killer in amendment.names) == ("remove", True)
    senior.undo()
    assert "`game remove` takes them out" in cli("assassins game annul", senior.path, number).out


def test_a_hit_in_a_purge_is_not_taken_for_an_earlier_unlawful_one(senior, clock):
    killer = other_pair(senior)[0]
    standings = {each.name: each for each in senior.status().players if each.alive}
    victim = next(
        name
        for name, each in standings.items()
        if each.team != standings[killer].team
        and killer not in each.targets
        and name not in standings[killer].targets
    )
    code = as_player(senior, victim).briefing().player.code
    as_player(senior, killer).report_code(code)
    clock.advance(hours=1)
    senior.purge()
    clock.advance(hours=1)
    assert not as_player(senior, killer).report_code(code).is_repeat
    assert [each.is_lawful for each in senior.claims().claims] == [False, True]
    assert senior.approve(2).event.when.timestamp() == pytest.approx(clock().timestamp(), abs=1)


def test_a_time_in_the_repeated_hour_is_the_nearest_one(start, clock):
    clock.now = datetime.fromisoformat("2027-11-06T12:00-05:00")
    game = start(6, timezone="America/Chicago", clock=clock)
    clock.now = datetime.fromisoformat("2027-11-07T01:20-06:00")
    kill = game.kill(*first_pair(game), at="01:45").event
    assert kill.happened.isoformat() == "2027-11-07T01:45:00-05:00"
    for until in ("01:50", "2027-11-07 01:50"):
        game.purge(until=until)
        assert game.agenda().purge_ends.isoformat() == "2027-11-07T01:50:00-06:00"
