"""Notifications and a chat channel, against stand-ins on loopback."""

import base64
import json
from contextlib import ExitStack

import anyio
import pytest
from apprise.plugins.discord import USER_ROLE_DETECTION_RE, NotifyDiscord
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram
from clocks import Clock
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from fastapi.testclient import TestClient
from phoning import LOOPBACK, Phone, Service
from serving import SECRET, UMPIRE
from umpiring import as_player, first_pair, hunts

from ludometry import InputError
from ludometry.assassins import new_game
from ludometry.assassins.game.events.claims import NewEvidence
from ludometry.assassins.game.notify.channel import post_news
from ludometry.assassins.game.notify.push import send_pushes
from ludometry.assassins.game.notify.subscriptions import Subscription
from ludometry.web.app import create_app
from ludometry.web.scheduler import Scheduler

NAMES = ["Annika", "Bertil", "Cidney", "Dagmar", "Edvard"]
ADDRESS = "https://game.example.org"


class Hosted:
    def __init__(self, folder, service, names=NAMES, **rules):
        self.clock, self.service = Clock(), service
        self.game = new_game(folder / "g.game", names, targets=1, clock=self.clock, **rules)
        self.game.set_site(ADDRESS)
        app = create_app(folder, SECRET, public_url=ADDRESS, has_tools=False, clock=self.clock)
        self.site, self.client = app.state.site, TestClient(app, base_url=ADDRESS)
        self.site.push_services = LOOPBACK

    def route(self, name):
        return f"/api/games/g/players/{as_player(self.game, name).key}/push"

    def subscribe(self, name=None, service=None):
        phone = Phone(service or self.service)
        route, headers = (self.route(name), {}) if name else ("/api/games/g/push", UMPIRE)
        phone.server_key = self.client.get(route, headers=headers).json()["key"]
        reply = self.client.post(route, json={"subscription": phone.subscription}, headers=headers)
        assert reply.json()["on"]
        return phone

    def push(self):
        send_pushes(self.game.path, self.clock(), 45, LOOPBACK)

    def subscribed(self):
        return self.client.get("/api/games/g/letters", headers=UMPIRE).json()["subscribed"]


@pytest.fixture
def service():
    with Service() as service:
        yield service


@pytest.fixture
def hosted(tmp_path, service):
    return Hosted(tmp_path, service)


def test_only_those_with_news_buzz_once_and_nobody_is_named(hosted):
    game, phones = hosted.game, {name: hosted.subscribe(name) for name in NAMES}
    hosted.push()
    assert hosted.service.posts == []
    killer, victim = first_pair(game)
    game.kill(killer, victim)
    hosted.push()
    hosted.push()
    [told] = phones[killer].notifications()
    assert (told["text"], told["page"]) == ("You have new targets.", game.link(killer))
    assert (phones[victim].texts(), hosted.service.posts) == (["You are out."], [])
    game.announce(f"Beware of {killer}.")
    game.purge()
    game.bounty(killer, points=1)
    hosted.push()
    texts = [text for phone in phones.values() for text in phone.texts()]
    assert len(texts) == len(NAMES)
    assert sum("A purge is on." in text for text in texts) == len(NAMES) - 1
    assert not any(name in text for name in NAMES for text in texts)


def test_a_push_is_signed_with_the_key_that_the_browser_was_given(hosted):
    phone = hosted.subscribe(NAMES[0])
    hosted.game.announce("Hello.")
    hosted.push()
    [(headers, _)] = hosted.service.take(phone.path)
    token, key = (part.partition("=")[2] for part in headers["authorization"].split(","))
    signed, _, signature = token.rpartition(".")
    point, numbers, claims = (
        base64.urlsafe_b64decode(each + "==") for each in (key, signature, signed.split(".")[1])
    )
    ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point).verify(
        utils.encode_dss_signature(int.from_bytes(numbers[:32]), int.from_bytes(numbers[32:])),
        signed.encode(),
        ec.ECDSA(hashes.SHA256()),
    )
    assert (key, headers["content-encoding"]) == (phone.server_key, "aes128gcm")
    assert json.loads(claims) | {"exp": 0} == {
        "aud": hosted.service.address,
        "sub": ADDRESS,
        "exp": 0,
    }


