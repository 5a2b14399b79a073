"""Getting letters through a server that may refuse some, defer others, or hang up.

A letter that is deferred goes to the back of the queue, so it holds up no other. The run waits when
the server itself is not ready, or when only deferred letters are left. At the end it judges whether
the letters that did not go were at fault, or the server.
"""

import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from email.headerregistry import Address
from email.utils import make_msgid
from typing import TYPE_CHECKING

from ludometry.assassins.game.notify.mail.letters import Letter, envelope_of
from ludometry.assassins.game.notify.mail.smtp_errors import AtFault, SendError
from ludometry.core.notices import notify, progress

if TYPE_CHECKING:
    from ludometry.assassins.game.notify.mail.connection import Connection

WAITS = (0.5, 1, 2, 4, 8, 15, 30)
"""The seconds before each new try. When they are used up and no letter went, the run ends."""
_BRIEF_WAITS = 2
_GAP_DECAY = 0.95
_TICK_SECONDS = 0.25


class Backoff:
    """Never sleeps past `end`, a time of the monotonic clock."""

    def __init__(self, end: float) -> None:
        self._end = end
        self._waits = 0
        self._gap = 0.0
        self._has_told = False

    @property
    def is_used_up(self) -> bool:
        return self._waits >= len(WAITS)

    def has_time(self, *, to_wait: bool = False) -> bool:
        return time.monotonic() + (WAITS[self._waits] if to_wait else 0) < self._end

    def wait(self, reason: str, *, slow_down: bool) -> None:
        """One short wait is all that a cap on a connection needs, so it slows nothing down."""
        if slow_down and self._waits:
            shortest, longest = WAITS[0] / 8, WAITS[0] * 4
            self._gap = min(max(2 * self._gap, shortest), longest)
        if self._waits >= _BRIEF_WAITS and not self._has_told:
            notify(f"Mail had to wait for the server: {reason.rstrip('.')}.")
            self._has_told = True
        seconds, start = WAITS[self._waits], time.monotonic()
        self._waits += 1
        while (waited := time.monotonic() - start) < seconds:
            progress(f"Waiting {seconds:g} s for the mail server", waited / seconds)
            time.sleep(min(_TICK_SECONDS, seconds - waited))

    def after_success(self, *, has_more: bool) -> None:
        self._waits = 0
        if has_more and self._gap:
            time.sleep(max(min(self._gap, self._end - time.monotonic()), 0))
            self._gap *= _GAP_DECAY


_MOST_DEFERRALS = 10  # Between two waits, once every letter has had a try.
_MOST_REFUSALS_IN_A_ROW = 25  # After so many refusals in a row, a domain is tried no more.
_OF_THE_SERVER = (AtFault.SERVER, AtFault.EVERYONE)


def _domain(letter: Letter) -> str:
    return letter.address.rpartition("@")[2].lower()


