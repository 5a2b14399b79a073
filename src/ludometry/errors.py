"""Every error that ludometry raises on purpose.

A message names the place and the fix in words that suit any user. The command and the web app
each add their own remedy, such as a flag or a button, by the error's `code`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, Literal

Code = Literal[
    # Any tool.
    "failed",
    "invalid",
    "impossible",
    "out_of_range",
    "past_limit",
    "unknown_name",
    "ambiguous_name",
    "budget_ran_out",
    "compiling",
    "no_vision_extra",
    "no_cluster_extra",
    # Files.
    "no_such_file",
    "bad_file",
    "unsure_encoding",
    "newer_format",
    "cannot_write",
    "would_overwrite",
    "several_sheets",
    # Assassins.
    "name_column_unknown",
    "first_line_unclear",
    "ties_need_circulant",
    "no_such_design",
    "regular_may_be_better",
    "not_an_atlas",
    "other_atlas_settings",
    "no_such_game",
    "damaged_game",
    "game_unusable",
    "not_drawn",
    "not_a_target",
    "own_victim",
    "already_out",
    "signed_up_and_out",
    "no_such_event",
    "needs_repair",
    "no_proof",
    "not_a_proof",
    "not_over",
    "no_address",
    "no_sender",
    "missing_font",
    "local_links",
    "mail_connection",
    "mail_login",
    "mail_stopped",
    "not_sent",
    "plays_as_teams",
    "names_partners",
    "paused",
    "stunned",
    "game_over",
    "stale",
    "killer_is_out",
    "later_kills",
    "new_commitment",
    "unknown_group",
    "bad_rules",
    "no_such_claim",
    "not_lawful",
    "closed",
    "shows_details",
    "no_teams",
    "roster_in_doubt",
    "large_team",
    "not_told",
    "needs_yes",
    "nothing_to_edit",
    "proof_has_names",
    "names_hidden",
    "details_hidden",
    "address_differs",
    "address_changes",
    "should_be_in",
    "should_be_out",
    # Hacking.
    "clue_among_words",
    "too_many_guesses",
    "uncertain_words",
    # Maps.
    "no_such_map",
    "needs_tracing",
    "nothing_blocks",
    "faulty_map",
    "no_starts",
    "no_values",
    "needs_starts",
    "shares_are_not_chances",
    "starts_too_close",
    "game_failed",
    "game_does_not_repeat",
    "needs_tickets",
    "list_cut_short",
    "columns_unclear",
    "no_references",
    "holds_tickets",
    # The web app.
    "bad_request",
    "not_found",
    "wrong_host",
    "foreign_site",
    "needs_secret",
    "wrong_code",
    "too_many_tries",
    "busy",
    "took_too_long",
]
"""What kind of error or notice this is. A code keeps its meaning in later releases."""


class LudometryError(Exception):
    """The base of all our errors. `field` names the argument to blame, if that is known."""

    _usual_code: ClassVar[Code] = "failed"

    def __init__(self, *message: object, code: Code | None = None, field: str | None = None):
        super().__init__(*message)
        self.code: Code = code or self._usual_code
        self.field = field


class InputError(LudometryError, ValueError):
    """Input is malformed, missing or past a limit."""

    _usual_code: ClassVar[Code] = "invalid"


class ImpossibleError(InputError):
    """Input is well formed, but nothing can satisfy it."""

    _usual_code: ClassVar[Code] = "impossible"


@contextmanager
def error_field(field: str) -> Iterator[None]:
    """Give this field to any error of ours that names none yet."""
    try:
        yield
    except LudometryError as error:
        error.field = error.field or field
        raise
