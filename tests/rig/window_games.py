"""The rink and the hockey table in a real window."""

import math

from desk import DeskTest
from harness import Picture, add, forward, rotate, xdotool, yaw_of


def is_red_digit(r, g, b):
    return r > 200 and g < 140 and b < 130


class Games(DeskTest):
    def pixel_of(self, point):
        eye = self.now["eye"]
        x, y, z, w = eye["rotation"]
        right, up, back = rotate((-x, -y, -z, w), add(point, eye["position"], -1))
        scale = 360 / math.tan(math.radians(30)) / -back
        return round(640 + right * scale), round(360 - up * scale)

    def point_at(self, point, frames=4):
        xdotool("mousemove", *self.pixel_of(point))
        self.frames(frames)

    def test_the_rink_is_orbited_a_car_is_lifted_and_another_is_ridden_and_driven(self):
        self.start("rink")
        self.assertEqual(sorted(self.objects), [f"Car {i}" for i in range(1, 9)])
        self.assertEqual(self.now["view"], "third")
        self.point_at((0, 0, 7))
        self.button("mousedown", 1)
        self.move_mouse(-200, 0)
        self.button("mouseup", 1)
        self.seconds(0.3)
        self.assertAlmostEqual(yaw_of(self.now["eye"]), 22.9, delta=0.1)
        self.press("minus", "plus")
        self.assert_near(add(self.now["eye"]["position"], forward(self.now["eye"]), 13.5), (0, 0, 0), 0.05)
        Picture("window-rink")

        # A car that moves can slip from under the cursor, so wait in the middle for the next.
        self.point_at((0, 0.3, 0))
        while not self.mouse["held"]:
            self.until(lambda: self.mouse["target"])
            self.button("mousedown", 1)
            if not self.mouse["held"]:
                self.button("mouseup", 1)
                self.press("Escape")
        car = self.mouse["held"]
        self.point_at((4, 1.5, 2))
        self.seconds(0.3)
        self.assert_near(self.position(car), (4, 1.1, 2), 1.5)
        Picture("window-rink-lift")
        self.button("mouseup", 1)
        self.until(lambda: self.position(car)[1] == 0)

        self.press("v", "Tab")
        self.seconds(2)
        self.assertEqual(self.now["view"], "first")
        ridden = self.now["car"]
        self.assertNotEqual(ridden, car)
        self.assert_near(self.now["eye"]["position"], add(self.position(ridden), (0, 1.15, 0)), 0.3)
        Picture("window-rink-ride")
        xdotool("keydown", "d")
        self.addCleanup(xdotool, "keyup", "d")
        self.seconds(0.7)
        time, yaw = self.now["t"], yaw_of(self.objects[ridden])
        self.seconds(0.5)
        turned = (yaw - yaw_of(self.objects[ridden])) % 360
        self.assertAlmostEqual(turned / (self.now["t"] - time), 74.5, delta=2)

    def test_the_number_keys_change_scene_and_the_free_cursor_plays_hockey(self):
        self.start()
        self.capture()
        self.press("2")
        self.until(lambda: "Car 1" in self.objects)
        self.press("3")
        self.until(lambda: "Puck" in self.objects)
        self.assertEqual((self.position("Puck"), self.now["score"]), ([0, 0.8, 0.4], {"near": 0, "far": 0}))
        eye = self.now["eye"]
        self.point_at((0, 0.945, 0.65))
        self.button("mousedown", 1)
        self.assertEqual(self.mouse["held"], "Near mallet")
        for x, z in [(0.3, 0.65), (0.3, 0.15), (0, 0.15)]:
            self.point_at((x, 0.945, z))
            self.assert_near(self.position("Near mallet"), (x, 0.8, z), 0.015)
        self.assertEqual(self.now["eye"], eye)
        digit = (*self.pixel_of((-0.3, 1.27, -1.15)), *self.pixel_of((-0.15, 1.11, -1.15)))
        self.assertGreater(Picture("window-hockey").share(digit, is_red_digit), 0.03)

        # Into the player's own goal, which nothing guards.
        self.point_at((0, 0.945, 0.45))
        self.until(lambda: self.now["score"] == {"near": 0, "far": 1})
        Picture("window-hockey-goal")
        self.press("1")
        self.until(lambda: "Sofa" in self.objects)
