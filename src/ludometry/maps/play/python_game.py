"""A game that is a Python function: a designer's own, or one of those in games/.

Its code runs only in worker processes, under a watchdog.
"""

import ctypes
import inspect
import linecache
import pickle
import random
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, TypeVar

from ludometry.core.notices import notify
from ludometry.core.words import did_you_mean, listed
from ludometry.errors import InputError, error_field
from ludometry.files.source import open_source
from ludometry.maps.play.chances import LEVELS
from ludometry.maps.play.game import Game, Tally, Trial
from ludometry.maps.play.outcomes import BadOutcome, record
from ludometry.maps.play.processes import in_processes

T = TypeVar("T")
Function = Callable[..., Any]
LONGEST_GAME = 5.0
"""A game that takes more seconds than this is taken never to end."""
_OPTIONS = ("skill", "handicap", "tickets")
_SAMPLE_GAMES, _SAMPLE_STEPS = 12, 300_000
_SECONDS_A_STEP = 5e-8
_SECONDS_A_CALL = 2e-5  # Seeding the dice, and reading the outcome.
_MOST_UNDERCOUNT = 4
_SLOWED_BY_TRACING = 30


@dataclass(frozen=True)
class _Code:
    """A file's bytes or a pickled function, so that a worker on any machine can run it."""

    path: str
    content: bytes
    is_pickled: bool = False


@lru_cache(maxsize=8)
def _functions(code: _Code) -> tuple[Any, Function | None]:
    """Give the game's `play` and `play_many`."""
    if code.is_pickled:
        play = pickle.loads(code.content)
        return play, getattr(play, "play_many", None)
    module = sys.modules["ludometry_game"] = ModuleType("ludometry_game")
    module.__file__ = code.path
    if (folder := str(Path(code.path).parent)) not in sys.path:
        sys.path.append(folder)  # It may import its neighbours.
    exec(compile(code.content, code.path, "exec", dont_inherit=True), vars(module))
    return getattr(module, "play", None), getattr(module, "play_many", None)


class _Watchdog:
    """Runs a game's code in a thread, and turns whatever goes wrong into one short message."""

    def __init__(self, code: _Code, seconds: float) -> None:
        self._code, self._seconds = code, seconds
        self._due = time.monotonic() + 6 * seconds  # Imports may be slow.
        self._call: Callable[[], str] = str

    def allow(self, games: float, call: Callable[[], str]) -> None:
        """Give the next call the time of so many games. `call` says how to repeat it."""
        self._due, self._call = time.monotonic() + games * self._seconds, call

    def run(self, work: Callable[[], T]) -> T:
        results: list[T] = []
        errors: list[BaseException] = []

        def attempt() -> None:
            try:
                results.append(work())
            except BaseException as error:  # A game may even call sys.exit.
                errors.append(error)

        thread = threading.Thread(target=attempt, daemon=True)
        thread.start()
        while thread.is_alive():
            thread.join(0.05)
            frame = time.monotonic() > self._due and sys._current_frames().get(thread.ident or 0)
            if frame:
                line = self._own_line(traceback.extract_stack(frame))
                stop = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*stop)
                raise self.failure(f"a game had not ended after {self._seconds:g} seconds.", line)
        for error in errors:
            raise self._explained(error) from None
        return results[0]

    def _own_line(self, frames: traceback.StackSummary) -> int | None:
        return next((at.lineno for at in reversed(frames) if at.filename == self._code.path), None)

    def _explained(self, error: BaseException) -> InputError:
        if isinstance(error, InputError) and error.code == "game_failed":
            return error
        if isinstance(error, SyntaxError) and error.filename == self._code.path:
            return self.failure(f"{type(error).__name__}: {error.msg}", error.lineno)
        line = self._own_line(traceback.extract_tb(error.__traceback__))
        what = f"{type(error).__name__}: {str(error)[:300]}".rstrip(": ")
        if isinstance(error, AttributeError) and error.name:
            hint = did_you_mean(error.name, (it for it in dir(error.obj) if it[0] != "_"))
            what += hint and f".{hint}"
        return self.failure(what, line)

    def failure(self, what: str, line: int | None = None) -> InputError:
        linecache.checkcache(self._code.path)
        text = linecache.getline(self._code.path, line or 0).strip()
        place = Path(self._code.path).name + (f", line {line}" if line else "")
        lines = f"in {place}: {what}", text and f"    {text}", self._call()
        return InputError("\n".join(filter(None, lines)), code="game_failed", field="game")


