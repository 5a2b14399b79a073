"""What the page makes of a reading. A scripted reader gives the cases that pictures seldom do."""

import pytest
from browsing import press
from hack_site import (
    PHONE,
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

from ludometry.web.static_site import HACK, write_site

pytestmark = pytest.mark.long
ALIKE = "BALL CALL FALL HALL TALL WALL"
PAIRS = [
    {"text": text, "column": 2, "row": n, "outline": box(n)} for n, text in ((9, "(#)"), (12, "<>"))
]


@pytest.fixture(scope="module")
def phone(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_site(folder, HACK)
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
        reading_of(
            W.replace("VIRAL", "VIRAI"), uncertain=["VIRAI"], doubts=["unclear"], brackets=PAIRS
        ),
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
    give(page, reading_of(ALIKE, log=log, attempts_left=1, brackets=PAIRS))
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
    give(page, reading_of(misread.replace("HALL", ""), **later, attempts_left=3, refilled_after=1))
    expect(page.locator("[name=words]")).to_have_value("BALL CALL FALL TALL WALL MALL")
    assert moves(page) == ["BALL 3", "CALL 3", "2", "FALL 3", "CALL dud"]
    expect(page.locator("#left")).to_have_text("3")


def test_a_failed_or_garbled_reading_changes_nothing(page):
    misread = reading_of(W.replace("VIRAL", "VIRAI"))
    give(page, misread)
    page.locator("[name=words]").fill(W)
    press(page, "0")
    give(page, None)
    expect(page.locator("#problem")).to_contain_text("No terminal was found.")
    assert moves(page) == ["PARTS 0"]
    page.locator("[name=image]").set_input_files(picture_of(None) | {"buffer": b"not a picture"})
    expect(page.locator("#problem")).to_contain_text("cannot open terminal.png as a picture")
    give(page, reading_of("XQZWK KJHGF PPRTS", doubts=["unclear"]))
    give(page, misread)
    expect(page.locator("[name=words]")).to_have_value(W)
    assert moves(page) == ["PARTS 0"]
    give(page, None)
    press(page, "Undo")
    expect(page.locator("#problem")).to_have_count(0)


def test_a_correction_that_was_only_typed_outlasts_the_next_picture(page):
    misread = reading_of(W.replace("VIRAL", "VIRAI"))
    give(page, misread)
    page.locator("[name=words]").fill(W)
    give(page, misread)
    expect(page.locator("#every-word")).to_contain_text("VIRAL")


@pytest.mark.parametrize(
    ("log", "answer", "after"),
    [
        (["PARTS", 1], "PARTS=1", ["PARTS 1"]),
        (["PARTS", 1], "PARTS=0", ["PARTS 0"]),
        (["VIRAL", 0], "No, drop it", ["VIRAL 0"]),
        (["VIRAL", 0], "Yes, keep it", ["VIRAL 0", "PARTS 0"]),
    ],
)
def test_a_log_that_contradicts_a_tap_is_asked_about_once(page, log, answer, after):
    give(page, reading_of(W))
    press(page, "0")
    later = reading_of(W, log=[log], attempts_left=3)
    give(page, later)
    expect(page.locator("#advice")).to_contain_text("You tapped PARTS=0, but the log")
    press(page, answer)
    give(page, later)
    expect(page.locator("#best")).not_to_have_text("Recheck")
    assert moves(page) == after


def test_a_dud_that_a_later_picture_still_shows_is_asked_about(page):
    give(page, reading_of(W))
    for name in ("Used a pair", "Dud removed", "SOUND"):
        press(page.locator("#dock"), name)
    give(page, reading_of(W))
    assert moves(page) == ["SOUND dud"]
    give(page, reading_of(W.replace("SEWER", ""), duds_removed=1))
    press(page, "It is still there")
    expect(page.locator("#every-word")).to_contain_text("SOUND")


def test_half_a_picture_keeps_the_words_and_an_answer_lasts(page):
    unread = reading_of(W, doubts=["partial", "log"], attempts_left=3)
    give(page, unread)
    press(page, "The list is right")
    expect(page.locator("#doubtful-list button")).to_have_count(1)
    expect(page.locator("#dock[aria-busy]")).to_have_count(0)
    expect(page.locator("#chance")).to_have_text("Unsure")
    page.get_by_label("Word of move 1").select_option("PARTS")
    press(page, "0")
    press(page, "The moves are right")
    give(page, unread)
    give(page, reading_of(W[:29], doubts=["partial"], attempts_left=3))
    expect(page.locator("[name=words]")).to_have_value(W)
    expect(page.locator("#chance")).to_have_text("100%")
    assert moves(page) == ["PARTS 0"]


def test_a_picture_without_the_attempts_gives_none_back(page):
    give(page, reading_of(ALIKE, log=[["BALL", 3]], attempts_left=2))
    give(page, reading_of(ALIKE, log=[["BALL", 3], ["CALL", 3]], attempts_left=None))
    expect(page.locator("#left")).to_have_text("1")


def test_settings_outlast_a_picture_and_a_win_is_a_win(page):
    page.locator("[name=attempts]").fill("5")
    give(page, reading_of(W, attempts_left=None))
    expect(page.locator("#left")).to_have_text("5")
    give(page, reading_of(ALIKE, log=[["BALL", 3]], password="TALL", attempts_left=0))
    expect(page.locator("#advice")).to_have_text("You are in.")
    expect(page.locator("#best")).to_have_text("TALL")


def test_a_win_that_needs_the_pictures_pairs_waits_for_their_number(page):
    give(page, reading_of("BALL CALL FALL", log=[["BALL", 3]], attempts_left=1, brackets=PAIRS))
    expect(page.locator("#chance")).to_have_text("Unsure")
    page.locator("[name=brackets]").fill("3")
    expect(page.locator("#advice")).to_contain_text("A win is certain")


def test_on_the_smallest_phone_the_word_is_whole_and_its_doubt_is_in_view(page):
    words = "CONSTRUCTION CIVILIZATION APPRECIATION CONVERSATION"
    page.set_viewport_size({"width": 320, "height": 568})
    try:
        give(page, reading_of(words, uncertain=words.split()[:1]))
        expect(page.locator("#chance")).to_have_text("Unsure")
        assert page.locator("#best").evaluate("(best) => best.getClientRects().length") == 1
        doubt, dock = (page.locator(part).bounding_box() for part in (".doubt", "#dock"))
        assert 0 <= doubt["y"] <= dock["y"] - doubt["height"]
    finally:
        page.set_viewport_size(PHONE)


def test_following_asks_for_the_wake_lock_first_and_keeps_to_two_canvases(page):
    page.evaluate(
        """() => {
          const film = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
          const pen = film.getContext("2d");
          setInterval(() => {
            pen.fillStyle = pen.fillStyle === "#ffffff" ? "#000000" : "#ffffff";
            pen.fillRect(1, 1, 63, 63);
          }, 170);
          window.calls = [];
          const note = (owner, name, work = owner[name]) => {
            owner[name] = function (...values) {
              calls.push(name === "createElement" ? values[0] : name);
              return work.apply(this, values);
            };
          };
          note(navigator.wakeLock, "request", async () => null);
          note(navigator.mediaDevices, "getUserMedia", async () => film.captureStream());
          note(document, "createElement");
          note(CanvasRenderingContext2D.prototype, "getImageData");
          Worker.prototype.postMessage = function () { this.onmessage({ data: {} }); };
        }"""
    )
    press(page, "Follow camera")
    while (calls := page.evaluate("calls")).count("getImageData") < 6:
        page.wait_for_timeout(100)
    assert calls.index("request") < calls.index("getUserMedia")
    assert calls.count("canvas") == 2


@pytest.mark.parametrize(("duds", "kept"), [(0, ["HALL"]), (1, [])])
def test_a_word_that_a_later_picture_lacks_stays_in_doubt_unless_it_is_a_dud(page, duds, kept):
    frames = [reading_of(ALIKE), reading_of(ALIKE.replace("HALL", ""), duds_removed=duds)]
    game = page.evaluate(
        """async (frames) => {
          const { withReading } = await import("/static/hack/terminal/readings.js");
          const { BLANK } = await import("/static/hack/terminal/game.js");
          const take = (game, read) => withReading(game, read, );
          return frames.reduce(take, BLANK);
        }""",
        frames,
    )
    assert (game["words"][5:], game["sight"]["uncertain"]) == (kept, kept)
