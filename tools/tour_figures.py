"""Measures tours' pages in Chromium with no GPU, and prints a row of a table for each.

usage: tour_figures.py PAGE.html...
Calls and triangles are the most of any view, facing four ways at each stop. Memory is what the page asks WebGL to
hold, and leaves out the canvas. Times are from the start of loading until the GPU has finished a frame.
"""

import json
import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

# Wraps WebGL's calls. A bound texture or buffer is known by its target.
PROBE = """
const [own, held, bound] = [WebGL2RenderingContext.prototype, new Map(), {}];
const after = (name, note) => {
  const call = own[name];
  own[name] = function (...given) { const result = call.apply(this, given); note(...given, this); return result; };
};
const texelBytes = (format) => ({[own.RGBA32F]: 16, [own.RGBA32UI]: 16, [own.DEPTH_COMPONENT16]: 2})[format] ?? 4;
const store = (target, levels, format, texels) =>
  held.set(bound[target], texels * texelBytes(format) * (levels > 1 ? 4 / 3 : 1));
for (const kind of ["Texture", "Buffer"]) {
  after("bind" + kind, (target, handle) => (bound[target] = handle));
  after("delete" + kind, (handle) => held.delete(handle));
}
after("bufferData", (target, data) => held.set(bound[target], data.byteLength));
after("texStorage2D", (target, levels, format, x, y) => store(target, levels, format, x * y));
after("texStorage3D", (target, levels, format, x, y, z) => store(target, levels, format, x * y * z));
after("texImage2D", (target, _, format, __, ___, picture) => store(target, 1, format, picture.width * picture.height));
after("drawElements", (_, count) => (drawn = [drawn[0] + 1, drawn[1] + count / 3]));
after("drawArrays", () => (drawn = [drawn[0] + 1, drawn[1] + 1]));
after("clear", (mask, gl) => {
  window.drawn = [0, 0];
  if (mask & gl.COLOR_BUFFER_BIT) queueMicrotask(() => {
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    finished.push(performance.now() / 1000);
  });
});
Object.assign(window, {drawn: [0, 0], finished: [], bytes: () => [...held.values()].reduce((a, b) => a + b)});
"""
VIEW = """async (address) => {
  location.hash = address;
  for (const count = finished.length; finished.length === count; ) await new Promise(requestAnimationFrame);
  return drawn;
}"""


def measure(browser: Browser, file: Path) -> list[str]:
    page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    # A browser that has only just started is still busy with itself.
    page.wait_for_timeout(3000)
    page.add_init_script(PROBE)
    page.goto(file.resolve().as_uri())
    page.wait_for_selector("#tour[aria-busy=false]", timeout=120_000)
    times, load = page.evaluate("finished"), os.getloadavg()[0]
    page.set_viewport_size({"width": 160, "height": 90})
    facts = json.loads(page.locator("#facts").text_content() or "")
    places = [[a + b for a, b in zip(stop["feet"], facts["origin"])] for stop in facts["stops"]]
    views = [page.evaluate(VIEW, f"at={x},{y},{z}&facing={90 * i}") for x, y, z in places for i in range(4)]
    counts = [f"{max(own):,.0f}" for own in zip(*views)]
    sizes = [f"{file.stat().st_size / 1e6:.1f}", f"{page.evaluate('bytes()') / 2**20:.0f}"]
    return [file.stem, *sizes, *counts, f"{times[0]:.1f}", f"{times[-1]:.1f}", f"{load:.1f}"]


if __name__ == "__main__":
    print("| Page | MB | GPU MiB | Calls | Triangles | First picture, s | Sharp, s | Machine's load |")
    print("| --- |" + " ---: |" * 7)
    flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
    with sync_playwright() as playwright:
        for name in sys.argv[1:]:
            with playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags) as chromium:
                print("|", " | ".join(measure(chromium, Path(name))), "|", flush=True)
