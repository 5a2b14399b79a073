import os
import shutil

import pytest
from serving import serving

PATIENCE = int(os.environ.get("LUDOMETRY_PATIENCE", "90")) * 1000
# The address bar's pop-ups cost each new window 0.4 s. Chromium reads only the last such list, so
# the rest are those that Playwright switches off.
UNWANTED = """WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup
    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning"""


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("games")) as client:
        yield client
        assert "Traceback" not in client.log.read_text()


@pytest.fixture(scope="module")
def launch():
    """Give a function that starts Chromium, with any further arguments."""
    found = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not found:
        pytest.skip("there is no Chromium on PATH to drive")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    to_loopback = "--host-resolver-rules=MAP game.example.org 127.0.0.1"
    arguments = ["--disable-background-networking", "--no-proxy-server", to_loopback]
    arguments.append(f"--disable-features={','.join(UNWANTED.split())}")
    with sync_playwright() as playwright:
        yield lambda *more: playwright.chromium.launch(
            executable_path=found, args=[*arguments, *more]
        )


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture
def page(browser, server):
    """A phone's screen. No script may fail, and nothing may be fetched from elsewhere."""
    context = browser.new_context(
        base_url=str(server.base_url),
        viewport={"width": 360, "height": 740},
        service_workers="block",
    )
    context.set_default_timeout(PATIENCE)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on(
        "console", lambda note: "Content Security Policy" in note.text and faults.append(note.text)
    )
    page.on(
        "request",
        lambda sent: (
            sent.url.startswith((str(server.base_url), "blob:", "data:")) or faults.append(sent.url)
        ),
    )
    yield page
    context.close()
    assert faults == []
