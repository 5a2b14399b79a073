"""What Conquest and Domination share: text in [sections], and a map cut down to what they hold."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np

from ludometry.core.notices import notify
from ludometry.core.words import counted, listed, name_key, nearest, quoted
from ludometry.files.source import Source
from ludometry.maps.formats.games.changes import EditedText, successors
from ludometry.maps.formats.losses import GAMES_LACK
from ludometry.maps.model import Map, Region
from ludometry.maps.network import Floats

Lines = list[tuple[int, str]]
_HEADING = re.compile(r"\[(\w+)\]")


def has_section(text: str, name: str) -> bool:
    return bool(re.search(rf"(?im)^[ \t]*\[{name}\][ \t]*$", text))


def read_sections(source: Source) -> dict[str, Lines]:
    """Give each section's numbered lines, without blanks and ; comments."""
    sections: dict[str, Lines] = {"": []}
    current = sections[""]
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if heading := _HEADING.fullmatch(line):
            current = sections.setdefault(heading[1].lower(), [])
        elif line and not line.startswith(";"):
            current.append((number, line))
    return sections


def add_to_section(edited: EditedText, source: Source, name: str, texts: Sequence[str]) -> None:
    """Add lines after the last of a section, which is begun if the file has none."""
    headings = (at for at, line in enumerate(source.lines(), 1) if has_section(line, name))
    if lines := read_sections(source).get(name.lower()):
        edited.add(texts, lines[-1][0])
    elif heading := next(headings, None):
        edited.add(texts, heading)
    elif texts:
        edited.add(["", f"[{name}]", *texts])


LACKING = (
    *("outlines", "terrains", "values", "owners", "starts", "marks of impassable regions"),
    *("overlapping bonuses", "canals", *GAMES_LACK),
)
_PICTURE = (677, 425)  # Domination's usual size, in pixels.
_MARGIN = 25
_NO_CONTINENT = "Elsewhere"


class RiskLike:
    """What differs between a map and the file that it was read from, made lawful for the game.

    With no such file, `before` is None and all is new. `spell` makes a name lawful. Whatever had
    to be changed or made up is announced. All names are the map's, unless called old or spelt.
    """

    def __init__(
        self, board: Map, before: Map | None, game: str, spell: Callable[[str], str]
    ) -> None:
        self._board, self._before = board, before
        former = board.former_names
        self.regions = successors(before.places if before else (), board.names, former.regions)
        """By old name, the regions that are still there."""
        self._old = {new: before.region(old) for old, new in self.regions.items() if before}
        self.added = [name for name in board.names if name not in self._old]
        self.homes = self._homes()
        self.continents: dict[str, str] = {}
        """By old name, the continents that are still there."""
        names = self._kept_continents()
        self.bonuses = self._changed_bonuses(names)
        """Those that are new or changed."""
        self.spelt = _respelt(board.names, self.regions, spell)
        self.spelt_continents = _respelt(names, self.continents, spell)
        _tell_of_spellings([*self.spelt.items(), *self.spelt_continents.items()], game)
        self.pixels = self._changed_pixels()
        """The positions that are new or changed."""
        self.exits, self._old_exits = _exits(board), _exits(before) if before else {}

    def _homes(self) -> dict[str, str | None]:
        had_none = {name for name, old in self._old.items() if not old.continent}
        homes = {region.name: region.continent for region in self._board.regions}
        if strays := [name for name, home in homes.items() if not home and name not in had_none]:
            held = listed(strays, most=3)
            notify(f"Each region needs a continent, so '{_NO_CONTINENT}' holds {held}.")
        return homes | dict.fromkeys(strays, _NO_CONTINENT)

    def _kept_continents(self) -> list[str]:
        """A continent that is empty gives its bonus to everyone, so only an old one may be."""
        board, before = self._board, self._before
        inhabited = dict.fromkeys(filter(None, self.homes.values()))
        names = list({**board.continents, **inhabited})
        found = successors(
            before.continents if before else (), names, board.former_names.continents
        )
        stays = {new for old, new in found.items() if before and old not in before.members}
        stays |= inhabited.keys()
        if empty := [name for name in names if name not in stays]:
            notify(f"Continents with no region of their own are left out: {listed(empty)}.")
        self.continents = {old: new for old, new in found.items() if new in stays}
        return [name for name in names if name in stays]

    def _changed_bonuses(self, names: Sequence[str]) -> dict[str, int]:
        given = {name: self._board.continents.get(name) for name in names}
        for old, new in self.continents.items():
            if self._before and self._before.continents[old] == given[new]:
                del given[new]
        bonuses = {name: round(bonus or 0) for name, bonus in given.items()}
        if rounded := [
            f"{name} gives {bonus}"
            for name, bonus in bonuses.items()
            if bonus != self._board.continents.get(name, 0)
        ]:
            notify(f"Each continent needs a whole bonus, so {listed(rounded, most=3)}.")
        return bonuses

    def new_continents(self, with_lines: Collection[str]) -> list[str]:
        """List those that need a line, given the old ones that have one."""
        needless = {new for old, new in self.continents.items() if old in with_lines}
        needed = {self.homes[name] for name in self.homes if self.has_changed_home(name)}
        needed |= self.bonuses.keys()
        return [name for name in self.spelt_continents if name in needed - needless]

    def has_changed_home(self, name: str) -> bool:
        """Say whether a region is new, or its continent is another or has another name."""
        return name not in self._old or self._old[name].continent != self.homes[name]

    def _changed_pixels(self) -> dict[str, tuple[str, str]]:
        def is_changed(region: Region) -> bool:
            return (
                region.name not in self._old or self._old[region.name].position != region.position
            )

        changed = list(filter(is_changed, self._board.regions))
        points = _pixels(self._board, changed) if changed else []
        pixels = {it.name: list(map(round, at)) for it, at in zip(changed, points, strict=True)}
        if outside := [name for name, at in pixels.items() if min(at) < 0]:
            notify(f"What lay off the picture is put at its edge: {listed(outside, most=3)}.")
        return {name: (str(max(0, x)), str(max(0, y))) for name, (x, y) in pixels.items()}

    def relisted(
        self,
        old_name: str,
        cells: Iterable[tuple[str, str | None]],
        called: Mapping[str, str],
        old_called: Mapping[str, str],
        *,
        gains: bool,
    ) -> list[str]:
        """Change a line's neighbours, each of which comes with the old region that it means.

        `called` says how the file refers to each region. Only a line that `gains` takes the new
        neighbours. One that meant no region stays, unless a new one is what it nearly said.
        """
        name = self.regions[old_name]
        had = {self.regions.get(each) for each in self._old_exits[old_name]}
        gained = [called[each] for each in self.exits[name] if each not in had and gains]
        kept = []
        for cell, old in cells:
            new = self.regions.get(old or "")
            if old is None and (meant := nearest(cell, gained)):
                gained.remove(meant)
                kept.append(meant)
            elif old is None and cell not in called.values():
                kept.append(cell)
            elif old and new and (new == name or new in self.exits[name]):
                kept.append(cell if called[new] == old_called[old] else called[new])
        return [*kept, *gained]


