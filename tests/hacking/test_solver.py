import json
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.plain import guess_values
from ludometry.core import limits
from ludometry.core.budget import Deadline
from ludometry.hacking import compare, likeness, plan, solve
from ludometry.hacking.board import Board
from ludometry.hacking.solver.search import MOST_REPLIES, Ratings, Search
from ludometry.hacking.solver.strategies import optimal_rule, play_out
from ludometry.hacking.solver.values import MOST_WORDS, WIN, pack, unpack

ARTICLE = "hard herd hero zero jump"
boards = st.lists(st.text("ABC", min_size=4, max_size=4), min_size=1, max_size=11, unique=True)


@given(boards, st.integers(1, 4), st.booleans())
def test_every_option_agrees_with_brute_force(words, attempts, with_clue):
    clue = likeness(words[0], words[-1])
    tried = {words[0]: clue} if with_clue and len(words) > 1 else {}
    advice = solve(words, tried=tried, attempts=attempts + len(tried))
    live = [word for word in words if not tried or likeness(words[0], word) == clue]
    values = guess_values(words, live, attempts)
    assert advice.best == words[values.index(max(values))]
    assert [(o.win_chance, o.mean_guesses) for o in advice.options] == [
        (Fraction(wins, len(live)), Fraction(-saved, wins) if wins else None)
        for wins, saved in values
    ]


@given(boards, st.integers(1, 4))
def test_no_strategy_beats_optimal_play(words, attempts):
    played = compare(words, attempts=attempts).strategies
    best = solve(words, attempts=attempts).win_chance
    assert max(each.win_chance for each in played.values()) == played["optimal"].win_chance == best


def guesses_to_win(tree, password):
    """Follow a plan, and give None if it is locked out."""
    guesses = 1
    while tree.guess not in (None, password):
        tree = tree.replies[likeness(tree.guess, password)]
        guesses += 1
    return guesses if tree.guess else None


@pytest.mark.parametrize("attempts", [3, 4])
@pytest.mark.parametrize(("letters", "length"), [("ABCDEFGH", 3), ("ABCDEFGH", 5), ("ABC", 4)])
def test_crowded_boards_agree_with_brute_force(letters, length, attempts):
    """On small boards the first guess that is tried is the best, so no bound is put to the test."""
    dice = random.Random(length)
    for _ in range(6):
        words = sorted({"".join(dice.choices(letters, k=length)) for _ in range(26)})
        values = guess_values(words, words, attempts)
        options = solve(words, attempts=attempts).options
        assert [(each.win_chance * len(words), each.mean_guesses) for each in options] == [
            (wins, Fraction(-saved, wins)) for wins, saved in values
        ]
        wins, saved = max(values)
        tree = plan(words, attempts=attempts)
        lengths = list(filter(None, (guesses_to_win(tree, password) for password in words)))
        assert (len(lengths), sum(lengths)) == (wins, -saved)
        board = Board(words)
        optimal = play_out(board, optimal_rule(board, Deadline(600)), attempts)
        assert optimal.win_chance == Fraction(wins, len(words))


def test_real_boards(corpus):
    won = 0
    for board in json.loads((corpus / "hacking/boards.json").read_text()):
        advice = solve(board["words"])
        assert advice.best == board["best"][0]
        assert advice.win_chance == Fraction(board["passwords_won"], len(board["words"]))
        assert advice.mean_guesses == Fraction(board["guesses_spent"], board["passwords_won"])
        won += board["passwords_won"]
    assert won == 1269


def test_the_articles_figures(cli):
    pairs = [("boss", "moss"), ("trap", "harp"), ("atom", "moat"), ("boar", "boar")]
    assert [4 - likeness(*pair) for pair in pairs] == [1, 3, 4, 0]
    assert likeness("atlas", "class") == 1
    options = cli.json(f"hack solve {ARTICLE}")["options"]
    assert [option["mean_distance"] for option in options] == [2.0, 1.6, 1.6, 2.0, 3.2]
    assert [option["expected_eliminations"] for option in options] == [4.2, 3.8, 3.8, 4.2, 1.8]
    table = ["".join(map(str, row)) for row in cli.json(f"hack compare {ARTICLE}")["distances"]]
    assert table == ["01234", "10124", "21014", "32104", "44440"]


