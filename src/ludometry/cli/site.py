"""`ludometry site` and `ludometry hack site`: pages as files for any static host."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ludometry.cli.options import Json
from ludometry.cli.output import print_blocks, print_json

Folder = Annotated[Path, Argument(help="Where to write it. An earlier site there is updated.")]


def site(folder: Folder, as_json: Json = False) -> None:
    """Write the party game and the Fallout pages as a site that works offline on a phone.

    Example: ludometry site public
    """
    from ludometry.web.static_site import write_all_sites

    _report(folder, write_all_sites(folder), as_json)


def hack_site(folder: Folder, as_json: Json = False) -> None:
    """Write the solver and the practice game as an offline site.

    Example: ludometry hack site public
    """
    from ludometry.web.static_site import HACK, write_site

    _report(folder, write_site(folder, HACK), as_json)


def _report(folder: Path, size: int, as_json: bool) -> None:
    if as_json:
        print_json({"output": str(folder), "bytes": size})
    else:
        advice = "Put it on any static host with HTTPS. Browsers do not run it from a file."
        print_blocks([f"Wrote {folder} ({size / 1e6:.2f} MB). {advice}"])
