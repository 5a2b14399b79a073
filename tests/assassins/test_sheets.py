"""Sign-up sheets as form services and people write them."""

import io

import openpyxl
import pytest
from hearing import heard
from support import source, workbook

from ludometry import InputError
from ludometry.assassins import assign, read_roster
from ludometry.assassins.draw.teams import line_up

PEOPLE = ["Ada Quill", "Ben Rook", "Cora Stone", "Dev Tarn", "Eli Umber", "Fay Vale"]
ADDRESSES = [f"{name.split()[0].lower()}@example.org" for name in PEOPLE]
PAIRS = [PEOPLE[0:2], PEOPLE[2:4], PEOPLE[4:6]]


def sheet(header, row, step=1):
    """Fill in a row for each person, or with a step of 2 for each pair."""
    lines = [header]
    for at in range(0, 6, step):
        first, last = PEOPLE[at].split()
        own = {"name": PEOPLE[at], "first": first, "last": last, "mail": ADDRESSES[at]}
        mate = dict(zip(("first2", "last2"), PEOPLE[at ^ 1].split(), strict=True))
        mate |= {"name2": PEOPLE[at ^ 1], "mail2": ADDRESSES[at ^ 1]}
        other = f"{['Pat', 'Lou', 'Max', 'Kim', 'Sue', 'Tom'][at]} {last}"
        lines.append(row.format(n=at, team=f"Team {at // 2}", other=other, **own, **mate))
    return source("\n".join(lines))


def teams_of(roster, **options):
    return [[each.name for each in side.members] for side in line_up(roster, **options).sides]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Email,What is your name?,Venmo name,Instagram handle", "{mail},{name},@p{n},@i{n}"),
        ("Email,Name on your PayPal account,Name,Discord nickname", "{mail},{other},{name},d{n}"),
        ("Email,Name,Type your full name to agree to the rules", "{mail},{name},I agree"),
        ("Email,Signature (full name),Name", "{mail},{other},{name}"),
        ("Email,Full name as it appears on your college ID card", "{mail},{name}"),
        ("Email,Your name so that your targets and team know you", "{mail},{name}"),
        ("Email,Can we publish your full name?,Name,Want an alias?", "{mail},Yes,{name},No"),
        ("Parent full name,Parent email,Student name,Email", "{other},p{n}@x.org,{name},{mail}"),
        ("Mother's name,School name,Name,Email", "{other},Elm High,{name},{mail}"),
        ("Full name of your dog,Name,Email", "Rex {n},{name},{mail}"),
        ("Name,Email,Do you have a partner?,Partner's phone", "{name},{mail},Yes,555-010{n}"),
        ("Name,Email,Who referred you? (full name)", "{name},{mail},{name2}"),
        ("Preferred name,Full name,Email", "{first},{name},{mail}"),
        ("First name,Middle name,Last name,Email", "{first},Jo,{last},{mail}"),
        ("ID,Start time,Email,Name,Name2,Email2", "{n},9:00,anonymous,,{name},{mail}"),
        ("ID,Email,Name,Name2,Team", "{n},{mail},{name},{first},{team}"),
        ('#,"Hi! What\'s your name?","Thanks, and your email?",Network ID', "a{n},{name},{mail},b"),
        ("Submission Date,Name - First Name,Name - Last Name,E-mail", "May,{first},{last},{mail}"),
        (
            "Respondent ID,Email Address,First Name,Last Name,What is your name?,Contact\n"
            ",,,,Open-Ended Response,Open-Ended Response",
            "{n},,,,{name},{mail}",
        ),
        (
            "Respondent ID,First Name,Tell us about yourself,,\n,,First name,Last name,Email",
            "{n},,{first},{last},{mail}",
        ),
        (
            "StartDate,RecipientEmail,Q1,Q2\nStart Date,Recipient Email,Your name,Your email\n"
            '"{""ImportId"":""startDate""}",x,y,z',
            "May,,{name},{mail}",
        ),
        ("Zeitstempel;E-Mail-Adresse;Name;Vorname", "1;{mail};{last};{first}"),
        ("Horodateur;Adresse e-mail;Nom;Prénom;Nom d'équipe", "1;{mail};{last};{first};{team}"),
        ("Marca temporal,Correo,Nombre del equipo,Nombre y apellidos", "1,{mail},{team},{name}"),
        ("Nome,Cognome,Email", "{first},{last},{mail}"),
        ("Imię i nazwisko,Adres e-mail", "{name},{mail}"),
        ("タイムスタンプ,メールアドレス,お名前", "1,{mail},{name}"),
        ("Email,Name (what your friends call you)", "{mail},{name}"),
        ("Email,Your full name and not a nickname", "{mail},{name}"),
        (
            "ID,Start time,Email,Name,Adınız Soyadınız,E-posta adresiniz",
            "{n},9:00,anonymous,anonymous,{name},{mail}",
        ),
        ("username,email,status,fullname,displayname", "u{n},{mail},Member,{name},{first}"),
        ("| Name | Email |\n|---|---|", "| {name} | {mail} |"),
        ("", "{n},{name},{mail},Red"),
        ("", "{name},Student,{mail}"),
        ("", "{name2},{name},{mail}"),
        ("Name,Email", "{name},mailto:{mail}"),
        ("", "{name} : {mail}"),
        ("", "{name} - {mail}"),
        ("", "{mail} {name}"),
        ("", "{n}. {name} ({mail})"),
        ("Name", "{name} <{mail}>"),
    ],
)
def test_the_players_own_name_and_address_are_found_without_a_word(header, row):
    with heard() as said:
        people = read_roster(sheet(header, row)).entrants
    assert [(each.name, each.email, each.pseudonym) for each in people] == [
        (name, address, "") for name, address in zip(PEOPLE, ADDRESSES, strict=True)
    ]
    assert said == []


