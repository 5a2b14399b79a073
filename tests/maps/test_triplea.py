import json

import pytest
from support import source

from ludometry import InputError
from ludometry.maps import analyze, read_map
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
