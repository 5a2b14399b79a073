"""Terminals that we draw ourselves, and then spoil as cameras and old glass do."""

import io
import random
from dataclasses import dataclass, replace
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy.ndimage import map_coordinates
from skimage.transform import estimate_transform

from ludometry.hacking import likeness
from ludometry.hacking.buffer import JUNK
from ludometry.hacking.dictionary import frequencies

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
FACES = ("DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf", "cmtt10.ttf")
COLOURS = {"green": (40, 255, 120), "amber": (255, 180, 50), "white": (235, 240, 255)}
CONDITIONS = {
    "clean": {},
    "tilt": {"tilt": 0.13},
    "curved glass": {"curve": 0.12},
    "glare": {"glare": 0.65},
    "blur": {"blur": 2.0},
    "JPEG loss": {"quality": 15},
    "low resolution": {"width": 560},
    "amber": {"colour": "amber"},
    "white": {"colour": "white"},
    "EXIF rotation": {"turned": True},
    "photo": {
        "tilt": 0.09,
        "curve": 0.07,
        "glare": 0.4,
        "blur": 1.2,
        "quality": 50,
        "noise": 8,
        "width": 2400,
        "turned": True,
    },
}


WORDING = {
    17: ("{left} ATTEMPT(S) LEFT:", "Entry denied", "{score}/{length} correct."),
    16: ("Attempts Remaining:", "Entry denied", "Likeness={score}"),
}


@dataclass(frozen=True)
class Rendering:
    data: bytes
    words: list
    log: list
    attempts: int
    buffer: str


@dataclass(frozen=True)
class Layout:
    """Where things stand, as in the games. Gaps are in characters, the rest in pixels."""

    rows: int | None = None
    blocks: int = 2
    width: int = 12
    size: int = 29
    pitch: float = 19
    spacing: float = 32
    address: str = "0x{:04X}"
    address_pitch: float = 19
    address_gap: float = 1
    block_gap: float = 1
    log_gap: float = 1
    log_spacing: float = 32
    is_dark_on_light: bool = False

    def left_of(self, block):
        """Give the x of a block's address, and of its junk."""
        address = len(self.address.format(0)) * self.address_pitch + self.address_gap * self.pitch
        left = 120 + block * (address + (self.width + self.block_gap) * self.pitch)
        return left, left + address


GAME = Layout()


