#!/usr/bin/env python3
"""Time `corbel ask` as a whole process, with its peak memory, against llama.cpp writing the same spec.

usage: request_times.py CORBEL quick|agent [--repeats N] [--most N] [--trace]

The requests, in requests.jsonl, are model-written and model-labelled, and are not trained on. Those for `agent` need
`corbel model pull agent`. Only a request that is read rightly is timed.

llama.cpp runs the same base model and has every advantage: it is already loaded, has no instructions, grammar or
sampling, and makes no mistake. Without scripts/requirements-bench.txt, Corbel is measured alone.
"""

import argparse
import collections
import functools
import importlib.util
import json
import os
import pathlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

HERE = pathlib.Path(__file__).resolve().parent


def ask(command: list[str], text: str) -> tuple[dict[str, Any], float, float]:
    """The answer, the seconds taken and the peak memory in MB."""
    started = time.perf_counter()
    with subprocess.Popen([*command, text], stdout=subprocess.PIPE) as process:
        assert process.stdout
        answer, usage = json.load(process.stdout), os.wait4(process.pid, 0)[2]
        return answer, time.perf_counter() - started, usage.ru_maxrss / 1024


def verdict(answer: dict[str, Any], gives: dict[str, Any]) -> str:
    if answer["status"] != "done":
        return "asked"

    def inside(value: Any, key: str) -> Any:
        return (dict(enumerate(value)).get(int(key)) if key.isdigit() else value.get(key)) if value else None

    found = {path: functools.reduce(inside, path.split("/"), answer["spec"]) for path in gives}
    return "right" if found == gives else "wrong"


def peer(role: str, profile: str, scratch: pathlib.Path) -> Callable[[str, str], float] | None:
    """What gives llama.cpp's seconds for a request and its spec, if it is installed."""
    if not importlib.util.find_spec("llama_cpp"):
        return None
    from _llama import LlamaCpp, write_plain
    from tokenizers import Tokenizer

    model = json.loads((HERE / "../../models/manifest.json").read_text())[role]
    command = ["cargo", "bench", "--quiet", "--profile", profile, "--bench", "model_rates", "--", role]
    prepared = subprocess.run(command, cwd=HERE, input="", stdout=subprocess.PIPE, text=True, check=True).stdout
    write_plain(pathlib.Path(prepared.strip()), scratch / "plain.gguf")
    llama, tokenizer = LlamaCpp(scratch / "plain.gguf"), Tokenizer.from_pretrained(model["repository"])
    llama.run(8, 0)
    return lambda text, spec: llama.run(len(tokenizer.encode(text).ids), len(tokenizer.encode(spec).ids))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corbel", type=pathlib.Path)
    parser.add_argument("model", choices=["quick", "agent"])
    parser.add_argument("--repeats", type=int, help="runs of each request; 5 for quick and 1 for agent")
    parser.add_argument("--most", type=int, help="take only this many requests")
    parser.add_argument("--trace", action="store_true", help="show each tool call")
    args = parser.parse_args()
    command = [str(args.corbel.resolve()), "ask", "--json", "--dry-run", "--model", args.model]
    cases = map(json.loads, (HERE / "requests.jsonl").read_text().splitlines())
    own = [case for case in cases if case["model"] == args.model][: args.most]
    ask(command, own[0]["text"])  # The first run prepares the model and its fixed prompt.
    verdicts: collections.Counter[str] = collections.Counter()
    timed, kinds = [], collections.defaultdict(list)
    repeats = args.repeats or (5 if args.model == "quick" else 1)
    for case in own:
        answers, seconds, peaks = zip(*(ask(command + ["--trace"] * args.trace, case["text"]) for _ in range(repeats)))
        answer = answers[0]
        verdicts[outcome := verdict(answer, case["gives"])] += 1
        if outcome == "right":
            timed.append((case["text"], answer["spec"], statistics.median(seconds), max(peaks)))
        else:
            print(f"{outcome}: {case['text']}\n  {answer.get('question') or answer.get('spec') or answer}", flush=True)
    # The peer is loaded last, since a child's peak memory counts its parent's.
    with tempfile.TemporaryDirectory() as scratch:
        theirs = peer(args.model, "dev" if args.corbel.parent.name == "debug" else "release", pathlib.Path(scratch))
        for text, spec, ours, peak in timed:
            ratio = theirs(text, json.dumps(spec, separators=(",", ":"))) / ours if theirs else 0
            kinds[spec["kind"]].append((ours, peak, ratio))
    for kind, runs in kinds.items():
        seconds, peaks, ratios = zip(*runs)
        line = f"{kind}: {statistics.median(seconds):.3f} s ({min(seconds):.3f} to {max(seconds):.3f}), {max(peaks):.0f} MB"
        faster = f"; {statistics.median(ratios):.1f}x llama.cpp ({min(ratios):.1f} to {max(ratios):.1f})"
        print(line + faster * bool(theirs))
    print(", ".join(f"{verdicts[name]} {name}" for name in ("right", "asked", "wrong")))


if __name__ == "__main__":
    main()
