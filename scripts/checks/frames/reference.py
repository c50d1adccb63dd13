"""A frame spec solved by OpenSees, with other elements and other ways of loading than Corbel's export uses."""

import itertools
import math

import numpy as np
import openseespy.opensees as ops
from numpy.typing import NDArray

from .buildings import Json
from .meaning import Building, G, Spot, acceleration, mix, point_loads, section, si

Response = dict[str, NDArray[np.float64]]
BOWING_PIECES = 8


class Model:
    """The building in OpenSees. Members have local z along SAP2000's axis 2."""

    def __init__(self, building: Building, second_order: bool) -> None:
        self.building, self.second_order = building, second_order
        self.nodes: dict[Spot, int] = {}
        self.tags = itertools.count(1)
        ops.wipe()
        ops.model("basic", "-ndm", 3, "-ndf", 6)
        for spot in itertools.chain(*building.members):
            self.node(spot)
        self.feet = []
        for corners, keys, row in building.quads():
            tag, factor = next(self.tags), keys.get("stiffness", 1)
            membrane, bending = (1, factor) if row < 0 else (factor, 1)
            ops.section(
                "ElasticMembranePlateSection",
                tag,
                si(keys["E"]) * membrane,
                0.2,
                si(keys["thickness"]),
                0.0,
                float(bending),
            )
            ops.element("ShellNLDKGQ" if second_order and row >= 0 else "ShellDKGQ", tag, *map(self.node, corners), tag)
            if row == 0:
                self.feet.append((tag, corners, keys))
        self.meshed = set(self.nodes)
        self.members = {ends: self.add_member(*ends, keys) for ends, keys in building.members.items()}
        self.constrain()
        ops.timeSeries("Constant", 1)
        ops.pattern("Plain", 1, 1)
        ops.constraints("Transformation")
        ops.numberer("RCM")
        ops.system("UmfPack")
        ops.test("NormDispIncr", 1e-8, 100)
        ops.algorithm("Newton" if second_order else "Linear")
        ops.integrator("LoadControl", 1.0)
        ops.analysis("Static")

    def node(self, spot: Spot) -> int:
        if spot not in self.nodes:
            self.nodes[spot] = len(self.nodes) + 1
            ops.node(self.nodes[spot], *self.building.at(spot))
        return self.nodes[spot]

    def path(self, a: Spot, b: Spot) -> list[Spot]:
        return [spot for k in range(13) if (spot := mix(a, b, k / 12)) in self.meshed]

    def add_member(self, a: Spot, b: Spot, keys: Json) -> list[tuple[int, float, float, NDArray[np.float64]]]:
        path = self.path(a, b)
        if self.second_order and a[2] != b[2]:
            path = [mix(a, b, k / BOWING_PIECES) for k in range(BOWING_PIECES + 1)]
        along = np.subtract(self.building.at(b), self.building.at(a)) / self.building.span(a, b)
        angle = math.radians(keys.get("rotation", 0))
        up = (
            np.array([math.cos(angle), math.sin(angle), 0])
            if a[:2] == b[:2]
            else np.array([0, 0, 1]) - along[2] * along
        )
        up /= np.linalg.norm(up)
        transform = next(self.tags)
        ops.geomTransf("PDelta" if self.second_order else "Linear", transform, *up)
        (area, strong, weak, torsion), modulus = section(keys["member"]), si(keys["member"]["E"])
        inertias = strong * keys.get("stiffness", 1), weak * keys.get("stiffness", 1)
        pieces, releases = [], keys.get("releases")
        for p, q in itertools.pairwise(path):
            tag, ends = next(self.tags), (self.node(p), self.node(q))
            if "A" in keys["member"]:
                code = (p == a and releases in ("start", "both")) + 2 * (q == b and releases in ("end", "both"))
                pins = "-releasez", code, "-releasey", code
                ops.element(
                    "elasticBeamColumn", tag, *ends, area, modulus, modulus / 2.4, torsion, *inertias, transform, *pins
                )
            else:
                shear = [area * 5 / 6] * 2
                ops.element(
                    "ElasticTimoshenkoBeam",
                    tag,
                    *ends,
                    modulus,
                    modulus / 2.4,
                    area,
                    torsion,
                    *inertias,
                    *shear,
                    transform,
                )
            start, end = (self.building.span(a, spot) / self.building.span(a, b) for spot in (p, q))
            pieces.append((tag, start, end, -np.array([np.cross(up, along)[2], up[2], along[2]])))
        return pieces

    def constrain(self) -> None:
        building = self.building
        for spot, tag in self.nodes.items():
            held = np.array([0, 1, 0, 1, 0, 1]) * building.plane
            if spot[2] == 0:
                held[: 6 if building.part("supports", (*spot[:2], 1), (*spot[:2], 1))["support"] == "fixed" else 3] = 1
            if held.any():
                ops.fix(tag, *map(int, held))
        for level in range(1, len(building.lines[2])) if building.spec.get("rigid_diaphragms") else []:
            ops.rigidDiaphragm(3, *(tag for spot, tag in self.nodes.items() if spot[2] == level))

    def solve(self, factors: dict[str, float]) -> Response:
        nodal, spans = self.building.loads(factors)
        for spot, force in nodal.items():
            ops.load(self.nodes[spot], *force)
        for ends, pieces in self.members.items():
            for tag, start, end, down in pieces:
                for segment in spans[ends]:
                    if segment[:2] == (0, 1) and segment[2] == segment[3]:
                        ops.eleLoad("-ele", tag, "-type", "-beamUniform", *(segment[2] * down))
                        continue
                    for share, weight in point_loads([segment], [start, end]):
                        y, z, x = weight * self.building.span(*ends) * down
                        ops.eleLoad("-ele", tag, "-type", "-beamPoint", y, z, (share - start) / (end - start), x)
        return self.run(factors.get("dead", 0))

    def run(self, self_weight: float) -> Response:
        assert ops.analyze(1) == 0
        ops.reactions()

        def end(tag: int, which: int) -> NDArray[np.float64]:
            p, y, z, t, my, mz = ops.eleResponse(tag, "localForce")[6 * which :][:6]
            return np.array([p, z, -y, t, -mz, -my]) * (2 * which - 1)

        joints = [self.nodes[joint] for joint in self.building.joints]
        return {
            "u": np.array([ops.nodeDisp(tag) for tag in joints]),
            "reaction": np.array([ops.nodeReaction(tag) for tag in joints]),
            "ends": np.array([[end(pieces[0][0], 0), end(pieces[-1][0], 1)] for pieces in self.members.values()]),
            "piers": self.piers(self_weight),
        }

    def piers(self, self_weight: float) -> NDArray[np.float64]:
        building, sums = self.building, []
        for story in sorted({corners[0][2] for _, corners, _ in self.feet}):
            feet = [foot for foot in self.feet if foot[1][0][2] == story]
            middles = [building.at(mix(corners[0], corners[1], 0.5)) for _, corners, _ in feet]
            centre = np.average(middles, axis=0, weights=[building.span(*corners[:2]) for _, corners, _ in feet])
            total = np.zeros(6)
            for tag, corners, keys in feet:
                volume = building.span(*corners[:2]) * building.span(*corners[1:3]) * si(keys["thickness"])
                for corner, force in zip(corners[:2], np.reshape(ops.eleForce(tag), (4, 6))):
                    force[2] += self_weight * volume * si(keys["density"]) * G / 4
                    total += force + [0, 0, 0, *np.cross(building.at(corner) - centre, force[:3])]
            sums.append(total)
        return np.array(sums)


