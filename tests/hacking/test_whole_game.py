"""Brackets, plans, tournaments and the practice terminal."""

from fractions import Fraction
from functools import cache

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ludometry.core.dice import Dice
from ludometry.hacking import likeness, plan, solve, tournament
from ludometry.hacking.practice.generator import random_board
from ludometry.hacking.practice.terminal import Practice

boards = st.lists(st.text("ABCD", min_size=2, max_size=2), min_size=2, max_size=6, unique=True)
NEEDS_A_RULED_OUT_GUESS = ["CDAH", "CHFA", "DGGB", "AAAA", "BBFB", "EHCD", "ADDB", "BAAC", "GHBE"]


def brute_force(words, attempts, pairs, chance):
    """Give the chance after each first guess and after a pair, tracking every word on screen."""

    @cache
    def best(*state):
        return max(
            [*(guess(word, *state) for word in state[0]), *([spend(*state)] if state[3] else [])]
        )

    def guess(word, screen, live, left, pairs, can_refill):
        return Fraction(1, len(live)) * sum(
            1
            if word == password
            else left > 1
            and best(
                screen,
                frozenset(w for w in live if likeness(word, w) == likeness(word, password)),
                left - 1,
                pairs,
                can_refill,
            )
            for password in live
        )

    def spend(screen, live, left, pairs, can_refill):
        after = [
            best(screen - {dud}, live - {dud}, left, pairs - 1, can_refill)
            for password in live
            for dud in screen - {password}
        ]
        odds = chance * can_refill
        return odds * best(screen, live, attempts, pairs - 1, False) + (1 - odds) * Fraction(
            sum(after or [1]), len(after) or 1
        )

    start = frozenset(words), frozenset(words), attempts, pairs, True
    return [guess(word, *start) for word in words], spend(*start)


@given(boards, st.integers(1, 3), st.integers(1, 3), st.sampled_from([0, 0.25, 1]))
@example(NEEDS_A_RULED_OUT_GUESS, 3, 1, 0.25)
def test_bracket_advice_agrees_with_brute_force(words, attempts, pairs, chance):
    guesses, spending = brute_force(words, attempts, pairs, Fraction(chance))
    advice = solve(words, attempts=attempts, brackets=pairs, refill_chance=chance)
    if solve(words, attempts=attempts).win_chance < 1:
        assert [option.win_chance for option in advice.options] == guesses
    assert (advice.win_chance, advice.spend_bracket) == (
        max(*guesses, spending),
        spending > max(guesses),
    )


def test_a_dud_cannot_be_guessed_but_its_clue_stands(cli):
    found = cli.json(
        "hack solve BALL CALL FALL HALL TALL WALL --tried BALL=3 --dud ball --dud CALL "
        "--refilled-after 1"
    )
    assert (
        [option["word"] for option in found["options"]]
        == found["candidates"]
        == ["FALL", "HALL", "TALL", "WALL"]
    )
    assert (found["attempts_left"], found["win_chance"]) == (4, 1)


def test_on_the_last_attempt_a_pair_comes_first(cli):
    done = cli(
        "hack solve BALL CALL FALL --attempts 1 --brackets 1 --interactive", stdin="dud ball\n"
    )
    assert done.out.index("Spend a bracket pair") < done.out.index("Guess CALL")


@given(boards, st.integers(1, 3))
def test_following_the_plan_wins_as_often_as_promised(words, attempts):
    tree, wins = plan(words, attempts=attempts), 0
    for password in words:
        step = tree
        while step.guess not in (None, password):
            step = step.replies[likeness(step.guess, password)]
        wins += step.guess == password
    advice = solve(words, attempts=attempts)
    assert (tree.guess, Fraction(wins, len(words))) == (advice.best, advice.win_chance)


def test_the_tournament_reproduces_lanes_random_strings():
    published = {
        "random": (3.79, 0.6675),
        "closest": (3.26, 0.846),
        "farthest": (4.65, 0.4659),
        "eliminations": (3.25, 0.8526),
    }
    [heat] = tournament(kind="strings", lengths=[5], boards=1500).heats
    for name, figures in published.items():
        for found, value in zip(
            (heat.strategies[name].mean_guesses, heat.strategies[name].win_chance),
            figures,
            strict=True,
        ):
            assert found.value == pytest.approx(value, abs=found.high - found.low)
    assert heat.optimal_lead.low > 0


@pytest.mark.parametrize("level", ["novice", "advanced", "expert", "master"])
def test_a_practice_game_follows_its_seed_and_perfect_play_costs_nothing(level):
    game, moves = Practice(level, 3), ["1"]
    assert game.password is None
    assert all(word.text in "".join(row.text for row in game.rows) for word in game.words)
    game.play("1")
    assert game.log[-1] in ("Dud removed.", "Tries reset.")
    while not game.is_over:
        moves.append(game.advice(with_brackets=False).best)
        game.play(moves[-1])
    assert game.has_won
    assert all(row.win_chance == row.best_win_chance for row in game.review)
    assert Practice(level, 3, moves).to_dict() == game.to_dict() != Practice(level, 4).to_dict()


def test_play_at_a_terminal_ends_in_a_review(cli):
    words = [word["text"] for word in cli.json("hack play --seed 1")["words"]]
    done = cli("hack play --seed 1", stdin="\n".join(["nonsense", "?", *words]))
    assert "no word on the screen" in done.err
    assert "What each guess cost" in done.out


def test_a_win_that_many_pairs_make_certain_is_proven_without_the_whole_search():
    words = random_board("words", 5, 16, Dice(0))
    advice = solve(words, attempts=3, brackets=14, budget=600)
    assert solve(words, attempts=3).win_chance < 1
    assert (advice.win_chance, advice.proven_optimal) == (1, True)
    assert advice.verdict().endswith("attempts left, if you use the bracket pairs when told.")


def test_every_practice_board_has_a_pair():
    assert all(Practice("master", seed).brackets for seed in range(60))


def test_a_guess_that_cannot_win_shows_no_count_of_guesses():
    words = [word.text for word in Practice("novice", 1).words]
    game = Practice("novice", 1, [words[0]] * 4)
    assert game.view()[-1].rows[-1][:3] == [words[0], "0%", ""]


def test_thirteen_pairs_make_a_real_board_certain_in_three_attempts(cli):
    words = "SPIES JOINS TIRES TRICK TRIED SKIES TERMS THIRD FRIES PRICE TRIES TRITE TANKS THICK"
    found = cli.json(f"hack solve {words} TRIBE TEXAS --attempts 3 --brackets 13")
    assert (found["win_chance"], found["proven_optimal"], found["spend_bracket"]) == (
        1,
        True,
        False,
    )
    assert [each["word"] for each in found["options"] if each["win_chance"] == 1] == [
        "TIRES",
        "TRIED",
    ]
