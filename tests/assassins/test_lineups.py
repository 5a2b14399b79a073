"""What a sheet settles before the draw: what hunters see, and who is grouped or kept apart."""

import re
from collections import Counter
from itertools import combinations, zip_longest

import pytest
from hearing import heard
from support import source

from ludometry import InputError
from ludometry.assassins import new_game, read_roster
from ludometry.assassins.draw.teams import line_up

PRIVATE = ["IP Address", "Billing address", "Dietary notes", "Notes for the organiser", "Room"]


def form(headings):
    rows = [[name, *(f"secret {at}" for at in range(len(headings)))] for name in "ABCD"]
    return "\n".join(map(",".join, [["Name", *headings], *rows]))


@pytest.mark.parametrize("ours", [[], ["ADDRESS"], ["Notes", "Address"]])
def test_a_guilds_hunters_see_only_columns_headed_as_our_sign_ups(cli, write, ours):
    done = cli("assassins game new g.game --preset guild", write(form(PRIVATE + ours)))
    assert cli.json("assassins game rules g.game")["settings"]["details"] == ours
    assert "hunters will see" in done.err
    assert all(f"'{heading}'" in done.out for heading in ours)


def test_a_column_for_hunters_is_not_found_by_a_part_of_its_heading(tmp_path):
    roster = read_roster(source(form(["IP Address", "Dietary notes"])))
    for asked in ({"details": ["Address"]}, {"preset": {"details": ["notes"]}}):
        with pytest.raises(InputError) as refused:
            new_game(tmp_path / "g.game", roster, **asked)
        assert (refused.value.code, refused.value.field) == ("unknown_name", "details")
    game = new_game(tmp_path / "g.game", roster, details=["dietary notes", "2"])
    assert game.rules().settings["details"] == ["Dietary notes", "IP Address"]


HOUSES = (
    "Name,House\nAda,Chateau Nord\nBen,Château Nord\nCora,Château Nord\n"
    "Dev,Mill\nEli,mill.\nFay,Mill\nGus,None"
)


@pytest.mark.parametrize("command", ["assign", "game new g.game"])
@pytest.mark.parametrize(("option", "key"), [("--apart", "groups"), ("--teams", "teams")])
def test_spellings_of_one_name_are_one_group_and_are_shown(cli, write, command, option, key):
    given = write(HOUSES), option, "House", "--targets", "1"
    drawn = cli.json(f"assassins {command}", *given)
    assert drawn["grouping"][key] == [
        {"name": "Château Nord", "size": 3, "spellings": ["Château Nord", "Chateau Nord"]},
        {"name": "Mill", "size": 3, "spellings": ["Mill", "mill."]},
    ]
    hunts = {player["name"]: player["targets"] for player in drawn["players"]}
    if key == "groups":
        assert not {"Ben", "Cora"} & set(hunts["Ada"])
    else:
        assert set(hunts) == {"Château Nord", "Mill", "Gus"}
    shown = cli(f"assassins {command.replace('g.game', 'h.game')}", *given).out
    assert re.search("Château Nord +3 +'Chateau Nord'", shown)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("José Peña\nBob Ray\njose pena", ["José Peña", "Bob Ray"]),
        ("Name,Email\nRené,a@x.org\nRene,b@x.org", ["René (1)", "Rene (2)"]),
        ("Name,House\nRené,Mill\nRene,Café\nRene,cafe", ["René (Mill)", "Rene (cafe)"]),
        ("Name,Email\nराम,a@x.org\nरोम,a@x.org", ["राम", "रोम"]),
    ],
)
def test_one_rule_says_who_signed_up_twice_and_who_are_namesakes(text, names):
    assert read_roster(source(text)).names == names


def test_no_two_people_keep_one_pseudonym():
    text = "Name,Pseudonym\nAda,Ghost\nBen,ghost\nCora,Ghost 2\nDev,\nEli,"
    people = read_roster(source(text)).entrants
    assert [each.pseudonym for each in people] == ["Ghost", "ghost 3", "Ghost 2", "", ""]


def test_teams_on_rows_of_their_own_are_named_apart_by_the_same_rule():
    text = "Team,Player 1,Player 2\nCafé,Ada,Ben\nCafe,Cora,Dev\nC++,Eli,Fay\nC,Gus,Hal"
    assert line_up(read_roster(source(text))).names == ["Café", "Cafe (Cora)", "C++", "C"]


