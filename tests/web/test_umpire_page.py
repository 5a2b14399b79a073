"""The umpire's page and its API, with a second umpire or the players acting behind its back."""

import io
import secrets
from datetime import UTC, datetime, timedelta

import pytest
from browsing import fits
from PIL import Image
from playwright.sync_api import expect
from serving import SECRET, UMPIRE

from ludometry.assassins import Game, new_game, read_roster
from ludometry.assassins.game.events.claims import NewEvidence

LONG = "Wolfeschlegelsteinhausenbergerdorff" * 2
NAMES = ["Ann Lee", "Bob", "Cid", "Dee", "Eve", "Fay", "Zoë <b>#1?", LONG]
PLACE_OF_A_PHOTO = 0x8825


@pytest.fixture
def make(server, tmp_path):
    """Give a function that puts a game of four pairs among the server's."""
    rows = [
        f"{name},p{at}@example.org,Team {at // 2},{'Ashby House' if at < 2 else ''}"
        for at, name in enumerate(NAMES)
    ]
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("\n".join(["Name,Email,Team,House", *rows]), encoding="utf-8")

    def made(*, is_served=True, **options):
        """The server's clock does not see a file with another ending."""
        file = server.log.with_name(secrets.token_hex(4) + (".game" if is_served else ".aside"))
        game = new_game(file, read_roster(sheet), timezone="UTC", seed=1, **options)
        game.set_site(str(server.base_url))
        return game

    return made


def api(game):
    return f"/api/games/{game.path.stem}"


def targets(game, name):
    return next(each.targets for each in game.status().players if each.name == name)


def holder(game, name):
    return game.as_player(game.link(name).rpartition("/")[2])


def last(game):
    return game.history().events[-1]


def photo():
    exif, file = Image.Exif(), io.BytesIO()
    exif[PLACE_OF_A_PHOTO] = {1: "N"}
    Image.new("RGB", (40, 30), "red").save(file, "JPEG", exif=exif)
    return file.getvalue()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def go(page, tab):
    page.locator("#tabs").get_by_role("link", name=tab).click()


def agree(page, to):
    expect(page.locator("dialog[open]")).to_contain_text(to)
    page.click("dialog [value=yes]")


def told(page, text):
    expect(page.locator("#news")).to_contain_text(text)
    press(page, "Dismiss")


def poll(page):
    page.evaluate("dispatchEvent(new Event('online'))")


def poll_only_when_told(page):
    """Or the page might catch up by itself, just when the test needs it to be behind."""
    page.add_init_script("window.setInterval = () => 0")


