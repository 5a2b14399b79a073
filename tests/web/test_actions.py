"""How pages act, in a real browser, with replies that are quick, slow, late or lost."""

import pytest
from browsing import Held
from playwright.sync_api import expect
from serving import SECRET, UMPIRE

pytestmark = pytest.mark.long


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


@pytest.fixture
def umpire(page, server):
    """Open a new game's page. Gives a function that lists the kinds of its later events."""
    sheet = {"roster": "\n".join("ABCDEFGH")}
    made = server.post("/api/games", data={"title": "T"}, files=sheet, headers=UMPIRE).json()
    page.goto(f"/games/{made['game']}/umpire#secret={SECRET}")
    expect(page.locator("#figures")).to_contain_text("8 of 8")

    def kinds():
        page.wait_for_timeout(300)
        state = server.get(f"/api/games/{made['game']}", headers=UMPIRE).json()
        return [event["kind"] for event in state["events"][2:]]

    return kinds


def choose_a_kill(page):
    for field in ("killer", "victim"):
        page.select_option(f"[name={field}]", index=1)


def slow_double_click(page, name, then):
    """The second click comes only after the reply to the first, as on a quick server."""
    button(page, name).hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator("#figures")).to_contain_text(then)


def test_a_double_click_acts_once_even_if_the_reply_comes_between(page, umpire):
    for alive in (7, 6):
        choose_a_kill(page)
        slow_double_click(page, "Record", f"{alive} of 8")
    page.get_by_role("link", name="History").click()
    button(page, "Undo the last event").dblclick()
    slow_double_click(page, "Undo", "7 of 8")
    expect(page.locator("dialog")).to_be_hidden()
    assert umpire() == ["kill", "kill", "undo"]


def test_a_double_tap_acts_once_though_the_phone_does_not_count_taps(page, umpire):
    page.evaluate(
        """() => {
          const probe = document.createElement("button");
          probe.onclick = () => probe.append("pressed");
          probe.id = "probe";
          document.body.append(probe);
          for (const clientX of [100, 105, 200]) {
            const tap = { pointerType: "touch", detail: 1, clientX, bubbles: true };
            probe.dispatchEvent(new PointerEvent("click", tap));
          }
        }"""
    )
    expect(page.locator("#probe")).to_have_text("pressed" * 2)


def test_a_slow_action_is_sent_once_and_shows_progress(page, umpire):
    held = Held(page, "**/events")
    choose_a_kill(page)
    for _ in range(3):
        button(page, "Record").click()
        button(page, "Record").press("Enter")
    expect(page.locator("#busy")).to_contain_text("Working")
    held.release()
    expect(page.locator("#busy")).to_be_hidden()
    assert (len(held.waiting), umpire()) == (1, ["kill"])


def test_what_was_typed_outlives_a_failure_and_a_late_success(page, umpire):
    name, email = page.locator("#join [name=name]"), page.locator("#join [name=email]")
    page.get_by_role("link", name="Players", exact=True).click()
    page.get_by_text("Add a late player").click()
    held = Held(page, "**/events")
    name.fill("Ida")
    email.fill("ida@example.org")
    button(page, "Add").click()
    held.until(1)
    held.waiting[0].abort()
    expect(page.locator(".problem")).to_contain_text("does not answer")
    expect(name).to_have_value("Ida")
    button(page, "Add").click()
    held.until(2)
    name.fill("Jo")
    held.release(1)
    expect(email).to_have_value("")
    expect(name).to_have_value("Jo")
    expect(page.locator(".problem")).to_have_count(0)
    assert umpire() == ["join"]


def test_the_answer_to_an_earlier_asking_is_dropped(page):
    page.goto(f"/assassins#secret={SECRET}")
    held = Held(page, "**/api/rosters")
    for count, names in enumerate(("A\nB\nC", "A\nB\nC\nD"), 1):
        page.locator("[name=pasted]").fill(names)
        button(page, "Read the names").click()
        held.until(count)
    held.release(1)
    held.release(0)
    expect(page.locator("#preview")).to_contain_text("4 players", timeout=1000)
