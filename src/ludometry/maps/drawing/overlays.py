"""What results lay on a board: measures, traffic, starts, paths, a front, play, or edits."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import TYPE_CHECKING, Literal

import numpy as np

from ludometry.drawing.labels import shortened
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES, FAINT, INK
from ludometry.maps.drawing.boards import MOST_LINES, Overlay, overlaid, side_by_side
from ludometry.maps.drawing.colours import DEPTH, HEAT, Scale, tint
from ludometry.maps.drawing.key import Entry, stroke, swatch
from ludometry.maps.drawing.tracks import PLAIN, Pen
from ludometry.maps.network import Floats, NamePair, Pair

if TYPE_CHECKING:
    from ludometry.maps.fairness.starts import Starts
    from ludometry.maps.measures.analysis import Analysis
    from ludometry.maps.measures.patterns import Match
    from ludometry.maps.measures.routes import Front, Paths
    from ludometry.maps.measures.traffic import Traffic
    from ludometry.maps.measures.verdict import Verdict
    from ludometry.maps.model import Map
    from ludometry.maps.play import Balance, Playtest

Figure = Literal["mean_distance", "betweenness", "betweenness_normalised"]
_CAPTIONS = {
    "mean_distance": "Mean distance to the other regions (darker is more central)",
    "betweenness": "Betweenness (darker is more in the way)",
    "betweenness_normalised": "Normalised betweenness (darker is more in the way)",
}
_MOST_TRACKS = 6
_MOST_STARRED = 40
_PALEST, _STRONGEST = 0.1, 0.52
_ADDED, _CLOSED = Pen("#007a4d", 4.5), Pen("#c8102e", 4.5)


def _colour(player: int, strength: float = _STRONGEST) -> str:
    return tint(CATEGORIES[player % len(CATEGORIES)], strength)


def _by_place(board: Map, by_name: Mapping[str, str]) -> dict[int, str]:
    return {board.places[name]: it for name, it in by_name.items() if name in board.places}


def _lines(board: Map, pairs: Iterable[Sequence[str]], pen: Pen) -> dict[Pair, Pen]:
    places = board.places
    return {(places[a], places[b]): pen for a, b in pairs if a in places and b in places}


def _stars(board: Map, homes: Sequence[Sequence[str]], texts: Sequence[str] = ()) -> dict[int, str]:
    """Star all homes, or if they are many, each player's first. That one also gets their text."""
    most = 1 if sum(map(len, homes)) > _MOST_STARRED else None
    stars = {name: f"★{n}" for n, own in enumerate(homes, 1) for name in own[:most]}
    for own, text in zip(homes, texts, strict=False):
        stars |= {name: f"{stars[name]} · {text}" for name in own[:1]}
    return _by_place(board, stars)


def _values(analysis: Analysis, figure: Figure) -> dict[str, float]:
    """Leave out a mean distance that cannot be compared with the rest."""
    shown = analysis.main_regions if figure == "mean_distance" else analysis.regions
    return {it.name: value for it in shown if (value := getattr(it, figure)) is not None}


def measure_picture(
    analyses: Sequence[Analysis], figure: Figure, titles: Sequence[str] = ()
) -> Picture:
    """Colour one map by a measure, or several side by side on one scale.

    The maps' names are their titles, unless others are given.
    """
    values = [_values(each, figure) for each in analyses]
    known = [value for each in values for value in each.values()] or [0.0]
    low, high = min(known), max(known)
    if math.isclose(low, high):
        low, high = 0.9 * low, 1.1 * high or 1
    # A few extreme regions would crowd the rest into one colour, so a skewed scale is bent.
    power = 0.5 if median(known) - low < 0.3 * (high - low) else 1
    is_distance = figure == "mean_distance"
    scale = Scale(_CAPTIONS[figure], low, high, DEPTH[::-1] if is_distance else DEPTH, power)
    has_strays = is_distance and any(each.other_pieces or each.dead_ends for each in analyses)
    entries = [swatch("Off the main piece, or a dead end", FAINT)] * has_strays
    boards = [each.map for each in analyses]
    overlays = [
        Overlay(
            {at: scale.shade(own[it]) if it in own else FAINT for at, it in enumerate(board.names)},
            entries=entries,
            scale=scale,
        )
        for board, own in zip(boards, values, strict=True)
    ]
    if len(boards) == 1:
        return overlaid(boards[0], overlays[0])
    return side_by_side(
        boards, overlays, [shortened(it, 50) for it in titles or [b.name for b in boards]]
    )