def test_a_claim_reaches_its_victim_and_the_umpire(tmp_path, service):
    hosted = Hosted(tmp_path, service, preset={"reports": "umpire"})
    killer, victim = first_pair(hosted.game)
    theirs, umpires = hosted.subscribe(victim), hosted.subscribe()
    as_player(hosted.game, killer).claim(victim, NewEvidence("By the lift."))
    hosted.push()
    assert (theirs.texts(), umpires.texts()) == (
        ["Were you hit?"],
        ["A claim waits for a decision."],
    )
    as_player(hosted.game, victim).ask_to_be_forgotten()
    hosted.push()
    assert umpires.texts() == ["A player asks to be forgotten."]


def test_a_deadline_is_recalled(tmp_path, service):
    hosted = Hosted(tmp_path, service, preset={"deadline_days": 3})
    phone = hosted.subscribe(NAMES[0])
    hosted.clock.advance(days=2, hours=23)
    hosted.push()
    assert phone.texts() == ["Your deadline is near."]


def test_the_umpire_is_reminded_before_contact_details_are_erased(tmp_path, service):
    hosted = Hosted(tmp_path, service, names=NAMES[:3], sign_up=True)
    hosted.game.draw()
    hosted.game.end()
    phone = hosted.subscribe()
    for days, expected in ((22, []), (2, ["Contact details and photos will soon be erased."])):
        hosted.clock.advance(days=days)
        hosted.push()
        assert phone.texts() == expected


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://fcm.googleapis.com/fcm/send/fv3:APA9-_1", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/gAAAA", True),
        ("https://web.push.apple.com/QGuQ", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=BQYAAA%2b%3d", True),
        ("http://fcm.googleapis.com/fcm/send/a", False),
        ("https://fcm.googleapis.com.example.org/a", False),
        ("https://fcm.googleapis.com@example.org/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://example.org/.push.apple.com/a", False),
        ("https://example.org\\.push.apple.com/a", False),
    ],
)
def test_only_the_browsers_own_services_are_known(endpoint, is_known):
    assert bool(Subscription(endpoint, "", "").service()) == is_known


def test_an_unknown_service_is_refused_and_never_posted_to(hosted):
    phone, route = hosted.subscribe(NAMES[0]), hosted.route(NAMES[1])
    damaged = phone.subscription | {"keys": phone.keys | {"p256dh": "AAAA"}}
    assert hosted.client.post(route, json={"subscription": damaged}).json()["field"] == "keys"
    hosted.site.push_services = type(hosted.site).push_services
    reply = hosted.client.post(route, json={"subscription": phone.subscription})
    assert reply.json()["field"] == "endpoint"
    hosted.game.announce("Hello.")
    send_pushes(hosted.game.path, hosted.clock(), 45)  # As if the file came from elsewhere.
    assert (hosted.service.posts, hosted.subscribed()) == ([], 0)


def test_dead_subscriptions_go_and_a_redirect_is_not_followed(hosted):
    gone, moved, lost, off, fine = map(hosted.subscribe, NAMES)
    hosted.service.statuses = {gone.path: 410, moved.path: 307}
    hosted.game.link(NAMES[2], replace=True)
    hosted.client.post(hosted.route(NAMES[3]), json={"subscription": off.subscription, "on": False})
    hosted.game.announce("Hello.")
    with pytest.raises(InputError, match="307"):
        hosted.push()
    assert (fine.texts(), lost.texts(), hosted.service.posts) == (["From the umpire."], [], [])
    assert hosted.subscribed() == 2
    hosted.service.statuses = {}
    hosted.push()
    assert (moved.texts(), hosted.service.posts) == (["From the umpire."], [])


def test_a_moved_game_sends_each_phone_its_new_link(hosted):
    old = hosted.subscribe(NAMES[0])
    hosted.game.set_site("https://other.example.org")
    hosted.push()
    assert [each["page"] for each in old.notifications()] == [hosted.game.link(NAMES[0])]
    new = hosted.subscribe(NAMES[0])
    hosted.game.announce("Hello.")
    hosted.push()
    assert (old.texts(), new.texts()) == ([], ["From the umpire."])