def test_every_kind_of_event_reaches_the_game(server, make):
    game = make(preset="guild", targets=1, sign_up=True)
    later = f"{datetime.now(UTC) + timedelta(days=9):%Y-%m-%d}"
    ends = datetime.fromisoformat(f"{later} 23:59Z").timestamp()
    steps = [
        ({"kind": "sign_up", "are_open": False}, {"are_open": False}),
        ({"kind": "sign_up"}, {"are_open": True}),
        ({"kind": "commit", "source": "dice"}, {"source": "dice"}),
        ({"kind": "draw", "public": "6"}, {"public": "6"}),
        ({"kind": "join", "name": "Cop", "police": True}, {"as_police": True}),
        ({"kind": "edit", "player": "Bob", "name": "Rob"}, {"changes": [["name", "Rob"]]}),
        ({"kind": "merge", "name": "Fay", "duplicate": "Cop"}, {"kept": "Fay", "copy": "Cop"}),
        ({"kind": "attempt", "name": "Rob"}, {"type": "Attempted", "name": "Rob"}),
        ({"kind": "bounty", "names": ["Rob"], "points": 3}, {"names": ["Rob"], "points": 3}),
        ({"kind": "wanted", "names": ["Cid"]}, {"type": "Wanted"}),
        ({"kind": "pardon", "names": ["Cid"]}, {"type": "Pardoned"}),
        ({"kind": "deadline", "when": None, "names": ["Cid"]}, {"names": ["Cid"], "when": None}),
        ({"kind": "pause", "names": ["Dee"]}, {"type": "Paused", "names": ["Dee"]}),
        ({"kind": "resume", "names": ["Dee"]}, {"type": "Resumed", "names": ["Dee"]}),
        ({"kind": "pause", "until": later}, {"type": "Paused", "until": ends}),
        ({"kind": "resume"}, {"type": "Resumed", "names": []}),
        ({"kind": "purge", "until": later}, {"type": "PurgeBegan", "until": ends}),
        ({"kind": "end_purge"}, {"type": "PurgeEnded"}),
        ({"kind": "round", "quota": 2}, {"round": 1, "next_quota": 2}),
        ({"kind": "round_end", "when": later}, {"round": 2, "ends": ends}),
        ({"kind": "announce", "text": "Hello"}, {"message": "Hello"}),
        ({"kind": "rules", "rules": {"stun_hours": 3}}, {"rules": ["stun_hours"]}),
        ({"kind": "kill", "killer": "Eve", "names": ["Rob"]}, {"victims": ["Rob"]}),
        ({"kind": "end", "by_points": True}, {"by_points": True, "winners": ["Eve"]}),
    ]
    for action, facts in steps:
        seen = {"seen": last(game).number}
        event = server.post(f"{api(game)}/events", json=action | seen, headers=UMPIRE).json()[
            "event"
        ]
        assert event["facts"].items() >= facts.items()
        assert event == last(game).to_dict()
    late = server.post(f"{api(game)}/events", json={"kind": "join", "name": "X"}, headers=UMPIRE)
    assert late.json()["code"] == "game_over"


def test_what_changed_unseen_stops_an_action_though_it_was_no_event(server, make):
    game = make(preset="senior")
    victim = targets(game, "Bob")[0]
    game.set_deadline("2020-01-01", "Cid", "Dee")
    holder(game, "Bob").claim(victim, NewEvidence("At the gate"))
    holder(game, victim).answer(1, confirms=False, text="No")
    before = last(game)
    for route, body in (
        ("events", {"kind": "undo", "seen": before.number - 1}),
        ("events", {"kind": "remove_overdue", "names": ["Cid"]}),
        ("events", {"kind": "approve", "claim": 1, "state": "open"}),
        ("events", {"kind": "reject", "claim": 1, "seen": before.number - 1}),
    ):
        reply = server.post(f"{api(game)}/{route}", json=body, headers=UMPIRE)
        assert reply.json()["code"] == "stale"
    assert (last(game), game.claims().claims[0].state) == (before, "disputed")


def test_a_players_photo_is_stripped_kept_and_removed(server, make):
    address, who = f"{api(make())}/person/photo", {"name": "Zoë <b>#1?"}
    assert server.post(address, data=who, headers=UMPIRE).json()["field"] == "photo"
    server.post(address, data=who, files={"photo": photo()}, headers=UMPIRE)
    kept = server.get(address, params=who, headers=UMPIRE)
    assert kept.headers["content-type"] == "image/jpeg"
    assert PLACE_OF_A_PHOTO not in Image.open(io.BytesIO(kept.content)).getexif()
    assert server.get(address, params={"name": "Bob"}, headers=UMPIRE).status_code == 404
    server.post(address, data=who | {"remove": True}, headers=UMPIRE)
    assert server.get(address, params=who, headers=UMPIRE).status_code == 404


