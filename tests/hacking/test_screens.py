import io
import json

import pytest
from PIL import Image, ImageDraw
from support import source

from benchmarks.renderings import CONDITIONS, render
from ludometry.hacking import read_screen, solve
from ludometry.hacking.buffer import bracket_pairs


def png(image):
    image.save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def test_real_screenshots(corpus):
    folder = corpus / "hacking/screens"
    for name, truth in json.loads((folder / "expected.json").read_text()).items():
        screen = read_screen(folder / name)
        assert set(screen.words) == set(truth["words"]), name
        assert [f"{word}={score}" for word, score in screen.log] == truth["log"], name
        assert screen.allowance == 4, name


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