@pytest.mark.parametrize(
    ("header", "row", "doubt"),
    [
        ("Amser,Cyfeiriad,Enw,Lliw", "1,{mail},{name},Coch", "is read as the header"),
        (
            "Topic,Start time,Host,Email\nGame,9:00,Jo,j@x.org\n\nName,Email",
            "{name},{mail}",
            "line 2",
        ),
        ("Name,Email", "{name},{first}@example", "no usable email address for 'Ada Quill'"),
        ("Email,Name,Name 2", "{mail},{name},{name2}", "under 'Name 2' are left out"),
        ("Ann Lee,Red\nName,House", "{name},Red", "line 1 ('Ann Lee, Red')"),
        ("Spring sign-ups", "{name}", "a title is left out"),
    ],
)
def test_what_is_assumed_or_passed_over_is_said(header, row, doubt):
    with heard() as said:
        assert read_roster(sheet(header, row)).names == PEOPLE
    [notice] = said
    assert doubt in notice


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Name,Full name", "{other},{name2}"),
        ("", "{first},{last}"),
        ("github_username,student_id", "{first},S100{n}"),
        ("Timestamp,Email,Secret word", "9:00,s{n}@x.org,{last}"),
        ("Timestamp,Discord handle,Team", "9:00,x{first},{team}"),
        ("Name,Wer bist du,Email", "{team}x,{name},{mail}"),
        ("School name,Parent name,Email", "Elm,{other},{mail}"),
        ("Partner's name,Email", "{name2},{mail}"),
    ],
)
def test_a_doubtful_name_is_asked_for(header, row):
    with pytest.raises(InputError) as refused:
        read_roster(sheet(header, row))
    assert refused.value.code == "name_column_unknown"


@pytest.mark.parametrize(
    ("header", "row", "roles"),
    [
        ("Name,Handle", "{name},x{n}", "name,"),
        ("Name,Email,Other email", "{name},{mail},o{n}@x.org", "name,email,"),
        ("Name,Parent's email", "{name},p{n}@x.org", "name,"),
        ("Ad;Soyad;Sınıf", "{first};{last};9A", "name,name,"),
        ("", "{first},{last},{name2}", "name,name,exclusions"),
        ("", "{last} {n},{name},Red", ",name,"),
        ("User ID,Username,Nickname", "88{n},{name},{other}", ",name,pseudonym"),
    ],
)
def test_each_column_has_a_role_or_is_not_used(header, row, roles):
    roster = read_roster(sheet(header, row))
    assert (roster.names, list(roster.roles.values())) == (PEOPLE, roles.split(","))


