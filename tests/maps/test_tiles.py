"""Grids: Tiled, Wesnoth, and saying what blocks."""

import base64
import gzip
import json
import struct
import zlib
from itertools import combinations

import pytest
import shapely
from graph_reading import heard, quietly
from support import source, zipped

from ludometry import InputError
from ludometry.maps import check, read_map

TILES = [1, 2, 1, 1, 0x8000_0002, 3]
CSV = f'<data encoding="csv">{",".join(map(str, TILES))}</data>'
TILESET = """<tileset firstgid="1" name="land"><tile id="1" type="Rock"><properties>
<property name="collides" type="bool" value="true"/></properties></tile><tile id="2"><properties>
<property name="collides" type="bool" value="false"/></properties><objectgroup/></tile>
<wangsets><wangset><wangcolor name="Sand"/><wangcolor name="Mud"/>
<wangtile tileid="2" wangid="0,2,0,2,0,2,0,1"/></wangset></wangsets></tileset>"""


def tmx(body, settings='width="3" height="2"'):
    return f'<map {settings} tilewidth="8" tileheight="8">\n{body}</map>'


def ground(data=CSV):
    return f'<layer name="Ground">{data}</layer>'


def packed(compression, compress):
    text = base64.b64encode(compress(struct.pack("<6I", *TILES))).decode()
    return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'


def blocked(file, *names):
    board = read_map(source(file) if isinstance(file, str) else file, block=names)
    return " ".join(region.name for region in board.regions if region.impassable)


@pytest.mark.parametrize(
    "layout",
    [
        'orientation="orthogonal"',
        'orientation="isometric"',
        *[
            f'orientation="{kind}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="4"'
            for kind in ("staggered", "hexagonal")
            for axis in "xy"
            for index in ("odd", "even")
        ],
    ],
)
def test_cells_border_just_where_their_shapes_share_a_side(layout):
    board = read_map(source(tmx("", f'{layout} width="5" height="4"')))
    areas = [shapely.Polygon(region.shape[0]) for region in board.regions]
    shared = {(a, b): areas[a] & areas[b] for a, b in combinations(range(20), 2)}
    assert sorted(board.pairs) == [pair for pair, part in shared.items() if part.length]
    assert not any(part.area for part in shared.values())
    assert max(map(len, board.adjacent)) == (6 if "hexagonal" in layout else 4)
    assert check(board).findings == ()


@pytest.mark.parametrize(
    ("axis", "index", "expected"),
    [("y", "odd", 2), ("y", "even", 3), ("x", "odd", 2), ("x", "even", 3)],
)
def test_the_first_hex_has_a_third_neighbour_if_its_line_is_shifted(axis, index, expected):
    layout = f'orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}"'
    board = read_map(source(tmx("", f'{layout} width="3" height="3"')))
    assert len(board.neighbours("x0y0")) == expected


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        "<data>" + "".join(f'<tile gid="{tile}"/>' for tile in TILES) + "</data>",
        packed("", bytes),
        packed("zlib", zlib.compress),
        packed("gzip", gzip.compress),
    ],
)
def test_every_encoding_gives_the_same_tiles_whichever_way_they_are_flipped(data):
    assert blocked(tmx(ground(data)), "2") == "x1y0 x1y1"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *[(name, "x1y0 x1y1") for name in ("tile 2", "land:1", "rock", "COLLIDES")],
        *[(name, "x2y1") for name in ("mud", "collision shape", "x2y1")],
        *[(name, "x0y0") for name in ("Walls", "Above", "solid")],
        ("Things", "x0y1 x1y1 x2y1"),
        ("hut", "x2y1"),
        ("pond", "x0y1 x1y1"),
    ],
)
def test_what_can_block(name, expected):
    more = """<group name="Above"><layer name="Walls"><properties>
    <property name="solid" value="true"/></properties><data encoding="csv">1,0,0,0,0,0</data>
    </layer></group><objectgroup name="Things"><object name="hut" gid="1" x="16" y="16" width="8"
    height="8"/><object class="pond" x="0" y="8"><polygon points="0,0 16,0 16,8 0,8"/></object>
    </objectgroup>"""
    assert blocked(tmx(TILESET + ground() + more), name) == expected


