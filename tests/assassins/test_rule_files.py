"""Rules as people write them, and the slips that they make."""

import pytest
from support import source

from ludometry import InputError
from ludometry.assassins.game.rules.files import read_rules


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("qouta: 2", "Did you mean 'quota'"),
        ("quota: two", "whole number from 0 to 100"),
        ("targets: 0", "whole number from 1 to 10"),
        ("reports: photo", "code, victim or umpire"),
        ("mail: maybe", "yes or no"),
        ("Preset: guild", "twice"),
        ("deadline-time: noon", "23:30"),
        ("ends: 05/06/2027", "2027-01-31"),
        ("ends: 2027-06-05T10:00Z", "no zone"),
        ("calendar: [purge]", "each line is as"),
        ("calendar: [{at: 2027-05-08, do: announce}]", "needs its 'text'"),
        ("calendar: [{at: 2027-05-08, do: round, until: 2027-05-09}]", "only with purge or pause"),
        ("calendar: [{at: 2027-05-08, do: purge, until: 2027-05-07}]", "before it begins"),
    ],
)
def test_a_slip_is_named_with_its_line(text, said):
    with pytest.raises(InputError, match=f"line 3.*{said}") as refused:
        read_rules(source(f"# Spring\npreset: senior\n{text}\n", "rules.yaml"))
    assert refused.value.code == "bad_rules"


def test_rules_read_the_same_however_they_are_typed():
    typed = "\ufeffPreset: Senior\r\nRound Days: '5'\r\n\r\nmail: OFF\r\ndeadline_time: 9:05 \r\n"
    plain = {"preset": "senior", "round-days": 5, "mail": False, "deadline-time": "09:05"}
    assert read_rules(source(typed)) == read_rules(plain)
    assert read_rules(plain).round_days == 5


def test_a_games_settings_can_be_given_to_another(start, clock):
    calendar = [{"at": "2027-05-08", "do": "round", "quota": 2}]
    first = start(5, preset={"preset": "guild", "calendar": calendar}, clock=clock).rules()
    assert start(5, preset=first.settings, clock=clock).rules() == first


@pytest.mark.parametrize("rules", [{"targets": 1}, {"teams": "separately"}, {"ends": "2020-01-01"}])
def test_a_change_that_comes_too_late_changes_nothing(start, rules):
    game = start(5)
    before = game.rules()
    with pytest.raises(InputError) as refused:
        game.change_rules({"quota": 1} | rules)
    assert (refused.value.field, game.rules()) == (*rules, before)
