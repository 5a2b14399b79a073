"""The journeys of the umpire, in a real browser at the width of a phone."""

import io

import pypdfium2
from browsing import downloaded, fits, press
from playwright.sync_api import expect
from serving import SECRET, UMPIRE
from support import ROOT


def test_a_game_from_the_sheet_to_a_reported_kill(page, server):
    page.goto("/assassins")
    page.locator("[name=secret]").fill("wrong")
    press(page, "Unlock")
    expect(page.locator(".problem")).to_contain_text("umpire's secret")
    page.locator("[name=secret]").fill(SECRET)
    press(page, "Unlock")
    page.locator("[name=roster]").set_input_files(ROOT / "examples/signup.csv")
    expect(page.locator("#roles").get_by_label("Full name")).to_have_value("name")
    page.locator("[name=apart]").select_option("House")
    press(page, "Compare designs")
    expect(page.locator("#comparison table")).to_contain_text("Clean kills")
    page.locator("[name=timezone]").fill("Europe/Lundon")
    press(page, "Start the game")
    expect(page.locator(".problem")).to_contain_text("Did you mean 'Europe/London'")
    assert fits(page)
    page.locator("[name=timezone]").fill("Europe/London")
    press(page, "Start the game")
    expect(page.locator("#figures")).to_contain_text("12 of 12")
    page.get_by_role("link", name="Tell", exact=True).click()
    with pypdfium2.PdfDocument(io.BytesIO(downloaded(page, "Print cards").read_bytes())) as cards:
        assert len(cards) == 3
    assert fits(page)

    game, umpires_page = page.url.split("/")[-2], page.url
    page.get_by_role("link", name="Players", exact=True).click()
    page.locator("#people a").first.click()
    press(page, "Show link")
    page.locator("#link a").click()
    victim = page.locator(".targets li").first.inner_text()
    link = server.post(f"/api/games/{game}/links", json={"name": victim}, headers=UMPIRE).json()[
        "link"
    ]
    secrets = server.get(f"/api/games/{game}/players/{link.split('/')[-1]}").json()
    page.locator("[name=code]").fill(secrets["code"].lower())
    press(page, "Report")
    expect(page.locator("#news")).to_have_text(f"Confirmed: {victim} is out.")
    page.get_by_text("Leaderboard and news").click()
    expect(page.locator("main")).to_contain_text(f"killed {secrets['pseudonym']}")
    expect(page.locator("main")).not_to_contain_text(victim)
    assert fits(page)

    page.goto(umpires_page)
    page.get_by_role("link", name="History").click()
    press(page, "Annul")
    page.locator("dialog").get_by_role("button", name="Annul").click()
    expect(page.locator("#figures")).to_contain_text("12 of 12")
    page.get_by_role("link", name="Today").click()
    for field in ("killer", "victim"):
        page.select_option(f"[name={field}]", index=1)
    press(page, "Record")
    expect(page.locator("#figures")).to_contain_text("11 of 12")
