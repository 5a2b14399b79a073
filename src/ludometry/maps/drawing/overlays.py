"""Maps with something marked on them: starts, paths, a front, a pattern, fighting, or edits."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from ludometry.drawing.labels import marker_area, shortened
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES, FAINT, INK, SCALE
from ludometry.maps.drawing.boards import BLANK
from ludometry.maps.drawing.canvas import FOOT, MOST_DETAILED, Canvas, colour_key, legend, map_axes

if TYPE_CHECKING:
    from ludometry.maps.fairness.starts import Starts
    from ludometry.maps.measures.patterns import Match
    from ludometry.maps.measures.routes import Front, Paths
    from ludometry.maps.model import Map
    from ludometry.maps.play import Balance, Playtest


def marked_map(
    board: Map,
    colours: Mapping[str, str],
    finish: Callable[[Figure, Axes, Canvas], object],
    *,
    stars: Sequence[str] = (),
    texts: Mapping[int, str] | None = None,
    note: str = "",
) -> Picture:
    """Colour regions by name and star some. `finish` adds its own marks before the labels."""
    canvas = Canvas(board)
    starred = [board.place(name) for name in stars]

    def draw(figure: Figure) -> None:
        axes = map_axes(figure)
        canvas.draw(axes, [colours.get(name, BLANK) for name in board.names])
        xs, ys = canvas.points[starred].T
        size = marker_area(max(6.0, 0.8 * canvas.radius))
        axes.scatter(
            xs, ys, s=size, marker="*", c="white", edgecolors=INK, linewidths=0.7, zorder=5
        )
        finish(figure, axes, canvas)
        canvas.label(
            axes,
            dict.fromkeys([*starred, *(texts or ()), *range(canvas.size)]),
            texts,
            starred=starred,
            note=note,
        )

    return Picture(draw, canvas.width, canvas.height + FOOT)


def _pie(axes: Axes, canvas: Canvas, place: int, colours: Sequence[str]) -> None:
    x, y = canvas.points[place]
    for turn, colour in enumerate(colours):
        angles = np.pi / 2 + 2 * np.pi * np.linspace(turn, turn + 1, 20) / len(colours)
        rim = np.column_stack([np.cos(angles), np.sin(angles)])
        wedge = np.vstack([(0, 0), rim, (0, 0)])
        # Matplotlib stretches a marker to fill its square, which this undoes.
        radius = 0.85 * canvas.radius * np.abs(wedge).max()
        axes.scatter(x, y, marker_area(radius), colour, marker=Path(wedge), linewidths=0, zorder=4)


def starts_picture(starts: Starts) -> Picture:
    """A region that is shared is a pie of its holders' colours."""
    palette = {name: CATEGORIES[at % len(CATEGORIES)] for at, name in enumerate(starts.starts)}
    colours = {
        name: palette[own[0]] if len(own) == 1 else FAINT
        for name, own in starts.holders.items()
        if own
    }

    def finish(_: Figure, axes: Axes, canvas: Canvas) -> None:
        shared = [(at, own) for at, own in enumerate(starts.holders.values()) if len(own) > 1]
        if canvas.size <= MOST_DETAILED:
            for place, holders in shared:
                _pie(axes, canvas, place, [palette[holder] for holder in holders])
        keys = dict(zip(_share_keys(starts), palette.values(), strict=True))
        if shared:
            keys["Shared"] = FAINT
        legend(axes, keys)

    homes = [name for own in starts.homes for name in own]
    prizes = _prizes(starts.map, homes)
    note = "Stars are homes. A number after + is a value." if prizes else "Stars are homes."
    return marked_map(starts.map, colours, finish, stars=homes, texts=prizes, note=note)


def _share_keys(starts: Starts) -> list[str]:
    keys = [
        f"{name}: {float(share):.2f}"
        for name, share in zip(starts.labels, starts.shares, strict=True)
    ]
    if not starts.neutral_shares:
        return keys
    unit = "regions" if starts.by == "regions" else "in value"
    neutral = zip(keys, starts.neutral_shares, strict=True)
    return [f"{key} {unit}, neutral value {float(share):.2f}" for key, share in neutral]