class Delivery:
    """After `deliver`, each letter is in `sent`, `refused` or `left`.

    `errors` holds the last word on each letter that did not go. `failure` is set if the run as a
    whole failed. `refused_before` are the players whom a sound server has refused in earlier runs.
    """

    def __init__(
        self,
        letters: Sequence[Letter],
        sender: Address,
        connection: "Connection",
        backoff: Backoff,
        refused_before: Collection[int],
    ) -> None:
        self.sent: list[Letter] = []
        self.refused: list[Letter] = []
        self.left: list[Letter] = []
        self.errors: dict[Letter, SendError] = {}
        self.failure: SendError | None = None
        self._sender, self._connection, self._backoff = sender, connection, backoff
        self._refused_before = refused_before
        self._queue = deque(sorted(letters, key=lambda letter: letter.player in refused_before))
        self._message_ids: dict[Letter, str] = {}
        self._perhaps_sent: set[Letter] = set()
        self._deferred_since_wait: set[Letter] = set()
        self._unexplained: set[Letter] = set()  # Failed, and no letter has gone since.
        self._refusals_in_a_row: Counter[str] = Counter()

    def deliver(self, on_sent: Callable[[Letter], None]) -> None:
        total, is_going = len(self._queue), True
        while self._queue and is_going and self._backoff.has_time():
            progress("Sending mail", 1 - len(self._queue) / total)
            letter = self._queue.popleft()
            if self._refusals_in_a_row[_domain(letter)] >= _MOST_REFUSALS_IN_A_ROW:
                self.left.append(letter)
            elif error := self._send(letter):
                is_going = self._handle_error(letter, error)
            else:
                on_sent(letter)
                self._count_as_sent(letter)
        self._conclude(was_cut_short=is_going or not self._backoff.is_used_up)

    def _send(self, letter: Letter) -> SendError | None:
        # Mail programs can tell a second copy by its Message-ID, so each try has the same.
        message_id = self._message_ids.setdefault(letter, make_msgid(domain=self._sender.domain))
        was_open = self._connection.is_open
        try:
            self._connection.send(envelope_of(letter, self._sender, message_id))
        except SendError as error:
            may_be_cap = was_open and (error.may_pass or error.at_fault is AtFault.EVERYONE)
            if may_be_cap and not error.is_temporary:  # Final, but perhaps for this connection.
                self._connection.close()
                return self._send(letter)
            return error
        return None

    def _count_as_sent(self, letter: Letter) -> None:
        self.sent.append(letter)
        self.errors.pop(letter, None)
        self._unexplained.clear()
        self._refusals_in_a_row[_domain(letter)] = 0
        if letter in self._perhaps_sent:
            notify(f"{letter.address} may get the message twice, as the connection broke.")
        self._backoff.after_success(has_more=bool(self._queue))

    def _handle_error(self, letter: Letter, error: SendError) -> bool:
        """Deal with a letter that did not go, and say whether the run goes on."""
        is_new = letter not in self.errors and letter.player not in self._refused_before
        if error.at_fault in _OF_THE_SERVER or (error.at_fault is AtFault.UNCLEAR and is_new):
            self._unexplained.add(letter)
        self.errors[letter] = error
        if error.at_fault is AtFault.EVERYONE:
            self._queue.appendleft(letter)
            is_going = error.is_temporary and self._wait(error)
            if not is_going and not (error.is_temporary and self._can_be_resumed()):
                self.failure = error
            return is_going
        if not error.is_temporary or (error.may_have_arrived and letter in self._perhaps_sent):
            self.refused.append(letter)
            if letter in self._unexplained:
                self._count_refusal(letter, error)
            return True
        if error.may_have_arrived:
            self._perhaps_sent.add(letter)
        self._queue.append(letter)
        self._deferred_since_wait.add(letter)
        if error.at_fault is AtFault.SERVER or self._has_gone_round():
            return self._wait(error)
        return True

    def _count_refusal(self, letter: Letter, error: SendError) -> None:
        self._refusals_in_a_row[_domain(letter)] += 1
        if self._refusals_in_a_row[_domain(letter)] >= _MOST_REFUSALS_IN_A_ROW:
            self.failure = error

    def _has_gone_round(self) -> bool:
        following, deferred = self._queue[0], self._deferred_since_wait
        is_retry = following in self.errors
        return following in deferred or (is_retry and len(deferred) >= _MOST_DEFERRALS)

    def _wait(self, error: SendError) -> bool:
        if self._backoff.is_used_up or not self._backoff.has_time(to_wait=True):
            return False
        self._connection.close()
        self._deferred_since_wait.clear()
        self._backoff.wait(error.reason, slow_down=error.at_fault in _OF_THE_SERVER)
        return True

    def _can_be_resumed(self) -> bool:
        """Say whether only time ran out, on a run that was getting somewhere."""
        return bool(self.sent) and not self._backoff.is_used_up

    def _conclude(self, *, was_cut_short: bool) -> None:
        waiting = list(self._queue)
        has_untried = any(letter not in self.errors for letter in waiting)
        if was_cut_short and waiting and (self.sent or (has_untried and not self._unexplained)):
            self.left += waiting
            return
        self.failure = self.failure or self._fault_of_server(has_untried=has_untried)
        if self.failure or has_untried:
            self.left += waiting
        else:
            self.refused += waiting

    def _fault_of_server(self, *, has_untried: bool) -> SendError | None:
        """Find the error that shows the server to be at fault, and not a few recipients."""
        doubts = [each for letter, each in self.errors.items() if letter in self._unexplained]
        if self.sent:
            doubts = [each for each in doubts if each.may_pass]
        telling = [each for each in doubts if each.at_fault in _OF_THE_SERVER]
        credit = 1 if self.sent else 0  # A server that took some letters may be sound.
        is_clear = len(telling) > credit or len(doubts) > credit + 1
        return (telling or doubts)[-1] if doubts and (is_clear or has_untried) else None
