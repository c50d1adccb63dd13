"""A frame from Corbel, for OpenSeesPy. Run it to solve the model and print the results as JSON, in m, N and rad.

Needs: pip install openseespy numpy. The model itself is at the end of this file.
Shells are ShellDKGQ, whose membrane differs a little from SAP2000's and Corbel's.
"""

import itertools
import json
import math
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import openseespy.opensees as ops
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[np.float64]
Ramp = tuple[list[float], list[float]]  # where a load starts and ends along a member, and its value there
Response = dict[str, Array]

GRAVITY = 9.80665
P_DELTA_PIECES = 8  # OpenSees' PDelta transformation misses bowing between nodes, so members are cut this fine.


@dataclass
class Piece:
    """One element of a member."""

    tag: int
    nodes: tuple[int, int]
    along: tuple[float, float]
    length: float
    axes: Array  # rows: SAP2000's local axes 1, 2 and 3
    phi: list[float]  # shear flexibility, 12 EI / (G As L^2), in each bending plane
    pinned: tuple[bool, bool]

    def fixed_end_forces(self, ramps: list[Ramp]) -> Array:
        """What the ends exert on the held piece under downward loads, in local axes."""
        down = np.zeros(2)
        for (start, end), values in ramps:
            if start < sum(self.along) / 2 < end:
                down += np.interp(self.along, (start, end), values)
        forces, length = np.zeros((2, 6)), self.length
        for axis in range(3):
            mean, rise = -self.axes[axis, 2] * np.array([down.mean(), (down[1] - down[0]) / 2])
            forces[:, axis] = -mean * length / 2 + np.array([1, -1]) * rise * length / 6
            if axis > 0:
                phi = self.phi[axis - 1]
                moments = length**2 * (np.array([-1, 1]) * mean / 12 + rise / 60 / (1 + phi))
                carried = 0 if all(self.pinned) else (2 - phi) / (4 + phi)
                moments = np.where(self.pinned, 0, moments - carried * (moments * self.pinned)[::-1])
                forces[:, axis] += np.array([1, -1]) * moments.sum() / length
                forces[:, 6 - axis] = moments if axis == 1 else -moments
        return forces


