"""What a frame spec means, worked out afresh. It shares nothing with Corbel or its exports."""

import collections
import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from .buildings import Json

Spot = tuple[float, float, float]  # in bays and stories
Segment = tuple[float, float, float, float]  # start and end as shares of a member, and the downward load there

G = 9.80665
SIZES = {"kN": 1e3, "kN/m": 1e3, "kPa": 1e3, "GPa": 1e9}
FACES = {"left": (0, 1), "right": (0, -1), "front": (1, 1), "back": (1, -1)}
WALL_ROWS = 4


def si(text: str) -> float:
    number, unit = text.split()
    return float(number) * SIZES.get(unit, 1)


def mix(a: Spot, b: Spot, share: float) -> Spot:
    x, y, z = (round(p + (q - p) * share, 9) for p, q in zip(a, b))
    return x, y, z


class Building:
    """The members, panels and loads that a spec means."""

    def __init__(self, spec: Json) -> None:
        self.spec = spec
        self.lines = [[si(v) for v in spec[key]] for key in ("grid_x", "grid_y")]
        self.lines.append([0.0, *itertools.accumulate(map(si, spec["story_heights"]))])
        self.plane = len(self.lines[1]) == 1
        rows = enumerate(spec["stories"])
        self.cells = [(x, y, z) for y, row in rows for x, top in enumerate(row) for z in range(1, top + 1)]
        self.sides = collections.Counter(side for cell in self.cells for side in set(self.edges(cell)))
        tops = sorted({end for side in self.sides for end in side})
        self.joints = tops + [(x, y, 0) for x, y, z in tops if z == 1]
        self.members = {side: self.part("girders", *side) for side in self.sides}
        self.members |= {((x, y, z - 1), (x, y, z)): self.part("columns", (x, y, z), (x, y, z)) for x, y, z in tops}
        for brace in spec.get("braces", []):
            for a, b in self.bays(brace):
                ends: dict[str, list[Spot | None]] = {"x": [b, a], "chevron": [mix(a, b, 0.5)] * 2}
                ends |= {"diagonal": [b, None], "reverse_diagonal": [None, a]}
                for (x, y, z), end in zip((a, b), ends[brace["type"]]):
                    if end:
                        self.members[(x, y, z - 1), end] = {"member": brace["member"], "releases": "both"}
        # Each panel is a corner, the corners next to it, its rows and its properties.
        self.panels: list[tuple[Spot, Spot, Spot, int, Json]] = []
        for x, y, z in self.cells if "slab" in spec else []:
            slab = spec["slab"] | self.part("slabs", (x, y, z), (x + 1, y + 1, z))
            self.panels.append(((x, y, z), (x + 1, y, z), (x, y + 1, z), 6, slab))
        for wall in spec.get("walls", []):
            self.panels += [((*a[:2], a[2] - 1), (*b[:2], b[2] - 1), a, WALL_ROWS, wall) for a, b in self.bays(wall)]

    def edges(self, cell: Spot) -> list[tuple[Spot, Spot]]:
        x, y, z = cell
        a, b, c, d = (x, y, z), (x + 1, y, z), (x + 1, y + 1, z), (x, y + 1, z)
        return [(a, b)] if self.plane else [(a, b), (d, c), (a, d), (b, c)]

    def at(self, spot: Spot) -> list[float]:
        return [float(np.interp(step, range(len(lines)), lines)) for step, lines in zip(spot, self.lines)]

    def span(self, a: Spot, b: Spot) -> float:
        return math.dist(self.at(a), self.at(b))

    def chosen(self, entry: Json, a: Spot, b: Spot) -> bool:
        where = entry.get("where", {})

        def inside(key: str, low: float, high: float) -> bool:
            parts = [part.strip().split("-") for part in where[key].split(",")] if key in where else []
            ranges = [[ord(end) - ord({"x": "A", "y": "1", "stories": "0"}[key]) for end in part] for part in parts]
            return not ranges or any(ends[0] <= low and high <= ends[-1] for ends in ranges)

        position, along = "perimeter" if self.sides[a, b] == 1 else "interior", "x" if a[0] != b[0] else "y"
        placed = inside("x", a[0], b[0]) and inside("y", a[1], b[1]) and inside("stories", b[2], b[2])
        return placed and where.get("position", position) == position and where.get("along", along) == along

    def bays(self, entry: Json) -> list[tuple[Spot, Spot]]:
        return [side for side in self.sides if self.chosen(entry, *side)]

    def part(self, part: str, a: Spot, b: Spot) -> Json:
        keys = {"member": self.spec.get(part), "support": self.spec.get("supports", "fixed")}
        for group in self.spec.get("groups", []):
            if group["part"] == part and self.chosen(group, a, b):
                keys |= group
        return keys

    def quads(self) -> Iterator[tuple[list[Spot], Json, int]]:
        """Each shell's corners, its properties, and its row in a wall (-1 in a slab)."""
        for origin, right, up, rows, keys in self.panels:
            for i, j in itertools.product(range(6), range(rows)):
                far = np.add(right, up) - origin
                corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
                spots = [mix(mix(origin, right, p / 6), mix(up, tuple(far), p / 6), q / rows) for p, q in corners]
                yield spots, keys, j if up[2] > origin[2] else -1

    def loads(self, factors: dict[str, float]) -> tuple[dict[Spot, list[float]], dict[object, list[Segment]]]:
        """The forces on nodes and the loads along members, for these factors on the cases."""
        nodal: dict[Spot, list[float]] = collections.defaultdict(lambda: [0.0] * 6)
        spans: dict[object, list[Segment]] = collections.defaultdict(list)
        listed = any(load["type"] == "self_weight" for load in self.spec["loads"])
        for load in self.spec["loads"] + ([] if listed else [{"type": "self_weight", "case": "self_weight"}]):
            kind = load["type"]
            factor = factors.get(load.get("case") or {"cladding": "dead", "base_shear": "seismic"}.get(kind, kind), 0)
            if not factor:
                continue
            value = factor * si(load.get("value") or load.get("pressure", "1 x"))
            axis, sense = FACES.get(load.get("face", ""), (2, -1))
            for spot, share in self.on_nodes(load, axis, sense):
                nodal[spot][axis] += sense * value * share
            for member, (start, end, first, last) in self.on_members(load):
                spans[member].append((start, end, value * first, value * last))
        return nodal, spans

    def on_members(self, load: Json) -> Iterator[tuple[object, Segment]]:
        if load["type"] == "self_weight":
            for ends, keys in self.members.items():
                weight = section(keys["member"])[0] * si(keys["member"]["density"]) * G
                yield ends, (0, 1, weight, weight)
        for a, b in self.sides:
            height = self.span(a, (*a[:2], a[2] - 1))
            if load["type"] == "line":
                yield (a, b), (0, 1, 1, 1)
            elif load["type"] == "cladding" and self.sides[a, b] == 1:
                yield (a, b), (0, 1, height, height)
        for x, y, z in self.cells if load["type"] == "area" and "slab" not in self.spec else []:
            sides = self.edges((x, y, z)) if self.chosen(load, (x, y, z), (x + 1, y + 1, z)) else []
            for side, other in zip(sides, reversed(sides)):
                length, reach = self.span(*side), self.span(*other) / 2
                if "span" not in load:
                    peak = min(reach, length / 2)
                    points = [(0.0, 0.0), (peak / length, peak), (1 - peak / length, peak), (1.0, 0.0)]
                    yield from ((side, (s, t, p, q)) for (s, p), (t, q) in itertools.pairwise(points) if t > s)
                elif (side[0][0] != side[1][0]) == (load["span"] == "y"):
                    yield side, (0, 1, reach, reach)

    def on_nodes(self, load: Json, axis: int, sense: int) -> Iterator[tuple[Spot, float]]:
        kind = load["type"]
        for corners, keys, row in self.quads() if kind in ("area", "self_weight") else []:
            pressure = si(keys["thickness"]) * si(keys["density"]) * G if kind == "self_weight" else float(row < 0)
            area = self.span(corners[0], corners[1]) * self.span(corners[0], corners[3])
            yield from ((corner, pressure * area / 4) for corner in corners)
        if kind == "point":
            yield from ((joint, 1) for joint in self.joints if joint[2] and self.chosen(load, joint, joint))
        elif kind == "base_shear":
            # A chevron's weight is shared by the two joints that its diagonal would join.
            weights = self.weights(lambda a, b: [a, b if b in self.joints else mix((*a[:2], b[2]), b, 2)])
            shares = {spot: weight * self.at(spot)[2] ** load["exponent"] for spot, weight in weights.items()}
            yield from ((spot, share / sum(shares.values())) for spot, share in shares.items())
        elif kind in ("wind", "lateral"):
            for z in range(1, len(self.lines[2])):
                yield from self.on_face(kind, axis, sense, z)

    def on_face(self, kind: str, axis: int, sense: int, z: int) -> Iterator[tuple[Spot, float]]:
        def outermost(spots: list[Spot], line: float) -> Spot:
            return min((s for s in spots if s[2] == z and s[1 - axis] == line), key=lambda s: sense * s[axis])

        if self.plane:
            yield outermost(self.joints, 0), 1
            return
        strips = sorted({cell[1 - axis] for cell in self.cells if cell[2] == z})
        widths = np.diff(self.lines[1 - axis])
        for strip in strips:
            if kind == "lateral":
                share = widths[strip] / 2 / sum(widths[strips])
                yield from ((outermost(self.joints, line), share) for line in (strip, strip + 1))
            else:
                ends = self.edges(outermost(list(self.cells), strip))[2 - 2 * axis + (sense < 0)]
                area = widths[strip] * (self.lines[2][z] - self.lines[2][z - 1])
                yield from (((x, y, level), area / 4) for x, y, _ in ends for level in (z, z - 1))

    def mass_factors(self) -> dict[str, float]:
        factors: dict[str, float] = self.spec.get("mass", {}).get("loads", {"dead": 1})
        return factors | {"self_weight": 1}

    def weights(self, path: Callable[[Spot, Spot], list[Spot]]) -> dict[Spot, float]:
        """The mass source's weight at each node, where `path` gives a member's nodes."""
        nodal, spans = self.loads(self.mass_factors())
        weights = collections.defaultdict(float, {spot: -force[2] for spot, force in nodal.items()})
        for ends in self.members:
            nodes = path(*ends)
            shares = [self.span(nodes[0], node) / self.span(nodes[0], nodes[-1]) for node in nodes]
            for share, force in point_loads(spans[ends], shares):
                for node, weight in zip(nodes, np.eye(len(nodes))):
                    weights[node] += force * self.span(*ends) * float(np.interp(share, shares, weight))
        return weights


