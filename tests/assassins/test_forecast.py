"""The length of a senior game, against exact answers and against real games."""

import math
import random
from datetime import UTC, datetime, timedelta
from statistics import mean, stdev

import pytest
from support import source

from ludometry.assassins import new_game, read_roster
from ludometry.assassins.play.forecast import forecast
from ludometry.assassins.play.rounds import Season

SENIOR = "assassins simulate --preset senior"


def assert_agrees(estimate, exact):
    """Allow four standard errors."""
    assert abs(estimate.value - exact) <= estimate.high - estimate.low


def test_a_duel_lasts_an_exponential_time():
    for field in forecast(Season(players=2, team_size=1), games=4000).scenarios:
        daily = 2 * field.kill_rate / 7
        assert_agrees(field.days.mean, 1 / daily)
        assert_agrees(field.rounds.mean, 1 / (1 - math.exp(-7 * daily)))
        assert field.days.median == pytest.approx(math.log(2) / daily, rel=0.1)
        assert field.days.nine_in_ten == pytest.approx(math.log(10) / daily, rel=0.1)


def test_two_pairs_go_on_only_if_neither_or_both_have_killed():
    for field in forecast(Season(players=4), games=4000).scenarios:
        idle = math.exp(-field.kill_rate)  # The chance that one player makes no kill in a week.
        untouched, one_each = idle**4, 2 * idle**4 - 4 * idle**3 + 2 * idle**2
        assert_agrees(field.teams_left[0], 1 + untouched + one_each)
        assert_agrees(field.rounds.mean, (1 + one_each / (1 - idle**2)) / (1 - untouched))


def test_a_purge_day_counts_as_three():
    season = Season(players=2, team_size=1, round_days=2, weekly_purge=True)
    for field in forecast(season, games=3000).scenarios:
        for number, days in ((3, 6), (4, 10), (7, 18)):
            chance = 1 - math.exp(-2 * field.kill_rate * days / 7)
            assert_agrees(field.over_chances[number - 1], chance)


def test_players_buy_back_in_after_the_first_round_only():
    season = Season(players=3, team_size=1, quota=0, buy_backs=1)
    for field in forecast(season, games=3000).scenarios:
        idle = math.exp(-field.kill_rate)
        three, two = idle**3, 3 * idle**2 - 3 * idle**3
        assert_agrees(field.teams_left[0], 1 + 2 * (three + two))
        assert_agrees(field.teams_left[1], 1 + (three + two) * (2 * three + two))


def play_for_real(path, season, dice):
    """Give the days to a winner and the teams left after round 1, with the game judging all."""
    now = start = datetime(2027, 3, 1, 23, 59, tzinfo=UTC)
    rows = [f"Person {at},Team {at // season.team_size}" for at in range(season.players)]
    game = new_game(
        path,
        read_roster(source("\n".join(["Name,Team", *rows]))),
        preset={"preset": "senior", "quota": season.quota, "round-days": season.round_days},
        teams="Team",
        timezone="UTC",
        seed=dice.randrange(10**9),
        clock=lambda: now,
    )
    length, courses = timedelta(season.round_days), []
    while not (status := game.status()).winner:
        alive = [player for player in status.players if player.alive]
        round_ends = start + (len(courses) + 1) * length
        now += timedelta(weeks=dice.expovariate(season.kill_rate * len(alive)))
        if now < round_ends:
            killer = dice.choice(alive)
            game.kill(killer.name, dice.choice(killer.targets))
        else:
            now = round_ends
            game.tick()
            courses.append(len({each.team for each in game.status().players if each.alive}))
    return (now - start) / timedelta(1), courses[0] if courses else 1


@pytest.mark.long
def test_real_games_played_at_random_last_as_long_as_the_model_says(tmp_path):
    season, dice = Season(players=11, kill_rate=0.4), random.Random(1)
    real = [play_for_real(tmp_path / f"{at}.game", season, dice) for at in range(40)]
    usual = forecast(season, games=1000).scenarios[1]
    for values, modelled in zip(
        zip(*real, strict=True), (usual.days.mean, usual.teams_left[0]), strict=True
    ):
        assert abs(mean(values) - modelled.value) < 3.5 * stdev(values) / math.sqrt(len(values))


def test_options_override_a_file_of_rules_and_a_seed_repeats(cli, tmp_path):
    (tmp_path / "rules.yaml").write_text("preset: senior\nquota: 2\nround-days: 5\n")
    command = "assassins simulate --preset rules.yaml -n 31 --team-size 3 --round-days 4 --games 50"
    found = cli.json(f"{command} --picture length.svg")
    assert [found[key] for key in ("teams", "quota", "round_days", "games")] == [11, 2, 4, 50]
    assert [field["kill_rate"] for field in found["fields"]] == [0.25, 0.5, 1]
    assert found == cli.json(command) != cli.json(f"{command} --seed 1")
    assert "<svg" in (tmp_path / "length.svg").read_text(encoding="utf-8")


def test_a_spent_budget_gives_the_games_so_far():
    found = forecast(Season(players=20), games=10**9, budget=1e-9)
    assert found.games == found.scenarios[0].days.mean.samples == 2
    assert "over 2 games" in str(found)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"{SENIOR} -n 20 -t 3 --hiders 0", "--targets or --hiders"),
        ("assassins simulate -n 20 --quota 1", "to use --quota, add --preset"),
        ("assassins simulate -n 20 --preset guild", "--targets 3 --rule rematch"),
        ("assassins simulate -n 20 --preset office", "Add --round-days"),
        ("assassins simulate -n 20 --preset office --team-size 2", "falls together"),
        (f"{SENIOR} -n 2", "only one team"),
        (f"{SENIOR} -n 20 --kill-rate nan", "kills in a week"),
        (f"{SENIOR} -n 20 --round-days 0", "days in a round"),
    ],
)
def test_what_cannot_be_forecast_is_refused(cli, command, words):
    assert words in cli.refusal(command)