class Frame:
    """The model, built in OpenSees. A node's tag is its index plus one."""

    def __init__(self, model: Json, second_order: bool) -> None:
        self.model, self.second_order = model, second_order
        self.points = [np.array(point, dtype=float) for point in model["nodes"]]
        self.tags = itertools.count(1)
        self.kinks: dict[int, set[float]] = {}
        for case in model["cases"]:
            for member, ramp in case["members"]:
                self.kinks.setdefault(member, set()).update(ramp["along"])
        ops.wipe()
        ops.model("basic", "-ndm", 3, "-ndf", 6)
        for index, point in enumerate(self.points):
            ops.node(index + 1, *point)
        self.members = [self.add_member(index, member) for index, member in enumerate(model["members"])]
        for shell in model["shells"]:
            plate, tag = model["plates"][shell["plate"]], next(self.tags)
            material, bending = plate["material"], plate["bending"] / plate["membrane"]
            modulus = material["E"] * plate["membrane"]
            ops.section("ElasticMembranePlateSection", tag, modulus, material["nu"], plate["thickness"], 0.0, bending)
            ops.element("ShellDKGQ", tag, *(node + 1 for node in shell["nodes"]), tag)
        self.add_constraints()
        for index, mass in enumerate(model["masses"]):
            ops.mass(index + 1, *map(float, mass), 0.0, 0.0, 0.0)
        ops.timeSeries("Constant", 1)
        ops.constraints("Transformation")
        ops.numberer("RCM")
        ops.system("UmfPack")
        ops.test("NormDispIncr", 1e-9, 100)
        ops.algorithm("Newton" if second_order else "Linear")
        ops.integrator("LoadControl", 1.0)
        ops.analysis("Static")

    def add_member(self, index: int, member: Json) -> list[Piece]:
        start, end = (self.points[member["nodes"][k]] for k in (0, -1))
        length = math.dist(start, end)
        nodes = {math.dist(start, self.points[node]) / length: node for node in member["nodes"]}
        cuts = self.kinks.get(index, set())
        if self.second_order and len(nodes) == 2:
            cuts = cuts | {k / P_DELTA_PIECES for k in range(P_DELTA_PIECES)}
        for cut in sorted(cuts):
            if min(abs(cut - other) for other in nodes) > 1e-6:
                nodes[cut] = len(self.points)
                self.points.append(start + cut * (end - start))
                ops.node(len(self.points), *self.points[-1])

        first = (end - start) / length
        third = np.cross(first, [1, 0, 0] if abs(first[2]) > 0.999999 else [0, 0, 1])
        third /= np.linalg.norm(third)
        angle = math.radians(member["rotation"])
        second = math.cos(angle) * np.cross(third, first) + math.sin(angle) * third
        axes = np.array([first, second, np.cross(first, second)])
        transform = next(self.tags)
        ops.geomTransf("PDelta" if self.second_order else "Linear", transform, *axes[2])

        section, pieces = self.model["sections"][member["section"]], []
        modulus, area, torsion = section["material"]["E"], section["area"], section["torsion"]
        shear = modulus / (2 + 2 * section["material"]["nu"])
        inertia = [value * section["stiffness"] for value in section["inertia"]]
        for (a, i), (b, j) in itertools.pairwise(sorted(nodes.items())):
            span, tag = (b - a) * length, next(self.tags)
            pinned = member["pinned"][0] and i == member["nodes"][0], member["pinned"][1] and j == member["nodes"][-1]
            areas = section["shear_area"]
            phi = [12 * modulus * inertia[k] / (shear * areas[k] * span**2) if areas[k] else 0.0 for k in (0, 1)]
            if any(phi) and not any(pinned):
                ratios = (value / area for value in areas)
                ops.section("Elastic", tag, modulus, area, inertia[0], inertia[1], shear, torsion, *ratios)
                ops.beamIntegration("Lobatto", tag, tag, 3)
                ops.element("forceBeamColumn", tag, i + 1, j + 1, transform, tag)
            else:
                # With one end pinned, shear deformation is exactly a smaller inertia.
                strong, weak = (inertia[k] / (1 + phi[k] / 4) for k in (0, 1))
                code = pinned[0] + 2 * pinned[1]
                stiffness = area, modulus, shear, torsion, weak, strong
                releases = "-releasez", code, "-releasey", code
                ops.element("elasticBeamColumn", tag, i + 1, j + 1, *stiffness, transform, *releases)
            pieces.append(Piece(tag, (i, j), (a, b), span, axes, phi, pinned))
        return pieces

    def add_constraints(self) -> None:
        held = np.zeros((len(self.points), 6), dtype=bool)
        held[:, 3:] = True  # A rotation that nothing resists would make the matrix singular.
        for piece in itertools.chain(*self.members):
            for node, pinned in zip(piece.nodes, piece.pinned):
                held[node, 3:] &= pinned & (np.abs(piece.axes[0]) < 1e-9)
        for shell in self.model["shells"]:
            held[shell["nodes"], 3:] = False
        held[:, 1::2] |= self.model["plane"]
        for support in self.model["supports"]:
            held[support["node"]] |= support["held"]
        for node in np.flatnonzero(held.any(axis=1)).tolist():
            ops.fix(node + 1, *map(int, held[node]))
        for nodes in self.model["diaphragms"]:
            leader, *followers = (node + 1 for node in nodes)
            for follower in followers:
                if self.model["plane"]:
                    ops.equalDOF(leader, follower, 1)
                else:
                    ops.rigidDiaphragm(3, leader, follower)

    def gather(self, terms: list[tuple[Json, float]]) -> tuple[Array, list[list[Ramp]]]:
        """Factored load cases, as forces on the nodes and ramps on each member."""
        model, nodal = self.model, np.zeros((len(self.points), 6))
        ramps: list[list[Ramp]] = [[] for _ in self.members]
        for case, factor in terms:
            pressures = list(case["shells"])
            for node, force in case["nodes"]:
                nodal[node, :3] += factor * np.array(force)
            for member, ramp in case["members"]:
                ramps[member].append((ramp["along"], [factor * value for value in ramp["value"]]))
            if case["self_weight"]:
                for index, member in enumerate(model["members"]):
                    section = model["sections"][member["section"]]
                    ramps[index].append(([0, 1], [factor * section["area"] * unit_weight(section)] * 2))
                plates = (model["plates"][shell["plate"]] for shell in model["shells"])
                pressures += enumerate(plate["thickness"] * unit_weight(plate) for plate in plates)
            for shell, pressure in pressures:
                corners = model["shells"][shell]["nodes"]
                a, b, _, d = (self.points[corner] for corner in corners)
                nodal[corners, 2] -= factor * pressure * math.dist(a, b) * math.dist(a, d) / 4
        return nodal, ramps

    def solve(self, nodal: Array, ramps: list[list[Ramp]]) -> Response:
        """The response to these loads, which replace any earlier ones."""
        nodal, fixed = nodal.copy(), {}
        for pieces, loads in zip(self.members, ramps):
            for piece in pieces:
                fixed[piece.tag] = piece.fixed_end_forces(loads) if loads else np.zeros((2, 6))
                nodal[list(piece.nodes)] -= (fixed[piece.tag].reshape(4, 3) @ piece.axes).reshape(2, 6)
        ops.remove("loadPattern", 1)
        ops.pattern("Plain", 1, 1)
        for node in np.flatnonzero(nodal.any(axis=1)):
            ops.load(int(node) + 1, *nodal[node])
        if ops.analyze(1) != 0:
            raise RuntimeError("OpenSees could not solve the frame")
        ops.reactions()

        def end(piece: Piece, which: int) -> Array:
            local = np.array(ops.eleResponse(piece.tag, "localForce")).reshape(2, 6)
            return np.array((local + fixed[piece.tag])[which] * [1, 1, 1, 1, -1, 1] * (2 * which - 1))

        return {
            "u": np.array([ops.nodeDisp(node + 1) for node in self.model["joints"]]),
            "reaction": np.array([ops.nodeReaction(node + 1) for node in self.model["joints"]]),
            "ends": np.array([[end(pieces[0], 0), end(pieces[-1], 1)] for pieces in self.members]),
        }


