"""The static site, from a sub-folder of a plain host."""

import io
import json

import pytest
from browsing import press
from hack_site import W, hosting, solve, visiting
from PIL import Image
from playwright.sync_api import expect
from support import ROOT

from ludometry.web import static_site


@pytest.fixture
def site(cli, tmp_path):
    cli.json("hack site www/games/hack")
    return tmp_path / "www/games/hack"


@pytest.fixture
def host(site):
    with hosting(site.parents[1]) as host:
        yield host


def test_the_site_is_small_and_the_same_each_time(cli, site):
    def contents():
        return {file: file.read_bytes() for file in site.rglob("*") if file.is_file()}

    first = contents()
    assert cli.json("hack site", site)["bytes"] == sum(map(len, first.values())) <= 3_000_000
    assert contents() == first
    assert b"Permission is hereby granted" in first[site / "static/hack/practice/material.js"]


def test_another_site_or_a_file_is_not_overwritten(cli, write):
    mine = write("My own page", "blog/index.html")
    assert "holds another site's index.html" in cli.refusal("hack site blog")
    assert "cannot make the folder" in cli.refusal("hack site blog/index.html")
    assert [file.read_text() for file in mine.parent.iterdir()] == ["My own page"]


def test_the_app_serves_the_same_files(site, server):
    for name in (
        "static/hack/page.js",
        "static/hack/glyphs.bin",
        "static/hack/practice/material.js",
    ):
        assert server.get(f"/hack/{name}").content == (site / name).read_bytes()
    assert server.get("/hack/static/maps/maps.js").status_code == 404


@pytest.mark.long
def test_it_has_what_a_phone_needs_to_install_it(browser, host):
    with visiting(browser, f"{host.url}/games/hack/") as page:
        found = page.context.new_cdp_session(page).send("Page.getAppManifest")
        manifest = found["manifest"]
        assert (found["errors"], manifest["display"]) == ([], "kStandalone")
        assert manifest["startUrl"] == f"{manifest['scope']}index.html" == f"{page.url}index.html"
        icons = json.loads(found["data"])["icons"]
        assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
        for icon in icons:
            image = Image.open(io.BytesIO(page.request.get(icon["src"]).body()))
            assert f"{image.width}x{image.height}" == icon["sizes"]


@pytest.mark.long
def test_the_page_is_forbidden_to_send_anything(browser, host):
    with hosting(ROOT / "examples") as other, visiting(browser, f"{host.url}/games/hack/") as page:
        outcomes = page.evaluate(
            """(other) => Promise.allSettled([
              fetch("index.html?sent"),
              fetch(other, { mode: "no-cors" }),
              Object.assign(new Image(), { src: `${other}/terminal.jpg` }).decode(),
            ])""",
            other.url,
        )
        assert [outcome["status"] for outcome in outcomes] == ["rejected"] * 3
        assert other.requests == []


@pytest.mark.long
def test_after_one_visit_it_all_works_with_the_host_gone(browser, site):
    with (
        hosting(site.parents[1]) as host,
        visiting(browser, f"{host.url}/games/hack/", service_workers="allow") as page,
    ):
        expect(page.locator("#offline")).to_be_visible()
        solve(page, W)
        press(page, "0")
        host.shutdown()
        host.server_close()
        page.goto("index.html")
        expect(page.locator("#left")).to_have_text("3")
        page.locator("[name=image]").set_input_files(ROOT / "examples/terminal.jpg")
        expect(page.locator("#every-word")).to_contain_text("ATRIUM")
        page.get_by_role("link", name="Practise").click()
        press(page, "Hint")
        expect(page.locator("#hint")).to_contain_text("Guess")
    own = {f"GET /games/hack/{name}" for name in ["", *static_site.files_of(static_site.HACK)]}
    assert set(host.requests) == own


@pytest.mark.long
def test_the_apps_page_works_offline_too(browser, server):
    with visiting(browser, f"{server.base_url}/hack", service_workers="allow") as page:
        expect(page.locator("#offline")).to_be_visible()
        for path in ("/hack/practice?seed=1", "/hack"):
            assert page.goto(path).from_service_worker
        assert not page.goto("/maps").from_service_worker


@pytest.mark.long
def test_a_new_version_takes_over_and_the_game_stays(browser, cli, site, host, monkeypatch):
    files = static_site.files_of(static_site.HACK)
    with visiting(browser, f"{host.url}/games/hack/", service_workers="allow") as page:
        expect(page.locator("#offline")).to_be_visible()
        solve(page, W)
        expect(page.locator("#best")).to_have_text("PARTS")
        changed = files["index.html"]().replace(b"<h1>Hack a", b"<h1>Hack any")
        monkeypatch.setitem(files, "index.html", lambda: changed)
        cli.json("hack site", site)
        page.reload()
        expect(page.locator("h1")).to_have_text("Hack any terminal")
        expect(page.locator("#best")).to_have_text("PARTS")
        assert page.evaluate("async () => (await caches.keys()).length") == 1
