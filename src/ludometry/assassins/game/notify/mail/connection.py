"""One conversation with a mail server. Whatever goes wrong is raised as a SendError."""

import re
import smtplib
import socket
import ssl
import time
from contextlib import suppress
from email.headerregistry import Address

from ludometry.assassins.game.notify.mail.addresses import ascii_domain
from ludometry.assassins.game.notify.mail.letters import Envelope
from ludometry.assassins.game.notify.mail.login import log_in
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
_ACCEPT_SECONDS = 180.0  # Giving up on the last reply may double a letter, so it gets longer.
_TLS_PORT = 465
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
_SEND_CONTENT = 354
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


def greeting_name(sender: Address) -> str:
    """Name this computer with no look-up. Relays refuse names like localhost and laptop.local."""
    name = socket.gethostname().lower()
    is_full = re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", name)
    is_private = re.search(r"localhost|\.(local|localdomain|lan|home|internal|\d+)$", name)
    return name if is_full and not is_private else sender.domain


def _is_success(code: int) -> bool:
    return str(code).startswith("2")


class Connection:
    """Connects when it has to. No reply is awaited past `end`, a time of the monotonic clock."""

    def __init__(self, server: MailServer, sender: Address, end: float) -> None:
        self._server, self._sender, self._end = server, sender, end
        self._host = server.host.strip()
        self._smtp = smtplib.SMTP(local_hostname=greeting_name(sender))
        self._smtp.command_encoding = "utf-8"
        self._has_worked = False

    @property
    def is_open(self) -> bool:
        return self._smtp.sock is not None

    def close(self) -> None:
        with suppress(OSError):
            self._allow(2)
            self._smtp.quit()
        self._smtp.close()

    def send(self, envelope: Envelope) -> None:
        if not self.is_open:
            self._open()
        try:
            self._name_sender(envelope)
            self._hand_over(envelope)
        except SendError:
            self._reset()
            raise

    def _allow(self, seconds: float) -> None:
        if self._smtp.sock:
            self._smtp.sock.settimeout(max(min(seconds, self._end - time.monotonic()), 0.01))

    def _say(self, command: str) -> tuple[int, bytes]:
        self._allow(REPLY_SECONDS)
        return self._smtp.docmd(command)

    def _open(self) -> None:
        server = self._server
        try:
            self._connect()
            self._greet()
            if server.user or server.token:
                log_in(self._smtp, server, server.user or self._sender.addr_spec)
        except SendError:
            self.close()
            raise
        except OSError as error:
            self._smtp.close()
            raise self._broken_opening(error) from None
        self._has_worked = True

    def _connect(self) -> None:
        try:
            address = ascii_domain(self._host), self._server.port
            self._smtp.sock = socket.create_connection(address, _CONNECT_SECONDS)
        except (socket.gaierror, ValueError):
            reason = "no server of that name was found"
            raise SendError(reason, AtFault.EVERYONE, _CHECK_HOST, self._has_worked) from None
        except OSError as error:
            reason = f"there is no answer ({error.strerror or error})"
            raise SendError(reason, AtFault.EVERYONE, _CHECK_PORT, self._has_worked) from None

    def _greet(self) -> None:
        security = self._server.security
        if security == "auto" and self._server.port == _TLS_PORT:
            security = "ssl"
        self._allow(REPLY_SECONDS)
        if security == "ssl":
            self._encrypt()
        code, text = self._smtp.getreply()
        if code < 0:
            raise SendError("what answers there is no SMTP server", AtFault.EVERYONE, _CHECK_TLS)
        self._require((code, text), ASK)
        self._hello()
        if security == "starttls" or (security == "auto" and self._needs_encryption()):
            if not self._smtp.has_extn("starttls"):
                raise SendError("the server does not offer STARTTLS", AtFault.EVERYONE, _CHECK_TLS)
            self._require(self._say("STARTTLS"), _CHECK_TLS)
            self._encrypt()
            self._hello()

    def _needs_encryption(self) -> bool:
        """A server on this computer needs none, unless it offers no login without."""
        if self._host.lower() not in _THIS_COMPUTER:
            return True
        has_login = bool(self._server.user or self._server.token)
        return has_login and self._smtp.has_extn("starttls") and not self._smtp.has_extn("auth")

    def _encrypt(self) -> None:
        smtp, context = self._smtp, ssl.create_default_context()
        assert smtp.sock
        if smtp.file:  # What came before the encryption must not be read as if it came after.
            smtp.file.close()
            smtp.file = None
        smtp.sock = context.wrap_socket(smtp.sock, server_hostname=ascii_domain(self._host))

    def _hello(self) -> None:
        self._allow(REPLY_SECONDS)
        code, text = self._smtp.ehlo()
        if str(code).startswith("5"):  # An old server knows only HELO.
            with suppress(OSError):
                if _is_success(self._smtp.helo()[0]):
                    return
        self._require((code, text), ASK)

    def _broken_opening(self, error: OSError) -> SendError:
        if isinstance(error, ssl.SSLCertVerificationError):
            reason = f"the server's certificate is not trusted ({error.verify_message.rstrip('.')})"
            return SendError(reason, AtFault.EVERYONE, _CHECK_CERTIFICATE)
        if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError):
            reason = f"TLS could not be started ({error.reason})"
            return SendError(reason, AtFault.EVERYONE, _CHECK_TLS, self._has_worked)
        fix = TRY_LATER if self._has_worked else _CHECK_TLS
        return SendError(
            _lost(error), AtFault.EVERYONE, fix, self._has_worked or not _is_late(error)
        )

    def _require(self, reply: tuple[int, bytes], fix: Fix) -> None:
        if not _is_success(reply[0]):
            raise refusal_of_all(reply_text(*reply), fix)

    def _name_sender(self, envelope: Envelope) -> None:
        options = ""
        if not (envelope.sender + envelope.recipient).isascii():
            if not self._smtp.has_extn("smtputf8"):
                reason = "the server lacks SMTPUTF8, so it takes only ASCII before an address's @"
                at_fault = AtFault.RECIPIENT if envelope.sender.isascii() else AtFault.EVERYONE
                raise SendError(reason, at_fault, CHECK_SENDER)
            options = " SMTPUTF8 BODY=8BITMIME" if self._smtp.has_extn("8bitmime") else " SMTPUTF8"
        try:
            self._require(self._say(f"MAIL FROM:<{envelope.sender}>{options}"), CHECK_SENDER)
        except OSError as error:
            raise SendError(_lost(error), AtFault.EVERYONE, TRY_LATER, is_temporary=True) from None

    def _hand_over(self, envelope: Envelope) -> None:
        is_whole = False
        try:
            code, text = self._say(f"RCPT TO:<{envelope.recipient}>")
            if _is_success(code):
                code, text = self._say("DATA")
            if code == _SEND_CONTENT:
                self._smtp.send(re.sub(rb"(?m)^\.", b"..", envelope.content) + b".\r\n")
                is_whole = True
                self._allow(_ACCEPT_SECONDS)
                code, text = self._smtp.getreply()
        except OSError as error:
            raise SendError(
                _lost(error),
                AtFault.SERVER,
                TRY_LATER,
                is_temporary=True,
                may_have_arrived=is_whole,
            ) from None
        if not (is_whole and _is_success(code)):
            raise refusal_of_letter(reply_text(code, text))

    def _reset(self) -> None:
        """Make ready for the next letter, or else hang up."""
        with suppress(OSError):
            if _is_success(self._say("RSET")[0]):
                return
        self._smtp.close()


def _is_late(error: OSError) -> bool:
    return isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError)


def _lost(error: OSError) -> str:
    return "there is no answer" if _is_late(error) else "the server closed the connection"
