"""What to do about an error or a notice, in the command's own terms."""

import sys

from ludometry.core.notices import Notice
from ludometry.core.view import Block
from ludometry.errors import Code

# This Python has the package, from a clone, a wheel or git, so its pip adds only the extra.
_INSTALL = f"Run: {sys.executable} -m pip install"

_REMEDIES: dict[Code, str] = {
    "budget_ran_out": "Raise it with --budget.",
    "no_vision_extra": f'{_INSTALL} "ludometry[vision]"',
    "no_cluster_extra": f'{_INSTALL} "ludometry[cluster]"',
    "unsure_encoding": "Or name its encoding with --encoding.",
    "name_column_unknown": "Say which with --name-column.",
    "first_line_unclear": "--first-line gives the line of the first player.",
    "ties_need_circulant": "Give --family circulant with --ties.",
    "no_such_design": "--family any always finds one.",
    "regular_may_be_better": "Try --family regular.",
    "not_an_atlas": "Name another file with -o.",
    "other_atlas_settings": "The options are --games, --effort and --seed.",
    "no_such_game": "`game new` starts one.",
    "not_a_target": "Give --force if it should count.",
    "own_victim": "Use `game remove`.",
    "signed_up_and_out": "Use `game revive`.",
    "no_such_event": "`game history` lists them.",
    "needs_repair": "`game repair` mends that.",
    "no_proof": "That takes `game new --commit` and `game draw`.",
    "not_a_proof": "They make it with `game reveal`.",
    "not_over": "Give --early if it was called off.",
    "no_address": "Give the server's with --site.",
    "no_sender": "Give one with --from.",
    "missing_font": "Or give --font FILE.",
    "clue_among_words": "Give it with --tried.",
    "too_many_guesses": "The options are --attempts and --refilled-after.",
    "uncertain_words": "--fix OLD=NEW corrects a word.",
    "no_such_map": "`map list` shows the built-in ones.",
    "faulty_map": "`map check` lists them all.",
    "nothing_blocks": "Name any with --block.",
    "needs_tracing": "Use `map trace` on it.",
    "no_starts": "Give --players K to find some, or name them with --starts.",
    "no_values": "A table with a column 'value' can add them, with --regions.",
    "needs_starts": "Give them with --starts, or find even ones with `map starts --by play`.",
    "shares_are_not_chances": "`map playtest` plays starts out, and `--by play` finds even ones.",
    "needs_tickets": "Give a table of them with --tickets.",
    "starts_too_close": "The options are --apart and --players.",
    "list_cut_short": "--json has all.",
    "mail_connection": "The options are --host, --port and --security.",
    "mail_login": "The options are --user, LUDOMETRY_SMTP_PASSWORD and LUDOMETRY_SMTP_TOKEN.",
    "several_sheets": "Name the one to read with --sheet.",
    "columns_unclear": (
        "Say what a column holds with --column, as --column 3=cost, 3=neighbours or 3=ignore, "
        "or give --format edges or --format neighbours."
    ),
    "no_references": (
        "If it is a map, give --format edges or --format neighbours, or name its columns, "
        "as --column 1=from --column 2=to."
    ),
    "holds_tickets": "Tickets go with their map, as in `map analyze MAP --tickets FILE`.",
    "foreign_site": "If a proxy stands in front, start the server with --public-url.",
    "wrong_host": "To allow a name, start the server with --public-url.",
    "local_links": (
        "Host the game, as `serve --share` does, and give its address to `game link --site`."
    ),
    "plays_as_teams": "Give --singly for everyone to play alone.",
    "names_partners": "If they play together, use --teams. To ignore it, --exclusions-column ''.",
    "game_over": "`game undo` takes back its last event.",
    "killer_is_out": "If the kill came first, give its time with --at.",
    "later_kills": "`game annul` takes an event back.",
    "shows_details": "--details chooses other columns.",
    "no_teams": "Name it with --teams.",
    "no_such_claim": "`game claims` lists them.",
    "not_lawful": "Give --force if it should count.",
    "not_drawn": "`game draw` draws them.",
    "roster_in_doubt": "Use `game merge` or `game edit --team`, or give --force if all is right.",
    "nothing_to_edit": "Say what to change, with --name, --email, --team or another option.",
    "not_told": "`game cards` and `game mail` tell them. `game status` shows you all targets.",
    "needs_yes": "Give --yes to go on.",
    "large_team": "If that is meant, `game rules --set team-size=N` changes the size.",
    "proof_has_names": "Give --real-names to write it all the same.",
    "names_hidden": "--real-names shows them.",
    "details_hidden": "Choose what they see with `game rules --set details=HEADING,...`.",
    "address_differs": "`game link GAME --site URL` moves the game, as does the umpire's page.",
    "should_be_in": "`game revive` brings them back.",
    "should_be_out": "`game remove` takes them out.",
}


def worded(message: object, code: Code | None) -> str:
    return f"{message} {_REMEDIES[code]}" if code in _REMEDIES else str(message)


def with_remedy(block: Block) -> Block:
    return worded(block, block.code) if isinstance(block, Notice) else block
