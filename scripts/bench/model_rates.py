#!/usr/bin/env python3
"""Compare Corbel's prompt and generation rates with llama.cpp's, on the same weights and threads.

usage: model_rates.py smollm2-135m|smollm3-3b [--repeats 5] [--profile release]

The model is fetched into Corbel's home if it is not there, and rewritten in llama.cpp's layout for the peer. Without
scripts/requirements-bench.txt, Corbel is measured alone. CORBEL_KERNELS=avx2 holds Corbel to AVX2.
"""

import argparse
import importlib.util
import os
import pathlib
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

WORK = [("prompt", 64), ("prompt", 512), ("generate", 32)]
THREADS = len(os.sched_getaffinity(0))


def read_bandwidth() -> float:
    """Bytes a second that all the threads together read from memory."""
    parts: list[np.ndarray] = [np.ones(2**27 // THREADS, dtype=np.uint64) for _ in range(THREADS)]
    rates = []
    with ThreadPoolExecutor(THREADS) as pool:
        for _ in range(5):
            started = time.perf_counter()
            list(pool.map(np.max, parts))
            rates.append(2**30 / (time.perf_counter() - started))
    return max(rates)


def compare(corbel: "subprocess.Popen[str]", repeats: int, scratch: pathlib.Path) -> None:
    def answer(line: str = "") -> str:
        assert corbel.stdin and corbel.stdout
        print(line, end="", file=corbel.stdin, flush=True)
        if not (reply := corbel.stdout.readline()):
            raise SystemExit("Corbel's side of the benchmark failed.")
        return reply.strip()

    prepared, peer = pathlib.Path(answer()), None
    if importlib.util.find_spec("llama_cpp"):
        from _llama import LlamaCpp, write_plain

        write_plain(prepared, scratch / "plain.gguf")
        peer = LlamaCpp(scratch / "plain.gguf")
        peer.run(8, 0)
    answer("prompt 8\n")
    bandwidth = read_bandwidth()
    for work, count in WORK:
        rates, peers, same = [], [], True
        for _ in range(repeats):
            ours, token = answer(f"{work} {count}\n").split()
            rates.append(float(ours))
            if peer:
                seconds, theirs = peer.run(count, 0) if work == "prompt" else peer.run(0, count)
                peers.append(count / seconds)
                same &= theirs == int(token)
        rate = statistics.median(rates)
        line = f"{work} {count}: Corbel {rate:.1f} tokens/s ({min(rates):.1f} to {max(rates):.1f})"
        if work == "generate":
            line += f", {rate * prepared.stat().st_size / bandwidth:.0%} of {bandwidth / 1e9:.0f} GB/s"
        if ratios := [a / b for a, b in zip(rates, peers)]:
            line += f"; llama.cpp {statistics.median(peers):.1f}, {statistics.median(ratios):.2f}x "
            line += f"({min(ratios):.2f} to {max(ratios):.2f}), {'same' if same else 'ANOTHER'} next token"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=["smollm2-135m", "smollm3-3b"])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--profile", default="release", help="Cargo's profile")
    args = parser.parse_args()
    command = ["cargo", "bench", "--quiet", "--profile", args.profile, "--bench", "model_rates", "--", args.model]
    here, pipe = pathlib.Path(__file__).parent, subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(command, cwd=here, stdin=pipe, stdout=pipe, text=True) as corbel,
    ):
        compare(corbel, args.repeats, pathlib.Path(scratch))


if __name__ == "__main__":
    main()
