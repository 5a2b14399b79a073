"""The server's clock: what it does by itself, when it mails, and how it bears trouble."""

import time
from datetime import UTC, datetime, timedelta

import anyio
import pytest
from clocks import Clock
from posting import Inbox, always
from serving import serving
from support import source
from umpiring import first_pair

from ludometry import InputError
from ludometry.assassins import new_game, read_roster
from ludometry.assassins.game.notify.mail.server import server_in
from ludometry.core.notices import gathering_notices
from ludometry.web.scheduler import Scheduler
from ludometry.web.server.context import Site
from ludometry.web.server.workers import Workers

SHEET = "Name,Email\n" + "\n".join(f"P{at},p{at}@example.org" for at in range(4))


def begin(path, clock, **rules):
    preset = {"preset": "office"} | rules
    return new_game(path, read_roster(source(SHEET)), preset=preset, timezone="UTC", clock=clock)


@pytest.fixture(scope="module")
def workers():
    yield (workers := Workers())
    workers.close()


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture
def scheduler(tmp_path, inbox, workers):
    address = "https://game.example.org"
    return Scheduler(
        Site(tmp_path, "", address, workers=workers, mail_server=inbox.server, clock=Clock())
    )


def wait(scheduler, **span):
    scheduler.site.clock.advance(**span)
    anyio.run(scheduler.do_what_is_due)
    anyio.run(scheduler.send_what_is_due, "mail")


def test_mail_waits_a_minute_so_that_a_slip_can_be_undone(scheduler, inbox, tmp_path):
    game = begin(tmp_path / "a.game", scheduler.site.clock)
    begin(tmp_path / "by-hand.game", scheduler.site.clock, mail="no")
    wait(scheduler)
    assert inbox.names() == []
    wait(scheduler, seconds=60)
    assert inbox.names() == ["P0", "P1", "P2", "P3"]
    killer, victim = first_pair(game)
    game.kill(killer, victim)
    wait(scheduler, minutes=5)
    wait(scheduler, seconds=50)
    game.undo()
    wait(scheduler, seconds=10)
    wait(scheduler, seconds=60)
    [(mailed, text)] = inbox.take().items()
    assert (mailed, "Your kill code is" in text) == (victim, True)  # The old one may be known.
    game.kill(killer, victim)
    for minute in range(10):  # A game that is never quiet is mailed all the same.
        assert inbox.names() == []
        game.announce(f"Minute {minute}.")
        wait(scheduler, seconds=60)
    assert "Your private page: https://game.example.org/games/a/p/" in inbox.take()[killer]


def test_trouble_is_noted_and_tried_again_without_nagging_the_mail_server(
    scheduler, inbox, tmp_path
):
    begin(tmp_path / "a.game", scheduler.site.clock)
    (tmp_path / "0-broken.game").write_text("not a game")
    inbox.rules["MAIL"] = lambda *_: "550 5.7.1 Sender refused"
    with gathering_notices() as notices:
        for _ in range(15):
            wait(scheduler, minutes=1)
    assert inbox.asked["MAIL"] == 1
    assert "Sender refused" in scheduler.site.trouble["mail", "a"]
    assert [each.text.split()[0] for each in notices] == ["0-broken.game", "a.game"]
    inbox.rules = {"RCPT": always("550 5.1.1 No such user", ["p2@example.org"])}
    for _ in range(12):
        wait(scheduler, minutes=5)
    assert (inbox.names(), inbox.asked["RCPT"]) == (["P0", "P1", "P3"], 4)
    assert scheduler.site.trouble == {("mail", "a"): "the mail server refused p2@example.org."}
    inbox.rules = {}
    wait(scheduler, hours=6)
    assert (inbox.names(), scheduler.site.trouble) == (["P2"], {})


def test_a_server_that_starts_late_catches_up(tmp_path):
    then = datetime.now(UTC) - timedelta(days=3)
    purge = {"at": f"{then + timedelta(1):%F}", "do": "purge", "until": f"{then + timedelta(1):%F}"}
    game = begin(tmp_path / "a.game", Clock(then), calendar=[purge])
    with serving(tmp_path):
        for _ in range(300):
            if (kinds := [each.kind for each in game.history().events])[-1] == "end_purge":
                break
            time.sleep(0.1)
    assert kinds[-2:] == ["purge", "end_purge"]


def test_the_mail_server_is_read_from_the_environment():
    named = {"LUDOMETRY_SMTP_HOST": "smtp.example.org", "LUDOMETRY_SMTP_USER": "u@example.org"}
    assert server_in({}) is None
    assert (server_in(named).sender, server_in(named).port) == ("u@example.org", 587)
    for name, value in (("PORT", "x"), ("USER", ""), ("FROM", "nobody"), ("SECURITY", "tls")):
        with pytest.raises(InputError):
            server_in(named | {f"LUDOMETRY_SMTP_{name}": value})
