"""Serving a live site to this machine's browser, and to no one else."""

import os
import re
import socket
import socketserver
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from bspforge._base.errors import BspforgeError
from bspforge._doom.play.live import LiveSite

# Other names are refused, against DNS rebinding. Any port passes, since a tunnel may change it.
_OWN_HOST = re.compile(r"(?i)(127\.0\.0\.1|localhost)(:\d+)?")


class _Handler(BaseHTTPRequestHandler):
    server: "Server"
    timeout = 60

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def do_GET(self) -> None:
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Use {self.server.url}")
            return
        with self.server.lock:
            found = self.server.site.get(self.path.partition("?")[0].removeprefix("/"))
        if not found:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        kind, content = found
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """The page polls, so a log would fill the terminal."""


class Server(socketserver.ThreadingTCPServer):
    """Port 0 takes a free one."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # Windows would share a port that is in use

    def __init__(self, site: LiveSite, port: int) -> None:
        self.site, self.lock = site, threading.Lock()
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise BspforgeError(
                f"cannot serve on port {port}: {error.strerror}; without --port it takes a free one"
            ) from None
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"

    def process_request(
        self, request: socket.socket | tuple[bytes, socket.socket], client_address: tuple[str, int]
    ) -> None:
        try:
            super().process_request(request, client_address)
        except RuntimeError:  # no thread can start
            self.process_request_thread(request, client_address)
