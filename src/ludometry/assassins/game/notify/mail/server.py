"""Where mail is sent, and as whom."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.utils import parseaddr
from typing import Literal, cast, get_args

from ludometry.assassins.game.notify.mail.addresses import mailbox
from ludometry.core.words import listed, quoted, tidy
from ludometry.errors import InputError

Security = Literal["auto", "starttls", "ssl", "none"]
_LAST_PORT = 65535


@dataclass(frozen=True)
class MailServer:
    """With "auto", port 465 means TLS from the start, and any other remote port STARTTLS.

    `token` is an OAuth 2 access token. If it is given, it is used instead of the password.
    """

    host: str
    sender: str
    port: int = 587
    user: str = ""
    password: str = field(default="", repr=False)
    security: Security = "auto"
    token: str = field(default="", repr=False)


def settings_in(environment: Mapping[str, str], **chosen: str | int | None) -> MailServer:
    """Read the variables LUDOMETRY_SMTP_..., unchecked. A `chosen` field overrides its variable.

    >>> settings_in({"LUDOMETRY_SMTP_USER": "jo@example.org"}, port=465, user=None)
    MailServer(host='', sender='jo@example.org', port=465, user='jo@example.org', security='auto')
    """

    def setting(name: str, variable: str = "") -> str:
        if (value := chosen.get(name)) is not None:
            return str(value)
        return environment.get(f"LUDOMETRY_SMTP_{variable or name.upper()}", "")

    port = setting("port").strip() or str(MailServer.port)
    if not port.removeprefix("-").isdecimal():
        raise InputError(f"LUDOMETRY_SMTP_PORT is {quoted(port)}, which is no number.")
    return MailServer(
        setting("host"),
        setting("sender", "FROM") or setting("user"),
        port=int(port),
        user=setting("user"),
        password=setting("password"),
        security=cast("Security", setting("security") or MailServer.security),
        token=setting("token"),
    )


def server_in(environment: Mapping[str, str]) -> MailServer | None:
    """Give the server that the variables name, if any. Bad settings are refused at once."""
    server = settings_in(environment)
    if not server.host:
        return None
    if not server.sender:
        raise InputError("say in LUDOMETRY_SMTP_FROM from whom the mail comes.")
    check_settings(server)
    sender_of(server)
    return server


def check_settings(server: MailServer) -> None:
    if server.security not in get_args(Security):
        raise InputError(
            f"the security must be {listed(get_args(Security), last='or')}.", field="security"
        )
    if not 0 < int(server.port) <= _LAST_PORT:
        raise InputError(
            f"the port must be from 1 to {_LAST_PORT}, and is usually 587 or 465.",
            code="out_of_range",
            field="port",
        )
    host = server.host.strip()
    if not host or "/" in host or "@" in host or host.count(":") == 1:
        # What was given is not repeated, since a URL may hold a password.
        raise InputError(
            "give the mail server's name alone, such as smtp.example.org, and its port apart.",
            code="mail_connection",
            field="host",
        )


def sender_of(server: MailServer) -> Address:
    name, address = parseaddr(tidy(server.sender))
    try:
        return mailbox(address, name)
    except ValueError:
        raise InputError(
            f"{quoted(server.sender)} is no sender's address.", code="no_sender", field="sender"
        ) from None
