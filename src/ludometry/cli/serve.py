"""`ludometry serve`: the web app."""

import os
import re
import signal
import socket
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from typer import Option

from ludometry.cli import tunnel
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
    share: Annotated[
        bool,
        Option("--share", help="Put the games online, through Tailscale Funnel or cloudflared."),
    ] = False,
    channel: Annotated[
        list[str] | None,
        Option(
            metavar="[GAME=]URL",
            envvar="LUDOMETRY_CHANNEL",
            help="Post the public news to a chat channel, such as a Discord webhook.",
        ),
    ] = None,
    games_only: Annotated[
        bool, Option("--games-only", help="Switch off Hack and Maps, which need no secret.")
    ] = False,
    memory: Annotated[
        int, Option(metavar="MB", help="Hack and Maps get what the games leave of this much.")
    ] = SERVER_MEGABYTES,
    game_files: Annotated[
        list[Path] | None,
        Option(
            "--game", metavar="FILE.py", help="Offer this game in the map editor. May be repeated."
        ),
    ] = None,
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
    if share and public_url:
        raise InputError("--share finds the public address by itself. Leave out --public-url.")
    mail_server, channels = server_in(os.environ), [_channel(each) for each in channel or ()]
    _check_games(game_files or [])
    listener = _listen(host, port)
    local, secret = _own_address(host, listener.getsockname()[1]), umpires_secret(games)
    with tunnel.sharing(local, remark) if share else nullcontext(public_url) as public_url:
        _say_where(public_url.rstrip("/") or local, secret, with_qr_code=share)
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
            has_tools=not (games_only or share),
            megabytes=memory,
            mail_server=mail_server,
            channels=channels,
            game_files=game_files or (),
        )
        # The server raises its signal again when it has stopped, and the tunnel must still close.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        connections.run(app, listener)


def _channel(given: str) -> tuple[str, str]:
    from ludometry.assassins.game.notify.channel import open_channel

    game, address = (
        found.groups() if (found := re.fullmatch(r"([\w-]+)=(.*)", given)) else ("", given)
    )
    open_channel(address)
    return game, address


def _say_where(address: str, secret: str, *, with_qr_code: bool) -> None:
    from ludometry.assassins.game.notify.links import changing_address_warning

    if warning := changing_address_warning(address):
        remark(f"Warning: {warning.text}")
    umpires = f"{address}/assassins#secret={quote(secret)}"
    remark(f"Open {address}\nUmpires open {umpires}")
    if with_qr_code:
        from ludometry.drawing import qr

        print(qr.as_text(umpires), file=sys.stderr)
        remark(
            "The QR code is the umpires' link, so keep both to yourself. Start a game there, and "
            "it gives you the link for the group chat."
        )
    remark("Ctrl-C stops it.")


def _check_games(files: list[Path]) -> None:
    """Load each once, so that a fault shows here and not in a browser."""
    for at, file in enumerate(files):
        from ludometry.maps.play.setup import game_named

        if file.name in (other.name for other in files[:at]):
            raise InputError(f"two games are called {file.name}. Rename one.", field="game")
        game_named(file)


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
