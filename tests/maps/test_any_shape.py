"""A random map, laid out in a random shape, reads back as the same map or asks."""

import csv
import io
import json
import random
from collections import Counter

import pytest
import yaml
from support import source

from ludometry import InputError
from ludometry.core.notices import gathering_notices
from ludometry.maps import read_map

WORDS = (
    *("Port", "Mill", "Oak", "Dell", "Tor", "Vale", "Spur", "Fen", "Moor", "Holt", "Ness", "Wick"),
    *("Combe", "Ford", "Lea", "Shaw", "Garth", "Firth", "Glen", "Brae", "Scar", "Tarn", "Wold"),
    "Weir",
)
HEADINGS = {
    "id": ["id", "nr", "código"],
    "name": ["name", "Territory", "Stadt", "pays"],
    "group": ["continent", "colour", "Gebiet"],
    "near": ["neighbours", "adjacent", "voisins", "соседи"],
    "one": ["from", "City A", "desde"],
    "other": ["to", "City B", "hasta"],
    "cost": ["cost", "Länge", "distance"],
    "kind": ["type", "couleur"],
    "note": ["notes", "Bemerkung"],
    "size": ["population", "Einwohner"],
}


class Board:
    """A map in one piece, most of whose borders join regions that are near in the list."""

    def __init__(self, chance):
        size = chance.randint(8, 24)
        prefix = chance.choice(["", "", "Old "])
        self.names = [chance.choice(["", prefix]) + word for word in chance.sample(WORDS, size)]
        pairs = {(chance.randrange(max(0, at - 2), at), at) for at in range(1, size)}
        pairs |= {(at, at + 2) for at in range(size - 2) if chance.random() < 0.4}
        pairs.add((chance.randrange(3), size - 1))
        self.costs = {pair: chance.randint(1, 6) for pair in sorted(pairs)}
        self.groups = [["blue", "red", "black"][3 * at // size] for at in range(size)]

    def near(self, at, *, both_sides):
        later = [other for one, other in self.costs if one == at]
        return later + [one for one, other in self.costs if other == at and both_sides]


def region_records(board, chance):
    first = chance.choice([0, 1, 101])
    by_id, both_sides = chance.random() < 0.4, chance.random() < 0.8
    fields = ["name", "near", *(it for it in ("group", "note", "size") if chance.random() < 0.5)]
    order = list(range(len(board.names)))
    if by_id and (first > 1 or not both_sides or chance.random() < 0.7):
        fields.append("id")
    if "id" in fields or not by_id:
        chance.shuffle(order)
    chance.shuffle(fields)
    records = []
    for at in order:
        near = board.near(at, both_sides=both_sides)
        values = {
            "id": first + at,
            "name": board.names[at],
            "near": [first + it if by_id else board.names[it] for it in near],
            "group": board.groups[at],
            "note": f"painted in week {at} of spring",
            "size": chance.randint(1000, 90000),
        }
        records.append({field: values[field] for field in fields})
    return records, {"groups": "group" in fields}


def border_records(board, chance):
    extras = [field for field in ("cost", "kind", "id", "note") if chance.random() < 0.5]
    fields = [("one", "other"), *((field,) for field in extras)]
    chance.shuffle(fields)
    records = []
    for number, (pair, cost) in enumerate(
        chance.sample(list(board.costs.items()), len(board.costs))
    ):
        one, other = (board.names[at] for at in chance.sample(pair, 2))
        values = {"one": one, "other": other, "cost": cost, "id": number + 1}
        values |= {"kind": chance.choice(["bus", "taxi"]), "note": f"drawn on day {number}"}
        records.append({field: values[field] for group in fields for field in group})
    return records, {"costs": "cost" in extras}


def as_text(records, headings, chance):
    is_spaced = not any(
        " " in str(value) for it in records for value in it.values() if not isinstance(value, list)
    )
    separator = chance.choice(",;\t|" + " " * is_spaced)
    inner = chance.choice([it for it in (",", ";", ", ", "|") if it[0] != separator])
    is_spread = separator == " " or chance.random() < 0.4
    fields = sorted(records[0], key=lambda field: is_spread and field == "near")
    has_header = chance.random() < 0.5 and separator != " "
    rows = [[headings[field] for field in fields]] * has_header
    for record in records:
        cells = [record[field] if field == "near" else [record[field]] for field in fields]
        cells = cells if is_spread else [[inner.join(map(str, cell))] for cell in cells]
        rows.append([part for cell in cells for part in cell])
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_document(records, headings, chance):
    def named(record, *without):
        return {headings[field]: it for field, it in record.items() if field not in without}

    key = "id" if "id" in records[0] and "near" in records[0] else "name"
    is_by_place = key == "name" and any(
        isinstance(n, int) for it in records for n in it.get("near", ())
    )
    shape = chance.choice(["list", "keyed", "nested", "rows"])
    if "near" not in records[0] or is_by_place or shape in ("list", "rows"):
        data = [list(it.values()) if shape == "rows" else named(it) for it in records]
    elif shape == "nested" and "group" in records[0]:
        data = {}
        for it in records:
            data.setdefault(it["group"], []).append(named(it, "group"))
    else:
        data = {str(it[key]): named(it, key) for it in records}
    if chance.random() < 0.6:
        data = {"seats": ["red", "blue"], "scores": {"1": 1, "2": 2, "3": 4}, "plateau": data}
    if chance.random() < 0.5:
        return json.dumps(data, ensure_ascii=False, indent=chance.choice([None, 1]))
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False)


def laid_out(seed):
    chance = random.Random(seed)
    board = Board(chance)
    records, holds = chance.choice([region_records, region_records, border_records])(board, chance)
    language = chance.randrange(12)
    headings = {field: words[language % len(words)] for field, words in HEADINGS.items()}
    return board, chance.choice([as_text, as_document])(records, headings, chance), holds


def outcome(seed):
    board, text, holds = laid_out(seed)
    try:
        with gathering_notices():
            found = read_map(source(text))
            roles = {it.name: it.role for it in found.reading.columns}
            assert read_map(source(text), columns=roles) == found, "as the page would confirm it"
    except InputError as error:
        return "asks" if error.code in ("columns_unclear", "no_references") else f"fails: {error}"
    expected = {
        frozenset(board.names[at] for at in pair): cost if holds.get("costs") else 1
        for pair, cost in board.costs.items()
    }
    groups = dict(zip(board.names, board.groups, strict=True))
    if {frozenset((it.source, it.target)): it.cost for it in found.borders} != expected:
        return "other borders"
    if {it.name: it.continent for it in found.regions} != (
        groups if holds.get("groups") else dict.fromkeys(groups)
    ):
        return "other regions"
    return "one-way" if any(it.one_way for it in found.borders) else "same"


@pytest.mark.parametrize("start", [0, 100, 200, 11200])
def test_a_map_in_any_shape_reads_back_the_same_or_asks(start):
    outcomes = {seed: outcome(seed) for seed in range(start, start + 100)}
    assert {seed: it for seed, it in outcomes.items() if it not in ("same", "asks")} == {}
    assert Counter(outcomes.values())["same"] >= 95
