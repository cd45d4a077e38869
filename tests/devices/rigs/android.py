"""A stand-in for an Android phone: the commands that tapsight calls, with the output that Android's source gives.

`screencap` follows `cmds/screencap/screencap.cpp`, `input` follows `InputShellCommand.java`, `uiautomator` follows
`DumpCommand.java`, and the log's events follow the activity manager's `EventLogTags.logtags`.
"""

import base64
import io
import os
import queue
import shutil
import socket
import struct
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

import tapsight as ts

from . import Press, Rig, listens, process, test_card, until
from .adbd import Adbd, background

GAME, HOME = "com.example.gems", "com.android.launcher3"
LEAKS = f"{GAME}/leakcanary.internal.activity.LeakLauncherActivity"
CHOOSER = "android/com.android.internal.app.ResolverActivity"
MAIN_PANEL, OTHER_PANEL = "4619827677550801153", "4619827677550801152"
ADB_KEYBOARD = "com.android.adbkeyboard/.AdbIME"
TOUCH_RANGE = 4096
COMMANDS = ["am", "cmd", "dumpsys", "getevent", "getprop", "input", "logcat", "screencap", "settings", "uiautomator"]
COMMANDS += ["pm"]
# Hands a command's words to the stand-in, and prints its answer.
RELAY = """#!/bin/bash
[[ $1 == package && $2 == install ]] && head -c "${@: -1}" >"$TMPDIR/new.apk" && set -- "$@" "$TMPDIR/new.apk"
exec 3<>/dev/tcp/127.0.0.1/$STAND_IN
printf '%s\\0' $(($# + 1)) "${0##*/}" "$@" >&3
exec cat <&3
"""


