"""`assassins game`, as an umpire types it."""

import re
import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from clocks import Clock
from posting import Inbox
from support import ROOT, commands, workbook

from ludometry import InputError
from ludometry.assassins import Game, new_game, read_roster
from ludometry.assassins.game.events.claims import NewEvidence
from ludometry.assassins.game.rules.files import read_rules
from ludometry.assassins.game.rules.rules import Rules

PAIRS = ROOT / "examples" / "pairs.csv"
HOUSE_RULES = ROOT / "examples" / "rules.yaml"
FIVE = "Ann Bob Cid Dee Eve"


@pytest.fixture
def game(cli, start):
    """Give what runs a line on the file g, as `game("kill Ann Bob")`. Designs are not searched."""

    def through(run):
        def on_the_file(line, *more):
            command, *rest = shlex.split(line)
            return run("assassins game", command, "g", *rest, *more)

        return on_the_file

    run = through(cli.json)
    run.text, run.refusal = through(cli), through(cli.refusal)
    return run


def by_name(state):
    return {player["name"]: player for player in state["players"]}


def last_week_with_a_kill():
    """Make a senior game whose first round is over by the clock. Two teams met its quota."""
    then = datetime.now(UTC) - timedelta(days=9)
    played = new_game("g", read_roster(PAIRS), preset="senior", seed=1, clock=lambda: then)
    played.kill("Nora Pike", "Sam Brook", force=True)
    played.kill("Yara Burn", "Will Beck", force=True)
    return played


def claim_on_a_target(played, name):
    played.set_site("https://example.org")
    victim = by_name(played.status().to_dict())[name]["targets"][0]
    played.as_player(played.link(name).rpartition("/")[2]).claim(
        victim, NewEvidence(note="By the gym")
    )
    return victim


def test_teammates_fall_one_by_one_and_their_team_wins(game):
    state = game("new --preset senior", PAIRS)
    assert by_name(state)["Omar Reed"]["team"] == "Drizzle"
    for kills in range(1, 11):
        state = game("kill 'Nora Pike'", by_name(state)["Nora Pike"]["targets"][0])
        assert sum(player["alive"] for player in state["players"]) == 12 - kills
    assert state["winner"] == "Drizzle"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", (1, "inherit", "20:00")),
        ("--targets 3", (3, "inherit", "20:00")),
        ("--rule rematch --deadline-time 23:59", (1, "rematch", "23:59")),
    ],
)
def test_options_override_a_preset_only_when_given(game, options, expected):
    game(f"new {FIVE} {options} --preset", HOUSE_RULES)
    settings = game("rules")["settings"]
    assert (settings["targets"], settings["after_kill"], settings["deadline_time"]) == expected


@pytest.mark.parametrize(
    ("given", "expected"), [("Room,Town", ["Room", "Town"]), ("street, town", ["Street, town"])]
)
def test_details_are_split_at_commas_unless_the_heading_has_one(game, write, given, expected):
    sheet = write('Name,Room,Town,"Street, town"\nAnn,1,Ely,Elm\nBob,2,Rye,Oak\n', "s.csv")
    game("new -t 1", sheet, "--details", given)
    assert [heading for heading, _ in game("roster")["people"][0]["details"]] == expected


def test_a_game_without_a_sheet_is_signed_up_corrected_and_drawn(game):
    assert game("new --sign-up --preset senior --details Address")["takes_sign_ups"]
    game("join Ann --team Reds --detail 'address=4 Mill Lane'")
    game("join Bob --team Blues")
    game("join Cid --team Blues --email cid@exmple.org")
    game("join Dee --police")
    game("edit Cid --name Sid --email sid@example.org --team Reds --pseudonym Fox --group Baker")
    people = {each["name"]: each for each in game("roster")["people"]}
    corrected = {"email": "sid@example.org", "team": "Reds", "pseudonym": "Fox", "group": "Baker"}
    assert people["Sid"].items() >= corrected.items()
    assert re.search(r"Ann +Reds .*4 Mill Lane", game.text("roster").out)
    assert not game("sign-up --close")["takes_sign_ups"]
    players = by_name(game("draw"))
    assert (players["Bob"]["targets"], players["Dee"]["police"]) == (["Ann", "Sid"], True)


