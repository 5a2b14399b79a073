"""A file in which no row names another is refused. Where two readings fit, the user is asked."""

import json
import re

import networkx as nx
import pytest
from graph_reading import routes
from support import source

from ludometry import InputError
from ludometry.maps import read_map

TICKETS = "\n".join(
    f"{one},{other},{points}"
    for points, (one, other) in enumerate(["AB", "BC", "CA", "DE", "EF", "FD", "GH", "HI"], 4)
)
OTHER_FILES = [
    "[console_scripts]\ntool = tool.cli:main",
    "preset: senior\nround-days: 5\ndeadline-time: noon\nhitting-hunter: nothing",
    "No name may be used to endorse works derived from\nthis one without leave, and so\non it goes",
    "a: {found: 8, borders: 3}\nb: {found: 3, borders: 9}\nc: {found: 7, borders: 5}",
    "Territory,Ann,Ben\n" + "".join(f"T{at},{at % 2},{1 - at % 2}\n" for at in range(12)),
    "Name,Held by\n"
    + "".join(f"T{at},{['T0', 'UK', 'USA'][at % 3]}\n" for at in range(1, 30))
    + "T0,UK",
    "hello world",
    "The board has six parts, and each is worth a bonus.\nPlayers, in turn, place armies.",
    "Dear all,\n\nwe meet on Friday at the usual place.\nPlease bring the dice.\n\nAnn",
    "Jeder Spieler erhält zu Beginn eine Karte.\nDann wird reihum neu verteilt und gezogen.",
    "Ann: are you coming to the game\nBen: as soon as the rain stops\nAnn: good",
    "# Rules\n\n**Setup**: deal cards\n**Play**: take turns\n- see [the FAQ](faq.md)",
    "import os\nimport sys\n\nprint(os.name, sys.argv)",
    "#include <stdio.h>\nint main() {\n  int a, b;\n  return 0;\n}",
    "[server]\nhost = example\nport = 80",
    "body {\n  color: red;\n  margin: 0;\n}",
    "SELECT a, b\nFROM borders\nWHERE a = 1;",
    "2026-01-02 10:00:01,123 INFO started\n2026-01-02 10:00:02,456 INFO stopped",
    "Name,Email\nAda,ada@example.org\nBen,ben@example.org",
    "Ada\nBen\nCy",
    "Ada Lovelace\nAlan Turing",
    "Ada\nMary Jane\nBen\nCy\nDi",
    "Ada Lovelace\nAlan Turing\nAda Byron\nGrace Hopper",
    "Lovelace, Ada\nTuring, Alan\nHopper, Grace",
    "- milk\n- eggs\n- bread",
    "1. Ada\n2. Ben\n3. Cy",
    "Who,Side\nAda,Red\nBen,Blue\nCy,Red\nDi,Blue",
    "Red: Ada, Ben\nBlue: Cy, Di",
    "title: Risk\nplayers: 6\nauthor: Somebody",
    "1,Peru\n2,Brazil\n3,Chile",
    "Peru,10\nJapan,5",
    "Peru,10,20\nJapan,10,30\nChile,10,40",
    "name,x,y\nPeru,10,20\nJapan,5,20",
    "x,y\n1,2\n2,3\n3,1",
    "10,20\n30,40\n50,60",
    "Buy milk\nCall mum\nBuy bread",
    "State,Borders\nOhio,5\nMaine,1",
    "[scenario]\nmap_file=field.map\n[/scenario]",
    "fruit: [fig]\nnuts: [pecan, hazel]",
    "fruit:\n  - fig\nnuts:\n  - pecan",
    '{"fruit": ["fig"], "nuts": ["pecan"]}',
]


def refusal(file, **options):
    with pytest.raises(InputError) as caught:
        read_map(file, **options)
    return caught.value.code


@pytest.mark.parametrize("text", OTHER_FILES)
def test_text_with_no_references_is_refused(text):
    assert refusal(source(text)) in ("no_references", "bad_file", "columns_unclear")


@pytest.mark.parametrize(
    "text", [TICKETS, re.sub(r"(\w),(\w),", r"\1 - \2: ", TICKETS), "From,To,Points\nA,B,4\nB,C,9"]
)
def test_tickets_are_no_map(text):
    assert refusal(source(text)) == "holds_tickets"


