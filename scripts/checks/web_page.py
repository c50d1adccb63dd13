#!/usr/bin/env python3
"""Use the page of `corbel serve` in headless Chromium, as an engineer would.

usage: web_page.py CORBEL [FOLDER]

With a FOLDER, a screenshot of each state goes there: wide and light, and narrow and dark.
"""

import json
import math
import shutil
import sys
from pathlib import Path
from typing import Any

import ezdxf
from _served import frame, serving, slow_frame, vertical_reaction
from playwright.sync_api import Locator, Page, ViewportSize, expect, sync_playwright

SAMPLES = Path(__file__).parents[2] / "docs/samples"
WIDE, NARROW = ViewportSize(width=1440, height=900), ViewportSize(width=400, height=800)
MARKUP = "<img src=x onerror=alert(1)><b>B7</b>"


class Engineer:
    def __init__(self, page: Page, folder: Path | None) -> None:
        self.page, self.folder = page, folder

    def settle(self) -> None:
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name: str) -> None:
        self.button(name).click()
        self.settle()

    def tab(self, name: str) -> Locator:
        self.page.get_by_role("tab", name=name).click()
        return self.page.get_by_role("tabpanel")

    def say(self, text: str) -> Locator:
        """Types a message, by keyboard alone, and gives its turn."""
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Enter")
        self.settle()
        return self.page.locator(".turn").last

    def drop(self, name: str, text: str) -> None:
        make = "([name, text]) => { const it = new DataTransfer(); it.items.add(new File([text], name)); return it; }"
        self.page.dispatch_event("main", "drop", {"dataTransfer": self.page.evaluate_handle(make, [name, text])})

    def download(self, name: str, main: bool = False) -> Path:
        with self.page.expect_download() as download:
            if main:
                self.click(f"Download {name}")
            else:
                self.click("More formats")
                self.page.locator("#formats button", has_text=name).first.click()
        self.settle()
        return download.value.path()

    def spec(self) -> Any:
        return json.loads(self.download("Spec").read_text())

    def shot(self, name: str, pane: str = "result") -> None:
        if not self.folder:
            return
        self.page.screenshot(path=self.folder / f"{name}-wide.png")
        self.page.set_viewport_size(NARROW)
        self.page.emulate_media(color_scheme="dark")
        self.page.locator(f"#show-{pane}").dispatch_event("click")
        self.page.wait_for_timeout(200)
        self.page.screenshot(path=self.folder / f"{name}-narrow.png")
        self.page.set_viewport_size(WIDE)
        self.page.emulate_media(color_scheme="light")
        self.page.wait_for_timeout(200)


def bars(path: Path) -> list[float]:
    """The diameters of a DXF's circles, as another program reads them."""
    drawing = ezdxf.readfile(path)
    assert not drawing.audit().has_errors
    return sorted(round(2 * circle.dxf.radius, 6) for circle in drawing.modelspace().query("CIRCLE"))


def section_in_words(user: Engineer) -> None:
    page = user.page
    user.shot("welcome", "talk")
    turn = user.say("Beam 300 mm wide with 3H20 bottom, 2H16 top and H10 links at 200, for the Harbour Road job")
    expect(turn.locator(".reply.question")).to_contain_text("deep")
    expect(turn.locator("mark", has_text="300 mm")).to_have_attribute("data-role", "width")
    user.shot("question", "talk")
    user.say("600")
    expect(page.locator("#title")).to_contain_text("300 × 600")
    expect(page.locator(".turn").last.locator("mark.unused")).to_contain_text("Harbour Road")
    user.shot("section")

    expect(user.say("use 4H25 at the bottom").locator(".changed")).to_contain_text("20 mm → 25 mm")
    user.shot("change", "talk")
    assert bars(user.download("DXF", main=True)) == [16, 16, 25, 25, 25, 25]
    page.keyboard.press("Alt+z")
    expect(page.locator("#revision")).to_have_text("Revision 1")
    user.settle()
    assert bars(user.download("DXF", main=True)) == [16, 16, 20, 20, 20]

    user.click("New")
    turn = user.say("Draw a W14x91 steel section")
    user.shot("choices", "talk")
    turn.get_by_role("button", name="W14X90").click()
    expect(page.locator("#title")).to_contain_text("W14X90")
    user.settle()
    expect(user.say(MARKUP).locator(".said")).to_have_text(MARKUP)


