"""Daylight and frame times in a real window."""

import math

from desk import DeskTest
from harness import COURSE, Picture


class Light(DeskTest):
    def test_walking_starts_before_the_light_has_settled_and_the_keys_move_the_sun(self):
        self.start(COURSE, "--at", "-2,0,3", "--time", "11:00", "--render-scale", "0.5")
        self.until(lambda: self.now["light"] is not None)
        self.hold("s", lambda: self.now["feet"][2] > 3.2)
        Picture("window-settling")
        self.settle()
        self.assertFalse(self.lines[0]["is_lit"])

        def turned_by(key):
            before = self.now["sun"]
            self.press(key)
            return math.degrees(2 * math.asin(math.dist(before, self.now["sun"]) / 2))

        # Half an hour is 7.5°, and a month at the equinox nearly 12°.
        for key, degrees in [("bracketright", 7.5), ("apostrophe", 5), ("period", 11.8), ("0", 9.4)]:
            self.assertAlmostEqual(turned_by(key), degrees, delta=1.2)

    def test_the_house_is_lit_at_once_and_by_its_lamps_at_night(self):
        self.start()
        self.capture()
        self.until(lambda: self.now["is_lit"])
        self.assertEqual({line["light"] for line in self.lines}, {None})
        self.press("F3", "m")
        self.choose("Sun")
        Picture("window-sun-page")
        self.press("m", *["bracketright"] * 24)
        self.until(lambda: (self.now["light"] or 0) > 0.03)
        self.seconds(3)
        night = Picture("window-night")
        self.assertGreater(night.brightness((400, 200, 1200, 700)), 50)
        self.assertGreater(night.share((400, 200, 1200, 700), lambda r, g, b: r > b), 0.7)

    def test_you_see_yourself_in_a_mirror_and_the_menu_changes_the_look(self):
        self.start("house", "--at", "0.34,2.88,-3.4", "--facing", "0")
        self.capture()
        self.look_at((0.34, 4.43, -4.5))
        self.settle()
        middle = (600, 280, 680, 440)
        with_you = Picture("window-mirror")
        # From the side, the same part of the mirror shows the room.
        self.hold("a", lambda: self.now["feet"][0] < -0.2)
        self.look_at((0.34, 4.43, -4.5))
        self.assertGreater(with_you.difference(Picture("window-mirror-aside"), middle), 15)

        def colourful(name):
            return Picture(name).share((0, 400, 400, 720), lambda r, g, b: max(r, g, b) - min(r, g, b) > 25)

        self.assertGreater(colourful("window-look-real"), 0.5)
        self.press("m")
        self.choose("Appearance", "Lines")
        self.frames()
        self.assertLess(colourful("window-look-lines"), 0.01)

    def test_a_window_too_large_for_the_driver_is_drawn_smaller(self):
        self.start(COURSE, "--msaa", "4")
        self.resize(2560, 1440)
        self.until(lambda: self.now["render_scale"] < 0.9)
        self.assertGreater(Picture("window-scaled").brightness((500, 300, 1280, 720)), 60)
