#!/usr/bin/env python3
"""Compare `corbel build` with OpenSees models made straight from the same specs.

usage: frames_against_opensees.py CORBEL [SEED]
"""

import pathlib
import sys
import tempfile

from frames import buildings, reference


def main(corbel: str, seed: str = "1") -> int:
    agreed = []
    for title, spec in buildings.buildings(int(seed)):
        with tempfile.TemporaryDirectory() as folder:
            results = buildings.build(corbel, spec, pathlib.Path(folder))
        cases = [name for name, case in results["cases"].items() if case["type"] == "case"]
        errors = buildings.errors(reference.solve(spec, cases), results)
        agreed.append(buildings.report(title, errors, {key: buildings.tolerance(spec, key) for key in errors}))
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
