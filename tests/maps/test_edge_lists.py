from dataclasses import replace

import pytest
from hearing import heard
from support import saved_forms, source, workbook

from ludometry import InputError
from ludometry.maps import Border, read_map

TABLE = [
    ["From", "To", "Cost"],
    ["São Tomé", "Orléans", "1,5"],
    ["Orléans", "Köln", "2"],
    ["Köln", "Bonn", "3"],
]
FORMS = saved_forms(TABLE)


@pytest.mark.parametrize("form", FORMS)
def test_an_edge_list_reads_the_same_however_it_is_saved(form):
    encoding = form if form == "mac_roman" else None  # So short a text passes for cp1250.
    assert read_map(replace(source(FORMS[form]), encoding=encoding)).borders == (
        Border("São Tomé", "Orléans", 1.5),
        Border("Orléans", "Köln", 2),
        Border("Köln", "Bonn", 3),
    )


@pytest.mark.parametrize(
    "text",
    [
        "A,B\nB,C",
        "A B\nB   C\n",
        "# a path\nA\tB\nB\tC",
        "A - B\nB -- C",
        "A B {}\nB C {'weight': 1}",
        "A: B\nB: A, C",
        "A,B\nB,A,C\nC,B",
        'Region,Neighbours\nA,B\nB,"A, C"',
        "note,source,target\nx,A,B\ny,B,C",
        "Node 1,Node 2\nA,B\nB,C",
        "Ort,Ziel,Kosten\nA,B,1\nB,C,1",
        "A,B\nb,C\nB,A",
    ],
)
def test_ways_to_write_a_path(text):
    assert read_map(source(text)).borders == (Border("A", "B"), Border("B", "C"))


def test_a_first_row_that_looks_like_a_header_but_names_regions_is_kept():
    assert len(read_map(source("Region 1,Region 2\nRegion 2,Region 3")).borders) == 2


@pytest.mark.parametrize("costs", [("1,200", "2.5"), ("1.200", "2,5")])
def test_thousands_are_told_from_decimals_by_their_column(costs):
    text = "```csv\nfrom;to;cost\nA;B;{}\nB;C;{}\nTotal;;1202.5\n```".format(*costs)
    board = read_map(source(text))
    assert (board.names, [border.cost for border in board.borders]) == (
        ("A", "B", "C"),
        [1200, 2.5],
    )


def test_spaced_lists_keep_costs_and_route_types():
    assert read_map(source("A B 1,5\nB C 2,5\nC D 1")).borders[0].cost == 1.5
    assert read_map(source("1 2 bus\n1 2 taxi")).borders[1] == Border("1", "2", kind="taxi")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,cost\nA,B,1\nB,C,far", "line 3: a cost must be a number"),
        ("from;to;cost\nA;B;1,200", "line 2: '1,200' can be read in two ways"),
    ],
)
def test_unclear_lists_are_refused_with_the_line(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))


def read(text, **options):
    """Give the borders in short, and all that was said."""
    with heard() as said:
        board = read_map(source(text), **options)
    borders = [
        f"{b.source}{'>' if b.one_way else '-'}{b.target} {b.cost:g} {b.kind or ''}".strip()
        for b in board.borders
    ]
    return ", ".join(borders), " ".join(said)