def warn_of_limit(game: str, count: int, most: int, what: str) -> None:
    if count > most:
        notify(f"{game} takes at most {most} {what}, and this map has {count:,}.")


def _respelt(
    names: Iterable[str], successors: Mapping[str, str], spell: Callable[[str], str]
) -> dict[str, str]:
    """Keep the file's own names and the lawful ones, and number any that would be used twice."""
    own = {name for name, new in successors.items() if name == new}
    spellings = {name: name if name in own else spell(name) for name in names}
    taken = set(map(name_key, own))
    for name in sorted(spellings.keys() - own, key=lambda name: (spellings[name] != name, name)):
        while name_key(spellings[name]) in taken:
            spellings[name] += f"-{len(taken) + 1}"
        taken.add(name_key(spellings[name]))
    return spellings


def _tell_of_spellings(spellings: Iterable[tuple[str, str]], game: str) -> None:
    """Domination shows an underscore as a space, so that is no change."""
    if changed := [(old, new) for old, new in spellings if new not in (old, old.replace(" ", "_"))]:
        old, new = map(quoted, changed[0])
        notify(f"{counted(len(changed), 'name')} had to change for {game}, as {old} to {new}.")


def _exits(board: Map) -> dict[str, dict[str, None]]:
    exits: dict[str, dict[str, None]] = {name: {} for name in board.names}
    for border in board.borders:
        exits[border.source][border.target] = None
        if not border.one_way:
            exits[border.target][border.source] = None
    return exits


def _pixels(board: Map, wanted: Sequence[Region]) -> list[Sequence[float]]:
    """Keep positions that can be pixels of a picture, and fit any others into one."""
    from ludometry.maps.drawing.layout import has_places, positions

    given = [region.position for region in board.regions if region.position]
    is_complete = len(given) == len(board.regions)
    points = np.array(given) if is_complete else positions(board)
    places = [board.places[region.name] for region in wanted]
    has_picture = len(wanted) < len(board.regions)  # Whatever has not moved is still on it.
    if has_picture or ((is_complete or has_places(board)) and _are_pixels(np.array(given))):
        if unplaced := [region.name for region in wanted if not region.position]:
            names = listed(unplaced, most=3)
            notify(f"Each region needs a position, so one is made up for {names}.")
        return [board.regions[at].position or points[at].tolist() for at in places]
    room, extent = np.array(_PICTURE) - 2 * _MARGIN, np.ptp(points, axis=0)
    points = _MARGIN + (points - points.min(axis=0)) / ((extent / room).max() or 1)
    notify(f"The regions are placed to fit a picture of {_PICTURE[0]} by {_PICTURE[1]} pixels.")
    return [points[at].tolist() for at in places]


def _are_pixels(points: Floats) -> bool:
    """They are, unless many lie off the picture, or rounding would run them together."""
    if not len(points) or 10 * (points < 0).any(axis=1).sum() > len(points):
        return False
    return bool((points == points.round()).all() or np.ptp(points, axis=0).max() > 2 * _MARGIN)
