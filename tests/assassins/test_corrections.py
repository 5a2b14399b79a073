"""Putting things right: annulments, late kills, edits, and what must survive them."""

import json
from datetime import timedelta

import pytest
from support import source
from umpiring import as_player, first_pair, hunts, record_of, refused

from ludometry.assassins import new_game, verify_draw
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.file import transaction


def standing(game, name):
    return next(player for player in game.status().players if player.name == name)


def test_a_kill_meets_a_deadline_and_a_revived_player_is_not_overdue_at_once(start):
    game = start(8, targets=1)
    game.set_deadline("2020-01-01")
    killer, victim = first_pair(game)
    game.kill(killer, victim)
    game.join("Late")
    game.revive(victim)
    game.remove_overdue()
    assert set(hunts(game)) == {killer, victim, "Late"}


def test_an_annulled_kill_earns_no_time(start, clock):
    game = start(8, targets=1, deadline_days=7, clock=clock)
    killer, victim = first_pair(game)
    before = standing(game, killer)
    clock.advance(days=5)
    game.annul(game.kill(killer, victim).event.number)
    assert standing(game, killer) == before


def test_an_annulment_keeps_the_time_that_an_earlier_one_gave_back(start, clock):
    game = start(8, deadline_days=7, clock=clock)
    killer, victim = first_pair(game)
    kill = game.kill(killer, victim).event.number
    clock.advance(days=10)
    game.annul(kill)
    fresh = standing(game, victim).deadline
    clock.advance(days=1)
    game.annul(game.kill(victim, killer).event.number)
    assert standing(game, victim).deadline == fresh > clock()


def test_annulling_a_kill_and_then_the_revival_leaves_the_victim_alive(start):
    game = start(8, targets=1)
    killer, victim = first_pair(game)
    for outcome in (game.kill(killer, victim), game.revive(victim)):
        game.annul(outcome.event.number)
    assert victim in hunts(game)


def test_annulling_two_stuns_lifts_both(start, clock):
    game = start(8, preset="senior", clock=clock)
    hunter, target = first_pair(game)
    first = game.kill(target, hunter).event
    clock.advance(hours=1)
    second = game.kill(target, hunter).event
    game.annul(first.number)
    assert standing(game, hunter).stunned_until == clock() + timedelta(hours=24)
    game.annul(second.number)
    assert standing(game, hunter).stunned_until is None


def test_undoing_a_kill_replaces_the_code_that_was_shown(start):
    game = start(8, targets=1)
    killer, victim = first_pair(game)
    code = record_of(game, victim).code
    assert as_player(game, killer).report_code(code).outcome == "killed"
    game.undo()
    assert as_player(game, killer).report_code(code) is None
    assert victim in hunts(game)


@pytest.mark.parametrize("rule", ["rematch", "inherit"])
@pytest.mark.parametrize("targets", [1, 3])
def test_annulling_the_last_kill_brings_back_the_old_targets(start, rule, targets):
    game = start(8, targets=targets, rule=rule)
    before = hunts(game)
    for killer in before:
        game.annul(game.kill(killer, min(before[killer])).event.number)
        assert hunts(game) == before


def test_a_victims_earlier_kill_counts_when_it_is_reported_late(start, clock):
    game = start(8, preset="office", clock=clock)
    ann, bob = first_pair(game)
    [cid] = hunts(game)[bob]
    [dee] = hunts(game)[cid]
    clock.advance(hours=2)
    game.kill(ann, bob)
    clock.advance(hours=1)
    for too_late in (None, clock() - timedelta(minutes=30)):
        with refused("killer_is_out"):
            game.kill(bob, cid, at=too_late, force=True)
    game.kill(bob, cid, at="13:00")
    assert (hunts(game)[ann], standing(game, bob).kills) == ({dee}, 1)


def test_the_last_two_who_kill_each_other_share_the_win(start, clock):
    game = start(2, targets=1, clock=clock)
    clock.advance(hours=2)
    game.kill("P0", "P1", at="13:00")
    game.kill("P1", "P0", at="13:00")
    assert game.status().winners == ("P0", "P1")
    game.undo()
    assert game.status().winners == ("P0",)


