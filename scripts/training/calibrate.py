"""Reads labelled requests with the quantized model, lists the misses, and scores each level of caution.

usage: calibrate.py REQUESTS.jsonl...

This leaves out the fit check, so a request labelled `impossible` is right wherever it is read at all.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import corpus
from meaning import verdict


def judged(case: corpus.Json, seen: corpus.Json, result: Any) -> str:
    read = not isinstance(result, str)
    status = "declined" if seen["intent"] in ("other", "several") else "done" if read else "question"
    return verdict(case | {"status": case["status"].replace("impossible", "done")}, status, result, seen["unused"])


def main() -> None:
    cases = [json.loads(line) for path in sys.argv[1:] for line in Path(path).read_text("utf-8").splitlines()]
    given = [corpus.Case(case["id"], "other", case["text"], case.get("from")) for case in cases]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for case, seen in zip(cases, corpus.through_corbel(given, "read")[1], strict=True):
        found = judged(case, seen, seen["result"])
        totals[case["group"]][found.split()[0]] += 1
        for level, result in seen["swept"].items():
            totals[f"caution {level}"][judged(case, seen, result).split()[0]] += 1
        if found != "right":
            said = seen["result"] if isinstance(seen["result"], str) else ""
            print(f"{case['id']} {case['status']} [{seen['intent']}] {found} {said}\n    {seen['marked']!r}")
            print(f"    {'; '.join(seen['doubted'])}")
    for name, counts in sorted(totals.items()):
        print(f"{name:20} {counts['right']:4} right {counts['asked']:4} asked {counts['silent']:4} silent")


if __name__ == "__main__":
    main()
