"""The best designs found so far, which come with the package so that nobody waits for a search.

`best_designs.csv` has a line for each size, and `ludometry assassins tabulate` writes it. A design
is stored by its symmetry. The seats form equal blocks, and turning every block by one seat leaves
the design as it was, so the targets of each block's first seat give all the rest. A circulant is
one block, and a design with no symmetry has a block for each seat.
"""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from functools import cache
from pathlib import Path

from ludometry.assassins.designs.design import Design, Targets, check_size, circulant
from ludometry.errors import InputError
from ludometry.files.writing import write_file

PACKAGED = Path(__file__).with_name("best_designs.csv")
Size = tuple[int, int]
"""Players, and targets each."""


@dataclass(frozen=True)
class Entry:
    """`effort` is the longest search that this size has had, whether or not it found this design.

    `first_seats` lists the targets of each block's first seat, with spaces between the numbers.
    """

    players: int
    targets: int
    effort: float
    clean_kills: float
    family: str
    description: str
    first_seats: str

    @property
    def rows(self) -> list[list[int]]:
        numbers = list(map(int, self.first_seats.split()))
        return [numbers[at : at + self.targets] for at in range(0, len(numbers), self.targets)]

    def design(self) -> Design:
        if self.family == "circulant":
            return circulant(self.players, self.rows[0])
        return Design(expanded(self.rows, self.players), self.family, self.description)


def expanded(first_seats: Sequence[Sequence[int]], players: int) -> Targets:
    """Give every seat's targets, from those of each block's first seat.

    >>> expanded([[1, 3], [2, 5]], 6)
    ((1, 3), (2, 4), (0, 5), (2, 5), (0, 3), (1, 4))
    """
    block = players // len(first_seats)
    return tuple(
        tuple(target - target % block + (target + turn) % block for target in row)
        for row in first_seats
        for turn in range(block)
    )


def first_seats_of(design: Design) -> list[list[int]]:
    """Number the seats afresh for the fewest blocks, and give what `expanded` takes."""
    if design.offsets:
        return [list(design.offsets)]
    table = design.targets
    symmetries = filter(None, (_symmetry(table, seat) for seat in range(design.players)))
    blocks = min(map(_cycles, symmetries), key=len)
    number = {seat: at for at, seat in enumerate(seat for block in blocks for seat in block)}
    return [[number[target] for target in table[block[0]]] for block in blocks]


def _symmetry(table: Targets, image_of_0: int) -> dict[int, int] | None:
    """Find the map of seats that sends seat 0 there and keeps each seat's targets in order."""
    image, reached = {0: image_of_0}, [0]
    for seat in reached:
        for target, moved in zip(table[seat], table[image[seat]], strict=True):
            if target not in image:
                reached.append(target)
            if image.setdefault(target, moved) != moved:
                return None
    return image


def _cycles(image: Mapping[int, int]) -> list[list[int]]:
    left, cycles = dict(image), []
    for seat in sorted(image):
        cycle = []
        while seat in left:
            cycle.append(seat)
            seat = left.pop(seat)
        if cycle:
            cycles.append(cycle)
    return cycles


_COLUMNS = [each.name for each in fields(Entry)]


def read_table(path: Path) -> dict[Size, Entry]:
    try:
        header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
        entries = [
            Entry(int(players), int(targets), float(effort), float(kills), family, words, seats)
            for players, targets, effort, kills, family, words, seats in rows
        ]
    except (OSError, ValueError, csv.Error):
        header = []
    if header != _COLUMNS:
        raise InputError(f"{path} cannot be read as a table of designs. Give another file.")
    return {(entry.players, entry.targets): entry for entry in entries}


def write_table(path: Path, table: Mapping[Size, Entry]) -> None:
    text = io.StringIO()
    rows = [astuple(table[size]) for size in sorted(table)]
    csv.writer(text, lineterminator="\n").writerows([_COLUMNS, *rows])
    write_file(path, text.getvalue())


@cache
def packaged_table() -> Mapping[Size, Entry]:
    return read_table(PACKAGED)


def only_design(players: int, targets: int) -> Design | None:
    """Give the one design that there is if each hunts one other, or all the others."""
    if targets not in (1, players - 1):
        return None
    return replace(circulant(players, range(1, targets + 1)), proven_optimal=True)


def tabled_design(players: int, targets: int) -> Design | None:
    """Give the best design that is known for a size without a search, if any is."""
    check_size(players, targets)
    if only := only_design(players, targets):
        return only
    entry = packaged_table().get((players, targets))
    return entry.design() if entry else None