def render(
    seed, *, colour="green", face=None, words=None, layout=GAME, lines=None, attempts=None, **damage
):
    """Draw a terminal. `lines` and `attempts` replace the log's text and the blocks above it."""
    dice = random.Random(seed)
    rows, length = dice.choice([16, 17]), len(words[0]) if words else dice.randint(4, 12)
    heading, *replies = WORDING[rows]
    layout = replace(layout, rows=layout.rows or rows)
    size = layout.blocks * layout.width * layout.rows
    pool = sorted(
        word for word, count in frequencies().items() if len(word) == length and count > 300
    )
    words = words or dice.sample(pool, dice.randint(6, min(18, 200 // length)))
    buffer, room = dice.choices(JUNK, k=size), size // len(words)
    starts = [at * room + dice.randrange(room - length) for at in range(len(words))]
    for start, word in zip(starts, words, strict=True):
        buffer[start : start + length] = word
    password, lit, *tried = dice.sample(words, 2 + dice.randint(0, 3))
    log = [(word, likeness(word, password)) for word in tried]
    attempts = 4 - len(tried) if attempts is None else attempts
    if lines is None:
        lines = [
            line.format(score=score, length=length)
            for word, score in log
            for line in (word, *replies)
        ]
    pen = _Pen(layout, face or FONTS / FACES[seed % 3])
    pen.heading(heading.format(left=attempts), attempts)
    first = starts[words.index(lit)]
    pen.grid(buffer, dice.randrange(0x1000, 0xFD00), range(first, first + length))
    pen.log(lines, lit)
    glow = np.asarray(pen.image, np.float32)[..., None] / 255
    glow = 1 - glow if layout.is_dark_on_light else glow
    pixels = (0.07 + 0.88 * glow) * np.array(COLOURS.get(colour, colour), np.float32)
    return Rendering(_spoiled(pixels, dice, **damage), words, log, attempts, "".join(buffer))


class _Pen:
    def __init__(self, layout, face):
        self.layout, self.font = layout, ImageFont.truetype(str(face), layout.size)
        self.right = layout.left_of(layout.blocks - 1)[1] + layout.width * layout.pitch
        self.top = 60 + 5 * layout.spacing
        width = self.right + (layout.log_gap + 15) * layout.pitch + 40
        height = self.top + (layout.rows + 3) * layout.spacing
        self.image = Image.new("L", (max(1280, round(width)), max(860, round(height))))
        self.draw = ImageDraw.Draw(self.image)

    def write(self, text, left, top, pitch=None, fill=255):
        pitch = pitch or self.layout.pitch
        for at, character in enumerate(text):
            self.draw.text((left + (at + 0.5) * pitch, top + 25), character, fill, self.font, "ms")

    def heading(self, text, attempts):
        pitch, top = self.layout.pitch, self.top - 2 * self.layout.spacing
        self.write("ACME TERMINAL PROTOCOL", 120, 60)
        self.write(text, 120, top)
        for at in range(attempts):
            left = 120 + (len(text) + 1 + 2 * at) * pitch
            self.draw.rectangle((left, top + 5, left + 18, top + 25), 255)

    def grid(self, buffer, address, lit):
        layout = self.layout
        for at, character in enumerate(buffer):
            line, column = divmod(at, layout.width)
            margin, left = layout.left_of(line // layout.rows)
            left, top = left + column * layout.pitch, self.top + line % layout.rows * layout.spacing
            if column == 0:
                self.write(layout.address.format(address + at), margin, top, layout.address_pitch)
            if at in lit:
                self.draw.rectangle((left, top, left + layout.pitch - 1, top + 30), 255)
            self.write(character, left, top, fill=0 if at in lit else 255)

    def log(self, lines, prompt):
        left = self.right + self.layout.log_gap * self.layout.pitch
        bottom = self.top + (self.layout.rows - 1) * self.layout.spacing
        for at, line in enumerate(lines):
            self.write(f">{line}", left, bottom - (len(lines) + 1 - at) * self.layout.log_spacing)
        self.write(f">{prompt}", left, bottom)


def warped(image, corners, size, around=0):
    """Move the picture's corners, clockwise from the top left, to these places in a new one."""
    own = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * image.size
    back = estimate_transform("projective", corners, own).params.ravel()
    return image.transform(
        size,
        Image.Transform.PERSPECTIVE,
        back[:8] / back[8],
        Image.Resampling.BILINEAR,
        fillcolor=around,
    )


def _spoiled(
    pixels,
    dice,
    tilt=0,
    curve=0,
    glare=0,
    blur=0,
    noise=0,
    quality=92,
    width=1280,
    turned=False,
    room=None,
):
    height, full = pixels.shape[:2]
    x, y = np.meshgrid(np.linspace(-1, 1, full, dtype="f"), np.linspace(-1, 1, height, dtype="f"))
    spot = np.exp(-((x - dice.uniform(-0.5, 0.5)) ** 2 + (y - dice.uniform(-0.3, 0.5)) ** 2) / 0.12)
    pixels = pixels + (255 - pixels) * glare * spot[..., None]
    bulge = 1 + curve * (x * x + y * y)
    places = (y * bulge + 1) * height / 2, (x * bulge + 1) * full / 2
    planes = pixels.clip(0, 255).astype(np.uint8).transpose(2, 0, 1)
    image = Image.fromarray(
        np.dstack([map_coordinates(each, places, order=1) for each in planes] if curve else planes)
    )
    corners = np.float32([(0, 0), (full, 0), (full, height), (0, height)])
    moved = corners + (corners.mean(axis=0) - corners) * np.float32(
        [[dice.uniform(0, 3 * tilt) for _ in "xy"] for _ in corners]
    )
    image = warped(image, moved, image.size, (60, 50, 45)).filter(ImageFilter.GaussianBlur(blur))
    how = Image.Resampling.BOX if width < full else Image.Resampling.BILINEAR
    image = image.resize((width, width * height // full), how)
    pixels = np.array(room(image) if room else image, np.float32)
    pixels += np.random.default_rng(0).normal(0, noise, pixels.shape)
    image, exif, out = (
        Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8)),
        Image.Exif(),
        io.BytesIO(),
    )
    if turned:
        image, exif[0x0112] = image.rotate(90, expand=True), 6
    image.save(out, "JPEG", quality=quality, exif=exif)
    return out.getvalue()
