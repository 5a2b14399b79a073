"""Taking a game's own file through the editor and back."""

import io
import zipfile

import pytest
from designing import Editor, upload
from playwright.sync_api import expect

pytestmark = pytest.mark.long


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_every_real_game_comes_back_byte_for_byte(page, corpus):
    editor, folder = Editor(page), corpus / "maps/files"
    for game, pattern in (("conquest", "*.map"), ("domination", "*.map"), ("triplea", "*/*.xml")):
        for file in sorted((folder / game).glob(pattern)):
            editor.open(file, *file.parent.glob("*.txt"))
            assert editor.download(game) == file.read_bytes(), file


def test_a_rename_reaches_the_game_and_its_text_files_after_a_reload(page, corpus):
    folder = corpus / "maps/files/triplea/world_war_ii_classic"
    editor = Editor(page).open(*folder.iterdir())
    editor.find("Karelia S.S.R.")
    editor.type("Name", "Karjala")
    editor.type("Name", "Karelia")
    editor.saved()
    page.reload()
    files = unzipped(editor.download("triplea"))
    names = ["classic.xml", "centers.txt", "polygons.txt"]
    old = [(folder / name).read_bytes() for name in names]
    assert list(files.values()) == [it.replace(b"Karelia S.S.R.", b"Karelia") for it in old]


@pytest.mark.parametrize("way", ["mend", "rename"])
def test_a_line_with_another_lines_name_gets_its_own(page, corpus, way):
    file = corpus / "maps/files/conquest/Indonesia.map"
    editor = Editor(page).open(file)
    if way == "mend":
        editor.press("Call line 22 Aceh")
    else:
        editor.find("North Sumatra")
        editor.type("Name", "Aceh")
    expect(editor.tab("findings").locator("#faults")).not_to_contain_text("Sumatra")
    assert editor.download("conquest") == file.read_bytes().replace(b"North Sumatra,45", b"Aceh,45")


def test_a_map_opened_twice_keeps_its_name_and_its_cards_follow(page, corpus):
    data = (corpus / "maps/files/domination/risk.map").read_bytes()
    cards = upload("risk.cards", "[cards]\nCannon 1\nCavalry 42\n")
    greys = upload("risk_map.gif", (corpus / "maps/files/domination/risk_map.gif").read_bytes())
    editor = (
        Editor(page).open(upload("risk.map", data)).open(upload("risk.map", data), cards, greys)
    )
    editor.find("Peru")
    editor.type("Name", "Inca Land")
    assert editor.download("domination") == data.replace(b"Peru", b"Inca_Land")
    expect(editor["#panel-save"]).not_to_contain_text("cards")
    editor.click("Alaska")
    page.keyboard.press("Delete")
    files = unzipped(editor.download("domination"))
    assert files["Risk Map.cards"] == b"[cards]\nCavalry 41\n"
    assert files["Risk Map_map.gif"].startswith(b"GIF")
    assert b"crd Risk Map.cards" in files["Risk Map.map"]


def test_a_region_dragged_off_the_picture_moves_alone(page, corpus):
    file = corpus / "maps/files/conquest/World.map"
    editor = Editor(page).open(file, file.with_suffix(".bmp"))
    x, y = editor.where("Alaska")
    editor.drag((x, y), (editor["#canvas image"].bounding_box()["x"] - 4, y))
    lines = set(editor.download("conquest").splitlines()) - set(file.read_bytes().splitlines())
    assert [line.split(b",")[:2] for line in lines] == [[b"Alaska", b"0"]]
