"""`ludometry serve`: the web app."""

import os
import re
import socket
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from typer import Option

from ludometry.cli.output import remark
from ludometry.core.limits import SERVER_MEGABYTES, check_range
from ludometry.errors import InputError

_EVERYWHERE = ("0.0.0.0", "::")
_ORIGIN = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?")


def serve(
    host: Annotated[
        str, Option(help="The address to listen on. 0.0.0.0 opens it to your network.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(help="The port to listen on.")] = 8000,
    games: Annotated[
        Path, Option(metavar="FOLDER", help="Where games of Assassins are kept.")
    ] = Path("ludometry-games"),
    public_url: Annotated[
        str,
        Option(metavar="URL", help="The address that players use, as https://game.example.org."),
    ] = "",
    games_only: Annotated[
        bool, Option("--games-only", help="Switch off Hack and Maps, which need no secret.")
    ] = False,
    memory: Annotated[
        int, Option(metavar="MB", help="Hack and Maps get what the games leave of this much.")
    ] = SERVER_MEGABYTES,
) -> None:
    """Serve all three tools to a browser.

    Example: ludometry serve --port 8000
    """
    from ludometry.assassins.game.notify.mail.server import server_in
    from ludometry.web.app import LOOPBACK, create_app, umpires_secret
    from ludometry.web.server import connections

    check_range(port, 0, 65535, "the port")
    check_range(memory, 300, 10**6, "the memory in MB")
    if public_url and not _ORIGIN.fullmatch(public_url):
        raise InputError(
            "--public-url is a scheme and a host with no path, as https://game.example.org."
        )
    mail_server = server_in(os.environ)
    listener = _listen(host, port)
    address = public_url.rstrip("/") or _own_address(host, listener.getsockname()[1])
    secret = umpires_secret(games)
    remark(
        f"Open {address}\nUmpires open {address}/assassins#secret={quote(secret)}\nCtrl-C stops it."
    )
    if host not in LOOPBACK and not public_url.startswith("https"):
        remark(
            "Warning: this is plain HTTP, which others on the network can read. "
            "See docs/assassins/host-a-game.md."
        )
    if mail_server:
        remark(f"Games whose rules say so are mailed through {mail_server.host}.")
    app = create_app(
        games,
        secret,
        public_url=public_url,
        hosts=[host],
        any_number=host in _EVERYWHERE,
        has_tools=not games_only,
        megabytes=memory,
        mail_server=mail_server,
    )
    connections.run(app, listener)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_address(host: str, port: int) -> str:
    if host in _EVERYWHERE:
        return f"http://127.0.0.1:{port}"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