def test_real_files_that_are_no_maps_are_refused(corpus):
    for name, code in {
        "not-maps/definition.csv": "no_references",
        "not-maps/ttr_usa.jpg": "needs_tracing",
        "edgelist/scotland_yard_stations.txt": "no_references",
        "edgelist/ttr_usa_city_locations.json": "no_references",
        "edgelist/ttr_usa_tickets.csv": "holds_tickets",
    }.items():
        assert refusal(corpus / "maps/files" / name) == code


@pytest.mark.parametrize(
    ("text", "code", "options", "expected"),
    [
        (
            "Peru,Brazil\nJapan,China",
            "no_references",
            {"format": "edges"},
            "Brazil-Peru, China-Japan",
        ),
        ("A,B,1,2\nB,C,3,4", "columns_unclear", {"columns": {"4": "cost"}}, "A-B 2, B-C 4"),
        ("A,B,C\nD,E,F", "no_references", {"format": "neighbours"}, "A-B, A-C, D-E, D-F"),
        (
            '{"rutas": [["A", "B"], ["B", "C"]], "billetes": [["A", "C"], ["C", "B"]], "n": [1]}',
            "columns_unclear",
            {"columns": {"rutas.1": "from", "rutas.2": "to"}},
            "A-B, B-C",
        ),
    ],
)
def test_an_option_settles_what_the_file_leaves_open(text, code, options, expected):
    assert refusal(source(text)) == code
    assert routes(read_map(source(text), **options)) == expected


def test_the_users_choices_overrule_the_cells_and_the_headings():
    text = source("from,to,via\nA,B,C\nB,C,D\nC,D,A")
    chosen = read_map(text, columns={"to": "ignore", "via": "to"})
    assert routes(chosen) == "A-C, B-D"
    assert len(read_map(text, header=False, format="edges").regions) == 6
    assert refusal(text, columns={"via": "road"}) == refusal(text, format="csb") == "unknown_name"


@pytest.mark.parametrize(
    ("name", "figures", "groups"),
    [
        ("colour-then-neighbours.csv", (8, 7, 7), [4, 4]),
        ("colour-then-neighbours.txt", (8, 7, 7), [4, 4]),
        ("id-name-colour-ids.csv", (8, 9, 5), [4, 4]),
        ("commented-regions.txt", (6, 7, 3), []),
        ("double-routes.json", (3, 3, 1), []),
        ("edges-and-members.json", (6, 7, 3), [3, 3]),
        ("settings-beside-board.json", (8, 8, 4), []),
        ("areas-and-territories.json", (5, 5, 3), [3, 2]),
        ("semicolon-neighbours.txt", (6, 7, 3), [3, 3]),
        ("spanish-neighbours.csv", (6, 7, 3), []),
        ("neighbours-by-line.txt", (6, 7, 3), []),
        ("nodes-with-neighbours.json", (4, 4, 2), []),
        ("matrix-with-gaps.csv", (4, 4, 2), []),
        ("three-a-row.csv", (7, 7, 3), []),
        ("aliases.yaml", (3, 3, 1), []),
        ("board.gml", (3, 2, 2), []),
        ("long-names.csv", (3, 3, 1), []),
        ("clock-names.csv", (3, 3, 1), []),
        ("../../maps/files/not-maps/pandemic-board.md", (48, 93, 9), [12, 12, 12, 12]),
    ],
)
def test_strangers_files_need_no_option(corpus, name, figures, groups):
    board = read_map(corpus / "faults/maps" / name)
    assert (len(board.regions), len(board.pairs), nx.diameter(nx.Graph(board.pairs))) == figures
    assert list(map(len, board.members.values())) == groups
    assert all(finding.severity != "error" for finding in board.file_findings)


def test_aliases_cannot_stand_for_more_than_the_limits():
    lines = ["a0: &a0 [x, y]", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 12))]
    assert refusal(source("\n".join(lines))) == "past_limit"


def test_a_first_row_whose_names_come_again_only_far_below_is_a_border():
    rows = "".join(f"R{at},R{at + 1}\n" for at in range(5200))
    assert len(read_map(source(f'Port,Mill\n{rows}"Mill",R0')).borders) == 5202


