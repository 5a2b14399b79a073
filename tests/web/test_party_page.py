"""The party page on phones, from a sub-folder of a plain host."""

import io
import json
import random
import re
from contextlib import ExitStack

import numpy as np
import pytest
import segno
from browsing import downloaded, fits, press
from hack_site import afresh, hosting, visiting
from PIL import Image
from playwright.sync_api import expect
from support import DATA
from zxingcpp import read_barcodes

from ludometry.web.static_site import HACK, write_all_sites, write_site

SAMPLES = json.loads((DATA / "party-links-1.json").read_text(encoding="utf-8"))
NAMES = ["<b>Ada</b>", "{Zoë}", "李雷", "مريم", "=1+1", "Ægir Þórsson", "Irene Adler", "Jo March"]
NAMES += ["Phileas Fogg", "Jane Eyre", "Abraham Van Helsing", "Elizabeth Bennet"]


@pytest.fixture(scope="module")
def www(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www")
    write_all_sites(folder / "games")
    return folder


@pytest.fixture(scope="module")
def url(www):
    with hosting(www) as host:
        yield f"{host.url}/games/party/"


def link_in(page, label):
    return re.search(r"http\S+$", page.get_by_role("textbox", name=label).input_value())[0]


def photographed(code):
    return read_barcodes(Image.open(io.BytesIO(code.screenshot())))[0].text


def open_link(page, link):
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("h1")).to_be_visible()


def paste(page, text):
    page.get_by_label("Or paste a link").fill(text)
    press(page, "Open")


def shown(page):
    """Give the targets that are on show."""
    page.get_by_role("button", name="Hide").or_(page.get_by_text("You have won!")).wait_for()
    return page.locator("#targets bdi").all_inner_texts()


def targets(page):
    press(page, "Show my targets")
    return shown(page)


def outcome(page):
    return page.locator("[data-outcome]").first.get_attribute("data-outcome")


def test_the_site_is_small_and_the_app_serves_the_same_files(cli, tmp_path, server):
    size, site = cli.json("site public")["bytes"], tmp_path / "public"
    assert cli.json("site public")["bytes"] == size <= 2_000_000
    cli.json("hack site alone")
    assert (site / "hack/offline.js").read_bytes() == (tmp_path / "alone/offline.js").read_bytes()
    for name in ("", "offline.js", "static/party/material.js"):
        written = site / "party" / (name or "index.html")
        assert server.get(f"/party/{name}").content == written.read_bytes()
    assert server.get("/party").headers["location"] == "party/"


@pytest.mark.parametrize("name", ["index.html", "party/index.html"])
def test_another_sites_page_is_not_overwritten(cli, write, tmp_path, name):
    mine = write("My own page", f"blog/{name}")
    cli.refusal("site blog")
    assert list((tmp_path / "blog").rglob("*.*")) == [mine]
    assert mine.read_text() == "My own page"


def test_a_host_deals_and_keeps_track_without_seeing_a_target(browser, url):
    with visiting(browser, url) as page:
        page.get_by_label("Who plays?").fill("Ada\nBo\nCy\nDi\nada")
        press(page, "Keep some people apart")
        for name in ("Ada", "Bo"):
            page.get_by_role("checkbox", name=name, exact=True).check()
        press(page, "Deal 5 cards")
        expect(page.locator("[name=names]")).to_have_attribute("aria-invalid", "true")
        page.get_by_label("Who plays?").fill("Ada\nBo\nCy\nDi\nEve")
        page.reload()
        press(page, "Deal 5 cards")
        expect(page.locator("#problem")).to_contain_text("It works with 1 target each")
        page.get_by_label("Targets each").select_option("1")
        press(page, "Deal 5 cards")
        press(page, "Hand out one by one")
        own = link_in(page, "Their link")
        assert photographed(page.locator(".qr")) == own
        assert not re.search(r"\b(Bo|Cy|Di|Eve)\b", page.locator("main").inner_text())
        press(page, "Given, next")
        expect(page.locator("h1")).to_have_text("Bo")
        page.reload()
        press(page, "List")
        expect(page.get_by_role("checkbox", checked=True)).to_have_accessible_name("Ada")
        page.get_by_text("Save or delete this deal").click()
        saved = downloaded(page, "Save the links").read_text(encoding="utf-8")
        open_link(afresh(page, "about:blank"), url)
        paste(page, saved)
        press(page, "Card: Ada")
        assert link_in(page, "Their link") == own
        press(page, "This is me")
        assert targets(page) in (["Cy"], ["Di"], ["Eve"])