class Phone:
    """`panel` is the screen's natural size, and `scale` shrinks the units of input as `wm size` does."""

    def __init__(self, panel=(360, 640), sdk=35, turns=0, scale=1, pixel_format=1, foldable=False):
        self.panel, self.sdk, self.turns, self.scale = panel, sdk, turns, scale
        self.pixel_format, self.foldable = pixel_format, foldable
        self.front, self.keyboard, self.tree, self.noise = GAME, "com.android.inputmethod.latin/.LatinIME", "", b""
        self.presses, self.keys, self.typed, self.calls, self.log = [], [], "", [], {"events": [], "crash": []}
        self.touches, self.finger, self.after_input = queue.Queue(), None, lambda: None
        self.apk, self.erased = None, 0
        self.keyboard_top = 0

    @property
    def size(self):
        return self.panel[::-1] if self.turns % 2 else self.panel

    def picture(self):
        return test_card(self.size)

    def pressed(self, press):
        self.presses.append(press)

    def getprop(self, name):
        facts = {"ro.build.version.sdk": self.sdk, "ro.product.model": "Stand in", "ro.build.version.release": 15}
        return f"{facts[name]}\n"

    def settings(self, *words):
        assert words == ("get", "secure", "default_input_method")
        return self.keyboard + "\n"

    def screencap(self, *options):
        pixels, said = self.picture(), self.noise
        if self.foldable and MAIN_PANEL not in options:
            pixels = np.zeros_like(pixels)
            said += b"[Warning] Multiple displays were found, but no display id was specified!\n" * (
                "-d" not in options
            )
        image = Image.fromarray(pixels).convert("RGBA") if pixels.shape[2] == 3 else Image.fromarray(pixels)
        if "-p" in options:
            image.save(png := io.BytesIO(), "PNG", compress_level=6)  # Skia's default
            return said + png.getvalue()
        header = struct.pack("<3I", *image.size, self.pixel_format) + struct.pack("<I", 1) * (self.sdk >= 27)
        if self.pixel_format == 4:
            red, green, blue = np.moveaxis(pixels.astype("<u2"), 2, 0)
            return said + header + (red >> 3 << 11 | green >> 2 << 5 | blue >> 3).astype("<u2").tobytes()
        return said + header + image.tobytes("raw", "BGRA" if self.pixel_format == 5 else "RGBA")

    def dumpsys(self, service, *words):
        if words == ("InputMethod",):
            shown = "true" if self.keyboard_top else "false"
            region = f"(0,{self.keyboard_top},{self.size[0]},{self.size[1]})"
            return f"    touchable region=SkRegion({region})\n    isOnScreen={shown}\n    isVisible={shown}\n"
        if service == "package":
            return "    versionCode=77 minSdk=24 targetSdk=35\n    versionName=1.4.0\n    splits=[base]\n"
        if service == "window":
            return f"  mCurrentFocus=Window{{5e1 u0 {self.front}/{self.front}.Main}}\n"
        if service == "activity":
            record = f"ActivityRecord{{8a2 u0 {self.front}/.Main t12}}"
            return f"  topResumedActivity={record}\n" if self.sdk >= 31 else f"  mResumedActivity: {record}\n"
        (width, height), logical = self.size, [round(side * self.scale) for side in self.size]
        rest = (
            f"orientation={self.turns}, logicalFrame=Rect(0, 0 - {logical[0]}, {logical[1]}), "
            f"physicalFrame=Rect(0, 0 - {width}, {height}), deviceWidth={width}, deviceHeight={height}}}"
        )
        if self.sdk < 29:
            return f"  mDefaultViewport=DisplayViewport{{valid=true, displayId=0, {rest}\n"
        displays = [(1, OTHER_PANEL)] * self.foldable + [(0, MAIN_PANEL)]
        start = "DisplayViewport{{type=INTERNAL, valid=true, isActive=true, displayId={}, uniqueId='local:{}', "
        return f"  mViewports=[{', '.join(start.format(*display) + rest for display in displays)}]\n"

    def input(self, verb=None, *words):
        def point(x, y):
            return float(x) / self.scale, float(y) / self.scale

        if verb is None:
            held = "--duration <duration to hold key down in ms>" * (self.sdk >= 35)
            return f"  keyevent [--longpress|{held}]\n" + "  keycombination [-t duration(ms)]\n" * (self.sdk >= 33)
        if verb == "swipe":
            time.sleep(int(words[4]) / 1000)
            self.pressed(Press(point(*words[:2]), point(*words[2:4]), int(words[4]) / 1000))
        elif verb == "motionevent" and self.sdk >= 30:
            if words[0] == "DOWN":
                self.finger = point(*words[1:]), time.monotonic()
            elif words[0] == "UP":
                self.pressed(Press(self.finger[0], point(*words[1:]), time.monotonic() - self.finger[1]))
        elif verb == "text":
            if not words[0].isascii():
                return "java.lang.NullPointerException: Attempt to get length of null array\n"
            self.typed += words[0].replace("%s", " ")
        elif verb in ("keyevent", "keycombination"):
            self.keys.append(" ".join(words))
            self.typed += {"66": "\n", "61": "\t"}.get(words[-1], "")
        else:
            return f"Error: Unknown command: {verb}\n"
        return self.after_input()

    def pm(self, verb, package):
        assert verb == "clear"
        if package != GAME:
            return "Failed\n"
        self.front, self.erased = HOME, self.erased + 1
        return "Success\n"

    def cmd(self, *words):
        if words[:2] == ("package", "install"):
            if not (apk := Path(words[-1]).read_bytes()).startswith(b"PK"):
                return "Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk]\n"
            self.apk = apk
            return "Success\n"
        # The game is a debug build with two icons.
        icons = {"android.intent.category.HOME": [f"{HOME}/.Main"], GAME: [LEAKS, f"{GAME}/.Main"]}.get(words[-1], [])
        if words[:3] == ("package", "query-activities", "--brief"):
            listed = "".join(f"  Activity #{n}:\n    priority=0 match=0x0\n    {it}\n" for n, it in enumerate(icons))
            return f"{len(icons)} activities found:\n{listed}" if icons else "No activities found\n"
        assert words[:3] == ("package", "resolve-activity", "--brief")
        return f"priority=0 isDefault=true\n{CHOOSER if icons[1:] else icons[0]}\n" if icons else "No activity found\n"

    def am(self, verb, *words):
        if verb == "broadcast" and self.keyboard == ADB_KEYBOARD and "ADB_INPUT_B64" in words:
            self.typed += base64.b64decode(words[-1]).decode()
        elif verb == "force-stop":
            self.front = HOME
        elif verb == "start" and words[-1].startswith((f"{GAME}/.", "gems:")):
            self.front = GAME
        elif verb == "start":
            return "Error: Activity not started, unable to resolve Intent\n"
        return "Status: ok\n"

    def logcat(self, *words):
        assert "-d" in words
        return "".join(line + "\n" for line in self.log[words[words.index("-b") + 1]])

    def uiautomator(self, _, path):
        start = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"
        Path(path).write_text(f'{start}<hierarchy rotation="{self.turns}">{self.tree}</hierarchy>')
        return f"UI hierchary dumped to: {path}\n"

    def getevent(self, option):
        if option == "-l":
            return iter(self.touches.get, None)
        axes = (f"ABS_MT_POSITION_{axis} : value 0, min 0, max {TOUCH_RANGE - 1}, fuzz 0, flat 0\n" for axis in "XY")
        return 'add device 1: /dev/input/event0\n  name: "keys"\nadd device 2: /dev/input/event2\n' + "".join(axes)

    def touch(self, *events):
        """What the kernel reports of a person's finger."""
        lines = [f"EV_ABS ABS_MT_{code} {value & 0xFFFFFFFF:08x}" for code, value in events] + ["EV_SYN SYN_REPORT 0"]
        self.touches.put("".join(f"/dev/input/event2: {line}\n" for line in lines))