def test_pauses_purges_and_marks_show_in_the_state(game):
    game(f"new {FIVE} --preset guild -t 1")
    assert game("pause")["paused"]
    assert "paused" in game.refusal("kill Ann Bob")
    assert not game("resume")["paused"]
    assert by_name(game("pause Ann"))["Ann"]["paused"]
    assert "To resume Ann, name them" in game.refusal("resume")
    assert "paused" not in by_name(game("resume Ann"))["Ann"]
    assert game("purge --until 2999-01-01")["purge"]
    assert game("rules")["next"][0]["text"] == "The purge ends."
    assert not game("purge --end")["purge"]
    assert by_name(game("wanted Bob"))["Bob"]["open"] == "wanted"
    assert "open" not in by_name(game("pardon Bob"))["Bob"]
    assert by_name(game("deadline none Bob"))["Bob"]["deadline"] is None
    game("bounty Cid --points 4")
    assert by_name(game("kill Dee Cid"))["Dee"]["bonus"] == 4
    assert game("end --by-points")["winner"] == "Dee"


def test_a_kill_reported_late_carries_its_time(game):
    last_week_with_a_kill()
    assert "--at" in game.refusal("kill 'Tess Marsh' 'Omar Reed' --force")
    when = (datetime.now(UTC) - timedelta(days=5)).isoformat(timespec="seconds")
    event = game("kill 'Tess Marsh' 'Omar Reed' --force --at", when)["event"]
    assert datetime.fromisoformat(event["happened"]) == datetime.fromisoformat(when)


def test_claims_are_listed_and_decided(game):
    game("new --preset senior", PAIRS)
    victim = claim_on_a_target(Game("g"), "Nora Pike")
    claim_on_a_target(Game("g"), "Yara Burn")
    assert "2 claims to decide" in game.text("status").out
    assert game("reject 2 --ruling 'A safe zone'")["event"] is None
    assert not by_name(game("approve 1"))[victim]["alive"]
    assert game("claims")["claims"] == []
    assert [each["ruling"] for each in game("claims --all")["claims"]] == ["", "A safe zone"]


def test_rules_that_are_written_read_back(game, write):
    awkward = """
        preset: guild
        deadline-days: none
        details: ["Street, town", "No", "#: Zoë's"]
        ends: 2999-06-01
        calendar:
          - {at: 2999-05-01, do: announce, text: "null"}
          - {at: 2999-05-02 08:00, do: announce, text: "Prom: {no} kills, #1"}
          - {at: 2999-05-03, do: round, quota: 0}
          - {at: 2999-05-04, do: purge, until: 2999-05-04}
    """
    original = write(awkward, "rules.yaml")
    game("new --sign-up --preset", original)
    game("rules -o again.yaml")
    shown = write(game.text("rules --yaml").out, "shown.yaml")
    assert read_rules("again.yaml") == read_rules(shown) == read_rules(original)
    assert "Prom" not in game.text("rules").out
    assert "Prom" in game.text("rules --next").out


def test_rules_change_by_a_file_or_one_by_one(game, write):
    game(f"new {FIVE} --preset senior")
    assert game("rules --set quota=2 --set round-days=none")["round_ends"] is None
    assert game("rules --change", write("quota: 3", "more.yaml"))["quota"] == 3
    assert game("round --quota 1")["quota"] == 1


def test_the_manual_gives_every_rule_its_default():
    page = (ROOT / "docs/assassins/rules.md").read_text(encoding="utf-8")
    table = page.partition("| Key | Default |")[2].partition("\n\n")[0]
    defaults = dict(re.findall(r"(?m)^\| `([a-z-]+)` \| (\S+) \|", table))
    assert [key.replace("-", "_") for key in defaults] == list(Rules().to_dict())
    empty = {"details": [], "calendar": []}
    assert read_rules(defaults | empty) == Rules()


def test_a_tick_does_each_thing_once_and_mails_the_news(game, monkeypatch):
    last_week_with_a_kill()
    assert "`game tick` will do" in game.text("status").out
    assert "`game tick` will do" in game.text("export").err
    with Inbox() as inbox:
        for name, value in {"HOST": "127.0.0.1", "PORT": inbox.port, "FROM": "u@x.org"}.items():
            monkeypatch.setenv(f"LUDOMETRY_SMTP_{name}", str(value))
        first, second = game("tick"), game("tick")
    assert ([event["kind"] for event in first["events"]], first["round"]) == (["round"], 2)
    assert "nora@example.org" in [message["to"] for message in first["mail"]["messages"]]
    assert (second["events"], second["mail"]["messages"]) == ([], [])


