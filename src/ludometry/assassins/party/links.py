"""A card as a link. This is the twin of `cardLink` in web/static/party/links.js.

Links are a stored format, which docs/assassins/party-links.md lays out. Only the page seals and
opens messages, so there is no cipher here.
"""

import base64
import hashlib
import secrets
from collections.abc import Sequence
from urllib.parse import urlsplit

from ludometry.assassins.game.notify.links import address_warning
from ludometry.core.notices import notify
from ludometry.core.words import quoted
from ludometry.errors import InputError

_VERSION = 1
_GAME_BYTES = 6
_KEY_BYTES = 16
_CHECK_DIGITS = 6
_AS_DEALT = bytes(3)
"""No changes, still in the game, and nobody out."""


def page_of(site: str) -> str:
    """Give the party page's address, from the site's or from its own.

    >>> {page_of(f"https://example.org/games{end}") for end in ("", "/", "/party/index.html")}
    {'https://example.org/games/party/'}
    """
    try:
        parts = urlsplit(site.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or len(site.split()) > 1:
        raise InputError(
            f"{quoted(site)} is no web address. Write it as https://example.org/games.",
            field="site",
        )
    folder = parts.path.removesuffix("/index.html").rstrip("/").removesuffix("/party")
    address = f"{parts.scheme}://{parts.netloc}{folder}"
    if warning := address_warning(address):
        notify(warning.text)  # Its code would bring the remedy for a hosted game.
    elif parts.scheme == "http":
        raise InputError(
            "the site's address must start with https://, or browsers cannot open the cards.",
            field="site",
        )
    return f"{address}/party/"


def card_fragments(names: Sequence[str], targets: Sequence[Sequence[int]]) -> list[str]:
    """Give each player a fresh secret, and write their card. `targets` are places in `names`."""
    game = secrets.token_bytes(_GAME_BYTES)
    own = [secrets.token_bytes(_KEY_BYTES) for _ in names]
    heading = _number(len(names)) + _number(max(len(name.encode()) for name in names)) + _AS_DEALT

    def as_target(player: int) -> bytes:
        key = hashlib.sha256(own[player]).digest()[:_KEY_BYTES]
        return _number(player) + key + _text(names[player])

    def card(player: int, hunted: Sequence[int]) -> bytes:
        owner = game + _number(player) + own[player] + _text(names[player])
        return owner + heading + _number(len(hunted)) + b"".join(map(as_target, hunted))

    return [_fragment(card(player, hunted)) for player, hunted in enumerate(targets)]


def _number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _number(value >> 7)


def _text(words: str) -> bytes:
    return _number(len(words.encode())) + words.encode()


def _fragment(card: bytes) -> str:
    body = "c" + base64.urlsafe_b64encode(card).decode().rstrip("=")
    return f"#v{_VERSION}{body}{hashlib.sha256(body.encode()).hexdigest()[:_CHECK_DIGITS]}"
