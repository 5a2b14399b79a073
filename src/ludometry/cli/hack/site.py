"""`ludometry hack site`: the page as files for any static host."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from ludometry.cli.options import Json
from ludometry.cli.output import print_blocks, print_json

app = Typer()


@app.command()
def site(
    folder: Annotated[Path, Argument(help="Where to write it. An earlier site there is updated.")],
    as_json: Json = False,
) -> None:
    """Write the solver and the practice game as a site that works offline on a phone.

    Example: ludometry hack site public
    """
    from ludometry.web.static_site import write_site

    size = write_site(folder)
    if as_json:
        print_json({"output": str(folder), "bytes": size})
    else:
        advice = "Put it on any static host with HTTPS. Browsers do not run it from a file."
        print_blocks([f"Wrote {folder} ({size / 1e6:.2f} MB). {advice}"])
