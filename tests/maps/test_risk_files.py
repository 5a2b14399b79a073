"""Writing Conquest's and Domination's .map files."""

import random
import re
from dataclasses import replace

import pytest
from PIL import Image
from support import RICH_MAP, source

from ludometry import InputError
from ludometry.core.notices import gathering_notices
from ludometry.maps import Border, Map, Region, edited, read_map, renamed, write_map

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
    "domination": r"\[\w+\]|([a-z]+|;) .+|\S+ -?\d+ #?\w+|\d+ \S+ \d+ \d+ \d+|[\d ]+|",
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
    assert "D in grey 4" in said


def test_wrapping_is_written_into_the_old_header(saved):
    data, _ = saved(replace(read_map(source(CONQUEST)), wraps=True))
    assert data.decode() == CONQUEST.replace("wrap=no", "wrap=yes")


def test_a_format_must_fit_the_name(tmp_path):
    for name, game in (("x.map", "lux"), ("x.yaml", "conquest")):
        with pytest.raises(InputError) as refusal:
            write_map(read_map("petersen"), tmp_path / name, format=game)
        assert refusal.value.field == "format"


def test_every_real_game_is_saved_byte_for_byte(corpus, tmp_path):
    files = [it for it in (corpus / "maps/files").rglob("*") if it.suffix in (".map", ".xml")]
    assert len(files) > 20
    for file in files:
        write_map(read_map(file), tmp_path / f"out{file.suffix}")
        assert (tmp_path / f"out{file.suffix}").read_bytes() == file.read_bytes(), file
    assert len(list(tmp_path.iterdir())) == 2


def test_another_games_map_is_not_turned_into_conquests_unasked(saved):
    board = edited(read_map(source("border_size=0\nGg, Gg, Gg\n")), remove_regions=["x1y1"])
    with pytest.raises(InputError) as refusal:
        saved(board)
    assert refusal.value.field == "format"
    assert saved(board, "conquest")[0].startswith(b"[Map]")


def changed(board, name, **changes):
    regions = (replace(each, **changes) if each.name == name else each for each in board.regions)
    return replace(board, regions=tuple(regions))


@pytest.mark.parametrize("text", [CONQUEST, DOMINATION], ids=["conquest", "domination"])
def test_a_rename_changes_only_the_name_and_comments_stay(saved, text):
    text = re.sub(r"(?m)^(B,|2 )", r"; mind this\n\1", text)
    continent = next(iter(read_map(source(text)).continents))
    data, said = saved(renamed(read_map(source(text)), {"B": "New Bay", continent: "Here"}))
    spelt = "New Bay" if "[Map]" in text else "New_Bay"
    assert data.decode() == re.sub(r"\bB\b", spelt, text).replace(continent, "Here")
    assert said == ""


def test_a_region_off_the_picture_moves_alone(saved):
    data, said = saved(changed(read_map(source(CONQUEST)), "A", position=(-3, 2)))
    assert data.decode() == CONQUEST.replace("A,1,2", "A,0,2")
    assert "edge: A" in said
    risk = read_map(source(saved(read_map("risk"))[0]))
    loose = replace(changed(risk, "Alaska", position=(-3, 9)), original=None)
    moved = set(read_map(source(saved(loose)[0])).regions) - set(risk.regions)
    assert [region.name for region in moved] == ["Alaska"]


CARDS = """; Ours
[cards]
Infantry 1
Cannon 2
Cavalry 3
wildcard

[missions]
0 0 0 1 2 0 Take WEST and EAST.
0 0 0 2 * 0 Take EAST and one more.
1 2 1 0 0 0 Destroy PLAYER1.
"""


