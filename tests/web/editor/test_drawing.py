"""Drawing and changing a map in the editor."""

import io

import pytest
from browsing import fits
from designing import Editor, three_fields, upload
from PIL import Image
from playwright.sync_api import expect
from support import DATA, source

from ludometry.maps import Border, analyze, check, edited, read_map
from ludometry.maps.model import Canal, Unit


def test_a_map_is_drawn_from_nothing_with_all_that_the_format_holds(page):
    editor = Editor(page).create("Isles")
    spots = {"Fort": (200, 300), "Bay": (500, 300), "<b>Peak": (350, 500)}
    for name, spot in spots.items():
        page.mouse.dblclick(*spot)
        editor.type("Name", name)
        assert editor.where(name) == pytest.approx(spot, abs=1)
    editor.field("Impassable").check()
    editor.tool("Border")
    editor.drag(editor.where("<b>Peak"), editor.where("Fort"))
    editor.click("Fort", "Bay")
    editor.choose("Direction", "Only to Fort")
    editor.type("Route type", "ferry")
    editor.type("Cost", "2.5")
    editor.press("Add a parallel route")
    editor.tool("Select")
    editor.click("Bay")
    editor.type("Terrain", "Water")
    editor.click("Fort")
    for label, text in {"Continent": "North", "Home of": "Red", "Value": "0"}.items():
        editor.type(label, text)
    editor.unfold("Further bonuses")
    editor.type("Also counts for", "Ports")
    editor.unfold("Coasts")
    editor.type("New coast", "east")
    editor.type("A ship here reaches", "bay")
    editor.unfold("Position and outline")
    editor.press("Draw an outline")
    editor.click((150, 250), (250, 250), (200, 360))
    editor.press("Done")
    editor.tab("board")
    editor.type("Bonus", "3")
    editor.field("The left edge meets the right").check()
    editor.unfold("Units")
    editor.type("New unit", "boat")
    editor["#unit-list"].get_by_role("checkbox", name="water").check()
    editor.unfold("Canals")
    editor.type("New canal", "Cut")
    for end in ("Bay", "Fort"):
        editor.type("Its two ends", end)

    drawn = editor.map()
    fort = drawn.region("Fort")
    assert (drawn.name, drawn.names, drawn.wraps) == ("Isles", tuple(spots), True)
    assert (fort.continents, fort.owner, fort.value) == (("North", "Ports"), "Red", 0)
    assert (fort.coasts[0].neighbours, len(fort.shape[0])) == (("Bay",), 3)
    assert (drawn.region("Bay").terrain, drawn.region("<b>Peak").impassable) == ("water", True)
    ferry = Border("Bay", "Fort", 2.5, "ferry", one_way=True)
    assert drawn.borders == (Border("<b>Peak", "Fort"), ferry, ferry)
    assert drawn.continents == {"North": None, "Ports": 3}
    assert drawn.units == {"boat": Unit(terrains=("water",))}
    assert drawn.canals == {"Cut": Canal(("Bay", "Fort"))}


@pytest.mark.parametrize(("kind", "borders", "degree"), [("Squares", 82, 4), ("Hexes", 117, 6)])
def test_a_grid_has_a_border_wherever_its_cells_touch(page, kind, borders, degree):
    grid = Editor(page).create("Grid", kind).map()
    assert (len(grid.borders), analyze(grid).region("C3").degree) == (borders, degree)
    assert check(grid).findings == ()


def test_several_regions_are_changed_and_moved_together_and_each_step_is_undone(page):
    editor = Editor(page).board("risk")
    (left, top), (right, bottom) = editor.where("Indonesia"), editor.where("Eastern Australia")
    editor.tool("Several")
    editor.drag((left - 20, top - 30), (right + 20, bottom + 30))
    expect(editor["#panel-edit"]).to_contain_text("4 regions")
    editor.type("Value", "7")
    editor.drag((left, top), (left - 50, top + 40))
    assert editor.where("Eastern Australia") == pytest.approx((right - 50, bottom + 40), abs=1)
    page.keyboard.press("Delete")
    editor.says("38 regions")
    for keys in ("Control+z", "Control+z", "Control+z", "Control+Shift+z"):
        page.keyboard.press(keys)
    assert editor.where("Indonesia") == pytest.approx((left, top), abs=1)
    assert editor.map().total_value == 28


