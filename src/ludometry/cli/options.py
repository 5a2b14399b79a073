"""Options that mean the same in every command."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from ludometry.core.words import quoted
from ludometry.errors import InputError
from ludometry.files.overwrite_guard import note_output
from ludometry.files.writing import check_folder, check_suffix


def writes(*endings: str) -> Callable[[Path | None], Path | None]:
    """Make the check of an output file, so that a slip is caught before any long work."""

    def check(path: Path | None) -> Path | None:
        if path:
            if endings:
                check_suffix(path, *endings)
            check_folder(path)
            note_output(path)
        return path

    return check


Fonts = Annotated[list[Path] | None, Option("--font", help="A font for letters that are missing.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Budget = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Stop a long search after this time, with its best so far."),
]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
PictureFile = Annotated[
    Path | None,
    Option(
        "--picture",
        callback=writes("svg", "png", "pdf"),
        help="Draw it to this SVG, PNG or PDF file.",
    ),
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The file's encoding, if the guess is wrong.")
]
Sheet = Annotated[
    str | None,
    Option(metavar="NAME", help="Which sheet of a workbook or table in a zip: a name or number."),
]


def whole_numbers(text: str, what: str) -> list[int]:
    """Read numbers and ranges, which may have a step.

    >>> whole_numbers("1,4-6, 10-30:10", "sizes")
    [1, 4, 5, 6, 10, 20, 30]
    """
    numbers: list[int] = []
    for part in re.split(r"[\s,;]+", text.strip(" ,[]")):
        found = re.fullmatch(r"(\d{1,6})(?:(?:-|\.\.)(\d{1,6})(?::([1-9]\d{0,5}))?)?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError(
                f"{what} must be positive whole numbers, as 1,4,7 or 10-20, not {quoted(part)}."
            )
        numbers += range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1))
    return numbers