def test_a_late_kill_does_not_fall_on_a_life_that_began_later(start, clock):
    game = start(8, clock=clock)
    killer, victim = first_pair(game)
    clock.advance(hours=2)
    game.kill(killer, victim)
    game.revive(victim)
    with refused("not_lawful"):
        game.kill(killer, victim, at="13:00")


def test_the_police_cannot_kill_the_winner(start):
    game = start(2, targets=1)
    game.join("Cop", police=True)
    game.wanted("P0")
    game.kill("P0", "P1")
    with refused("game_over"):
        game.kill("Cop", "P0")


def test_an_edit_keeps_kills_targets_code_and_link(start):
    game = start(8)
    killer, victim = first_pair(game)
    game.kill(killer, victim)
    holder, targets, code = as_player(game, killer), hunts(game), record_of(game, killer).code
    game.edit(killer, name="Zoë", email="zoe@example.org")
    player = holder.briefing().player
    assert (player.members, player.kills, player.code) == (
        (("Zoë", "zoe@example.org", ""),),
        1,
        code,
    )
    assert hunts(game)["Zoë"] == targets[killer]
    with refused("unknown_name"):
        game.remove(killer)


def test_kills_go_with_a_person_who_changes_teams(start):
    game = start(8, 4, preset="senior", teams="House")
    killer, victim = first_pair(game)
    kill = game.kill(killer, victim).event.number
    game.edit(killer, team="New")
    game.end(by_points=True)
    assert game.status().winner == "New"
    game.annul(kill)
    assert len(game.status().winners) == 5


def test_whoever_leaves_a_whole_team_takes_their_details_and_none_of_its_secrets(tmp_path):
    game = new_game(tmp_path / "g", [], preset={"details": ["Room"], "targets": 1}, sign_up=True)
    game.join("Ann", details={"Room": "1"})
    game.join("Bob", team="Ann", details={"Room": "2"})
    game.join("Cid", team="Ann", details={"Room": "3"})
    game.edit("Bob", name="Rob", details={"Room": "4"})
    holder, code = as_player(game, "Ann"), record_of(game, "Ann").code
    game.edit("Ann", team="Owls")
    assert record_of(game, "Ann").details == (("Room", "1"),)
    assert set(record_of(game, "Rob").details) == {("Room", "Rob: 4"), ("Room", "Cid: 3")}
    assert record_of(game, "Rob").code != code
    with refused("not_found"):
        holder.briefing()


def test_a_pair_stays_apart_when_one_of_them_joins_a_team(start):
    game = start(6, targets=1, pairs=[["P0", "P1"]], sign_up=True)
    game.edit("P0", team="P2")
    one, other = record_of(game, "P0"), record_of(game, "P1")
    assert (other.id in one.avoids, one.id in other.avoids) == (True, True)


def test_a_photo_goes_once_nothing_can_bring_its_owner_back(start):
    game = start(5, targets=1, sign_up=True)
    game.join("Late")
    owners = [of_player(record_of(game, name).id) for name in ("P0", "P1", "Late")]
    with transaction(game.path, writing=True) as store:
        for owner in owners:
            store.photos.put(owner, f"photo of {owner}.".encode())

    def kept():
        return [f"photo of {owner}.".encode() in game.path.read_bytes() for owner in owners]

    game.undo()
    game.remove("P1")
    assert kept() == [True, True, False]
    game.draw()
    assert kept() == [True, False, False]


def test_a_change_of_roster_before_the_draw_gives_a_new_commitment(start, caplog):
    game = start(6, targets=1, commit="Friday's lottery")
    commitments = [game.status().commitment]
    for change, name in ((game.join, "Late"), (game.remove, "P0")):
        change(name)
        commitments.append(game.status().commitment)
        assert commitments[-1] in caplog.text
    game.edit("P1", email="new@example.org")
    game.draw("4 8 15")
    assert len(set(commitments)) == 3
    checked = verify_draw(source(json.dumps(game.proof(early=True, real_names=True))))
    assert checked.commitment == commitments[-1]
    assert {name: set(own) for name, own in checked.targets.items()} == hunts(game)