def test_the_cards_follow_the_numbers(saved, write, tmp_path):
    text = DOMINATION.replace("isles.png\n", "isles.png\ncrd isles.cards\n")
    file = write(text, "isles.map")
    said = saved(changed(read_map(file), "A", continent="East"))[1]
    assert "will not start this map with isles.cards" in said
    write(CARDS, "isles.cards")
    data, said = saved(changed(read_map(file), "A", continent="East"))
    assert b"crd out.cards" in data
    assert "will not start" not in said
    wanted = CARDS.replace("0 0 0 1 2 0 Take WEST and EAST.\n", "").replace("2 * 0", "1 * 0")
    assert (tmp_path / "out.cards").read_text() == wanted
    saved(renamed(edited(read_map(file), remove_regions=["B"]), {"East": "Orient"}))
    wanted = CARDS.replace("Cannon 2\nCavalry 3", "Cavalry 2").replace("EAST", "Orient")
    assert (tmp_path / "out.cards").read_text() == wanted
    assert (tmp_path / "isles.cards").read_text() == CARDS


@pytest.mark.parametrize(
    ("game", "part", "most"),
    [
        ("conquest", "territories", 255),
        ("conquest", "neighbours", 10),
        ("conquest", "continents", 32),
    ],
)
def test_a_games_limits_are_said_just_past_them(saved, game, part, most):
    for count in (most, most + 1):
        homes = [f"C{at if part == 'continents' else 0}" for at in range(count)]
        homes += ["C0"] * (part == "neighbours")
        regions = tuple(Region(f"R{at}", (at, 1), home) for at, home in enumerate(homes))
        borders = tuple(Border("R0", it.name) for it in regions[1:] if part == "neighbours")
        said = saved(Map("Large", regions, borders), game)[1]
        assert (f"at most {most} {part}" in said) == (count > most)


@pytest.mark.parametrize("line", [0, 1])
def test_renaming_a_name_that_is_used_twice_changes_one_line(cli, write, tmp_path, line):
    lines = ["North,4,7,All,North", "North,8,12,All,Aceh,Riau"][:: 1 - 2 * line]
    text = "\n".join(["[Continents]", "All=1", "[Territories]", *lines, "Riau,14,18,All,North"])
    write(text, "isles.map")
    cli("map convert isles.map out.map --rename North=Aceh")
    assert (tmp_path / "out.map").read_text() == text.replace("North,4", "Aceh,4")


def test_a_misspelt_neighbour_stays_until_it_is_mended(saved):
    text = "[Continents]\nAll=1\n[Territories]\nPeru,1,2,All,Brazl,Peru\nBrazil,3,4,All,Peru\n"
    board = read_map(source(text))
    assert saved(board)[0].decode() == text
    mended = replace(board, borders=(Border("Peru", "Brazil"),))
    assert saved(mended)[0].decode() == text.replace("Brazl", "Brazil")


def facts(board):
    names = board.names
    return set(board.regions), {(names[a], names[b]) for a, b in exits(board)}, board.continents


@pytest.mark.parametrize("game", LAWFUL_LINES)
def test_any_change_to_a_real_file_is_read_back(corpus, saved, game):
    for file in sorted((corpus / "maps/files" / game).glob("*.map")):
        board, dice = read_map(file), random.Random(1)
        if file.name == "Indonesia.map":
            board = renamed(board, {"North Sumatra": "Aceh"})
        for _ in range(3):
            a, b, c, d = dice.sample(board.names, 4)
            one, other = dice.choices(sorted(board.members), k=2)
            new = renamed(board, {a: b, b: a, c: "Renamed"})
            new = changed(new, a, position=(5, 6), continent=one)
            new = edited(
                new,
                add_regions=[Region(c, (7, 8), other)],
                add_borders=[(c, a)],
                remove_regions=[d],
                bonuses={one: 9},
            )
            assert facts(read_map(source(saved(new)[0]))) == facts(new), file


def test_the_picture_follows_the_numbers(saved, write, tmp_path):
    file = write(DOMINATION.replace("isles.png\n", "isles.png\nmap isles.gif\n"), "isles.map")
    assert "differ from number 2 on" in saved(edited(read_map(file), remove_regions=["B"]))[1]
    Image.frombytes("L", (4, 1), bytes([1, 2, 3, 255])).save(tmp_path / "isles.gif")
    assert b"map out_map.gif" in saved(edited(read_map(file), remove_regions=["B"]))[0]
    with Image.open(tmp_path / "out_map.gif") as picture:
        assert list(picture.convert("L").tobytes()) == [1, 255, 2, 255]
