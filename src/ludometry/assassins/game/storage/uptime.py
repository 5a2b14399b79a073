"""When a folder's games could not be reached, since their server was not running.

The record is a file beside the games. It changes every few seconds, and in a game's own file each
change would look like news to be backed up, mailed and drawn.
"""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from ludometry.errors import InputError
from ludometry.files.writing import write_file

_FILE = "uptime.json"
_BEAT_SECONDS = 5
_ASLEEP_SECONDS = 120
_MOST_OUTAGES = 200


@dataclass(frozen=True)
class Uptime:
    """The server was last `seen` running at that Unix time. `outages` are (start, end) pairs."""

    seen: float = 0
    outages: tuple[tuple[float, float], ...] = ()


def read_uptime(folder: Path) -> Uptime | None:
    """Give None if no server has run here. A damaged record shows no time at which one ran."""
    try:
        values = json.loads((folder / _FILE).read_bytes())
        outages = tuple((float(start), float(end)) for start, end in values["outages"])
        return Uptime(float(values["seen"]), outages)
    except FileNotFoundError:
        return None
    except (OSError, LookupError, TypeError, ValueError):
        return Uptime()


class Heartbeat:
    """Keeps the record for a running server. The time before its first beat was an outage."""

    def __init__(self, folder: Path, clock: Callable[[], datetime]) -> None:
        self._folder, self._clock = folder, clock
        self._lock = threading.Lock()
        self._uptime = read_uptime(folder) or Uptime()
        self._last_beat = 0.0

    def beat(self) -> None:
        """A long gap in real time is an outage too, as when a laptop has slept."""
        with self._lock:
            now, was = self._clock().timestamp(), self._uptime
            is_back = time.time() - self._last_beat > _ASLEEP_SECONDS
            self._last_beat = time.time()
            if is_back or now - was.seen >= _BEAT_SECONDS:
                outages = (*was.outages, (was.seen, now)) if is_back else was.outages
                self._uptime = Uptime(now, outages[-_MOST_OUTAGES:])
                with suppress(InputError):  # With a full disk, the games rightly see an outage.
                    write_file(self._folder / _FILE, json.dumps(asdict(self._uptime)))