def _prizes(board: Map, homes: Sequence[str]) -> dict[int, str]:
    """Label the neutral regions that have a value with it."""
    return {
        place: f"{region.name} +{region.value:g}"
        for place, region in enumerate(board.regions)
        if region.value and region.value > 0 and region.name not in homes
    }


def paths_picture(paths: Paths) -> Picture:
    board = paths.map
    scale = ScalarMappable(
        Normalize(0, max(paths.distances.values(), default=0) or 1), colormaps[SCALE].reversed()
    )
    distances = {paths.origin: 0, **paths.distances}
    levels = list(set(distances.values()))
    shades = dict(zip(levels, map(to_hex, scale.to_rgba(np.array(levels)).tolist()), strict=True))

    def finish(figure: Figure, axes: Axes, canvas: Canvas) -> None:
        steps = [
            (board.place(before), board.place(name)) for name, before in paths.previous.items()
        ]
        canvas.arrows(axes, steps, CATEGORIES[1], 1.8 if canvas.size < 100 else 1)
        key = colour_key(figure, scale, f"Distance from {paths.origin}")
        key.xaxis.set_major_locator(MaxNLocator(8, integer=True))

    colours = {name: shades[distance] for name, distance in distances.items()}
    return marked_map(board, colours, finish, stars=[paths.origin])


def front_picture(front: Front) -> Picture:
    board = front.map
    home, attack, hold = CATEGORIES[0], CATEGORIES[1], CATEGORIES[6]
    colours = (
        dict.fromkeys(front.home, home)
        | dict.fromkeys(front.attackers, attack)
        | dict.fromkeys(front.regions, hold)
    )

    def finish(_: Figure, axes: Axes, canvas: Canvas) -> None:
        canvas.lines(axes, [(board.place(a), board.place(b)) for a, b in front.borders], INK, 3)
        legend(
            axes,
            {"Home": home, "Attackers": attack, "Regions to hold": hold, "Borders to close": INK},
        )

    return marked_map(board, colours, finish, stars=front.regions)


def match_picture(match: Match) -> Picture:
    board = match.map
    roles = {board.place(name): role for role, group in match.regions.items() for name in group}
    palette = {role: CATEGORIES[at % len(CATEGORIES)] for at, role in enumerate(match.regions)}

    def is_used(one: int, other: int) -> bool:
        """A border is used if it holds a group together, or stands for one of the pattern's."""
        if one not in roles or other not in roles:
            return False
        return roles[one] == roles[other] or roles[other] in match.pattern.neighbours(roles[one])

    def finish(_: Figure, axes: Axes, canvas: Canvas) -> None:
        canvas.lines(axes, [(a, b) for a, b in canvas.pairs.tolist() if is_used(a, b)], INK, 2.2)

    colours = {board.names[place]: palette[role] for place, role in roles.items()}
    texts = {place: f"{role}: {board.names[place]}" for place, role in roles.items()}
    return marked_map(board, colours, finish, texts=texts)


_HEAT = LinearSegmentedColormap.from_list("heat", colormaps["YlOrRd"](np.linspace(0, 0.9, 32)))
_MOST_STARRED = 40
_PALEST = 0.1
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


def playtest_picture(found: Playtest) -> Picture:
    """Colour each region by who most often ends up with it. From a deal, show the fighting."""
    if found.fighting and not found.holders:
        return fighting_picture(found)
    palette = [CATEGORIES[at % len(CATEGORIES)] for at in range(len(found.labels))]
    colours = {name: palette[at] for at, own in enumerate(found.homes) for name in own}
    for name, (player, share) in found.holders.items():
        strength = _PALEST + (1 - _PALEST) * share
        red, green, blue = 1 - strength * (1 - np.array(to_rgb(palette[player])))
        colours[name] = to_hex((red, green, blue))
    chances = zip(found.labels, found.chances.values, strict=True)
    keys = [f"{shortened(label, 30)} wins {chance:.0%}" for label, chance in chances]
    notes = ["Stars are homes."] * bool(found.homes)
    notes += ["Colours show who usually ends up where; paler is less often."] * bool(found.holders)
    notes += [f"{found.level.capitalize()} play."] * (len(found.levels) > 1)
    return marked_map(
        found.map,
        colours,
        lambda _, axes, __: legend(axes, dict(zip(keys, palette, strict=True))),
        stars=_starred(found.map, found.homes),
        note=" ".join(notes),
    )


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
