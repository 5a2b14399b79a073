"""Asking about a map in the editor, and taking the answers away."""

import pytest
from browsing import Held
from designing import Editor, three_fields, upload
from PIL import Image
from playwright.sync_api import expect
from support import DATA, ROOT, source

from ludometry.maps import Border, read_map

pytestmark = pytest.mark.long

FAULTY = """[Continents]
Isle=2
[Territories]
North,50,50,Isle,South,Aceh
South,90,150,Isle,North,East
East,200,99,Isle,South,North
"""


def place_starts(editor, *names):
    editor.tool("Start")
    editor.click(*names)


def test_a_files_error_is_a_finding_until_it_is_mended(page):
    editor = Editor(page).open(upload("isle.map", FAULTY))
    editor.saved()
    page.reload()
    editor.says("Line 4 of the file: North borders 'Aceh'")
    expect(editor.report().locator("main")).to_contain_text("1 error and 1 warning")
    editor.press("Close the report")
    editor.tab("findings")
    editor.press("Add Aceh")
    editor.press("Make two-way")
    editor.says("The check finds no faults")
    expect(editor.report().locator("main")).to_contain_text("no faults")
    editor.press("Close the report")
    assert b"North,50,50,Isle,South,Aceh,East" in editor.download("conquest")


def test_a_border_made_two_way_keeps_its_type_and_cost(page):
    text = "ludometry-map: 2\nregions: {A: {}, B: {}}\nborders:\n"
    text += "- {from: A, to: B, type: rope, cost: 3, one-way: true}"
    editor = Editor(page).open(upload("cliff.yaml", text))
    expect(editor["#key"]).to_contain_text("One-way")
    editor.press("A leads to B, but not back.")
    editor.press("Make two-way")
    assert editor.map().borders == (Border("A", "B", 3, "rope"),)
    editor.download("domination")
    expect(editor["#panel-save"]).to_contain_text("does not keep the map's costs or route types")


def test_starts_and_their_shares_are_in_the_report_and_the_file(page):
    editor = Editor(page).board("risk")
    place_starts(editor, "Iceland", "Siam")
    page.mouse.dblclick(*editor.where("Peru"))
    expect(editor["#shares tbody tr"]).to_have_count(3)
    reopened = Editor(page.context.new_page()).open(upload("risk.yaml", editor.download()))
    expect(reopened.tab("starts").locator("#shares")).to_have_text(editor["#shares"].text_content())
    share = editor["#shares tbody td"].nth(1).text_content()
    assert f"Iceland: {share}" in editor.download("html").decode()


def test_the_maps_own_starts_stay_until_the_user_replaces_them(page):
    editor = Editor(page).board("diplomacy")
    expect(editor.tab("starts").locator("#shares")).to_contain_text("England")
    editor.type("Players", "2")
    editor.press("Find starts")
    expect(editor["#found tbody tr"]).to_have_count(2)
    assert len(editor.map("json").factions) == 7
    editor.tab("starts")
    editor.press("Replace the map's starts and homes")
    assert sorted(editor.map("json").factions) == ["Player 1", "Player 2"]


def test_an_answer_about_a_map_that_has_changed_or_gone_is_dropped(page):
    editor = Editor(page).board("petersen")
    held = Held(page, "**/api/maps/starts")
    editor.tab("starts")
    editor.press("Find starts")
    held.until(1)
    editor["#canvas"].press("r")
    editor["#canvas"].press("Space")
    editor.tab("starts")
    held.release()
    expect(editor["#panel-starts .problem"]).to_contain_text("The map changed meanwhile")
    editor.press("Find starts")
    held.until(2)
    editor.board("risk").tab("starts")
    held.release(1)
    expect(editor["#panel [aria-busy]"]).to_have_count(0)
    expect(editor["#found table, .problem"]).to_have_count(0)


