"""Stand-ins on loopback for a browser's push service and a chat channel, and a phone's keys."""

import base64
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

LOOPBACK = (r"http://127\.0\.0\.1:\d+",)


class Service(ThreadingHTTPServer):
    """Keeps what is posted to it. `statuses` has the reply for a path, which is otherwise 200."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.posts, self.statuses, self.is_open = [], {}, threading.Event()
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.is_open.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.is_open.set()
        self.shutdown()
        self.server_close()

    def take(self, path):
        taken = [(headers, body) for at, headers, body in self.posts if at == path]
        self.posts = [post for post in self.posts if post[0] != path]
        return taken


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.is_open.wait()
        status = self.server.statuses.get(self.path, 200)
        if status < 300:
            self.server.posts.append((self.path, self.headers, body))
        self.send_response(status)
        self.send_header("location", "/elsewhere")
        self.send_header("content-length", "2")
        self.end_headers()
        self.wfile.write(b"ok")  # Slack's answer.

    def log_message(self, *_):
        pass


def _encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Phone:
    """It subscribes as a browser does, and decrypts what reaches it."""

    def __init__(self, service):
        self.service, self.path = service, f"/push/{os.urandom(8).hex()}"
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.keys = {"p256dh": _encoded(point), "auth": _encoded(self._auth)}
        self.endpoint = service.address + self.path
        self.subscription = {"endpoint": self.endpoint, "keys": self.keys}

    def notifications(self):
        return [
            json.loads(http_ece.decrypt(body, private_key=self._key, auth_secret=self._auth))
            for _, body in self.service.take(self.path)
        ]

    def texts(self):
        return [each["text"] for each in self.notifications()]
