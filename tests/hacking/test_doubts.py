"""A win is called certain only for a whole board with no conflict."""

import io

import pytest
from PIL import Image
from screen_texts import SHORT, as_text, drawn, side_by_side, terminal
from support import source

from benchmarks.renderings import render
from ludometry.hacking import likeness, read_screen

WORDS, ROWS = terminal("novice", 1)
FIRST, SECOND = WORDS[:2]
SCORE = likeness(FIRST, SECOND)
LOG = [FIRST, "Entry denied.", f"Likeness={SCORE}"]
WHOLE = next(word for word in WORDS if any(word in text for _, text in ROWS))
DENIED = [">STONE", ">Entry Denied.", ">Likeness=0"]


def text_of(rows=ROWS, log=(), left=4):
    return as_text(side_by_side(rows, log), left)


def asked(cli, *arguments, **options):
    """Give the JSON of advice that must be in doubt, in its words too."""
    found, said = (run("hack solve", *arguments, **options) for run in (cli.json, cli))
    assert "certain" not in said.out
    assert not found["certain"]
    assert found["questions"][0] in said.err
    return found


def test_a_whole_pasted_screen_raises_no_question(cli):
    found = cli.json("hack solve", stdin=text_of(log=LOG, left=3))
    assert (found["certain"], found["doubtful"], found["questions"]) == (True, False, [])


@pytest.mark.parametrize(
    "text",
    [
        as_text(" ".join(row) for row in ROWS[:16]),
        as_text(text for _, text in ROWS[16:]),
        as_text(side_by_side(ROWS)[:10]),
        as_text(side_by_side(ROWS)[:-1]),
        text_of().replace(WHOLE, f"{WHOLE[:2]}|{WHOLE[3:]}"),
        text_of().replace(WHOLE, WHOLE.lower()),
        text_of(log=[FIRST, "Entry denied.", "Likeness", SECOND]),
        text_of(log=[SECOND, "Likeness=0", FIRST[1:], "Entry denied.", "Likeness=1"]),
        text_of(left=2),
    ],
    ids=[
        "left column",
        "right column without addresses",
        "top rows",
        "all but a line",
        "split word",
        "word in small letters",
        "guess with no likeness",
        "likeness with no guess",
        "attempts used and no log",
    ],
)
def test_pasted_text_that_lacks_something_is_a_question(cli, text):
    assert asked(cli, stdin=text)["doubtful"]
    assert cli.json("hack plan", stdin=text)["questions"]


def test_the_left_column_of_real_text_is_a_question(cli, corpus):
    lines = (corpus / "faults/terminals/pasted.txt").read_text().splitlines()
    assert asked(cli, stdin="\n".join(line[:19] for line in lines))["doubtful"]


@pytest.mark.parametrize("heading", ["2 ATTEMPT(S) LEFT:", "Attempts Remaining: ■ ■"])
def test_pasted_attempts_count(cli, heading):
    text = "\n".join([heading, *side_by_side(ROWS, LOG)])
    assert cli.json("hack solve", stdin=text)["attempts_left"] == 2


def test_a_pasted_win_is_a_win(cli):
    found = cli.json("hack solve", stdin=text_of(log=[*LOG, SECOND, "Exact match!"], left=3))
    assert (found["solved"], found["best"]) == (True, SECOND)


def test_a_pasted_word_can_be_corrected(cli):
    found = cli.json("hack solve", f"--fix={FIRST}={FIRST[::-1]}", stdin=text_of())
    assert found["candidates"] == [FIRST[::-1], *WORDS[1:]]


def test_a_clue_that_contradicts_the_log_is_taken_and_questioned(cli):
    other = next(word for word in WORDS[2:] if likeness(FIRST, word) != SCORE)
    tried = f"--tried={FIRST}={likeness(FIRST, other)}"
    assert other in asked(cli, tried, stdin=text_of(log=LOG * 2, left=2))["candidates"]


def test_more_attempts_than_the_screen_shows_are_questioned(cli):
    assert asked(cli, "--attempts=5", stdin=text_of())["attempts_left"] == 5


