"""Damaged input ends in a result or in one of our errors, and quickly.

LUDOMETRY_FUZZ=50 makes the run fifty times as long.
"""

import io
import json
import os
import random
import re
import zlib
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image, ImageDraw
from support import DATA, FULL_MAP, RICH_MAP, saved_forms, source, zipped
from umpiring import as_player, first_pair, record_of

from ludometry import InputError, assassins, hacking, maps
from ludometry.assassins.draw.teams import line_up, read_pairs
from ludometry.assassins.game.rules.files import check_sense, read_rules
from ludometry.assassins.game.rules.rules import Rules
from ludometry.assassins.game.rules.wording import in_plain_words
from ludometry.maps.formats import WRITERS
from ludometry.maps.formats.games.writing import dot_map, game_xml

ROUNDS = int(os.environ.get("LUDOMETRY_FUZZ", "1"))
SHEET = [["Name", "Email", "House"], ["Zoë", "z@example.org", "Red"], ["Al, Jr.", "", "Blue"]]
SHRAPNEL = [
    *(
        b"",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"\xef\xbb\xbf",
        b'"',
        b"'",
        b",",
        b";",
        b"\t",
        b" ",
        b":",
        b"=",
        b"#",
    ),
    *(
        b"[",
        b"]",
        b"{",
        b"}",
        b"<",
        b">",
        b"&",
        b"*",
        b"-",
        b"->",
        b"\\",
        b"0",
        b"-1",
        b"1e999",
        b"1e-300",
        b"nan",
    ),
    *(
        b"null",
        b"true",
        b"[]",
        b"{}",
        b"9" * 5000,
        b"[" * 2000,
        "²٣İ".encode(),
        b"\\ud800",
        b"&#0;",
        b"a" * 3000,
    ),
]
SVG = """<svg viewBox="0 0 40 10" width="40"><g transform="translate(1,1)">
<rect id="A" width="9" height="8"/><path id="B" d="M9 0h9v8c-3 1-6 1-9 0z"/>
<use href="#A" x="18"/><circle cx="32" cy="4" r="4"/></g></svg>"""
SQUARE = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 1]]]}


def collection(*features):
    entries = [
        {"properties": values, "geometry": {"type": kind, "coordinates": coordinates}}
        for kind, coordinates, values in features
    ]
    return json.dumps({"type": "FeatureCollection", "features": entries})


