import pytest
from support import source, workbook, zipped

from ludometry import InputError
from ludometry.maps import read_map

GAME = """<game><info name="{}"/><map><territory name="A"/><territory name="B"/>
<connection t1="A" t2="B"/></map></game>"""
CONQUEST = "[Continents]\nAll=2\n[Territories]\nA,1,2,All,B\nB,3,4,All,A\n"


def download(files):
    return source(zipped(files), "download.zip")


def test_a_game_is_found_with_the_nearest_centres():
    files = {
        "other/centers.txt": "A (9,9)\nB (8,8)",
        "x/map/games/one.xml": GAME.format("One"),
        "x/map/centers.txt": "A (1,2)\nB (3,4)",
        "x/map/polygons.txt": "A < (0,0) (2,0) (2,3) >",
        "x/build.xml": "<project/>",
        "x/units.csv": "a,b\n",
        "__MACOSX/x/map/games/._one.xml": "<game>",
    }
    first = read_map(download(files)).region("A")
    assert (first.position, len(first.shape)) == ((1, 2), 1)


def test_several_games_are_named_and_one_can_be_picked():
    several = download({f"games/{name}.xml": GAME.format(name) for name in ("one", "two")})
    with pytest.raises(InputError, match=r"which map .* 'one\.xml' and 'two\.xml'") as refusal:
        read_map(several)
    assert refusal.value.field == "sheet"
    for choice in ("two", "two.xml", "games/two.xml", "2"):
        assert read_map(several, sheet=choice).name == "two"


@pytest.mark.parametrize(
    "files",
    [
        {"World.map": CONQUEST, "World.bmp": b"BM\0", "about.txt": "Have fun."},
        {"../../World.map": CONQUEST, "/World.cards": "[cards]"},
        {"g.dot": "graph { A -- B }", "README.txt": "Have fun."},
        {"edges.csv": "from,to\nA,B\n", "about.json": "{}"},
    ],
)
def test_other_maps_open_from_among_other_files(files):
    assert read_map(download(files)).names == ("A", "B")


def test_an_include_is_found_only_in_its_own_folder():
    base, variant = "LAND A ABUTS B\nLAND B ABUTS A", "MAP base.map"
    assert read_map(download({"m/base.map": base, "m/v.map": variant}), sheet="v").names == (
        "A",
        "B",
    )
    with pytest.raises(InputError, match="builds on"):
        read_map(download({"base.map": base, "m/v.map": variant}), sheet="v")


def test_the_limit_holds_once_unpacked(monkeypatch):
    monkeypatch.setattr("ludometry.files.archives.FILE_BYTES", 1000)
    with pytest.raises(InputError, match="once unpacked"):
        read_map(download({"a.xml": GAME, "centers.txt": " " * 600, "polygons.txt": " " * 600}))


def test_a_workbook_is_not_taken_for_a_download():
    assert read_map(source(workbook([["from", "to"], ["A", "B"]]))).names == ("A", "B")


def test_a_damaged_zip_is_refused():
    with pytest.raises(InputError, match="damaged"):
        read_map(source(download({"a.xml": GAME}).data[:-30]))
