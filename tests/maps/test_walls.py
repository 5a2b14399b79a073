"""A closed border between two outlines is a wall."""

import pytest
from support import DATA, ROOT, source

from ludometry import InputError
from ludometry.maps import check, edited, read_map, renamed, trace_map, write_map
from ludometry.maps.play.search.edits import Edit
from ludometry.maps.trace.region_edits import merged, split


@pytest.fixture(scope="module")
def open_map():
    return trace_map(ROOT / "examples/board.svg").map


@pytest.fixture(scope="module")
def walled(open_map):
    return Edit("close_border", ("Hills", "Forest")).applied_to(open_map)


def walls(board):
    return [{board.names[place] for place in pair} for pair in board.walls]


@pytest.mark.parametrize("ending", ["yaml", "json"])
def test_a_wall_is_saved_and_drawn_and_is_no_fault(open_map, walled, tmp_path, ending):
    write_map(walled, tmp_path / f"map.{ending}")
    saved = read_map(tmp_path / f"map.{ending}")
    assert walls(saved) == [{"Hills", "Forest"}]
    assert "Wall: no way across" in saved.to_svg()
    assert "Wall: no way across" not in open_map.to_svg()
    assert [each.kind for each in check(saved).findings] == ["isolated_region"]


@pytest.mark.parametrize(("old", "other"), [("Hills", "Forest"), ("Forest", "Hills")])
def test_a_wall_follows_a_region_that_is_renamed_on_either_side(walled, old, other):
    assert walls(renamed(walled, {old: "Downs"})) == [{"Downs", other}]


def test_only_outlines_that_touch_get_a_wall(open_map):
    ends = [("Harbour", "Isle")]
    assert edited(edited(open_map, add_borders=ends), remove_borders=ends) == open_map


def test_a_wall_follows_its_regions(open_map, walled):
    assert edited(walled, add_borders=[("Forest", "Hills")]).regions == open_map.regions
    for gone in ("Hills", "Forest"):
        assert not any(each.walls for each in edited(walled, remove_regions=[gone]).regions)
    assert walls(merged(walled, ["Isle", "Hills"])) == [{"Isle", "Forest"}]
    assert walls(merged(walled, ["Isle", "Forest"])) == [{"Isle", "Hills"}]
    assert not any(each.walls for each in merged(walled, ["Hills", "Forest"]).regions)
    for name, other in (("Hills", "Forest"), ("Forest", "Hills")):
        halves = split(walled, name, [(50, 0), (50, 160)], "Half")
        assert sorted(map(sorted, walls(halves))) == sorted(
            [["Forest", "Hills"], sorted(["Half", other])]
        )


def test_a_correction_that_removes_a_border_leaves_a_wall():
    changes = source("rename: {Hills: Downs}\nremove borders: [[Downs, Forest]]")
    traced = trace_map(ROOT / "examples/board.svg", corrections=changes)
    assert walls(traced.map) == [{"Downs", "Forest"}]


def test_format_3_opens_and_a_wall_needs_its_region():
    assert walls(read_map(DATA / "map-3.yaml")) == [{"West", "East"}]
    with pytest.raises(InputError, match=r"line 3.*Did you mean 'East'"):
        read_map(source("ludometry-map: 3\nregions:\n  West: {walls: [Eats]}\n  East: []"))
