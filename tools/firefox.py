"""The system's Firefox, driven by WebDriver BiDi. Playwright needs a build of its own."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from websocket import WebSocket, create_connection

# It can reach nothing but files.
PREFERENCES = (
    'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'
)


@dataclass
class Firefox:
    """One tab. `errors` collects what its pages log or throw."""

    socket: WebSocket
    context: str = ""
    errors: list[str] = field(default_factory=list)

    def send(self, method: str, **params: Any) -> Any:
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv()))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, path: Path, size: dict[str, int]) -> None:
        self.send("browsingContext.setViewport", context=self.context, viewport=size)
        self.send(
            "browsingContext.navigate",
            context=self.context,
            url=path.as_uri(),
            wait="complete",
        )

    def evaluate(self, expression: str) -> Any:
        reply = self.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for(self, condition: str) -> None:
        poll = (
            f"const poll = () => ({condition}) ? done() : setTimeout(poll, 20); poll();"
        )
        self.evaluate(f"new Promise((done) => {{ {poll} }})")

    def type(self, text: str) -> None:
        keys = [{"type": k, "value": c} for c in text for k in ("keyDown", "keyUp")]
        self.act({"type": "key", "id": "keys", "actions": keys})

    def click(self, x: float, y: float) -> None:
        move = {"type": "pointerMove", "x": round(x), "y": round(y)}
        press = [{"type": k, "button": 0} for k in ("pointerDown", "pointerUp")]
        self.act({"type": "pointer", "id": "mouse", "actions": [move, *press]})

    def act(self, source: dict[str, Any]) -> None:
        self.send("input.performActions", context=self.context, actions=[source])


@contextmanager
def offline_firefox() -> Iterator[Firefox]:
    """A tab of headless Firefox, with a new profile."""
    program = (
        os.environ.get("FIREFOX")
        or shutil.which("firefox-esr")
        or shutil.which("firefox")
    )
    if not program:
        raise SystemExit("Install Firefox first, or set FIREFOX to its path")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(PREFERENCES)
        line = [
            program,
            "--headless",
            "--profile",
            profile,
            "--remote-debugging-port=0",
        ]
        with subprocess.Popen(
            line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                address = next(
                    said for said in process.stderr if "ws://" in said
                ).split()[-1]
                socket = create_connection(
                    f"{address}/session", 180, suppress_origin=True, http_no_proxy=["*"]
                )
                with closing(socket):
                    tab = Firefox(socket)
                    tab.send("session.new", capabilities={})
                    tab.send("session.subscribe", events=["log.entryAdded"])
                    tab.context = tab.send("browsingContext.create", type="tab")[
                        "context"
                    ]
                    yield tab
            finally:
                process.terminate()
