"""Replies about Fallout terminals."""

from pydantic import Field

from ludometry.web.replies.common import Noticed, Number, Reply


class Option(Reply):
    """One word as the next guess."""

    word: str
    is_candidate: bool
    win_chance: float
    mean_guesses: float | None = Field(description="Over the passwords that are then won.")
    mean_distance: float
    expected_eliminations: float


class Advice(Noticed):
    best: str | None = Field(description="Null once the terminal is locked.")
    candidates: list[str]
    win_chance: float
    certain: bool = Field(description="Whether the chance is 1, and no word looks misspelled.")
    mean_guesses: float | None
    proven_optimal: bool = Field(description="If false, every chance is a lower bound.")
    attempts_left: int
    solved: bool
    spend_bracket: bool
    bracket_win_chance: Number | None
    options: list[Option]
    words: list[str] = Field(description="The distinct words, as they were first spelled.")
    verdict: str
    reasons: dict[str, str] = Field(description="Why each word that is ruled out is.")


class Plan(Reply):
    guess: str | None = Field(description="Null where no attempt is left.")
    candidates: list[str]
    replies: "dict[str, Plan]" = Field(description="The plan after each likeness.")
    proven_optimal: bool


class PairOnScreen(Reply):
    text: str
    column: int
    row: int


class Screen(Noticed):
    words: list[str]
    tried: dict[str, int]
    uncertain: list[str] = Field(description="Words to check against the screen.")
    log: list[tuple[str, int]] = Field(description="The guesses in order, with their likeness.")
    password: str | None = Field(description="The word that the log shows as accepted.")
    attempts_left: int | None
    brackets: list[PairOnScreen]
    pairs_left: int = Field(description="How many of the pairs are unused.")
    rows: list[str]
    doubtful: bool = Field(description="Whether words may be missing, or the whole is unsure.")
    doubts: list[str] = Field(description="Why it is doubtful: unclear, partial or log.")
    refilled_after: int | None
    duds: list[str] = Field(description="Guesses that have since become dots.")
    duds_removed: int
    allowance: int = Field(description="The attempts to solve it under, along with the log.")


class TerminalRow(Reply):
    address: str
    text: str


class Span(Reply):
    text: str
    start: int = Field(description="Its place among all the rows' characters.")


class NumberedPair(Span):
    number: int = Field(description="The move that uses it.")


class ReviewedGuess(Reply):
    guess: str
    win_chance: float
    mean_guesses: float
    best: str | None
    best_win_chance: float
    best_mean_guesses: float


class Practice(Reply):
    """The password and the review appear once the game is over."""

    level: str
    seed: int
    rows: list[TerminalRow]
    words: list[Span]
    brackets: list[NumberedPair]
    log: list[str]
    attempts_left: int
    won: bool
    password: str | None
    review: list[ReviewedGuess]
    review_html: str
