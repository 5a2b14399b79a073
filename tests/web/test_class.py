"""A class plays from one link, on its phones and with no mail, and is then erased."""

import json
import os
import socket
import threading
import time
from pathlib import Path

import pytest
import uvicorn
from browsing import fits, press
from phoning import LOOPBACK, Phone, Service
from playwright.sync_api import expect
from serving import SECRET

from ludometry.web.app import create_app

pytestmark = pytest.mark.long
TEAMS = 15
# A real subscription would go to the browser's maker.
SUBSCRIBING = """
PushManager.prototype.subscribe = PushManager.prototype.getSubscription = async () => (%s);
"""


@pytest.fixture
def site(tmp_path):
    """This server runs in a thread, so that it can be told to push to a stand-in."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        app = create_app(tmp_path, SECRET, has_tools=False)
        app.state.site.push_services = LOOPBACK
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        yield address
        server.should_exit = True
        thread.join()


@pytest.fixture
def new_phone(browser):
    tabs, faults = [], []

    def new_phone(pushed=None):
        tabs.append(tab := browser.new_context(viewport={"width": 360, "height": 740}))
        if pushed:
            tab.grant_permissions(["notifications"])
            tab.add_init_script(SUBSCRIBING % json.dumps(pushed.subscription))
        page = tab.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield new_phone
    for tab in tabs:
        tab.close()
    assert faults == []


class Classmates:
    """One tab stands for many phones, which is quicker. Each has its cookies, and nothing else."""

    def __init__(self, page):
        self._page, self._cookies, self._holder = page, {}, None

    def phone_of(self, name):
        tab = self._page.context
        if self._holder:
            self._page.evaluate("sessionStorage.clear(), localStorage.clear()")
        self._cookies[self._holder], self._holder = tab.cookies(), name
        tab.clear_cookies()
        tab.add_cookies(self._cookies.get(name, []))
        return self._page


def look(page, name):
    assert fits(page)
    if folder := os.environ.get("LUDOMETRY_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def sign_up(page, link, name, team=""):
    page.goto(link)
    page.locator("[name=name]").fill(name)
    if team:
        page.locator("[name=team]").fill(team)
    press(page, "Sign up")
    page.get_by_role("link", name="Open my page").click()
    expect(page.locator("h1")).to_contain_text(name)
    expect(page.locator("#notifications")).to_be_visible()  # So its script has run.


def confirm(umpire, button, yes):
    press(umpire, button)
    press(umpire.locator("#asking"), yes)


def until(read):
    for _ in range(1200):
        if found := read():
            return found
        time.sleep(0.05)
    raise AssertionError("nothing came")


def open_the_sign_up(umpire, site):
    umpire.goto(f"{site}/assassins#secret={SECRET}")
    umpire.locator("[value=senior]").check()
    press(umpire, "Let players sign themselves up")
    press(umpire, "Open the sign-up")
    link = umpire.locator("#invitation a[href]").inner_text()
    umpire.locator("#onward").click()
    return link


def test_a_class_of_30_plays_from_one_link_and_is_erased(site, new_phone, tmp_path):
    with Service() as service:
        umpires, pushed = Phone(service), Phone(service)
        link = open_the_sign_up(umpire := new_phone(umpires), site)
        press(umpire, "Switch notifications on")
        expect(umpire.get_by_text("Notifications are on.")).to_be_visible()
        press(umpire.locator("#join-address"), "QR code")
        expect(umpire.locator(".qr-code")).to_be_visible()
        look(umpire, "umpire")

        others, own = Classmates(new_phone()), new_phone(pushed)
        for team in range(TEAMS):
            first, mate = f"Pupil {team}x", f"Pupil {team}y"
            sign_up(page := others.phone_of(first) if team else own, link, first, f"Team {team}")
            invitation = page.locator("#invitation").inner_text()
            sign_up(page := others.phone_of(mate), invitation if team else link, mate)
            if not team:  # They had signed up alone before the invitation came.
                page.goto(invitation)
                look(page, "invited")
                press(page, "Play with Team 0")
            expect(page.locator("#team")).to_contain_text(first)
        press(own, "Switch notifications on")
        expect(own.get_by_text("Notifications are on.")).to_be_visible()
        own.get_by_text("Change phones").click()
        look(own, "waiting")

        # Someone moves to a new phone, and on the old one a prankster types a classmate's name.
        (page := others.phone_of("Pupil 1x")).goto(link)
        own_link = page.url
        page.get_by_text("Change phones").click()
        press(page, "Sign out")
        expect(page.locator("#join")).to_be_visible()
        sign_up(page, link, "Pupil 2x")
        expect(page.locator("#team")).not_to_contain_text("Pupil 2y")
        page.get_by_text("What is kept of you").click()
        press(page, "Ask to be forgotten")
        expect(page.locator("#news")).to_contain_text("has been asked")
        assert until(umpires.texts) == ["A player asks to be forgotten."]
        page.context.clear_cookies()
        page.goto(own_link)
        umpire.reload()
        confirm(umpire, "Forget them", "Forget them")
        expect(umpire.locator("#entered")).to_contain_text("30 players")
        confirm(umpire, "Draw", "Draw")
        assert until(pushed.texts)[0].startswith("You have new targets.")

        own.goto(link)
        look(own, "playing")
        while own.locator(".targets li").count():
            victim = own.locator(".targets li").first.inner_text().splitlines()[0]
            (page := others.phone_of(victim)).goto(link)
            own.locator("[name=code]").fill(page.locator(".code").text_content())
            press(own.locator("#report"), "Report")
            expect(own.locator("#news")).to_contain_text(victim)
            umpire.evaluate("dispatchEvent(new Event('online'))")  # Sooner than its next poll.
            press(umpire.locator("#claims"), "Approve")
            expect(umpire.locator("#claims")).to_be_empty()
            own.reload()
        expect(own.locator("#state")).to_contain_text("your team has won")
        look(own, "won")

    umpire.get_by_role("link", name="Game", exact=True).click()
    confirm(umpire, "Erase contact details and photos", "Erase")
    expect(umpire.locator("#toast")).to_contain_text("were erased")
    look(umpire, "erased")
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(pushed.path.encode() in file.read_bytes() for file in files)
    confirm(umpire, "Delete the game", "Delete the game")
    expect(umpire.get_by_text("The game has been deleted.")).to_be_visible()
    assert not any(b"Pupil" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert own.goto(link).status == 404


def test_the_page_installs_and_its_worker_shows_a_push(site, new_phone):
    link = open_the_sign_up(new_phone(), site)
    with Service() as service:
        sign_up(page := new_phone(Phone(service)), link, "Nora")
        tools = page.context.new_cdp_session(page)
        registrations = []
        tools.on(
            "ServiceWorker.workerRegistrationUpdated",
            lambda it: registrations.extend(it["registrations"]),
        )
        tools.send("ServiceWorker.enable")
        press(page, "Switch notifications on")
        expect(page.get_by_text("Notifications are on.")).to_be_visible()
    errors = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in errors} <= {"in-incognito"}
    assert site + json.loads(tools.send("Page.getAppManifest")["data"])["start_url"] == page.url
    data = json.dumps({"title": "T", "text": "Were you hit?", "page": page.url})
    push = {"origin": site, "registrationId": registrations[0]["registrationId"], "data": data}
    [worker] = page.context.service_workers
    worker.evaluate("registration.showNotification = async (...given) => (self.shown = given)")
    tools.send("ServiceWorker.deliverPushMessage", push)
    title, options = until(lambda: worker.evaluate("self.shown"))
    assert (title, options["body"], options["data"]) == ("T", "Were you hit?", page.url)

    page.add_init_script("navigator.standalone = false")  # As in Safari on an iPhone.
    page.reload()
    expect(page.get_by_text("Add to Home Screen")).to_be_visible()
    look(page, "iphone")