def unit_weight(part: Json) -> float:
    return float(part["material"]["density"] or 0) * GRAVITY


def vibrate(model: Json) -> tuple[list[float], dict[str, Response]]:
    """The periods, and the response to each spectrum case by CQC."""
    frame = Frame(model, model["p_delta"])
    steady = frame.gather([(model["mass_source"], 1.0)] if model["p_delta"] else [])
    rest = frame.solve(*steady)
    masses = np.array(model["masses"])
    followers = [node for nodes in model["diaphragms"] for node in nodes]
    freedoms = np.count_nonzero(masses) - np.count_nonzero(masses[followers, :2])
    freedoms += len(model["diaphragms"]) * (1 if model["plane"] else 3)
    count = min(model["modes"], int(freedoms))
    # The sparse eigensolver needs about twice as many freedoms with mass as modes.
    omegas = np.sqrt(ops.eigen("-genBandArpack" if freedoms > 2 * count + 8 else "-fullGenLapack", count))
    periods, spectrum = 2 * math.pi / omegas, model["spectrum"]
    if not spectrum:
        return list(periods), {}

    shapes = [np.array([ops.nodeEigenvector(n + 1, k + 1)[:3] for n in range(len(masses))]) for k in range(count)]
    modal, factors = [], []
    for shape in shapes:
        inertia = masses * shape / math.sqrt((masses * shape**2).sum())
        factors.append(inertia.sum(axis=0))
        # A small step from the steady state follows its tangent stiffness.
        step, nodal = 1 / np.abs(inertia).max(), steady[0].copy()
        nodal[: len(masses), :3] += step * inertia
        modal.append({key: (value - rest[key]) / step for key, value in frame.solve(nodal, steady[1]).items()})
    ratio, damping = omegas[:, None] / omegas, spectrum["damping"] ** 2
    correlation = 8 * damping * (1 + ratio) * ratio**1.5
    correlation /= (1 - ratio**2) ** 2 + 4 * damping * ratio * (1 + ratio) ** 2
    accelerations = GRAVITY * np.interp(periods, *np.array(spectrum["points"]).T)

    def combine(key: str, axis: int) -> Array:
        values = np.array([mode[key] * factors[k][axis] * accelerations[k] for k, mode in enumerate(modal)])
        return np.array(np.sqrt(np.abs(np.einsum("i...,ij,j...->...", values, correlation, values))))

    return list(periods), {name: {key: combine(key, axis) for key in rest} for name, axis in spectrum["cases"].items()}


def analyse(model: Json) -> Json:
    """Every case and combination, and the periods, in the form of Corbel's results.json."""
    cases = {case["name"]: case for case in model["cases"]}
    periods, responses = vibrate(model) if model["modes"] else ([], {})
    frame = Frame(model, second_order=False)
    responses |= {name: frame.solve(*frame.gather([(case, 1.0)])) for name, case in cases.items()}
    for combination in model["combinations"]:
        linear = dict(combination["factors"])
        nonlinear = [(cases[name], linear.pop(name)) for name in cases if model["p_delta"] and name in linear]
        frame = Frame(model, second_order=True) if model["p_delta"] else frame
        response = frame.solve(*frame.gather(nonlinear))
        for name, factor in linear.items():
            response = {key: value + factor * responses[name][key] for key, value in response.items()}
        responses[combination["name"]] = response

    supported, points = {support["node"] for support in model["supports"]}, model["nodes"]

    def table(response: Response) -> Json:
        joints = [
            {"at": points[node], "u": list(u)} | ({"reaction": list(reaction)} if node in supported else {})
            for node, u, reaction in zip(model["joints"], response["u"], response["reaction"])
        ]
        members = [
            {"name": member["name"], "from": points[member["nodes"][0]], "to": points[member["nodes"][-1]]}
            | {key: dict(zip(("P", "V2", "V3", "T", "M2", "M3"), end)) for key, end in zip(("start", "end"), ends)}
            for member, ends in zip(model["members"], response["ends"])
        ]
        return {"joints": joints, "members": members}

    tables = {name: table(response) for name, response in responses.items()}
    return {"cases": tables, "modes": [{"period": period} for period in periods]}


MODEL = "{}"

if __name__ == "__main__":
    json.dump(analyse(json.loads(MODEL)), sys.stdout)
