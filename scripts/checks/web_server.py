#!/usr/bin/env python3
"""Check `corbel serve` over HTTP: its guards and limits, cancelling, and 200 requests from 8 clients at once.

usage: web_server.py CORBEL [ROUNDS]

Each of the ROUNDS (2 by default) is 200 requests. Memory is read from /proc, so this needs Linux.
"""

import io
import json
import math
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from _served import Server, Talk, frame, serving, slow_frame, vertical_reaction

CLIENTS, EACH = 8, 25
STEEL = {"kind": "steel", "section": "W14X90"}


def guards(server: Server) -> None:
    port = urlsplit(server.address).port
    sockets = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
    listening = [row[1] for row in sockets if row[3] == "0A" and row[1].endswith(f":{port:04X}")]
    assert listening == [f"0100007F:{port:04X}"], listening

    talk = Talk(server)
    assert talk.open(STEEL)[0] == 200
    assert server.send("GET", "")[0] == 200
    assert server.send("GET", "/")[0] == server.send("GET", f"/{'0' * 32}/{talk.path}")[0] == 403
    assert server.send("GET", "", Host=f"other.invalid:{port}")[0] == 403
    assert server.send("POST", f"{talk.path}?seen=1", b'{"action": "undo"}', Origin="http://other.invalid")[0] == 403
    for name in ["../Cargo.toml", "..%2FCargo.toml", "Cargo.toml", "W14X90.pdf"]:
        assert server.send("GET", name)[0] == server.send("GET", f"{talk.path}/1/files/{name}")[0] == 404, name
    assert server.send("GET", f"{Talk(server).path}/1/files/W14X90.dxf")[0] == 404

    for body, status in [(b"{", 400), (b" " * (2**20 + 1), 413), (b'{"action": "say", "text": " "}', 422)]:
        assert server.send("POST", f"{talk.path}?seen=1", body)[0] == status, body[:40]
    assert Talk(server, talk.path).attempt(action="undo")[0] == 409, "a tab that is behind cannot act"
    assert json.loads(server.send("GET", talk.path)[1]) == talk.state, "no refusal changes anything"
    archive = zipfile.ZipFile(io.BytesIO(talk.get(f"files/{talk.act(action='export', format=None)['name']}")))
    assert archive.read("W14X90.dxf") == talk.get("files/W14X90.dxf")


def queue_and_cancel(server: Server) -> None:
    """One long solve and 15 waiting behind it fill the queue. The page still answers, and each can be cancelled."""
    talks = [Talk(server) for _ in range(16)]
    talks[0].open(STEEL)

    def await_step(talk: Talk, *steps: str) -> None:
        for _ in range(3000):
            if (json.loads(server.send("GET", f"{talk.path}/task")[1]) or {}).get("step", "").startswith(steps):
                return
            time.sleep(0.01)
        raise AssertionError(f"no step {steps}")

    with ThreadPoolExecutor(len(talks)) as pool:
        replies = [pool.submit(talks[0].open, slow_frame())]
        await_step(talks[0], "Meshing", "Factor", "Solving", "Combining")
        assert Talk(server).open(STEEL)[0] == 200, "a section does not wait for a frame"
        replies += [pool.submit(talk.open, frame(1, 1)) for talk in talks[1:]]
        for talk in talks[1:]:
            await_step(talk, "Waiting")
        assert Talk(server).open(STEEL)[0] == 429
        assert talks[0].get("files/W14X90.dxf")
        for talk in reversed(talks):
            assert server.send("DELETE", f"{talk.path}/task") == (200, b"true")
        assert all("Cancelled" in reply.result()[1]["message"] for reply in replies)
    assert json.loads(server.send("GET", talks[0].path)[1]) == talks[0].state
    assert talks[0].open(frame(1, 1))[0] == 200


def client(server: Server, number: int) -> None:
    """Sections in words and frames as specs, each with figures that no other request has."""
    for turn in range(EACH):
        talk, width, depth = Talk(server), 300 + 25 * number, 600 + 10 * turn
        if turn % 5 == 4:
            load = 1 + number + turn / 100
            talk.open(frame(2, 2, load, name="F"))
            assert math.isclose(
                vertical_reaction(talk.get("files/F.results.json")), 1e3 * load * 2 * 12**2, rel_tol=1e-6
            )
        else:
            talk.act(action="say", text=f"Beam {width} mm wide and {depth} mm deep with 3 bottom bars of 20 mm")
            view = json.loads(talk.get("view"))
            spec = json.loads(talk.get(f"files/{view['stem']}.spec.json"))
            assert (spec["width"], spec["depth"]) == (f"{width} mm", f"{depth} mm"), spec
            assert f"{width} × {depth}" in talk.get(f"files/{view['stem']}.svg").decode()


def megabytes(server: Server) -> float:
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def load(server: Server, rounds: int) -> None:
    memory = [megabytes(server)]
    for _ in range(rounds):
        began = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(client, [server] * CLIENTS, range(CLIENTS)))
        memory.append(megabytes(server))
        print(f"{CLIENTS * EACH} right answers to {CLIENTS} clients in {time.perf_counter() - began:.1f} s")
    print("Resident MB at the start and after each round:", *(f"{it:.0f}" for it in memory))
    # The first round maps the model and fills the 64 conversations that are kept.
    assert memory[-1] < 1.1 * memory[1]


def main() -> None:
    with serving(sys.argv[1]) as server:
        guards(server)
        load(server, int(sys.argv[2]) if sys.argv[2:] else 2)
        queue_and_cancel(server)
    print("Guards, limits and cancelling hold")


if __name__ == "__main__":
    main()