def test_a_class_lists_row_of_points_is_asked_about():
    file = sheet("Student,ID,Login,Section,Quiz\nPoints Possible,,,,10", "{name},{n},u{n},A,9")
    with pytest.raises(InputError) as refused:
        read_roster(file)
    assert refused.value.code == "first_line_unclear"
    assert read_roster(file, first_line=3).names == PEOPLE


def test_options_override_every_guess():
    file = sheet("Name,Email,Alias,Other", "{other},{mail},{name},{name2}")
    roster = read_roster(file, name="Alias", pseudonym="1", email="", exclusions="")
    assert (roster.names, list(roster.roles.values())) == (PEOPLE, ["pseudonym", "", "name", ""])


def test_the_command_says_in_one_line_what_it_read(cli, write):
    file = write(sheet("Time,Name,Email,Floor,Wish", "9:00,{name},{mail},{team},tea").data)
    assert cli("assassins assign --targets 1 --apart Floor", file).err == (
        "Read 6 players: names from 'Name'; email addresses from 'Email'; groups to keep apart "
        "from 'Floor'. Not used for the draw: 'Time' and 'Wish'.\n"
    )
    plain = cli("assassins assign --targets 1", write("Osallistujat\nNora\nOmar\nTess"))
    assert plain.err == "Read 4 players, starting with 'Osallistujat' on line 1.\n"


@pytest.mark.parametrize(
    ("file", "count", "first"),
    [
        ("year-above-names.txt", 4, "nora"),
        ("exclusions.csv", 8, "Nora"),
        ("first-last-no-header.csv", 6, "Nora Pike"),
        ("turkish.csv", 4, "Ayşe Yılmaz"),
        ("french-nickname-form.csv", 6, "Pistache"),
        ("name-and-wish.csv", 6, "Nora"),
    ],
)
def test_strangers_rosters_need_no_option(corpus, file, count, first):
    names = read_roster(corpus / "faults/rosters" / file).names
    assert (len(names), names[0]) == (count, first)