def test_a_deal_with_a_typo_does_not_come_back_after_the_right_one(browser, url):
    with visiting(browser, url) as page:
        page.get_by_label("Who plays?").fill("Ada\nBo\nYc")
        press(page, "Deal 3 cards")
        press(page, "Deal a new game")
        page.get_by_label("Who plays?").fill("Ada\nBo\nCy")
        press(page, "Deal 3 cards")
        press(page, "Hand out one by one")
        for name, step in (("Ada", "Given, next"), ("Bo", "Given, next"), ("Cy", "This is me")):
            expect(page.locator("h1")).to_have_text(name)
            press(page, step)
        targets(page)
        open_link(page, url)
        assert page.locator("h1").inner_text() == "Cy"
        press(page, "Earlier deal for 3 players")
        expect(page.get_by_role("checkbox", name="Yc")).to_be_visible()


def test_a_write_outlasts_the_page_that_made_it(browser, www, url):
    (www / "games/party/blank.html").write_text("<p>")
    with visiting(browser, url + "blank.html") as page:
        kept = page.evaluate(
            """async () => {
              const frame = document.body.appendChild(document.createElement("iframe"));
              await new Promise((onload) => Object.assign(frame, { onload, src: "blank.html" }));
              const memory = "import('./static/shared/memory.js')";
              const { remember } = await frame.contentWindow.eval(memory);
              await remember("last", "type");
              remember("last", "typed");
              frame.remove();
              const next = await eval(memory);
              const found = await next.recall("last");
              await next.remember("last", "typed on");
              return [found, await next.recall("last"), localStorage.length];
            }"""
        )
    assert kept == ["typed", "typed on", 0]


def test_what_version_1_of_the_page_kept_opens_whole(browser, url):
    kept = json.loads((DATA / "party-page-1.json").read_text(encoding="utf-8"))
    with visiting(browser, url + "static/logo.svg") as page:
        page.evaluate(
            """async (kept) => {
              const { remember } = await import("./shared/memory.js");
              for (const entry of Object.entries(kept)) await remember(...entry);
            }""",
            kept,
        )
        open_link(page, url)
        expect(page.get_by_role("checkbox", checked=True)).to_have_accessible_name("Ann")
        press(page, "Card: Dee")
        assert link_in(page, "Their link") == url + kept["party"]["deals"][0]["cards"][3]
        press(page, "Card of Ada")
        press(page, "Yes, take their targets")  # The message that waited behind it counts too.
        assert shown(page) == ["Zoë", "Eve", "Fitz"]
        press(page, "Deal a new game")
        expect(page.get_by_label("Who plays?")).to_have_value("Ann\nBob\nCid\nDee")
        expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)


def test_links_that_a_camera_opens_in_fresh_tabs_reach_the_card(browser, url):
    with visiting(browser, url + SAMPLES["hand_over"]) as first:
        assert link_in(first, "This link") == url + SAMPLES["hand_over"]
        paste(first, SAMPLES["card"])
        press(first, "Yes, take their targets")
        assert shown(first) == ["Zoë", "李雷"]
        second = first.context.new_page()
        open_link(second, url + SAMPLES["leaving"])
        assert outcome(second) == "inherited"
        assert "Fitz" not in second.content()
        paste(first, SAMPLES["out"])
        assert outcome(first) == "crossed_off"
        assert targets(first) == ["Eve", "Fitz"]
        second.goto(url + SAMPLES["card"][:-9])
        expect(second.get_by_role("alert")).to_have_attribute("data-outcome", "damaged")


@pytest.mark.long
def test_the_pages_own_scanner_reads_a_hand_over_from_the_camera(launch, url, tmp_path):
    code = segno.make_qr(url + SAMPLES["hand_over"], error="l", mask=2, boost_error=False)
    frame = Image.new("RGB", (1280, 720), (90, 90, 90))
    shown_code = Image.fromarray(220 - 180 * np.uint8([*code.matrix_iter(8)]))
    frame.paste(shown_code.resize((500, 500), Image.Resampling.BILINEAR), (400, 110))
    film = tmp_path / "camera.mjpeg"
    frame.save(film, "JPEG", quality=95)
    faked = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    with visiting(launch(*faked), url + SAMPLES["card"], permissions=["camera"]) as page:
        press(page, "Scan a code")
        press(page, "Yes, take their targets")
        assert shown(page) == ["Zoë", "李雷"]
        assert not page.evaluate("document.querySelector('video').srcObject.active")


