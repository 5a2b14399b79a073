"""Domination's .map files: numbered countries, and borders by number."""

import io
import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import combinations, count

import numpy as np
from numpy.typing import NDArray

from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import listed, quoted, tidy
from ludometry.errors import ImpossibleError
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games.changes import EditedText, GameFiles, checksum
from ludometry.maps.formats.games.risk_like import (
    LACKING,
    RiskLike,
    add_to_section,
    has_section,
    read_sections,
    warn_of_limit,
)
from ludometry.maps.formats.losses import warn_of_losses
from ludometry.maps.model import Map, Region
from ludometry.maps.network import network_of

_CONTINENT = re.compile(r"(.+?) (-?\d+)(?: (\S+))?")
_COUNTRY = re.compile(r"(\d{1,9}) (.+?) (\d+)(?: (-?\d+) (-?\d+))?")
_NO_COUNTRY = 255  # Any other grey of the map's picture is a country's number.
_FEWEST_COUNTRIES, _MOST_COUNTRIES = 6, 254
_MOST_PLAYERS = 6
_SUITS = ("Infantry", "Cavalry", "Cannon")
_BLANK = (
    "name {0}\ncircle {1}\n\n[files]\npic {0}_pic.png\nmap {0}_map.gif\ncrd {0}.cards\n\n"
    "[continents]\n\n[countries]\n\n[borders]\n"
)
_BRING_IT = "Keep that file beside the map, or open both together, and it is changed too."
_COLOURS = ("yellow", "green", "blue", "orange", "pink", "red", "cyan", "magenta")


def matches(text: str) -> bool:
    has_own_section = has_section(text, "countries") or has_section(text, "files")
    return has_own_section and not has_section(text, "territories")


def read(source: Source) -> Draft:
    return _read(source)[0]


def _read(source: Source) -> tuple[Draft, dict[str, str]]:
    """Also give the countries' names by their numbers."""
    draft = Draft(source)
    draft.original = source
    sections = read_sections(source)
    draft.name = next(
        (tidy(text[5:]) for _, text in sections[""] if text.startswith("name ")), draft.name
    )
    continents, names = {}, {}
    for number, (line, text) in enumerate(sections.get("continents", ()), 1):
        found = _CONTINENT.fullmatch(tidy(text))
        if not found:
            raise source.error("a continent needs a name and a bonus, as: Asia 7 green", line)
        name = found[1]
        while name in draft.continents:
            name = f"{name} ({number})"
        continents[str(number)] = name
        draft.continents[name] = draft.number(found[2], "a bonus", line)
    for line, text in sections.get("countries", ()):
        found = _COUNTRY.fullmatch(tidy(text))
        if not found:
            raise source.error("a country needs: number name continent x y", line)
        key, name, continent, x, y = found.groups()
        if key.lstrip("0") in names:
            raise source.error(f"two countries have the number {quoted(key)}. Change one.", line)
        position = draft.point(x, y, line) if x else None
        region = Region(name, position, continents.get(continent, f"continent {continent}"))
        names[key.lstrip("0")] = draft.add_region(region, line, distinct=True)
    if "borders" not in sections:
        raise source.error("there is no [borders] section. Is the file cut off?")
    for line, text in sections["borders"]:
        if not all(key.isdecimal() for key in text.split()):
            raise source.error("a line of borders holds only countries' numbers, as: 1 2 6", line)
        first, *others = (names.get(key.lstrip("0"), f"number {key}") for key in text.split())
        for other in others:
            draft.add_exit(first, other, line)
    return draft, names


def write(board: Map, original: Source | None, stem: str) -> GameFiles:
    """Change the `original` where it differs, if there is one. New files are named after `stem`."""
    warn_of_losses(board, "Domination", (*LACKING, "wrapping"))
    if original is None:
        return _new(board, stem)
    patch = _Patch(board, original)
    warn_of_limit("Domination", len(board.regions), _MOST_COUNTRIES, "countries")
    changed = patch.changed_cards(f"{stem}.cards") | patch.changed_picture(f"{stem}_map.gif")
    return GameFiles(patch.edited.content(), changed)


