"""The faults seen in other solvers, and the conversation at a terminal."""

import pytest
from support import workbook

BOARD = "hack solve HARD HERD HERO ZERO JUMP"


def test_zero_likeness_is_a_clue(cli):
    assert cli.json(f"{BOARD} --tried JUMP=0")["candidates"] == ["HARD", "HERD", "HERO", "ZERO"]


def test_letter_case_is_ignored(cli):
    assert cli.json(f"{BOARD} --tried hard=2")["candidates"] == ["HERO"]


def test_a_contradiction_names_the_nearest_fix(cli):
    error = cli.refusal("hack solve HARD HERD JUMP --tried HARD=1")
    assert "no word fits HARD=1" in error
    assert "HARD=0 would leave JUMP" in error


def test_the_word_of_another_length_is_named(cli):
    assert "'CHECKS' has 6 letters" in cli.refusal("hack solve CHECKS CHEAT CELLS")


def test_when_every_word_ties_the_first_is_best(cli):
    found = cli.json("hack solve BALL CALL FALL")
    assert (found["best"], found["win_chance"], found["mean_guesses"]) == ("BALL", 1, 2)


@pytest.mark.parametrize(
    "text",
    [
        "HARD HERD HERO",
        "HARD,HERD, HERO\n",
        "HARD\r\nHERD\r\nHERO\r\nherd",
        "1. HARD\n2. HERD\n3. HERO",
    ],
)
def test_any_way_to_give_the_words_is_the_same_board(cli, write, text):
    expected = cli.json("hack solve HARD HERD HERO")
    assert cli.json("hack solve", stdin=text) == expected
    assert cli.json("hack solve", write(text)) == expected
    assert cli.json("hack solve", text) == expected


def test_words_come_from_a_spreadsheet(cli, write):
    sheet = write(workbook([["Words"], ["HARD"], ["HERD"]]), "words.xlsx")
    assert cli.json("hack solve", sheet)["candidates"] == ["HARD", "HERD"]


def test_an_eliminated_word_may_be_tried(cli):
    found = cli.json("hack solve HARD HERD HERO ZERO CARD --tried HARD=3 --tried HERO=3")
    assert (found["candidates"], found["attempts_left"]) == (["HERD"], 2)


def test_other_alphabets_work(cli):
    assert cli.json("hack solve ВОДА МОДА РЕКА --tried вода=3")["best"] == "МОДА"


def test_a_player_can_ask_why(cli):
    why = cli.json("hack solve ATOM MOAT ATOP --tried ATOM=3 --why moat")["why"]
    assert "matches ATOM in 0 of 4 positions, not 3" in why


def test_a_locked_terminal_has_no_best_guess(cli):
    found = cli.json(f"{BOARD} --attempts 1 --tried JUMP=0")
    assert (found["best"], found["win_chance"]) == (None, 0)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--tried HARF=1", "Did you mean 'HARD'"),
        ("--tried HARD=5", "from 0 to 4"),
        ("--tried HARD", "as HARD=2"),
        ("HARD=2", "--tried"),
        ("--attempts 1 --tried JUMP=0 --tried HARD=1", "--attempts"),
        ("A" * 65, "limit is 64"),
        (" ".join(map(str, range(1000, 1500))), "limit is 500"),
    ],
    ids=range(7),
)
def test_bad_input_is_refused(cli, more, message):
    assert message in cli.refusal(f"{BOARD} {more}")


def test_a_conversation_survives_typos(cli):
    typed = "1\nundo\n9\n\nfix ZERO CARD\n3\nwhy jump\nHERO 3\nwon\n"
    done = cli(f"{BOARD} --interactive", stdin=typed)
    assert "from 0 to 4, not 9. Nothing was changed" in done.err
    rest = done.out
    for expected in ("password is ZERO", "Guess HARD", "JUMP is ruled out", "password was HERD"):
        rest = rest[rest.index(expected) :]
