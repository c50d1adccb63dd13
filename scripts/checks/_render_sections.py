#!/usr/bin/env python3
"""Render the sample sections' DXFs with ezdxf, and their PDFs with pdftoppm, to look at.

usage: _render_sections.py CORBEL FOLDER

With `docs/gallery` as the folder, only the gallery's six drawings and its one sheet are written, as Corbel prints them.
"""

import pathlib
import shutil
import subprocess
import sys
import tempfile

import ezdxf
from _sections import SAMPLES, build
from ezdxf.addons.drawing import config
from ezdxf.addons.drawing import matplotlib as render
from ezdxf.fonts import fonts

ROOT = pathlib.Path(__file__).resolve().parents[2]
GALLERY = {0: "beam", 2: "t-beam", 10: "column", 12: "spiral-column", 15: "steel", 26: "girder"}
GALLERY_SHEET = 10


def render_dxf(path: pathlib.Path, picture: pathlib.Path) -> None:
    document = ezdxf.readfile(path)
    # Arial is not free; Liberation Sans has its widths.
    for style, weight in (("CORBEL", "Regular"), ("CORBEL-BOLD", "Bold")):
        document.styles.get(style).dxf.font = f"LiberationSans-{weight}.ttf"
    settings = config.Configuration(lineweight_scaling=2.0)
    render.qsave(document.modelspace(), picture, bg="#FFFFFF", dpi=110, size_inches=(6, 7), config=settings)


def main(corbel: str, folder: pathlib.Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    gallery = folder.resolve() == ROOT / "docs" / "gallery"
    fonts.font_manager.scan_folder(ROOT / "assets" / "fonts")
    for number in GALLERY if gallery else range(len(SAMPLES)):
        with tempfile.TemporaryDirectory() as scratch:
            files = build(corbel, SAMPLES[number], "dxf,svg,pdf", pathlib.Path(scratch))
            assert files, SAMPLES[number]
            if gallery:
                shutil.copy(files["svg"], folder / f"{GALLERY[number]}.svg")
            else:
                render_dxf(files["dxf"], folder / f"dxf-{number:02}.png")
            if not gallery or number == GALLERY_SHEET:
                pages = folder / ("sheet" if gallery else f"pdf-{number:02}")
                subprocess.run(["pdftoppm", "-png", "-r", "100", files["pdf"], pages], check=True)


if __name__ == "__main__":
    main(sys.argv[1], pathlib.Path(sys.argv[2]))
