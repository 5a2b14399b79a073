"""The game's web address, and the private links that start with it.

An address is either chosen by the umpire, or guessed by a server from where it happens to run.
Only the umpire replaces a chosen one.
"""

import re
import secrets
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import quote

from ludometry.assassins.game.engine.codes import replace_link
from ludometry.assassins.game.engine.players import find_person
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.dice import fresh_key
from ludometry.core.notices import Notice
from ludometry.core.words import quoted
from ludometry.errors import ImpossibleError, InputError

_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[^\s?#]*)?", re.IGNORECASE)


class Offer(NamedTuple):
    """A server's own address. It `is_public` if it was given by whoever runs the server."""

    address: str
    is_public: bool


def site_of(store: Store) -> str:
    """Give the server's address, or nothing if the game has none."""
    page = store.note("web", "site") or ""  # This is the address of the game's public page.
    return page.rpartition("/games/")[0]


def is_local(address: str) -> bool:
    """Say whether only the computer that serves an address can open it.

    >>> [is_local(f"http://{host}:80") for host in ("localhost", "[::1]", "0.0.0.0", "10.0.0.7")]
    [True, True, True, False]
    """
    found = _ADDRESS.fullmatch(address)
    host = found[1].lower().strip("[].") if found else ""
    try:
        number = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return number.is_loopback or number.is_unspecified


def changing_address_warning(site: str) -> Notice | None:
    if not site.endswith(".trycloudflare.com"):
        return None
    message = (
        "This address lasts only until the server stops, and then every link and card stops "
        "working. For a game of more than a day, use Tailscale or a domain."
    )
    return Notice(message, "address_changes")


def address_warning(site: str) -> Notice | None:
    """Say why links to an address will not reach players, or not for long."""
    if not is_local(site):
        return changing_address_warning(site)
    message = f"The players' links lead to {site}, which only this computer can open."
    return Notice(message, "local_links")


def other_address_warning(site: str, served_at: str) -> Notice | None:
    """`served_at` is the server's public address, if it was given one."""
    if not (site and served_at) or site == served_at:
        return None
    message = f"The players' links and cards lead to {site}, but this server is at {served_at}."
    return Notice(message, "address_differs")


def choose_site(store: Store, address: str) -> None:
    address = address.strip()
    if not _ADDRESS.fullmatch(address):
        raise InputError(
            f"{quoted(address)} is no web address. Write it as https://game.example.org.",
            field="address",
        )
    # The address of one of the game's own pages will do too.
    own_page = rf"/games/{re.escape(quote(store.path.stem))}(/.*)?$"
    _note_site(store, re.sub(own_page, "", address), "chosen")


def is_better(offer: Offer, store: Store) -> bool:
    """A public address replaces any guess. A guess replaces only one that leads nowhere else."""
    site = site_of(store)
    if not site:
        return True
    # Where no origin is noted, a local address was a guess, and any other counts as chosen.
    origin = store.note("web", "origin") or ("guessed" if is_local(site) else "chosen")
    return origin == "guessed" and site != offer.address and (offer.is_public or is_local(site))


def take_offer(store: Store, offer: Offer) -> None:
    if is_better(offer, store):
        _note_site(store, offer.address, "chosen" if offer.is_public else "guessed")


def _note_site(store: Store, address: str, origin: str) -> None:
    store.set_note("web", "site", f"{address.rstrip('/')}/games/{quote(store.path.stem)}")
    store.set_note("web", "origin", origin)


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


def owner_of_key(store: Store, key: str) -> Player | None:
    """A key outlives a join that was undone, or a merged entry, and then has no holder."""
    number = store.key_of_note("link", key) if key.isascii() else None
    return present(store, number)


def present(store: Store, number: str | None) -> Player | None:
    found = store.player(int(number)) if number and store.has_player(int(number)) else None
    return found if found and not found.is_gone else None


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