MAPS = {
    **{kind: write(RICH_MAP) for kind, write in WRITERS.items()},
    **{f"{kind}, in full": WRITERS[kind](FULL_MAP) for kind in ("yaml", "graphml")},
    "conquest": "[Map]\nwrap=yes\n[Continents]\nAll=2\n[Territories]\nA,1,2,All,B\nB,3,4,All,A\n",
    "domination": (
        "[continents]\nAll 2 red\n[countries]\n1 A 1 1 2\n2 B 1 3 4\n[borders]\n1 2\n2 1\n"
    ),
    "triplea": (
        '<game><info name="T"/><map><territory name="A"/><territory '
        'name="B"/>\n'
        '<connection t1="A" t2="B"/></map></game>'
    ),
    "triplea, in full": """<game><variable name="V"><element name="A"/></variable>
        <map><territory name="A"/><territory name="B"/><connection t1="A" t2="B"/></map>
        <attachment foreach="$V$^$V$" attachTo="@V@"><option name="production" value="2"/>
        <option name="canalName" value="C"/><option name="landTerritories" value="$V$:B"/>
        </attachment><territoryOwner territory="A" owner="Red"/></game>""",
    "diplomacy": """RED (RED:R) A -B\nOWNS A\nBLUE B\nUNOWNED C\nAll = a\nCOAST A/NC ABUTS C
        COAST a ABUTS B C\nPORT B ABUTS a C D\nWATER C ABUTS A/NC B\nSHUT D\nDROP D
        AMEND B ABUTS -C\nb -> Bay = e\nRED -> PINK\nDUMMY\nUNPLAYED ALL EXCEPT PINK""",
    "dot": (
        'digraph G { node [pos="1,2"]; subgraph cluster_x { a -> {b c} [weight=2] } b:n -> "a" }'
    ),
    "dot, in full": r"""/* c */ strict graph "a" + "b" { charset=latin1; edge [dir=both]
        subgraph s { cluster=true; bonus=2; a [label=<x<br/>&amp;>]; b, c [shape=record] }
        d:p:n -- subgraph s {} [len=2, arrowhead=none]; c [label="<p>\N|&#65;"] # e
        a -- -1.5 [style=invis, key=1] } digraph { x }""",
    "yed": """<graphml><key id="w" for="edge" attr.name="km"><default>2</default></key>
        <graph edgedefault="directed"><node id="g"><graph><node id="a"><data key="d">
        <Geometry x="1" y="2" width="3" height="4"/><NodeLabel>A</NodeLabel></data></node>
        <node id="b"/></graph></node><edge source="a" target="g" directed="0"/>
        <edge source="a" target="b"><data key="e"><Arrows source="delta"/></data></edge>
        <hyperedge><endpoint node="b"/><endpoint node="g"/></hyperedge></graph></graphml>""",
    "gephi": """<gexf><graph mode="dynamic"><attributes class="node">
        <attribute id="0" title="bonus"><default>1</default></attribute></attributes>
        <nodes><node id="g"><nodes><node id="a"><position x="1" y="2"/></node></nodes></node>
        <node id="b" pid="g"><parents><parent for="a"/></parents></node></nodes>
        <edges><edge source="a" target="b" type="mutual" weight="2"/></edges></graph></gexf>""",
    "dictionary": """{"name": "D", "continents": [{"id": 1, "name": "All", "bonus": 2,
        "territories": ["a"]}], "territories": {"a": {"name": "A", "pos": [1, 2], "value": 1,
        "exits": {"north": "b", "sea": [{"to": "c", "cost": 2}]}},
        "b": {"continent": 1, "adjacent": {"a": 1, "c": {"cost": 2}}},
        "c": {"links": [["a", 2]]}}}""",
    "dictionary, nested": "W:\n  bonus: 2\n  cities:\n    A: [B]\nE:\n  cities:\n    B: [A]\n",
    "listed pairs": '{"cities": ["A", "B"], "roads": [["A", "B", 2], {"from": "B", "to": "A"}]}',
    "warzone": """{"commands": [{"command": "setTerritoryName", "id": 1, "name": "A"},
        {"command": "addTerritoryConnection", "id1": 1, "id2": 2, "wrap": "Normal"},
        {"command": "addBonus", "name": "All", "armies": 2},
        {"command": "addTerritoryToBonus", "id": 1, "bonusName": "All"}]}""",
    "lux": """<luxboard><height>9</height><continent><bonus>2</bonus>
        <country><id>1</id><polygon>0,0 4,0 4,3</polygon><adjoining>2</adjoining></country>
        <country><id>2</id><armylocation>5,5</armylocation><adjoining>1</adjoining></country>
        </continent></luxboard>""",
    "mermaid": """flowchart LR\n subgraph s [S]\n a([A]) -- 2 --> b & c{"C #35;"}\n end
        b <-.->|x| c:::k ~~~ a; style a fill:red\n d@{ label: "D" } === a %% e""",
    "draw.io": """<mxfile><diagram><mxGraphModel><root><mxCell id="1"/>
        <mxCell id="g" value="G" vertex="1" parent="1"><mxGeometry x="1" width="9"/></mxCell>
        <mxCell id="a" value="A" vertex="1" parent="g" style="html=1"/>
        <object id="b" label="%n%" n="B" placeholders="1"><mxCell vertex="1" parent="1"/></object>
        <mxCell id="e" edge="1" source="a" target="b" style="endArrow=none"/>
        <mxCell id="f" value="2" vertex="1" parent="e"/></root>
        </mxGraphModel></diagram></mxfile>""",
    "wesnoth": "border_size=1\n\nXu,Xu,Xu,Xu\nXu, 1 Kh, Gg^Vh, Xu\nXu,Ww,Xu,Xu\nXu,Xu,Xu,Xu\n",
    "tiled": """<map orientation="hexagonal" width="2" height="1" tilewidth="4" tileheight="4">
        <tileset firstgid="1"><tile id="0" type="mud" terrain="0,,0,0"/></tileset>
        <layer name="a"><data encoding="csv">1,2</data></layer><group><layer name="b">
        <data encoding="base64" compression="zlib">eJxjZGBgYAJiAAAYAAQ=</data></layer>
        </group></map>""",
    "tiled, endless": """{"infinite": true, "tilewidth": 4, "tileheight": 4,
        "tilesets": [{"firstgid": 1, "tiles": {"0": {"properties": {"solid": true}}}}],
        "layers": [{"type": "tilelayer", "name": "a", "chunks":
        [{"x": -1, "y": 0, "width": 2, "height": 1, "data": [1, 2]}]}]}""",
    "matrix": ",A,B,C\nA,0,1,x\nB,2,0,1\nC,0,,0\n",
    "spaced": "1 2 bus\n2 3 taxi\n3 1 bus\n",
    "neighbours": "A: B, C\nB: C\n",
    "node-link": json.dumps(
        {"nodes": [{"id": 1, "x": 1, "y": 2}, {"id": 2}], "links": [{"source": 1, "target": 2}]}
    ),
    "graphology": """{"options": {"type": "mixed"}, "attributes": {"name": "G"},
        "nodes": [{"key": "a", "attributes": {"pos": [1, 2]}}, "b", {"data": {"parent": "b"}}],
        "edges": [{"source": 0, "target": {"index": 1}, "undirected": true}, [1, 2, 3]]}""",
    "adjacency": """{"nodes": [{"id": 1}, {"id": 2}], "directed": false,
        "adjacency": [[{"id": 2, "km": 3}], [{"id": 1, "km": 3}]]}""",
    "geojson, round the world": collection(
        ("Polygon", [[[170, 0], [180, 0], [180, 9]]], {"NAME_1": "A"}),
        ("MultiPolygon", [[[[-180, 0], [-170, 0], [-180, 9]]]], {"NAME_1": "B"}),
    ),
    "geojson, routes": collection(
        ("Point", [0, 0], {"id": 1, "neighbours": "(1:2)"}),
        ("Point", [5, 0], {"id": 2, "neighbours": [1.0]}),
        ("LineString", [[0, 0], [5, 0]], {"km": 2}),
    ),
    "geojson": json.dumps(
        {
            "type": "FeatureCollection",
            "features": [{"id": n, "properties": {}, "geometry": SQUARE} for n in "AB"],
        }
    ),
}


