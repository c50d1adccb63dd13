"""Read an .s2k or .e2k, from the file alone, into the model that the OpenSeesPy export solves."""

import collections
import math
import re
import shlex

import numpy as np

from .buildings import Json

G = 9.80665
UNITS = {"KN, m, C": (1e3, 1.0), "Kip, in, F": (4448.2216152605, 0.0254)}


def plain(name: str) -> str:
    """Undo the escaping of what these formats cannot hold."""
    return re.sub(r"%([0-9A-F]+)%", lambda match: chr(int(match[1], 16)), name)


def empty_model() -> Json:
    lists = "nodes", "supports", "diaphragms", "members", "shells", "cases", "combinations", "masses"
    model: Json = {key: [] for key in lists}
    return model | {"sections": {}, "plates": {}, "p_delta": False, "modes": 0, "mass_source": None, "spectrum": None}


def rectangle(depth: float, width: float) -> Json:
    """What both programs compute from a rectangle's size."""
    b, h = sorted((depth, width))
    torsion = h * b**3 * (1 / 3 - 0.21 * b / h * (1 - b**4 / (12 * h**4)))
    inertia = [width * depth**3 / 12, depth * width**3 / 12]
    return {"area": b * h, "inertia": inertia, "torsion": torsion, "shear_area": [b * h * 5 / 6] * 2}


def finish(model: Json, sums: dict[str, dict[str, float]], nonlinear: dict[str, dict[str, float]]) -> Json:
    """Split members at the nodes along them, as both programs do, and expand nonlinear cases in combinations."""
    points = np.array(model["nodes"])
    for member in model["members"]:
        near, far = (np.linalg.norm(points - points[node], axis=1) for node in member["nodes"])
        along = np.flatnonzero(near + far < far[member["nodes"][0]] * (1 + 1e-9))
        member["nodes"] = sorted(map(int, along), key=lambda node: float(near[node]))
    model["joints"] = sorted({m["nodes"][k] for m in model["members"] for k in (0, -1) if m["name"][0] == "C"})
    for name, terms in sums.items():
        factors: dict[str, float] = {}
        for case, factor in terms.items():
            factors |= {plain(key): factor * value for key, value in nonlinear.get(case, {case: 1}).items()}
        model["combinations"].append({"name": plain(name), "factors": factors})
    model["p_delta"] = bool(nonlinear)
    model["cases"] = [case for case in model["cases"] if case is not model["mass_source"]]
    return model


def s2k_tables(text: str) -> dict[str, list[dict[str, str]]]:
    tables: dict[str, list[dict[str, str]]] = collections.defaultdict(list)
    for name, body in re.findall(r'TABLE:  "(.*)"\n((?:   .*\n)*)', text.replace(" _\n", "")):
        for line in body.splitlines():
            tables[name].append({key: value.strip('"') for key, value in re.findall(r'(\w+)=("[^"]*"|\S+)', line)})
    return tables


