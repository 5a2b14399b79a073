"""The sentence of each kind of event, and that its facts come back from a file as they were."""

import json
from datetime import UTC

import pytest

from ludometry.assassins.game.storage import facts

NOON, BOTH = 1803902400, ("Ann", "Bob")
AT = "Mon 1 Mar 2027, 12:00 UTC"
KILL = facts.Killed("Cid", BOTH, "purge")
SENTENCES = {
    facts.Created(1): "1 player signed up.",
    facts.SignedUp("Ann", "Ann (2)", "Otters", True): (
        "Ann signed up. That name was taken, so this entry is 'Ann (2)'. They ask to join "
        "'Otters', and play alone until moved. Their pseudonym was taken, and got a number."
    ),
    facts.SignUpsSet(False): "The sign-up closed.",
    facts.Withdrew(BOTH): "Ann and Bob withdrew.",
    facts.Committed("dice"): "The draw was sealed, to be decided by: dice",
    facts.Drawn("6"): "The targets were drawn with the public value '6'.",
    facts.Joined("Ann", True): "Ann joined the police.",
    facts.JoinedTeam("Ann", "Otters"): "Ann joined Otters.",
    facts.Edited("Ann", (("name", "{0}"), ("email", ""), ("team", ""), ("group", "Red"))): (
        "Edited Ann: now called {0}; a new address; now playing alone; now of Red."
    ),
    facts.Merged("Ann", "Ann (2)"): "Merged Ann (2) into Ann.",
    KILL: "Cid killed Ann and Bob in the purge.",
    facts.Stunned("Cid", BOTH, NOON): f"Cid stunned Ann and Bob until {AT}.",
    facts.Attempted("Ann"): "Ann made an attempt.",
    facts.Removed(BOTH, True): "Ann and Bob missed the deadline.",
    facts.Revived(BOTH): "Ann and Bob came back.",
    facts.DeadlineSet((), NOON): f"The deadline for everyone is {AT}.",
    facts.BountySet(BOTH, 2): "There is a bounty of 2 points on Ann and Bob.",
    facts.Wanted(BOTH): "Wanted: Ann and Bob.",
    facts.Pardoned(BOTH): "Pardoned: Ann and Bob.",
    facts.Paused(until=NOON): f"The game is paused until {AT}.",
    facts.Resumed(BOTH): "Playing again: Ann and Bob.",
    facts.PurgeBegan(None): "A purge is on: anyone may kill anyone.",
    facts.PurgeEnded(): "The purge is over.",
    facts.RoundEnded(1, BOTH, False, 2, NOON): (
        "Round 1 ended. Short of the quota: Ann and Bob. "
        f"Round 2 began, with a quota of 2 kills, until {AT}."
    ),
    facts.RoundEndSet(1, NOON): f"Round 1 ends on {AT}.",
    facts.Reshuffled(): "The targets were reshuffled.",
    facts.Repaired(): "The targets were repaired.",
    facts.Announced("Hello"): "Hello",
    facts.RulesChanged(("stun_hours",)): "The rules changed: stun-hours.",
    facts.Ended(True, BOTH): "The game ended on points, won by Ann and Bob.",
    facts.Looked("targets", ()): "The umpire looked at the targets of everyone.",
    facts.Forgot(): "A player was forgotten.",
    facts.ContactsErased(): "Everyone's contact details and photos were erased.",
    facts.Annulled(3, KILL): "Annulled event 3: Cid killed Ann and Bob in the purge.",
    facts.Undone(4, facts.AsWorded("As it was.")): "Undid event 4: As it was.",
    facts.AsWorded("As it was."): "As it was.",
}


@pytest.mark.parametrize("each", SENTENCES, ids=lambda each: type(each).__name__)
def test_an_event_is_stored_as_fields_and_told_in_words(each):
    assert each.words(UTC) == SENTENCES[each]
    assert facts.facts_from(json.loads(json.dumps(each.to_dict()))) == each


def test_every_kind_has_its_sentence_here():
    assert set(map(type, SENTENCES)) == set(facts.Facts.__subclasses__())