def board_picture():
    image, out = Image.new("RGB", (90, 50), "white"), io.BytesIO()
    for left in (5, 45):
        ImageDraw.Draw(image).rectangle((left, 5, left + 40, 45), "tan", "black")
    image.save(out, "GIF")
    return out.getvalue()


def use_map(file):
    board = maps.read_map(file)
    maps.check(board)
    json.dumps(
        maps.analyze(board, movement=maps.Movement(weighted=True)).to_dict(), allow_nan=False
    )
    assert maps.read_map(source(WRITERS["yaml"](board))).names == board.names
    if board.original:
        grown = maps.edited(board, add_regions=["New"], remove_regions=board.names[1:2])
        data = game_xml(grown) if b"<game" in file.data else dot_map(grown, "new")
        assert len(maps.read_map(source(data.content)).regions) == len(grown.regions)


def use_regions(file):
    maps.check(maps.read_map(source("A,B\nB,C"), regions=file))


REGIONS = {"A": {"x": 1, "y": 2, "value": 0, "continent": ["W"], "also_in": {"S": 2}}, "B": [3, 4]}


def use_pairs(file):
    roster = assassins.Roster.from_names("ABC")
    line_up(roster, pairs=read_pairs(file, roster))


RULES = """preset: senior
round-days: 5
details: [Address, Notes]
deadline-time: 21:30
ends: 2027-06-01
calendar:
  - {at: 2027-05-08 08:00, do: purge, until: 2027-05-08 20:00}
  - at: 2027-05-09
    do: announce
    text: Safe day
"""


def use_rules(file):
    rules = read_rules(file)
    check_sense(rules)
    in_plain_words(rules, UTC, has_teams=True)
    assert read_rules(rules.to_dict()) == Rules.from_stored(rules.to_dict()) == rules


WALLED = """<map width="3" height="1" tilewidth="4" tileheight="4"><objectgroup name="walls">
<object x="0" y="0" width="4" height="4" rotation="5"><ellipse/></object>
<object x="4" y="0"><polygon points="0,0 4,0 4,4 0,4"/></object></objectgroup></map>"""


def traced(**files):
    return maps.trace_map(source(board_picture()), **files)


ROADS = maps.read_map(source("Peru,Japan\nJapan,Siam\nSiam,North Africa\n"))


def use_tickets(file):
    return str(maps.analyze(ROADS, tickets=maps.read_tickets(file, ROADS)))


