"""`serve --share`, against stand-ins that print what the tunnel programs print."""

import sys

import psutil
import pytest
from serving import SECRET, UMPIRE, serving

from ludometry import InputError
from ludometry.assassins import new_game
from ludometry.cli.tunnel import sharing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are scripts")

QUICK = "https://four-dashed-word-url.trycloudflare.com"
CLOUDFLARED = f"""INF Thank you. See https://developers.cloudflare.com/cloudflare-one
INF Requesting new quick Tunnel on trycloudflare.com...
INF |  {QUICK}    |"""
NO_NETWORK = 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": dial'
ENABLE = "https://login.tailscale.com/f/funnel?node=abc"
TAILSCALE = f"""Funnel is not enabled on your tailnet. To enable, visit:\n\n   {ENABLE}
Available on the internet:\n\nhttps://desk.tail1234.ts.net/\n|-- proxy http://127.0.0.1:8000"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def install(name, output, *, seconds=300):
        (folder / name).write_text(
            f"#!{sys.executable}\nimport os, sys, time\n"
            f"print(os.getpid(), *sys.argv[1:], file=open({str(folder / 'run')!r}, 'w'))\n"
            f"print({output!r}, file=sys.stderr, flush=True)\ntime.sleep({seconds})\n"
        )
        (folder / name).chmod(0o700)
        return folder / "run"

    return install


def test_with_no_program_it_says_what_to_install(install):
    with pytest.raises(InputError, match=r"Tailscale.*cloudflared"), sharing("", print):
        pass


def test_tailscale_is_preferred_and_its_question_is_passed_on(install):
    install("cloudflared", CLOUDFLARED)
    run, said = install("tailscale", TAILSCALE), []
    with sharing("http://127.0.0.1:8000", said.append) as address:
        pid, *arguments = run.read_text().split()
    assert (address, arguments) == (
        "https://desk.tail1234.ts.net",
        ["funnel", "http://127.0.0.1:8000"],
    )
    assert said[-1].endswith(ENABLE)
    assert not psutil.pid_exists(int(pid))


def test_a_failure_gives_the_programs_last_words(install):
    install("tailscale", "Logged out.", seconds=0)
    install("cloudflared", NO_NETWORK, seconds=0)
    said = []
    with pytest.raises(InputError, match="failed to request"), sharing("", said.append):
        pass
    assert "tailscale gave no address: Logged out." in said


def test_a_program_that_gives_no_address_in_time_is_stopped(install, monkeypatch):
    monkeypatch.setattr("ludometry.cli.tunnel._MOST_SECONDS", 0.5)
    run = install("cloudflared", "Retrying", seconds=20)
    with pytest.raises(InputError, match=r"no address in 0\.5 seconds"), sharing("", print):
        pass
    assert not run.exists() or not psutil.pid_exists(int(run.read_text().split()[0]))


def test_a_program_that_has_asked_something_is_waited_for(install, monkeypatch):
    monkeypatch.setattr("ludometry.cli.tunnel._MOST_SECONDS", 2)
    install("tailscale", ENABLE, seconds=2.5)
    with pytest.raises(InputError, match="no address: "), sharing("", print):
        pass


def test_a_shared_server_warns_first_and_trusts_no_request(install, tmp_path):
    run = install("cloudflared", CLOUDFLARED)
    game = new_game(tmp_path / "g.game", ["Ann", "Bob", "Cid"], targets=1)
    game.set_site("https://last-weeks.trycloudflare.com")
    with serving(tmp_path, "--share") as server:
        said = server.log.read_text()
        assert said.index("lasts only until") < said.index(f"{QUICK}/assassins#secret={SECRET}")
        assert "█" in said
        for headers in ({}, {"Host": QUICK[8:], "X-Forwarded-For": "127.0.0.1"}):
            assert server.get("/api/games", headers=headers).status_code == 401
            assert server.get("/maps", headers=headers).status_code == 404
        [notice] = server.get("/api/games/g", headers=UMPIRE).json()["notices"]
        assert QUICK in notice
        server.post("/api/games/g/address", json={"address": QUICK}, headers=UMPIRE)
        [notice] = server.get("/api/games/g", headers=UMPIRE).json()["notices"]
        assert "lasts only until" in notice
    assert game.link("Ann").startswith(QUICK)
    assert not psutil.pid_exists(int(run.read_text().split()[0]))