def test_a_look_alike_character_is_a_question(cli):
    asked(cli, "POTATOES", "TOMAT0ES")


def test_a_question_can_be_answered_in_conversation(cli):
    said = cli("hack solve --interactive", as_text(side_by_side(ROWS)[:10]), stdin="checked\n").out
    before, after = said.split("Type the likeness")
    assert ("certain" in before, "certain" in after) == (False, True)


@pytest.mark.parametrize("place", ["below", "left"])
def test_a_log_is_read_below_the_grid_or_on_its_left(cli, write, place):
    picture = drawn(**{place: DENIED}, above=["Attempts Remaining: # #"])
    found = cli.json("hack solve --image", write(picture, "t.png"))
    assert (found["candidates"], found["attempts_left"]) == (SHORT[2:3] + SHORT[4:], 2)
    assert not found["doubtful"]


def test_a_last_row_in_one_column_is_read():
    screen = read_screen(source(drawn(last_row="#|^@-,RIVER-")))
    assert (sorted(screen.words), screen.doubtful) == (sorted([*SHORT, "RIVER"]), False)
    assert screen.duds_removed == 0


@pytest.mark.parametrize(
    "parts",
    [
        {"last_row": "@RIVER-"},
        {"below": [">STONE", ">Entry Denied.", ">Likeness: none"]},
        {"above": [*DENIED, ""]},
        {"above": ["Attempts Remaining: # #"], "far_right": DENIED},
    ],
)
def test_text_that_was_seen_and_not_read_is_a_question(cli, write, parts):
    found = cli.json("hack solve --image", write(drawn(**parts), "t.png"))
    assert (found["doubtful"], found["certain"]) == (True, False)


@pytest.mark.parametrize("box", [(0, 0, 1030, 860), (0, 190, 880, 860)])
def test_a_log_that_is_cut_off_is_a_question(cli, write, box):
    lines = ["STONE", "Entry denied", "Likeness=0", "BRAVE", "Entry denied", "Likeness=0"]
    image = Image.open(io.BytesIO(render(3, words=SHORT, lines=lines, attempts=4).data))
    image.crop(box).save(out := io.BytesIO(), "PNG")
    assert asked(cli, "--image", write(out.getvalue(), "t.png"))["doubtful"]


@pytest.mark.parametrize("reply", [["Exact match!", "Please wait"], ["Password Accepted."]])
def test_a_picture_of_a_win_is_a_win(cli, write, reply):
    picture = render(3, words=SHORT, lines=["STONE", "Likeness=1", "BRAVE", *reply], attempts=3)
    found = cli.json("hack solve --image", write(picture.data, "t.jpg"))
    assert (found["solved"], found["best"], found["questions"]) == (True, "BRAVE", [])


def test_pairs_whose_use_has_left_the_log_are_not_counted():
    screen = read_screen(source(render(3, words=[*SHORT, ".....", "....."], lines=[]).data))
    assert screen.pairs_left == len(screen.brackets) - 2 > 0


def test_a_win_that_needs_the_pairs_of_a_picture_is_a_question(cli, write):
    words = ["BALL", "CALL", "FALL", "HALL", "TALL"]
    picture = write(render(3, words=words, lines=[], attempts=4).data, "t.jpg")
    assert asked(cli, "--image", picture)["win_chance"] == 1
    assert cli.json("hack solve --brackets 3 --image", picture)["certain"]


def test_the_pictures_that_were_misread(cli, corpus):
    folder = corpus / "faults/terminals"
    below = read_screen(folder / "log-below-grid.png")
    assert (below.log, below.attempts_left, below.doubtful) == ((("STONE", 0),), 2, False)
    assert "RIVER" in read_screen(folder / "last-row-half-drawn.png").words
    won = cli.json("hack solve --image", folder / "clone-fraser.png")
    assert (won["solved"], won["best"]) == (True, "CAROM")


def test_letters_that_the_pictures_edge_smears_are_not_attempts(corpus):
    image = Image.open(corpus / "faults/terminals/real.png")
    image.crop((381, 0, *image.size)).save(out := io.BytesIO(), "PNG", compress_level=1)
    assert read_screen(source(out.getvalue())).attempts_left == 1
