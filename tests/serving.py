"""A real server on loopback, in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
from support import free_port

SECRET = "a-secret-for-the-tests"
UMPIRE = {"Authorization": f"Bearer {SECRET}"}


@contextmanager
def serving(folder, *options):
    """Give a client whose `log` is the server's output and whose `process` can be killed."""
    port, log = free_port(), folder / "server.log"
    command = [
        sys.executable,
        "-m",
        "ludometry",
        "serve",
        "--port",
        str(port),
        "--games",
        str(folder),
        *options,
    ]
    with (
        log.open("a") as out,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):
        process = subprocess.Popen(
            command, stdout=out, stderr=out, env=os.environ | {"LUDOMETRY_SECRET": SECRET}
        )
        try:
            for _ in range(300):
                try:
                    client.get("/")
                    break
                except httpx.ConnectError:
                    assert process.poll() is None, log.read_text()
                    time.sleep(0.1)
            client.log, client.process = log, process
            yield client
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait(20)
