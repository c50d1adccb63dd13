#!/usr/bin/env python3
"""Read back saved DXFs with ezdxf, for the samples and for random sections.

usage: section_drawings.py CORBEL [COUNT]

Each must pass ezdxf's audit with no repairs. Its bars must lie inside the stirrup and the concrete
without overlapping, its dimensions must measure what they say, and no label may meet another label or any line.
"""

import itertools
import math
import random
import sys
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import ezdxf
import ezdxf.path
from _sections import HERE, SAMPLES, Files, Spec, check_all, random_catalog, random_concrete
from fontTools.ttLib import TTFont
from shapely import LineString, MultiPoint, Point, Polygon, STRtree, affinity, box

FONTS = {
    style: TTFont(HERE.parent.parent / "assets" / "fonts" / f"LiberationSans-{weight}.ttf")
    for style, weight in (("CORBEL", "Regular"), ("CORBEL-BOLD", "Bold"))
}
UNITS = {"in": 1, "ft": 2, "mm": 4, "cm": 5, "m": 6}


def label_box(text: Any) -> Polygon:
    font = FONTS[text.dxf.style]
    glyphs, height = font.getBestCmap(), text.dxf.height
    width = sum(font["hmtx"][glyphs[ord(c)]][0] for c in text.plain_text()) * height / font["OS/2"].sCapHeight
    level = affinity.rotate(box(0, -0.1 * height, width, height), text.dxf.rotation, origin=(0, 0))
    return affinity.translate(level, text.dxf.insert.x, text.dxf.insert.y)


def line_of(entity: Any, tolerance: float) -> LineString:
    points = entity.vertices if entity.dxftype() == "LEADER" else ezdxf.path.make_path(entity).flattening(tolerance)
    return LineString([(p[0], p[1]) for p in points])


def bar_faults(spec: Spec, space: Any, tolerance: float) -> Iterator[str]:
    bars = [(Point(c.dxf.center.vec2), c.dxf.radius) for c in space.query('CIRCLE[layer ? "S-RBAR$|S-STRD"]')]
    layers = [layer for face in ("top", "middle", "bottom") for layer in spec.get(face, [])]
    groups = [*layers, *(layer["plus"] for layer in layers if "plus" in layer), spec.get("bars", {"count": 0})]
    if len(bars) != sum(group["count"] for group in groups) + spec.get("strands", 0):
        yield f"{len(bars)} bars"
    outlines = [Polygon(line_of(e, tolerance)) for e in space.query('LWPOLYLINE CIRCLE[layer == "S-CONC"]')]
    links = [line_of(e, tolerance) for e in space.query('*[layer == "S-RBAR-TIES"]')]
    regions = outlines[:1] + [outlines[0] - void for void in outlines[1:]]
    if links:
        # The second line of the first link is its inner face.
        regions.append(MultiPoint(links[1].coords).convex_hull)
    for (centre, radius), region in itertools.product(bars, regions):
        if not region.contains(centre) or region.boundary.distance(centre) < radius - 5 * tolerance:
            yield f"the bar at {centre} leaves the concrete or the stirrup"
    for (a, ra), (b, rb) in itertools.combinations(bars, 2):
        if a.distance(b) < ra + rb - tolerance:
            yield f"the bars at {a} and {b} overlap"


def dimension_faults(document: Any, outline: Polygon) -> Iterator[str]:
    lengths = []
    for dimension in document.modelspace().query("DIMENSION"):
        shown = dimension.get_geometry_block().query("TEXT")[0].plain_text()
        decimals = document.dimstyles.get(dimension.dxf.dimstyle).dxf.dimdec
        lengths.append(dimension.get_measurement())
        if abs(float(shown.strip("Ø\"'")) - lengths[-1]) > 0.501 * 10**-decimals or dimension.dxf.text[-2:] != "<>":
            yield f"{shown} measures {lengths[-1]}"
    depth = outline.bounds[3] - outline.bounds[1]
    if not any(math.isclose(length, depth, rel_tol=1e-3) for length in lengths):
        yield "the depth is not dimensioned"


def label_faults(space: Any, tolerance: float) -> Iterator[str]:
    entities = [*space, *(e for dimension in space.query("DIMENSION") for e in dimension.get_geometry_block())]
    labels = [(e.plain_text(), label_box(e)) for e in entities if e.dxftype() == "TEXT"]
    lines = STRtree([line_of(e, tolerance) for e in entities if e.dxftype() not in ("TEXT", "HATCH", "DIMENSION")])
    for (first, a), (second, b) in itertools.combinations(labels, 2):
        if a.intersects(b):
            yield f"{first!r} meets {second!r}"
    for text, extent in labels:
        if len(lines.query(extent, "intersects")):
            yield f"a line crosses {text!r}"
    for a, b in itertools.combinations([line_of(leader, tolerance) for leader in space.query("LEADER")], 2):
        if a.crosses(b):
            yield "two leaders cross"


def faults(spec: Spec, files: Files) -> Iterator[str]:
    document = ezdxf.readfile(files["dxf"])
    audit = document.audit()
    yield from (f"audit: {entry.message}" for entry in audit.errors + audit.fixes)
    if document.dxfversion != "AC1021" or document.units != UNITS.get(spec.get("units", ""), document.units):
        yield f"version {document.dxfversion}, units {document.units}"
    space: Any = document.modelspace()
    tolerance = space.query("TEXT")[0].dxf.height * 1e-3
    edges = space.query('LWPOLYLINE CIRCLE[layer ? "S-CONC|S-STEL"]')
    outline = MultiPoint([p for edge in edges for p in line_of(edge, tolerance).coords]).convex_hull
    yield from bar_faults(spec, space, tolerance)
    yield from dimension_faults(document, outline)
    yield from label_faults(space, tolerance)
    in_dxf = " ".join(text.plain_text() for text in space.query("TEXT"))
    in_svg = " ".join(text.text or "" for text in ElementTree.parse(files["svg"]).iterfind("{*}text"))
    if not all(spec.get("name", "") in text for text in (in_dxf, in_svg)):
        yield f"the mark is not as typed in {in_dxf}"


def specs(count: int) -> Iterator[Spec]:
    yield from SAMPLES
    rng = random.Random(6)
    for _ in range(count):
        spec = random_concrete(rng) if rng.random() < 0.65 else random_catalog(rng)
        if rng.random() < 0.3:
            spec |= {"units": rng.choice(list(UNITS)), "at": [rng.randint(-500, 500), rng.randint(-500, 500)]}
        yield spec


if __name__ == "__main__":
    sys.exit(check_all(sys.argv[1], specs(int(sys.argv[2]) if sys.argv[2:] else 300), "dxf,svg,pdf", faults))
