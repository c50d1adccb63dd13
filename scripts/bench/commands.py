#!/usr/bin/env python3
"""Time `build`, `search` and a 500-row `schedule` as whole commands, from a release build.

usage: commands.py CORBEL
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BEAM = {
    "kind": "rc_beam",
    "width": "14 in",
    "depth": "24 in",
    "stirrup": {"bar": "#4", "spacing": "5 in"},
    "top": [{"count": 4, "bar": "#8"}],
    "bottom": [{"count": 2, "bar": "#4"}],
}


def schedule(rows: int) -> str:
    """A schedule of different beams, each with strengths, so that capacities are computed too."""
    pick = random.Random(1).choice
    lines = ["Mark,b (mm),h (mm),Top bars,Bottom bars,Links,Cover (mm),Concrete,fy"]
    for row in range(rows):
        size = f"{pick(range(350, 650, 25))},{pick(range(500, 1000, 25))}"
        bars = f"{pick([2, 3, 4])}H{pick([16, 20])},{pick([3, 4])}H{pick([20, 25, 32])}{pick(['', ' / 2H20'])}"
        lines.append(f"B{row + 1},{size},{bars},H10 @ {pick([125, 150, 200])},35,C32/40,500")
    return "\n".join(lines)


def main() -> None:
    corbel = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "beam.json").write_text(json.dumps(BEAM))
        Path(folder, "beams.csv").write_text(schedule(500))
        environment = os.environ | {"CORBEL_HOME": f"{folder}/home"}
        for name, arguments, runs in [
            ("build a beam", ["build", "beam.json"], 21),
            ("search, building the index", ["search", "stirrup hook"], 1),
            ("search", ["search", "stirrup hook"], 21),
            ("schedule of 500 beams", ["schedule", "beams.csv"], 3),
        ]:
            seconds = []
            for _ in range(runs):
                started = time.perf_counter()
                subprocess.run([corbel, *arguments], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
                seconds.append(time.perf_counter() - started)
            print(f"{name}: {1000 * statistics.median(seconds):.1f} ms, median of {runs}")


if __name__ == "__main__":
    main()
