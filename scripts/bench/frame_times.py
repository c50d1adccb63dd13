#!/usr/bin/env python3
"""Time Corbel's frames against other programs, in turn, on this machine.

usage: frame_times.py text|build|modes|solver|memory [SIZE...]     after `cargo build --release --bins --examples`

text    `corbel ask`, whole process, from the words for a 6 x 4 bay, 7-story frame with slabs to its default files
build   `corbel build`, whole process, against OpenSees building and solving one load case
modes   the same with twelve modes, against OpenSees' eigensolver alone
solver  ordering, factoring and solving, against CHOLMOD and MKL PARDISO on Corbel's assembled matrix
memory  the time and peak memory of `corbel build`

`build` and `modes` need openseespy; `solver` needs scipy, pypardiso and scikit-sparse on a tuned BLAS:
micromamba create -n peers -c conda-forge scikit-sparse pypardiso
CORBEL_TARGET names another folder of binaries than target/release.
"""

import json
import os
import pathlib
import random
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np

RELEASE = pathlib.Path(os.environ.get("CORBEL_TARGET", pathlib.Path(__file__).parents[2] / "target" / "release"))
# Bays along X and Y, and stories.
SIZES = {"tiny": (3, 2, 2), "small": (6, 4, 7), "medium": (8, 6, 15), "large": (14, 12, 32)}
REQUEST = (
    "A 7 story concrete frame, 6 bays of 6 m in X by 4 bays of 5 m in Y, story height 3.5 m. Columns 500 x 500 mm, "
    "girders 300 x 600 mm, 150 mm slabs. Floor load 5 kPa, and 10 kN at each joint of the left face."
)