def test_a_senior_game_from_its_sign_up_to_its_end(page, make):
    game = make(preset="senior", sign_up=True, apart="House")
    game.join("Ann B. Lee", email="right@example.org")
    poll_only_when_told(page)
    page.goto(game.umpires_link())
    expect(page.locator("#join-address")).to_contain_text(f"/games/{game.path.stem}/join")
    press(page, "Draw")
    agree(page, "for 9 players")
    expect(page.locator("dialog[open]")).to_contain_text("may be one person")
    press(page, "Cancel")
    press(page, "Keep Ann Lee")
    agree(page, "takes the kills of Ann B. Lee")
    told(page, "Merged Ann B. Lee into Ann Lee.")
    press(page, "Draw")
    agree(page, "for 8 players")
    told(page, "The targets were drawn")

    first, second = targets(game, LONG)
    holder(game, LONG).claim(first, NewEvidence("At the gate", photo=photo()))
    poll(page)
    claim = page.locator(".claim").first
    expect(claim.locator("img")).to_have_js_property("naturalWidth", 40)
    claim.locator("[name=ruling]").fill("The goggles were off")
    holder(game, first).answer(1, confirms=False, text="I wore goggles")
    press(claim, "Approve")
    told(page, "now disputed")
    expect(claim).to_contain_text("I wore goggles")
    assert fits(page)
    press(claim, "Approve")
    told(page, f"{LONG} killed {first}")
    assert game.claims(decided=True).claims[0].ruling == "The goggles were off"

    go(page, "Players")
    page.get_by_text("Add a late player").click()
    expect(page.locator("#groups option")).to_have_attribute("value", "Ashby House")
    assert fits(page)
    page.fill("#search", "zoe")
    page.click("#people a")
    press(page, "Replace lost link")
    agree(page, "Replace Zoë <b>#1?'s link?")
    expect(page.locator("#link a")).to_be_visible()
    assert page.inner_text("#link a") == game.link("Zoë <b>#1?")
    page.locator("#facts").get_by_role("link", name=second, exact=True).click()
    expect(page.locator("#person-name")).to_have_text(second)
    expect(page.locator("#link")).to_be_empty()
    page.go_back()
    expect(page.locator("#person-name")).to_have_text("Zoë <b>#1?")
    page.get_by_text("Correct their details").click()
    page.fill("#edit [name=name]", "Zoe")
    press(page, "Save")
    told(page, "now called Zoe.")
    expect(page.locator("#person-name")).to_have_text("Zoe")

    go(page, "Game")
    page.get_by_role("link", name="Rules and calendar").click()
    page.fill("#change-rules [name=stun_hours]", "5")
    game.change_rules({"round_days": 3})
    for news in ("Nothing was done", "stun-hours."):
        press(page, "Save the rules")
        told(page, news)
    assert game.rules().settings["round_days"] == 3
    go(page, "Game")
    page.get_by_text("Start the next round").click()
    press(page, "Next round")
    agree(page, "so out: Team 0, Team 1 and Team 2.")
    go(page, "Today")
    expect(page.locator("#winners")).to_have_text("Team 3 won")


def test_a_round_that_waits_for_a_claim_and_the_overdue(page, make):
    now = datetime.now(UTC) - timedelta(days=9)
    game = make(preset="senior", clock=lambda: now, is_served=False)
    holder(game, "Bob").claim(targets(game, "Bob")[0], NewEvidence("At the gate"))
    game.set_deadline("2020-01-01", "Cid")
    game.path.rename(served := game.path.with_suffix(".game"))
    poll_only_when_told(page)
    page.goto(Game(served).umpires_link())
    expect(page.locator("#alerts")).to_contain_text("Round 1 ends. It waits for the claims")
    press(page, "Remove them")
    Game(served).set_deadline("2020-01-01", "Eve", "Dee")
    agree(page, "Cid will be out.")
    told(page, "Nothing was done")
    press(page, "Remove them")
    agree(page, "Remove 3 overdue players?")
    told(page, "Cid, Dee and Eve missed the deadline.")
    press(page, "End the round now")
    agree(page, "not counted: 1 claim")
    told(page, "Round 2 began")