@pytest.mark.parametrize("named_teams", [0, 1, 4])
@pytest.mark.parametrize(
    "answers",
    [("Ben Rook", "ada quill"), ("Ben", "Ada"), ("Ada & Ben", "Ben and Ada"), ("Ben Rook", "")],
)
def test_partners_who_type_each_other_as_the_team_are_teammates(tmp_path, answers, named_teams):
    others = [f"P{at},Team {at // 2}" for at in range(2 * named_teams)]
    rows = [f"Ada Quill,{answers[0]}", f"Ben Rook,{answers[1]}", "Cy,Di", "Di,Cy", *others]
    roster = read_roster(source("\n".join(["Name,Team", *rows])))
    game = new_game(tmp_path / "g.game", roster, preset="senior")
    teams = Counter(player.team for player in game.status().players)
    named = [f"Team {at}" for at in range(named_teams)]
    assert teams == dict.fromkeys(["Ada Quill & Ben Rook", "Cy & Di", *named], 2)


def test_whoever_types_a_teammate_joins_that_players_team_but_a_surname_joins_nobody():
    text = "Name,Team\nAda Fox,Owls\nBen Rook,Owls\nCora Stone,Ben Rook\nDev Tarn,Fox"
    sides = line_up(read_roster(source(text)), teams="Team").sides
    assert [(side.name, len(side.members)) for side in sides] == [("Owls", 3), ("Fox", 1)]


EXCLUSIONS = """name,exclude
Nora,"Omar,Tess"
Omar,"Nora,Tess"
Tess,"Nora,Omar"
Will,"Yara,Sam"
Yara,"Will,Sam"
Sam,"Will,Yara"
Abe,None
Quinn,None"""


@pytest.mark.parametrize("command", ["assign", "game new g.game"])
def test_people_whom_a_column_names_are_kept_apart_unasked(cli, write, command):
    drawn = cli.json(f"assassins {command} --seed 1", write(EXCLUSIONS))
    families = [{"Nora", "Omar", "Tess"}, {"Will", "Yara", "Sam"}]
    forbidden = {frozenset(pair) for family in families for pair in combinations(family, 2)}
    hunts = {frozenset((p["name"], target)) for p in drawn["players"] for target in p["targets"]}
    assert not hunts & forbidden
    assert set(map(frozenset, drawn["grouping"]["kept_apart"])) == forbidden
    assert drawn["grouping"]["exclusions"] == ["exclude"]


def test_the_column_of_exclusions_can_be_refused(cli, write):
    drawn = cli.json("assassins assign --exclusions-column", "", write(EXCLUSIONS))
    assert drawn["grouping"]["kept_apart"] == []


def with_answers(heading, *answers):
    people = ["Ada Quill", "Ben Rook", "Cora Stone", "Dev Tarn", "Eli Umber", "Fay Vale"]
    rows = zip_longest(people, answers, fillvalue="")
    lines = [f"{name},{name.split()[0].lower()}@x.org,{answer}" for name, answer in rows]
    return read_roster(source("\n".join([heading and f"Name,Email,{heading}", *lines])))


@pytest.mark.parametrize(
    ("heading", "answers", "pairs"),
    [
        ("Spouse", ["Ben Rook", "Ada Quill"], [(0, 1)]),
        ("Partner", ["Ben", "Ada", "Dev", "Cora"], [(0, 1), (2, 3)]),
        ("Nicht ziehen", ["", "", "fay vale"], [(2, 5)]),
        ("excludedEmails", ["ben@x.org|cora@x.org"], [(0, 1), (0, 2)]),
        ("Blacklist", ["Ben;Cora", "Zed", "n/a"], [(0, 1), (0, 2)]),
        ("Not 1,Not 2", ["Ben Rook,Dev Tarn", "Cora Stone"], [(0, 1), (0, 3), (1, 2)]),
        ("Avoid", ["Fay Vale", "Fay Vale"], [(0, 5), (1, 5)]),
        ("Avoid", ["Fay Vale"] * 4 + ["Ben Rook"], [(0, 5), (1, 4), (1, 5), (2, 5), (3, 5)]),
        ("", ["Ben Rook", "Ada Quill"], [(0, 1)]),
        ("House", ["Rook", "Rook", "Rook", "Vale", "Vale", "Vale"], []),
        ("Goes by", ["Ada", "Ben", "Cora", "Dev", "Fay", "Fay"], []),
        ("Paid to", ["Ada Quill"] * 6, []),
        ("Emergency contact", ["Pat Quill", "Cora Stone", "Lou Stone", "Max Tarn"], []),
    ],
)
def test_exclusions_are_told_by_what_a_column_holds(heading, answers, pairs):
    assert list(line_up(with_answers(heading, *answers)).pairs) == pairs


