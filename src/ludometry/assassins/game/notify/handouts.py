"""Files for the umpire to pass on: cards to print, and a table for a mail merge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ludometry.assassins.game.notify.briefings import Briefing, live_briefings
from ludometry.assassins.game.rulebook.times import show_moment
from ludometry.assassins.game.storage.file import transaction
from ludometry.files.source import PathLike
from ludometry.files.writing import as_csv, write_file

Channel = Literal["cards", "export"]
"""The game remembers what each player was last told, for each channel apart."""


@dataclass(frozen=True, repr=False)
class Handout:
    """A file's content, and the players whose secrets it holds."""

    data: bytes
    players: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Handout for {len(self.players):,} of the players>"


def hand_out(
    path: Path,
    channel: Channel,
    render: Callable[[Sequence[Briefing]], bytes],
    *,
    names: Sequence[str],
    only_news: bool,
    file: PathLike | None,
) -> Handout:
    """Players count as told only once the handout is made and, if there is a file, written."""
    briefings = live_briefings(path, names, new_for=channel if only_news else None)
    data = render(briefings)
    if file is not None:
        write_file(file, data, private=True)
    with transaction(path, writing=True) as store:
        for each in briefings:
            store.set_note(channel, str(each.player.id), each.fingerprint)
    return Handout(data, tuple(each.player.name for each in briefings))


def merge_csv(briefings: Sequence[Briefing]) -> bytes:
    """Give a row for each person, with their targets both in one cell and in a cell each.

    Columns for teams, the police, the targets' details and phones come last, if any row needs them.
    """
    most = max((len(each.targets) for each in briefings), default=0)
    extras = [_extra_cells(each) for each in briefings]
    in_order = sorted(
        dict.fromkeys(column for cells in extras for column in cells), key=lambda column: column[0]
    )
    header = ["Name", "Email", "Pseudonym", "Kill code", "Deadline", "Link", "Targets"]
    header += [f"Target {number}" for number in range(1, most + 1)]
    header += [f"Target {number} {title}" if number else title for number, title in in_order]
    has_phones = any(member.phone for each in briefings for member in each.player.members)
    rows = [header + ["Phone"] * has_phones]
    for each, cells in zip(briefings, extras, strict=True):
        secrets = [each.player.pseudonym, each.player.code, show_moment(each.deadline), each.link]
        padding = [""] * (most - len(each.targets))
        targets = ["; ".join(each.targets), *each.targets, *padding]
        extra = ["; ".join(cells.get(column, ())) for column in in_order]
        for name, email, phone in each.player.members:
            rows.append([name, email, *secrets, *targets, *extra, *[phone] * has_phones])
    return as_csv(rows).encode()


def _extra_cells(briefing: Briefing) -> dict[tuple[int, str], list[str]]:
    """Key each answer by its target's number, or 0 if it is the player's own, and its heading."""
    cells: dict[tuple[int, str], list[str]] = {}
    if briefing.team.name:
        cells[0, "Team"] = [briefing.team.name]
    if briefing.player.is_police:
        cells[0, "Role"] = ["Police"]
    for number, quarry in enumerate(briefing.quarries, 1):
        for heading, answer in quarry.details:
            cells.setdefault((number, heading), []).append(answer)
    return cells