def read_s2k(text: str) -> Json:
    tables, model = s2k_tables(text), empty_model()
    force, length = UNITS[tables["PROGRAM CONTROL"][0]["CurrUnits"]]

    def numbers(row: dict[str, str], keys: str, unit: float = 1) -> list[float]:
        return [float(row[key]) * unit for key in keys.split()]

    def keyed(table: str, key: str) -> dict[str, dict[str, str]]:
        return {row[key]: row for row in tables[table]}

    def grouped(table: str, name: str, key: str, factor: str) -> dict[str, dict[str, float]]:
        groups: dict[str, dict[str, float]] = collections.defaultdict(dict)
        for row in tables[table]:
            groups[row[name]][row[key]] = float(row[factor])
        return groups

    model["plane"] = tables["ACTIVE DEGREES OF FREEDOM"][0]["UY"] == "No"
    node = {row["Joint"]: index for index, row in enumerate(tables["JOINT COORDINATES"])}
    model["nodes"] = [numbers(row, "XorR Y Z", length) for row in tables["JOINT COORDINATES"]]
    for row in tables["JOINT RESTRAINT ASSIGNMENTS"]:
        held = [row[key] == "Yes" for key in ("U1", "U2", "U3", "R1", "R2", "R3")]
        model["supports"].append({"node": node[row["Joint"]], "held": held})
    for name in keyed("CONSTRAINT DEFINITIONS - DIAPHRAGM", "Name"):
        rows = tables["JOINT CONSTRAINT ASSIGNMENTS"]
        model["diaphragms"].append([node[row["Joint"]] for row in rows if row["Constraint"] == name])
    materials = {
        name: {
            "E": float(row["E1"]) * force / length**2,
            "nu": float(row["U12"]),
            "density": float(row["UnitWeight"]) * force / length**3 / G,
        }
        for name, row in keyed("MATERIAL PROPERTIES 02 - BASIC MECHANICAL PROPERTIES", "Material").items()
    }
    for name, row in keyed("FRAME SECTION PROPERTIES 01 - GENERAL", "SectionName").items():
        (area, *shear), (torsion, *inertia) = (
            numbers(row, "Area AS2 AS3", length**2),
            numbers(row, "TorsConst I33 I22", length**4),
        )
        section: Json = {"area": area, "shear_area": shear, "torsion": torsion, "inertia": inertia}
        if row["Shape"] == "Rectangular":
            section = rectangle(*numbers(row, "t3 t2", length))
        assert row["I2Mod"] == row["I3Mod"]
        model["sections"][name] = section | {"material": materials[row["Material"]], "stiffness": float(row["I3Mod"])}
    for name, row in keyed("AREA SECTION PROPERTIES", "Section").items():
        membrane, bending = numbers(row, "F11Mod M11Mod")
        plate = {"thickness": float(row["Thickness"]) * length, "membrane": membrane, "bending": bending}
        model["plates"][name] = plate | {"material": materials[row["Material"]]}
    assigned, turned = (
        keyed("FRAME SECTION ASSIGNMENTS", "Frame"),
        keyed("FRAME LOCAL AXES ASSIGNMENTS 1 - TYPICAL", "Frame"),
    )
    released, frames = keyed("FRAME RELEASE ASSIGNMENTS 1 - GENERAL", "Frame"), keyed("CONNECTIVITY - FRAME", "Frame")
    for name, row in frames.items():
        member: Json = {
            "name": name,
            "nodes": [node[row["JointI"]], node[row["JointJ"]]],
            "section": assigned[name]["AnalSect"],
        }
        member["pinned"] = [all(released.get(name, {}).get(f"M{axis}{end}") == "Yes" for axis in "23") for end in "IJ"]
        model["members"].append(member | {"rotation": float(turned.get(name, {}).get("Angle", 0))})
    assigned, areas = keyed("AREA SECTION ASSIGNMENTS", "Area"), keyed("CONNECTIVITY - AREA", "Area")
    for name, row in areas.items():
        model["shells"].append({"nodes": [node[row[f"Joint{k}"]] for k in "1234"], "plate": assigned[name]["Section"]})

    frame, area_index = ({name: index for index, name in enumerate(table)} for table in (frames, areas))
    cases: dict[str, Json] = {
        name: {"name": name, "self_weight": row["SelfWtMult"] == "1", "nodes": [], "members": [], "shells": []}
        for name, row in keyed("LOAD PATTERN DEFINITIONS", "LoadPat").items()
    }
    for row in tables["JOINT LOADS - FORCE"]:
        cases[row["LoadPat"]]["nodes"].append([node[row["Joint"]], numbers(row, "F1 F2 F3", force)])
    for row in tables["FRAME LOADS - DISTRIBUTED"]:
        ramp = {"along": numbers(row, "RelDistA RelDistB"), "value": numbers(row, "FOverLA FOverLB", force / length)}
        cases[row["LoadPat"]]["members"].append([frame[row["Frame"]], ramp])
    for row in tables["AREA LOADS - UNIFORM"]:
        cases[row["LoadPat"]]["shells"].append([area_index[row["Area"]], float(row["UnifLoad"]) * force / length**2])
    model["cases"] = list(cases.values())
    static = grouped("CASE - STATIC 1 - LOAD ASSIGNMENTS", "Case", "LoadName", "LoadSF")
    nonlinear = {name: static.pop(name) for name in keyed("CASE - STATIC 4 - NONLINEAR PARAMETERS", "Case")}
    assert all(terms == {name: 1} for name, terms in static.items())

    for row in tables["CASE - MODAL 1 - GENERAL"]:
        model["modes"], model["masses"] = int(row["MaxNumModes"]), [[0.0] * 3 for _ in node]
        for mass in tables["JOINT ADDED MASS ASSIGNMENTS"]:
            model["masses"][node[mass["Joint"]]] = numbers(mass, "Mass1 Mass2 Mass3", force / length)
        for pattern in nonlinear.get(keyed("LOAD CASE DEFINITIONS", "Case")[row["Case"]]["InitialCond"], {}):
            model["mass_source"] = cases[pattern]
    for row in tables["CASE - RESPONSE SPECTRUM 2 - LOAD ASSIGNMENTS"]:
        assert math.isclose(float(row["TransAccSF"]) * length, G)
        points = [numbers(point, "Period Accel") for point in tables["FUNCTION - RESPONSE SPECTRUM - USER"]]
        damping = float(tables["CASE - RESPONSE SPECTRUM 1 - GENERAL"][0]["ConstDamp"])
        model["spectrum"] = model["spectrum"] or {"points": points, "damping": damping, "cases": {}}
        model["spectrum"]["cases"][row["Case"]] = int(row["LoadName"][1]) - 1
    return finish(model, grouped("COMBINATION DEFINITIONS", "ComboName", "CaseName", "ScaleFactor"), nonlinear)


