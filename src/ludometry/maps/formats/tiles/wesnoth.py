"""The Battle for Wesnoth's .map files: rows of terrain codes, such as `Gg^Vh` and `1 Kh`.

The game counts from 1 inside the frame, and its even columns sit lower (`get_adjacent_tiles` in
its source). The costs are those of the movement types in its data/core/units.cfg.
"""

import re
from functools import lru_cache

from ludometry.core import limits
from ludometry.core.words import quoted
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.tiles.grid import Grid
from ludometry.maps.model import Unit

_GRID = Grid("hexagonal", 72, 62, side=36, by_columns=True, shifted=0)
_CODE = r"[A-Z_][A-Za-z_|/\\]{1,3}"
_HEX = re.compile(rf"((?:\w+ +)*)({_CODE})(?:\^({_CODE}))?")
_SETTING = re.compile(r"\s*(border_size|usage)\s*=\s*(\w+)\s*")

_IMPASSABLE = "impassable"
# A code is known by its longest beginning that is listed. A mix costs what its worst part does.
_BASES = {
    **{"A": "frozen", "C": "castle", "K": "castle", "D": "sand", "H": "hills", "M": "mountains"},
    **{"G": "flat", "R": "flat", "I": "flat", "S": "swamp", "T": "fungus", "Q": "chasm"},
    **{"U": "cave", "Ur": "flat", "W": "water", "Wo": "deep water", "Wwf": "flat", "Wwr": "reef"},
    **{"X": _IMPASSABLE, "_off": _IMPASSABLE, "_s": _IMPASSABLE, "Mv": "chasm"},
    **{"Ha": "frozen+hills", "Hd": "hills+sand", "Ms": "frozen+mountains", "Uh": "cave+hills"},
}
_OVERLAYS = {
    **{"V": "village", "B": "flat", "F": "forest", "Uf": "fungus", "Tf": "fungus", "Dr": "hills"},
    **dict.fromkeys(("Fpa", "Fda", "Fma"), "forest+frozen"),
    **{"Q": "chasm", "X": _IMPASSABLE, "_fme": _IMPASSABLE},
}
_CLOSED_GATE = re.compile(r"P[rw].")  # An open one has an o after this.
_OTHER = "other"
_EASY = {"flat": 1, "village": 1, "castle": 1, _OTHER: 1}
_ROUGH = ("water", "reef", "swamp", "sand", "forest", "hills", "cave", "frozen", "fungus")
_COSTS = {
    "smallfoot": dict(zip(_ROUGH, (3, 2, 3, 2, 2, 2, 2, 3, 2), strict=True)) | {"mountains": 3},
    "woodland": dict(zip(_ROUGH, (3, 2, 2, 2, 1, 2, 3, 2, 2), strict=True)) | {"mountains": 3},
    "mounted": dict(zip(_ROUGH, (4, 3, 4, 2, 3, 2, 4, 2, 4), strict=True)),
}


def matches(text: str) -> bool:
    """Rows of short words could be any table, so some must be codes as only Wesnoth has them."""
    lines = [line for line in text[:50_000].split("\n")[:200] if line.strip()]
    if lines and _SETTING.fullmatch(lines[0]):
        return True
    cells = [cell.strip() for line in lines for cell in line.split(",")]
    codes = [found for found in map(_HEX.fullmatch, cells) if found and _lookup(_BASES, found[2])]
    if len(lines) < 3 or lines[0].count(",") < 2 or len(codes) < 0.8 * len(cells):
        return False
    is_marked = any(found[3] or re.match(r"\d+ +K", found[0]) for found in codes)
    usual = sum(found[0] in ("Gg", "Ww", "Wo", "Xu") for found in codes)
    return is_marked or 2 * usual > len(cells)


def read(source: Source) -> Draft:
    draft = Draft(source)
    draft.original = source
    frame, rows = _rows(source)
    width = rows[0][1].count(",") + 1 if rows else 0
    columns = range(frame, width - frame)
    played = rows[frame : len(rows) - frame]
    limits.check_limit(len(columns) * len(played), limits.REGIONS, "regions")
    for line, text in rows:
        if (count := text.count(",") + 1) != width:
            message = f"this row has {count:,} hexes, and the first has {width:,}. Make them equal."
            raise source.error(message, line)
    cells = []
    for y, (line, text) in enumerate(played, 1):
        for x, code in enumerate(text.split(",")[columns.start : columns.stop], 1):
            found = _HEX.fullmatch(code.strip())
            if not found:
                message = f"{quoted(code.strip())} is no terrain code, such as Gg, Gg^Vh or 1 Kh."
                raise source.error(message, line)
            terrain = _terrain(found[2], found[3] or "")
            sides = [f"Side {word}" for word in found[1].split() if word.isdecimal()]
            region = _GRID.region(
                (x, y),
                terrain,
                start=sides[0] if sides else None,
                value=1 if terrain == "village" else None,
                impassable=terrain == _IMPASSABLE,
            )
            draft.add_region(region, line)
            cells.append((x, y))
    _GRID.add_borders(draft, cells)
    _add_units(draft)
    return draft


def _rows(source: Source) -> tuple[int, list[tuple[int, str]]]:
    """Give the width of the frame, and the rows with their lines."""
    frame, rows = 1, []
    for line, text in enumerate(source.lines(), 1):
        if setting := _SETTING.fullmatch(text):
            if setting.groups() == ("border_size", "0"):
                frame = 0
        elif text.strip():
            rows.append((line, text))
    return frame, rows


def _lookup(names: dict[str, str], code: str) -> str:
    return next((names[code[:end]] for end in (4, 3, 2, 1) if code[:end] in names), "")


@lru_cache(1024)
def _terrain(base: str, overlay: str) -> str:
    """Name the terrain that decides movement. Most overlays only adorn their base."""
    if _CLOSED_GATE.fullmatch(overlay):
        return _IMPASSABLE
    under, over = _lookup(_BASES, base) or _OTHER, _lookup(_OVERLAYS, overlay)
    if not overlay.startswith(("F", "Tf", "Dr")):  # These alone add to their base.
        return over or under
    if under in (_IMPASSABLE, "chasm", "deep water"):
        return under
    return "+".join(sorted({*under.split("+"), *over.split("+")} - _EASY.keys()))


def _add_units(draft: Draft) -> None:
    present = {region.terrain or "" for region in draft.regions.values()}
    for name, rough in _COSTS.items():
        plain = _EASY | rough
        parts = {it: [plain.get(part, 0) for part in it.split("+")] for it in sorted(present)}
        costs = {terrain: max(each) for terrain, each in parts.items() if all(each)}
        if costs:
            entering = {terrain: cost for terrain, cost in costs.items() if cost != 1}
            draft.units[name] = Unit(tuple(costs), entering=entering)