@pytest.mark.parametrize(
    ("second", "names"),
    [
        ("Ben Rook", ["Ada Quill", "Ben Rook"]),
        ("Adam Quill", ["Ada Quill", "Adam Quill"]),
        ("Ada Quill Jr", ["Ada Quill", "Ada Quill Jr"]),
        ("Quill Ada", ["Quill Ada"]),
        ("Ada Quil", ["Ada Quil"]),
    ],
)
def test_one_address_may_serve_two_people(second, names):
    with heard() as said:
        found = read_roster(source(f"Name,Email\nAda Quill,q@x.org\n{second},q@x.org"))
    assert found.names == names
    assert ("share an address" if len(names) == 2 else "signed up twice") in said[0]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (
            "Email,Team Name,Your name,Partner's name,Partner's email",
            "{mail},{team},{name},{name2},{mail2}",
        ),
        (
            "Name,Email,Teammate,Teammate email,Teammate's grade",
            "{name},{mail},{name2},{mail2},Ten",
        ),
        (
            "Player 1 Name,Player 1 Email,Player 2 Name,Player 2 Email",
            "{name},{mail},{name2},{mail2}",
        ),
        (
            "Team,Player 1,Email,Player 2,Email,Player 3,Email",
            "{team},{name},{mail},{name2},{mail2},N/A,",
        ),
        ("Email Address,Player #1,Player #2,Player #2 email", "{mail},{name},{name2},{mail2}"),
        ("Email Address,Player one,Player one's email,Player two", "{mail2},{name},{mail},{name2}"),
        ("Name 1,Name 2,Email 1,Email 2", "{name},{name2},{mail},{mail2}"),
        ("Team,Name,Email,Name,Email", "{team},{name},{mail},{name2},{mail2}"),
        (
            "Team captain,Captain's email,2nd member,2nd member's email",
            "{name},{mail},{name2},{mail2}",
        ),
        (
            "Your name,Email,Member 1,Member 2,Member 2 email",
            "{name},{mail},{name},{name2},{mail2}",
        ),
        (
            "First name,Last name,Email,Partner first name,Partner last name,Partner email",
            "{first},{last},{mail},{first2},{last2},{mail2}",
        ),
        (
            "Team,Player 1,,Player 2,\n,Name,Email,Name,Email",
            "{team},{name},{mail},{name2},{mail2}",
        ),
        (
            "Teamname;Spieler 1;E-Mail Spieler 1;Spieler 2;E-Mail Spieler 2",
            "{team};{name};{mail};{name2};{mail2}",
        ),
        ("Team name,Team members,Emails", '{team},"{name}, {name2}","{mail2}, {mail}"'),
        ("Team,Members,Emails", '{team},"{name}\n{name2}","{mail}\n{mail2}"'),
        ("Team,Players", "{team},{name} <{mail}>; {name2} <{mail2}>"),
        ("Your name and your partner's name,Emails", "{name} and {name2},{mail} {mail2}"),
        ("Team,Name,Emails", '{team},"{name}, {name2}",{mail} {mail2}'),
        ("Names,Emails", "{name} & {name2},{mail} / {mail2}"),
        (
            "Email,Team,List everyone on your team,Other email",
            "{mail},{team},{name} and {name2},{mail2}",
        ),
    ],
)
def test_a_row_for_each_team_gives_everyone_in_their_team(header, row):
    roster = read_roster(sheet(header, row, step=2))
    assert [(each.name, each.email) for each in roster.entrants] == list(
        zip(PEOPLE, ADDRESSES, strict=True)
    )
    with heard() as said:
        assert teams_of(roster) == PAIRS
    assert said == ["The sheet has a row for each team, so its 6 people play as 3 teams."]


def test_members_may_be_listed_on_lines_of_a_workbook_cell_or_spill_over_columns():
    lines = workbook([["Team", "Members"], *([f"T{a}", f"{a}\n{b}"] for a, b in PAIRS)])
    assert teams_of(read_roster(source(lines))) == PAIRS
    assert teams_of(read_roster(sheet("Team,Members", "{team},{name},{name2}", 2))) == PAIRS


def test_a_header_of_merged_cells_names_each_player():
    rows = [["Player 1", None, "Player 2"], ["First name", "Last name"] * 2]
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows + [" ".join(p).split() for p in PAIRS])))
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("C1:D1")
    book.save(out := io.BytesIO())
    assert teams_of(read_roster(source(out.getvalue()))) == PAIRS


def test_a_row_for_each_member_is_no_row_for_each_team():
    for header in ("Team,Members", "Team name,Team member"):
        roster = read_roster(sheet(header, "{team},{name}"))
        assert teams_of(roster) == [[name] for name in PEOPLE]
        assert teams_of(roster, teams="1") == PAIRS


def test_a_team_that_signs_up_twice_counts_once_and_teams_of_one_name_stay_two():
    text = (
        "Team,Name,Email,Partner\nWet,Ada Quill,a@x.org,Ben\nDry,Cora Stone,c@x.org,Dev Tarn\n"
        "Wet,Ben Rook,b@x.org,Ada Quill\nDry,Eli Umber,e@x.org,Fay Vale\n,Gus Wren,g@x.org,none"
    )
    with heard() as said:
        roster = read_roster(source(text))
    assert teams_of(roster) == [*PAIRS, ["Gus Wren"]]
    assert line_up(roster).names == ["Wet", "Dry", "Dry (Eli Umber)", "Gus Wren"]
    assert roster.entrants[1].email == "b@x.org"
    assert "lines 2 and 4 are one team" in said[0]


