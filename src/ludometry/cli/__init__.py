"""The `ludometry` command. Each command parses, calls the library and prints.

Only the group that is run is loaded, and commands import heavy libraries inside their bodies, so
that --help and `hack solve` start quickly.
"""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from ludometry import __version__
from ludometry.cli import compiling, demo, serve, site
from ludometry.cli.groups import command_group
from ludometry.cli.output import complain, delivering_output, telling_the_user
from ludometry.errors import LudometryError
from ludometry.files.overwrite_guard import guarding_inputs

_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = command_group(
    "The mathematics of games, as tools. Start with: ludometry demo",
    assassins=("ludometry.cli.assassins.designs", "Fair targets for a game of Assassins."),
    hack=("ludometry.cli.hack.solving", "The best guess at a Fallout terminal."),
    map=(
        "ludometry.cli.maps.overview",
        "What is central, blocking, broken or fair on a board-game map.",
    ),
)
app.command()(demo.demo)
app.command()(serve.serve)
app.command()(site.site)
app.command("compile")(compiling.compile_kernels)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"ludometry {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _collect_seldom() -> None:
    """Imports and large results make many objects and few cycles.

    Searching them as often as Python does, and again at exit, costs a large map most of a second.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:  # The process is ours, and not a caller's.
        _collect_seldom()
        # Our matrices are small. OpenBLAS's threads would only spin, and take cores from kernels.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Old consoles cannot show every name.
            stream.reconfigure(errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    try:
        with delivering_output(), telling_the_user(), guarding_inputs():
            app(arguments, prog_name="ludometry", windows_expand_args=False)
    except LudometryError as error:
        complain(error)
        sys.exit(2)
    except MemoryError:
        complain(LudometryError("there is not enough memory for this input."))
        sys.exit(2)
