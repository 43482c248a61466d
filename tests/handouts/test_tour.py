"""The tour in a real browser with no network, at a desk's size and a phone's."""

import io
import json
import shutil

from common import AWKWARD, DATA, PICTURES, HandoutTest
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect, sync_playwright

DESK = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def difference(one, other):
    return sum(ImageStat.Stat(ImageChops.difference(one, other)).mean)


class Tour(HandoutTest):
    def test_it_is_looked_round_stepped_through_compared_and_read(self):
        path = self.layout_with_a_note()
        layout = json.loads(path.read_text())
        layout["viewpoints"] = [
            {"id": "1", "name": "By the door", "feet": [0, 0, 4.5]},
            {"id": "2", "name": AWKWARD, "feet": [-1, 0, 0.5], "facing": 180},
        ]
        path.write_text(json.dumps(layout))
        tour = self.folder / "tour.html"
        self.roomwalk("tour", DATA / "course.glb", "--layout", path, "--face", 256, "-o", tour)
        browser = self.enterContext(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium")
        )
        for name, device in (("desk", DESK), ("phone", PHONE)):
            with self.subTest(name), browser.new_context(offline=True, **device) as context:
                self.visit(context.new_page(), tour, name)

    def visit(self, page, tour, name):
        surprises = []
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("dialog", lambda dialog: surprises.append(dialog))
        page.on("request", lambda request: surprises.extend({request.url} - {tour.as_uri()}))
        page.goto(tour.as_uri())
        press = (lambda found: found.tap()) if name == "phone" else (lambda found: found.click())

        def look(what):
            page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
            picture = page.screenshot(path=PICTURES / f"tour-{name}-{what}.png")
            return Image.open(io.BytesIO(picture)).convert("RGB")

        first = look("start")
        self.assertGreater(min(ImageStat.Stat(first).stddev), 15)
        self.assertTrue(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
        press(page.locator("#alternatives button[aria-pressed=false]").first)
        self.assertGreater(difference(first, look("alternative")), 1)

        before = page.locator(".spot").bounding_box()["x"]
        self.drag(page, name, (150, 300), (210, 300))
        self.assertAlmostEqual(page.locator(".spot").bounding_box()["x"] - before, 60, delta=15)
        press(page.locator(".spot"))
        expect(page.locator("#stops option:checked")).to_have_text(AWKWARD)
        press(page.locator("#sheet button:not(.here)"))
        expect(page.locator("#stops option:checked")).to_have_text("By the door")

        press(page.locator("#show-notes"))
        press(page.locator("#notes button"))
        expect(page.locator("#notes")).to_contain_text(AWKWARD)
        expect(page.locator("#notes")).to_contain_text("Agreed")
        look("note")
        self.assertEqual([found for found in surprises if not str(found).startswith("data:")], [])

    def drag(self, page, name, start, end):
        if name == "desk":
            page.mouse.move(*start)
            page.mouse.down()
            page.mouse.move(*end, steps=4)
            return page.mouse.up()
        touch = page.context.new_cdp_session(page)
        for kind, places in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            # A finger that leaves at speed flings, and the next tap only stops that.
            page.wait_for_timeout(200)
            points = [{"x": x, "y": y} for x, y in places]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.evaluate("new Promise(requestAnimationFrame)")
