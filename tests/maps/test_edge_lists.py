import pytest
from support import saved_forms, source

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
    assert read_map(source(FORMS[form])).borders == (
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
        ("North America South America\nNorth America Europe", "line 1: .* commas between names"),
        ("from,to\n", "not a map"),
        ("to,cost\nA,1\nB,2\nC,2", "two columns must name regions"),
        ("from;to;cost\nA;B;1,200", "line 2: '1,200' can be read in two ways"),
    ],
)
def test_unclear_lists_are_refused_with_the_line(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))
