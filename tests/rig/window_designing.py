"""A whole design meeting by mouse, and the toolbar by keyboard."""

import json
import math
import os
import shutil

from desk import DeskTest
from harness import COURSE, Picture, yaw_of

SMALL = ("--render-scale", "0.25")


class Designing(DeskTest):
    path = ""

    def environment(self):
        return super().environment() | {"PATH": f"{self.path}:{os.environ['PATH']}"}

    def test_a_room_is_furnished_refinished_lit_and_compared_without_a_key(self):
        own = self.home / "Furniture"
        own.mkdir()
        shutil.copy(COURSE.parent / "compressed/plain.glb", own / "Heirloom.glb")
        self.start(COURSE, "--at", "0,0,4.5", *SMALL)
        self.choose("Toolbar: Furniture")
        self.enter("Search the library", "heir")
        self.button_place("Heirloom")
        self.enter("Search the library", "ARMCH")
        self.drag(self.button_place("Armchair"), self.pixel_of((-0.7, 0, 0.2)))
        self.assert_near(self.position("Armchair"), (-0.7, 0, 0.2), 0.05)
        self.enter("X", "-3' 0\"")
        self.enter("Angle", "90")
        self.enter("Width", "1.2 m")
        self.assert_near(self.position("Armchair")[0:1], (-0.9144,), 0.001)
        self.assertAlmostEqual(yaw_of(self.objects["Armchair"]), 90, places=2)
        Picture("window-furniture")

        self.choose("Toolbar: Layouts", "Copy", "Toolbar: Finishes", "#8c3b36")
        floor = self.pixel_of((1, 0, 1))
        self.click_at(*floor)
        self.assertEqual(self.now["finishes"], ["#8c3b36"])
        box = (floor[0] - 20, floor[1] - 20, floor[0] + 20, floor[1] + 20)
        self.until(lambda: Picture("window-finishes").share(box, lambda r, g, b: r > 1.5 * g) > 0.9)

        self.choose("Toolbar: Select")
        self.click_at(*self.pixel_of((0, 0.5, 1)))
        self.assertEqual((self.now["selection"], self.now["tool"]), (["Crate"], "select"))
        self.choose("Isolate")
        self.assertGreater(self.now["out_of_view"], 5)
        self.choose("Show everything")
        self.enter("Search the model", "lant")
        self.choose("Lantern", "Go to")
        self.assertLess(math.dist(self.now["feet"], (-1.5, 0, 1)), 2)

        self.choose("Toolbar: Sun")
        least, most = self.button_place("Hour least"), self.button_place("Hour most")
        self.drag(least, ((least[0] + most[0]) / 2, most[1]))
        self.assertLess(abs(self.now["sun"][0]), 0.08)
        self.choose("Toolbar: Dollhouse", "Vertical section")
        self.seconds(0.5)
        handle = self.pixel_of(self.now["handles"][0])
        self.drag(handle, self.pixel_of([*self.now["handles"][0][:2], self.now["handles"][0][2] + 1]))
        Picture("window-section")
        self.assertNotAlmostEqual(self.now["section"], 0.5, places=2)

        self.choose("Toolbar: Layouts", "Layout 1")
        self.assertEqual(self.now["finishes"], [])
        self.choose("Toolbar: Walk")
        self.assertEqual((self.now["menu"], self.now["cut"], self.now["tool"]), ({}, None, "drag"))

    def test_the_toolbar_works_by_keyboard_grows_with_the_screen_and_gives_way_to_walking(self):
        self.start(COURSE, "--at", "0,0,4.5", *SMALL)
        self.press("F6")
        for key in ("Tab", "Tab", "Tab", "Return"):
            self.press(key)
        self.button_place("Toolbar: Furniture")
        # The tools of the task come after the last button of the bar.
        buttons = sorted((y, x, label) for label, (x, y, *_) in self.now["menu"].items())
        for _ in range([label for *_, label in buttons].index("Toolbar: Furniture") - 3):
            self.press("Tab")
        Picture("window-toolbar-keys")
        self.press("Return")
        self.button_place("Search the library")
        self.assertIsNone(self.now["cut"])
        self.press("Escape")
        self.hold("w", lambda: self.now["menu"] == {})

        def pitch():
            return self.button_place("Toolbar: Walk")[0] - self.button_place("Toolbar: Open")[0]

        small = pitch()
        self.resize(3840, 2160)
        self.until(lambda: pitch() > 2.3 * small)

    def test_a_first_start_offers_the_systems_dialog_and_the_next_one_that_file(self):
        model = shutil.copy(COURSE, self.folder() / "Our flat.glb")
        self.path = self.folder()
        # With no desktop portal, the system's dialog is this program.
        (self.path / "zenity").write_text(f"#!/bin/sh\necho '{model}'\n")
        (self.path / "zenity").chmod(0o755)
        self.start(*SMALL)
        self.choose("Open…")
        self.until(lambda: self.now["scene"] == model.name)
        self.stop()
        self.assertEqual(json.loads((self.home / "settings.json").read_text())["recent_files"], [str(model)])
        self.start(*SMALL)
        self.button_place("Rink")
        Picture("window-first-start")
        self.choose(model.name)
        self.until(lambda: self.now["scene"] == model.name)
