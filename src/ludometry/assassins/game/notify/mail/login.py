"""Logging in (RFC 4954). smtplib's own login takes only ASCII, and shows what it cannot encode."""

import binascii
import hmac
import re
import smtplib
from base64 import b64decode, b64encode
from collections.abc import Iterable

from ludometry.assassins.game.notify.mail.server import MailServer
from ludometry.assassins.game.notify.mail.smtp_errors import (
    TRY_LATER,
    AtFault,
    Fix,
    SendError,
    reply_text,
)

_LOGGED_IN, _GO_ON = 235, 334
_LONGEST_COMMAND = 510
_REVEALING_LENGTH = 5  # So many letters in a row count as a part of a secret.
_CHECK_PASSWORD = Fix(
    "Check the user and the password. Gmail needs an app password, and Microsoft a token.",
    "mail_login",
    "password",
)
_CHECK_TOKEN = Fix(
    "Check the user, and get a new token: one lasts about an hour.", "mail_login", "token"
)
_SWITCHED_OFF = {
    "smtpclientauthentication is disabled": Fix(
        "No password or token will do until the account's administrator turns on Authenticated "
        "SMTP for it. Ask them, or use another account."
    ),
    "basic authentication is disabled": Fix(
        "This account takes no password, not even an app password. Use a token, or another "
        "account.",
        "mail_login",
        "token",
    ),
}
_NO_LOGIN = Fix("Give no user, or choose an encrypted connection.", "mail_login", "user")


def log_in(smtp: smtplib.SMTP, server: MailServer, user: str) -> None:
    """Try each mechanism that both sides know, and raise the first refusal if none succeeds."""
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    if not offered:
        raise SendError("the server offers no login", AtFault.EVERYONE, _NO_LOGIN)
    known = ["XOAUTH2"] if server.token else ["CRAM-MD5", "PLAIN", "LOGIN"]
    fix = _CHECK_TOKEN if server.token else _CHECK_PASSWORD
    try:
        secret = server.token.strip().removeprefix("Bearer ") or server.password
        login = _Login(smtp, _as_bytes(user), _as_bytes(secret))
    except UnicodeError:
        raise SendError("the login holds a broken character", AtFault.EVERYONE, fix) from None
    refusals: list[str] = []
    for mechanism in (each for each in known if each in offered):
        try:
            code, reply = login.attempt(mechanism)
        except OSError:
            if refusals:  # Some servers hang up after a wrong password.
                break
            raise
        if code == _LOGGED_IN:
            return
        if reply.startswith("4") and not refusals:
            raise SendError(reply, AtFault.EVERYONE, TRY_LATER, is_temporary=True)
        refusals.append(reply)
    if refusals:
        fix = next((own for why, own in _SWITCHED_OFF.items() if why in refusals[0].lower()), fix)
        raise SendError(f"the login was refused with {refusals[0]}", AtFault.EVERYONE, fix)
    wanted = "a token" if server.token else "a password"
    other = Fix(f"It does not take {wanted}.", fix.code, fix.field)
    ways = re.sub(r"[^\w -]", "", " ".join(offered))
    raise SendError(f"the server offers only these logins: {ways}", AtFault.EVERYONE, other)


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class _Login:
    def __init__(self, smtp: smtplib.SMTP, user: bytes, secret: bytes) -> None:
        self._smtp, self._user, self._secret = smtp, user, secret
        self._said = [secret.decode(errors="replace"), repr(secret)[2:-1]]

    def attempt(self, mechanism: str) -> tuple[int, str]:
        """Give the last reply's code, and its text without any secret that it repeats."""
        user, secret = self._user, self._secret
        match mechanism:
            case "XOAUTH2":
                code, text = self._open(mechanism, b"user=%b\1auth=Bearer %b\1\1" % (user, secret))
                if code == _GO_ON:  # Google gives its reason only after an empty answer.
                    code, text = self._answer(b"")
            case "PLAIN":
                code, text = self._open(mechanism, b"\0%b\0%b" % (user, secret))
            case "LOGIN":
                code, text = self._smtp.docmd("AUTH", mechanism)
                for answer in (user, secret):
                    if code == _GO_ON:
                        code, text = self._answer(answer)
            case _:
                code, text = self._smtp.docmd("AUTH", mechanism)
                if code == _GO_ON:
                    code, text = self._answer(self._digest(text))
        return code, reply_text(code, _masked(text.decode(errors="replace"), self._said).encode())

    def _open(self, mechanism: str, answer: bytes) -> tuple[int, bytes]:
        """Send the first answer with the command, if it fits there."""
        command = f"AUTH {mechanism} {self._encoded(answer)}"
        if len(command) <= _LONGEST_COMMAND:
            return self._smtp.docmd(command)
        code, text = self._smtp.docmd("AUTH", mechanism)
        return self._answer(answer) if code == _GO_ON else (code, text)

    def _answer(self, answer: bytes) -> tuple[int, bytes]:
        return self._smtp.docmd(self._encoded(answer))

    def _encoded(self, answer: bytes) -> str:
        self._said.append(b64encode(answer).decode())
        return self._said[-1]

    def _digest(self, challenge: bytes) -> bytes:
        try:
            digest = hmac.new(self._secret, b64decode(challenge), "md5").hexdigest()
        except binascii.Error:
            return b""
        return b"%b %b" % (self._user, digest.encode())


def _masked(reply: str, secrets: Iterable[str]) -> str:
    """Hide each word that holds a part of a secret.

    >>> _masked("Bad login 'open sesam...'", ["open sesame"])
    'Bad login *** ***'
    """
    parts = {
        word[at : at + _REVEALING_LENGTH]
        for secret in secrets
        for word in secret.split()
        for at in range(max(len(word) - _REVEALING_LENGTH, 0) + 1)
    }
    return " ".join(
        "***" if any(part in word for part in parts) else word for word in reply.split()
    )