def _new(board: Map, stem: str) -> GameFiles:
    """Write all that the game needs: the map, its picture, the picture of greys, and the cards."""
    from ludometry.maps.drawing.screen import screen_of

    _check_playable(board)
    screen = screen_of(_as_played(board))
    spots = zip(board.regions, screen.spots, strict=True)
    board = replace(board, regions=tuple(replace(it, position=spot) for it, spot in spots))
    blank = _BLANK.format(stem, screen.disc).replace("\n", "\r\n")
    source = Source(stem, blank.encode("ascii" if blank.isascii() else "utf-8-sig"))
    patch = _Patch(board, source, screen.continent_fills)
    greys = np.where(screen.places < len(board.regions), screen.places + 1, _NO_COUNTRY)
    files = {
        f"{stem}_pic.png": screen.png,
        f"{stem}_map.gif": _as_gif(greys.astype(np.uint8)),
        f"{stem}.cards": _new_cards(patch.lawful.homes.values(), patch.continent_numbers),
    }
    patch.edited.add([f"; Made with ludometry: {' '.join(map(checksum, files.values()))}"], 1)
    return GameFiles(patch.edited.content(), files)


def _check_playable(board: Map) -> None:
    if (count := len(board.regions)) > _MOST_COUNTRIES:
        raise ImpossibleError(
            f"Domination takes at most {_MOST_COUNTRIES} countries, and this map has {count:,}. "
            "Remove some regions, or save it in another format.",
            field="format",
        )
    if count < _FEWEST_COUNTRIES:
        notify(
            f"Domination needs {_FEWEST_COUNTRIES} countries for a game, and this map has {count}."
        )
    if apart := [board.names[place] for place in network_of(board).cut_off()]:
        notify(
            f"Attacks cannot pass both ways between the rest of the map and {listed(apart)}, so "
            "a game of Domination may never end."
        )


def _as_played(board: Map) -> Map:
    """Keep only what holds in the game, so that the picture shows nothing else."""
    regions = (
        Region(it.name, it.position, it.continent, it.terrain, shape=it.shape, walls=it.walls)
        for it in board.regions
    )
    borders = dict.fromkeys(replace(it, cost=1, kind=None) for it in board.borders)
    bonuses = {name: round(board.continents.get(name) or 0) for name in board.members}
    return Map(board.name, tuple(regions), tuple(borders), bonuses, board.wraps)


