"""What was read from a sheet, in one line."""

from ludometry.assassins.draw.roster import Roster
from ludometry.assassins.draw.teams import headings_of
from ludometry.core.words import counted, listed, quoted
from ludometry.errors import error_field

_WORDS = {
    "name": "names",
    "teammate": "teammates",
    "email": "email addresses",
    "pseudonym": "pseudonyms",
    "group": "groups",
    "apart": "groups to keep apart",
    "teams": "teams",
    "exclusions": "other players' names",
}


def roles_of(
    roster: Roster, *, apart: str | None = None, teams: str | None = None
) -> dict[str, str]:
    """Give the role of each column by its heading, which is "" if the column is not used."""
    roles = dict(roster.roles)
    for role, column in (("teams", teams or roster.columns.get("team")), ("apart", apart)):
        with error_field(role):
            named = headings_of(roster, column)
        roles |= {each: role for each in named if roles.get(each) in ("", "group", "exclusions")}
    return roles


def summary(roster: Roster, *, apart: str | None = None, teams: str | None = None) -> str:
    """Without a header it names the first player, since a title can look just like a name."""
    roles = roles_of(roster, apart=apart, teams=teams)

    def columns(role: str) -> str:
        own = [(at, each) for at, each in enumerate(roles, 1) if roles[each] == role]
        names = (each.lower() if each == f"Column {at}" else quoted(each) for at, each in own)
        return listed(names, most=len(own))

    text = f"Read {counted(len(roster.entrants), 'player')}"
    if roster.first_line:
        text += f", starting with {quoted(roster.names[0])} on line {roster.first_line}"
    if used := [f"{words} from {columns(role)}" for role, words in _WORDS.items() if columns(role)]:
        text += f": {'; '.join(used)}"
    return f"{text}. Not used for the draw: {columns('')}." if columns("") else f"{text}."
