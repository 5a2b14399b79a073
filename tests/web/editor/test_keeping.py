"""The editor loses nothing: not to a slow server, a lost one, a reload or a second tab."""

import json

import pytest
from browsing import Held
from designing import Editor, three_fields, upload
from playwright.sync_api import expect
from serving import serving
from support import DATA, source

from ludometry.maps import read_map

pytestmark = pytest.mark.long


def test_edits_apply_at_once_while_the_figures_are_late(page):
    editor = Editor(page).board("risk")
    editor.measured()
    held = Held(page, "**/api/maps/analyze")
    for name in ("Peru", "Siam"):
        editor.click(name)
        editor.press("Remove region")
        held.until(1)
    editor.click("Egypt")
    editor.field("Name").fill("Ni")
    held.release()
    page.keyboard.type("le\n")
    held.until(2)
    gone = set(read_map("risk").names) ^ set(editor.map().names)
    assert gone == {"Peru", "Siam", "Egypt", "Nile"}
    editor.saved()
    page.reload()
    expect(editor.dot("Nile")).to_be_visible()
    editor.press("Undo")
    expect(editor.dot("Egypt")).to_be_visible()


def test_the_figures_catch_up_once_the_server_answers_again(page):
    editor = Editor(page).board("risk")
    editor.measured()
    page.route("**/api/**", lambda route: route.abort())
    editor.click("Ukraine")
    editor.type("Name", "Rus")
    expect(editor["#status"]).to_contain_text("No figures until the server answers")
    assert "Rus" in editor.map("json").names
    page.unroute("**/api/**")
    editor.says("Rus, at a mean distance")


def test_a_kept_map_opens_and_is_edited_while_the_server_is_down(browser, tmp_path):
    with browser.new_context() as context:
        with serving(tmp_path) as server:
            editor = Editor(context.new_page(), f"{server.base_url}/maps").board("petersen")
            editor.saved()
            is_cached = "async () => Boolean(await caches.match('/static/maps/editor.js'))"
            while not editor.page.evaluate(is_cached):
                editor.page.wait_for_timeout(50)
        editor.page.reload()
        expect(editor.dot("Outer 1")).to_be_visible()
        editor["#canvas"].press("r")
        editor["#canvas"].press("Space")
        assert len(editor.map("json").regions) == 11


def test_two_tabs_share_a_map_and_keep_others_apart(page):
    first = Editor(page).board("risk")
    first.saved()
    second = Editor(page.context.new_page())
    for editor, other, (old, new) in (
        (first, second, ("Peru", "Inca")),
        (second, first, ("Siam", "Thai")),
    ):
        editor.find(old)
        editor.type("Name", new)
        expect(other.dot(new)).to_be_attached()
    second.board("risk").saved()
    page.reload()
    expect(first.tab("maps").locator("#kept a")).to_have_text(["Risk 2", "Risk"])
    assert {"Inca", "Thai"} <= set(first.map("json").names)
    first.tab("maps")
    first.press("Delete Risk 2")
    first.press("Bring it back")
    first["#kept a"].get_by_text("Risk 2").click()
    expect(first.dot("Peru")).to_be_attached()
    page.go_back()
    expect(first.dot("Inca")).to_be_attached()


def test_a_tab_that_missed_anothers_edit_keeps_its_own_as_a_copy(page):
    first = Editor(page).board("risk")
    first.saved()
    deaf = page.context.new_page()
    deaf.add_init_script("BroadcastChannel = class { postMessage() {} }")
    second = Editor(deaf)
    expect(second.dot("Peru")).to_be_attached()
    for editor, name in ((first, "Inca"), (second, "Lima")):
        editor.find("Peru")
        editor.type("Name", name)
        editor.saved()
    expect(second["#notices"]).to_contain_text("your version is kept as Risk 2")
    second.saved()
    for editor, name in ((first, "Inca"), (second, "Lima")):
        editor.page.reload()
        expect(editor.dot(name)).to_be_attached()


