"""What the checks of sections share: sample and random specs, and a way to build them."""

import json
import pathlib
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from typing import Any

Spec = dict[str, Any]
Files = dict[str, pathlib.Path]

HERE = pathlib.Path(__file__).parent
SAMPLES: list[Spec] = [json.loads(line) for line in (HERE / "sections.jsonl").read_text().splitlines()]
IMPOSSIBLE = 5


def build(corbel: str, spec: Spec, formats: str, folder: pathlib.Path) -> Files | None:
    """The files of `spec` by their endings, or None if it cannot exist."""
    given = folder / "given.json"
    given.write_text(json.dumps(spec))
    command = [corbel, "build", str(given), "--json", "--format", formats, "--out", str(folder / "out")]
    run = subprocess.run(command, check=False, capture_output=True, text=True)
    if run.returncode == IMPOSSIBLE:
        return None
    if run.returncode:
        raise RuntimeError(f"{json.dumps(spec)}: {run.stdout}{run.stderr}")
    return {path.suffix[1:]: path for path in map(pathlib.Path, json.loads(run.stdout)["files"])}


def check_all(corbel: str, specs: Iterable[Spec], formats: str, faults: Callable[[Spec, Files], Iterable[str]]) -> int:
    """Build each spec and print its faults. Returns the exit status."""
    built = failed = 0
    for spec in specs:
        with tempfile.TemporaryDirectory() as folder:
            files = build(corbel, spec, formats, pathlib.Path(folder))
            found = list(faults(spec, files)) if files else ["called impossible"] * (spec in SAMPLES)
        built += files is not None
        failed += bool(found)
        if found:
            print(json.dumps(spec), *found[:5], sep="\n    ")
    print(f"{built} sections built; {failed} with faults")
    return int(failed > 0 or built == 0)


def random_concrete(rng: random.Random) -> Spec:
    """A beam or column, from the ordinary to the cramped."""
    us = rng.random() < 0.5

    def size(low: int, high: int) -> str:
        return f"{rng.randint(low, high)} in" if us else f"{rng.randint(low, high) * 25} mm"

    def bars(low: int, high: int) -> Spec:
        bar = f"#{rng.randint(4, 11)}" if us else f"{rng.choice([12, 16, 20, 25, 32, 40])} mm"
        return {"count": rng.randint(low, high), "bar": bar}

    def layers(low: int, high: int) -> list[Spec]:
        return [
            bars(1, 6) | ({"plus": bars(1, 2)} if rng.random() < 0.2 else {}) for _ in range(rng.randint(low, high))
        ]

    link: Spec = {"bar": f"#{rng.randint(3, 6)}" if us else f"{rng.choice([8, 10, 12, 20])} mm", "spacing": size(3, 12)}
    spec: Spec = {"bends": rng.choice(["wrap", "code"])} | ({"cover": size(1, 3)} if rng.random() < 0.6 else {})
    if rng.random() < 0.35:
        shape = {"diameter": size(10, 48)} if rng.random() < 0.4 else {"width": size(9, 40), "depth": size(9, 40)}
        steel = bars(2, 12)
        link["spiral"] = "diameter" in shape and rng.random() < 0.5
        return spec | shape | {"kind": "rc_column", "bars": steel | {"count": 2 * steel["count"]}, "tie": link}
    spec |= {
        "kind": "rc_beam",
        "width": size(8, 36),
        "depth": size(12, 60),
        "top": layers(0, 2),
        "bottom": layers(1, 3),
    }
    spec["middle"] = [bars(2, 2)] * rng.choice([0, 0, 1, 4])
    if rng.random() < 0.9:
        spec["stirrup"] = link | {"legs": rng.choice([2, 2, 2, 3, 4, 5, 6])}
    if rng.random() < 0.35:
        spec["flange"] = {"width": size(37, 90), "thickness": size(3, 9), "side": rng.choice(["both", "left", "right"])}
    return spec


def random_catalog(rng: random.Random) -> Spec:
    """Any steel or precast shape."""
    catalogs = HERE.parent.parent / "knowledge" / "catalogs"
    if rng.random() < 0.3:
        shape = json.loads(rng.choice((catalogs / "precast.jsonl").read_text().splitlines()))
        strands = rng.randint(0, sum(len(row["x"]) for row in shape["rows"]))
        return {"kind": "precast", "section": shape["name"], "strands": strands}
    return {"kind": "steel", "section": rng.choice((catalogs / "steel.csv").read_text().splitlines()[1:]).split(",")[0]}
