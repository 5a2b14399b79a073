"""Pages of random text, spoiled as glass and cameras do, and cut into strips with their labels.

A page is drawn at twice the size of the strips.
"""

import string
from dataclasses import dataclass

import cv2
import numpy as np

from ludometry.hacking.screen.network import CAPITAL, HEIGHT, PITCH, STEP, levelled
from training import fonts
from training.fonts import DRAWN, GLYPHS, Face

ROWS, STRIP_WIDTH = 8, 256
MARGIN = 64
IGNORED = -100
COMMON = string.ascii_uppercase + "EEAAIIOONNRRSSTTLDHMMWVU"
# What a run of text is made of: its alphabet, its greatest length, and how often it comes.
RUNS = [
    (string.punctuation + "()[]{}<>", 9, 30),
    (COMMON, 8, 26),
    (string.ascii_lowercase + "eeinrst", 7, 7),
    (string.digits * 2 + "ABCDEFxx", 6, 7),
    (string.digits + "//==", 3, 6),
    (" ", 2, 14),
    (" ", 14, 2),
    (".", 7, 0.7),
    ("■ ", 6, 2),
    (string.ascii_uppercase + fonts.ACCENTED, 7, 11),
    (fonts.CYRILLIC + "ABEKMHOPCTXAEO", 7, 5),
    (fonts.FOREIGN_SMALL + "aeopc", 6, 1.5),
]
RUN_SHARES = np.array([share for *_, share in RUNS]) / sum(share for *_, share in RUNS)


@dataclass(frozen=True)
class Page:
    """`ink` is from 0 to 1. `centres` are the characters' x, and `middles` the rows' y."""

    ink: np.ndarray
    lines: list[str]
    centres: np.ndarray
    middles: np.ndarray
    pitch: float


