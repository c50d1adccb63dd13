"""Generated buildings that between them use every key of a frame spec, and comparing their results."""

import itertools
import json
import pathlib
import random
import subprocess
from collections.abc import Iterator
from typing import Any

import numpy as np

Json = dict[str, Any]


def general(width: float, depth: float) -> Json:
    return {
        "E": "30 GPa",
        "density": "2500 kg/m^3",
        "A": f"{width * depth} m^2",
        "I_strong": f"{width * depth**3 / 12} m^4",
        "I_weak": f"{depth * width**3 / 12} m^4",
        "J": f"{0.2 * depth * width**3} m^4",
    }


def shaped(width: float, depth: float) -> Json:
    return {"E": "30 GPa", "density": "2500 kg/m^3", "width": f"{width} m", "depth": f"{depth} m"}


def skeleton(rng: random.Random, bays: int = 3, rows: int = 2, top: int = 4) -> Json:
    """An uneven grid with a set-back or a void in its north-east cell."""

    def grid(count: int) -> list[str]:
        return [f"{x} m" for x in (0, *itertools.accumulate(rng.choice([4.5, 5, 6, 7.5]) for _ in range(count)))]

    stories = [[top] * bays for _ in range(max(rows, 1))]
    stories[-1][-1] = rng.randint(0, top - 1)
    return {
        "kind": "frame",
        "grid_x": grid(bays),
        "grid_y": grid(rows),
        "stories": stories,
        "story_heights": [f"{rng.choice([3, 3.5, 4.2])} m" for _ in range(top)],
        "columns": general(0.4, rng.choice([0.5, 0.6])),
        "girders": general(0.3, rng.choice([0.5, 0.65])),
    }


def buildings(seed: int) -> Iterator[tuple[str, Json]]:
    rng = random.Random(seed)
    groups = [
        {"part": "columns", "where": {"stories": "3-4"}, "member": general(0.35, 0.45)},
        {"part": "columns", "where": {"x": "B"}, "rotation": rng.choice([90, 30, -60])},
        {"part": "girders", "where": {"position": "perimeter", "along": "x"}, "member": general(0.3, 0.8)},
        {"part": "girders", "where": {"position": "interior"}, "releases": rng.choice(["start", "end", "both"])},
        {"part": "girders", "stiffness": 0.5},
        {"part": "supports", "where": {"x": "A, C", "y": "1"}, "support": "pinned"},
    ]
    braces = [
        {"type": "x", "where": {"x": "A-B", "y": "1"}, "member": general(0.1, 0.15)},
        {"type": "chevron", "where": {"x": "A", "y": "1-2", "stories": "1-3"}, "member": general(0.12, 0.15)},
        {"type": "diagonal", "where": {"x": "A-B", "y": "3"}, "member": general(0.1, 0.15)},
        {"type": "reverse_diagonal", "where": {"x": "C", "y": "1-2"}, "member": general(0.1, 0.15)},
    ]
    dead = [{"type": "self_weight", "case": "dead"}, {"type": "line", "value": "12 kN/m", "case": "dead"}]
    wind = {"type": "wind", "value": "1.1 kPa", "face": rng.choice(["left", "right", "front", "back"])}
    push = {"type": "lateral", "value": "60 kN", "face": "left", "per": "story", "case": "wind"}
    loads = [
        *dead,
        wind,
        {"type": "cladding", "pressure": "1.5 kPa"},
        {"type": "area", "value": "3 kPa", "span": "y", "case": "live", "where": {"stories": "1-2", "x": "A-C"}},
        {"type": "point", "value": "40 kN", "where": {"x": "B", "y": "2"}, "case": "snow"},
        {"type": "base_shear", "value": "400 kN", "face": "front", "exponent": 1.5},
    ]
    asce = {"modes": 6, "spectrum": {"code": "ASCE7", "SDS": 1.0, "SD1": 0.4, "R": 6, "TL": 4}}
    eurocode = {"modes": 5, "spectrum": {"code": "EN1998", "ag": 0.25, "ground": "C", "q": 3}}
    table = {"modes": 2, "spectrum": {"table": [[0, 0.3], [0.3, 0.8], [5, 0.05]], "damping": 0.02, "scale": 1.2}}
    strength = {"combinations": [{"name": "ULS \"1\" = é'''", "factors": {"dead": 1.2, "wind": 1.5}}]}
    mass = {"mass": {"loads": {"dead": 1, "live": 0.25}}}
    diaphragms = {"rigid_diaphragms": True}
    area = {"type": "area", "value": "4 kPa", "case": "dead"}
    concrete = {"thickness": "0.2 m", "E": "28 GPa", "density": "2400 kg/m^3"}
    walls = [concrete | {"where": {"x": "A-B", "y": "1-2"}, "stiffness": 0.7}]

    yield "groups, braces and loads", skeleton(rng) | {"groups": groups, "braces": braces, "loads": loads} | asce | mass
    yield "diaphragms", skeleton(rng) | {"groups": groups, "loads": loads} | diaphragms | eurocode | strength
    yield "two-way spans", skeleton(rng) | {"loads": [area, push], "modes": 4, "mass": {"vertical": True}}
    members = {"columns": shaped(0.4, 0.9), "girders": shaped(0.3, 0.9)}
    yield "shear deformation", skeleton(rng) | members | {"loads": [*dead, push], "supports": "pinned"}
    plane = {"loads": [*dead, push], "braces": [{**braces[0], "type": "chevron"}], "groups": groups[:1]}
    yield "plane", skeleton(rng, rows=0) | plane | table
    slabs = [{"part": "slabs", "where": {"stories": "1"}, "thickness": "0.25 m"}, {"part": "slabs", "stiffness": 0.5}]
    floors = {"slab": concrete, "groups": slabs, "loads": [*dead, area, wind]}
    yield "slabs", skeleton(rng, top=3) | floors | diaphragms | {"braces": braces[1:2]}
    yield "slabs and a core", skeleton(rng, top=3) | floors | {"walls": walls} | asce
    # The mass bends no column: OpenSees would add the modal axial force times that bending, as no linear mode does.
    heavy = [dead[0], dead[1] | {"case": "live"}, {"type": "point", "value": "90 kN", "where": {}, "case": "dead"}]
    slender = {"columns": general(0.3, 0.3), "loads": [*heavy, push], "p_delta": True}
    yield "P-Delta", skeleton(rng) | slender | strength | table
    wall = [concrete | {"where": {"x": "A-B", "y": "1"}}]
    # The push is small, since ShellNLDKGQ also stretches as it sways, which P-Delta leaves out.
    across = {"loads": [*heavy, push | {"face": "front", "value": "6 kN"}]}
    yield "P-Delta with a wall", skeleton(rng, 2, 1, 3) | slender | across | diaphragms | {"walls": wall} | strength


