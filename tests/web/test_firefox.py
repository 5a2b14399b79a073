"""One journey through each tool in Firefox, which Playwright can drive only in its own build."""

import json
import shutil

import pytest
from serving import SECRET, free_port
from support import DATA, ROOT

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore:'telnetlib' is deprecated")]


class Firefox:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def go(self, path):
        self.driver.navigate(f"{self.address}{path}")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def showing(self, text, tag="*"):
        """Wait for an element whose own text holds this, and give it."""
        is_shown = "not(ancestor-or-self::*[@hidden])"
        return self.driver.find_element(
            "xpath", f'//{tag}[text()[contains(., "{text}")]][{is_shown}]'
        )

    def middle_of(self, dot):
        return self.driver.execute_script("return arguments[0].getScreenCTM().e", [dot])

    def press(self, title):
        self.showing(title, "button").click()


@pytest.fixture(scope="module")
def firefox(server, tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("there is no Firefox on PATH to drive")
    marionette = pytest.importorskip("marionette_driver.marionette")  # Up to Python 3.12.
    port = free_port()
    log = str(tmp_path_factory.mktemp("firefox") / "log.txt")
    driver = marionette.Marionette(
        bin=program, port=port, headless=True, gecko_log=log, prefs={"network.proxy.type": 0}
    )
    driver.start_session()
    driver.set_window_rect(width=1280, height=900)
    driver.timeout.implicit = 90
    yield Firefox(driver, str(server.base_url))
    driver.cleanup()


def test_an_umpire_starts_a_game_and_a_player_sees_their_targets(firefox):
    firefox.go(f"/assassins#secret={SECRET}")
    firefox.find("[name=roster]:not([hidden] *)").send_keys(str(ROOT / "examples/signup.csv"))
    firefox.showing("12 players")
    firefox.press("Start the game")
    firefox.showing("12 of 12")
    firefox.find("#tabs [href='#players']").click()
    firefox.find("#people a").click()
    firefox.press("Show link")
    firefox.driver.navigate(firefox.find("#link a").get_property("href"))
    assert firefox.find(".targets li").text in (ROOT / "examples/signup.csv").read_text("utf-8")


def test_a_player_has_a_picture_read_and_taps_a_likeness(firefox):
    firefox.go("/hack")
    firefox.find("[name=image]").send_keys(str(ROOT / "examples/terminal.jpg"))
    zero = firefox.showing("0", "*[@id='dock']//button")
    first = firefox.find("#best").text
    assert len(firefox.find("[name=words]").get_property("value").split()) == 12
    zero.click()
    firefox.find("#moves li")
    assert firefox.find("#dock:not([aria-busy]) #best").text != first


def test_a_designer_drags_and_removes_a_region_and_finds_that_kept(firefox):
    firefox.go("/maps")
    firefox.find("#built-in option")
    firefox.press("Open")
    firefox.showing("42 regions and 83 borders")
    siam = firefox.find("[data-name=Siam]")
    before = firefox.middle_of(siam)
    mouse = firefox.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=siam).pointer_down()
    mouse.pointer_move(60, 0, duration=100, origin="pointer").pointer_up().perform()
    firefox.find("#undo:enabled")
    assert firefox.middle_of(siam) == pytest.approx(before + 60, abs=4)
    firefox.find("#tab-edit").click()
    firefox.press("Remove region")
    firefox.showing("Saved in this browser")
    firefox.driver.refresh()
    firefox.showing("41 regions and 80 borders")


def test_a_party_guest_opens_their_card_and_inherits(firefox):
    samples = json.loads((DATA / "party-links-1.json").read_text(encoding="utf-8"))
    firefox.go(f"/party/{samples['card']}")
    firefox.find("[name=link]").send_keys(samples["hand_over"])
    firefox.press("Open")
    firefox.press("Yes, take their targets")
    firefox.showing("李雷")
    firefox.press("My hunter killed me")
    firefox.find(".qr")
