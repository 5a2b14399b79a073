"""What players and the public see and do, and what they must never see."""

import base64
import io
import json
import re
import secrets

import pytest
from browsing import press
from PIL import ExifTags, Image
from playwright.sync_api import expect
from support import source

from ludometry.assassins import Game, new_game, read_roster, verify_draw
from ludometry.assassins.game.notify.briefings import live_briefings
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.file import transaction

NAMES = [f"{first} Moor" for first in ("Ann", "Bob", "Cid", "Dee", "Eve", "Fay", "Gus", "Zoë")]


def photo_with_a_place():
    exif, out = Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52.0, 12.0, 19.0)
    Image.new("RGB", (1600, 1200), "teal").save(out, "JPEG", exif=exif)
    return out.getvalue()


class Hosted:
    """A game on the server, in which each player has a room and a photo."""

    def __init__(self, server, preset, **options):
        rows = [
            f"{name},Pair {at // 2},Room {at}{at}{at} <b> https://example.org/{at}"
            for at, name in enumerate(NAMES)
        ]
        self.server, name = server, f"g{secrets.token_hex(4)}"
        self.page, self.public = f"/games/{name}", f"/api/games/{name}/public"
        self.game: Game = new_game(
            server.log.parent / f"{name}.game",
            read_roster(source("\n".join(["Name,Team,Room", *rows]))),
            preset=preset,
            **{"targets": 1, "details": ["Room"], "seed": 1, "timezone": "UTC"} | options,
        )
        self.game.set_site(str(server.base_url))
        with transaction(self.game.path, writing=True) as store:
            for person in store.players():
                store.photos.put(of_player(person.id), f"face of {person.name}".encode())

    def link(self, name):
        return self.game.link(name)

    def api(self, name):
        return self.link(name).replace("/games/", "/api/games/").replace("/p/", "/players/")

    def own(self, name):
        return self.server.get(self.api(name)).json()

    def target_of(self, name):
        return self.own(name)["quarries"][0]["name"]

    def hunter_of(self, name):
        return next(each for each in NAMES if name in self.own(each)["targets"])

    def report(self, name, code):
        return self.server.post(f"{self.api(name)}/kills", json={"code": code})

    def claim(self, name, victim, photo=None, **fields):
        files = {"photo": ("hit.jpg", photo)} if photo else None
        data = {"victim": victim} | fields
        return self.server.post(f"{self.api(name)}/claims", data=data, files=files)

    def answer(self, name, claim, action, **fields):
        address = f"{self.api(name)}/claims/{claim['number']}"
        return self.server.post(address, json={"action": action} | fields)


ANN = NAMES[0]


@pytest.mark.parametrize("preset", ["senior", "guild"])
def test_nobody_is_shown_anothers_targets_details_code_link_or_photos(server, preset):
    hosted = Hosted(server, preset)
    victim = hosted.target_of(ANN)
    claim = hosted.claim(ANN, victim, photo_with_a_place(), note="By the fountain").json()
    hosted.answer(victim, claim, "dispute", text="I was indoors")
    stalker = next(name for name in NAMES if name not in (ANN, victim, NAMES[1]))
    hosted.claim(stalker, hosted.target_of(stalker), note="A near miss", attempt=True)
    briefings = {each.player.name: each for each in live_briefings(hosted.game.path)}
    everyones = server.get(hosted.page).text + server.get(hosted.public).text
    assert not re.search("Moor|Pair |Room [0-9]|fountain|indoors|near miss", everyones)

    for name, own in briefings.items():
        api = hosted.api(name)
        shown = server.get(own.link).text + server.get(api).text + hosted.report(name, "X").text
        hunted = {quarry.name for quarry in own.quarries}
        party = {ANN, victim} if name in (ANN, victim) else set()
        known = {name, *hunted, *party, *dict(own.team.mates)}
        assert {each for each in NAMES if each in shown} == known
        assert {each for at, each in enumerate(NAMES) if f"Room {at}" in shown} == hunted
        assert ("fountain" in shown, "indoors" in shown) == (bool(party), name == victim)
        assert ("near miss" in shown) == (name == stalker and preset == "guild")
        photo = server.get(f"{api}/claims/{claim['number']}/photo")
        assert photo.status_code == (200 if party else 404)
        for other, theirs in briefings.items():
            face = server.get(f"{api}/photos/{theirs.player.id}")
            assert face.is_success == (other in {name, *hunted})
            if other != name:
                key = theirs.link.rpartition("/")[2]
                assert not any(each in shown + everyones for each in (theirs.player.code, key))
                assert not theirs.player.pseudonym or theirs.player.pseudonym not in shown