@pytest.mark.parametrize(
    ("text", "borders"),
    [
        ("from,to,Aufwand\nA,B,3", "A-B 3"),
        ("From,To,Minutes\nA,B,3\nB,C,5", "A-B 3, B-C 5"),
        ("id,from_station_name,to_station_name,Line\n1,A,B,7\n2,B,C,9", "A-B 1 7, B-C 1 9"),
        ("1,A,B\n2,B,C\n3,C,D", "A-B 1, B-C 1, C-D 1"),
        (",a,b,km\n0,Ely,Rye,3\n1,Rye,Ayr,5", "Ely-Rye 3, Rye-Ayr 5"),
        ("Source,Target,Type,Kind,Id,Weight\nA,B,Directed,bus,0,2", "A>B 2 bus"),
        ("from,to,bidirectional\nA,B,no\nB,C,yes", "A>B 1, B-C 1"),
        ("from,to,direction\nA,B,one-way\nB,C,both", "A>B 1, B-C 1"),
        ("1 2 TAXI\n2 3 BUS|TUBE", "1-2 1 TAXI, 2-3 1 BUS, 2-3 1 TUBE"),
        ("1 2 taxi,bus\n2 3 bus", "1-2 1 taxi, 1-2 1 bus, 2-3 1 bus"),
        ("A B taxi bus\nB C bus", "A-B 1 taxi, A-B 1 bus, B-C 1 bus"),
        (
            "from,to,mode\nA,B,bus/tram\nB,C,bus\nC,D,r/w",
            "A-B 1 bus, A-B 1 tram, B-C 1 bus, C-D 1 r/w",
        ),
        ("from,to,color1,color2\nA,B,red,red\nB,C,blue,", "A-B 1 red, A-B 1 red, B-C 1 blue"),
        ("from,to,tracks\nA,B,2\nB,A,2", "A-B 1, A-B 1"),
        ("from,to,parallel\nA,B,1\nB,C,0", "A-B 1, A-B 1, B-C 1"),
        ("from,to,length,tracks\nA,B,3,2\nB,C,4,1", "A-B 3, A-B 3, B-C 4"),
        ("A -> B -> C\nD <- C\nD <--> A", "A>B 1, B>C 1, C>D 1, D-A 1"),
        ("A-B\nB-C", "A-B 1, B-C 1"),
        ("A borders B\nB borders C", "A-B 1 borders, B-C 1 borders"),
        ("A B x|y\nB C y|z", "A-B 1 x, A-B 1 y, B-C 1 y, B-C 1 z"),
        ("0 1 2\n1 2\n2", "0-1 1, 0-2 1, 1-2 1"),
        ("Ort 1,Ort 2\nUlm,Bonn\nBonn,Kiel", "Ulm-Bonn 1, Bonn-Kiel 1"),
        ("Territory,Neighbor,Cost\nA,B,3\nA,C,4", "A-B 3, A-C 4"),
        ("A - B: 3\nB - C: 4", "A-B 3, B-C 4"),
        ("- A - B (ferry)\n- B - C", "A-B 1 ferry, B-C 1"),
        ("A -> B, C\nB -> C", "A>B 1, A>C 1, B>C 1"),
        ("Hub - Sea 1\nHub - Sea 2", "Hub-Sea 1 1, Hub-Sea 2 1"),
        ("1: 2 3\n2: 1\n3: 1", "1-2 1, 1-3 1"),
        ("A: B (3), C (4)\nB: A (3)\nC: none", "A-B 3, A-C 4"),
        ("1 2 4\n2 1 3\n3 2 4\n4 1 3", "1-2 1, 1-4 1, 2-3 1, 3-4 1"),
        ("1 2 5\n2 5 3\n5 1 2", "1-2 5, 2-5 3, 5-1 2"),
        ("region,neighbours\nA,\"['B', 'C']\"\nB,[]", "A-B 1, A-C 1"),
        ("3 2\n1 2\n2 3\n3 4", "3-2 1, 1-2 1, 3-4 1"),
        ("1 2\n2 3\n3 1", "1-2 1, 2-3 1, 3-1 1"),
    ],
)
def test_clear_lists_are_read_without_a_word(text, borders):
    assert read(text) == (borders, "")


@pytest.mark.parametrize(
    ("text", "borders", "remark"),
    [
        ("3 2\n1 2 T\n2 3 B", "1-2 1 T, 2-3 1 B", "line 1: this is read as the counts"),
        ("3 2\n0 1\n1 2", "0-1 1, 1-2 1", "counts of regions and borders, 3 and 2"),
        ("1,2\nMy board\n2,3\n3,1", "1-2 1, 2-3 1, 3-1 1", "title"),
        ("3\n2\nA B\nB C", "A-B 1, B-C 1", "counts"),
        ("%%MatrixMarket\n3 3 2\n1 2\n2 3", "1-2 1, 2-3 1", "counts"),
        ("3 9\n1 2 T\n2 3 B", "1-2 1 T, 2-3 1 B", "Yet 2 rows follow"),
        ("from,to\nA,B\n,C\nB,C", "A-B 1, B-C 1", "line 3: this border of C has no other end"),
    ],
)
def test_whatever_is_assumed_or_dropped_is_said(text, borders, remark):
    found, said = read(text)
    assert found == borders
    assert remark in said


