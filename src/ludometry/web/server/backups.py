"""Dated copies of every game, which the server keeps by itself in `backups/NAME/`."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import anyio
from anyio import to_thread

from ludometry.assassins.game.storage.copies import make_servers_copy, server_folder
from ludometry.core.notices import notify
from ludometry.errors import InputError
from ludometry.files.writing import make_folder
from ludometry.web.server.page_cache import Stamp, stamp_of

_PAUSE = timedelta(minutes=10)
_POLL_SECONDS = 5
_LATEST_KEPT = 12
_DAYS_KEPT = 60
_COPY = re.compile(r"\d{4}-\d\d-\d\dT\d{6}Z\.game")


@dataclass
class Backups:
    """A game is copied when it has changed, but at most once in ten minutes."""

    games: Path
    _copied: dict[Path, tuple[Stamp, datetime]] = field(default_factory=dict)

    async def run_for_ever(self) -> None:
        while True:
            await to_thread.run_sync(self.copy_what_is_due, datetime.now(UTC))
            await anyio.sleep(_POLL_SECONDS)

    def copy_what_is_due(self, now: datetime, pause: timedelta = _PAUSE) -> None:
        for game in self.games.glob("*.game"):
            try:
                stamp = stamp_of(game)
                last = self._copied.get(game)
                if last is None or (stamp != last[0] and now - last[1] >= pause):
                    self._copied[game] = (0, 0), now  # A failure is tried again after the pause.
                    self._copy(game, now)
                    self._copied[game] = stamp, now
            except (InputError, OSError) as error:
                notify(f"{game.name} was not backed up: {error}")

    def _copy(self, game: Path, now: datetime) -> None:
        folder = server_folder(game)
        make_folder(folder)
        copy = folder / f"{now:%Y-%m-%dT%H%M%SZ}.game"
        if not copy.exists():
            make_servers_copy(game, copy)
        for old in _surplus(sorted(file.name for file in folder.iterdir())):
            (folder / old).unlink()


def _surplus(names: list[str]) -> set[str]:
    """Keep the latest copies, the last of each recent day of play, and whatever is not ours."""
    copies = [name for name in names if _COPY.fullmatch(name)]
    last_of_each_day = {name.partition("T")[0]: name for name in copies}
    return set(copies[:-_LATEST_KEPT]) - set(list(last_of_each_day.values())[-_DAYS_KEPT:])
