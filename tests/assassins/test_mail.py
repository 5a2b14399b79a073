"""Mail, through a real server on loopback that refuses, defers and hangs up."""

import asyncio
import re
import subprocess
import sys
import threading
import time
from base64 import b64encode
from contextlib import ExitStack
from dataclasses import replace

import pytest
from aiosmtpd.smtp import AuthResult
from posting import HANG_UP, KEEP_AND_HANG_UP, Inbox, after, always, authority, first, listening_as
from serving import free_port
from support import AWKWARD_NAMES, source
from umpiring import first_pair, hunts

from ludometry import InputError
from ludometry.assassins import new_game, read_roster
from ludometry.assassins.game.notify.briefings import live_briefings
from ludometry.assassins.game.notify.mail import connection, delivery, mailing
from ludometry.core.notices import Listener, listening

NAMES = [*AWKWARD_NAMES[:-1], "Doe, Jo", "=?utf-8?q?x?="]
PASSWORD = "Zwölf Böcke\u2603"
RELAY = "554 5.7.1 Relay access denied"
FULL_MAILBOX = "STOREDRV.Submission.Exception:QuotaExceededException.MapiExceptionQuotaExceeded"
THROTTLED = "Sender throttled due to continuous"


class Clock:
    """Stands in for the time of a run's waits, so that they are counted and take none."""

    def __init__(self):
        self.slept, self._start = 0.0, delivery.time.monotonic()

    def monotonic(self):
        return self._start + self.slept

    def sleep(self, seconds):
        self.slept += max(seconds, 1e-6)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(delivery, "time", clock := Clock())
    monkeypatch.setattr(mailing, "time", clock)
    return clock


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Start a server whose certificate is trusted."""
    authority().cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Inbox(**options))


@pytest.fixture
def inbox(serve):
    return serve()


def everyone(count, but=()):
    return sorted(f"P{at}" for at in range(count) if at not in but)


def game_of(tmp_path, *addresses):
    rows = "".join(f"P{at},{address}\n" for at, address in enumerate(addresses))
    return new_game(tmp_path / "g", read_roster(source(f"Name,Email\n{rows}")), targets=1)


def test_each_player_is_mailed_their_own_targets_and_nobody_elses(cli, start, inbox):
    game = start(NAMES)
    assert len(cli.json("assassins game mail --dry-run", game.path)["messages"]) == len(NAMES)
    cli.json(inbox.command, game.path)
    bodies = inbox.take()
    assert {
        name: set(re.findall(r"  - (.*?)\r?\n", body)) for name, body in bodies.items()
    } == hunts(game)
    for each in live_briefings(game.path):
        assert [name for name in bodies if each.player.code in bodies[name]] == [each.player.name]
    assert cli.json(inbox.command, game.path)["messages"] == []


def test_after_an_undo_everyone_whose_targets_changed_back_is_told(cli, start, inbox):
    game = start(20)
    cli.json(inbox.command, game.path)
    inbox.take()
    killer, victim = first_pair(game)
    affected = {victim, *game.kill(killer, victim).changed}
    for _ in range(2):
        cli.json(inbox.command, game.path)
        assert set(inbox.take()) == affected
        game.undo() if victim not in hunts(game) else game.set_deadline("2031-01-01", "P7")
    cli.json(inbox.command, game.path)
    assert "1 Jan 2031" in inbox.take().pop("P7")


def test_teammates_who_share_an_address_are_not_mailed_on_every_run(inbox, tmp_path):
    sheet = "Name,Email,Team\nA,a@example.org,X\nB,b@example.org,X\nC,c@example.org,Y"
    roster = read_roster(source(sheet))
    people = [replace(person, email="club@example.org") for person in roster.entrants]
    game = new_game(
        tmp_path / "g", replace(roster, entrants=tuple(people)), targets=1, teams="Team"
    )
    assert [len(game.mail(inbox.server).letters) for _ in range(2)] == [3, 0]


def test_someone_whose_joining_is_undone_is_told_once(start, inbox):
    game = start(5)
    game.join("Late", email="late@example.org")
    game.mail(inbox.server)
    game.undo()
    assert game.mail(inbox.server).letters[-1].address == "late@example.org"
    assert game.mail(inbox.server).letters == ()


@pytest.mark.parametrize("players", [(1,), (4, 5)])
@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("RCPT", "550 5.1.1 No such user"),
        ("RCPT", "452 4.2.2 The account is over quota"),
        ("RCPT", "450 4.1.2 Domain not found"),
        ("DATA", "550 Not wanted"),
        ("DATA", "554 5.7.1 Refused by policy"),
        ("DATA", "451 Try later"),
    ],
)
def test_a_refused_player_is_named_and_the_rest_are_sent(cli, start, inbox, step, reply, players):
    game, refused = start(6), [f"p{at}@example.org" for at in players]
    inbox.rules[step] = always(reply, to=refused)
    for sent in (everyone(6, but=players), []):  # Left alone, they still imply no broken server.
        result = cli.json(inbox.command, game.path)
        assert sorted(result["refused"]) == refused
        assert {"name": f"P{players[0]}", "to": refused[0], "reason": reply} in result["refusals"]
        assert inbox.names() == sent
    assert re.search(f"P{players[0]} +{refused[0]} +{reply}", cli(inbox.command, game.path).out)
    inbox.rules.clear()
    assert len(cli.json(inbox.command, game.path)["messages"]) == len(players)


@pytest.mark.parametrize("reply", ["421 Closing", HANG_UP, RELAY])
def test_one_recipient_who_upsets_the_server_holds_up_nobody(cli, start, inbox, reply):
    inbox.rules["RCPT"] = always(reply, to=["p0@example.org"])
    assert cli.json(inbox.command, start(5).path)["refused"] == ["p0@example.org"]
    assert inbox.names() == everyone(5, but=[0])


@pytest.mark.parametrize(
    ("step", "sent", "reply", "fix"),
    [
        ("RCPT", 0, RELAY, "--user"),
        ("RCPT", 0, "553 5.7.1 Sender address rejected: not owned by user", "--from"),
        ("MAIL", 0, "550 Not you", "--from"),
        ("MAIL", 0, "530 5.7.0 Must issue a STARTTLS command first", "--security"),
        ("DATA", 0, "554 Spam", "whoever runs the server"),
        ("EHLO", 0, "421 4.7.0 Try again later", "later"),
        ("RCPT", 0, "450 4.2.0 Greylisted", "later"),
        ("RCPT", 2, "421 Closing", "later"),
        ("DATA", 2, "451 Try later", "later"),
        ("DATA", 2, "550 Too many messages this hour", "later"),
        ("DATA", 2, "550 5.4.5 Daily user sending limit exceeded", "Wait a day"),
        ("DATA", 4, "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceeded", "a day"),
        ("DATA", 2, f"554 5.2.2 mailbox full; {FULL_MAILBOX}", "sender's own mailbox is full"),
        ("DATA", 2, f"550 5.2.251 {THROTTLED} mailbox full errors", "sender's own mailbox is full"),
        ("MAIL", 0, f"550 5.2.251 {THROTTLED} mailbox full errors", "sender's own mailbox is full"),
        ("DATA", 0, f"550 5.2.252 {THROTTLED} send as denied errors", "--from"),
        ("DATA", 0, f"550 5.2.253 {THROTTLED} invalid license errors", "Waiting alone"),
    ],
)
def test_a_failed_run_says_why_and_the_next_sends_the_rest(
    cli, start, inbox, clock, step, sent, reply, fix
):
    game, inbox.rules[step] = start(5), after(sent, reply)
    error = cli.refusal(inbox.command, game.path)
    assert f"failed after {sent} of 5 messages: {reply}." in error
    assert re.findall(r"\bP\d", error) == everyone(5)[sent:]
    assert fix in error
    assert clock.slept < 61
    inbox.rules.clear()
    cli.json(inbox.command, game.path)
    assert inbox.names() == everyone(5)


def test_a_domain_that_is_always_refused_is_given_up_and_others_are_not(cli, inbox, tmp_path):
    outside = [f"p{at}@example.net" for at in range(30)]
    game, inbox.rules["RCPT"] = game_of(tmp_path, *outside, "a@example.org"), always(RELAY, outside)
    assert f"after 1 of 31 messages: {RELAY}" in cli.refusal(inbox.command, game.path)
    assert inbox.asked["RCPT"] == 26


@pytest.mark.parametrize("step", ["EHLO", "MAIL", "RCPT", "DATA"])
@pytest.mark.parametrize("reply", ["421 Closing", "451 4.3.0 Not now", HANG_UP])
def test_a_passing_fault_is_waited_out(cli, start, inbox, step, reply):
    inbox.rules[step] = first(3, reply)
    assert cli.json(inbox.command, start(5).path)["refused"] == []
    assert inbox.names() == everyone(5)


def test_greylisting_is_waited_out_for_all_at_once(start, inbox, clock):
    seen, tasks, notices = {}, set(), []

    def greylist(box, session, address):
        return "450 Come back" if clock.slept < seen.setdefault(address, clock.slept) + 20 else None

    inbox.rules["RCPT"] = greylist
    with listening(Listener(notices.append, lambda task, share: tasks.add(task))):
        start(25).mail(inbox.server)
    assert inbox.names() == everyone(25)
    assert clock.slept < 31
    assert "Waiting 8 s for the mail server" in tasks
    assert ["450 Come back" in notice.text for notice in notices] == [True]


@pytest.mark.parametrize("reply", ["421 Enough", "452 Too many messages", "554 Enough", HANG_UP])
def test_a_cap_on_each_connection_is_passed_by_reconnecting(cli, start, inbox, reply):
    inbox.rules["MAIL"] = lambda box, session, _: reply if box.taken_in[session] >= 3 else None
    assert "Warning" not in cli(inbox.command, start(10).path).err
    assert inbox.names() == everyone(10)


def test_the_run_slows_down_to_the_servers_rate(start, inbox, clock):
    times = []

    def ten_in_ten_seconds(box, session, address):
        if sum(each > clock.slept - 10 for each in times) >= 10:
            return "450 4.7.1 Rate limit exceeded"
        return times.append(clock.slept)

    inbox.rules["RCPT"] = ten_in_ten_seconds
    start(40).mail(inbox.server)
    assert inbox.names() == everyone(40)
    assert len(set(times[-10:])) == 10


def test_a_letter_that_may_have_arrived_is_repeated_once_at_most(cli, start, inbox):
    inbox.rules["DATA"] = always(KEEP_AND_HANG_UP, to=["p1@example.org"])
    assert cli.json(inbox.command, start(5).path)["refused"] == ["p1@example.org"]
    assert (len(inbox.messages), len({each["Message-ID"] for each in inbox.messages})) == (6, 5)
    inbox.rules["DATA"] = first(1, KEEP_AND_HANG_UP)
    assert "p0@example.org may get the message twice" in cli(inbox.command, start(5).path).err


@pytest.mark.parametrize("step", ["MAIL", "DATA"])
def test_a_run_stops_within_its_budget_and_says_who_is_left(start, inbox, clock, step):
    game, inbox.rules[step] = start(5), after(2, "451 Later")
    stopped = game.mail(inbox.server, budget=20)
    assert (sorted(each.name for each in stopped.left), stopped.refused) == (everyone(5)[2:], ())
    assert clock.slept < 20
    with pytest.raises(InputError, match="after 0 of 3 messages: 451 Later"):
        game.mail(inbox.server, budget=40)


def test_a_reply_is_not_awaited_long_past_the_budget(start, inbox, monkeypatch):
    monkeypatch.setattr(mailing, "time", time)
    monkeypatch.setattr(connection, "REPLY_SECONDS", 0.5)
    game, has_ended = start(5), threading.Event()
    inbox.rules["DATA"] = lambda *_: not has_ended.wait(20) and "554 You waited"
    with pytest.raises(InputError, match="after 0 of 5 messages: there is no answer"):
        game.mail(inbox.server, budget=0.5)
    has_ended.set()


def test_mail_goes_from_a_notebook_whose_event_loop_is_running(start, inbox):
    async def cell():
        return start(5).mail(inbox.server)

    assert len(asyncio.run(cell()).letters) == 5


def test_a_server_that_knows_only_helo_takes_the_mail(start, inbox):
    inbox.rules["EHLO"] = lambda *_: "502 Not implemented"
    assert len(start(5).mail(inbox.server).letters) == 5


def test_a_second_run_at_once_sends_nothing(start, inbox):
    game, errors = start(5), []

    def run_again(box, session, address):
        with pytest.raises(InputError) as refused:
            game.mail(inbox.server)
        errors.append(str(refused.value))

    inbox.rules["RCPT"] = run_again
    game.mail(inbox.server)
    assert inbox.names() == everyone(5)
    assert "being sent already" in errors[0]


def test_a_run_that_was_killed_blocks_nothing(cli, start, inbox):
    game = start(5)
    inbox.rules["MAIL"] = lambda box, *_: len(box.messages) == 2 and (run.kill() or HANG_UP)
    run = subprocess.Popen([sys.executable, "-m", "ludometry", *inbox.command.split(), game.path])
    assert run.wait() != 0
    inbox.rules.clear()
    assert len(cli.json(inbox.command, game.path)["messages"]) == 3


@pytest.mark.parametrize(
    ("computer", "greeting"),
    [
        ("localhost", "example.org"),
        ("localhost.localdomain", "example.org"),
        ("Zoë's laptop", "example.org"),
        ("laptop.local", "example.org"),
        ("Games.example.net", "games.example.net"),
    ],
)
def test_the_greeting_is_a_full_name(start, inbox, monkeypatch, computer, greeting):
    monkeypatch.setattr("socket.gethostname", lambda: computer)
    inbox.rules["EHLO"] = lambda box, session, name: None if name == greeting else "421 Who?"
    assert len(start(5).mail(inbox.server).letters) == 5


@pytest.mark.parametrize("has_utf8", [True, False])
def test_addresses_need_not_be_ascii(cli, serve, tmp_path, has_utf8):
    inbox = serve(enable_SMTPUTF8=has_utf8)
    game = game_of(tmp_path, "zoë@example.org", "a@bücher.example", "b@straße.example")
    result = cli.json(inbox.command, game.path, "--from", "Jörg <umpire@bücher.example>")
    encoded = ["a@xn--bcher-kva.example", "b@xn--strae-oqa.example"]
    assert inbox.recipients == (["zoë@example.org", *encoded] if has_utf8 else encoded)
    assert inbox.messages[-1]["From"] == "Jörg <umpire@xn--bcher-kva.example>"
    assert ["SMTPUTF8" in each["reason"] for each in result["refusals"]] == [True] * (not has_utf8)


@pytest.mark.parametrize("security", ["starttls", "ssl"])
@pytest.mark.parametrize("mechanism", ["PLAIN", "LOGIN", "CRAM-MD5", "XOAUTH2"])
def test_login_over_tls(cli, start, serve, monkeypatch, security, mechanism):
    variable, secret = ("TOKEN", "ya29.t0ken") if mechanism == "XOAUTH2" else ("PASSWORD", PASSWORD)
    inbox = serve(security=security, login=(mechanism, "jörg", secret))
    game, command = start(5), f"{inbox.command} --user jörg --security {security}"
    monkeypatch.setenv(f"LUDOMETRY_SMTP_{variable}", "xyzzy-schön")
    error = cli.refusal(command, game.path)  # This server repeats what it was given.
    assert "535 5.7.8 Not accepted: ***" in error
    assert not re.search(f"xyzzy|schön|{b64encode(b'xyzzy-').decode()}", error)
    monkeypatch.setenv(f"LUDOMETRY_SMTP_{variable}", secret)
    cli.json(command, game.path)
    assert inbox.names() == everyone(5)


@pytest.mark.parametrize(
    ("mechanism", "reason", "fix"),
    [
        ("XOAUTH2", "SmtpClientAuthentication is disabled for the Tenant", "administrator"),
        ("LOGIN", "SmtpClientAuthentication is disabled for the Mailbox", "administrator"),
        ("LOGIN", "basic authentication is disabled", "takes no password"),
    ],
)
def test_a_login_that_microsoft_has_switched_off_names_the_real_fix(
    cli, start, serve, monkeypatch, mechanism, reason, fix
):
    inbox = serve(security="starttls", login=(mechanism, "jo", "right"))
    reply = f"535 5.7.139 Authentication unsuccessful, {reason}"
    inbox._check = lambda *_: AuthResult(success=False, handled=False, message=reply)
    monkeypatch.setenv(f"LUDOMETRY_SMTP_{'PASSWORD' if mechanism == 'LOGIN' else 'TOKEN'}", "xyzzy")
    error = cli.refusal(f"{inbox.command} --user jo --security starttls", start(5).path)
    assert fix in error
    assert "Check the user" not in error


def test_a_token_too_long_for_a_command_is_sent_on_its_own_line(cli, start, serve, monkeypatch):
    inbox = serve(security="starttls", login=("XOAUTH2", "umpire@example.org", "t" * 600))
    monkeypatch.setenv("LUDOMETRY_SMTP_TOKEN", "t" * 600 + "\n")
    assert len(cli.json(inbox.command, start(5).path)["messages"]) == 5


@pytest.mark.parametrize("security", ["starttls", "ssl"])
@pytest.mark.parametrize("fault", ["authority", "name"])
def test_an_untrusted_certificate_gets_no_login(cli, start, serve, monkeypatch, security, fault):
    name = "mail.example.org" if fault == "name" else "127.0.0.1"
    inbox = serve(security=security, login=("PLAIN", "u", "p"), certified=name)
    if fault == "authority":
        monkeypatch.delenv("SSL_CERT_FILE")
    error = cli.refusal(f"{inbox.command} --user u --security {security}", start(5).path)
    assert re.search("certificate is not trusted.*SSL_CERT_FILE", error)
    assert inbox.asked["AUTH"] == 0


@pytest.mark.parametrize(
    ("served", "asked", "reason"),
    [
        ("none", "starttls", "does not offer STARTTLS"),
        ("none", "auto", "does not offer STARTTLS"),
        ("starttls", "ssl", "TLS could not be started"),
        ("ssl", "starttls", "no answer"),
    ],
)
def test_the_wrong_kind_of_tls_gets_no_login(cli, start, serve, monkeypatch, served, asked, reason):
    monkeypatch.setattr(connection, "_THIS_COMPUTER", ())
    if served == "ssl":
        monkeypatch.setattr(connection, "REPLY_SECONDS", 0.1)
    inbox = serve(security=served, login=("PLAIN", "u", "p"))
    error = cli.refusal(f"{inbox.command} --user u --security {asked}", start(5).path)
    assert re.search(f"{reason}.*465 TLS from the start", error)
    assert inbox.asked["AUTH"] == 0


def test_a_port_with_no_mail_server_fails_at_once(cli, start, clock):
    command, game = "assassins game mail --host 127.0.0.1 --from u@example.org --port", start(5)
    assert "no answer" in cli.refusal(command, free_port(), game.path)
    with listening_as(b"SSH-2.0-Example\r\n") as port:
        assert "no SMTP server" in cli.refusal(command, port, game.path)
    assert clock.slept == 0


def test_an_option_overrides_its_variable_and_leaves_the_others(cli, start, inbox, monkeypatch):
    for name, value in {"HOST": "127.0.0.1", "PORT": "x", "FROM": "env@example.org"}.items():
        monkeypatch.setenv(f"LUDOMETRY_SMTP_{name}", value)
    cli.json("assassins game mail --port", inbox.port, start(5).path)
    assert [each["From"] for each in inbox.messages] == ["env@example.org"] * 5


@pytest.mark.parametrize(
    ("field", "value"),
    [("security", "tls"), ("port", 70000), ("host", "smtp://u:xyzzy@127.0.0.1"), ("sender", "me")],
)
def test_a_bad_setting_is_named(start, inbox, field, value):
    with pytest.raises(InputError) as refused:
        start(5).mail(replace(inbox.server, **{field: value}))
    assert (refused.value.field, "xyzzy" in str(refused.value)) == (field, False)