def traffic_picture(traffic: Traffic) -> Picture:
    """Show the contested routes if there are tickets, and else the betweenness."""
    return (contested_picture if "tickets" in traffic.columns else betweenness_picture)(traffic)


def betweenness_picture(traffic: Traffic) -> Picture:
    betweenness = traffic.columns["betweenness"].astype(float)
    return _loads(traffic, betweenness, 0, "Betweenness of borders (darker and wider is busier)")


def contested_picture(traffic: Traffic) -> Picture:
    caption = "Tickets per track, if each ticket takes its shortest path"
    return _loads(traffic, traffic.tickets_per_track, 1, caption)


def _loads(traffic: Traffic, loads: Floats, calm: float, caption: str) -> Picture:
    """Loads above `calm` are in colour. A crowded map shows only its highest."""
    highest = float(loads.max(initial=0))
    scale = Scale(caption, calm, highest if highest > calm else calm + 1, HEAT[1:])
    unused, enough = Pen(PLAIN, 1, (1, 2)), Pen(PLAIN, 2)

    def pen(load: float) -> Pen:
        if load <= calm:
            return enough if load else unused
        return Pen(scale.shade(load), 2 + calm + 6 * scale.share(load))

    rows = np.argsort(loads)[-MOST_LINES:]  # The highest are drawn last, and so on top.
    pairs = [(one, other) for one, other in traffic.pairs[rows].tolist()]
    tracks = np.minimum(traffic.columns["tracks"][rows], _MOST_TRACKS).astype(int).tolist()
    overlay = Overlay(
        {},
        lines=dict(zip(pairs, map(pen, loads[rows].tolist()), strict=True)),
        tracks=dict(zip(pairs, tracks, strict=True)),
        entries=[stroke("Tracks enough", enough), stroke("Wanted by no ticket", unused)]
        * bool(calm),
        scale=scale,
        notes=[f"Only the {MOST_LINES:,} busiest are marked."] * (len(loads) > MOST_LINES),
    )
    return overlaid(traffic.map, overlay)


def starts_picture(starts: Starts) -> Picture:
    """A region that is shared has stripes of its holders' colours."""
    board, palette = starts.map, {name: _colour(at) for at, name in enumerate(starts.starts)}
    held = {board.places[name]: [palette[it] for it in own] for name, own in starts.holders.items()}
    texts = [
        f"{it}: {float(share):.2f}" for it, share in zip(starts.labels, starts.shares, strict=True)
    ]
    unit = "regions" if starts.by == "regions" else "in value"
    for at, share in enumerate(starts.neutral_shares):
        texts[at] += f" {unit}, neutral value {float(share):.2f}"
    overlay = Overlay(
        {at: own[0] if len(own) == 1 else FAINT for at, own in held.items() if own},
        stripes={at: own for at, own in held.items() if len(own) > 1},
        badges=_stars(board, starts.homes),
        entries=[swatch(text, _colour(at), f"★{at + 1}") for at, text in enumerate(texts)],
        notes=["Stars are homes. Each region has the colour of the nearest, or of all that tie."],
    )
    return overlaid(board, overlay)


def paths_picture(paths: Paths) -> Picture:
    board, distances = paths.map, {paths.origin: 0, **paths.distances}
    scale = Scale(f"Distance from {paths.origin}", 0, max(distances.values()) or 1)
    steps = [(before, name) for name, before in paths.previous.items()]
    arrow = Pen(CATEGORIES[1], 2.2, has_arrow=True)
    overlay = Overlay(
        _by_place(board, {name: scale.shade(far) for name, far in distances.items()}),
        badges={board.place(paths.origin): "★"},
        lines=_lines(board, steps if len(steps) <= MOST_LINES else (), arrow),
        scale=scale,
    )
    return overlaid(board, overlay)


def front_picture(front: Front) -> Picture:
    parts = {"Home": front.home, "Attackers": front.attackers, "Regions to hold": front.regions}
    colours = dict(zip(parts, (_colour(0), _colour(1), CATEGORIES[6]), strict=True))
    board, pen = front.map, Pen(INK, 4.5)
    overlay = Overlay(
        _by_place(board, {name: colours[part] for part, names in parts.items() for name in names}),
        badges=_by_place(board, dict.fromkeys(front.regions[:_MOST_STARRED], "★")),
        lines=_lines(board, front.borders[:MOST_LINES], pen),
        entries=[
            *map(swatch, colours, colours.values(), ("", "", "★")),
            stroke("Borders to close", pen),
        ],
    )
    return overlaid(board, overlay)