@pytest.mark.parametrize(
    ("words", "twelfths", "wins", "random_play"),
    [
        (
            "agent fence forth start shape grass parts fists sound sewer viral piled",
            [35, 42, 33, 33],
            [11, 9, 12, 12],
            (3.06, 0.92786),
        ),
        (
            "energy mutter warned atrium second carved forced hungry depend heated mirror stream",
            [31, 39, 31, 31],
            [12, 10, 12, 12],
            (2.83, 0.96196),
        ),
        (
            "varying cistern expects attends bottles torches limited corners "
            "fortify despite session durable",
            [31, 37, 31, 30],
            [12, 11, 12, 12],
            (2.78, 0.97959),
        ),
    ],
)
def test_lanes_three_lists(words, twelfths, wins, random_play):
    by_chance, *rules = compare(words).strategies.values()
    assert [12 * rule.mean_guesses for rule in rules] == twelfths
    assert [12 * rule.win_chance for rule in rules] == wins
    assert float(by_chance.mean_guesses) == pytest.approx(random_play[0], abs=0.01)
    assert float(by_chance.win_chance) == pytest.approx(random_play[1], abs=5e-6)


def test_out_of_time_the_answer_is_marked_and_is_a_lower_bound():
    dice = random.Random(1)
    words = ["".join(dice.choices("ABCDEFGH", k=5)) for _ in range(40)]
    hurried, exact = solve(words, budget=1e-9), solve(words, budget=600)
    assert (hurried.proven_optimal, exact.proven_optimal) == (False, True)
    assert all(
        0 < a.win_chance <= b.win_chance
        for a, b in zip(hurried.options, exact.options, strict=True)
    )
    simulated, _ = compare(words[:15], budget=1e-9).strategies["random"].simulated
    assert simulated.low < compare(words[:15]).strategies["random"].win_chance < simulated.high


def staircase(length):
    """The first of these words tells all the others apart, so it has `length` replies."""
    return ["B" * changed + "A" * (length - changed) for changed in range(length + 1)]


def test_the_limits_on_a_board_lie_within_the_ceilings():
    assert limits.LETTERS <= MOST_REPLIES
    assert limits.WORDS <= MOST_WORDS


@pytest.mark.parametrize("replies", [8, 9, limits.LETTERS, MOST_REPLIES])
def test_the_search_is_exact_up_to_the_most_replies(monkeypatch, replies):
    monkeypatch.setattr(limits, "LETTERS", replies)
    board = Board(staircase(replies))
    parts = [len(board.partition(board.everything, guess)) for guess in range(replies + 1)]
    assert list(Ratings(board).by_guess(board.everything)) == [2 * each + 3 for each in parts]
    value = Search(board, Deadline()).value(board.everything, 4)
    assert unpack(value) == (1 + replies, 1 + 2 * replies)


def test_one_reply_more_would_overflow_a_byte_and_is_refused(monkeypatch):
    assert 2 * MOST_REPLIES + 3 == 255
    monkeypatch.setattr(limits, "LETTERS", MOST_REPLIES + 1)
    with pytest.raises(AssertionError, match="overflow"):
        solve(staircase(MOST_REPLIES + 1))


def test_values_keep_wins_and_guesses_apart_up_to_the_most_words():
    assert MOST_WORDS * (MOST_WORDS + 1) < WIN <= (MOST_WORDS + 1) * (MOST_WORDS + 2)
    slowest = pack(wins=MOST_WORDS, guesses=WIN - 1)
    assert unpack(slowest) == (MOST_WORDS, WIN - 1)
    assert slowest > pack(wins=MOST_WORDS - 1, guesses=0)
    with pytest.raises(AssertionError):
        pack(wins=MOST_WORDS, guesses=WIN)


def test_one_word_more_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "WORDS", MOST_WORDS + 1)
    board = Board(f"W{number:04}" for number in range(MOST_WORDS + 1))
    with pytest.raises(AssertionError, match="outweigh a win"):
        Search(board, Deadline())
