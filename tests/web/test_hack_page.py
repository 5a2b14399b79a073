"""The hacking pages as the app serves them, with typed words, at the size of a small phone."""

import json
import re
from base64 import b64encode

import pytest
from browsing import fits, press
from hack_site import W, afresh, moves, solve, visiting
from playwright.sync_api import expect
from screen_texts import as_text, side_by_side, terminal
from support import ROOT

from ludometry.hacking import likeness
from ludometry.hacking.practice.terminal import Practice

FIVE = "HARD HERD HERO ZERO JUMP"
MEMORY = "import('/hack/static/shared/memory.js')"
LONG = "BACKWARDS BARTENDER BEAUTIFUL BEGINNING BREAKFAST CHRISTMAS DANGEROUS DIFFERENT IMPORTANT"


@pytest.fixture(scope="module")
def phone(browser, server):
    with visiting(browser, f"{server.base_url}/hack") as page:
        yield page


@pytest.fixture
def page(phone):
    return afresh(phone, "/hack")


def guess(page, word, score):
    press(page, "Other word")
    press(page.locator("#dock"), word)
    press(page, str(score))
    expect(page.locator("#dock[aria-busy]")).to_have_count(0)


def within_reach(controls):
    for control in controls.all():
        expect(control).to_be_in_viewport(ratio=1)
        assert min(control.bounding_box()[side] for side in ("width", "height")) >= 44
    return controls.count()


def test_hacking_by_keyboard_with_a_typo_an_undo_and_a_reload(page):
    solve(page, f"{FIVE}S")
    expect(page.locator("label:has([name=words]) + .problem")).to_contain_text("'JUMPS' has 5")
    expect(page.locator("[name=words]")).to_have_value(f"{FIVE}S")
    solve(page, FIVE.lower())
    expect(page.get_by_role("button", name="0", exact=True)).to_be_focused()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#best")).to_have_text("ZERO")
    press(page, "Undo")
    expect(page.locator("#best")).to_have_text("HARD")
    page.get_by_text("The whole plan").click()
    expect(page.locator(".tree")).to_contain_text("2: HERO")
    press(page, "2")
    expect(page.locator("#advice")).to_have_text("The password is HERO. A win is certain.")
    expect(page.locator("legend")).to_have_text("If HERO fails, tap its likeness.")
    page.reload()
    press(page, "JUMP")
    expect(page.locator("legend")).to_contain_text("JUMP is ruled out by HARD=2")
    assert fits(page)


def test_a_mistake_is_listed_and_any_move_can_be_changed(page):
    solve(page, W)
    guess(page, "VIRAL", 0)
    guess(page, "GRASS", 3)
    expect(page.locator("#advice")).to_contain_text("No word fits VIRAL=0 and GRASS=3")
    press(page, "Undo")
    expect(page.locator("#left")).to_have_text("3")
    assert moves(page) == ["VIRAL 0"]
    guess(page, "GRASS", 3)
    press(page, "Make it GRASS=1")
    page.get_by_label("Likeness of move 1").select_option("1")
    expect(page.locator("#best")).to_have_text("PARTS")
    press(page, "Remove move 1")
    expect(page.locator("#left")).to_have_text("3")
    assert moves(page) == ["GRASS 1"]


def test_a_clue_follows_its_word_or_the_page_asks(page):
    solve(page, "HANHED JACKET PICKED CAUSED CHASED WALKED")
    guess(page, "HANHED", 2)
    press(page, "Used a pair")
    press(page, "Dud removed")
    press(page.locator("#dock"), "WALKED")
    solve(page, "CAUSED PICKED JACKET MANNED")
    expect(page.locator("#best")).to_have_text("PICKED")
    assert moves(page) == ["MANNED 2", "WALKED dud"]
    solve(page, "CAUSED PICKED JACKET SPIRIT")
    expect(page.locator("#advice")).to_contain_text("You guessed MANNED=2")
    press(page, "It became a dud: keep its clue")
    expect(page.locator("#best")).to_have_text("PICKED")


