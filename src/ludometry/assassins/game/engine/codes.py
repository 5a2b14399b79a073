"""Kill codes, private links and made-up pseudonyms."""

import secrets
from collections.abc import Callable

from ludometry.assassins.game.storage.store import Store
from ludometry.core.dice import Dice, fresh_key
from ludometry.core.words import name_key

_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # None that is easily taken for another.
_MOODS = (
    "Amber Ashen Bold Brisk Cobalt Crimson Dusky Gilded Hollow Idle Ivory Jade Lone Misty "
    "Nimble Pale Quiet Russet Silent Sly Swift Velvet Wary Wintry "
)
_BEASTS = (
    "Adder Badger Crane Falcon Ferret Fox Gecko Hare Heron Ibis Jackal Kestrel Lynx Magpie "
    "Marten Moth Newt Otter Owl Pike Raven Shrike Stoat Wren "
)


def fresh_code() -> str:
    """Make one of 30 ** 6 codes. They do not follow from the seed."""
    letters = "".join(secrets.choice(_LETTERS) for _ in range(6))
    return f"{letters[:3]}-{letters[3:]}"


def letters_of(typed: str) -> str:
    """Give a code as it is looked up, however it was typed."""
    return "".join(letter for letter in typed.upper() if letter.isalnum())


def free_pseudonym(store: Store, dice: Dice) -> str:
    name = f"{dice.choice(_MOODS.split())} {dice.choice(_BEASTS.split())}"
    while store.bearing(name):
        digit = 1 + dice.below(9)
        name += str(digit) if name[-1].isdigit() else f" {digit}"
    return name


def numbered(text: str, is_taken: Callable[[str], bool], form: str = "{} {}") -> str:
    """Add the lowest number that makes a text free, if it needs one."""
    candidate, number = text, 1
    while is_taken(candidate):
        number += 1
        candidate = form.format(text, number)
    return candidate


def unused_pseudonym(store: Store, wanted: str) -> str:
    """One that is another's real name has to pass, or a sign-up could find out who plays."""

    def is_taken(text: str) -> bool:
        return any(name_key(each.pseudonym) == name_key(text) for each in store.bearing(text))

    return numbered(wanted, is_taken)


def replace_link(store: Store, player: int) -> str:
    """Give a player a new private key. Keys are notes, so no undo brings a lost one back."""
    key = fresh_key()
    store.set_note("link", str(player), key)
    return key


def was_told(store: Store, player: int, address: str) -> bool:
    """Say whether a player's secrets were mailed to an address, or exported for a mail merge."""
    is_mailed = store.note("mail", f"{player} {address}") is not None
    return is_mailed or store.note("export", str(player)) is not None
