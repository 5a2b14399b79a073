import json
from dataclasses import replace

import networkx as nx
import pytest
from support import RICH_MAP, source

from ludometry import InputError
from ludometry.maps import (
    Border,
    Movement,
    analyze,
    check,
    from_networkx,
    read_map,
    to_networkx,
    write_map,
)

CONQUEST = (
    "[Map]\nwrap=yes\n[Continents]\nAll=2\n[Territories]\nA,1,2,All,B\nB,3,4,All,A,C\nC,5,6,all\n"
)
DOMINATION = (
    "; x\n[continents]\nAll 2 red\n"
    "[countries]\n1 A 1 1 2\n2 B 1 3 4\n3 C 1 5 6\n[borders]\n1 2\n2 1 3\n"
)
TRIPLEA = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE game SYSTEM "game.dtd">
<game><map><territory name="Å"/><territory name="B" water="true"/><connection t1="Å" t2="B"/></map>
<attachment attachTo="Å"><option name="capital" value="Danes"/></attachment></game>"""


def squares(*corners):
    features = [
        {
            "type": "Feature",
            "properties": {"NAME": name},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1], [x, y]]],
            },
        }
        for name, (x, y) in zip("ABCD", corners, strict=False)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def ways(board):
    return {
        (*(ends if b.one_way else sorted(ends)), b.cost, b.kind, b.one_way)
        for b in board.borders
        for ends in [(b.source, b.target)]
    }


def test_real_files_give_their_figures(corpus):
    folder = corpus / "maps/files"
    newer = json.loads((folder / "more.json").read_text())
    for name, older in json.loads((folder / "expected.json").read_text()).items():
        expected = {key: newer.get(name, {}).get(key, value) for key, value in older.items()}
        found = analyze(read_map(folder / name), movement=Movement(two_way=True)).to_dict()
        assert {key: found[key] for key in expected} | {
            "regions": len(found["regions"])
        } == expected, name


@pytest.mark.parametrize(
    "text",
    [
        CONQUEST,
        DOMINATION,
        "digraph { A -> B -> A; B -> C }",
        '/* x */ strict graph "G" {\n node [shape=box]; a [label="A"]\n'
        " a:n -- {B} // y\n C -- B [dir=back] }",
        ",A,B,C\nA,0,1,0\nB,1,0,1\nC,0,0,0",
        "Region;A;B;C\nA;;x;\nB;x;;x\nC;;;",
        "From,To,,\n,A,B,C\nA,0,1,0\nB,1,0,1\nC,0,0,0",
        "A B C\nA 0 1 0\nB 1 0 1\nC 0 0 0",
        "A,B,C\n0,1,0\n1,0,1\n0,0,0",
        "\n".join(nx.generate_graphml(nx.DiGraph(["AB", "BA", "BC"]))),
        "\n".join(nx.generate_gexf(nx.DiGraph(["AB", "BA", "BC"]))),
        json.dumps(nx.node_link_data(nx.DiGraph(["AB", "BA", "BC"]), edges="links")),
    ],
    ids=range(12),
)
def test_formats_are_told_by_content_and_keep_one_way_borders(text):
    assert ways(read_map(source(text))) == {("A", "B", 1, None, False), ("B", "C", 1, None, True)}


@pytest.mark.parametrize("text", [CONQUEST, DOMINATION])
def test_positions_and_bonuses_are_kept(text):
    board = read_map(source(text))
    assert (board.continents, board.region("C").continent, board.region("B").position) == (
        {"All": 2},
        "All",
        (3, 4),
    )


def test_an_underscore_in_a_name_may_be_typed_as_a_space():
    board = read_map(
        source(DOMINATION.replace("1 A 1", "1 Middle_East 1")),
        regions=source("name,terrain\nMiddle East,desert"),
    )
    assert board.region("middle east") == board.region("Middle_East") == board.regions[0]
    assert board.regions[0].terrain == "desert"


def test_a_triangle_of_a_matrix_is_two_way_and_a_short_list_is_no_matrix():
    assert read_map(source("0 2 0\n0 0 1\n0 0 0")).borders == (
        Border("1", "2", 2),
        Border("2", "3"),
    )
    assert read_map(source("1 2 5\n2 3 1\n1 3 2")).borders[0] == Border("1", "2", 5)


def test_geojson_regions_border_along_sides_but_not_at_corners():
    board = read_map(source(squares((0, 0), (1 + 1e-9, 0), (1, 1), (5, 5))))
    assert board.borders == (Border("A", "B"), Border("B", "C"))


def test_triplea_finds_its_shapes_in_the_folder_above(write):
    write("Å  <  (0,0) (9,0) (9,9) >  < (20,0) (29,0) (29,9) >\n", "polygons.txt")
    write("Å  (6,3)\nB  (15,3)\n", "centers.txt")
    land, sea = read_map(write(TRIPLEA.encode("latin-1"), "games/game.xml")).regions
    assert (len(land.shape), land.position, land.start, sea.terrain) == (
        2,
        (6, 3),
        "Danes",
        "water",
    )


def test_triplea_follows_no_link_out_of_its_project(write, tmp_path):
    outside, game = (
        write("Å  (6,3)\nB  (1,1)\n", "outside.txt"),
        write(TRIPLEA, "project/games/game.xml"),
    )
    try:
        (tmp_path / "project/centers.txt").symlink_to(outside)
    except OSError:
        pytest.skip("this account cannot make links")
    assert read_map(game).regions[0].position is None


def test_a_table_of_regions_adds_to_an_edge_list():
    board = read_map(source("A,B"), regions=source("Name;X;Y;Water\na;1,5;2;yes\nB;3;4;no"))
    assert (board.regions[0].position, board.regions[0].terrain) == ((1.5, 2), "water")


@pytest.mark.parametrize("ending", ["yaml", "json", "graphml", "gexf", "csv"])
@pytest.mark.parametrize("board", [RICH_MAP, read_map("risk")], ids=["rich", "risk"])
def test_conversion_keeps_what_the_format_can_hold(board, ending, tmp_path):
    write_map(board, path := tmp_path / f"out.{ending}")
    back = read_map(path)
    assert (ways(back), set(back.names)) == (ways(board), set(board.names))
    if ending != "csv":
        assert (back.name, back.regions, back.wraps) == (board.name, board.regions, board.wraps)
        assert back.continents.items() >= {k: v for k, v in board.continents.items() if v}.items()
    if ending in ("graphml", "gexf"):
        assert len(getattr(nx, f"read_{ending}")(path)) == len(board.regions)


def test_networkx_round_trip_with_parallel_routes():
    board = replace(RICH_MAP, borders=(*RICH_MAP.borders, Border("No", "007", kind="bus")))
    graph = to_networkx(board)
    assert isinstance(graph, nx.MultiDiGraph)
    assert (from_networkx(graph).regions, ways(from_networkx(graph))) == (
        board.regions,
        ways(board),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONQUEST.replace("3,4", "3,four"), "line 7: y must be a number"),
        (DOMINATION.replace("2 B 1 3 4", "2 B"), "line 6: a country needs"),
        (DOMINATION.partition("[borders]")[0], "cut off"),
        (TRIPLEA[:-20], "line 4: the XML is damaged"),
        ('<!DOCTYPE g [\n<!ENTITY a "aaaa">]><graphml>&a;</graphml>', "line 2: XML entities"),
        ('<!DOCTYPE g [<!ENTITY a SYSTEM "other.txt">]><graphml>&a;</graphml>', "XML entities"),
        ("<html>\n<p>hello</p></html>", "'html' is not TripleA"),
        ("graph {\n A -- B\n C -- }", "line 3: expected a name"),
        ('graph {\n A -- "B }', "line 2: .* never closed"),
        ('{"type": "FeatureCollection",\n "features": [', "line 2: the JSON is damaged"),
        (squares((0, 0)).replace("[1, 0]", '["east"]'), "feature 1"),
        (",A,B,C\nA,0,1,0\nB,1,0,1", "3 columns and 2 rows"),
    ],
    ids=range(12),
)
def test_damage_is_reported_with_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))


FAULTY = """[Continents]
North=2
South=1
Void=1
[Territories]
Alaska,1,1,North,Alberta,Alberta,Alaska,Albertta
Alberta,2,1,North,alaska,Peru,Pit
Peru,3,1,South,Alberta,Quebec
Quebec,4,1,North,Peru
Peru,5,1,South
Pit,6,1,North
Atlantis,7,1,Sea
"""


def test_check_names_each_fault_with_its_line(cli, write):
    done = cli("map check --json", write(FAULTY))
    findings = json.loads(done.out)["findings"]
    assert done.status == 1
    assert [(f["line"], f["kind"], f["regions"][-1:]) for f in findings] == [
        (6, "self_border", ["Alaska"]),
        (6, "unknown_neighbour", ["Albertta"]),
        (10, "repeated_name", ["Peru"]),
        (11, "unreachable", ["Pit"]),
        (12, "isolated_region", ["Atlantis"]),
        (None, "empty_continent", []),
        (6, "repeated_border", ["Alberta"]),
        (7, "letter_case", ["Alaska"]),
        (7, "one_way_border", ["Pit"]),
        (9, "split_continent", ["Quebec"]),
        (12, "unknown_continent", ["Atlantis"]),
    ]
    assert "Did you mean 'Alberta'" in findings[1]["message"]
    assert cli("map analyze", write(FAULTY)).status == 0


def test_warnings_fail_a_check_only_if_it_is_strict(cli, write):
    path = write("A -> B\nB -> C\nC -> A")
    statuses = [
        cli(f"map check {options}", path).status
        for options in ("", "--strict", "--strict --ignore one_way_border")
    ]
    assert statuses == [0, 1, 0]


def test_check_spots_a_typo_in_an_edge_list_and_a_missing_border_between_shapes():
    typo = read_map(
        source(
            "Peru,Venezuela\nBrazil,Venezuela\nBrazil,Peru\n"
            "Sea 1,Peru\nSea 2,Peru\nBrazil,Venezuala"
        )
    )
    assert [f.regions for f in check(typo).findings] == [("Venezuala", "Venezuela")]
    grid = read_map(source(squares((0, 0), (1, 0), (1, 1), (0, 1))))
    found = check(replace(grid, borders=grid.borders[1:])).findings
    assert [(f.kind, f.regions) for f in found] == [("touching_without_border", ("A", "B"))]
