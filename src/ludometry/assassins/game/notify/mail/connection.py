"""A connection to a mail server, through aiosmtplib. Whatever goes wrong is a SendError."""

import asyncio
import re
import socket
import ssl
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from email.headerregistry import Address
from typing import Any

from aiosmtplib import (
    SMTP,
    SMTPHeloError,
    SMTPResponse,
    SMTPResponseException,
    SMTPStatus,
)
from anyio.from_thread import BlockingPortal, start_blocking_portal

from ludometry.assassins.game.notify.mail.addresses import ascii_domain
from ludometry.assassins.game.notify.mail.letters import Envelope
from ludometry.assassins.game.notify.mail.server import MailServer
from ludometry.assassins.game.notify.mail.smtp_errors import (
    ASK,
    CHECK_SENDER,
    TRY_LATER,
    AtFault,
    Fix,
    SendError,
    refusal_of_all,
    refusal_of_letter,
    reply_text,
)

REPLY_SECONDS = 30.0
_CONNECT_SECONDS = 10.0
_QUIT_SECONDS = 2.0
_ACCEPT_SECONDS = 180.0  # Giving up on the last reply may double a letter, so it gets longer.
_TLS_PORT = 465
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
_LONGEST_COMMAND = 510
_REVEALING_LENGTH = 5  # So many letters in a row count as a part of a secret.
_CHECK_HOST = Fix("Check the server's name and the network.", "mail_connection", "host")
_CHECK_PORT = Fix(
    "Check the server's name and port. Some networks block mail ports.", "mail_connection", "port"
)
_CHECK_TLS = Fix(
    "Check the port and the security: 587 usually takes STARTTLS, and 465 TLS from the start.",
    "mail_connection",
    "port",
)
_CHECK_CERTIFICATE = Fix(
    "Use the name that is on the certificate. To trust a private authority, name its certificate "
    "in the environment variable SSL_CERT_FILE.",
    "mail_connection",
    "host",
)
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


def greeting_name(sender: Address) -> str:
    """Name this computer with no look-up. Relays refuse names like localhost and laptop.local."""
    name = socket.gethostname().lower()
    is_full = re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", name)
    is_private = re.search(r"localhost|\.(local|localdomain|lan|home|internal|\d+)$", name)
    return name if is_full and not is_private else sender.domain


class _Client(SMTP):
    """While `said` is a list, it gathers each command's last word, which a refusal may repeat."""

    said: list[str] | None = None

    async def execute_command(self, *args: bytes, **options: Any) -> SMTPResponse:
        if self.said is not None and (args[0] != b"AUTH" or args[2:]):
            self.said.append(args[-1].decode())
        if args[0] == b"AUTH" and len(b" ".join(args)) > _LONGEST_COMMAND:
            # RFC 4954 sends a long token on a line of its own, and aiosmtplib does not.
            reply = await super().execute_command(*args[:2], **options)
            if reply.code != SMTPStatus.auth_continue:
                return reply
            args = args[2:]
        return await super().execute_command(*args, **options)


@contextmanager
def connecting(server: MailServer, sender: Address, end: float) -> Iterator["Connection"]:
    """The event loop gets a thread of its own, since a notebook's thread has one already."""
    with start_blocking_portal() as portal:
        connection = Connection(server, sender, end + REPLY_SECONDS, portal)
        try:
            yield connection
        finally:
            connection.close()


