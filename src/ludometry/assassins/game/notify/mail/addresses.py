"""Addresses as a mail server takes them."""

import re
from email.errors import MessageError
from email.headerregistry import Address

import idna

from ludometry.assassins.draw.rosters.cells import EMAIL


def ascii_domain(domain: str) -> str:
    """Give a domain in punycode, or raise ValueError.

    Python's own codec follows IDNA 2003, which would turn this one into somebody else's domain:

    >>> ascii_domain("Straße.example")
    'xn--strae-oqa.example'
    """
    return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()


def mailbox(address: str, name: str = "") -> Address:
    """Check an address, or raise ValueError. Only the part before the @ may stay outside ASCII.

    >>> mailbox("zoë@bücher.example").addr_spec
    'zoë@xn--bcher-kva.example'
    """
    if not (EMAIL.fullmatch(address) and address.isprintable()):
        raise ValueError(address)
    user, _, domain = address.rpartition("@")
    domain = ascii_domain(domain)
    stand_in = re.sub(r"[^\x00-\x7f]", "x", user)  # The parser knows only ASCII.
    try:
        Address(addr_spec=f"{stand_in}@{domain}")
    except (IndexError, AttributeError, MessageError) as error:
        raise ValueError(address) from error
    return Address(name, user, domain)
