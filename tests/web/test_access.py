"""axe finds nothing on any page, at the width of a phone or of a laptop."""

import json
import shutil
import subprocess

import pytest
from browsing import fits, press
from designing import Editor
from playwright.sync_api import expect
from serving import SECRET
from support import DATA, ROOT

from ludometry.assassins import new_game, read_roster
from ludometry.maps import analyze, read_map

pytestmark = pytest.mark.long
AXE = "axe-core@4.14.1"
RUN = """async () => (await axe.run({ iframes: false })).violations.flatMap(
  ({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))"""


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    npm, folder = shutil.which("npm"), tmp_path_factory.mktemp("axe")
    if not npm:
        pytest.skip("there is no npm to fetch axe with")
    subprocess.run([npm, "install", "--silent", "--prefix", folder, AXE], check=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")


@pytest.fixture
def audit(page, axe):
    """Give a function that audits the page as it stands. The test then fails with all it found."""
    found = []

    def auditing(what):
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe)
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            faults = page.evaluate(RUN) + ([] if fits(page) else ["it scrolls sideways"])
            found.extend(f"{what} at {width}: {fault}" for fault in faults)
        return found

    return auditing


def test_the_audit_finds_a_field_with_no_label(page, audit):
    page.goto("/")
    assert audit("home") == []
    page.evaluate("document.querySelector('main').append(document.createElement('input'))")
    assert audit("home")[0] == "home at 360: label: input"


def test_the_pages_of_a_game(page, server, audit):
    roster = read_roster(ROOT / "examples/signup.csv")
    game = new_game(server.log.with_name("audited.game"), roster, seed=1)
    hunter = game.status().players[0]
    game.kill(hunter.name, hunter.targets[0])
    game.set_site(str(server.base_url))
    new_game(server.log.with_name("open.game"), roster, sign_up=True)
    page.goto("/assassins")
    audit("the lock")
    page.locator("[name=secret]").fill(SECRET)
    press(page, "Unlock")
    page.locator("[name=roster]").set_input_files(ROOT / "examples/signup.csv")
    expect(page.locator("#roles").get_by_label("Full name")).to_have_value("name")
    audit("the start")
    page.locator("details").evaluate_all("(all) => all.map((it) => it.open = true)")
    press(page, "Compare designs")
    expect(page.locator("#comparison table")).to_be_visible(timeout=60_000)
    audit("designs compared")
    page.goto("/games/audited/umpire")
    expect(page.locator("#figures")).to_contain_text("11 of 12")
    for tab in ("Today", "Tell", "Game", "History", "Players"):
        page.locator("#tabs").get_by_role("link", name=tab).click()
        audit(tab)
    page.locator("#people a").first.click()
    audit("a person")
    for address in (game.link(hunter.name), "/games/audited", "/games/open/join", "/games/none"):
        page.goto(address)
        found = audit(address)
    assert found == []


def test_the_hacking_pages(page, audit):
    page.goto("/hack")
    audit("an empty terminal")
    page.locator("[name=image]").set_input_files(ROOT / "examples/terminal.jpg")
    press(page.locator("#dock"), "0")
    expect(page.locator("#moves li")).to_have_count(1)
    audit("a terminal in play")
    page.goto("/hack/practice")
    expect(page.locator("main")).to_contain_text("0x")
    assert audit("practice") == []


def test_the_map_editor_and_the_report(page, audit):
    editor = Editor(page)
    expect(editor["#built-in option"].first).to_be_attached()
    audit("the welcome")
    editor.open(DATA / "map-2.yaml").find("Cape")
    editor.measured()
    for tab in ("edit", "maps", "board", "findings", "moves", "starts", "play", "save"):
        editor.tab(tab).locator("details").evaluate_all("(all) => all.map((it) => it.open = true)")
        audit(tab)
    page.goto("about:blank")
    page.set_content(analyze(read_map("risk")).to_html())
    assert audit("the report") == []


def test_the_party_page(page, audit):
    samples = json.loads((DATA / "party-links-1.json").read_text(encoding="utf-8"))
    page.goto("/party/")
    page.get_by_label("Who plays?").fill("Ada, Bo, Cy, Di")
    for name in ("Keep some people apart", "Deal 4 cards", "Hand out one by one", "This is me"):
        press(page, name)
        expect(page.get_by_role("button", name=name)).to_have_count(0)
        audit(name)
    page.goto(f"/party/{samples['card']}")
    expect(page.locator("h1")).to_have_text("Ada")
    press(page, "Show my targets")
    expect(page.locator("#targets")).to_contain_text("Zoë")
    audit("targets")
    press(page, "My hunter killed me")
    expect(page.locator(".qr")).to_be_visible()
    assert audit("a hand-over") == []
