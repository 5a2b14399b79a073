import io
import json

import pytest
from PIL import Image, ImageDraw
from support import ROOT, source

from benchmarks.renderings import CONDITIONS, render
from benchmarks.scenes import KINDS
from ludometry.hacking import read_screen, solve
from ludometry.hacking.buffer import bracket_pairs

RHYMES = ["BALL", "CALL", "FALL", "HALL", "TALL", "WALL"]
UNLIKE = ["ENERGY", "MUTTER", "WARNED", "ATRIUM", "SECOND", "CARVED", "FORCED", "HUNGRY"]


def png(image):
    image.save(out := io.BytesIO(), "PNG", compress_level=1)
    return out.getvalue()


@pytest.mark.long
def test_real_screenshots(corpus):
    folder = corpus / "hacking/screens"
    for name, truth in json.loads((folder / "expected.json").read_text()).items():
        screen = read_screen(folder / name)
        assert set(screen.words) == set(truth["words"]), name
        assert [f"{word}={score}" for word, score in screen.log] == truth["log"], name
        assert (screen.allowance, screen.doubtful) == (4, False), name


@pytest.mark.long
def test_photos_clones_and_translations(corpus):
    folder = corpus / "faults/terminals"
    for name, truth in json.loads((folder / "expected.json").read_text()).items():
        if not name.endswith(".txt"):
            screen = read_screen(folder / name)
            assert set(screen.words) == set(truth["words"]), name
            assert dict(screen.log) == truth["tried"], name
            assert screen.attempts_left == truth["attempts_left"], name
            assert not screen.doubtful, name


def test_a_real_guess_that_became_dots_keeps_its_clue(cli, corpus):
    picture = corpus / "faults/terminals/dudded.png"
    screen = read_screen(picture)
    assert (screen.log, screen.duds) == ((("CHASED", 2), ("MANNED", 2)), ("CHASED",))
    assert cli.json("hack solve --image", picture)["candidates"] == ["PICKED"]


def test_a_picture_may_stand_wherever_a_file_of_words_does(cli):
    picture = ROOT / "examples/terminal.jpg"
    assert cli.json("hack solve", picture) == cli.json("hack solve --image", picture)
    assert cli.json("hack plan", picture)["guess"] == "WARNED"


def test_the_pairs_and_the_refill_of_a_picture_are_used(cli, corpus):
    picture = corpus / "faults/terminals/reset.png"
    found = cli.json("hack solve --brackets 2 --image", picture)
    assert round(found["win_chance"], 3) == 0.514
    assert found["click"] == {"text": "({)", "column": 1, "row": 7}
    assert cli.json("hack solve --image", picture)["win_chance"] == 1


@pytest.mark.parametrize(("seed", "condition"), list(enumerate(CONDITIONS, 40)))
@pytest.mark.long
def test_spoiled_pictures_give_the_words_the_log_and_the_attempts(seed, condition):
    drawn = render(seed, **CONDITIONS[condition])
    screen = read_screen(source(drawn.data))
    assert (list(screen.words), list(screen.log), screen.attempts_left) == (
        drawn.words,
        drawn.log,
        drawn.attempts,
    )


def test_a_clear_picture_keeps_misspellings_and_gives_the_brackets():
    drawn = render(1, words=["CONQUORER", "KEDRICKSS", "JAILBREAK", "ELSEWHARE", "OVERTHROW"])
    screen = read_screen(source(drawn.data))
    assert (list(screen.words), list(screen.brackets)) == (drawn.words, bracket_pairs(drawn.buffer))


@pytest.mark.parametrize("kind", ["distant photos", "clones"])
@pytest.mark.parametrize("seed", [2, 10])
@pytest.mark.long
def test_distant_photos_and_other_layouts(kind, seed):
    drawn = KINDS[kind](seed)
    assert list(read_screen(source(drawn.data)).words) == drawn.words


@pytest.mark.parametrize("turn", [90, 180, 270])
@pytest.mark.long
def test_a_picture_may_lie_any_way_up(turn):
    drawn = render(3)
    turned = Image.open(io.BytesIO(drawn.data)).rotate(turn, expand=True)
    assert list(read_screen(source(png(turned))).words) == drawn.words


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        (["ПОБЕДА", "РАКЕТА", "ДОРОГА", "ЖЕЛЕЗО", "КОМЕТА"], ["Отказано", "Сходство=1"]),
        (["KÜSTEN", "GRÖSSE", "ÄRMELN", "MÜHLEN", "MONTAG"], ["Verweigert.", "1/6 richtig."]),
    ],
)
def test_other_alphabets_and_their_logs_are_read_as_written(words, reply):
    screen = read_screen(source(render(3, words=words, lines=[words[1], *reply], attempts=3).data))
    assert (list(screen.words), screen.log) == (words, ((words[1], 1),))


