#!/usr/bin/env python3
"""Run each sample's pyautocad script and AutoCAD script against stand-ins that record, and compare with its DXF.

usage: section_scripts.py CORBEL

The stand-ins know only the calls and prompts of AutoCAD's documentation that Corbel uses; they are not AutoCAD.
"""

import math
import re
import runpy
import sys
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any
from unittest import mock

import ezdxf
from _sections import SAMPLES, Files, Spec, check_all
from ezdxf.math import Vec2, bulge_3_points

Shape = tuple[str, str, list[float]]  # Its layer, what it is, and its numbers.


def polyline(layer: str, vertices: list[Any], closed: bool) -> Shape:
    return layer, "closed" if closed else "open", [number for vertex in vertices for number in vertex]


def in_dxf(files: Files) -> Iterator[Shape]:
    space: Any = ezdxf.readfile(files["dxf"]).modelspace()
    for entity in space:
        dxf = entity.dxf
        match entity.dxftype():
            case "CIRCLE":
                yield dxf.layer, "circle", [*dxf.center.vec2, dxf.radius]
            case "LINE":
                yield polyline(dxf.layer, [(*dxf.start.vec2, 0), (*dxf.end.vec2, 0)], False)
            case "LEADER":
                yield polyline(dxf.layer, [(p[0], p[1], 0) for p in entity.vertices], False)
            case "LWPOLYLINE":
                yield polyline(dxf.layer, entity.get_points("xyb"), entity.closed)
            case "TEXT":
                yield dxf.layer, decoded(dxf.text.replace("^ ", "^")), [*dxf.insert.vec2, dxf.height]
            case "DIMENSION":
                yield dxf.layer, dxf.text, [*dxf.defpoint2.vec2, *dxf.defpoint3.vec2, *dxf.defpoint.vec2, dxf.angle]


def decoded(text: str) -> str:
    return re.sub(r"\\U\+([0-9A-F]{4})", lambda code: chr(int(code[1], 16)), text)


def in_pyautocad(files: Files) -> Iterator[Shape]:
    made: list[tuple[str, tuple[Any, ...], mock.Mock]] = []

    class Model:
        def __getattr__(self, method: str) -> Any:
            def add(*arguments: Any) -> mock.Mock:
                made.append((method, arguments, mock.Mock()))
                return made[-1][2]

            return add

    acad = mock.MagicMock(model=Model())
    stand_in = SimpleNamespace(Autocad=lambda **_: acad, APoint=lambda x, y: (x, y), aDouble=list)
    with mock.patch.dict(sys.modules, pyautocad=stand_in):
        runpy.run_path(str(files["py"]))
    for method, arguments, entity in made:
        match method, arguments:
            case "AddCircle", (centre, radius):
                yield entity.Layer, "circle", [*centre, radius]
            case "AddLightWeightPolyline", (flat,):
                bulges = dict(call.args for call in entity.SetBulge.call_args_list)
                vertices = [(*flat[2 * i : 2 * i + 2], bulges.get(i, 0)) for i in range(len(flat) // 2)]
                yield polyline(entity.Layer, vertices, entity.Closed)
            case "AddText", (content, at, height):
                yield entity.Layer, decoded(content), [*at, height]
            case "AddDimRotated", (start, end, line, angle):
                yield entity.Layer, entity.TextOverride, [*start, *end, *line, math.degrees(angle)]
            case _:
                assert method == "AddSolid", method


def in_scr(files: Files) -> Iterator[Shape]:
    answers = iter(files["scr"].read_text("ascii").splitlines()[1:])

    def take(count: int) -> list[str]:
        return [next(answers) for _ in range(count)]

    def at(answer: str) -> Vec2:
        return Vec2([float(number) for number in answer.removeprefix("_NON ").split(",")])

    layer = ""
    for command in answers:
        match command:
            case "_.-LAYER":
                layer = take(9)[1]
            case "_.CIRCLE":
                centre, radius = take(2)
                yield layer, "circle", [*at(centre), float(radius)]
            case "_.TEXT":
                start, height, _, content = take(4)
                yield layer, decoded(content), [*at(start), float(height)]
            case "_.DIMLINEAR":
                start, end, _, content, direction, line = take(6)
                yield layer, content, [*at(start), *at(end), *at(line), {"_H": 0, "_V": 90}[direction]]
            case "_.PLINE":
                vertices = [[*at(take(4)[0]), 0.0]]
                while (answer := next(answers)) not in ("", "_C"):
                    if answer == "_A":
                        _, middle, answer, _ = take(4)
                        vertices[-1][2] = bulge_3_points(vertices[-1][:2], at(answer), at(middle))
                    vertices.append([*at(answer), 0.0])
                returned = answer == "_C" and vertices[-1][:2] == vertices[0][:2]
                yield polyline(layer, vertices[:-1] if returned else vertices, answer == "_C")
            case _:
                assert re.fullmatch(r"_\.(-STYLE|SOLID|ZOOM)|DIM[A-Z]+|TEXTEVAL", command), command
                take({"_.-STYLE": 7, "_.SOLID": 5}.get(command, 1))


def faults(_: Spec, files: Files) -> Iterator[str]:
    wanted = list(in_dxf(files))
    for name, shapes in (("pyautocad", in_pyautocad(files)), ("scr", in_scr(files))):
        for want, got in zip(wanted, shapes, strict=True):
            if want[:2] != got[:2] or len(want[2]) != len(got[2]) or math.dist(want[2], got[2]) > 1e-6:
                yield f"{name} draws {got} for {want}"


if __name__ == "__main__":
    sys.exit(check_all(sys.argv[1], SAMPLES, "dxf,scr,pyautocad", faults))
