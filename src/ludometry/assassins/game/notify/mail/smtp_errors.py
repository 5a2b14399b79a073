"""Why a letter did not go: whose fault that is, whether to wait, and what the umpire can do.

A reply is read by its code (RFC 5321), its enhanced status (RFC 3463) and its words, since servers
use one code for many things.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from ludometry.core.words import tidy
from ludometry.errors import Code

_CLOSING = 421
_LONGEST_REPLY = 400


@dataclass(frozen=True)
class Fix:
    text: str
    code: Code = "mail_stopped"
    field: str | None = None


ASK = Fix("Ask whoever runs the server, or use another.")
TRY_LATER = Fix("Try again later.")
CHECK_SENDER = Fix("Use a sender's address that this account may send from.", "no_sender", "sender")
_WAIT_A_DAY = Fix("The account has reached its quota. Wait a day, or use another account.")
_MAKE_ROOM = Fix("The sender's own mailbox is full. Delete mail there, sent mail too.")
_MEND_CAUSE = Fix("Waiting alone will not do: mend what this reply names, or use another account.")
_LOG_IN = Fix("Log in as a user who may send mail through this server.", "mail_login", "user")
_ENCRYPT = Fix("Choose STARTTLS as the security.", "mail_connection", "security")


class AtFault(Enum):
    RECIPIENT = auto()
    """This address is at fault, and the server is sound."""
    UNCLEAR = auto()
    """Only how the other letters fare can tell."""
    SERVER = auto()
    """The server or the account seems to be at fault, though other letters may pass."""
    EVERYONE = auto()
    """No letter can pass."""


@dataclass(eq=False)
class SendError(Exception):
    reason: str
    at_fault: AtFault
    fix: Fix = ASK
    is_temporary: bool = False
    may_have_arrived: bool = False

    @property
    def may_pass(self) -> bool:
        """Some servers word a limit on speed as a final refusal."""
        return self.is_temporary or self.fix == TRY_LATER


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_QUOTA = _words(
    r"^5\d\d 5\.4\.5 ",
    r"\b(daily|per day|24 hours?)\b.*\b(limit|quota)",
    r"\b(limit|quota).*\b(daily|per day|24 hours?)\b",
    r"^5.*\b(sending|sender|submission|relay) ?(limit|quota)",
    r"STOREDRV\.Submission.*Quota",
)
# Microsoft keeps a copy of each letter, and shuts out a sender who repeats one error.
_SENDER_IS_FULL = _words(r"^5\d\d 5\.2\.2 .*STOREDRV\.Submission", r"^5\d\d 5\.2\.251 ")
_STOPS_EVERYONE = (
    (_SENDER_IS_FULL, _MAKE_ROOM),
    (_words(r"^5\d\d 5\.2\.252 "), CHECK_SENDER),
    (_words(r"^5\d\d 5\.2\.25[345] "), _MEND_CAUSE),
    (_QUOTA, _WAIT_A_DAY),
)
_TOO_FAST = _words(r"\brate\b|ratelimit|throttl|too (many|much|fast)|slow down|per (minute|hour)")
_BAD_RECIPIENT = _words(
    r"^\d{3} 5\.1\.(1|2|3|6|10)\b",
    r"^\d{3} [45]\.2\.2\b|^\d{3} 5\.2\.1\b",
    r"(no such|unknown|invalid) (user|recipient|mailbox)|user unknown|mailbox (is )?full",
)
_NEEDS_TLS = _words(r"starttls|(tls|encryption) (is )?required")
_NEEDS_LOGIN = _words(r"^530 |\brelay(ing)?\b(?![.-]\w)|authenticat|client host rejected")
_BAD_SENDER = _words(r"^\d{3} 5\.1\.[78]\b|\bsender\b|\bfrom address|send ?as ?denied|send as\b")
_SETTINGS = ((_NEEDS_TLS, _ENCRYPT), (_NEEDS_LOGIN, _LOG_IN), (_BAD_SENDER, CHECK_SENDER))


def reply_text(code: int, text: str) -> str:
    """Put a server's reply on one line of harmless text."""
    words = tidy(text.encode(errors="surrogateescape").decode(errors="replace"))
    if status := re.match(r"[245]\.\d+\.\d+ ", words):  # It is repeated on each line.
        words = status[0] + words.replace(status[0], "")
    return f"{code} {words}".strip()[:_LONGEST_REPLY]


def _known_fix(reply: str, causes: Iterable[tuple[re.Pattern[str], Fix]] = _SETTINGS) -> Fix | None:
    return next((fix for words, fix in causes if words.search(reply)), None)


def _without_addresses(reply: str) -> str:
    """Servers repeat the address, which may hold any word."""
    return re.sub(r"\S+@\S+", "", reply)


def refusal_of_all(reply: str, usual_fix: Fix) -> SendError:
    """Read a refusal that came before any recipient was named."""
    words = _without_addresses(reply)
    if fix := _known_fix(words, _STOPS_EVERYONE):
        return SendError(reply, AtFault.EVERYONE, fix)
    if reply.startswith("4") or _TOO_FAST.search(words):
        return SendError(reply, AtFault.EVERYONE, TRY_LATER, is_temporary=reply.startswith("4"))
    return SendError(reply, AtFault.EVERYONE, _known_fix(words) or usual_fix)


def refusal_of_letter(reply: str) -> SendError:
    """Read a refusal of a recipient, or of the message itself.

    >>> refusal_of_letter("550 5.1.1 <relay@example.org>: User unknown").at_fault.name
    'RECIPIENT'
    >>> refusal_of_letter("554 5.7.1 <jo@example.org>: Relay access denied").at_fault.name
    'SERVER'
    """
    words, is_temporary = _without_addresses(reply), reply.startswith("4")
    if fix := _known_fix(words, _STOPS_EVERYONE):
        return SendError(reply, AtFault.EVERYONE, fix)
    if reply.startswith(str(_CLOSING)) or _TOO_FAST.search(words):
        return SendError(reply, AtFault.SERVER, TRY_LATER, is_temporary)
    if _BAD_RECIPIENT.search(words):  # Even a full mailbox will not be emptied while we wait.
        return SendError(reply, AtFault.RECIPIENT)
    if is_temporary:
        return SendError(reply, AtFault.UNCLEAR, _known_fix(words) or TRY_LATER, is_temporary)
    fix = _known_fix(words)
    return SendError(reply, AtFault.SERVER if fix else AtFault.UNCLEAR, fix or ASK)
