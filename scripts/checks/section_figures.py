#!/usr/bin/env python3
"""Compare properties with sectionproperties, and capacities with concreteproperties (ACI) and structuralcodes (EN).

usage: section_figures.py CORBEL [COUNT]

The other programs are given the outline and bars of Corbel's geometry file, in N and mm. Everything must agree within
1 %. A catalog steel section reports its table's figures, so it is given here in the families whose radii are tabulated.
"""

import math
import random
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from json import loads
from typing import Any

from _sections import SAMPLES, Files, Spec, check_all, random_concrete
from concreteproperties import Concrete, ConcreteSection, SteelBar, add_bar
from concreteproperties import stress_strain_profile as profiles
from ezdxf.math import OCS
from ezdxf.path import Path, add_2d_polyline
from sectionproperties.analysis import Section
from sectionproperties.pre import CompoundGeometry, Geometry
from shapely import Point, Polygon, affinity, union_all
from structuralcodes.codes import ec2_2004
from structuralcodes.geometry import SurfaceGeometry, add_reinforcement
from structuralcodes.materials.concrete import ConcreteEC2_2004
from structuralcodes.materials.reinforcement import ReinforcementEC2_2004
from structuralcodes.sections import BeamSection

UNITS = {"mm": 1, "cm": 10, "m": 1000, "in": 25.4, "ft": 304.8, "MPa": 1, "psi": 0.00689476, "ksi": 6.89476}
Bar = tuple[float, float, float]  # Its x, y and area.
Pair = tuple[str, float, float]  # What is compared, Corbel's value and the other program's.
worst: dict[str, list[float]] = defaultdict(list)


def value(quantity: str) -> float:
    number, unit = quantity.split()
    return float(number) * UNITS[unit]


def polygon(outline: Spec, unit: float) -> Polygon:
    path = Path()
    add_2d_polyline(path, [(x * unit, y * unit, bulge) for x, y, bulge in outline["vertices"]], True, OCS(), 0)
    return Polygon([(p.x, p.y) for p in path.flattening(1e-4 * path.bbox().size.x, segments=1)]).simplify(1e-6)


def properties(drawn: Spec, shape: Polygon) -> Iterator[Pair]:
    pieces = [Geometry(piece) for piece in getattr(shape, "geoms", [shape])]
    section = Section((CompoundGeometry(pieces) if pieces[1:] else pieces[0]).create_mesh(0, coarse=True))
    section.calculate_geometric_properties()
    (cx, cy), (ix, iy, _), (top, bottom, *sides) = section.get_c(), section.get_ic(), section.get_z()
    theirs = {"area": (section.get_area(), 2), "ix": (ix, 4), "iy": (iy, 4)}
    theirs |= {"centroid_x": (cx - shape.bounds[0], 1), "centroid_y": (cy - shape.bounds[1], 1)}
    theirs |= {"sx_top": (top, 3), "sx_bottom": (bottom, 3), "sy": (min(sides), 3)}
    for key, (figure, power) in theirs.items():
        yield "sectionproperties", drawn["properties"][key] * 1000**power, figure


def aci_moment(spec: Spec, shape: Polygon, bars: list[Bar], axial: float) -> float:
    fc, us = value(spec["fc"]), spec["fc"].endswith("si")
    excess = (fc / UNITS["psi"] - 4000) / 1000 if us else (fc - 28) / 7
    block = profiles.RectangularStressBlock(fc, 0.85, min(0.85, max(0.65, 0.85 - 0.05 * excess)), 0.003)
    concrete: Any = Concrete("concrete", 0, profiles.ConcreteLinear(30e3), "grey", block, 0)
    steel = SteelBar("steel", 0, profiles.SteelElasticPlastic(value(spec["fy"]), 200e3, 1.0), "black")
    geometry: Any = Geometry(shape, material=concrete)
    for x, y, area in bars:
        geometry = add_bar(geometry, area, steel, x, y, n=8)
    return abs(ConcreteSection(geometry, moment_centroid=(0, 0)).ultimate_bending_capacity(n=axial).m_x)


def en_moment(spec: Spec, shape: Polygon, bars: list[Bar], axial: float) -> float:
    fy = value(spec["fy"])
    # EN 1992-1-1 3.2.7(2)b: a flat top branch, whose strain need not be limited.
    steel = ReinforcementEC2_2004(fyk=fy, Es=200e3, ftk=fy, epsuk=1.0)
    # structuralcodes leaves the concrete that a bar displaces, unless it is cut out.
    holes = [Point(x, y).buffer(math.sqrt(area / 2), quad_segs=1) for x, y, area in bars]
    geometry = SurfaceGeometry(shape - union_all(holes), ConcreteEC2_2004(value(spec["fc"]), alpha_cc=1.0))
    for x, y, area in bars:
        geometry = add_reinforcement(geometry, (x, y), math.sqrt(4 * area / math.pi), steel)
    return abs(BeamSection(geometry).section_calculator.calculate_bending_strength(n=-axial).m_y)