def test_tileds_json_gives_the_same_map_as_its_xml():
    rock = {"id": 1, "type": "Rock", "properties": [{"name": "collides", "value": True}]}
    wang = {"colors": [{"name": "Mud"}], "wangtiles": [{"tileid": 2, "wangid": [0, 1, 0, 1]}]}
    layer = {"type": "tilelayer", "name": "Ground", "data": TILES}
    data = {"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "infinite": False}
    data["tilesets"] = [{"firstgid": 1, "tiles": [rock], "wangsets": [wang]}]
    data["layers"] = [{"type": "group", "layers": [layer]}]
    texts = json.dumps(data), tmx(TILESET + ground())
    one, other = (read_map(source(text), block=["collides"]) for text in texts)
    assert one == other
    assert [region.terrain for region in one.regions[3:]] == [None, "rock", "mud"]


def test_older_json_keeps_the_properties_of_tiles_apart():
    data = {"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    data["tilesets"] = [{"firstgid": 1, "tileproperties": {"2": {"solid": True}}}]
    data["layers"] = [{"type": "tilelayer", "data": TILES}]
    assert blocked(json.dumps(data), "solid") == "x2y1"


def test_an_endless_map_has_the_cells_that_hold_tiles():
    chunks = """<data encoding="csv"><chunk x="-2" y="0" width="2" height="2">0,1,0,0</chunk>
    <chunk x="0" y="0" width="2" height="2">1,0,1,0</chunk></data>"""
    board = read_map(source(tmx(ground(chunks), 'infinite="1" width="30" height="20"')))
    assert (board.names, len(board.pairs)) == (("x-1y0", "x0y0", "x0y1"), 2)


def test_a_tileset_is_read_only_from_within_the_maps_folder(write):
    def naming(path):
        return write(tmx(f'<tileset firstgid="1" source="{path}"/>{ground()}'), "maps/a.tmx")

    outside = write(TILESET, "outside.tsx")
    write(TILESET, "maps/sets/inside.tsx")
    assert blocked(naming("sets/inside.tsx"), "rock") == "x1y0 x1y1"
    (outside.parent / "maps/link.tsx").symlink_to(outside)
    for path in ("../outside.tsx", outside, "link.tsx", "absent.tsx"):
        with pytest.raises(InputError, match="there is no 'rock' to block"):
            blocked(naming(path), "rock")


def test_the_user_is_told_what_could_block(cli, write):
    file = write(tmx(TILESET + ground()))
    said = cli("map check", file).err
    assert "nothing blocks" in said
    assert "'Ground', 'Rock', 'collides'" in said
    assert "--block" in said
    assert "Warning" not in cli("map check --block mud", file).err
    assert "Did you mean 'collides'?" in cli.refusal("map check --block colides", file)


def test_any_map_can_have_a_terrain_or_region_blocked():
    text = "A: {links: [B], terrain: bog}\nB: {links: [A, C]}\nC: {links: [B]}"
    assert blocked(text, "Bog", "c") == "A C"
    with pytest.raises(InputError, match="leaves no region"):
        blocked(text, "bog", "B", "C")


FIELD = """\
Xu, Xu,    Xu,       Xu,     Xu
Xu, 1 Kh,  Gg^Vh,    Hh^Fp,  Gg^Vh
Xu, Ww,    Wo^Bw|,   Mm^Xm,  Xu
Xu, Wo,    lake Gg,  2 Ke,   Xu
Xu, Xu,    Xu,       Xu,     Xu
"""


@pytest.mark.parametrize("header", ["", "border_size=1\nusage=map\n\n"])
def test_a_wesnoth_map_is_what_lies_within_its_frame(header):
    board = quietly(header + FIELD)
    assert [region.terrain for region in board.regions] == [
        *("castle", "village", "forest+hills", "water", "flat", "impassable"),
        *("deep water", "flat", "castle"),
    ]
    starts = {region.start: region.name for region in board.regions if region.start}
    assert (starts, board.total_value) == ({"Side 1": "x1y1", "Side 2": "x3y3"}, 1)
    assert [region.name for region in board.regions if region.impassable] == ["x3y2"]
    assert board.units["smallfoot"].entering == {"water": 3, "forest+hills": 2}
    assert "deep water" not in board.units["smallfoot"].terrains


def test_wesnoths_even_columns_sit_lower():
    board = quietly(FIELD)
    assert board.neighbours("x1y1") == ["x2y1", "x1y2"]
    assert board.neighbours("x2y1") == ["x1y1", "x3y1", "x1y2", "x2y2", "x3y2"]


def test_short_names_in_rows_are_not_taken_for_wesnoth():
    assert heard("Al,Bo,Cy\nBo,Al,Cy\nCy,Al,Bo")[0].names == ("Al", "Bo", "Cy")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIELD.replace("Ww,", ""), "line 3: this row has 4 hexes, and the first has 5"),
        (FIELD.replace("Ww", "??"), r"line 3: '\?\?' is no terrain code"),
        (tmx(ground(packed("zstd", bytes))), "line 2: .*'zstd' are not read.* CSV or zlib"),
        (tmx(ground(packed("zlib", bytes))), "line 2: the packed data is damaged"),
        (tmx(ground(CSV.replace(",3", ""))), "line 2: 5 tiles do not fill 3 by 2"),
        (tmx("", 'orientation="round"'), "must be orthogonal, isometric"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))