def _traced(call: Callable[[], object], path: str) -> tuple[int, int | None]:
    """Count a call's lines and calls into C, and give the last line that it ran in a file."""
    steps, last = 0, None

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        nonlocal steps, last
        steps += 1
        if event == "return" and frame.f_code.co_filename == path:
            last = frame.f_lineno
        return on_line

    def on_call(_: FrameType, event: str, __: object) -> None:
        nonlocal steps
        steps += event == "c_call"

    sys.settrace(on_line)
    sys.setprofile(on_call)
    try:
        call()
    finally:
        sys.settrace(None)
        sys.setprofile(None)
    return steps, last


def _describe(code: _Code) -> tuple[frozenset[str], str]:
    """Give the options that the game's function takes, and the first line of its docstring."""
    watchdog = _Watchdog(code, LONGEST_GAME)
    play, _ = watchdog.run(partial(_functions, code))
    wanted = "a game is a function play(board, starts, rng)"
    if not callable(play):
        raise watchdog.failure(f"{wanted}, and there is none.")
    signature = inspect.signature(play)
    options = frozenset(signature.parameters).intersection(_OPTIONS)
    try:
        signature.bind(None, None, None, **dict.fromkeys(options))
    except TypeError:
        line = getattr(getattr(play, "__code__", None), "co_firstlineno", None)
        raise watchdog.failure(f"{wanted}, which may also take {listed(_OPTIONS)}.", line) from None
    return options, (getattr(play, "__doc__", None) or "").strip().partition("\n")[0]