def test_the_moves_and_the_colouring_are_kept(page):
    editor = Editor(page).open(DATA / "map-2.yaml")
    editor["#colouring"].select_option("terrain")
    editor.tab("moves")
    editor.choose("Distances", "Count moves")
    editor.saved()
    page.reload()
    expect(editor["#colouring"]).to_have_value("terrain")
    expect(editor.tab("moves")).to_contain_text("whatever it costs")


def test_what_the_first_release_kept_in_the_browser_opens_whole(page):
    """The history was saved by that release's page: a traced picture, then a board with starts."""
    history = json.loads((DATA / "map-page-1.json").read_text())
    page.goto("/")
    page.evaluate(
        """async ([history, bytes]) => {
          const { remember } = await import("/static/shared/memory.js");
          const blob = new File([new Uint8Array(bytes)], "board.png", { type: "image/png" });
          for (const { picture } of history) if (picture) picture.blob = blob;
          await remember("maps", history);
        }""",
        [history, list(three_fields())],
    )
    editor = Editor(page)
    expect(editor.tab("starts").locator("#shares tbody tr")).to_have_count(2)
    last = history[-1]["map"]
    regions = {each.pop("name"): each for each in last["regions"]}
    kept = last["rest"] | {"regions": regions, "borders": last["borders"]}
    assert editor.map() == read_map(source(json.dumps(kept)))
    editor.press("Undo")
    editor.saved()
    page.reload()
    expect(editor.tab("maps").locator("#kept a")).to_have_text(["Petersen graph", "board"])
    editor["#kept a"].last.click()
    expect(editor["#canvas image"]).to_have_count(1)
    editor.press("Accept all 1")
    editor.says("3 regions and 2 borders")


def test_a_refused_name_is_told_and_a_half_typed_one_outlives_a_reload(page):
    editor = Editor(page).board("risk")
    editor.click("Peru")
    editor.field("Name").fill("north-áfrica")
    editor.click("Siam")
    expect(editor["#notices"]).to_contain_text("north-áfrica")
    editor.field("Name").fill("Thai")
    editor.saved()
    page.reload()
    expect(editor.dot("Thai")).to_be_attached()
    assert "Peru" in editor.map().names


def test_the_page_asks_for_lasting_storage_and_says_when_work_is_in_no_file(page):
    page.add_init_script("navigator.storage.persist = async () => !(window.wasAsked = true)")
    editor = Editor(page).board("risk")
    editor.saved()
    expect(editor["#unfiled"]).to_be_hidden()
    editor.find("Peru")
    editor.type("Name", "Inca")
    expect(editor["#unfiled"]).to_be_visible()
    editor.download("csv")
    expect(editor["#unfiled"]).to_be_visible()
    assert page.evaluate("window.wasAsked")
    editor.download()
    editor.saved()
    page.reload()
    editor.saved()
    expect(editor["#unfiled"]).to_be_hidden()
    editor.press("Undo")
    expect(editor["#unfiled"]).to_be_visible()


def test_a_map_that_another_tab_deleted_is_not_called_saved(page):
    first = Editor(page).board("risk")
    first.saved()
    second = Editor(page.context.new_page())
    second.tab("maps")
    assert second["#open"].bounding_box()["y"] < second["#kept"].bounding_box()["y"]
    second.press("Delete Risk")
    expect(first["#status"]).to_contain_text("Not saved")
    first.press("Keep it")
    first.saved()
    expect(second["#kept a"]).to_have_text(["Risk"])


def test_undo_brings_a_picture_back_and_does_nothing_behind_a_dialog(page):
    editor = Editor(page).open(upload("board.png", three_fields()))
    editor.tab("board")
    editor.unfold("Picture")
    editor.press("Take away board.png")
    expect(editor.report().locator("h1")).to_be_visible()
    page.keyboard.press("Control+z")
    editor.press("Close the report")
    expect(editor["#undo"]).to_be_enabled()
    expect(editor["#canvas image"]).to_have_count(0)
    editor.press("Undo")
    expect(editor["#canvas image"]).to_have_count(1)
