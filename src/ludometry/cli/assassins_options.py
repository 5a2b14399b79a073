"""What the Assassins commands share: the game's size, and how to read a sign-up sheet."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ludometry.cli.output import remark
from ludometry.core.words import listed, quoted

if TYPE_CHECKING:
    from ludometry.assassins import Roster

Players = Annotated[int, Option("--players", "-n", help="How many people play.")]
Targets = Annotated[int, Option("--targets", "-t", help="How many targets each player has.")]
NameColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="The names' heading or number; A+B joins two.")
]
EmailColumn = Annotated[str | None, Option(metavar="COLUMN", help="The email addresses' column.")]
PseudonymColumn = Annotated[str | None, Option(metavar="COLUMN", help="The pseudonyms' column.")]
GroupColumn = Annotated[str | None, Option(metavar="COLUMN", help="The houses' or teams' column.")]


def load_roster(
    given: Sequence[str],
    name: str | None,
    email: str | None,
    pseudonym: str | None,
    group: str | None,
    encoding: str | None,
) -> "Roster":
    """Read a file, or take several arguments as names, and say which columns were taken."""
    from ludometry.assassins import Roster, read_roster

    if len(given) > 1:
        return Roster.from_names(given)
    roster = read_roster(
        given[0], name=name, email=email, pseudonym=pseudonym, group=group, encoding=encoding
    )
    if roster.columns:
        taken = listed(f"{role} from {quoted(heading)}" for role, heading in roster.columns.items())
        remark(f"Took {taken}.")
    return roster
