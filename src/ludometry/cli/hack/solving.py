"""`ludometry hack`: Fallout's terminals."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ludometry import hacking
from ludometry.cli.hack import practice, site
from ludometry.cli.hack.conversation import Session
from ludometry.cli.options import Budget, Encoding, Json, Sheet
from ludometry.cli.output import command_group, print_blocks, remark, show
from ludometry.cli.remedies import with_remedy
from ludometry.core.view import as_text
from ludometry.core.words import quoted
from ludometry.errors import InputError
from ludometry.files.source import Source, open_source
from ludometry.hacking.board import parse_clue
from ludometry.hacking.pasted import Listing
from ludometry.hacking.solver.advice import REFILL_CHANCE
from ludometry.hacking.wordlist import read_listing

app = command_group("The best guess at a Fallout terminal.")
app.add_typer(practice.app)
app.add_typer(site.app)
_NO_SCREEN = hacking.Screen((), (), (), None, (), ())
_MOST_PAIRS = 50

WordArguments = Annotated[
    list[str] | None,
    Argument(help="The words on the screen, or a file of them.", show_default=False),
]
WordFile = Annotated[
    str | None,
    Option("--file", "-f", metavar="FILE", help="Read words from here; - is standard input."),
]
Attempts = Annotated[int, Option(help="The terminal's full allowance.")]
Fixes = Annotated[
    list[str] | None,
    Option("--fix", metavar="OLD=NEW", help="Correct a misread word; OLD= drops it."),
]
Duds = Annotated[
    list[str] | None, Option("--dud", metavar="WORD", help="A word that brackets removed.")
]
RefilledAfter = Annotated[
    int | None,
    Option(metavar="GUESSES", help="Brackets refilled the attempts after so many guesses."),
]
Tried = Annotated[
    list[str] | None, Option(metavar="WORD=N", help="A guess and its likeness. May be repeated.")
]


def _gather(
    words: list[str] | None, file: str | None, encoding: str | None, sheet: str | None
) -> Listing:
    """Take words from the arguments and a file, or else from standard input."""
    words = list(words or [])
    listing = Listing(())
    if words and "\n" in words[0].strip():
        listing = read_listing(Source("the text", words.pop(0).encode(errors="replace")))
    if len(words) == 1 and not file and _names_a_file(words[0]):
        file = words.pop()
    if not (words or file or listing.words):
        if sys.stdin.isatty():
            words = [input("Type the words on the screen, on one line: ")]
        else:
            file = "-"
    if file:
        words += listing.words
        listing = read_listing(open_source(file, encoding=encoding, sheet=sheet))
    return replace(listing, words=(*words, *listing.words))


def _names_a_file(text: str) -> bool:
    looks_like_one = "/" in text or "\\" in text or Path(text).suffix[1:].isalnum()
    return text == "-" or looks_like_one or (len(text) < 100 and Path(text).is_file())


def _read(image: str, fixes: list[str] | None) -> hacking.Screen:
    corrections = {}
    for fix in fixes or ():
        old, equals, new = fix.partition("=")
        if not equals:
            raise InputError(
                f"{quoted(fix)} is no correction. Write it as LEAUING=LEAVING.", field="fixes"
            )
        corrections[old] = new
    return hacking.read_screen(image).corrected(corrections)


@app.command()
def read(
    image: Annotated[str, Argument(help="A screenshot, or a photo of the screen.")],
    fixes: Fixes = None,
    as_json: Json = False,
) -> None:
    """Read a terminal's words, guess log, attempts and bracket pairs from a picture.

    Example: ludometry hack read examples/terminal.jpg
    """
    show(_read(image, fixes), as_json)


@app.command()
def solve(
    words: WordArguments = None,
    tried: Tried = None,
    attempts: Annotated[
        int | None, Option(help="The terminal's full allowance. [default: 4, or the picture's]")
    ] = None,
    image: Annotated[
        str | None, Option(metavar="FILE", help="Read the terminal from this picture.")
    ] = None,
    fixes: Fixes = None,
    file: WordFile = None,
    brackets: Annotated[
        int | None, Option(help="How many bracket pairs are unused. [default: 0, or the picture's]")
    ] = None,
    duds: Duds = None,
    refilled_after: RefilledAfter = None,
    refill_chance: Annotated[
        float, Option(help="The chance that a pair refills the attempts.")
    ] = REFILL_CHANCE,
    why: Annotated[
        str | None, Option(metavar="WORD", help="Say why this word is ruled out.")
    ] = None,
    interactive: Annotated[
        bool | None, Option(help="Go on asking for each likeness. The default at a terminal.")
    ] = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Find the guess with the best chance to win.

    Example: ludometry hack solve HARD HERD HERO ZERO JUMP --tried HERD=3
    """
    clues = [parse_clue(clue) for clue in tried or ()]
    screen = _read(image, fixes) if image else _NO_SCREEN
    more_keys: dict[str, object] = {}
    if image:
        for block in screen.summary():
            remark(as_text(with_remedy(block)))
        more_keys = {"uncertain": screen.uncertain, "doubtful": screen.doubtful}
    listing = _gather([*screen.words, *(words or ())], file, encoding, sheet)
    if image:
        listing = replace(listing, log=screen.log, refilled_after=screen.refilled_after)
    places = screen.to_dict()["brackets"]
    session = Session(
        words=list(listing.words),
        tried=listing.log_with(clues),
        attempts=screen.allowance if attempts is None else attempts,
        budget=budget,
        duds=(*screen.duds, *(duds or ())),
        refilled_after=listing.refilled_after if refilled_after is None else refilled_after,
        brackets=min(len(places), _MOST_PAIRS) if brackets is None else brackets,
        refill_chance=refill_chance,
        pairs=tuple("{text} in column {column}, row {row}".format(**place) for place in places),
        is_doubtful=screen.doubtful or bool(screen.uncertain),
    )
    if why:
        more_keys["why"] = session.why(why)
    if image:
        more_keys["click"] = places[0] if session.pair_to_click else None
    show(session.advice, as_json, **more_keys)
    if as_json:
        return
    if session.pair_to_click:
        print_blocks([f"\nClick {session.pair_to_click}."])
    if why:
        print_blocks([f"\n{more_keys['why']}"])
    if interactive is None:
        interactive = sys.stdin.isatty() and sys.stdout.isatty()
    if interactive:
        session.converse()


