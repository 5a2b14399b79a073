"""What the Assassins commands share: the game's size, its sign-up sheet and its mail server."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option
from typer.models import OptionInfo

from ludometry.cli.options import Encoding, Sheet
from ludometry.cli.output import remark
from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import fold, quoted
from ludometry.errors import InputError

if TYPE_CHECKING:
    from ludometry.assassins import MailServer, Roster

Players = Annotated[int, Option("--players", "-n", help="How many people play.")]
Targets = Annotated[int, Option("--targets", "-t", help="How many targets each player has.")]
Paper = Annotated[Literal["a4", "letter"], Option(help="The paper's size.")]
GameFile = Annotated[Path, Argument(metavar="GAME", help="The game's file.")]


def assignments(given: Iterable[str], flag: str, *, example: str) -> dict[str, str]:
    """Read the values of an option that is repeated.

    >>> assignments(["Address=4 Mill Lane", "Notes="], "--detail", example="")
    {'Address': '4 Mill Lane', 'Notes': ''}
    """
    values: dict[str, str] = {}
    for each in given:
        key, sign, value = (part.strip() for part in each.partition("="))
        if not (key and sign):
            raise InputError(f'write {flag} as "{example}", not {quoted(each)}.')
        if fold(key) in map(fold, values):
            raise InputError(f"{flag} gives {quoted(key)} twice. Keep one.")
        values[key] = value
    return values


def _column(help: str) -> OptionInfo:
    option: OptionInfo = Option(metavar="COLUMN", help=help)
    return option


@contextmanager
def _pointing_to_pairs_sheet() -> Iterator[None]:
    """The usual remedy for a file of several sheets is --sheet, which is the roster's."""
    remedy = "Name the one to read with --pairs-sheet."
    try:
        with gathering_notices() as notices:
            yield
    except InputError as error:
        if error.code == "several_sheets":
            raise InputError(f"{error} {remedy}") from None
        raise
    finally:
        for notice in notices:
            if notice.code == "several_sheets":
                notify(f"{notice.text} {remedy}")
            else:
                notify(notice.text, notice.code)


@dataclass(frozen=True)
class SignUp:
    """How to read a sign-up sheet, and who in it plays together or is kept apart."""

    apart: Annotated[
        str | None,
        _column("People who give the same answer or name each other here do not hunt each other."),
    ] = None
    pairs: Annotated[
        str | None, Option("--pairs", metavar="FILE", help="Rows of names to keep apart.")
    ] = None
    pairs_sheet: Annotated[
        str | None, Option(metavar="NAME", help="Which sheet of that file: a name or number.")
    ] = None
    teams: Annotated[
        str | None, _column("People who give the same answer or name each other here play as one.")
    ] = None
    singly: Annotated[
        bool,
        Option("--singly", help="Everyone plays alone, though the sheet has a row for each team."),
    ] = False
    name_column: Annotated[str | None, _column("The names' heading or number; A+B joins two.")] = (
        None
    )
    email_column: Annotated[str | None, _column("The email addresses' column.")] = None
    pseudonym_column: Annotated[str | None, _column("The pseudonyms' column.")] = None
    group_column: Annotated[str | None, _column("The houses' or teams' column.")] = None
    exclusions_column: Annotated[
        str | None, _column("Where players name those to be kept from; '' for nowhere.")
    ] = None
    first_line: Annotated[
        int | None, Option(metavar="LINE", min=1, help="Where the players start, below any title.")
    ] = None
    sheet: Sheet = None
    encoding: Encoding = None

    def roster(self, given: Sequence[str]) -> "Roster":
        """Read a file, or take several arguments as names, and say what was read."""
        from ludometry.assassins import Roster, read_roster
        from ludometry.assassins.draw.summary import summary

        if len(given) > 1:
            return Roster.from_names(given)
        roster = read_roster(
            given[0],
            name=self.name_column,
            email=self.email_column,
            pseudonym=self.pseudonym_column,
            group=self.group_column,
            exclusions=self.exclusions_column,
            first_line=self.first_line,
            encoding=self.encoding,
            sheet=self.sheet,
            singly=self.singly,
        )
        remark(summary(roster, apart=self.apart, teams=self.teams))
        return roster

    def pairs_among(self, roster: "Roster") -> list[list[str]]:
        from ludometry.assassins.draw.teams import read_pairs

        if not self.pairs:
            return []
        with _pointing_to_pairs_sheet():
            return read_pairs(self.pairs, roster, encoding=self.encoding, sheet=self.pairs_sheet)


@dataclass
class Smtp:
    """The mail server, if there is a `host`. Its secrets are never given as options."""

    host: Annotated[str | None, Option(help="The SMTP server, or else LUDOMETRY_SMTP_HOST.")] = None
    port: Annotated[int | None, Option(help="Its port, or else LUDOMETRY_SMTP_PORT or 587.")] = None
    sender: Annotated[
        str | None, Option("--from", help="The sender, or else LUDOMETRY_SMTP_FROM or the user.")
    ] = None
    user: Annotated[
        str | None,
        Option(
            help="Who logs in, or else LUDOMETRY_SMTP_USER. The password is asked for, or taken "
            "from LUDOMETRY_SMTP_PASSWORD. An OAuth token in LUDOMETRY_SMTP_TOKEN is used instead."
        ),
    ] = None
    security: Annotated[
        Literal["auto", "starttls", "ssl", "none"] | None,
        Option(
            help="The encryption, or else LUDOMETRY_SMTP_SECURITY or auto, "
            "which encrypts unless the server is local."
        ),
    ] = None

    def __post_init__(self) -> None:
        from ludometry.assassins.game.notify.mail.server import settings_in

        self._settings = found = settings_in(os.environ, **asdict(self))
        self.host, self.sender, self.user = found.host, found.sender, found.user

    def server(self) -> "MailServer":
        found = self._settings
        if found.user and not (found.password or found.token) and sys.stdin.isatty():
            return replace(found, password=getpass(f"Password for {found.user}: "))
        return found