class PythonGame(Game):
    def __init__(self, name: str, code: _Code) -> None:
        self.name, self._code = name, code
        self._longest = LONGEST_GAME  # It travels with the game to the workers.
        ((self._options, self._summary),) = in_processes(_describe, [code])
        self.takes_handicap = "handicap" in self._options
        self.takes_tickets = "tickets" in self._options
        if "skill" in self._options:
            self.levels = LEVELS

    @classmethod
    def from_file(cls, path: Path, name: str | None = None) -> "PythonGame":
        with error_field("game"):
            content = open_source(path).data
        return cls(name or path.name, _Code(str(path.resolve()), content))

    @classmethod
    def from_function(cls, play: Function) -> "PythonGame":
        """The function's own module travels with it, as a worker may not be able to import that."""
        import cloudpickle

        inner = inspect.unwrap(getattr(play, "func", play))
        name = getattr(inner, "__name__", type(inner).__name__)
        module = inspect.getmodule(inner)
        travels = module and not module.__name__.startswith("ludometry.")
        travels = travels and module.__name__ not in cloudpickle.list_registry_pickle_by_value()  # type: ignore[union-attr]
        if travels:
            cloudpickle.register_pickle_by_value(module)
        try:
            content = cloudpickle.dumps(play)
        except (pickle.PicklingError, TypeError) as error:
            message = f"the game {name} cannot be sent to other processes: {error}."
            raise InputError(message, code="game_failed", field="game") from None
        finally:
            if travels:
                cloudpickle.unregister_pickle_by_value(module)
        path = getattr(getattr(inner, "__code__", None), "co_filename", name)
        return cls(name, _Code(path, content, is_pickled=True))

    def in_words(self, trial: Trial) -> str:
        homes = "" if trial.ways else " Each player begins in a random region."
        extra = (
            f" The handicap is {listed(trial.handicap, most=24)}." if any(trial.handicap) else ""
        )
        summary = self._summary and f" {self._summary}"
        return f"Simulated: the players of {self.name}, not people.{summary}{homes}{extra}"

    def _starts(self, trial: Trial, seed: int) -> list[list[str]]:
        names = trial.board.names
        if trial.ways:
            return [[names[at] for at in own] for own in trial.ways[seed % len(trial.ways)]]
        return [[name] for name in random.Random(f"homes {seed}").sample(names, trial.players)]

    def _keywords(self, trial: Trial) -> dict[str, Any]:
        handicap = list(trial.handicap) or [0] * trial.players
        given = {"skill": trial.skill, "handicap": handicap, "tickets": list(trial.tickets)}
        return {name: value for name, value in given.items() if name in self._options}

    def _call(self, function: Function, trial: Trial, seed: int, *games: int) -> Any:
        starts, keywords = self._starts(trial, seed), self._keywords(trial)
        return function(trial.board, starts, random.Random(seed), *games, **keywords)

    def _call_in_words(self, trial: Trial, seed: int, *games: int) -> str:
        keywords = {name: repr(value) for name, value in self._keywords(trial).items()}
        keywords |= {"tickets": "tickets"} if self.takes_tickets else {}
        given = [
            "board",
            str(self._starts(trial, seed)),
            f"random.Random({seed})",
            *map(str, games),
        ]
        given += map("=".join, keywords.items())
        call = f"{'play_many' if games else 'play'}({', '.join(given)})"
        edits = (
            f"\nThe map had these edits: {'; '.join(map(str, trial.edits))}." if trial.edits else ""
        )
        return f"The seed {seed} repeats it: {call}{edits}"

    def _calls(
        self, trial: Trial, games: int, seed: int
    ) -> Iterator[tuple[Function, int, tuple[int, ...]]]:
        """Give each call's function and seed, and for `play_many` its number of games."""
        play, play_many = _functions(self._code)
        if play_many and trial.ways:
            for way, count in Counter(at % len(trial.ways) for at in range(games)).items():
                yield play_many, seed + way, (count,)
        else:
            yield from ((play, seed + at, ()) for at in range(games))

    def _tally(self, watchdog: _Watchdog, trial: Trial, games: int, first_seed: int) -> Tally:
        tally = Tally.empty(trial.players)
        for function, seed, count in self._calls(trial, games, first_seed):
            watchdog.allow(6 if count else 1, partial(self._call_in_words, trial, seed, *count))
            call = partial(self._call, function, trial, seed, *count)
            returned = call()
            try:
                if count and not (hasattr(returned, "__len__") and (len(returned),) == count):
                    raise BadOutcome(returned, f"the outcomes of {count[0]} games")
                for outcome in returned if count else [returned]:
                    record(tally, trial, outcome)
            except BadOutcome as error:
                watchdog.allow(
                    _SLOWED_BY_TRACING, partial(self._call_in_words, trial, seed, *count)
                )
                raise watchdog.failure(str(error), _traced(call, self._code.path)[1]) from None
        return tally

    def play(self, trial: Trial, games: int, seed: int) -> Tally:
        watchdog = _Watchdog(self._code, self._longest)
        return watchdog.run(partial(self._tally, watchdog, trial, games, seed))

    def _sample(self, trial: Trial, seed: int) -> tuple[float, float, bool]:
        """Give a game's seconds by its steps and by the clock, and whether a seed repeats it."""
        watchdog = _Watchdog(self._code, self._longest)

        def sample() -> tuple[float, float, bool]:
            steps = games = 0
            seconds, repeats = 0.0, True
            count = 50 if _functions(self._code)[1] and trial.ways else 1
            while games < _SAMPLE_GAMES and steps < _SAMPLE_STEPS:
                first = self._tally(watchdog, trial, count, seed + games)  # This fills its caches.
                began = time.thread_time()
                again = self._tally(watchdog, trial, count, seed + games)
                seconds += time.thread_time() - began
                repeats &= first.wins.tolist() == again.wins.tolist()
                watchdog.allow(_SLOWED_BY_TRACING, str)
                for function, own, more in self._calls(trial, count, seed + games):
                    steps += _traced(partial(self._call, function, trial, own, *more), "")[0]
                games += count
            return steps * _SECONDS_A_STEP / games + _SECONDS_A_CALL, seconds / games, repeats

        return watchdog.run(sample)

    def seconds_a_game(self, trial: Trial, seed: int, most: float) -> float:
        """Steps stand for time, as they are the same in every run. Compiled code hides its own."""
        ((counted, timed, repeats),) = in_processes(partial(self._sample, trial), [seed])
        if not repeats:
            notify(
                f"The same seed gave {self.name} two winners, so these figures will not repeat. "
                "Take all chance from rng, and keep nothing between games.",
                "game_does_not_repeat",
            )
        elif timed > _MOST_UNDERCOUNT * counted:
            notify(
                f"Most of the time of {self.name} goes outside Python, so the budget is counted on "
                "the clock, and another run may play another number of games.",
                "game_does_not_repeat",
            )
        if timed > _MOST_UNDERCOUNT * counted:
            while counted < timed:
                counted *= 2
        return counted