@pytest.mark.parametrize(
    ("text", "borders", "unused"),
    [
        ("from,to,touching\nA,B,1\nB,C,0", "A-B 1, B-C 1", ["touching"]),
        ("from,to,year\nA,B,1999", "A-B 1", ["year"]),
        ("from,to,hills,rivers\nA,B,1,2", "A-B 1", ["hills", "rivers"]),
        ("from,to,points,length\nA,B,7,4", "A-B 4", ["points"]),
        ("from,to,time,notes\nA,B,noon,steep", "A-B 1", ["time", "notes"]),
        ("region,painter,neighbours\nA,Ann,B", "A-B 1", ["painter"]),
    ],
)
def test_each_column_that_is_not_used_is_named(text, borders, unused):
    reading = read_map(source(text)).reading
    assert read(text)[0] == borders
    assert [it.name for it in reading.columns if it.role == "ignore"] == unused
    assert reading.summary.endswith(f"Not used: {' and '.join(map(repr, unused))}.")


def test_the_counts_above_a_real_list_are_no_border(corpus):
    board = read_map(corpus / "maps/files/edgelist/scotmap.txt")
    assert (len(board.regions), len(board.pairs)) == (199, 438)


def test_the_column_of_costs_can_be_chosen(cli, write):
    text = "from,to,km,fare\nA,B,30,2"
    assert read(text, cost_column="Fare")[0] == read("A B 30 2", cost_column="4")[0] == "A-B 2"
    assert "'km' and 'fare'" in cli.refusal("map check --cost-column toll", write(text))
    assert "no table" in cli.refusal("map check risk --cost-column km")


def test_a_sheet_can_be_chosen(cli, write):
    book = workbook([["from", "to"], ["A", "B"]], [["from", "to"], ["C", "D"]])
    assert read(book, sheet="2") == ("C-D 1", "")
    assert "no sheet 'Maps'" in cli.refusal("map check --sheet Maps", write(book))


def test_a_merged_cell_starts_every_border_beside_it(corpus):
    assert len(read_map(corpus / "faults/maps/merged-from.xlsx").borders) == 3


def test_a_list_of_neighbours_may_describe_its_regions():
    board = read_map(source("Territory,Continent,x,y,Neighbours\nA,West,1,2,B\nB,East,3,4,A"))
    assert (board.region("B").continent, board.region("B").position) == ("East", (3, 4))


@pytest.mark.parametrize(
    ("table", "position", "unused"),
    [
        ("name,area\nA,10\nB,5", None, "'area'"),
        ("Ort,Wert\nA,10\nB,5", None, "'Wert'"),
        ("A,10\nB,5", None, "column 2"),
        ("name,x\nA,10\nB,5", None, "'x'"),
        ("id,name,x,y\nA,Alpha,1,2\nB,Beta,3,4", (1, 2), "'name'"),
    ],
)
def test_a_column_of_regions_that_is_not_read_is_named(table, position, unused):
    with heard() as said:
        board = read_map(source("A,B"), regions=source(table))
    assert (board.names, board.region("A").position) == (("A", "B"), position)
    assert [f"nothing is read from {unused}." in text for text in said] == [True]


def test_rows_keep_their_lines_through_a_long_file():
    rows = [f"R{at},R{at + 1},1," for at in range(2500)]
    text = "\n".join(["from,to,cost,note", 'A,R0,1,"two\nlines"', *rows, "B,R0,far"])
    with pytest.raises(InputError, match="line 2504: a cost"):
        read_map(source(text))