def tower(size: str) -> dict[str, Any]:
    """Uneven bays and stepped roofs, so that neither cells nor floors are all alike."""
    rng, (across, deep, top) = random.Random(1), SIZES[size]

    def grid(bays: int) -> list[str]:
        return [f"{x} m" for x in np.cumsum([0, *rng.choices([5, 6, 6, 7.5], k=bays)])]

    def member(area: float, strong: float, weak: float) -> dict[str, str]:
        inertias = {"I_strong": f"{strong} m^4", "I_weak": f"{weak} m^4", "J": f"{weak} m^4"}
        return {"E": "30 GPa", "A": f"{area} m^2"} | inertias

    steps = [[max(0, i + j - across + 1) for i in range(across)] for j in range(deep)]
    return {
        "kind": "frame",
        "save": "frame",
        "grid_x": grid(across),
        "grid_y": grid(deep),
        "stories": [[max(top - top // 4 * step // 2, top // 2) for step in row] for row in steps],
        "story_heights": ["4.5 m"] + ["3.5 m"] * (top - 1),
        "columns": member(0.3, 0.012, 0.005),
        "girders": member(0.2, 0.007, 0.0015),
        "slab": {"thickness": "150 mm"},
        "self_weight": False,
        "loads": [
            {"type": "area", "value": "5 kPa", "case": "dead"},
            {"type": "lateral", "value": "25 kN", "face": "left"},
        ],
    }


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.3f} s ({min(times):.3f} to {max(times):.3f})"


def run(*arguments: str | pathlib.Path) -> tuple[float, float]:
    """The seconds and gigabytes that a command of Corbel's takes."""
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        command = [RELEASE / "corbel", *arguments, "--out", out]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        assert status == 0
        return time.perf_counter() - started, usage.ru_maxrss / 1e6


def from_text() -> str:
    reading = subprocess.check_output([RELEASE / "corbel", "ask", REQUEST, "--dry-run", "--json"])
    spec = json.loads(reading)["spec"]
    assert spec["stories"] == [[7] * 6] * 4 and "slab" in spec and len(spec["loads"]) == 2, spec
    return spread([run("ask", REQUEST)[0] for _ in range(7)])


def against_opensees(spec: pathlib.Path, modes: bool) -> str:
    import openseespy.opensees as ops

    ours = [run("build", spec)[0] for _ in range(5)]
    export: list[str | pathlib.Path] = ["build", spec, "--out", spec.parent, "--format", "opensees,results"]
    subprocess.run([RELEASE / "corbel", *export], check=True, stdout=subprocess.DEVNULL)
    script = runpy.run_path(str(spec.parent / "frame.opensees.py"))
    model, results = json.loads(script["MODEL"]), json.loads((spec.parent / "frame.results.json").read_text())

    def time_with(system: str) -> float:
        started = time.perf_counter()
        frame = script["Frame"](model, False)
        ops.system(system)
        if modes:
            started = time.perf_counter()
            theirs, expected = 2 * np.pi / ops.eigen(12)[-1] ** 0.5, results["modes"][-1]["period"]
        else:
            theirs = frame.solve(*frame.gather([(case, 1.0) for case in model["cases"]]))["u"][-1, 0]
            expected = results["cases"]["total"]["joints"][-1]["u"][0]
        assert abs(theirs / expected - 1) < 1e-2, (system, theirs, expected)
        return time.perf_counter() - started

    # For modes, UmfPack is several times slower than Mumps, and SparseSYM gives wrong ones.
    systems = ["Mumps"] if modes else ["Mumps", "UmfPack", "SparseSYM"]
    best, system = min((time_with(system), system) for system in systems)
    return f"Corbel {spread(ours)}, OpenSees with {system} {best:.2f} s: {best / statistics.median(ours):.0f}x"


def against_solvers(spec: pathlib.Path) -> str:
    import pypardiso
    import scipy.sparse
    from sksparse import cholmod

    def corbel(*more: pathlib.Path) -> dict[str, float]:
        timing: dict[str, float] = json.loads(
            subprocess.check_output([RELEASE / "examples" / "frame_matrix", spec, *more])
        )
        return timing

    path = spec.with_suffix(".bin")
    equations = corbel(path)["equations"]
    entries = np.fromfile(path, dtype=[("row", "<u4"), ("column", "<u4"), ("value", "<f8")])
    lower = scipy.sparse.csc_matrix((entries["value"], (entries["row"], entries["column"])))
    del entries
    free = np.flatnonzero(lower.diagonal())
    lower = lower[free][:, free].sorted_indices()
    upper, full, load = lower.T.tocsr(), (lower + scipy.sparse.tril(lower, -1).T).tocsc(), np.ones(len(free))

    def pardiso() -> None:
        solver = pypardiso.PyPardisoSolver(mtype=2)
        solver.solve(upper, load)
        solver.free_memory(everything=True)

    peers: dict[str, Callable[[], object]] = {"PARDISO": pardiso}
    for order in ("amd", "metis"):
        peers[f"CHOLMOD, {order}"] = lambda order=order: cholmod.cho_factor(full, order=order).solve(load)  # type: ignore[misc]
    runs = 1 if equations > 500_000 else 3
    ours = [corbel()["seconds"] for _ in range(2 * runs + 1)]
    theirs = {name: [seconds(job) for _ in range(runs)] for name, job in peers.items()}
    ratio = min(map(statistics.median, theirs.values())) / statistics.median(ours)
    peer_times = ", ".join(f"{name} {spread(times)}" for name, times in theirs.items())
    return f"{equations} equations, Corbel {spread(ours)}, {peer_times}: {ratio:.1f}x"


def main(task: str, *sizes: str) -> None:
    tasks: dict[str, tuple[list[str], Callable[[pathlib.Path], str]]] = {
        "text": (["small"], lambda _: from_text()),
        "build": (["small", "medium"], lambda spec: against_opensees(spec, modes=False)),
        "modes": (["medium"], lambda spec: against_opensees(spec, modes=True)),
        "solver": (["small", "medium", "large"], against_solvers),
        "memory": (["small", "medium", "large"], lambda spec: "{:.2f} s, {:.2f} GB".format(*run("build", spec))),
    }
    usual, measure = tasks[task]
    for size in sizes or usual:
        with tempfile.TemporaryDirectory() as folder:
            spec = pathlib.Path(folder, "tower.json")
            spec.write_text(json.dumps(tower(size) | ({"modes": 12} if task == "modes" else {})))
            print(f"{size}: {measure(spec)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