def lone_core(seed: int) -> Json:
    """A core that carries the sway alone, so that its results do not hang on how girders are fixed into it."""
    rng = random.Random(seed)
    return skeleton(rng, 2, 2) | {
        "columns": general(0.15, 0.15),
        "groups": [{"part": "girders", "releases": "both"}],
        "walls": [{"where": {"x": "A-B", "y": "1-2"}, "thickness": "0.2 m", "E": "28 GPa", "density": "2400 kg/m^3"}],
        "rigid_diaphragms": True,
        "loads": [
            {"type": "self_weight", "case": "dead"},
            {"type": "wind", "value": "1.1 kPa", "face": rng.choice(["left", "right", "front", "back"])},
        ],
    }


def tolerance(spec: Json, result: str) -> float:
    """Bare linear frames are exact. OpenSees' shells and its P-Delta are other approximations than Corbel's.

    Where a girder meets a wall, forces depend on the membrane's drilling stiffness, on which OpenSees' own shells
    differ from each other by as much as they do from Corbel's.
    """
    if "walls" in spec and result.endswith(("turn", "moment")):
        return 0.2
    if "walls" in spec and result.endswith(("pier", "support", "force")):
        return 0.1
    return 1e-2 if spec.keys() & {"slab", "walls", "p_delta"} else 1e-6


def build(corbel: str, spec: Json, folder: pathlib.Path, formats: str = "results") -> Json:
    """Builds into `folder` as frame.*, and returns the results."""
    path = folder / "input.json"
    path.write_text(json.dumps(spec | {"save": "frame"}))
    command = [corbel, "build", str(path), "--out", str(folder), "--force", "--format", formats]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    results: Json = json.loads((folder / "frame.results.json").read_text(encoding="utf-8"))
    return results


def responses(case: Json) -> dict[str, dict[object, list[float]]]:
    """Each kind of result, keyed by place."""

    def place(*points: list[float]) -> object:
        return tuple(round(x, 4) for point in points for x in point)

    table: dict[str, dict[object, list[float]]] = {}
    for joint in case["joints"]:
        for name, field, start in (("move", "u", 0), ("turn", "u", 3), ("support", "reaction", 0)):
            if field in joint:
                table.setdefault(name, {})[place(joint["at"])] = joint[field][start : start + 3]
    for member in case.get("members", []):
        for name, forces in (("force", ("P", "V2", "V3")), ("moment", ("T", "M2", "M3"))):
            values = [member[end][force] for end in ("start", "end") for force in forces]
            table.setdefault(name, {})[place(member["from"], member["to"])] = values
    for pier in case.get("piers", []):
        # Under gravity a pier's moment is a small remainder, so it is judged beside its force at a lever of 1 m.
        table.setdefault("pier", {})[pier["story"]] = pier["force"]
    return table


def errors(reference: Json, results: Json) -> dict[str, float]:
    """For each case and kind of result that `reference` has: the largest difference, as a share of the peak."""
    found = {}
    for name, case in reference["cases"].items():
        ours = responses(results["cases"][name])
        for kind, values in responses(case).items():
            expected, got = np.array(list(values.values())), np.array([ours[kind][key] for key in values])
            negligible = 1e-9 if kind in ("move", "turn") else 1.0
            found[f"{name}: {kind}"] = float(np.abs(got - expected).max() / max(np.abs(expected).max(), negligible))
    for number, (theirs, mode) in enumerate(zip(reference["modes"], results.get("modes", []), strict=True), 1):
        found[f"period {number}"] = abs(mode["period"] / theirs["period"] - 1)
    return found


def report(title: str, found: dict[str, float], limits: dict[str, float]) -> bool:
    """Prints the worst result under each limit."""
    for limit in sorted(set(limits.values())):
        name = max((key for key in found if limits[key] == limit), key=lambda key: found[key])
        verdict = "ok     " if found[name] <= limit else "DIFFERS"
        print(f"{verdict} {title}: worst {found[name]:.1e} in {name}; the limit is {limit:g}")
    return all(found[key] <= limits[key] for key in found)
