"""The keys that format 2 added to our own map format."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import source

from ludometry import InputError
from ludometry.maps import Border, Map, Region, read_map
from ludometry.maps.formats import native
from ludometry.maps.model import Canal, Coast, Unit

WORDS = st.sampled_from(["no", "null", "~", "007", "a, b", "a: b", "[x]", "#1", "zoë 🐙", "it's"])
NUMBERS = st.sampled_from([0, 1.2, 1.234, 1e-7]) | st.floats(-1e15, 1e15)


def some(values, most=3):
    return st.lists(values, max_size=most, unique=True).map(tuple)


@st.composite
def maps(draw):
    names = draw(st.lists(WORDS, min_size=2, max_size=4, unique=True))
    continents = draw(st.dictionaries(WORDS, st.none() | NUMBERS, min_size=1, max_size=3))
    shores = {name: draw(some(WORDS, 2)) for name in names}
    coasts = [f"{name} ({shore})" for name in names for shore in shores[name]]
    regions_named = some(st.sampled_from(names))
    coasts_named = some(st.sampled_from(coasts)) if coasts else st.just(())

    def region(name):
        first, *rest = draw(some(st.sampled_from(list(continents)))) or [None]
        return Region(
            name,
            continent=first,
            also_in=tuple(rest),
            value=draw(st.none() | NUMBERS),
            owner=draw(st.none() | WORDS),
            impassable=draw(st.booleans()),
            coasts=tuple(
                Coast(shore, draw(regions_named) + draw(coasts_named)) for shore in shores[name]
            ),
        )

    costs = st.dictionaries(WORDS, st.floats(1e-9, 1e9), max_size=2)
    units = st.builds(Unit, some(WORDS), some(WORDS), costs, st.booleans())
    canals = st.builds(Canal, regions_named, regions_named)
    return Map(
        "Drawn",
        tuple(map(region, names)),
        (Border(*names[:2]),),
        continents,
        units=draw(st.dictionaries(WORDS, units, max_size=2)),
        canals=draw(st.dictionaries(WORDS, canals, max_size=2)),
    )


@settings(max_examples=60, derandomize=True, deadline=None)
@given(maps())
def test_reading_undoes_writing_whatever_is_set(board):
    for write in (native.write, native.write_json):
        back = read_map(source(write(board)))
        assert (back, back.file_findings) == (board, ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("  B: {value: lots}", "a value must be a number, not 'lots'"),
        ("  B: {value: .inf}", "a value must be a number"),
        ("  B: {impassable: perhaps}", "impassable must be yes or no"),
        ("  B: {owner: [Red, Blue]}", "plain text is needed"),
        ("  B: {coasts: {north: [A], North: [A]}}", "'North' is given twice under 'coasts'"),
        ("units: {army: {terrain: [land]}}", "Did you mean 'terrains'"),
        ("units: {army: {entering: {hills: 0}}}", "entering 'hills' must be more than 0"),
        ("units: {army: {entering: [hills]}}", "entering 'hills' must be a number"),
        ("units: {army: {}, army: {}}", "'army' is given twice under 'units'"),
        ("canals: {'': {ends: [A]}}", "an entry under 'canals' has no name"),
        ("canals: {Suez: [A]}", "Use ends or banks"),
    ],
)
def test_a_bad_value_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=f"line 4: .*{message}"):
        read_map(source(f"ludometry-map: 2\nregions:\n  A: []\n{text}"))