class Connection:
    """Connects when it has to. No reply is awaited past `end`, a time of the monotonic clock."""

    def __init__(
        self, server: MailServer, sender: Address, end: float, portal: BlockingPortal
    ) -> None:
        self._server, self._sender, self._end, self._portal = server, sender, end, portal
        self._host = server.host.strip()
        self._has_login = bool(server.user or server.token)
        self._smtp = _Client(local_hostname=greeting_name(sender), timeout=REPLY_SECONDS)
        self._has_worked = False

    @property
    def is_open(self) -> bool:
        return self._smtp.is_connected

    def close(self) -> None:
        self._portal.call(self._quit)

    def send(self, envelope: Envelope) -> None:
        if not self.is_open:
            self._portal.call(self._open, self._socket())
            self._has_worked = True
        self._portal.call(self._send, envelope)

    def _in_time(self) -> asyncio.Timeout:
        return asyncio.timeout(max(self._end - time.monotonic(), 0.01))

    def _socket(self) -> socket.socket:
        """This is apart from the greeting, for which a busy server may need longer."""
        try:
            address = ascii_domain(self._host), self._server.port
            return socket.create_connection(address, _CONNECT_SECONDS)
        except (socket.gaierror, ValueError):
            reason = "no server of that name was found"
            raise SendError(reason, AtFault.EVERYONE, _CHECK_HOST, self._has_worked) from None
        except OSError as error:
            reason = f"there is no answer ({error.strerror or error})"
            raise SendError(reason, AtFault.EVERYONE, _CHECK_PORT, self._has_worked) from None

    async def _open(self, sock: socket.socket) -> None:
        self._smtp.close()
        try:
            async with self._in_time():
                await self._greet(sock)
                if self._has_login:
                    await _log_in(self._smtp, self._server, self._sender)
        except (SendError, SMTPResponseException, OSError) as error:
            await self._quit()
            raise self._failure_to_open(error) from None

    async def _greet(self, sock: socket.socket) -> None:
        smtp, security = self._smtp, self._server.security
        if security == "auto" and self._server.port == _TLS_PORT:
            security = "ssl"
        host = ascii_domain(self._host)
        await smtp.connect(sock=sock, hostname=host, use_tls=security == "ssl", start_tls=False)
        await self._hello()
        if security == "starttls" or (security == "auto" and self._needs_encryption()):
            if not smtp.supports_extension("starttls"):
                raise SendError("the server does not offer STARTTLS", AtFault.EVERYONE, _CHECK_TLS)
            try:
                await smtp.starttls()
            except SMTPResponseException as refusal:
                raise refusal_of_all(_text_of(refusal), _CHECK_TLS) from None
            await self._hello()

    async def _hello(self) -> None:
        """An old server knows only HELO. One that is busy is not tried with it, and waited for."""
        try:
            await self._smtp.ehlo()
        except SMTPHeloError as refusal:
            if refusal.code // 100 == 5:
                with suppress(SMTPResponseException, OSError):
                    await self._smtp.helo()
                    return
            raise

    def _needs_encryption(self) -> bool:
        """A server on this computer needs none, unless it offers no login without."""
        if self._host.lower() not in _THIS_COMPUTER:
            return True
        offers = self._smtp.supports_extension
        return self._has_login and offers("starttls") and not offers("auth")

    def _failure_to_open(self, error: Exception) -> SendError:
        match error, error.__cause__:
            case (SendError() as known, _):
                return known
            case (SMTPResponseException(code=SMTPStatus.invalid_response), _):
                reason = "what answers there is no SMTP server"
                return SendError(reason, AtFault.EVERYONE, _CHECK_TLS)
            case (SMTPResponseException() as refusal, _):
                return refusal_of_all(_text_of(refusal), ASK)
            case (_, ssl.SSLCertVerificationError(verify_message=why)):
                reason = f"the server's certificate is not trusted ({why.rstrip('.')})"
                return SendError(reason, AtFault.EVERYONE, _CHECK_CERTIFICATE)
            case (_, ssl.SSLError() as cause) if not isinstance(cause, ssl.SSLEOFError):
                reason = f"TLS could not be started ({cause.reason})"
                return SendError(reason, AtFault.EVERYONE, _CHECK_TLS, self._has_worked)
        fix = TRY_LATER if self._has_worked else _CHECK_TLS
        may_pass = self._has_worked or not isinstance(error, TimeoutError)
        return SendError(_why_lost(error), AtFault.EVERYONE, fix, may_pass)

    async def _send(self, envelope: Envelope) -> None:
        options = self._options_for(envelope)
        smtp, step = self._smtp, "MAIL"
        try:
            async with self._in_time():
                await smtp.mail(envelope.sender, options=options, encoding="utf-8")
                step = "RCPT"
                await smtp.rcpt(envelope.recipient, encoding="utf-8")
                step = "DATA"
                await smtp.data(envelope.content, timeout=_ACCEPT_SECONDS)
        except SMTPResponseException as refusal:
            await self._reset()
            if step == "MAIL":
                raise refusal_of_all(_text_of(refusal), CHECK_SENDER) from None
            raise refusal_of_letter(_text_of(refusal)) from None
        except OSError as error:
            smtp.close()
            raise SendError(
                _why_lost(error),
                AtFault.EVERYONE if step == "MAIL" else AtFault.SERVER,
                TRY_LATER,
                is_temporary=True,
                may_have_arrived=step == "DATA",
            ) from None

    def _options_for(self, envelope: Envelope) -> list[str]:
        if (envelope.sender + envelope.recipient).isascii():
            return []
        if not self._smtp.supports_extension("smtputf8"):
            reason = "the server lacks SMTPUTF8, so it takes only ASCII before an address's @"
            at_fault = AtFault.RECIPIENT if envelope.sender.isascii() else AtFault.EVERYONE
            raise SendError(reason, at_fault, CHECK_SENDER)
        return ["SMTPUTF8", *["BODY=8BITMIME"] * self._smtp.supports_extension("8bitmime")]

    async def _reset(self) -> None:
        """Make ready for the next letter, or else hang up."""
        try:
            async with self._in_time():
                await self._smtp.rset()
        except (SMTPResponseException, OSError):
            self._smtp.close()

    async def _quit(self) -> None:
        with suppress(SMTPResponseException, OSError):
            async with asyncio.timeout(_QUIT_SECONDS):
                await self._smtp.quit()
        self._smtp.close()