@pytest.mark.long
def test_a_double_tap_is_one_move(page):
    def tap_twice(name):
        button = page.locator("#dock").get_by_role("button", name=name, exact=True)
        button.click(trial=True)
        box = button.bounding_box()
        page.mouse.dblclick(box["x"] + 9, box["y"] + 9, delay=60)

    solve(page, W)
    tap_twice("0")
    expect(page.locator("#left")).to_have_text("3")
    press(page, "Used a pair")
    tap_twice("Dud removed")
    tap_twice("FENCE")
    expect(page.locator("#dock[aria-busy]")).to_have_count(0)
    assert moves(page) == ["PARTS 0", "FENCE dud"]
    page.goto("/hack/practice?level=novice&seed=1")
    page.locator("#columns button").first.dblclick(delay=60)
    assert page.evaluate("history.state.length") == 1


@pytest.mark.long
def test_the_next_terminal_starts_clean_with_the_same_attempts(page):
    solve(page, W, attempts=5, brackets=3)
    press(page, "0")
    solve(page, FIVE)
    expect(page.locator("#best")).to_have_text("HARD")
    assert (moves(page), page.locator("#left").inner_text()) == ([], "5")
    expect(page.locator("[name=brackets]")).to_have_value("0")
    press(page, "I'm in")
    expect(page.get_by_role("button", name="Next terminal")).to_be_in_viewport(ratio=1)
    press(page, "Next terminal")
    expect(page.locator("[name=words]")).to_have_value("")
    expect(page.locator("[name=attempts]")).to_have_value("5")
    press(page, "Back to the last terminal")
    expect(page.locator("#advice")).to_have_text("You are in.")


def test_an_edit_is_kept_while_a_likeness_is_tapped(page):
    words = page.locator("[name=words]")
    solve(page, FIVE)
    words.fill("HARD HERD HERO ZERO LUMP")
    page.locator("[name=brackets]").fill("2")
    press(page, "0")
    expect(page.locator("#best")).to_have_text("LUMP")
    words.fill("HARD HERD HERO ZERO LUMP HA")
    press(page, "I'm in")
    expect(page.locator("#advice")).to_have_text("You are in.")
    expect(words).to_have_value("HARD HERD HERO ZERO LUMP HA")
    expect(page.locator("[name=brackets]")).to_have_value("2")


@pytest.mark.long
def test_the_next_action_is_in_view_when_it_is_a_pair(page):
    buttons = page.locator("#dock button")
    solve(page, LONG, attempts=1, brackets=1)
    expect(page.locator("legend")).to_have_text("What did the bracket pair do?")
    assert within_reach(buttons) == 5
    press(page, "Dud removed")
    assert within_reach(buttons) == 13
    press(page.locator("#dock"), "BACKWARDS")
    expect(page.locator("legend")).to_have_text("What likeness did BARTENDER get?")
    for height in (0, 10_000):
        page.evaluate(f"scrollTo(0, {height})")
        assert within_reach(buttons) == 13
    assert fits(page)


def test_a_look_alike_character_is_doubted_until_it_is_corrected(page):
    solve(page, "TOMAT0ES POTATOES")
    expect(page.locator("#doubts")).to_contain_text("'TOMAT0ES' has the digit 0")
    expect(page.locator("#chance")).to_have_text("Unsure")
    page.get_by_label("Spelling of TOMAT0ES").fill("tomatoes")
    page.keyboard.press("Enter")
    expect(page.locator("#advice")).to_contain_text("Guess TOMATOES. A win is certain")


def test_the_pasted_text_of_a_screen_gives_its_words_and_log(page):
    words, rows = terminal("advanced", 1)
    score = likeness(words[0], words[1])
    text = as_text(side_by_side(rows, [words[0], "Entry denied.", f"Likeness={score}"]), left=3)
    page.locator("[name=words]").fill(text)
    for keys in ("Control+a", "Control+x", "Control+v"):
        page.keyboard.press(keys)
    expect(page.locator("[name=words]")).to_have_value(" ".join(words))
    assert moves(page) == [f"{words[0]} {score}"]


def test_pasting_the_screen_again_keeps_the_taps_and_half_of_it_is_a_question(page):
    words, rows = terminal("advanced", 1)
    solve(page, as_text(" ".join(row) for row in rows[:16]))
    expect(page.locator("#doubts")).to_contain_text("words may be missing")
    expect(page.locator("#chance")).to_have_text("Unsure")
    solve(page, as_text(side_by_side(rows)))
    expect(page.locator("#chance")).to_have_text("100%")
    guess(page, words[0], likeness(words[0], words[1]))
    solve(page, as_text(side_by_side(rows)))
    expect(page.locator("[name=words]")).to_have_value(" ".join(words))
    assert moves(page) == [f"{words[0]} {likeness(words[0], words[1])}"]


