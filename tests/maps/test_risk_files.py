"""Writing Conquest's and Domination's .map files."""

import re
from dataclasses import replace

import pytest
from support import RICH_MAP, source

from ludometry import InputError
from ludometry.core.notices import gathering_notices
from ludometry.maps import Border, Map, Region, edited, read_map, write_map

CONQUEST = """[Map]
author=Zoë
image=isles.bmp
wrap=no

[Continents]
All=2

[Territories]
A,1,2,All,B
B,3,4,All,A,C
C,5,6,All

[Notes]
keep=this
"""
DOMINATION = """; By Zoë
name Isles

[files]
pic isles.png

[continents]
West 2 #663300
East 3 cyan

[countries]
1 A 1 10 20
2 B 2 30 40
3 C 2 50 60

[borders]
1 2
2 1 3
3
"""
LAWFUL_LINES = {
    "conquest": r"\[\w+\]|\w+=.*|[^,=]+=-?\d+|[^,;\[][^,]*,\d+,\d+(,[^,]+)+|",
    "domination": r"\[\w+\]|(name|pic|map|crd) .+|\S+ -?\d+ [a-z]+|\d+ \S+ \d+ \d+ \d+|[\d ]+|",
}


@pytest.fixture
def saved(tmp_path):
    def saved(board, game=None):
        with gathering_notices() as notices:
            write_map(board, tmp_path / "out.map", format=game)
        return (tmp_path / "out.map").read_bytes(), " ".join(map(str, notices))

    return saved


def exits(board):
    ways = {(each.source, each.target) for each in board.borders}
    ways |= {(each.target, each.source) for each in board.borders if not each.one_way}
    return {(board.places[one], board.places[other]) for one, other in ways}


@pytest.mark.parametrize("text", [CONQUEST, DOMINATION], ids=["conquest", "domination"])
@pytest.mark.parametrize(("encoding", "line_end"), [("cp1252", "\r\n"), ("utf-8-sig", "\n")])
def test_a_file_goes_back_to_its_own_game_as_it_was(saved, text, encoding, line_end):
    data = text.replace("\n", line_end).encode(encoding)
    assert saved(read_map(source(data))) == (data, "")


@pytest.mark.parametrize("game", LAWFUL_LINES)
def test_any_map_is_made_lawful(saved, game):
    names = ["a b", "a_b", "a, b", ";", "[x]", "Łódź"]
    awkward = Map(
        "Awkward",
        tuple(Region(name, continent="x=1, y" if " " in name else None) for name in names),
        tuple(Border(names[0], name) for name in names[1:]),
        {"x=1, y": 2.6},
    )
    for board in (awkward, RICH_MAP, read_map("diplomacy"), read_map("risk")):
        data, _ = saved(board, game)
        back = read_map(source(data))
        assert (len(back.regions), exits(back)) == (len(board.regions), exits(board))
        assert len({region.position for region in back.regions}) == len(back.regions)
        assert not back.file_findings
        for line in source(data).text.splitlines():
            assert re.fullmatch(LAWFUL_LINES[game], line)


def test_what_is_lost_or_made_up_is_said(saved):
    data, said = saved(read_map("diplomacy"))
    assert data.startswith(b"[Map]")
    assert "terrains, values, owners, coasts, units or route types" in said
    assert "'Elsewhere' holds Adriatic Sea" in said
    assert "out.bmp" in said


def test_a_new_region_is_placed_and_the_others_stay(saved):
    board = edited(read_map(source(DOMINATION)), add_regions=["D"], add_borders=[("D", "A")])
    data, said = saved(board)
    assert read_map(source(data)).regions[:3] == board.regions[:3]
    assert "made up for D" in said
    assert "differ from number 4 on" in said


def test_wrapping_is_written_into_the_old_header(saved):
    data, _ = saved(replace(read_map(source(CONQUEST)), wraps=True))
    assert data.decode() == CONQUEST.replace("wrap=no", "wrap=yes")


def test_a_format_must_fit_the_name(tmp_path):
    for name, game in (("x.map", "lux"), ("x.yaml", "conquest")):
        with pytest.raises(InputError) as refusal:
            write_map(read_map("petersen"), tmp_path / name, format=game)
        assert refusal.value.field == "format"


@pytest.mark.parametrize("game", LAWFUL_LINES)
def test_real_files_are_read_back_the_same(corpus, saved, game):
    for file in (corpus / "maps/files" / game).glob("*.map"):
        board = read_map(file)
        data, _ = saved(board)
        back = read_map(source(data))
        assert (back.regions, exits(back)) == (board.regions, exits(board)), file
        assert data[:60] == file.read_bytes()[:60], file