def _text_of(refusal: SMTPResponseException) -> str:
    return reply_text(refusal.code, refusal.message)


def _why_lost(error: Exception) -> str:
    is_late = isinstance(error, TimeoutError)
    return "there is no answer" if is_late else "the server closed the connection"


async def _log_in(smtp: _Client, server: MailServer, sender: Address) -> None:
    if not smtp.server_auth_methods:
        raise SendError("the server offers no login", AtFault.EVERYONE, _NO_LOGIN)
    fix = _CHECK_TOKEN if server.token else _CHECK_PASSWORD
    if not ("xoauth2" in smtp.server_auth_methods if server.token else smtp.supported_auth_methods):
        offered = re.sub(r"[^\w -]", "", " ".join(smtp.server_auth_methods).upper())
        wanted = "a token" if server.token else "a password"
        other = Fix(f"It does not take {wanted}.", fix.code, fix.field)
        raise SendError(f"the server offers only these logins: {offered}", AtFault.EVERYONE, other)
    try:
        user = (server.user or sender.addr_spec).encode(errors="surrogateescape")
        given = server.token.strip().removeprefix("Bearer ") or server.password
        secret = given.encode(errors="surrogateescape")
    except UnicodeError:
        raise SendError("the login holds a broken character", AtFault.EVERYONE, fix) from None
    smtp.said = said = [given, repr(secret)[2:-1]]
    try:
        await (smtp.auth_xoauth2(user, secret) if server.token else smtp.login(user, secret))
    except SMTPResponseException as refusal:
        reply = reply_text(refusal.code, _masked(refusal.message, said))
        if reply.startswith("4"):
            raise SendError(reply, AtFault.EVERYONE, TRY_LATER, is_temporary=True) from None
        fix = next((own for why, own in _SWITCHED_OFF.items() if why in reply.lower()), fix)
        raise SendError(f"the login was refused with {reply}", AtFault.EVERYONE, fix) from None
    finally:
        smtp.said = None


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