def test_people_on_one_row_can_play_alone_or_be_kept_apart():
    file = sheet("Name,Partner's name,Partner's email", "{name},{name2},{mail2}", step=2)
    assert len(line_up(read_roster(file, singly=True)).sides) == 6
    for singly in (False, True):
        roster = read_roster(file, singly=singly)
        assert teams_of(roster, teams="partner") == PAIRS
        drawn = assign(roster, targets=4, apart="partner", seed=1).targets
        assert set(drawn["Ben Rook"]) == set(PEOPLE[2:])
    with heard() as said:
        assert read_roster(file, name="Name").names == PEOPLE[::2]
    assert "'Partner's name' are left out" in said[0]


@pytest.mark.parametrize(
    ("header", "row", "column"),
    [
        ("Name,Who is your partner?", "{name},{name2}", "partner"),
        ("Name,Teammate", "{name},{first2}", "partner"),
        ("Name,Partner first name,Partner last name", "{name},{first2},{last2}", "partner"),
        ("Name,Spouse", '{name},"{last2}, {first2}"', "spouse"),
        ("Name,Email,Partner's email", "{name},{mail},{mail2}", "partner"),
    ],
)
def test_partners_who_name_each_other_make_pairs(header, row, column):
    roster = read_roster(sheet(header, row))
    assert len(line_up(roster).sides) == 6
    assert teams_of(roster, teams=column) == PAIRS
    assert line_up(roster, apart=column).pairs == ((0, 1), (2, 3), (4, 5))


def test_one_sided_and_unknown_partners_are_named():
    text = "Name,Partner\nAda,Ben\nBen,Ada\nCora,Ben\nDev,Eli\nEli,\nFay,Zed\nGus,n/a"
    with heard() as said:
        found = teams_of(read_roster(source(text)), teams="partner")
    assert found == [["Ada", "Ben"], ["Cora"], ["Dev", "Eli"], ["Fay"], ["Gus"]]
    assert [notice.partition(".")[0] for notice in said] == [
        "'Fay' names 'Zed', who has not signed up and does not play",
        "'Cora' names 'Ben', who names 'Ada'",
        "'Dev' names 'Eli', who names no player",
    ]


def test_a_partner_without_a_row_plays_or_is_named():
    text = "Name,Email,Partner,Partner email\nAda,a@x.org,Ben,b@x.org\nBen,b@x.org,Ada,a@x.org\n"
    found = teams_of(read_roster(source(text + "Cid,c@x.org,Dee,d@x.org")))
    assert found == [["Ada", "Ben"], ["Cid", "Dee"]]
    with heard() as said:
        line_up(read_roster(source("Name,Partner\nAda,Ben\nBen,Ada\nCid,Dee")))
    assert "do not play: 'Dee'" in said[1]


def test_one_odd_name_does_not_turn_its_column_into_lists():
    text = "Team,Player 1,Player 2\nA,<b>Ada</b>,Ben Rook\nB,Cora Stone,Dev Tarn\nC,Eli,Fay"
    assert teams_of(read_roster(source(text)))[0] == ["<b>Ada</b>", "Ben Rook"]


def test_a_row_of_very_many_people_is_refused():
    header = ",".join(f"Player {number}" for number in range(1, 62))
    with pytest.raises(InputError, match="on one row: 61"):
        read_roster(source(f"{header}\nAnn,Bob"))


def test_the_commands_play_a_sheet_of_teams(cli, write):
    file = write(sheet("Team,Player 1,Player 2", "{team},{name},{name2}", step=2).data)
    assert "Give --singly" in cli("assassins assign --targets 1", file).err
    drawn = cli.json("assassins assign --targets 1", file)
    assert [player["members"] for player in drawn["players"]] == PAIRS
    alone = cli.json("assassins game new alone.game --targets 1 --singly", file)
    assert sorted(player["name"] for player in alone["players"]) == PEOPLE
    assert len(cli.json("assassins game new teams.game --targets 1", file)["players"]) == 3


def test_the_command_offers_the_other_sheets(cli, write):
    file = write(workbook([["Ann"], ["Bob"]], [["Cid"], ["Dee"]]), "years.xlsx")
    assert "--sheet" in cli("assassins assign --targets 1", file).err
    assert "Cid" in cli("assassins assign --targets 1 --sheet 2", file).out