def read_e2k(text: str) -> Json:
    """The model has no `masses`: ETABS lumps them from the loads of `mass_source`, along `mass_axes`."""
    rows: dict[str, list[list[str]]] = collections.defaultdict(list)
    for keyword, *words in (shlex.split(line) for line in text.splitlines() if line.startswith("  ")):
        rows[keyword].append(words)
    assert rows["UNITS"] == [["N", "MM", "C"]]

    def pairs(words: list[str]) -> dict[str, str]:
        return dict(zip(words[::2], words[1::2]))

    def merged(keyword: str) -> dict[str, dict[str, str]]:
        objects: dict[str, dict[str, str]] = collections.defaultdict(dict)
        for name, *words in rows[keyword]:
            objects[name] |= pairs(words)
        return objects

    def numbers(row: dict[str, str], keys: str, unit: float = 1) -> list[float]:
        return [float(row[key]) * unit for key in keys.split()]

    model, stories = empty_model(), dict(reversed(merged("STORY").items()))
    level = {name: index for index, name in enumerate(stories)}
    heights = np.cumsum([float(row.get("HEIGHT", 0)) for row in stories.values()])
    plan = {name: [*map(float, place), 0.0] for name, *place in rows["POINT"]}
    node, diaphragms = {}, collections.defaultdict(list)
    for index, (point, story, *words) in enumerate(rows["POINTASSIGN"]):
        node[point, level[story]], (x, y, drop, *_), row = index, plan[point], pairs(words)
        model["nodes"].append([x / 1e3, y / 1e3, (heights[level[story]] - drop) / 1e3])
        if "RESTRAINT" in row:
            held = [key in row["RESTRAINT"] for key in ("UX", "UY", "UZ", "RX", "RY", "RZ")]
            model["supports"].append({"node": index, "held": held})
        if "DIAPH" in row:
            diaphragms[row["DIAPH"]].append(index)
    model["diaphragms"], model["plane"] = list(diaphragms.values()), "UY" not in rows["ACTIVEDOF"][0][0]
    materials = {
        name: {"E": float(row["E"]) * 1e6, "nu": float(row["U"]), "density": float(row["WEIGHTPERVOLUME"]) * 1e9 / G}
        for name, row in merged("MATERIAL").items()
    }
    for name, row in merged("FRAMESECTION").items():
        section = rectangle(*numbers(row, "D B", 1e-3))
        if row["SHAPE"] == "General":
            (area, *shear), (torsion, *inertia) = (
                numbers(row, "AREA AS2 AS3", 1e-6),
                numbers(row, "TORSION I33 I22", 1e-12),
            )
            section = {"area": area, "shear_area": shear, "torsion": torsion, "inertia": inertia}
        model["sections"][name] = section | {
            "material": materials[row["MATERIAL"]],
            "stiffness": float(row.get("I3MOD", 1)),
        }
    for name, row in merged("SHELLPROP").items():
        plate = {"membrane": float(row.get("F11MOD", 1)), "bending": float(row.get("M11MOD", 1))}
        plate["thickness"] = float(row[f"{row['PROPTYPE'].upper()}THICKNESS"]) / 1e3
        model["plates"][name] = plate | {"material": materials[row["MATERIAL"]]}
    lines, areas = ({name: words for name, *words in rows[keyword]} for keyword in ("LINE", "AREA"))
    frame, shell = {}, {}
    for index, (name, story, *words) in enumerate(rows["LINEASSIGN"]):
        frame[name, story], row, (_, start, end, down) = index, pairs(words), lines[name]
        member = {"name": name, "nodes": [node[start, level[story] - int(down)], node[end, level[story]]]}
        pinned = [f"M2{end} M3{end}" in row.get("RELEASE", "") for end in "IJ"]
        model["members"].append(member | {"section": row["SECTION"], "rotation": float(row["ANG"]), "pinned": pinned})
    for index, (name, story, *words) in enumerate(rows["AREAASSIGN"]):
        shell[name, story] = index
        corners = [node[point, level[story] - int(down)] for point, down in zip(areas[name][2:6], areas[name][6:])]
        model["shells"].append({"nodes": corners, "plate": pairs(words)["SECTION"]})

    cases: dict[str, Json] = {
        name: {"name": name, "self_weight": row["SELFWEIGHT"] == "1", "nodes": [], "members": [], "shells": []}
        for name, row in merged("LOADPATTERN").items()
    }
    for keyword in ("POINTLOAD", "LINELOAD", "AREALOAD"):
        for name, story, *words in rows[keyword]:
            row = pairs(words)
            if keyword == "POINTLOAD":
                cases[row["LC"]]["nodes"].append([node[name, level[story]], numbers(row, "FX FY FZ")])
            elif keyword == "LINELOAD":
                ramp = {"along": numbers(row, "RDSTART RDEND"), "value": numbers(row, "FSTART FEND", 1e3)}
                cases[row["LC"]]["members"].append([frame[name, story], ramp])
            else:
                cases[row["LC"]]["shells"].append([shell[name, story], float(row["FVAL"]) * 1e6])
    model["cases"] = list(cases.values())

    def terms(keyword: str, name: str, key: str) -> dict[str, float]:
        return {words[2]: float(words[4]) for words in rows[keyword] if words[:2] == [name, key]}

    analyses = merged("LOADCASE")
    nonlinear = {name: terms("LOADCASE", name, "LOADPAT") for name, row in analyses.items() if "NLGEOMTYPE" in row}
    for name, row in analyses.items():
        if "MAXMODES" in row:
            model["modes"], model["mass_source"] = int(row["MAXMODES"]), cases[rows["MASSSOURCELOAD"][0][1]]
            model["mass_axes"] = [1, not model["plane"], merged("MASSSOURCE")["MsSrc1"]["INCLUDEVERTICALMASS"] == "Yes"]
        if "ACCEL" in row:
            assert math.isclose(float(row["SF"]) / 1e3, G)
            values = [float(value) for words in rows["FUNCTION"] if words[1] == "TIMEVAL" for value in words[2].split()]
            spectrum = {"points": np.reshape(values, (-1, 2)), "damping": float(row["CONSTDAMP"]), "cases": {}}
            model["spectrum"] = model["spectrum"] or spectrum
            model["spectrum"]["cases"][name] = int(row["ACCEL"][1]) - 1
    return finish(model, {name: terms("COMBO", name, "LOADCASE") for name in merged("COMBO")}, nonlinear)
