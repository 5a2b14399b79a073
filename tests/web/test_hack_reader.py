"""The page's reader and Python's give the same answers."""

import io

import pytest
from PIL import Image
from screen_texts import drawn as plain
from support import source

from benchmarks.in_chromium import ChromiumReader
from benchmarks.renderings import render
from benchmarks.scenes import clone, photo
from ludometry import InputError
from ludometry.files.source import open_source
from ludometry.hacking import read_screen

DUDDED = ["CAUSED", "......", "PICKED", "MARKET", "LISTEN"]
LOG = [
    "CHASED",
    "2/6 correct.",
    "[]",
    "Entfernt",
    "(#)",
    "Versuche erneuert",
    "MARKET",
    "Likeness=2",
]


@pytest.fixture(scope="module")
def reader(browser):
    return ChromiumReader(browser)


def agreed(reader, picture):
    screen, theirs = read_screen(picture), reader.read(picture)
    ours = screen.to_dict()
    del ours["tried"]
    pairs = [{key: pair[key] for key in ("text", "column", "row")} for pair in theirs["brackets"]]
    assert {key: theirs[key] for key in ours} | {"brackets": pairs} == ours
    assert set(theirs["outlines"]) == set(screen.words)
    return theirs


def test_they_agree_on_a_log_with_a_dud_and_a_refill(reader):
    answer = agreed(reader, source(render(3, words=DUDDED, lines=LOG, attempts=3, tilt=0.1).data))
    assert (answer["duds"], answer["refilled_after"], len(answer["log"])) == (["CHASED"], 1, 2)


def test_outlines_lie_on_their_words_and_pairs(reader):
    drawn = render(2)
    answer, height = agreed(reader, source(drawn.data)), len(drawn.buffer) // 24

    def corner(cell):
        line, column = divmod(cell, 12)
        return 120 + 19 * (20 * (line // height) + 7 + column), 220 + 32 * (line % height)

    for word in drawn.words:
        start, outlines = drawn.buffer.index(word), answer["outlines"][word]
        left, top = corner(start + len(word) - 1)
        assert len(outlines) == 1 + (start % 12 + len(word) > 12)
        assert outlines[0][0] == pytest.approx(corner(start), abs=5)
        assert outlines[-1][2] == pytest.approx((left + 19, top + 30), abs=5)
    pair = answer["brackets"][0]
    assert pair["outline"][0] == pytest.approx(corner(drawn.buffer.index(pair["text"])), abs=5)


@pytest.mark.long
@pytest.mark.parametrize(
    ("parts", "doubts"),
    [
        ({"below": [">STONE", ">Likeness=0", ">Attempts Remaining: # #"]}, []),
        ({"left": [">STONE", ">Likeness=1", ">BRAVE", ">Exact match!"]}, []),
        ({"last_row": "#|^@-,RIVER-"}, []),
        ({"last_row": "@RIVER-", "below": [">STONE", ">Entry denied"]}, ["partial", "log"]),
    ],
)
def test_they_agree_on_the_text_round_the_grid(reader, parts, doubts):
    assert agreed(reader, source(plain(**parts)))["doubts"] == doubts


def test_both_refuse_a_picture_with_no_terminal(reader):
    for size in [(1, 1), (300, 200)]:
        Image.effect_noise(size, 80).save(out := io.BytesIO(), "PNG")
        assert "No terminal" in reader.read(source(out.getvalue()))["refusal"]
        with pytest.raises(InputError, match="no terminal"):
            read_screen(source(out.getvalue()))


@pytest.mark.long
@pytest.mark.parametrize(
    "make",
    [
        lambda: photo(18),
        lambda: clone(0),
        lambda: render(3, words=["KÜSTEN", "GRÖSSE", "ÄRMELN", "MÜHLEN", "MONTAG"]),
        lambda: render(3, words=["ПОБЕДА", "РАКЕТА", "ДОРОГА", "ЖЕЛЕЗО", "КОМЕТА"]),
    ],
)
def test_they_agree_on_photos_clones_and_cyrillic(reader, make):
    agreed(reader, source(make().data))


@pytest.mark.long
@pytest.mark.parametrize(
    "name",
    [
        "hacking/screens/fo4_lemma_02.png",
        "faults/terminals/small.jpg",
        "faults/terminals/clone-ljubodrag.png",
    ],
)
def test_they_agree_on_real_pictures(reader, corpus, name):
    agreed(reader, open_source(corpus / name))
