"""`ludometry hack`: Fallout's terminals."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ludometry import hacking
from ludometry.cli.groups import command_group
from ludometry.cli.hack import practice
from ludometry.cli.hack.conversation import Session
from ludometry.cli.options import Budget, Encoding, Json, Sheet
from ludometry.cli.output import print_blocks, remark, show
from ludometry.cli.site import hack_site
from ludometry.core.data import to_json
from ludometry.core.notices import Notice, notify
from ludometry.core.words import counted, quoted
from ludometry.errors import InputError
from ludometry.files.source import Source, open_source
from ludometry.files.text import PICTURE_START
from ludometry.hacking.board import parse_clue
from ludometry.hacking.confusables import confusables
from ludometry.hacking.pasted import Reading
from ludometry.hacking.screen import Screen
from ludometry.hacking.solver.advice import MOST_PAIRS, REFILL_CHANCE
from ludometry.hacking.wordlist import read_terminal

app = command_group()
app.add_typer(practice.app)

WordArguments = Annotated[
    list[str] | None,
    Argument(help="The words on the screen, or a file or a picture of them.", show_default=False),
]
WordFile = Annotated[
    str | None,
    Option("--file", "-f", metavar="FILE", help="Read words from here; - is standard input."),
]
Attempts = Annotated[
    int | None, Option(help="The terminal's full allowance. [default: 4, or the screen's]")
]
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
    words: list[str] | None,
    file: str | None,
    encoding: str | None,
    sheet: str | None,
    image: str | None = None,
    fixes: list[str] | None = None,
) -> Reading:
    """Join the words of a picture, the arguments and a file, or else read standard input."""
    words, corrections = list(words or []), _corrections(fixes)
    read: list[Reading] = [hacking.read_screen(image)] if image else []
    if words and "\n" in words[0].strip():
        pasted = words.pop(0).encode(errors="replace")
        read.append(read_terminal(Source("the text", pasted, encoding="utf-8")))
    if len(words) == 1 and not file and _names_a_file(words[0]):
        file = words.pop()
    if not (words or file or read):
        if sys.stdin.isatty():
            words = [input("Type the words on the screen, on one line: ")]
        else:
            file = "-"
    read.append(Reading(words=tuple(words)))
    if file:
        source = open_source(file, encoding=encoding, sheet=sheet)
        is_picture = PICTURE_START.match(source.data)
        read.append(hacking.read_screen(source) if is_picture else read_terminal(source))
    told = next((each for each in read if each != Reading(words=each.words)), read[0])
    joined = replace(told, words=tuple(word for each in read for word in each.words))
    reading = joined.corrected(corrections)
    if isinstance(reading, Screen):
        remark(reading.summary())
    return reading


def _ask(questions: list[Notice]) -> list[str]:
    for question in questions:
        notify(question.text, question.code)
    return [question.text for question in questions]


def _names_a_file(text: str) -> bool:
    looks_like_one = "/" in text or "\\" in text or Path(text).suffix[1:].isalnum()
    return text == "-" or looks_like_one or (len(text) < 100 and Path(text).is_file())


def _corrections(fixes: list[str] | None) -> dict[str, str]:
    corrections = {}
    for fix in fixes or ():
        old, equals, new = fix.partition("=")
        if not equals:
            raise InputError(
                f"{quoted(fix)} is no correction. Write it as LEAUING=LEAVING.", field="fixes"
            )
        corrections[old] = new
    return corrections


@app.command()
def solve(
    words: WordArguments = None,
    tried: Tried = None,
    attempts: Attempts = None,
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
    reading = _gather(words, file, encoding, sheet, image, fixes)
    screen = reading if isinstance(reading, Screen) else None
    questions = _ask(reading.questions(clues, attempts))
    places = screen.pair_places if screen else []
    seen = min(screen.pairs_left, MOST_PAIRS) if screen else 0
    session = Session(
        words=list(reading.words),
        tried=reading.clues(clues),
        attempts=reading.allowance if attempts is None else attempts,
        budget=budget,
        duds=(*reading.duds, *(duds or ())),
        refilled_after=reading.refilled_after if refilled_after is None else refilled_after,
        brackets=seen if brackets is None else brackets,
        refill_chance=refill_chance,
        pairs=tuple(f"{at.text} in column {at.column}, row {at.row}" for at in places),
        is_doubtful=bool(questions),
        are_pairs_checked=brackets is not None,
    )
    if session.rests_on_unchecked_pairs:
        count = counted(seen, "unused bracket pair")
        questions += _ask([Notice(f"Does the screen have {count}? Say how many with --brackets.")])
    more_keys: dict[str, object] = {
        "uncertain": reading.uncertain,
        "doubtful": reading.doubtful,
        "questions": questions + confusables(session.words),
    }
    if why:
        more_keys["why"] = session.why(why)
    if screen:
        more_keys["click"] = to_json(places[0]) if session.pair_to_click else None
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
def read(
    image: Annotated[str, Argument(help="A screenshot, or a photo of the screen.")],
    fixes: Fixes = None,
    as_json: Json = False,
) -> None:
    """Read a terminal's words, log and brackets from a picture.

    Example: ludometry hack read examples/terminal.jpg
    """
    show(hacking.read_screen(image).corrected(_corrections(fixes)), as_json)


@app.command()
def plan(
    words: WordArguments = None,
    tried: Tried = None,
    attempts: Attempts = None,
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
    reading = _gather(words, file, encoding, sheet)
    clues = [parse_clue(clue) for clue in tried or ()]
    questions = _ask(reading.questions(clues, attempts))
    found = hacking.plan(
        reading.words,
        tried=reading.clues(clues),
        attempts=reading.allowance if attempts is None else attempts,
        duds=(*reading.duds, *(duds or ())),
        refilled_after=reading.refilled_after if refilled_after is None else refilled_after,
        budget=budget,
    )
    show(found, as_json, questions=questions)


@app.command()
def compare(
    words: WordArguments = None,
    attempts: Annotated[int, Option(help="The terminal's full allowance.")] = 4,
    file: WordFile = None,
    distances: Annotated[bool, Option("--distances", help="Show the table of distances.")] = False,
    encoding: Encoding = None,
    sheet: Sheet = None,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Compare four rules of thumb with optimal play.

    Example: ludometry hack compare HARD HERD HERO ZERO JUMP --distances
    """
    reading = _gather(words, file, encoding, sheet)
    _ask(reading.questions())
    found = hacking.compare(reading.words, attempts=attempts, budget=budget)
    if distances and not as_json:
        print_blocks([found.distance_table(), *found.view()])
    else:
        show(found, as_json)


app.command("site")(hack_site)