def test_the_cells_of_a_grid_are_named_in_its_picture():
    picture = read_map(source(tmx("", 'orientation="hexagonal" width="11" height="10"'))).to_svg()
    assert all(f">x{x}y{y}<" in picture for x in range(11) for y in range(10))


@pytest.mark.parametrize(
    ("code", "is_shut"),
    [
        *[(f"Rr^{gate}", True) for gate in ("Pr|", "Pr/", "Pr\\", "Pw|", "Pw/", "Prg", "Pwd")],
        *[(f"Rr^{gate}", False) for gate in ("Pr|o", "Pw\\o", "Prgo", "Pwdo")],
        ("Gg^_fme", True),
        ("_s", True),
    ],
)
def test_wesnoths_closed_gates_are_impassable(code, is_shut):
    text = f"border_size=0\nGg, {code}, Gg\nGg, Gg, Gg\n"
    assert blocked(text) == ("x2y1" if is_shut else "")


SQUARE = 'width="8" height="8"'
WALL = '<layer name="Wall" {}><data encoding="csv">1,0,0,0,0,0</data></layer>'


def things(objects, settings=""):
    return f'<objectgroup name="Wall" {settings}>{objects}</objectgroup>'


def tileset(settings="", parts=""):
    return f'<tileset firstgid="1" tilewidth="8" tileheight="8" {settings}>{parts}</tileset>'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (things(f"<object {SQUARE}/>", 'offsetx="8"'), "x1y0"),
        (
            '<group offsety="8">' + things(f"<object {SQUARE}/>", 'offsetx="16"') + "</group>",
            "x2y1",
        ),
        (WALL.format('offsetx="14" offsety="7"'), "x2y1"),
        (WALL.format('offsetx="3"'), "x0y0"),
        (tileset() + things('<object gid="1" x="8" y="8"/>'), "x1y0"),
        *[
            (
                tileset(f'objectalignment="{where}"')
                + things(f'<object gid="{0x8000_0001}" x="8" y="8" {SQUARE}/>'),
                cell,
            )
            for where, cell in (("topleft", "x1y1"), ("bottomright", "x0y0"), ("topright", "x0y1"))
        ],
        (
            tileset(parts='<tileoffset x="8" y="0"/>')
            + things(f'<object gid="1" y="8" {SQUARE}/>'),
            "x1y0",
        ),
        (
            tileset(parts='<tile id="0" type="Wall"/>')
            + '<objectgroup><object gid="1" x="8" y="16"/></objectgroup>',
            "x1y1",
        ),
    ],
)
def test_what_blocks_lies_where_tiled_shows_it(body, expected):
    assert blocked(tmx(body), "Wall") == expected


def test_an_isometric_tile_object_stands_upright_on_its_place():
    body = things('<object gid="1" x="16" y="16" width="8" height="8"/>')
    assert blocked(tmx(body, 'orientation="isometric" width="3" height="3"'), "Wall") == "x1y1"


def test_an_object_takes_what_it_does_not_say_from_its_template(write):
    write(tileset('objectalignment="topleft"'), "own.tsx")
    own = '<tileset firstgid="1" source="own.tsx"/>'
    write(f'<template>{own}<object type="rock" gid="1" {SQUARE}/></template>', "rock.tx")
    write(json.dumps({"object": {"name": "pond", "width": 8, "height": 8}}), "pond.tj")
    objects = '<object template="rock.tx" x="16" y="8"/><object template="pond.tj" width="16"/>'
    file = write(tmx(tileset() + things(objects)), "map.tmx")
    assert (blocked(file, "rock"), blocked(file, "pond")) == ("x2y1", "x0y0 x1y0")
    parts = {f"maps/{each.name}": each.read_bytes() for each in file.parent.iterdir()}
    assert blocked(source(zipped(parts), "all.zip"), "Wall") == "x0y0 x1y0 x2y1"
    with pytest.raises(InputError, match=r"rock\.tx"):
        blocked(file.read_text(), "Wall")


def test_a_mixed_terrain_costs_what_its_worst_part_does():
    text = "border_size=0\nHh^Fp, Ha, Mm^Fp, Gg^Fp, Gg\n"
    units = quietly(text).units
    rough = {"forest+hills": 2, "frozen+hills": 2, "forest+mountains": 3}
    assert units["woodland"].entering == rough
    assert units["mounted"].entering == {"forest+hills": 3, "frozen+hills": 2, "forest": 3}
    assert blocked(text, "forest") == "x1y1 x3y1 x4y1"
