"""The phone's end of adb's wire protocol, after Android's `protocol.txt` and `shell_service.cpp`.

Commands run in mksh, which is Android's shell. A real adb server connects to this, as it does to a phone on Wi-Fi.
"""

import fcntl
import os
import signal
import socket
import struct
import subprocess
import threading
import time
from contextlib import suppress

VERSION, MAX_DATA = 0x01000001, 1 << 20
AUTH_TOKEN, AUTH_PUBLIC_KEY = 1, 3
STDIN, STDOUT, STDERR, EXIT = range(4)


def background(work, *arguments):
    def run():
        with suppress(OSError, ValueError):  # the other end has gone
            work(*arguments)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


class Adbd:
    def __init__(self, env, features="shell_v2,cmd", authorized=True, bytes_per_second=None):
        self.env, self.features, self.authorized, self.bytes_per_second = env, features, authorized, bytes_per_second
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.serial = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.links, self.opened = [], 0
        background(self.accept)

    def accept(self):
        while True:
            self.links.append(Link(self, self.listener.accept()[0]))

    def drop(self):
        """Pulls the cable. The server connects again by itself."""
        while self.links:
            self.links.pop().close()

    def close(self):
        with suppress(OSError):  # closed before
            self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.drop()


class Link:
    def __init__(self, adbd, connection):
        self.adbd, self.connection, self.streams = adbd, connection, {}
        self.lock, self.free_at = threading.Lock(), 0
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        background(self.serve)

    def send(self, command, first, second, data=b""):
        code = int.from_bytes(command, "little")
        checksum = sum(data) if command in (b"CNXN", b"AUTH") else 0
        with self.lock:
            if self.adbd.bytes_per_second:
                self.free_at = max(self.free_at, time.monotonic()) + len(data) / self.adbd.bytes_per_second
                time.sleep(max(0, self.free_at - time.monotonic()))
            self.connection.sendall(struct.pack("<6I", code, first, second, len(data), checksum, code ^ 0xFFFFFFFF))
            self.connection.sendall(data)

    def serve(self):
        wire = self.connection.makefile("rb")
        while len(header := wire.read(24)) == 24:
            command, first, second, length = struct.unpack("<4s3I8x", header)
            data, stream = wire.read(length), self.streams.get(second)
            if command == b"CNXN" and self.adbd.authorized:
                banner = f"device::ro.product.name=a;ro.product.model=Stand in;features={self.adbd.features}"
                self.send(b"CNXN", VERSION, MAX_DATA, banner.encode())
            elif command == b"CNXN" or (command == b"AUTH" and first != AUTH_PUBLIC_KEY):
                self.send(b"AUTH", AUTH_TOKEN, 0, bytes(20))
            elif command == b"OPEN":
                self.adbd.opened += 1
                self.streams[self.adbd.opened] = Stream(self, self.adbd.opened, first, data.rstrip(b"\0").decode())
            elif command == b"WRTE" and stream:
                stream.receive(data)
                self.send(b"OKAY", second, first)
            elif command == b"OKAY" and stream:
                stream.ready.release()
            elif command == b"CLSE" and stream:
                self.streams.pop(second).hang_up()

    def close(self):
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)
        for stream in list(self.streams.values()):
            stream.hang_up()


class Stream:
    """One command. With the v2 protocol its output is in packets, and otherwise stderr is mixed into stdout."""

    def __init__(self, link, own_id, remote_id, service):
        kind, command = service.split(":", 1)
        self.link, self.ids, self.packets = link, (own_id, remote_id), "v2" in kind.split(",")
        self.ready, self.pending, self.closed = threading.Semaphore(), b"", False
        pipe = subprocess.PIPE
        errors = pipe if self.packets else subprocess.STDOUT
        options = {"stdin": pipe, "stdout": pipe, "stderr": errors, "bufsize": 0, "start_new_session": True}
        self.child = subprocess.Popen(["mksh", "-c", command], env=link.adbd.env, **options)
        fcntl.fcntl(self.child.stdout, fcntl.F_SETPIPE_SZ, MAX_DATA)
        link.send(b"OKAY", *self.ids)
        background(self.run)

    def write(self, kind, data):
        self.ready.acquire()
        if self.closed:
            self.ready.release()
            raise BrokenPipeError
        self.link.send(b"WRTE", *self.ids, struct.pack("<BI", kind, len(data)) + data if self.packets else data)

    def pump(self, kind, pipe):
        while data := pipe.read(MAX_DATA - 5):
            self.write(kind, data)

    def run(self):
        with self.child:
            errors = self.packets and background(self.pump, STDERR, self.child.stderr)
            self.pump(STDOUT, self.child.stdout)
            if errors:
                errors.join()
                self.write(EXIT, bytes([self.child.wait() & 255]))
        self.ready.acquire()
        self.link.send(b"CLSE", *self.ids)

    def receive(self, data):
        if not self.packets:
            self.child.stdin.write(data)
            return
        self.pending += data
        while len(self.pending) >= 5:
            kind, length = struct.unpack_from("<BI", self.pending)
            if len(self.pending) < 5 + length:
                break
            if kind == STDIN:
                self.child.stdin.write(self.pending[5 : 5 + length])
            self.pending = self.pending[5 + length :]

    def hang_up(self):
        self.closed = True
        self.ready.release()
        if self.child.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.child.pid, signal.SIGHUP)
