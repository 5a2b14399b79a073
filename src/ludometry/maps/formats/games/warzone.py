"""The commands by which map makers describe a map to Warzone's Set Map Details API.

What its other APIs give, territories and bonuses in lists, is a dictionary of neighbours.
"""

from collections import Counter, defaultdict
from typing import Any

from ludometry.core import limits
from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.maps.formats.attributes import id_text
from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Border, Region

_NEEDS = {
    "setTerritoryName": ("id", "name"),
    "setTerritoryCenterPoint": ("id", "x", "y"),
    "addTerritoryConnection": ("id1", "id2"),
    "addBonus": ("name", "armies"),
    "addTerritoryToBonus": ("id", "bonusName"),
}


def commands_in(data: Any) -> list[dict[str, Any]]:
    """Give the commands that are about the map. There are none in any other JSON."""
    commands = data.get("commands") if isinstance(data, dict) else data
    if not isinstance(commands, list):
        return []
    return [
        each for each in commands if isinstance(each, dict) and str(each.get("command")) in _NEEDS
    ]


def read(source: Source, commands: list[dict[str, Any]]) -> Draft:
    draft = Draft(source)
    given: dict[str, list[list[str]]] = defaultdict(list)
    for command in commands:
        kind = command["command"]
        if missing := [key for key in _NEEDS[kind] if command.get(key) is None]:
            raise source.error(f"a command {kind} has no {missing[0]}.")
        given[kind].append([tidy(id_text(command[key])) for key in _NEEDS[kind]])
        draft.wraps |= command.get("wrap") == "WrapHorizontally"
    for name, armies in given["addBonus"]:
        draft.continents[name] = draft.number(armies, "a bonus", None)
    limits.check_limit(len(draft.continents), limits.CONTINENTS, "continents")
    titles = {key: tidy(name) for key, name in given["setTerritoryName"]}
    centres = {key: draft.point(x, y, None) for key, x, y in given["setTerritoryCenterPoint"]}
    sizes = Counter(bonus for _, bonus in given["addTerritoryToBonus"])
    bonuses = defaultdict(list)
    for key, bonus in sorted(given["addTerritoryToBonus"], key=lambda pair: sizes[pair[1]]):
        bonuses[key].append(bonus)
    ends = [key for pair in given["addTerritoryConnection"] for key in pair]
    names = {}
    for key in dict.fromkeys([*titles, *centres, *bonuses, *ends]):
        smallest, *others = bonuses.get(key) or [""]
        region = Region(
            titles.get(key) or key, centres.get(key), smallest or None, also_in=tuple(others)
        )
        names[key] = draft.add_region(region, distinct=True)
    for one, other in given["addTerritoryConnection"]:
        draft.add_border(Border(names[one], names[other]), either_side=True)
    return draft
