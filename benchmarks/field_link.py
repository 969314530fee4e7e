"""A poor mobile link between a browser and a server: a TCP relay on loopback that can be cut in mid-upload."""

import socket
import threading
from contextlib import suppress
from typing import Literal, Self

Moment = Literal["sending", "answering"]


class Link:
    def __init__(self, server_port: int) -> None:
        self.server_port = server_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.is_up = True
        self.bytes_sent = 0  # by the browser
        self._cut_at: Moment | None = None
        self._sockets: list[socket.socket] = []

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.cut()
        with suppress(OSError):
            self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def cut(self) -> None:
        self.is_up, self._cut_at = False, None
        while self._sockets:
            with suppress(OSError, IndexError):
                self._sockets.pop().shutdown(socket.SHUT_RDWR)

    def cut_while(self, moment: Moment) -> None:
        """In the body of a photo's later piece, or when the server has answered with a receipt, which is then lost."""
        self._cut_at = moment

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=[self.listener.accept()[0]], daemon=True).start()

    def _serve(self, browser: socket.socket) -> None:
        with suppress(OSError), browser, socket.create_connection(("127.0.0.1", self.server_port)) as server:
            for end in (browser, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets.append(end)
            threading.Thread(target=self._relay, args=[server, browser, False], daemon=True).start()
            self._relay(browser, server, True)

    def _relay(self, source: socket.socket, target: socket.socket, is_upward: bool) -> None:
        with suppress(OSError):
            in_later_piece = False
            while self.is_up and (data := source.recv(2**16)):
                if self._cut_at == "answering" and b'"result":"stored"' in data:
                    self.cut()
                    break
                if data.startswith((b"GET ", b"HEAD ", b"POST ", b"PATCH ")):
                    in_later_piece = data.startswith(b"PATCH ") and b"Upload-Offset: 0\r" not in data
                elif self._cut_at == "sending" and in_later_piece:
                    target.sendall(data[: len(data) // 2])
                    self.cut()
                    break
                self.bytes_sent += len(data) * is_upward
                target.sendall(data)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