def vibrate(building: Building) -> tuple[list[float], dict[str, Response]]:
    spec = building.spec
    model = Model(building, spec.get("p_delta", False))
    moves = np.array([1, not building.plane, spec.get("mass", {}).get("vertical", False)])
    masses = {model.nodes[s]: weight / G * moves for s, weight in building.weights(model.path).items() if s[2]}
    for tag, mass in masses.items():
        ops.mass(tag, *mass, 0.0, 0.0, 0.0)
    rest = model.solve(building.mass_factors() if model.second_order else {})
    solver = "-fullGenLapack" if spec.get("rigid_diaphragms") else "-genBandArpack"
    omegas = np.sqrt(ops.eigen(solver, spec["modes"]))
    periods = [float(2 * math.pi / omega) for omega in omegas]
    if "spectrum" not in spec:
        return periods, {}
    shapes = [np.array([ops.nodeEigenvector(tag, k + 1)[:3] for tag in masses]) for k in range(len(omegas))]
    mass, modal = np.array(list(masses.values())), []
    for shape, period in zip(shapes, periods):
        forces = mass * shape * 100 / np.abs(mass * shape).max()
        ops.pattern("Plain", 2, 1)
        for tag, force in zip(masses, forces):
            ops.load(tag, *force, 0.0, 0.0, 0.0)
        response = model.run(0)
        ops.remove("loadPattern", 2)
        scale = (mass * shape).sum(axis=0) / (forces * shape).sum() * acceleration(spec["spectrum"], period) * G
        scale *= spec["spectrum"].get("scale", 1)
        modal.append([{key: (value - rest[key]) * scale[axis] for key, value in response.items()} for axis in (0, 1)])

    def cqc(key: str, axis: int) -> NDArray[np.float64]:
        total, z = np.zeros_like(rest[key]), spec["spectrum"].get("damping", 0.05)
        for (one, a), (other, b) in itertools.product(zip(modal, omegas), repeat=2):
            rho = 8 * z**2 * (a + b) * (a * b) ** 1.5 / ((a**2 - b**2) ** 2 + 4 * z**2 * a * b * (a + b) ** 2)
            total += rho * one[axis][key] * other[axis][key]
        return np.array(np.sqrt(np.abs(total)))

    return periods, {
        f"spectrum_{'xy'[axis]}": {key: cqc(key, axis) for key in rest} for axis in range(2 - building.plane)
    }


def solve(spec: Json, cases: list[str]) -> Json:
    """The results of these load cases, their total, the combinations and the spectrum, in the form of results.json."""
    building = Building(spec)
    periods, responses = vibrate(building) if "modes" in spec else ([], {})
    responses |= {name: Model(building, False).solve({name: 1}) for name in cases}
    sums = {"total": {name: 1.0 for name in cases if name != "self_weight"}}
    sums |= {entry["name"]: entry["factors"] for entry in spec.get("combinations", [])}
    responses |= {name: Model(building, spec.get("p_delta", False)).solve(factors) for name, factors in sums.items()}

    def table(response: Response) -> Json:
        joints = [
            {"at": building.at(joint), "u": u} | ({} if joint[2] else {"reaction": reaction})
            for joint, u, reaction in zip(building.joints, response["u"], response["reaction"])
        ]
        forces = [[dict(zip(["P", "V2", "V3", "T", "M2", "M3"], end)) for end in ends] for ends in response["ends"]]
        members = [
            {"from": building.at(a), "to": building.at(b), "start": start, "end": end}
            for (a, b), (start, end) in zip(building.members, forces)
        ]
        piers = [{"story": story, "force": force} for story, force in enumerate(response["piers"], 1)]
        return {"joints": joints, "members": members, "piers": piers}

    return {"cases": {name: table(r) for name, r in responses.items()}, "modes": [{"period": t} for t in periods]}
