"""Text that is no map is refused for what it seems to be."""

import re

import pytest
from support import source

from ludometry import InputError
from ludometry.maps import read_map

TICKETS = "\n".join(
    f"{one},{other},{points}"
    for points, (one, other) in enumerate(["AB", "BC", "CA", "DE", "EF", "FD", "GH", "HI"], 4)
)
OTHER_FILES = [
    ("two words", "hello world"),
    ("tickets", TICKETS),
    ("tickets", re.sub(r"(\w),(\w),", r"\1 - \2: ", TICKETS)),
    (
        "prose",
        "The board has six parts, and each is worth a bonus.\nPlayers, in turn, place armies.",
    ),
    ("prose", "Dear all,\n\nwe meet on Friday at the usual place.\nPlease bring the dice.\n\nAnn"),
    (
        "prose",
        "Jeder Spieler erhält zu Beginn eine Karte.\nDann wird reihum neu verteilt und gezogen.",
    ),
    ("prose", "Ann: are you coming to the game\nBen: as soon as the rain stops\nAnn: good"),
    ("Markdown", "# Rules\n\n**Setup**: deal cards\n**Play**: take turns\n- see [the FAQ](faq.md)"),
    ("Markdown", "# Board\nSome words.\nMore words.\n\n| From | To |\n|---|---|\n| A | B |"),
    ("source code", "import os\nimport sys\n\nprint(os.name, sys.argv)"),
    ("source code", "#include <stdio.h>\nint main() {\n  int a, b;\n  return 0;\n}"),
    ("source code", "[server]\nhost = example\nport = 80"),
    ("source code", "body {\n  color: red;\n  margin: 0;\n}"),
    ("source code", "SELECT a, b\nFROM borders\nWHERE a = 1;"),
    ("log", "2026-01-02 10:00:01,123 INFO started\n2026-01-02 10:00:02,456 INFO stopped"),
    ("log", "Jan  2 10:00:01 host cron: started\nJan  2 10:00:02 host cron: done"),
    ("timetable", "Start,End,Room\n09:00,10:00,A\n10:00,11:00,B"),
    ("sign-up", "Name,Email\nAda,ada@example.org\nBen,ben@example.org"),
    ("sign-up", "Ada,ada@example.org"),
    ("sign-up", "From,To\nada@example.org,ben@example.org\nben@example.org,cy@example.org"),
    ("names", "Ada\nBen\nCy"),
    ("names", "Ada Lovelace\nAlan Turing"),
    ("names", "Ada\nMary Jane\nBen\nCy\nDi"),
    ("names", "Ada Lovelace\nAlan Turing\nAda Byron\nGrace Hopper"),
    ("names", "Lovelace, Ada\nTuring, Alan\nHopper, Grace"),
    ("names", "- milk\n- eggs\n- bread"),
    ("names", "1. Ada\n2. Ben\n3. Cy"),
    ("names", "Who,Side\nAda,Red\nBen,Blue\nCy,Red\nDi,Blue"),
    ("names", "Red: Ada, Ben\nBlue: Cy, Di"),
    ("names", "title: Risk\nplayers: 6\nauthor: Somebody"),
    ("numbered list", "1,Peru\n2,Brazil\n3,Chile"),
    ("numbered list", "1 Peru\n2 Brazil\n3 Chile\n#\n1 2\n2 3"),
    ("a number for each", "Peru,10\nJapan,5"),
    ("a number for each", "Peru,10,20\nJapan,10,30\nChile,10,40"),
    ("points", "name,x,y\nPeru,10,20\nJapan,5,20"),
    ("points", "x,y\n1,2\n2,3\n3,1"),
    ("points", "1.25 2.75\n2.75 3.75\n3.75 1.25"),
    ("points", "10,20\n30,40\n50,60"),
    ("colours", "id,r,g,b\n1,2,3,4\n2,3,4,5"),
    ("colours", "Peru,#ff0000\nChile,#ff0000"),
    ("sign-up", "Name,Partner\nAda,Ben\nBen,Ada\nCy,Di\nDi,Cy"),
    ("names", "Buy milk\nCall mum\nBuy bread"),
    ("a number for each", "State,Borders\nOhio,5\nMaine,1"),
    ("figures", "n,t,sum,best,score\n5,2,7,1,3\n6,5,9,2,4"),
    ("METIS", "4 4\n2 3\n1 3\n1 2 4\n3"),
    ("tickets", "From,To,Points\nA,B,4\nB,C,9"),
    ("Mermaid", "stateDiagram-v2\n  A --> B\n  B --> C"),
    ("Wesnoth", "[scenario]\nmap_file=field.map\n[/scenario]"),
    ("GML", "graph [\n node [\n  id 1\n ]\n]"),
    ("Pajek", "*Vertices 2\n1 A\n2 B\n*Edges\n1 2"),
    ("DIMACS", "p edge 3 2\ne 1 2\ne 2 3"),
    ("YAML", "fruit: [fig]\nnuts: [pecan, hazel]"),
    ("YAML", "fruit:\n  - fig\nnuts:\n  - pecan"),
    ("dictionary", '{"fruit": ["fig"], "nuts": ["pecan"]}'),
    ("Tiled", '<tileset name="t"><tile/></tileset>'),
]


@pytest.mark.parametrize(("seeming", "text"), OTHER_FILES)
def test_other_text_is_refused_for_what_it_seems_to_be(seeming, text):
    with pytest.raises(InputError, match=f"seems to be [^.]*{seeming}"):
        read_map(source(text))


def test_real_files_that_are_no_maps_are_refused(corpus):
    files = corpus / "maps/files"
    for name, seeming in {
        "not-maps/definition.csv": "colours",
        "not-maps/pandemic-board.md": "Markdown",
        "not-maps/ttr_usa.jpg": "picture",
        "not-maps/warlight_world.txt": "numbered list",
        "edgelist/scotland_yard_stations.txt": "points",
        "edgelist/ttr_usa_tickets.csv": "tickets",
    }.items():
        with pytest.raises(InputError, match=seeming):
            read_map(files / name)


@pytest.mark.parametrize(
    ("text", "regions", "borders"),
    [
        ("Peru,Brazil", 2, 1),
        ("Peru Brazil\nBrazil Chile", 3, 2),
        (f"from,to,cost\n{TICKETS}", 9, 8),
        ("Peru,Brazil\nJapan,China", 4, 2),
        ("A,B\nC,D\nE,F", 6, 3),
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


def test_a_remedy_begins_a_sentence_of_its_own(cli, write):
    assert "type'. Name the column" in cli.refusal("map check", write("A,B,1,2\nB,C,3,4"))


def test_any_picture_is_sent_to_be_traced(cli, write):
    assert "map trace" in cli.refusal("map check", write(b"II*\0" + bytes(40)))


def test_routes_that_are_given_as_tickets_are_doubted(cli, write):
    routes = write("\n".join(f"R{at},R{at + 1},2" for at in range(9)))
    assert "list of routes?" in cli("map analyze", routes, "--tickets", routes).err
