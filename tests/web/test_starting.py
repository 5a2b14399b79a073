"""How a game begins: its rules, the list of games, and players who sign themselves up."""

import io
import json
import random
import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsing import press
from PIL import Image
from playwright.sync_api import expect
from serving import SECRET, UMPIRE

from ludometry.assassins import Game, new_game
from ludometry.assassins.game.events.people import Entry
from ludometry.assassins.game.notify import sign_up
from ludometry.assassins.game.rules.rules import PRESETS, Rules
from ludometry.assassins.game.storage.file import transaction
from ludometry.core.words import name_key
from ludometry.errors import InputError

SHEET = "Name,Team name,Address\n" + "".join(f"P{n},T{n // 2},Room {n}\n" for n in range(6))


def game_called(server, name):
    return Game(server.log.parent / f"{name}.game")


def make(server, roster=None, **fields):
    files = {"roster": roster} if roster else {"title": (None, "T")}
    return server.post("/api/games", data={"title": "T"} | fields, files=files, headers=UMPIRE)


def made(server, roster=None, **fields):
    reply = make(server, roster, **fields)
    assert reply.status_code == 201, reply.text
    return game_called(server, reply.json()["game"])


def join(server, game, name, photo=None, **fields):
    data = {"name": name, "token": secrets.token_hex(16)} | fields
    files = {"photo": photo} if photo else None
    return server.post(f"/api/games/{game.path.stem}/sign-up", data=data, files=files)


def holder(game, reply):
    return game.as_player(reply.json()["link"].rpartition("/")[2])


def people(game):
    with transaction(game.path) as store:
        return [each for each in store.players() if each.is_person]


def test_a_request_gets_the_released_rules_unless_it_names_others(server):
    assert made(server, "A\nB\nC\nD", opening="hold").rules().settings == Rules().to_dict()
    game = made(server, SHEET, preset="senior", rules='{"quota": 2, "targets": 2}', targets=1)
    assert game.rules().settings == PRESETS["senior"].to_dict() | {"quota": 2}


@pytest.mark.parametrize(("opening", "planned"), [("hold", []), ("sign_up", ["erase"])])
def test_only_a_game_that_had_a_sign_up_is_erased_by_itself(server, opening, planned):
    game = made(server, "A\nB", preset="office", opening=opening)
    game.draw()
    game.kill("A", "B")
    assert [plan.action for plan in game.agenda().next] == planned


def test_an_error_keeps_the_spelling_of_a_files_name(server):
    sent = {"roster": ("class.game", b"\0\1\2" * 99)}
    reply = server.post("/api/rosters", files=sent, headers=UMPIRE).json()
    assert reply["error"].startswith("class.game ")


def test_a_guilds_hunters_see_no_column_if_none_is_chosen(server):
    looked_for = made(server, SHEET, preset="guild", opening="hold")
    none = made(server, SHEET, preset="guild", opening="hold", rules='{"details": []}')
    assert [each.rules().settings["details"] for each in (looked_for, none)] == [["Address"], []]


@pytest.mark.parametrize(
    ("roster", "fields", "field"),
    [
        (None, {}, "roster"),
        ("Seniors\nNora Pike\nOmar Reed\nTess Marsh\nWill Beck", {}, "first_line"),
        (SHEET, {"preset": "rules.yaml"}, "preset"),
        (SHEET, {"rules": "[1]"}, "rules"),
        (SHEET, {"rules": '{"stun_hours": 0}'}, "stun_hours"),
        (SHEET, {"rules": '{"ends": "2020-01-01"}'}, "ends"),
        (SHEET, {"rules": '{"details": ["Adress"]}'}, "details"),
        (SHEET, {"opening": "sign_up", "commit": "a lottery"}, "commit"),
    ],
)
def test_a_game_that_cannot_be_made_names_the_field(server, roster, fields, field):
    reply = make(server, roster, **fields)
    assert (reply.status_code, reply.json()["field"]) == (422, field)