def go_out(page, how):
    """Give the player's message for the group."""
    press(page, how)
    return link_in(page, "Your message for the group")


@pytest.mark.long
def test_twelve_play_to_a_winner_offline_with_a_drop_out_and_a_wiped_phone(browser, www):
    dice = random.Random(1)
    with ExitStack() as stack:
        with hosting(www) as host:
            url, phones = f"{host.url}/games/party/", {}
            for name in NAMES:
                phones[name] = stack.enter_context(visiting(browser, url, service_workers="allow"))
                expect(phones[name].locator("#offline")).to_be_visible()
        assert not any("#" in each or "?" in each for each in host.requests)

        dealer, links = phones[NAMES[-1]], {}
        dealer.reload()  # The host is gone.
        dealer.get_by_label("Who plays?").fill("\n".join(NAMES))
        dealer.get_by_label("Targets each").select_option("3")
        press(dealer, "Deal 12 cards")
        press(dealer, "Hand out one by one")
        for name in NAMES:
            expect(dealer.locator("h1")).to_have_text(name)
            links[name] = link_in(dealer, "Their link")
            assert fits(dealer)
            press(dealer, "This is me" if name == NAMES[-1] else "Given, next")
        assert max(map(len, links.values())) <= 300
        hunts = {}  # What each card should show, kept by the plain rules.
        for name, page in phones.items():
            if page is not dealer:
                open_link(page, links[name])
            hunts[name] = set(targets(page))
            expect(page.locator("h1")).to_have_text(name)
        assert {len(own) for own in hunts.values()} == {3}

        chat, hand_overs = [], {name: [] for name in NAMES}

        def put_out(victim, heirs):
            """The victim's hunters catch up with the chat. The rest miss the message."""
            passed = hunts.pop(victim)
            for name in [name for name, own in hunts.items() if victim in own or len(hunts) == 1]:
                gained = passed & hunts.keys() if name in heirs else set()
                hunts[name] = (hunts[name] | gained) - {name, victim}
                if phones[name].get_by_text("You have won!").count():
                    continue
                paste(phones[name], "\n".join(chat))
                outcome(phones[name])
                assert len(hunts) == 1 or set(targets(phones[name])) == hunts[name]
                assert fits(phones[name])

        while len(hunts) > 1:
            killer = dice.choice(sorted(hunts))
            victim = dice.choice(sorted(hunts[killer] or hunts.keys() - {killer}))
            if victim in hunts[killer] and len(hunts) != 9:
                chat.append(go_out(phones[victim], "My hunter killed me"))
                hand_overs[killer].append(link_in(phones[victim], "Your hand-over's link"))
                paste(phones[killer], hand_overs[killer][-1])
                press(phones[killer], "Yes, take their targets")
                shown(phones[killer])
                put_out(victim, [killer])
            else:
                how = "I am leaving the game" if hunts[killer] else "An outlaw killed me"
                chat.append(go_out(phones[victim], how))
                put_out(victim, [name for name, own in hunts.items() if victim in own])
            if len(hunts) == 10:
                wiped, page = phones[killer].url, phones[killer]
                open_link(afresh(page, "about:blank"), wiped)
                assert set(targets(page)) == hunts[killer]
                open_link(afresh(page, "about:blank"), links[killer])
                assert len(targets(page)) == 3
                paste(page, "\n".join([*reversed(hand_overs[killer]), *chat]))
                outcome(page)
                while page.get_by_text("Did you kill").count():
                    question = page.get_by_text("Did you kill").inner_text()
                    press(page, "Yes, take their targets")
                    expect(page.get_by_text(question)).to_have_count(0)
                assert set(shown(page)) == hunts[killer]
        expect(phones[min(hunts)].get_by_text("You have won!")).to_be_visible()
        won = [name for name, page in phones.items() if page.get_by_text("You have won!").count()]
        assert won == list(hunts)


@pytest.mark.long
def test_a_phone_that_had_the_hacking_page_at_the_top_gets_the_whole_site(browser, tmp_path):
    write_site(tmp_path, HACK)
    with hosting(tmp_path) as host, visiting(browser, host.url, service_workers="allow") as page:
        expect(page.locator("#offline")).to_be_visible()
        write_all_sites(tmp_path)
        page.reload()
        expect(page.get_by_role("link", name="Deal a game")).to_be_visible()
        host.shutdown()
        host.server_close()
        page.get_by_role("link", name="Hack one").click()
        expect(page.locator("#offline")).to_be_visible()
