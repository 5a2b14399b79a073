from collections import Counter
from xml.etree import ElementTree

import pytest
from hearing import heard
from support import AWKWARD_NAMES, saved_forms, source

from ludometry import InputError
from ludometry.assassins import read_roster

FORM = [
    ["Timestamp", "Username", "First Name", "Last Name", "Team name"],
    ["2026/01/05 9:00:00", "zoe@example.org", "Zoë", "Müller", "Red, or dead"],
    ["2026/01/05 9:01:00", "jose@example.org", "José", "Peña", "Blue"],
    ["2026/01/05 9:02:00", "al@example.org", "Al", "Hall", "Blue"],
]
FORMS = saved_forms(FORM)
MISREAD = {"cp1252": pytest.mark.xfail(reason="chardet takes it for cp1250, and reads Peńa")}


@pytest.mark.parametrize("form", [pytest.param(it, marks=MISREAD.get(it, ())) for it in FORMS])
def test_a_form_export_reads_the_same_however_it_is_saved(form):
    people = read_roster(source(FORMS[form])).entrants
    assert [(p.name, p.email, p.group) for p in people] == [
        (f"{first} {last}", email, team) for _, email, first, last, team in FORM[1:]
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann\nBob Hall\n\nCid", ["Ann", "Bob Hall", "Cid"]),
        ("Ann, Bob, Cid\n", ["Ann", "Bob", "Cid"]),
        ("1. Ann\n2. Bob\n", ["Ann", "Bob"]),
        ("Player 1\nPlayer 2\nPlayer 3\n", ["Player 1", "Player 2", "Player 3"]),
        ("name0\nname1\nName 2\n", ["name0", "name1", "Name 2"]),
        ("Ann\nNo Name\nBob\n", ["Ann", "No Name", "Bob"]),
        ("Username\nann\nbob\n", ["ann", "bob"]),
        ("Players\nAnn\nBob\n", ["Ann", "Bob"]),
        ("Name\nDoe, Jo\nRoe, Al\n", ["Doe, Jo", "Roe, Al"]),
        ("Ann\nSam Jones, Jr.\nCid\n", ["Ann", "Sam Jones, Jr.", "Cid"]),
        ("Ann <a@example.org>\nBob <b@example.org>", ["Ann", "Bob"]),
        ("a@example.org,Ann\nb@example.org,Bob", ["Ann", "Bob"]),
        ("Code name,What is your name?,Emergency contact name\nX,Ann,Q\nY,Bob,R", ["Ann", "Bob"]),
        ("Full name (as on your hall card),Hall\nAnn,East\nBob,West", ["Ann", "Bob"]),
        ("Name (First),Name (Last)\nAnn,Lee\nBob,Ray", ["Ann Lee", "Bob Ray"]),
        ("Name,Surname\nAnn,Lee\nBob,Ray", ["Ann Lee", "Bob Ray"]),
        ("Name (first and last),Email\nAnn Lee,a@example.org", ["Ann Lee"]),
        ("Name,Email\nAnn,a@example.org\nann,A@example.org\nBob,", ["Ann", "Bob"]),
        ("Name,Email\nAnn,a@example.org\nAnn,b@example.org", ["Ann (1)", "Ann (2)"]),
        ("Name,House\nAnn,Red\nAnn,Blue\nAnn,Red", ["Ann (Red)", "Ann (Blue)"]),
        ("Name,Email\nAnn,n/a\nBob,n/a", ["Ann", "Bob"]),
    ],
)
def test_names_are_found(text, names):
    assert read_roster(source(text)).names == names


def test_an_unclear_sheet_asks_for_its_column():
    sheet = source("Wer,Wo\nAnn,Red\nBob,Blue\n")
    with pytest.raises(InputError, match="which column holds the names"):
        read_roster(sheet)
    assert read_roster(sheet, name="wer").names == ["Ann", "Bob"]


def test_a_double_sign_up_is_announced(cli, write):
    done = cli("assassins assign --targets 1", write("Ann\nBob\nann\nCid\n"))
    assert "'Ann' signed up twice (lines 1 and 3)" in done.err


def test_a_header_alone_is_an_empty_roster(cli, write):
    assert "no players" in cli.refusal("assassins assign", write("Name,Email\n"))


def test_a_draw_is_regular_and_repeats_from_the_seed_that_it_reports(cli, write):
    roster = write("\n".join(AWKWARD_NAMES))
    drawn = cli.json("assassins assign --targets 2", roster)
    assert [player["name"] for player in drawn["players"]] == AWKWARD_NAMES
    assert all(player["name"] not in player["targets"] for player in drawn["players"])
    hunted = Counter(name for player in drawn["players"] for name in set(player["targets"]))
    assert hunted == dict.fromkeys(AWKWARD_NAMES, 2)
    assert cli.json("assassins assign --targets 2 --seed", drawn["seed"], roster) == drawn


def test_names_stay_text_in_tables_sheets_and_pictures(cli, tmp_path):
    done = cli("assassins assign --targets 2 -o out.csv --picture out.svg", *AWKWARD_NAMES)
    assert all(name in done.out for name in AWKWARD_NAMES)
    assert "\n'=1+1," in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert set(AWKWARD_NAMES) <= set(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("question", "is_named"),
    [("Do you agree to the rules?", True), ("Parental consent", True), ("Paid?", False)],
)
def test_someone_who_did_not_agree_is_pointed_out(question, is_named):
    sheet = f"Name,{question}\nAnn Lee,Yes\nBob Ray,No\nCid Fox,I agree\nDee Orr,yes\nEd Noon,N"
    with heard() as said:
        assert len(read_roster(source(sheet)).names) == 5
    assert ["'Bob Ray' and 'Ed Noon'" in each for each in said] == [True] * is_named