def match_picture(match: Match) -> Picture:
    board = match.map
    roles = {board.place(name): role for role, group in match.regions.items() for name in group}
    palette = {role: _colour(at) for at, role in enumerate(match.regions)}
    # A border is used if it holds a group together, or stands for one of the pattern's.
    used = [
        (one, other)
        for one, role in roles.items()
        for other in board.adjacent[one]
        if one < other and roles.get(other) in (role, *match.pattern.neighbours(role))
    ]
    overlay = Overlay(
        {place: palette[role] for place, role in roles.items()},
        badges={place: shortened(role, 14) for place, role in roles.items()},
        lines=dict.fromkeys(used[:MOST_LINES], Pen(INK, 3)),
    )
    return overlaid(board, overlay)


def _percents(chances: Iterable[float]) -> list[str]:
    return [f"{chance:.0%}" for chance in chances]


def playtest_picture(found: Playtest) -> Picture:
    """Colour each region by who most often ends up with it. From a deal, show the fighting."""
    if found.fighting and not found.holders:
        return fighting_picture(found)
    colours = {name: _colour(at) for at, own in enumerate(found.homes) for name in own}
    for name, (player, share) in found.holders.items():
        colours[name] = _colour(player, _PALEST + 0.7 * share)
    chances = _percents(found.chances.values)
    notes = ["Stars are homes."] * bool(found.homes)
    notes += ["Colours show who usually ends up where; paler is less often."] * bool(found.holders)
    notes += [f"{found.level.capitalize()} play."] * (len(found.levels) > 1)
    overlay = Overlay(
        _by_place(found.map, colours),
        badges=_stars(found.map, found.homes, chances),
        entries=_players(found.labels, chances, coloured=True),
        notes=[" ".join(notes)],
    )
    return overlaid(found.map, overlay)


def _players(labels: Sequence[str], texts: Sequence[str], *, coloured: bool = False) -> list[Entry]:
    return [
        swatch(
            f"{shortened(label, 30)} wins {text}", _colour(at) if coloured else None, f"★{at + 1}"
        )
        for at, (label, text) in enumerate(zip(labels, texts, strict=False))
    ]


def fighting_picture(found: Playtest) -> Picture:
    fallen = {name: estimate.value for name, estimate in found.fighting.items()}
    caption = "Armies that fall here in a simulated game, neutrals apart"
    scale = Scale(caption, 0, max(fallen.values()) or 1, HEAT)
    chances = _percents(found.chances.values)
    overlay = Overlay(
        _by_place(found.map, {name: scale.shade(value) for name, value in fallen.items()}),
        badges=_stars(found.map, found.homes, chances),
        entries=_players(found.labels, chances) if found.homes else (),
        scale=scale,
    )
    return overlaid(found.map, overlay)


def _with_edits(
    board: Map, overlay: Overlay, added: Sequence[NamePair], closed: Sequence[NamePair]
) -> Picture:
    entries = [stroke("Border to add", _ADDED)] * bool(added)
    entries += [stroke("Border to close", _CLOSED)] * bool(closed)
    lines = _lines(board, added, _ADDED) | _lines(board, closed, _CLOSED)
    return overlaid(board, replace(overlay, lines=lines, entries=[*overlay.entries, *entries]))


def balance_picture(found: Balance) -> Picture:
    board, fills = found.map, dict[int, str]()
    chances = list(map("{:.0%} → {:.0%}".format, found.before.values, found.after.values))
    entries = _players(found.labels, chances)
    for at, edit in enumerate(it for it in found.edits if it.kind == "bonus"):
        fills |= dict.fromkeys(board.members[edit.subject or ""], _colour(at + 3))
        text = f"{edit.subject}: bonus {edit.before:g} to {edit.after:g}"
        entries.append(swatch(text, _colour(at + 3)))
    overlay = Overlay(fills, badges=_stars(board, found.homes, chances), entries=entries)
    return _with_edits(board, overlay, *found.changed_borders())


def verdict_picture(board: Map, verdict: Verdict) -> Picture:
    """Show the board in its own colours, with the starts, the fault and the edit of a verdict."""
    chances = _percents(verdict.chances)
    faulty = _by_place(board, dict.fromkeys(verdict.faulty[:_MOST_STARRED], "!"))
    entries = _players(verdict.players, chances) if verdict.homes else []
    entries += [swatch("Where the fault is", None, "!")] * bool(faulty)
    badges = _stars(board, verdict.homes, chances)
    badges |= {at: f"! {badges.get(at, '')}".strip() for at in faulty}
    overlay = Overlay(badges=badges, entries=entries, has_starts=not verdict.homes)
    return _with_edits(board, overlay, verdict.added, verdict.closed)