def test_a_unit_and_tickets_change_the_figures(page):
    editor = Editor(page).open(DATA / "map-2.yaml")
    editor.tab("moves")
    editor.choose("Unit", "fleet")
    expect(editor["#busiest"]).to_contain_text("Cape (north)")
    editor.open(ROOT / "examples/tickets.csv", ROOT / "examples/railway.csv")
    expect(editor.tab("moves")).to_contain_text("3 of 7 routes are wanted by more tickets")
    expect(editor["#key"]).to_contain_text("Contested")


def test_a_map_opens_over_its_picture_and_a_second_map_is_compared(page):
    files = upload("a.png", three_fields()), upload("isle.map", FAULTY), upload("b.csv", "A,B\nB,C")
    editor = Editor(page).open(*files)
    expect(editor["#notices"]).to_contain_text("b.csv was opened as a map of its own")
    expect(editor["#canvas image"]).to_have_count(1)
    assert editor.map() == read_map(source(FAULTY, "isle.map"))
    editor.tab("maps")
    editor.press("Compare")
    expect(editor["#comparison tr"].nth(2)).to_have_text("Borders32")
    expect(editor["#second [data-name]"]).to_have_count(3)


def test_the_report_sorts_shows_figures_on_hover_and_exports(page):
    report = Editor(page).board("cthulhu-wars-3p").report()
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


def briefly(route):
    route.continue_(post_data=route.request.post_data_json | {"budget": 1})


def test_a_map_is_playtested_and_balanced_edit_by_edit(page):
    for question in ("playtest", "balance", "even-starts"):
        page.route(f"**/api/maps/{question}", briefly)
    editor = Editor(page).board("risk")
    place_starts(editor, "Iceland", "Indonesia", "Venezuela")
    editor.tab("play")
    editor.press("Playtest")
    expect(editor["#played"]).to_contain_text("Player 2 won")
    expect(editor["#key"]).to_contain_text("ends up where")
    editor.unfold("What balancing may not touch")
    editor.field("All bonuses").check()
    editor.press("Balance")
    first = editor["#proposals li .link"].first.inner_text()
    editor.press("Accept")
    expect(editor["#played"]).to_contain_text(f"Made on this map: {first}")
    while editor["#proposals"].get_by_text("Reject").count():
        editor.press("Reject")
    pairs = [
        {frozenset((it.source, it.target)) for it in board.borders}
        for board in (editor.map(), read_map("risk"))
    ]
    (changed,) = pairs[0] ^ pairs[1]
    assert all(name in first for name in changed)
    editor.tab("play")
    editor.press("Find even starts")
    editor.press("Replace the map's starts and homes")
    expect(editor.tab("starts").locator("#shares tbody tr")).to_have_count(4)


def test_a_triplea_folder_opens_over_its_picture_and_goes_back_changed(page, corpus):
    folder = corpus / "maps/files/triplea/minimap"
    editor = Editor(page).open(*folder.iterdir())
    original = read_map(folder / "minimap.xml")
    expect(editor["#canvas [data-area]"]).to_have_count(len(original.regions))
    expect(editor["#canvas image"]).to_have_count(1)
    assert editor.download("triplea") == (folder / "minimap.xml").read_bytes()
    border = original.borders[0]
    editor.find(border.source)
    editor.press(f"Remove the border to {border.target}")
    assert border.target not in editor.map("triplea").neighbours(border.source)


def test_costs_count_until_moves_are_chosen(page):
    editor = Editor(page).open(upload("roads.csv", "from,to,cost\nA,B,5\nB,C,4\nA,C,20"))
    expect(editor.tab("findings")).to_contain_text("The diameter is 9")
    editor.tab("moves")
    editor.choose("Distances", "Count moves")
    editor.says("The diameter is 1")


def test_a_games_own_format_is_offered_first(page):
    editor = Editor(page).open(upload("isle.map", FAULTY))
    expect(editor.tab("save").locator("[name=format]")).to_have_value("conquest")
    expect(editor.board("risk").tab("save").locator("[name=format]")).to_have_value("yaml")
