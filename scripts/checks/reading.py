#!/usr/bin/env python3
"""Score `corbel ask`, through the real quick model, on labelled requests that were kept out of training.

usage: reading.py CORBEL [REQUESTS.jsonl [ASK_OPTION...]]
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from meaning import verdict

REQUESTS = Path(__file__).with_name("reading.jsonl")
LEAST_RIGHT, MOST_SILENT = 0.95, 0.005


def ask(corbel: str, case: dict[str, Any], options: list[str]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        earlier = Path(folder, "earlier.json")
        earlier.write_text(json.dumps(case.get("from")))
        command = [corbel, "ask", "-", "--json", "--dry-run", *options] + ["--from", str(earlier)] * ("from" in case)
        run = subprocess.run(command, input=case["text"], capture_output=True, encoding="utf-8", check=False)
    answer: dict[str, Any] = json.loads(run.stdout)
    return answer


def main() -> int:
    corbel, path, options = (
        sys.argv[1],
        Path(sys.argv[2]) if sys.argv[2:] else REQUESTS,
        sys.argv[3:] or ["--model", "quick"],
    )
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        answer = ask(corbel, case, options)
        found = verdict(case, answer["status"], answer["spec"], answer["unused"])
        kind = "change" if "from" in case else case.get("spec", {}).get("kind", "should stop")
        for name in (kind, "total"):
            totals[name][found.split()[0]] += 1
        if found.startswith("silent"):
            print(case["id"], found)
    for name, counts in sorted(totals.items()):
        print(f"{name:12} {counts['right']:4} right {counts['asked']:4} asked {counts['silent']:4} silent")
    total = totals["total"]
    return int(total["right"] < LEAST_RIGHT * total.total() or total["silent"] > MOST_SILENT * total.total())


if __name__ == "__main__":
    sys.exit(main())
