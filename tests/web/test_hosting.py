"""A game's address, its backups, and a player's journey through a real proxy with TLS."""

import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import httpx
import pytest
import trustme
from playwright.sync_api import expect
from serving import SECRET, UMPIRE, free_port, serving, start

from ludometry.assassins import Game, new_game
from ludometry.web.server.backups import Backups

NAME = "game.example.org"
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate site.pem; ssl_certificate_key site.pem;
    location / {{ proxy_pass {server}; {more} }}
  }}
}}
"""
CADDY = """
{{
  admin off
  auto_https off
}}
https://:{port} {{
  bind 127.0.0.1
  tls site.pem site.pem
  reverse_proxy {server}
}}
"""
PROXIES = {
    "nginx": (NGINX, ["-p", ".", "-c", "proxy.conf", "-e", "stderr"]),
    "caddy": (CADDY, ["run", "--config", "proxy.conf", "--adapter", "caddyfile"]),
}


@contextmanager
def proxy(name, folder, port, server, more):
    """Run a proxy before a server, and give a TLS context that trusts its certificate."""
    program = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not program:
        pytest.skip(f"{name} is not installed")
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.issue_cert(NAME).private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    authority.configure_trust(trusting)
    settings, arguments = PROXIES[name]
    (folder / "proxy.conf").write_text(settings.format(port=port, server=server, more=more))
    process = subprocess.Popen([program, *arguments], cwd=folder, env={"HOME": str(folder)})
    try:
        while process.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.05)
        assert process.poll() is None
        yield trusting
    finally:
        process.terminate()
        process.wait()


@pytest.mark.parametrize(
    ("through", "is_told"), [("nginx", False), ("nginx", True), ("caddy", True)]
)
@pytest.mark.long
def test_a_players_journey_through_a_proxy_with_tls(browser, tmp_path, through, is_told):
    port = free_port()
    site = f"https://{NAME}:{port}"
    options = ["--public-url", site, "--games-only"] if is_told else []
    more = "proxy_set_header Host $http_host; client_max_body_size 100m;" if is_told else ""
    with (
        serving(tmp_path, *options) as server,
        proxy(through, tmp_path, port, str(server.base_url), more) as trusting,
        browser.new_context(
            ignore_https_errors=True, viewport={"width": 360, "height": 740}
        ) as tab,
    ):
        page = tab.new_page()
        page.goto(f"{site}/assassins#secret={SECRET}")
        page.locator("[name=pasted]").fill("Ann\nBob\nCid\nDee")
        for name in ("Read the names", "Start the game"):
            page.get_by_role("button", name=name).click()
        expect(page.locator("#figures")).to_contain_text("4 of 4")
        page.get_by_role("link", name="Tell", exact=True).click()
        expect(page.locator("#address input")).to_have_value(site)
        expect(page.locator("#reach")).to_be_empty()
        page.get_by_role("link", name="Players", exact=True).click()
        page.locator("#people a").first.click()
        page.get_by_role("button", name="Show link").click()
        link = page.locator("#link a").inner_text()
        assert link.startswith(f"{site}/games/")

        page.goto(f"{link}/")  # Mail programs and thumbs add a slash.
        victim = page.locator(".targets li").first.inner_text()
        game = Game(next(tmp_path.glob("*.game")))
        code = game.as_player(game.link(victim).rpartition("/")[2]).briefing().player.code
        page.locator("[name=code]").fill(code)
        page.get_by_role("button", name="Report").click()
        expect(page.locator("#news")).to_have_text(f"Confirmed: {victim} is out.")
        page.get_by_text("Leaderboard and news").click()
        expect(page.locator("main")).to_contain_text("3 of 4 are still alive")
        assert page.url.startswith(site)

        # An old browser does not say where a request comes from, so the server must know its name.
        kills = link.replace(NAME, "127.0.0.1").replace("/games/", "/api/games/")
        with httpx.Client(verify=trusting, trust_env=False) as old:
            reply = old.post(
                f"{kills.replace('/p/', '/players/')}/kills",
                json={"code": "X"},
                headers={"Origin": site, "Host": f"{NAME}:{port}"},
                extensions={"sni_hostname": NAME},
            ).json()
        assert reply["code"] == ("wrong_code" if is_told else "foreign_site")
        assert is_told or (
            "public URL" in reply["error"] and "--public-url" in server.log.read_text()
        )


def links_from(server, path):
    """Do all that hands links out, and give the reply with one."""
    for route, body in (("mail", {}), ("cards", {"format": "csv"})):
        assert server.post(f"{path}/{route}", json=body, headers=UMPIRE).is_success
    return server.post(f"{path}/links", json={"name": "Person 001"}, headers=UMPIRE).json()


def test_only_the_umpire_changes_an_address_that_the_umpire_chose(cli, server):
    path, _ = start(server, 4)
    file = server.log.with_name(f"{path.rpartition('/')[2]}.game")
    cli.json(f"assassins game link {file} --site https://{NAME}", "Person 001")
    assert links_from(server, path)["link"].startswith(f"https://{NAME}/games/")
    assert links_from(server, path)["notices"] == []
    refused = server.post(f"{path}/address", json={"address": NAME}, headers=UMPIRE)
    assert refused.json()["field"] == "address"
    pasted = f"https://moved.example.org/games/{file.stem}/umpire"
    assert server.post(f"{path}/address", json={"address": pasted}, headers=UMPIRE).json() == {
        "address": "https://moved.example.org",
        "notices": [],
    }
    assert links_from(server, path)["link"].startswith("https://moved.example.org/games/")


@pytest.mark.long
def test_a_public_address_replaces_a_guess_but_not_a_choice(tmp_path):
    with serving(tmp_path) as server:
        guessed, chosen = (start(server, 4)[0] for _ in range(2))
        server.post(f"{chosen}/address", json={"address": "https://b.example"}, headers=UMPIRE)
    with serving(tmp_path, "--public-url", "https://a.example") as server:
        assert links_from(server, guessed)["link"].startswith("https://a.example/")
        assert links_from(server, chosen)["link"].startswith("https://b.example/")
    with serving(tmp_path) as server:
        assert links_from(server, guessed)["link"].startswith("https://a.example/")


def test_links_that_only_this_computer_can_open_are_announced(cli, server, page):
    path, _ = start(server, 4)
    name, warning = path.rpartition("/")[2], "only this computer can open"
    assert warning in links_from(server, path)["notices"][0]
    assert warning in server.post(f"{path}/mail", json={}, headers=UMPIRE).json()["notices"][0]
    assert (
        warning in server.post(f"{path}/cards", json={}, headers=UMPIRE).headers["ludometry-notice"]
    )
    for command in ("cards", "export", "mail --dry-run"):
        said = cli(f"assassins game {command}", server.log.with_name(f"{name}.game")).err
        assert warning in said
        assert "--site" in said
    page.goto(f"/games/{name}/umpire#secret={SECRET}")
    page.get_by_role("link", name="Tell", exact=True).click()
    expect(page.locator("#tell")).to_contain_text(warning)
    page.locator("summary", has_text="The game's web address").click()
    page.locator("[name=address]").fill(f"https://{NAME}")
    page.get_by_role("button", name="Use this address").click()
    expect(page.locator("#tell")).not_to_contain_text(warning)


@pytest.mark.long
def test_the_umpire_downloads_a_copy_and_the_server_keeps_its_own(tmp_path):
    with serving(tmp_path) as server:
        path, _ = start(server, 4)
        server.post(f"{path}/events", json={"kind": "join", "name": "Late"}, headers=UMPIRE)
        (tmp_path / "download").write_bytes(server.get(f"{path}/backup", headers=UMPIRE).content)
    [game] = tmp_path.glob("*.game")
    latest = max((tmp_path / "backups" / game.stem).iterdir())
    assert Game(latest).status() == Game(tmp_path / "download").status() == Game(game).status()


def test_dated_copies_follow_changes_and_are_thinned_out(tmp_path, caplog):
    game, backups = new_game(tmp_path / "g.game", "AB", targets=1), Backups(tmp_path)
    (tmp_path / "broken.game").write_text("no game " * 100)
    folder, first = tmp_path / "backups" / "g", datetime(2027, 1, 1, tzinfo=UTC)

    def copies_after(**time):
        backups.copy_what_is_due(first + timedelta(**time))
        return sorted(file.stem for file in folder.glob("2*"))

    assert copies_after(minutes=0) == copies_after(minutes=30) == ["2027-01-01T000000Z"]
    assert "broken.game was not backed up" in caplog.text
    (folder / "mine.game").touch()
    game.join("C")
    assert len(copies_after(minutes=31)) == 2
    game.undo()
    assert len(copies_after(minutes=32)) == 2
    for hours in range(4, 96, 4):
        game.join(f"P{hours}")
        kept = copies_after(hours=hours)
    assert kept[:3] == ["2027-01-01T200000Z", "2027-01-02T200000Z", "2027-01-03T000000Z"]
    assert (len(kept), (folder / "mine.game").exists()) == (14, True)