def test_games_are_listed_with_their_state_even_beside_a_damaged_one(server):
    held = made(server, "A\nB", opening="hold", title="Held")
    over = made(server, "A\nB", preset="office")
    over.kill("A", "B")
    archive = f"/api/games/{over.path.stem}/archive"
    assert server.post(archive, json={"archived": True}).status_code == 401
    server.post(archive, json={"archived": True}, headers=UMPIRE)
    damaged = game_called(server, "damaged").path
    damaged.write_text("no game")
    reply = server.get("/api/games", headers=UMPIRE).json()
    damaged.unlink()
    listed = {each.pop("game"): tuple(each.values()) for each in reply["listed"]}
    assert listed[held.path.stem] == ("Held", "not_drawn", 2, [], False)
    assert listed[over.path.stem] == ("T", "over", 1, ["A"], True)
    assert listed["damaged"][1] == "unreadable"


@pytest.mark.parametrize("preset", ["guild", "senior"])
def test_a_name_that_is_taken_makes_a_marked_entry_and_tells_nothing(server, preset):
    game = made(server, preset=preset, opening="sign_up")
    replies = [
        join(server, game, name, email=f"{at}@example.org", pseudonym="Owl")
        for at, name in enumerate(("Ann", " ann", "Ann"))
    ]
    assert {(each.status_code, *each.json()) for each in replies} == {(201, "link")}
    seen = [holder(game, each).briefing().player for each in replies]
    assert [each.id for each in seen] == [each.id for each in people(game)]
    assert [each.name for each in seen] == ["Ann", "ann", "Ann"]
    assert [(*each.members[0][:2], each.pseudonym) for each in people(game)] == [
        ("Ann", "0@example.org", "Owl"),
        ("ann (2)", "1@example.org", "Owl 2"),
        ("Ann (3)", "2@example.org", "Owl 3"),
    ]
    assert len({each.side for each in people(game)}) == 3
    assert "Ann" not in server.get(f"/games/{game.path.stem}/join").text
    join(server, game, "Eve", pseudonym="Ann")
    assert people(game)[-1].pseudonym == "Ann"


def test_only_the_umpire_lets_anyone_into_a_team_that_falls_together(server):
    game = made(server, SHEET, teams="Team name", opening="sign_up")
    before = people(game)
    stranger = holder(game, join(server, game, "Eve", team="t0", email="eve@example.org"))
    *others, eve = people(game)
    assert (others, eve.label, eve.asks_for) == (before, "Eve", "t0")
    assert (stranger.briefing().player.code, stranger.briefing().team.name) == (eve.code, "t0")
    game.edit("Eve", team="T0")
    assert people(game)[0].label == "T0 (P0, P1, Eve)"


def test_a_retry_counts_once_even_after_the_draw_but_gets_no_replaced_link(server):
    game = made(server, "A\nB", preset="office", opening="sign_up")

    def retry(_=None):
        return join(server, game, "Ann", token="a" * 16)

    with ThreadPoolExecutor(4) as pool:
        links = {reply.json()["link"] for reply in pool.map(retry, range(4))}
    game.draw()
    assert {retry().json()["link"]} == links == {game.link("Ann")}
    assert join(server, game, "Late").json()["code"] == "closed"
    assert len(people(game)) == 3
    game.link("Ann", replace=True)
    assert "link" not in retry().json()


def test_a_bad_answer_names_its_field_and_adds_nobody(server):
    game = made(server, opening="sign_up", groups=["Ashby"])
    bad = {"email": "ann@", "team": "Foxes", "group": "Baker", "details": '{"Age": "3"}'}
    for field, value in (bad | {"token": "short", "photo": b"no picture"}).items():
        assert join(server, game, "Ann", **{field: value}).json()["field"] == field
    for name in (" \u200b", "A" * 101):
        assert join(server, game, name).json()["field"] == "name"
    assert people(game) == []


def test_sign_ups_are_bounded_and_one_struck_off_makes_room(tmp_path, monkeypatch):
    monkeypatch.setattr(sign_up, "MOST_SIGN_UPS", 2)
    game = new_game(tmp_path / "g.game", [], sign_up=True)

    def enter(name):
        with game.session.new_event() as turn:
            sign_up.sign_up(turn, Entry(name), "token")

    enter("A")
    enter("B")
    with pytest.raises(InputError, match="is full"):
        enter("C")
    game.remove("A")
    enter("C")


def upload(page, field, content):
    file = {"name": "upload", "mimeType": "text/plain", "buffer": content}
    page.locator(f"[name={field}]").set_input_files(file)


