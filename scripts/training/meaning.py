"""Whether two specs mean the same: units converted, defaults and bar prefixes left aside, loads in any order."""

import json
import re
from typing import Any

BASE = {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "in": 0.0254, "ft": 0.3048, "N": 1.0, "kN": 1e3, "MN": 1e6, "Pa": 1.0}
BASE |= {"lb": 4.4482216, "kip": 4448.2216, "kips": 4448.2216, "kPa": 1e3, "MPa": 1e6, "GPa": 1e9, "kg": 9.80665}
BASE |= {"psi": 6894.757, "ksi": 6894757.0, "psf": 47.88026, "ksf": 47880.26, "plf": 14.5939, "klf": 14593.9}
BASE |= {"pcf": 157.0875, "t": 9806.65, "tf": 9806.65, "kgf": 9.80665}
DEFAULTS = {"anchor": "bottom_left", "bends": "wrap", "legs": 2, "spiral": False, "side": "both", "per": "joint"}
DEFAULTS |= {"supports": "fixed", "element": "thin", "mesh": 6, "on": "all", "at": [0, 0], "fill": "symmetric"}


def _si(text: str) -> float | str:
    quantity = re.fullmatch(r"([-+.\de]+) ([A-Za-z]+)(?:\^(\d))?(?:/([a-z]+)(?:\^(\d))?)?", text)
    if not quantity or quantity[2] not in BASE:
        return text
    size = float(quantity[1]) * BASE[quantity[2]] ** int(quantity[3] or 1)
    return float(size / BASE.get(quantity[4], 1.0) ** int(quantity[5] or 1))


def _flat(value: Any, path: str) -> dict[str, Any]:
    key = path.rpartition(".")[2]
    if key == "prefix" or DEFAULTS.get(key) == value:
        return {}
    if key == "loads":
        loads = [{k: v for k, v in load.items() if k != "case" or load["type"] != "self_weight"} for load in value]
        value = sorted(loads, key=lambda load: str(sorted((k, str(v)[:4]) for k, v in _flat(load, "").items())))
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for name, item in items for k, v in _flat(item, f"{path}.{name}").items()}
    if key in ("section", "name"):
        return {path: re.sub(r"[\s-]", "", str(value)).upper()}
    return {path: _si(value) if isinstance(value, str) and key != "save" else value}


def differences(expected: Any, got: Any) -> list[str]:
    """Each path at which `got` is not what was `expected`."""
    want, have = _flat(expected, ""), _flat(got, "")

    def same(a: Any, b: Any) -> bool:
        numbers = isinstance(a, int | float) and isinstance(b, int | float)
        return bool(abs(a - b) <= 2e-4 * abs(a) + 1e-15 if numbers else a == b)

    paths = [path for path in sorted(want | have) if not same(want.get(path), have.get(path))]
    return [f"{path}: {want.get(path)} expected, {have.get(path)} got" for path in paths]


def verdict(case: dict[str, Any], status: str, spec: Any, unused: list[str]) -> str:
    """`right`, `asked`, or `silent` with what is wrong. A case's `unsupported` word must stop it or be listed unused."""
    if "unsupported" in case and status in ("question", "declined"):
        return "right"
    if status != case["status"]:
        return "silent where it should stop" if status == "done" else "asked"
    if status != "done" or "spec" not in case:
        return "right"
    # A mark that the label lacks, or drawing units that its sizes are in, changes nothing that is built.
    spare = {"name"} | ({"units"} if f' {spec.get("units")}"' in json.dumps(case["spec"]) else set())
    wrong = differences(case["spec"], {key: spec[key] for key in spec if key in case["spec"] or key not in spare})
    if case.get("unsupported", "") not in " ".join(unused).lower():
        wrong.append(f"passed over {case['unsupported']}")
    return f"silent {'; '.join(wrong[:4])}" if wrong else "right"