@pytest.mark.long
@pytest.mark.parametrize(
    ("between", "attempts", "refilled_after"),
    [
        (["(#)", "Tries Reset."], 3, 1),
        (["(#)", "Versuche erneuert"], 3, 1),
        ([], 4, 2),
        ([], 3, None),
    ],
)
def test_a_refill_is_read_or_worked_out(between, attempts, refilled_after):
    lines = ["BALL", "Likeness=3", *between, "CALL", "Likeness=3"]
    screen = read_screen(source(render(3, words=RHYMES, lines=lines, attempts=attempts).data))
    assert screen.refilled_after == refilled_after
    assert screen.allowance == (5 if refilled_after is None else 4)


def test_a_guess_that_became_dots_is_not_taken_for_a_like_word():
    words = ["CAUSED", "......", "PICKED", "MARKET", "LISTEN"]
    screen = read_screen(source(render(3, words=words, lines=["CHASED", "2/6 correct."]).data))
    assert (screen.log, screen.duds, screen.duds_removed) == ((("CHASED", 2),), ("CHASED",), 1)


def test_the_command_says_which_pair_to_click(cli, write):
    drawn = render(3, words=RHYMES, lines=[], attempts=1)
    pair = bracket_pairs(drawn.buffer)[0]
    column, row = divmod(pair.start // 12, len(drawn.buffer) // 24)
    said = cli("hack solve --brackets 1 --image", write(drawn.data, "t.jpg")).out
    assert f"Click {pair.text} in column {column + 1}, row {row + 1}." in said


@pytest.mark.parametrize("box", [(0, 0, 500, 860), (0, 0, 1280, 600)])
def test_a_board_that_is_cut_off_is_never_called_certain(cli, write, box):
    image = Image.open(io.BytesIO(render(0, words=UNLIKE, lines=[], attempts=4).data))
    picture = write(png(image.crop(box)), "t.png")
    said = cli("hack solve --image", picture)
    assert "words may be missing" in said.err
    assert "certain" not in said.out


@pytest.mark.long
def test_a_shaken_photo_asks_for_another(cli, write):
    refusal = cli.refusal("hack read", write(render(3, blur=5).data, "t.jpg"))
    assert "Take another picture" in refusal


def test_a_word_that_is_half_hidden_is_marked_as_doubtful():
    drawn = render(1, words=["BAKING", "BASING", "MARKET", "LISTEN", "PYTHON"])
    image, (row, column) = (
        Image.open(io.BytesIO(drawn.data)),
        divmod(drawn.buffer.index("BAKING") + 2, 12),
    )
    left, top = 120 + 19 * (7 + column), 220 + 32 * row
    ImageDraw.Draw(image).ellipse((left + 2, top + 4, left + 17, top + 26), (40, 200, 100))
    screen = read_screen(source(png(image)))
    assert screen.words[0] in screen.uncertain
    assert "MARKET" not in screen.uncertain


def test_solving_from_a_picture_takes_corrections(cli, write):
    drawn = render(5, words=["HARD", "HERD", "HERO", "ZERO", "JUMP", "CARD"])
    found = cli.json("hack solve HAND --fix jump=LUMP --image", write(drawn.data, "t.jpg"))
    words = [*(word.replace("JUMP", "LUMP") for word in drawn.words), "HAND"]
    expected = solve(
        words, tried=[(word.replace("JUMP", "LUMP"), n) for word, n in drawn.log]
    ).to_dict()
    assert {key: found[key] for key in expected} == expected


@pytest.mark.long
def test_a_picture_with_no_terminal_gives_no_words(cli, write):
    prose = Image.new("RGB", (900, 600))
    ImageDraw.Draw(prose).multiline_text(
        (30, 20), "HARD HERD HERO 0xF4F0 ZERO JUMP\n" * 14, "lime", font_size=30
    )
    for image in (prose, Image.new("RGB", (1, 1)), Image.effect_noise((400, 300), 80)):
        assert "no terminal" in cli.refusal("hack read", write(png(image), "p.png"))


def test_unusable_pictures_are_refused(cli, write):
    assert "cut off" in cli.refusal("hack read", write(render(0).data[:9000], "p.jpg"))
    assert "no picture" in cli.refusal("hack read", write("HARD HERD"))
    assert "100 megapixels" in cli.refusal(
        "hack read", write(png(Image.new("1", (10_001, 10_000))), "p.png")
    )


def test_it_needs_no_extra(cli, write, monkeypatch):
    monkeypatch.setattr("ludometry.files.images.find_spec", lambda name: None)
    drawn = render(0)
    assert cli.json("hack read", write(drawn.data, "t.jpg"))["words"] == drawn.words
