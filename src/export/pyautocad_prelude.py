"""Draws a section in AutoCAD's open drawing. Written by Corbel; needs Windows and `pip install pyautocad`."""

import math

from pyautocad import APoint, Autocad, aDouble

Point = tuple[float, float]
acad = Autocad(create_if_not_exists=True)


def layer(name: str, colour: int, weight: int) -> None:
    if all(known.Name.upper() != name.upper() for known in acad.doc.Layers):
        made = acad.doc.Layers.Add(name)
        made.Color, made.Lineweight = colour, weight


def text_style(name: str, font: str) -> None:
    acad.doc.TextStyles.Add(name).fontFile = font


def dimension_style(name: str, **settings: float | str) -> None:
    for variable, value in settings.items():
        acad.doc.SetVariable(variable, value)
    style = acad.doc.DimStyles.Add(name)
    style.CopyFrom(acad.doc)
    acad.doc.ActiveDimStyle = style


def circle(on: str, centre: Point, radius: float) -> None:
    acad.model.AddCircle(APoint(*centre), float(radius)).Layer = on


def polyline(on: str, vertices: list[tuple[float, float, float]], closed: bool) -> None:
    made = acad.model.AddLightWeightPolyline(aDouble([value for x, y, _ in vertices for value in (x, y)]))
    made.Layer, made.Closed = on, closed
    for index, (_, _, bulge) in enumerate(vertices):
        if bulge:
            made.SetBulge(index, float(bulge))


def arrow(on: str, tip: Point, left: Point, right: Point) -> None:
    acad.model.AddSolid(APoint(*tip), APoint(*left), APoint(*right), APoint(*right)).Layer = on


def text(on: str, content: str, at: Point, height: float, style: str) -> None:
    made = acad.model.AddText(content, APoint(*at), float(height))
    made.Layer, made.StyleName = on, style


def dimension(on: str, start: Point, end: Point, line: Point, degrees: int, content: str, middle: Point) -> None:
    made = acad.model.AddDimRotated(APoint(*start), APoint(*end), APoint(*line), math.radians(degrees))
    made.Layer, made.TextOverride, made.TextPosition = on, content, APoint(*middle)
