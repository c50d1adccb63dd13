"""Lists each request of the corpus whose marked roles do not assemble to its spec.

usage: check.py [FILE...]
"""

import sys
from pathlib import Path

import corpus
from meaning import differences


def fault(case: corpus.Case, seen: corpus.Json) -> str:
    """What is wrong with the assembled result; empty if nothing."""
    if "error" in seen:
        return f"markup: {seen['error']}"
    result = seen["result"]
    if case.spec is None:
        return "" if isinstance(result, str) else "assembles, though it should be a question"
    return f"asks: {result}" if isinstance(result, str) else "; ".join(differences(case.spec, result)[:4])


def main() -> None:
    cases = corpus.load(map(Path, sys.argv[1:]))
    faults = [
        (case, fault(case, seen)) for case, seen in zip(cases, corpus.through_corbel(cases, "check")[1], strict=True)
    ]
    for case, found in faults:
        if found:
            print(f"{case.place} {found}\n    {case.marked!r}")
    print(f"{sum(not found for _, found in faults)} of {len(cases)} requests assemble to their spec")


if __name__ == "__main__":
    main()
