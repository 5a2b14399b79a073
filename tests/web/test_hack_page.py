"""The hacking page, in a real browser at the width of a phone."""

import pytest
from playwright.sync_api import expect
from support import ROOT


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_hacking_by_keyboard_with_a_slip_and_an_undo(page):
    page.goto("/hack")
    page.locator("[name=words]").fill("HARD HERD HERO ZERO JUMPS")
    press(page, "Solve")
    expect(page.locator("label:has([name=words]) + .problem")).to_contain_text(
        "'JUMPS' has 5 letters"
    )
    expect(page.locator("[name=words]")).to_have_value("HARD HERD HERO ZERO JUMPS")
    page.locator("[name=words]").fill("HARD HERD HERO ZERO JUMP")
    press(page, "Solve")
    expect(page.get_by_role("button", name="0", exact=True)).to_be_focused()
    expect(page.locator("#verdict")).to_contain_text("HARD")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#best")).to_have_text("ZERO")
    press(page, "Undo")
    expect(page.locator("#best")).to_have_text("HARD")
    press(page, "2")
    expect(page.locator("#best")).to_have_text("HERO")
    page.reload()
    press(page, "JUMP")
    expect(page.locator("legend")).to_contain_text("JUMP is ruled out by HARD=2")
    page.locator("#clear").scroll_into_view_if_needed()
    expect(page.locator("#chance")).to_be_in_viewport()
    assert fits(page)


@pytest.mark.long
def test_hacking_from_a_photo_and_fixing_a_word(page):
    page.goto("/hack")
    page.locator("[name=image]").set_input_files(ROOT / "examples/terminal.jpg")
    expect(page.locator("#words")).to_contain_text("ATRIUM")
    page.locator("[name=words]").fill(
        page.locator("[name=words]").input_value().replace("ATRIUM", "ATRIAL")
    )
    press(page, "Solve")
    expect(page.locator("#words")).to_contain_text("ATRIAL")
    page.get_by_text("The whole plan").click()
    expect(page.locator(".tree")).to_contain_text(page.locator("#best").inner_text())


def test_the_practice_terminal_is_played_to_its_review(page, server):
    page.goto("/hack/practice?level=novice&seed=1")
    start = server.post("/api/hack/practice", json={"seed": 1}).json()
    for word in start["words"]:
        press(page, word["text"])
        expect(page.locator("#log")).to_contain_text(word["text"])
        if page.locator("#review").is_visible():
            break
    expect(page.locator("#review")).to_contain_text("What each guess cost")
    assert fits(page)


def test_an_edit_is_kept_while_a_likeness_is_tapped(page):
    page.goto("/hack")
    words = page.locator("[name=words]")
    words.fill("HARD HERD HERO ZERO JUMP")
    press(page, "Solve")
    expect(page.locator("#best")).to_have_text("HARD")
    words.fill("HARD HERD HERO ZERO LUMP")
    press(page, "2")
    expect(page.locator("#best")).to_have_text("HERO")
    expect(words).to_have_value("HARD HERD HERO ZERO LUMP")
