import difflib
import json
import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from support import source, zipped

from ludometry import InputError
from ludometry.core.notices import gathering_notices
from ludometry.maps import Region, analyze, edited, read_map, renamed, write_map
from ludometry.maps.formats.games.triplea.patching import patched
from ludometry.maps.model import Canal

GAME = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE game SYSTEM "game.dtd">
<game>
  <variableList>
    <variable name="Few"><element name="Moor"/></variable>
    <variable name="Wild"><element name="$Few$"/><element name="Alps"/></variable>
    <variable name="Worth"><element name="4"/><element name="5"/></variable>
  </variableList>
  <map>
    <!-- <territory name="Old"/> -->
    <territory name="Zürich"/>
    <territory name='Fort'/>
    <territory name="Moor"/>
    <territory name="Alps"/>
    <territory name="Bay" water="true"/>
    <territory name="Gulf" water="true"></territory>
    <connection t1="Zürich" t2="Fort"/>
    <connection t1="Fort" t2="Moor"/>
    <connection t1="Moor" t2="Fort"/>
    <connection t1="Moor" t2="Alps"/>
    <connection t1="Fort" t2="Bay"/> <!-- a > b -->
    <connection t1="Bay" t2="Gulf"/>
  </map>
  <playerList>
    <player name="Red"/>
    <player name="Blue"/>
    <player name="Neutral_Tribes"/>
  </playerList>
  <attachmentList>
    <attatchment name="territoryAttatchment" attatchTo="Zürich" type="territory">
      <option name="production" value="3"/>
      <option name="capital" value="Red"/>
    </attatchment>
    <attachment name="territoryAttachment" attachTo="Fort" type="territory">
      <option name="production" value="1"/>
      <option name="productionOnly" value="2"/>
      <option name="isImpassible" value="true"/>
    </attachment>
    <attachment foreach="$Wild$:$Worth$" name="territoryAttachment" attachTo="@Wild@"
        type="territory">
      <option name="production" value="@Worth@"/>
      <option name="victoryCity" value="1"/>
    </attachment>
    <attachment name="canalAttachment" attachTo="Bay" type="territory">
      <option name="canalName" value="Cut"/>
      <option name="landTerritories" value="Fort:$Few$"/>
    </attachment>
    <attachment name="canalAttachment" attachTo="Gulf" type="territory">
      <option name="canalName" value="Cut"/>
      <option name="landTerritories" value="Fort:$Few$"/>
    </attachment>
    <attachment name="objectiveAttachment" attachTo="Red" type="player">
      <option name="directOwnershipTerritories" value="Fort:Zürich"/>
    </attachment>
  </attachmentList>
  <initialize>
    <ownerInitialize>
      <territoryOwner territory="Zürich" owner="Red"/>
      <territoryOwner territory="Fort" owner="Blue"/>
      <territoryOwner territory="Moor" owner="Neutral_Tribes"/>
    </ownerInitialize>
    <unitInitialize>
      <unitPlacement unitType="infantry" territory="Fort" quantity="1" owner="Blue"/>
    </unitInitialize>
  </initialize>