def test_a_forgotten_players_subscription_leaves_the_file(hosted):
    phone = hosted.subscribe(NAMES[0])
    assert phone.path.encode() in hosted.game.path.read_bytes()
    hosted.game.forget(NAMES[0], yes=True)
    assert phone.path.encode() not in hosted.game.path.read_bytes()


def posted(service):
    return [json.loads(body)["message"] for _, body in service.take("/news")]


def test_a_channel_gets_what_the_public_page_says_once(hosted, service):
    game, address = hosted.game, service.address.replace("http", "json") + "/news"

    def run():
        post_news(game.path, address, hosted.clock())
        return posted(service)

    assert [text.split()[-1] for text in run()] == [f"{ADDRESS}/games/g"]
    game.kill(*first_pair(game))
    service.statuses["/news"] = 500
    with pytest.raises(InputError) as failure:
        run()
    assert str(service.server_port) not in str(failure.value)
    service.statuses = {}
    public = hosted.client.get("/api/games/g/public").json()
    assert (run(), run()) == ([public["timeline"][-1]["text"]], [])
    game.undo()
    assert run() == ["The umpire took back an earlier event."]
    for letter in "abc":
        game.announce(letter * 900)
    while hunts(game) and not game.status().winners:
        game.kill(*first_pair(game))
    texts, public = run(), hosted.client.get("/api/games/g/public").json()
    lines = [each["text"] for each in public["timeline"][1:]]
    assert (len(texts), "\n".join(texts).splitlines()) == (3, [*lines, game.results().headline()])
    hosted.site.workers.close()


@pytest.mark.parametrize(
    ("plugin", "field", "address"),
    [
        (NotifyDiscord, "notify_url", f"https://discord.com/api/webhooks/{'1' * 18}/{'t' * 64}"),
        (
            NotifySlack,
            "webhook_url",
            "https://hooks.slack.com/services/T1JJ3T3L2/A1BRTD4JD/Tiiajkd",
        ),
        (NotifyTelegram, "notify_url", "tgram://123456789:abcdefg_hijklmnop/100"),
    ],
)
def test_a_players_text_mentions_nobody(hosted, service, monkeypatch, plugin, field, address):
    monkeypatch.setattr(plugin, field, f"{service.address}/")
    monkeypatch.setattr(plugin, "request_rate_per_sec", 0)
    post_news(hosted.game.path, address, hosted.clock())
    hosted.game.announce("@everyone <@123> <@&4> <!here> &lt;!channel&gt; [x](tg://user?id=1)")
    post_news(hosted.game.path, address, hosted.clock())
    sent = json.dumps(json.loads(service.posts[-1][2]), ensure_ascii=False)
    assert "everyone" in sent
    assert not USER_ROLE_DETECTION_RE.search(sent)
    assert not any(sign in sent for sign in ("<!", "<@", "](tg:", "<a "))


def test_a_sender_that_is_down_delays_no_other(hosted, service):
    with ExitStack() as stack:
        stack.callback(hosted.site.workers.close)
        chat, other = stack.enter_context(Service()), stack.enter_context(Service())
        hosted.site.channels = [("g", chat.address.replace("http", "json") + "/news"), ("h", "x")]
        stuck, phone = hosted.subscribe(NAMES[0], other), hosted.subscribe(NAMES[1])
        scheduler = Scheduler(hosted.site)
        anyio.run(scheduler.send_what_is_due, "channel")
        hosted.game.announce("Hello.")
        anyio.run(scheduler.send_what_is_due, "channel")
        assert chat.posts == []  # It waits for an undo.
        hosted.clock.advance(minutes=1)
        chat.is_open.clear()
        other.is_open.clear()

        async def both():
            async with anyio.create_task_group() as tasks:
                for name in ("channel", "push"):
                    tasks.start_soon(scheduler.send_what_is_due, name)
                with anyio.fail_after(60):
                    while not service.posts:
                        await anyio.sleep(0.02)
                assert (chat.posts, other.posts) == ([], [])
                chat.is_open.set()
                other.is_open.set()

        anyio.run(both)
        assert (phone.texts(), stuck.texts()) == (["From the umpire."], ["From the umpire."])
        assert posted(chat)