def test_an_exclusion_parts_every_namesake_and_may_list_names_with_spaces():
    text = (
        "Name,Email,Not\nAnn,a@x.org,\nAnn,b@x.org,\nBo,c@x.org,Ann\nCy,d@x.org,Bo Di\nDi,e@x.org,"
    )
    roster = read_roster(source(text))
    assert line_up(roster).pairs == ((0, 2), (1, 2), (2, 3), (3, 4))
    assert {(0, 2), (1, 2)} <= set(line_up(roster, apart="Not").pairs)


FULL_NAMES = ["Nora Pike", "Omar Reed", "Tess Marsh", "Will Beck"]
FIRST_NAMES = ["nora", "omar", "tess", "will"]


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("2027", FIRST_NAMES),
        ("Class of 2027", FULL_NAMES),
        ("Выпускники", FULL_NAMES),
        ("SENIORS", FULL_NAMES),
        ("Seniors\n", FULL_NAMES),
        ("Jaar 2027\nDeelnemers:", FULL_NAMES),
        ("Deelnemers", [f"{name},{name[:4]}@x.org" for name in FULL_NAMES]),
    ],
)
def test_a_line_that_is_clearly_unlike_the_names_below_it_is_a_title(title, names):
    with heard() as said:
        found = read_roster(source("\n".join([title, *names]))).names
    assert found == [name.partition(",")[0] for name in names]
    assert "line 1" in said[-1]


@pytest.mark.parametrize(
    ("first", "names"),
    [("Seniors", FULL_NAMES), ("Cher", FULL_NAMES), ("Класс", ["Анна Ли", "Ян Ким", "Юра Ом"])],
)
def test_a_line_that_may_well_be_a_title_is_asked_about(cli, write, first, names):
    lines = "\n".join([first, *names])
    assert f"line 1: '{first}'" in cli.refusal("assassins assign", write(lines))
    assert read_roster(source(lines), first_line=1).names == [first, *names]
    assert read_roster(source(lines), first_line=2).names == names


@pytest.mark.parametrize("heading", ["Deelnemers", "Участники", "Ad Soyad"])
def test_a_known_word_above_first_names_is_their_heading(heading):
    assert read_roster(source(f"{heading}\nNora\nOmar\nTess")).names == ["Nora", "Omar", "Tess"]


@pytest.mark.parametrize("first", ["Maria de Souza", "Doe, Jo", "Zoë O'Neil-Peña", "J. R. Ford"])
def test_an_ordinary_list_gets_no_warning(first):
    with heard() as said:
        assert read_roster(source("\n".join([first, *FULL_NAMES]))).names[0] == first
    assert said == []


def test_titles_between_the_names_are_left_out():
    assert read_roster(source("Red:\nnora\nomar\nBlue:\ntess\nwill")).names == FIRST_NAMES


@pytest.mark.parametrize(
    ("first", "names"),
    [("Office party", FULL_NAMES), ("Agent 47", FULL_NAMES), ("Seniors", FIRST_NAMES)],
)
def test_a_line_that_differs_a_little_plays_and_is_named(first, names):
    with heard() as said:
        assert read_roster(source("\n".join([first, *names]))).names == [first, *names]
    assert "line 1" in said[0]


def test_a_team_is_kept_from_the_group_of_each_of_its_members():
    text = "Name,Team,House\nA,X,Red\nB,X,Blue\nC,Y,Green\nD,Y,Blue\nE,,Blue\nF,,Red\nG,,\nH,,"
    lineup = line_up(read_roster(source(text)), apart="House", teams="Team")
    assert lineup.groups == ["Red", "Green", "Blue", "Red", "", ""]
    assert lineup.pairs == ((0, 1), (0, 2), (1, 2))
