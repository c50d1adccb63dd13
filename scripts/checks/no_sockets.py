#!/usr/bin/env python3
"""Run every command under strace, and check that none opens a socket but `serve`, which only listens on loopback.

usage: no_sockets.py CORBEL

The quick model is pulled first, untraced, if CORBEL_HOME lacks it.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from _served import frame

SAMPLES = Path(__file__).parents[2] / "docs/samples"
STRACE = ["strace", "--follow-forks", "--seccomp-bpf", "-qq", "--trace=%network", "--signal=none", "--output=calls"]
REQUEST = "300x600 beam, 3H20 bottom, 2H16 top, H10 links at 200"
CLIENT = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}
MCP: list[dict[str, object]] = [
    {"id": 1, "method": "initialize", "params": CLIENT},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "stirrup hook"}}},
    {"id": 3, "method": "tools/call", "params": {"name": "build", "arguments": {"spec": frame(1, 1)}}},
]
# The home, the arguments, standard input and the exit code. "far" is empty until the bundle is imported.
RUNS: list[tuple[str, list[str], str, int]] = [
    ("near", ["model", "pull", "quick"], "", 0),
    ("near", ["model", "export", "models.tar", "--only", "quick"], "", 0),
    ("far", ["ask", REQUEST, "--offline"], "", 1),
    ("far", ["model", "pull", "--offline"], "", 1),
    ("far", ["build", "-", "--format", "s2k,results,html,csv,opensees,e2k"], json.dumps(frame(1, 1)), 0),
    ("far", ["schedule", str(SAMPLES / "beams.csv")], "", 0),
    ("far", ["model", "import", "models.tar"], "", 0),
    ("far", ["model", "list"], "", 0),
    ("far", ["ask", REQUEST, "--format", "dxf,svg,pdf,png,scr"], "", 0),
    ("far", ["chat"], f"{REQUEST}\nmake it 700 deep\n", 0),
    ("far", ["knowledge", "add", str(SAMPLES / "notes.md")], "", 0),
    ("far", ["knowledge", "list"], "", 0),
    ("far", ["search", "stirrup hook"], "", 0),
    ("far", ["knowledge", "remove", "notes.md"], "", 0),
    ("far", ["mcp"], "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in MCP), 0),
    ("far", ["doctor"], "", 0),
    ("far", ["schema"], "", 0),
    ("far", ["completions", "bash"], "", 0),
    ("far", ["help"], "", 0),
]


def serve(corbel: str, folder: Path) -> None:
    """This also shows that the trace does see sockets."""
    command = [*STRACE, corbel, "serve"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            assert process.stdout and any(line.startswith("http") for line in process.stdout)
        finally:
            os.killpg(process.pid, signal.SIGTERM)
    calls = (folder / "calls").read_text()
    assert re.findall(r"bind\(.*inet_addr\((.*?)\)", calls) == ['"127.0.0.1"'] and "connect(" not in calls, calls


def main() -> None:
    corbel = str(Path(sys.argv[1]).resolve())
    subprocess.run([corbel, "model", "pull", "quick"], check=True, stdout=subprocess.DEVNULL)
    listed = subprocess.check_output([corbel, "--help"], text=True).partition("Commands:")[2].partition("\n\n")[0]
    commands = set(re.findall(r"^  (\w+)", listed, re.MULTILINE))
    assert commands == {arguments[0] for _, arguments, _, _ in RUNS} | {"serve"}, "each command needs a run"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        homes = {"near": dict(os.environ), "far": os.environ | {"CORBEL_HOME": f"{name}/far", "CORBEL_SHARED": ""}}
        for home, arguments, given, code in RUNS:
            command = [*STRACE, corbel, *arguments]
            run = subprocess.run(
                command, cwd=folder, env=homes[home], input=given, text=True, capture_output=True, check=False
            )
            assert run.returncode == code, (arguments, run.stdout, run.stderr)
            assert arguments != ["mcp"] or run.stdout.count('"isError":false') == 2, run.stdout
            calls = (folder / "calls").read_text()
            assert not calls, (arguments, calls)
        serve(corbel, folder)
    print(f"{len(RUNS)} runs of {len(commands) - 1} commands made no network call; serve bound only 127.0.0.1")


if __name__ == "__main__":
    main()
