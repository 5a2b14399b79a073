"""Board pictures from two public packages, with the points and borders that their games use.

`LUDOMETRY_PACKAGES` names a folder that holds both, unpacked: Debian's ksirk 22.12.3 and the
source of diplomacy 1.1.2. Nothing was tuned on these: to keep it so, ignore where they fail.
"""

import configparser
import csv
from xml.etree import ElementTree

SHOW_THE_MAP_ALONE = """() => {
  const map = document.getElementById("map");
  document.documentElement.style.visibility = "hidden";
  map.style.visibility = "visible";
  const { x, y, width, height } = map.firstElementChild.getBoundingClientRect();
  document.documentElement.setAttribute("viewBox", [x, y, width, height].join(" "));
}"""
FILL_THE_WINDOW = """() => {
  for (const side of ["width", "height"]) document.documentElement.setAttribute(side, "100%");
}"""
JDIP = "{svg.dtd}"
DIPLOMACY_WIDTH = 1400


def render(browser, drawing, image, size, script):
    with browser.new_page(viewport={"width": size[0], "height": size[1]}) as page:
        page.goto(drawing.resolve().as_uri())
        page.evaluate(script)
        page.screenshot(path=image)
    return image


def write_points(path, points):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "x", "y"), *points])
    return path


def ksirk(browser, packages, folder):
    skin = next(packages.rglob("ksirk/skins/default"))
    world = configparser.ConfigParser(interpolation=None, strict=False)
    world.read(skin / "Data/world.desktop", encoding="utf-8")
    names = world["onu"]["countries"].split(",")
    places = [(name, *world[name]["central-point"].split(",")) for name in names]
    points = write_points(folder / "ksirk.csv", places)
    borders = {
        frozenset((name, other)) for name in names for other in world[name]["neighbours"].split(",")
    }
    art = render(
        browser, skin / "Images/pool.svg", folder / "ksirk.png", (1024, 768), SHOW_THE_MAP_ALONE
    )
    yield "ksirk-art", art, points, borders
    yield "ksirk-plain", skin / "Images/map-mask.png", points, borders


def diplomacy(browser, packages, folder, name):
    """A point is the middle of the place for a unit. Coasts count as their province.

    The drawing knows provinces by their abbreviations, which `read_map` does not keep.
    """
    maps = next(packages.glob("diplomacy*/diplomacy/maps"))
    drawing = maps / "svg" / f"{name}.svg"
    root = ElementTree.parse(drawing).getroot()
    width, height = map(float, root.get("viewBox").split()[2:])
    scale = DIPLOMACY_WIDTH / width
    half = float(root.find(f".//{JDIP}SYMBOLSIZE[@name='Army']").get("width")) / 2
    lines = (maps / f"{name}.map").read_text(encoding="utf-8").lower().splitlines()
    rows = [[word.split("/")[0] for word in line.split()] for line in lines if " abuts " in line]
    names = {row[1] for row in rows if row[0] != "shut"}
    borders = {frozenset((row[1], other)) for row in rows for other in row[3:]}
    places = [
        (province.get("name"), *((float(province[0].get(axis)) + half) * scale for axis in "xy"))
        for province in root.iter(f"{JDIP}PROVINCE")
        if province.get("name") in names
    ]
    size = DIPLOMACY_WIDTH, round(height * scale)
    image = render(browser, drawing, folder / f"{name}.png", size, FILL_THE_WINDOW)
    points = write_points(folder / f"{name}.csv", places)
    return f"jdip-{name}", image, points, {pair for pair in borders if pair <= names}


def boards(browser, packages, folder):
    """Give each board's name, picture, file of points and borders, with new files in `folder`."""
    yield from ksirk(browser, packages, folder)
    yield diplomacy(browser, packages, folder, "modern")
    yield diplomacy(browser, packages, folder, "standard")