def en_shear(spec: Spec, drawn: Spec) -> float:
    fck, width, ours = value(spec["fc"]), value(spec["width"]), drawn["properties"]
    face = max(("bottom", "top"), key=lambda face: round(ours.get(f"ratio_{face}", 0) * ours.get(f"d_{face}", 0), 9))
    d, area = ours[f"d_{face}"] * 1000, ours["area"] * 1e6
    best = ec2_2004.VRdc(fck, d, ours[f"ratio_{face}"] * width * d, width, 0, area, fck / 1.5)
    if stirrup := spec.get("stirrup"):
        legs = stirrup.get("legs", 2) * math.pi / 4 * value(stirrup["bar"]) ** 2
        for theta in (21.81 + step * 0.02 for step in range(1160)):
            links = ec2_2004.VRds(legs, value(stirrup["spacing"]), 0.9 * d, theta, value(spec["fy"]))
            best = max(best, min(links, ec2_2004.VRdmax(width, 0.9 * d, fck, theta, 0, area, fck / 1.5)))
    return float(best)


def capacities(spec: Spec, drawn: Spec, shape: Polygon) -> Iterator[Pair]:
    aci, unit, centre = "ACI" in drawn["checks"][0]["rule"], UNITS[drawn["units"]], shape.centroid
    name = "concreteproperties" if aci else "structuralcodes"

    def moment(quarter_turns: int, axial: float) -> float:
        """The moment with the top in compression, after turning the section anticlockwise."""
        turn = 1j**quarter_turns
        bars = [
            ((complex(*bar["at"]) * unit - complex(centre.x, centre.y)) * turn, bar["area"]) for bar in drawn["bars"]
        ]
        turned = affinity.rotate(affinity.translate(shape, -centre.x, -centre.y), 90 * quarter_turns, origin=(0, 0))
        placed = [(at.real, at.imag, area * unit**2) for at, area in bars]
        return (aci_moment if aci else en_moment)(spec, turned, placed, axial)

    for key, quarter_turns in (("sagging_moment", 0), ("hogging_moment", 2)):
        if key in drawn["capacities"]:
            yield name, drawn["capacities"][key] * 1000, moment(quarter_turns, 0)
    if not aci and "design_shear" in drawn["capacities"]:
        yield "structuralcodes, shear", drawn["capacities"]["design_shear"], en_shear(spec, drawn)
    for diagram in drawn["interactions"]:
        for ours, axial in diagram["nominal" if aci else "design"][6:34:9]:
            yield name, ours * 1000, moment(int(diagram["axis"] == "Y"), axial)


def faults(spec: Spec, files: Files) -> Iterator[str]:
    drawn = loads(files["json"].read_text())
    solid, voids = (
        union_all([polygon(it, UNITS[drawn["units"]]) for it in drawn[key]]) for key in ("outlines", "voids")
    )
    shape = solid - voids if drawn["voids"] else solid
    for name, ours, theirs in [*properties(drawn, shape), *(capacities(spec, drawn, shape) if "fc" in spec else ())]:
        worst[name].append(abs(ours / theirs - 1))
        if worst[name][-1] > 0.01:
            yield f"{name} has {theirs:.5g} for {ours:.5g}"


def specs(count: int) -> Iterator[Spec]:
    yield from (spec for spec in SAMPLES if spec["kind"] != "steel")
    for name in (
        "IPE300",
        "HEB200",
        "UB457X191X67",
        "PFC200X90X30",
        "UPN200",
        "L150X90X10",
        "RHS200X100X8",
        "CHS168.3X8",
    ):
        yield {"kind": "steel", "section": name}
    rng = random.Random(19)
    for spec in (random_concrete(rng) for _ in range(count)):
        if "#" in str(spec):
            yield spec | {"fc": f"{rng.choice([3, 4, 6, 9])}000 psi", "fy": f"{rng.choice([60, 80])} ksi"}
        else:
            code = rng.choice(["EN1992-1-1", "EN1992-1-1", "ACI318-19"])
            yield spec | {
                "fc": f"{rng.choice([20, 30, 45, 70])} MPa",
                "fy": f"{rng.choice([420, 500])} MPa",
                "code": code,
            }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    status = check_all(sys.argv[1], specs(int(sys.argv[2]) if sys.argv[2:] else 24), "json", faults)
    for program, differences in worst.items():
        print(f"{program}: {len(differences)} figures, within {max(differences):.2%}")
    sys.exit(status)
