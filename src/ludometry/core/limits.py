"""The largest input that is accepted, and the refusals."""

from ludometry.errors import InputError

PLAYERS = 100_000
TARGETS = 10
WORDS = 500
LETTERS = 64
ATTEMPTS = 100
REGIONS = 200_000
BORDERS = 2_000_000
CONTINENTS = 2_000
TICKETS = 10_000
POINTS = 1_000_000_000
FILE_BYTES = 100_000_000
SHEET_CELLS = 20_000_000
# These keep a file that is within FILE_BYTES from filling the memory once it is parsed.
LINES = 3_000_000
LINE_LENGTH = 5_000_000
ELEMENTS = 3_000_000
VALUES = 10_000_000
PIXELS = 100_000_000
SERVER_MEGABYTES = 1300


def check_limit(count: int, limit: int, what: str, field: str | None = None) -> None:
    """Refuse `count` of something if it is past the limit."""
    if count > limit:
        raise InputError(
            f"too many {what}: {count:,}, and the limit is {limit:,}.",
            code="past_limit",
            field=field,
        )


def check_range(value: float, low: float, high: float, what: str, field: str | None = None) -> None:
    """Refuse a setting that lies outside its range, or is not a number."""
    if not low <= value <= high:
        raise InputError(
            f"{what} must be from {low:,} to {high:,}, not {value:,}.",
            code="out_of_range",
            field=field,
        )
