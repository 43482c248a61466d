"""A tour's page in Chromium, with no network."""

import io
import shutil
from urllib.parse import parse_qs, urlparse

from common import PICTURES
from PIL import Image
from playwright.sync_api import expect

# With no GPU, a test's time goes by its pixels, so these screens have half as many each way as they lay out.
DESK = {"viewport": {"width": 960, "height": 540}, "device_scale_factor": 0.5}
PHONE = DESK | {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}
# A software driver compiles shaders for a long time on a busy machine.
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
# Counts the calls and the triangles of the last view that was drawn.
COUNTER = """
for (const [name, count] of [["drawElements", 1], ["drawArrays", 2], ["clear", null]]) {
  const own = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (...given) {
    window.drawn = count ? [drawn[0] + 1, drawn[1] + given[count] / 3] : [0, 0];
    window.context = this;
    return own.apply(this, given);
  };
}
"""


def launch(playwright, flags=SOFTWARE_WEBGL):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


class Client:
    """Someone who has been sent a page. The test fails if it errs, opens a dialog or asks for any other file."""

    def __init__(self, test, browser, file, device=DESK, address="", script=COUNTER):
        context = test.enterContext(browser.new_context(offline=True, **device))
        self.page, self.file, self.is_touched = context.new_page(), file, device.get("has_touch", False)
        surprises = []
        self.page.on("pageerror", lambda error: surprises.append(error))
        self.page.on("dialog", lambda dialog: surprises.append(dialog))
        self.page.on(
            "console", lambda said: surprises.extend([said.text] if "GL_INVALID" in said.text else [])
        )
        own = ("data:", "blob:", file.as_uri())
        self.page.on(
            "request", lambda asked: surprises.extend([] if asked.url.startswith(own) else [asked.url])
        )
        test.addCleanup(lambda: test.assertEqual(surprises, []))
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.add_init_script(script)
        self.page.goto(file.as_uri() + address)

    def rest(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.page.wait_for_selector("#tour[aria-busy=false]")

    def look(self, name=None):
        self.rest()
        picture = self.page.screenshot(path=name and PICTURES / f"tour-{name}.png")
        return Image.open(io.BytesIO(picture)).convert("RGB")

    def place(self):
        """The feet, the facing and the alternative, as the address has them."""
        self.rest()
        self.page.evaluate("new Promise((done) => setTimeout(done, 450))")
        keys = parse_qs(urlparse(self.page.evaluate("location.href")).fragment)
        feet = [float(own) for own in keys["at"][0].split(",")]
        return feet, float(keys["facing"][0]), int(keys["alternative"][0])

    def go(self, at, facing=0, pitch=0):
        self.page.goto(f"{self.file.as_uri()}#at={','.join(map(str, at))}&facing={facing}&pitch={pitch}")
        self.rest()

    def walk_until(self, key, condition):
        """Holds a key until the feet, as `x`, `y` and `z`, meet a condition in JavaScript."""
        self.page.keyboard.down(key)
        feet = "const [x, y, z] = location.hash.slice(4).split(/[,&]/).map(Number);"
        self.page.wait_for_function(f"() => {{ {feet} return {condition}; }}", polling=100)
        self.page.keyboard.up(key)
        self.rest()

    def press(self, name):
        found = self.page.get_by_role("button", name=name, exact=True)
        if self.is_touched and not found.count():
            self.page.get_by_role("button", name="Menu").tap()
        found.first.tap() if self.is_touched else found.first.click()

    def click(self, x, y):
        self.page.touchscreen.tap(x, y) if self.is_touched else self.page.mouse.click(x, y)

    def drag(self, start, end):
        if not self.is_touched:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=3)
            return self.page.mouse.up()
        touch = self.page.context.new_cdp_session(self.page)
        for kind, places in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            # A finger that leaves at speed flings, and the next tap only stops that.
            self.page.wait_for_timeout(200)
            points = [{"x": x, "y": y} for x, y in places]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
