"""What the attributes of nodes and edges mean, in every general graph format."""

import json
import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from ludometry.core.words import keyword, plain_number, tidy
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.native import parse_ring
from ludometry.maps.model import Point, Region, Ring

NAMES = ("label", "name", "name en", "territory", "title", "admin")
COSTS = ("cost", "weight", "distance", "length", "len")
VALUES = ("value", "production")
_CONTINENTS = ("continent", "also in")
_keyword = lru_cache(1024)(keyword)


def texts_of(values: Mapping[Any, Any]) -> dict[str, str]:
    """Give the values that are set as text, under their names in plain lower-case words.

    >>> texts_of({"oneWay": True, "Cost": 2, "x": None, "y": math.nan, "label": " "})
    {'one way': 'True', 'cost': '2'}
    """
    texts = {}
    for name, value in values.items():
        is_missing = value is None or (isinstance(value, float) and math.isnan(value))
        if not is_missing and (text := _text_of(heading := _keyword(str(name)), value)):
            texts[heading] = text
    return texts


def _text_of(heading: str, value: Any) -> str:
    """Several continents become JSON, which is how a format without lists holds them."""
    if heading in _CONTINENTS and isinstance(value, list | tuple | dict):
        bonuses = value if isinstance(value, dict) else dict.fromkeys(map(id_text, value))
        return json.dumps({id_text(name): bonus for name, bonus in bonuses.items()}, default=str)
    return tidy(str(value))


def id_text(value: Any) -> str:
    """Give an id from JSON as text. Tables turn 7 into 7.0, and it is still the same id."""
    return str(plain_number(value) if isinstance(value, float) else value)


def first_of(texts: Mapping[str, str], *names: str) -> str:
    for name in names:
        if name in texts:
            return texts[name]
    return ""


def region_from(
    draft: Draft,
    key: str,
    values: Mapping[Any, Any],
    line: int | None,
    position: Point | None = None,
    shape: tuple[Ring, ...] = (),
) -> Region:
    have = partial(first_of, texts_of(values))
    if have("x") and have("y"):
        position = draft.point(have("x"), have("y"), line)
    elif (east := have("lon", "lng", "longitude")) and (north := have("lat", "latitude")):
        x, y = draft.point(east, north, line)
        position = x, -y
    if outline := have("outline"):
        shape = tuple(parse_ring(draft, ring, line) for ring in outline.split(";"))
    continents = _continents(draft, have, line)
    value = have(*VALUES)
    terrain = "water" if draft.flag(have("water"), "water", line) else have("terrain").lower()
    name = have(*NAMES) or key
    start = have("faction", "faction start") or None
    return Region(
        name,
        position=position,
        continent=continents[0] if continents else None,
        terrain=terrain or None,
        start=start,
        shape=shape,
        value=draft.number(value, "a value", line) if value else None,
        owner=have("owner") or None,
        impassable=draft.flag(have("impassable"), "impassable", line),
        also_in=continents[1:],
    )


def _continents(draft: Draft, have: Callable[..., str], line: int | None) -> tuple[str, ...]:
    """Give a region's continents, and note their bonuses. A plain `bonus` is the first one's."""
    own, further = have("continent"), have("also in")
    if not (own or further):
        return ()
    bonuses = _bonuses(own, [own]) | _bonuses(further, re.split("[;|]", further))
    for at, (name, given) in enumerate(bonuses.items()):
        if bonus := given or (have("bonus") if at == 0 else ""):
            draft.continents[name] = draft.number(bonus, "a bonus", line)
    return tuple(bonuses)


def _bonuses(text: str, plain_names: list[str]) -> dict[str, str]:
    """Read continents from JSON, as ["A", "B"] or {"A": 2, "B": null}, or take the plain names."""
    given: dict[str, Any] = dict.fromkeys(plain_names)
    if text.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            data = json.loads(text)
            given = data if isinstance(data, dict) else dict.fromkeys(map(id_text, data))
    return {
        tidy(name): "" if bonus is None else str(bonus)
        for name, bonus in given.items()
        if tidy(name)
    }
