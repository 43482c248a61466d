"""Walking and dragging in a real window, with a keyboard and mouse."""

import math
import subprocess

from desk import DEGREES_A_COUNT, DeskTest
from harness import COURSE, Picture, add, degrees_between, forward, xdotool, yaw_of


def is_card(r, g, b):
    return max(r, g, b) < 60


def is_jumper(r, g, b):
    return r > 130 and r > 1.7 * g and g > 1.5 * b


class Walking(DeskTest):
    def test_a_newcomer_reads_the_controls_walks_sees_themselves_and_turns_a_chair(self):
        self.start("house")
        help_card = (30, 70, 330, 340)
        self.frames()
        self.assertGreater(Picture("window-start").share(help_card, is_card), 0.7)
        self.assertGreaterEqual(len(self.objects), 40)
        self.capture()
        self.assertLess(Picture("window-house").share(help_card, is_card), 0.3)

        before = dict(self.objects["Armchair"])
        self.look_at(add(before["position"], (0, 0.45, 0)))
        self.assertEqual(self.mouse["target"], "Armchair")
        Picture("window-highlight")
        self.button("mousedown", 3)
        eye = self.now["eye"]
        self.move_mouse(50, 0)
        self.assertEqual(self.now["eye"], eye)
        self.assertGreater(degrees_between(self.objects["Armchair"]["rotation"], before["rotation"]), 10)
        Picture("window-turning")
        self.press("Escape")
        self.assertEqual(self.objects["Armchair"], before)
        self.button("mouseup", 3)

        self.look_at((-4, 1.0, 2.0))
        feet = self.now["feet"]
        self.hold("w", lambda: math.dist(self.now["feet"], feet) > 0.6)
        self.press("v")
        self.seconds(1)
        self.assertGreater(Picture("window-third-person").share((620, 450, 660, 520), is_jumper), 0.5)
        self.press("F1")
        self.assertGreater(Picture("window-help").share(help_card, is_card), 0.7)

    def test_keys_walk_jog_and_fly_and_walls_stop_them(self):
        self.start(COURSE, "--at", "-2,0,3", "--facing", "90")
        self.assertEqual(self.now["feet"], [-2, 0, 3])
        self.assert_near(self.now["eye"]["position"], (-2, 1.65, 3), 1e-4)
        self.assert_near(forward(self.now["eye"]), (-1, 0, 0), 1e-4)
        self.hold("d", lambda: self.now["feet"][2] < 2.5)
        self.assertAlmostEqual(self.now["feet"][0], -2, places=3)

        since = len(self.lines)
        self.hold("shift+Up", lambda: self.now["feet"][0] < -5.79)
        self.assertAlmostEqual(self.now["feet"][0], -5.8, places=3)
        run = self.lines[since:]
        speeds = [math.dist(a["feet"], b["feet"]) / (b["t"] - a["t"]) for a, b in zip(run, run[1:])]
        self.assertAlmostEqual(max(speeds), 3, delta=0.05)

        self.press("f")
        self.hold("space", lambda: self.now["feet"][1] > 1)
        height = self.now["feet"][1]
        self.seconds(0.5)
        self.assertEqual(self.now["feet"][1], height)
        self.press("f")
        self.until(lambda: abs(self.now["feet"][1]) < 1e-4)

    def test_the_mouse_looks_only_while_captured_and_the_camera_never_moves_the_person(self):
        self.start(COURSE, "--at", "-2,0,1.5")
        self.move_mouse(100, 0)
        self.assertEqual(yaw_of(self.now["eye"]), 0)
        self.capture()
        self.move_mouse(100, 0)
        self.assertAlmostEqual(yaw_of(self.now["eye"]), -100 * DEGREES_A_COUNT, places=2)

        self.press("v", "plus", "equal", "KP_Add", "minus", "KP_Subtract")
        self.seconds(1.5)
        self.assertEqual(self.now["view"], "third")
        self.assertAlmostEqual(self.now["follow_m"], 2.5 * 1.15, places=4)
        eye = self.now["eye"]
        self.assert_near(add(eye["position"], forward(eye), 2.5 * 1.15), (-2, 1.65, 1.5), 1e-3)
        self.button("click", 4)
        self.assertAlmostEqual(self.now["follow_m"], 2.5, places=4)
        self.assertEqual({tuple(line["feet"]) for line in self.lines}, {(-2, 0, 1.5)})

        self.press("Escape")
        self.move_mouse(100, 0)
        self.assertEqual(self.now["eye"]["rotation"], eye["rotation"])

    def test_a_drag_follows_the_ray_and_losing_focus_cancels_it_and_stops_the_walk(self):
        self.start(COURSE, "--at", "-1.5,0,3")
        home = self.position("Lantern")
        xdotool("mousemove", 640, 300)
        self.button("mousedown", 1)
        self.assertEqual((self.mouse["target"], self.mouse["held"]), ("Lantern", None))
        self.button("mouseup", 1)

        self.button("mousedown", 1)
        self.assertEqual((self.mouse["held"], self.position("Lantern")), ("Lantern", home))
        offset = add((-1.5, 1.65, 1.2), home, -1)
        self.move_mouse(180, -90)
        expected = add(add(self.mouse["position"], forward(self.mouse), 1.8), offset, -1)
        self.assert_near(self.position("Lantern"), expected, 1e-3)
        self.button("click", 4)
        self.assertGreater(math.dist(self.position("Lantern"), self.mouse["position"]), 2.1)
        self.hold("q", lambda: yaw_of(self.objects["Lantern"]) > 10)

        xdotool("keydown", "s")
        self.addCleanup(xdotool, "keyup", "s")
        self.until(lambda: self.now["feet"][2] > 3.1)
        other = self.enterContext(subprocess.Popen(["display", "-title", "other", "-size", "9x9", "xc:red"]))
        self.addCleanup(other.kill)
        xdotool("search", "--sync", "--onlyvisible", "--name", "^other$", "windowfocus", "--sync")
        self.seconds(0.5)
        self.assertEqual((self.mouse["held"], self.position("Lantern")), (None, home))
        # With the key still down, anyone still walking would be stopped only by the wall.
        xdotool("keydown", "w", "keyup", "w")
        feet = self.now["feet"]
        self.seconds(0.5)
        self.assertEqual(self.now["feet"], feet)
        self.assertLess(feet[2], 5.79)

    def test_it_survives_resizing_hiding_and_scene_changes_without_leaking(self):
        self.start(COURSE)
        self.press("F1")
        self.until(lambda: "Crate" in self.objects)
        self.settle()
        without_house = self.now["gpu_kib"]

        def round_trip():
            for size in [(1, 1), (333, 701), (900, 200)]:
                self.resize(*size)
            xdotool("windowunmap", "--sync", self.window)
            self.frames()
            xdotool("windowmap", "--sync", self.window, "windowfocus", "--sync", self.window)
            self.resize(640, 480)
            self.press("1", "1")
            self.until(lambda: "Sofa" in self.objects)
            self.press("m")
            Picture("window-menu", 640, 480)
            with_house = self.now["gpu_kib"]
            self.choose("Open…", "course.glb")
            self.until(lambda: "Crate" in self.objects)
            # The house stays until its light's solver has ended the step that it was on.
            self.until(lambda: self.now["gpu_kib"] < (without_house + with_house) / 2)
            self.settle()
            return self.now["gpu_kib"]

        round_trip()
        self.assertEqual(round_trip(), round_trip())
        self.assertGreater(Picture("window-resized", 640, 480).brightness((0, 0, 640, 480)), 80)

    def test_with_no_runtime_it_says_why_and_carries_on_in_the_window(self):
        self.start(COURSE, "--vr", "--at", "-2,0,3")
        self.press("F2")
        self.assertEqual(self.log.read_text().count("no OpenXR runtime is running"), 2)
        self.assertEqual(self.now["mode"], "desktop")
        self.assertGreater(Picture("window-no-runtime").share((450, 66, 830, 106), is_card), 0.6)
        self.hold("w", lambda: self.now["feet"][2] < 2.5)
