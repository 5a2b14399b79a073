"""What play has shown stays on the screen and in the report, and says when it is old."""

import json
import re

import pytest
from designing import Editor, three_fields
from playwright.sync_api import expect
from support import DATA

pytestmark = pytest.mark.long
OLD = "from before the last change"


@pytest.fixture
def asked(page):
    """The questions of play that the page sends. Each is given a short budget."""
    sent = []

    def briefly(route):
        sent.append(route.request.post_data_json)
        route.continue_(post_data=sent[-1] | {"budget": 0.5})

    page.route(re.compile("/api/maps/(playtest|balance|even-starts|generate)"), briefly)
    return sent


@pytest.fixture
def editor(page, asked):
    editor = Editor(page).board("risk")
    editor.tool("Start")
    editor.click("Iceland", "Indonesia", "Venezuela")
    editor.tab("play")
    return editor


def play(editor, button):
    editor.tab("play")
    with editor.page.expect_response(re.compile("playtest|balance|even-starts")):
        editor.press(button)
    expect(editor["#panel [aria-busy]"]).to_have_count(0)
    expect(editor["#panel .problem"]).to_have_count(0)


def reported(editor):
    """Check that the report has every table of the Play tab, and give its part on play."""
    tables = editor.tab("play").locator("#played table").all_text_contents()
    part = editor.report().locator("#play")
    expect(part.locator("figure svg")).to_have_count(1)
    assert part.locator("table").all_text_contents() == tables != []
    text = part.text_content() + part.locator("xpath=../dl").text_content()
    editor.press("Close the report")
    return text


def test_the_report_shows_what_the_screen_does_after_edits_and_a_reload(editor):
    editor.unfold("What balancing may not touch")
    editor.field("All bonuses").check()
    play(editor, "Balance")
    first = editor["#proposals li .link"].first.inner_text()
    editor.press("Accept")
    editor.saved()
    editor.page.reload()
    expect(editor.tab("play").locator("#proposals li").first).to_contain_text("Accepted")
    text = reported(editor)
    assert f"Made on this map: {first}." in text
    assert "Is it fair?Not known" in text  # What was said of the map before the edit is left out.
    play(editor, "Find even starts")
    assert "These starts are not on the map" in reported(editor)
    editor.tab("play")
    editor.press("Replace the map's starts and homes")
    text = reported(editor)
    assert "not on the map" not in text
    assert "from the best starts that a search found" in text
    assert OLD not in text


def test_figures_are_marked_as_old_for_as_long_as_their_inputs_differ(editor):
    play(editor, "Playtest")
    editor.unfold("The game's rules")
    editor.choose("Cards", "Fixed sets")
    expect(editor["#played"]).to_contain_text(OLD)
    expect(editor["#key"]).to_contain_text(OLD)
    assert OLD in editor.download("html").decode()
    editor.tab("play")
    editor.choose("Cards", "None")
    expect(editor["#played"]).not_to_contain_text(OLD)
    editor.tab("starts").get_by_label("Player 3").uncheck()
    expect(editor.tab("play").locator("#played")).to_contain_text(OLD)
    editor.tab("starts")
    editor.press("Find starts")
    expect(editor["#found table"]).to_have_count(1)
    editor.type("Players", "3")
    expect(editor["#found"]).to_contain_text(OLD)


def test_a_handicap_belongs_to_its_starts(editor, asked):
    editor.unfold("What balancing may not touch")
    editor.field("The map: give a handicap instead").check()
    play(editor, "Balance")
    play(editor, "Playtest with this handicap")
    handicap = asked[-1]["rules"]["armies"]
    assert len(handicap) == 3
    play(editor, "Find even starts")
    editor.press("Replace the map's starts and homes")
    play(editor, "Playtest")
    assert [each["rules"].get("armies") for each in asked[-2:]] == [None, None]
    editor.press("Undo")
    play(editor, "Playtest")
    assert asked[-1]["rules"]["armies"] == handicap


def test_another_game_is_played_with_a_handicap_of_its_own(editor, asked):
    editor.choose("Game", "area-control")
    editor.unfold("What balancing may not touch")
    editor.field("The map: give a handicap instead").check()
    play(editor, "Balance")
    play(editor, "Playtest with this handicap")
    assert (asked[-1]["game"], len(asked[-1]["handicap"])) == ("area-control", 3)
    assert "the players of area-control" in reported(editor)
    editor.tab("play")
    editor.choose("Game", "conquest")
    expect(editor["#played"]).to_contain_text(OLD)
    play(editor, "Playtest")
    assert (asked[-1]["rules"], asked[-1].get("handicap")) == ({}, None)


def test_what_the_second_release_kept_in_the_browser_opens_whole(page, asked):
    """It is a traced picture with two starts, a handicap of 5 and 8 armies, and cards."""
    page.goto("/")
    page.evaluate(
        """async ([entries, bytes]) => {
          const { remember } = await import("/static/shared/memory.js");
          for (const [key, entry] of Object.entries(entries)) {
            if (entry.picture) entry.picture.blob = new Blob([new Uint8Array(bytes)]);
            await remember(key, entry);
          }
        }""",
        [json.loads((DATA / "map-page-2.json").read_text()), list(three_fields())],
    )
    editor = Editor(page)
    expect(editor["#canvas image"]).to_have_count(1)
    play(editor, "Playtest")
    assert asked[-1]["rules"] == {"armies": [5, 8], "cards": "fixed"}
    editor.press("Undo")
    assert editor.map().factions == ("Player 1",)
    editor.tab("play")
    editor.type("Players", "2")
    play(editor, "Playtest")
    assert asked[-1]["rules"] == {"cards": "fixed"}


def test_a_fair_board_is_made_once_and_kept_with_its_seed(page, asked):
    editor = Editor(page)
    editor["#new [name=regions]"].fill("25")
    editor["#geography summary"].click()
    editor["#new [name=seed]"].fill("7")
    editor["#new [name=symmetric]"].check()
    editor.press("Create")
    expect(editor["#new [name=regions]"]).to_have_attribute("aria-invalid", "true")
    editor["#new [name=regions]"].fill("24")
    page.get_by_role("button", name="Create").dblclick()
    expect(editor["#generated"]).to_contain_text("24 regions")
    expect(editor["#status"]).to_contain_text("Saved")
    page.reload()
    expect(editor["#generated"]).to_contain_text("Seed 7")
    assert len(asked) == 2