def test_an_umpire_makes_a_senior_game_from_a_file_of_rules_and_a_sheet(page, server):
    page.goto(f"/assassins#secret={SECRET}")
    assert page.locator(".rules-form [name]").count() == len(Rules().to_dict()) - 1  # The preset.
    upload(page, "roster", SHEET.encode())
    press(page, "Read the names")
    expect(page.locator("#preview")).to_contain_text("6 players")
    upload(page, "file", b"preset: senior\nqouta: 2")
    expect(page.locator(".problem")).to_contain_text("line 2")
    upload(page, "file", b"preset: senior\ncalendar: [{at: 2099-05-01, do: round, quota: 3}]")
    expect(page.locator("#preview")).to_contain_text("6 people in 3 teams")
    page.get_by_role("checkbox", name="Address").check()
    page.get_by_text("Adjust the rules", exact=True).click()
    expect(page.locator("[name=overdue]")).to_be_hidden()
    page.locator("[name=stun_hours]").fill("5")
    press(page, "Add to the calendar")
    page.locator("[data-key=at]").last.fill("2099-05-08T08:00")
    for words in ("for 5 hours", "see your Address", "Each team has 1 target"):
        expect(page.locator("#words")).to_contain_text(words)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_label("Hold the draw").check()
    press(page, "Make the game")
    page.wait_for_url("**/umpire")
    game = game_called(server, page.url.split("/")[-2])
    settings = game.rules().settings
    assert [tuple(each.values()) for each in settings["calendar"]] == [
        ("2099-05-01 00:00", "round", "", "", 3),
        ("2099-05-08 08:00", "purge", "", "", None),
    ]
    changes = {"stun_hours": 5, "details": ["Address"]}
    assert settings | {"calendar": []} == PRESETS["senior"].to_dict() | changes
    assert join(server, game, "Eve").json()["code"] == "closed"
    game.draw()


def test_a_guild_opens_a_sign_up_and_a_player_whose_reply_is_lost_joins_once(page, server):
    page.goto(f"/assassins#secret={SECRET}")
    page.get_by_label("Guild").check()
    press(page, "Let players sign themselves up")
    page.locator("[name=title]").fill("<b>Lent")
    page.locator("[name=groups]").fill("Ashby\nBaker\n")
    press(page, "Open the sign-up")
    expect(page.locator("#warnings")).to_contain_text("only this computer can open")
    page.locator("#invitation a").click()
    expect(page.locator("#rules")).to_contain_text("see your Address and Notes")
    game = game_called(server, page.url.split("/")[-2])

    def lose_the_reply(route):
        assert route.fetch().ok
        route.abort()

    page.locator("[name=name]").fill("Ann")
    page.locator("[name=group]").select_option("Baker")
    page.get_by_label("Address", exact=True).fill("Room 1")
    page.route("**/sign-up", lose_the_reply, times=1)
    press(page, "Sign up")
    expect(page.locator(".problem")).to_contain_text("does not answer")
    press(page, "Sign up")
    expect(page.locator("#done")).to_be_visible()
    expect(page.locator("#link")).to_have_text(game.link("Ann"))
    press(page, "Sign up someone else")
    page.locator("[name=name]").fill("Bob")
    Image.new("RGB", (40, 30)).save(photo := io.BytesIO(), "PNG")
    upload(page, "photo", photo.getvalue())
    press(page, "Sign up")
    expect(page.locator("#done")).to_be_visible()
    page.reload()
    expect(page).to_have_url(game.link("Bob"))
    ann, bob = people(game)
    assert (ann.group_name, ann.details) == ("Baker", (("Address", "Room 1"),))
    own = game.as_player(game.link("Bob").rpartition("/")[2])
    assert Image.open(io.BytesIO(own.photo_of_player(bob.id))).format == "JPEG"

    page.goto("/assassins")
    expect(page.locator("#current li", has_text="<b>Lent")).to_contain_text("open, 2 so far")
    press(page, "Archive <b>Lent")
    expect(page.locator("#current")).not_to_contain_text("Lent")
    page.locator("#archive summary").click()
    press(page, "Bring back <b>Lent")
    expect(page.locator("#current")).to_contain_text("<b>Lent")


