"""Terminals that we draw ourselves, and then spoil as cameras and old glass do."""

import io
import random
from dataclasses import dataclass
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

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


@dataclass(frozen=True)
class Rendering:
    data: bytes
    words: list
    log: list
    attempts: int
    buffer: str


def render(seed, *, colour="green", face=None, words=None, **damage):
    dice = random.Random(seed)
    rows, length = dice.choice([16, 17]), len(words[0]) if words else dice.randint(4, 12)
    pool = sorted(
        word for word, count in frequencies().items() if len(word) == length and count > 300
    )
    words = words or dice.sample(pool, dice.randint(6, min(18, 200 // length)))
    buffer, room = dice.choices(JUNK, k=24 * rows), 24 * rows // len(words)
    starts = [at * room + dice.randrange(room - length) for at in range(len(words))]
    for start, word in zip(starts, words, strict=True):
        buffer[start : start + length] = word
    password, lit, *tried = dice.sample(words, 2 + dice.randint(0, 3))
    log, attempts = [(word, likeness(word, password)) for word in tried], 4 - len(tried)
    image = Image.new("L", (1280, 860))
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(str(face or FONTS / FACES[seed % 3]), 29)

    def box(column, row):
        return 120 + 19 * column, 220 + 32 * row, 138 + 19 * column, 250 + 32 * row

    def write(text, column, row, fill=255):
        for at, character in enumerate(text):
            left, top, *_ = box(column + at, row)
            pen.text((left + 9.5, top + 25), character, fill, font, "ms")

    write("ACME TERMINAL PROTOCOL", 0, -5)
    heading = f"{attempts} ATTEMPT(S) LEFT:" if rows == 17 else "Attempts Remaining:"
    write(heading, 0, -2)
    for at in range(attempts):
        left, top, right, bottom = box(len(heading) + 1 + 2 * at, -2)
        pen.rectangle((left, top + 5, right, bottom - 5), 255)
    address, first = dice.randrange(0x1000, 0xFD00), starts[words.index(lit)]
    for at, character in enumerate(buffer):
        column, row, is_lit = 20 * (at // 12 // rows), at // 12 % rows, first <= at < first + length
        if at % 12 == 0:
            write(f"0x{address + at:04X}", column, row)
        if is_lit:
            pen.rectangle(box(column + 7 + at % 12, row), 255)
        write(character, column + 7 + at % 12, row, 0 if is_lit else 255)
    lines = [
        line
        for word, score in log
        for line in (
            word,
            "Entry denied",
            f"{score}/{length} correct." if rows == 17 else f"Likeness={score}",
        )
    ]
    for at, line in enumerate(lines):
        write(f">{line}", 40, rows - 2 - len(lines) + at)
    write(f">{lit}", 40, rows - 1)
    glow = np.asarray(image, np.float32)[..., None] / 255
    pixels = (0.07 + 0.88 * glow) * np.array(COLOURS[colour], np.float32)
    return Rendering(_spoiled(pixels, dice, **damage), words, log, attempts, "".join(buffer))


def _spoiled(
    pixels, dice, tilt=0, curve=0, glare=0, blur=0, noise=0, quality=92, width=1280, turned=False
):
    height, full = pixels.shape[:2]
    x, y = np.meshgrid(np.linspace(-1, 1, full, dtype="f"), np.linspace(-1, 1, height, dtype="f"))
    spot = np.exp(-((x - dice.uniform(-0.5, 0.5)) ** 2 + (y - dice.uniform(-0.3, 0.5)) ** 2) / 0.12)
    pixels = pixels + (255 - pixels) * glare * spot[..., None]
    bulge = 1 + curve * (x * x + y * y)
    pixels = cv2.remap(
        pixels, (x * bulge + 1) * full / 2, (y * bulge + 1) * height / 2, cv2.INTER_LINEAR
    )
    corners = np.float32([(0, 0), (full, 0), (full, height), (0, height)])
    moved = corners + (corners.mean(axis=0) - corners) * np.float32(
        [[dice.uniform(0, 3 * tilt) for _ in "xy"] for _ in corners]
    )
    pixels = cv2.warpPerspective(
        pixels,
        cv2.getPerspectiveTransform(corners, moved),
        (full, height),
        borderValue=(60, 50, 45),
    )
    pixels = cv2.GaussianBlur(pixels, (0, 0), blur) if blur else pixels
    pixels = cv2.resize(pixels, (width, width * height // full), interpolation=cv2.INTER_AREA)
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
