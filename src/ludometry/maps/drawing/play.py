"""What playing a map out shows: where the fighting is, and what edits change."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_hex
from matplotlib.figure import Figure

from ludometry.drawing.labels import shortened
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES
from ludometry.maps.drawing.canvas import Canvas
from ludometry.maps.drawing.keys import colour_key, legend
from ludometry.maps.drawing.overlays import marked_map

if TYPE_CHECKING:
    from ludometry.maps.model import Map
    from ludometry.maps.play import Balance, Playtest

_HEAT = LinearSegmentedColormap.from_list("heat", colormaps["YlOrRd"](np.linspace(0, 0.9, 32)))
_MOST_STARRED = 40
_ADDED, _CLOSED, _BONUS, _HOME = CATEGORIES[2], CATEGORIES[1], CATEGORIES[6], CATEGORIES[5]


def _starred(board: Map, homes: Sequence[Sequence[str]]) -> list[str]:
    """Star all homes, or if they are many, each player's first."""
    most = 1 if sum(map(len, homes)) > _MOST_STARRED else None
    return [name for own in homes for name in own[:most] if name in board.places]


def _at_first_homes(
    board: Map, homes: Sequence[Sequence[str]], texts: Sequence[str]
) -> dict[int, str]:
    firsts = zip(homes, texts, strict=False)
    return {board.places[own[0]]: text for own, text in firsts if own[0] in board.places}


def fighting_picture(found: Playtest) -> Picture:
    fallen = {name: estimate.value for name, estimate in found.fighting.items()}
    scale = ScalarMappable(Normalize(0, max(fallen.values()) or 1), _HEAT)
    shades = scale.to_rgba(np.array(list(fallen.values()))).tolist()
    chances = [
        f"{shortened(label, 18)}: {chance:.0%}"
        for label, chance in zip(found.labels, found.chances.values, strict=True)
    ]

    def finish(figure: Figure, _: Axes, __: Canvas) -> None:
        colour_key(figure, scale, "Armies that fall here in a simulated game, neutrals apart")

    return marked_map(
        found.map,
        dict(zip(fallen, map(to_hex, shades), strict=True)),
        finish,
        stars=_starred(found.map, found.homes),
        texts=_at_first_homes(found.map, found.homes, chances),
        note="Stars are homes, with their win chances." if found.homes else "",
    )


def balance_picture(found: Balance) -> Picture:
    board = found.map
    bonuses = [edit for edit in found.edits if edit.kind == "bonus"]
    colours = {name: _HOME for own in found.homes for name in own}
    keys = {"Starts, with their win chances": _HOME}
    for edit, colour in zip(bonuses, (_BONUS, *CATEGORIES[3:5], *CATEGORIES[7:]), strict=False):
        colours |= {board.names[place]: colour for place in board.members[edit.subject or ""]}
        keys[f"{edit.subject}: bonus {edit.before:g} to {edit.after:g}"] = colour
    changes = zip(found.labels, found.before.values, found.after.values, strict=True)
    chances = [f"{was:.0%} → {now:.0%} {label}" for label, was, now in changes]

    def finish(_: Figure, axes: Axes, canvas: Canvas) -> None:
        for kind, title, colour in (
            ("add_border", "New border", _ADDED),
            ("close_border", "Closed border", _CLOSED),
        ):
            ends = [edit.regions for edit in found.edits if edit.kind == kind]
            if ends:
                canvas.lines(
                    axes, [(board.place(one), board.place(other)) for one, other in ends], colour, 4
                )
                keys[title] = colour
        legend(axes, keys)

    stars = _starred(board, found.homes)
    return marked_map(
        board, colours, finish, stars=stars, texts=_at_first_homes(board, found.homes, chances)
    )
