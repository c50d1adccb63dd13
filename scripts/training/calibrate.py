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
from meaning import differences


def verdict(case: corpus.Json, intent: str, result: Any) -> str:
    """`right`, `asked`, or `silent` with what is wrong."""
    read = not isinstance(result, str) and "lookup(" not in str(result)
    status = "declined" if intent in ("other", "several") else "done" if read else "question"
    if "unsupported" in case:
        return "right" if not read or not differences(case["spec"], result) else "silent"
    if status != case["status"].replace("impossible", "done"):
        return "silent" if read else "asked"
    wrong = differences(case["spec"], result) if "spec" in case else []
    wrong = [difference for difference in wrong if not difference.startswith(".name: None")]
    return f"silent {'; '.join(wrong[:4])}" if wrong else "right"


def main() -> None:
    cases = [json.loads(line) for path in sys.argv[1:] for line in Path(path).read_text("utf-8").splitlines()]
    given = [corpus.Case(case["id"], "other", case["text"], case.get("from")) for case in cases]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for case, seen in zip(cases, corpus.through_corbel(given, "read")[1], strict=True):
        found = verdict(case, seen["intent"], seen["result"])
        totals[case["group"]][found.split()[0]] += 1
        for level, result in seen["swept"].items():
            totals[f"caution {level}"][verdict(case, seen["intent"], result).split()[0]] += 1
        if found != "right":
            said = seen["result"] if isinstance(seen["result"], str) else ""
            print(f"{case['id']} {case['status']} [{seen['intent']}] {found} {said}\n    {seen['marked']!r}")
    for name, counts in sorted(totals.items()):
        print(f"{name:20} {counts['right']:4} right {counts['asked']:4} asked {counts['silent']:4} silent")


if __name__ == "__main__":
    main()
