#!/usr/bin/env python3
"""Compare `corbel build` with OpenSees models made straight from the same specs.

usage: frames_against_opensees.py CORBEL [SEED]
"""

import pathlib
import sys
import tempfile

from frames import buildings, reference


def differences(corbel: str, spec: buildings.Json) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        results = buildings.build(corbel, spec, pathlib.Path(folder))
    cases = [name for name, case in results["cases"].items() if case["type"] == "case"]
    return buildings.errors(reference.solve(spec, cases), results)


def main(corbel: str, seed: str = "1") -> int:
    errors = differences(corbel, buildings.lone_core(int(seed)))
    errors = {key: error for key, error in errors.items() if key.endswith(("move", "pier"))}
    agreed = [buildings.report("a lone core", errors, dict.fromkeys(errors, 1e-2))]
    for title, spec in buildings.buildings(int(seed)):
        errors = differences(corbel, spec)
        agreed.append(buildings.report(title, errors, {key: buildings.tolerance(spec, key) for key in errors}))
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
