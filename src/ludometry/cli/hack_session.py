"""`hack solve` as a conversation: type the likeness, get the next word."""

import re
from dataclasses import dataclass, field, replace

from ludometry.cli.output import complain, print_blocks
from ludometry.core.words import listed
from ludometry.errors import InputError
from ludometry.hacking import Advice, explain, solve
from ludometry.hacking.board import Board, Clue, parse_clue

HELP = """\
  2             the likeness of the suggested word
  WORD 2        the likeness of another word
  won           the terminal let you in
  undo          take back the last step
  why WORD      why a word is ruled out
  add WORD      a word that was missed
  fix OLD NEW   a word that was misspelled
  dud WORD      a word that the brackets removed
  reset         the brackets refilled the attempts
  list, quit"""


@dataclass
class Session:
    """A board with its clues. It always has advice, so a mistake cannot leave it broken."""

    words: list[str]
    tried: list[Clue]
    attempts: int
    budget: float | None
    refunded: int = 0
    advice: Advice = field(init=False)

    def __post_init__(self) -> None:
        self.words = list(Board(self.words).words)
        allowance = self.attempts + self.refunded
        self.advice = solve(self.words, tried=self.tried, attempts=allowance, budget=self.budget)

    def converse(self) -> None:
        history = [self]
        print("\nType the likeness that the terminal shows, or: undo, why WORD, help, quit.")
        while not history[-1].advice.solved:
            now = history[-1]
            try:
                line = input(f"Likeness of {now.advice.best}: " if now.advice.best else "> ")
            except EOFError:
                print()
                return
            try:
                match re.sub(r"\s*[=:]\s*", " ", line).split():
                    case [word] if word.lower() in ("q", "quit", "exit"):
                        return
                    case [word] if word.lower() in ("u", "undo"):
                        history = history[:-1] or [replace(now, tried=now.tried[:-1])]
                    case typed:
                        changed = now._step(typed)
                        if changed is None:
                            continue
                        history.append(changed)
            except InputError as error:
                complain(f"{error} Nothing was changed.")
                continue
            advice = history[-1].advice
            left = [f"Still possible: {listed(advice.candidates, most=20)}."] * (
                len(advice.candidates) > 1
            )
            print_blocks(["\n".join([*left, advice._verdict()])])

    def _step(self, typed: list[str]) -> "Session | None":
        """Give the session after a command, or None if it only asked something."""
        board, best = Board(self.words), self.advice.best

        def spelled(word: str) -> str:
            return board.words[board.place(word)]

        match [typed[0].lower(), *typed[1:]] if typed else []:
            case [score] if score[0].isdigit() and best:
                return replace(self, tried=[*self.tried, parse_clue(f"{best}={score}")])
            case [word, score] if score[0].isdigit():
                return replace(self, tried=[*self.tried, parse_clue(f"{word}={score}")])
            case ["won"] if best:
                return replace(self, tried=[*self.tried, (best, board.length)])
            case ["add", *more] if more:
                return replace(self, words=self.words + more)
            case ["fix", old, new]:
                tried = [
                    (new if spelled(word) == spelled(old) else word, n) for word, n in self.tried
                ]
                words = [new if word == spelled(old) else word for word in self.words]
                return replace(self, words=words, tried=tried)
            case ["dud", dud]:
                return replace(self, words=[word for word in self.words if word != spelled(dud)])
            case ["reset"]:
                return replace(self, refunded=len(self.tried))
            case ["why", word]:
                print_blocks([explain(word, self.words, tried=self.tried)])
            case ["list"]:
                print_blocks(self.advice._view())
            case _:
                print(HELP)
        return None
