"""`ludometry map trace`: a map from its picture."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ludometry.cli.maps.options import save_map
from ludometry.cli.options import Encoding, Json, writes
from ludometry.cli.output import show, write_out
from ludometry.files.overwrite_guard import note_output

app = Typer()


@app.command()
def trace(
    image: Annotated[str, Argument(metavar="IMAGE", help="A picture of the map, or an SVG.")],
    points: Annotated[
        str | None, Option(metavar="CSV", help="A table of name, x and y: a point in each region.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", callback=writes(), metavar="MAP", help="Save the map, as board.yaml."
        ),
    ] = None,
    overlay: Annotated[
        Path | None,
        Option(
            metavar="PNG",
            callback=writes("png"),
            help="Where to draw what was found. By default, beside the map.",
        ),
    ] = None,
    labels: Annotated[bool, Option(help="Write the regions' names on the overlay.")] = True,
    tint: Annotated[bool, Option(help="Colour the regions on the overlay.")] = True,
    corrections: Annotated[
        str | None, Option(metavar="FILE", help="A YAML file of changes to what is found.")
    ] = None,
    layer: Annotated[
        str | None, Option(metavar="NAME", help="The layer of an SVG that holds the regions.")
    ] = None,
    wraps: Annotated[bool, Option("--wraps", help="The left edge meets the right.")] = False,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Find the regions and borders in a picture of a map.

    Example: ludometry map trace board.png --points points.csv -o board.yaml
    """
    from ludometry.maps import trace_map

    if output and not overlay:
        overlay = output.parent / f"{output.stem}-overlay.png"
        note_output(overlay)
    traced = trace_map(
        image, points=points, wraps=wraps, corrections=corrections, encoding=encoding, layer=layer
    )
    if output:
        save_map(traced.map, output)
    if overlay:
        write_out(overlay, traced.overlay(labels=labels, tint=tint))
    show(traced, as_json)
