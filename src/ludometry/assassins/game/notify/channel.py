"""A game's public news, posted to a chat channel through Apprise."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from apprise import Apprise, NotifyFormat

from ludometry.assassins.game.notify.ledger import (
    Bulletin,
    Ledger,
    digest,
    note_as_told,
    states_of,
)
from ludometry.assassins.game.storage.file import snapshot, transaction
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import Audience, Names
from ludometry.assassins.game.views.results import results_of, told_to
from ludometry.errors import InputError

# Every chat service writes a mention with one of these signs, or as a link with a label.
_NO_MENTIONS = str.maketrans(
    "@<>[]",
    "\N{FULLWIDTH COMMERCIAL AT}\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}"
    "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}()",
)
_MOST_CHARACTERS = 1500  # Discord's limit is the lowest, at 2,000 with the title and escapes.


def open_channel(address: str) -> Apprise:
    """The address is a password, so no message repeats it."""
    channel = Apprise()
    if not channel.add(address):
        raise InputError(
            "Apprise does not know a channel's address. Give a Discord or Slack webhook's, or one "
            "such as tgram://TOKEN/CHAT. See docs/assassins/notifications.md.",
            field="channel",
        )
    return channel


def _bulletins(store: Store, now: datetime) -> Iterator[Bulletin]:
    """These are the public page's timeline and result. What is undone is taken back, unnamed."""
    names = Names(store, Audience.PUBLIC)
    standing = {event.number for event in store.log.standing()}
    for event in store.log.all():
        topic = f"event {event.number}"
        if event.number not in standing:
            yield Bulletin(topic, "", "", "The umpire took back an earlier event.")
        elif text := told_to(store, event, names):
            yield Bulletin(topic, "told", "", text)
    if winners := store.winners():
        yield Bulletin("end", str(winners), "", results_of(store, names, now).headline())
    else:
        yield Bulletin("end", "", "", "The game is not over after all.")


def _posts(news: list[Bulletin]) -> Iterator[list[Bulletin]]:
    post: list[Bulletin] = []
    for each in news:
        if post and sum(len(line.text) + 1 for line in (*post, each)) > _MOST_CHARACTERS:
            yield post
            post = []
        post.append(each)
    yield from [post] if post else []


def post_news(path: Path, address: str, now: datetime) -> None:
    """A channel that is new to a game gets a greeting in place of the past, or nothing if it is
    over. Each post is noted once it is taken, so a failed run resumes where it ended."""
    reader = digest(address)
    with snapshot(path) as store:
        ledger, bulletins = Ledger(store, "channel"), list(_bulletins(store, now))
        title, page, is_over = store.settings.title, store.note("web", "site"), store.winners()
    unheard = ledger.news_for(reader, bulletins)
    channel = open_channel(address)

    def post(lines: list[str]) -> None:
        text = "\n".join(lines).translate(_NO_MENTIONS)
        heading = title.translate(_NO_MENTIONS)
        if lines and not channel.notify(text, heading, body_format=NotifyFormat.TEXT):
            raise InputError("the channel did not take the news.", code="not_sent")

    def note(still_unheard: list[Bulletin]) -> None:
        waiting = {each.topic for each in still_unheard}
        known = [each for each in bulletins if each.topic not in waiting]
        # What is still to be taken back must stay noted as told.
        known += [Bulletin(each.topic, "told", "") for each in still_unheard if not each.state]
        with transaction(path, writing=True) as store:
            note_as_told(store, "channel", reader, states_of(known))

    if not ledger.knows(reader):
        post([] if is_over else [f"This game's news will be posted here. {page or ''}".strip()])
        note([])
        return
    for lines in _posts(unheard):
        post([each.text for each in lines])
        note(unheard := unheard[len(lines) :])
