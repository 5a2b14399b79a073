"""`hack solve` as a conversation: type the likeness, get the next word."""

import re
from dataclasses import dataclass, field, replace
from functools import partial

from ludometry.cli.output import complain, print_blocks
from ludometry.core.words import listed
from ludometry.errors import InputError
from ludometry.hacking import Advice, explain, solve
from ludometry.hacking.board import Board, Clue, parse_clue
from ludometry.hacking.solver.advice import REFILL_CHANCE

HELP = """\
  2             the likeness of the suggested word
  WORD 2        the likeness of another word
  won           the terminal let you in
  undo          take back the last step
  why WORD      why a word is ruled out
  add WORD      a word that was missed
  fix OLD NEW   a word that was misspelled
  checked       what was read matches the screen
  pairs N       how many bracket pairs are unused
  dud WORD      a word that the brackets removed
  reset         the brackets refilled the attempts
  list, quit"""


@dataclass(kw_only=True)
class Session:
    """A board with its clues. It always has advice, so a mistake cannot leave it broken."""

    words: list[str]
    tried: list[Clue]
    attempts: int
    budget: float | None
    duds: tuple[str, ...] = ()
    refilled_after: int | None = None
    brackets: int = 0
    refill_chance: float = REFILL_CHANCE
    pairs: tuple[str, ...] = ()  # Where a picture showed the unused pairs.
    is_doubtful: bool = False
    are_pairs_checked: bool = True
    advice: Advice = field(init=False)

    def __post_init__(self) -> None:
        self.words = list(Board(self.words).words)
        self.advice = solve(
            self.words,
            tried=self.tried,
            attempts=self.attempts,
            duds=self.duds,
            refilled_after=self.refilled_after,
            brackets=self.brackets,
            refill_chance=self.refill_chance,
            budget=self.budget,
        )
        if self.is_doubtful or self.rests_on_unchecked_pairs:
            self.advice = replace(self.advice, is_doubtful=True)

    @property
    def rests_on_unchecked_pairs(self) -> bool:
        """A picture's pairs are less sure than its words: a blurred { is much like (."""
        is_needed = self.advice.counts_on_brackets and self.advice.win_chance == 1
        return is_needed and not self.are_pairs_checked

    @property
    def pair_to_click(self) -> str | None:
        return self.pairs[0] if self.pairs and self.advice.spend_bracket else None

    def why(self, word: str) -> str:
        return explain(word, self.words, tried=self.tried, duds=self.duds)

    def converse(self) -> None:
        history = [self]
        print("\nType the likeness that the terminal shows, or: undo, why WORD, help, quit.")
        if self.is_doubtful or self.rests_on_unchecked_pairs:
            print("Once what was read matches the screen, type: checked")
        while not history[-1].advice.solved:
            now = history[-1]
            try:
                line = input(now._prompt())
            except EOFError:
                print()
                return
            try:
                match re.sub(r"\s*[=:]\s*", " ", line).split():
                    case [word] if word.lower() in ("q", "quit", "exit"):
                        return
                    case [word] if word.lower() in ("u", "undo"):
                        # With no step left to take back, a clue given at the start goes.
                        history = history[:-1] or [replace(now, tried=now.tried[:-1])]
                    case typed:
                        changed = now._step(typed)
                        if changed is None:
                            continue
                        history.append(changed)
            except InputError as error:
                complain(error, "Nothing was changed.")
                continue
            print_blocks([history[-1]._standing()])

    def _standing(self) -> str:
        candidates = self.advice.candidates
        if len(candidates) == 1:
            return self.advice.verdict()
        click = f" Click {self.pair_to_click}." if self.pair_to_click else ""
        return f"Still possible: {listed(candidates, most=20)}.\n{self.advice.verdict()}{click}"

    def _prompt(self) -> str:
        if self.advice.spend_bracket:
            return "What the pair did (dud WORD, or reset): "
        return f"Likeness of {self.advice.best}: " if self.advice.best else "> "

    def _step(self, typed: list[str]) -> "Session | None":
        """Give the session after a command, or None if it only asked something."""
        best = self.advice.best
        spent = partial(replace, self, brackets=max(0, self.brackets - 1), pairs=self.pairs[1:])
        command = [typed[0].lower(), *typed[1:]] if typed else []
        match command:
            case [score] if score[0].isdigit() and best:
                return replace(self, tried=[*self.tried, parse_clue(f"{best}={score}")])
            case ["pairs", count] if count.isdecimal():
                return replace(self, brackets=int(count[:9]), are_pairs_checked=True)
            case [word, score] if score[0].isdigit():
                return replace(self, tried=[*self.tried, parse_clue(f"{word}={score}")])
            case ["won"] if best:
                return replace(self, tried=[*self.tried, (best, len(best))])
            case ["add", *more] if more:
                return replace(self, words=self.words + more)
            case ["fix", old, new]:
                return self._respelled(old, new)
            case ["checked"]:
                return replace(self, is_doubtful=False, are_pairs_checked=True)
            case ["dud", dud]:
                return spent(duds=(*self.duds, dud))
            case ["reset"]:
                return spent(refilled_after=len(self.tried))
            case ["why", word]:
                print_blocks([self.why(word)])
            case ["list"]:
                print_blocks(self.advice.view())
            case _:
                print(HELP)
        return None

    def _respelled(self, old: str, new: str) -> "Session":
        board = Board(self.words)
        place = board.place(old)

        def fixed(word: str) -> str:
            return new if board.place(word) == place else word

        tried = [(fixed(word), score) for word, score in self.tried]
        words, duds = list(map(fixed, self.words)), tuple(map(fixed, self.duds))
        return replace(self, words=words, tried=tried, duds=duds)