def test_undo_never_takes_the_words_away(page):
    solve(page, FIVE)
    solve(page, W)
    press(page, "0")
    press(page, "Undo")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    for words in (FIVE, W):
        press(page, "Back to the last terminal")
        expect(page.locator("[name=words]")).to_have_value(words)


def test_undo_takes_back_a_refused_edit_before_any_move(page):
    words = page.locator("[name=words]")
    solve(page, W)
    guess(page, "PARTS", 0)
    solve(page, f"{W}S")
    expect(page.locator("#problem")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(words).to_have_value(W)
    assert moves(page) == ["PARTS 0"]
    words.fill(f"{W}S")
    press(page, "0")
    expect(page.locator("#moves li")).to_have_count(2)
    press(page, "Undo")
    expect(page.locator("#moves li")).to_have_count(1)
    expect(words).to_have_value(f"{W}S")


@pytest.mark.parametrize("reply", ["I'm in", "0"])
def test_a_list_that_shares_half_its_words_is_a_new_game(page, reply):
    solve(page, "TRAPS TODAY PROVE RELAY GLOBE KEEPS")
    press(page, reply)
    solve(page, "TRAPS TODAY PROVE SWORD STOCK CHAIR")
    expect(page.locator("#advice")).to_contain_text("with 4 attempts left")
    assert moves(page) == []


def test_a_setting_acts_at_once_and_other_edits_outdate_the_figures(page):
    chance = page.locator("#chance")
    solve(page, "BALL CALL FALL HALL", attempts=1)
    expect(chance).to_have_text("25.0%")
    page.locator("[name=brackets]").fill("1")
    expect(chance).to_have_text("31.3%")
    page.locator("[name=attempts]").fill("0")
    expect(chance).to_have_text("–")
    page.locator("[name=attempts]").fill("4")
    expect(chance).to_have_text("100%")
    page.locator("[name=words]").fill("BALL CALL FALL HALL TALL")
    expect(chance).to_have_text("–")
    page.reload()
    expect(page.locator("[name=words]")).to_have_value("BALL CALL FALL HALL TALL")
    expect(chance).to_have_text("–")
    press(page, "Update the advice")
    expect(page.locator("#every-word")).to_contain_text("TALL")


def test_saving_goes_on_when_the_connection_drops_and_says_when_it_cannot(page):
    def fail(how):
        page.evaluate(
            f"""() => {{
              const {{ transaction }} = IDBDatabase.prototype;
              IDBDatabase.prototype.transaction = function (...values) {{
                {how}
                return transaction.apply(this, values);
              }};
            }}"""
        )

    solve(page, FIVE)
    fail("if (!window.isDropped) this.close(); window.isDropped = true;")
    press(page, "2")
    expect(page.locator("#best")).to_have_text("HERO")
    page.reload()
    expect(page.locator("#best")).to_have_text("HERO")
    fail("throw new DOMException('', 'QuotaExceededError');")
    press(page, "Undo")
    expect(page.locator("#unsaved")).to_be_visible()


def test_what_the_second_version_kept_opens_whole(page):
    steps = json.loads((ROOT / "tests/hacking/page-2.json").read_bytes())
    page.evaluate(f"async (steps) => (await {MEMORY}).remember('terminal', steps)", steps)
    page.reload()
    expect(page.locator("#doubts")).to_contain_text("left out")
    expect(page.locator("[name=words]")).to_have_value(" ".join(steps[-1]["words"]))
    assert len(moves(page)) == 1
    press(page, "Undo")
    expect(page.locator("#left")).to_have_text("4")
    press(page, "Back to the last terminal")
    expect(page.locator("[name=words]")).to_have_value(W)
    assert moves(page) == ["PARTS 0"]
    values = page.locator("#board [name]").evaluate_all("all => all.map((each) => each.value)")
    assert values == [W, "5", "2", "0.5"]


@pytest.mark.parametrize("version", ["2-picture", "3"])
def test_a_kept_picture_game_and_practice_open_whole(page, version):
    """Each sample is what that version's page stored, but for the picture's own bytes."""
    sample = json.loads((ROOT / f"tests/hacking/page-{version}.json").read_bytes())
    stored, practice = sample["stored"], sample["practice"]
    page.evaluate(
        f"""async ([stored, jpeg]) => {{
            const bytes = Uint8Array.from(atob(jpeg), (each) => each.charCodeAt());
            stored["terminal-picture"][0] = new Blob([bytes], {{ type: "image/jpeg" }});
            for (const each of Object.entries(stored)) await (await {MEMORY}).remember(...each);
        }}""",
        [stored, b64encode((ROOT / "examples/terminal.jpg").read_bytes()).decode()],
    )
    page.reload()
    expect(page.get_by_role("img", name="MIRROR marked")).to_be_visible()
    words = stored.get("terminal-draft", " ".join(stored["terminal"][-1]["words"]))
    expect(page.locator("[name=words]")).to_have_value(words)
    expect(page.locator("[name=brackets]")).to_have_value("4")
    expect(page.locator("#pairs li")).to_have_count(4)
    assert moves(page) == ["STREAM dud", "WARNED 1"]
    page.goto(f"/hack/practice{practice['search']}")
    expect(page.locator("#board-name")).to_have_text("master 3")
    page.evaluate("(moves) => history.replaceState(moves, '')", practice["state"])
    page.reload()
    expect(page.locator("#log div")).to_have_text(practice["log"])


def test_a_practice_board_is_shared_and_the_browser_that_it_needs_is_named(page):
    page.goto("/hack/practice?level=master&seed=3")
    page.evaluate("() => { navigator.share = async ({ url }) => { window.shared = url; }; }")
    press(page, "Share")
    expect(page.get_by_label("The link to this board")).to_have_value(page.url)
    assert page.evaluate("shared") == page.url
    expect(page.locator(".colophon")).to_contain_text("iOS 16")
    expect(page.locator(".too-old")).to_be_hidden()


@pytest.mark.long
def test_a_second_tab_shows_the_same_game(page):
    solve(page, FIVE)
    other = page.context.new_page()
    other.goto(page.url)
    press(other, "2")
    expect(page.locator("#best")).to_have_text("HERO")
    other.close()


def test_what_the_first_version_kept_opens_whole(page):
    start = {"words": W.lower().split(), "tried": [], "duds": [], "refilled_after": None}
    start |= {"attempts": 5, "brackets": 4, "refill_chance": 0.5}
    later = {"tried": [["viral", 0]], "duds": ["sound"], "refilled_after": 1, "brackets": 2}
    page.evaluate(
        "async (steps) => (await import('/static/shared/memory.js')).remember('hack', steps)",
        [start, start | later],
    )
    page.reload()
    expect(page.locator("#left")).to_have_text("5")
    assert moves(page) == ["VIRAL 0", "SOUND dud", "1"]
    values = page.locator("#board [name]").evaluate_all("all => all.map((each) => each.value)")
    assert values == [W, "5", "2", "0.5"]
    press(page, "Undo")
    expect(page.locator("[name=brackets]")).to_have_value("4")


def test_practice_is_played_with_a_thumb_to_its_review(page):
    page.goto("/hack/practice?level=master&seed=3")
    page.locator(".pairs-tray button").first.click()
    assert within_reach(page.locator(".dock button")) == 3
    word = page.locator("#columns button").first
    text = word.get_attribute("data-key")
    word.click()
    assert page.evaluate("scrollY") == 0
    page.reload()
    expect(page.locator("#latest")).to_contain_text(Practice("master", 3, ["1", text]).log[-1])
    expect(page.locator("#latest")).to_be_in_viewport(ratio=1)
    columns, dock = (page.locator(part).bounding_box() for part in ("#columns", ".dock"))
    assert columns["y"] + columns["height"] <= dock["y"]
    for _ in range(3):
        word.click()
    expect(page.locator("#costs tr").last).to_contain_text(re.compile(f"{text}0%[A-Z]"))
    expect(page.locator("#review")).to_be_in_viewport(ratio=0.99)
    assert fits(page)


@pytest.mark.long
def test_a_typed_seed_is_used_once_and_a_bad_address_is_explained(page):
    page.goto("/hack/practice?level=wizard")
    expect(page.locator("#problem")).to_have_text("There is no level 'wizard'.")
    page.locator("[name=seed]").fill("1000007")
    press(page, "New board")
    expect(page.locator("#board-name")).to_have_text("novice 1000007")
    press(page, "New board")
    expect(page.locator("#board-name")).not_to_have_text("novice 1000007")