def test_a_photo_loses_its_place_and_a_strangers_is_not_even_read(server):
    hosted, original = Hosted(server, "guild"), photo_with_a_place()
    assert Image.open(io.BytesIO(original)).getexif().get_ifd(ExifTags.IFD.GPSInfo)
    victim = hosted.target_of(ANN)
    hosted.claim(ANN, victim, original)
    kept = server.get(f"{hosted.api(ANN)}/claims/1/photo").content
    assert (dict(Image.open(io.BytesIO(kept)).getexif()), b"Exif" in kept) == ({}, False)
    assert hosted.claim(ANN, victim, b"no picture").json()["field"] == "photo"
    stranger = server.post(
        f"{hosted.api(ANN)}x/claims", data={"victim": victim}, files={"photo": ("a", b"no picture")}
    )
    assert stranger.status_code == 404


def test_only_a_code_that_is_nobodys_counts_towards_the_wait(server):
    hosted = Hosted(server, "office")
    victim, hunter = hosted.target_of(ANN), hosted.hunter_of(ANN)
    bystander = hosted.hunter_of(hunter)
    own, code, bystanders = (hosted.own(name)["code"] for name in (ANN, victim, bystander))
    hosted.game.pause()
    assert {hosted.report(ANN, code).json()["code"] for _ in range(6)} == {"paused"}
    hosted.game.resume()
    assert {hosted.report(ANN, each).status_code for each in [own, bystanders] * 6} == {422}
    replies = [hosted.report(ANN, code).json() for _ in range(7)]
    assert [reply["repeated"] for reply in replies] == [False] + [True] * 6
    assert hosted.own(ANN)["kills"] == 1
    assert [hosted.report(ANN, "AAA-AAA").status_code for _ in range(6)] == [422] * 5 + [429]


def test_a_player_is_told_that_they_are_overdue_and_so_is_everyone(server):
    hosted = Hosted(server, "guild")
    hosted.game.set_deadline("2020-01-01", ANN)
    hosted.game.bounty(NAMES[1], points=2)
    assert "You are overdue: your deadline was Wed 1 Jan 2020" in server.get(hosted.link(ANN)).text
    assert server.get(hosted.public).json()["open_targets"] == [
        {"name": ANN, "why": "overdue", "bounty": 0},
        {"name": NAMES[1], "why": "bounty", "bounty": 2},
    ]
    hosted.game.kill(ANN, NAMES[1])
    leader = server.get(hosted.public).json()["leaderboard"][0]
    assert (leader["kills"], leader["points"], hosted.own(ANN)["overdue"]) == (1, 3, False)


@pytest.mark.parametrize("is_named", [True, False])
def test_everyone_learns_who_won_and_only_then_sees_the_proof(server, tmp_path, is_named):
    hosted = Hosted(
        server, {"name-winner": is_named, "pseudonyms": True}, commit="Friday's lottery"
    )
    hosted.game.draw("4 8 15")
    draw = {"source": "Friday's lottery", "public": "4 8 15", "proof": None}
    assert server.get(hosted.public).json()["draw"] == draw
    assert "proof.json" not in server.get(hosted.page).text
    hosted.game.remove(*NAMES[1:])
    winner = ANN if is_named else hosted.own(ANN)["pseudonym"]
    public, page = server.get(hosted.public).json(), server.get(hosted.page).text
    assert public["winner"] == winner
    assert f"{winner} has won" in page
    assert f"{winner} has won" in server.get(hosted.link(NAMES[1])).text
    assert winner in [each["name"] for each in public["leaderboard"]]
    saved = base64.b64decode(re.search('json;base64,([^"]+)', page)[1])
    assert json.loads(saved) == public["draw"]["proof"]
    assert b"Moor" not in saved
    (tmp_path / "proof.json").write_bytes(saved)
    verify_draw(tmp_path / "proof.json", commitment=public["commitment"], public="4 8 15")


