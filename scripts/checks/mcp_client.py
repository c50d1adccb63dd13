#!/usr/bin/env python3
"""List and call each tool of `corbel mcp` with the official Python client.

usage: mcp_client.py CORBEL
"""

import asyncio
import json
import math
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import ezdxf
from _served import frame, slow_frame, vertical_reaction
from jsonschema import Draft202012Validator

from mcp import Client, MCPError, StdioServerParameters

BEAM = {"kind": "rc_beam", "width": "300 mm", "depth": "600 mm", "bottom": [{"count": 3, "bar": "20 mm"}], "name": "B1"}


async def exercise(client: Client, out: Path) -> None:
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    called = set()

    async def call(name: str, status: str = "done", **arguments: Any) -> Any:
        called.add(name)
        result = await client.call_tool(name, arguments)
        answer = result.structured_content
        assert (answer["status"], result.is_error) == (status, status != "done"), answer
        assert json.loads(result.content[0].model_dump()["text"]) == answer, "a client that reads only text gets it too"
        if status == "done":
            Draft202012Validator(tools[name].input_schema).validate(arguments)
        return answer

    assert (await call("calc", expression="(24 in - 2 * 40 mm) / 2 to mm"))["result"] == "264.8 mm"
    assert (await call("search", query="w14x90", limit=1))["results"][0]["id"] == "W14X90"
    for spec in [BEAM, frame(1, 1)]:
        validator = Draft202012Validator((await call("schema", kind=spec["kind"]))["schema"])
        assert validator.is_valid(spec) and not validator.is_valid(spec | {"colour": "red"})

    checked = await call("check", spec=BEAM)
    assert checked["checks"] and checked["assumptions"] and not checked["files"]
    examples = (tools["check"].description or "").partition("Examples: ")[2].replace("} {", "}\n{").splitlines()
    assert len(examples) == 3
    for example in examples:
        await call("check", spec=json.loads(example))
    await call("check", "impossible", spec=BEAM | {"bottom": [{"count": 30, "bar": "20 mm"}]})
    assert "colour" in (await call("build", "error", spec=BEAM | {"colour": "red"}))["message"]
    assert "dwg" in (await call("build", "error", spec=BEAM, formats=["dwg"]))["message"]
    assert "out" in (await call("build", "error", spec=BEAM, out="elsewhere"))["message"]
    await call("calc", "error", expression="1 m + 1 kN")
    try:
        await client.call_tool("draw", {})
        raise AssertionError("an unknown tool is an error of the protocol")
    except MCPError as error:
        assert "draw" in str(error)
    assert not out.exists(), "nothing is written until a build succeeds"

    (drawing,) = (await call("build", spec=BEAM | {"save": "../../B1"}, formats=["dxf"]))["files"]
    assert Path(drawing) == out / "001/B1.dxf" and not ezdxf.readfile(drawing).audit().has_errors

    # A build that is cancelled writes nothing, and does not hold up the next.
    slow = asyncio.create_task(client.call_tool("build", {"spec": slow_frame()}))
    await asyncio.sleep(0.3)
    await call("calc", expression="1 + 1")
    assert slow.cancel()
    (results,) = (await call("build", spec=frame(2, 3), formats=["results"]))["files"]
    assert Path(results).parent == out / "002"
    assert math.isclose(vertical_reaction(Path(results).read_bytes()), 5e3 * 3 * 12**2, rel_tol=1e-6)
    assert called == set(tools) == {"build", "check", "search", "calc", "schema"}
    print("Listed and called:", *tools)


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out, environment = Path(folder) / "out", os.environ | {"CORBEL_HOME": f"{folder}/home"}
        async with Client(
            StdioServerParameters(command=sys.argv[1], args=["mcp", "--out", str(out)], env=environment)
        ) as client:
            await exercise(client, out)


if __name__ == "__main__":
    asyncio.run(main())
