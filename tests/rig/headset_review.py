"""Reviewing a design from inside the headset."""

import json
import math

from harness import COURSE, turned, yaw_of
from wearer import HeadsetTest


class Review(HeadsetTest):
    def menu(self, *labels):
        self.set(self.left, position=(-0.1, 1.35, -0.5))
        self.tap(self.left, b=True)
        self.choose(*labels)

    def test_furniture_is_slid_copied_and_measured_and_a_view_is_named(self):
        self.enter(COURSE, "--at", "0,0,3.5")
        self.menu("Arrange", "Along the floor")
        self.aim(self.right, (0, 0.5, 1))
        self.set(self.right, trigger=1)
        self.aim(self.right, (0.5, 0.5, -0.5))
        self.tap(self.right, stick=(-1, 0))
        self.picture("headset-sliding")
        self.set(self.right, trigger=0)
        self.assert_near(self.position("Crate"), (0.5, 0.25, -0.5), 0.02)
        turn = yaw_of(self.objects["Crate"])
        self.assertTrue(turn > 14 and abs(math.remainder(turn, 15)) < 0.01, turn)

        self.menu("Arrange", "Duplicate")
        self.until(lambda: "Crate copy" in self.objects)
        self.picture("headset-arrange")
        self.choose("Undo")
        self.assertEqual(self.now["hidden"], ["Crate copy"])
        self.choose("Back", "Views", "Keep this view", "Name", "Shift", "D", "o")
        self.picture("headset-naming")
        self.choose("Done")
        self.button_place("Do")
        self.choose("Back", "Measure", "Point to point")
        for corner in [(1.66, 2.01, -2), (2.33, 1.99, -2)]:
            self.aim(self.right, corner)
            self.tap(self.right, trigger=1)
        self.picture("headset-measured")
        self.assertAlmostEqual(self.now["measurements"][0], 0.7, places=3)

    def test_a_piece_comes_from_the_library_and_is_sized_and_the_floor_is_refinished(self):
        self.enter(COURSE, "--at", "-2,0,4.5")
        self.menu("Furniture", "Armchair")
        self.picture("headset-library")
        self.choose("Its size", "Angle", "9", "0")
        self.picture("headset-typing")
        self.choose("Enter")
        self.assertAlmostEqual(yaw_of(self.objects["Armchair"]), 90, places=2)
        self.tap(self.left, b=True)
        self.menu("Finishes", "Oak boards")
        self.aim(self.right, (0, 0, 3))
        self.tap(self.right, trigger=1)
        self.assertEqual(self.now["finishes"], ["Oak boards"])
        self.picture("headset-finishes")

    def test_a_note_is_pinned_and_the_daylight_is_shown(self):
        self.enter(COURSE, "--at", "0,0,3.5", "--name", "Client")
        self.menu("Notes", "Pin a note")
        self.aim(self.right, (0, 0.4, 1))
        self.tap(self.right, trigger=1)
        self.assertEqual(self.now["notes"], ["Note 1"])
        self.picture("headset-note")
        self.choose("Back", "Back", "Daylight")
        # Each room that is finished moves the buttons below it.
        self.until(lambda: "Room 3" in self.now["menu"])
        self.choose("Close")
        self.aim(self.right, (-1, 0, 0))
        self.until(lambda: self.now["daylight_factor"])
        self.picture("headset-daylight")

    def test_two_alternatives_are_compared_in_colour(self):
        layout = self.folder() / "layout.json"
        chair = {
            "id": "added-1",
            "name": "Armchair",
            "from": {"library": "Armchair"},
            "to": {"position": [1.2, 0, 2]},
        }
        alternatives = [{"id": "a", "name": "Layout 1"}, {"id": "b", "name": "Seated", "additions": [chair]}]
        layout.write_text(json.dumps({"roomwalk_layout": 3, "current": "b", "alternatives": alternatives}))
        self.enter(COURSE, "--at", "0,0,4.5", "--layout", layout)
        self.menu("Compare", "Layout 1")
        self.until(lambda: self.now["differences"])
        after = self.picture("headset-compare")
        self.choose("Before")
        self.assertGreater(self.picture("headset-compare-before").difference(after, (0, 0, 960, 540)), 0.3)

    def test_the_dollhouse_stands_on_a_table_and_the_trigger_goes_into_it(self):
        self.enter(COURSE, "--at", "0,0,3")
        self.menu("Views", "Corner map", "Dollhouse")
        self.assertAlmostEqual(self.now["scale"], 12.4, delta=0.1)
        self.set(self.headset, rotation=turned(0, -40))
        self.aim(self.right, (-3, 0, 1))
        self.seconds(0.5)
        self.picture("headset-dollhouse")
        self.tap(self.right, trigger=1)
        self.assert_near(self.now["feet"], (-3, 0, 1), 0.05)
        self.assertEqual(self.now["scale"], 1)
        self.until(lambda: self.now["floor_plan"] == 1 and self.now["fade"] == 0)
        self.picture("headset-floor-plan")

    def test_the_left_hand_can_be_the_main_one_and_a_child_sees_from_lower_down(self):
        self.enter(COURSE, "--at", "0,0,3")
        self.menu("Settings", "In the headset", "Left")
        self.set(self.right, position=(0.1, 1.35, -0.5), rotation=turned())
        self.set(self.left, position=(-0.2, 1.3, -0.2))
        self.choose("Back", "Back", "Person", "Child", hand=self.left)
        self.assertAlmostEqual(self.now["eye"]["position"][1], 1.05, places=3)
        self.picture("headset-left-handed")
        self.tap(self.right, b=True)
        self.assertEqual(self.now["menu"], {})
        self.set(self.right, stick=(0, 1))
        self.until(lambda: self.now["feet"][2] < 2.8)