def examples(face: Face, dice: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give strips, and at each step how near a character's centre it is, and which glyph."""
    page = _page(face, dice)
    picture, scale = _photographed(_on_glass(page.ink, dice), page.pitch, dice)
    along, down = 2.0 * np.arange(STRIP_WIDTH), 2.0 * (np.arange(HEIGHT) - (HEIGHT - 1) / 2)
    starts = MARGIN + dice.uniform(-20, 10, (ROWS, 1))
    drift = dice.normal(0, 2.0, (ROWS, 1)) + dice.normal(0, 1.3) * np.sin(
        along / dice.uniform(40, 150) + dice.uniform(0, 7, (ROWS, 1))
    )
    x = (starts + along)[:, None] + dice.normal(0, 0.06) * down[:, None]
    y = (page.middles[1:-1, None] + drift)[:, None] + down[:, None]
    places = [
        ((each + 0.5) * by - 0.5).reshape(-1, STRIP_WIDTH).astype("f")
        for each, by in zip((x, y), scale, strict=True)
    ]
    strips = cv2.remap(picture, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    strips = strips.reshape(ROWS, HEIGHT, STRIP_WIDTH)
    contrast = np.median(strips.std(axis=1).mean(axis=1)) * dice.uniform(0.7, 2)

    offsets = np.abs((starts + along[::STEP])[..., None] - page.centres) / page.pitch
    codes = np.array([[_code(each) for each in line] for line in page.lines[1:-1]])
    glyphs, offset = np.take_along_axis(codes, offsets.argmin(axis=2), 1), offsets.min(axis=2)
    nearness = np.cos(np.pi * np.minimum(offset, 0.5)) ** 2 * (glyphs > 0)
    return levelled(strips, contrast).astype("f"), nearness, np.where(offset < 0.3, glyphs, IGNORED)


def _code(character: str) -> int:
    return GLYPHS.index("ä" if character in fonts.FOREIGN_SMALL else character)


def _line(face: Face, length: int, dice: np.random.Generator) -> str:
    text = ""
    for kind in dice.choice(len(RUNS), length, p=RUN_SHARES):
        alphabet, longest, _ = RUNS[kind]
        run = [alphabet[at] for at in dice.integers(len(alphabet), size=dice.integers(longest) + 1)]
        text += "".join(each for each in run if each in face.has)
        if len(text) >= length:
            break
    return text.ljust(length)[:length]


def _restyled(face: Face, width: int, height: int, dice: np.random.Generator) -> np.ndarray:
    """Make a new font of an old one: move its bars and stems, and change their weight."""
    tiles = face.tiles.copy()
    top, side = dice.integers(8, 28), dice.integers(5, 11)
    tiles[DRAWN.index("■"), top : dice.integers(48, 62), side:-side] = 255
    count, tall, wide = tiles.shape
    down = (np.arange(height, dtype="f") + 0.5) * tall / height - 0.5
    across = (np.arange(width, dtype="f") + 0.5) * wide / width - 0.5

    def random(spread: float) -> np.ndarray:
        return dice.normal(0, spread, (count, 1)).astype("f")

    bend = np.sin(np.pi * (fonts.BASELINE - down) / fonts.CAP_HEIGHT)
    is_mark = np.array([[each in string.punctuation] for each in DRAWN])
    y = down + random(1.3) * bend + is_mark * (random(1.3) + random(0.07) * (down - tall / 2))
    x = across + random(0.8) + random(0.06) * (across - wide / 2)
    x = x + random(0.6) * np.sin(2 * np.pi * (across - wide / 2) / fonts.ADVANCE)
    y = np.clip(y, 0, tall - 1) + tall * np.arange(count)[:, None]
    atlas, thicker = tiles.reshape(-1, wide), dice.random()
    if thicker < 0.3:
        atlas = cv2.dilate(atlas, np.ones([(1, 3), (3, 3), (3, 1)][dice.integers(3)], np.uint8))
    elif thicker < 0.45:
        thinner = cv2.erode(atlas, np.ones([(1, 3), (3, 3), (3, 1)][dice.integers(3)], np.uint8))
        atlas = cv2.addWeighted(atlas, 0.35, thinner, 0.65, 0)
    places = np.broadcast_arrays(x[:, None, :], y[:, :, None])
    places = [each.reshape(-1, width).astype("f") for each in places]
    return cv2.remap(atlas, *places, cv2.INTER_LINEAR).reshape(count, height, width)


def _page(face: Face, dice: np.random.Generator) -> Page:
    pitch = 2 * PITCH * np.clip(dice.lognormal(0, 0.13), 0.68, 1.45)
    capital = 2 * CAPITAL * np.clip(dice.lognormal(0, 0.12), 0.7, 1.3)
    advance = pitch * (dice.uniform(0.62, 1.12) if dice.random() < 0.45 else 1)
    width = round(fonts.TILE_WIDTH * advance / fonts.ADVANCE)
    height = round(fonts.TILE_HEIGHT * capital / fonts.CAP_HEIGHT)
    tiles, spacing = _restyled(face, width, height, dice), capital / dice.uniform(0.45, 0.78)
    count = int((2 * STRIP_WIDTH + 40) / pitch) + 1
    lefts = np.round(MARGIN - 10 + pitch * np.arange(count) - width / 2).astype(int)
    tops = np.round(spacing * np.arange(ROWS + 2)).astype(int)
    ink = np.zeros((tops[-1] + height, 2 * STRIP_WIDTH + 2 * MARGIN + 20), np.uint8)
    lines = [_line(face, count, dice) for _ in tops]
    for top, line in zip(tops, lines, strict=True):
        for left, character in zip(lefts, line, strict=True):
            cell = ink[top : top + height, left : left + width]
            np.maximum(cell, tiles[DRAWN.index(character)], out=cell)
    page = Page(
        ink / np.float32(max(ink.max(), 1)),
        lines,
        lefts + (width - 1) / 2,
        tops + (height - 1) / 2,
        pitch,
    )
    for row in range(1, ROWS + 1):
        if dice.random() < 0.16:
            _highlight(page, row, min(spacing, capital * dice.uniform(1.25, 1.9)), dice)
    return page


def _highlight(page: Page, row: int, height: float, dice: np.random.Generator) -> None:
    """Invert a few characters, and perhaps lay the pointer over them."""
    first = dice.integers(len(page.centres) - 1)
    last = min(first + dice.integers(9), len(page.centres) - 1)
    if {" ", "■"} & set(page.lines[row][first : last + 1]):
        return
    left, right = page.centres[first] - page.pitch / 2, page.centres[last] + page.pitch / 2
    top = max(0, page.middles[row] - height / 2 + dice.normal(1, 1.5))
    box = page.ink[int(top) : int(top + height), int(left) : int(right) + 1]
    box[:] = dice.uniform(0.75, 1.1) * (1 - dice.uniform(0.7, 1) * box)
    if dice.random() < 0.6:
        tip = np.array([dice.uniform(left, right), top + height * dice.uniform(0.3, 1)])
        arrow = np.array([(0, 0), (1, 0.55), (0.55, 0.7), (0.3, 1.15)]) * dice.uniform(22, 44)
        corners = [(tip + arrow + dice.normal(0, 2, (4, 2))).astype(np.int32)]
        cv2.fillPoly(page.ink, corners, dice.uniform(0.7, 1.3))
        cv2.polylines(page.ink, corners, True, 0, int(dice.integers(1, 4)))


def _on_glass(ink: np.ndarray, dice: np.random.Generator) -> np.ndarray:
    """Add glow, scanlines, glare and the edges of things."""
    height, width = ink.shape

    def cloud(size: int) -> np.ndarray:
        small = dice.random((height // size + 2, width // size + 2), "f")
        return cv2.resize(small, (width, height), interpolation=cv2.INTER_LINEAR)

    if dice.random() < 0.5:
        ink = ink + dice.uniform(0, 0.9) * cv2.blur(ink, (int(dice.integers(3, 12)) * 2 + 1,) * 2)
    if dice.random() < 0.35:
        waves = 1 + np.sin(np.arange(height, dtype="f") * 2 * np.pi / dice.uniform(2.5, 9))
        ink = (ink + dice.uniform(0, 0.3)) * (1 - dice.uniform(0, 0.25) * waves[:, None])
    ink = ink * (1 - dice.uniform(0, 0.6) * cloud(150)) + dice.uniform(0, 1) ** 3 * cloud(70)
    for _ in range(dice.poisson(0.5)):
        x, y = int(dice.integers(width)), int(dice.integers(height))
        corner = (x + int(dice.integers(600)), y + int(dice.integers(400)))
        cv2.rectangle(ink, (x, y), corner, dice.uniform(0.1, 0.6), int(dice.integers(1, 5)))
    return ink


def _photographed(
    light: np.ndarray, pitch: float, dice: np.random.Generator
) -> tuple[np.ndarray, tuple[float, float]]:
    """Blur, shrink and compress. Also give the scale of the result, across and down."""
    light = cv2.GaussianBlur(light, (0, 0), 0.3 + 3.0 * dice.random() ** 2)
    if dice.random() < 0.12:
        streak, (x, y) = np.zeros((13, 13), "f"), dice.integers(-5, 6, 2).tolist()
        cv2.line(streak, (6 - x, 6 - y), (6 + x, 6 + y), 1)
        light = cv2.filter2D(light, -1, streak / streak.sum())
    light = np.minimum(light / light.max() * max(1, dice.uniform(0.3, 1.6)), 1)
    scale = np.exp(dice.uniform(np.log(4.6), np.log(19))) / pitch
    height, width = light.shape
    size = round(width * scale), round(height * min(1, scale * dice.uniform(0.8, 1.4)))
    how = cv2.INTER_AREA if dice.random() < 0.8 or scale < 0.3 else cv2.INTER_LINEAR
    small = np.maximum(cv2.resize(light, size, interpolation=how), 0) ** dice.uniform(0.65, 1.5)
    if dice.random() < 0.2:
        small = small + dice.uniform(0, 1.5) * (small - cv2.GaussianBlur(small, (0, 0), 1.2))
    if dice.random() < 0.2:
        y, x = np.ogrid[: size[1], : size[0]]
        moire = np.sin(x * dice.uniform(-1.5, 1.5) + y * dice.uniform(-1.5, 1.5))
        small = (small + 0.2) * (1 + dice.uniform(0, 0.15) * moire) / 1.2
    small = small + 0.07 * dice.random() ** 2 * dice.standard_normal(small.shape, "f")
    pixels = np.clip(20 + dice.uniform(70, 220) * small, 0, 255).astype(np.uint8)
    if dice.random() < 0.5:
        _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, dice.integers(25, 95)])
        pixels = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)
    return pixels / np.float32(255), (size[0] / width, size[1] / height)