def test_the_public_page_leads_to_the_sign_up_while_that_is_open(server):
    hosted = Hosted(server, "office", sign_up=True)
    assert f'href="{hosted.page}/join"' in server.get(hosted.page).text
    assert "not drawn yet" in server.get(hosted.link(ANN)).text
    hosted.game.draw()
    assert "/join" not in server.get(hosted.page).text


def look_again(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_a_players_month_in_a_browser(page, server):
    hosted = Hosted(server, "guild", commit="Friday's lottery")
    game, main = hosted.game, page.locator("main")
    page.goto(hosted.link(ANN))
    expect(main).to_contain_text("not drawn yet")
    game.draw("4 8 15")
    look_again(page)
    first = hosted.target_of(ANN)
    expect(page.locator(".targets li")).to_contain_text(f"Room {str(NAMES.index(first)) * 3} <b>")
    expect(page.locator(".targets dd a")).to_have_attribute(
        "href", re.compile("^https://example.org")
    )

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/kills", lose_the_reply, times=1)
    page.locator("[name=code]").fill(hosted.own(first)["code"])
    press(page, "Report")
    expect(page.locator("#problem")).to_contain_text("does not answer")
    page.locator("[name=code]").press("Enter")
    expect(page.locator("#news")).to_have_text(f"Recorded already: {first} is out.")

    page.get_by_text("No code?").click()
    page.locator("[name=note]").fill("With a spoon")
    page.locator("[name=photo]").set_input_files(
        {"name": "hit.jpg", "mimeType": "image/jpeg", "buffer": photo_with_a_place()}
    )
    gone = hosted.target_of(ANN)
    game.remove(gone)
    look_again(page)
    expect(page.locator(".latest")).to_contain_text(f"Your target {gone} is out.")
    expect(page.locator("[name=note]")).to_be_focused()
    press(page, hosted.target_of(ANN))
    page.get_by_role("button", name="Send", exact=True).dblclick()
    expect(page.locator("[data-claim]")).to_contain_text("With a spoon")
    assert [claim.has_photo for claim in game.claims().claims] == [True]
    press(page, "Withdraw it")
    expect(page.locator("[data-claim]")).to_have_count(0)

    hunter = hosted.hunter_of(ANN)
    hosted.claim(hunter, ANN, note="At the gate")
    look_again(page)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Yes, I was hit")
    expect(page.locator("#state")).to_contain_text(f"{hunter} killed you on")
    expect(page.locator(".targets, [name=code]")).to_have_count(0)
    page.get_by_text("Dispute this kill").click()
    page.locator("#contest textarea").fill("The gate is out of bounds")
    press(page, "Send to the umpire")
    expect(main).to_contain_text("The kill stands until the umpire decides.")

    game.remove(
        *(each.name for each in game.status().players if each.alive and each.name != hunter)
    )
    look_again(page)
    expect(main).to_contain_text(f"{hunter} has won.")
    for field, value in {"commitment": game.results().commitment, "public": "4 8 16"}.items():
        page.locator(f"[name={field}]").fill(value)
    press(page, "Check")
    expect(page.locator("#problem")).to_contain_text("NOT verified")
    page.locator("[name=public]").fill("4 8 15")
    page.locator("[name=public]").press("Enter")
    expect(page.locator("#checked")).to_contain_text("redid the draw, and got the same targets")
    expect(page.locator("#checked")).to_contain_text(f"First targets of {ANN}: {first}.")
    page.get_by_text("Leaderboard and news").click()
    page.locator("#tree img").scroll_into_view_if_needed()
    expect(page.locator("#tree img")).not_to_have_js_property("naturalWidth", 0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_refusal_is_told_even_if_its_form_has_gone(page, server):
    hosted = Hosted(server, "guild")
    claim = hosted.claim(hosted.hunter_of(ANN), ANN, note="At the gate").json()
    page.goto(hosted.link(ANN))
    hosted.answer(ANN, claim, "confirm")  # In another tab.
    press(page, "No, I dispute it")
    expect(page.locator("#state")).to_contain_text("You are out.")
    expect(page.locator("#top .problem")).to_contain_text("approved already")
