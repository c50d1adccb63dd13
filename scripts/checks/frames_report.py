#!/usr/bin/env python3
"""Open frame reports in Chromium, use their controls, and compare what they show with results.json.

usage: frames_report.py CORBEL
"""

import math
import pathlib
import shutil
import sys
import tempfile

from frames import buildings
from frames.buildings import Json
from playwright.sync_api import Page, sync_playwright

BLANK_CANVASES = """() => [...document.querySelectorAll("canvas")].filter((canvas) =>
    !canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)).length"""


def check(page: Page, path: pathlib.Path, results: Json) -> None:
    faults: list[str] = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("request", lambda request: None if request.url == path.as_uri() else faults.append(request.url))
    page.goto(path.as_uri())
    for name, case in results["cases"].items():
        page.select_option("#case", label=name)
        sums = page.locator("#reactions tr").nth(1).locator("td").all_inner_texts()[1:]
        for shown, reaction in zip(sums, case["base_reaction"], strict=True):
            assert math.isclose(float(shown), reaction / 1e3, rel_tol=1e-3, abs_tol=1e-5), (name, sums)
    page.locator("#forces").click()
    chosen = page.inner_text("#member-name").split()[1].removesuffix(":")
    moments = next(member["M3_range"] for member in case["members"] if member["name"] == chosen)
    words = page.locator("#member figcaption").first.inner_text().split()  # M3 (kN·m): LOW at 0 m to HIGH at 3 m
    for shown, moment in zip((words[2], words[7]), moments, strict=True):
        assert math.isclose(float(shown), moment / 1e3, rel_tol=1e-3, abs_tol=1e-5), (chosen, words)
    for menu in ("#scope", "#slice", "#force"):
        page.select_option(menu, index=page.locator(f"{menu} option").count() - 1)
    assert page.evaluate(BLANK_CANVASES) == 0
    assert not any(word in page.inner_text("body") for word in ("NaN", "undefined", "Infinity"))
    assert not faults, faults


def main(corbel: str) -> None:
    specs = dict(buildings.buildings(1))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for title in ("groups, braces and loads", "plane", "P-Delta with a wall"):
            results = buildings.build(corbel, specs[title], pathlib.Path(folder), "results,html")
            with browser.new_page() as page:
                check(page, pathlib.Path(folder, "frame.html"), results)
            print(f"ok {title}")


if __name__ == "__main__":
    main(*sys.argv[1:])
