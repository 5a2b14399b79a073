"""The page with its real reader: on pictures, a recorded camera and a shared window."""

import base64
import io
import json

import pytest
from browsing import press
from hack_site import afresh, moves, visiting
from PIL import Image
from playwright.sync_api import expect

from benchmarks.renderings import render
from ludometry.hacking import solve

pytestmark = pytest.mark.long
WORDS = ["ENERGY", "MUTTER", "WARNED", "ATRIUM", "SECOND", "CARVED", "FORCED", "HUNGRY", "DEPEND"]
LOG = [("ATRIUM", 1), ("HUNGRY", 0)]


def after(guesses):
    """Draw the same terminal after so many guesses."""
    lines = [line for w, n in LOG[:guesses] for line in (w, "Entry denied", f"Likeness={n}")]
    return render(1, words=WORDS, lines=lines, attempts=4 - guesses).data


def expect_advice_after(page, guesses):
    expect(page.locator("#left")).to_have_text(str(4 - guesses))
    expect(page.locator("#best")).to_have_text(solve(WORDS, tried=LOG[:guesses]).best)
    assert moves(page) == [f"{word} {score}" for word, score in LOG[:guesses]]


@pytest.fixture(scope="module")
def phone(launch, server, tmp_path_factory):
    """A browser whose camera plays a recording over and over: darkness, then a game."""
    pictures = [Image.open(io.BytesIO(after(guesses))) for guesses in range(3)]
    width, height = pictures[0].size
    seconds = [Image.new("RGB", (width, height)), *(each for each in pictures for _ in range(9))]
    recording = tmp_path_factory.mktemp("camera") / "game.y4m"
    with recording.open("wb") as video:
        video.write(f"YUV4MPEG2 W{width} H{height} F1:1 Ip A1:1 C420jpeg\n".encode())
        for picture in seconds:
            light, *colours = picture.convert("YCbCr").split()
            planes = [light, *(plane.reduce(2) for plane in colours)]
            video.write(b"FRAME\n" + b"".join(plane.tobytes() for plane in planes))
    fakes = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={recording}"]
    with (
        launch(*fakes) as filming,
        visiting(filming, f"{server.base_url}/hack", permissions=["camera"]) as page,
    ):
        yield page


@pytest.fixture
def page(phone):
    return afresh(phone, "/hack")


def test_the_advice_follows_a_camera_as_the_log_grows(page):
    press(page, "Follow camera")
    for guesses in range(3):
        expect_advice_after(page, guesses)
    expect(page.locator("[name=words]")).to_have_value(" ".join(WORDS))
    track = page.locator("video").evaluate_handle("(video) => video.srcObject.getTracks()[0]")
    press(page, "Stop")
    assert track.evaluate("(track) => track.readyState") == "ended"


def test_a_shared_window_is_followed_until_it_closes(page):
    def show(guesses):
        page.evaluate(
            """async (text) => {
              const bytes = Uint8Array.from(atob(text), (each) => each.charCodeAt(0));
              const image = await createImageBitmap(new Blob([bytes]));
              Object.assign(shared, { width: image.width, height: image.height });
              shared.getContext("2d").drawImage(image, 0, 0);
            }""",
            base64.b64encode(after(guesses)).decode(),
        )

    page.evaluate(
        """() => {
          window.shared = document.createElement("canvas");
          shared.getContext("2d");
          window.stream = shared.captureStream();
          navigator.mediaDevices.getDisplayMedia = async () => stream;
        }"""
    )
    press(page, "Follow window")
    for guesses in (0, 2):
        show(guesses)
        expect_advice_after(page, guesses)
    page.evaluate("stream.getTracks()[0].stop()")
    expect(page.locator("#following")).to_be_hidden()


def test_a_photo_is_turned_upright_and_its_best_word_is_marked_in_view(page):
    drawn = render(1, words=WORDS, lines=[], attempts=4, turned=True, width=2600)
    photo = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": drawn.data}
    page.locator("[name=image]").set_input_files(photo)
    expect_advice_after(page, 0)
    assert page.locator("#picture image").get_attribute("width") == "2400"
    mark, dock = (page.locator(part).first.bounding_box() for part in (".mark", "#dock"))
    assert 0 < mark["y"] < dock["y"] - mark["height"]


def test_real_pictures_with_duds_and_refills(page, corpus):
    folder = corpus / "faults/terminals"
    words = json.loads((folder / "expected.json").read_bytes())["reset.png"]["words"]
    page.locator("[name=image]").set_input_files(folder / "reset.png")
    expect(page.locator("[name=words]")).to_have_value(" ".join(words))
    page.locator("[name=brackets]").fill("2")
    press(page, "Solve")
    expect(page.locator("#chance")).to_have_text("51.4%")
    page.locator("[name=image]").set_input_files(folder / "dudded.png")
    expect(page.locator("#best")).to_have_text("PICKED")
    assert moves(page) == ["CHASED 2", "MANNED 2", "CHASED dud"]


def test_a_real_log_that_contradicts_a_tap_is_a_question(page, corpus):
    folder = corpus / "hacking/screens"
    page.locator("[name=image]").set_input_files(folder / "fo3nv_aluriak_run1_1.png")
    for name in ("Other word", "CHASED", "1"):
        press(page.locator("#dock"), name)
    page.locator("[name=image]").set_input_files(folder / "fo3nv_aluriak_run1_3.png")
    press(page, "CHASED=2")
    expect(page.locator("#advice")).to_have_text("The password is PICKED. A win is certain.")
