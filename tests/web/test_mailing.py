"""Mail from the umpire's page, through a real mail server."""

import pytest
from playwright.sync_api import expect
from posting import Inbox, always, authority
from serving import SECRET, UMPIRE, serving

PASSWORD = "Zwölf Böcke"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A web server that trusts the mail server's certificate."""
    folder = tmp_path_factory.mktemp("games")
    authority().cert_pem.write_to_path(folder / "ca.pem")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(folder / "ca.pem"))
        with serving(folder) as client:
            yield client
    assert "Böcke" not in client.log.read_text(encoding="utf-8")


@pytest.fixture
def game(server):
    rows = "".join(f"{name},{name.lower()}@example.org\n" for name in ("Ann", "Bob", "Cid", "Dee"))
    sheet = {"roster": f"Name,Email\n{rows}Eve,"}
    return server.post("/api/games", data={"title": "T"}, files=sheet, headers=UMPIRE).json()[
        "game"
    ]


def test_the_api_logs_in_with_a_token(server, game):
    with Inbox("ssl", ("XOAUTH2", "u", "t0ken")) as inbox:
        given = vars(inbox.server) | {"security": "ssl", "user": "u"}
        refused, sent = (
            server.post(
                f"/api/games/{game}/mail", json={"server": given | {"token": token}}, headers=UMPIRE
            )
            for token in ("Böcke", "t0ken")
        )
        assert inbox.names() == ["Ann", "Bob", "Cid", "Dee"]
    assert (refused.status_code, refused.json()["field"]) == (422, "token")
    assert "Böcke" not in refused.json()["error"]
    assert (sent.json()["refusals"], sent.json()["left"]) == ([], [])


def test_the_page_says_who_was_not_reached_and_offers_to_go_on(page, game):
    def run_out_of_time(route):
        nothing = {key: [] for key in ("messages", "without_address", "refused", "refusals")}
        left = [{"name": "Dee", "to": "dee@example.org", "reason": "451 Later"}]
        route.fulfill(json=nothing | {"dry_run": False, "left": left, "notices": ["Take note."]})

    with Inbox("starttls", ("LOGIN", "u@example.org", PASSWORD)) as inbox:
        reason = f"554 5.7.1 <b>No</b>, see https://example.org/{'long' * 20}"
        inbox.rules["DATA"] = always(reason, to=["bob@example.org"])
        page.goto(f"/games/{game}/umpire#secret={SECRET}")
        expect(page.locator("#post")).to_contain_text("4 letters to send")
        page.get_by_role("link", name="Tell the players").click()
        page.get_by_text("Send mail", exact=True).click()
        typed = {"host": "127.0.0.1", "port": inbox.port, "user": "u@example.org", "password": "x"}
        for name, value in typed.items():
            page.fill(f"#mail [name={name}]", str(value))
        page.click("#mail [value=send]")
        expect(page.locator("#mail [name=password]")).to_have_attribute("aria-invalid", "true")
        page.fill("#mail [name=password]", PASSWORD)
        page.route("**/mail", run_out_of_time, times=1)
        page.click("#mail [value=send]")
        expect(page.locator("#mailed")).to_contain_text(
            "Take note.Time ran out. Still to send: Dee"
        )
        page.get_by_role("button", name="Send the rest").click()
        expect(page.locator("#mailed")).to_contain_text(f"Bob (bob@example.org): {reason}")
        assert inbox.names() == ["Ann", "Cid", "Dee"]
    expect(page.locator("#letters summary").first).to_have_text("Ann (ann@example.org)")
    expect(page.locator("#mailed")).to_contain_text("No usable address for Eve")
    expect(page.locator("#letters-waiting")).to_have_text("1 letter to send.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
