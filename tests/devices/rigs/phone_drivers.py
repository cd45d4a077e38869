"""Stand-ins for WebDriverAgent, and for Appium on iOS and Android. They refuse any route that the real ones lack.

The agent's routes are those in `WebDriverAgentLib/Commands`, and its touches follow `FBW3CActionsSynthesizer.m`.
"""

import base64
import io
import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from PIL import Image

import tapsight as ts

from . import Press, Rig, test_card
from .browser import serving

GAME = "com.example.gems"
SHARED = ["GET /screenshot", "GET /source", "POST /actions", "POST /url", "POST /appium/settings", "DELETE "]
APPS = [f"POST /wda/apps/{verb}" for verb in ("launch", "activate", "terminate", "state")]
APPIUM = [*SHARED, "GET /window/rect", "POST /context", "POST /execute/sync", "DELETE /actions"]
ROUTES = {
    "agent": [*SHARED, *APPS, "GET /window/size", "POST /wda/keys"],
    "iOS": APPIUM,
    "Android": [*APPIUM, "POST /back"],
}
NOT_RUNNING, IN_FRONT = 1, 4


class Refusal(Exception):
    """Its arguments are the HTTP status, the WebDriver error and the message."""


class Driver:
    """`size` is in points, and a screenshot has `scale` pixels for each. Android's scale is 1."""

    def __init__(self, kind, size=(200, 400), scale=1):
        self.kind, self.size, self.scale = kind, size, scale
        self.requests, self.presses, self.typed, self.settings = [], [], "", {}
        self.live, self.app_state, self.source, self.authorization = False, NOT_RUNNING, "", None
        self.changes = []  # installs, and erasures with the app's state at the time
        self.before = self.after = lambda route: None  # they may raise Refusal or ConnectionError

    @property
    def pixels(self):
        return tuple(round(side * self.scale) for side in self.size)

    def picture(self):
        return test_card(self.pixels)

    def serve(self, route, body):
        if route == "GET /status":
            return {"ready": True} | ({"ios": {"ip": None}, "state": "success"} if self.kind == "agent" else {})
        if route == "POST /session":
            self.live, self.wanted = True, body["capabilities"]
            granted = {"device": "iphone", "browserName": " "} if self.kind == "agent" else {"platformName": self.kind}
            return {"sessionId": "s1", "capabilities": granted}
        if not self.live or "/session/s1" not in route:
            raise Refusal(404, "invalid session id", "Session does not exist")
        route = route.replace("/session/s1", "")
        if route not in ROUTES[self.kind]:
            raise Refusal(404, "unknown command", f"Unhandled endpoint: {route}")
        if route == "GET /screenshot":
            Image.fromarray(self.picture()).save(png := io.BytesIO(), "PNG")
            return base64.encodebytes(png.getvalue()).decode()
        if "/window/" in route:
            return {"width": self.size[0], "height": self.size[1] - 24 * (self.kind == "Android")}
        if route == "POST /execute/sync":
            return self.command(body["script"].removeprefix("mobile: "), body["args"][0])
        if route in APPS:
            return self.command(route.split("/")[-1], body)
        if route == "POST /actions":
            self.act(body["actions"][0])
        self.typed += "".join(body["value"]) if route == "POST /wda/keys" else ""
        self.settings |= body["settings"] if route == "POST /appium/settings" else {}
        self.live = route != "DELETE "
        return self.source if route == "GET /source" else None

    def command(self, name, arguments):
        if name == "type" and self.kind == "Android":
            self.typed += arguments["text"]
            return None
        # The game is large and slow, so it outlasts the default time-outs in `app-management.js`. Zero skips the wait.
        if self.kind == "Android" and name == "terminateApp" and 0 < arguments.get("timeout", 500) <= 500:
            raise Refusal(500, "unknown error", f"'{GAME}' is still running after 500ms timeout")
        if self.kind == "Android" and name == "installApp" and arguments.get("timeout", 60_000) <= 60_000:
            raise Refusal(500, "unknown error", "adb install timed out after 60000ms")
        if name == "installApp":
            return self.changes.append(("install", arguments["appPath" if self.kind == "Android" else "app"]))
        assert arguments["appId" if self.kind == "Android" else "bundleId"] == GAME
        if name == "clearApp":
            return self.changes.append(("erase", self.app_state))
        states = {"launch": IN_FRONT, "activate": IN_FRONT, "terminate": NOT_RUNNING}
        if name not in ("state", "queryAppState"):
            self.app_state = states[name.removesuffix("App")]
        return self.app_state

    def act(self, source):
        actions = source["actions"]
        if source["type"] == "key":
            self.typed += "".join(it["value"] for it in actions if it["type"] == "keyUp").replace("\ue006", "\n")
            return
        if source["parameters"]["pointerType"] != "touch":
            raise Refusal(500, "unknown error", "Only pointer type 'touch' is supported")
        # The first move puts the finger down, and any later press than the very next action is a second finger.
        assert [it["type"] for it in actions[:2]] == ["pointerMove", "pointerDown"]
        assert actions[-1]["type"] == "pointerUp"
        points = [(it["x"] * self.scale, it["y"] * self.scale) for it in actions if it["type"] == "pointerMove"]
        self.presses.append(Press(points[0], points[-1], sum(it.get("duration", 0) for it in actions) / 1000))


@contextmanager
def running(driver):
    """Gives the driver's URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def handle_any(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            route, driver.authorization = f"{self.command} {self.path}", self.headers["Authorization"]
            driver.requests.append(route)
            try:
                driver.before(route)
                status, value = 200, driver.serve(route, body)
                driver.after(route)
            except Refusal as refusal:
                status, value = refusal.args[0], {"error": refusal.args[1], "message": refusal.args[2]}
            except ConnectionError:
                self.close_connection = True
                return
            reply = json.dumps({"value": value}).encode()
            self.send_response(status)
            self.send_header("Content-Length", len(reply))
            self.end_headers()
            self.wfile.write(reply)

        do_GET = do_POST = do_DELETE = handle_any

        def log_message(self, *_):
            pass

    with serving(Handler) as url:
        yield url


@contextmanager
def rig(*arguments):
    driver = Driver(*arguments)
    with running(driver) as url, ts.connect(f"webdriver:{url}") as game:
        yield Rig(game, driver.pixels, lambda: driver.presses, lambda: driver.typed)
