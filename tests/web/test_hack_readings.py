"""What the page makes of a reading. A scripted reader gives the cases that pictures seldom do."""

import pytest
from browsing import press
from hack_site import (
    SCRIPTED_READER,
    W,
    afresh,
    box,
    hosting,
    moves,
    picture_of,
    reading_of,
    solve,
    visiting,
)
from playwright.sync_api import expect

from ludometry.web.static_site import write_site

pytestmark = pytest.mark.long
ALIKE = "BALL CALL FALL HALL TALL WALL"
PAIRS = [
    {"text": text, "column": 2, "row": n, "outline": box(n)} for n, text in ((9, "(#)"), (12, "<>"))
]


@pytest.fixture(scope="module")
def phone(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_site(folder)
    (folder / "static/hack/reader/read.js").write_text(SCRIPTED_READER)
    with hosting(folder) as host, visiting(browser, host.url) as page:
        yield page


@pytest.fixture
def page(phone):
    return afresh(phone, "/")


def give(page, reading):
    page.locator("[name=image]").set_input_files(picture_of(reading))
    expect(page.locator("#busy")).to_be_hidden()
    expect(page.locator("#dock[aria-busy]")).to_have_count(0)


def marked_row(page):
    return round(page.locator(".mark").evaluate("(mark) => mark.getBBox().y") / 12)


def test_doubts_stay_beside_their_crops_and_bar_certainty(page):
    give(
        page,
        reading_of(W.replace("VIRAL", "VIRAI"), uncertain=["VIRAI"], doubtful=True, brackets=PAIRS),
    )
    press(page, "Solve")
    press(page, "Other word")
    page.reload()
    expect(page.get_by_role("img", name="VIRAI in the picture")).to_be_visible()
    expect(page.locator("#pairs")).to_contain_text("(#) in column 2, row 9")
    page.get_by_label("Spelling of VIRAI").fill("VIRALS")
    press(page, "OK: VIRAI")
    expect(page.locator(".doubt .problem")).to_contain_text("'VIRALS' has 6 letters")
    page.get_by_label("Spelling of VIRAI").fill("VIRAL")
    press(page, "OK: VIRAI")
    press(page, "VIRAL")
    assert marked_row(page) == 10
    assert "certain" not in page.locator("main").inner_text()
    press(page, "SHAPE")
    press(page, "2")
    expect(page.locator("#advice")).to_contain_text("Only START fits")
    assert "certain" not in page.locator("main").inner_text()
    press(page, "The list is right")
    expect(page.locator("#advice")).to_contain_text("A win is certain")


def test_the_pair_to_click_is_named_and_marked(page):
    log = [["BALL", 3], ["CALL", 3]]
    give(page, reading_of(ALIKE, log=log, attempts_left=1, allowance=3, brackets=PAIRS))
    expect(page.locator("legend")).to_contain_text("Click (#) in column 2, row 9")
    assert marked_row(page) == 9
    press(page, "Nothing")
    expect(page.locator("legend")).to_contain_text("Click <> in column 2, row 12")
    press(page, "Tries reset")
    expect(page.locator("#advice")).to_have_text(
        "Guess FALL. A win is certain with 4 attempts left."
    )
    assert marked_row(page) == 2


def test_a_later_picture_keeps_corrections_and_guesses_that_left_the_log(page):
    misread = ALIKE.replace("WALL", "WAIL")
    give(page, reading_of(misread, log=[["BALL", 3]], attempts_left=3))
    solve(page, f"{ALIKE} MALL")
    later = {"log": [["CALL", 3], ["FALL", 3]], "duds": ["CALL"], "duds_removed": 2}
    give(page, reading_of(misread.replace("HALL", ""), **later, attempts_left=3, refilled=True))
    expect(page.locator("[name=words]")).to_have_value("BALL CALL FALL TALL WALL MALL")
    assert moves(page) == ["BALL 3", "CALL 3", "2", "FALL 3", "CALL dud"]
    expect(page.locator("#left")).to_have_text("3")


def test_the_last_terminals_advice_does_not_outlast_a_bad_picture(page):
    solve(page, W)
    give(page, reading_of(ALIKE, log=[["BALL", 1]], attempts_left=3))
    expect(page.locator("#best")).to_have_text("Recheck")
    assert moves(page) == ["BALL 1"]
    give(page, None)
    expect(page.locator("#problem")).to_have_text("No terminal was found.")
    expect(page.locator("#dock")).to_be_hidden()
    page.locator("[name=image]").set_input_files(picture_of(None) | {"buffer": b"not a picture"})
    expect(page.locator("#problem")).to_contain_text("cannot open terminal.png as a picture")


@pytest.mark.parametrize(("duds", "kept"), [(0, ["HALL"]), (1, [])])
def test_a_word_that_a_stream_loses_stays_in_doubt_unless_it_is_a_dud(page, duds, kept):
    frames = [reading_of(ALIKE), reading_of(ALIKE.replace("HALL", ""), duds_removed=duds)]
    game = page.evaluate(
        """async (frames) => {
          const { withReading } = await import("/static/hack/terminal/readings.js");
          const { BLANK } = await import("/static/hack/terminal/game.js");
          const take = (game, read) => withReading(game, read, null, { isLive: true });
          return frames.reduce(take, BLANK);
        }""",
        frames,
    )
    assert (game["words"][5:], game["sight"]["uncertain"]) == (kept, kept)