</game>
"""
REAL = [
    *("capture_the_flag/capture_the_flag", "diplomacy/Diplomacy", "great_war/great_war"),
    *("minimap/minimap", "revised/ww2v2", "world_war_ii_classic/classic"),
]


def game(text=GAME):
    return read_map(source(text.encode("latin-1"), "game.xml"))


def test_attachments_give_values_impassables_and_canals():
    board = game()
    assert [region.value for region in board.regions] == [3, 2, 4, 5, None, None]
    assert [region.name for region in board.regions if region.impassable] == ["Fort"]
    assert [region.owner for region in board.regions] == ["Red", "Blue", *[None] * 4]
    assert board.canals == {"Cut": Canal(("Bay", "Gulf"), ("Fort", "Moor"))}


def test_a_player_that_nobody_can_be_owns_nothing():
    hidden = GAME.replace('<player name="Blue"', '<player name="Blue" isHidden="true"')
    assert game(hidden).region("Fort").owner is None


def test_a_nested_foreach_goes_through_every_pairing():
    board = game(GAME.replace("$Wild$:$Worth$", "$Wild$^$Worth$"))
    assert board.region("Moor").value == board.region("Alps").value == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("$Wild$:$Worth$", "$Tame$", "line 39: foreach names '.Tame.'"),
        ("$Wild$:$Worth$", "^".join(["$Wild$"] * 40), "too many values"),
        ('value="3"', 'value="lots"', "line 31: production must be a number"),
    ],
)
def test_attachments_that_cannot_be_read_are_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        game(GAME.replace(old, new))


@pytest.mark.parametrize("name", REAL)
def test_real_games_give_the_known_figures(corpus, name):
    known = json.loads((corpus / "maps/files/more.json").read_text())[f"triplea/{name}.xml"]
    board = read_map(corpus / f"maps/files/triplea/{name}.xml")
    found = analyze(board).to_dict()
    found |= {"regions": len(board.regions), "total_value": board.total_value}
    found["impassable"] = sum(region.impassable for region in board.regions)
    assert {key: found[key] for key in known} == known


def written(board):
    with gathering_notices() as notices:
        data = patched(board, board.original).content
    return data, " ".join(map(str, notices))


def difference(data, text=GAME):
    lines = difflib.ndiff(text.splitlines(), data.decode("latin-1").splitlines())
    return [line[0] + line[1:].strip() for line in lines if line[0] in "+-"]


def changed(board, name, **changes):
    regions = (replace(each, **changes) if each.name == name else each for each in board.regions)
    return replace(board, regions=tuple(regions))


def facts(board):
    regions = {
        replace(each, value=each.value or 0, position=None, shape=()) for each in board.regions
    }
    return regions, {frozenset((each.source, each.target)) for each in board.borders}, board.canals


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " "])
@pytest.mark.parametrize("encoding", ["ISO-8859-1", "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encoding_and_line_ends_are_kept(encoding, line_end):
    def saved(text):
        declared = text.replace("ISO-8859-1", encoding.removesuffix("-sig"))
        return declared.replace("\n", line_end).encode(encoding)

    board = read_map(source(saved(GAME)))
    assert written(board) == (saved(GAME), "")
    moved = changed(board, "Zürich", terrain="water", owner="Blue")
    wanted = GAME.replace('name="Zürich"', 'name="Zürich" water="true"')
    assert written(moved)[0] == saved(wanted.replace('owner="Red"', 'owner="Blue"'))


def test_only_the_changed_connections_are_touched():
    board = edited(game(), add_borders=[("Zürich", "Gulf")], remove_borders=[("Fort", "Moor")])
    assert difference(written(board)[0]) == [
        '-<connection t1="Fort" t2="Moor"/>',
        '-<connection t1="Moor" t2="Fort"/>',
        '+<connection t1="Zürich" t2="Gulf"/>',
    ]


def test_a_removed_territory_is_named_nowhere():
    board = edited(game(), remove_regions=["Fort"])
    data, said = written(board)
    assert b"Fort" not in data
    assert b"<!-- a > b -->" in data
    assert facts(read_map(source(data))) == facts(board)
    assert "1 placement of units" in said
    assert "objectiveAttachment of Red (line 53)" in said


def test_a_mention_that_cannot_be_mended_is_pointed_out():
    assert "removed territory: see line 6 " in written(edited(game(), remove_regions=["Alps"]))[1]


def test_a_new_territory_keeps_its_name_in_any_encoding():
    name = 'Łódź & "<Co>"'
    board = edited(game(), add_regions=[name], add_borders=[(name, "Alps")])
    data, said = written(board)
    assert facts(read_map(source(data))) == facts(board)
    assert "centers.txt, polygons.txt and place.txt" in said


def test_one_territory_of_a_foreach_gets_an_attachment_of_its_own():
    data, _ = written(changed(game(), "Moor", value=9))
    assert difference(data)[1:3] == [
        '+<option name="victoryCity" value="1"/>',
        '+<option name="production" value="9"/>',
    ]
    assert [region.value for region in read_map(source(data)).regions][2:4] == [9, 5]


def test_what_the_game_cannot_take_is_refused(tmp_path):
    with pytest.raises(InputError, match="'Green', who is no player"):
        written(changed(game(), "Moor", owner="Green"))
    with pytest.raises(InputError, match="only a map that was read from a TripleA game"):
        write_map(read_map("risk"), tmp_path / "risk.xml")


def shaken(board, dice):
    players = [None, *{region.owner for region in board.regions if region.owner}]
    board = edited(board, add_regions=["New"], add_borders=[("New", dice.choice(board.names))])
    for name in dice.sample(board.names, 3):
        changes = {
            "value": dice.randrange(4),
            "impassable": dice.random() < 0.5,
            "terrain": dice.choice([None, "water"]),
            "owner": dice.choice(sorted(players, key=str)),
            "start": dice.choice(sorted(players, key=str)),
        }
        board = changed(board, name, **dict(dice.sample(list(changes.items()), 3)))
    return replace(board, canals={**board.canals, "Dug": Canal(board.names[:2], ("New",))})


BARE = """<game><map><territory name="A"/><territory name="B"/></map><player name="Red"/>
<attachmentList/></game>"""


@pytest.mark.parametrize("text", [GAME, BARE], ids=["full", "bare"])
def test_any_change_is_read_back(text):
    for seed in range(40):
        board = shaken(game(text), random.Random(seed))
        assert facts(read_map(source(written(board)[0]))) == facts(board), seed


@pytest.mark.parametrize("name", REAL[2:5])
def test_real_games_are_written_back(corpus, name):
    board, dice = read_map(corpus / f"maps/files/triplea/{name}.xml"), random.Random(1)
    assert written(board) == (board.original.data, "")
    board = shaken(edited(board, remove_regions=dice.sample(board.names, 5)), dice)
    assert facts(read_map(source(written(board)[0]))) == facts(board)


def test_whatif_writes_into_the_game(cli, write, tmp_path):
    write(GAME.encode("latin-1"), "game.xml")
    cli(f"map whatif {tmp_path}/game.xml --add-border Alps,Bay -o {tmp_path}/new.xml")
    assert difference((tmp_path / "new.xml").read_bytes()) == ['+<connection t1="Alps" t2="Bay"/>']


def with_rules(*options, text=GAME):
    """Add a rule with these options, each a name, a value and perhaps a count."""
    lines = (" ".join(map('{}="{}"'.format, ("name", "value", "count"), it)) for it in options)
    rule = "".join(f"<option {line}/>\n" for line in lines)
    start = '<attachment name="aim" attachTo="Red" type="player">\n'
    return text.replace("</attachmentList>", f"{start}{rule}</attachment></attachmentList>")


RULES = with_rules(
    ("alliedOwnershipTerritories", "Fort:Zürich:Moor", "3"),
    ("placement", "Fort:infantry", "2"),
    ("battle", "Red:Blue:any:1:Moor:Fort"),
    ("unitProperty", "unitPlacementRestrictions", "-reset-Fort:Moor"),
)


@pytest.mark.parametrize("name", ["Fort", "Zürich", "Moor", "Alps", "Bay"])
def test_a_rename_changes_the_name_wherever_it_stands_and_nothing_else(name):
    data, _ = written(renamed(game(RULES), {name: "New Land"}))
    assert data.decode("latin-1") == RULES.replace(name, "New Land")


def test_a_player_unit_or_canal_of_the_same_name_keeps_it():
    text = RULES.replace("Blue", "Fort").replace("infantry", "Fort").replace("Cut", "Fort")
    data, _ = written(renamed(game(text), {"Fort": "Keep"}))
    wanted = RULES.replace("Fort", "Keep")
    for other in ("Blue", "infantry", "Cut"):
        wanted = wanted.replace(other, "Fort")
    assert data.decode("latin-1") == wanted


def test_names_can_be_swapped_and_handed_on():
    swapped = renamed(renamed(game(), {"Fort": "X", "Moor": "Fort"}), {"X": "Moor"})
    wanted = GAME.replace("Fort", "\0").replace("Moor", "Fort").replace("\0", "Moor")
    assert written(swapped)[0].decode("latin-1") == wanted
    board = renamed(edited(game(), remove_regions=["Zürich"]), {"Fort": "Zürich"})
    board = edited(board, add_regions=["Fort"], add_borders=[("Fort", "Alps")])
    data, _ = written(board)
    assert facts(read_map(source(data))) == facts(board)
    assert 'unitType="infantry" territory="Zürich"' in data.decode("latin-1")
    with pytest.raises(InputError, match="colons"):
        written(renamed(game(), {"Fort": "a:b"}))


def test_territories_that_differ_only_in_case_stay_apart():
    text = GAME.replace("Gulf", "BAY")
    data, _ = written(changed(game(text), "BAY", terrain=None))
    assert [each.terrain for each in read_map(source(data)).regions[4:]] == ["water", None]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("Fort:Zürich:Moor", "3"), ("Zürich:Moor", "2")),
        (("Fort:Zürich:Moor", "1"), ("Zürich:Moor", "1")),
        (("Fort:Zürich:Moor", "each"), ("Zürich:Moor", "each")),
        (("3:Fort:Zürich:Moor",), ("2:Zürich:Moor",)),
        (("Fort:$Wild$", "3"), ("$Wild$", "2")),
        (("$Held$", "2"), ("$Held$", "1")),
    ],
)
def test_a_count_follows_its_list(old, new):
    held = '<variable name="Held"><element name="Fort"/><element name="Bay"/></variable>'
    text = GAME.replace("</variableList>", f"{held}</variableList>") if "$Held$" in old else GAME
    text = with_rules(("alliedOwnershipTerritories", *old), ("placement", "Fort:tank"), text=text)
    data, said = written(edited(game(text), remove_regions=["Fort"]))
    wanted = with_rules(("alliedOwnershipTerritories", *new), text="</attachmentList>")
    assert wanted in data.decode("latin-1")
    assert b"Fort" not in data
    assert "aim of Red (line" in said


TEXTS = {
    "centers.txt": "Zürich  (1,2)\r\nFort  (3,4)\r\nMoor  (5,6)\r\nAlps  (7,8)\r\n",
    "polygons.txt": "".join(f"{it}  <  (0,0) (9,0) (9,9) >\n" for it in ("Fort", "Moor", "Bay")),
    "place.txt": "Fort  (3,4)  (5,5) | overflowToLeft=false\nMoor  (5,6)",
    "vc.txt": "Fort (1,1)\n",
    "capitols.txt": "Zürich (1,1)\n",
    "map.properties": "color.Red=FF0000\ndont_draw_territory_names=Bay,Fort\n",
}


def test_the_text_files_follow_a_rename_and_the_maps_own_are_spared(cli, tmp_path):
    for folder in ("map/games", "out"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "map/games/game.xml").write_bytes(GAME.encode("latin-1"))
    for name, text in TEXTS.items():
        (tmp_path / "map" / name).write_bytes(text.encode())
    wanted = {
        name: it.replace("Fort", "Keep").encode() for name, it in TEXTS.items() if "Fort" in it
    }
    for output, folder in (("out/new.xml", "out"), ("map/games/new.xml", "map/games/new-files")):
        done = cli(f"map convert map/games/game.xml {output} --rename fort=Keep")
        assert done.status == 0
        found = {it.name: it.read_bytes() for it in (tmp_path / folder).iterdir()}
        assert {name: data for name, data in found.items() if name != "new.xml"} == wanted
        assert "will not start" not in done.err
    assert read_map(tmp_path / "out/new.xml").region("Keep").position == (3, 4)
    assert (tmp_path / "map/place.txt").read_bytes() == TEXTS["place.txt"].encode()


def test_a_new_or_moved_territory_gets_its_lines():
    board = read_map(source(zipped({"games/game.xml": GAME.encode("latin-1"), **TEXTS}), "m.zip"))
    isle = Region("Isle", (20.4, 30), shape=(((0, 0), (4, 0), (4, 3)),))
    board = changed(edited(board, add_regions=[isle]), "Moor", position=(50, 60))
    with gathering_notices() as notices:
        files = patched(board, board.original).companions
    assert {name: data.decode() for name, data in files.items()} == {
        "centers.txt": TEXTS["centers.txt"].replace("5,6", "50,60") + "Isle  (20,30)\r\n",
        "polygons.txt": TEXTS["polygons.txt"] + "Isle  <  (0,0) (4,0) (4,3) >\n",
        "place.txt": TEXTS["place.txt"] + "\nIsle  (20,30)",
    }
    assert notices == []


@pytest.mark.parametrize("name", [*REAL, "civil_war/eastern_campaigns"])
def test_real_games_change_only_by_the_names_when_all_are_renamed(corpus, name):
    board = read_map(corpus / f"maps/files/triplea/{name}.xml")
    with gathering_notices():
        files = patched(renamed(board, {it: f"~~{it}" for it in board.names}), board.original)
    assert files.content.replace(b"~~", b"") == board.original.data
    root = ElementTree.fromstring(files.content)
    parts = {
        part for each in root.iter() for text in each.attrib.values() for part in text.split(":")
    }
    assert parts.isdisjoint(board.names)
    for file, data in files.companions.items():
        assert data.replace(b"~~", b"") == next(board.original.companions(file)).data
