"""Reviewing a design in a real window, and coming back to it."""

import json
import math
import shutil
import signal
import time

from desk import DeskTest
from dropping import drop
from harness import COURSE, Picture, forward, xdotool, yaw_of

SMALL = ("--render-scale", "0.5")


def is_in_reach(r, g, b):
    return g > r + 25 and g > b


class Review(DeskTest):
    def slide_crate(self, to):
        x, _, z = self.position("Crate")
        self.look_at((x, 0.5, z))
        self.button("mousedown", 1)
        self.look_at((to[0], 0.5, to[1]))

    def test_the_keys_arrange_and_the_work_survives_a_kill(self):
        model = shutil.copy(COURSE, self.folder() / "flat.glb")
        self.start(model, "--at", "0,0,3.5", *SMALL)
        self.capture()
        self.press("r")
        self.slide_crate((2, 1))
        self.press("q")
        Picture("window-sliding")
        self.assertTrue(self.now["clearances"])
        self.button("mouseup", 1)
        self.assert_near(self.position("Crate"), (2, 0.25, 1), 0.02)
        self.assertAlmostEqual(yaw_of(self.objects["Crate"]), 15, places=2)
        self.press("n")
        self.until(lambda: "Crate copy" in self.objects)
        self.look_at((-1.5, 1.5, 1))
        for key, hidden in [("h", ["Lantern"]), ("ctrl+z", []), ("ctrl+shift+z", ["Lantern"])]:
            self.press(key)
            self.assertEqual(self.now["hidden"], hidden)
        self.press("i")
        self.button_place("Home")
        drop(COURSE.parent / "compressed/plain.glb", int(self.window))
        self.until(lambda: "plain" in self.objects)
        self.press("t")
        self.look_at((-6, 1.2, 3))
        self.button("click", 3)
        self.press("k")
        self.assertAlmostEqual(self.now["measurements"][0], 12, places=3)

        arranged = dict(self.objects)
        time.sleep(2)
        self.stop(by=signal.SIGKILL)
        self.start(model, *SMALL)
        for name, pose in arranged.items():
            self.assert_near(self.position(name), pose["position"], 1e-4)
        self.assertEqual((self.now["hidden"], len(self.now["measurements"])), (["Lantern"], 1))
        self.press("j")
        self.assert_near(self.now["feet"], (0, 0, 3.5), 0.001)
        self.assertEqual(model.read_bytes(), COURSE.read_bytes())

    def test_the_dollhouse_the_plan_and_the_reach_and_what_can_be_handed_on(self):
        self.start(COURSE, "--at", "0,0,3", *SMALL)
        self.press("b", "b", "u", "p")
        self.until(lambda: self.now["reachable_m2"] and self.now["floor_plan"] == 1)
        self.assertAlmostEqual(self.now["reachable_m2"], 92, delta=4)
        self.press("Tab")
        self.assertGreater(Picture("window-dollhouse").share((560, 420, 720, 480), is_in_reach), 0.7)
        self.press("b", "Prior")
        self.assertAlmostEqual(self.now["cut"], 4.35, places=3)
        self.click_at(640, 200)
        self.assertEqual((self.now["cut"], round(self.now["feet"][1], 2)), (None, 2.85))
        self.until(lambda: self.now["floor_plan"] == 2)

        self.press("F12", "m")
        self.choose("Layouts", "Copy", "Name")
        xdotool("type", "Wide & low")
        self.press("Return")
        self.assertEqual(self.now["layout"], "Wide & low")
        Picture("window-layouts")
        self.choose("Back", "Share", "The model, as GLB", "More drawings…", "Plans, as SVG")
        self.until(lambda: self.log.read_text().count("saved") == 3)
        starts = {path.name: path.read_bytes()[:4] for path in self.home.glob("course - *")}
        wanted = {
            "course - Screenshot.png": b"\x89PNG",
            "course - Wide & low - Plans.svg": b"<svg",
            "course - Wide & low - Model.glb": b"glTF",
        }
        self.assertEqual(starts, wanted)

    def test_settings_take_effect_and_persist(self):
        self.start(COURSE, "--at", "0,0,3", *SMALL)
        self.press("m")
        self.choose("Settings", "Mouse +", "Invert mouse", "Field +", "Best", "Fast")
        Picture("window-settings")
        self.choose("Keys", "Forward")
        self.press("i")
        Picture("window-keys")
        self.stop()
        self.start(COURSE, "--at", "0,0,3", *SMALL)
        self.hold("i", lambda: self.now["feet"][2] < 2.8)
        self.capture()
        self.move_mouse(0, 100)
        self.assertAlmostEqual(math.asin(forward(self.now["eye"])[1]), 100 * 0.002 * 1.2, places=3)
        settings = json.loads((self.home / "settings.json").read_text())
        self.assertEqual((settings["field_of_view"], settings["quality"]), (65, "fast"))
