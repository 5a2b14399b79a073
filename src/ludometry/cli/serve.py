"""`ludometry serve`: the web app."""

import re
import socket
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from typer import Option

from ludometry.cli.output import remark
from ludometry.core.limits import check_range
from ludometry.errors import InputError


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
) -> None:
    """Serve all three tools to a browser.

    Example: ludometry serve --port 8000
    """
    import uvicorn

    from ludometry.web.app import LOOPBACK, create_app, umpires_secret

    check_range(port, 0, 65535, "the port")
    if public_url and not re.fullmatch(
        r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?", public_url
    ):
        raise InputError(
            "--public-url is a scheme and a host with no path, as https://game.example.org."
        )
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address, secret = (
        public_url.rstrip("/") or f"http://{name}:{listener.getsockname()[1]}",
        umpires_secret(games),
    )
    remark(
        f"Open {address}\nUmpires open {address}/assassins#secret={quote(secret)}\nCtrl-C stops it."
    )
    if host not in LOOPBACK and not public_url.startswith("https"):
        remark(
            "Warning: this is plain HTTP, which others on the network can read. See docs/web.md."
        )
    app = create_app(
        games, secret, public_url=public_url, hosts=[host], any_number=host in ("0.0.0.0", "::")
    )
    # No access log: a player's link is their password.
    config = uvicorn.Config(app, access_log=False, log_level="warning", timeout_graceful_shutdown=3)
    uvicorn.Server(config).run([listener])
