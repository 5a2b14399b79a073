"""A session is the way into a game's file that the umpire, the players and the clock all use."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.events import calendar, draws
from ludometry.assassins.game.storage.copies import erasing_from_copies
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.history import Outcome, outcome_of
from ludometry.core.notices import gathering_notices
from ludometry.errors import ImpossibleError


def utc_now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Session:
    """If `seen` is set, a change is refused unless that is still the number of the last event."""

    path: Path
    clock: Callable[[], datetime] = utc_now
    seen: int | None = None

    def catch_up(self) -> list[Outcome]:
        """Do whatever has fallen due, each thing as an event of its own."""
        outcomes: list[Outcome] = []
        while True:
            with transaction(self.path) as store:  # Mostly nothing has, and then no writer waits.
                task = calendar.next_due(store, self.clock())
            if task is None:
                return outcomes
            with (
                self.erasing(task.act) if task.action == "erase" else nullcontext(),
                transaction(self.path, writing=True) as store,
            ):
                if task := calendar.next_due(store, self.clock()):  # Unless another has done it.
                    builder, event = calendar.perform(store, task)
                    outcomes += [outcome_of(builder, event)] if event else []

    def erasing(self, erase: Callable[[EventBuilder], object]) -> AbstractContextManager[None]:
        """Surround an event that erases, so that it reaches the game's copies too."""

        def in_copy(store: Store) -> None:
            with gathering_notices():  # The game itself will say it all.
                erase(EventBuilder(store, self.clock()))

        return erasing_from_copies(self.path, in_copy)

    @contextmanager
    def new_event(self, *, catching_up: bool = True) -> Iterator[EventBuilder]:
        """Lend the builder of an event that is kept whole or not at all. Due tasks go first."""
        if catching_up:
            self.catch_up()
        with transaction(self.path, writing=True) as store:
            builder = EventBuilder(store, self.clock())
            if self.seen not in (None, builder.number - 1):
                latest = next(store.log.backwards())
                message = f"nothing was done, since the game has moved on: {latest.text}"
                raise ImpossibleError(message, code="stale")
            facts = draws.facts_sealed(store)
            yield builder
            draws.reseal_if_changed(store, facts)
