"""The glyphs to learn, drawn in openly licensed fonts. The fonts are no part of the project."""

import string
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

ACCENTED = "ÁÀÂÄÃÅĄÆÇĆČĎÉÈÊËĚĘĞÍÌÎÏİŁŃŇÑÓÒÔÖÕŐØŘŚŠŞŤÚÙÛÜŮŰÝŹŽŻ"
CYRILLIC = "БГДЖЗИЙЛПУФЦЧШЩЪЫЬЭЮЯЄ"  # The other capitals look like Latin ones.
FOREIGN_SMALL = "áäçčéèêěíñóöřšúüýžłąęбвгджзийклмнптфцчшщыьэюя"  # All of one class, "ä".
PLAIN = string.ascii_letters + string.digits + string.punctuation
GLYPHS = " ■ä" + PLAIN + ACCENTED + CYRILLIC
DRAWN = " ■" + PLAIN + ACCENTED + CYRILLIC + FOREIGN_SMALL

# Every glyph is drawn on a tile, scaled to one advance and one height of capitals.
TILE_WIDTH, TILE_HEIGHT, ADVANCE, CAP_HEIGHT, BASELINE = 44, 72, 32, 36, 54

# Packages of @fontsource and files of Debian's font packages, with how often each is used.
FONTSOURCE = {
    "share-tech-mono": 9, "vt323": 3, "courier-prime": 2, "cousine": 1.5, "inconsolata": 1.5,
    "roboto-mono": 1, "ubuntu-mono": 1.5, "source-code-pro": 1, "ibm-plex-mono": 1,
    "fira-mono": 1, "jetbrains-mono": 1, "anonymous-pro": 1, "space-mono": 0.5,
    "noto-sans-mono": 1.5, "nova-mono": 0.5, "kode-mono": 0.5, "press-start-2p": 1,
    "martian-mono": 0.5, "victor-mono": 0.5, "red-hat-mono": 0.5, "b612-mono": 0.5,
    "azeret-mono": 0.5, "chivo-mono": 0.5, "dotgothic16": 1, "play": 0.7, "oswald": 0.4,
    "geist-mono": 0.5, "sometype-mono": 0.5,
}  # fmt: skip
DEBIAN = {
    "TerminusTTF-4*.ttf": 3, "3270-Regular.ttf": 1, "Glass_TTY_VT220.ttf": 1, "unifont.otf": 2,
    "spleen-8x16.otf": 1.5, "spleen-16x32.otf": 1, "agave-r-*.ttf": 1, "Monoid-Regular.ttf": 1,
    "FreeMono.ttf": 3, "FreeMonoBold.ttf": 2, "ProggyTiny.ttf": 0.5, "LiberationSans-Bold.ttf": 0.5,
    "Px_IBM_VGA8.ttf": 2, "Px_IBM_VGA9.ttf": 2, "Px_IBM_EGA8.ttf": 1,
}  # fmt: skip

# Our own capitals with stems two pixels thick, as on old consoles. Each is nine rows, in hex.
BLOCKY = {
    "A": "183c6666667e666666", "B": "7c6666667c6666667c", "C": "3c666660606066663c",
    "D": "786c66666666666c78", "E": "7e6060607c6060607e", "F": "7e6060607c60606060",
    "G": "3c666660606e66663e", "H": "666666667e66666666", "I": "3c181818181818183c",
    "J": "06060606060666663c", "K": "66666c6c786c6c6666", "L": "60606060606060607e",
    "M": "6363776b6b6b636363", "N": "6363737b6f67636363", "O": "3c666666666666663c",
    "P": "7c6666667c60606060", "R": "7c6666667c6c666666", "S": "3c666030180c06663c",
    "T": "7e1818181818181818", "U": "66666666666666663c", "V": "666666666666663c18",
    "W": "6363636b6b6b363636", "X": "66663418182c666666", "Y": "666666663c18181818",
    "Z": "7e06060c183060607e", "0": "1e333737333b3b331e", "1": "0c1c7c0c0c0c0c0c0c",
    "!": "183c3c3c1818001818",
}  # fmt: skip
BLOCKY_SHARE = 4


class Face:
    """`tiles` has a picture for each character of DRAWN, and `has` those that the font holds."""

    def __init__(self, files: list[Path]) -> None:
        self.tiles = np.zeros((len(DRAWN), TILE_HEIGHT, TILE_WIDTH), np.uint8)
        self.has = {" ", "■"}
        capitals = ImageFont.truetype(files[0], 96)
        height, advance = -capitals.getbbox("H", anchor="ls")[1], capitals.getlength("H")
        for file in files:
            font, codes = ImageFont.truetype(file, 96), TTFont(file).getBestCmap()
            for at, character in enumerate(DRAWN):
                if character not in self.has and ord(character) in codes:
                    self.tiles[at] = _tile(font, character, height, advance)
                    self.has.add(character)

    def make_blocky(self) -> "Face":
        for character, rows in BLOCKY.items():
            bits = np.unpackbits(np.frombuffer(bytes.fromhex(rows), np.uint8)).reshape(9, 8)
            tile = self.tiles[DRAWN.index(character)]
            tile[:] = 0
            tile[BASELINE - CAP_HEIGHT : BASELINE, 6:38] = 255 * np.kron(bits, np.ones((4, 4)))
        self.has -= set(ACCENTED)
        return self


def _tile(
    font: ImageFont.FreeTypeFont, character: str, height: float, advance: float
) -> np.ndarray:
    across, down = max(advance, font.getlength(character)) / ADVANCE, height / CAP_HEIGHT
    image = Image.new("L", (round(TILE_WIDTH * across), round(TILE_HEIGHT * down)))
    ImageDraw.Draw(image).text((image.width / 2, BASELINE * down), character, 255, font, "ms")
    return np.asarray(image.resize((TILE_WIDTH, TILE_HEIGHT), Image.Resampling.BOX))


def faces(folder: Path) -> list[tuple[Face, float]]:
    """Find every font below a folder; give each face with its share of the training."""
    everything = [file for file in folder.rglob("*") if file.suffix in (".woff", ".ttf", ".otf")]

    def named(pattern: str) -> list[Path]:
        return sorted(file for file in everything if file.match(pattern))[:1]

    def needed(files: list[Path], name: str) -> list[Path]:
        if not files:
            raise SystemExit(
                f"The font {name} is not below {folder}. See docs/hacking/picture-reader.md."
            )
        return files

    found = [(Face(needed(named(name), name)), share) for name, share in DEBIAN.items()]
    for family, share in FONTSOURCE.items():
        for weight in (400, 700):
            subsets = ("latin", "latin-ext", "cyrillic")
            files = [f for each in subsets for f in named(f"{family}-{each}-{weight}-normal.woff")]
            if files or weight == 400:
                found.append((Face(needed(files, family)), share if weight == 400 else share / 2))
    for name in ("Px_IBM_VGA8.ttf", "spleen-8x16.otf"):
        found.append((Face(named(name)).make_blocky(), BLOCKY_SHARE))
    return found