def test_two_quick_clicks_with_a_change_of_tool_between_are_no_double_click(page):
    editor = Editor(page).board("risk")
    editor.measured()
    peru, tool = editor.where("Peru"), editor["#tools"].get_by_text("Start").bounding_box()
    editor.click(peru, (tool["x"] + tool["width"] / 2, tool["y"] + tool["height"] / 2), peru)
    assert editor.map().region("Peru").start == "Player 1"


def test_deleting_a_selected_border_leaves_its_regions(page):
    editor = Editor(page).board("risk")
    ends = zip(editor.where("Siam"), editor.where("Indonesia"), strict=True)
    editor.click([(one + other) / 2 for one, other in ends])
    page.keyboard.press("Delete")
    page.keyboard.press("Delete")
    editor.says("42 regions and 82 borders")


def test_coasts_and_canals_follow_a_region_that_is_renamed_or_removed(page):
    editor = Editor(page).open(DATA / "map-2.yaml")
    editor.find("cape")
    editor.type("Name", "horn")
    expect(editor[".problem"]).to_contain_text("Another region has that name")
    editor.type("Name", "Ness")
    expected = read_map(source((DATA / "map-2.yaml").read_text().replace("Cape", "Ness")))
    assert editor.map() == expected
    for name in ("Horn", "Bay"):
        editor.find(name)
        editor.press("Remove region")
        expected = edited(expected, remove_regions=[name])
        assert editor.map() == expected


def test_a_name_that_is_left_by_clicking_another_region_goes_to_the_first(page):
    editor = Editor(page).board("risk")
    editor.click("Peru")
    editor.field("Name").fill("Inca")
    editor.click("Siam")
    expect(editor.field("Name")).to_have_value("Siam")
    editor.field("Add a border to").fill("E")
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    saved = editor.map()
    assert ("Inca" in saved.names, "Siam" in saved.names, len(saved.borders)) == (True, True, 83)


def test_zoom_keeps_its_point_and_a_name_leads_to_its_place(page):
    editor = Editor(page).board("risk")
    peru, siam = editor.where("Peru"), editor.where("Siam")
    page.mouse.move(*peru)
    for _ in range(3):
        page.mouse.wheel(0, -200)
    expect(editor.dot("Siam")).not_to_be_in_viewport()
    assert editor.where("Peru") == pytest.approx(peru, abs=2)
    editor.find("Siam")
    box = editor["#canvas"].bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    assert editor.where("Siam") == pytest.approx(middle, abs=2)
    editor["#canvas"].press("ArrowLeft")
    assert editor.where("Siam")[0] == pytest.approx(middle[0] + 40, abs=2)
    editor["#canvas"].press("0")
    assert editor.where("Siam") == pytest.approx(siam, abs=1)