def point_loads(segments: list[Segment], cuts: list[float]) -> Iterator[tuple[float, float]]:
    """Gauss point loads per length of member, whose fixed-end forces equal those of the segments."""
    for (start, end, first, last), (low, high) in itertools.product(segments, itertools.pairwise(cuts)):
        low, high = max(low, start), min(high, end)
        for point, weight in zip(*np.polynomial.legendre.leggauss(3)) if high > low else []:
            share = low + (high - low) * (1 + point) / 2
            yield share, weight * (high - low) / 2 * float(np.interp(share, (start, end), (first, last)))


def section(member: Json) -> tuple[float, float, float, float]:
    """A, I_strong, I_weak and J."""
    if "A" in member:
        return si(member["A"]), si(member["I_strong"]), si(member["I_weak"]), si(member["J"])
    b, h = si(member["width"]), si(member["depth"])
    return b * h, b * h**3 / 12, h * b**3 / 12, h * b**3 * (1 / 3 - 0.21 * b / h * (1 - b**4 / (12 * h**4)))


def acceleration(spectrum: Json, period: float) -> float:
    if "table" in spectrum:
        return float(np.interp(period, *np.array(spectrum["table"]).T))
    if spectrum["code"] == "ASCE7":
        sds, sd1 = spectrum["SDS"], spectrum["SD1"]
        ramp = sds * (0.4 + 0.6 * period / (0.2 * sd1 / sds))
        return float(min(ramp, sds, sd1 / period, sd1 * spectrum["TL"] / period**2) / spectrum["R"])
    peak, q = spectrum["ag"] * 1.15, spectrum["q"]  # type 1, ground C: TB 0.2, TC 0.6, TD 2
    if period < 0.2:
        return float(peak * (2 / 3 + period / 0.2 * (2.5 / q - 2 / 3)))
    return float(max(peak * 2.5 / q * min(1, 0.6 / period, 1.2 / period**2), 0.2 * spectrum["ag"]))