def frame_in_words(user: Engineer) -> None:
    user.click("New")
    user.page.get_by_role("button", name="Building frame").click()
    user.say("")
    expect(user.page.locator("#title")).to_contain_text("3 by 2 bays and 4 stories")
    assert math.isclose(vertical_reaction(user.download("Results").read_bytes()), 3e3 * 4 * 18 * 10, rel_tol=1e-6)
    scene = user.page.frame_locator("iframe")
    scene.get_by_role("button", name="Forces").click()
    scene.get_by_label("View").select_option("Gridline 2")
    expect(scene.locator("body > figure")).to_contain_text("M3 in kN·m")
    user.tab("Results")
    user.shot("frame", "talk")


def examples(user: Engineer) -> None:
    for example, title in [("Concrete beam", "300 × 600"), ("Column", "18 × 18"), ("Precast girder", "IV")]:
        user.click("New")
        user.page.get_by_text(example, exact=True).click()
        expect(user.say("").locator(".made")).to_contain_text(title)


def drawing_and_form(user: Engineer) -> None:
    page = user.page
    user.click("New")
    beam = {"kind": "rc_beam", "width": "300 mm", "depth": "600 mm", "bottom": [{"count": 3, "bar": "20 mm"}]}
    user.drop("B7.json", json.dumps(beam | {"stirrup": {"bar": "10 mm", "spacing": "200 mm"}}))
    image = page.locator(".sheet img")
    expect(image).to_be_visible()
    before = image.bounding_box()
    page.locator(".sheet").press("+")
    page.locator(".sheet").press("ArrowLeft")
    after = image.bounding_box()
    assert before and after and math.isclose(after["width"], 1.3 * before["width"], abs_tol=1)
    assert math.isclose(after["x"] + after["width"] / 2, before["x"] + before["width"] / 2 + 40, abs_tol=1)

    form = user.tab("Values")
    form.get_by_label("Width").fill("3,5 m")
    user.click("Apply")
    expect(form.get_by_role("alert")).to_contain_text("3,5 m")
    user.shot("form-error")
    form.get_by_label("Width").fill("350 mm")
    form.get_by_label("Cover").fill("10 mm")
    for name in ["Top", "Mark"]:
        form.locator("[name='+']").select_option(name)
        user.click("Add")
    form.get_by_label("Mark").fill(MARKUP)
    form.locator("[name='top.0.count']").fill("2")
    form.locator("[name='top.0.bar']").fill("12 mm")
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_contain_text(f"{MARKUP}: 350 × 600")
    user.settle()
    stated = user.spec()
    assert (stated["cover"], stated["top"]) == ("10 mm", [{"count": 2, "bar": "12 mm"}])
    page.locator("#verdict").click()
    expect(page.locator(".check").first).to_contain_text("Fail")
    user.click("More formats")
    user.shot("failed-check")
    page.keyboard.press("Escape")
    assert user.download("PDF").read_bytes().startswith(b"%PDF")

    page.reload()
    expect(page.locator("#title")).to_contain_text(MARKUP)
    expect(page.locator("img[src=x], b > b, h2 > b, p > b:text-is('B7')")).to_have_count(0)