def test_a_tick_mails_announcements_before_the_draw(game):
    game("new --sign-up", PAIRS)
    game("announce 'We draw on Monday.'")
    assert "--host" in game.text("tick --from u@x.org").err
    with Inbox() as inbox:
        state = game(f"tick --host 127.0.0.1 --port {inbox.port} --from u@x.org")
    assert ["Monday" in each["body"] for each in state["mail"]["messages"]] == [True] * 12


def test_a_tick_whose_mail_fails_says_what_it_recorded(game):
    last_week_with_a_kill()
    with Inbox() as inbox:
        said = game.refusal(f"tick --json --host 127.0.0.1 --port {inbox.port} --from nobody")
    assert "Event 5 was recorded: Round 1 ended." in said


def test_a_round_that_waits_for_a_claim_says_so(game):
    claim_on_a_target(last_week_with_a_kill(), "Tess Marsh")
    assert "Held up: Round 1 ends." in game.text("tick").out


def test_an_event_tells_of_what_fell_due_before_it(game):
    last_week_with_a_kill()
    assert "Event 5 had fallen due: Round 1 ended." in game.text("announce Hello").err


def test_undo_does_not_catch_up_first(game):
    last_week_with_a_kill()
    assert game("undo")["event"]["cancels"] == 4


def test_a_decision_is_said_to_stand_though_the_report_fails(game, monkeypatch):
    def fail(_):
        raise InputError("the disk has gone.")

    game("new --preset senior", PAIRS)
    claim_on_a_target(Game("g"), "Nora Pike")
    monkeypatch.setattr(Game, "status", fail)
    assert "Claim 1 was approved. Event 3 was recorded" in game.refusal("approve 1")


def test_the_umpires_link_stays_until_it_is_replaced(game):
    game(f"new {FIVE}")
    first = game("link --umpires --site https://example.org")
    assert first == game("link --umpires") != game("link --umpires --replace")


@pytest.mark.parametrize(
    ("slip", "fix"),
    [
        ("edit Ann", "--email"),
        ("join Fay --detail Address", '"Address=4 Mill Lane"'),
        ("purge --end --until 2999-01-01", "--until to end it later"),
        ("rules --set quota=1 --set Quota=2", "twice"),
        ("rules --set quota=1 --yaml", "one at a time"),
        ("rules --set calendar=purge", "--change"),
        ("link", "--umpires"),
        ("link Ann --umpires", "no name"),
        ("new", "--sign-up"),
        ("new --sign-up --apart House", "need a sheet"),
    ],
)
def test_a_slip_names_its_fix_and_changes_nothing(game, slip, fix):
    game(f"new {FIVE}")
    before = game("status")
    assert fix in game.refusal(slip)
    assert game("status") == before


def test_the_help_lists_each_command_once_under_a_topic(cli):
    shown = cli("assassins game --help").out.partition("Starting:")[2]
    names = [name.split()[-1] for name, _ in commands() if name.startswith("assassins game ")]
    assert sorted(re.findall(r"(?m)^  ([a-z-]+)  ", shown)) == sorted(names)
    assert re.search(r"Kills and claims:\n  kill ", shown)


def test_pairs_may_be_on_another_sheet_of_the_rosters_workbook(game):
    names = [["Name"], *([name] for name in FIVE.split())]
    Path("all.xlsx").write_bytes(workbook(names, [["Ann", "Bob"], ["Ann", "Cid"]]))
    line = "new all.xlsx --sheet 1 --pairs all.xlsx --targets 1"
    assert "with --pairs-sheet" in game.text(line).err
    assert by_name(game(f"{line} --pairs-sheet 2"))["Ann"]["targets"] in (["Dee"], ["Eve"])


def test_no_kills_are_counted_before_the_draw(game):
    assert "Kills" not in game.text(f"new {FIVE} --sign-up").out
    game("draw")
    assert "Kills" in game.text("status").out


def test_a_file_whose_name_promises_another_kind_gets_a_warning(game):
    game(f"new {FIVE}")
    assert "holds HTML" in game.text("results -o r.pdf").err
    assert "holds CSV" in game.text("export -o t.xlsx").err
    assert "Warning" not in game.text("export -o t.CSV").err + game.text("results -o r.htm").err


def test_the_results_show_who_has_become_overdue_since_the_last_event(tmp_path):
    clock = Clock()
    game = new_game(tmp_path / "g", FIVE.split(), preset="guild", targets=1, clock=clock)
    assert "Open targets</h2>" not in game.results().to_html()
    clock.advance(days=9)
    assert "<strong>Ann</strong>: overdue" in game.results().to_html()
