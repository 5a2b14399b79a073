"""Players' own reports, and the calendar that waits for them."""

from datetime import timedelta

import pytest
from umpiring import as_player, first_pair, hunts, record_of, refused

from ludometry import ImpossibleError
from ludometry.assassins.game.events.claims import NewEvidence

NOTE = NewEvidence("By the library")


@pytest.mark.parametrize(
    ("reports", "outcome"), [("code", "killed"), ("victim", "killed"), ("umpire", "claimed")]
)
def test_a_repeated_code_gets_the_same_answer_and_changes_nothing(start, reports, outcome):
    game = start(8, preset={"reports": reports})
    killer, victim = first_pair(game)
    holder, code = as_player(game, killer), record_of(game, victim).code
    first, after = holder.report_code(code), (game.history(), game.claims())
    again = holder.report_code(f" {code.lower().replace('-', ' ')} ")
    assert [(r.victim, r.outcome, r.is_repeat) for r in (first, again)] == [
        (victim, outcome, False),
        (victim, outcome, True),
    ]
    assert (game.history(), game.claims()) == after


def test_a_game_of_codes_takes_no_written_claim(start):
    killer, victim = first_pair(game := start(8))
    with refused("closed"):
        as_player(game, killer).claim(victim, NOTE)


@pytest.mark.parametrize(("reports", "is_enough"), [("victim", True), ("umpire", False)])
def test_a_claim_counts_once_the_right_person_agrees(start, clock, reports, is_enough):
    game = start(8, preset={"reports": reports}, clock=clock)
    killer, victim = first_pair(game)
    claim, made = as_player(game, killer).claim(victim, NOTE), clock()
    clock.advance(hours=3)
    assert victim in hunts(game)
    as_player(game, victim).answer(claim.number, confirms=True)
    assert (victim not in hunts(game)) == is_enough
    if not is_enough:
        game.approve(claim.number)
    assert victim not in hunts(game)
    assert game.history().events[-1].when - made < timedelta(seconds=1)
    with refused("stale"):
        game.reject(claim.number)


def test_the_reply_to_a_code_does_not_tell_a_hunter_from_a_stranger(start):
    game = start(8, preset="senior")
    holder, others = as_player(game, "P0"), sorted(hunts(game).keys() - {"P0"})
    for name in others:
        assert holder.report_code(record_of(game, name).code).outcome == "claimed"
        holder.withdraw(game.claims().claims[0].number)


def test_a_stunned_hunter_cannot_kill_until_it_wears_off(start, clock):
    game = start(8, preset="senior", clock=clock)
    hunter, target = first_pair(game)
    game.kill(target, hunter)
    clock.advance(hours=23)
    with refused("stunned"):
        game.kill(hunter, target)
    clock.advance(hours=1)
    assert game.kill(hunter, target).event.kind == "kill"


def test_a_claims_photo_is_for_its_two_people_until_it_is_withdrawn(start):
    game = start(8, preset="senior")
    holders = [as_player(game, name) for name in ("P0", "P1", "P2")]
    number = holders[0].claim("P1", NewEvidence(photo=b"JPEG")).number
    assert [each.photo_of_claim(number) for each in holders] == [b"JPEG", b"JPEG", None]
    holders[0].withdraw(number)
    assert [each.photo_of_claim(number) for each in holders] == [b"JPEG", None, None]


def test_a_dispute_is_open_again_when_the_ruling_is_undone(start):
    game = start(8)
    game.kill(*(pair := first_pair(game)))
    claim = as_player(game, pair[1]).contest("I was indoors")
    game.reject(claim.number)
    assert pair[1] in hunts(game)
    game.undo()
    assert [case.state for case in game.claims().claims] == ["disputed"]
    game.undo()
    assert not game.claims().claims


def test_a_round_waits_for_a_claim_and_the_next_begins_when_that_is_decided(start, clock):
    game = start(8, preset="senior", clock=clock)
    killer, victim = first_pair(game)
    claim = as_player(game, killer).claim(victim, NOTE)
    clock.advance(days=10)
    assert game.tick() == ()
    game.reject(claim.number)
    [ended] = game.tick()
    assert ended.event.time == clock()
    assert ended.event.facts.nobody_met_quota


def test_an_action_on_a_stale_view_is_refused(start):
    game = start(8)
    seen = game.seeing(game.kill(*first_pair(game)).event.number)
    unseen = game.kill(*first_pair(game)).event
    with pytest.raises(ImpossibleError, match=unseen.text) as raised:
        seen.undo()
    assert (raised.value.code, game.history().events[-1]) == ("stale", unseen)


def test_what_has_fallen_due_comes_before_an_action(start, clock):
    calendar = [{"at": "2027-05-04 08:00", "do": "pause", "until": "2027-05-05"}]
    game = start(8, preset={"calendar": calendar}, clock=clock)
    pair = first_pair(game)
    clock.advance(days=1)
    with refused("paused"):
        game.kill(*pair)


def test_the_calendar_lengthens_a_purge_but_never_cuts_it_short(start, clock):
    calendar = [{"at": "2027-05-03 13:00", "do": "purge", "until": "2027-05-03 14:00"}]
    game = start(8, preset={"calendar": calendar}, clock=clock)
    game.purge(until="11:00")  # It is noon, so this is tomorrow.
    clock.advance(hours=22)
    assert game.tick() == ()
    clock.advance(hours=1)
    assert [each.event.kind for each in game.tick()] == ["end_purge"]
