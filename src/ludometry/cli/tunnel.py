"""A public address for this computer, through a tunnel program that is on the PATH."""

import math
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from ludometry.errors import InputError

Say = Callable[[str], None]
_MOST_SECONDS = 30


class _Program(NamedTuple):
    """`address` finds the public one in its output. What it `asks` of the user is passed on."""

    name: str
    arguments: str
    address: str
    asks: str


_PROGRAMS = (  # Tailscale comes first, since its address stays the same.
    _Program("tailscale", "funnel {}", r"https://[\w.-]+\.ts\.net(:\d+)?", r"enable|login\."),
    _Program(
        "cloudflared",
        "tunnel --no-autoupdate --url {}",
        r"https://(?!api\.)[\w-]+\.trycloudflare\.com",
        r"(?!)",
    ),
)
_NONE_FOUND = (
    "--share needs a tunnel program. Install Tailscale (tailscale.com/download), whose address "
    "stays the same, or cloudflared (developers.cloudflare.com/tunnel), which needs no account "
    "but gets a new address at each start."
)


def _address_in(output: IO[str], program: _Program, say: Say, stop: Callable[[], None]) -> str:
    """One that takes too long is stopped, unless it waits for an answer from the user."""
    last, start, timer = "it said nothing", time.monotonic(), threading.Timer(_MOST_SECONDS, stop)
    timer.start()
    try:
        for line in filter(None, map(str.strip, output)):
            if found := re.search(program.address, line):
                return found[0].removesuffix(":443")
            if re.search(program.asks, line):
                timer.cancel()
                start = math.inf
                say(f"{program.name}: {line}")
            last = line
    finally:
        timer.cancel()
    late = f" in {_MOST_SECONDS} seconds" if time.monotonic() - start >= _MOST_SECONDS else ""
    raise InputError(f"{program.name} gave no address{late}: {last}")


def _watch(output: IO[str], name: str, say: Say, is_stopping: threading.Event) -> None:
    """Its output must be read, or it would stall."""
    with suppress(ValueError):  # It is closed as the server stops.
        for _ in output:
            pass
    if not is_stopping.wait(5):  # Ctrl-C reaches it before the server has stopped.
        say(f"Warning: {name} has stopped, so players cannot reach this server. Start it again.")


@contextmanager
def sharing(local: str, say: Say) -> Iterator[str]:
    """Give the public address of a `local` one. If one program fails, the next is tried."""
    installed = [(each, path) for each in _PROGRAMS if (path := shutil.which(each.name))]
    if not installed:
        raise InputError(_NONE_FOUND)
    for program, path in installed:
        say(f"Starting {program.name}...")
        is_stopping = threading.Event()
        with subprocess.Popen(
            [path, *program.arguments.format(local).split()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            assert process.stdout is not None
            try:
                try:
                    address = _address_in(process.stdout, program, say, process.kill)
                except InputError as error:
                    if program is installed[-1][0]:
                        raise
                    say(str(error))
                    continue
                watching = process.stdout, program.name, say, is_stopping
                threading.Thread(target=_watch, args=watching, daemon=True).start()
                yield address
                return
            finally:
                is_stopping.set()
                process.kill()
