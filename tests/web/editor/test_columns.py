"""The editor says how it read a table, and lets its columns be given other roles."""

import pytest
from designing import Editor, upload
from playwright.sync_api import expect

pytestmark = pytest.mark.long
ROUTES = "Port,Mill,2,7,red\nMill,Oak,3,4,blue\nOak,Port,1,9,red\nOak,Dell,4,2,blue\n"


def test_an_unclear_table_is_asked_about_and_can_be_read_again(page):
    editor = Editor(page)
    editor["[name=files]"].set_input_files(upload("routes.csv", ROUTES))
    expect(editor["#columns-question"]).to_contain_text("column 3 or column 4")
    page.get_by_label("The role of column 4").select_option("cost")
    editor.press("Read it so")
    expect(editor["#reading"]).to_contain_text("costs from column 4")
    editor.press("Change the columns")
    expect(page.get_by_label("The role of column 4")).to_have_value("cost")
    page.get_by_label("The role of column 4").select_option("ignore")
    page.get_by_label("The role of column 5").select_option("cost")
    editor.press("Read it so")
    expect(editor["#columns-dialog #problem"]).to_contain_text("a cost must be a number")
    page.get_by_label("The role of column 5").select_option("type")
    page.get_by_label("The role of column 3").select_option("cost")
    editor.press("Read it so")
    expect(editor["#reading"]).to_contain_text("costs from column 3")
    expect(editor.tab("maps").locator("#kept li")).to_have_count(1)