def test_a_merge_key_shares_fields():
    text = "a: &w {continent: West}\nmap:\n  A: {<<: *w, adj: [B]}\n  B: {<<: *w, adj: [A]}"
    assert read_map(source(text)).members == {"West": [0, 1]}


@pytest.mark.parametrize("head", ["", "from,to,cost\n", "Ort,Ziel,Kosten\n"])
@pytest.mark.parametrize("odd", ["", " R5 ,r9,2\n", "R1,Far\n", "# R1,R7,2\n", '"R1",R8,3\n'])
def test_the_quick_way_through_a_long_table_agrees_with_the_plain_one(head, odd, monkeypatch):
    rows = [f"R{at},R{at + 1},{at % 7 + 1}\n" for at in range(1100)]
    text = head + "".join([*rows[:1050], odd, *rows[1050:]])
    quick = read_map(source(text))
    monkeypatch.setattr("ludometry.maps.formats.structure.text._long_plain_table", lambda *_: None)
    plain = read_map(source(text))
    assert (quick, quick.file_lines, quick.reading) == (plain, plain.file_lines, plain.reading)


@pytest.mark.parametrize(
    ("text", "regions", "borders"),
    [
        ("Peru,Brazil", 2, 1),
        ("Peru Brazil\nBrazil Chile", 3, 2),
        (f"from,to,cost\n{TICKETS}", 9, 8),
        ("from,to\nPeru,Brazil\nJapan,China\nSpain,France", 6, 3),
        ("Hub,North\nHub,South\nHub,East", 4, 3),
        ("North,Hub\nSouth,Hub\nEast,Hub\nWest,Hub", 5, 4),
        ("Hub: North, South, East", 4, 3),
        ("red,green\ngreen,blue\nblue,red", 3, 3),
        ("X,Y\nY,Z\nZ,X", 3, 3),
        ("Sea of the Fallen Stars,Isle of Man\nIsle of Man,St. Ives", 3, 2),
        ("the hall: the study, the old wine cellar\nthe study: the hall", 3, 2),
        ("A,B,a long way round the hills.\nB,C,it is closed in the winter.", 3, 2),
        ("This is the map of my new game.\nPeru,Brazil\nBrazil,Chile", 3, 2),
        ("Peru\nChile\nBrazil\nTonga\nPeru,Chile\nPeru,Brazil", 4, 2),
        ("Congo (Kinshasa) - Angola\nAngola - Congo (Brazzaville)", 3, 2),
        ("1.1,1.2\n1.2,2.1\n2.1,1.1\n2.1,2.2", 4, 4),
        ('"(0, 0)","(0, 1)"\n"(0, 1)","(1, 1)"\n"(0, 0)","(1, 0)"\n"(1, 0)","(1, 1)"', 4, 4),
        ("0:0 0:1\n0:1 1:1\n1:1 1:0", 4, 3),
        ("東京,大阪\n大阪,京都", 3, 2),
        ("# Board\n| From | To |\n|:--|---|\n| A | B |\n| B | C |", 3, 2),
    ],
)
def test_small_and_odd_maps_still_open(text, regions, borders):
    board = read_map(source(text))
    assert (len(board.regions), len(board.borders)) == (regions, borders)


def test_a_real_deck_is_no_map_without_its_header_either(corpus, cli, write):
    deck = corpus / "maps/files/edgelist/ttr_usa_tickets.csv"
    for file in (deck, write(deck.read_text().partition("\n")[2])):
        assert re.search(r"\. Tickets go with their map.*--tickets", cli.refusal("map check", file))


def test_the_command_names_the_option_that_settles_it(cli, write):
    file = write("A,B,1,2\nB,C,3,4")
    assert "column 3 or column 4. Say what a column holds" in cli.refusal("map check", file)
    done = cli("map check --json --column 4=cost", file)
    said = "Read 3 regions and 2 borders: borders from columns 1 and 2, costs from column 4. "
    assert json.loads(done.out)["read"] == done.err.strip() == f"{said}Not used: column 3."


def test_any_picture_is_sent_to_be_traced(cli, write):
    assert "map trace" in cli.refusal("map check", write(b"II*\0" + bytes(40)))


def test_routes_that_are_given_as_tickets_are_doubted(cli, write):
    routes = write("\n".join(f"R{at},R{at + 1},2" for at in range(9)))
    assert "list of routes?" in cli("map analyze", routes, "--tickets", routes).err
