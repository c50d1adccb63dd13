#!/usr/bin/env python3
"""Check with an independent validator that the published schema accepts what Corbel writes, and little else.

usage: spec_schema.py CORBEL
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[2]


def main() -> int:
    schema = json.loads((ROOT / "docs/spec.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    lines = [line for path in (ROOT / "knowledge/examples").glob("*.md") for line in path.read_text().splitlines()]
    specs = [line.removeprefix("Spec: ") for line in lines if line.startswith("Spec: ")]
    failed = 0
    for spec in specs:
        with tempfile.TemporaryDirectory() as out:
            command = [sys.argv[1], "build", "-", "--format", "spec", "--out", out]
            subprocess.run(command, input=spec, text=True, check=True, stdout=subprocess.DEVNULL)
            written = json.loads(next(Path(out).iterdir()).read_text())
        verdicts = [validator.is_valid(one) for one in (json.loads(spec), written, written | {"colour": "red"})]
        if verdicts != [True, True, False]:
            failed += 1
            print(verdicts, spec)
    print(f"{len(specs) - failed} passed, {failed} failed")
    return int(failed > 0 or not specs)


if __name__ == "__main__":
    sys.exit(main())