@app.command()
def plan(
    words: WordArguments = None,
    tried: Tried = None,
    attempts: Attempts = 4,
    duds: Duds = None,
    refilled_after: RefilledAfter = None,
    file: WordFile = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Show the whole plan, as a tree of guesses and replies.

    Example: ludometry hack plan HARD HERD HERO ZERO JUMP
    """
    listing = _gather(words, file, encoding, sheet)
    found = hacking.plan(
        listing.words,
        tried=listing.log_with(map(parse_clue, tried or ())),
        attempts=attempts,
        duds=duds or (),
        refilled_after=listing.refilled_after if refilled_after is None else refilled_after,
        budget=budget,
    )
    show(found, as_json)


@app.command()
def compare(
    words: WordArguments = None,
    attempts: Attempts = 4,
    file: WordFile = None,
    distances: Annotated[bool, Option("--distances", help="Show the table of distances.")] = False,
    encoding: Encoding = None,
    sheet: Sheet = None,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Compare four rules of thumb with optimal play, over every password.

    Example: ludometry hack compare HARD HERD HERO ZERO JUMP --distances
    """
    found = hacking.compare(
        _gather(words, file, encoding, sheet).words, attempts=attempts, budget=budget
    )
    if distances and not as_json:
        print_blocks([found.distance_table(), *found.view()])
    else:
        show(found, as_json)
