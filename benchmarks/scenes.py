"""A seeded test set for the reader: screens, photos from across a room, and fans' own layouts.

None of its fonts is used in training. LUDOMETRY_FONTS may name a folder with more such fonts.
"""

import os
import random
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from benchmarks.renderings import CONDITIONS, FACES, FONTS, Layout, render

_COLOURS = [
    (40, 255, 120),
    (255, 180, 50),
    (235, 240, 255),
    (60, 200, 255),
    (0, 170, 0),
    (255, 70, 60),
]
_ADDRESSES = ["0x{:04X}", "0x{:04X}", "0X{:04X}", "0x{:04x}", "{:05d}", "0x{:04X}:", "0x{:08X}", ""]


def _face(dice):
    more = os.environ.get("LUDOMETRY_FONTS")
    return dice.choice(
        [FONTS / name for name in FACES] + sorted(Path(more).iterdir() if more else [])
    )


def screen(seed):
    dice = random.Random(f"screen {seed}")
    return render(seed, face=_face(dice), **dice.choice(list(CONDITIONS.values())))


def photo(seed):
    """The rows are 12 to 24 pixels apart, in a picture that is 2,400 wide."""
    dice = random.Random(f"photo {seed}")
    return render(
        seed,
        face=_face(dice),
        colour=dice.choice(_COLOURS[:4]),
        tilt=dice.uniform(0, 0.11),
        curve=dice.uniform(0, 0.08),
        glare=dice.uniform(0, 0.45),
        blur=dice.uniform(0.5, 1.5),
        width=dice.randint(580, 1050),
        noise=dice.uniform(2, 8),
        quality=dice.randint(60, 90),
        room=partial(_in_a_room, dice),
    )


def clone(seed):
    dice = random.Random(f"clone {seed}")
    pitch, spacing = dice.choice([17.5, 18, 19, 22, 26]), dice.uniform(29, 48)
    layout = Layout(
        rows=dice.choice([14, 15, 16, 16, 17, 17, 20, 24]),
        blocks=dice.choice([2, 2, 2, 2, 2, 3]),
        width=dice.choice([12, 12, 12, 12, 10, 14, 16, 20]),
        pitch=pitch,
        spacing=spacing,
        address=dice.choice(_ADDRESSES),
        address_pitch=dice.choice([pitch, 17.5]),
        address_gap=dice.choice([1, 1, 2, dice.uniform(0.5, 4)]),
        block_gap=dice.choice([1, 2, dice.uniform(1, 10)]),
        log_gap=dice.uniform(1, 8),
        log_spacing=dice.choice([spacing, dice.uniform(29, spacing)]),
        is_dark_on_light=dice.random() < 0.1,
    )
    width = round(dice.uniform(0.45, 1) * (layout.left_of(layout.blocks)[0] + 400))
    return render(seed, face=_face(dice), colour=dice.choice(_COLOURS), layout=layout, width=width)


def _in_a_room(dice, image):
    """Hang the screen askew among furniture and blinds, and let it beat against the sensor."""
    width, height = image.size
    room = Image.new("RGB", (2400, 1800), (int(dice.uniform(30, 150)),) * 3)
    pen = ImageDraw.Draw(room)
    for _ in range(25):
        x, y = dice.randrange(2400), dice.randrange(1800)
        corner = x + dice.randint(10, 600), y + dice.randint(10, 600)
        pen.rectangle((x, y, *corner), tuple(int(dice.uniform(0, 200)) for _ in "rgb"))
    for y in range(100, 700, dice.randint(15, 50)):
        pen.line((50, y, 500, y + 20), (220, 220, 210), 6)
    y, x = np.ogrid[:height, :width]
    waves = np.sin(x * dice.uniform(-1.5, 1.5) + y * dice.uniform(-1.5, 1.5))
    pixels = np.asarray(image) * (1 + dice.uniform(0, 0.15) * waves.astype("f"))[..., None]
    screen = Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).convert("RGBA")
    screen = screen.rotate(dice.uniform(-10, 10), Image.Resampling.BILINEAR, expand=True)
    left = dice.uniform(100, 2300 - width) + (width - screen.width) / 2
    top = dice.uniform(100, 1700 - height) + (height - screen.height) / 2
    room.paste(screen, (round(left), round(top)), screen)
    return room.filter(ImageFilter.GaussianBlur(dice.uniform(0.4, 1)))


KINDS = {"screens": screen, "distant photos": photo, "clones": clone}
