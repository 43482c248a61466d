"""Walking and picking things up in the real binary on Monado."""

import math
import subprocess

from harness import BINARY, COURSE, Picture, add, degrees_between, forward, turned, xdotool, yaw_of
from headset import Eye
from wearer import EYES, HeadsetTest, middle_of


def is_lantern(r, g, b):
    return b > 1.4 * r and b > 1.3 * g


def is_highlit(r, g, b):
    return r > 190 and r > 1.2 * g and g > 1.2 * b


class Walking(HeadsetTest):
    def test_a_newcomer_grabs_and_turns_a_chair_in_the_house(self):
        self.enter("--at", "1.4,0,4.2", "--facing", "0")
        self.set(self.headset, rotation=turned(10, -25))
        before = dict(self.objects["Armchair"])
        middle = add(before["position"], (0, 0.5, 0))
        self.aim(self.right, middle)
        self.assertEqual(self.pointer(self.right)["target"], "Armchair")
        seen = self.picture("headset-house")
        for eye in EYES:
            self.assertGreater(seen.share(middle_of(eye, 90), is_highlit), 0.02)

        self.set(self.right, squeeze=1)
        self.aim(self.right, add(middle, (0.25, 0.1, 0)))
        self.assertGreater(degrees_between(self.objects["Armchair"]["rotation"], before["rotation"]), 15)
        self.picture("headset-turning")
        self.set(self.right, squeeze=0)
        self.seconds(3)
        self.aim(self.right, add(self.position("Armchair"), (0, 0.4, 0)))
        self.set(self.right, trigger=1)
        low = self.position("Armchair")
        self.set(self.right, position=add(self.right.position, (0, 0.5, 0)))
        self.assert_near(self.position("Armchair"), add(low, (0, 0.5, 0)), 1e-3)

    def test_the_wearer_is_placed_at_true_height_and_each_eye_has_its_own_view(self):
        self.set_off_centre()
        self.enter(COURSE, "--at", "-1.5,0,2", "--facing", "0")
        self.assert_near(self.now["eye"]["position"], (-1.5, 1.5, 2), 2e-3)
        self.assertAlmostEqual(yaw_of(self.now["eye"]), 0, places=2)

        def lantern_x(seen, eye):
            row = list(seen.pixels(eye[0], 270, eye[2], 271, step=1))
            xs = [x for x, pixel in enumerate(row) if is_lantern(*pixel)]
            return (xs[0] + xs[-1]) / 2

        seen = self.picture("headset-stereo")
        left, right = (lantern_x(seen, eye) for eye in EYES)
        self.assertGreater(left - right, 10)
        self.assertAlmostEqual((left + right) / 2, 240, delta=4)

        # Turning each display outwards, and its field of view back by as much, changes little.
        fov, cant = 0.74, 0.15
        self.headset.eyes = tuple(
            Eye(
                (0.0315 * side, 0, 0), (-fov - cant * side, fov - cant * side, fov, -fov), turned(-8.6 * side)
            )
            for side in (-1, 1)
        )
        self.set(self.headset)
        self.assertAlmostEqual(yaw_of(self.now["eye"]), 0, places=1)
        seen = self.picture("headset-canted")
        left, right = (lantern_x(seen, eye) for eye in EYES)
        self.assertAlmostEqual((left + right) / 2, 240, delta=4)

    def test_each_eye_sees_the_wearer_in_a_mirror(self):
        self.enter("--at", "0.34,2.88,-3.7", "--facing", "0")
        self.settle()
        facing = self.picture("headset-mirror")
        self.set(self.headset, position=(-0.45, 1.6, 0), rotation=turned(-29))
        self.seconds(1)
        aside = self.picture("headset-mirror-aside")
        for eye in EYES:
            self.assertGreater(facing.difference(aside, middle_of(eye, 25)), 15)

    def set_off_centre(self):
        self.headset.position, self.headset.rotation = (0.7, 1.5, -0.4), turned(40)
        self.left.tracked = self.right.tracked = True
        self.left.position, self.right.position = (0.6, 0.8, 0), (1, 0.8, -0.3)
        self.headset.send()

    def test_sticks_walk_turn_about_the_head_and_teleport_onto_floors_only(self):
        self.enter(COURSE, "--at", "-3,0,4")
        corner = (10, 10, 60, 60)
        still = self.picture("headset-still").brightness(corner)
        self.set(self.left, stick=(0, 0.5))
        self.seconds(0.5)
        self.assertLess(Picture("headset-vignette", 960, 540).brightness(corner), 0.5 * still)
        self.set(self.left, stick=(0, 0))
        self.seconds(0.3)
        self.assertLess(self.now["feet"][2], 3.7)

        self.set(self.headset, position=(0.5, 1.6, 0.2), rotation=turned(0, -20))
        eye = self.now["eye"]
        self.tap(self.right, stick=(1, 0))
        self.assertAlmostEqual(yaw_of(self.now["eye"]), -30, places=2)
        self.assert_near(self.now["eye"]["position"], eye["position"], 1e-3)
        self.tap(self.right, stick=(-1, 0))

        feet = self.now["feet"]
        self.set(self.right, rotation=turned(90, 15), stick=(0, 1))
        self.set(self.right, stick=(0, 0))
        self.seconds(0.5)
        self.assertEqual(self.now["feet"], feet)
        self.set(self.right, position=(0.7, 1.3, -0.2), rotation=turned(5, -15), stick=(0, 1))
        self.picture("headset-teleport")
        since = len(self.lines)
        self.set(self.right, stick=(0, 0))
        self.seconds(0.6)
        self.assertGreater(math.dist(self.now["feet"], feet), 2)
        self.assertEqual(next(line for line in self.lines[since:] if line["feet"] != feet)["fade"], 1)

    def test_the_view_goes_dark_in_a_wall_and_is_not_pushed_back(self):
        self.enter(COURSE, "--at", "-1,0,-1.5")
        self.set(self.headset, position=(0, 1.6, -0.7))
        self.assert_near(self.now["eye"]["position"], (-1, 1.6, -2.2), 2e-3)
        self.assertGreater(self.now["feet"][2], -1.81)
        self.assertLess(self.picture("headset-in-wall").brightness((0, 0, 960, 540)), 2)
        self.set(self.headset, position=(0, 1.6, 0))
        self.assertGreater(self.picture("headset-out-of-wall").brightness((0, 0, 960, 540)), 60)

    def test_a_drag_is_exact_and_lost_tracking_cancels_it(self):
        self.enter(COURSE, "--at", "-1.5,0,3.5")
        home = self.position("Lantern")
        self.aim(self.right, (-1.45, 1.55, 1.2))
        self.set(self.right, trigger=1)
        distance = math.dist(self.pointer(self.right)["position"], (-1.45, 1.55, 1.2))
        offset = add((-1.45, 1.55, 1.2), home, -1)
        since = len(self.lines)
        self.set(self.right, position=(0.5, 1.5, -0.2), rotation=turned(-20, 10))
        moves = [line for line in self.lines[since:] if "Lantern" in line["objects"]]
        self.assertTrue(moves)
        for line in moves:
            hand = line["pointers"]["right"]
            expected = add(add(hand["position"], forward(hand), distance), offset, -1)
            self.assert_near(line["objects"]["Lantern"]["position"], expected, 1e-3)

        feet, near = self.now["feet"], self.position("Lantern")
        self.tap(self.right, stick=(0, 1))
        self.assertLess(self.position("Lantern")[2], near[2] - 0.1)
        self.set(self.right, tracked=False)
        self.assertEqual((list(self.now["pointers"]), self.position("Lantern")), (["left"], home))
        self.assertEqual(self.now["feet"], feet)

    def test_another_application_taking_the_headset_cancels_a_drag_until_it_leaves(self):
        self.enter(COURSE, "--at", "-1.5,0,3.5")
        home = self.position("Lantern")
        self.aim(self.right, home)
        self.set(self.right, trigger=1)
        self.set(self.right, position=(0.6, 1.5, -0.4))
        self.assertNotEqual(self.position("Lantern"), home)
        with subprocess.Popen(
            [BINARY, COURSE, "--vr"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as other:
            try:
                self.until(lambda: not self.now["pointers"])
                self.frames()
            finally:
                other.terminate()
                other.communicate()
        self.assertEqual((self.now["mode"], self.position("Lantern")), ("vr", home))
        self.wait_for_hands()
        self.assertIsNone(self.pointer(self.right)["held"])

    def test_a_touched_thing_is_held_rigidly_passed_over_and_thrown(self):
        self.enter(COURSE, "--at", "0,0,1.8")
        self.reach(self.right, (0.15, 0.52, 1))
        self.set(self.right, squeeze=1)
        self.set(self.right, position=add(self.right.position, (0, 0.8, 0)), rotation=turned(90))
        self.assert_near(self.position("Crate"), (0.15, 1.05, 1.15), 2e-3)
        self.assertAlmostEqual(yaw_of(self.objects["Crate"]), 90, places=1)
        self.picture("headset-in-hand")

        self.reach(self.left, (-0.12, 1.1, 1.15))
        self.set(self.left, squeeze=1)
        self.set(self.right, squeeze=0)
        self.assertEqual([self.pointer(hand)["held"] for hand in (self.left, self.right)], ["Crate", None])
        self.set(self.left, velocity=(0, 2, -3))
        self.set(self.left, squeeze=0)
        self.seconds(3)
        self.assertLess(self.position("Crate")[2], -0.3)
        self.assertAlmostEqual(self.position("Crate")[1], 0.25, delta=0.005)

    def test_third_person_stands_still_and_relocates_behind_a_fade(self):
        self.enter(COURSE, "--at", "-3,0,3")
        self.tap(self.right, b=True)
        self.seconds(0.6)
        self.assertEqual((self.now["view"], self.now["feet"]), ("third", [-3, 0, 3]))
        self.assert_near(self.now["eye"]["position"], (-3, 1.6, 5.5), 2e-3)
        self.assert_near(self.pointer(self.right)["position"], (-2.8, 1.3, 5.1), 2e-3)
        since = len(self.lines)
        self.set(self.left, stick=(0, 1))
        self.picture("headset-third-person")
        self.until(lambda: self.now["feet"][2] < -0.5)
        walk = self.lines[since:]
        jumps = [b["fade"] for a, b in zip(walk, walk[1:]) if a["eye"] != b["eye"]]
        self.assertEqual(set(jumps), {1})

    def test_the_menu_at_the_hand_changes_follow_length_and_scene(self):
        self.enter(COURSE, "--at", "-3,0,3")
        self.set(self.left, position=(0, 1.39, -0.5))
        self.tap(self.left, b=True)
        self.choose("Follow +")
        self.picture("headset-menu")
        self.assertAlmostEqual(self.now["follow_m"], 2.5 * 1.15, places=4)
        self.choose("Open…", "House")
        self.until(lambda: "Sofa" in self.objects)
        self.assertEqual(self.now["mode"], "vr")

    def test_f2_enters_and_leaves_vr_in_mid_walk(self):
        self.start(COURSE, "--at", "-3,0,3", "--facing", "70", "--msaa", "4")
        xdotool("windowsize", "--sync", self.window, 320, 180)
        for _ in range(2):
            xdotool("windowfocus", "--sync", self.window, "key", "F2")
            self.wait_for_hands()
            self.assert_near(self.now["eye"]["position"], (-3, 1.6, 3), 2e-3)
            self.assertAlmostEqual(yaw_of(self.now["eye"]), 70, places=2)
            xdotool("windowfocus", "--sync", self.window, "key", "F2")
            self.until(lambda: self.now["mode"] == "desktop")
            self.assertAlmostEqual(yaw_of(self.now["eye"]), 70, places=2)

    def test_the_runtime_gets_depth_and_a_smaller_picture_in_the_same_place(self):
        pictures = []
        for scale in (1, 0.5):
            self.enter(COURSE, "--at", "-1.5,0,2.5", "--render-scale", scale)
            self.until(lambda: self.now["is_lit"])
            self.seconds(1)
            self.assertEqual(
                [self.now[key] for key in ("hidden_area", "depth_layer", "render_scale")], [True, True, scale]
            )
            pictures.append(self.picture(f"headset-scale-{scale}"))
            self.doCleanups()
        for eye in EYES:
            full, half = (
                picture.share(eye, lambda r, g, b: b > 1.5 * r and b > 1.3 * g) for picture in pictures
            )
            self.assertGreater(full, 0.005)
            self.assertAlmostEqual(half / full, 1, delta=0.15)

    def test_the_window_mirrors_the_headset(self):
        self.enter(COURSE, "--at", "-1.5,0,2.5")
        xdotool("windowraise", self.window)
        self.frames(6)
        self.assertGreater(Picture("headset-mirror").share((620, 380, 660, 420), is_lantern), 0.9)