def paste(page, names="Ann\nBob\nCid\nDee\nEve"):
    page.locator("[name=pasted]").fill(names)
    press(page, "Read the names")


def test_a_guilds_sheet_has_its_hunters_columns_ticked_and_no_empty_one_shown(page):
    page.goto(f"/assassins#secret={SECRET}")
    upload(page, "roster", SHEET.replace("Team name", "Dietary notes").encode())
    expect(page.locator("#preview th")).to_have_text(["Name"])
    ticked = page.locator("#for-hunters label:has(:checked)")
    expect(ticked).to_have_count(0)
    page.get_by_label("Guild").check()
    expect(ticked).to_have_text(["Address"])
    expect(page.locator("#words")).to_contain_text("see your Address.")


def test_the_preview_shows_groups_and_exclusions_and_the_game_keeps_to_them(page, server):
    houses = ["Chateau Nord", "Château Nord", "Château Nord", "Mill", "Mill", "", ""]
    rows = [f"P{at},{house},{'P6' * (at == 5)}" for at, house in enumerate(houses)]
    page.goto(f"/assassins#secret={SECRET}")
    page.get_by_label("Office").check()
    upload(page, "roster", "\n".join(["Name,House,Not", *rows]).encode())
    pairs = page.locator("#preview details", has_text="1 pair")
    expect(pairs.locator("td")).to_have_text(["P5", "P6"])
    page.locator("#role-2").select_option("Not used")
    expect(pairs).to_have_count(0)
    page.locator("#role-2").select_option("Names to avoid")
    expect(pairs).to_have_count(1)
    page.locator("[name=apart]").select_option("House")
    groups = page.locator("#preview details", has_text="2 groups").locator("td")
    expect(groups).to_have_text(["Château Nord", "3", "Chateau Nord", "Mill", "2", ""])
    press(page, "Start the game")
    page.wait_for_url("**/umpire")
    made = people(game_called(server, page.url.split("/")[-2]))
    assert [each.group_name for each in made[:3]] == ["Château Nord"] * 3
    assert (made[5].avoids, made[6].avoids) == ((6,), (5,))


def test_the_pages_rule_for_names_is_the_librarys(page):
    letters = [chr(code) for code in (*range(0x250), *range(0x370, 0x530), *range(0x1E00, 0x2070))]
    letters = [each for each in letters if unicodedata.category(each) != "Cn"]
    pieces = [*"aZ1-_.,!? '’ßİıøŁ+éＣ１李がйΣς٣\u0301\u200b\u00a0\ufb01²Ⅳ", "राम", "김", "🎯"]
    dice = random.Random(1)
    names = [f"a{each}1" for each in letters] + letters
    names += ["".join(dice.choices(pieces, k=dice.randint(1, 6))) for _ in range(3000)]
    page.goto("/")
    keys = page.evaluate(
        """async (names) => JSON.stringify(
             JSON.parse(names).map((await import("/static/shared/names.js")).nameKey))""",
        json.dumps(names),
    )
    pairs = zip(names, json.loads(keys), strict=True)
    assert [(name, key) for name, key in pairs if key != name_key(name)] == []


def test_after_back_the_rules_are_those_of_the_kind_that_is_ticked(page):
    page.goto(f"/assassins#secret={SECRET}")
    page.get_by_label("Office").check()
    paste(page)
    press(page, "Start the game")
    page.wait_for_url("**/umpire")
    page.go_back()
    paste(page)
    expect(page.locator("#words")).to_contain_text("You have")
    is_office = page.get_by_label("Office").is_checked()
    assert ("You have 1 target" in page.inner_text("#words")) == is_office


def test_a_game_whose_reply_is_lost_is_listed_before_it_is_made_again(page):
    def lose_the_reply(route):
        assert route.fetch().ok
        route.abort()

    page.goto(f"/assassins#secret={SECRET}")
    page.get_by_label("Office").check()
    paste(page)
    page.locator("[name=title]").fill("Made in a tunnel")
    page.route("**/api/games", lose_the_reply, times=1)
    press(page, "Start the game")
    expect(page.locator(".problem")).to_contain_text('look under "Your games"')
    expect(page.locator("#current")).to_contain_text("Made in a tunnel")
