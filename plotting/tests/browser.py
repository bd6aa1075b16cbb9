"""Drives headless Chromium through its DevTools pipe, which needs no driver and no port."""

import json
import os
import select
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress

CHROMIUM = shutil.which("chromium")
if CHROMIUM and CHROMIUM.startswith("/snap/"):
    CHROMIUM = None  # A snap cannot read the tests' temporary files.

_PATIENCE = 60  # Seconds.
_KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "Home": 36}
_KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
_OPTIONS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # Containers and root have none.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


class Tab:
    def __init__(self, process):
        self._process = process
        self._unread = b""
        self._count = 0
        self._session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def call(self, method, **parameters):
        self._count += 1
        message = {"id": self._count, "method": method, "params": parameters} | self._session
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._receive()).get("id") != self._count:
            self.events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def visit(self, file, width=1200, address="", scheme="light"):
        self.call("Page.navigate", url="about:blank")
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)
        self.events.clear()
        self.call("Page.navigate", url=file.as_uri() + address)
        self.evaluate(
            "new Promise(done => document.readyState == 'complete'"
            " ? done() : addEventListener('load', () => done()))"
        )
        self.settle()

    def settle(self):
        """Waits until the report shows what its address says."""
        self.evaluate(
            "new Promise(done => { const look = () =>"
            " document.querySelector('main[aria-busy=true]') ? setTimeout(look, 5) : done();"
            " requestAnimationFrame(() => setTimeout(look)); })"
        )

    def evaluate(self, code):
        reply = self.call(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def hover(self, selector):
        x, y = self.evaluate(
            f"{{const element = document.querySelector({json.dumps(selector)});"
            " element.scrollIntoView({block: 'center', inline: 'center'});"
            " const box = element.getBoundingClientRect();"
            " [box.x + box.width / 2, box.y + box.height / 2]}"
        )
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        self.evaluate("new Promise(done => setTimeout(done, 150))")  # Charts wait for the mouse.
        return x, y

    def click(self, selector):
        x, y = self.hover(selector)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def press(self, *keys):
        """Each is a character, or a key's name."""
        for key in keys:
            event = {"key": key, "windowsVirtualKeyCode": _KEY_CODES.get(key, 0)}
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)
            self.settle()

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def _receive(self):
        pipe = self._process.stdout.fileno()
        while b"\0" not in self._unread:
            assert select.select([pipe], [], [], _PATIENCE)[0], "Chromium does not answer"
            chunk = os.read(pipe, 1 << 20)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)


@contextmanager
def open_tab(profile):
    # Chromium reads commands from descriptor 3, and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", CHROMIUM, *_OPTIONS]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command.append(f"--user-data-dir={profile}")
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield Tab(process)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
