"""Drives a headless browser as a user would: Chromium through its DevTools pipe, and Firefox through WebDriver BiDi."""

import atexit
import base64
import json
import os
import select
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe"]
FLAGS += ["--no-sandbox"] if os.geteuid() == 0 else []
PATIENCE = 120
DESKTOP, TABLET, PHONE, SMALL_PHONE, PHONE_ON_ITS_SIDE = (1200, 800), (768, 1024), (390, 700), (320, 520), (667, 331)


class Browser:
    """What both browsers do alike."""

    def until(self, expression):
        self.value(f"new Promise((done) => {{ const ask = () => ({expression}) ? done() : setTimeout(ask, 5); ask(); }})")

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).textContent")

    def point(self, selector, share=0.5):
        """A point of an element, which must be on the screen and not covered."""
        found = self.value(f"""(() => {{
            const target = document.querySelector({json.dumps(selector)}), box = target.getBoundingClientRect();
            const x = box.left + box.width * {share}, y = box.top + box.height / 2;
            return target.contains(document.elementFromPoint(x, y)) && {{x, y}}; }})()""")
        assert found, f"{selector} cannot be seen"
        return found

    def click(self, *selectors):
        for selector in selectors:
            point = self.point(selector)
            self.value("(window.clicked = false, addEventListener('click', () => (clicked = true), {once: true, capture: true}))")
            self.click_at(point)
            self.until("clicked")


class Chromium(Browser):
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *FLAGS, f"--user-data-dir={self.folder.name}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.unread, self.events, self.sent, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=self.folder.name)
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self.call("Page.enable")
        self.call("Runtime.enable")

    def close(self):
        # It ends when its pipe does.
        self.process.stdin.close()
        self.process.wait(PATIENCE)
        self.process.stdout.close()
        self.folder.cleanup()

    def send(self, method, **params):
        self.sent += 1
        self.process.stdin.write(json.dumps({"id": self.sent, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.process.stdin.flush()
        return self.sent

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = os.read(self.process.stdout.fileno(), 1 << 20) if ready else b""
            assert more, "Chromium does not answer"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message
        if message.get("method") == "Page.javascriptDialogOpening":
            self.send("Page.handleJavaScriptDialog", accept=True)
        self.events.append(message.get("method"))
        return message

    def call(self, method, **params):
        number = self.send(method, **params)
        while (message := self.receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def resize(self, size):
        self.is_phone = size != DESKTOP
        self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1, mobile=self.is_phone)
        self.call("Emulation.setTouchEmulationEnabled", enabled=self.is_phone)

    def open(self, path, size=DESKTOP):
        self.resize(size)
        self.load("Page.navigate", url=path.as_uri())

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_for_page(self, name):
        """After Back, which may or may not load it again."""
        ask = {"expression": f"location.href.endsWith('{name}') && document.readyState === 'complete'"}
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            number = self.send("Runtime.evaluate", **ask)
            while (message := self.receive()).get("id") != number:
                pass
            if message.get("result", {}).get("result", {}).get("value"):
                return
        raise TimeoutError(name)

    def press(self, *keys):
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key)

    def click_at(self, point):
        if self.is_phone:
            # Both at once, so that a slow machine does not make it a long press.
            self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[point])
            self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        else:
            self.send("Input.dispatchMouseEvent", type="mousePressed", button="left", clickCount=1, **point)
            self.call("Input.dispatchMouseEvent", type="mouseReleased", button="left", clickCount=1, **point)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def download(self, name):
        path, deadline = Path(self.folder.name) / name, time.monotonic() + PATIENCE
        while not (path.exists() and path.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.01)
        text = path.read_text()
        path.unlink()
        return text


class Firefox(Browser):
    # With no names to look up, it reaches no other machine.
    PREFERENCES = {"network.dns.disabled": True, "network.connectivity-service.enabled": False, "fission.autostart": False,
                   "dom.ipc.processPrelaunch.enabled": False, "dom.disable_beforeunload": True}
    KEYS = {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "End": "\ue010", "Home": "\ue011", "Escape": "\ue00c"}

    def __init__(self):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        profile = Path(self.folder.name)
        (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in self.PREFERENCES.items()))
        self.process = subprocess.Popen([FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank"],
                                        env={**os.environ, "HOME": str(profile)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        atexit.register(self.process.kill)
        deadline = time.monotonic() + PATIENCE
        while not self.connect(profile / "WebDriverBiDiServer.json"):
            assert self.process.poll() is None and time.monotonic() < deadline, "Firefox does not start"
            time.sleep(0.1)
        self.sent = 0
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.getTree")["contexts"][0]["context"]

    def connect(self, address):
        """Firefox writes down its port a little before it takes sessions."""
        if not (address.exists() and address.stat().st_size):
            return False
        port = json.loads(address.read_text())["ws_port"]
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
            self.stream = connection.makefile("rwb")
        self.stream.write(f"GET /session HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                          f"Sec-WebSocket-Key: {base64.b64encode(bytes(16)).decode()}\r\nSec-WebSocket-Version: 13\r\n\r\n".encode())
        self.stream.flush()
        is_accepted = b" 101 " in self.stream.readline()
        while self.stream.readline().strip():
            pass
        if not is_accepted:
            self.stream.close()
        return is_accepted

    def close(self):
        self.process.terminate()
        self.process.wait(PATIENCE)
        self.stream.close()
        self.folder.cleanup()

    def call(self, method, **params):
        self.sent += 1
        text = json.dumps({"id": self.sent, "method": method, "params": params}).encode()
        # One WebSocket frame of text, masked as a client's must be.
        size = bytes([128 | len(text)]) if len(text) < 126 else struct.pack(">BH", 254, len(text)) if len(text) < 65536 else struct.pack(">BQ", 255, len(text))
        self.stream.write(b"\x81" + size + b"\1" * 4 + bytes(byte ^ 1 for byte in text))
        self.stream.flush()
        while True:
            length = self.stream.read(2)[1]
            length = int.from_bytes(self.stream.read({126: 2, 127: 8}[length]), "big") if length > 125 else length
            message = json.loads(self.stream.read(length))
            assert message["type"] != "error" and message.get("params", {}).get("type") != "javascript", message
            if message.get("id") == self.sent:
                return message["result"]

    def resize(self, size):
        self.call("browsingContext.setViewport", context=self.context, viewport={"width": size[0], "height": size[1]})

    def open(self, path, size=DESKTOP):
        self.resize(size)
        self.call("browsingContext.navigate", context=self.context, url=path.as_uri(), wait="complete")

    def value(self, expression):
        answer = self.call("script.evaluate", expression=f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))",
                           target={"context": self.context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def act(self, kind, actions):
        self.call("input.performActions", context=self.context, actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, *keys):
        self.act("key", [{"type": step, "value": self.KEYS.get(key, key)} for key in keys for step in ("keyDown", "keyUp")])

    def click_at(self, point):
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.act("pointer", [{"type": "pointerMove", "x": round(point["x"]), "y": round(point["y"])}, *press])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("browsingContext.captureScreenshot", context=self.context)["data"]))