def test_a_page_that_has_fallen_behind(page, make):
    game = make(targets=1, rule="inherit")
    ring = ["Bob"]
    while len(ring) < len(NAMES):
        ring += targets(game, ring[-1])
    page.goto(f"/games/{game.path.stem}/umpire#secret={SECRET}")
    page.select_option("[name=killer]", ring[0])
    page.select_option("[name=victim]", ring[1])
    game.kill(ring[3], ring[4])
    poll(page)
    expect(page.locator("#figures")).to_contain_text("7 of 8")
    expect(page.locator("[name=victim]")).to_have_value(ring[1])
    game.kill(ring[3], ring[5])  # It has nothing to do with the kill in the form.
    press(page, "Record")
    told(page, f"{ring[0]} killed {ring[1]}")

    go(page, "History")
    press(page, "Undo the last event")
    unseen = game.kill(ring[3], ring[6]).event
    agree(page, f"{ring[0]} killed {ring[1]}")
    told(page, "Nothing was done")
    expect(page.locator("#figures")).to_contain_text("4 of 8")
    assert last(game) == unseen

    go(page, "Game")
    page.get_by_text("Move everyone's deadline").click()
    page.fill("#deadline [name=when]", "2020-01-01T12:00")
    press(page, "Move")
    expect(page.locator("dialog")).to_contain_text("all 4 players")
    expect(page.locator("dialog")).to_contain_text("That has passed")
    press(page, "Cancel")
    page.context.set_offline(True)
    poll(page)
    expect(page.locator("#behind")).to_contain_text("may be out of date")
    page.context.set_offline(False)
    expect(page.locator("#behind")).to_be_hidden()
    assert last(game) == unseen


def test_a_games_key_is_kept_apart_from_the_servers_secret(page, make):
    game, other = make(title="Ours"), make(title="Theirs")
    own, others = (f"/games/{each.path.stem}/umpire" for each in (game, other))
    page.goto(game.umpires_link())
    go(page, "Game")
    press(page, "Replace it")
    agree(page, "Replace the umpires' link?")
    expect(page.locator("#umpires-link a")).to_be_visible()
    page.goto(others)
    expect(page.locator("#unlock")).to_be_visible()
    page.goto(own)
    expect(page.locator("#figures")).to_be_visible()

    page.goto(f"{others}#secret={SECRET}")
    expect(page.locator("#figures")).to_be_visible()
    game.umpires_link(replace=True)
    page.goto(f"{own}#secret=mistyped")
    expect(page.locator("#figures")).to_be_visible()
    assert page.evaluate("localStorage.secret") == SECRET


def test_what_earlier_pages_kept_in_the_browser_still_counts(page, server, make):
    """Browsers hold these keys, so renaming one needs a migration."""
    game = make(targets=1, sign_up=True)
    own, link = f"/games/{game.path.stem}", game.link("Bob")
    # No real subscription is made, since that would go to the browser's maker.
    page.add_init_script("""
        PushManager.prototype.subscribe = () => new Promise(() => {});
        Object.defineProperty(Notification, "permission", { value: "granted" });""")
    page.goto(f"{own}/join")
    page.evaluate(
        "([key, link]) => sessionStorage.setItem(key, link)", [f"link of {own}/join", link]
    )
    page.reload()
    expect(page.locator("#link")).to_have_text(link)
    for secret in (
        {"secret": SECRET},
        {f"secret:{game.path.stem}": game.umpires_link().split("=")[1]},
    ):
        kept = secret | {f"notifications of {own}/umpire": "yes"}
        page.evaluate("(kept) => (localStorage.clear(), Object.assign(localStorage, kept))", kept)
        page.goto(f"{own}/umpire")
        expect(page.locator("#notifications [data-state=on]")).to_be_visible()


def test_a_draw_asks_for_a_public_value_only_if_it_is_sealed(page, server, make):
    game = make(targets=1, sign_up=True)
    early = server.post(f"{api(game)}/cards", json={}, headers=UMPIRE).json()
    assert (early["code"], "public value" in early["error"]) == ("not_drawn", False)
    game.commit("dice")
    page.goto(game.umpires_link())
    press(page, "Draw")
    expect(page.locator("#draw [name=public]:invalid")).to_be_focused()
    expect(page.locator("dialog")).to_be_hidden()


def test_a_time_in_another_year_shows_its_year(page, make):
    game = make(targets=1)
    game.set_deadline("2020-01-01", "Bob")
    page.goto(game.umpires_link())
    go(page, "Players")
    expect(page.locator("#people li", has_text="overdue")).to_contain_text("1 Jan 2020")
