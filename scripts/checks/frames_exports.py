#!/usr/bin/env python3
"""Solve each hand-off file in OpenSees, from that file alone, and compare with Corbel's results.

usage: frames_exports.py CORBEL [SEED]

The OpenSeesPy script is run as a user would run it. The .s2k and .e2k are parsed here and solved by the script's
functions. Every table and field name in the .s2k must be one seen in files that SAP2000 wrote.
"""

import json
import pathlib
import runpy
import subprocess
import sys
import tempfile
from typing import Any

import numpy as np
from frames import buildings, readers
from frames.buildings import Json

SEEN = json.loads((pathlib.Path(__file__).parent / "frames" / "sap2000-names.json").read_text())
TABULATED = 1e-3  # A code's spectrum is exported as a table of straight lines.
WALL_P_DELTA = 2e-2  # The script leaves out the walls' own P-Delta effect, and says so.


def unseen_names(text: str) -> set[str]:
    tables = readers.s2k_tables(text).items()
    return {
        f"{table}: {key}"
        for table, rows in tables
        for row in rows
        for key in row
        if key not in SEEN.get(table, "").split()
    }


def lump_masses(model: Json, script: dict[str, Any]) -> None:
    """As ETABS does: the mass source's loads, shared between each element's ends by statics."""
    frame = script["Frame"](model | {"cases": [model["mass_source"]]}, False)
    nodal, ramps = frame.gather([(model["mass_source"], 1.0)])
    weights = -nodal[: len(model["nodes"]), 2]
    for member, loads in zip(model["members"], ramps):
        distances = np.linalg.norm(
            [frame.points[node] - frame.points[member["nodes"][0]] for node in member["nodes"]], axis=1
        )
        for along, value in loads:
            cuts = np.unique(np.clip([*along, *distances / distances[-1]], *along))
            for node, hat in zip(member["nodes"], np.eye(len(distances))):
                # Simpson's rule is exact for a linear load times a linear share.
                for points, weight in ((cuts[:-1], 1), ((cuts[:-1] + cuts[1:]) / 2, 4), (cuts[1:], 1)):
                    share = np.interp(points, distances / distances[-1], hat) * np.interp(points, along, value)
                    weights[node] += weight / 6 * distances[-1] * share @ np.diff(cuts)
    weights[[support["node"] for support in model["supports"]]] = 0
    model["masses"] = np.outer(weights / readers.G, model["mass_axes"])


def check(title: str, corbel: str, spec: Json, folder: pathlib.Path) -> bool:
    results = buildings.build(corbel, spec, folder, "results,s2k,e2k,opensees,json")
    path, s2k = folder / "frame.opensees.py", (folder / "frame.s2k").read_text(encoding="ascii")
    script = runpy.run_path(str(path))
    assert json.loads(script["MODEL"]) == json.loads((folder / "frame.json").read_text(encoding="utf-8"))
    assert not unseen_names(s2k), unseen_names(s2k)
    etabs = readers.read_e2k((folder / "frame.e2k").read_text(encoding="ascii"))
    if etabs["modes"]:
        lump_masses(etabs, script)
    run = subprocess.run([sys.executable, path], check=True, capture_output=True)
    solved = {
        "script": json.loads(run.stdout),
        "s2k": script["analyse"](readers.read_s2k(s2k)),
        "e2k": script["analyse"](etabs),
    }
    agreed = []
    for name, theirs in solved.items():
        assert theirs["cases"].keys() == results["cases"].keys(), name
        errors = buildings.errors(theirs, results)
        least = WALL_P_DELTA * (spec.keys() >= {"walls", "p_delta"})
        limits = {key: max(buildings.tolerance(spec, key), least, TABULATED * ("spectrum" in key)) for key in errors}
        agreed.append(buildings.report(f"{title}, {name}", errors, limits))
    return all(agreed)


def main(corbel: str, seed: str = "1") -> int:
    agreed = []
    for number, (title, spec) in enumerate(buildings.buildings(int(seed))):
        if number % 2:
            spec["grid_x"] = [f"{float(line.split()[0]) * 3} ft" for line in spec["grid_x"]]
        with tempfile.TemporaryDirectory() as folder:
            agreed.append(check(title, corbel, spec, pathlib.Path(folder)))
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
