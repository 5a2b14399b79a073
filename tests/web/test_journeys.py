"""The journeys of the designer and the umpire, in a real browser at the width of a phone."""

import io

import pypdfium2
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from serving import SECRET, UMPIRE
from support import DATA, ROOT, source

from ludometry.maps import edited, read_map


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as waiting:
        press(page, name)
    return waiting.value.path()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_editing_a_map_changes_its_figures_and_survives_a_reload(page):
    page.goto("/maps")
    page.locator("[name=board]").select_option("risk")
    expect(page.locator("#sentences")).to_contain_text("83 borders")
    page.get_by_text("Toggle border").click()
    for name in ("Madagascar", "Western Australia"):
        page.locator(f"[data-name='{name}']").click()
    expect(page.locator("#sentences")).to_contain_text("No one region or border cuts the map")
    page.locator("[name=region]").select_option("Siam")
    page.locator("[name=name]").fill("Peru")
    press(page, "Rename")
    expect(page.locator(".problem")).to_contain_text("Another region")
    page.locator("[name=name]").fill("<b>Thai")
    press(page, "Rename")
    expect(page.locator("[data-name='<b>Thai']")).to_be_visible()
    press(page, "Find the fairest")
    expect(page.locator("#shares")).to_contain_text("No starts have more equal shares")
    page.reload()
    expect(page.locator("#shares tbody tr")).to_have_count(4)
    saved = read_map(downloaded(page, "Download"))
    assert (len(saved.borders), "<b>Thai" in saved.names) == (84, True)
    assert sum(bool(region.start) for region in saved.regions) == 4
    assert fits(page)


def test_coasts_and_canals_follow_a_region_that_is_renamed_or_removed(page):
    page.goto("/maps")
    page.locator("input[type=file]").first.set_input_files(DATA / "map-2.yaml")
    page.locator("[name=region]").select_option("Cape")
    page.locator("[name=name]").fill("Ness")
    press(page, "Rename")
    expect(page.locator("[data-name='Ness']")).to_be_visible()
    text = (DATA / "map-2.yaml").read_text().replace("Cape", "Ness")
    renamed = read_map(downloaded(page, "Download"))
    assert renamed == read_map(source(text))
    for name in ("Horn", "Bay"):
        page.locator("[name=region]").select_option(name)
        page.locator("#remove").click()
        expect(page.locator(f"[data-name='{name}']")).to_have_count(0)
        renamed = edited(renamed, remove_regions=[name])
        assert read_map(downloaded(page, "Download")) == renamed


def test_the_report_sorts_shows_figures_on_hover_and_exports(page):
    page.set_viewport_size({"width": 1200, "height": 900})
    page.goto("/maps")
    page.locator("[name=board]").select_option("cthulhu-wars-3p")
    press(page, "Show the full report")
    report = page.frame_locator("#report")
    report.get_by_role("button", name="Neighbours").click()
    expect(report.locator("#regions td").first).to_have_text("Australia")
    region = report.locator("#closeness [data-region='0']")
    region.scroll_into_view_if_needed()
    page.wait_for_timeout(300)
    region.hover()
    expect(report.locator("#tip")).to_contain_text("Mean distance: 1.67")
    with page.expect_download() as waiting:
        report.get_by_role("button", name="Save PNG").first.click()
    assert Image.open(waiting.value.path()).width > 1000


def test_a_traced_picture_is_corrected(page, tmp_path):
    image = Image.new("RGB", (400, 200), "white")
    for left in (20, 120, 280):
        ImageDraw.Draw(image).rectangle((left, 40, left + 100, 160), "tan", "black", 2)
    image.save(tmp_path / "board.png")
    page.goto("/maps")
    page.locator("[name=files]").set_input_files(tmp_path / "board.png")
    expect(page.locator("#faults")).to_contain_text("3 has no borders")
    press(page, "Join 2 – 3")
    expect(page.locator("#sentences")).to_contain_text("3 regions and 2 borders")


def test_a_game_from_the_sheet_to_a_reported_kill(page, server):
    page.goto("/assassins")
    page.locator("[name=secret]").fill("wrong")
    press(page, "Unlock")
    expect(page.locator(".problem")).to_contain_text("umpire's secret")
    page.locator("[name=secret]").fill(SECRET)
    press(page, "Unlock")
    page.locator("[name=roster]").set_input_files(ROOT / "examples/signup.csv")
    expect(page.locator("[name=name]")).to_have_value("Full name")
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