def viewer(user: Engineer) -> None:
    page = user.page
    loads = [{"type": "area", "value": "3 kPa", "case": "live"}, {"type": "wind", "value": "1 kPa", "face": "left"}]
    building = frame(3, 5, name=MARKUP, modes=3, loads=loads) | {"stories": [[5, 5, 3], [5, 5, 3], [2, 2, 0]]}
    user.drop("tower.json", json.dumps(building))
    scene = page.frame_locator("iframe")
    canvas = scene.locator("#forces")
    expect(canvas).to_be_visible()
    room, drawn = page.locator("#stage").bounding_box(), canvas.bounding_box()
    assert room and drawn and drawn["height"] > 0.7 * room["height"]
    pictures = []
    for name, tab in [
        ("Model", "Read-back"),
        ("Loads", "Values"),
        ("Deflected", "Results"),
        ("Forces", "Checks"),
        ("Modes", "Results"),
    ]:
        scene.get_by_role("button", name=name).click()
        user.tab(tab)
        pictures.append(canvas.evaluate("it => it.toDataURL()"))
        user.shot(f"frame-{name.lower()}")
    for key in ["ArrowRight", "+"]:
        canvas.press(key)
        pictures.append(canvas.evaluate("it => it.toDataURL()"))
    assert len(set(pictures)) == len(pictures)
    scene.get_by_role("button", name="Tables").click()
    scene.get_by_label("Case").select_option("live")
    # 3 kPa on 30 slabs of 6 m by 6 m.
    expect(scene.locator("#reactions tr", has_text="All supports")).to_contain_text("3240")
    user.shot("frame-tables")

    user.tab("Values").locator("[name=stories]").fill("5 5 5\n5 5 5\n2 2 0")
    user.click("Apply")
    expect(scene.get_by_role("button", name="Tables")).to_have_attribute("aria-pressed", "true")
    assert user.spec()["stories"] == [[5, 5, 5], [5, 5, 5], [2, 2, 0]]
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Report").click()
    expect(opened.value.locator("h1")).to_have_text(MARKUP)
    expect(opened.value.locator("#reactions")).to_contain_text("All supports")
    opened.value.close()

    revision = page.locator("#revision").inner_text()
    user.drop("slow.json", json.dumps(slow_frame()))
    expect(user.button("Cancel")).to_be_visible()
    expect(user.tab("Read-back")).to_contain_text("Understood")
    user.shot("solving")
    user.click("Cancel")
    expect(page.locator("#notice")).to_contain_text("Cancelled")
    expect(page.locator("#revision")).to_have_text(revision)


def schedule(user: Engineer) -> None:
    page = user.page
    user.drop("beams.csv", (SAMPLES / "beams.csv").read_text() + f"{MARKUP},200,400,2H12,12H32,,H8 @ 200,30,C30/37,\n")
    expect(page.locator("#title")).to_have_text("beams.csv: 4 of 5 drawn")
    user.settle()
    expect(page.locator(".member").last).to_contain_text(MARKUP)
    page.locator(".member").first.press("ArrowDown")
    expect(page.locator(".sheet img")).to_have_attribute("alt", "B2, row 3")
    user.shot("schedule")
    assert len(bars(user.download("DXF", main=True))) == 5 + 13 + 5 + 11
    user.tab("This member")
    user.click("Open to change or download")
    expect(page.locator("#title")).to_contain_text("B2: 350 × 750")


def main() -> None:
    folder = Path(sys.argv[2]) if sys.argv[2:] else None
    expect.set_options(timeout=60_000)
    with serving(sys.argv[1]) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(viewport=WIDE)
        requests, faults = [], []
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda line: None if "status of 4" in line.text else faults.append(line.text))
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog.message))
        page.goto(server.address)
        user = Engineer(page, folder)
        user.settle()
        for story in [section_in_words, frame_in_words, examples, drawing_and_form, viewer, schedule]:
            story(user)
            assert not faults, faults
        assert not [url for url in requests if not url.startswith(server.address) or url.endswith("/x")], requests
    print(f"The page works, and all {len(requests)} of its requests went to its own address")


if __name__ == "__main__":
    main()
