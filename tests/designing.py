"""What the tests of the map editor share."""

import io
import json

from browsing import downloaded
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from support import source

from ludometry.maps import read_map


def upload(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def three_fields():
    """A picture of two regions side by side, and a third that lies apart."""
    image, png = Image.new("RGB", (460, 200), "white"), io.BytesIO()
    for left in (20, 120, 340):
        ImageDraw.Draw(image).rectangle((left, 40, left + 100, 160), "tan", "black", 2)
    image.save(png, "PNG")
    return png.getvalue()


class Editor:
    """The map editor, worked as a user works it."""

    def __init__(self, page, address="/maps", width=1280):
        self.page = page
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def tab(self, name):
        if self[f"#panel-{name}"].is_hidden():
            self[f"#tab-{name}"].click()
        return self[f"#panel-{name}"]

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def field(self, label):
        return self["#panel"].get_by_label(label, exact=True).locator("visible=true").last

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def choose(self, label, option):
        self["#panel"].get_by_role("combobox", name=label).select_option(label=option)

    def unfold(self, title):
        self["#panel summary"].get_by_text(title).click()

    def tool(self, name):
        self["#tools"].get_by_text(name, exact=True).click()

    def _opening(self, act):
        before = self.page.url
        self.tab("maps")
        act()
        expect(self.page).not_to_have_url(before)
        self.drawn()
        return self

    def board(self, name):
        def act():
            self["[name=board]"].select_option(name)
            self.press("Open")

        return self._opening(act)

    def open(self, *files):
        return self._opening(lambda: self["[name=files]"].set_input_files(files))

    def create(self, title, kind="Nothing"):
        def act():
            self["#new [name=title]"].fill(title)
            self["#new [name=kind]"].select_option(label=kind)
            self.press("Create")

        return self._opening(act)

    def drawn(self):
        self.page.evaluate("new Promise((go) => requestAnimationFrame(() => setTimeout(go)))")

    def dot(self, name):
        return self["#canvas"].locator(f"[data-name={json.dumps(name, ensure_ascii=False)}]")

    def where(self, name):
        self.drawn()
        return tuple(self.dot(name).evaluate("(it) => [it.getScreenCTM().e, it.getScreenCTM().f]"))

    def click(self, *places):
        """Each is a region's name, or a point on the screen."""
        for place in places:
            self.page.mouse.click(*(self.where(place) if isinstance(place, str) else place))

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def find(self, name):
        self.tab("edit")
        self.type("Find a region", name)

    def saved(self):
        expect(self["#status"]).to_contain_text("Saved")

    def measured(self):
        expect(self["#status"]).to_have_text("Saved in this browser")

    def says(self, text):
        expect(self.tab("findings")).to_contain_text(text)

    def download(self, kind="yaml"):
        self.tab("save")
        self["[name=format]"].select_option(kind)
        return downloaded(self.page, "Download").read_bytes()

    def map(self, kind="yaml"):
        return read_map(source(self.download(kind)))

    def report(self):
        self.tab("save")
        self.press("Show the report")
        expect(self["#report-dialog"]).to_be_visible()
        return self.page.frame_locator("#report")
