"""A running `corbel serve`, and a client that talks to it as its page does."""

import http.client
import json
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit


@dataclass
class Server:
    address: str
    pid: int

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=120)

    def send(self, method: str, path: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        """A path that starts with a slash goes without the token."""
        connection = self.connect()
        try:
            connection.request(method, path if path[:1] == "/" else urlsplit(self.address).path + path, body, headers)
            reply = connection.getresponse()
            return reply.status, reply.read()
        finally:
            connection.close()


@contextmanager
def serving(corbel: str) -> Iterator[Server]:
    with subprocess.Popen([corbel, "serve", "--model", "quick"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server(next(line.strip() for line in process.stdout if line.startswith("http")), process.pid)
        finally:
            process.kill()


@dataclass
class Talk:
    """One conversation."""

    server: Server
    path: str = field(default_factory=lambda: f"talk/{uuid.uuid4()}")
    state: dict[str, Any] = field(default_factory=lambda: {"version": 0, "turns": [], "revision": None})

    def attempt(self, **action: Any) -> tuple[int, Any]:
        status, body = self.server.send(
            "POST", f"{self.path}?seen={self.state['version']}", json.dumps(action).encode()
        )
        reply = json.loads(body)
        if "version" in reply:
            self.state = reply
        return status, reply

    def act(self, **action: Any) -> Any:
        status, reply = self.attempt(**action)
        assert status == 200, reply
        return reply

    def open(self, spec: dict[str, Any]) -> tuple[int, Any]:
        return self.attempt(action="open", spec=spec, **{"from": "a check"})

    def get(self, part: str) -> bytes:
        """Part of the result on show."""
        status, body = self.server.send("GET", f"{self.path}/{self.state['revision']}/{part}")
        assert status == 200, (part, self.state["turns"][-1:])
        return body


def frame(bays: int, stories: int, load: float = 5, **further: Any) -> dict[str, Any]:
    """A square building of 6 m bays, with `load` kPa on every floor."""
    grid = [f"{6 * line} m" for line in range(bays + 1)]
    return {
        "kind": "frame",
        "grid_x": grid,
        "grid_y": grid,
        "stories": [[stories] * bays] * bays,
        "story_heights": ["3.5 m"] * stories,
        "columns": {"width": "800 mm", "depth": "800 mm"},
        "girders": {"width": "300 mm", "depth": "600 mm"},
        "slab": {"thickness": "150 mm"},
        "loads": [{"type": "area", "value": f"{load} kPa", "case": "live"}],
    } | further


def slow_frame() -> dict[str, Any]:
    """A building that takes many seconds to solve."""
    return frame(
        8, 16, p_delta=True, combinations=[{"name": f"C{n}", "factors": {"live": n / 40}} for n in range(1, 61)]
    )


def vertical_reaction(results: bytes) -> float:
    return sum(joint["reaction"][2] for joint in json.loads(results)["cases"]["total"]["joints"] if "reaction" in joint)