class SamplePhone(Phone):
    """Shows the sample game, whose clock follows the real one."""

    def __init__(self, seed=0, **options):
        super().__init__(**options)
        self.sample, self.clock, self.lock = ts.SampleGame(seed, size=self.size), time.monotonic(), threading.RLock()

    def catch_up(self):
        now = time.monotonic()
        self.sample.sleep(now - self.clock)
        self.clock = now

    def turn(self):
        with self.lock:
            self.turns = (self.turns + 1) % 4
            self.sample.resize(self.size)

    def picture(self):
        with self.lock:
            self.catch_up()
            return self.sample.capture().to_numpy()

    def pressed(self, press):
        with self.lock:
            super().pressed(press)
            self.catch_up()
            self.sample.tap(press.start) if press.start == press.end else self.sample.drag(press.start, press.end)


def answer(phone, connection):
    with connection:
        said = b""
        while b"\0" not in said or said.count(b"\0") <= int(said.split(b"\0")[0]):
            said += connection.recv(1 << 16)
        name, *words = said.decode().split("\0")[1:-1]
        phone.calls.append([name, *words])
        output = getattr(phone, name)(*words) or ""
        for part in [output] if isinstance(output, str | bytes) else output:
            connection.sendall(part.encode() if isinstance(part, str) else part)


def adb(*words):
    return subprocess.run(["adb", *words], check=True, capture_output=True, timeout=60).stdout


@contextmanager
def server():
    """Debian's adb server. It scans ports and takes over phones, so it only runs where there are none."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"] and not listens(5037), "use scripts/own-network"
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "ADB_MDNS": "0"}
        with process("adb", "nodaemon", "server", env=env):
            until(lambda: listens(5037))
            yield


@contextmanager
def attached(phone, gzip=True, **options):
    """Connects the adb server to a phone."""
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as relay:
        for name in COMMANDS:
            Path(folder, name).write_text(RELAY)
            Path(folder, name).chmod(0o755)
        for name in ["mksh", "cat", "grep", "head", "rm", "sleep", "touch"] + ["gzip"] * gzip:
            Path(folder, name).symlink_to(shutil.which(name))
        Path(folder, "sh").symlink_to(shutil.which("mksh"))

        def accept():
            while True:
                background(answer, phone, relay.accept()[0])

        background(accept)
        adbd = Adbd({"PATH": folder, "TMPDIR": folder, "STAND_IN": str(relay.getsockname()[1])}, **options)
        try:
            subprocess.run(["adb", "connect", adbd.serial], capture_output=True, timeout=60)
            yield adbd
        finally:
            subprocess.run(["adb", "disconnect", adbd.serial], capture_output=True, timeout=60)
            phone.touches.put(None)
            adbd.close()
            relay.shutdown(socket.SHUT_RDWR)


@contextmanager
def rig(**options):
    phone = Phone(**options)
    phone.keyboard = ADB_KEYBOARD
    with attached(phone), ts.connect("adb") as game:
        yield Rig(game, phone.size, lambda: phone.presses, lambda: phone.typed)