def _new_cards(homes: Collection[str | None], numbers: Mapping[str, str]) -> bytes:
    """Give each country a card. The missions ask for the shares of the map that Risk's do."""
    count, sizes = len(homes), Counter(homes)
    most, some = math.ceil(4 * count / 7), math.ceil(3 * count / 7)
    pairs = [
        it
        for it in combinations(numbers, 2)
        if 0.2 <= sum(sizes[name] for name in it) / count <= 0.45
    ]
    lines = [
        "[cards]",
        *(f"{_SUITS[at % len(_SUITS)]} {at + 1}" for at in range(count)),
        *["wildcard"] * max(1, round(count / 21)),
        "",
        "[missions]",
        *(
            f"{player} {most} 1 0 0 0 Destroy PLAYER{player}. If that is you, or somebody else "
            f"destroys them, occupy {most} countries."
            for player in range(1, _MOST_PLAYERS + 1)
        ),
        f"0 {most} 1 0 0 0 Occupy {most} countries.",
        f"0 {some} 2 0 0 0 Occupy {some} countries with at least 2 armies in each.",
        *(
            f"0 0 0 {numbers[one]} {numbers[other]} 0 Conquer {tidy(one)} and {tidy(other)}."
            for one, other in pairs[:: len(pairs) // (_MOST_PLAYERS + 1) + 1]
        ),
    ]
    text = "\r\n".join([*lines, ""])
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _as_gif(greys: NDArray[np.uint8]) -> bytes:
    from PIL import Image

    Image.fromarray(greys).save(out := io.BytesIO(), "GIF")
    return out.getvalue()


def _spelt(name: str) -> str:
    """The game shows an underscore as a space."""
    return "_".join(name.split()).lstrip(";[") or "Unnamed"


def _file(source: Source, kind: str) -> tuple[int, str]:
    """Give the line and name of the map's picture or cards."""
    files = read_sections(source).get("files", ())
    return next(((at, tidy(it[4:])[:200]) for at, it in files if it[:4] == f"{kind} "), (0, ""))


def _companion(source: Source, kind: str) -> Source | None:
    name = _file(source, kind)[1]
    is_fit = name.lower().endswith((".cards",) if kind == "crd" else (".gif", ".png"))
    found = next(source.companions(name, above=False), None) if is_fit else None
    return found and replace(found, name=name)


def companions(source: Source) -> list[Source]:
    """Give the cards and the picture, which go by the numbers of countries and continents."""
    return [file for kind in ("crd", "map") if (file := _companion(source, kind))]


class _Patch:
    def __init__(self, board: Map, source: Source, fills: Mapping[str, str] | None = None) -> None:
        """A new map has a blank `source`, and the `fills` of the continents in its picture."""
        self._fills = fills or {}
        self.source, self.edited = source, EditedText(source, "utf-8-sig")
        with gathering_notices():  # They were given when it was first read.
            draft, self.old_names = _read(source)
        self.sections = read_sections(source)
        self.old_continents = list(draft.continents)
        self.lawful = RiskLike(
            board, draft.finish() if fills is None else None, "Domination", _spelt
        )
        for line, text in self.sections[""]:
            if text.startswith("name "):
                self.edited.set(line, f"name {tidy(board.name)}")
        self.continent_numbers = self._write_continents()
        self.numbers = self._country_numbers()
        self._write_countries()
        self._write_borders()

    def _write_continents(self) -> dict[str, str]:
        lawful, kept = self.lawful, []
        lines = self.sections.get("continents", ())
        for (line, text), old in zip(lines, self.old_continents, strict=True):
            found, name = _CONTINENT.fullmatch(tidy(text)), lawful.continents.get(old)
            if name is None or found is None:
                self.edited.set(line, None)
                continue
            kept.append(name)
            spelt = found[1] if name == old else lawful.spelt_continents[name]
            bonus = lawful.bonuses.get(name, found[2])
            self.edited.set(line, f"{spelt} {bonus} {found[3] or ''}".strip())
        new = lawful.new_continents(self.old_continents)
        added = [
            f"{lawful.spelt_continents[name]} {lawful.bonuses.get(name, 0)} "
            + self._fills.get(name, _COLOURS[at % len(_COLOURS)])
            for at, name in enumerate(new, len(kept))
        ]
        add_to_section(self.edited, self.source, "continents", added)
        return {name: str(number) for number, name in enumerate([*kept, *new], 1)}

    def _country_numbers(self) -> dict[str, str]:
        """The game allows no gap in them."""
        regions = self.lawful.regions
        old = {name: int(number or 0) for number, name in self.old_names.items()}
        gone = sorted(number for name, number in old.items() if name not in regions)
        numbers = {regions[name]: old[name] - bisect(gone, old[name]) for name in regions}
        numbers |= zip(self.lawful.added, count(max(numbers.values(), default=0) + 1))
        return {name: str(number) for name, number in numbers.items()}

    def _write_countries(self) -> None:
        lawful, homes = self.lawful, self.continent_numbers
        lines = self.sections.get("countries", ())
        for (line, text), old in zip(lines, self.old_names.values(), strict=True):
            found, name = _COUNTRY.fullmatch(tidy(text)), lawful.regions.get(old)
            if name is None or found is None:
                self.edited.set(line, None)
                continue
            spelt = found[2] if name == old else lawful.spelt[name]
            home = homes.get(lawful.homes[name] or "", found[3])
            position = filter(None, lawful.pixels.get(name, found.group(4, 5)))
            number = _as_written(self.numbers[name], found[1])
            self.edited.set(line, " ".join([number, spelt, home, *position]))
        added = [
            (self.numbers[it], lawful.spelt[it], homes[lawful.homes[it] or ""], *lawful.pixels[it])
            for it in lawful.added
        ]
        add_to_section(self.edited, self.source, "countries", list(map(" ".join, added)))

    def _write_borders(self) -> None:
        lawful, numbers, seen = self.lawful, self.numbers, set()
        old_numbers = {name: number or "0" for number, name in self.old_names.items()}
        for line, text in self.sections["borders"]:
            (first, old), *near = ((it, self.old_names.get(it.lstrip("0"))) for it in text.split())
            if old in lawful.regions:
                name = lawful.regions[old]
                new = lawful.relisted(old, near, numbers, old_numbers, gains=name not in seen)
                seen.add(name)
                self.edited.set(line, " ".join([_as_written(numbers[name], first), *new]))
            elif old or first in map(numbers.get, lawful.added):
                self.edited.set(line, None)
        added = [
            " ".join(numbers[each] for each in (name, *near))
            for name, near in lawful.exits.items()
            if name not in seen and (near or name in lawful.added)
        ]
        add_to_section(self.edited, self.source, "borders", added)

    def _renumbered_countries(self) -> dict[str, str | None]:
        """By old number, give the new one where it differs, or None for a country that is gone."""
        regions = self.lawful.regions
        new = {at: self.numbers.get(regions.get(old, "")) for at, old in self.old_names.items()}
        return {old: number for old, number in new.items() if number != (old or "0")}

    def changed_picture(self, new_name: str) -> dict[str, bytes]:
        """Each country is painted in the grey of its number."""
        (line, name), numbers = _file(self.source, "map"), self._renumbered_countries()
        picture = _companion(self.source, "map") if numbers else None
        if numbers and not picture:
            notify(
                f"The countries differ from number {min(int(it or 0) for it in numbers)} on, and "
                f"{name or 'the picture'} goes by those numbers. {_BRING_IT}"
            )
        if added := [f"{it} in grey {self.numbers[it]}" for it in self.lawful.added]:
            notify(f"Paint {listed(added)} on {new_name if picture else name or 'the picture'}.")
        if not picture:
            return {}
        self.edited.set(line, f"map {new_name}")
        return {new_name: _repainted(picture, numbers)}

    def changed_cards(self, new_name: str) -> dict[str, bytes]:
        """Cards go by number. Other maps may share the old file, so the new one has a new name."""
        lawful, countries = self.lawful, self._renumbered_countries()
        old = {str(number): name for number, name in enumerate(self.old_continents, 1)}
        new = {at: self.continent_numbers.get(lawful.continents.get(old[at], "")) for at in old}
        continents = {at: number for at, number in new.items() if number != at}
        renamed = {at: (name, lawful.continents.get(name, name)) for at, name in old.items()}
        line, name = _file(self.source, "crd")
        cards = _companion(self.source, "crd")
        if cards is None:
            if countries or continents:
                notify(
                    f"Domination will not start this map with {name or 'its cards'}, or will deal "
                    f"the wrong cards, since they go by numbers that have changed. {_BRING_IT}"
                )
            return {}
        edited = EditedText(cards, "utf-8-sig")
        _change_cards(edited, cards, countries)
        _change_missions(edited, cards, continents, renamed)
        if not edited.is_changed:
            return {}
        self.edited.set(line, f"crd {new_name}")
        return {new_name: edited.content()}


def _as_written(number: str, old: str) -> str:
    return old if old.lstrip("0") == number.lstrip("0") else number


def _repainted(picture: Source, numbers: Mapping[str, str | None]) -> bytes:
    from ludometry.files.images import read_image

    greys = [int(numbers.get(str(grey), grey) or _NO_COUNTRY) for grey in range(256)]
    pixels = read_image(picture, longest=2**16 - 1)[0]
    return _as_gif(np.array(greys).clip(0, _NO_COUNTRY).astype(np.uint8)[pixels[:, :, 2]])


def _change_cards(edited: EditedText, cards: Source, numbers: Mapping[str, str | None]) -> None:
    for line, text in read_sections(cards).get("cards", ()):
        kind, *country = text.split()
        if country and country[0] in numbers:
            edited.set(line, numbers[country[0]] and f"{kind} {numbers[country[0]]}")


def _change_missions(
    edited: EditedText,
    cards: Source,
    numbers: Mapping[str, str | None],
    names: Mapping[str, tuple[str, str]],
) -> None:
    """A mission gives a player, two counts, the numbers of three continents, and its words."""
    for line, text in read_sections(cards).get("missions", ()):
        cells = text.split()
        words, continents = " ".join(cells[6:]), [numbers.get(it, it) for it in cells[3:6]]
        for old, new in (names[it] for it in cells[3:6] if it in names):
            if old != new:
                pattern = "[-_ ]".join(map(re.escape, re.split("[-_ ]", old)))
                words = new.replace("_", " ").join(re.split(rf"(?i)\b{pattern}\b", words))
        if None in continents:
            notify(f"A mission went with its continent: {quoted(words)}.")
            edited.set(line, None)
        else:
            edited.set(line, " ".join([*cells[:3], *filter(None, continents), words]))
