"""What each reader was last told. Mail, push and the channel all send what differs from it."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ludometry.assassins.game.storage.store import Store

SenderName = Literal["mail", "push", "channel"]


@dataclass(frozen=True)
class Bulletin:
    """It is news to anyone who was last told another `state` of its `topic`.

    The empty state is the usual one, which is news only to those who were told otherwise.
    A locked phone shows the `subject`, so that names nobody.
    """

    topic: str
    state: str
    subject: str
    text: str = ""


def digest(value: object) -> str:
    """Give a short text that changes with a value. Games store it, so its recipe must stay."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


def states_of(bulletins: Iterable[Bulletin]) -> str:
    """Give what is noted of a reader who knows these bulletins."""
    return json.dumps({each.topic: each.state for each in bulletins if each.state})


def topic_of(sender: SenderName) -> str:
    return f"{sender} bulletins"


def note_as_told(store: Store, sender: SenderName, reader: str, states: str) -> None:
    store.set_note(topic_of(sender), reader, states)


class Ledger:
    """One sender's readers, as they stood when it was made."""

    def __init__(self, store: Store, sender: SenderName) -> None:
        self._states = store.notes(topic_of(sender))

    def knows(self, reader: str) -> bool:
        return reader in self._states

    def news_for(self, reader: str, bulletins: Sequence[Bulletin]) -> list[Bulletin]:
        last = json.loads(self._states.get(reader) or "{}")
        return [each for each in bulletins if each.state != last.get(each.topic, "")]