READERS = {
    **{kind: (use_map, text, 150) for kind, text in MAPS.items()},
    **{
        f"roster, {form}": (assassins.read_roster, saved_forms(SHEET)[form], 150)
        for form in ("title", "utf-16", "xlsx")
    },
    "tiled, objects": (lambda file: maps.read_map(file, block=["walls"]), WALLED, 150),
    "regions": (use_regions, json.dumps(REGIONS), 150),
    "regions, points": (use_regions, '{"A": [0.1, 0.2], "B": [0.3, 0]}', 100),
    "words": (lambda file: hacking.solve(hacking.read_words(file)), "1. HARD, HERD\nHERO", 150),
    "rules": (use_rules, RULES, 300),
    "tickets": (use_tickets, "From,To,Points\nPeru,Siam,9\nJapan,North Africa,7.5\n", 100),
    "tickets, written out": (use_tickets, "Peru - Siam (9)\nJapan to North Africa: 7\n", 100),
    "map in a zip": (maps.read_map, zipped({"a.map": MAPS["conquest"], "centers.txt": "A"}), 100),
    "pairs": (use_pairs, "One,Other\nA,B\nB,C\n", 100),
    "proof": (assassins.verify_draw, (DATA / "proof-1.json").read_bytes(), 60),
    "svg": (maps.trace_map, SVG, 15),
    "picture": (maps.trace_map, board_picture(), 40),
    "points": (lambda file: traced(points=file), "name,x,y\nA,20,20\nB,60,20.5\n", 50),
    "corrections": (
        lambda file: traced(corrections=file),
        "rename: {1: A}\nremove borders:\n - [A, 2]\nadd borders: [[A, 2]]",
        50,
    ),
}


def damaged(data, dice):
    for _ in range(dice.randint(1, 3)):
        start, end = dice.choice(
            [found.span() for found in re.finditer(rb"(?s)[\w.]+|.", data)] or [(0, 0)]
        )
        lines = data.split(b"\n")
        data = dice.choice(
            [
                *[data[:start] + dice.choice(SHRAPNEL) + data[end:]] * 3,
                data[:start] + dice.choice(SHRAPNEL) + data[start:],
                data[:start] + dice.randbytes(1) + data[start + 1 :],
                data[:start],
                b"\n".join(dice.choices(lines, k=len(lines))),
            ]
        )
    return data


@pytest.mark.parametrize("kind", READERS)
def test_damaged_files_give_a_result_or_a_message(kind):
    (read, sample, count), dice = READERS[kind], random.Random(zlib.crc32(kind.encode()))
    read(source(sample))
    refused = 0
    for _ in range(count * ROUNDS):
        data = damaged(source(sample).data, dice)
        try:
            read(source(data))
        except InputError:
            refused += 1
        except Exception as error:
            raise AssertionError(re.sub(rb"(.)\1{40,}", rb"\1...", data)) from error
    assert refused


MAY = datetime(2027, 5, 3, tzinfo=UTC)


def old_game(_):
    return DATA / "game-1.game"


def senior_game(folder):
    rules = read_rules(source(RULES)).to_dict() | {"deadline_days": 9, "overdue": "removed"}
    game = assassins.new_game(
        folder / "sound", "ABCDEF", preset=rules, timezone="UTC", seed=1, clock=lambda: MAY
    )
    game.kill(*first_pair(game))
    killer, victim = first_pair(game)
    as_player(game, killer).report_code(record_of(game, victim).code)
    game.purge(until="2027-05-04")
    return game.path


@pytest.mark.parametrize("make", [old_game, senior_game])
def test_a_damaged_game_gives_a_result_or_a_message(write, tmp_path, make):
    sound, dice, refused = make(tmp_path).read_bytes(), random.Random(1), 0
    places = [at for at, byte in enumerate(sound) if byte]
    for _ in range(60 * ROUNDS):
        data = bytearray(sound)
        for at in dice.sample(places, dice.choice([2, 8])):
            data[at] = dice.choice(b"0123456789xyz\xff")
        path = write(bytes(data[: dice.choice([*[None] * 9, 9000])]), "g")
        game = assassins.Game(path, clock=lambda: MAY + timedelta(days=6))
        asks = (game.status, game.history, game.results, game.rules, game.claims, game.undo)
        try:
            for ask in (*asks, game.tick):
                str(ask())
        except InputError:
            refused += 1
    assert refused
