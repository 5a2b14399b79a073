"""Private links: where they lead, and who holds them."""

import secrets

from ludometry.assassins.game.rules.codes import replace_link
from ludometry.assassins.game.rules.standing import find_person
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.dice import fresh_key
from ludometry.errors import ImpossibleError


def public_page(store: Store) -> str:
    page = store.note("web", "site")
    if not page:
        raise ImpossibleError("the game has no web address yet.", code="no_address")
    return page


def own_link(store: Store, person: Player) -> str:
    """Give a person's link, or nothing while the game has no address on the web."""
    page = store.note("web", "site")
    return f"{page}/p/{store.note('link', str(person.id))}" if page else ""


def link_of(store: Store, name: str, *, replace: bool) -> str:
    public_page(store)
    player = find_person(store, name)
    if replace:
        replace_link(store, player.id)
    return own_link(store, player)


def holder_of(store: Store, key: str) -> Player | None:
    """A key outlives a join that was undone, or a merged entry, and then has no holder."""
    number = store.key_of_note("link", key) if key.isascii() else None
    return present(store, number)


def present(store: Store, number: str | None) -> Player | None:
    found = store.player(int(number)) if number and store.has_player(int(number)) else None
    return found if found and found.merged_into is None else None


def umpires_key(store: Store, *, replace: bool = False) -> str:
    """Give the key that opens this one game to its umpires. It is made when first asked for."""
    key = store.note("umpires", "key")
    if replace or not key:
        key = fresh_key()
        store.set_note("umpires", "key", key)
    return key


def is_umpires_key(store: Store, given: str) -> bool:
    key = store.note("umpires", "key")
    return key is not None and secrets.compare_digest(given.encode(), key.encode())