def test_two_fingers_zoom_and_move_no_region_on_a_phone(page):
    editor = Editor(page, width=360).board("risk")
    editor["#tab-findings"].click()
    expect(editor["#panel"]).to_be_hidden()
    editor.drawn()
    (left, y), (right, _) = editor.where("Ontario"), editor.where("Ural")
    screen = page.context.new_cdp_session(page)
    for kind, more in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60)):
        points = [{"x": left, "y": y, "id": 0}, {"x": right + more, "y": y, "id": 1}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert editor.where("Ural")[0] - editor.where("Ontario")[0] == pytest.approx(
        right - left + 60, abs=3
    )
    expect(editor["#undo"]).to_be_disabled()
    for name in ("maps", "edit", "board", "findings", "moves", "starts", "play", "save"):
        editor.tab(name)
        expect(editor[f"#tab-{name}"]).to_be_in_viewport(ratio=0.99)
        assert fits(page)
        assert editor["#panel"].evaluate("(it) => it.scrollWidth <= it.clientWidth")


def test_a_traced_picture_is_corrected(page):
    editor = Editor(page).open(upload("board.png", three_fields()))
    expect(editor["#canvas image"]).to_have_count(1)
    editor.says("3 has no borders")
    editor.press("Join 3 to 2")
    editor.says("3 regions and 2 borders")
    (one, y), (two, _), three = (editor.where(name) for name in "123")
    editor.tool("Several")
    editor.click("1", "2")
    editor.press("Merge into 1")
    expect(editor.dot("2")).to_have_count(0)
    editor.press("Split")
    editor.click(((one + two) / 2, y - 30), ((one + two) / 2, y + 30))
    editor.press("Done")
    expect(editor.field("Name")).to_have_value("Region 1")
    editor.click(three)
    editor.press("Remove region")
    editor.press("Add a missed region")
    editor.click((three[0] + 30, y))
    expect(editor.field("Name")).to_have_value("Region 2")
    mended = editor.map()
    assert mended.neighbours("1") == ["Region 1"]
    assert mended.region("Region 2").position == pytest.approx((390, 100), abs=25)


@pytest.mark.long
def test_on_a_phone_nothing_covers_the_board_and_the_key_is_whole(page):
    editor = Editor(page, width=360).board("risk")
    editor["#colouring"].select_option("continent")
    editor.drawn()
    board, key = editor["#canvas"].bounding_box(), editor["#key"].bounding_box()
    for button in ("#undo", "#fit"):
        assert editor[button].bounding_box()["y"] >= board["y"] + board["height"]
    expect(editor["#key"]).not_to_contain_text("None")
    for entry in editor["#key > span"].all():
        box = entry.bounding_box()
        assert box["x"] + box["width"] <= key["x"] + key["width"]
        assert box["y"] + box["height"] <= key["y"] + key["height"] + 1


@pytest.mark.long
def test_a_border_over_the_sea_stands_out_from_those_where_outlines_touch(page):
    squares = "".join(
        f'  {name}: {{shape: ["{x},0 {x + 9},0 {x + 9},9 {x},9"]}}\n'
        for name, x in zip("ABC", (0, 9, 24), strict=True)
    )
    text = f"ludometry-map: 3\nregions:\n{squares}borders:\n- [A, B]\n- [B, C]\n"
    editor = Editor(page).open(upload("isles.yaml", text))
    editor.measured()
    (a, y), (b, _), (c, _) = map(editor.where, "ABC")
    screen = Image.open(io.BytesIO(page.screenshot())).convert("L")
    land, sea = (screen.crop((x, y - 3, x + 1, y + 3)) for x in ((3 * a + b) // 4, (b + c) // 2))
    assert sea.getextrema()[0] < 120
    assert land.getextrema()[1] - land.getextrema()[0] < 40


@pytest.mark.parametrize("width", [360, 1280])
def test_the_board_stays_still_whatever_the_key_holds(page, width):
    editor = Editor(page, width=width).board("risk")
    editor.measured()
    places = set()
    for colouring in ("Closeness", "Continent", "Terrain", "Starts"):
        editor["#colouring"].select_option(label=colouring)
        editor.drawn()
        places.add(editor.where("Siam"))
    assert len(places) == 1


@pytest.mark.long
def test_typing_names_the_region_that_was_just_placed(page):
    editor = Editor(page).create("Isles")
    editor.click((200, 300))
    page.keyboard.type("Old Forx")
    page.keyboard.press("Backspace")
    page.keyboard.type("t\n")
    expect(editor["#canvas"]).to_be_focused()
    page.mouse.dblclick(500, 300)
    page.keyboard.type("Bay")
    editor.click((350, 500))
    page.keyboard.press("Control+z")
    assert editor.map().names == ("Old Fort", "Bay")


@pytest.mark.long
def test_a_closed_border_between_outlines_is_a_wall_until_it_is_opened(page):
    editor = Editor(page).open(DATA / "map-3.yaml")
    expect(editor["#key"]).to_contain_text("Wall")
    editor.find("east")
    editor.type("Name", "Orient")
    editor.press("Remove the border to South")
    expect(editor["#canvas .walls .wall"]).to_have_count(2)
    assert editor.map().walls == [(0, 1), (1, 2)]
    editor.find("Orient")
    editor.type("Add a border to", "West")
    assert [each.walls for each in editor.map().regions] == [(), ("South",), ()]
    editor.find("South")
    editor.type("Name", "Midi")
    assert [each.walls for each in editor.map().regions] == [(), ("Midi",), ()]
