"""Reading a sign-up sheet on its page, at the width of a phone."""

import io
import zipfile

from playwright.sync_api import expect
from serving import SECRET, UMPIRE
from support import workbook

TEAMS = [["Team", "Player 1", "Player 2"], *([f"T{n}", f"Ann {n}", f"Bob {n}"] for n in range(4))]


def test_the_umpire_chooses_a_sheet_and_whether_its_teams_play(page):
    page.goto("/assassins")
    page.locator("[name=secret]").fill(SECRET)
    page.get_by_role("button", name="Unlock").click()
    book = workbook([["Name"], ["Old"], ["Older"], ["Oldest"], ["Eldest"]], TEAMS)
    file = {"name": "years.xlsx", "mimeType": "application/zip", "buffer": book}
    page.locator("[name=roster]").set_input_files(file)
    preview = page.locator("#preview")
    expect(page.locator("#read-as")).to_contain_text("the sheet 'Sheet' is read")
    page.locator("[name=sheet]").select_option("Sheet1")
    expect(preview).to_contain_text("8 people in 4 teams")
    expect(page.locator("#read-as .notice")).to_contain_text("a row for each team")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator("[name=teams]").select_option("No")
    expect(preview).to_contain_text("8 players")
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator("#figures")).to_contain_text("8 of 8")


def test_the_umpire_settles_the_first_line_and_the_columns(page):
    page.goto(f"/assassins#secret={SECRET}")
    people = ["Nora Pike", "Omar Reed", "Tess Marsh", "Will Beck"]
    page.locator("[name=pasted]").fill("\n".join(["Seniors", *people]))
    page.get_by_role("button", name="Read the names").click()
    page.get_by_label("The first player").select_option("2")
    names = page.locator("#preview td")
    expect(names).to_have_text(people)
    page.get_by_role("radio", name="Office").check()
    page.reload()
    expect(page.locator("[name=pasted]")).to_have_value("\n".join(["Seniors", *people]))
    expect(page.get_by_role("radio", name="Office")).to_be_checked()
    page.locator("[name=pasted]").fill("\n".join(people).replace(" ", ","))
    page.get_by_role("button", name="Read the names").click()
    roles = page.locator("#roles")
    roles.get_by_label("Column 2").select_option("Name")
    expect(names.first).to_have_text("Pike")
    roles.get_by_label("Column 1").select_option("Name")
    expect(page.locator("#read-as")).to_contain_text("Not used for the draw: column 2")
    roles.get_by_label("Column 2").select_option("Rest of the name")
    expect(names).to_have_text(people)
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator("#figures")).to_contain_text("4 of 4")


def test_a_zip_of_several_tables_offers_them(server):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("old.csv", "Ann\nBob")
        archive.writestr("new.csv", "Name,Partner\nAnn,Bob\nBob,Ann\nCid,")

    def preview(**data):
        files = {"roster": ("all.zip", out.getvalue())}
        return server.post("/api/rosters", files=files, data=data, headers=UMPIRE).json()

    asking = preview()
    assert (asking["sheets"], asking["is_sure"]) == (["old.csv", "new.csv"], False)
    assert preview(sheet="new.csv", teams="Partner")["teams"] == ["Ann & Bob", "Ann & Bob", ""]
